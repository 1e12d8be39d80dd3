"""The commands that go back to the parts' solids: clashes, and loads for FEM."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import freecad_mbd as mbd

from ..errors import InputError
from ..files import is_robot_file
from .console import ProgressBar, say
from .options import (
    AddCommand,
    AddOption,
    add_drive_and_friction,
    add_json,
    add_run_settings,
    load_model,
    run_settings,
    show,
    split_assignment,
)

if TYPE_CHECKING:
    import FreeCAD as App


def add_commands(command: AddCommand) -> None:
    add = command(clashes_command)
    pair = {"action": "append", "metavar": "PART"}
    add("--clearance", nargs=2, **pair, help="find the least distance of two parts")
    add("--ignore", nargs="+", **pair, help="two parts that may overlap, or one that may overlap any")
    add("--depth", type=float, metavar="D", help="overlaps shallower than this, in m, may pass as touching")
    _add_run_options(add)

    add = command(fem_command)
    add("--part", required=True, metavar="PART", help="the part to analyse")
    add("--time", type=float, metavar="T", help="the instant in s (default: that of its greatest loads)")
    add("--face", action="append", default=[], metavar="LOAD=FACES", help='such as "Pin=Face3,Face4"')
    add("--out", metavar="F.FCStd", help="write a copy of the document with the analysis in it")
    _add_run_options(add)


def _add_run_options(add: AddOption) -> None:
    add_run_settings(add, has_tolerance=False)
    add_drive_and_friction(add)
    add_json(add)


@contextmanager
def _opened_document(options: Namespace) -> Iterator[tuple[App.Document, dict[str, Any]]]:
    """The open document, and the arguments that say what to solve in it."""
    from ..document.finished_run import is_path
    from ..document.robot_import import opened_robot
    from ..document.versions import opened_to_read

    is_path(options.file)
    is_robot = is_robot_file(options.file)
    opening = opened_robot(options.file, options.floating) if is_robot else opened_to_read(options.file)
    with opening as document, ProgressBar() as progress:
        model = load_model(options).replace(**run_settings(options))
        chosen = {key: getattr(options, key) for key in ("study", "assembly", "repair")}
        yield document, chosen | {"model": model, "progress": progress}


def clashes_command(options: Namespace) -> None:
    """Find which parts interfere during the run and when, and how near chosen ones come."""
    ignore = options.ignore and [names[0] if len(names) == 1 else names for names in options.ignore]
    with _opened_document(options) as (document, run):
        report = mbd.clashes(
            document, clearance=options.clearance, ignore=ignore, tolerance=options.depth, **run
        )
    show(report, options)


def fem_command(options: Namespace) -> None:
    """List a part's loads at an instant, and write them as an analysis of the FEM workbench."""
    from ..document.copying import check_target
    from ..document.fem.fem_saving import save_with_analysis

    out = options.out and Path(options.out)
    if out and (out.suffix.lower() != ".fcstd" or out.is_dir() or not out.resolve().parent.is_dir()):
        raise InputError(f"Cannot write '{out}'. Give a name that ends in .FCStd, in a folder that exists.")
    faces = {}
    for text in options.face:
        name, listed = split_assignment(text, "--face", "LOAD=FACES", "Pin=Face3,Face4")
        faces[name] = [face.strip() for face in listed.split(",")]
    with _opened_document(options) as (document, run):
        if out:
            check_target(document, out)
        found = mbd.fem_analysis(document, options.part, time=options.time, faces=faces, **run)
        if out:
            save_with_analysis(document, found.analysis, out)
        ending = f"Wrote {out}" if out else "Give --out F.FCStd to write the analysis."
        text = json.dumps(found.to_json(), indent=2) if options.json else f"{found}\n\n{ending}"
    say(text)
