"""Links that know when their target was deleted.

FreeCAD just empties a link whose target goes, which would turn a part into the ground, or shorten a
list of joints, without a word. So each object also notes what its links held when they were last set.
"""

from __future__ import annotations

from collections.abc import Iterable

from ...errors import InputError, quoted
from ..session import App

# Hidden links add no dependency, so a study changes neither the design's recomputes nor its tree.
LINK = "App::PropertyLinkHidden"
LINK_LIST = "App::PropertyLinkListHidden"
NOTES = "LinkedLabels"  # "Property.InternalName" -> label


class Missing(InputError):
    """An object refers to something that is gone. The text goes on from the object's name."""


def set_links(obj: App.DocumentObject, name: str, targets: Iterable[App.DocumentObject]) -> None:
    present = [target for target in targets if target is not None]
    setattr(obj, name, present if obj.getTypeIdOfProperty(name) == LINK_LIST else next(iter(present), None))
    _note(obj, name)


def get_links(obj: App.DocumentObject, name: str) -> list[App.DocumentObject]:
    """The targets of a link. Raises Missing if one was deleted."""
    if lost := lost_labels(obj, name):
        raise Missing(f"refers to {quoted(lost)}, which was deleted. Set its property {name} again")
    return remaining(obj, name)


def get_link(obj: App.DocumentObject, name: str) -> App.DocumentObject | None:
    return next(iter(get_links(obj, name)), None)


def remaining(obj: App.DocumentObject, name: str) -> list[App.DocumentObject]:
    value = getattr(obj, name, None)
    return [target for target in (value if isinstance(value, list) else [value]) if target is not None]


def lost_labels(obj: App.DocumentObject, name: str) -> list[str]:
    noted, present = _noted(obj, name), {target.Name for target in remaining(obj, name)}
    if len(present) >= len(noted):  # by count, since pasting into another document renames the targets
        return []
    return [label for internal, label in noted.items() if internal not in present]


def all_lost_labels(obj: App.DocumentObject) -> list[str]:
    """Of every link of an object."""
    names = dict.fromkeys(key.partition(".")[0] for key in getattr(obj, NOTES, {}))
    return [label for name in names for label in lost_labels(obj, name)]


def link_changed(obj: App.DocumentObject, name: str) -> None:
    """Note a link's new targets, unless it changed only because one of them is being deleted."""
    targets = (obj.Document.getObject(internal) for internal in _noted(obj, name))
    if not any(target is not None and target.Removing for target in targets):
        _note(obj, name)


def _noted(obj: App.DocumentObject, name: str) -> dict[str, str]:
    prefix = f"{name}."
    notes = getattr(obj, NOTES, {})
    return {key.removeprefix(prefix): label for key, label in notes.items() if key.startswith(prefix)}


def _note(obj: App.DocumentObject, name: str) -> None:
    old = getattr(obj, NOTES)
    notes = {key: label for key, label in old.items() if not key.startswith(f"{name}.")}
    notes |= {f"{name}.{target.Name}": target.Label for target in remaining(obj, name)}
    if notes != old:
        setattr(obj, NOTES, notes)
