"""The channels that statics leaves open, because solids could share a load in another way.

They are those that change with a self-stress: forces at the loaded points that move nothing. One is found at
each of a few samples, which stand for the commonest combinations of loaded and stuck pairs.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..model import Model, SolidContact
from ..model.contacts import Contact
from ..model.parameters import GROUND
from ..results.solid_contacts import CONTACT, FORCE, POSITION, SAMPLE, contacts_of
from ..results.trajectory import Trajectory
from ..spatial import Array
from ..spatial.twists import ANGULAR, LINEAR
from .layout.channel_columns import DRIVE, FRICTION, STOP
from .state import State
from .state_contacts import contact_state
from .state_recovery import sampled_state
from .topology import component_leaders

MOST_SAMPLES = 4
MOST_LOADED = 40  # pairs at once; in a larger pile, all are taken to share their loads
DETERMINED = 1e-5  # a smaller fraction of a self-stress, or of a set of wrenches, is the geometry's noise
FORCE_CHANNELS = ("normal", "friction", "friction_limit", "friction_needed")


class _Bearing(NamedTuple):
    """A loaded contact. Its wrenches act on `body`, about the origin, with moments over a length."""

    name: str
    body: str
    other: str
    wrenches: Array  # orthonormal rows, which span those that it can carry
    centre: Array  # of pressure, in that length


def shared_channels(result: Trajectory, length: float) -> list[str]:
    """`length` is the mechanism's size."""
    model, names = result.model, result.solids.names
    assert model is not None
    contacts = [contact for contact in contacts_of(model, result) if isinstance(contact, SolidContact)]
    columns = [result.channel_index.column(f"{name}.{q}") for name in names for q in ("normal", "stuck")]
    modes = result.table[:, columns] > 0
    is_pile = modes[:, ::2].sum(axis=1).max(initial=0) > MOST_LOADED
    if is_pile and not _has_others(model) and _closes_a_loop(model, contacts):
        loads = (*FORCE_CHANNELS, *(prefix + axis for prefix in ("force.", "", "moment.") for axis in "xyz"))
        return [
            f"{name}.{quantity}" for name in compress(names, modes[:, ::2].any(axis=0)) for quantity in loads
        ]
    keys = [row.tobytes() for row in modes]
    marked: set[str] = set()
    checked = 0
    for key, _ in Counter(keys).most_common():
        samples = [sample for sample, own in enumerate(keys) if own == key]
        loaded = np.flatnonzero(modes[samples[0], ::2]).tolist()
        if loaded and _closes_a_loop(model, [contacts[i] for i in loaded]):
            marked |= _changed_channels(result, samples[len(samples) // 2], contacts, length)
            if (checked := checked + 1) == MOST_SAMPLES:
                break
    return [name for name in result if name in marked]


def _has_others(model: Model) -> bool:
    """Whether anything but solids holds its bodies."""
    return bool(model.joints or model.paths) or not all(isinstance(c, SolidContact) for c in model.contacts)


def _closes_a_loop(model: Model, loaded: list[SolidContact]) -> bool:
    held = [joint.bodies for joint in model.joints] + [(GROUND, path.body) for path in model.paths]
    held += [(c.body, c.other) for c in model.contacts if not isinstance(c, SolidContact)]
    bodies = GROUND, *(body.name for body in model.bodies)
    rigid = [(contact.body, contact.other) for contact in loaded if not contact.compliance]
    before, after = (len(set(component_leaders(bodies, ends).values())) for ends in (held, held + rigid))
    return before - after < len(rigid)


def _span(rows: Array) -> Array:
    _, sizes, axes = np.linalg.svd(rows, full_matrices=False)
    return axes[sizes > DETERMINED * sizes.max(initial=0.0)]


def _bearing(name: str, contact: Contact, places: Array, directions: Array, is_stuck: bool) -> _Bearing:
    """A point that slides or has no friction can change its force only in size."""
    if is_stuck:
        places, directions = np.repeat(places, 3, axis=0), np.tile(np.eye(3), (len(places), 1))
    directions = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    wrenches = _span(np.hstack([np.cross(places, directions), directions]))
    return _Bearing(name, contact.body, contact.other, wrenches, places.mean(axis=0))


def _changed_channels(
    result: Trajectory, sample: int, contacts: list[SolidContact], length: float
) -> set[str]:
    model, points = result.model, result.solids.points
    assert model is not None
    points = points[(points[:, SAMPLE] == sample) & points[:, FORCE].any(axis=1)]
    if not len(points):
        return set()
    origin, bearings = points[:, POSITION].mean(axis=0), []
    for index in np.unique(points[:, CONTACT]).astype(int):
        own, name = points[points[:, CONTACT] == index], result.solids.names[index]
        if not contacts[index].compliance:
            is_stuck = bool(result.table[sample, result.channel_index.column(f"{name}.stuck")])
            places = (own[:, POSITION] - origin) / length
            bearings.append(_bearing(name, contacts[index], places, own[:, FORCE], is_stuck))
    state = sampled_state(result, sample) if _has_others(model) else None
    holds: dict[int, Array] = {}  # the rates of the freedoms that friction or a stop holds
    if state:
        twists, holds = _motions(state, origin, length)
        bearings += _simple_bearings(state, origin, length)
    else:
        free = np.eye(6 * len(model.bodies)).reshape(len(model.bodies), 6, -1)
        twists = {GROUND: 0 * free[0]} | dict(zip((body.name for body in model.bodies), free, strict=True))
    work = np.vstack([*(b.wrenches @ (twists[b.body] - twists[b.other]) for b in bearings), *holds.values()])
    _, sizes, axes = np.linalg.svd(work.T, full_matrices=False)
    moving = axes[sizes > DETERMINED]
    trial = np.random.default_rng(0).uniform(1, 2, len(work))
    stress = trial - moving.T @ (moving @ trial)
    *amounts, of_holds = np.split(stress, np.cumsum([len(bearing.wrenches) for bearing in bearings]))
    marked, loads = set[str](), defaultdict[str, Array](lambda: np.zeros(6))
    for bearing, own in zip(bearings, amounts, strict=True):
        wrench = own @ bearing.wrenches
        marked.update(f"{bearing.name}.{quantity}" for quantity in _changed_quantities(bearing, wrench))
        loads[bearing.body] += wrench
        loads[bearing.other] -= wrench
    if state:
        held = [k for k, amount in zip(holds, of_holds, strict=True) if abs(amount) > DETERMINED]
        marked.update(
            map(state.system.channel_of, _changed_joint_columns(state, loads, held, origin, length))
        )
    return marked


def _changed_quantities(bearing: _Bearing, wrench: Array) -> Iterator[str]:
    moment = wrench[ANGULAR] - np.cross(bearing.centre, wrench[LINEAR])
    if abs(wrench[LINEAR]).max() > DETERMINED:
        yield from FORCE_CHANNELS
    yield from (f"force.{axis}" for axis, f in zip("xyz", wrench[LINEAR], strict=True) if abs(f) > DETERMINED)
    if abs(moment).max() > DETERMINED:
        yield from (prefix + axis for prefix in ("", "moment.") for axis in "xyz")


def _scaled_jacobian(state: State, body: str, origin: Array, length: float) -> Array:
    """For a typical travel of each freedom."""
    return state.jacobian(body, origin) * state.system.freedom_scales / np.repeat([1, length], 3)[:, None]


def _motions(state: State, origin: Array, length: float) -> tuple[dict[str, Array], dict[int, Array]]:
    basis = np.linalg.qr(state.independent_motions()[1] / state.system.freedom_scales[:, None])[0]
    twists = {
        name: _scaled_jacobian(state, name, origin, length) @ basis for name in state.system.topology.bodies
    }
    held = [k for site in state.system.sites if site.link and state.is_stuck(site) for k in site.freedoms]
    held += [k for k in range(len(basis)) if state.freedom(k).stop]
    return twists, {k: basis[k] for k in held}


def _simple_bearings(state: State, origin: Array, length: float) -> Iterator[_Bearing]:
    for index, contact in enumerate(state.model.contacts):
        if not (isinstance(contact, SolidContact) or contact.compliance):
            own = contact_state(state, contact)
            if own.normal_force > 0 and own.closed:
                name = state.system.owner_of(state.system.columns.contact(index))
                places = (np.array([point.point for point in own.closed]) - origin) / length
                drag = own.force / own.normal_force - own.normal
                directions = np.array([point.normal + drag for point in own.closed])
                yield _bearing(name, contact, places, directions, own.is_stuck)


def _changed_joint_columns(
    state: State, loads: dict[str, Array], held: list[int], origin: Array, length: float
) -> Iterator[int]:
    """In a cluster with loops that carries any of the self-stress, all joints are taken to."""
    columns, carried = state.system.columns, loads.copy()
    for k in held:
        yield from range(columns.freedom(k), columns.freedom(k + 1))[FRICTION][::2]
        yield from range(columns.freedom(k), columns.freedom(k + 1))[STOP]
    for cluster in reversed(state.system.topology.clusters):
        wrenches = np.array([carried[link.far] for link in cluster.tree])
        carried[cluster.root] = carried[cluster.root] + wrenches.sum(axis=0)
        for link in cluster.links if abs(wrenches).max() > DETERMINED else ():
            yield from range(columns.link(link.index), columns.link(link.index + 1))
            for k in state.driven_freedoms(link):
                work = wrenches[0] @ _scaled_jacobian(state, link.far, origin, length)[:, k]
                if cluster.loops or abs(work) > DETERMINED:
                    yield from range(columns.freedom(k), columns.freedom(k + 1))[DRIVE][:2]
