"""The proxy of every saved object. Documents name this module and class, so neither may ever move."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from ...errors import InputError
from ..session import App
from . import links
from .catalogue import AUTOMATIC_LABEL, FORMAT, STUDY, VERSION, marker_of, object_type, type_of
from .purposes import keep_label
from .renames import follow_rename

_view_hook: Callable[[App.DocumentObject], None] | None = None
_writing = 0  # above 0 while our own code changes properties


class Proxy:
    """Keeps an object's properties in step with the user's edits. It holds no data; reading needs none."""

    def onDocumentRestored(self, obj: App.DocumentObject) -> None:
        _complete(obj)

    def onChanged(self, obj: App.DocumentObject, name: str) -> None:
        document = obj.Document
        if _writing or "Restore" in obj.State or document.Restoring or document.Transacting:
            return
        if name in ("Proxy", "Visibility", "Label", "Group", "_GroupTouched") or not hasattr(obj, name):
            return
        try:
            fields = type_of(obj).fields
        except InputError:  # an object from a newer version is left as it is
            return
        with writing():
            if obj.getTypeIdOfProperty(name) in (links.LINK, links.LINK_LIST):
                links.link_changed(obj, name)
            else:
                fields.edited(obj, name)
                fields.declare(obj)
            keep_label(obj)

    def allowDuplicateLabel(self, obj: App.DocumentObject) -> bool:
        """Labels name channels, so two studies may each have a probe "Tip"."""
        return True

    def dumps(self) -> None:
        return None

    def loads(self, state: object) -> None:
        return None


class _LabelObserver:
    """Parts and joints have proxies of their own, so only an observer hears of their renames."""

    def __init__(self) -> None:
        self._old: dict[str, str] = {}

    def slotBeforeChangeObject(self, obj: App.DocumentObject, name: str) -> None:
        if name == "Label" and obj.Document and obj.Name and not _is_being_made(obj):
            self._old[obj.FullName] = obj.Label

    def slotChangedObject(self, obj: App.DocumentObject, name: str) -> None:
        if name == "Label" and (old := self._old.pop(obj.FullName, "")):
            document = obj.Document
            if not (document.Restoring or document.Importing or document.Transacting):
                with writing():
                    follow_rename(obj, old)


def _is_being_made(obj: App.DocumentObject) -> bool:
    """FreeCAD gives every new object its first label in place of this one."""
    return obj.Label == "Unnamed" and not obj.InList and obj.Document.Objects[-1] == obj


@cache
def _observe_labels() -> None:
    App.addDocumentObserver(_LabelObserver())


@contextmanager
def writing() -> Iterator[None]:
    """Within this context, changes of properties are not treated as the user's edits."""
    global _writing
    _writing += 1
    try:
        yield
    finally:
        _writing -= 1


def set_view_hook(hook: Callable[[App.DocumentObject], None] | None) -> None:
    """Have `hook(obj)` called under a GUI for each new or restored object, to give it a view provider."""
    global _view_hook
    _view_hook = hook


def new_object(document: App.Document, marker: str, label: str) -> App.DocumentObject:
    _observe_labels()
    type_id = "App::DocumentObjectGroupPython" if marker == STUDY else "App::FeaturePython"
    with writing():
        obj = document.addObject(type_id, re.sub(r"(?:^.*\.|_)(.)", lambda match: match[1].upper(), marker))
        obj.Proxy = Proxy()
        object_type(marker).declare(obj)
        if label:
            obj.Label = label
        elif hasattr(obj, AUTOMATIC_LABEL):  # FreeCAD's first label is not always the object's name
            setattr(obj, AUTOMATIC_LABEL, obj.Label)
    _show(obj)
    return obj


def restore(document: App.Document) -> None:
    """Give objects their proxies back, which they lose when a file is saved without the workbench."""
    for obj in document.Objects:
        if marker_of(obj):
            restore_object(obj)
            _show(obj)


def restore_object(obj: App.DocumentObject) -> None:
    if not isinstance(obj.Proxy, Proxy):
        with _untouched(obj):
            obj.Proxy = Proxy()
        _complete(obj)


def _complete(obj: App.DocumentObject) -> None:
    """Migrate the object, add the properties that it lacks and give quantities their units."""
    _observe_labels()
    try:
        with _untouched(obj):
            type_of(obj).declare(obj)
            if getattr(obj, VERSION) != FORMAT:
                setattr(obj, VERSION, FORMAT)
    except InputError as error:
        App.Console.PrintWarning(f"{error}\n")


@contextmanager
def _untouched(obj: App.DocumentObject) -> Iterator[None]:
    was_touched = "Touched" in obj.State
    with writing():
        yield
    if not was_touched:
        obj.purgeTouched()


def _show(obj: App.DocumentObject) -> None:
    if _view_hook is not None and obj.ViewObject is not None:
        _view_hook(obj)
