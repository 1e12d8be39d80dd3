"""`./dev bench`: one module for each group of rows. docs/speed.md describes the method."""
