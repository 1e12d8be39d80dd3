import freecad_mbd.gui.workbench  # noqa: F401  (importing it adds the workbench)
