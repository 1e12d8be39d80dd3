"""The commands that solve one model, and those that need none."""

from __future__ import annotations

import sys
from argparse import Namespace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import freecad_mbd as mbd

from ..errors import InputError, SolveError
from .console import ProgressBar, say
from .motor_options import add_motor_options
from .options import (
    RESULT_SUFFIX,
    RUN_SETTINGS,
    AddCommand,
    add_drive_and_friction,
    add_json,
    add_run_settings,
    load_model,
    run_settings,
    show,
)

if TYPE_CHECKING:
    from ..results.result import Result


def add_commands(command: AddCommand) -> None:
    add = command(dof_command)
    add_json(add)

    add = command(run_command)
    add_run_settings(add)
    add("--accuracy", action="store_true", help="estimate the errors, also where a second solve takes long")
    add_drive_and_friction(add)
    add("--out", metavar="F.csv", help="write the channels as .csv, or the whole result as .npz")
    add("--plot", metavar="F.png", help="draw a plot, as .png, .svg or .pdf")
    add_motor_options(add)
    add("--motor-plot", metavar="F.png", help="draw each motor's duty over its curves")
    add("--channel", action="append", metavar="NAME", help="a channel to write and plot (default: the usual)")

    add = command(hold_command)
    add_drive_and_friction(add, 'hold a joint, as in "Crank=0"')
    add("--joint", metavar="JOINT", help="find the range along this joint (default: the only freedom)")
    add_json(add)

    add = command(linkage_command)
    add("--joint", required=True, metavar="JOINT", help="the joint that drives")
    add_json(add)
    add("--out", metavar="F.csv", help="write the curves of one cycle to this file")

    add = command(modes_command)
    add("--drive", action="append", default=[], metavar="JOINT=FORMULA", help='hold a joint, as in "Crank=0"')
    add_json(add)

    add = command(harmonics_command)
    add_run_settings(add, has_step=False)
    add_drive_and_friction(add)
    add("--channel", action="append", metavar="NAME", help="a channel (default: the loads on the ground)")
    add("--joint", metavar="JOINT", help="count orders of this joint's speed (default: the one that drives)")
    add("--period", type=float, metavar="T", help="take this time in s as the cycle instead")
    add("--orders", type=int, metavar="N", help="the highest order (default: 8, or more if they rise again)")
    add_json(add)

    add = command(example_command, reads_file=False)
    add("name", nargs="?", metavar="NAME", help="the example to write")
    add("--out", metavar="F.FCStd", help="where to write it (default: NAME.FCStd)")

    command(compile_command, reads_file=False)


def dof_command(options: Namespace) -> None:
    """List the joints, and count and explain the freedoms."""
    show(mbd.mobility(load_model(options)), options)


def run_command(options: Namespace) -> None:
    """Solve the motion, print a summary and write the results."""
    for path in filter(None, (options.plot, options.motor_plot)):
        from ..results.plots import check_format

        check_format(path)
    from ..analysis.simulation import simulate  # unlike the public one, it never waits for the compiler

    model, settings = load_model(options), {name: getattr(options, name) for name in RUN_SETTINGS}
    drives = (drive for joint in model.joints for drive in joint.drives.values())
    if options.motor_plot and not any(drive.gearbox or drive.motor for drive in drives):
        raise InputError("--motor-plot has no motor to draw. Give a drive one with --gearbox and --motor.")
    with ProgressBar() as progress:
        try:
            result = simulate(model, **settings, progress=progress)
        except SolveError as error:
            if error.result is not None:
                _write_and_summarise(error.result, options, progress)
            raise
        _write_and_summarise(result, options, progress)


def hold_command(options: Namespace) -> None:
    """Tell whether friction holds the pose, by what margin, and over what range of travel."""
    model = load_model(options)
    with ProgressBar() as progress:
        holding = mbd.hold(model, options.joint, progress=progress)
    show(holding, options)


def linkage_command(options: Namespace) -> None:
    """Move one joint through its travel: ranges, dead points, transmission angles and curves."""
    from ..analysis.linkage.linkage_report import LinkageReport

    report = LinkageReport(load_model(options), options.joint)
    if options.out:
        report.curves().to_csv(options.out)
    show(report, options, options.out)


def modes_command(options: Namespace) -> None:
    """List the natural frequencies, damping ratios and shapes about an equilibrium."""
    show(mbd.modes(load_model(options)), options)


def harmonics_command(options: Namespace) -> None:
    """List the harmonics of the loads on the ground, or of other channels, over one cycle."""
    model = load_model(options).replace(**run_settings(options))
    cycle = {name: getattr(options, name) for name in ("joint", "period", "orders")}
    with ProgressBar() as progress:
        found = mbd.harmonics(model, options.channel, **cycle, progress=progress)
    show(found, options)


def example_command(options: Namespace) -> None:
    """List the examples, or write one."""
    from .. import examples

    if options.name is None and options.out is None:
        width = max(map(len, examples.EXAMPLES))
        say("\n".join(f"{name:{width}}  {text}" for name, text in examples.EXAMPLES.items()))
        return
    if options.name is None:
        raise InputError("Name the example to write. Without --out, this command lists them.")
    path = options.out or f"{options.name}.FCStd"
    if options.out is None and Path(path).exists():
        raise InputError(f"'{path}' exists already. Give --out to replace it, or to write another file.")
    examples.write(options.name, path)
    say(f"Wrote {path}")


def compile_command(options: Namespace) -> None:
    """Compile the solver now and wait for it, so that every later run is at full speed."""
    from ..api.solving import why_interpreted

    say_once = cache(lambda text: say(f"{text} ...", sys.stderr))
    if not mbd.compile_solver(lambda share, text: say_once(text)):
        raise SolveError(why_interpreted())
    say("The solver is compiled.")


def _write_and_summarise(result: Result, options: Namespace, progress: ProgressBar) -> None:
    written = []
    is_whole = options.out and Path(options.out).suffix.lower() == RESULT_SUFFIX
    if options.out and not is_whole:
        result.to_csv(options.out, options.channel)
        written.append(options.out)
    if options.plot:
        result.plot(options.channel, options.plot)
        written.append(options.plot)
    if options.motor_plot and result.motors:
        result.plot_motors(options.motor_plot)
        written.append(options.motor_plot)
    result.summarise(progress)
    if options.accuracy and result.success:
        result.estimate_accuracy(progress)
    result.known_accuracy(progress)
    if is_whole:  # last, since it holds the peaks and the accuracy
        result.save(options.out)
        written.insert(0, options.out)
    progress.close()
    say(str(result))
    if written:
        say(f"\nWrote {' and '.join(written)}")
