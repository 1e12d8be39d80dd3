"""The equations of a roadmap in symbols."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from ...analysis.kinetostatics.findings import five_figures
from ...analysis.kinetostatics.momentum_balance import MomentumBalance
from ...analysis.kinetostatics.snapshot import Snapshot
from ...analysis.simulation import Progress
from ...engine.state_contacts import contact_state
from ...errors import InputError, quoted
from ...model.parameters import GROUND
from ...spatial import Array
from ...spatial.transforms import inverse, transform_points
from .roadmap_search import EquationBlock
from .roadmap_steps import Step
from .subsystems import Component, Reference

if TYPE_CHECKING:
    from ...symbolic.presentation import Line


class SymbolicSteps:
    """Where the symbolic side refuses an equation, it stays in numbers, and `refusals` says why."""

    def __init__(
        self,
        balance: MomentumBalance,
        progress: Progress | None,
        rename: Mapping[str, str] | None,
        substitute: Mapping[str, str | float] | None,
    ) -> None:
        from ...symbolic.momentum import MomentumTheorems

        self._balance, self._snapshot = balance, balance.snapshot
        closed = [pair.contact for pair in balance.pairs if pair.contact]
        model = self._snapshot.model.replace(contacts=closed)
        self._theorems = MomentumTheorems(
            model, "relative", rename, substitute, self._snapshot.time, progress, lenient=True
        )
        self._lines: list[Line] = []
        self.refusals: list[str] = []

    def _carrier(self, reference: Reference) -> str:
        """The body in which a point or direction is fixed. At time zero, any body will do."""
        if reference.carrier is None and self._snapshot.time > 0:
            raise InputError(f"No body carries {reference.words or 'a direction'}.")
        return reference.carrier or GROUND

    def _direction(self, reference: Reference) -> Array:
        """As it was at time zero."""
        return self._snapshot.bodies[self._carrier(reference)].rotation.T @ reference.vector

    def _point(self, reference: Reference) -> Array:
        snapshot = self._snapshot
        if reference.contact and snapshot.time > 0:
            return contact_state(Snapshot(snapshot.model, None, 0.0).state, reference.contact).point
        return transform_points(inverse(snapshot.state.pose(self._carrier(reference))), reference.vector)

    def _line(self, component: Component) -> Line:
        cut, direction, point = component
        if links := [pair.name for pair in cut.crossed if pair.folded]:
            raise InputError(f"The load of the massless {quoted(links, 2)} has no symbol.")
        inner = (pair for pair in self._balance.pairs if set(pair.bodies) <= set(cut.bodies))
        bodies = [*cut.bodies, *(body for pair in inner for body in pair.folded)]
        along = self._direction(direction)
        if point is None:
            return self._theorems.equation(bodies, "linear", along, direction_in=direction.carrier)
        place = self._point(point)
        return self._theorems.equation(bodies, "angular", along, place, direction.carrier, point.carrier)

    def written(self, block: EquationBlock, step: Step) -> Step:
        equations = []
        for component, equation in zip(block.components, step.equations, strict=True):
            try:
                line = self._line(component)
            except InputError as error:
                self.refusals.append(str(error))
            else:
                self._lines.append(line)
                equation = replace(
                    equation, text=line.text, latex=line.latex, lines=list(line.lines), is_symbolic=True
                )
            equations.append(equation)
        return replace(step, equations=equations)

    def table(self) -> list[list[str]]:
        """The name, meaning, value and unit of each symbol so far. Only constants have a value."""
        defined = self._theorems.definitions(self._lines)
        formulas = {line.label: line.text for line in defined}
        return [
            [
                row["name"],
                ": ".join(filter(None, [row["meaning"], formulas.get(row["name"])])),
                five_figures(row["value"]) if row["role"] == "parameter" and row["value"] is not None else "",
                row["unit"],
            ]
            for row in self._theorems.symbols([*self._lines, *defined])
        ]
