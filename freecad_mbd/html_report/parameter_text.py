"""Numbers, vectors and a model's parameters as short text."""

from __future__ import annotations

from collections.abc import Collection, Iterable

import numpy as np

from ..errors import counted
from ..model import Curve, Moves, Table
from ..model.laws import Polynomials
from ..model.parameters import Record, Several, parameters
from ..units.formatting import DisplayUnits, format_number

ROUND_OFF = 1e-9  # relative to the largest value of a kind


def number(value: float, scale: float = 0.0) -> str:
    """Five figures. What is round-off beside `scale` is zero."""
    if abs(value) <= ROUND_OFF * scale:
        return "0"
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e8 else format_number(value, 5)


def vector(values: Iterable[float], factor: float = 1.0, scale: float = 0.0) -> str:
    entries = factor * np.array(list(values))
    scale = max(factor * scale, np.abs(entries).max())
    return ",\N{NO-BREAK SPACE}".join(number(entry, scale) for entry in entries)


def unit_text(unit: str) -> str:
    return "" if unit == "1" else unit.replace("^2", "\N{SUPERSCRIPT TWO}")


def settings(
    record: Record, units: DisplayUnits, omit: Collection[str] = (), turns: bool | None = None
) -> str:
    """The parameters that differ from their defaults.

    `turns` says whether a unit such as "rad or m" is that of an angle, where that is known.
    """
    texts = []
    for name, parameter in parameters(record.__class__).items():
        value = getattr(record, name)
        if name not in omit and value != parameter.default:
            words = name.replace("_", " ")
            texts.append(words if value is True else f"{words} {_value(value, parameter.kind, units, turns)}")
    return "; ".join(texts)


def _value(value: object, kind: object, units: DisplayUnits, turns: bool | None) -> str:
    kind = kind.kind if isinstance(kind, Several) else kind
    if isinstance(value, Table):
        return f"from a table of {len(value.x)} points against {value.of}" + (
            f", as a pressure on {_value(value.area, parameters(Table)['area'].kind, units, turns)}"
            if value.area
            else ""
        )
    if isinstance(value, Moves):
        return f"as {counted(len(value.segments), 'move')}"
    if isinstance(value, Polynomials):
        return "from a path"
    if isinstance(value, Curve):
        return f"of {counted(len(value.spans), 'span')}"
    if isinstance(value, Record):
        return f"({settings(value, units, turns=turns)})"
    if callable(value):
        return "from a Python function"
    unit = getattr(kind, "unit", None) or ""
    if " or " in unit and turns is not None:
        unit = unit.split(" or ")[0 if turns else 1]
    unit, factor = units.of(unit)
    if isinstance(value, float):
        return f"{number(factor * value)} {unit_text(unit)}".strip()
    if not isinstance(value, tuple):
        return str(value)
    if len(value) > 12:
        return f"of {len(value)} entries"
    if all(isinstance(entry, float) for entry in value):
        return f"({vector(value, factor)}) {unit_text(unit)}".strip()
    return " and ".join(_value(entry, kind, units, turns) for entry in value)
