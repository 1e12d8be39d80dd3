"""Flexible parts in playback: drawn deformed and coloured in place of the design's, with a legend."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

import FreeCAD
import numpy as np

from ...document.internal_units import MM, placement_of
from ...render.deformed_parts import BANDS, DeformedParts, Shown, Skin, band_colours
from ..markers import inventor
from ..services.displayed_poses import DisplayedPoses
from ..services.user_units import display_units

if TYPE_CHECKING:
    from ...document.parts import Member
    from ...results.result import Result
    from ...spatial import Array, Indices, Transform

translate = FreeCAD.Qt.translate

Picked = tuple[str, "Array"]  # a body, and a point of it at time zero
_PARTS, _LEGEND = "MultibodyStress", "MultibodyStressLegend"
_STEPS = 1e5  # in a part's size. Whole numbers of them are written and read much sooner than fractions.
_TEXELS = 256
_MOST_MOVING_NODES = 4000  # a larger surface is drawn more coarsely while it moves
_PEAK_COLOUR, _PICK_COLOUR = (0.9, 0.0, 0.9), (1.0, 1.0, 1.0)
_LEFT, _RIGHT, _BOTTOM, _TOP = -0.97, -0.94, -0.35, 0.75  # of the legend's bar, in a view from -1 to 1


class StressView:
    def __init__(
        self,
        document: FreeCAD.Document,
        result: Result,
        members: Mapping[str, list[Member]],
        poses: DisplayedPoses,
    ) -> None:
        self._document_name, self._poses = document.Name, poses
        self.parts = self._fine = self._coarse = DeformedParts(result)
        if any(len(own.points) > _MOST_MOVING_NODES for own in result.flexible.values()):
            self._coarse = DeformedParts(result, most_nodes=_MOST_MOVING_NODES)
        self.usual_scale = self.parts.scale
        self._replaced = [member.obj for name in result.flexible for member in members.get(name, ())]
        self._lasting_nodes = cache(_lasting_nodes)
        self._shown: dict[str, Shown] = {}
        self._legend, self.time = "", 0.0

    @property
    def is_coarse(self) -> bool:
        return self.parts is not self._fine

    def show(
        self, time: float, scale: float | None, picked: Picked | None, is_still: bool
    ) -> dict[str, Transform]:
        """Returns the further moves of the bodies that go with the enlarged deflection."""
        self.parts = self._fine if is_still else self._coarse
        parts, nodes = self.parts, []
        self.time = time
        parts.scale = self.usual_scale if scale is None else scale
        for obj in self._replaced:
            if obj in self._poses:
                self._poses.hide(obj)
        self._shown, further = parts.at(time)
        for name, shown in self._shown.items():
            skin = parts.skins[name]
            marks = _mark(skin.carried(shown, np.array(skin.own.peaks["stress"].point)), _PEAK_COLOUR)
            if picked and picked[0] == name:
                marks += _mark(skin.carried(shown, picked[1]), _PICK_COLOUR)
            placement = placement_of(shown.move)
            rotation = [*placement.Rotation.Axis, placement.Rotation.Angle]
            move = inventor.transform(tuple(placement.Base), rotation=rotation)
            nodes.append(inventor.group(move, self._surface(name, shown), inventor.on_top(marks)))
        inventor.annotate(self._document_name, _PARTS, "".join(nodes))
        if (legend := _legend(parts)) != self._legend:
            self._legend = legend
            inventor.annotate(self._document_name, _LEGEND, legend)
        return further

    def remove(self) -> None:
        self._shown, self._legend = {}, ""
        for name in (_PARTS, _LEGEND):
            inventor.annotate(self._document_name, name, "")

    def hit(self, start: Array, way: Array) -> tuple[float, Picked] | None:
        """How far along a line of sight it meets a part as that is shown, in m, and where."""
        hits = ((name, self.parts.skins[name].hit(shown, start, way)) for name, shown in self._shown.items())
        found = [(hit[0], (name, hit[1])) for name, hit in hits if hit]
        return min(found, key=lambda each: each[0], default=None)

    def _surface(self, name: str, shown: Shown) -> str:
        step, centre = self.parts.skins[name].own.part.mesh.size / _STEPS, shown.points.mean(axis=0)
        points = np.rint((shown.points - centre) / step).astype(np.int64)
        levels = np.clip(_TEXELS * shown.stresses / self.parts.full_stress, 1, _TEXELS - 1).astype(int)
        return inventor.group(
            inventor.transform(centre / MM, scaleFactor=[step / MM] * 3),
            f"Coordinate3 {{ point {_rows('%d %d %d', points)} }}",
            f"TextureCoordinate2 {{ point {_rows('%d 0', levels)} }}",
            self._lasting_nodes(self.parts.skins[name]),
        )


def _rows(form: str, values: Indices) -> str:
    return f"[ {f'{form}, ' * len(values) % tuple(values.ravel().tolist())}]"


def _lasting_nodes(skin: Skin) -> str:
    """All that follows the points and their stresses. A texture keeps the bands true within a triangle."""
    texels = " ".join(
        "0x{:02x}{:02x}{:02x}".format(*rgb) for rgb in band_colours(np.arange(_TEXELS) / _TEXELS)
    )
    faces = inventor.group(
        "ShapeHints { vertexOrdering COUNTERCLOCKWISE shapeType SOLID } PolygonOffset { }",
        "Material { diffuseColor 0.6 0.6 0.6 emissiveColor 0.4 0.4 0.4 } Complexity { textureQuality 0.1 }",
        f"Texture2 {{ image {_TEXELS} 1 3 {texels} wrapS CLAMP }}",
        f"Texture2Transform {{ scaleFactor {1 / _TEXELS} 1 }}",
        f"Normal {{ vector {_rows('%d %d %d', np.rint(99 * skin.normals()).astype(int))} }}",
        "NormalBinding { value PER_VERTEX_INDEXED }",
        f"IndexedFaceSet {{ coordIndex {_rows('%d, %d, %d, -1', skin.triangles)} }}",
    )
    edges = f"IndexedLineSet {{ coordIndex {_rows('%d, %d, -1', skin.outline())} }}"
    return f"{faces} {inventor.UNLIT} BaseColor {{ rgb 0.1 0.1 0.1 }} DrawStyle {{ lineWidth 1 }} {edges}"


def _text(*lines: str) -> str:
    quoted = ", ".join('"{}"'.format(line.replace("\\", "/").replace('"', "'")) for line in lines)
    style = f"BaseColor {{ rgb {inventor.numbers(_ink())}}} Font {{ name Sans size 13 }}"
    return f"{style} Text2 {{ string [ {quoted} ] }}"


def _mark(point: Array, colour: inventor.Colour) -> str:
    dots = "".join(
        f"BaseColor {{ rgb {inventor.numbers(rgb)}}} DrawStyle {{ pointSize {size} }} PointSet {{ }} "
        for rgb, size in (((0, 0, 0), 11), (colour, 7))
    )
    start = inventor.transform(point / MM), inventor.UNLIT, inventor.coordinates([0, 0, 0])
    return inventor.group(*start, dots)


def _ink() -> inventor.Colour:
    """Black or white, whichever shows against the view's background."""
    view = FreeCAD.ParamGet("User parameter:BaseApp/Preferences/View")
    is_graded = view.GetBool("Gradient", False) or view.GetBool("RadialGradient", False)
    packed = view.GetUnsigned("BackgroundColor2" if is_graded else "BackgroundColor", 0xEAE5DCFF)
    return (0, 0, 0) if sum(packed.to_bytes(4)[:3]) > 3 * 128 else (1, 1, 1)


