"""Writing headings, sentences, tables, formulas and drawings as HTML. All users' text is escaped here."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import Any

from ..render.mathtext import AXIS, EM, Term, typeset

SHOWN_ROWS, MOST_ROWS = 40, 2000  # a table folds away the rows after the first, and ends at the second
GOOD, DOUBTFUL, BAD, NOTE = "good", "doubtful", "bad", "note"
_NUMBER = re.compile(r"[-+]?([\d.]+(e[-+]?\d+)?|inf)\*?|")
_LONGEST_WORD = 32
_MOST_COLUMNS = 7  # in type of the usual size
_MARGIN = 8  # round a term, for the overhang of italics


class Markup(str):
    """HTML that is ready, and is not escaped again."""


def html_of(text: str) -> str:
    """A word that is too long for a cell may break, and a number may not."""
    if isinstance(text, Markup):
        return text
    html = "<wbr>".join(map(escape, re.split(rf"(?<=\S{{{_LONGEST_WORD}}})(?=\S)", text)))
    return re.sub(r"\de-\d", r'<span style="white-space: nowrap">\g<0></span>', html)


class HtmlWriter:
    """Part of a page for a browser."""

    theme = "light"

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.contents: list[str] = []  # the titles of the sections
        self.glyphs: dict[str, int] = {}  # the number of each outline that the formulas share

    @property
    def body(self) -> str:
        return "\n".join(self.parts)

    def section(self, title: str) -> None:
        self.contents.append(title)
        number = len(self.contents)
        self.parts.append(f'<h2 id="s{number}"><span>{number}</span> {escape(title)}</h2>')

    def heading(self, title: str) -> None:
        self.parts.append(f"<h3>{escape(title)}</h3>")

    def text(self, text: str, style: str = "") -> None:
        if text:
            lines = html_of(text).replace("\n", "<br>")
            self.parts.append(f'<p class="{style}">{lines}</p>' if style else f"<p>{lines}</p>")

    def verdict(self, text: str) -> None:
        self.text(Markup(f"<b>{escape(text)}</b>"))

    def items(self, texts: Iterable[str]) -> None:
        """A list, with bullets unless its entries have their own numbers."""
        lines = [f"<li>{html_of(text)}</li>" for text in texts]
        tag = '<ul class="plain">' if lines and re.match(r"<li>1[-.]", lines[0]) else "<ul>"
        self._fold(lines, lambda shown: f"{tag}{''.join(shown)}</ul>")

    def table(self, title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        """Columns of numbers are set right, and those with nothing in them are left out."""
        if not rows:
            return
        if title:
            self.heading(title)
        aligns = {
            index: "right" if all(_NUMBER.fullmatch(cell) for cell in column) and index else "left"
            for index, column in enumerate(zip(*rows, strict=True))
            if any(column)
        }

        def line(cells: Sequence[str], tag: str) -> str:
            texts = (f'<{tag} align="{align}">{html_of(cells[i])}</{tag}>' for i, align in aligns.items())
            return f"<tr>{''.join(texts)}</tr>"

        style = ' class="wide"' * (len(aligns) > _MOST_COLUMNS)
        head = f'<table cellspacing="0"{style}><thead>{line(headings, "th")}</thead>'
        lines = [line(row, "td") for row in rows[:MOST_ROWS]]
        self._fold(lines, lambda shown: f"{head}{''.join(shown)}</table>", len(rows))

    def formula(self, latex: str, label: str = "") -> None:
        lead = label and f'<span class="note">{html_of(label)}:</span>&nbsp; '
        self.text(Markup(lead + self.math(latex)), "formula")

    def math(self, latex: str) -> Markup:
        """A formula for a sentence or a cell. What cannot be typeset is shown as its source."""
        try:
            terms = typeset(latex)
        except (ValueError, RecursionError):
            return Markup(f"<code>{escape(latex)}</code>")
        return Markup(self._line(latex, terms))

    def drawing(self, svg: str, caption: str = "") -> None:
        # HTML needs no namespaces, and without them the page holds no address at all.
        svg = re.sub(r'(?<=\s)xmlns(:\w+)?="[^"]*"(?=[^<>]*>)', "", svg)
        below = f"<figcaption>{escape(caption)}</figcaption>" if caption else ""
        self.parts.append(f"<figure>{svg}{below}</figure>")

    def definitions(self) -> str:
        """The outlines that the formulas use."""
        paths = "".join(f'<path id="g{number}" d="{outline}"/>' for outline, number in self.glyphs.items())
        return paths and f'<svg class="glyphs" width="0" height="0"><defs>{paths}</defs></svg>'

    def _line(self, latex: str, terms: list[Term]) -> str:
        pictures = []
        for term in terms:
            box, (width, height) = view_box(term)
            numbers = [self.glyphs.setdefault(glyph[0], len(self.glyphs)) for glyph in term.glyphs]
            uses = "".join(
                f'<use href="#g{number}" transform="{glyph_transform(*glyph[1:])}"/>'
                for number, glyph in zip(numbers, term.glyphs, strict=True)
            )
            rules = term.rules and f'<path d="{term.rules}"/>'
            size = f"width:{width / EM:.2f}em;height:{height / EM:.2f}em"
            pictures.append(f'<svg viewBox="{box}" style="{size}">{uses}{rules}</svg>')
        return f'<span class="math" role="img" aria-label="{escape(latex)}">{"".join(pictures)}</span>'

    def _fold(self, lines: list[str], wrap: Callable[[list[str]], str], count: int = 0) -> None:
        count = count or len(lines)
        if count <= SHOWN_ROWS + SHOWN_ROWS // 4:
            self.parts += [wrap(lines)] if lines else []
            return
        rest = wrap(lines[SHOWN_ROWS:MOST_ROWS])
        if count > MOST_ROWS:
            rest += f"<p>The last {count - MOST_ROWS} are left out.</p>"
        self.parts += [wrap(lines[:SHOWN_ROWS]), self._folded(f"{count - SHOWN_ROWS} more", rest)]

    def _folded(self, title: str, html: str) -> str:
        return f"<details><summary>{title}</summary>{html}</details>"


class QtHtmlWriter(HtmlWriter):
    """For Qt's rich text, which takes no inline SVG: `<img src="3">` stands for `pictures[3]`.

    Formulas are drawn in `currentColor`, and sized in em; drawings are sized in pixels.
    """

    def __init__(self, theme: str = "light") -> None:
        super().__init__()
        self.theme = theme
        self.pictures: list[tuple[str, float, float, str]] = []  # SVG, width, height and their unit

    def to_json(self) -> dict[str, Any]:
        # A dock is narrow, and Qt would sooner break a number than a run of them.
        return {"html": self.body.replace("\N{NO-BREAK SPACE}", " "), "pictures": self.pictures}

    def drawing(self, svg: str, caption: str = "") -> None:
        self.parts.append(f"<p>{self._picture(svg, *size_of_svg(svg), 'px')}</p>")
        self.text(caption)

    def _line(self, latex: str, terms: list[Term]) -> str:
        pictures = []
        for term in terms:
            box, (width, height) = view_box(term)
            paths = "".join(
                f'<path d="{d}" transform="{glyph_transform(*at)}"/>' for d, *at in term.glyphs if d
            )
            paths += term.rules and f'<path d="{term.rules}"/>'
            svg = f'<svg viewBox="{box}"><g fill="currentColor">{paths}</g></svg>'
            pictures.append(self._picture(svg, width / EM, height / EM, "em"))
        return "\N{ZERO WIDTH SPACE}".join(pictures)

    def _picture(self, svg: str, width: float, height: float, unit: str) -> str:
        self.pictures.append((svg, width, height, unit))
        return f'<img src="{len(self.pictures) - 1}" style="vertical-align: middle">'

    def _folded(self, title: str, html: str) -> str:
        return html


def size_of_svg(svg: str) -> tuple[float, float]:
    *_, width, height = map(float, svg.partition('viewBox="')[2].partition('"')[0].split())
    return width, height


def view_box(term: Term) -> tuple[str, tuple[float, float]]:
    """A box with a fraction's bar at half its height, so that terms line up when they are centred."""
    half = max(term.above - AXIS, term.below + AXIS, EM / 2) + _MARGIN
    width = term.width + _MARGIN
    return f"{-_MARGIN / 2:g} {-AXIS - half:.0f} {width:.0f} {2 * half:.0f}", (width, 2 * half)


def glyph_transform(x: float, y: float, scale: float) -> str:
    return f"translate({x:.0f} {y:.0f})" + ("" if scale == 1 else f" scale({scale:.3g})")
