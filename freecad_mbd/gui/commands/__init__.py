"""The commands, which start the tools. Macros, shortcuts and toolbars refer to their names."""
