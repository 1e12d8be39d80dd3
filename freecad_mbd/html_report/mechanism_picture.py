"""The labelled picture of a mechanism at its start: its real parts where there are any, else a sketch."""

from __future__ import annotations

import base64
import io
from collections.abc import Mapping
from html import escape
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from ..model import Body, Model
from ..model.parameters import GROUND
from ..render.camera import Array, Camera, face_on, oblique
from ..render.shading import shade
from .kinematic_sketch import INK, landmarks, sketch

WIDTH, _INNER_WIDTH, _INNER_HEIGHT, _BORDER, _FOOT = 880, 540, 420, 30, 50
MOST_LABELS = 36
_LONGEST_LABEL, _LINE = 20, 19  # characters; pixels
_PIXELS = 2.5  # of the shaded image in one of the picture, for print and fine screens
_COLOURS = "#729fcf #fcaf3e #8fd154 #ef7b70 #b992c4 #f3dc5a #5cc8c0 #d9a877 #f0a3c8 #a5b56b #8f93e6 #c9dff2"
_GREY = "#d3d7cf"


class Label(NamedTuple):
    text: str
    x: float
    y: float
    is_body: bool


def colours_of(model: Model) -> dict[str, str]:
    return dict(zip((body.name for body in model.bodies), cycle(_COLOURS.split()))) | {GROUND: _GREY}


