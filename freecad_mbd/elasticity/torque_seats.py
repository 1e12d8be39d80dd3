"""Where a torque acts on a flexible body. It has no point, so only the body's joints can tell."""

from __future__ import annotations

import numpy as np

from ..model import Model, Torque
from ..model.couplings import Transmission
from ..model.forces import JointLoad
from ..model.joints import Joint
from ..model.parameters import GROUND
from ..model.volume_mesh import VolumeMesh
from ..spatial import Array
from ..spatial.vectors import unit
from .attachments import Attachment, attachments_on
from .surface_patches import surface_of

ALIGNED = 1e-3  # rad, and as a share of the part's size
OVERHANG = 0.25  # of its reach: a part that goes further the other way from its joint has two ends


def joint_ends(model: Model, body: str) -> list[Attachment]:
    ends = attachments_on(model, body)
    return [
        end for end in ends if isinstance(end.element, Joint) and not isinstance(end.element, Transmission)
    ]


def _turns_freely(model: Model, end: Attachment, axis: Array) -> bool:
    """One that a drive, a motor or a spring holds would take the torque before it reached the body."""
    joint = end.element
    assert isinstance(joint, Joint)
    if joint.drives or any(isinstance(f, JointLoad) and model.joint(f.joint) is joint for f in model.forces):
        return False
    axes = (own for motion in joint.motions() if motion.kind != "slide" for own in motion.axes)
    return (turns := np.array(list(axes))).size > 0 and bool(
        np.linalg.norm(axis - axis @ np.linalg.pinv(turns) @ turns) <= ALIGNED
    )


def pivot_of(model: Model, torque: Torque) -> Attachment | None:
    """The body's one joint, or its one joint with the ground, if the torque turns it there."""
    ends = joint_ends(model, torque.body)
    ends = [end for end in ends if GROUND in getattr(end.element, "bodies", ())] or ends
    return (
        ends[0] if len(ends) == 1 and _turns_freely(model, ends[0], unit(np.array(torque.vector))) else None
    )


def far_end(mesh: VolumeMesh, point: Array, axis: Array) -> list[int]:
    """The face across a line, and centred on it, with which a part that reaches one way from a point ends."""
    surface, levels = surface_of(mesh), (mesh.nodes - point) @ axis
    axis, levels = (axis, levels) if levels.max() >= -levels.min() else (-axis, -levels)
    if -levels.min() > OVERHANG * levels.max():
        return []
    faces = []
    for face in np.unique(mesh.triangle_face).tolist():
        own = mesh.triangle_face == face
        centre = np.tensordot(surface.areas[own], surface.positions[own], 2) / surface.areas[own].sum()
        is_across = (surface.normals[own] @ axis > 1 - ALIGNED).all()
        if is_across and np.linalg.norm(centre - point - levels.max() * axis) <= ALIGNED * mesh.size:
            faces.append(face)
    return faces
