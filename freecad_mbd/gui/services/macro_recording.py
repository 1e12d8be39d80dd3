"""Edits as lines of Python, which are run through FreeCAD's console so that a macro replays them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import FreeCADGui

from ...document.objects.sheets import LinkedTable
from ...model.parameters import Record, parameters

_API = "freecad_mbd.document.study"


class Code(str):
    """Python that this module has written."""


def call(function: str, *arguments: Any, **keywords: Any) -> Code:
    """A call of one of document.study's functions."""
    return Code(f"{_API}.{function}({_listed(arguments, keywords)})")


def run(lines: Iterable[str]) -> None:
    FreeCADGui.addModule(_API)
    for line in lines:
        FreeCADGui.doCommand(line)


def source(value: Any) -> str:
    """Users' text only ever appears as a string literal."""
    if isinstance(value, Code):
        return value
    if isinstance(value, LinkedTable):
        return call("linked_table", value.sheet, **value.columns.to_json())
    if isinstance(value, Record):
        return _record(value)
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


def _record(record: Any) -> str:
    import freecad_mbd

    name = type(record).__name__
    if not hasattr(freecad_mbd, name):  # wherever a record is wanted, its keys will do
        return ascii(record.to_json())
    declared = parameters(record.__class__)
    given = {key: getattr(record, key) for key in declared if getattr(record, key) != declared[key].default}
    return f"freecad_mbd.{name}({_listed([given.pop('name')] if 'name' in given else [], given)})"


def _listed(arguments: Iterable[Any], keywords: dict[str, Any]) -> str:
    return ", ".join([*map(source, arguments), *(f"{key}={source(v)}" for key, v in keywords.items())])
