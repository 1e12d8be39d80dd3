import freecad_mbd  # noqa: F401  (FreeCAD restores saved objects only from packages that it knows)
