"""`planarity`: whether the kinematics and the dynamics are planar, and what a 2D analysis would miss."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ...diagrams.applied_wrenches import Action, given_actions, inertia_term, joint_wrench
from ...diagrams.diagram_text import Finding, direction_text, listed, number, triple
from ...diagrams.screws import in_plane, shift
from ...diagrams.snapshot import Instant
from ...diagrams.unknown_wrenches import Unknown
from ...engine.layout.bearing_stiffness import SHORT
from ...errors import quoted
from ...kernels.dynamics.inverse_dynamics import weighted_wrench
from ...model import Model
from ...results.result import Result
from ...results.summary import Table
from ...spatial import Array, Vec
from ...spatial.subspaces import NOISE, complement
from ...spatial.vectors import as_vec, cross, norm, unit
from .motion_plane import IN_PLANE, Plane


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
    title: str = field()
    verdict: str = field()
    time: float
    kinematics: bool
    dynamics: bool
    normal: Vec | None
    reasons: list[Reason]
    missed: list[Missed]
    notes: list[str] = field()

    def tables(self) -> list[Table]:
        floor = 1e-9 * max((norm([*own.force, *own.moment]) for own in self.missed), default=0.0)
        missed = [
            [own.name, own.words, triple(own.force, floor), triple(own.moment, floor)] for own in self.missed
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
    instant = Instant(model, result, time)
    plane = Plane(instant)
    title, notes, normal = "Planar or not", list(instant.notes), plane.normal
    if normal is None:
        reasons = [Reason(body, "It does not keep to one plane with the others.") for body in plane.leaving]
        verdict = f"The motion is not planar, because of {quoted(plane.leaving)}. Analyse it in 3D."
        return Planarity(title, verdict, instant.time, False, False, None, reasons, [], notes)
    causes = [*_unbalances(plane, normal), *_loads_across(plane, normal)]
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
    return Planarity(title, verdict, instant.time, True, not causes, as_vec(normal), reasons, missed, notes)


def _on_body(plane: Plane, body: str, point: Array, wrench: Array) -> Array:
    wrenches = np.zeros((len(plane.space.bodies), 6))
    wrenches[plane.space.index[body]] = shift(point - plane.instant.origin) @ wrench
    return wrenches


def _unbalances(plane: Plane, normal: Array) -> Iterator[Cause]:
    for group in plane.groups:
        product, centre = plane.unbalance(group, normal), plane.centre_of(group)
        if product.any() and plane.turns(group, normal):
            terms = (action.wrench(centre) for body in group for action in inertia_term(plane.instant, body))
            present = (np.eye(6) - in_plane(normal)) @ sum(terms, np.zeros(6))
            couples = (np.append(np.zeros(3), unit(way)) for way in (product, cross(normal, product)))
            name = max(group, key=lambda body: plane.instant.bodies[body].mass)
            others = f" (with {quoted(body for body in group if body != name)})" * (len(group) > 1)
            text = (
                f"The normal is not a principal axis of it{others}: the product of inertia is "
                f"{number(norm(product))} kg m^2, so its angular momentum is not normal to the plane."
            )
            possible = [_on_body(plane, name, centre, couple) for couple in couples]
            yield Cause(Reason(name, text), _on_body(plane, name, centre, present), possible)


def _levels(plane: Plane, normal: Array) -> list[float]:
    """How far along the normal the joints, contacts and centres of mass lie."""
    centres = [plane.centre_of(g) for g in plane.groups if any(plane.instant.bodies[b].mass for b in g)]
    return [float(point @ normal) for point in (*centres, *(tie.point for tie in plane.ties))] or [0.0]


def _loads_across(plane: Plane, normal: Array) -> Iterator[Cause]:
    levels, length = _levels(plane, normal), plane.instant.length

    def across(action: Action) -> Array:
        """What is left of it once its force is laid into the nearest plane that holds a part."""
        level = normal @ action.point
        offset = 0.0 if action.kind == "weight" else level - np.clip(level, min(levels), max(levels))
        foot = action.point - offset * normal
        wrench = (np.eye(6) - in_plane(normal)) @ action.wrench(foot)
        is_planar = norm(wrench * plane.space.scale) <= IN_PLANE * (
            norm(action.force) + norm(action.moment) / length
        )
        return _on_body(plane, action.body, foot, wrench * (not is_planar))

    def owner(action: Action) -> str:
        return "gravity" if action.kind == "weight" else action.name

    present = given_actions(plane.instant)
    for name in dict.fromkeys(map(owner, plane.possible_loads)):
        own = [action for action in plane.possible_loads if owner(action) == name and across(action).any()]
        if own:
            now = sum(across(action) for action in present if owner(action) == name)
            is_across = any(abs(normal @ action.force) > IN_PLANE * norm(action.force) for action in own)
            how = "across the plane" if is_across else "beside the plane"
            how = how if any(any(action.force) for action in own) else "about an axis that is not the normal"
            text = f"It acts on {quoted(action.body for action in own)} {how}."
            yield Cause(Reason(name, text), np.asarray(now), [np.sum([across(a) for a in own], axis=0)])


def _weight(plane: Plane, unknown: Unknown) -> float:
    """What a unit of it counts in the solver's norm."""
    w, link = plane.instant.w, plane.space.tie_of[unknown].link
    force, moment = unknown.wrench[:3], unknown.wrench[3:]
    if link is None:
        return norm(np.append(force, moment / w.moment_arm))
    return norm(np.array(weighted_wrench(w, link.index, (*moment, *force), False)))


