"""The command that writes a video."""

from __future__ import annotations

import re
from argparse import Namespace

from ..api.sources import reading
from ..errors import InputError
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
    add = command(video_command)
    add("--out", required=True, metavar="F.mp4", help="the file to write: .mp4 or .gif")
    add("--size", metavar="WxH", help="in pixels (default: 1280x720, and 640x360 for a GIF)")
    add("--fps", type=float, metavar="N", help="frames a second (default: 25)")
    add("--speed", type=float, metavar="X", help="seconds of motion in each second (default: to suit it)")
    add("--start", type=float, metavar="T", help="the time of the run at which the video starts, in s")
    add("--stop", type=float, metavar="T", help="the time of the run at which it stops, in s")
    add(
        "--deflection-scale", type=float, metavar="X", help="enlarge the deflection of flexible parts by this"
    )
    add_run_settings(add)
    add_drive_and_friction(add)


def video_command(options: Namespace) -> None:
    """Solve the motion, and write it as an MP4 or a GIF."""
    from ..api.videos import film, meshes_in
    from ..render.video.video_plan import checked_format

    form = checked_format(options.out, None if options.size is None else _size(options.size), options.fps)
    with reading(options.file, **reading_choices(options)) as found:
        model = load_model(options).replace(**run_settings(options))
        meshes = meshes_in(options.file, found, model)
    with ProgressBar() as progress:
        written = film(
            model,
            meshes,
            form,
            None,
            (options.speed, options.start, options.stop),
            progress,
            options.deflection_scale,
        )
    say(f"Wrote {written}")


def _size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*([0-9]{1,9})\s*[xX,]\s*([0-9]{1,9})\s*", text)):
        raise InputError(f"--size '{text:.60}' is no size. Write the width and the height, as in 1920x1080.")
    return int(match[1]), int(match[2])
