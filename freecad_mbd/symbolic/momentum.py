"""The momentum theorems of a set of bodies that is cut free, in the symbols of the equations."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ..analysis.simulation import Progress
from ..errors import InputError
from ..model import Model
from ..model.parameters import GROUND
from .equations import MOST_WORK, Pulse
from .frames import Array, Vector
from .geometry_symbols import axes_of, is_parallel
from .mechanism import Displacement
from .mechanism_builder import build
from .naming import Naming
from .poisson_series import TooLarge, metered, too_large
from .presentation import Line, Writer
from .symbol_table import NEGLIGIBLE
from .virtual_power import Balance

MOST_TERMS = 120


class Theorems:
    def __init__(
        self,
        model: Model,
        coordinates: str = "relative",
        rename: Mapping[str, str] | None = None,
        substitute: Mapping[str, str | float] | None = None,
        time: float = 0.0,
        progress: Progress | None = None,
        lenient: bool = False,
    ) -> None:
        self._pulse = Pulse(progress)
        with metered(MOST_WORK, self._pulse):
            self._mechanism, _ = build(model, coordinates, (), time, self._pulse, all_apart=True)
        self._table, self._balance = self._mechanism.table, Balance(self._mechanism)
        self._writer = Writer(Naming(self._table, rename, substitute, lenient), self._pulse)
        self._exhausted: TooLarge | None = None

    def equation(
        self,
        bodies: Iterable[str],
        kind: str,
        direction: Sequence[float] | Array,
        point: Sequence[float] | Array | None = None,
        direction_in: str | None = None,
        point_on: str | None = None,
    ) -> Line:
        """One component: inertia on the left, and the outer loads on the right.

        `kind` is "linear" or "angular". `direction` and `point` are in world axes, in the starting pose, and
        are carried by the bodies that `direction_in` and `point_on` name. The point may move.
        """
        names = [self._mechanism.model.body(name).name for name in bodies]
        unit = np.asarray(direction, dtype=float) / (np.linalg.norm(direction) or 1.0)
        if (
            kind not in ("linear", "angular")
            or not names
            or not unit.any()
            or (kind == "angular" and point is None)
        ):
            raise InputError(
                "A momentum theorem needs bodies and a direction, and if it is 'angular' a point."
            )
        if self._exhausted:
            raise self._exhausted
        with metered(MOST_WORK, self._pulse):
            along = self._direction(names, unit, direction_in)
            if kind == "linear":
                motion = Displacement(frozenset(names), shift=along)
            else:
                centre = self._point(names, np.asarray(point, dtype=float), unit, point_on)
                motion = Displacement(frozenset(names), spin=along, centre=centre)
            try:
                left, right = self._balance.along(motion, all_loads_right=True)
            except TooLarge as error:  # most of the work is shared, so each further theorem would repeat it
                self._exhausted = error
                raise
            if len(left) + len(right) > MOST_TERMS:
                raise too_large(f"this theorem has more than {MOST_TERMS} terms")
            return self._writer.line(kind, left, right)

    def symbols(self, lines: Iterable[Line]) -> list[dict[str, Any]]:
        return self._writer.symbols(lines)

    def definitions(self, lines: Iterable[Line]) -> list[Line]:
        return self._writer.definitions(lines)

    def _place(self, name: str) -> Any:
        return self._mechanism.places[name if name == GROUND else self._mechanism.model.body(name).name]

    def _direction(self, bodies: list[str], unit: Array, carrier: str | None) -> Vector:
        mechanism = self._mechanism
        if carrier is None:
            cut = [a.pushes for a in mechanism.actions if sum(push.body in bodies for push in a.pushes) == 1]
            known = [
                vector for pushes in cut if len(pushes) == 2 for vector in (pushes[0].force, pushes[0].moment)
            ]
            known += [axis.vector for name in (*bodies, GROUND) for axis in axes_of(self._place(name).frame)]
            for vector in known:
                start = vector.at_start(self._table.values)
                if abs(abs(start @ unit) - 1) < 1e-9 and is_parallel(start, unit):
                    return vector * float(np.sign(start @ unit))
        return mechanism.placer.axis(self._place(carrier or bodies[0]), unit, "the direction").vector

    def _point(self, bodies: list[str], point: Array, axis: Array, carrier: str | None) -> Vector:
        mechanism, values = self._mechanism, self._table.values
        if carrier is None:  # any point of the axis of the moments will do
            exposed = {
                a.element for a in mechanism.actions if sum(push.body in bodies for push in a.pushes) == 1
            }
            known = [at for element, at in mechanism.points if element in exposed]
            known += [mass.centre for mass in mechanism.masses if mass.body in bodies]
            known += [at for _, at in mechanism.points]
            wanted = mechanism.ground.offset_to(point)
            for at in known:
                miss = at.at_start(values) - wanted
                if np.linalg.norm(np.cross(miss, axis)) < 100 * NEGLIGIBLE * self._table.size:
                    return at
        return mechanism.placer.point(self._place(carrier or bodies[0]), point, "the point of the moments")