def _legend(parts: DeformedParts) -> str:
    """It has a camera of its own, and so stays in its place in the view and in exported videos."""
    units, heights = display_units(), np.linspace(_BOTTOM, _TOP, len(BANDS) + 1)

    def written(x: float, y: float, *lines: str) -> str:
        return inventor.group(inventor.transform((x, y, 0)), _text(*lines))

    nodes = [
        f"BaseColor {{ rgb {inventor.numbers(colour / 255)}}} "
        + inventor.coordinates([(_LEFT, low, 0), (_RIGHT, low, 0), (_RIGHT, high, 0), (_LEFT, high, 0)])
        + " FaceSet { numVertices 4 }"
        for colour, low, high in zip(BANDS, heights, heights[1:], strict=False)
    ]
    nodes += [
        written(_RIGHT + 0.01, _BOTTOM + share * (_TOP - _BOTTOM) - 0.02, text)
        for share, text in parts.ticks(units)
    ]
    title = translate("Multibody", "von Mises stress, {}").format("%" if parts.is_mode else units.of("Pa")[0])
    scale = translate("Multibody", "Deflection x {:g}").format(parts.scale)
    camera = "viewportMapping LEAVE_ALONE position 0 0 1 nearDistance 0.5 farDistance 1.5 height 2"
    nodes.append(written(_LEFT, _TOP + 0.08, title))
    if not parts.is_mode:
        peak = translate("Multibody", "{}: peak {} at the purple dot")
        peaks = (peak.format(name, parts.peak_text(name, "stress", units)) for name in parts.skins)
        nodes.append(written(_LEFT, _BOTTOM - 0.14, scale, *peaks))
    shown = inventor.on_top(f"OrthographicCamera {{ {camera} }} {inventor.UNLIT} {' '.join(nodes)}")
    return f"SoSkipBoundingGroup {{ mode EXCLUDE_BBOX {shown} }}"
