"""`planarity`: whether the kinematics and the dynamics are planar, and what a 2D analysis would miss."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...engine.layout.bearing_stiffness import SHORT
from ...errors import listed, quoted
from ...model import Model
from ...model.couplings import Toothed
from ...results.result import Result
from ...results.summary import Table
from ...spatial import Array, Vec
from ...spatial.planes import IN_PLANE
from ...spatial.subspaces import NOISE, complement
from ...spatial.twists import ANGULAR, LINEAR, planar_projection, wrench_shift
from ...spatial.vectors import as_vec, cross, norm, unit
from ...units.formatting import format_quantity, format_vector
from ..kinetostatics.body_loads import BodyLoad, given_loads, inertia_term
from ..kinetostatics.findings import Finding, direction_text, five_figures
from ..kinetostatics.pair_wrenches import KinematicPair
from ..kinetostatics.snapshot import Snapshot
from .motion_plane import MotionPlane, by_cause

TITLE = "Planar or not"
LEAST_MOMENT = 1e-12  # N m: a smaller tilt is not quoted
FRICTION_PENALTY = 2e3 / SHORT  # so that, as in the solver, friction takes only what the joints cannot
ROUND_OFF = 1e-9  # of the largest load


class Reason(NamedTuple):
    """What a body or a load does against planarity."""

    name: str
    text: str


class Missed(NamedTuple):
    """The part of a joint's or contact's load that a 2D analysis lacks, in world axes, N and N m."""

    name: str
    words: str
    force: Vec
    moment: Vec


@dataclass(frozen=True)
class Planarity(Finding):
    time: float
    kinematics: bool
    dynamics: bool
    normal: Vec | None
    reasons: list[Reason]
    missed: list[Missed]

    def tables(self) -> list[Table]:
        floor = ROUND_OFF * max((norm([*own.force, *own.moment]) for own in self.missed), default=0.0)
        missed = [
            [
                own.name,
                own.words,
                format_vector(own.force, floor=floor),
                format_vector(own.moment, floor=floor),
            ]
            for own in self.missed
        ]
        tables = [
            ("What is not planar", ["Of", "Why"], [list(reason) for reason in self.reasons]),
            (
                f"Reactions that a 2D analysis would miss, at {self.time:.6g} s",
                ["At", "Missed", "Force, N", "Moment, N m"],
                missed,
            ),
        ]
        return [table for table in tables if table[2]]

    def to_json(self) -> dict[str, Any]:
        return {
            "time": self.time,
            "kinematics": self.kinematics,
            "dynamics": self.dynamics,
            "normal": self.normal and list(self.normal),
            "verdict": self.verdict,
            "reasons": [reason._asdict() for reason in self.reasons],
            "missed": [
                own._asdict() | {"force": list(own.force), "moment": list(own.moment)} for own in self.missed
            ],
            "notes": self.notes,
        }


class Cause(NamedTuple):
    """By body, its wrenches about the origin: as they are now, and some that span all that they can be."""

    reason: Reason
    present: Array
    possible: list[Array]


def planarity(model: Model, result: Result | None = None, time: float = 0.0) -> Planarity:
    """Whether a model's motion is planar, and its dynamics too, with the contacts as they are at `time`."""
    snapshot = Snapshot(model, result, time)
    plane = MotionPlane(snapshot)
    notes, normal = list(snapshot.notes), plane.normal
    if normal is None:
        reasons = [Reason(body, "It does not keep to one plane with the others.") for body in plane.leaving]
        verdict = f"The motion is not planar, because of {quoted(plane.leaving)}. Analyse it in 3D."
        return Planarity(
            snapshot.time, False, False, None, reasons, [], title=TITLE, verdict=verdict, notes=notes
        )
    causes = [*_unbalances(plane, normal), *_loads_across(plane, normal), *_thrusts(plane, normal)]
    missed = _missed(plane, normal, causes)
    motion = "The motion is planar" if plane.moves else "Nothing moves, so the kinematics is planar"
    verdict = f"{motion}, with the normal {direction_text(normal)}, and so is the dynamics."
    if causes:
        verdict = (
            f"{motion}, with the normal {direction_text(normal)}, but the dynamics is not, because of "
            f"{quoted(cause.reason.name for cause in causes)}."
        )
        if missed:
            verdict += f" A 2D analysis would miss reactions at {quoted(own.name for own in missed)}."
    notes += _notes(plane, normal, missed)
    reasons = [cause.reason for cause in causes]
    findings = True, not causes, as_vec(normal), reasons, missed
    return Planarity(snapshot.time, *findings, title=TITLE, verdict=verdict, notes=notes)


