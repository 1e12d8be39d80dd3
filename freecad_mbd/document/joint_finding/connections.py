"""What the fits between two rigid groups of parts allow, taken by themselves. Lengths are in m."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from ...spatial import Array
from ...spatial.vectors import cross, norms
from ..measuring.bearings import PLAY
from .fits import EXACT, Fit, is_across, is_parallel, off_line, play_for
from .part_surfaces import PartSurfaces

RIGID = "rigid"
SURE, LIKELY, PLAUSIBLE, DOUBTFUL = 0.95, 0.8, 0.6, 0.3
_LONG_TRAVEL = 4.0  # in radii: a pin with more room than this is a guide rod


@dataclass(frozen=True, eq=False)
class Connection:
    """`type` is RIGID or that of a joint. `fit` is the one that it is tied to."""

    type: str
    fit: Fit
    point: Array
    axis: Array
    reason: str
    confidence: float
    axis2: Array | None = None  # of a pin in a slot
    # If it may be meant to slide: the room for that, the direction, and how many ways a shoulder stops it.
    travel: float = 0.0
    slide: Array | None = None
    shoulders: int = 0
    engaged: float = 0.0  # the length from the first bearing to the last
    is_touch: bool = False  # the parts only touch, which those that rub on each other do as well

    @property
    def parts(self) -> tuple[PartSurfaces, PartSurfaces]:
        return self.fit.parts

    @property
    def has_long_travel(self) -> bool:
        is_free = self.fit.kind == "pin" and not self.shoulders
        return is_free and self.travel > max(self.engaged, _LONG_TRAVEL * self.fit.radius)


def millimetres(length: float) -> str:
    return f"{length * 1000:.3g} mm"


def connection_of(fits: list[Fit], first: list[PartSurfaces]) -> Connection | None:
    """`first` holds the parts of one of the two groups."""
    kinds = {kind: [fit for fit in fits if fit.kind == kind] for kind in ("ball", "slot", "flat", "butt")}
    lines = coaxial_sets([fit for fit in fits if fit.kind in ("pin", "holes")])
    pinned = [line for line in lines if line[0].kind == "pin"]
    if kinds["ball"] and len(pinned) < 2:
        return _on_balls(kinds["ball"])
    if kinds["slot"] and not pinned and len(lines) < 2:
        return _in_slots(kinds["slot"])
    # One pair of empty holes may line up by chance, as those for a locking pin do.
    if len(lines) > 2 or (len(lines) == 2 and len(pinned) != 1):
        return _on_several_axes(lines, kinds["flat"], first)
    if lines:
        return _on_one_axis(lines[0], kinds["flat"], first)
    return _on_flats(kinds["flat"], kinds["butt"], first)


def coaxial_sets(fits: list[Fit]) -> list[list[Fit]]:
    """The round fits by their axes. The tightest pins come first, in each set and among the sets."""
    lines: list[list[Fit]] = []
    for fit in sorted(fits, key=lambda fit: (fit.kind != "pin", round(abs(fit.gap) / EXACT), -fit.radius)):
        line = next((line for line in lines if fit.is_on(line[0].centre, line[0].axis)), None)
        if line is None:
            lines.append([fit])
        elif fit.kind == line[0].kind:
            line.append(fit)
    return lines


def _stretch(line: list[Fit]) -> tuple[Array, float, float]:
    """The middle of a set of bearings, their length from end to end, and the room that they have to slide."""
    point, axis = line[0].centre, line[0].axis
    engaged = np.array([fit.engaged(point, axis) for fit in line])
    length = float(np.ptp(engaged))
    longest = max(float(np.ptp([fit.surfaces[side].span(point, axis) for fit in line])) for side in (0, 1))
    return point + axis * (engaged.min() + engaged.max()) / 2, length, longest - length


def _touching(flats: list[Fit]) -> list[Fit]:
    return [fit for fit in flats if fit.gap <= PLAY + EXACT and len(fit.patch)]


def _shoulders(flats: list[Fit], axis: Array, first: list[PartSurfaces]) -> int:
    """How many ways along an axis flat faces stop the motion."""
    facing = [fit for fit in flats if is_parallel(fit.axis, axis)]
    return sum(
        any(len(fit.patch) for fit in facing if way * fit.normal_from(first) @ axis > 0) for way in (1, -1)
    )


def _on_balls(balls: list[Fit]) -> Connection:
    fit = balls[0]
    reason = f"A ball of {millimetres(2 * fit.radius)} sits in a socket."
    others = [ball.centre for ball in balls if math.dist(ball.centre, fit.centre) > play_for(fit.radius)]
    if not others:
        return Connection("spherical", fit, fit.centre, fit.axis, reason, SURE)
    axis = (others[0] - fit.centre) / math.dist(others[0], fit.centre)
    if off_line(np.array(others), fit.centre, axis).max() > play_for(fit.radius):
        return Connection(RIGID, fit, fit.centre, axis, "Three or more balls sit in sockets.", LIKELY)
    return Connection("revolute", fit, fit.centre, axis, "Two balls in sockets make a hinge.", LIKELY)


def _in_slots(slots: list[Fit]) -> Connection:
    fit = slots[0]
    pin, wall = fit.surfaces
    along = cross(pin.axis, wall.axis)
    along /= norms(along)
    point = pin.centre + pin.axis * np.clip(
        (wall.centre - pin.centre) @ pin.axis, -pin.length / 2, pin.length / 2
    )
    others = [slot for slot in slots if not slot.is_on(pin.centre, pin.axis)]
    if not others:
        reason = f"A pin of {millimetres(2 * pin.radius)} runs in a straight slot."
        return Connection("pin_slot", fit, point, along, reason, LIKELY, axis2=pin.axis)
    if all(is_across(slot.surfaces[1].axis, along) for slot in others):
        return Connection("prismatic", fit, point, along, "Several pins run in parallel slots.", LIKELY)
    return Connection(RIGID, fit, point, along, "Pins sit in slots that cross.", PLAUSIBLE)


def _on_several_axes(lines: list[list[Fit]], flats: list[Fit], first: list[PartSurfaces]) -> Connection:
    fit, (point, length, _) = lines[0][0], _stretch(lines[0])
    rods = [line for line in lines if line[0].kind == "pin"]
    if len(rods) > 1 and all(is_parallel(line[0].axis, fit.axis) and line[0].gap > -EXACT for line in rods):
        travel = min(_stretch(line)[2] for line in rods)
        if travel > _LONG_TRAVEL * fit.radius and not _shoulders(_touching(flats), fit.axis, first):
            reason = f"It runs on {len(rods)} parallel rods."
            return Connection("prismatic", fit, point, fit.axis, reason, LIKELY, travel=travel)
    reason = f"They share {len(lines)} {'bolts or pins' if len(rods) > 1 else 'holes, as if bolted'}."
    # Empty holes that are far apart may line up by chance.
    is_apart = not rods and min(line[0].gap for line in lines) > PLAY
    return Connection(RIGID, fit, point, fit.axis, reason, LIKELY, engaged=length, is_touch=is_apart)


def _on_one_axis(line: list[Fit], flats: list[Fit], first: list[PartSurfaces]) -> Connection:
    fit, (point, length, travel) = line[0], _stretch(line)
    axis, size = fit.axis, millimetres(2 * fit.radius)
    shoulders = _shoulders(flats, axis, first)
    hinge = Connection("revolute", fit, point, axis, "", SURE, shoulders=shoulders, engaged=length)
    sides = _touching([flat for flat in flats if is_across(flat.axis, axis)])
    if fit.kind == "holes":
        if len(sides) > 1 and shoulders:
            return replace(hinge, type=RIGID, reason="They share a hole, and faces keep them from turning.")
        reason = f"Holes of {size} are in line, for a pin that is not drawn."
        return replace(hinge, reason=reason, confidence=LIKELY if shoulders else PLAUSIBLE)
    if fit.gap < -EXACT:
        reason = f"A pin is pressed or screwed into a smaller hole of {size}."
        return replace(hinge, type=RIGID, reason=reason, confidence=LIKELY)
    hinge = replace(hinge, travel=travel, slide=axis if shoulders < 2 else None)
    # Faces that touch further out are a stop that the hinge is drawn against.
    if any(off_line(side.patch, point, axis).min() < 1.5 * fit.radius for side in sides):
        return replace(
            hinge, type=RIGID, reason=f"A shaft of {size} is keyed in its bore.", confidence=LIKELY
        )
    where = f"{len(line)} bores in line" if len(line) > 1 else "a bore"
    play = f" with {millimetres(2 * fit.gap)} of play" if fit.gap > EXACT else ""
    held = ("", ", against a shoulder", ", between shoulders")[shoulders]
    reason = f"A pin of {size} sits in {where}{play}{held}."
    return replace(hinge, reason=reason, confidence=SURE if shoulders else LIKELY)


def room_along(flats: list[Fit], direction: Array) -> float:
    """How much longer one side's faces are than the other's, on the pair where that is most."""
    lengths = np.array([[np.ptp(face.sides() @ direction) for face in fit.surfaces] for fit in flats])
    return float(np.ptp(lengths, axis=1).max())


def _on_flats(flats: list[Fit], butts: list[Fit], first: list[PartSurfaces]) -> Connection | None:
    if not (flats := _touching(flats)):
        return None
    fit = max(
        flats, key=lambda fit: float(np.linalg.det(np.cov(fit.patch.T, bias=True) + EXACT**2 * np.eye(3)))
    )
    point, normals = fit.patch.mean(0), np.array([flat.normal_from(first) for flat in flats])
    glued = Connection(RIGID, fit, point, fit.axis, "Flat faces lie on each other.", PLAUSIBLE, is_touch=True)
    other = next((normal for normal in normals if not is_parallel(normal, fit.axis)), None)
    if other is None:
        for butt in butts:
            if is_parallel(butt.axis, fit.axis) and any(face.hollow for face in butt.surfaces):
                reason = "Round faces lie on each other about one axis."
                return Connection(
                    "revolute", butt, _stretch([butt])[0], butt.axis, reason, PLAUSIBLE, is_touch=True
                )
        return glued
    along = cross(fit.axis, other)
    along /= norms(along)
    if not all(is_across(normal, along) for normal in normals):
        return replace(glued, reason="Flat faces hold it in a corner or a pocket.")
    travel = room_along(flats, along)
    if travel < PLAY:
        return glued
    # Faces enclose a slider if some two of them look more away from each other than a right angle.
    if (normals @ normals.T).min() < -0.1:
        reason = f"{len(flats)} pairs of flat faces enclose it, and leave one direction free."
        return Connection("prismatic", fit, point, along, reason, LIKELY, travel=travel)
    return replace(glued, reason="It lies on two flat faces, along their corner.", slide=along, travel=travel)
