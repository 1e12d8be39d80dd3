"""The report of whatever holds a model, as `loading` gives the Model of it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import html_report
from ..files import PathLike, require_not_input
from ..html_report import Design
from ..html_report.report_builder import check_path
from ..model import Model
from .loading import load

if TYPE_CHECKING:
    from ..document.study.study_reader import Reading
    from ..results.result import Result


def report(
    source: Any,
    path: PathLike,
    *,
    study: Any = None,
    assembly: Any = None,
    repair: bool = False,
    **options: Any,
) -> Result:
    """Write one HTML file that reports a run and shows its working. Returns the Result.

    `source` is a Model, or what `load` takes with `study`, `assembly` and `repair`. The options are
    `result`, a run that is solved already, or else `end`, `step`, `tolerance` and `analysis`;
    `channels` and `units`, as for a plot; and `progress`.
    A run that fails is reported too, and SolveError is raised once the file is written.
    """
    check_path(path)
    if isinstance(source, Model):
        return html_report.report(source, path, **options)
    if isinstance(source, str | os.PathLike):
        require_not_input(path, source)
    with reading(source, study, assembly, repair) as found:
        model = found.model if found else load(source, study=study, assembly=assembly)
        design = design_of(source, found)
    return html_report.report(model, path, design=design, **options)


@contextmanager
def reading(source: Any, *choices: Any, **options: Any) -> Iterator[Reading | None]:
    """The reading of a document, which stays open meanwhile. A file of another kind has none.

    The arguments are those of `read_study`.
    """
    is_path = isinstance(source, str | os.PathLike)
    if is_path and Path(source).suffix.lower() != ".fcstd":
        yield None
        return
    from ..document.session import opened
    from ..document.study.study_reader import read_study

    with opened(source) if is_path else nullcontext(source) as document:
        yield read_study(document, *choices, **options)


def design_of(source: Any, found: Reading | None) -> Design:
    if found is None:
        return Design(Path(source).name)
    from ..document.working import design_for_report

    return design_for_report(found)
