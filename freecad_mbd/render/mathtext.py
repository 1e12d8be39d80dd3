"""LaTeX as SVG outlines, by matplotlib's mathtext: no TeX, font or script is needed to show them.

A formula is cut into terms, which flow and wrap like words. Lengths are in hundredths of the font's size.
"""

from __future__ import annotations

import re
import warnings
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import TextToPath

EM = 100
AXIS = 25  # the height of a fraction's bar above the baseline
_LONGEST_TERM = 44  # visible characters; a longer one is opened at its brackets
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_OPERATORS = {"+", "-", "=", "<", ">", r"\leq", r"\geq", r"\pm", r"\neq", r"\Rightarrow", r"\quad", r"\qquad"}
_FUNCTION = re.compile(r"(?<=[\w})]) ?\\(?:sin|cos|tan|exp|log|operatorname)")
_DOT = re.compile(r"(?<!\\left)(?<!\\right)\.(?=[A-Za-z])")
_COMMANDS = {1: "M", 2: "L", 3: "Q", 4: "C"}


class Term(NamedTuple):
    """An unbroken piece of a formula. Its origin is on the baseline, and y points down."""

    width: float
    above: float
    below: float
    glyphs: tuple[tuple[str, float, float, float], ...]  # outline, x, y and scale
    rules: str  # the outline of the bars of fractions and roots


def typeset(latex: str) -> list[Term]:
    """The terms of a formula. Raises ValueError for LaTeX that mathtext does not know."""
    first, *rest = map(_as_tex_would, split_terms(latex) or [""])
    # After something, even of no width, a sign is spaced as an operator.
    return [_term(first), *(_term(rf"\hspace{{0}}{text}") for text in rest)]


def _as_tex_would(latex: str) -> str:
    """Full-size fractions, a gap before a function, and none after the dot in a name."""
    return _DOT.sub(r".\\!", _FUNCTION.sub(r"\\,\g<0>", latex)).replace(r"\frac", r"\dfrac")


def split_terms(latex: str) -> list[str]:
    """Cut before each operator that stands outside all brackets, and inside those that are too long."""
    return ["".join(term).strip() for term in _split(_TOKEN.findall(latex))]


def _split(tokens: list[str]) -> list[list[str]]:
    terms: list[list[str]] = [[]]
    for group in _groups(tokens):
        last = next((token for token in reversed(terms[-1]) if token.strip()), "(")
        if group[0] in _OPERATORS and last not in (*_OPERATORS, "(", "["):
            terms.append([])
        terms[-1] += group
    return [part for term in terms for part in _opened(term) if "".join(part).strip()]


def _groups(tokens: list[str]) -> list[list[str]]:
    """Single tokens, and whole groups in braces or in brackets that grow."""
    groups: list[list[str]] = []
    depth, closes = 0, False
    for token in tokens:
        if depth == 0 and not closes:
            groups.append([])
        groups[-1].append(token)
        depth += (token in ("{", r"\left")) - (token in ("}", r"\right"))
        closes = token == r"\right"  # its bracket is still to come
    return groups


def _length(tokens: list[str]) -> int:
    return sum(token not in ("{", "}", "_", "^", " ", r"\left", r"\right") for token in tokens)


def _opened(term: list[str]) -> list[list[str]]:
    """A long term in parts: its longest bracket no longer grows, and a long fraction becomes a quotient."""
    if _length(term) <= _LONGEST_TERM:
        return [term]
    groups = _groups(term)
    for index, group in enumerate(groups[:-2]):
        top, bottom = groups[index + 1][1:-1], groups[index + 2][1:-1]
        if group == [r"\frac"] and max(_length(top), _length(bottom)) > _LONGEST_TERM:
            quotient = [r"\left", "[", *top, r"\right", "]", "/", r"\left", "[", *bottom, r"\right", "]"]
            return _opened([*_joined(groups[:index]), *quotient, *_joined(groups[index + 3 :])])
    brackets = [index for index, group in enumerate(groups) if group[0] == r"\left" and group[1] != "."]
    if not brackets:
        return [term]
    index = max(brackets, key=lambda index: len(groups[index]))
    _, opening, *inside, _, closing = groups[index]
    parts = _split(inside) or [[]]
    parts[0] = [opening, " ", *parts[0]]
    parts[-1] = [*parts[-1], closing]
    before, after = _joined(groups[:index]), _joined(groups[index + 1 :])
    return [*_opened(before), *parts, *_opened(after)]


def _joined(groups: list[list[str]]) -> list[str]:
    return [token for group in groups for token in group]


@cache
def _converter() -> tuple[TextToPath, FontProperties]:
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import TextToPath

    return TextToPath(), FontProperties(family="STIXGeneral", size=EM, math_fontfamily="stix")


@lru_cache(maxsize=4096)
def _term(latex: str) -> Term:
    converter, font = _converter()
    text = f"${latex}$"
    with warnings.catch_warnings():  # of a letter that the font lacks
        warnings.simplefilter("ignore")
        placed, outlines, bars = converter.get_glyphs_mathtext(font, text)
        width, height, depth = converter.mathtext_parser.parse(text, EM * 0.72, font)[:3]
    glyphs = tuple(
        (_outline(*outlines[key]), float(x), -float(y), float(scale)) for key, x, y, scale in placed
    )
    rules = "".join(_outline(*bar) for bar in bars)
    return Term(float(width), float(height - depth), float(depth), glyphs, rules)


def _outline(vertices: ArrayLike, codes: ArrayLike) -> str:
    """A matplotlib path as SVG path data."""
    from matplotlib.path import Path

    path = Path(np.reshape(vertices, (-1, 2)) * (1, -1), np.asarray(codes, dtype=np.uint8))
    return "".join(
        _COMMANDS[int(code)] + " ".join(f"{x:.1f}" for x in points) if code in _COMMANDS else "Z"
        for points, code in path.iter_segments(simplify=False)
    )
