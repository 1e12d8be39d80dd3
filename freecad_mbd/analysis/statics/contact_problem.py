"""The linear problem of one iteration: a step x and forces f, under Signorini's and Coulomb's laws.

    stiffness @ x = force + rows' f,    travel = offsets + rows @ x

A unilateral site's travel is its gap, and another's is its slip. The method is the augmented Lagrangian: each
round takes f as the projection of (the last f - penalty * travel) onto the forces that the site can bear.
Sites that repeat each other thus change their forces as equal springs would. All is dimensionless.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...engine.contact_statics import LoadTerms
from ...spatial import Array, Mask

LEAST_PENALTY, MOST_PENALTY, PENALTY_GROWTH = 1e2, 1e7, 30.0
STIFFER = 1e3  # how far the penalty must exceed the stiffness
MOST_ROUNDS, MOST_DESCENTS, MOST_COUPLED_STEPS = 60, 50, 6
# Of a travel that should be zero. Sites that repeat each other may disagree by the second.
PRECISION, MISFIT = 1e-13, 1e-8
FORCE_PRECISION, ROUND_OFF = 1e-12, 2e-15
UNBOUNDED = 1e6  # a force that exceeds the loads by this factor
RELAXATION = 0.4  # of the friction bounds, where they and the step cannot be found together
_IDENTITY = np.eye(3)


# These three stand in for numpy's general functions, whose overhead would be most of a step's time.
def over_sites(response: Array, forces: Array) -> Array:
    """The sum over the last two axes, which are the sites and their three directions."""
    return response.reshape(*response.shape[:2], forces.size) @ forces.ravel()


def _flat(rows: Array) -> Array:
    return rows.reshape(3 * len(rows), rows.shape[2])


def _lengths(vectors: Array) -> Array:
    return np.sqrt((vectors * vectors).sum(axis=1))


class Response(NamedTuple):
    forces: Array
    slopes: Array  # (sites, 3, 3): how each force falls with its travel
    ways: Array  # how it grows with its bound


@dataclass
class ContactProblem:
    stiffness: Array  # symmetric and positive definite
    force: Array
    rows: Array  # (sites, 3, coordinates)
    offsets: Array
    softness: Array  # how the gap of a compliant site grows with its force
    is_unilateral: Mask
    coefficients: Array
    preloads: Array
    terms: LoadTerms

    def solve(self, forces: Array) -> tuple[Array, Array] | None:
        """The step and the forces, from those of the last iteration. None if no finite forces were found."""
        stiffest = float(abs(self.stiffness).max(initial=0.0))
        most, step, error = MOST_PENALTY + STIFFER * stiffest, np.zeros(len(self.force)), np.inf
        if not len(forces):
            return np.linalg.solve(self.stiffness, self.force), forces
        largest = UNBOUNDED * (1 + stiffest + abs(forces).max())
        bounds, penalty = self._bounds(forces)[0], most
        for count in range(MOST_ROUNDS):
            # Mostly the same sites hold as before, and then the greatest penalty serves at once.
            found = self._solve_coupled(step, bounds, forces, penalty) if forces.any() else None
            if found is None:
                penalty = penalty if count else LEAST_PENALTY
                step = self._descend(step, bounds, forces, penalty)
                found = self._solve_coupled(step, bounds, forces, penalty)
            step, bounds = found or (step, bounds)
            last, forces = forces, self._respond(step, bounds, forces, penalty).forces
            last_error, error = error, float(abs(forces - last).max() / penalty)
            if found is None:
                bounds = bounds + RELAXATION * (self._bounds(forces)[0] - bounds)
            elif error <= PRECISION or (penalty == most and 0.5 * last_error < error <= MISFIT):
                return step, forces
            if not abs(forces).max() < largest:
                break
            penalty = min(PENALTY_GROWTH * penalty, most) if found or count % 4 == 3 else penalty
        return None

    def refine(self, step: Array, forces: Array) -> tuple[Array, Array] | None:
        """As `solve`, but from a nearby solution, and for a stiffness that need not be symmetric."""
        penalty, bounds = (
            MOST_PENALTY + STIFFER * abs(self.stiffness).max(initial=0.0),
            self._bounds(forces)[0],
        )
        for _ in range(MOST_COUPLED_STEPS):
            if (found := self._solve_coupled(step, bounds, forces, penalty)) is None:
                break
            (step, bounds), last = found, forces
            forces = self._respond(step, bounds, last, penalty).forces
            if abs(forces - last).max(initial=0.0) <= PRECISION * penalty:
                return step, forces
        return None

    def _respond(self, step: Array, bounds: Array, last: Array, penalty: float) -> Response:
        gain = penalty / (1 + penalty * self.softness)
        trial = last - gain[:, None] * (self.offsets + self.softness[:, None] * last + self.rows @ step)
        trial[self.is_unilateral] = np.maximum(trial[self.is_unilateral], 0.0) * (1, 0, 0)
        size = _lengths(trial)
        slides = ~self.is_unilateral & (size > bounds)
        divisor = np.where(slides, size, 1.0)
        ways = trial * (slides / divisor)[:, None]
        share = np.where(slides, bounds / divisor, np.where(self.is_unilateral, size, bounds) > 0)
        slopes = (gain * share)[:, None, None] * (_IDENTITY - ways[:, :, None] * ways[:, None, :])
        return Response(share[:, None] * trial, slopes, ways)

    def _bounds(self, forces: Array) -> tuple[Array, Array]:
        """The limit of each site's friction, and its derivatives by all forces."""
        terms = self.terms
        vectors = terms.free + over_sites(terms.response, forces)
        vectors[terms.is_one_way & (vectors[:, 0] < 0)] = 0.0
        sizes = _lengths(vectors)
        loads = self.preloads + np.bincount(terms.site, sizes, len(forces))
        ways = vectors * (self.coefficients[terms.site] / np.where(sizes > 0, sizes, 1.0))[:, None]
        slopes = np.zeros((len(forces), *forces.shape))
        np.add.at(slopes, terms.site, np.einsum("ti,tisj->tsj", ways, terms.response))
        return self.coefficients * loads, slopes

    def _imbalance(self, step: Array, forces: Array) -> Array:
        return self.force + forces.ravel() @ _flat(self.rows) - self.stiffness @ step

    def _tolerance(self, step: Array, forces: Array, penalty: float) -> float:
        """The round-off in a balance of forces."""
        loads = max(abs(forces).max(), abs(self.force).max(initial=0.0), 1.0)
        travel = (abs(self.offsets) + abs(self.rows) @ abs(step))[forces.any(axis=1)].max(initial=0.0)
        return float(FORCE_PRECISION * loads + ROUND_OFF * penalty * travel * len(forces))

    def _descend(self, step: Array, bounds: Array, last: Array, penalty: float) -> Array:
        """With fixed bounds the problem is convex, so Newton's method with a line search finds its step."""
        from scipy.optimize import brentq

        def slope_at(share: float) -> float:
            there = step + share * change
            return float(change @ self._imbalance(there, self._respond(there, bounds, last, penalty).forces))

        for _ in range(MOST_DESCENTS):
            forces, slopes, _ = self._respond(step, bounds, last, penalty)
            imbalance = self._imbalance(step, forces)
            if abs(imbalance).max(initial=0.0) <= self._tolerance(step, forces, penalty):
                break
            matrix = self.stiffness + _flat(self.rows).T @ _flat(slopes @ self.rows)
            change = np.linalg.solve(matrix, imbalance)
            if (start := slope_at(0.0)) <= 0:
                break
            overshoots = slope_at(1.0) < -0.1 * start
            change *= brentq(slope_at, 0, 1, xtol=1e-30, rtol=1e-9, disp=False) if overshoots else 1
            step = step + change
            if abs(change).max() <= ROUND_OFF * abs(step).max():  # as far along a slope that never ends
                break
        return step

    def _solve_coupled(
        self, step: Array, bounds: Array, last: Array, penalty: float
    ) -> tuple[Array, Array] | None:
        """Newton's method for the step and the bounds together, which converges only from nearby."""
        # A step that flies off has so much round-off that it would pass for balanced.
        count, furthest = len(step), 1 + 2 * abs(step).max(initial=0.0)
        for _ in range(MOST_COUPLED_STEPS):
            forces, slopes, ways = self._respond(step, bounds, last, penalty)
            wanted, bound_slopes = self._bounds(forces)
            residual = np.concatenate([self._imbalance(step, forces), wanted - bounds])
            if abs(residual).max() <= self._tolerance(step, forces, penalty):
                return step, bounds
            falls = slopes @ self.rows
            matrix = np.eye(len(residual))
            matrix[:count, :count] = self.stiffness + _flat(self.rows).T @ _flat(falls)
            matrix[:count, count:] = -np.einsum("sij,si->js", self.rows, ways)
            matrix[count:, :count] = bound_slopes.reshape(len(falls), 3 * len(falls)) @ _flat(falls)
            matrix[count:, count:] -= np.einsum("tsi,si->ts", bound_slopes, ways)
            try:
                change = np.linalg.solve(matrix, residual)
            except np.linalg.LinAlgError:
                break
            step, bounds = step + change[:count], np.maximum(bounds + change[count:], 0.0)
            if not abs(step).max(initial=0.0) < furthest:
                break
        return None
