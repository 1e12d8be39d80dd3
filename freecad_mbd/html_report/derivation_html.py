"""Writes equations and diagrams on a sheet, alike for the report and for the workbench."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from .html_writer import NOTE, Markup, Sheet, html_of
from .parameter_text import number, unit_text

TOO_LONG = "These are too long to read here. Export the equations as LaTeX to see them."


def length_of(section: Mapping[str, Any]) -> int:
    return sum(len(equation["latex"]) for equation in section["equations"])


def write_equations(
    sheet: Sheet, found: Mapping[str, Any], room: int, advance: Callable[[float], None]
) -> None:
    """`found` is the JSON of some equations, of which `room` characters of LaTeX are typeset at most.

    `advance` is told the share that is written.
    """
    sheet.text(" ".join(found["notes"]))
    sheet.items(found["warnings"])
    symbols = {symbol["name"]: symbol["latex"] for symbol in found["symbols"]}
    for index, section in enumerate(found["sections"]):
        sheet.heading(section["title"])
        if length_of(section) > room:
            sheet.text(TOO_LONG)
            continue
        room -= length_of(section)
        sheet.text(section["note"], NOTE)
        for equation in section["equations"]:
            advance(index / len(found["sections"]))
            label = "" if equation["text"].startswith(f"{equation['label']} = ") else equation["label"]
            sheet.formula(equation["latex"], sheet.math(symbols[label]) if label in symbols else label)
    write_symbols(sheet, found["symbols"])


def write_symbols(sheet: Sheet, symbols: list[dict[str, Any]]) -> None:
    rows = [
        [
            sheet.math(symbol["latex"]),
            symbol["meaning"] + (f"; replaced by {symbol['formula']}" if symbol["formula"] else ""),
            "" if symbol["value"] is None else number(symbol["value"]),
            unit_text(symbol["unit"]),
        ]
        for symbol in symbols
    ]
    sheet.table("Symbols", ["Symbol", "Meaning", "Value", "Unit"], rows)


def write_finding(sheet: Sheet, found: Any, is_drawn: bool = True) -> None:
    """A planar verdict, a diagram of interactions or a free-body diagram."""
    sheet.verdict(found.verdict)
    if is_drawn and hasattr(found, "svg"):
        sheet.drawing(found.svg(theme=sheet.theme))
    for title, headings, rows in found.tables():
        sheet.text(title, NOTE)
        sheet.table("", headings, rows)
    for note in found.notes:
        sheet.text(note, NOTE)


def naming_of(choices: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the choices for the equations that a roadmap takes too."""
    return {key: choices[key] for key in ("rename", "substitute") if key in choices}


def write_roadmap(sheet: Sheet, found: Any) -> None:
    sheet.verdict(found.verdict)
    for count, step in enumerate(found.steps, start=1):
        sheet.text(Markup(f"<b>Step {count}.</b> {html_of(step.text)}"))
        for equation in step.equations:
            if len(step.equations) > 1:
                sheet.text(f"{' + '.join(equation.bodies)}: {equation.theorem}", NOTE)
            sheet.formula(equation.latex)
            if equation.is_symbolic:
                sheet.text(f"now: {equation.numbers}", f"formula {NOTE}")
        lead = f"With {' and '.join(step.laws)}, this" if step.laws else "This"
        sheet.text(f"{lead} gives {found._values(step)}.")
    if found.steps:
        sheet.drawing(found.svg(theme=sheet.theme))
    for note in found.notes:
        sheet.text(note, NOTE)
    for table in found.tables()[1:]:  # the first repeats the steps
        sheet.table(*table)
