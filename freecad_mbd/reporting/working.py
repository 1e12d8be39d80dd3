"""Writes equations and diagrams on a sheet, alike for the report and for the workbench."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from .sheet import NOTE, Markup, Sheet, html_of
from .wording import number, unit_text


def write_equations(sheet: Sheet, found: Mapping[str, Any], advance: Callable[[float], None]) -> None:
    """`found` is the JSON of some equations. `advance` is told the share that is written."""
    for text in (*found["notes"], *found["warnings"]):
        sheet.text(text)
    for index, section in enumerate(found["sections"]):
        sheet.heading(section["title"])
        sheet.text(section["note"], NOTE)
        for equation in section["equations"]:
            advance(index / len(found["sections"]))
            sheet.formula(equation["latex"], equation["label"])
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
    for note in found.notes:
        sheet.text(note)
    for _, headings, rows in found.tables():
        sheet.table("", headings, rows)


def write_roadmap(sheet: Sheet, found: Any) -> None:
    sheet.verdict(found.verdict)
    for count, step in enumerate(found.steps, start=1):
        sheet.text(Markup(f"<b>Step {count}.</b> {html_of(step.text)}"))
        for equation in step.equations:
            sheet.text(equation.theorem, NOTE)
            sheet.formula(equation.latex)
        values = (
            f"{name} = {number(value)} {unit_text(unit)}" for name, (value, unit) in step.values.items()
        )
        sheet.text("; ".join(values))
    for note in found.notes:
        sheet.text(note, NOTE)
    sheet.drawing(found.svg(theme=sheet.theme))
