"""Which solids of a model collide, and by which law."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import counted
from ..spatial.transforms import inverse, transform_points
from .divided_bodies import ElasticJoint
from .joints import Joint, Revolute
from .model import Model
from .notices import Notice, WarningKind
from .parameters import GROUND
from .round_solids import is_round_about, lies_on
from .solids import Collision, Solid, SolidContact

NO_LAW = -1
_MOST_LISTED = 8  # pairs in a warning
_BOX_MARGIN = 0.02  # of a solid's size: curved faces bulge beyond the mesh, and a joint may lie on a face


class CollidingPairs(NamedTuple):
    """Each law has `friction`, `restitution` and `compliance`."""

    laws: tuple[SolidContact | Collision, ...]  # the model's solid contacts, and then its collisions
    law_index: NDArray[np.int16]  # symmetric, by two places in Model.solids: a place in `laws`, or NO_LAW


def colliding_pairs(model: Model) -> CollidingPairs:
    """A contact overrides a collision, and a later one of either overrides an earlier."""
    contacts = [contact for contact in model.contacts if isinstance(contact, SolidContact)]
    places = {solid.name: place for place, solid in enumerate(model.solids)}
    law_index = np.full((len(places),) * 2, NO_LAW, np.int16)
    if model.collisions:
        rigid = rigid_groups(model)
        groups = np.array([rigid[solid.body] for solid in model.solids], int)
        can_move, jointed = groups[:, None] != groups, _share_a_joint(model) | _turn_on_a_pin(model)
    for index, collision in enumerate(model.collisions, len(contacts)):
        is_member = np.full(len(places), not collision.solids)
        is_member[[places[name] for name in collision.solids]] = True
        touch = can_move & is_member & is_member[:, None] & (collision.jointed | ~jointed)
        for first, second in collision.excluded:
            touch[places[first], places[second]] = touch[places[second], places[first]] = False
        law_index[touch] = index
    for index, contact in enumerate(contacts):
        ones, others = ([places[solid.name] for solid in side] for side in contact_solids(model, contact))
        law_index[np.ix_(ones, others)] = law_index[np.ix_(others, ones)] = index
    return CollidingPairs((*contacts, *model.collisions), law_index)


def pair_contact(name: str, one: Solid, other: Solid, law: SolidContact | Collision) -> SolidContact:
    """The contact that stands for one pair of a collision."""
    return SolidContact(
        name,
        body=one.body,
        other=other.body,
        solids=(one.name,),
        solids2=(other.name,),
        friction=law.friction,
        restitution=law.restitution,
    )


def names_in_use(model: Model) -> set[str]:
    """Those that channels start with."""
    groups = model.bodies, model.joints, model.forces, model.paths, model.contacts, model.probes
    return {GROUND, *(element.name for group in groups for element in group)}


def pair_name(one: Solid, other: Solid, taken: set[str]) -> str:
    """A free name for a pair of a collision, which is added to those `taken`."""
    wanted = f"{one.name}_{other.name}"
    names = (wanted if number == 1 else f"{wanted}_{number}" for number in count(1))
    taken.add(name := next(name for name in names if name not in taken))
    return name


def with_named_pairs(model: Model, names: Collection[str]) -> Model:
    """The model with a contact for each pair of a collision that a run would give one of these names."""
    taken = {element.name for group in (model.bodies, model.joints, model.contacts) for element in group}
    if not (model.collisions and (wanted := set(names) - taken)):
        return model
    laws, law_index = colliding_pairs(model)
    contacts = []
    for first, second in np.argwhere(law_index != NO_LAW):
        one, other, law = model.solids[first], model.solids[second], laws[law_index[first, second]]
        if (
            (name := f"{one.name}_{other.name}") in wanted
            and one.body != GROUND
            and isinstance(law, Collision)
        ):
            contacts.append(pair_contact(name, one, other, law))
            wanted -= {name, f"{other.name}_{one.name}"}
    return model.replace(contacts=(*model.contacts, *contacts)) if contacts else model


def contact_solids(model: Model, contact: SolidContact) -> tuple[list[Solid], list[Solid]]:
    """The solids on a contact's `body`, and those on its `other`."""
    ones, others = (
        [solid for solid in model.solids_on(body) if not names or solid.name in names]
        for body, names in ((contact.body, contact.solids), (contact.other, contact.solids2))
    )
    return ones, others


