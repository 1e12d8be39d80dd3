"""The command that derives the equations of motion."""

from __future__ import annotations

from argparse import Namespace

import freecad_mbd as mbd

from ..errors import InputError
from .console import ProgressBar
from .options import (
    AddCommand,
    add_drive_and_friction,
    add_json,
    load_with_choices,
    show,
)


def add_commands(command: AddCommand) -> None:
    add = command(equations_command)
    add(
        "--coordinates",
        choices=("relative", "absolute"),
        help="the joints' or the bodies' (default: relative)",
    )
    add("--rename", action="append", default=[], metavar="OLD=NEW", help='rename a symbol, as in "d=L"')
    add("--substitute", action="append", default=[], metavar="SYMBOL=FORMULA", help='such as "I=m L^2/3"')
    add("--release", action="append", default=[], metavar="JOINT", help="find the reactions of a joint")
    add(
        "--time",
        type=float,
        metavar="T",
        help="take switched joints and drives as they are then (default: 0)",
    )
    add_drive_and_friction(add)
    add_json(add)
    add(
        "--out", metavar="F.tex|F.py", help="write LaTeX or a script that integrates them; also .json or .txt"
    )


def equations_command(options: Namespace) -> None:
    """Derive the equations of motion in symbols."""
    from ..symbolic.equations import checked_suffix

    if options.out:
        checked_suffix(options.out)
    model, choices = load_with_choices(options)
    typed = list(options.release)
    for name, example in (("rename", "d=L"), ("substitute", "I=m L^2/3")):
        given = dict(_split(text, name, example) for text in getattr(options, name))
        choices[name] = {**choices.get(name, {}), **given}
        typed += given
    choices["release"] = [*choices.get("release", ()), *options.release]
    choices |= {
        name: value for name in ("coordinates", "time") if (value := getattr(options, name)) is not None
    }
    with ProgressBar() as progress:
        found = mbd.equations(model, **choices, progress=progress)
    for name in typed:  # only a saved choice may have gone stale
        if name in found.skipped:
            raise InputError(found.skipped[name])
    if options.out:
        found.save(options.out)
    show(found, options, options.out)


def _split(text: str, option: str, example: str) -> tuple[str, str]:
    name, sign, rest = text.partition("=")
    if not sign:
        raise InputError(f"--{option} '{text}' has no '='. Write it as in \"{example}\".")
    return name.strip(), rest
