"""The commands and their options."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

from .. import __version__
from . import actions


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="freecad-mbd", description="Multibody dynamics for FreeCAD assemblies.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND", required=True)

    def command(action: Callable[[Any], None], reads_file: bool = True) -> Callable[..., Any]:
        name, text = action.__name__.removesuffix("_command"), action.__doc__
        sub = commands.add_parser(name, help=text, description=text, allow_abbrev=False)
        sub.set_defaults(action=action)
        add = sub.add_argument
        if reads_file:
            add("file", metavar="FILE", help="a FreeCAD document (.FCStd) or a model file (.json)")
            add("--study", metavar="NAME", help="the study to use, where the document has several")
            add("--assembly", metavar="NAME", help="the assembly to use, where the document has several")
            add("--repair", action="store_true", help="close loops that misfit, and leave out broken joints")
            add(
                "--set",
                action="append",
                default=[],
                metavar="JOINT=VALUE",
                help='first move a joint, as in "Crank=30 deg"',
            )
        return add

    add = command(actions.dof_command)
    add("--json", action="store_true", help="print JSON alone")

    add = command(actions.run_command)
    add("--analysis", choices=("dynamic", "kinematic", "static"), help="what to solve (default: dynamic)")
    add("--end", type=float, metavar="T", help="the end time in s (default: the file's, else 1)")
    add("--step", type=float, metavar="DT", help="the output interval in s (default: 1/500 of the run)")
    add("--tolerance", type=float, metavar="X", help="the integrator's error per step (default: 1e-6)")
    add("--drive", action="append", default=[], metavar="JOINT=FORMULA", help='such as "Crank=60 rpm * t"')
    add("--friction", type=float, metavar="MU", help="a friction coefficient for every joint")
    add("--out", metavar="F.csv", help="write all channels to this file")
    add("--plot", metavar="F.png", help="draw a plot, as .png, .svg or .pdf")
    add(
        "--channel",
        action="append",
        metavar="NAME",
        help="a channel to write and plot, in place of the usual",
    )

    add = command(actions.hold_command)
    add("--friction", type=float, metavar="MU", help="a friction coefficient for every joint")
    add("--drive", action="append", default=[], metavar="JOINT=FORMULA", help='hold a joint, as in "Crank=0"')
    add("--joint", metavar="JOINT", help="find the range along this joint (default: the only freedom)")
    add("--json", action="store_true", help="print JSON alone")

    add = command(actions.linkage_command)
    add("--joint", required=True, metavar="JOINT", help="the joint that drives")
    add("--json", action="store_true", help="print JSON alone")
    add("--out", metavar="F.csv", help="write the curves of one cycle to this file")

    add = command(actions.modes_command)
    add("--drive", action="append", default=[], metavar="JOINT=FORMULA", help='hold a joint, as in "Crank=0"')
    add("--json", action="store_true", help="print JSON alone")

    add = command(actions.example_command, reads_file=False)
    add("name", nargs="?", metavar="NAME", help="the example to write")
    add("--out", metavar="F.FCStd", help="where to write it (default: NAME.FCStd)")
    return parser
