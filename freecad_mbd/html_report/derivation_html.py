"""Writes equations and diagrams as HTML, alike for the report and for the workbench."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from ..symbolic.latex import shown_label
from .html_writer import NOTE, HtmlWriter, Markup, html_of
from .parameter_text import number, unit_text

if TYPE_CHECKING:
    from ..analysis.kinetostatics.findings import Finding
    from ..diagrams.roadmap.roadmap_analysis import Roadmap

TOO_LONG = "These are too long to read here. Export the equations as LaTeX to see them."


def length_of(section: Mapping[str, Any]) -> int:
    return sum(len(equation["latex"]) for equation in section["equations"])


def write_equations(
    html: HtmlWriter, found: Mapping[str, Any], budget: int, advance: Callable[[float], None]
) -> None:
    """`found` is the JSON of some equations, of which `budget` characters of LaTeX are typeset at most.

    `advance` is told the share that is written.
    """
    html.text(" ".join(found["notes"]))
    html.items(found["warnings"])
    symbols = {symbol["name"]: symbol["latex"] for symbol in found["symbols"]}
    for index, section in enumerate(found["sections"]):
        html.heading(section["title"])
        if length_of(section) > budget:
            html.text(TOO_LONG)
            continue
        budget -= length_of(section)
        html.text(section["note"], NOTE)
        for equation in section["equations"]:
            advance(index / len(found["sections"]))
            label = shown_label(equation["label"], equation["text"])
            html.formula(equation["latex"], html.math(symbols[label]) if label in symbols else label)
    write_symbols(html, found["symbols"])


def write_symbols(html: HtmlWriter, symbols: list[dict[str, Any]]) -> None:
    rows = [
        [
            html.math(symbol["latex"]),
            symbol["meaning"] + (f"; replaced by {symbol['formula']}" if symbol["formula"] else ""),
            "" if symbol["value"] is None else number(symbol["value"]),
            unit_text(symbol["unit"]),
        ]
        for symbol in symbols
    ]
    html.table("Symbols", ["Symbol", "Meaning", "Value", "Unit"], rows)


def write_finding(html: HtmlWriter, found: Finding, is_drawn: bool = True) -> None:
    """A planar verdict, a diagram of interactions or a free-body diagram."""
    html.verdict(found.verdict)
    if is_drawn and hasattr(found, "svg"):
        html.drawing(found.svg(theme=html.theme))
    for title, headings, rows in found.tables():
        html.text(title, NOTE)
        html.table("", headings, rows)
    for note in found.notes:
        html.text(note, NOTE)


def naming_of(choices: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the choices for the equations that a roadmap takes too."""
    return {key: choices[key] for key in ("rename", "substitute") if key in choices}


def write_roadmap(html: HtmlWriter, found: Roadmap) -> None:
    html.verdict(found.verdict)
    for count, step in enumerate(found.steps, start=1):
        html.text(Markup(f"<b>Step {count}.</b> {html_of(step.text)}"))
        for equation in step.equations:
            if len(step.equations) > 1:
                html.text(f"{' + '.join(equation.bodies)}: {equation.theorem}", NOTE)
            html.formula(equation.latex)
            if equation.is_symbolic:
                html.text(f"now: {equation.numbers}", f"formula {NOTE}")
        lead = f"With {' and '.join(step.laws)}, this" if step.laws else "This"
        html.text(f"{lead} gives {found.values_text(step)}.")
    if found.steps:
        html.drawing(found.svg(theme=html.theme))
    for note in found.notes:
        html.text(note, NOTE)
    for table in found.tables()[1:]:  # the first repeats the steps
        html.table(*table)
