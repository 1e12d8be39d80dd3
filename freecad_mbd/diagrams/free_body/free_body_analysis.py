"""`free_body`: a body or a group cut free at an instant, with all that acts on it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...analysis.kinetostatics.body_loads import (
    COMPONENTS,
    BodyLoad,
    contact_loads,
    given_loads,
    inertia_term,
    joint_loads,
    load_at,
)
from ...analysis.kinetostatics.findings import UNDETERMINED_NOTE, Finding, five_figures
from ...analysis.kinetostatics.snapshot import Snapshot, body_names
from ...errors import quoted
from ...model import Model
from ...render.body_shapes import Outline
from ...render.svg_canvas import SMALL
from ...results.result import Result
from ...results.summary import Table
from ...spatial import Array, Vec
from ...spatial.twists import ANGULAR, LINEAR
from ...spatial.vectors import as_vec, norm
from ...units.formatting import DisplayUnits, format_vector
from .free_body_figure import FreeBodyFigure
from .free_body_scene import Scene, scene_of

MOST_MASSES = 4  # a group with more has one weight and one inertia term
BALANCED = 1e-6  # the largest `error` that passes
ROUND_OFF = 1e-9  # of the largest load, or of the size of the mechanism
LEAST_LOAD = 1e-6  # the share of the mechanism's usual load that counts as the least on any body
KINDS = ("weight", "applied", "drive", "joint", "contact", "inertia")


@dataclass(frozen=True)
class FreeBody(Finding):
    """`residual` is the sum of the forces, and that of the moments about `centre`, the centre of mass.

    `error` is their size as a share of the largest term.
    """

    bodies: list[str]
    time: float
    index: int
    centre: Vec
    loads: list[BodyLoad]
    residual: tuple[Vec, Vec]
    error: float
    _length: float = field(repr=False)  # what makes moments comparable with forces
    _floor: float = field(repr=False)  # the force that is round-off
    _scene: Scene = field(repr=False, compare=False)
    _units: DisplayUnits = field(repr=False, compare=False)

    @property
    def balanced(self) -> bool:
        return self.error <= BALANCED

    def tables(self) -> list[Table]:
        floors = [self._floor] * 3 + [self._floor * self._length] * 3
        (length, to_length), (force, to_force), (moment, to_moment) = map(self._units.of, ("m", "N", "N m"))
        factors = [to_force] * 3 + [to_moment] * 3

        def place(point: Vec) -> str:
            return format_vector(to_length * np.array(point), floor=to_length * ROUND_OFF * self._length)

        def cells(values: Iterable[float], stars: Iterable[str] = ()) -> list[str]:
            entries = zip(
                np.multiply(factors, list(values)), np.multiply(factors, floors), COMPONENTS, strict=True
            )
            return [five_figures(value, floor) + "*" * (name in stars) for value, floor, name in entries]

        def about_centre(load: BodyLoad) -> list[str]:
            arm = np.abs(np.subtract(load.point, self.centre)) > ROUND_OFF * self._length
            stars = set(load.undetermined)
            for i, j, k in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
                if (arm[j] and COMPONENTS[k] in stars) or (arm[k] and COMPONENTS[j] in stars):
                    stars.add(COMPONENTS[3 + i])
            return cells(np.roll(load.wrench(self.centre), 3), stars)  # the force first

        rows = []
        for load in self.loads:
            couple = cells([*load.force, *load.moment], load.undetermined)[3:]
            text = "" if couple == ["0"] * 3 else f"({', '.join(couple)})"
            rows.append([load.label, place(load.point), text, *about_centre(load)])
        rows.append(["Sum", "", "", *cells([*self.residual[0], *self.residual[1]])])
        headings = [
            "Load",
            f"At, {length}",
            f"Couple, {moment}",
            *(f"F{a}, {force}" for a in "xyz"),
            *(f"M{a}, {moment}" for a in "xyz"),
        ]
        return [(f"Forces, and whole moments about the centre {place(self.centre)} {length}", headings, rows)]

    def svg(self, theme: str = "light", background: bool = False) -> str:
        floors = self._floor, self._floor * self._length
        figure = FreeBodyFigure(self._scene, self.loads, self.centre, floors, theme, self._units)
        figure.draw(self.title)
        if not self.balanced:
            figure.canvas.caption([self.verdict], "drive", SMALL, gap=3)
        return figure.canvas.svg(self.title, background)

    def to_json(self) -> dict[str, Any]:
        return {
            "bodies": self.bodies,
            "time": self.time,
            "centre": list(self.centre),
            "loads": [load.to_json() for load in self.loads],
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
    units: Mapping[str, str] | DisplayUnits | None = None,
) -> FreeBody:
    """All forces, couples and inertia terms on some bodies, in the sample of `result` nearest to `time`.

    With no result, the model is solved up to that very time. `outlines` gives bodies their shapes in
    the drawing: for each an array of triangles or a list of polylines, in m, in the drawn pose.
    `units`, such as {"N": "lbf"}, are those of the table and the drawing. The loads stay in SI.
    """
    snapshot = Snapshot(model, result, time, deforms=True)
    snapshot.require_solved()
    names = body_names(model, bodies)
    masses = [snapshot.bodies[name].mass for name in names]
    every = list(_all_loads(snapshot, names))
    loads = [load for load in every if load.source not in names]
    centre = snapshot.mass_properties(names)[0]
    if every and not any(masses):
        centre = np.mean([load.point for load in loads or every], axis=0)
    if np.count_nonzero(masses) > MOST_MASSES:
        loads = _with_resultants(loads, centre)
    loads.sort(key=lambda load: KINDS.index(load.kind))

    scale = snapshot.wrench_scale
    residual = sum((load.wrench(centre) for load in loads), np.zeros(6))
    largest = max((norm(scale * load.wrench(centre)) for load in every), default=0.0)
    # A body that carries nothing has only the round-off of the others' loads.
    usual = max(
        state.mass
        * (
            norm(state.acceleration)
            + norm(model.gravity)
            + norm(state.angular_velocity) ** 2 * snapshot.length
        )
        for state in snapshot.bodies.values()
    )
    error = norm(scale * residual) / (max(largest, LEAST_LOAD * usual) or 1.0)
    terms = "loads" if snapshot.analysis == "static" else "loads and inertia terms"
    verdict = f"The {terms} sum to zero, within {error:.1g} of the largest."
    if error > BALANCED:
        verdict = f"The loads and inertia terms do not sum to zero: {error:.2g} of the largest is left."
    return FreeBody(
        title=f"Free body of {quoted(names, 4)} at {snapshot.time:.6g} s",
        verdict=verdict,
        bodies=names,
        time=snapshot.time,
        index=snapshot.index,
        centre=as_vec(centre),
        loads=loads,
        residual=(as_vec(residual[LINEAR]), as_vec(residual[ANGULAR])),
        error=error,
        notes=[*snapshot.notes, *_notes(snapshot, loads, error)],
        _length=snapshot.length,
        _floor=max(ROUND_OFF * largest, BALANCED * LEAST_LOAD * usual),
        _scene=scene_of(snapshot, names, every, outlines),
        _units=units if isinstance(units, DisplayUnits) else DisplayUnits(units),
    )


def _all_loads(snapshot: Snapshot, names: list[str]) -> Iterator[BodyLoad]:
    loads, owner = given_loads(snapshot), snapshot.owner
    for link in snapshot.links:
        if owner(link.first) in names or owner(link.second) in names:
            loads += joint_loads(snapshot, link)
    for contact in snapshot.model.contacts:
        if owner(contact.body) in names or owner(contact.other) in names:
            loads += contact_loads(snapshot, contact)
    loads += [load for name in names for load in inertia_term(snapshot, name)]
    loads = [replace(load, body=owner(load.body), source=owner(load.source)) for load in loads]
    return (load for load in loads if load.body in names)


def _with_resultants(loads: list[BodyLoad], centre: Array) -> list[BodyLoad]:
    """The loads with one weight and one inertia term for all the bodies."""
    kept = [load for load in loads if not load.is_body_force]
    for kind in ("weight", "inertia"):
        if own := [load for load in loads if load.kind == kind and load.is_body_force]:
            wrench = np.sum([load.wrench(centre) for load in own], axis=0)
            wrench[ANGULAR] *= kind == "inertia"  # weights have no moment about the centre of mass
            kept.append(load_at(kind, kind.capitalize(), kind, own[0].body, "", centre, wrench))
    return kept


def _notes(snapshot: Snapshot, loads: list[BodyLoad], error: float) -> Iterator[str]:
    if any(load.kind == "inertia" for load in loads):
        yield "An inertia term is the force -m a through the centre of mass, with the couple -dH/dt."
    if any(load.undetermined for load in loads):
        yield UNDETERMINED_NOTE
    if error > BALANCED:
        if snapshot.analysis == "kinematic":
            yield "A kinematic run does not report what holds idle spins still. Run it as dynamic."
        yield "Check that the result is of this very model, and that the pose is not singular."
