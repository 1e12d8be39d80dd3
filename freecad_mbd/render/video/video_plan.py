"""What a video shows and in which form. The workbench, scripts and the command line all plan it here."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import InputError, prefixed
from ...files import PathLike
from ...model.parameters import Number
from ...results.pace import LONGEST_SHOWING, showing_speed
from ...results.trajectory import Trajectory
from ...spatial import Array

FPS = 25.0
SIZES = {".mp4": (1280, 720), ".gif": (640, 360)}  # px
MOST_FPS = {".mp4": 120, ".gif": 50}  # viewers slow a faster GIF down
LEAST_SIDE, MOST_SIDE = 16, 4096  # px
LONGEST = 120.0  # s of video


@dataclass(frozen=True)
class VideoFormat:
    path: Path
    size: tuple[int, int]  # px
    fps: float


@dataclass(frozen=True)
class Video(VideoFormat):
    """It shows the run from `start` to `stop`, with `speed` seconds of motion in each second."""

    speed: float
    start: float
    stop: float

    @property
    def times(self) -> Array:
        """Of the motion, in each frame."""
        steps = int((self.stop - self.start) / self.speed * self.fps + 1e-6)
        return self.start + np.arange(steps + 1) * self.speed / self.fps

    def __str__(self) -> str:
        return (
            f"{self.path}: {len(self.times)} frames of {self.size[0]} x {self.size[1]} at {self.fps:g} a "
            f"second, showing {self.start:.6g} to {self.stop:.6g} s at {self.speed:.3g} times the real speed"
        )


def checked_format(path: PathLike, size: Any = None, fps: Any = None) -> VideoFormat:
    """Refuse before the run what could only fail after it."""
    suffix = Path(path).suffix.lower() if isinstance(path, str | os.PathLike) else ""
    if suffix not in SIZES:
        raise InputError(f"Cannot save a video as '{path}'. Give the file a name that ends in .mp4 or .gif.")
    if Path(path).is_dir() or not Path(path).resolve().parent.is_dir():
        raise InputError(f"Cannot write '{path}'. Choose a file in a folder that exists.")
    with prefixed("The frame rate"):
        rate = Number(least=1, most=MOST_FPS[suffix]).clean(FPS if fps is None else fps)
    return VideoFormat(Path(path), SIZES[suffix] if size is None else checked_size(size, suffix), rate)


def checked_size(size: Any, suffix: str) -> tuple[int, int]:
    sides = list(size) if isinstance(size, tuple | list) else []
    if len(sides) != 2 or not all(
        isinstance(side, int | np.integer) and LEAST_SIDE <= side <= MOST_SIDE for side in sides
    ):
        raise InputError(
            f"The video's size must be a width and a height, each from {LEAST_SIDE} to {MOST_SIDE} pixels, "
            f"not {size!r:.60}."
        )
    width, height = map(int, sides)
    if suffix == ".mp4" and (width % 2 or height % 2):
        even = f"{width + width % 2} x {height + height % 2}"
        raise InputError(f"An MP4 needs an even width and height. Use {even}.")
    return width, height


def plan_video(
    run: Trajectory, form: VideoFormat, speed: Any = None, start: Any = None, stop: Any = None
) -> Video:
    """With neither `speed` nor `stop`, a run that is too fast to be shown whole is cut short."""
    if len(run.time) < 2:
        raise InputError(f"The run has no motion to show. {run.message}".strip())
    first, last = float(run.time[0]), float(run.time[-1])
    is_open = speed is None and stop is None
    with prefixed("The video's speed"):
        speed = showing_speed(run) if speed is None else Number(least=0, nonzero=True).clean(speed)
    with prefixed("The video's start"):
        start = first if start is None else Number("s", least=first, most=last).clean(start)
    with prefixed("The video's stop"):
        stop = last if stop is None else Number("s", least=first, most=last * (1 + 1e-9)).clean(stop)
    if stop <= start:
        raise InputError(f"The video would stop at {stop:.6g} s. Let it start before that.")
    stop = default_stop(start, stop, speed) if is_open else stop
    if (seconds := (stop - start) / speed) > LONGEST * (1 + 1e-9):
        raise InputError(
            f"The video would last {seconds:.4g} s, and {LONGEST:.0f} s is the most. "
            f"Stop it at {start + LONGEST * speed:.6g} s of the run, or raise its speed."
        )
    return Video(form.path, form.size, form.fps, speed, start, stop)


def default_stop(start: float, last: float, speed: float) -> float:
    return min(last, start + LONGEST_SHOWING * speed * (1 + 1e-12))
