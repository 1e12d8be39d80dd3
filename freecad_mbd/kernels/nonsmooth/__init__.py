"""The event-driven dynamics: the equations of motion in fixed modes, and the transitions between modes."""
