"""Taking a run back to the parts' solids: clashes, and loads for FEM."""
