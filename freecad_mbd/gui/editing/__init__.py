"""Setting a study up: commands that take the selection, and one task panel made from the declarations."""
