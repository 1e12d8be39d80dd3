"""The commands that show the working in diagrams."""

from __future__ import annotations

import math
from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import freecad_mbd as mbd

from ..api.sources import reading
from ..errors import InputError
from ..files import replacing
from .console import ProgressBar
from .options import (
    AddCommand,
    AddOption,
    add_drive_and_friction,
    add_json,
    load_model,
    load_with_choices,
    reading_choices,
    show,
)

if TYPE_CHECKING:
    from ..model import Model
    from ..results.result import Result


def add_commands(command: AddCommand) -> None:
    _add_shared(command(planarity_command), draws=False)

    add = command(interactions_command)
    add("--fold", action="store_true", help="turn massless links into edges")
    add("--dimensions", type=int, choices=(2, 3), help="count in the plane or in space (default: as fits)")
    _add_shared(add)

    add = command(roadmap_command)
    add("--unknown", metavar="NAME", help='what to find, such as "Motor.effort" (default: the motion)')
    add("--dimensions", type=int, choices=(2, 3), help="work in the plane or in space (default: as fits)")
    add("--numbers", action="store_true", help="give the equations in numbers only")
    _add_shared(add)

    add = command(freebody_command)
    add("--body", action="append", required=True, metavar="NAME", help="a body to cut free; may be repeated")
    _add_shared(add)


def _add_shared(add: AddOption, draws: bool = True) -> None:
    add("--time", type=float, default=0.0, metavar="T", help="the instant in s (default: 0)")
    add_drive_and_friction(add)
    add_json(add)
    if draws:
        add("--out", metavar="F.svg", help="write the drawing to this file")
        add("--theme", choices=("light", "dark"), default="light", help="the drawing's colours")


def planarity_command(options: Namespace) -> None:
    """Tell whether the motion and the dynamics are planar, and what a 2D analysis would miss."""
    model = load_model(options)
    _draw_and_show(mbd.planarity(model, _run(model, options), options.time), options)


def interactions_command(options: Namespace) -> None:
    """Draw the diagram of interactions, and count equations against unknowns."""
    _check_out(options)
    model, choices = load_model(options), {"fold": options.fold, "dimensions": options.dimensions}
    _draw_and_show(mbd.interactions(model, _run(model, options), options.time, **choices), options)


def roadmap_command(options: Namespace) -> None:
    """Find what to cut free, and which equations to write, for an acceleration, an effort or a reaction."""
    _check_out(options)
    model, saved = load_with_choices(options)
    choices: dict[str, Any] = {key: saved.get(key) for key in ("rename", "substitute")}
    choices |= {"dimensions": options.dimensions, "symbolic": not options.numbers}
    result = _run(model, options)
    with ProgressBar() as progress:
        found = mbd.roadmap(model, options.unknown, result, options.time, progress=progress, **choices)
    _draw_and_show(found, options)


def freebody_command(options: Namespace) -> None:
    """List and draw all forces and inertia terms on a body or a group."""
    from ..api.reports import design_of

    _check_out(options)
    opened = reading(options.file, **reading_choices(options))
    with opened if options.out else nullcontext() as found:
        model = load_model(options)
        meshes = design_of(options.file, found, model).meshes
    bodies = [model.body(name).name for name in options.body]
    _draw_and_show(mbd.free_body(model, _run(model, options), bodies, options.time, outlines=meshes), options)


def _check_out(options: Namespace) -> None:
    if options.out and Path(options.out).suffix.lower() != ".svg":
        raise InputError(f"Cannot write a drawing as '{options.out}'. Give it a name that ends in .svg.")


def _run(model: Model, options: Namespace) -> Result | None:
    """A run with a sample at the instant. The start needs none."""
    if not 0 < options.time < math.inf:
        return None
    from ..analysis.kinetostatics.snapshot import run_up_to

    with ProgressBar() as progress:
        return run_up_to(model, options.time, progress)


def _draw_and_show(found: Any, options: Namespace) -> None:
    if out := getattr(options, "out", None):
        drawing = found.svg(options.theme, background=True)
        with replacing(out) as draft:
            draft.write_text(drawing, encoding="utf-8")
    show(found, options, out)
