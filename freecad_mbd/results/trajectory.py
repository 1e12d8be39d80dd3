"""The samples, events and verdict of a run: all of a Result that is plain data."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from ..errors import InputError, suggest
from ..model import Model
from ..spatial import Array
from ..spatial.transforms import identities
from .channel_names import Channels
from .event_log import Event
from .flexible_parts import FlexibleResult
from .motor_check import MotorCheck
from .solid_contacts import LoadedPoint, SolidResults


class BodyMotion(NamedTuple):
    """Of a body's centre of mass, in world axes and SI units. The last axis holds the components."""

    position: Array
    velocity: Array
    acceleration: Array
    orientation: Array  # the quaternion (w, x, y, z) of the turn since time zero
    angular_velocity: Array
    angular_acceleration: Array

    @classmethod
    def in_rows(cls, rows: Array, column: int) -> Self:
        """Views of one row of a table, or of several, for the body whose columns start at `column`."""
        spans = (0, 3), (3, 6), (6, 9), (10, 14), (14, 17), (17, 20)  # column 9 is the speed
        return cls(*(rows[..., column + first : column + end] for first, end in spans))

    @classmethod
    def columns(cls, column: int) -> Self:
        """The numbers of the columns, in place of their values."""
        return cls.in_rows(column + np.arange(20), 0)  # type: ignore[arg-type]

    @property
    def rotation(self) -> Array:
        """`orientation` as matrices."""
        return rotation_matrices(self.orientation)


def rotation_matrices(quaternions: Array) -> Array:
    """From quaternions (w, x, y, z), which need not be of unit length."""
    unit = quaternions / np.linalg.norm(quaternions, axis=-1, keepdims=True)
    skew = np.cross(np.eye(3), unit[..., None, 1:])
    return np.eye(3) + 2 * (unit[..., :1, None] * skew + skew @ skew)


class BodyRecord(NamedTuple):
    """Where a body's columns start, and how it was drawn."""

    column: int
    com: Sequence[float]  # as drawn, m
    rotation: Sequence[float]  # the quaternion from the drawn pose to that at time zero


class _FoundOnFirstUse:
    """A field that holds a list of texts, and may be given the function that finds them."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, run: Any, owner: type) -> list[str]:
        if run is None:
            return None  # type: ignore[return-value]  # the field's default
        if callable(find := vars(run)[self._name]):
            vars(run)[self._name] = find(run)
        return vars(run)[self._name]

    def __set__(self, run: Any, value: list[str] | Callable[[Any], list[str]] | None) -> None:
        vars(run)[self._name] = [] if value is None else value


@dataclass(eq=False, repr=False)
class Trajectory:
    name: str
    analysis: str
    time: Array
    table: Array  # a row for each time, in SI units; `channel_index` and `bodies` name its columns
    channel_index: Channels
    bodies: dict[str, BodyRecord]
    events: list[Event] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    undetermined: list[str] = field(default_factory=list)  # channels that statics leaves open
    # What was probably not meant, each with its remedy:
    surprises: _FoundOnFirstUse = _FoundOnFirstUse()
    message: str = ""  # why the run failed
    constraint_error: float = 0.0  # the largest gap in any joint, m or rad
    energy_error: float = 0.0  # the largest imbalance, as a share of the energy exchanged
    model: Model | None = None  # what was solved; files of version 1 do not hold it
    motors: dict[str, MotorCheck] = field(default_factory=dict)  # of the drives with a gearbox or a motor
    solids: SolidResults = field(default_factory=SolidResults)
    flexible: dict[str, FlexibleResult] = field(default_factory=dict)  # by body
    # What a script gave each force at each sample, by name; NaN while the force followed its own law.
    inputs: dict[str, Array] = field(default_factory=dict)

    @property
    def success(self) -> bool:
        return not self.message

    @property
    def has_stress(self) -> bool:
        """Whether a body is flexible, and the size of its stress means something, unlike that of a mode."""
        return bool(self.flexible) and self.analysis != "modes"

    @property
    def channels(self) -> dict[str, str]:
        """The unit of each channel."""
        return {name: unit for name, (_, unit) in self.channel_index.columns.items()}

    def __getitem__(self, channel: str) -> Array:
        return self._column(channel).copy()

    def _column(self, channel: str) -> Array:
        if untouched := self.solids.find_untouched(channel):
            return untouched.values()
        column = self.channel_index.column(channel)
        self.solids.measure_gaps(self.table, [column])
        return self.table[:, column]

    def __contains__(self, channel: str) -> bool:
        return channel in self.channel_index

    def __iter__(self) -> Iterator[str]:
        return iter(self.channel_index.columns)

    def resolve(self, channel: str) -> str:
        """The proper name of a channel that may be given by its owner's internal name."""
        return channel if self.solids.find_untouched(channel) else self.channel_index.resolve(channel)

    def unit(self, channel: str) -> str:
        untouched = self.solids.find_untouched(channel)
        return untouched.unit if untouched else self.channel_index.unit(channel)

    def motion(self, body: str) -> BodyMotion:
        """A body's motion at each sample, also where a probe of the same name hides its channels."""
        if body not in self.bodies:
            raise InputError(f"The result has no body '{body}'. {suggest(body, self.bodies)}")
        return BodyMotion.in_rows(self.table, self.bodies[body].column)

    def contact_points(self, sample: int) -> list[LoadedPoint]:
        """The points at which solids press on each other. Their forces add up to their contact's channels."""
        count = len(self.time)
        if not (isinstance(sample, int | np.integer) and -count <= sample < count):
            raise InputError(
                f"The result has {count} samples, and none numbered {sample!r:.60}. Choose another."
            )
        return self.solids.loaded_points(int(sample) % count, lambda channel: self._column(channel)[sample])

    def displacements(self, body: str) -> Array:
        """For each sample, the 4x4 world transform (m) that takes a body from its drawn pose to there."""
        motion, drawn = self.motion(body), self.bodies[body]
        transforms = identities(len(self.time))
        transforms[:, :3, :3] = motion.rotation @ rotation_matrices(np.array(drawn.rotation))
        transforms[:, :3, 3] = motion.position - transforms[:, :3, :3] @ drawn.com
        return transforms
