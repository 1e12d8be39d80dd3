"""Turning drives, joints and forces on and off during a run."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from ..model import Payload, Switch
from ..results.event_log import DRIVE_SWITCH, FORCE_SWITCH, JOINT_SWITCH, Event, SwitchEvents
from .layout.model_layout import DrivenFreedom
from .payload_transfer import carry_payloads
from .system import System


@dataclass
class Switched:
    """An element with a switch, which turns it on once at most, and then off once at most."""

    name: str
    events: SwitchEvents
    switch: Switch
    turn: Callable[[bool], None]
    awaits: str | None  # the attribute of `switch` that comes next: "on", "off", or None after both

    @property
    def trigger(self) -> float | str | None:
        return getattr(self.switch, self.awaits) if self.awaits else None


class Switches:
    """Knows what acts now, and what each switch waits for."""

    def __init__(self, system: System) -> None:
        self._system, model = system, system.model
        self._items: dict[tuple[str, SwitchEvents], Switched] = {}
        for joint in model.joints:
            if joint.switch:
                link = system.topology.joint_links[joint.name]
                self._add(joint.name, JOINT_SWITCH, joint.switch, partial(system.connect, link))
        for drive in system.drives:
            self._add(drive.name, DRIVE_SWITCH, drive.switch, lambda on: None)  # see `_engage_drives`
        for index, load in enumerate(model.forces):
            self._add(load.name, FORCE_SWITCH, load.switch, partial(self._turn_force, index))
        if self._items:
            system.install(dict.fromkeys(("condition_program", "condition_armed"), len(self._items)))
        system.w.condition_count, system.w.fired = len(self._items), -1

    def _add(
        self, name: str, events: SwitchEvents, switch: Switch | None, turn: Callable[[bool], None]
    ) -> None:
        if switch:
            self._items[name, events] = Switched(name, events, switch, turn, "on" if switch.on else "off")

    def times(self) -> list[float]:
        triggers = (trigger for item in self._items.values() for trigger in (item.switch.on, item.switch.off))
        return [trigger for trigger in triggers if isinstance(trigger, float)]

    def are_pending(self) -> bool:
        """Whether any may yet be thrown."""
        return any(item.trigger is not None for item in self._items.values())

    def is_on(self, name: str, sort: SwitchEvents) -> bool:
        """Whether the joint, drive or force of this name acts."""
        return (name, sort) not in self._items or self._items[name, sort].awaits == "off"

    def idle_joints(self) -> set[str]:
        return {name for name, sort in self._items if sort == JOINT_SWITCH and not self.is_on(name, sort)}

    def active_drives(self) -> list[DrivenFreedom]:
        idle = {self._system.topology.joint_links[name] for name in self.idle_joints()}
        return [d for d in self._system.drives if self.is_on(d.name, DRIVE_SWITCH) and d.link not in idle]

    def has_condition_fired(self) -> bool:
        """Whether the condition of a switch held in the last evaluation."""
        return self._system.w.fired >= 0

    def forget_condition(self) -> None:
        self._system.w.fired = -1

    def set_up(self, past: Iterable[Event] = ()) -> None:
        """Put everything as it is at time zero, or after these events."""
        happened = {(event.name, event.what) for event in past}
        for item in self._items.values():
            if (item.name, item.events.off) in happened:
                item.awaits = None
            elif (item.name, item.events.on) in happened:
                item.awaits = "off"
            if item.awaits != "off":
                item.turn(False)
        self._engage_drives()
        self._arm()

    def copy_from(self, other: Switches) -> None:
        """Only what the workspace does not hold."""
        for key, item in self._items.items():
            item.awaits = other._items[key].awaits

    def throw_due(self) -> list[Event]:
        """Throw the switches whose time has come, and the one whose condition the kernels last saw hold."""
        w, events = self._system.w, []
        due = [
            item
            for index, item in enumerate(self._items.values())
            if (isinstance(item.trigger, float) and item.trigger <= w.time)
            or (index == w.fired and w.condition_armed[index])
        ]
        for item in due:
            turns_on = item.awaits == "on"
            item.turn(turns_on)
            item.awaits = "off" if turns_on else None
            self.forget_condition()
            self._engage_drives()
            self._arm()
            events.append(Event(w.time, item.name, item.events.on if turns_on else item.events.off))
        return events

    def _arm(self) -> None:
        w = self._system.w
        for index, item in enumerate(self._items.values()):
            program = self._system.conditions.get((item.switch, item.awaits or ""), -1)
            w.condition_program[index], w.condition_armed[index] = program, int(program >= 0)

    def _engage_drives(self) -> None:
        """A drive takes over from wherever its freedom is."""
        system, w = self._system, self._system.w
        active = set(self.active_drives())
        for drive in system.drives:
            engaged = w.drive_program[drive.freedom] >= 0
            if drive in active and not engaged:
                time = min(max(w.time, w.law_start), w.law_stop)
                start = float(drive.law(time)) if time else drive.start
                system.hold(drive.freedom, drive.program, offset=float(w.q[drive.freedom]) - start)
            elif engaged and drive not in active:
                system.free(drive.freedom)

    def _turn_force(self, index: int, on: bool) -> None:
        self._system.w.force_on[index] = int(on)
        if isinstance(self._system.model.forces[index], Payload):
            carry_payloads(self._system)
