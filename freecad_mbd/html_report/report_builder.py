"""Solves a model if need be, and puts its report together."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..analysis.mobility.mobility_report import one_sided_words
from ..errors import Cancelled, InputError, SolveError, counted, quoted, suggest
from ..files import PathLike, replacing
from ..model import Model
from ..results.channel_names import Channels
from ..results.result import Result
from ..units.formatting import DisplayUnits
from ..version import __version__
from . import derivation_sections, model_sections, run_sections
from .design_details import Design
from .flexible_section import flexible_bodies
from .html_writer import BAD, DOUBTFUL, GOOD, HtmlWriter
from .mechanism_picture import picture
from .page import page
from .parameter_text import number
from .transmission_section import transmissions, transmissions_of

if TYPE_CHECKING:
    from ..analysis.simulation import Progress, Reporter

SUFFIXES = (".html", ".htm")


def report(
    model: Model,
    path: PathLike,
    *,
    result: Result | None = None,
    channels: Sequence[str] | str | None = None,
    units: Mapping[str, str] | None = None,
    design: Design | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Result:
    """Write the report of a model's run, and return the Result. `settings` are those of `simulate`.

    A run that fails is reported too, and SolveError is raised once the file is written.
    """
    from ..analysis.simulation import Reporter, require_runnable

    check_path(path)
    require_runnable(model)
    shown_units = DisplayUnits({"Pa": "MPa", **units} if isinstance(units := units or {}, Mapping) else units)
    if result is None:
        model = _with_settings(model, settings)
        result = _solve(model, progress)
    else:
        _check_result(model, result, settings)
    names = [channels] if isinstance(channels, str) else channels or ()
    chosen = [result.resolve(name) for name in names]
    result.summarise(progress)
    result.known_accuracy(progress)
    step = Reporter(progress, "Writing the report")
    html = _page(model, result, design or Design(), shown_units, chosen, step)
    with replacing(path) as draft:
        draft.write_text(html, encoding="utf-8", errors="replace")
    if not result.success:
        raise SolveError(result.message, result)
    return result


def check_path(path: PathLike) -> None:
    """Refuse before the run what could only fail after it."""
    if not isinstance(path, str | os.PathLike) or Path(path).suffix.lower() not in SUFFIXES:
        raise InputError(f"Cannot save a report as '{path}'. Give the file a name that ends in .html.")
    if not Path(path).resolve().parent.is_dir():
        raise InputError(f"Cannot write '{path}': its folder does not exist. Choose another file.")


def _with_settings(model: Model, settings: Mapping[str, Any]) -> Model:
    known = {"end": "end_time", "step": "step", "tolerance": "tolerance", "analysis": "analysis"}
    for key in settings.keys() - known:
        raise InputError(f"A report has no setting '{key}'. {suggest(key, known)}")
    return model.replace(**{known[key]: value for key, value in settings.items() if value is not None})


def _check_result(model: Model, result: Result, settings: Mapping[str, Any]) -> None:
    if not isinstance(result, Result) or set(result.bodies) != {body.name for body in model.bodies}:
        raise InputError("The result is not one of this model. Leave it out, to have the model solved.")
    if given := [key for key, value in settings.items() if value is not None]:
        raise InputError(
            f"The result is solved already, so {quoted(given)} cannot apply. Give only one of them."
        )


def _solve(model: Model, progress: Progress | None) -> Result:
    from ..analysis.simulation import simulate

    try:
        return simulate(model, progress=progress)
    except Cancelled:
        raise
    except SolveError as error:
        if error.result is not None:
            return error.result
        return Result(
            model.name, model.analysis, np.zeros(0), np.zeros((0, 0)), Channels(), {}, message=str(error)
        )


def _page(
    model: Model, result: Result, design: Design, units: DisplayUnits, chosen: list[str], step: Reporter
) -> str:
    from ..analysis.mobility import mobility

    found, html = mobility(model), HtmlWriter()
    warnings = list(dict.fromkeys([*result.warnings, *found.warnings]))

    def poll() -> None:
        step(len(html.contents) / (len(sections) + 1))

    def mechanism() -> None:
        html.text(design.description)
        caption = "The parts at the start." if design.meshes else "A sketch of the model at the start."
        html.drawing(picture(model, design.meshes), f"{caption} Bodies are named in bold.")

    sections: dict[str, Callable[[], None]] = {
        "Mechanism": mechanism,
        "Masses": lambda: model_sections.masses(html, model, units),
        "Joints and mobility": lambda: model_sections.joints(html, model, found, units),
        "Drives, forces and friction": lambda: model_sections.inputs(html, model, units),
        "Assumptions and warnings": lambda: model_sections.assumptions(
            html, model, result.analysis, warnings
        ),
        "Efforts and loads": lambda: run_sections.loads(html, model, result, units),
        "Transmissions": lambda: transmissions(html, model, result, units),
        **({"Motors": lambda: run_sections.motors(html, result, units)} if result.motors else {}),
        **({"Flexible bodies": lambda: flexible_bodies(html, result, units)} if result.flexible else {}),
        "Loads on the ground": lambda: run_sections.ground(html, model, result, units, poll),
        "Events": lambda: run_sections.events(html, result),
        "Plots": lambda: run_sections.plots(html, model, result, units, chosen),
        "Diagrams": lambda: derivation_sections.diagrams(html, model, result, design, units, poll),
        "Equations of motion": lambda: derivation_sections.equations(html, model, design.choices, poll),
        "Checks of the run": lambda: run_sections.checks(html, model, result),
    }
    if not transmissions_of(model):
        del sections["Transmissions"]
    for title, write in sections.items():
        html.section(title)
        poll()
        write()
    mass, factor = units.of("kg")
    figures = [
        ("Degrees of freedom", str(found.dof)),
        *([(f"With {words}", str(found.dof_with_contacts))] if (words := one_sided_words(found)) else []),
        ("Redundant constraints", str(found.redundant)),
        ("Bodies", str(len(model.bodies))),
        ("Moving mass", f"{number(factor * sum(body.mass for body in model.bodies))} {mass}"),
        ("Events", str(len(result.events))),
    ]
    facts = [
        f"{result.analysis.capitalize()} analysis",
        design.origin,
        f"freecad_mbd {__version__}",
        str(date.today()),
    ]
    subtitle = " \N{MIDDLE DOT} ".join(filter(None, facts))
    return page(model.name or "Multibody report", subtitle, _verdict(result, warnings), figures, html)


def _verdict(result: Result, warnings: list[str]) -> str:
    end = f"{number(result.time[-1])} s" if len(result.time) else ""
    notes = "".join(f"<br>{escape(note)}" for note in result.verdict_notes())
    if not result.success:
        rest = (
            f"What follows covers the run up to {end} only, and may be wrong."
            if end
            else "It has no results."
        )
        return f'<p class="{BAD}"><b>The run FAILED.</b> {escape(result.message)}<br>{rest}{notes}</p>'
    remark = f" It has {counted(len(warnings), 'warning')}, listed below." if warnings else ""
    style = DOUBTFUL if notes else GOOD
    return f'<p class="{style}"><b>Solved to {end}.</b> The run passed its own checks.{remark}{notes}</p>'
