"""The workbench: commands, task panels, view providers and playback. The only importer of Qt."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the icons inside the package; a checkout and an add-on hold them beside it.
ICONS = _PACKAGE / "icons" if (_PACKAGE / "icons").is_dir() else _PACKAGE.parent / "icons"


def icon_file(name: str) -> str:
    return str(ICONS / f"{name}.svg")
