"""`free_body`: a body or a group cut free at an instant, with all that acts on it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..errors import quoted
from ..model import Model
from ..render.body_shapes import Outline
from ..render.svg_canvas import SMALL
from ..results.result import Result
from ..results.summary import Table
from ..spatial import Array, Vec
from ..spatial.vectors import as_vec, norm
from .applied_wrenches import Action, contact_actions, given_actions, inertia_term, joint_actions
from .diagram_text import Finding, number, triple
from .free_body_figure import FreeBodyFigure
from .free_body_shapes import Scene, scene_of
from .interaction_count import body_names
from .snapshot import Instant

MOST_MASSES = 4  # a group with more has one weight and one inertia term
BALANCED = 1e-6
KINDS = ("weight", "applied", "drive", "joint", "contact", "inertia")


@dataclass(frozen=True)
class FreeBody(Finding):
    """`residual` is the sum of the forces, and that of the moments about `centre`, the centre of mass.

    `error` is their size as a share of the largest term.
    """

    title: str = field()
    verdict: str = field()
    bodies: list[str]
    time: float
    index: int
    centre: Vec
    loads: list[Action]
    residual: tuple[Vec, Vec]
    error: float
    notes: list[str] = field()
    _length: float = field(repr=False)  # what makes moments comparable with forces
    _floor: float = field(repr=False)  # the force that is round-off
    _scene: Scene = field(repr=False, compare=False)

    @property
    def balanced(self) -> bool:
        return self.error <= BALANCED

    def tables(self) -> list[Table]:
        floors = [self._floor] * 3 + [self._floor * self._length] * 3
        names = [f"{load}.{axis}" for load in ("force", "moment") for axis in "xyz"]

        def cells(values: Iterable[float], stars: Iterable[str] = ()) -> list[str]:
            entries = zip(values, floors, names, strict=True)
            return [number(value, floor) + "*" * (name in stars) for value, floor, name in entries]

        def about_centre(action: Action) -> list[str]:
            arm = np.abs(np.subtract(action.point, self.centre)) > 1e-9 * self._length
            stars = set(action.undetermined)
            for i, j, k in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
                if (arm[j] and names[k] in stars) or (arm[k] and names[j] in stars):
                    stars.add(names[3 + i])
            return cells(action.wrench(self.centre), stars)

        rows = []
        for action in self.loads:
            couple = cells([*action.force, *action.moment], action.undetermined)[3:]
            place = triple(action.point, 1e-9 * self._length)
            text = "" if couple == ["0"] * 3 else f"({', '.join(couple)})"
            rows.append([action.label, place, text, *about_centre(action)])
        rows.append(["Sum", "", "", *cells([*self.residual[0], *self.residual[1]])])
        headings = [
            "Load",
            "At, m",
            "Couple, N m",
            *(f"F{a}, N" for a in "xyz"),
            *(f"M{a}, N m" for a in "xyz"),
        ]
        centre = triple(self.centre, 1e-9 * self._length)
        return [(f"Forces, and whole moments about the centre {centre} m", headings, rows)]

    def svg(self, theme: str = "light", background: bool = False) -> str:
        floors = self._floor, self._floor * self._length
        figure = FreeBodyFigure(self._scene, self.loads, self.centre, floors, theme)
        figure.draw(self.title)
        if not self.balanced:
            figure.canvas.caption([self.verdict], "drive", SMALL, gap=3)
        return figure.canvas.svg(self.title, background)

    def to_json(self) -> dict[str, Any]:
        return {
            "bodies": self.bodies,
            "time": self.time,
            "centre": list(self.centre),
            "loads": [action.to_json() for action in self.loads],
            "residual": {"force": list(self.residual[0]), "moment": list(self.residual[1])},
            "error": self.error,
            "balanced": self.balanced,
            "verdict": self.verdict,
            "notes": self.notes,
        }


def free_body(
    model: Model,
    result: Result | None,
    bodies: str | Iterable[str],
    time: float = 0.0,
    *,
    outlines: Mapping[str, Outline] | None = None,
) -> FreeBody:
    """All forces, couples and inertia terms on some bodies, in the sample of `result` nearest to `time`.

    With no result, the model is solved up to that very time. `outlines` gives bodies their shapes in
    the drawing: for each an array of triangles or a list of polylines, in m, in the drawn pose.
    """
    instant = Instant(model, result, time)
    instant.require_solved()
    names = body_names(model, bodies)
    states = [instant.bodies[name] for name in names]
    masses = [state.mass for state in states]
    every = list(_actions(instant, names))
    loads = [action for action in every if action.source not in names]
    points = [state.point for state in states] if any(masses) else [a.point for a in loads or every]
    centre = np.average(points or [states[0].point], axis=0, weights=masses if any(masses) else None)
    if np.count_nonzero(masses) > MOST_MASSES:
        loads = _lumped(loads, centre)
    loads.sort(key=lambda action: KINDS.index(action.kind))

    scale = np.repeat([1.0, 1 / instant.length], 3)
    residual = sum((action.wrench(centre) for action in loads), np.zeros(6))
    largest = max((norm(scale * action.wrench(centre)) for action in every), default=0.0)
    # A body that carries nothing has only the round-off of the others' loads.
    usual = max(
        state.mass * (norm(state.acceleration) + norm(model.gravity) + norm(state.spin) ** 2 * instant.length)
        for state in instant.bodies.values()
    )
    error = norm(scale * residual) / (max(largest, 1e-6 * usual) or 1.0)
    verdict = f"The loads and inertia terms sum to zero, within {error:.1g} of the largest."
    if instant.result.analysis == "static":
        verdict = verdict.replace(" and inertia terms", "")
    if error > BALANCED:
        verdict = f"The loads and inertia terms do not sum to zero: {error:.2g} of the largest is left."
    return FreeBody(
        title=f"Free body of {quoted(names, 4)} at {instant.time:.6g} s",
        verdict=verdict,
        bodies=names,
        time=instant.time,
        index=instant.index,
        centre=as_vec(centre),
        loads=loads,
        residual=(as_vec(residual[:3]), as_vec(residual[3:])),
        error=error,
        notes=[*instant.notes, *_notes(instant, loads, error)],
        _length=instant.length,
        _floor=max(1e-9 * largest, 1e-12 * usual),
        _scene=scene_of(instant, names, every, outlines),
    )


def _actions(instant: Instant, names: list[str]) -> Iterator[Action]:
    actions = given_actions(instant)
    for link in instant.links:
        if link.first in names or link.second in names:
            actions += joint_actions(instant, link)
    for contact in instant.model.contacts:
        if contact.body in names or contact.other in names:
            actions += contact_actions(instant, contact)
    actions += [action for name in names for action in inertia_term(instant, name)]
    return (action for action in actions if action.body in names)


def _lumped(loads: list[Action], centre: Array) -> list[Action]:
    lumped = [action for action in loads if action.kind not in ("weight", "inertia") or action.source]
    for kind in ("weight", "inertia"):
        if own := [action for action in loads if action.kind == kind and not action.source]:
            wrench = np.sum([action.wrench(centre) for action in own], axis=0)
            vectors = as_vec(centre), as_vec(wrench[:3]), as_vec(wrench[3:] * (kind == "inertia"))
            lumped.append(Action(kind, kind.capitalize(), kind, own[0].body, "", *vectors))
    return lumped


def _notes(instant: Instant, loads: list[Action], error: float) -> Iterator[str]:
    if any(action.kind == "inertia" for action in loads):
        yield "An inertia term is the force -m a through the centre of mass, with the couple -dH/dt."
    if any(action.undetermined for action in loads):
        yield "* Statics does not determine this value; it is shared as by equally stiff bearings."
    if error > BALANCED:
        if instant.result.analysis == "kinematic":
            yield "A kinematic run does not report what holds idle spins still. Run it as dynamic."
        yield "Check that the result is of this very model, and that the pose is not singular."
