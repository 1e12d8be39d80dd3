"""The report of whatever holds a model, as `loading` gives the Model of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import html_report
from ..files import PathLike, require_not_input
from ..html_report import Design
from ..html_report.report_builder import check_path
from ..model import Model
from .loading import load
from .sources import Loadable, ObjectChoice, is_file, reading
from .videos import meshes_in

if TYPE_CHECKING:
    from ..analysis.simulation import Progress
    from ..document.study.study_reader import Reading
    from ..results.result import Result


def report(
    source: Model | Loadable,
    path: PathLike,
    *,
    study: ObjectChoice = None,
    assembly: ObjectChoice = None,
    repair: bool = False,
    result: Result | None = None,
    end: float | None = None,
    step: float | None = None,
    tolerance: float | None = None,
    analysis: str | None = None,
    channels: Sequence[str] | str | None = None,
    units: Mapping[str, str] | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Result:
    """Write one HTML file that reports a run and shows its working. Returns the Result.

    `source` is a Model, or what `load` takes with `study`, `assembly` and `repair`. `result` is a run that is
    solved already; without one, `end`, `step`, `tolerance` and `analysis` are as for `simulate`. `channels`
    and `units` are as for a plot. Other `options` are refused, with the nearest name that is known.
    A run that fails is reported too, and SolveError is raised once the file is written.
    """
    check_path(path)
    options |= {"end": end, "step": step, "tolerance": tolerance, "analysis": analysis}
    if is_file(source):
        require_not_input(path, source)
    if not isinstance(source, Model):
        with reading(source, study=study, assembly=assembly, repair=repair) as found:
            model = found.model if found else load(source, study=study, assembly=assembly)
            source, options["design"] = model, design_of(source, found, model)
    return html_report.report(
        source, path, result=result, channels=channels, units=units, progress=progress, **options
    )


def design_of(source: Loadable, found: Reading | None, model: Model) -> Design:
    """What a report shows of the design beyond its Model."""
    if found is None:
        return Design(Path(source).name, meshes=meshes_in(source, found, model))
    from ..document.working import design_for_report

    return design_for_report(found)
