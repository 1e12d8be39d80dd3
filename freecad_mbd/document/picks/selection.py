"""Selections as scripts and the GUI give them, in the form in which a study saves them."""

from __future__ import annotations

from typing import Any

from ...errors import InputError
from .. import object_tree
from ..parts import Pick, Structure, referred_to_by
from ..session import App

# An object, and the sub-names of what was picked in it; none for all of it.
Picked = tuple["App.DocumentObject", tuple[str, ...]]
# An object, and a sub-name from there such as "Link.Body.Face3".
Selected = tuple["App.DocumentObject", str]


def as_pair(given: Any) -> tuple[Any, Any]:
    """An object with its sub-name or sub-names; the sub-name is empty if the object is given alone."""
    return (given[0], given[1]) if isinstance(given, tuple | list) and len(given) == 2 else (given, "")


def not_a_pick(given: Any) -> InputError:
    return InputError(f"A pick is an object, or an object and a name such as 'Face3', not {given!r:.60}.")


def picked(structure: Structure, given: Any) -> Picked:
    """A pick in the form in which it is saved: from its part, whatever it was selected from."""
    obj, names = as_pair(given)
    names = [names] if isinstance(names, str) else names
    if not (
        hasattr(obj, "Document") and isinstance(names, tuple | list) and all(type(n) is str for n in names)
    ):
        raise not_a_pick(given)
    found = []
    for name in names or [""]:
        pick, (member, rest) = structure.pick(obj, name), structure.locate(obj, name)
        is_in_part = member is not None and structure.pick(member.obj, rest).obj == pick.obj
        if member and not is_in_part and not object_tree.is_datum(pick.obj):
            raise InputError(
                f"'{pick.obj.Label}' is a step in making '{member.name}', and stays behind when that part is "
                "moved. Pick the part itself, or a face or an edge of it."
            )
        found.append((member.obj, rest) if member and is_in_part else (pick.obj, pick.element))
    if len({root for root, _ in found}) > 1:
        raise InputError("One outline cannot be of several parts. Pick its faces or edges on one of them.")
    return found[0][0], tuple(dict.fromkeys(name for _, name in found if name))


def resolved(structure: Structure, pick: Picked) -> list[Pick]:
    return [structure.pick(pick[0], name) for name in pick[1] or ("",)]


def selected(structure: Structure, given: Any) -> Selected:
    """A pick as a script gives it, in the form in which it is saved."""
    obj, name = as_pair(given)
    with referred_to_by("the pick"):
        if object_tree.is_object(obj) and isinstance(name, str):
            pick = structure.pick(obj, name)
            if structure.user_of(pick.obj) and pick.obj.Document == obj.Document:
                return pick.obj, pick.element  # a step in making a part
        root, names = picked(structure, given)
    if len(names) > 1:
        raise InputError(f"a point is tied to one vertex, edge or face, not to {len(names)}. Pick one.")
    return root, "".join(names)
