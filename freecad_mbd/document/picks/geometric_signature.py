"""The geometric signature of a picked element, and matching it in an edited shape by geometry alone."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...model.parameters import Flag, Number, Point, Record, Several, Text, Vector, declare
from ...spatial import Array, Mask, Vec
from ...spatial.vec3 import ZERO
from ..geometry.brep import ELEMENT_LISTS, element_type, sub_shape
from ..geometry.element_geometry import Geometry, are_parallel, shape_geometry
from ..internal_units import metres
from ..session import Part

NEAR = 1e-7  # m
SPLITTABLE = ("plane", "cylinder", "line")  # their pieces have other centres than the whole
_DIAMETERS_OFF = 2  # how far something round may move, and still be itself with another radius

Elements = dict[str, Geometry]  # by names such as "Face3"


@dataclass(frozen=True)
class Signature(Record):
    """An element as it was when it was picked, in the own axes of its part or Body.

    Its peers are the other elements of its kind, and its rivals those of them that were parallel to it.
    """

    noun = "pick"
    label: str = declare(Text(may_be_empty=True), "The label of the object that was picked.")
    element: str = declare(Text(may_be_empty=True), "Such as Face3; empty for a whole object.", "")
    kind: str = declare(Text(), "The kind of its geometry.", "object")
    centre: Vec = declare(Point(), "Its centre.", ZERO)
    axis: Vec = declare(Vector(), "Its axis, way or outward normal.", (0.0, 0.0, 1.0))
    radius: float = declare(Number("m"), "Its radius.", 0.0)
    reach: float = declare(Number("m"), "Half of its diagonal.", 0.0)
    counts: tuple[float, ...] = declare(Several(Number()), "The shape's vertices, edges and faces.", ())
    peers: tuple[float, ...] | None = declare(
        Several(Number()), "A checksum of the place of each peer, unless there were too many.", None
    )
    rivals: tuple[float, ...] = declare(Several(Number()), "The centre and radius of each rival.", ())
    origin: str = declare(Text(may_be_empty=True), "What made it or its faces, and their names there.", "")
    rival_origins: tuple[float, ...] = declare(Several(Number()), "A checksum of each rival's origin.", ())
    traced_by: str = declare(
        Text(may_be_empty=True), "The version of FreeCAD, if its origin is one that lasts through edits.", ""
    )
    is_named: bool = declare(Flag(), "FreeCAD has a lasting name for it.", False)
    is_on_part: bool = declare(Flag(), "It was a finished part, or one had something of its faces.", True)

    @property
    def title(self) -> str:
        return f"{self.element} of '{self.label}'" if self.element else f"'{self.label}'"

    @property
    def place(self) -> Array:
        return np.array([*self.centre, self.radius])

    @cached_property
    def rival_places(self) -> Array:
        return np.reshape(self.rivals[: len(self.rivals) // 4 * 4], (-1, 4))


def signature_of(element: Part.Shape) -> Signature:
    geometry = shape_geometry(element)
    return Signature(
        label="",
        kind=geometry.kind,
        centre=tuple(geometry.frame[:3, 3]),
        axis=tuple(geometry.frame[:3, 2]),
        radius=geometry.radius,
        reach=metres(element.BoundBox.DiagonalLength) / 2,
    )


def counts_of(shape: Part.Shape) -> tuple[int, ...]:
    return tuple(0 if shape.isNull() else shape.countElement(kind) for kind in ELEMENT_LISTS)


def geometry_of(shape: Part.Shape, element: str) -> Geometry | None:
    found = sub_shape(shape, element) if element and "?" not in element else None
    return None if found is None else shape_geometry(found)


def elements_of(shape: Part.Shape, like: str, *kinds: str) -> Iterator[tuple[str, Geometry]]:
    stem = element_type(like)
    for number, element in enumerate(getattr(shape, ELEMENT_LISTS.get(stem, "Faces")), start=1):
        if (geometry := shape_geometry(element)).kind in kinds:
            yield f"{stem}{number}", geometry


def place_of(geometry: Geometry) -> Array:
    """Its centre and its radius."""
    return np.append(geometry.frame[:3, 3], geometry.radius)


def checksum(geometry: Geometry) -> int:
    return zlib.crc32((np.round(place_of(geometry), 6) + 0.0).astype("<f8").tobytes())


def is_parallel(geometry: Geometry, signature: Signature) -> bool:
    if signature.kind in ("point", "sphere"):
        return True
    axis = geometry.frame[:3, 2]
    is_opposed = signature.kind == "plane" and axis @ signature.axis < 0
    return are_parallel(axis, signature.axis) and not is_opposed


def matches(geometry: Geometry, signature: Signature) -> bool:
    return bool(abs(place_of(geometry) - signature.place).max() < NEAR and is_parallel(geometry, signature))


def offset_from(arms: Array, signature: Signature) -> Array:
    """The distance from the signature's plane, axis or centre of points at `arms` from its centre."""
    if signature.kind == "plane":
        return abs(arms @ signature.axis)
    return np.linalg.norm(arms if signature.kind == "sphere" else np.cross(arms, signature.axis), axis=-1)


def shares_surface(places: Array, signature: Signature) -> Mask:
    """Which places of parallel elements are on the signature's plane, cylinder or line."""
    return (offset_from(places[..., :3] - signature.centre, signature) < NEAR) & (
        abs(places[..., 3] - signature.radius) < NEAR
    )


def is_among(place: Array, places: Array) -> bool:
    return bool((abs(places - place).max(axis=1) < NEAR).any())


