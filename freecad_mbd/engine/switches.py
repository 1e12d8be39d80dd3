"""Turning drives, joints and forces on and off during a run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ..model import Switch
from .system import DrivenFreedom, System
from .topology import Link


@dataclass
class Switched:
    name: str
    noun: str
    switch: Switch
    turn: Callable[[bool], None]
    awaits: str | None  # "on", "off", or None once nothing more can happen

    @property
    def trigger(self) -> float | str | None:
        return getattr(self.switch, self.awaits) if self.awaits else None


class Switchboard:
    """Knows what acts now, and what each switch waits for."""

    def __init__(self, system: System) -> None:
        self._system = system
        self.idle_links: set[Link] = set()
        self.idle_drives: set[DrivenFreedom] = set()
        model, self._items = system.model, list[Switched]()
        for joint in model.joints:
            link = system.topology.joint_links[joint.name]
            self._add(joint.name, "joint", joint.switch, partial(self._turn_link, link))
        for drive in system.drives:
            self._add(drive.name, "drive", drive.switch, partial(self._turn_drive, drive))
        for index, load in enumerate(model.forces):
            self._add(load.name, "force", load.switch, partial(self._turn_force, index))
        system.install(dict.fromkeys(("condition_program", "condition_armed"), len(self._items)))
        system.w.condition_count, system.w.fired = len(self._items), -1

    def _add(self, name: str, noun: str, switch: Switch | None, turn: Callable[[bool], None]) -> None:
        if switch:
            self._items.append(Switched(name, noun, switch, turn, "on" if switch.on else "off"))

    def times(self) -> list[float]:
        triggers = (trigger for item in self._items for trigger in (item.switch.on, item.switch.off))
        return [trigger for trigger in triggers if isinstance(trigger, float)]

    def active_drives(self) -> list[DrivenFreedom]:
        return [d for d in self._system.drives if d not in self.idle_drives and d.link not in self.idle_links]

    def set_up(self) -> None:
        """Put everything as it is at time zero."""
        for item in self._items:
            if item.awaits == "on":
                item.turn(False)
        self._engage_drives()
        self._arm()

    def due(self) -> list[Switched]:
        """The switches whose time has come, and the one whose condition the kernels last saw hold."""
        w = self._system.w
        return [
            item
            for index, item in enumerate(self._items)
            if (isinstance(item.trigger, float) and item.trigger <= w.time)
            or (index == w.fired and w.condition_armed[index])
        ]

    def throw(self, item: Switched) -> str:
        """Do what a switch waits for. Returns the event's text."""
        side = item.awaits
        item.turn(side == "on")
        item.awaits = "off" if side == "on" else None
        self._system.w.fired = -1
        self._engage_drives()
        self._arm()
        return f"{item.noun} switches {side}"

    def _arm(self) -> None:
        w = self._system.w
        for index, item in enumerate(self._items):
            program = self._system.conditions.get((item.switch, item.awaits or ""), -1)
            w.condition_program[index], w.condition_armed[index] = program, int(program >= 0)

    def _engage_drives(self) -> None:
        """A drive takes over from wherever its freedom is."""
        system, w = self._system, self._system.w
        active = self.active_drives()
        for drive in system.drives:
            engaged = w.drive_program[drive.freedom] >= 0
            if drive in active and not engaged:
                start = float(drive.law(min(max(w.time, w.law_start), w.law_stop)))
                system.hold(drive.freedom, drive.program, offset=float(w.q[drive.freedom]) - start)
            elif engaged and drive not in active:
                system.free(drive.freedom)

    def _turn_link(self, link: Link, on: bool) -> None:
        (self.idle_links.discard if on else self.idle_links.add)(link)
        self._system.connect(link, on)

    def _turn_drive(self, drive: DrivenFreedom, on: bool) -> None:
        (self.idle_drives.discard if on else self.idle_drives.add)(drive)

    def _turn_force(self, index: int, on: bool) -> None:
        self._system.w.force_on[index] = int(on)
