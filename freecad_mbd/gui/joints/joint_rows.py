"""What the joint table says: a row for each freedom of each joint, with its cells in the user's units."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import Enum, IntEnum

import FreeCAD

from ...analysis.locking import MOTORS
from ...analysis.mobility.drive_check import check_drives
from ...analysis.posing import Poser
from ...analysis.posing.keys import keys_of
from ...engine.layout.channel_columns import freedom_suffix
from ...errors import quoted
from ...model import Drive, Limits, Mimic, Model, Moves
from ...model.joints import Joint
from ...results.result import Result
from ...units.formatting import DisplayUnits, format_number, format_quantity
from ..markers.glyphs import BLUE, GREEN, GREY, ORANGE, PURPLE, RED
from ..services.field_labels import words

translate, QT_TRANSLATE_NOOP = FreeCAD.Qt.translate, FreeCAD.Qt.QT_TRANSLATE_NOOP

_ROUND_OFF = 1e-9  # of the greatest effort
_DECIMALS = 7  # of a position in rad or m; more would not fit its column


class Column(IntEnum):
    JOINT, PARTS, POSITION, MOTION, DRIVE, EFFORT, FRICTION, MIN, MAX = range(9)


class Motion(Enum):
    """Its name, and its colour in the table and in the 3D view."""

    FREE = QT_TRANSLATE_NOOP("Multibody", "Free"), ORANGE
    LOCKED = QT_TRANSLATE_NOOP("Multibody", "Locked"), RED
    DRIVEN = QT_TRANSLATE_NOOP("Multibody", "Driven"), GREEN
    KEYED = QT_TRANSLATE_NOOP("Multibody", "Keyed"), PURPLE
    PATH = QT_TRANSLATE_NOOP("Multibody", "Path"), GREEN
    POWERED = QT_TRANSLATE_NOOP("Multibody", "Powered"), BLUE
    FOLLOWS = QT_TRANSLATE_NOOP("Multibody", "Follows"), GREY

    def __init__(self, title: str, colour: str) -> None:
        self.title, self.colour = translate("Multibody", title), colour


@dataclass(frozen=True)
class Row:
    joint: Joint
    freedom: str = ""  # none for a joint that has no coordinates
    motion: Motion | None = None
    path: str = ""  # the path drive that it makes

    @property
    def name(self) -> str:
        return self.joint.coordinate_name(self.freedom) if self.freedom else self.joint.name

    @property
    def unit(self) -> str:
        return self.joint.coordinates[self.freedom]

    @property
    def effort_unit(self) -> str:
        return "N m" if self.unit == "rad" else "N"

    @property
    def drive(self) -> Drive | None:
        return self.joint.drives.get(self.freedom)

    @property
    def limits(self) -> Limits:
        return self.joint.stops.get(self.freedom, Limits())

    def channel(self, quantity: str) -> str:
        return f"{self.joint.name}.{quantity}{freedom_suffix(self.joint, self.freedom)}"

    def is_editable(self, column: int) -> bool:
        if column == Column.FRICTION:
            return bool(self.joint.rubs)
        if column == Column.DRIVE and self.path:
            return False
        if column == Column.DRIVE and self.drive and not isinstance(self.drive.position, float | str | None):
            return False
        return bool(self.freedom) and column in (Column.POSITION, Column.DRIVE, Column.MIN, Column.MAX)

    def cells(self, units: DisplayUnits) -> dict[Column, str]:
        """Those that do not change as the mechanism moves."""
        joint, friction = self.joint, self.joint.friction
        cells = {Column.JOINT: self.name, Column.PARTS: " \N{EN DASH} ".join(joint.bodies)}
        cells[Column.MOTION] = self.motion.title if self.motion else words(joint.type)
        if friction and friction.effort:
            efforts = dict.fromkeys(mu * friction.effort for mu in (friction.static, friction.kinetic))
            cells[Column.FRICTION] = " / ".join(
                format_quantity(e, self.effort_unit, units=units) for e in efforts
            )
        elif friction:
            coefficients = dict.fromkeys(map(format_number, (friction.static, friction.kinetic)))
            cells[Column.FRICTION] = " / ".join(coefficients)
        if self.freedom:
            cells[Column.DRIVE] = self._drive_text(units)
            for column, end in ((Column.MIN, self.limits.min), (Column.MAX, self.limits.max)):
                cells[column] = "" if end is None else self.position_text(end, units)
        return cells

    def position_text(self, position: float, units: DisplayUnits) -> str:
        if math.isnan(position):
            return ""
        decimals = _DECIMALS - round(math.log10(units.of(self.unit)[1]))
        return format_quantity(position, self.unit, 5, units=units, decimals=decimals)

    def _drive_text(self, units: DisplayUnits) -> str:
        drive = self.drive
        if drive is None or drive.velocity == 0:
            return self.path
        if drive.velocity is not None:
            return format_quantity(drive.velocity, f"{self.unit}/s", 6, units=units)
        if isinstance(drive.position, float):
            return self.position_text(drive.position, units)
        if keys := keys_of(drive):
            return translate("Multibody", "Keys: {}").format(len(keys))
        if isinstance(drive.position, str):
            return drive.position
        return words("moves" if isinstance(drive.position, Moves) else "table")


def joint_rows(model: Model, poser: Poser | None, order: list[str]) -> list[Row]:
    """In the given order, so that no row moves from under the mouse. New ones come with the inputs first."""
    inputs = poser.inputs if poser else []
    powered = {
        (load.joint, model.joint(load.joint).freedom_named(load.freedom, "motor"))
        for load in model.forces
        if isinstance(load, MOTORS)
    }

    paths = {freedom: path.name for path in model.paths for freedom in model.path_freedoms(path)}

    def motion(joint: Joint, freedom: str) -> Motion:
        if (joint.name, freedom) in paths:
            return Motion.PATH
        if drive := joint.drives.get(freedom):
            return Motion.LOCKED if drive.is_lock else Motion.KEYED if keys_of(drive) else Motion.DRIVEN
        if (joint.name, freedom) in powered:
            return Motion.POWERED
        return Motion.FREE if not poser or joint.coordinate_name(freedom) in inputs else Motion.FOLLOWS

    def freedoms(joint: Joint) -> list[str]:
        """Those of a mimic only take up what it leaves free."""
        return [] if isinstance(joint, Mimic) else list(joint.coordinates)

    rows = [Row(j, f, motion(j, f), paths.get((j.name, f), "")) for j in model.joints for f in freedoms(j)]
    rows += [Row(joint) for joint in sorted(model.joints, key=lambda j: not j.dof) if not freedoms(joint)]
    places = {name: place for place, name in enumerate(order)}
    return sorted(rows, key=lambda row: (places.get(row.name, len(order)), row.name not in inputs))


def effort_texts(rows: list[Row], result: Result, frame: int | None, units: DisplayUnits) -> dict[str, str]:
    """At a frame, or else the peaks. A star marks one that statics leaves open."""
    known, texts = result.summary.statistics, {}
    driven = [
        (row, row.channel("effort"))
        for row in rows
        if (row.drive or row.path) and row.channel("effort") in known
    ]
    floor = _ROUND_OFF * max((abs(known[channel].peak.value) for _, channel in driven), default=0.0)
    for row, channel in driven:
        value = known[channel].peak.value if frame is None else result[channel][frame]
        text = format_quantity(value, known[channel].unit, units=units, floor=floor)
        texts[row.name] = text if known[channel].determined else f"{text}*"
    return texts


def conflict_in(model: Model) -> str:
    """Of drives and locks of which some move, and which a run would refuse."""
    drives = {joint.coordinate_name(f): drive for joint in model.joints for f, drive in joint.drives.items()}
    for names in check_drives(model).redundant if len(drives) > 1 else ():
        if names[1:] and not all(name in drives and drives[name].velocity == 0 for name in names):
            return translate("Multibody", "{} set the same freedom. Free one of them.").format(quoted(names))
    return ""
