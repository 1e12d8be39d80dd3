"""The command that gives the stress at a point of a flexible part."""

from __future__ import annotations

import math
from argparse import Namespace

from ..errors import InputError
from .amounts import amount_in
from .console import ProgressBar, say
from .options import AddCommand, add_drive_and_friction, add_run_settings, load_model, run_settings

_UNITS = {"m": "mm", "Pa": "MPa"}  # of the plot


def add_commands(command: AddCommand) -> None:
    add = command(stress_command)
    add("--part", metavar="PART", help="the flexible part (default: the only one)")
    add("--at", metavar="X,Y,Z", help="a point of it at the start, as in 80mm,0,5mm (default: its peak's)")
    add("--out", metavar="F.csv", help="write the stress and the deflection there to this file")
    add("--plot", metavar="F.png", help="draw the stress there, as .png, .svg or .pdf")
    add_run_settings(add)
    add_drive_and_friction(add)


def stress_command(options: Namespace) -> None:
    """Solve the motion, and give the stress history and range at a point of a flexible part."""
    from ..analysis.simulation import simulate
    from ..results.point_stress import flexible_name
    from ..results.text_report import flexible_tables, table_lines, warning_lines

    if options.plot:
        from ..results.plots import check_format

        check_format(options.plot)
    point = None if options.at is None else _point(options.at)
    model = load_model(options).replace(**run_settings(options))
    name = flexible_name([part.name for part in model.flexible], options.part)
    with ProgressBar() as progress:
        result = simulate(model, progress=progress)
    found = result.point_stress(name, point)
    if options.out:
        found.history.to_csv(options.out)
    if options.plot:
        found.plot(options.plot, units=_UNITS)
    say("\n".join([str(found), *table_lines(flexible_tables(result)), *warning_lines(result.warnings)]))
    if written := list(filter(None, (options.out, options.plot))):
        say(f"\nWrote {' and '.join(written)}")


def _point(text: str) -> list[float]:
    if len(entries := text.strip("() ").split(",")) != 3:
        raise InputError(f"--at '{text:.60}' needs three numbers, as in 80mm,0,5mm.")
    return [amount_in(entry, "m", "The point of --at", -math.inf) for entry in entries]
