"""An outcome in a sentence, and on a page."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import FreeCAD

from .amounts import shown

translate = FreeCAD.Qt.translate


def headline(outcome: Any) -> str:
    count, failed = len(outcome.runs), len(outcome.failures)
    if outcome.plan.type == "sweep":
        if not outcome.complete:
            return translate("Multibody", "Stopped after {} of {} runs").format(count, outcome.planned)
        if failed:
            return translate("Multibody", "{} runs, of which {} failed").format(count, failed)
        return translate("Multibody", "{} runs, all solved").format(count)
    if not (outcome.success and outcome.steps):
        return translate("Multibody", "No optimum was found in {} runs").format(count)
    best = f"{outcome.measures[0]} = {shown(outcome.value, outcome.units[outcome.measures[0]], 5)}"
    if outcome.converged:
        return translate("Multibody", "Optimum after {} runs: {}").format(count, best)
    return translate("Multibody", "Stopped after {} runs, with {} so far").format(count, best)


def summary_page(outcome: Any, units: Mapping[str, str]) -> str:
    table = _spread(outcome, units) if outcome.plan.type == "sweep" else outcome.comparison(units)
    notes = [getattr(outcome, "message", ""), *(f"\N{WARNING SIGN} {text}" for text in outcome.warnings)]
    return _table(*table) + "".join(f"<p>{escape(note)}</p>" for note in notes if note)


def _spread(outcome: Any, units: Mapping[str, str]) -> tuple[list[str], list[list[str]]]:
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
        rows.append([heading, *("-" if math.isnan(x) else f"{factor * x + 0.0:.5g}" for x in numbers)])
    return headings, rows


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def line(cells: Sequence[str], tag: str) -> str:
        sides = ("left", *["right"] * (len(cells) - 1))
        return "".join(f'<{tag} align="{s}">{escape(c)}</{tag}>' for c, s in zip(cells, sides, strict=True))

    lines = [line(headings, "th"), *(line(row, "td") for row in rows)]
    body = "".join(f"<tr>{cells}</tr>" for cells in lines)
    return f'<table width="100%" cellspacing="0" cellpadding="2">{body}</table>' if rows else ""
