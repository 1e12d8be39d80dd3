"""Checks of a run on the parts' solids: clashes, and loads for FEM."""
