"""Reading a STEP file into a new document."""

from __future__ import annotations

import importlib
import os
from pathlib import Path
from types import ModuleType
from typing import Any

from ..errors import InputError

_SOURCE = "ImportedFrom"  # the key in a document's Meta


def imported_from(document: Any) -> str:
    """The STEP file that a document stands for, until it is saved as a design of its own."""
    return "" if document.FileName else document.Meta.get(_SOURCE, "")


def import_step(app: ModuleType, file: Path) -> Any:
    """A hidden document with the file's parts. The solids of a file that has only one part are its parts."""
    if not os.path.isfile(file):
        raise InputError(f"There is no file '{file}'. Check the path.")
    document = app.newDocument("Imported", file.stem, True)
    document.Meta = {_SOURCE: str(file)}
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
    document.recompute()
    return document
