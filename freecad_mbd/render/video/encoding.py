"""Joining pictures into a GIF or an MP4 file."""

from __future__ import annotations

import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

from ...errors import Cancelled, InputError
from ...files import PathLike, replacing

RATE = 25  # frames a second; a GIF's delays are whole hundredths


def find_ffmpeg() -> str | None:
    """On the PATH, or else beside FreeCAD."""
    own = (str(Path(sys.prefix, folder)) for folder in ("bin", "Library/bin", "."))
    return next(filter(None, (shutil.which("ffmpeg", path=path) for path in (None, *own))), None)


def write_video(pictures: Sequence[Path], path: PathLike, is_cancelled: Callable[[], bool]) -> None:
    """A GIF or an MP4, by the suffix. A failed or cancelled export leaves what was at `path`."""
    with replacing(path) as draft:
        (_write_gif if Path(path).suffix.lower() == ".gif" else _write_mp4)(pictures, draft)
        if is_cancelled():
            raise Cancelled("The export was cancelled.")


def _write_gif(pictures: Sequence[Path], path: Path) -> None:
    from PIL import Image

    def read(picture: Path) -> Image.Image:
        with Image.open(picture) as image:
            return image.convert("RGB")

    # One palette for all frames, or still areas would flicker.
    samples = [read(picture) for picture in pictures[:: 1 + len(pictures) // 6]]
    strip = Image.new("RGB", (samples[0].width, samples[0].height * len(samples)))
    for index, sample in enumerate(samples):
        strip.paste(sample, (0, index * sample.height))
    palette = strip.quantize(method=Image.Quantize.MAXCOVERAGE)
    frames = (read(picture).quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    next(frames).save(path, "GIF", save_all=True, append_images=frames, duration=1000 // RATE, loop=0)


def _write_mp4(pictures: Sequence[Path], path: Path) -> None:
    """The pictures are the files 0.png, 1.png ... of one folder, of even width and height."""
    program = find_ffmpeg()
    if program is None:
        _write_mp4_by_opencv(pictures, path)
        return
    source = ["-nostdin", "-v", "error", "-y", "-framerate", str(RATE), "-i", "%d.png"]
    done = subprocess.run(
        [program, *source, "-pix_fmt", "yuv420p", "-b:v", "4M", "-f", "mp4", f"file:{path.absolute()}"],
        cwd=pictures[0].parent,
        capture_output=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()[-300:]
        raise InputError(f"ffmpeg could not write the video. Choose another file, or a GIF.\n{said}")


def _write_mp4_by_opencv(pictures: Sequence[Path], path: Path) -> None:
    """FreeCAD's bundles have OpenCV and no ffmpeg. Its codec is an older one, which browsers do not play."""
    import cv2
    import numpy as np

    # The user's path goes through Python, since on Windows OpenCV may not open one beyond ASCII.
    frames = (cv2.imdecode(np.fromfile(picture, np.uint8), cv2.IMREAD_COLOR) for picture in pictures)
    film, first = pictures[0].with_name("film.mp4"), next(frames)
    writer = cv2.VideoWriter(str(film), cv2.VideoWriter_fourcc(*"mp4v"), RATE, first.shape[1::-1])
    if not writer.isOpened():
        raise InputError("OpenCV could not write the video. Install the program ffmpeg, or export a GIF.")
    for frame in chain([first], frames):
        writer.write(frame)
    writer.release()
    shutil.copyfile(film, path)
