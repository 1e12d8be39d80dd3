"""Joining pictures into a GIF or an MP4 file."""

from __future__ import annotations

import shutil
import struct
import subprocess
import sys
from collections.abc import Callable, Sequence
from itertools import chain, pairwise
from pathlib import Path

from ...errors import Cancelled, InputError
from ...files import PathLike, replacing
from ...libraries import PACKAGES, is_installed

_BITS_PER_PIXEL = 0.17  # in each frame of an MP4


def find_ffmpeg() -> str | None:
    """On the PATH, or else beside FreeCAD."""
    own = (str(Path(sys.prefix, folder)) for folder in ("bin", "Library/bin", "."))
    return next(filter(None, (shutil.which("ffmpeg", path=path) for path in (None, *own))), None)


def libraries_for(suffix: str) -> list[str]:
    """The modules that are needed to write such a file."""
    return ["PIL"] if suffix.lower() == ".gif" else [] if find_ffmpeg() else ["cv2"]


def require_encoder(path: Path) -> None:
    if "cv2" in libraries_for(path.suffix) and not is_installed("cv2"):
        raise InputError(
            f"An MP4 needs the program ffmpeg or the library {PACKAGES['cv2']}. Install one, or write a GIF."
        )


def write_video(
    pictures: Sequence[Path], path: PathLike, fps: float, is_cancelled: Callable[[], bool]
) -> None:
    """A GIF or an MP4, by the suffix. A failed or cancelled export leaves what was at `path`."""
    with replacing(path) as draft:
        (_write_gif if Path(path).suffix.lower() == ".gif" else _write_mp4)(pictures, draft, fps)
        if is_cancelled():
            raise Cancelled("The export was cancelled.")


def _write_gif(pictures: Sequence[Path], path: Path, fps: float) -> None:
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
    # A GIF's delays are whole hundredths of a second, so they vary to keep the mean rate.
    ends = [10 * round(100 * index / fps) for index in range(len(pictures) + 1)]
    delays = [end - start for start, end in pairwise(ends)]
    next(frames).save(path, "GIF", save_all=True, append_images=frames, duration=delays, loop=0)


def _write_mp4(pictures: Sequence[Path], path: Path, fps: float) -> None:
    """The pictures are the files 0.png, 1.png ... of one folder, of even width and height."""
    program = find_ffmpeg()
    if program is None:
        _write_mp4_by_opencv(pictures, path, fps)
        return
    source = ["-nostdin", "-v", "error", "-y", "-framerate", str(fps), "-i", "%d.png"]
    width, height = struct.unpack(">II", pictures[0].read_bytes()[16:24])  # in a PNG's header
    bits = str(round(max(1e6, _BITS_PER_PIXEL * width * height * fps)))
    done = subprocess.run(
        [program, *source, "-pix_fmt", "yuv420p", "-b:v", bits, "-f", "mp4", f"file:{path.absolute()}"],
        cwd=pictures[0].parent,
        capture_output=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()[-300:]
        raise InputError(f"ffmpeg could not write the video. Choose another file, or a GIF.\n{said}")


def _write_mp4_by_opencv(pictures: Sequence[Path], path: Path, fps: float) -> None:
    """FreeCAD's bundles have OpenCV and no ffmpeg. Its codec is an older one, which browsers do not play."""
    import cv2
    import numpy as np

    # The user's path goes through Python, since on Windows OpenCV may not open one beyond ASCII.
    frames = (cv2.imdecode(np.fromfile(picture, np.uint8), cv2.IMREAD_COLOR) for picture in pictures)
    film, first = pictures[0].with_name("film.mp4"), next(frames)
    writer = cv2.VideoWriter(str(film), cv2.VideoWriter_fourcc(*"mp4v"), fps, first.shape[1::-1])
    if not writer.isOpened():
        raise InputError("OpenCV could not write the video. Install the program ffmpeg, or export a GIF.")
    for frame in chain([first], frames):
        writer.write(frame)
    writer.release()
    shutil.copyfile(film, path)
