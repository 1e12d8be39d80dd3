"""Saving a document that has a new analysis, where FreeCAD runs without its GUI.

FreeCAD then writes no view data: the design would lose its colours, and FEM's objects their panels.
So the views of the file that was opened are carried over, and those of the new objects are added.
"""

from __future__ import annotations

import html
import os
import re
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ...errors import InputError
from ...files import PathLike, replacing
from ..session import quiet

_DATA, _VIEWS = "Document.xml", "GuiDocument.xml"
# By the module of an object's proxy, that of its view's and the class there.
_PROVIDERS = {
    "femobjects.solver_ccxtools": ("view_solver_ccxtools", "VPSolverCcxTools"),
    "femobjects.material_common": ("view_material_common", "VPMaterialCommon"),
    "femobjects.mesh_gmsh": ("view_mesh_gmsh", "VPMeshGmsh"),
    "femobjects.constraint_selfweight": ("view_constraint_selfweight", "VPConstraintSelfWeight"),
    "femobjects.constraint_centrif": ("view_constraint_centrif", "VPConstraintCentrif"),
}


def save_copy(document: Any, analysis: Any, path: PathLike) -> None:
    original = Path(document.FileName)
    with replacing(path) as draft, tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, "plain.FCStd")
        try:
            with quiet():
                document.saveCopy(str(plain))
        except (RuntimeError, ValueError) as error:
            raise InputError(f"FreeCAD could not save '{path}' ({error}). Choose another file.") from None
        with zipfile.ZipFile(plain) as saved, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as new:
            for name in saved.namelist():
                data = saved.read(name)
                new.writestr(name, _relinked(data, original.parent, draft.parent) if name == _DATA else data)
            if _VIEWS not in saved.namelist():
                with zipfile.ZipFile(original) as old:
                    _add_views(old, new, analysis)


def _relinked(data: bytes, old: Path, new: Path) -> bytes:
    """Links to other files are relative to the document's folder, and FreeCAD leaves them so in a copy."""

    def moved(match: re.Match[str]) -> str:
        target = str((old / html.unescape(match[2])).resolve())
        with suppress(ValueError):  # on another drive it stays absolute
            target = os.path.relpath(target, new.resolve())
        return f'{match[1]}{html.escape(Path(target).as_posix())}"'

    return re.sub(r'(<XLink file=")([^"]+)"', moved, data.decode()).encode()


def _add_views(old: zipfile.ZipFile, new: zipfile.ZipFile, analysis: Any) -> None:
    names, added = old.namelist(), [analysis, *analysis.Group]
    try:
        root = ElementTree.fromstring(old.read(_VIEWS))
    except (KeyError, ElementTree.ParseError):
        root = ElementTree.Element("Document", SchemaVersion="1")
        ElementTree.SubElement(root, "ViewProviderData")
        ElementTree.SubElement(root, "Camera", settings="")
        names, added = [_VIEWS], analysis.Document.Objects
    for views in root.iter("ViewProviderData"):
        views.extend([_view(obj) for obj in added])
        views.set("Count", str(len(views)))
    new.writestr(_VIEWS, ElementTree.tostring(root, "utf-8", xml_declaration=True))
    # FreeCAD reads the entries in their order, and the views' own files follow the views.
    for name in names[names.index(_VIEWS) + 1 :]:
        if name not in new.namelist():
            new.writestr(name, old.read(name))


def _view(obj: Any) -> ElementTree.Element:
    view = ElementTree.Element("ViewProvider", name=obj.Name, expanded="0")
    properties = ElementTree.SubElement(view, "Properties", TransientCount="0")

    def add(name: str, kind: str, tag: str, values: dict[str, str]) -> None:
        ElementTree.SubElement(
            ElementTree.SubElement(properties, "Property", name=name, type=kind), tag, values
        )

    if provider := _PROVIDERS.get(type(getattr(obj, "Proxy", None)).__module__):
        proxy = {"value": "bnVsbA==", "encoded": "yes", "module": f"femviewprovider.{provider[0]}"}  # null
        add("Proxy", "App::PropertyPythonObject", "Python", proxy | {"class": provider[1]})
    add("Visibility", "App::PropertyBool", "Bool", {"value": str(obj.Visibility).lower()})
    properties.set("Count", str(len(properties)))
    return view
