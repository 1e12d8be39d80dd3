"""Servos with integral action, which at rest are on their targets or else at their limits."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...engine.continuation import IMMOBILE
from ...engine.failures import Failure
from ...engine.layout.force_arrays import acted_freedom, servo_target
from ...engine.quasi_statics import QuasiStatics
from ...model import Servo
from ...model.laws import Expression
from ...model.laws.channel_variables import channels_in
from ...spatial import Array
from .trust_region import Equilibrium

# An integral term that keeps a servo at its limit, whatever its error.
WOUND_UP = 1e30
# For targets that follow channels: how near they are met, in typical travels, and in how many tries.
ON_TARGET, MOST_TRIES = 1e-10, 50


@dataclass
class IntegralServo:
    servo: Servo
    force: int  # its place among the forces
    freedom: int
    target: Expression


class Servos:
    def __init__(self, statics: QuasiStatics) -> None:
        self._statics, system = statics, statics.system
        self.integrators = []
        for index, load in enumerate(system.model.forces):
            if isinstance(load, Servo) and load.integral:
                name, target = acted_freedom(load, system.model)[0], servo_target(load, system.model)[0]
                freedom = system.topology.joint_links[load.joint].freedoms[name]
                self.integrators.append(IntegralServo(load, index, freedom, target))

    def settle(self, descend: Callable[[], Equilibrium]) -> Equilibrium:
        """Find an equilibrium, and leave in each integral term the effort that it needs."""
        statics = self._statics
        if not self.integrators:
            return descend()
        statics.place()
        free = statics.free_motions()
        acting = [
            i
            for i in self.integrators
            if statics.is_force_on(i.force) and abs(free[i.freedom]).max(initial=0) > IMMOBILE
        ]
        for own in self.integrators:
            statics.set_integral_term(own.force, 0.0)
        while True:
            with statics.system.holding([i.freedom for i in acting]):
                equilibrium, row = self._meet_targets(acting, descend)
            efforts = [row[statics.effort_columns[i.freedom]] for i in acting]
            shares = [
                abs(effort) / (i.servo.limit or math.inf) for i, effort in zip(acting, efforts, strict=True)
            ]
            if max(shares, default=0.0) <= 1:
                break
            worst = shares.index(max(shares))
            statics.set_integral_term(acting.pop(worst).force, math.copysign(WOUND_UP, efforts[worst]))
        for own, effort in zip(acting, efforts, strict=True):
            statics.set_integral_term(own.force, effort)
        return equilibrium

    def _meet_targets(
        self, acting: list[IntegralServo], descend: Callable[[], Equilibrium]
    ) -> tuple[Equilibrium, Array]:
        """The equilibrium with these servos' freedoms held on their targets, and its row.

        A target that reads channels moves with the equilibrium, so it is found by Broyden's method.
        """
        statics, freedoms = self._statics, [own.freedom for own in acting]
        follows, scale = any(channels_in(own.target) for own in acting), statics.scale[freedoms]

        def misses() -> Array:
            variables = statics.system.law_variables()
            return np.array(
                [own.target.evaluate(variables) - statics.displacement(own.freedom) for own in acting]
            )

        if follows:
            statics.record()
        miss, inverse = misses() / scale, np.eye(len(acting))
        for _ in range(MOST_TRIES):
            step = inverse @ miss
            if (
                not np.isfinite(step).all()
                or statics.move_held(dict(zip(freedoms, (step * scale).tolist(), strict=True))) < 1
            ):
                break
            equilibrium = descend()
            with statics.system.holding(equilibrium.stuck):
                statics.place()
                row = statics.record()
            last, miss = miss, misses() / scale
            if not follows or abs(miss).max() <= ON_TARGET:
                return equilibrium, row
            expected = inverse @ (last - miss)
            if not step @ expected:
                break
            inverse += np.outer(step - expected, step @ inverse) / (step @ expected)
        raise Failure(
            f"Servo '{acting[0].servo.name}' cannot reach its target at {statics.time:.6g} s. "
            "Change the target."
        )
