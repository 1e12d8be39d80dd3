"""Self-stresses: sets of joint loads that balance by themselves, one for each redundant constraint."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ...engine.cluster_loops import DETERMINED
from ...engine.topology import Link
from ...spatial import Array
from .motion_space import ClusterMotions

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


def find_stresses(block: ClusterMotions) -> Stresses:
    """At the drawn pose, or at the regular one if that is singular."""
    if block.rank == block.drawn_rank:
        block.loops.place_as_drawn()
    else:
        block.loops.factor()
    length, stresses = block.loops.self_stresses()
    return Stresses(length, list(map(normalised, stresses)))
