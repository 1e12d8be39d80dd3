"""Reading a STEP file or a mesh into a new document."""

from __future__ import annotations

import importlib
import os
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any
from zipfile import BadZipFile

import numpy as np

from ..errors import InputError
from ..files import is_mesh_file

_SOURCE = "ImportedFrom"  # the key in a document's Meta


def imported_from(document: Any) -> str:
    """The file that a document stands for, until it is saved as a design of its own."""
    return "" if document.FileName else document.Meta.get(_SOURCE, "")


def import_parts(app: ModuleType, file: Path) -> Any:
    """A hidden document with the file's parts. The solids of a file that has only one part are its parts."""
    if not os.path.isfile(file):
        raise InputError(f"There is no file '{file}'. Check the path.")
    document = app.newDocument("Imported", file.stem, True)
    document.Meta = {_SOURCE: str(file)}
    (_import_meshes if is_mesh_file(file) else _import_step)(document, file)
    document.recompute()
    return document


def _import_meshes(document: Any, file: Path) -> None:
    """FreeCAD reads their numbers as millimetres."""
    with suppress(BadZipFile, KeyError, SyntaxError):  # of a 3MF file, which then gives no part
        importlib.import_module("Mesh").insert(str(file), document.Name)
    parts = [obj for obj in document.findObjects("Mesh::Feature") if obj.Mesh.CountFacets]
    if not parts:
        raise InputError(f"The mesh file '{file}' is damaged, or holds no triangles. Export it again.")
    shells = parts[0].Mesh.getSeparateComponents() if len(parts) == 1 else []
    if len(shells) > 1 and all(map(_encloses_matter, shells)):
        label = parts[0].Label
        document.removeObject(parts[0].Name)
        for number, shell in enumerate(shells, start=1):
            part = document.addObject("Mesh::Feature", "Mesh")
            part.Mesh, part.Label = shell, f"{label}_{number}"


def _encloses_matter(shell: Any) -> bool:
    """The wall of a cavity faces inwards, and belongs to the part round it."""
    points, facets = shell.Topology
    corners = np.array([tuple(point) for point in points])[np.array(facets)]
    return bool(np.linalg.det(corners - corners[0, 0]).sum() > 0)


def _import_step(document: Any, file: Path) -> None:
    importlib.import_module("Import").insert(str(file), document.Name)
    parts = [obj for obj in document.findObjects("Part::Feature") if obj.Shape.countElement("Solid")]
    if not parts:
        raise InputError(f"The STEP file '{file}' is damaged, or holds no solids. Export it again.")
    if len(parts) == 1 and not document.findObjects("App::Link") and len(solids := parts[0].Shape.Solids) > 1:
        label = parts[0].Label
        for name in [obj.Name for obj in document.Objects]:
            if document.getObject(name):  # a container takes its origin with it
                document.removeObject(name)
        for number, solid in enumerate(solids, start=1):
            part = document.addObject("Part::Feature", "Solid")
            part.Shape, part.Label = solid, f"{label}_{number}"
