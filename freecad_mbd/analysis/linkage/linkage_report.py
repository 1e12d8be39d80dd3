"""All that the linkage tools tell of one driving joint, for the command line."""

from __future__ import annotations

import math
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from ...errors import InputError, quoted
from ...model import Model, Prismatic
from ...model.overrides import split_freedom
from ...results.channel_names import Channels
from ...results.result import Result
from ...results.summary import Table
from ...results.text_report import table_lines, warning_lines
from ...spatial import Array
from .branch_tracing import Coordinate
from .kinematic_quantities import instant_centres, mechanical_advantage, transmission_angle
from .positions import ROUNDING, FullTravel, Travel, amount, cycle_of, tracer_for

SAMPLES = 721


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _extremes(angles: Array) -> tuple[float, float]:
    """A transmission angle has a corner where it passes a right angle, which the samples miss."""
    top = int(angles.argmax())
    around = angles[max(top - 1, 0) : top + 2]
    return float(angles.min()), (
        math.pi / 2 if angles[top] + np.ptp(around) >= math.pi / 2 else float(angles[top])
    )


class LinkageReport:
    def __init__(self, model: Model, joint: str) -> None:
        tracer = tracer_for(model)
        self._model, self._driver = model, tracer.coordinate(joint)
        self._full_travel = full_travel = FullTravel(tracer, self._driver, tracer.coordinates, keeps_free=[])
        self._followers = [
            c
            for c in tracer.coordinates
            if c != self._driver
            and full_travel.travel(c).swing > ROUNDING * tracer.continuation.scale[c.freedom]
        ]
        self._angles: dict[str, Array] = {}
        if not full_travel.period and math.isinf(full_travel.travel(self._driver).swing):
            return  # it never repeats, so one cycle would not show its least and greatest angles
        try:
            cycle = self._cycle
        except InputError:
            return
        moving = {split_freedom(model, c.name)[0] for c in self._followers}
        driving = model.joint(split_freedom(model, joint)[0])
        for other in model.joints:
            # Where the driving link meets its coupler, the angle would be that of driving backwards.
            is_driving = set(other.bodies) & set(driving.bodies)
            may_move = other.name in moving or other.dof > len(other.coordinates)
            if may_move and not (isinstance(other, Prismatic) or is_driving):
                with suppress(InputError):
                    self._angles[other.name] = transmission_angle(model, cycle, other.name)

    @cached_property
    def _cycle(self) -> Result:
        return cycle_of(self._full_travel, SAMPLES)

    def curves(self) -> Result:
        """The cycle, with the derived curves as its only channels besides the positions."""
        result, driver = self._cycle, self._driver
        curves = {
            name: (result[name], unit)
            for name, unit in result.channels.items()
            if ".position" in name
            or any(name == f"{probe.name}.{axis}" for probe in self._model.probes for axis in "xyz")
        }
        curves |= {f"{name}.transmission_angle": (angles, "rad") for name, angles in self._angles.items()}
        for follower in self._followers:
            unit = "1" if follower.unit == driver.unit else f"{driver.unit}/{follower.unit}"
            curves[f"{follower.name}.advantage"] = (
                mechanical_advantage(result, driver.name, follower.name),
                unit,
            )
        for body in self._model.bodies:
            points = instant_centres(result, body.name).point
            curves |= {f"{body.name}.centre.{axis}": (points[:, i], "m") for i, axis in enumerate("xyz")}
        channels = Channels({name: (i, unit) for i, (name, (_, unit)) in enumerate(curves.items())})
        table = np.column_stack([values for values, _ in curves.values()])
        return Result(result.name, result.analysis, result.time, table, channels, {})

    def motion(self) -> Result:
        """The curves, with the poses that play them."""
        curves = self.curves()
        offset = len(curves.channels)
        curves.table = np.hstack([curves.table, self._cycle.table])
        curves.bodies = {
            name: placed._replace(column=offset + placed.column)
            for name, placed in self._cycle.bodies.items()
        }
        return curves

    def to_json(self) -> dict[str, Any]:
        full_travel = self._full_travel

        def entry(name: str, travel: Travel, dead_points: list[dict[str, float]]) -> dict[str, Any]:
            ends = {"min": _finite(travel.min), "max": _finite(travel.max), "full_turn": travel.full_turn}
            return {"name": name, "unit": travel.unit, **ends, "dead_points": dead_points}

        driver, *followers = (
            entry(c.name, full_travel.travel(c), full_travel.dead_points(c))
            for c in (self._driver, *self._followers)
        )
        angles = {
            name: dict(zip(("min", "max"), _extremes(a), strict=True)) for name, a in self._angles.items()
        }
        return {
            "driver": driver | {"stopped_by": full_travel.stopped_by},
            "joints": followers,
            "transmission_angles": angles,
            "warnings": self._warnings(),
        }

    def _warnings(self) -> list[str]:
        return [*self._model.warnings, *self._full_travel.warnings]

    def _reversals(self, coordinate: Coordinate) -> str:
        positions = [pose[self._driver.name] for pose in self._full_travel.dead_points(coordinate)]
        if period := self._full_travel.period:
            positions = sorted(round(position / period, 12) % 1 * period for position in positions)
        return ", ".join(amount(position, self._driver.unit) for position in positions)

    def sentences(self) -> list[str]:
        full_travel, driver = self._full_travel, self._driver
        travel = full_travel.travel(driver)
        verb = "moves " if math.isfinite(min(-travel.min, travel.max)) else ""
        lines = [f"Joint '{driver.name}' {verb}{travel}."]
        if full_travel.stopped_by:
            lines.append(f"Its travel ends at a limit of {quoted(full_travel.stopped_by)}.")
        if dead := [amount(pose[driver.name], driver.unit) for pose in full_travel.dead_points(driver)]:
            lines.append(f"It cannot drive at its dead points: {', '.join(dead)}.")
        return lines

    def tables(self) -> list[Table]:
        travels = [[c.name, str(self._full_travel.travel(c)), self._reversals(c)] for c in self._followers]
        angles = [[n, *(f"{math.degrees(x):.2f}" for x in _extremes(a))] for n, a in self._angles.items()]
        tables = [
            ("Meanwhile", ["Joint", "Travel", f"Turns back with '{self._driver.name}' at"], travels),
            ("Transmission angles", ["Joint", "Least, deg", "Greatest, deg"], angles),
        ]
        return [table for table in tables if table[2]]

    def __str__(self) -> str:
        return "\n".join(self.sentences() + table_lines(self.tables()) + warning_lines(self._warnings()))