def _on_body(plane: MotionPlane, body: str, point: Array, wrench: Array) -> Array:
    wrenches = np.zeros((len(plane.balance.bodies), 6))
    wrenches[plane.balance.index[body]] = wrench_shift(point - plane.snapshot.origin) @ wrench
    return wrenches


def _unbalances(plane: MotionPlane, normal: Array) -> Iterator[Cause]:
    for group in plane.groups:
        product, centre = plane.unbalance(group, normal), plane.snapshot.mass_properties(group)[0]
        if product.any() and plane.turns(group, normal):
            terms = (load.wrench(centre) for body in group for load in inertia_term(plane.snapshot, body))
            present = (np.eye(6) - planar_projection(normal)) @ sum(terms, np.zeros(6))
            couples = (np.append(unit(way), np.zeros(3)) for way in (product, cross(normal, product)))
            name = max(group, key=lambda body: plane.snapshot.bodies[body].mass)
            others = f" (with {quoted(body for body in group if body != name)})" * (len(group) > 1)
            text = (
                f"The normal is not a principal axis of it{others}: the product of inertia is "
                f"{five_figures(norm(product))} kg m^2, so its angular momentum is not normal to the plane."
            )
            possible = [_on_body(plane, name, centre, couple) for couple in couples]
            yield Cause(Reason(name, text), _on_body(plane, name, centre, present), possible)


def _levels(plane: MotionPlane, normal: Array) -> list[float]:
    """How far along the normal the joints, contacts and centres of mass lie."""
    centres = [
        plane.snapshot.mass_properties(g)[0]
        for g in plane.groups
        if any(plane.snapshot.bodies[b].mass for b in g)
    ]
    return [float(point @ normal) for point in (*centres, *(pair.point for pair in plane.pairs))] or [0.0]


def _loads_across(plane: MotionPlane, normal: Array) -> Iterator[Cause]:
    levels, length = _levels(plane, normal), plane.snapshot.length

    def across(load: BodyLoad) -> Array:
        """What is left of it once its force is laid into the nearest plane that holds a part."""
        level = normal @ load.point
        offset = 0.0 if load.kind == "weight" else level - np.clip(level, min(levels), max(levels))
        foot = load.point - offset * normal
        wrench = (np.eye(6) - planar_projection(normal)) @ load.wrench(foot)
        is_planar = norm(wrench * plane.balance.scale) <= IN_PLANE * (
            norm(load.force) + norm(load.moment) / length
        )
        return _on_body(plane, load.body, foot, wrench * (not is_planar))

    present = by_cause(given_loads(plane.snapshot))
    for name, loads in by_cause(plane.possible_loads).items():
        if own := [load for load in loads if across(load).any()]:
            now = sum(map(across, present[name]))
            is_across = any(abs(normal @ load.force) > IN_PLANE * norm(load.force) for load in own)
            how = "across the plane" if is_across else "beside the plane"
            how = how if any(any(load.force) for load in own) else "about an axis that is not the normal"
            text = f"It acts on {quoted(load.body for load in own)} {how}."
            yield Cause(
                Reason(name or "gravity", text), np.asarray(now), [np.sum([across(a) for a in own], axis=0)]
            )


def _thrusts(plane: MotionPlane, normal: Array) -> Iterator[Cause]:
    """Helical teeth turn in the plane, but push across it."""
    outside, scale = np.eye(6) - planar_projection(normal), plane.balance.scale
    for pair in plane.pairs:
        if pair.link and isinstance(pair.link.element, Toothed) and not pair.inlet:
            wrenches = [unknown.wrench for unknown in pair.unknowns if unknown.role in ("reaction", "stop")]
            thrusts = [
                outside @ w for w in wrenches if norm(outside @ (scale * w)) > IN_PLANE * norm(scale * w)
            ]
            if thrusts:
                present, *possible = (plane.balance.across(pair, w) for w in (outside @ pair.total, *thrusts))
                yield Cause(Reason(pair.name, "Its teeth push across the plane."), present, possible)


