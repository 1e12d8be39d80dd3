"""Finds the unit in a column's heading or cell."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from ...errors import InputError
from ...units.tokens import read_unit
from ...units.unit_table import UNITS

_OTHER_SPELLINGS = {
    **dict.fromkeys(["1/min", "min^-1", "min-1", "min⁻¹", "r/min", "u/min", "tr/min"], "rpm"),
    **dict.fromkeys(["n-m", "newton metres", "newton meters"], "N m"),
    **dict.fromkeys(["millimetre", "millimetres", "millimeter", "millimeters"], "mm"),
    **dict.fromkeys(["millisecond", "milliseconds"], "ms"),
    "secs": "s",
    **dict.fromkeys(["lbf-ft", "ft-lbf", "lb-ft", "ft-lb", "ft-lbs"], "lbf ft"),
    **dict.fromkeys(["lbf-in", "in-lbf", "lb-in", "in-lb", "in-lbs"], "lbf in"),
    **dict.fromkeys(["degs", "deg.", "degrés", "graden", "grados", "gradi", "graus", "град", "度"], "deg"),
    "мм": "mm",
    "мс": "ms",
    "кн": "kN",
    "н·м": "N m",
    '"': "in",
}
# Degrees of crank angle, perhaps after top dead centre. KW is German, and no kilowatt.
_CRANK_DEGREES = re.compile(r"(?:°|deg(?:rees?)?\.?|grad(?= ?kw)) ?(?:ca|kw|(?:ca ?)?atdc)|cad ?atdc", re.I)
_BY_LOWER_CASE = {name.lower(): name for name in UNITS if name.lower() != "mn"}  # mN or MN: no guess
# As data sheets join the parts of a torque or an inertia: oz-in, lb-in-s^2, gcm².
_JOINED = re.compile(
    r"\b(?:((?:k?g|oz|lb)f?|[mck]?N|in|ft|cm)-(?=[a-z])|(k?gf?)(?=c?m[2²^]|cm\b)|((?:oz|lb)f?)(?=in))"
)
_BRACKETS = re.compile(r"\[([^][]*)\]|\(((?:[^()]|\([^()]*\))*)\)|\{([^{}]*)\}|<([^<>]*)>")
_QUANTITY = re.compile(
    "time|zeit|temps|angle|winkel|position|pos|displacement|deflection|distance|travel|stroke|lift|length|"
    "velocity|speed|force|kraft|load|thrust|torque|moment|[txyz](?=mm|ms|deg)",
    re.IGNORECASE,
)
# After these, s, h and g are symbols or subscripts, as in "Weg s" and F_G. So is m after a force.
_SYMBOL_FOLLOWS = re.compile(
    "F|force|kraft|weg|hub|höhe|height|lift|stroke|travel|distance|displacement", re.I
)
# In a heading these are words sooner than units.
_WORDS = {"in", "min", "turn", "second", "bar", "foot", "feet", "rev", "us", "hp", "pa", "hz"}
_UNKNOWN_UNIT = re.compile(
    r"""[kmµμud]?(?:lbs|lbf|nm|nmm|n|gf|kgm|sec|secs|rad|deg|pond)|klb|kips|oz|ozin|kp|kpm|dyne?s?|to?nf|
    tonn?e?s?|gon|grad|grads|mils?|arcmin|arcsec|microns?|ns|mins|hrs?|mph|kph|kmh|[mc]mps|[dfi]ps|yd|yards?|
    (?:in|ft)lb[fs]?|lbf?(?:in|ft)|kgf?c?m|pounds?|percent|pct|counts|ticks|pulses|m?volts?|mv|(?:kilo|milli|micro|centi|mega)\w+""",
    re.IGNORECASE | re.VERBOSE,
)
# Tonnes; and a short word after a comma, where many countries put the unit.
_UNKNOWN_ENDING = re.compile(
    r"(?:load|force|weight|mass|last|kraft)[ _](t)$|, ?([^\W\d]{2,3})$", re.IGNORECASE
)
_SCALE = re.compile(r"(?:(?<![^\W\d])x|[\u00d7*/]) ?10+\b|\b10 ?[\^⁻²³⁶]|\b1e[-+]?\d|\b10{3,} ?[^\W\d]", re.I)
# What a degree or micro sign turns into when a file is saved in one encoding and read in another.
_GARBLED = re.compile(r"\S*[\x80-\x9f\ufffd¡¢«°∞░]\S*|\S*[?øœ]$")


@lru_cache(maxsize=1024)
def known_unit(text: str) -> str | None:
    """The unit as formulas spell it, or None. Capitals are forgiven where that leaves no doubt."""
    text = " ".join(text.split())
    if not text or len(text) > 40:
        return None
    if text == "Grad":  # German for degrees; in lower case it may be a hundredth of a right angle
        return "deg"
    if _CRANK_DEGREES.fullmatch(text):
        return "deg"
    recased = re.sub(
        r"[^\W\d]+",
        lambda word: word[0] if word[0] in UNITS else _BY_LOWER_CASE.get(word[0].lower(), word[0]),
        text,
    )
    spelling = _OTHER_SPELLINGS.get(text.lower(), _JOINED.sub(r"\1\2\3 ", recased))
    try:
        read_unit(spelling)
    except InputError:
        return None
    return spelling


def split_heading(heading: str) -> tuple[str, str | None, str | None]:
    """The name, the unit if there is one, and else any text that may be a unit unknown to us."""
    heading = " ".join(heading.split())[:200]
    name = _BRACKETS.sub("", heading).strip()
    if scale := _SCALE.search(heading):
        return name, None, heading[scale.start() :].strip("[]() ")
    notes = [
        "".join(match.groups("")).strip()
        for match in _BRACKETS.finditer(heading)
        if match[0] not in ("(t)", "(x)", "(v)")  # F(t)
    ]
    for note in reversed(notes):
        if unit := known_unit(note.removeprefix("in ") if note.count(" ") else note):
            return name, "" if unit in ("1", "-") else unit, None
    for before, after in _endings(name):
        spelt = re.sub(r"[_ ]per[_ ]", "/", after).replace("_s", "/s").replace("_", " ")
        unit = known_unit(spelt)
        is_minimum = unit == "min" and before.lower() not in ("t", "time")
        is_symbol = after.lower() in ("s", "h", "g", "m") and _SYMBOL_FOLLOWS.fullmatch(before)
        if is_symbol and (after != "m" or before[0] in "FfKk"):
            break
        if unit and unit not in ("1", "-") and not is_minimum:
            if doubt := _unit_word(before, unless=unit):  # klb/s is not seconds
                return name, None, doubt
            return before, unit, None
    return name, None, next(filter(None, notes), None) or _unit_word(name)


def _endings(name: str) -> Iterator[tuple[str, str]]:
    """Each way to part a heading into a name and what may be its unit, the longest unit first."""
    if "/" in name and len(name.partition("/")[0].strip()) > 1:
        yield "", name  # mm/s
    quantity = _QUANTITY.match(name)
    if quantity and (rest := name[quantity.end() :])[:1].isalpha() and rest not in ("s", "in", "In"):
        yield quantity[0], rest  # forcekN
    for match in re.finditer(r"(?<=.)(?: in |[ _/,:.=-]+|(?=[°º%]|\"$))", name):
        if match[0] != "." or not known_unit(name[: match.start()]):
            yield name[: match.start()], name[match.end() :]
    for match in re.finditer(r"(?<=[a-z\d])(?=[A-Z])", name):
        before, after = name[: match.start()], name[match.start() :]
        if len(after) > 1 and after.lower() not in _WORDS and before[-1] + after not in UNITS:
            yield before, after  # crankDeg; but beamNm may hold mNm


def _unit_word(name: str, unless: str = "") -> str | None:
    """A part of a name that looks like a unit other than SI's own."""
    if garbled := _GARBLED.search(name):
        return garbled[0]
    if ending := _UNKNOWN_ENDING.search(name):
        return ending[1] or ending[2]
    words = re.findall(r"[^\W\d_]+", name)
    parts = [part for word in words for part in re.split(r"(?<=[a-z])(?=[A-Z])", word)]
    endings = re.findall(r"(?:[km]N|[km]Nm|Nmm|(?<!co)mm|deg|degrees|rpm)(?![a-z])", name)
    for word in (*words, *parts, *endings):
        if len(word) > 1 and word.lower() not in _WORDS:
            unit = known_unit(word)
            if (unit != unless and read_unit(unit).factor != 1) if unit else _UNKNOWN_UNIT.fullmatch(word):
                return word
    return None


def declared_units(text: str) -> list[str]:
    """The units other than SI's own that a title or a note gives for columns: "All lengths in mm"."""
    found = ["".join(groups) for groups in _BRACKETS.findall(text[:200])]
    found += re.findall(r"(?:\bin |_)([^\s,;]+?)\.?(?=[\s,;]|$)", text[:200])
    if re.match(r"units?\b", text, re.IGNORECASE):
        found += re.split(r"[\s,;:=]+", text[:200])
    units = (known_unit(word) for word in found if word.lower() not in _WORDS)
    return [unit for unit in units if unit and read_unit(unit).factor != 1]
