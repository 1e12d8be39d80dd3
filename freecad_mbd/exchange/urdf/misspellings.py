"""Elements and attributes that a URDF's author meant to count, but that are misspelt or out of place."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from itertools import islice

from ..xml_tree import Node

# The elements and the attributes that each element may hold. Those that are demanded get an error instead.
_ELEMENTS = {
    "robot": "link joint material transmission gazebo",
    "link": "inertial visual collision",
    "inertial": "origin mass inertia",
    "visual": "origin geometry material",
    "collision": "origin geometry material",
    "geometry": "box cylinder sphere capsule mesh",
    "joint": "origin parent child axis limit dynamics mimic calibration safety_controller",
}
_ATTRIBUTES = {
    "origin": "xyz rpy",
    "axis": "xyz",
    "inertia": "ixx ixy ixz iyy iyz izz",
    "limit": "lower upper effort velocity",
    "dynamics": "damping friction",
    "mimic": "joint multiplier offset",
    "mesh": "filename scale",
}
_PHYSICAL = {"inertial", "mass", "inertia", "origin", "axis", "limit", "dynamics", "mimic"}
_ONLY_ONE = {*_PHYSICAL, "parent", "child"}
_LIKENESS, _MOST_NAMED = 0.65, 5


def unread(robot: Node) -> list[str]:
    """Warnings. Other programs add words of their own to URDF, and those are passed over in silence."""
    found = list(islice(_unread(robot), _MOST_NAMED + 1))
    return found[:_MOST_NAMED] + ["More that follow are not read either."] * (len(found) > _MOST_NAMED)


def _unread(node: Node) -> Iterator[str]:
    for key in node.attrib:
        if (meant := _meant(key, _ATTRIBUTES.get(node.tag, ""))) and meant not in node.attrib:
            yield f"Line {node.line}: {key} of <{node.tag}> is not read. Did you mean {meant}?"
    known, seen = _ELEMENTS.get(node.tag, ""), dict[str, Node]()
    children: list[Node] = list(node) if known else []  # type: ignore[arg-type]
    tags = {child.tag for child in children}
    for child in children:
        start, first = f"Line {child.line}: <{child.tag}> is not read", seen.setdefault(child.tag, child)
        if child.tag not in known.split():
            if child.tag in _PHYSICAL:
                yield f"{start}, since it does not belong directly in <{node.tag}>. Move it or remove it."
            elif (meant := _meant(child.tag, known)) and (meant not in tags or node.tag == "robot"):
                yield f"{start}. Did you mean <{meant}>?"
        elif child.tag in _ONLY_ONE and _content(child) != _content(first):
            yield f"{start}, since the one in line {first.line} comes first. Remove one."
        else:
            yield from _unread(child)


def _content(node: Node) -> list[tuple[str, dict[str, str]]]:
    return [(own.tag, own.attrib) for own in node.iter()]


@lru_cache(1024)
def _meant(word: str, known: str) -> str | None:
    words = [own for own in known.split() if abs(len(own) - len(word)) <= 2]
    return None if word in words else next(iter(get_close_matches(word.lower(), words, 1, _LIKENESS)), None)
