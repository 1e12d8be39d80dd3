"""What a linear model takes for granted, in sentences."""

from __future__ import annotations

from ...engine.site_forces import Role
from ...errors import quoted
from .jacobian import Jacobian
from .operating_points import OperatingPoint


def assumptions(point: OperatingPoint, jacobian: Jacobian) -> list[str]:
    held, sites = point.held, point.held.sites
    forces, stays = held.origin[held.variables.forces], sites.with_role(Role.STAYS) & sites.in_joints
    bears, is_closed = stays & (abs(forces) > sites.least_load), sites.holds | sites.yields
    loaded, bearing = sites.names(is_closed & sites.in_contacts), sites.names(bears)
    sliding = sites.names(sites.with_role(Role.SLIDES))
    contacts = {contact.name for contact in held.system.model.contacts}
    saturated = [
        term.servo.name for term, own in zip(held.loads.servos, jacobian.is_saturated, strict=True) if own
    ]
    notes = {
        "The dry friction in {} is left out: it would stop a small vibration.": point.left_out
        + [name for name in sites.names(stays) if name not in bearing],
        "The dry friction in {} is taken as a constant load: it would stop a small vibration.": bearing,
        "Dry friction holds {} still.": sites.names(sites.holds & sites.in_joints),
        "The friction in {} is taken to go on sliding the same way.": sliding,
        "The loaded contacts {} are taken to stay closed, and to stick if they have friction.": [
            name for name in loaded if name not in sliding
        ],
        "The contacts {} touch without a load, so they are taken as open.": [
            name for name in sites.idle if name not in loaded and name in contacts
        ],
        "The servos {} are at their limits, so their loops are open.": saturated,
    }
    found = [note.format(quoted(names)) for note, names in notes.items() if names]
    limited = {joint.name for joint in held.system.model.joints if joint.stops}
    stopped = point.stopped or [
        f"joint '{n}'" for n in sites.names(sites.holds & sites.of_stops) if n in limited
    ]
    return found + ([f"An end stop holds {', '.join(stopped)} still."] if stopped else [])


def corner(point: OperatingPoint, jacobian: Jacobian) -> str:
    """What has a corner or a jump in the equations of motion; empty if nothing has."""
    held, system = point.held, point.held.system
    if not jacobian.is_rough[held.values.efforts.start :].any():
        return ""
    laws = [
        load.name for i, load in enumerate(system.model.forces) if jacobian.has_corner[system.force_column(i)]
    ]
    rubbing = held.sites.names(jacobian.is_rough[held.values.wanted_forces])
    culprit = (
        f"The law of {quoted(laws)}"
        if laws
        else f"The friction in {quoted(rubbing)}"
        if rubbing
        else "A load"
    )
    return f"{culprit} has a corner or a jump at {point.where}"
