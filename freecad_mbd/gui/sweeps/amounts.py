"""The ends of a range as text in the user's units."""

from __future__ import annotations

import math
import re

from ...units.formatting import DisplayUnits
from ..services.user_units import user_units


def shown(value: float, unit: str, digits: int = 6) -> str:
    """An SI value as a plan can hold it, such as "40 mm". Empty if there is no value."""
    name, factor = DisplayUnits(user_units()).of(unit)
    return (
        ""
        if math.isnan(value)
        else f"{value * factor + 0.0:.{digits}g} {'' if name == '1' else name}".strip()
    )


def as_typed(amount: float | str, unit: str) -> str:
    """What a plan holds, for editing."""
    return amount if isinstance(amount, str) else shown(amount, unit, 14)


def with_unit(text: str, unit: str) -> str:
    """What was typed, for a plan. A bare number is in the shown unit, and may have a decimal comma."""
    text = re.sub(r"(?<=\d),(?=\d)", ".", text.strip())
    name = DisplayUnits(user_units()).of(unit)[0]
    try:
        float(text)
    except ValueError:
        return text
    return text if name == "1" else f"{text} {name}"