def picture(model: Model, meshes: Mapping[str, Array]) -> str:
    """An SVG element. `meshes` are the triangles of bodies and of the ground, as drawn, in m."""
    points = landmarks(model)
    camera, is_flat = face_on(model, points)
    colours = colours_of(model)
    placed = {b.name: _at_start(b, meshes[b.name]) for b in model.bodies if b.name in meshes}
    placed |= {GROUND: meshes[GROUND]} if GROUND in meshes else {}
    if placed:
        corners = np.vstack([points, *(mesh.reshape(-1, 3) for mesh in placed.values())])
        camera = oblique(camera, model, 0.7 if is_flat else 1).fitted(corners, _INNER_WIDTH, _INNER_HEIGHT)
        drawing, places = _shaded(camera, placed, colours)
    else:
        camera = (camera if is_flat else oblique(camera, model)).fitted(points, _INNER_WIDTH, _INNER_HEIGHT)
        drawing, places = sketch(model, camera, colours), {}
    labels = _labels(model, camera, places)
    height = max(camera.size[1], _LINE * ((len(labels) + 1) // 2 - 1))
    left, top = (WIDTH - camera.size[0]) / 2, _BORDER + (height - camera.size[1]) / 2
    callouts = _callouts([each._replace(x=each.x + left, y=each.y + top) for each in labels], left, height)
    total = height + 2 * _BORDER + _FOOT
    return (
        f'<svg width="{WIDTH}" height="{total:.0f}" viewBox="0 0 {WIDTH} {total:.0f}" font-size="13" '
        f'fill="{INK}" stroke-linecap="round" stroke-linejoin="round">'
        f'<g transform="translate({left:.1f} {top:.1f})">{drawing}</g>'
        f"{callouts}{_compass(model, camera, total - 34)}</svg>"
    )


def _at_start(body: Body, triangles: Array) -> Array:
    from scipy.spatial.transform import Rotation

    if (move := body.closing_move) is None:
        return triangles
    return triangles @ Rotation.from_rotvec(move.angle * np.array(move.axis)).as_matrix().T + move.shift


def _shaded(
    camera: Camera, meshes: Mapping[str, Array], colours: Mapping[str, str]
) -> tuple[str, dict[str, Array]]:
    """The image, and for each body that shows in it a point well inside what shows."""
    from matplotlib.image import imsave
    from scipy import ndimage

    rim = 2  # pixels, for the outline
    width, height = (round(_PIXELS * length) + 2 * rim for length in camera.size)
    triangles = _PIXELS * camera.project(np.concatenate(list(meshes.values()))) + rim
    parts = np.repeat(np.arange(len(meshes)), [len(mesh) for mesh in meshes.values()])
    rgb = np.array([list(bytes.fromhex(colours[name][1:])) for name in meshes], dtype=float)
    pixels, seen = shade(triangles, parts, rgb, width, height)
    places = {}
    for number, (name, window) in enumerate(zip(meshes, ndimage.find_objects(seen + 1), strict=False)):
        if window is not None:
            inside = np.pad(seen[window] == number, 1)
            depth = ndimage.distance_transform_cdt(inside)
            rows, columns = np.nonzero(depth >= 0.7 * depth.max())
            middle = np.hypot(rows - rows.mean(), columns - columns.mean()).argmin()
            place = columns[middle] + window[1].start, rows[middle] + window[0].start
            places[name] = (np.array(place) - rim) / _PIXELS
    file = io.BytesIO()
    imsave(file, pixels, format="png", metadata={"Software": "freecad_mbd"})
    box = f'x="{-rim / _PIXELS}" y="{-rim / _PIXELS}" width="{width / _PIXELS}" height="{height / _PIXELS}"'
    return f'<image {box} href="data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"/>', places


def _labels(model: Model, camera: Camera, places: Mapping[str, Array]) -> list[Label]:
    """Of the bodies, and of what joins them if there is room. Of too many bodies, an even choice."""

    def label(name: str, point: Any, is_body: bool) -> Label:
        x, y = places[name] if is_body and name in places else camera.project(point)[:2]
        return Label(name, x, y, is_body)

    bodies = [label(body.name, body.com, True) for body in model.bodies]
    others = [label(e.name, e.point, False) for e in (*model.joints, *model.contacts) if hasattr(e, "point")]
    if len(bodies) + len(others) <= MOST_LABELS:
        return bodies + others
    return bodies if len(bodies) <= MOST_LABELS else bodies[:: 2 * len(bodies) // MOST_LABELS]


def _callouts(labels: list[Label], left: float, height: float) -> str:
    """Names in two columns beside the drawing, each with a line to its place."""
    ordered, parts = sorted(labels, key=lambda label: label.x), []
    half = (len(ordered) + 1) // 2
    for side, group in ((-1, ordered[:half]), (1, ordered[half:])):
        column = WIDTH / 2 + side * (WIDTH / 2 - left + 26)
        group.sort(key=lambda label: label.y)
        rows = _spread([label.y for label in group], _BORDER - _LINE / 2, _BORDER + height + _LINE / 2)
        _uncross(group, rows, column)
        for label, y in zip(group, rows, strict=True):
            style = 'font-weight="600"' if label.is_body else 'font-style="italic"'
            text = label.text if len(label.text) <= _LONGEST_LABEL else f"{label.text[:10]}…{label.text[-8:]}"
            parts.append(
                f'<path d="M{column:.1f} {y:.1f}L{label.x:.1f} {label.y:.1f}" stroke="#59636e" '
                f'stroke-width=".7"/><circle cx="{label.x:.1f}" cy="{label.y:.1f}" r="2"/>'
                f'<text x="{column + 4 * side:.1f}" y="{y + 4:.1f}" {style} '
                f'text-anchor="{"end" if side < 0 else "start"}">{escape(text)}</text>'
            )
    return "".join(parts)


def _spread(wanted: list[float], top: float, bottom: float) -> list[float]:
    """Heights in the same order, near the wanted ones, and a line apart."""
    if not wanted:
        return []
    steps = _LINE * np.arange(len(wanted))
    packed = np.array(wanted) - steps
    middle = (np.maximum.accumulate(packed) + np.minimum.accumulate(packed[::-1])[::-1]) / 2
    return list(np.clip(middle, top, max(top, bottom - steps[-1])) + steps)


def _uncross(labels: list[Label], rows: list[float], column: float) -> None:
    """Lines of the least total length never cross."""
    from scipy.optimize import linear_sum_assignment

    if labels:
        lengths = [[np.hypot(label.x - column, label.y - y) for label in labels] for y in rows]
        labels[:] = [labels[index] for index in linear_sum_assignment(lengths)[1]]


def _compass(model: Model, camera: Camera, y: float) -> str:
    """The world's axes, gravity and a scale, along the foot of the picture."""
    arrows = [(40.0, name, way) for name, way in zip("XYZ", np.eye(3), strict=True)]
    if any(model.gravity):
        arrows.append((120.0, "g", np.array(model.gravity) / np.linalg.norm(model.gravity)))
    parts = []
    for x, name, way in arrows:
        dx, dy = camera.axes[:2] @ way * (1, -1)
        if np.hypot(dx, dy) > 0.2:
            turn = (
                f"translate({x + 20 * dx:.1f} {y + 20 * dy:.1f}) rotate({np.degrees(np.arctan2(dy, dx)):.0f})"
            )
            parts.append(
                f'<path d="M{x} {y:.1f}l{20 * dx:.1f} {20 * dy:.1f}" stroke="{INK}"/>'
                f'<path d="M1 0l-6 2.5v-5z" transform="{turn}"/><text x="{x + 28 * dx:.1f}" '
                f'y="{y + 28 * dy + 4:.1f}" font-size="11" text-anchor="middle">{name}</text>'
            )
    if max(camera.size) > 0:
        decade = 10 ** np.floor(np.log10(120 / camera.scale))
        length = max(step * decade for step in (1, 2, 5) if step * decade * camera.scale <= 120.001)
        text = f"{length:g} m" if length >= 1 else f"{1000 * length:g} mm"
        parts.append(
            f'<path d="M{WIDTH - 20} {y:.1f}v5h{-length * camera.scale:.1f}v-5" fill="none" stroke="{INK}"/>'
            f'<text x="{WIDTH - 20}" y="{y + 20:.1f}" font-size="11" text-anchor="end">{text}</text>'
        )
    return "".join(parts)
