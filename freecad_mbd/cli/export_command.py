"""The command that writes URDF, MJCF or glTF."""

from __future__ import annotations

from argparse import Namespace

from ..api.sources import reading
from .console import ProgressBar, say
from .options import (
    AddCommand,
    add_drive_and_friction,
    add_run_settings,
    load_model,
    reading_choices,
    run_settings,
)


def add_commands(command: AddCommand) -> None:
    add = command(export_command)
    add("--out", required=True, metavar="F", help="the file to write: .urdf, .xml (MJCF) or .glb (the run)")
    add("--drop-joints", action="store_true", help="leave out the joints that the format cannot hold")
    add_run_settings(add)
    add_drive_and_friction(add)


def export_command(options: Namespace) -> None:
    """Write the model as URDF or for MuJoCo, or its motion as glTF."""
    from ..api.exports import design_of, write_export
    from ..exchange.export.formats import checked_suffix

    checked_suffix(options.out)
    with ProgressBar() as progress:
        with reading(options.file, progress, **reading_choices(options)) as found:
            model = load_model(options).replace(**run_settings(options))
            design = design_of(options.file, found, options.floating, progress)
        written = write_export(model, design, options.out, None, options.drop_joints, progress)
    say(str(written))
