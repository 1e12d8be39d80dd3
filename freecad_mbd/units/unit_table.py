"""The units that formulas and tables may be written in."""

from __future__ import annotations

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Unit:
    """A size in SI units and radians, and the powers of its dimensions."""

    factor: float = 1.0
    length: float = 0
    mass: float = 0
    time: float = 0
    angle: float = 0

    @property
    def powers(self) -> tuple[float, float, float, float]:
        return self.length, self.mass, self.time, self.angle

    def __mul__(self, other: Unit) -> Unit:
        powers = (round(a + b, 9) for a, b in zip(self.powers, other.powers, strict=True))
        return Unit(self.factor * other.factor, *powers)

    def __rmul__(self, factor: float) -> Unit:
        return Unit(factor * self.factor, *self.powers)

    def __truediv__(self, other: Unit) -> Unit:
        return self * other**-1

    def __pow__(self, exponent: float) -> Unit:
        return Unit(self.factor**exponent, *(round(power * exponent, 9) for power in self.powers))

    @property
    def is_number(self) -> bool:
        """Whether it has no dimension other than time."""
        return not (self.length or self.mass or self.angle)

    def fits(self, other: Unit) -> bool:
        """Whether the two agree apart from powers of time.

        Beside a length or a mass an angle is a mere ratio: a radius times an angle is a length.
        """
        if (self.length, self.mass) != (other.length, other.mass):
            return False
        return bool(self.length or self.mass) or self.angle == other.angle

    def fits_exactly(self, other: Unit) -> bool:
        return self.fits(other) and self.time == other.time

    def __str__(self) -> str:
        """What it measures, as it stands in a sentence."""
        for name, unit in _QUANTITIES.items():
            if unit.powers == self.powers:
                return name
        symbols = zip(("m", "kg", "s", "rad"), self.powers, strict=True)
        return "in " + " ".join(name if n == 1 else f"{name}^{n:g}" for name, n in symbols if n)


METRE, KILOGRAM, SECOND, RADIAN = Unit(length=1), Unit(mass=1), Unit(time=1), Unit(angle=1)
_NEWTON = KILOGRAM * METRE / SECOND**2
_JOULE = _NEWTON * METRE
_PASCAL = _NEWTON / METRE**2
_TURN = math.tau * RADIAN
_INCH = 0.0254 * METRE
_POUND_FORCE = 0.45359237 * 9.80665 * _NEWTON

_QUANTITIES = {
    "a plain number": Unit(),
    "a length": METRE,
    "a mass": KILOGRAM,
    "a time": SECOND,
    "an angle": RADIAN,
    "a frequency": SECOND**-1,
    "a speed": METRE / SECOND,
    "an angular speed": RADIAN / SECOND,
    "an acceleration": METRE / SECOND**2,
    "an angular acceleration": RADIAN / SECOND**2,
    "a force": _NEWTON,
    "a torque": _JOULE,
    "a power": _JOULE / SECOND,
}

_SPELLINGS = {
    "m metre metres meter meters": METRE,
    "km": 1e3 * METRE,
    "dm": 0.1 * METRE,
    "cm": 0.01 * METRE,
    "mm": 1e-3 * METRE,
    "um \N{MICRO SIGN}m \N{GREEK SMALL LETTER MU}m": 1e-6 * METRE,
    "in inch inches": _INCH,
    "thou": 1e-3 * _INCH,
    "ft foot feet": 0.3048 * METRE,
    "s sec second seconds": SECOND,
    "ms msec": 1e-3 * SECOND,
    "us \N{MICRO SIGN}s \N{GREEK SMALL LETTER MU}s": 1e-6 * SECOND,
    "min minute minutes": 60 * SECOND,
    "h hour hours": 3600 * SECOND,
    "Hz": SECOND**-1,
    "kHz": 1e3 * SECOND**-1,
    "rad radian radians": RADIAN,
    "mrad": 1e-3 * RADIAN,
    "deg degree degrees \N{DEGREE SIGN} \N{MASCULINE ORDINAL INDICATOR}": math.pi / 180 * RADIAN,
    "rev revs revolution revolutions turn turns": _TURN,
    "rpm RPM": _TURN / (60 * SECOND),
    "rps": _TURN / SECOND,
    "kg": KILOGRAM,
    "g": 1e-3 * KILOGRAM,
    "lb lbm": 0.45359237 * KILOGRAM,
    "oz": 0.45359237 / 16 * KILOGRAM,
    "N newton newtons": _NEWTON,
    "mN": 1e-3 * _NEWTON,
    "cN": 0.01 * _NEWTON,
    "daN": 10 * _NEWTON,
    "kN": 1e3 * _NEWTON,
    "MN": 1e6 * _NEWTON,
    "kgf": 9.80665 * _NEWTON,
    "lbf": _POUND_FORCE,
    "ozf": 1 / 16 * _POUND_FORCE,
    "kip": 1e3 * _POUND_FORCE,
    "Nm J": _JOULE,
    "Nmm mNm": 1e-3 * _JOULE,
    "Ncm": 0.01 * _JOULE,
    "kNm kJ": 1e3 * _JOULE,
    "Ns": _NEWTON * SECOND,
    "Nms": _JOULE * SECOND,
    "W": _JOULE / SECOND,
    "kW": 1e3 * _JOULE / SECOND,
    "hp": 550 * 0.3048 * METRE * _POUND_FORCE / SECOND,
    "Pa": _PASCAL,
    "kPa": 1e3 * _PASCAL,
    "MPa": 1e6 * _PASCAL,
    "GPa": 1e9 * _PASCAL,
    "bar": 1e5 * _PASCAL,
    "psi": _POUND_FORCE / _INCH**2,
    "%": Unit(0.01),
}
UNITS = {name: unit for names, unit in _SPELLINGS.items() for name in names.split()}
