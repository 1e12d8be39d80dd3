"""Gathers the commands, and gives them the options that all share."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from typing import Any

from ..version import __version__
from . import (
    analysis_commands,
    diagram_commands,
    equations_command,
    export_command,
    joints_command,
    linear_command,
    report_command,
    solid_commands,
    stress_command,
    sweep_commands,
    video_command,
)
from .options import AddOption

_NUMBER = r"[-+]?[\d.]+(?:[eE][-+]?\d+)?"
_PARTIAL_GRAVITY = rf"--gravity(?:={_NUMBER}(?:,{_NUMBER})?)?"


def with_values_attached(words: Sequence[str]) -> list[str]:
    """argparse takes a value that starts with a minus, as in --measure "-min(x)", for an option."""
    joined: list[str] = []
    for word in words:
        is_value = re.match("-[^-]", word) and word != "-h"
        is_component = re.fullmatch(_NUMBER, word) and joined and re.fullmatch(_PARTIAL_GRAVITY, joined[-1])
        if is_component:  # --gravity 0 -9.81 0
            joined[-1] += f",{word}" if "=" in joined[-1] else f"={word}"
        elif is_value and joined and re.fullmatch("--[a-z-]+", joined[-1]):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="freecad-mbd", description="Multibody dynamics for FreeCAD assemblies.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND", required=True)

    def command(action: Callable[[Namespace], None], reads_file: bool = True) -> AddOption:
        name, text = action.__name__.removesuffix("_command"), action.__doc__
        sub = commands.add_parser(name, help=text, description=text, allow_abbrev=False)
        sub.set_defaults(action=action)
        add = sub.add_argument
        if reads_file:
            add(
                "file",
                metavar="FILE",
                help="a document (.FCStd), a STEP or mesh file, a robot (.urdf) or a model file (.json)",
            )
            add("--study", metavar="NAME", help="the study to use, where the document has several")
            add("--assembly", metavar="NAME", help="the assembly to use, where the document has several")
            add("--repair", action="store_true", help="close loops that misfit, and leave out broken joints")
            add("--find-joints", action="store_true", help="add the joints that the solids suggest")
            add("--floating", action="store_true", help="let the root link of a URDF file move")
            repeated: dict[str, Any] = {"action": "append", "default": []}
            add("--set", **repeated, metavar="JOINT=VALUE", help='first move a joint, as in "Crank=30 deg"')
            add("--gravity", metavar="G", help="a direction such as -Y, or X,Y,Z in m/s^2, or 0 for none")
            add("--density", metavar="RHO", help="in kg/m^3, for parts whose material has none")
            add("--mass", **repeated, metavar="PART=KG", help="a part's mass; its inertia is scaled to it")
            add(
                "--payload", **repeated, metavar="PART=KG[@X,Y,Z]", help="a mass carried by a part or a probe"
            )
            add("--lock", **repeated, metavar="JOINT", help="hold a joint still; 'others': all undriven ones")
            add(
                "--collide",
                **repeated,
                metavar="PARTS",
                help="parts that touch by their solids: A,B or 'all'",
            )
            add("--free", **repeated, metavar="PARTS", help="loose parts that move: A,B or 'others'")
            add("--fix", **repeated, metavar="PARTS", help="parts that stand still: A,B")
            add("--flexible", **repeated, metavar="PARTS", help="parts that bend: A,B or 'all'")
        return add

    for module in (
        analysis_commands,
        stress_command,
        linear_command,
        equations_command,
        diagram_commands,
        report_command,
        video_command,
        export_command,
        sweep_commands,
        solid_commands,
        joints_command,
    ):
        module.add_commands(command)
    return parser
