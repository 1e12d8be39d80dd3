"""The command that writes a report."""

from __future__ import annotations

from argparse import Namespace

from ..api.sources import reading
from ..errors import Cancelled, SolveError
from .console import ProgressBar, say
from .motor_options import add_motor_options
from .options import (
    RUN_SETTINGS,
    AddCommand,
    add_drive_and_friction,
    add_run_settings,
    load_model,
    reading_choices,
)


def add_commands(command: AddCommand) -> None:
    add = command(report_command)
    add("--out", required=True, metavar="F.html", help="the file to write")
    add_run_settings(add)
    add_drive_and_friction(add)
    add_motor_options(add)
    add("--channel", action="append", metavar="NAME", help="a channel to plot, in place of the usual")


def report_command(options: Namespace) -> None:
    """Solve the motion, and write it and its working as one HTML file."""
    from ..api.reports import design_of
    from ..html_report.report_builder import check_path, report

    check_path(options.out)
    with reading(options.file, **reading_choices(options)) as found:
        model = load_model(options)
        design = design_of(options.file, found, model)
    settings = {name: getattr(options, name) for name in RUN_SETTINGS}
    with ProgressBar() as progress:
        try:
            report(model, options.out, channels=options.channel, design=design, progress=progress, **settings)
        except SolveError as error:
            progress.close()
            if not isinstance(error, Cancelled):
                say(f"Wrote {options.out}, which reports that the run failed")
            raise
    say(f"Wrote {options.out}")
