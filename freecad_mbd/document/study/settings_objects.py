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


def _objects_for(study: App.DocumentObject, marker: str, targets: Targets) -> Targets:
    """Those whose parts or joints are exactly these."""
    objects = active_children(study, marker)
    return [obj for obj in objects if set(links.remaining(obj, TARGETS[marker])) == set(targets)]


def _serving(objects: Targets, purpose: str | None) -> App.DocumentObject | None:
    """The one that already has settings of a purpose. A merged body's serves every purpose."""
    return next((obj for wanted in (MERGE, purpose) for obj in objects if wanted in purposes_of(obj)), None)


def settings_object(
    study: App.DocumentObject, marker: str, targets: Targets, purpose: str | None
) -> App.DocumentObject | None:
    """The one that serves exactly these parts or joints for a purpose, or for any if that is None."""
    objects = _objects_for(study, marker, targets)
    spare = (obj for obj in objects if purpose is None or not purposes_of(obj))
    return _serving(objects, purpose) or next(spare, None)


def split_by_object(
    study: App.DocumentObject,
    marker: str,
    targets: Targets,
    keys: Iterable[str],
    into: App.DocumentObject | None,
    merges: bool = False,
) -> list[tuple[App.DocumentObject | None, list[str]]]:
    """Each object that is to be written, or None for a new one, with its keys.

    A key goes to the object that serves its purpose. A purpose that has none takes an empty or a new one.
    """
    keys = list(keys)
    if into is not None:
        return [(require_child(study, into, marker), keys)]
    if merges or not keys:
        return [(settings_object(study, marker, targets, MERGE if merges else None), keys)]
    objects = _objects_for(study, marker, targets)
    shares: dict[App.DocumentObject | str, list[str]] = {}  # by object, or by purpose where there is none
    for key in keys:
        purpose = purpose_of_key(marker, key)
        shares.setdefault(_serving(objects, purpose) or purpose, []).append(key)
    empty = (obj for obj in objects if not purposes_of(obj))
    return [(next(empty, None) if isinstance(obj, str) else obj, share) for obj, share in shares.items()]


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
