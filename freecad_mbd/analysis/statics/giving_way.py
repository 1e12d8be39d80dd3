"""Telling, by name, how parts give way while they creep: they slide, roll, topple or fall."""

from __future__ import annotations

import math

import numpy as np

from ...engine.contact_points_at_rest import PointSet, slips_between
from ...engine.contact_statics import ContactStatics, Rest
from ...engine.failures import Failure
from ...spatial.subspaces import span
from .contact_step import Step

TOPPLED = 0.2  # rad: a loose part that lay flat, and has tipped this far with nothing to hold it
NOTABLE = 0.02  # rad, or that share of the mechanism's size: a shorter creep only takes up play
LEAST_SLIDE = 0.01  # as a share of a step: a point that slips less rolls or pivots


class Collapse:
    """Follows one creep from its `start`."""

    def __init__(self, statics: ContactStatics, start: Rest) -> None:
        self._statics, self._start, self._end = statics, start, start.points
        self._names = {index: name for name, index in statics.system.topology.bodies.items()}
        model = statics.system.model
        jointed = {name for joint in model.joints for name in joint.bodies}
        self._loose = [index for index, name in self._names.items() if index and name not in jointed]
        self._flat: dict[
            int, tuple[PointSet, int]
        ] = {}  # for a contact that has lain flat: when, and one pair
        self._ways: dict[
            int, tuple[str, str]
        ] = {}  # for a body: how it last moved on a contact, and on which
        self._is_borne: set[int] = set()

    def distance(self) -> float:
        return self._statics.size(self._statics.position - self._start.position)

    def _contact(self, pair: int) -> str:
        return self._statics.system.model.contacts[self._statics.pair_contact[pair]].name

    def _motions(self, start: PointSet, end: PointSet) -> list[float]:
        """How far each body has moved, in rad and sizes of the mechanism."""
        turns = np.linalg.norm(end.R_WB - start.R_WB, axis=(1, 2)) / math.sqrt(2)
        shifts = np.linalg.norm(end.p_WB - start.p_WB, axis=1) / self._statics.system.length
        return (turns + shifts)[: len(self._names)].tolist()

    def follow(self, before: Rest, step: Step) -> None:
        """Take note of a step. Raises Failure if a part topples."""
        statics, length, self._end = self._statics, self._statics.system.length, step.points
        old, motions = before.points, self._motions(before.points, step.points)
        slips = np.linalg.norm(slips_between(old, step.points), axis=1) / length
        self._is_borne = set()
        touches = statics.gaps(old)[statics.normal_sites] <= NOTABLE**3 * length
        for pair in np.flatnonzero(touches & (step.forces[statics.normal_sites, 0] > 0)).tolist():
            body = max(old.bodies[pair].tolist(), key=motions.__getitem__)
            self._is_borne.add(body)
            self._ways[body] = (
                "slides" if slips[pair] > LEAST_SLIDE * motions[body] else "rolls",
                self._contact(pair),
            )
        for contact in set(statics.pair_contact[touches].tolist()) - set(self._flat):
            pairs = np.flatnonzero(touches & (statics.pair_contact == contact))
            is_plane = span(old.normal[pairs].T).shape[1] == 1
            if is_plane and span((old.position[pairs] - old.position[pairs[0]]).T / length).shape[1] > 1:
                self._flat[contact] = old, int(pairs[0])
        for points, pair in self._flat.values():
            self._require_upright(points, pair)

    def _require_upright(self, flat: PointSet, pair: int) -> None:
        bodies = flat.bodies[pair].tolist()
        normal = flat.frame[pair, 0]
        normals = [self._end.R_WB[body] @ flat.R_WB[body].T @ normal for body in bodies]
        body = min(bodies, key=lambda body: normals[bodies.index(body)] @ normal)
        has_slid = self._ways.get(body, ("rolls",))[0] == "slides"
        if body in self._loose and normals[0] @ normals[1] < math.cos(TOPPLED):
            way = "slides off" if has_slid else "topples on"
            raise self._failure(f"'{self._names[body]}' {way} contact '{self._contact(pair)}'")

    def _what_happens(self) -> str:
        motions = self._motions(self._start.points, self._end)
        body = int(np.argmax(motions))
        name = f"'{self._names[body]}'"
        if body not in self._ways:
            return f"{name} falls" if body in self._loose else f"{name} moves"
        verb, contact = self._ways[body]
        return f"{name} {verb} {'on' if body in self._is_borne else 'off'} contact '{contact}'"

    def _failure(self, what: str) -> Failure:
        return Failure(
            f"There is no equilibrium at {self._statics.time:.6g} s: {what}. Hold it with a joint, a further "
            "contact or more friction, or follow it with a dynamic run."
        )

    def runaway(self) -> Failure:
        return self._failure(f"{self._what_happens()}, and nothing stops it")

    def warning(self) -> str:
        """Empty unless parts have gone some way on their contacts, or lost their hold during the run."""
        if self.distance() < NOTABLE or not (self._ways or self._start.time):
            return ""
        return (
            f"At times nothing holds the parts where they are: {self._what_happens()}. They are taken to "
            "creep, without inertia, to the first pose that holds; let go, they would run on further."
        )
