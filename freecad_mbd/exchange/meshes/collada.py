"""The triangles and diffuse colours of a COLLADA scene, in metres.

Its up axis is not applied: the meshes of published robots are in their links' axes, whatever that says.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from ...errors import InputError
from ...model.surfaces import Indices
from ...spatial import Array
from ...spatial.transforms import displacement
from ..xml_tree import MOST_NODES, parse_xml
from .surface import MOST_TRIANGLES, TOO_MANY, Surface, fans

_PRIMITIVES = ("triangles", "polylist", "polygons", "trifans", "tristrips")


def collada_surfaces(data: bytes, path: Path) -> list[Surface]:
    surfaces, count = [], 0
    for surface in _Scene(parse_xml(data)).surfaces():
        if (count := count + len(surface.triangles)) > MOST_TRIANGLES:  # instances multiply a small file
            raise InputError(TOO_MANY)
        surfaces.append(surface)
    return surfaces


def _numbers(node: Element | None, kind: type = float) -> np.ndarray:
    text = "" if node is None else node.text or ""
    return np.array(text.replace(",", ".").split(), kind)  # some exporters follow the computer's locale


def _transform(node: Element) -> Array:
    frame = np.eye(4)
    for step in node:
        if step.tag == "matrix":
            frame = frame @ _numbers(step).reshape(4, 4)
        elif step.tag == "translate":
            frame = frame @ displacement(np.zeros(3), shift=_numbers(step).reshape(3))
        elif step.tag == "scale":
            frame = frame @ np.diag([*_numbers(step).reshape(3), 1.0])
        elif step.tag == "rotate" and (values := _numbers(step).reshape(4))[:3].any():
            frame = frame @ displacement(values[:3] / np.linalg.norm(values[:3]) * math.radians(values[3]))
    return frame


class _Scene:
    def __init__(self, root: Element) -> None:
        self._root = root
        # Exporters reuse one id for elements of different kinds.
        self._by_id = {(node.tag, node.get("id")): node for node in root.iter() if "id" in node.attrib}
        self._meshes: dict[Element, list[tuple[str | None, Surface]]] = {}
        self._points: dict[Element, Array] = {}

    def _target(self, tag: str, node: Element | None, key: str) -> Element:
        name = "" if node is None else node.get(key, "").removeprefix("#")
        if (tag, name) not in self._by_id:
            raise ValueError(f"it has no <{tag}> '{name}'")
        return self._by_id[tag, name]

    def surfaces(self) -> Iterator[Surface]:
        unit = self._root.find("asset/unit")
        scale = 1.0 if unit is None else float(unit.get("meter", "1").replace(",", "."))
        scene = self._target("visual_scene", self._root.find("scene/instance_visual_scene"), "url")
        waiting = [(scene, np.diag([scale, scale, scale, 1.0]))]
        for node, outer in waiting:
            if len(waiting) > MOST_NODES / 10:
                raise ValueError("its nodes hold each other, or are too many")
            frame = outer @ _transform(node)
            waiting += [(child, frame) for child in node.findall("node")]
            waiting += [(self._target("node", own, "url"), frame) for own in node.findall("instance_node")]
            for instance in node.findall("instance_geometry"):
                bound = {own.get("symbol"): own for own in instance.iter("instance_material")}
                for symbol, surface in self._mesh(self._target("geometry", instance, "url")):
                    yield surface.moved(frame)._replace(colour=self._colour(bound.get(symbol)))

    def _colour(self, binding: Element | None) -> tuple[float, ...] | None:
        try:
            material = self._target("material", binding, "target")
            effect = self._target("effect", material.find("instance_effect"), "url")
            red, green, blue, *_ = (
                np.nan_to_num(_numbers(effect.find(".//diffuse/color"))).clip(0, 1).tolist()
            )
        except ValueError:  # it has a texture, or nothing
            return None
        return red, green, blue, 1.0

    def _mesh(self, geometry: Element) -> list[tuple[str | None, Surface]]:
        if geometry not in self._meshes:
            primitives = [own for own in geometry.findall("mesh/*") if own.tag in _PRIMITIVES]
            self._meshes[geometry] = [(own.get("material"), self._surface(own)) for own in primitives]
        return self._meshes[geometry]

    def _surface(self, primitive: Element) -> Surface:
        vertex = primitive.find("input[@semantic='VERTEX']")
        positions = self._target("vertices", vertex, "source").find("input[@semantic='POSITION']")
        assert vertex is not None
        if (source := self._target("source", positions, "source")) not in self._points:
            accessor = source.find("technique_common/accessor")
            width = 3 if accessor is None else int(accessor.get("stride", 3))
            self._points[source] = _numbers(source.find("float_array")).reshape(-1, width)[:, [0, 1, 2]]
        stride = 1 + max(int(own.get("offset", 0)) for own in primitive.findall("input"))
        lists = [_numbers(own, int)[int(vertex.get("offset", 0)) :: stride] for own in primitive.findall("p")]
        used, triangles = np.unique(_triangles(primitive, lists), return_inverse=True)
        return Surface(self._points[source][used], triangles.reshape(-1, 3))


def _triangles(primitive: Element, lists: list[Indices]) -> Indices:
    corners = np.concatenate([np.zeros(0, int), *lists])
    if primitive.tag == "triangles" or not len(corners):
        return corners.reshape(-1, 3)
    if primitive.tag == "polylist":
        return fans(corners, _numbers(primitive.find("vcount"), int))
    if primitive.tag != "tristrips":
        return fans(corners, np.array([len(own) for own in lists]))
    strips = [np.column_stack([own[:-2], own[1:-1], own[2:]]) for own in lists]
    for strip in strips:
        strip[1::2] = strip[1::2, ::-1]
    return np.concatenate(strips)
