"""The workbench: commands, task panels, view providers and playback. The only importer of Qt."""

from pathlib import Path

ICONS = Path(__file__).parent / "icons"


def icon_file(name: str) -> str:
    return str(ICONS / f"{name}.svg")
