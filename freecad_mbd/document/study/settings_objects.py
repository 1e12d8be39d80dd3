"""Finding, making and removing the objects that hold settings for parts and joints."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ..objects import links
from ..objects.catalogue import active_children
from ..objects.purposes import MERGE, TARGETS, keep_label, purpose_of_key, purposes_of
from ..session import App
from .study_objects import editing, new_child, require_child

Targets = list["App.DocumentObject"]


def settings_object(
    study: App.DocumentObject, marker: str, targets: Targets, purpose: str | None
) -> App.DocumentObject | None:
    """The one that serves exactly these parts or joints for a purpose, or for any if that is None."""
    same = [
        (obj, purposes_of(obj))
        for obj in active_children(study, marker)
        if set(links.remaining(obj, TARGETS[marker])) == set(targets)
    ]
    for wanted in (MERGE, purpose):
        if found := [obj for obj, purposes in same if wanted in purposes]:
            return found[0]
    return next((obj for obj, purposes in same if not purposes or purpose is None), None)


def split_by_object(
    study: App.DocumentObject,
    marker: str,
    targets: Targets,
    keys: Iterable[str],
    into: App.DocumentObject | None,
    is_whole: bool = False,
) -> list[tuple[App.DocumentObject | None, list[str]]]:
    """Each object that is to be written, or None for a new one, with its keys. `is_whole` is for merging."""
    keys = list(keys)
    if into is not None:
        return [(require_child(study, into, marker), keys)]
    if is_whole or not keys:
        return [(settings_object(study, marker, targets, MERGE if is_whole else None), keys)]
    shares: dict[str, tuple[App.DocumentObject | None, list[str]]] = {}
    for key in keys:
        purpose = purpose_of_key(marker, key)
        obj = settings_object(study, marker, targets, purpose)
        if obj is not None and not purposes_of(obj) and any(obj == taken for taken, _ in shares.values()):
            obj = None  # an empty one serves the first purpose alone
        shares.setdefault(obj.Name if obj and purposes_of(obj) else f" {purpose}", (obj, []))[1].append(key)
    return list(shares.values())


@contextmanager
def writing_settings(
    study: App.DocumentObject, obj: App.DocumentObject | None, marker: str, targets: Targets
) -> Iterator[App.DocumentObject]:
    with editing(obj) if obj else new_child(study, marker, "") as obj:
        links.set_links(obj, TARGETS[marker], targets)
        yield obj
        keep_label(obj)


def first_in_use(objects: Targets, removes_empty: bool) -> App.DocumentObject | None:
    """Of the objects that were written. One whose settings have all been taken back may be removed."""
    kept = []
    for obj in objects:
        if removes_empty and not purposes_of(obj):
            obj.Document.removeObject(obj.Name)
        else:
            kept.append(obj)
    return next(iter(kept), None)
