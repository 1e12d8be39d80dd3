"""The constraints of the Assembly3 add-on."""

from typing import Any


def constraints(assembly: Any) -> list[Any]:
    return []


def read(reading: Any) -> None:
    reading.warn("Assembly3 constraints are not read.")
