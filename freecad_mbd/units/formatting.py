"""Numbers, vectors and quantities as text. Values come in SI, and are shown in the caller's DisplayUnits."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping

from ..errors import InputError
from .tokens import read_unit


class DisplayUnits:
    """Units chosen by the SI unit that each replaces, as in {"m": "mm", "rad/s": "rpm"}."""

    def __init__(self, chosen: Mapping[str, str] | None = None) -> None:
        if not isinstance(chosen, Mapping | None):
            raise InputError(f'Give units as a dictionary such as {{"m": "mm"}}, not {chosen!r:.60}.')
        self._chosen = {si: (shown, _factor(si, shown)) for si, shown in (chosen or {}).items()}

    def of(self, unit: str) -> tuple[str, float]:
        """The unit to show for an SI unit, and the factor that converts to it."""
        return self._chosen.get(unit, (unit, 1.0))


def _factor(si: str, shown: str) -> float:
    try:
        old, new = read_unit(str(si)), read_unit(str(shown))
    except InputError as error:
        raise InputError(f"Cannot show '{si}' as '{shown}': {error}") from None
    if old.factor != 1:
        raise InputError(f"Results are in SI units, and '{si}' is not one. Write it as in {{'m': 'mm'}}.")
    if not old.fits_exactly(new):
        raise InputError(f"Cannot show '{si}' as '{shown}': one is {old}, the other {new}.")
    return 1 / new.factor


SI = DisplayUnits()
CAD_UNITS = DisplayUnits({"m": "mm", "rad": "deg", "Pa": "MPa"})  # of messages, unless the user's are known


def format_number(value: float, digits: int = 4, *, floor: float = 0.0, decimals: int | None = None) -> str:
    """To `digits` significant figures, and never "-0".

    Round-off is hidden in two ways: a value no larger than `floor` reads 0, and `decimals` limits the places.
    """
    if abs(value) <= floor:
        return "0"
    return f"{(value if decimals is None else round(value, decimals)) + 0.0:.{digits}g}"


def format_quantity(
    value: float,
    unit: str,
    digits: int = 4,
    *,
    units: DisplayUnits = CAD_UNITS,
    floor: float = 0.0,
    decimals: int | None = None,
) -> str:
    """A value in the SI unit `unit`, as in "12.5 mm". `floor` is in SI, and `decimals` in the unit shown."""
    name, factor = units.of(unit)
    return _with_unit(format_number(factor * value, digits, floor=factor * floor, decimals=decimals), name)


def format_vector(
    vector: Iterable[float],
    unit: str = "",
    digits: int = 4,
    *,
    units: DisplayUnits = CAD_UNITS,
    floor: float = 0.0,
    decimals: int | None = None,
) -> str:
    """As `format_quantity`, for several components: "(1, 0, 2.5) mm"."""
    name, factor = units.of(unit)
    entries = (format_number(factor * x, digits, floor=factor * floor, decimals=decimals) for x in vector)
    return _with_unit(f"({', '.join(entries)})", name)


def format_point(point: Iterable[float], *, units: DisplayUnits = CAD_UNITS) -> str:
    """A point in m, closely enough to find it on a part: to 0.01 mm, or the like in another unit."""
    decimals = 5 - round(math.log10(units.of("m")[1]))
    return format_vector(point, "m", 6, units=units, decimals=decimals)


def _with_unit(text: str, unit: str) -> str:
    return text if unit in ("", "1") else f"{text} {unit}"
