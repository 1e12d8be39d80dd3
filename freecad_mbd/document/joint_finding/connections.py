"""Reads the fits between two rigid groups of parts, taken by themselves. Lengths are in m."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...spatial import Array
from ...spatial.vectors import cross, norms
from ..measuring.bearings import PLAY
from .connection import LIKELY, LONG_TRAVEL, PLAUSIBLE, RIGID, SURE, Connection
from .fits import EXACT, Fit, is_across, is_parallel, off_line, play_for
from .flat_connections import on_flats, room_along, touching
from .part_names import is_named_screw, is_named_servo, is_named_slider
from .part_surfaces import PartSurfaces

_TIGHT = 0.05  # of the radius; a pin that is larger than its hole by more than this stands for a thread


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
    return on_flats(kinds["flat"], kinds["butt"], first)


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


class _Stretch(NamedTuple):
    """A set of bearings on one axis. The lengths are those of a Connection."""

    middle: Array
    engaged: float
    travel: float
    spare: float

    @classmethod
    def of(cls, line: list[Fit]) -> _Stretch:
        point, axis = line[0].centre, line[0].axis
        engaged = np.array([fit.engaged(point, axis) for fit in line])
        low, high = float(engaged.min()), float(engaged.max())
        longer = max(
            (np.array([fit.surfaces[side].span(point, axis) for fit in line]) for side in (0, 1)), key=np.ptp
        )
        ends = low - float(longer.min()), float(longer.max()) - high
        return cls(point + axis * (low + high) / 2, high - low, sum(ends), min(ends))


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
    if others and all(is_named_screw(slot.parts[0].name) for slot in slots):
        return Connection(RIGID, fit, point, along, "Screws clamp it through slots.", PLAUSIBLE)
    if not others:
        reason = f"A pin of {millimetres(2 * pin.radius)} runs in a straight slot."
        return Connection("pin_slot", fit, point, along, reason, LIKELY, axis2=pin.axis)
    if all(is_across(slot.surfaces[1].axis, along) for slot in others):
        return Connection("prismatic", fit, point, along, "Several pins run in parallel slots.", LIKELY)
    return Connection(RIGID, fit, point, along, "Pins sit in slots that cross.", PLAUSIBLE)


def _on_several_axes(lines: list[list[Fit]], flats: list[Fit], first: list[PartSurfaces]) -> Connection:
    fit, (point, length, _, _) = lines[0][0], _Stretch.of(lines[0])
    if horn := _on_a_horn([fit for line in lines for fit in line]):
        return horn
    rods = [line for line in lines if line[0].kind == "pin"]
    if len(rods) > 1 and all(is_parallel(line[0].axis, fit.axis) and line[0].gap > -EXACT for line in rods):
        *_, travel, spare = min(map(_Stretch.of, rods), key=lambda stretch: stretch.travel)
        # What sits at the rods' ends holds them.
        is_midway = spare > 2 * fit.radius and not _shoulders(touching(flats), fit.axis, first)
        is_named = any(is_named_slider(part.name) for part in fit.parts) and not is_named_screw(
            fit.parts[0].name
        )
        if travel > LONG_TRAVEL * fit.radius and (is_midway or (is_named and travel > length)):
            reason = f"It runs on {len(rods)} parallel rods."
            return Connection("prismatic", fit, point, fit.axis, reason, LIKELY, travel=travel)
    reason = f"They share {len(lines)} {'bolts or pins' if len(rods) > 1 else 'holes, as if bolted'}."
    # Empty holes that are far apart may line up by chance.
    is_apart = not rods and min(line[0].gap for line in lines) > PLAY
    return Connection(RIGID, fit, point, fit.axis, reason, LIKELY, engaged=length, is_touch=is_apart)


def _on_a_horn(bolts: list[Fit]) -> Connection | None:
    """A servo is drawn as one solid with its horn: a low disc, in which all these bolts sit."""
    for servo in [part for part in bolts[0].parts if is_named_servo(part.name)]:
        for disc in servo.cylinders.items:
            on_disc = [
                bolt
                for bolt in bolts
                if servo in bolt.parts
                and is_parallel(bolt.axis, disc.axis)
                and off_line(bolt.centre, disc.centre, disc.axis) + bolt.radius < disc.radius
            ]
            if not disc.hollow and disc.length < disc.radius and len(on_disc) == len(bolts):
                side = bolts[0].parts.index(servo)
                fit = Fit("horn", (servo, bolts[0].parts[1 - side]), (disc, bolts[0].surfaces[1 - side]), 0.0)
                reason = "It is bolted to the horn of a servo that is drawn as one solid."
                return Connection("revolute", fit, disc.centre, disc.axis, reason, PLAUSIBLE)
    return None


def _on_one_axis(line: list[Fit], flats: list[Fit], first: list[PartSurfaces]) -> Connection:
    fit, (point, length, travel, spare) = line[0], _Stretch.of(line)
    axis, size = fit.axis, millimetres(2 * fit.radius)
    shoulders = _shoulders(flats, axis, first)
    hinge = Connection("revolute", fit, point, axis, "", SURE, shoulders=shoulders, engaged=length)
    sides = touching([flat for flat in flats if is_across(flat.axis, axis)])
    if fit.kind == "holes":
        if len(sides) > 1 and shoulders:
            return replace(hinge, type=RIGID, reason="They share a hole, and faces keep them from turning.")
        reason = f"Holes of {size} are in line, for a pin that is not drawn."
        return replace(hinge, reason=reason, confidence=LIKELY if shoulders else PLAUSIBLE)
    if fit.gap < -EXACT:
        reason = f"A pin is pressed or screwed into a smaller hole of {size}."
        return replace(
            hinge, type=RIGID, reason=reason, confidence=LIKELY, is_tight=-fit.gap < _TIGHT * fit.radius
        )
    hinge = replace(hinge, travel=travel, spare=spare, slide=axis if shoulders < 2 else None)
    # Faces that touch further out are a stop that the hinge is drawn against.
    if keys := [side for side in sides if off_line(side.patch, point, axis).min() < 1.5 * fit.radius]:
        reason, travel = f"A shaft of {size} is keyed in its bore.", min(travel, room_along(keys, axis))
        return replace(hinge, type=RIGID, reason=reason, confidence=LIKELY, travel=travel, is_keyed=True)
    if fit.gap > play_for(fit.radius) + EXACT:
        return replace(hinge, reason="They are the rings of a rolling bearing.", slide=None, travel=0.0)
    where = f"{len(line)} bores in line" if len(line) > 1 else "a bore"
    play = f" with {millimetres(2 * fit.gap)} of play" if fit.gap > EXACT else ""
    held = ("", ", against a shoulder", ", between shoulders")[shoulders]
    reason = f"A pin of {size} sits in {where}{play}{held}."
    return replace(hinge, reason=reason, confidence=SURE if shoulders else LIKELY)
