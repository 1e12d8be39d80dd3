"""What a State answers about a contact."""

from __future__ import annotations

import numpy as np

from ..kernels import codes
from ..kernels.collision.collision_detection import pair_applies
from ..kernels.contact.unilateral import site_acceleration
from ..model import SolidContact
from ..model.contacts import Contact
from ..spatial import Array
from ..spatial.subspaces import NOISE
from ..spatial.vectors import cross, norm
from .layout.channel_columns import CONTACT
from .state import State
from .state_answers import (
    ContactPoint,
    ContactState,
    named_values,
)

# A contact point parts if its normal speed or acceleration is a greater share of the bodies' own.
PARTING = 1e-4


def contact_state(state: State, contact: Contact) -> ContactState:
    values = named_values(
        state.outputs, state.system.columns.contact(state.model.contacts.index(contact)), CONTACT
    )
    point, force, moment = (np.array([values[p + axis] for axis in "xyz"]) for p in ("", "force.", "moment."))
    if isinstance(contact, SolidContact):
        return _solid_contact(state, contact, values, point, force, moment)
    is_loaded, points = values["normal"] > 0, _contact_points(state, contact)
    nearest = min(points.values(), key=lambda own: own.gap, default=ContactPoint(point, np.zeros(3), 0.0))
    reach = max(nearest.gap if is_loaded else 0.0, 0.0) + NOISE * state.system.length
    touching = {site: own for site, own in points.items() if own.gap <= (0 if contact.compliance else reach)}
    closed = [
        own for site, own in touching.items() if contact.compliance or not _parts(state, contact, site, own)
    ]
    closed = closed or (list(touching.values()) if is_loaded else [])
    if closed and not is_loaded:
        point, moment = np.mean([own.point for own in closed], axis=0), np.zeros(3)
    normal = (closed[0] if closed else nearest).normal
    return ContactState(
        point, normal, values["gap"], force, moment, values["normal"], bool(values["stuck"]), closed
    )


def _solid_contact(
    state: State, contact: Contact, values: dict[str, float], point: Array, force: Array, moment: Array
) -> ContactState:
    name = state.system.owner_of(state.system.columns.contact(state.model.contacts.index(contact)))
    gap, loaded = values["gap"], [own for own in state.loaded_points if own.contact == name]
    closed = [ContactPoint(own.position, own.normal, gap) for own in loaded]
    normal = max(loaded, key=lambda own: own.force @ own.normal).normal if loaded else np.zeros(3)
    return ContactState(point, normal, gap, force, moment, values["normal"], bool(values["stuck"]), closed)


def _contact_points(state: State, contact: Contact) -> dict[int, ContactPoint]:
    """Those at which a contact may touch, by the numbers of their sites."""
    system, w, points = state.system, state.system.w, {}
    for index, site in enumerate(system.sites):
        if (
            site.owner is contact
            and site.kind == codes.NORMAL
            and pair_applies(w, pair := w.site_pair[index])
        ):
            sign = 1 if w.pair_bodies[2 * pair] == system.topology.bodies[contact.body] else -1
            normal = sign * np.array(w.pair_frame[9 * pair : 9 * pair + 3])
            points[index] = ContactPoint(state.in_world(w.pair_point, pair), normal, float(w.pair_gap[pair]))
    return points


def _parts(state: State, contact: Contact, site: int, own: ContactPoint) -> bool:
    w, length, speed, acceleration = state.system.w, state.system.length, 0.0, 0.0
    for name in (contact.body, contact.other):
        body, index = state.body(name), state.system.topology.bodies[name]
        speed += norm(body.velocity) + norm(body.angular_velocity) * length
        acceleration += norm(body.acceleration) + norm(body.angular_acceleration) * length
        # The kernels need the spatial acceleration, which writing the outputs has overwritten.
        arm = state.in_world(w.p_WC, w.body_cluster[index]) - body.position
        linear = (
            body.acceleration
            - cross(body.angular_velocity, body.velocity)
            + cross(body.angular_acceleration, arm)
        )
        w.A_WB[6 * index : 6 * index + 6] = [*body.angular_acceleration.tolist(), *linear.tolist()]
    slip = state.point_velocity(contact.body, own.point) - state.point_velocity(contact.other, own.point)
    round_off = 1e-12 * length
    return bool(
        abs(own.normal @ slip) > PARTING * speed + round_off
        or site_acceleration(w, site, True)[0] > PARTING * (acceleration + speed**2 / length) + round_off
    )
