"""A Result as the text that the command line prints."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .result import Result

MOST_EVENTS = 40


def text_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in (headings, *rows)]


def report(result: Result) -> str:
    reached = (
        f"{len(result.time)} samples up to {result.time[-1]:.6g} s" if len(result.time) else "no samples"
    )
    title = f"{result.analysis.capitalize()} analysis" + (f" of '{result.name}'" if result.name else "")
    lines = [
        f"{title}: {'solved' if result.success else 'FAILED'}, {reached}",
        *result.verdict_notes(),
        f"Largest constraint error: {result.constraint_error:.2g} m or rad",
        f"Balance of loads: error {result.energy_error:.2g} of a typical load"
        if result.analysis == "static"
        else f"Energy balance: error {result.energy_error:.2g} of the energy exchanged",
    ]
    if accuracy := result.known_accuracy():
        lines.append(f"Accuracy: {accuracy.describe(result)}")
    if result.events:
        lines += [
            "",
            f"Events ({len(result.events)})",
            *(f"  {event}" for event in result.events[:MOST_EVENTS]),
        ]
        if len(result.events) > MOST_EVENTS:
            lines.append(f"  ... and {len(result.events) - MOST_EVENTS} more")
    for title, headings, rows in result.summary.tables():
        lines += ["", title, *text_table(headings, rows)]
        if any(row[2].endswith("*") for row in rows):
            lines.append(
                "  * Statics does not determine this value; it is shared as by equally stiff bearings."
            )
    if result.warnings:
        lines += ["", *(f"Warning: {warning}" for warning in result.warnings)]
    return "\n".join(lines)
