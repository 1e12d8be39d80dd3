"""The command for the linear model."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from ..api.sources import reading
from ..errors import InputError
from .console import ProgressBar
from .options import AddCommand, add_drive_and_friction, add_json, load_model, reading_choices, show


def add_commands(command: AddCommand) -> None:
    add = command(linearise_command)
    add("--input", action="append", metavar="NAME", help="a force, motor, servo or driven joint")
    add("--output", action="append", metavar="CHANNEL", help="an output (default: the states)")
    add("--at", metavar="STATE", help="'drawn' (the default), 'equilibrium', or a time of the run in s")
    add("--stuck", choices=("free", "held"), help="whether dry friction holds the joints that are at rest")
    add_drive_and_friction(add)
    add("--out", metavar="F.npz", help="write the matrices, as .npz, .mat, .csv or .json")
    add("--plot", metavar="F.png", help="draw the poles, and the Bode plot of the first input and output")
    add_json(add)


def _given(options: Namespace) -> dict[str, Any]:
    given = {"inputs": options.input, "outputs": options.output, "about": options.at, "stuck": options.stuck}
    if options.at not in (None, "drawn", "equilibrium"):
        try:
            given |= {"about": "run", "time": float(options.at.removesuffix("s"))}
        except ValueError:
            raise InputError(f"--at '{options.at}' must be 'drawn', 'equilibrium' or a time in s.") from None
    return {key: value for key, value in given.items() if value is not None}


def linearise_command(options: Namespace) -> None:
    """Find A, B, C and D of small motions, with the poles. What is not given is as the study has saved."""
    from ..analysis.linear.saved_choices import linearise_as_chosen
    from ..results import linear_files

    if options.out:
        linear_files.check_format(options.out)
    if options.plot:
        from ..results.plots import check_format

        check_format(options.plot)
    choices = _given(options)
    with reading(options.file, **reading_choices(options)) as found:
        if found is not None:
            from ..document.working import linear_choices

            choices = linear_choices(found.study) | choices
        model = load_model(options)
    with ProgressBar() as progress:
        linear = linearise_as_chosen(model, **choices, progress=progress)
    if options.out:
        linear.save(options.out)
    if options.plot:
        linear.plot(options.plot)
    show(linear, options, " and ".join(filter(None, (options.out, options.plot))))
