"""Files that another version of FreeCAD saved: which of their objects have really been edited."""

from __future__ import annotations

import math
import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property, lru_cache
from xml.etree import ElementTree

from . import object_tree
from .session import App, opened

# The entries of a saved property that hold sizes, and their attributes.
_SIZES = {
    "Float": ("value",),
    "Integer": ("value",),
    "PropertyVector": ("valueX", "valueY", "valueZ"),
    "PropertyPlacement": ("Px", "Py", "Pz", "Q0", "Q1", "Q2", "Q3"),
    "Constrain": ("Value",),
    "Cell": ("content",),
}
_DIMENSIONS = ("6", "7", "8", "9", "11", "18")  # the types of a sketch's constraints that have a value
_WORKED_OUT = ("Depth", "ThreadDepth")  # of a hole, by FreeCAD, when it opens the file
_PLACED_BY_FREECAD = (
    "PartDesign::Body",
    "PartDesign::ProfileBased",
    "PartDesign::DressUp",
    "PartDesign::Transformed",
)

Sizes = dict[str, list[str]]  # by property

_unedited: set[str] = set()  # the names of documents
_ONDSEL = (2024, 0)  # Ondsel's versions are years from this one on, and are older than FreeCAD 1.0
_SIX_DIGITS = {"rel_tol": 1e-5, "abs_tol": 1e-9}  # all that an open object's `Content` gives


@contextmanager
def opened_to_read(path: str | os.PathLike[str]) -> Iterator[App.Document]:
    """As `opened`, for a caller that edits nothing. What it loads need not be compared with its file."""
    before = set(App.listDocuments())
    with opened(path) as document:
        loaded = App.listDocuments().keys() - before
        _unedited.update(loaded)
        try:
            yield document
        finally:
            _unedited.difference_update(loaded)


def is_only_migrated(obj: App.DocumentObject) -> bool:
    """Whether an object is touched only because its file was saved by another version of FreeCAD.

    Its shape is then right as it is. A recompute could only fail, or renumber the faces that joints refer to.
    """
    file = obj.Document.FileName
    if not os.path.isfile(file):
        return False
    saved = _saved(file, os.stat(file).st_mtime_ns)
    if obj.Name not in saved.untouched:
        return False
    if obj.Document.Name in _unedited:
        return True
    verdicts = _verdicts()
    if verdicts.get(obj, (None,))[0] is not saved:
        verdicts[obj] = saved, obj.Name in saved.objects and _has_its_sizes(obj, saved.objects[obj.Name])
    return verdicts[obj][1]


def _has_its_sizes(obj: App.DocumentObject, saved: ElementTree.Element) -> bool:
    then, now = _sizes(saved), _sizes(ElementTree.fromstring(f"<Object>{obj.Content}</Object>"))
    names = (then.keys() & now.keys()) - set(_WORKED_OUT)
    if object_tree.is_datum(obj) or object_tree.lacks_proxy(obj):
        names &= {"AttachmentOffset"}
    if object_tree.is_attached(obj) or object_tree.is_a(obj, *_PLACED_BY_FREECAD):
        names -= {"Placement"}
    if names >= {"Length", "Length2"}:  # the two sides of a pad have changed places
        for sizes in (then, now):
            sizes["Length"], sizes["Length2"] = sorted([sizes["Length"], sizes["Length2"]], key=_magnitude)
    return all(_are_same(then[name], now[name]) for name in names)


def is_from_later_version(document: App.Document) -> bool:
    """Whether a later FreeCAD saved it."""
    return _running()[:2] < _numbers(document.getProgramVersion())[:2] < _ONDSEL


def may_miss_edits(document: App.Document) -> bool:
    """Whether FreeCAD 26.3 or later, which recomputes by property, can have had it open for editing."""
    versions = [_numbers(document.getProgramVersion()), *([] if document.Name in _unedited else [_running()])]
    return any((26, 0) <= version < _ONDSEL for version in versions)


class _SavedFile:
    """`untouched` names the objects that were not waiting for a recompute; none if this version saved it."""

    def __init__(self, file: str) -> None:
        self.untouched: set[str] = set()
        # The file may have been replaced since it was opened.
        with suppress(OSError, KeyError, zipfile.BadZipFile, ElementTree.ParseError):
            with zipfile.ZipFile(file) as archive:
                self._text = archive.read("Document.xml")
            # The list of objects comes before their data, which is most of the file.
            head = ElementTree.fromstring(self._text.partition(b"</Objects>")[0] + b"</Objects></Document>")
            if _numbers(head.get("ProgramVersion", "")) != _running():
                listed = head.iterfind("Objects/Object")
                self.untouched = {entry.get("name", "") for entry in listed if entry.get("Touched") != "1"}

    @cached_property
    def objects(self) -> dict[str, ElementTree.Element]:
        try:
            return {
                o.get("name", ""): o for o in ElementTree.fromstring(self._text).iterfind("ObjectData/Object")
            }
        except ElementTree.ParseError:
            return {}


@lru_cache(maxsize=32)
def _saved(file: str, _modified: int) -> _SavedFile:
    return _SavedFile(file)


class _Verdicts(dict["App.DocumentObject", tuple[_SavedFile, bool]]):
    """For each object, whether it is as in its file. As an observer, it forgets one that changes."""

    def slotChangedObject(self, obj: App.DocumentObject, _name: str) -> None:
        self.pop(obj, None)

    def slotDeletedDocument(self, document: App.Document) -> None:
        for obj in document.Objects:
            self.pop(obj, None)


@cache
def _verdicts() -> _Verdicts:
    App.addDocumentObserver(verdicts := _Verdicts())
    return verdicts


def _sizes(obj: ElementTree.Element) -> Sizes:
    return {
        entry.get("name", ""): [item.get(key, "") for item in entry.iter() for key in _keys(item)]
        for entry in obj.iterfind("Properties/Property")
        if entry.get("type") != "App::PropertyEnumeration"
    }


def _keys(item: ElementTree.Element) -> tuple[str, ...]:
    if item.tag == "Constrain" and (item.get("Type") not in _DIMENSIONS or item.get("IsDriving") == "0"):
        return ()
    return _SIZES.get(item.tag, ())


def _magnitude(sizes: list[str]) -> list[float]:
    return [abs(float(size)) for size in sizes]


def _are_same(then: list[str], now: list[str]) -> bool:
    try:
        pairs = zip(then, now, strict=True)
        return all(a == b or math.isclose(float(a), float(b), **_SIX_DIGITS) for a, b in pairs)
    except ValueError:
        return False


@cache
def _running() -> tuple[int, ...]:
    major, minor, _, revision = App.Version()[:4]
    return _numbers(f"{major}.{minor}R{revision}")


def _numbers(version: str) -> tuple[int, ...]:
    """The major and minor number, and the revision."""
    found = re.match(r"(\d+)\.(\d+)[^R]*(?:R(\d+))?", version)
    return tuple(int(number or 0) for number in found.groups()) if found else ()
