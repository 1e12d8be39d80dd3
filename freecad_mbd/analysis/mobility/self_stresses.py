"""Self-stresses: sets of joint loads that balance by themselves, one for each redundant constraint."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from statistics import median

import numpy as np

from ...engine.topology import Link
from ...kernels.dynamics.inverse_dynamics import loop_wrench_on
from ...kernels.kinematics.forward_kinematics import point_in_world
from ...kernels.kinematics.loop_solver import find_self_stress
from ...kernels.output.contact_outputs import DETERMINED
from ...kernels.spatial_algebra import ZERO6, Six, add_scaled6, largest6, rotation_at, set_vec, six_at, vec_at
from .motion_space import Array, Linkage, Piece

# The moment (over a length) and force at the centre of each loaded link, in the axes as drawn.
Stress = dict[Link, Array]


@dataclass
class Stresses:
    """Those of one cluster. The largest entry of each is 1."""

    length: float
    items: list[Stress]

    def by_link(self) -> dict[Link, Array]:
        """A row for each self-stress that loads the link."""
        loads = defaultdict(list)
        for stress in self.items:
            for link, wrench in stress.items():
                loads[link].append(wrench)
        return {link: np.array(rows) for link, rows in loads.items()}


def normalised(stress: Stress) -> Stress:
    wrenches = np.array(list(stress.values()))
    wrenches /= np.abs(wrenches).max()
    wrenches[np.abs(wrenches) < DETERMINED] = 0.0
    return {link: row for link, row, kept in zip(stress, wrenches, wrenches.any(axis=1), strict=True) if kept}


def find_stresses(linkage: Linkage, piece: Piece) -> Stresses:
    """At the drawn pose, or at the regular one if that is singular."""
    w, links, closer = linkage.w, linkage.topology.links, piece.closer
    if piece.rank == piece.drawn_rank:
        closer.place_as_drawn()
    else:
        closer.eliminate()
    length = median(w.loop_length[loop] for loop in closer.loops)
    to_drawn = {}
    for link in piece.cluster.links:
        second = linkage.topology.bodies[link.second]
        set_vec(w.p_WJ, link.index, point_in_world(w, second, vec_at(w.p_BJ, link.index)))
        turn = np.reshape(rotation_at(w.R_WB, w.link_axis_body[link.index]), (3, 3))
        to_drawn[link.index] = matrix = np.zeros((6, 6))
        matrix[:3, :3], matrix[3:, 3:] = turn.T / length, turn.T
    items = []
    for latest in closer.loops:
        for row in (row for row in range(6) if w.row_freedom[6 * latest + row] < 0):
            loads: dict[int, Six] = defaultdict(lambda: ZERO6)
            for loop in range(find_self_stress(w, latest, row), latest + 1):
                if largest6(six_at(w.multipliers, loop)) > 1e-3 * DETERMINED:
                    for member in range(*w.loop_members[loop : loop + 2]):
                        index = w.member_link[member]
                        loads[index] = add_scaled6(loads[index], loop_wrench_on(w, loop, member), 1.0)
            items.append(normalised({links[index]: to_drawn[index] @ load for index, load in loads.items()}))
    return Stresses(length, items)
