"""Trimming: the inputs and integral terms that keep a mechanism from accelerating."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from ...engine.held_inputs import InputKind
from ...engine.held_state import HeldState
from ...engine.site_forces import Role
from ...spatial import Array, Mask
from ...spatial.subspaces import NOISE
from .equations import split
from .jacobian import Jacobian

MOST_ITERATIONS = 8
EXACT, BALANCED = 1e-12, 1e-9  # as shares of the typical work or travel
BENT = 1e-5  # the same, for the static deflection from which a run starts


def _free_rows(held: HeldState) -> Mask:
    driven = [own.freedom for own in held.loads.inputs if own.kind is InputKind.DRIVE]
    return ~np.isin(held.coordinates.freedoms, driven)


def _integral_weights(held: HeldState) -> Array:
    """As last evaluated: what turns the rate of each integral term into its error, in typical travels."""
    scales, loads = held.system.freedom_scales, held.loads
    return np.array([
        1 / (term.servo.integral * scales[term.freedom]) if term.servo.integral and not saturated else 0.0
        for term, saturated in zip(loads.servos, loads.saturated(), strict=True)
    ])  # fmt: skip


def is_balanced(held: HeldState) -> bool:
    """Whether the coordinates do not accelerate and no integral term winds up."""
    accelerations = held.origin[held.variables.accelerations]
    errors = held.evaluate()[held.values.integral_rates] * _integral_weights(held)
    is_slow = abs(accelerations) <= held.least_acceleration
    is_light = (
        abs(held.mass_matrix() @ accelerations) <= (BENT if held.is_elastic.any() else BALANCED) * held.work
    )
    return bool((is_slow.all() or is_light.all()) and (abs(errors) <= BALANCED).all())


def imbalance(held: HeldState) -> float:
    """How far the origin is from obeying the equations of motion, as a share of its loads."""
    efforts, mass = held.evaluate()[held.values.efforts][_free_rows(held)], held.mass_matrix()
    loads = held.work + (abs(mass) @ abs(held.origin[held.variables.accelerations])).max(initial=0.0)
    return float(abs(efforts).max(initial=0.0) / (loads + BALANCED * held.inertia))


def _by_rank(blocks: list[Array], wanted: Array) -> list[Array]:
    """The least mixes of the blocks' columns that give this. Each block does what those before it cannot."""
    if not blocks:
        return []
    first, *others = blocks
    reached = split(first.T, NOISE / 100)[0]
    rest = np.eye(len(wanted)) - reached @ reached.T
    mixes = _by_rank([rest @ block for block in others], rest @ wanted)
    left = wanted - sum(block @ mix for block, mix in zip(others, mixes, strict=True))
    return [np.linalg.lstsq(reached.T @ first, reached.T @ left, rcond=None)[0], *mixes]


class Trim:
    def __init__(self, held: HeldState, fixed: Collection[str]) -> None:
        """The inputs that are `fixed` keep their values."""
        self._held, self._rows = held, _free_rows(held)
        self._may_change = np.array(
            [own.kind is not InputKind.DRIVE and own.name not in fixed for own in held.loads.inputs],
            dtype=bool,
        )
        self._lawful = held.sites.with_role(Role.SLIDES, Role.SEPARATES)

    def run(self) -> bool:
        """Balance the origin, without friction in the joints at rest. False if that cannot be done."""
        held, variables, sites = self._held, self._held.variables, self._held.sites
        forces, was_balanced = held.origin[variables.forces], is_balanced(held)
        rubbing = sites.with_role(Role.STAYS)
        needs_friction = (abs(forces[rubbing]) > sites.least_load).any()
        held.origin[variables.accelerations][self._rows] = forces[rubbing] = 0.0
        if was_balanced and not needs_friction and not held.speed:
            return True
        forces[sites.of_stops] = 0.0  # they bear only what the inputs cannot
        held.origin[variables.inputs] += held.loads.on_targets * self._may_change
        while self._balance():
            one_way = np.flatnonzero(sites.holds & sites.is_one_way)
            pulls = (forces[one_way] < -sites.least_load).any()
            opens = one_way[[forces[one_way].argmin()] if pulls else forces[one_way] <= sites.least_load]
            if not len(opens):
                slips = held.evaluate(with_sites=True)[held.values.accelerations][sites.holds]
                typical = held.system.length * (held.work / held.inertia + held.speed**2)
                return sites.can_bear(forces) and bool((abs(slips) <= NOISE * typical).all())
            forces[sites.release(np.isin(np.arange(len(forces)), opens))] = 0.0
        return False

    def _misses(self, values: Array, given: Array, weights: Array, jacobian: Jacobian) -> Array:
        """From the values and the variables, or from their slopes."""
        held, where, work = self._held, self._held.values, jacobian.work
        forces, length = given[held.variables.forces], held.system.length
        return np.vstack([
            values[where.efforts][self._rows] / work,
            values[where.integral_rates] * weights[:, None],
            (values[where.wanted_forces] - forces)[self._lawful] * length / work,
            jacobian.site_rows[held.sites.holds] @ given[held.variables.positions] / (NOISE * length),
        ])  # fmt: skip

    def _balance(self) -> bool:
        """By Newton's method."""
        held, variables, sites = self._held, self._held.variables, self._held.sites
        jacobian, places = Jacobian(held), np.arange(len(held.origin))
        integrates = np.array([term.servo.integral > 0 for term in held.loads.servos], dtype=bool)
        ranks = [
            places[variables.forces][(sites.holds & ~sites.of_stops) | self._lawful],
            places[variables.positions][held.is_elastic],
            places[variables.integral_terms][integrates],
            places[variables.inputs][self._may_change],
            places[variables.forces][sites.holds & sites.of_stops],
        ]
        size = np.inf
        for _ in range(MOST_ITERATIONS):
            values, weights = held.evaluate(), _integral_weights(held)
            misses = self._misses(values[:, None], held.origin[:, None], weights, jacobian)
            last, size = size, abs(misses).max(initial=0.0)
            if size <= EXACT or size > 0.9 * last:
                break
            jacobian.fill(variables.positions, np.flatnonzero(held.is_elastic).tolist())
            jacobian.fill(variables.integral_terms, np.flatnonzero(integrates).tolist())
            jacobian.fill(variables.inputs, np.flatnonzero(self._may_change).tolist())
            if held.has_site_laws:
                jacobian.fill(variables.forces)
            slopes = self._misses(jacobian.matrix, np.eye(len(places)), weights, jacobian)
            sizes = jacobian.sizes.copy()  # a flexible body bends by little under a typical load
            sizes[ranks[1]] = 1 / np.linalg.norm(slopes[:, ranks[1]], axis=0)
            slopes = slopes * sizes
            for rank, mix in zip(ranks, _by_rank([slopes[:, r] for r in ranks], -misses[:, 0]), strict=True):
                held.origin[rank] += mix * sizes[rank]
        own = np.array([each.value for each in held.loads.inputs])
        is_zero = abs(own + held.origin[variables.inputs]) < EXACT * jacobian.sizes[variables.inputs]
        held.origin[variables.inputs][is_zero & self._may_change] = -own[is_zero & self._may_change]
        # What is left may come from the rounding of a drawn axis, as on a turntable.
        rounding = held.least_acceleration * np.diag(held.mass_matrix())[self._rows] / jacobian.work
        return bool(
            (abs(misses[:, 0]) <= BALANCED + np.pad(rounding, (0, len(misses) - len(rounding)))).all()
        )
