"""The discrete events of a run."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple


class EventKind(StrEnum):
    """Each value is the text that users see and that result files store."""

    STICKS = "sticks"
    BREAKS_AWAY = "breaks away"
    REVERSES = "reverses"
    JAMS = "jams"
    BLOCKS_DRIVE = "blocks the drive"
    TOUCHES = "touches"
    HITS = "hits"
    LIFTS_OFF = "lifts off"
    HITS_LOWER_STOP = "hits its lower stop"
    HITS_UPPER_STOP = "hits its upper stop"
    LEAVES_STOP = "leaves its stop"
    GOES_SLACK = "goes slack"
    COMES_TAUT = "comes taut"
    SNAPS_TAUT = "snaps taut"
    JOINT_ON = "joint switches on"
    JOINT_OFF = "joint switches off"
    DRIVE_ON = "drive switches on"
    DRIVE_OFF = "drive switches off"
    FORCE_ON = "force switches on"
    FORCE_OFF = "force switches off"

    __repr__ = str.__repr__


STOP_HITS = frozenset({EventKind.HITS_LOWER_STOP, EventKind.HITS_UPPER_STOP})
IMPACTS = STOP_HITS | {EventKind.HITS, EventKind.SNAPS_TAUT, EventKind.JAMS}  # at which velocities may jump


class SwitchEvents(NamedTuple):
    """The two events of one sort of element, which also name that sort."""

    on: EventKind
    off: EventKind


JOINT_SWITCH = SwitchEvents(EventKind.JOINT_ON, EventKind.JOINT_OFF)
DRIVE_SWITCH = SwitchEvents(EventKind.DRIVE_ON, EventKind.DRIVE_OFF)
FORCE_SWITCH = SwitchEvents(EventKind.FORCE_ON, EventKind.FORCE_OFF)


class Event(NamedTuple):
    """`what` happens to the element `name`. `direction` is +1 or -1 where it then slides.

    `impulse` is that of a hit along the normal or on the stop, in N s or N m s.
    """

    time: float
    name: str
    what: EventKind
    direction: int = 0
    impulse: float = 0.0

    def __str__(self) -> str:
        direction = "" if self.what == EventKind.REVERSES else direction_words(self.direction)
        impulse = f", impulse {self.impulse:.5g}" if self.impulse else ""
        return f"{self.time:12.8f} s  {self.name}: {self.what}{direction}{impulse}"


def direction_words(direction: int) -> str:
    """What follows a verb to tell the sign of a slip."""
    return {0: "", 1: " forwards", -1: " backwards"}[direction]


@dataclass
class RunLog:
    events: list[Event] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def warn(self, *warnings: str) -> None:
        """Add those that are not there yet."""
        self.warnings += [warning for warning in warnings if warning not in self.warnings]
