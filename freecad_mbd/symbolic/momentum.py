"""The momentum theorems of a set of bodies that is cut free, in the symbols of the equations."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ..analysis.simulation import Progress
from ..errors import InputError
from ..model import Model
from ..model.parameters import GROUND
from ..spatial import Array
from .equations import MOST_WORK, DerivationProgress
from .frames import Vector
from .geometry_symbols import Pose, axes_of, is_parallel
from .mechanism import VirtualDisplacement
from .mechanism_builder import build
from .naming import Naming
from .poisson_series import TooLarge, too_large, work_limit
from .presentation import EquationWriter, Line, SymbolRow
from .symbol_table import COINCIDENT, ROUND_OFF
from .virtual_power import VirtualPower, is_external

MOST_TERMS = 120


class MomentumTheorems:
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
        self._reporter = DerivationProgress(progress)
        with work_limit(MOST_WORK, self._reporter):
            self._mechanism, _ = build(
                model, coordinates, (), time, self._reporter, keep_bodies_separate=True
            )
        self._table, self._virtual_power = self._mechanism.table, VirtualPower(self._mechanism)
        self._writer = EquationWriter(Naming(self._table, rename, substitute, lenient), self._reporter)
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
        with work_limit(MOST_WORK, self._reporter):
            along = self._direction(names, unit, direction_in)
            if kind == "linear":
                motion = VirtualDisplacement(frozenset(names), shift=along)
            else:
                centre = self._point(names, np.asarray(point, dtype=float), unit, point_on)
                motion = VirtualDisplacement(frozenset(names), spin=along, centre=centre)
            try:
                left, right = self._virtual_power.along(motion, all_loads_right=True)
            except TooLarge as error:  # most of the work is shared, so each further theorem would repeat it
                self._exhausted = error
                raise
            if len(left) + len(right) > MOST_TERMS:
                raise too_large(f"this theorem has more than {MOST_TERMS} terms")
            return self._writer.line(kind, left, right)

    def symbols(self, lines: Iterable[Line]) -> list[SymbolRow]:
        return self._writer.symbols(lines)

    def definitions(self, lines: Iterable[Line]) -> list[Line]:
        return self._writer.definitions(lines)

    def _pose(self, name: str) -> Pose:
        return self._mechanism.poses[name if name == GROUND else self._mechanism.model.body(name).name]

    def _direction(self, bodies: list[str], unit: Array, carrier: str | None) -> Vector:
        mechanism = self._mechanism
        if carrier is None:
            cut = [a.wrenches for a in mechanism.load_terms if is_external(a, bodies)]
            known = [
                vector
                for wrenches in cut
                if len(wrenches) == 2
                for vector in (wrenches[0].force, wrenches[0].moment)
            ]
            known += [axis.vector for name in (*bodies, GROUND) for axis in axes_of(self._pose(name).frame)]
            for vector in known:
                start = vector.at_start(self._table.values)
                if abs(abs(start @ unit) - 1) < ROUND_OFF and is_parallel(start, unit):
                    return vector * float(np.sign(start @ unit))
        return mechanism.geometry.axis(self._pose(carrier or bodies[0]), unit, "the direction").vector

    def _point(self, bodies: list[str], point: Array, axis: Array, carrier: str | None) -> Vector:
        mechanism, values = self._mechanism, self._table.values
        if carrier is None:  # any point of the axis of the moments will do
            external = {a.element for a in mechanism.load_terms if is_external(a, bodies)}
            known = [at for element, at in mechanism.points if element in external]
            known += [mass.centre for mass in mechanism.masses if mass.body in bodies]
            known += [at for _, at in mechanism.points]
            wanted = mechanism.ground.offset_to(point)
            for at in known:
                miss = at.at_start(values) - wanted
                if np.linalg.norm(np.cross(miss, axis)) < COINCIDENT * self._table.size:
                    return at
        return mechanism.geometry.point(self._pose(carrier or bodies[0]), point, "the point of the moments")