def fragments(candidates: Elements, signature: Signature) -> Elements:
    """The candidates on the signature's plane, cylinder or line near its place, but for unchanged rivals."""
    return {
        name: geometry
        for name, geometry in candidates.items()
        if signature.kind in SPLITTABLE
        and np.linalg.norm(geometry.frame[:3, 3] - signature.centre) < signature.reach
        and shares_surface(place_of(geometry), signature)
        and is_parallel(geometry, signature)
        and not is_among(place_of(geometry), signature.rival_places)
    }


def first_if_concentric(elements: Elements) -> str:
    """The name of the first, if they all have one centre, as the halves of a bore do; else ""."""
    centres = [geometry.frame[:3, 3] for geometry in elements.values()]
    return next(iter(elements)) if centres and np.ptp(centres, axis=0).max() < NEAR else ""


def find_unmoved(candidates: Elements, signature: Signature) -> str:
    return next((name for name, geometry in candidates.items() if matches(geometry, signature)), "")


def find_remnant(candidates: Elements, signature: Signature) -> str:
    """The element itself, or else the one that is left of it after its ends or borders have changed."""
    return find_unmoved(candidates, signature) or first_if_concentric(fragments(candidates, signature))


def find_moved(candidates: Elements, signature: Signature) -> str:
    """The element's new name in a shape that has only changed its sizes; "" if that is ambiguous.

    What lies where a peer did is taken to be that peer.
    """
    assert signature.peers is not None
    new = {
        name: geometry for name, geometry in candidates.items() if checksum(geometry) not in signature.peers
    }
    if (name := first_if_concentric(new)) and np.ptp([geometry.radius for geometry in new.values()]) < NEAR:
        return name if _may_become(place_of(new[name]), signature) else ""
    names, now = _parallel_places(candidates, signature)
    before = _distinct(np.vstack([signature.place, signature.rival_places]))
    left = np.array([place for place in before if not is_among(place, now)]).reshape(-1, 4)
    arrived = _distinct(np.array([place for place in now if not is_among(place, before)]).reshape(-1, 4))
    if not 0 < len(left) == len(arrived):
        return ""
    if np.allclose(np.sort(left[:, 3]), np.sort(arrived[:, 3]), rtol=0, atol=NEAR):
        left, arrived = (places[abs(places[:, 3] - signature.radius) < NEAR] for places in (left, arrived))
    place = _partner(left, arrived, signature)
    if place is None or not _may_become(place, signature):
        return ""
    return names[int(np.argmin(abs(now - place).max(axis=1)))]


def may_have_shifted(candidates: Elements, signature: Signature) -> bool:
    """Whether the element at the signature's place may be its neighbour, in a row that has shifted."""
    before, now = (
        np.vstack([signature.place, signature.rival_places]),
        _parallel_places(candidates, signature)[1],
    )
    if len(before) != len(now) or all(is_among(place, now) for place in before):
        return False
    for step in (
        signature.place - signature.rival_places[abs(signature.rival_places[:, 3] - signature.radius) < NEAR]
    ):
        first, last = signature.place - step, signature.place + step
        while is_among(first, before) and is_among(first, now) and abs(step).max() > 2 * NEAR:
            first = first - step
        while is_among(last, before) and is_among(last, now) and abs(step).max() > 2 * NEAR:
            last = last + step
        if is_among(first, before) and not is_among(first, now) and is_among(last, now):
            return True
    return False


def _parallel_places(candidates: Elements, signature: Signature) -> tuple[list[str], Array]:
    names = [name for name, geometry in candidates.items() if is_parallel(geometry, signature)]
    return names, np.array([place_of(candidates[name]) for name in names]).reshape(-1, 4)


def _distinct(places: Array) -> Array:
    return places[[not is_among(place, places[:i]) for i, place in enumerate(places)]].reshape(-1, 4)


def _may_become(place: Array, signature: Signature) -> bool:
    """Whether the element can have moved to a place. A distant hole of another size may be a new one."""
    is_near = offset_from(place[:3] - signature.centre, signature) < _DIAMETERS_OFF * (
        place[3] + signature.radius
    )
    return bool(is_near or abs(place[3] - signature.radius) < NEAR)


def _partner(left: Array, arrived: Array, signature: Signature) -> Array | None:
    """The new place that corresponds to the first of the old ones, which is the signature's."""
    shifted = left + (arrived.mean(axis=0) - left.mean(axis=0))
    if all(is_among(place, arrived) for place in shifted):
        return shifted[0]
    # Corners, walls and the steps of a shaft keep their order; holes can pass each other.
    if not signature.radius or (offset_from(left[:, :3] - signature.centre, signature) < NEAR).all():
        old, new = _ranks(left[:, :3]), _ranks(arrived[:, :3])
        if sorted(old) == sorted(new) and old.count(old[0]) == 1:
            return arrived[new.index(old[0])]
    distances = np.linalg.norm(left[:, None] - arrived, axis=2)
    nearest = distances.argmin(axis=1)
    is_clear = all(
        (distances[i] < distances[i, j] + NEAR).sum() == (distances[:, j] < distances[i, j] + NEAR).sum() == 1
        for i, j in enumerate(nearest)
    )
    return arrived[nearest[0]] if is_clear else None


def _ranks(points: Array) -> list[tuple[int, ...]]:
    """For each point, how many lie below it along each axis."""
    return [tuple(row) for row in (points[:, None] > points + NEAR).sum(axis=1).tolist()]
