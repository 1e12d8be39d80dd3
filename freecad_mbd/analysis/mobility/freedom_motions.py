"""A small motion for each freedom, to show what it is. Loops stay closed; limits and drives are ignored."""

from __future__ import annotations

from contextlib import closing
from itertools import islice

import numpy as np

from ...engine.jacobians import body_transforms
from ...model import Model
from ...model.parameters import GROUND
from ...spatial import Array
from ...spatial.transforms import displacement
from .freedoms import find_freedoms
from .idle_freedoms import Spin
from .motion_space import MotionSpace

STEPS = 8  # to each side
REACH = 0.2  # rad of the joint that moves most; a slide counts as the angle of its loop


def wiggle(model: Model, index: int) -> dict[str, Array]:
    """Poses from one end of a small motion to the other, for `mobility(model).freedoms[index]`.

    Each body gets an array (poses, 4, 4) of world transforms from its pose at time zero, in m.
    """
    space = MotionSpace(model, model.joints)
    topology = space.topology
    found = find_freedoms(space, space.driven_freedoms(), holds_drives=False)
    if index < len(found.inputs):
        moved, start = found.inputs[index], body_transforms(space.system)
        loops, sides = space.block_of(topology.freedom_links[moved]).loops, []
        for sign in (-1, 1):
            with closing(loops.move(moved, found.inputs, sign * REACH / STEPS)) as steps:
                sides.append([body_transforms(space.system) for _ in islice(steps, STEPS)])
        poses = np.array([*reversed(sides[0]), start, *sides[1]])
    else:
        poses = _spun(space, found.spins[index - len(found.inputs)])
    return {name: poses[:, body] for name, body in topology.bodies.items() if name != GROUND}


def _spun(space: MotionSpace, spin: Spin) -> Array:
    # The point of the axis is where the joint with the fewest freedoms holds the parts.
    centre = space.geometry.centres[min(spin.links, key=lambda link: len(link.freedoms)).index]
    angles = np.linspace(-3 * REACH, 3 * REACH, 2 * STEPS + 1)
    turns = displacement(np.outer(angles, spin.axis), about=space.geometry.origin + centre)
    poses = np.tile(body_transforms(space.system), (len(angles), 1, 1, 1))
    for name in spin.parts:
        body = space.topology.bodies[name]
        poses[:, body] = turns @ poses[:, body]
    return poses