def carried_joints(model: Model) -> list[tuple[str, ...]]:
    """For each solid, the joints that it carries. The ground is many parts, so there the place decides."""
    rigid = rigid_groups(model)
    of_group: dict[int, list[Joint]] = defaultdict(list)
    for joint in model.joints:
        for body in joint.bodies:
            of_group[rigid[body]].append(joint)

    def carried(solid: Solid) -> Iterable[Joint]:
        joints = of_group[rigid[solid.body]]
        if rigid[solid.body] != rigid[GROUND] or not joints:
            return joints
        points = transform_points(inverse(solid.placement.transform), [joint.point for joint in joints])
        low, high = solid.shape.bounds
        margin = _BOX_MARGIN * (high - low)
        inside = ((low - margin <= points) & (points <= high + margin)).all(axis=1)
        return (
            joint
            for joint, is_inside in zip(joints, inside, strict=True)
            if is_inside or (solid.body != GROUND and solid.body in joint.bodies)
        )

    return [
        tuple(joint.name for joint in carried(solid)) if solid.joints is None else solid.joints
        for solid in model.solids
    ]


def with_joints_carried_as(model: Model, before: Model) -> Model:
    """After joints have moved, each solid carries those that it did, even if they have left its box."""
    if not model.solids:
        return model
    solids = [new.replace(joints=old.joints) for new, old in zip(model.solids, before.solids, strict=True)]
    found = zip(solids, carried_joints(model.replace(solids=solids)), carried_joints(before), strict=True)
    return model.replace(
        solids=[solid if new == old else solid.replace(joints=old) for solid, new, old in found]
    )


def _share_a_joint(model: Model) -> NDArray[np.bool_]:
    carriers: dict[str, list[int]] = {joint.name: [] for joint in model.joints if joint.dof < 6}
    for place, names in enumerate(carried_joints(model)):
        for name in carriers.keys() & names:
            carriers[name].append(place)
    shared = np.zeros((len(model.solids),) * 2, bool)
    for places in filter(None, carriers.values()):
        shared[np.ix_(places, places)] = True
    return shared


def _turn_on_a_pin(model: Model) -> NDArray[np.bool_]:
    """Pairs that can only turn about one hinge line, on which one is round: they never come closer."""
    turns = np.zeros((len(model.solids),) * 2, bool)
    hinges = [joint for joint in model.joints if isinstance(joint, Revolute) and not joint.switch]
    while hinges:
        line = hinges[0].point, hinges[0].axis
        coaxial = [hinges[0], *(joint for joint in hinges[1:] if lies_on(*line, joint.point, joint.axis))]
        hinges = [joint for joint in hinges if joint not in coaxial]
        joined = _groups(model, [*_welds(model), *coaxial])
        groups = np.array([joined[solid.body] for solid in model.solids])
        for group in {joined[joint.bodies[0]] for joint in coaxial}:
            places = np.flatnonzero(groups == group)
            pins = [place for place in places if is_round_about(model.solids[place], *line)]
            turns[np.ix_(pins, places)] = True
    return turns | turns.T


def may_pass_through(model: Model, pairs: CollidingPairs, first: int, second: int) -> bool:
    """Whether two solids that are drawn deep in each other are left out, rather than refused.

    Mechanisms are drawn so, with bolts in plain holes. But a loose part would fall through its support, and
    a pair that the user has named is meant to touch.
    """
    law = pairs.laws[pairs.law_index[first, second]]
    joined = _groups(model, (j for j in model.joints if j.dof < 6 or isinstance(j, ElasticJoint)))
    is_joined = joined[model.solids[first].body] == joined[model.solids[second].body]
    return isinstance(law, Collision) and not law.solids and is_joined


def passing_notices(model: Model, passing: Iterable[Iterable[int]]) -> list[str]:
    """Of the pairs that are left out, each given as two places in `Model.solids`."""
    names = ["'{}' and '{}'".format(*(model.solids[place].name for place in pair)) for pair in passing]
    if not names:
        return []
    listed = names[:_MOST_LISTED] + [counted(len(names) - _MOST_LISTED, "other pair")] * (
        len(names) > _MOST_LISTED
    )
    finding = f"Parts that are drawn deep in each other pass through each other: {'; '.join(listed)}."
    remedy = "If they should touch, draw them apart. If not, exclude them from the collision."
    return [Notice(WarningKind.PASS_THROUGH, finding, remedy)]


def rigid_groups(model: Model) -> dict[str, int]:
    """A number for each body and the ground, which those share that are fixed to each other for good."""
    return _groups(model, _welds(model))


def _welds(model: Model) -> list[Joint]:
    return [joint for joint in model.joints if joint.type == "fixed" and not joint.switch]


def _groups(model: Model, joints: Iterable[Joint]) -> dict[str, int]:
    """A number for each body and the ground, which those share that these joints connect."""
    members = {name: [name] for name in (GROUND, *(body.name for body in model.bodies))}
    for joint in joints:
        smaller, larger = sorted((members[body] for body in joint.bodies), key=len)
        if smaller is not larger:
            larger += smaller
            members.update(dict.fromkeys(smaller, larger))
    numbers = {name: number for number, name in enumerate(members)}
    return {name: numbers[group[0]] for name, group in members.items()}
