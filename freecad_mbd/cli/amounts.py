"""Numbers as options give them."""

from __future__ import annotations

from ..errors import InputError


def amount_in(text: str, unit: str, title: str, least: float = 0.0) -> float:
    """A number in SI, or with a unit."""
    from ..model.laws import as_expression
    from ..model.parameters import Number

    try:
        value = as_expression(text, unit).value
        return Number(unit, least=least).clean(text if value is None else value)
    except InputError as error:
        raise InputError(f"{title} {error}".strip()) from None
