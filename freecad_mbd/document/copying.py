"""Saving a copy of a document, where FreeCAD may run without its GUI.

FreeCAD then writes no view data, so the design would lose its colours: the views of the file that was opened
are carried over. It also leaves links relative to the original's folder, so they are led to the same files.
"""

from __future__ import annotations

import html
import os
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

from ..errors import InputError
from ..files import PathLike, replacing, same_file
from .object_tree import documents_of
from .session import App, quiet

_DATA, _VIEWS = "Document.xml", "GuiDocument.xml"
_VISIBILITY = "Properties/Property[@name='Visibility']/Bool"

# Makes the views to add, or whose visibility has changed. It is told whether the original file had any.
NewViews = Callable[[bool], Iterable[ElementTree.Element]]


def check_target(document: App.Document, path: PathLike) -> None:
    if Path(path).suffix.lower() != ".fcstd":
        raise InputError(f"Cannot save a design as '{path}'. Give the file a name that ends in .FCStd.")
    if any(same_file(path, home.FileName) for home in documents_of(document)):
        raise InputError(f"'{path}' is the design itself. Give the copy another name.")


def save_unchanged_copy(document: App.Document, path: Path) -> None:
    try:
        with quiet():
            document.saveCopy(str(path))
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"FreeCAD could not save a copy of '{document.Label}': {error}") from None


def save_copy(document: App.Document, path: PathLike, new_views: NewViews | None = None) -> None:
    original = Path(document.FileName)
    with replacing(path, is_design=True) as draft, tempfile.TemporaryDirectory() as folder:
        save_unchanged_copy(document, plain := Path(folder, "plain.FCStd"))
        with zipfile.ZipFile(plain) as saved, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as new:
            for name in saved.namelist():
                data = saved.read(name)
                new.writestr(name, _relinked(data, original.parent, draft.parent) if name == _DATA else data)
            if _VIEWS not in saved.namelist() and zipfile.is_zipfile(original):
                with zipfile.ZipFile(original) as old:
                    _carry_views(old, new, new_views)
            elif _VIEWS not in saved.namelist() and new_views:  # as for a design that was read from STEP
                new.writestr(_VIEWS, _extended(b"", new_views))


def visible_views(document: App.Document) -> NewViews:
    """Views for a file that has none, in which FreeCAD would hide every object."""
    return lambda had_views: [] if had_views else map(view_of, document.Objects)


def view_of(
    obj: App.DocumentObject, proxy: dict[str, str] | None = None, is_listed: bool = True
) -> ElementTree.Element:
    """An object's saved view. `proxy` holds the attributes of its view provider's element."""
    view = ElementTree.Element("ViewProvider", name=obj.Name, expanded="0")
    properties = ElementTree.SubElement(view, "Properties", TransientCount="0")

    def add(name: str, kind: str, tag: str, values: dict[str, str]) -> None:
        ElementTree.SubElement(
            ElementTree.SubElement(properties, "Property", name=name, type=kind), tag, values
        )

    if proxy:
        add("Proxy", "App::PropertyPythonObject", "Python", proxy)
    if not is_listed:
        add("ShowInTree", "App::PropertyBool", "Bool", {"value": "false"})
    is_shown = obj.Visibility and not obj.isDerivedFrom("App::Origin")
    add("Visibility", "App::PropertyBool", "Bool", {"value": str(is_shown).lower()})
    properties.set("Count", str(len(properties)))
    return view


def _relinked(data: bytes, old: Path, new: Path) -> bytes:
    def moved(match: re.Match[str]) -> str:
        target = str((old / html.unescape(match[2])).resolve())
        with suppress(ValueError):  # on another drive it stays absolute
            target = os.path.relpath(target, new.resolve())
        return f'{match[1]}{html.escape(Path(target).as_posix())}"'

    return re.sub(r'(<XLink file=")([^"]+)"', moved, data.decode()).encode()


def _extended(views: bytes, new_views: NewViews) -> bytes:
    try:
        root, added = ElementTree.fromstring(views), list(new_views(True))
    except ElementTree.ParseError:
        root, added = ElementTree.Element("Document", SchemaVersion="1"), list(new_views(False))
        ElementTree.SubElement(root, "ViewProviderData")
        ElementTree.SubElement(root, "Camera", settings="")
    for data in root.iter("ViewProviderData"):
        had = {view.get("name"): view for view in data}
        for view in added:
            if (old := had.get(view.get("name"))) is None:
                data.append(view)
            else:  # it keeps its looks
                for flag, new in zip(old.iterfind(_VISIBILITY), view.iterfind(_VISIBILITY), strict=False):
                    flag.attrib = new.attrib
        data.set("Count", str(len(data)))
    return ElementTree.tostring(root, "utf-8", xml_declaration=True)


def _carry_views(old: zipfile.ZipFile, new: zipfile.ZipFile, new_views: NewViews | None) -> None:
    names, views = (old.namelist(), old.read(_VIEWS)) if _VIEWS in old.namelist() else ([_VIEWS], b"")
    if views := _extended(views, new_views) if new_views else views:
        new.writestr(_VIEWS, views)
    # FreeCAD reads the entries in their order, and the views' own files follow the views.
    present = set(new.namelist())
    for name in names[names.index(_VIEWS) + 1 :]:
        if name not in present and not name.startswith("thumbnails"):
            new.writestr(name, old.read(name))


def snapshot(document: App.Document, folder: Path) -> Path:
    """Save a document as it is now, and those that it links, laid out as they are. Returns its file."""
    documents = documents_of(document)
    if len(documents) == 1:
        save_unchanged_copy(document, folder / "Design.FCStd")
        return folder / "Design.FCStd"
    files = [Path(os.path.abspath(home.FileName)) for home in documents]
    # A link to another drive holds the whole path, and so leads to the original file.
    near = [file.parent for file in files if file.anchor == files[0].anchor]
    root = Path(os.path.commonpath(near))
    for home, file in zip(documents, files, strict=True):
        if file.parent in near:
            target = folder / file.relative_to(root)
            target.parent.mkdir(parents=True, exist_ok=True)
            if home.Partial:
                shutil.copyfile(file, target)
            else:
                save_unchanged_copy(home, target)
    return folder / files[0].relative_to(root)
