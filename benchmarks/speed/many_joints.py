"""How the cost of a run grows with the number of joints that hold two parts together."""

from functools import partial

from joint_rows import bolted, fixed_row, piano_hinge, welded

import freecad_mbd as mbd

from .rows import Row, cpu_time, duration, figure

COUNTS = 10, 100
MOST_GROWTH = 13
WORKS = {
    "fixed joints between two parts": fixed_row,
    "hinges on one axis": piano_hinge,
    "bolts, each fixed to both parts": bolted,
    "parts that are fixed together": welded,
}


def rows_of_joints():
    for work, build in WORKS.items():
        few, many = (cpu_time(partial(mbd.simulate, build(count), end=0.2)) for count in COUNTS)
        yield Row(
            f"{COUNTS[0]} and {COUNTS[1]} {work}",
            f"at most {MOST_GROWTH}x",
            f"{figure(many / few)}x: {duration(few)}; {duration(many)}",
            many / few <= MOST_GROWTH,
        )


MEASUREMENTS = (rows_of_joints,)
