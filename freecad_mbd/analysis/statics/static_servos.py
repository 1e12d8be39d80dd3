"""Servos with integral action, which at rest are on their targets or else at their limits."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from ...engine.failures import Failure
from ...engine.layout.force_arrays import acted_freedom
from ...model import Servo
from ...model.laws import Expression, as_expression
from .static_loads import Balance
from .trust_region import Rest

# An integral term that keeps a servo at its limit, whatever its error.
WOUND_UP = 1e30


@dataclass
class Integrator:
    servo: Servo
    force: int  # its place among the forces
    freedom: int
    target: Expression


class Servos:
    def __init__(self, balance: Balance) -> None:
        self._balance, system = balance, balance.system
        self.integrators = []
        for index, load in enumerate(system.model.forces):
            if isinstance(load, Servo) and load.integral:
                name, unit, _ = acted_freedom(load, system.model)
                freedom = system.topology.joint_links[load.joint].freedoms[name]
                self.integrators.append(Integrator(load, index, freedom, as_expression(load.target, unit)))

    def settle(self, descend: Callable[[], Rest]) -> Rest:
        """Find an equilibrium, and leave in each integral term the effort that it needs."""
        balance, w = self._balance, self._balance.w
        if not self.integrators:
            return descend()
        balance.place()
        free = balance.free_motions()
        acting = [
            i for i in self.integrators if w.force_on[i.force] and abs(free[i.freedom]).max(initial=0) > 1e-9
        ]
        for integrator in self.integrators:
            w.integrals[w.force_memory[integrator.force]] = 0.0
        while True:
            with balance.holding([i.freedom for i in acting]):
                if balance.shift({i.freedom: float(i.target(w.time)) - w.q[i.freedom] for i in acting}) < 1:
                    raise Failure(
                        f"Servo '{acting[0].servo.name}' cannot reach its target at {w.time:.6g} s."
                        " Change the target."
                    )
                rest = descend()
                with balance.holding(rest.stuck):
                    balance.place()
                    row = balance.record()
            efforts = [row[balance.effort_columns[i.freedom]] for i in acting]
            shares = [
                abs(effort) / (i.servo.limit or math.inf) for i, effort in zip(acting, efforts, strict=True)
            ]
            if max(shares, default=0.0) <= 1:
                break
            worst = shares.index(max(shares))
            w.integrals[w.force_memory[acting.pop(worst).force]] = math.copysign(WOUND_UP, efforts[worst])
        for integrator, effort in zip(acting, efforts, strict=True):
            w.integrals[w.force_memory[integrator.force]] = effort
        return rest
