"""From a Model to a Mechanism: in a plane if it keeps to one, else in space."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import suppress

import numpy as np

from ..analysis.simulation import require_runnable
from ..engine.tool_paths import with_paths_solved
from ..errors import InputError
from ..model import Model
from ..model.body_features import features
from ..model.couplings import Transmission
from ..model.forces import JointLoad
from ..model.parameters import GROUND, Number, Point
from ..spatial import Array
from ..spatial.vectors import unit
from .alignment import ground_axes
from .channel_terms import ChannelTerms
from .contact_terms import add_contact
from .coordinates import TreeCoordinates
from .coupling_terms import COUPLINGS, add_coupling
from .force_terms import ForceTerms, add_path
from .frames import ZERO_VECTOR, Frame
from .friction_terms import JointFriction
from .geometry_symbols import Geometry, Pose, TranslationGroup, is_perpendicular
from .inertia_terms import add_masses
from .initial_state import InitialState, initial_state_of, set_starting_values
from .joint_forms import require_known_form
from .joint_reactions import JointTerms
from .mechanism import LoadTerm, Mechanism, NotPlanar
from .planar_reduction import hints, likely_normals, require_plane
from .poisson_series import too_large
from .spanning_tree import SpanningTree
from .symbol_table import TIME, SymbolTable

COORDINATES = ("relative", "absolute")
MOST_LINKS = 12  # that move on each other
MOST_BODIES = 200
MOST_ELEMENTS = 40  # forces, contacts and paths
MOST_COORDINATES = 36
MOST_RELEASES = 2  # joints whose release shows as coordinates


def build(
    model: Model,
    coordinates: str,
    released: Collection[str],
    time: float,
    poll: Callable[[], None],
    keep_bodies_separate: bool = False,
) -> tuple[Mechanism, InitialState]:
    """With `keep_bodies_separate`, no bodies are merged, and no released constraint gets a coordinate."""
    require_runnable(model)
    if coordinates not in COORDINATES:
        raise InputError(f"The coordinates must be 'relative' or 'absolute', not {coordinates!r:.40}.")
    try:
        time = Number("s", least=0).clean(time)
    except InputError as error:
        raise InputError(f"The time of the equations {error}") from None
    model = with_paths_solved(model, max(time, model.end_time))
    _require_small(model)
    for joint in model.joints:
        require_known_form(joint)
    initial = initial_state_of(model, time)
    poll()
    tree = SpanningTree(initial.model, coordinates == "absolute", released)
    size = _size(initial.model)
    for normal in (*likely_normals(initial.model, initial.twists, size), None):
        with suppress(NotPlanar):
            with_coordinates = (
                set()
                if keep_bodies_separate or normal is None
                else _given_coordinates(initial.model, released)
            )
            mechanism = _build(initial, tree, normal, size, released, with_coordinates, keep_bodies_separate)
            if _has_released_root(mechanism):
                mechanism = _build(initial, tree, normal, size, released, set(), keep_bodies_separate)
            break
    set_starting_values(mechanism, initial.twists)
    return mechanism, initial


def _require_small(model: Model) -> None:
    links = len(model.bodies)
    if links <= MOST_BODIES:
        links = sum(
            not branch.joint or branch.joint.dof > 0 for branch in SpanningTree(model, False).branches
        )
    if links > MOST_LINKS:
        raise too_large(f"it has {links} moving parts, and the most is {MOST_LINKS}")
    count = len(model.forces) + len(model.contacts) + len(model.paths) + sum(j.dof > 0 for j in model.joints)
    if count > MOST_ELEMENTS:
        raise too_large(f"it has {count} joints, forces and contacts, and the most is {MOST_ELEMENTS}")


def _size(model: Model) -> float:
    elements = (*model.joints, *model.contacts, *model.forces, *model.paths)
    points = [point for body in model.bodies for e in elements for point in features(e, body.name, Point)]
    points += [np.array(body.com) for body in model.bodies if body.mass]
    radii = [(np.trace(body.inertia) / body.mass) ** 0.5 for body in model.bodies if body.mass]
    return max([float(np.ptp(points, axis=0).max()) if points else 0.0, *radii]) or 1.0


def _numbers(model: Model, tree: SpanningTree) -> dict[str, int]:
    """A body and the joint that carries it share a number, counted from the ground."""
    numbers = {load.name: i for i, load in enumerate(model.forces, start=1)}
    others = (*tree.closing, *model.contacts, *model.paths)
    numbers |= {other.name: i for i, other in enumerate(others, start=len(tree.branches) + 1)}
    numbers |= {branch.joint.name: i for i, branch in enumerate(tree.branches, start=1) if branch.joint}
    return numbers | {branch.far: i for i, branch in enumerate(tree.branches, start=1)}


def _build(
    initial: InitialState,
    tree: SpanningTree,
    normal: Array | None,
    size: float,
    released: Collection[str],
    with_coordinates: set[str],
    keep_bodies_separate: bool,
) -> Mechanism:
    model, table = initial.model, SymbolTable(size, _numbers(initial.model, tree))
    table.values[TIME] = initial.time
    up = -unit(np.array(model.gravity))
    mechanism = Mechanism(model, table, Geometry(table, normal, up))
    frame = Frame(ground_axes(normal, up, hints(model)))
    level = [
        axis
        for axis in frame.start.T
        if is_perpendicular(axis, up) and not mechanism.geometry.is_normal(axis)
    ]
    hangs = up.any() and not tree.closing and not mechanism.geometry.is_normal(up)
    heading = -up if hangs or not level else level[0]
    mechanism.poses[GROUND] = Pose(GROUND, TranslationGroup(ZERO_VECTOR, None), frame, heading)

    tree_coordinates = TreeCoordinates(mechanism, tree, with_coordinates)
    if len(mechanism.coordinates) > MOST_COORDINATES:
        raise too_large(
            f"it has {len(mechanism.coordinates)} coordinates, and the most is {MOST_COORDINATES}"
        )
    add_masses(mechanism, tree, [joint.name for joint in model.joints] if keep_bodies_separate else released)
    joint_terms = {
        joint.name: JointTerms(tree_coordinates, joint)
        for joint in model.joints
        if keep_bodies_separate or joint.dof or joint.name in released or joint.name not in tree.of_joint
    }
    for terms in joint_terms.values():
        if isinstance(terms.joint, COUPLINGS):
            add_coupling(terms)
        else:
            terms.add_reactions()
        terms.add_drives()
        terms.add_stops()
    for path in model.paths:
        add_path(mechanism, path)
    carried: dict[str, list[LoadTerm]] = {name: [] for name in joint_terms}
    channels = ChannelTerms(mechanism, joint_terms, initial.readings)
    for load in model.forces:
        load_terms = ForceTerms(mechanism, joint_terms, channels, load).load_terms
        if isinstance(load, JointLoad):
            carried[load.joint] += load_terms
    for name, terms in joint_terms.items():
        has_own_loss = isinstance(terms.joint, Transmission) or getattr(terms.joint, "efficiency", 1.0) < 1
        if terms.joint.friction and terms.joint.rubs and not has_own_loss:
            JointFriction(terms, terms.joint.friction, carried[name])
    for contact in model.contacts:
        add_contact(mechanism, contact)
    require_plane(mechanism)
    return mechanism


def _has_released_root(mechanism: Mechanism) -> bool:
    """Whether a release has turned a plain length into a root, which would spoil the closed forms."""
    return any(
        symbol.square and mechanism.releases & symbol.dependencies
        for symbol in mechanism.table.symbols.values()
    )


def _given_coordinates(model: Model, released: Collection[str]) -> set[str]:
    """The joints whose release shows as a coordinate. The reactions of others are found without one."""
    if any(isinstance(joint, Transmission) for joint in model.joints):
        return set()
    rough = [j.name for j in model.joints if j.type == "prismatic" and j.friction and j.friction.static]
    names = {*released, *rough}
    return names if len(names) <= MOST_RELEASES else set()