def _missed(plane: Plane, normal: Array, causes: list[Cause]) -> list[Missed]:
    """The least reactions that balance the causes, with moments weighed as the solver weighs them."""
    space, unknowns = plane.space, plane.constraints
    if not (causes and unknowns):
        return []
    # As in the solver, friction takes only what the joints cannot.
    sizes = np.array([_weight(plane, u) * (2e3 / SHORT if u.role == "friction" else 1) for u in unknowns])
    matrix = plane.matrix * [norm(space.scale * unknown.wrench) for unknown in unknowns] / sizes
    loads = [space.flat(np.sum([cause.present for cause in causes], axis=0))]
    loads += [unit(space.flat(wrenches)) for cause in causes for wrenches in cause.possible]
    values = np.linalg.lstsq(matrix, -np.transpose(loads), rcond=NOISE)[0] / sizes[:, None]
    wrenches: dict[Any, Array] = {}
    for unknown, own in zip(unknowns, values, strict=True):
        tie = space.tie_of[unknown]
        wrenches[tie] = wrenches.get(tie, 0.0) + np.outer(own, unknown.wrench)
    missed = []
    for tie, own in wrenches.items():
        possible = own[1:] * space.scale
        flat = possible @ in_plane(normal)
        parts = {
            "force along the normal": (possible - flat)[:, :3],
            "force in the plane": flat[:, :3],
            "tilting moment": (possible - flat)[:, 3:],
            "moment about the normal": flat[:, 3:],
        }
        if words := listed(word for word, part in parts.items() if norm(part) > IN_PLANE):
            # All that it carries out of the plane is missed, whatever the cause.
            now = tie.total + in_plane(normal) @ (own[0] - tie.total)
            missed.append(Missed(tie.name, words, as_vec(now[:3]), as_vec(now[3:])))
    return missed


def _notes(plane: Plane, normal: Array, missed: list[Missed]) -> Iterator[str]:
    instant, names = plane.instant, {own.name for own in missed}
    if plane.loose:
        yield (
            f"No constraint keeps {quoted(plane.loose)} in the plane. The motion is planar because it starts "
            "so and nothing pushes sideways; a disturbance may grow."
        )
    if closed := [tie.name for tie in plane.ties if tie.contact and not tie.contact.compliance]:
        yield f"This holds while {quoted(closed)} {'stay' if closed[1:] else 'stays'} closed."
    if (time := plane.leaves_at()) is not None:
        yield f"In this run the motion has left the plane by {time:.6g} s."
    if missed and complement(plane.matrix.T).size:
        yield "The joints are redundant, so the missed reactions are undetermined. The least set is shown."
    if rough := [tie.name for tie in plane.ties if tie.name in names and tie.state in ("sliding", "stuck")]:
        yield f"The friction of {quoted(rough)} can depend on the missed reactions, and so can the motion."
    levels = _levels(plane, normal)
    tilts = {link.name: norm(cross(normal, joint_wrench(instant, link)[3:])) for link in instant.links}
    if np.ptp(levels) > IN_PLANE * instant.length and tilts and not missed:
        worst = max(tilts, key=tilts.__getitem__)
        now = f": now up to {number(tilts[worst])} N m at '{worst}'" * (tilts[worst] > 1e-12)
        yield (
            f"The joints and centres of mass lie in parallel planes up to {1000 * np.ptp(levels):.4g} mm "
            f"apart. That can tilt the joints, which a 2D analysis does not show either{now}."
        )
