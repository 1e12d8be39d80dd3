from document.readers.conftest import freecad_left_as_found, rig  # noqa: F401
