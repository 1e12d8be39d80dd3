"""One step of statics with contacts: the drives move a little, and Newton's method balances the rest.

Friction opposes each site's slip over the whole step. A step with damping is an implicit Euler step of a
creep against a drag in proportion to the masses, so parts set off the way that they would if let go.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ...engine.contact_points_at_rest import PointSet
from ...engine.contact_statics import NEAR, ContactStatics, Rest
from ...engine.failures import Failure
from ...spatial import Array, Mask
from ...spatial.subspaces import complement
from .contact_problem import MISFIT, ContactProblem, over_sites
from .pose_chart import TYPICAL_DEFLECTION, Chart
from .trust_region import TRUST_RADIUS

OVERSHOOT = 2.0  # of a creep that is shortened for a landing
MOST_ITERATIONS, MOST_LANDINGS = 25, 3
EARLIEST_LANDING = 0.02  # as a share of the step, which is shortened for an earlier one
# Sizes of Newton's last step, rad: at an equilibrium, and in a creep or where round-off stops the progress.
CONVERGED, ROUGHLY_CONVERGED = 1e-10, 1e-7
ROUGH_CREEP = 0.01  # as a share of the step, where Newton's method is slow
SLOW = 0.2  # a step that is a greater share of the one before calls for a new stiffness
# As shares of the mechanism's size: the overlap that is round-off, and the most that a new point may have.
NO_OVERLAP, SHALLOW = 1e-11, 1e-4
LEAST_STIFFNESS, FORCE_NOISE = 1e-7, 1e-11  # as shares of the typical work
LEAST_INERTIA = 1e-5  # as a share of the typical one; it gives massless parts some drag
SAME_FORCE = 1e-9  # as a share of the loads
TURNED_AWAY = 0.5  # the cosine of a normal's turn beyond which one part may have passed through another
OVERRUN = 0.01  # as a share of the mechanism's size: how far a point may be followed beyond its face
RETREAT = 0.3  # of a step that fails for no known reason
MARGIN = 0.8  # of the longest step


class Setback(Enum):
    LANDS = auto()  # an open site would be pressed in
    TOO_FAR = auto()
    UNBOUNDED = auto()  # no finite forces were found
    DIVERGES = auto()


class Rejection(Exception):
    """The step must be tried again, with this share of its length."""

    def __init__(self, setback: Setback, share: float = RETREAT, cause: Failure | None = None) -> None:
        self.setback, self.share, self.cause = setback, share, cause


@contextmanager
def _failing_as_rejection() -> Iterator[None]:
    try:
        yield
    except Failure as failure:  # as where a law has no value
        raise Rejection(Setback.DIVERGES, cause=failure) from None


class Step(NamedTuple):
    travel: Array  # of the free freedoms, over their scales
    points: PointSet  # those of its start, followed to its end
    forces: Array  # at those points
    imbalance: float


def holding_sites(statics: ContactStatics, at_limit_too: bool) -> Mask:
    """As last evaluated: the sites that bear a load and do not slide, or even if they are about to."""
    bounds = statics.coefficients * statics.normal_loads()
    sticks = at_limit_too | (np.linalg.norm(statics.forces, axis=1) < (1 - SAME_FORCE) * bounds)
    return np.where(statics.is_unilateral, statics.forces[:, 0] > 0, statics.rubs & sticks & (bounds > 0))


def free_mixes(statics: ContactStatics, rows: Array, holds: Mask) -> Array:
    """Orthonormal mixes of the coordinates that move none of the sites that hold."""
    held = rows[holds].reshape(3 * holds.sum(), rows.shape[2]) / statics.system.length
    return complement(np.linalg.qr(held, mode="r").T if held.size else held.T)


class ContactStepper:
    def __init__(self, statics: ContactStatics) -> None:
        self._statics, self._length = statics, statics.system.length
        self._stiffness: Array | None = None  # over all scaled freedoms; it is kept for as long as it serves
        self._evaluated = statics.points  # in the last iteration
        self._drag: Array | None = None  # the same for this step
        # What the convex model lacks of the stiffness. It matters where sliding raises the friction.
        self._left_out = np.zeros((0, 0))
        self._magnification, self._misfits = 1.0, np.zeros(len(statics.forces))  # of a probe

    def forget_stiffness(self) -> None:
        self._stiffness = None

    def take(
        self, start: Rest, time: float, distances: Mapping[int, float], damping: float, radius: float
    ) -> Step:
        """From `start`, which is the present rest, with no slide beyond `radius`. Raises Rejection."""
        statics = self._statics
        statics.time = time
        with _failing_as_rejection():
            step = self._land(start, distances, damping, radius)
            turns = (start.points.normal * step.points.normal).sum(axis=1)
            if (start.points.exists & ~(turns > TURNED_AWAY)).any():
                raise Rejection(Setback.TOO_FAR, 0.5)
            is_sound = statics.renew(step.points, 2 * radius * self._length)
            if (
                not is_sound
                or (statics.gaps(statics.points)[~statics.is_compliant] < -SHALLOW * self._length).any()
            ):
                raise Rejection(Setback.TOO_FAR, 0.5)
            moved = statics.size(statics.position - start.position)
            if min(statics.greatest_jump / self._length, moved) > OVERRUN:
                raise Rejection(Setback.TOO_FAR, 0.4)
        return step

    def _land(self, start: Rest, distances: Mapping[int, float], damping: float, radius: float) -> Step:
        """In a creep, open sites may close within the step. They slip only from then on."""
        statics, gaps, carried = (
            self._statics,
            self._statics.gaps(start.points),
            self._statics.site_slips.copy(),
        )
        for landings in itertools.count():
            step = self._balance(start, distances, damping, radius, aims=True)
            after = statics.gaps(step.points)
            if not len(pressed := np.flatnonzero(~statics.is_near & (after < -NEAR * self._length))):
                break
            shares = gaps[pressed] / (gaps[pressed] - after[pressed])
            if not damping or landings == MOST_LANDINGS or shares.min() < EARLIEST_LANDING:
                raise Rejection(
                    Setback.LANDS, float(shares.min()) * (OVERSHOOT if damping and not landings else 1)
                )
            for site, share in zip(pressed.tolist(), shares.tolist(), strict=True):
                own = statics.with_friction(site)
                statics.is_near[own], carried[own] = True, -share * statics.site_slips[own]
            statics.restore(start.pose)
            statics.forces, statics.site_slips = start.forces.copy(), carried.copy()
            statics.place()
        return step

    def probe(
        self, start: Rest, distances: Mapping[int, float], damping: float, radius: float, magnification: float
    ) -> None:
        """As `take`, for a move so short that the points stay the same, and that is solved enlarged."""
        statics, gaps = self._statics, self._statics.gaps(start.points)
        is_closed = ((start.forces[:, 0] > 0) | (gaps < MISFIT * self._length)) & ~statics.is_compliant
        self._magnification, self._misfits = (
            magnification,
            np.where(is_closed & statics.is_unilateral, gaps, 0.0),
        )
        try:
            with _failing_as_rejection():
                self._balance(start, distances, damping, radius, aims=False)
        finally:
            self._magnification, self._misfits = 1.0, np.zeros(len(gaps))

    def _require_short(self, travel: Array, radius: float) -> None:
        statics = self._statics
        radius = min(radius, statics.longest_travel() / self._length)
        excess = float(
            (abs(travel) / np.where(statics.scale == 1, min(TRUST_RADIUS, radius), radius)).max(initial=0)
        )
        if excess > 1:
            raise Rejection(Setback.TOO_FAR, MARGIN / excess)

    def _balance(
        self, start: Rest, distances: Mapping[int, float], damping: float, radius: float, aims: bool
    ) -> Step:
        statics, carried, self._drag = self._statics, self._statics.site_slips.copy(), None
        if statics.move_held(distances) < 1:
            raise Rejection(Setback.DIVERGES)
        travel, last, setbacks, is_slow = np.zeros(statics.count), np.inf, 0, False
        for _ in range(MOST_ITERATIONS):
            chart, before = Chart(statics), statics.forces.copy()
            with chart.held():
                change, imbalance, work = self._newton_step(chart, start, carried, travel, damping, is_slow)
            if aims and statics.size(change) > ROUGHLY_CONVERGED and statics.aim_rims(self._evaluated):
                continue
            size, travel = statics.size(change), travel + change / statics.scale
            self._require_short(travel, radius)
            self._require_short((statics.position + change - start.position) / statics.scale, 1.5 * radius)
            if size and statics.step(change) is None:
                raise Rejection(Setback.DIVERGES)
            # The linear problem leaves out how these forces curve, or follow from others.
            lagging = statics.is_compliant | statics.is_separation
            has_forces = (
                abs(statics.forces - before)[lagging].max(initial=0) <= SAME_FORCE * work / self._length
            )
            enough = ROUGHLY_CONVERGED if damping or size > 0.5 * last else CONVERGED
            if damping and size > SLOW * last:  # a creep need only lead towards the balance
                enough = max(enough, ROUGH_CREEP * abs(travel).max())
            if has_forces and size <= enough:
                statics.record()
                points = statics.present_points()
                statics.site_slips = carried + statics.slips_since(start, points)
                return Step(travel, points, statics.forces.copy(), imbalance)
            if size > SLOW * last and size > ROUGHLY_CONVERGED:
                self._stiffness, setbacks, is_slow = None, setbacks + (size > last), True
            if setbacks > 2:
                break
            last = size
        raise Rejection(Setback.DIVERGES)

    def _newton_step(
        self, chart: Chart, start: Rest, carried: Array, travel: Array, damping: float, is_slow: bool
    ) -> tuple[Array, float, float]:
        """Sets the forces. Returns the travels, the share of the loads that causes them, and their work."""
        statics, length, near = self._statics, self._length, np.flatnonzero(self._statics.is_near)
        force, points = chart.force(), statics.present_points()
        self._evaluated = points
        rows, terms, loads = (
            statics.rows(points, chart.motions),
            statics.load_terms(near),
            statics.normal_loads(),
        )
        offsets = carried + statics.slips_since(start, points)
        gaps, scaled = statics.gaps(points) - self._misfits, length / self._magnification
        offsets[statics.is_unilateral, 0] = (gaps + np.clip(-gaps, 0, NO_OVERLAP * scaled))[
            statics.is_unilateral
        ]
        if not np.isfinite(offsets[near]).all():
            raise Rejection(Setback.TOO_FAR)
        work = max(statics.usual_work, abs(statics.forces).max() * length) or 1.0
        unit = work / length  # of force
        free = free_mixes(statics, rows, holding_sites(statics, False))
        stiffness, force = self._convex_model(chart, force, free, work, travel, damping)
        softness, depths = self._soft_laws(unit)
        offsets[:, 0] += depths
        is_mesh = statics.is_separation
        known = (statics.forces * is_mesh[:, None])[near] / unit
        least = LEAST_STIFFNESS * (1 - 1 / self._magnification)
        problem = ContactProblem(
            stiffness / (work * self._magnification) + least * np.eye(len(force)),
            (force - np.einsum("si,sij->j", statics.forces[near], rows[near])) / work,
            rows[near] / length,
            offsets[near] / scaled,
            softness[near] * unit / scaled,
            statics.is_unilateral[near],
            statics.coefficients[near],
            statics.preloads[near] / unit,
            terms._replace(free=terms.free / unit + over_sites(terms.response, known)),
        )
        if (found := problem.solve(statics.forces[near] / unit - known)) is None:
            raise Rejection(Setback.UNBOUNDED)
        if is_slow and len(near) and self._magnification == 1:
            found = replace(problem, stiffness=(stiffness + self._left_out) / work).refine(*found) or found
        step, statics.forces[near] = found[0] / self._magnification, unit * found[1]
        statics.forces[is_mesh, 0] = loads[is_mesh]
        scale = work + TYPICAL_DEFLECTION * abs(stiffness).max(initial=0.0)
        return chart.motions @ step, float(np.linalg.norm(stiffness @ step) / scale), work

    def _soft_laws(self, usual_force: float) -> tuple[Array, Array]:
        """For each site, depth = the second + the first * force, near its present force."""
        statics = self._statics
        softness, depths = np.zeros((2, len(statics.forces)))
        stiffness, _, exponent = statics.compliances[statics.is_compliant].T
        forces = statics.forces[statics.is_compliant, 0]
        touch = np.where(forces > 0, forces, usual_force)  # Hertz's law has no slope at zero
        slopes = softness[statics.is_compliant] = (touch / stiffness) ** (1 / exponent) / (exponent * touch)
        depths[statics.is_compliant] = (forces / stiffness) ** (1 / exponent) - slopes * forces
        return softness, depths

    def _convex_model(
        self, chart: Chart, force: Array, free: Array, work: float, travel: Array, damping: float
    ) -> tuple[Array, Array]:
        """A positive stiffness, and the force less the drag and less what is too small to move anything.

        The stiffness is the true one in the `free` mixes, if that is positive. The sites hold the others.
        """
        statics, basis = self._statics, chart.motions / self._statics.scale[:, None]
        if not chart.count:
            self._left_out = np.zeros((0, 0))
            return self._left_out, force
        mass, least_acceleration = chart.mass_matrix(), statics.least_acceleration
        if self._stiffness is None:
            self._stiffness = basis @ chart.stiffness(force) @ basis.T
        true = basis.T @ (self._stiffness + self._stiffness.T) @ basis / 2
        self._left_out = basis.T @ self._stiffness @ basis
        stiffness, floor = np.zeros_like(true), LEAST_STIFFNESS * work
        for mixes in (complement(free), free):
            sizes, directions = np.linalg.eigh(mixes.T @ true @ mixes)
            directions = mixes @ directions
            stiffness += directions * np.maximum(abs(sizes), floor) @ directions.T
            self._left_out -= directions * sizes @ directions.T
        if damping:
            inertia = mass / statics.usual_inertia + LEAST_INERTIA * np.eye(chart.count)
            if self._drag is None:  # it outweighs a negative stiffness, so that the step goes downhill
                drag = damping * work * inertia + directions * (abs(sizes) - sizes) @ directions.T
                self._drag = basis @ drag @ basis.T
            return stiffness + damping * work * inertia, force - basis.T @ self._drag @ travel
        pushes = directions.T @ force
        least = least_acceleration * (directions * (mass @ directions)).sum(axis=0) + FORCE_NOISE * work
        is_neutral = (abs(sizes) < np.maximum(floor, least)) & (abs(pushes) < least)
        return stiffness, force - directions @ (pushes * is_neutral)
