"""What an edit in the joint table does, as the lines of Python that a macro replays."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import chain

import FreeCAD

from ...analysis.linkage.positions import Travel
from ...analysis.posing import Poser, keyed_poses
from ...analysis.posing.keys import is_blended
from ...document.objects.catalogue import TYPED_UNITS
from ...document.study.joint_edits import JointSources
from ...document.study.study_reader import Reading
from ...errors import InputError, prefixed
from ...model import Drive, Friction, Table
from ...model.data_sheet import constant_in
from ...model.laws.table_curve import REST_TO_REST
from ...units.formatting import DisplayUnits, format_quantity
from ..editing.initial_values import FIRST_SPEEDS
from ..editing.typed_units import TypedUnits, unit_in
from ..services.macro_recording import Code, assignment, call
from .joint_rows import Column, Motion, Row

translate = FreeCAD.Qt.translate

_USED_ROOM = 0.9  # the share of its way to the end of its travel that a new drive may take a joint


def typed_value(text: str, unit: str, units: DisplayUnits) -> float:
    """A bare number is in the unit that the table shows."""
    with prefixed(f"'{text}'"):
        value = constant_in(f"{text} {units.of(unit)[0]}" if unit_in(text, unit) == "" else text, unit)
    if value is None or not math.isfinite(value):
        raise InputError(translate("Multibody", "'{}' must be a constant.").format(text))
    return value


class RowEdits:
    def __init__(self, reading: Reading, row: Row, units: DisplayUnits, posed: float | None) -> None:
        """`posed` is the position to which the user has moved the joint, from which a drive then starts."""
        self._reading, self._row, self._units = reading, row, units
        is_drawn = posed is None or math.isclose(posed, row.joint.starts[row.freedom], abs_tol=1e-9)
        self._posed = None if is_drawn else posed

    def _edit(self, **settings: object) -> list[Code]:
        return [call("edit_joint", self._reading.study, self._row.name, **settings)]

    def _drive(self, **law: object) -> Drive:
        """Its gearbox and motor stay."""
        return (self._row.drive or Drive(velocity=0.0)).at_rest().replace(**{"velocity": None} | law)

    def _steady(self, speed: float, typed_unit: str = "") -> Drive:
        if self._posed is None:
            return self._drive(velocity=speed)
        if not speed:
            return self._drive(position=self._posed, absolute=True)
        unit = self._row.unit
        start = format_quantity(self._posed, unit, 12, units=self._units)
        units = DisplayUnits({f"{unit}/s": typed_unit}) if typed_unit else self._units
        rate = format_quantity(abs(speed), f"{unit}/s", 12, units=units)
        return self._drive(position=f"{start} {'+' if speed > 0 else '-'} {rate} * t", absolute=True)

    def motion(self, motion: Motion, travel: Travel | None = None) -> list[Code]:
        """A new drive goes the way that has more room in `travel`, and stays inside it."""
        if motion is Motion.FREE:
            return self._edit(drive=None)
        if motion is Motion.LOCKED:
            return self._edit(drive=self._steady(0.0).replace(switch=None))
        if motion is Motion.KEYED:
            return self._keyed()
        row, speed = self._row, FIRST_SPEEDS[self._row.unit]
        if travel is not None:
            start = row.joint.starts[row.freedom] if self._posed is None else self._posed
            room = max(travel.max - start, travel.min - start, key=abs)
            if 0 < (most := _USED_ROOM * abs(room) / self._reading.model.end_time) < speed:
                factor = self._units.of(f"{row.unit}/s")[1]
                size = 10 ** math.floor(math.log10(most * factor))
                speed = size * math.floor(most * factor / size) / factor
            speed = (
                speed
                if travel.max - start > speed * self._reading.model.end_time
                else math.copysign(speed, room)
            )
        return self._edit(drive=self._steady(speed))

    def _keyed(self) -> list[Code]:
        """The joint takes over from one that it moves with, and the poses stay as they are."""
        row, model = self._row, self._reading.model
        law = Table((0.0,), (row.joint.starts[row.freedom],), interpolation=REST_TO_REST)
        drive = self._drive(position=law, absolute=True, switch=None)
        lines, keys = self._edit(drive=drive), keyed_poses(model)
        if keys:
            joints = [j.with_drive(row.freedom, drive) if j is row.joint else j for j in model.joints]
            poser = Poser(model.replace(joints=joints))
            with poser.beside_dead_points():
                names = poser.independent([row.name, *next(iter(keys.values()))])
            for time, pose in keys.items():
                poser.set(pose)
                keys[time] = {name: poser.positions[name] for name in names}
            lines.append(call("set_keys", self._reading.study, keys, blend=is_blended(model)))
        return lines

    def typed(self, column: int, text: str) -> Iterable[Code]:
        row = self._row
        if column == Column.FRICTION:
            return self._edit(friction=self._friction(text))
        if column == Column.DRIVE:
            drive = self._typed_drive(text) if text else None
            return chain(self._edit(drive=drive), self._note_rpm(text, drive))
        end = typed_value(text, row.unit, self._units) if text else None
        limits = row.limits.replace(**{"min" if column == Column.MIN else "max": end})
        start = row.joint.starts[row.freedom]
        if end is not None and (end - start) * (1 if column == Column.MIN else -1) > 1e-9:
            problem = translate(
                "Multibody",
                "'{}' is drawn at {}, which is outside that stop. Stops are positions, not travels.",
            )
            raise InputError(problem.format(row.name, row.position_text(start, self._units)))
        return self._edit(limits=limits)

    def _typed_drive(self, text: str) -> Drive:
        """A speed, a position to hold, or else a formula of time."""
        row, old = self._row, self._row.drive
        holds = old is not None and isinstance(old.position, float)
        if unit_in(text, row.unit) or (holds and unit_in(text, row.unit) == ""):
            return self._drive(position=typed_value(text, row.unit, self._units), absolute=True)
        if (typed_unit := unit_in(text, f"{row.unit}/s")) is not None:
            return self._steady(typed_value(text, f"{row.unit}/s", self._units), typed_unit)
        return self._drive(position=text, absolute=bool(old and old.absolute))

    def _note_rpm(self, text: str, drive: Drive | None) -> Iterator[Code]:
        """As the drive's panel does. This line is written late, once the drive has its object."""
        typed_unit = unit_in(text, f"{self._row.unit}/s")
        if typed_unit == "":  # a bare number keeps the unit
            return
        for obj in JointSources(self._reading, self._row.joint.name).holders("drive")[:1]:
            noted, is_speed = TypedUnits(obj), drive is not None and drive.velocity is not None
            noted.note("DriveVelocity", "rpm" if is_speed and typed_unit == "rpm" else "")
            if noted.lines():
                yield assignment(obj, TYPED_UNITS, noted.units)

    def _friction(self, text: str) -> Friction | None:
        if not text:
            return None
        given = JointSources(self._reading, self._row.joint.name).given("friction") or Friction(static=0.0)
        if given.effort:  # the cell shows efforts, and so takes them
            parts = text.split("/", 1)
            efforts = [typed_value(part, self._row.effort_unit, self._units) for part in parts]
            if not efforts[0]:
                return given.replace(effort=None, static=0.0, kinetic=0.0)
            return given.replace(effort=efforts[0], static=1.0, kinetic=efforts[-1] / efforts[0])
        try:
            static, kinetic = (float(part.replace(",", ".")) for part in (text.split("/") * 2)[:2])
            if text.count("/") > 1:
                raise ValueError(text)
        except ValueError:
            problem = translate("Multibody", "Give one coefficient, or static / kinetic as in 0.2 / 0.15.")
            raise InputError(problem) from None
        return given.replace(static=static, kinetic=kinetic)