def _missed(plane: MotionPlane, normal: Array, causes: list[Cause]) -> list[Missed]:
    """The least reactions that balance the causes, with moments weighed as the solver weighs them."""
    balance, unknowns = plane.balance, plane.constraints
    if not (causes and unknowns):
        return []
    sizes = np.array(
        [plane.snapshot.state.reaction_norm(balance.pair_of[u].link, u.wrench) for u in unknowns]
    )
    sizes *= [FRICTION_PENALTY if unknown.role == "friction" else 1 for unknown in unknowns]
    matrix = plane.matrix * [norm(balance.scale * unknown.wrench) for unknown in unknowns] / sizes
    loads = [balance.flat(np.sum([cause.present for cause in causes], axis=0))]
    loads += [unit(balance.flat(wrenches)) for cause in causes for wrenches in cause.possible]
    values = np.linalg.lstsq(matrix, -np.transpose(loads), rcond=NOISE)[0] / sizes[:, None]
    wrenches: dict[KinematicPair, Array] = {}
    for unknown, own in zip(unknowns, values, strict=True):
        pair = balance.pair_of[unknown]
        wrenches[pair] = wrenches.get(pair, 0.0) + np.outer(own, unknown.wrench)
    missed = []
    for pair, own in wrenches.items():
        possible = own[1:] * balance.scale
        flat = possible @ planar_projection(normal)
        parts = {
            "force along the normal": (possible - flat)[:, LINEAR],
            "force in the plane": flat[:, LINEAR],
            "tilting moment": (possible - flat)[:, ANGULAR],
            "moment about the normal": flat[:, ANGULAR],
        }
        if words := listed(word for word, part in parts.items() if norm(part) > IN_PLANE):
            # All that it carries out of the plane is missed, whatever the cause.
            now = pair.total + planar_projection(normal) @ (own[0] - pair.total)
            missed.append(Missed(pair.name, words, as_vec(now[LINEAR]), as_vec(now[ANGULAR])))
    return missed


def _notes(plane: MotionPlane, normal: Array, missed: list[Missed]) -> Iterator[str]:
    snapshot, names = plane.snapshot, {own.name for own in missed}
    if plane.loose:
        yield (
            f"No constraint keeps {quoted(plane.loose)} in the plane. The motion is planar because it starts "
            "so and nothing pushes sideways; a disturbance may grow."
        )
    if closed := [pair.name for pair in plane.pairs if pair.contact and not pair.is_compliant]:
        yield f"This holds while {quoted(closed)} {'stay' if closed[1:] else 'stays'} closed."
    if (time := plane.leaves_at()) is not None:
        yield f"In this run the motion has left the plane by {time:.6g} s."
    if missed and complement(plane.matrix.T).size:
        yield "The joints are redundant, so the missed reactions are undetermined. The least set is shown."
    if rough := [
        pair.name
        for pair in plane.pairs
        if pair.name in names and pair.is_sliding is not None and not pair.is_compliant
    ]:
        yield f"The friction of {quoted(rough)} can depend on the missed reactions, and so can the motion."
    levels = _levels(plane, normal)
    tilts = {
        link.name: norm(cross(normal, snapshot.state.joint_wrench(link)[ANGULAR])) for link in snapshot.links
    }
    if np.ptp(levels) > IN_PLANE * snapshot.length and tilts and not missed:
        worst = max(tilts, key=tilts.__getitem__)
        now = f": now up to {five_figures(tilts[worst])} N m at '{worst}'" * (tilts[worst] > LEAST_MOMENT)
        yield (
            f"The joints and centres of mass lie in parallel planes up to "
            f"{format_quantity(np.ptp(levels), 'm')} apart. That can tilt the joints, "
            f"which a 2D analysis does not show either{now}."
        )
