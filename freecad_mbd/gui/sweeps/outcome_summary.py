"""The headline and the summary page of an experiment's outcome."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import FreeCAD

from ...sweeps.outcomes import SweepResult
from ...units.formatting import format_number
from ..services.user_units import in_user_units
from ..widgets.item_views import html_paragraphs, html_row, html_table

if TYPE_CHECKING:
    from ...sweeps.outcomes import Optimum


translate = FreeCAD.Qt.translate


def headline(outcome: SweepResult | Optimum) -> str:
    count, failed = len(outcome.runs), len(outcome.failures)
    if isinstance(outcome, SweepResult):
        if not outcome.complete:
            return translate("Multibody", "Stopped after {} of {} runs").format(count, outcome.planned)
        if failed:
            return translate("Multibody", "{} runs, of which {} failed").format(count, failed)
        return translate("Multibody", "{} runs, all solved").format(count)
    if not (outcome.success and outcome.steps):
        return translate("Multibody", "No optimum was found in {} runs").format(count)
    best = f"{outcome.measures[0]} = {in_user_units(outcome.value, outcome.units[outcome.measures[0]], 5)}"
    if outcome.converged:
        return translate("Multibody", "Optimum after {} runs: {}").format(count, best)
    return translate("Multibody", "Stopped after {} runs, with {} so far").format(count, best)


def summary_page(outcome: SweepResult | Optimum, units: Mapping[str, str]) -> str:
    headings, rows = (
        _spread(outcome, units) if isinstance(outcome, SweepResult) else outcome.comparison(units)
    )
    notes = [getattr(outcome, "message", ""), *(f"\N{WARNING SIGN} {text}" for text in outcome.warnings)]
    lines = [html_row(headings, "th", align="right"), *(html_row(row, align="right") for row in rows)]
    return (html_table(lines) if rows else "") + html_paragraphs(notes)


def _spread(outcome: SweepResult, units: Mapping[str, str]) -> tuple[list[str], list[list[str]]]:
    headings = [
        "",
        translate("Multibody", "Least"),
        translate("Multibody", "Mean"),
        translate("Multibody", "Greatest"),
        translate("Multibody", "Deviation"),
    ]
    rows = []
    for measure in outcome.measures:
        heading, factor = outcome.heading(measure, units)
        _, *numbers = outcome.statistics(measure)
        rows.append([heading, *("-" if math.isnan(x) else format_number(factor * x, 5) for x in numbers)])
    return headings, rows
