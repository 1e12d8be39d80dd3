"""All reading and writing of FreeCAD documents.

From the bottom up: `session` and `object_tree` (FreeCAD's objects), `geometry` (their shapes), `parts`,
`mass_properties`, `picks`, `measuring`, `readers` (assemblies), `objects` (what a study saves), `study`, and
on top of that `clashes`, `fem` and `experiments`.
"""
