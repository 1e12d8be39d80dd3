"""Servos with integral action, which at rest are on their targets or else at their limits."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from ...engine.continuation import IMMOBILE
from ...engine.failures import Failure
from ...engine.layout.force_arrays import acted_freedom
from ...engine.quasi_statics import QuasiStatics
from ...model import Servo
from ...model.laws import Expression, as_expression
from .trust_region import Equilibrium

# An integral term that keeps a servo at its limit, whatever its error.
WOUND_UP = 1e30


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
                name, unit, _ = acted_freedom(load, system.model)
                freedom = system.topology.joint_links[load.joint].freedoms[name]
                self.integrators.append(IntegralServo(load, index, freedom, as_expression(load.target, unit)))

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
                if (
                    statics.move_held(
                        {
                            i.freedom: float(i.target(statics.time)) - statics.displacement(i.freedom)
                            for i in acting
                        }
                    )
                    < 1
                ):
                    raise Failure(
                        f"Servo '{acting[0].servo.name}' cannot reach its target at {statics.time:.6g} s."
                        " Change the target."
                    )
                equilibrium = descend()
                with statics.system.holding(equilibrium.stuck):
                    statics.place()
                    row = statics.record()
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
