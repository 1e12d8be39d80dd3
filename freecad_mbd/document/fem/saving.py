"""Saving a document that has a new analysis, where FreeCAD runs without its GUI.

FreeCAD then writes no view data: the design would lose its colours, and FEM's objects their panels.
So the views of the file that was opened are carried over, and those of the new objects are added.
"""

from __future__ import annotations

import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ...errors import InputError
from ...files import PathLike, replacing
from ..session import import_freecad, quiet

_VIEWS = "GuiDocument.xml"
# By the module of an object's proxy, that of its view's and the class there.
_PROVIDERS = {
    "femobjects.solver_ccxtools": ("view_solver_ccxtools", "VPSolverCcxTools"),
    "femobjects.material_common": ("view_material_common", "VPMaterialCommon"),
    "femobjects.mesh_gmsh": ("view_mesh_gmsh", "VPMeshGmsh"),
    "femobjects.constraint_selfweight": ("view_constraint_selfweight", "VPConstraintSelfWeight"),
    "femobjects.constraint_centrif": ("view_constraint_centrif", "VPConstraintCentrif"),
}


def save_copy(document: Any, analysis: Any, path: PathLike) -> None:
    with replacing(path) as draft, tempfile.TemporaryDirectory() as folder:
        original = document.FileName
        try:
            with quiet():
                document.FileName = str(draft)  # links to other files are saved relative to this
                document.saveCopy(plain := str(Path(folder, "plain.FCStd")))
        except (RuntimeError, ValueError) as error:
            raise InputError(f"FreeCAD could not save '{path}' ({error}). Choose another file.") from None
        finally:
            with quiet():
                document.FileName = original
        shutil.copyfile(plain, draft)
        if not import_freecad().GuiUp:
            with zipfile.ZipFile(original) as old, zipfile.ZipFile(draft, "a", zipfile.ZIP_DEFLATED) as new:
                _add_views(old, new, analysis)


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
