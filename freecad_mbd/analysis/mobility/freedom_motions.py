"""A small motion for each freedom, to show what it is. Loops stay closed; limits and drives are ignored."""

from __future__ import annotations

import numpy as np

from ...kernels import codes
from ...kernels.kinematics.forward_kinematics import displace, place_cluster, scaled_max_norm
from ...kernels.kinematics.loop_solver import solve_loops
from ...model import Model
from ...model.parameters import GROUND
from ...spatial.vectors import cross_matrix
from .freedoms import find_freedoms
from .idle_freedoms import Spin
from .motion_space import Array, Linkage
from .regular_pose import Outcome

STEPS = 8  # to each side
REACH = 0.2  # rad of the joint that moves most; a slide counts as the angle of its loop


def wiggle(model: Model, index: int) -> dict[str, Array]:
    """Poses from one end of a small motion to the other, for `mobility(model).freedoms[index]`.

    Each body gets an array (poses, 4, 4) of world transforms from its pose at time zero, in m.
    """
    linkage = Linkage(model, model.joints)
    topology = linkage.topology
    driven = [topology.joint_links[j.name].freedoms[name] for j in model.joints for name in j.drives]
    found = find_freedoms(linkage, driven, holds_drives=False)
    if index < len(found.inputs):
        start, sides = list(linkage.w.q), []
        for sign in (-1, 1):
            linkage.w.q[:] = start
            sides.append(_walk(linkage, found.inputs[index], found.inputs, sign))
        poses = np.array([*sides[0][:0:-1], *sides[1]])
    else:
        poses = _spun(linkage, found.spins[index - len(found.inputs)])
    middle = np.array(linkage.w.middle)  # the kernels' origin
    poses[..., :3, 3] += middle - poses[..., :3, :3] @ middle
    return {name: poses[:, body] for name, body in topology.bodies.items() if name != GROUND}


def _walk(linkage: Linkage, moved: int, inputs: list[int], sign: int) -> list[Array]:
    """All bodies' poses, step by step, until the reach is used up or a dead point is met."""
    w, link = linkage.w, linkage.topology.freedom_links[moved]
    closer, cluster = linkage.piece_of(link).closer, w.link_cluster[link.index]
    for k in inputs:
        w.status[k] = codes.HELD
    poses = [_poses(linkage)]
    for _ in range(STEPS):
        closer.eliminate()
        for k in closer.freedoms:
            w.perturbation[k] = sign * w.freedom_scale[k] if k == moved else 0.0
        solve_loops(w, cluster, False, w.perturbation, 0)
        size = scaled_max_norm(w, closer.freedoms.start, closer.freedoms.stop, w.perturbation)
        if not 0 < size < np.inf:
            break
        for k in closer.freedoms:
            w.perturbation[k] *= REACH / STEPS / size
        displace(w, cluster, w.perturbation)
        if closer.close() is Outcome.FAILED:
            break
        poses.append(_poses(linkage))
    return poses


def _poses(linkage: Linkage) -> Array:
    w = linkage.w
    for cluster in range(len(linkage.pieces)):
        place_cluster(w, cluster, w.q)
    shifts = np.reshape(w.p_WB, (-1, 3))
    poses = np.tile(np.eye(4), (len(shifts), 1, 1))
    poses[:, :3, :3], poses[:, :3, 3] = np.reshape(w.R_WB, (-1, 3, 3)), shifts
    return poses


def _spun(linkage: Linkage, spin: Spin) -> Array:
    # The point of the axis is where the joint with the fewest freedoms holds the parts.
    centre = linkage.centres[min(spin.links, key=lambda link: len(link.freedoms)).index]
    angles, crossing = np.linspace(-3 * REACH, 3 * REACH, 2 * STEPS + 1), cross_matrix(spin.axis)
    turns = np.tile(np.eye(4), (len(angles), 1, 1))
    turns[:, :3, :3] += np.multiply.outer(np.sin(angles), crossing)
    turns[:, :3, :3] += np.multiply.outer(1 - np.cos(angles), crossing @ crossing)
    turns[:, :3, 3] = centre - turns[:, :3, :3] @ centre
    poses = np.tile(_poses(linkage), (len(angles), 1, 1, 1))
    for name in spin.parts:
        body = linkage.topology.bodies[name]
        poses[:, body] = turns @ poses[:, body]
    return poses
