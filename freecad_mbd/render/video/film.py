"""Draws a run's frames without a display, and joins them into a video."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from ...model import Model
from ...model.parameters import GROUND
from ...results.pose_interpolation import Motion
from ...spatial import Array
from ...spatial.transforms import transform_points
from ...spatial.vectors import unit
from ..camera import Camera
from ..deformed_parts import DeformedParts, band_colours
from ..drawn_solids import Solids
from ..mechanism_view import colours_of, view_of
from ..overlay_geometry import OverlayGeometry
from . import stress_legend
from .body_meshes import body_meshes
from .encoding import write_video
from .video_plan import Video

if TYPE_CHECKING:
    from ...results.result import Result

_FILLED = 0.9  # of the picture, by all that the motion sweeps
_SURVEYED_FRAMES, _SURVEYED_POINTS = 200, 2000  # from which the camera is set
_LINE_DENSITY = 2  # lines are drawn larger and scaled down, which smooths them
_EDGE, _LINK, _TRACE = "#2e3436", "#e6a600", "#e63399"


class Film:
    def __init__(
        self,
        model: Model,
        result: Result,
        drawn: Mapping[str, Array],
        video: Video,
        scale: float | None = None,
    ) -> None:
        self._result, self._size, self._times = result, np.array(video.size), video.times
        self._geometry = OverlayGeometry(model, result)
        path = np.vstack([result.motion(body.name).position for body in model.bodies])
        self._meshes = body_meshes(model, drawn, path)
        self._flexible = DeformedParts(result, scale)
        self._meshes |= {name: skin.points[skin.triangles] for name, skin in self._flexible.skins.items()}
        colours = colours_of(model)
        self._colours = np.array([ImageColor.getrgb(colours[name]) for name in self._meshes])
        self._moves = {name: Motion(result, name).at(self._times) for name in self._meshes}
        for name in self._moves.keys() - {GROUND}:
            self._moves[name] = self._moves[name] @ np.linalg.inv(model.body(name).closing_transform)
        self._traces = self._geometry.probes()

        swept = self._swept_points()
        camera, is_face_on = view_of(model, swept)
        has_solids = bool(drawn or model.solids or model.flexible)
        camera = camera.tilted(-unit(np.array(model.gravity))) if is_face_on and has_solids else camera
        margin = np.array([min(stress_legend.WIDTH, self._size[0] // 3) * bool(result.flexible), 0])
        self._camera: Camera = camera.fitted(swept, _FILLED * (self._size - margin))
        seen = self._camera.project(swept)[:, :2]
        self._shift = np.append((self._size + margin - seen.min(axis=0) - seen.max(axis=0)) / 2, 0.0)

    def _swept_points(self) -> Array:
        frames = slice(None, None, 1 + len(self._times) // _SURVEYED_FRAMES)
        points = [ends for spring in self._geometry.springs for ends in spring[:2]]
        surveyed = {
            name: _outermost(np.unique(mesh.reshape(-1, 3), axis=0)) for name, mesh in self._meshes.items()
        }
        for name, corners in surveyed.items():
            moves = self._moves[name][frames][: 1 if name == GROUND else None]
            points += [transform_points(move, corners) for move in moves]
        for frame in range(len(self._times))[frames] if self._flexible.skins else ():
            skins, further = self._flexible.at(self._times[frame])
            for shown in skins.values():
                points.append(transform_points(shown.move, _outermost(shown.points)))
            for name in further.keys() & surveyed.keys():
                points.append(transform_points(further[name] @ self._moves[name][frame], surveyed[name]))
        return np.vstack(points)

    def _on_screen(self, points: Array) -> Array:
        return self._camera.project(points) + self._shift

    def picture(self, frame: int) -> Image.Image:
        time, flexible, stresses, peaks = self._times[frame], self._flexible, {}, {}
        skins, further = flexible.at(time)
        placed = {
            name: transform_points(further.get(name, np.eye(4)) @ self._moves[name][frame], mesh)
            for name, mesh in self._meshes.items()
        }
        for name, shown in skins.items():
            skin = flexible.skins[name]
            placed[name] = transform_points(shown.move, shown.points)[skin.triangles]
            stresses[list(placed).index(name)] = shown.stresses[skin.triangles] / flexible.full_stress
            peak = skin.carried(shown, np.array(skin.own.peaks["stress"].point))
            peaks[name] = self._on_screen(transform_points(shown.move, peak))
        solids = Solids([self._on_screen(mesh) for mesh in placed.values()], 1.0)
        faces = Image.fromarray(solids.shaded(self._colours, stresses, band_colours))
        corner = np.round(solids.low).astype(int)
        picture = Image.new("RGB", tuple(self._size.tolist()), "white")
        picture.paste(faces, tuple(corner.tolist()), faces)

        sample = int(abs(self._result.time - time).argmin())
        _draw_lines(picture, solids.visible_edges() + corner - solids.low, _EDGE, 1)
        _draw_lines(picture, list(map(self._on_screen, self._links(sample))), _LINK, 2)
        _draw_lines(picture, [self._on_screen(trace[: sample + 1]) for trace in self._traces], _TRACE, 1)
        ImageDraw.Draw(picture).text((8, 6), f"{time:.{_decimals(self._times)}f} s", _EDGE)
        if peaks:
            stress_legend.draw_legend(picture, flexible, peaks)
        return picture

    def _links(self, sample: int) -> Iterator[Array]:
        """Springs, belts and cables."""
        for starts, ends, _ in self._geometry.springs:
            yield np.array([starts[sample], ends[sample]])
        yield from (points for points, _ in self._geometry.cables(sample))


def _outermost(points: Array) -> Array:
    """Those, and a choice of the others."""
    extremes = points[np.r_[points.argmin(axis=0), points.argmax(axis=0)]]
    return np.vstack([extremes, points[:: 1 + len(points) // _SURVEYED_POINTS]])


def _decimals(times: Array) -> int:
    return max(0, int(np.ceil(-np.log10(times[1] - times[0])))) if len(times) > 1 else 3


def _draw_lines(picture: Image.Image, lines: Array | list[Array], colour: str, width: int) -> None:
    if not len(lines):
        return
    mask = Image.new("L", (_LINE_DENSITY * picture.width, _LINE_DENSITY * picture.height))
    pen = ImageDraw.Draw(mask)
    for line in lines:
        if len(line) > 1:
            pen.line((_LINE_DENSITY * line[:, :2]).ravel().tolist(), 255, _LINE_DENSITY * width)
    picture.paste(colour, mask=mask.reduce(_LINE_DENSITY))


def write_film(
    model: Model,
    result: Result,
    drawn: Mapping[str, Array],
    video: Video,
    report: Callable[[float], None],
    scale: float | None = None,
) -> None:
    """`drawn` has the design's triangles, by body. `report` gets the share that is done, and may raise."""
    film, count = Film(model, result, drawn, video, scale), len(video.times)
    with tempfile.TemporaryDirectory(prefix="freecad_mbd-") as folder:
        pictures = [Path(folder, f"{frame}.png") for frame in range(count)]
        for frame, path in enumerate(pictures):
            report(frame / count)
            film.picture(frame).save(path, compress_level=1)
        write_video(pictures, video.path, video.fps, lambda: False)
