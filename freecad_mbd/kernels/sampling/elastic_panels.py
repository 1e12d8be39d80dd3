"""The panel of a cubic step on the tape, for the elastic coordinates alone, which are its kept columns.

Every run looks for its peak stress, and that needs no loads.
"""

from ..integrators.dop853 import load_interpolated, load_state
from ..integrators.tableau import RADAU_NODES
from ..kinematics.loop_closure import solve_kinematics
from ..workspace import Workspace
from .running_statistics import interpolate_column


def store_elastic_row(w: Workspace, node: int) -> None:
    for i in range(w.kept_count):
        k = w.elastic_freedom[i]
        w.panel_rows[node * w.panel_columns + w.kept_columns[i]] = w.q[k] + w.freedom_start[k]


def fill_elastic_panel(w: Workspace) -> bool:
    """Loops may determine some of them, so those are closed. False if the step needs whole rows after all."""
    if w.crossing_speed > 0.0:
        return False
    load_state(w, w.state)
    store_elastic_row(w, 0)
    load_state(w, w.projected_state)
    store_elastic_row(w, 3)
    for stage in range(2):
        load_interpolated(w, RADAU_NODES[stage])
        if not solve_kinematics(w, w.time + RADAU_NODES[stage] * w.step_taken, False):
            return False
        store_elastic_row(w, stage + 1)
    for i in range(w.kept_count):
        interpolate_column(w, w.kept_columns[i])
    return True
