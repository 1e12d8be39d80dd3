"""The command that derives the equations of motion."""

from __future__ import annotations

import json
from argparse import Namespace
from contextlib import closing

import freecad_mbd as mbd

from ..errors import InputError
from .console import ProgressBar, say
from .options import AddCommand
from .report_command import load_with_choices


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
    add("--drive", action="append", default=[], metavar="JOINT=FORMULA", help='such as "Crank=60 rpm * t"')
    add("--friction", type=float, metavar="MU", help="a friction coefficient for every joint")
    add("--json", action="store_true", help="print JSON alone")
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
    with closing(ProgressBar()) as progress:
        found = mbd.equations(model, **choices, progress=progress)
    for name in typed:  # only a saved choice may have gone stale
        if name in found.skipped:
            raise InputError(found.skipped[name])
    if options.out:
        found.save(options.out)
    written = f"\n\nWrote {options.out}" if options.out else ""
    say(json.dumps(found.to_json(), indent=2) if options.json else f"{found}{written}")


def _split(text: str, option: str, example: str) -> tuple[str, str]:
    name, sign, rest = text.partition("=")
    if not sign:
        raise InputError(f"--{option} '{text}' has no '='. Write it as in \"{example}\".")
    return name.strip(), rest
