"""Edits as lines of Python, which are run through FreeCAD's console so that a macro replays them."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from types import ModuleType
from typing import Any

import FreeCAD
import FreeCADGui

from ...document.objects.sheets import LinkedTable
from ...model.parameters import Record, parameters
from .document_access import undo_step

_STUDY_API = "freecad_mbd.document.study"


class Code(str):
    """Python that this module has written."""


def call(function: str, *arguments: object, **keywords: object) -> Code:
    """A call of one of document.study's functions."""
    return Code(f"{_STUDY_API}.{function}({_listed(arguments, keywords)})")


def run(lines: Iterable[str]) -> None:
    FreeCADGui.addModule(_STUDY_API)
    for line in lines:
        FreeCADGui.doCommand(line)


def variable(name: str) -> object:
    """What the lines that were run have left under a name."""
    return getattr(sys.modules["__main__"], name, None)


def run_as_step(document: FreeCAD.Document, name: str, lines: Iterable[str]) -> None:
    with undo_step(document, name):
        run(lines)


def run_call(module: ModuleType, function: str, *arguments: object, **keywords: object) -> None:
    """Call a function of any module."""
    FreeCADGui.addModule(module.__name__)
    FreeCADGui.doCommand(f"{module.__name__}.{function}({_listed(arguments, keywords)})")


def record_call(function: str, *arguments: object, **keywords: object) -> None:
    """Record a call of the top-level API that has been made already, without making it again."""
    FreeCADGui.addModule("freecad_mbd")
    line = f"freecad_mbd.{function}({_listed(arguments, keywords)})"
    if hasattr(FreeCADGui, "doCommandSkip"):
        FreeCADGui.doCommandSkip(line)
    else:  # FreeCAD 1.0 runs whatever it records
        FreeCADGui.doCommand(f"# {line}")


def assignment(obj: FreeCAD.DocumentObject, name: str, value: object) -> Code:
    return Code(f"{source(obj)}.{name} = {source(value)}")


def source(value: Any) -> str:
    """Users' text only ever appears as a string literal."""
    if isinstance(value, Code):
        return value
    if isinstance(value, LinkedTable):
        return call("linked_table", value.sheet, **value.columns.to_json())
    if isinstance(value, Record):
        return record_source(value)
    if isinstance(value, tuple):
        return f"({_listed(value, {})}{',' if len(value) == 1 else ''})"
    if isinstance(value, list):
        return f"[{_listed(value, {})}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{source(key)}: {source(item)}" for key, item in value.items()) + "}"
    if getattr(value, "TypeId", "") == "App::Document":
        return f"App.getDocument({value.Name!a})"
    if hasattr(value, "TypeId"):
        return f"{source(value.Document)}.getObject({value.Name!a})"
    return repr(float(value) + 0.0) if isinstance(value, float) else ascii(value)


def record_source(record: Record, **written: Code) -> Code:
    """`written` stands in for some of its values."""
    import freecad_mbd

    name = type(record).__name__
    if not hasattr(freecad_mbd, name):  # wherever a record is wanted, its keys will do
        return Code(ascii(record.to_json()))
    declared = parameters(record.__class__)
    given = {key: getattr(record, key) for key in declared if getattr(record, key) != declared[key].default}
    arguments = [given.pop("name")] if "name" in given else []
    return Code(f"freecad_mbd.{name}({_listed(arguments, given | written)})")


def _listed(arguments: Iterable[object], keywords: Mapping[str, object]) -> str:
    return ", ".join([*map(source, arguments), *(f"{key}={source(v)}" for key, v in keywords.items())])
