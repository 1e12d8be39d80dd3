"""The ends of a range as text in the user's units."""

from __future__ import annotations

import re

from ..services.user_units import display_units, in_user_units


def as_typed(amount: float | str, unit: str) -> str:
    """What a plan holds, for editing."""
    return amount if isinstance(amount, str) else in_user_units(amount, unit, 14)


def with_unit(text: str, unit: str) -> str:
    """What was typed, for a plan. A bare number is in the shown unit, and may have a decimal comma."""
    text = re.sub(r"(?<=\d),(?=\d)", ".", text.strip())
    name = display_units().of(unit)[0]
    try:
        float(text)
    except ValueError:
        return text
    return text if name == "1" else f"{text} {name}"
