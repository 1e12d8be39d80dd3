"""The command that writes a report."""

from __future__ import annotations

from argparse import Namespace
from contextlib import closing
from typing import TYPE_CHECKING, Any

from ..errors import Cancelled, SolveError
from .console import ProgressBar, say
from .options import AddCommand, load_model, reading_choices

if TYPE_CHECKING:
    from ..model import Model


def add_commands(command: AddCommand) -> None:
    add = command(report_command)
    add("--out", required=True, metavar="F.html", help="the file to write")
    add("--analysis", choices=("dynamic", "kinematic", "static"), help="what to solve (default: dynamic)")
    add("--end", type=float, metavar="T", help="the end time in s (default: the file's, else 1)")
    add("--step", type=float, metavar="DT", help="the output interval in s (default: 1/500 of the run)")
    add("--tolerance", type=float, metavar="X", help="the integrator's error per step (default: 1e-6)")
    add("--drive", action="append", default=[], metavar="JOINT=FORMULA", help='such as "Crank=60 rpm * t"')
    add("--friction", type=float, metavar="MU", help="a friction coefficient for every joint")
    add("--channel", action="append", metavar="NAME", help="a channel to plot, in place of the usual")


def report_command(options: Namespace) -> None:
    """Solve the motion, and write it and its working as one HTML file."""
    from ..api.reports import design_of, reading
    from ..html_report.report_builder import check_path, report

    check_path(options.out)
    with reading(options.file, **reading_choices(options)) as found:
        model, design = load_model(options), design_of(options.file, found)
    settings = {name: getattr(options, name) for name in ("end", "step", "tolerance", "analysis")}
    with closing(ProgressBar()) as progress:
        try:
            report(model, options.out, channels=options.channel, design=design, progress=progress, **settings)
        except SolveError as error:
            progress.close()
            if not isinstance(error, Cancelled):
                say(f"Wrote {options.out}, which reports that the run failed")
            raise
    say(f"Wrote {options.out}")


def load_with_choices(options: Namespace) -> tuple[Model, dict[str, Any]]:
    """The model, and the keywords for `equations` that its study has saved."""
    from ..api.reports import reading

    with reading(options.file, **reading_choices(options)) as found:
        if found is None:
            return load_model(options), {}
        from ..document.working import equation_choices

        return load_model(options), equation_choices(found.study) | {"lenient": True}
