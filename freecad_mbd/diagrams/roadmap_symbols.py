"""The equations of a roadmap in symbols."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..analysis.simulation import Progress
from ..errors import InputError, quoted
from ..spatial import Array
from .diagram_text import number
from .momentum_balance import Balance
from .roadmap_search import Move
from .roadmap_steps import Step
from .snapshot import Instant
from .subsystems import Component, Mark

if TYPE_CHECKING:
    from ..symbolic.presentation import Line


class Symbols:
    """Where the symbolic side refuses an equation, it stays in numbers, and `refusals` says why."""

    def __init__(self, balance: Balance, progress: Progress | None, **naming: Any) -> None:
        from ..symbolic.momentum import MomentumTheorems

        self._balance, self._instant = balance, balance.instant
        closed = [tie.contact for tie in balance.ties if tie.contact]
        model = self._instant.model.replace(contacts=closed)
        self._theorems = MomentumTheorems(
            model, time=self._instant.time, progress=progress, lenient=True, **naming
        )
        self._lines: list[Line] = []
        self.refusals: list[str] = []

    def _carrier(self, mark: Mark) -> str | None:
        if mark.carrier is None and self._instant.time > 0:
            raise InputError(f"No body carries {mark.words or 'a direction'}.")
        return mark.carrier

    def _direction(self, mark: Mark) -> Array:
        """As it was at time zero."""
        carrier = self._carrier(mark)
        return mark.vector if carrier is None else self._instant.bodies[carrier].rotation.T @ mark.vector

    def _point(self, mark: Mark) -> Array:
        instant = self._instant
        if mark.contact and instant.time > 0:
            start = Instant(instant.model, None, 0.0)
            return start.vector(f"{start.contact_owner(mark.contact)}.")
        carrier = self._carrier(mark)
        if carrier is None:
            return mark.vector
        return instant.bodies[carrier].rotation.T @ (mark.vector - instant.carried(carrier, (0.0, 0.0, 0.0)))

    def _line(self, component: Component) -> Line:
        cut, direction, point = component
        if links := [tie.name for tie in cut.crossed if tie.folded]:
            raise InputError(f"The load of the massless {quoted(links, 2)} has no symbol.")
        inner = (tie for tie in self._balance.ties if set(tie.bodies) <= set(cut.bodies))
        bodies = [*cut.bodies, *(body for tie in inner for body in tie.folded)]
        along = self._direction(direction)
        if point is None:
            return self._theorems.equation(bodies, "linear", along, direction_in=direction.carrier)
        place = self._point(point)
        return self._theorems.equation(bodies, "angular", along, place, direction.carrier, point.carrier)

    def written(self, move: Move, step: Step) -> Step:
        equations = []
        for component, equation in zip(move.components, step.equations, strict=True):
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
        formulas = {line.text.partition(" = ")[0]: line.text for line in defined}
        return [
            [
                row["name"],
                ": ".join(filter(None, [row["meaning"], formulas.get(row["name"])])),
                number(row["value"]) if row["role"] == "parameter" and row["value"] is not None else "",
                row["unit"],
            ]
            for row in self._theorems.symbols([*self._lines, *defined])
        ]
