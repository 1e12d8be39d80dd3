"""The public functions that take a Model, a file or a FreeCAD document alike."""
