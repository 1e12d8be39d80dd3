"""`./dev bench`: one module for each group of rows. docs/reference/speed.md describes the method."""
