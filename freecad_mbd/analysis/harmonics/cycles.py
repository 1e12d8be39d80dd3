"""What a model's cycle may be: the turns of a joint, or the period of its laws of time."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...engine.layout.channel_columns import freedom_suffix
from ...engine.layout.force_arrays import acted_freedom
from ...engine.system import System
from ...errors import InputError
from ...model.forces import JointLoad
from ...model.laws import Expression
from ...model.laws.discontinuities import find_discontinuities
from ...model.overrides import split_freedom
from ...model.parameters import GROUND
from ...spatial import Array

MOST_TURNS = 12  # in one cycle
MOST_SHAFTS = 8  # whose angles are kept, to find one that turns
SAME = 1e-7  # as a share of a law's range
MOST_CROSSINGS = 64  # of a law's middle in one period
# A run that lacks a smaller share of a cycle has it whole, as when its end was typed with six figures.
SHORTFALL = 1e-5
PROBE_SHARES = (np.arange(1, 2000) * 0.6180339887498949) % 1.0  # spread evenly, and in step with no period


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


def _parts_in(law: Expression, name: str) -> Iterator[Expression]:
    """The largest parts of a law that depend on this variable alone."""
    if law.variables == {name}:
        yield law
    for node in law.nodes():
        if len(node.variables) > 1 and node.operation != "python":
            yield from (operand for operand in node.operands if operand.variables == {name})


def _repeats(law: Expression, name: str, places: Array, shift: float) -> bool:
    here, there = law.evaluate({name: places}), law.evaluate({name: places + shift})
    return bool((abs(there - here) <= SAME * np.ptp(here)).all())


def turns_of_laws(system: System, shaft: Shaft) -> int:
    """After how many turns the laws of a shaft's angle repeat: 2 for a four-stroke engine's gas force."""
    link, turns = system.topology.freedom_links[shaft.freedom], 1
    names = [
        name
        for name, reading in system.readings.items()
        if reading.quantity == "position" and system.channels.resolve(name) == shaft.channel
    ]
    angles = math.tau * MOST_TURNS * PROBE_SHARES
    for element, law in system.laws:
        is_on_shaft = isinstance(element, JointLoad) and element.joint == link.name
        for name in [*names, *["position"] * is_on_shaft]:
            for part in _parts_in(law, name):
                fitting = (n for n in range(1, MOST_TURNS + 1) if _repeats(part, name, angles, n * math.tau))
                turns = math.lcm(turns, next(fitting, 1))
    return turns


def _period_of(law: Expression, end: float) -> float | None:
    """From the times at which it rises through the middle of its range. It is followed on past the end."""
    times = find_discontinuities(law, 2.5 * end).grid
    values = law(times)
    level = values.min() + 0.5371 * np.ptp(values)  # off the very middle, where dwells are likely
    rises = np.flatnonzero((values[:-1] < level) & (values[1:] >= level))[-MOST_CROSSINGS:]
    early, late = times[rises], times[rises + 1]
    for _ in range(60):
        is_below = law(middle := 0.5 * (early + late)) < level
        early, late = np.where(is_below, middle, early), np.where(is_below, late, middle)
    for period in (late[-1:] - late[-2::-1]).tolist():
        if _repeats(law, "time", end - period * PROBE_SHARES * min(end / period, 1.0), period):
            return period
    return None


def period_of_laws(system: System, end: float) -> float | None:
    """The period that the drives' speeds and the forces' laws of time share, where they have one."""
    drives = {drive.law for drive in system.drives}
    laws = [law.derivative() if law in drives else law for _, law in system.laws]
    parts = {part for law in laws for part in _parts_in(law, "time")}
    parts = {part for part in parts if all(node.operation != "python" for node in part.nodes())}
    periods = [period for part in parts if (period := _period_of(part, end))]
    for multiple in range(1, MOST_TURNS + 1 if periods else 0):
        counts = multiple * max(periods) / np.array(periods)
        if (abs(counts - counts.round()) < SHORTFALL).all():
            return multiple * max(periods)
    return None
