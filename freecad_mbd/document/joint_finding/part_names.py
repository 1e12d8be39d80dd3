"""What the names of parts tell, which only decides where the geometry cannot, and names made from them."""

from __future__ import annotations

import re

_FRAMES = {"base", "bed", "chassis", "frame", "ground", "housing", "stand", "floor", "foundation"}
_SLIDERS = {"carriage", "crosshead", "piston", "plunger", "ram", "saddle", "shoe", "slide", "slider"}
_SCREWS = {"bolt", "screw", "din", "iso"}


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}


def is_named_frame(name: str) -> bool:
    return not _FRAMES.isdisjoint(_words(name))


def is_named_slider(name: str) -> bool:
    return not _SLIDERS.isdisjoint(_words(name))


def is_named_servo(name: str) -> bool:
    return not {"servo", "dynamixel"}.isdisjoint(_words(name))


def is_named_screw(name: str) -> bool:
    return not _SCREWS.isdisjoint(_words(name)) or bool(re.search(r"(?<![A-Za-z])M\d+(\.\d)?x\d", name))


def joint_name(first: str, second: str) -> str:
    """Such as Boom_Stick, which formulas can use as it is. FreeCAD's numbers of copies are dropped."""
    stems = [
        re.sub(r"\W+", "_", re.sub(r"[_ ]?0\d\d$", "", name)).strip("_") or "Part" for name in (first, second)
    ]
    return "_".join(stems)
