"""Finds the unit in a column's heading or cell."""

from __future__ import annotations

import re
from functools import lru_cache

from ...errors import InputError
from .tokens import read_unit
from .units import UNITS

_OTHER_SPELLINGS = {
    **dict.fromkeys(["1/min", "min^-1", "min-1", "min⁻¹", "r/min", "u/min", "tr/min"], "rpm"),
    **dict.fromkeys(["n-m", "newton metres", "newton meters"], "N m"),
    **dict.fromkeys(["millimetre", "millimetres", "millimeter", "millimeters"], "mm"),
    **dict.fromkeys(["millisecond", "milliseconds"], "ms"),
    "secs": "s",
    **dict.fromkeys(["lbf-ft", "ft-lbf", "lb-ft", "ft-lb", "ft-lbs"], "lbf ft"),
    **dict.fromkeys(["lbf-in", "in-lbf", "lb-in", "in-lb", "in-lbs"], "lbf in"),
    **dict.fromkeys(["degs", "deg.", "degrés", "grados", "gradi"], "deg"),
    '"': "in",
}
_BY_LOWER_CASE = {name.lower(): name for name in UNITS if name.lower() != "mn"}  # mN or MN: no guess
_BRACKETS = re.compile(r"\[([^][]*)\]|\(((?:[^()]|\([^()]*\))*)\)|\{([^{}]*)\}")


@lru_cache(maxsize=1024)
def known_unit(text: str) -> str | None:
    """The unit as formulas spell it, or None. Capitals are forgiven where that leaves no doubt."""
    text = " ".join(text.split())
    if not text or len(text) > 40:
        return None
    if text == "Grad":  # German for degrees; in lower case it may be a hundredth of a right angle
        return "deg"
    recased = re.sub(
        r"[^\W\d]+",
        lambda word: word[0] if word[0] in UNITS else _BY_LOWER_CASE.get(word[0].lower(), word[0]),
        text,
    )
    spelling = _OTHER_SPELLINGS.get(text.lower(), recased)
    try:
        read_unit(spelling)
    except InputError:
        return None
    return spelling


def split_heading(heading: str) -> tuple[str, str | None, str | None]:
    """The name, the unit if there is one, and else any bracketed text, which may be a unit unknown to us."""
    heading = " ".join(heading.split())[:200]
    name = _BRACKETS.sub("", heading).strip()
    notes = ["".join(groups).strip() for groups in _BRACKETS.findall(heading)]
    for note in reversed(notes):
        if note in ("t", "x", "v"):  # F(t)
            notes.remove(note)
        elif unit := known_unit(note.removeprefix("in ") if note.count(" ") else note):
            return name, "" if unit in ("1", "-") else unit, None
    for match in re.finditer(r" in |[ _/,]+", name):
        before, after = name[: match.start()], name[match.end() :]
        unit = known_unit(after.replace("_per_", "/").replace("_s", "/s").replace("_", " "))
        is_minimum = unit == "min" and before.lower() not in ("t", "time")
        if before and unit and unit not in ("1", "-") and not is_minimum:
            return before, unit, None
    return name, None, next(filter(None, notes), None)
