"""What a model's cycle may be: the turns of a joint, or the period of its laws of time."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...engine.layout.channel_columns import freedom_suffix
from ...engine.layout.force_arrays import acted_freedom
from ...engine.system import System
from ...errors import InputError
from ...model import PathDrive
from ...model.forces import JointLoad
from ...model.laws.periods import MOST_TURNS, parts_in, period_of, turns_to_repeat
from ...model.overrides import split_freedom
from ...model.parameters import GROUND
from ...spatial import Array

MOST_SHAFTS = 8  # whose angles are kept, to find one that turns
# A run that lacks a smaller share of a cycle has it whole, as when its end was typed with six figures.
SHORTFALL = 1e-5


class NoCycle(InputError):
    """The run holds no whole cycle."""


class Shaft(NamedTuple):
    """A freedom that turns."""

    name: str
    channel: str  # of its angle
    freedom: int
    is_input: bool  # a drive or a force turns it, or a law reads its angle


def shafts(system: System, joint: str | None) -> list[Shaft]:
    """The one that is named; or else those that may set the cycle, the likeliest first."""
    model, links = system.model, system.topology.joint_links
    read = {(reading.owner.name, reading.freedom) for reading in system.readings.values()}
    pushed = {
        (load.joint, acted_freedom(load, model)[0]) for load in model.forces if isinstance(load, JointLoad)
    }
    wanted, ranked = joint and split_freedom(model, joint), []
    for own in model.joints:
        for freedom, unit in own.coordinates.items():
            if unit == "rad" and (not wanted or wanted in ((own.name, None), (own.name, freedom))):
                k, key = links[own.name].freedoms[freedom], (own.name, freedom)
                reasons = freedom in own.drives, key in read, key in pushed
                name, channel = (
                    own.name + freedom_suffix(own, freedom),
                    system.channel_of(system.columns.freedom(k)),
                )
                ranked.append(((*reasons, GROUND in own.bodies), Shaft(name, channel, k, any(reasons))))
    if wanted and len(ranked) != 1:
        problem = "turns about several axes. Name one, as in 'pin.turn'" if ranked else "does not turn"
        raise InputError(f"Joint '{joint}' {problem}. Choose the joint that drives, or give a period.")
    ranked.sort(key=lambda entry: entry[0], reverse=True)
    return [shaft for _, shaft in ranked[:MOST_SHAFTS]]


def _turns_of_own_laws(system: System, shaft: Shaft) -> int | None:
    """After how many turns the laws of a shaft's angle repeat, if any does."""
    link, turns = system.topology.freedom_links[shaft.freedom], []
    names = [
        name
        for name, reading in system.readings.items()
        if reading.quantity == "position" and system.channels.resolve(name) == shaft.channel
    ]
    for element, law in system.laws:
        is_on_shaft = isinstance(element, JointLoad) and element.joint == link.name
        for name in [*names, *["position"] * is_on_shaft]:
            for part in parts_in(law, name):
                turns.append(turns_to_repeat(part, name))
    return math.lcm(*filter(None, turns)) if any(turns) else None


def turns_of_laws(system: System, shaft: Shaft, angles: dict[Shaft, Array]) -> int:
    """After how many turns of a shaft the laws repeat that read it, or a shaft that is geared to it."""
    own, turns = angles[shaft] - angles[shaft][0], _turns_of_own_laws(system, shaft) or 1
    for other, angle in angles.items():
        ratio = (angle - angle[0]) @ own / (own @ own)
        is_geared = np.ptp(angle - ratio * own) < SHORTFALL * np.ptp(own)
        if other != shaft and is_geared and (cycle := _turns_of_own_laws(system, other)):
            counts = np.arange(1, MOST_TURNS + 1) * ratio / cycle
            for whole in np.flatnonzero(abs(counts - counts.round()) < SHORTFALL)[:1]:
                turns = math.lcm(turns, int(whole) + 1)
    return turns


def period_of_laws(system: System, end: float, paths: Iterable[PathDrive] = ()) -> float | None:
    """The period that the drives' speeds and the forces' laws of time share, where they have one.

    The laws of the `paths` that joints make count too.
    """
    drives = {drive.law for drive in system.drives}
    laws = [law.derivative() if law in drives else law for _, law in system.laws]
    laws += [law.derivative() for path in paths for law in (path.travels | path.turns).values()]
    parts = {part for law in laws for part in parts_in(law, "time")}
    periods = [period for part in parts if (period := period_of(part, end))]
    for multiple in range(1, MOST_TURNS + 1 if periods else 0):
        counts = multiple * max(periods) / np.array(periods)
        if (abs(counts - counts.round()) < SHORTFALL).all():
            return multiple * max(periods)
    return None
