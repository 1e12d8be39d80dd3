"""All reading and writing of FreeCAD documents."""
