"""Flexible bodies in a time step. Each strain coordinate y is a spring and a damper in the kicks' matrix.

Its constraint moves by y times `strain_travel`, so that its speeds compare with those of contacts.
"""

import math

from ..array_types import Floats
from ..float_limits import SMALL
from ..integrators.error_control import LOOSEST_ELASTIC, elastic_energy_so_far
from ..workspace import Workspace

# Times the tolerance: the error of a step, as a share of the greatest strain so far.
STRAIN_SLACK = 1000.0


def part_of(w: Workspace, coordinate: int) -> int:
    part = 0
    while w.part_coordinates[part + 1] <= coordinate:
        part += 1
    return part


def strain_column(w: Workspace, coordinate: int) -> tuple[int, int, int]:
    """Its part's first coordinate and their count, and where its column of `strain_slope` starts."""
    part = part_of(w, coordinate)
    first = w.part_coordinates[part]
    return first, w.part_coordinates[part + 1] - first, w.part_pairs[part] + coordinate - first


def strain_rate(w: Workspace, coordinate: int, rates: Floats) -> float:
    """dy/dt for these rates of the freedoms."""
    (first, n, column), total = strain_column(w, coordinate), 0.0
    for k in range(n):
        total += w.strain_slope[column + k * n] * rates[w.elastic_freedom[first + k]]
    return total


def strain_bend(w: Workspace, coordinate: int) -> float:
    """The acceleration of y at steady rates, by which a bar that bends gets shorter."""
    (first, n, _), total = strain_column(w, coordinate), 0.0
    column = w.part_triples[part_of(w, coordinate)] + coordinate - first
    for k in range(n):
        slope = 0.0
        for i in range(n):
            slope += w.geometric_stiffness[column + (k * n + i) * n] * w.u[w.elastic_freedom[first + i]]
        total += slope * w.u[w.elastic_freedom[first + k]]
    return total


def apply_at_strain(w: Workspace, coordinate: int, load: float) -> None:
    """Add to `effort` a load whose power is itself times dy/dt."""
    first, n, column = strain_column(w, coordinate)
    for k in range(n):
        w.effort[w.elastic_freedom[first + k]] += load * w.strain_slope[column + k * n]


def strain_error(w: Workspace, step: float) -> float:
    """In tolerances, from the difference of the two kicks that `motion_error` has left in `column_rates`.

    An error that is nothing to a contact may be all the stretch of a stiff part, and so all its load.
    """
    worst, share = 0.0, min(STRAIN_SLACK * w.tolerance, LOOSEST_ELASTIC)
    for part in range(w.part_count):
        square = 0.0
        for coordinate in range(w.part_coordinates[part], w.part_coordinates[part + 1]):
            square += strain_rate(w, coordinate, w.column_rates) ** 2
        loaded = (max(w.start_load, w.load_scale) + SMALL) * w.part_compliance[part]
        allowed = share * max(math.sqrt(2.0 * elastic_energy_so_far(w, part)), loaded)
        worst = max(worst, step * math.sqrt(square) / (3.0 * allowed))
    return worst


def note_strain_peaks(w: Workspace) -> None:
    for part in range(w.part_count):
        w.part_peak_energy[part] = elastic_energy_so_far(w, part)
