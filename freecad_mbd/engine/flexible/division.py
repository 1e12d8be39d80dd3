"""A model with flexible bodies as one that a System can lay out."""

from __future__ import annotations

from collections.abc import Sequence

from ...elasticity.attachments import GROUPS, attachments_on, reattached
from ...elasticity.seating import patches_of, seat_of, with_reductions
from ...elasticity.surface_patches import Patch
from ...model import Flexible, Model
from ...model.divided_bodies import ElasticJoint, InterfaceBody
from ...model.parameters import Element
from ...model.recent import remembered
from ...spatial import Vec
from ...spatial.transforms import transform_points
from ...spatial.vectors import as_vec
from .among_solids import colliding_as


def _is_divided(model: Model) -> bool:
    return any(isinstance(joint, ElasticJoint) for joint in model.joints)


@remembered
def divided(model: Model) -> Model:
    """Each joint and load of a flexible body is moved to an InterfaceBody, which hangs on an ElasticJoint.

    The model must be one `with_reductions`.
    """
    if not model.flexible or _is_divided(model):
        return model
    taken = {element.name for element in (*model.bodies, *model.joints)}
    moved: dict[int, Element] = {}
    joints: list[ElasticJoint] = []
    for part in model.flexible:
        own, patches = _elastic_joints(part, model, taken), patches_of(part)
        joints += own
        for end in attachments_on(model, part.name):
            interface = own[patches.index(Patch.of(seat_of(part, model, end)))].bodies[1]
            moved[id(end.element)] = reattached(moved.get(id(end.element), end.element), end, interface)
    groups = {group: [moved.get(id(own), own) for own in getattr(model, group)] for group in GROUPS}
    groups["joints"] += joints
    interfaces = [InterfaceBody(joint.bodies[1], mass=0.0, com=joint.point) for joint in joints]
    return colliding_as(model.replace(bodies=[*model.bodies, *interfaces], **groups), model)


def divided_as_in(model: Model, parts: Sequence[Flexible]) -> Model:
    """The model with the flexible bodies of a run, whose reductions are made already."""
    if _is_divided(model) or not (parts or model.flexible):
        return model
    if not {part.name for part in parts} <= {body.name for body in model.bodies}:
        return model
    are_its_own = list(map(id, parts)) == list(map(id, model.flexible))
    return divided(with_reductions(model if are_its_own else model.replace(flexible=parts)))


def _elastic_joints(part: Flexible, model: Model, taken: set[str]) -> list[ElasticJoint]:
    """One for each interface. The last has the inner coordinates too, so a part with no seat gets one."""
    assert part.reduction
    body, centres = model.body(part.name), part.reduction.centres
    frame = part.frame(body)

    def joint(name: str, point: Vec, axes: Sequence[Vec] = ()) -> ElasticJoint:
        while name in taken:
            name += "'"
        taken.add(name)
        return ElasticJoint(name, bodies=(part.name, name), point=point, axes=tuple(axes))

    users = {Patch.of(seat): seat.of for seat in reversed(part.seats)}
    *joints, last = [
        joint(
            f"{part.name} at {users[patch]}",
            as_vec(transform_points(frame, centre)),
            frame[:3, :3].T.tolist(),
        )
        for patch, centre in zip(patches_of(part), centres, strict=True)
    ] or [joint(part.name, body.com)]
    return [*joints, last.replace(inner=part.reduction.count - 6 * len(centres))]
