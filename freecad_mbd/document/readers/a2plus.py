"""The constraints of the A2plus add-on."""

from typing import Any


def constraints(document: Any) -> list[Any]:
    return [obj for obj in document.Objects if {"Type", "SubElement1", "Object1"} <= set(obj.PropertiesList)]


def read(reading: Any) -> None:
    reading.warn("A2plus constraints are not read.")
