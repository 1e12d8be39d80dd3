"""The gaps between solids that laws and conditions read."""

import math

from ..solids.least_distance import least_distance
from ..solids.solid_poses import place_solids
from ..workspace import Workspace


def measure_read_gaps(w: Workspace) -> None:
    for touch in range(w.named_touches):
        if not w.touch_gap_is_read[touch]:
            continue
        place_solids(w)
        gap = math.inf
        for i in range(w.watched_count):
            if w.touch_of_solids[w.watched_pair[i]] == touch + 1:
                gap = min(gap, least_distance(w, w.watched_pair[i], gap)[0])
        w.touch_gap[touch] = gap
        if w.touch_gap_register[touch] >= 0:
            w.program_registers[w.touch_gap_register[touch]] = gap
