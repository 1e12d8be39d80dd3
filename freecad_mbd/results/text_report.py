"""A Result as the text that the command line prints."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ..units.formatting import CAD_UNITS, DisplayUnits, format_point, format_quantity
from .accuracy import Accuracy
from .summary import Summary, Table
from .trajectory import Trajectory

MOST_EVENTS = 40


def text_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in (headings, *rows)]


def table_lines(tables: Iterable[Table]) -> list[str]:
    """Each table under its title, after an empty line."""
    return [line for title, headings, rows in tables for line in ("", title, *text_table(headings, rows))]


def warning_lines(warnings: Sequence[str]) -> list[str]:
    """The warnings after an empty line, if there are any."""
    return ["", *(f"Warning: {warning}" for warning in warnings)] if warnings else []


def flexible_tables(result: Trajectory, units: DisplayUnits = CAD_UNITS) -> list[Table]:
    """The peaks of the flexible bodies with their places, if there are any."""
    rows = [
        [
            name,
            quantity,
            format_quantity(peak.value, unit, 5, units=units),
            f"{peak.time:.5g}",
            format_point(peak.point, units=units),
        ]
        for name, own in result.flexible.items()
        if result.has_stress
        for (quantity, peak), unit in zip(own.peaks.items(), ("Pa", "m"), strict=True)
    ]
    return (
        [("Flexible bodies", ["Body", "Quantity", "Peak", "At, s", "Place at the start"], rows)]
        if rows
        else []
    )


def run_report(result: Trajectory, notes: list[str], summary: Summary, accuracy: Accuracy | None) -> str:
    reached = (
        f"{len(result.time)} samples up to {result.time[-1]:.6g} s" if len(result.time) else "no samples"
    )
    title = f"{result.analysis.capitalize()} analysis" + (f" of '{result.name}'" if result.name else "")
    lines = [
        f"{title}: {'solved' if result.success else 'FAILED'}, {reached}",
        *notes,
        f"Largest constraint error: {result.constraint_error:.2g} m or rad",
        f"Balance of loads: error {result.energy_error:.2g} of a typical load"
        if result.analysis == "static"
        else f"Energy balance: error {result.energy_error:.2g} of the energy exchanged",
    ]
    if result.solids.checks:
        lines.append(f"Contacts between solids: {result.solids.checks}")
    if accuracy:
        lines.append(f"Accuracy: {accuracy.describe(result, summary)}")
    if result.events:
        lines += [
            "",
            f"Events ({len(result.events)})",
            *(f"  {event}" for event in result.events[:MOST_EVENTS]),
        ]
        if len(result.events) > MOST_EVENTS:
            lines.append(f"  ... and {len(result.events) - MOST_EVENTS} more")
    for table, owners in zip(summary.tables(), summary.groups(), strict=False):
        lines += table_lines([table])
        if not all(summary.of(name).determined for own in owners.values() for name in own.values()):
            lines.append(
                "  * Statics does not determine this value; it is shared as by equally stiff bearings."
            )
    lines += table_lines(flexible_tables(result))
    for check in result.motors.values():
        lines += [*table_lines([check.table()]), f"  {check}"]
    return "\n".join(lines + warning_lines(result.warnings))
