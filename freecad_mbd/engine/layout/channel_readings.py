"""The channels that forces' laws read, checked and laid out for kernels/nonsmooth/law_channels.py."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ...errors import InputError
from ...kernels import codes
from ...model import Model, Servo, SolidContact
from ...model.forces import JointLoad, Load
from ...model.laws import ForceLaw, as_expression
from ...model.laws.channel_variables import channels_in
from ...model.parameters import Element, parameters
from ...results.channel_names import Channels, UnknownChannel
from ..topology import Topology
from .allocation import Fields
from .channel_columns import BODY, CONTACT, FOLLOWER, FREEDOM, POINT, Columns
from .follower_arrays import following_links
from .force_arrays import EFFORT_UNITS, ForceElement, acted_freedom, load_quantities, of_coordinate
from .law_arrays import ProgramBuilder

MOTION_UNITS = ("m", "rad", "m/s", "rad/s", "1")


class Reading(NamedTuple):
    """A channel of position or velocity."""

    owner: Element
    quantity: str  # as in the channel's name, but without a freedom
    unit: str
    kind: int
    item: int  # the kernels' number of the owner, or of its freedom
    part: int  # the quantity's place among that item's columns
    freedom: str = ""


def _readable(
    model: Model, topology: Topology, columns: Columns, elements: Sequence[ForceElement]
) -> Iterator[tuple[int, Reading]]:
    """Every column that depends on positions and velocities alone."""

    def of(
        owner: Element, kind: int, item: int, first: int, quantities: Iterable[tuple[str, str]], *freedom: str
    ) -> Iterator[tuple[int, Reading]]:
        for part, (quantity, unit) in enumerate(quantities):
            if unit in MOTION_UNITS:
                yield first + part, Reading(owner, quantity, unit, kind, item, part, *freedom)

    for body in model.bodies:
        index = topology.bodies[body.name]
        yield from of(body, codes.OF_BODY, index, columns.body(index), BODY)
    for i, probe in enumerate(model.probes):
        yield from of(probe, codes.OF_PROBE, i, columns.probes + codes.POINT_COLUMNS * i, POINT)
    for link in topology.links:
        units = getattr(link.element, "coordinates", dict.fromkeys("xyz", "m"))
        for freedom, k in link.freedoms.items():
            if link.element and freedom in units:
                motion = FREEDOM[units[freedom]][:2]
                yield from of(link.element, codes.OF_FREEDOM, k, columns.freedom(k), motion, freedom)
    for i, (link, _) in enumerate(following_links(topology)):
        assert link.element
        first = columns.followers + codes.FOLLOWER_COLUMNS * i
        yield from of(link.element, codes.OF_FOLLOWER, i, first, FOLLOWER)
    for i, contact in enumerate(model.contacts):  # its other motions are those of the point that bears most
        gap = CONTACT[codes.CONTACT_GAP]
        yield from of(contact, codes.OF_CONTACT, i, columns.contact(i) + codes.CONTACT_GAP, [gap])
    for i, (load, element) in enumerate(zip(model.forces, elements, strict=True)):
        first = columns.forces + codes.FORCE_COLUMNS * i
        yield from of(load, codes.OF_FORCE, i, first, load_quantities(load, element, model))


def _check_units(load: Load, model: Model, reading_of: partial[Reading]) -> None:
    """Read a force's laws again, now that the channels' units are known."""
    for name, parameter in parameters(type(load)).items():
        kind, law = parameter.kind, getattr(load, name)
        if isinstance(kind, ForceLaw) and law is not None:
            unit, variables = kind.unit, kind.variable_units
            if unit is None and isinstance(load, JointLoad):
                own = acted_freedom(load, model)[1]
                unit, variables = (
                    (own, {}) if isinstance(load, Servo) else (EFFORT_UNITS[own], of_coordinate(own))
                )
            try:
                as_expression(law, unit, variables, lambda channel: reading_of(channel).unit)
            except InputError as error:
                raise load.error(f"{name} {error}") from None


def _reading(readable: dict[int, Reading], channels: Channels, channel: str) -> Reading:
    try:
        column = channels.column(channel)
    except UnknownChannel as error:
        raise InputError(
            f"{error} After a rename, write the new label, or FreeCAD's internal name, which never changes."
        ) from None
    if column not in readable:
        raise InputError(
            f"'{channel}' does not follow from positions and velocities alone, so it is known only after all "
            "forces are. Use a channel of position or velocity, or a switch, whose condition may read any."
        )
    return readable[column]


def find_readings(
    model: Model, topology: Topology, columns: Columns, channels: Channels, elements: Sequence[ForceElement]
) -> dict[str, Reading]:
    """What each channel in the forces' laws stands for, by its name as it is written there."""
    read = [
        (load, names)
        for load, element in zip(model.forces, elements, strict=True)
        if (names := [n for law in (element.law, element.memory_law) if law for n in channels_in(law)])
    ]
    if not read:
        return {}
    reading_of = partial(_reading, dict(_readable(model, topology, columns, elements)), channels)
    readings = {}
    for load, names in read:
        _check_units(load, model, reading_of)
        for name in names:
            if name not in channels:  # the user's own have passed, so this is the rate of a servo's target
                raise load.error(
                    f"its derivative term needs the rate of its target, but there is no channel '{name}'. "
                    "Follow a joint, a body or a probe, or set derivative to 0."
                )
            readings[name] = reading_of(name)
    return dict(sorted(readings.items(), key=lambda item: isinstance(item[1].owner, SolidContact)))


def reading_fields(readings: dict[str, Reading], programs: ProgramBuilder) -> Fields:
    """The gaps between solids come last and are not counted, since the time stepper measures them."""
    return {
        "reading_count": sum(not isinstance(reading.owner, SolidContact) for reading in readings.values()),
        "reading_kind": [reading.kind for reading in readings.values()],
        "reading_item": [reading.item for reading in readings.values()],
        "reading_part": [reading.part for reading in readings.values()],
        "reading_register": [programs.register_of(name) for name in readings],
    }
