"""The polynomial through a quantity's values at the Gauss-Lobatto nodes of a panel of time.

Its variable x runs from -1 to 1 across the panel. It shows what the quantity does between the nodes, and its
highest Legendre coefficients show how far that can be believed.
"""

from numpy import concatenate, linalg, sort
from numpy.polynomial import legendre, polynomial

from .array_types import Floats
from .workspace.run_fields import Polynomials

NODES = 9
# The polynomial strays beyond its nodes' range by less than this fraction of it (Lebesgue's constant is
# 2.05).
OVERSHOOT = 0.55

_HIGHEST = legendre.Legendre.basis(NODES - 1)
NODE_PLACES = concatenate([[-1.0], sort(_HIGHEST.deriv().roots().real), [1.0]])
# From the values at the nodes to Legendre coefficients, and to those of rising powers.
TO_LEGENDRE = linalg.inv(legendre.legvander(NODE_PLACES, NODES - 1))
TO_POWERS = linalg.inv(polynomial.polyvander(NODE_PLACES, NODES - 1))


POLYNOMIAL_FIELDS = {
    "node_fraction": ((NODE_PLACES + 1) / 2).tolist(),
    "node_weight": (1 / (NODES * (NODES - 1) * _HIGHEST(NODE_PLACES) ** 2)).tolist(),
    "to_powers": TO_POWERS.ravel().tolist(),
    "to_tail": TO_LEGENDRE[-2:].ravel().tolist(),
}
ROOT_TOLERANCE = 1e-9  # in x. A crest is flat, so its value is then exact to round-off


def node_range(values: Floats, first: int, stride: int) -> tuple[float, float]:
    """The least and the greatest of the nodes' values; both are nan if one of those is."""
    low = high = values[first]
    for node in range(1, NODES):
        value = values[first + node * stride]
        if value < low:
            low = value
        elif value > high:
            high = value
        elif value != value:
            return value, value
    return low, high


def tail_of(w: Polynomials, values: Floats, first: int, stride: int) -> float:
    """The size of the two highest Legendre coefficients of the values at `first`, `first + stride` and so on.

    It is about the polynomial's error where the quantity has a corner, and far more than that where it is
    smooth.
    """
    seventh = eighth = 0.0
    for node in range(1, NODES):
        change = values[first + node * stride] - values[first]
        seventh += w.to_tail[node] * change
        eighth += w.to_tail[NODES + node] * change
    return abs(seventh) + abs(eighth)


def fit_polynomial(w: Polynomials, values: Floats, first: int, stride: int) -> None:
    """Put in `powers` the coefficients of the polynomial through the nodes' values."""
    for power in range(NODES):
        total = 0.0
        for node in range(1, NODES):
            total += w.to_powers[power * NODES + node] * (values[first + node * stride] - values[first])
        w.powers[power] = total
    w.powers[0] += values[first]


def polynomial_at(powers: Floats, x: float) -> float:
    value = 0.0
    for power in range(NODES - 1, -1, -1):
        value = value * x + powers[power]
    return value


def slope_and_bend(w: Polynomials, x: float) -> tuple[float, float]:
    """The fitted polynomial's first and second derivatives."""
    slope = curvature = 0.0
    for power in range(NODES - 1, 0, -1):
        curvature = curvature * x + slope
        slope = slope * x + power * w.powers[power]
    return slope, curvature


def stationary_point(w: Polynomials, left: float, right: float, rises_first: bool) -> float:
    """The zero of the slope between two values of x, by Newton's method kept within them."""
    x = 0.5 * (left + right)
    for _ in range(50):
        slope, curvature = slope_and_bend(w, x)
        left, right = (x, right) if (slope > 0.0) == rises_first else (left, x)
        change = -slope / curvature if curvature != 0.0 else 2.0
        if abs(change) < ROOT_TOLERANCE:
            break
        x = x + change if left < x + change < right else 0.5 * (left + right)
    return x


def min_slope_point(w: Polynomials, left: float, right: float, sign: float) -> float:
    """Where the slope, which falls and rises again when multiplied by `sign`, is least or has turned."""
    x = left
    for _ in range(16):
        x = 0.5 * (left + right)
        slope, curvature = slope_and_bend(w, x)
        if sign * slope < 0.0:
            break
        left, right = (x, right) if sign * curvature < 0.0 else (left, x)
    return x


def find_stationary_points(w: Polynomials) -> int:
    """Put the x of the polynomial's maxima and minima in `stationary_points`. Returns their number."""
    count, left, (left_slope, left_curvature) = 0, -1.0, slope_and_bend(w, -1.0)
    for half in range(1, 2 * NODES - 1):  # the nodes, and the points midway between them
        right = w.node_fraction[half // 2] + w.node_fraction[(half + 1) // 2] - 1.0
        (slope, curvature), rises = slope_and_bend(w, right), left_slope > 0.0
        sign = 1.0 if rises else -1.0
        if (slope > 0.0) != rises:
            w.stationary_points[count] = stationary_point(w, left, right, rises)
            count += 1
        elif sign * left_curvature < 0.0 < sign * curvature:  # a crest and a trough may lie close together
            middle = min_slope_point(w, left, right, sign)
            if sign * slope_and_bend(w, middle)[0] < 0.0:
                w.stationary_points[count] = stationary_point(w, left, middle, rises)
                w.stationary_points[count + 1] = stationary_point(w, middle, right, not rises)
                count += 2
        left, left_slope, left_curvature = right, slope, curvature
    return count


def first_exit(w: Polynomials, low: float, high: float) -> float:
    """The fraction of the panel at which the polynomial is first outside a band; 2 if it stays inside."""
    count, inside = find_stationary_points(w), -1.0
    for i in range(count + 1):
        outside = w.stationary_points[i] if i < count else 1.0
        if not low <= polynomial_at(w.powers, outside) <= high:
            for _ in range(45):
                x = 0.5 * (inside + outside)
                inside, outside = (x, outside) if low <= polynomial_at(w.powers, x) <= high else (inside, x)
            return 0.5 * (outside + 1.0)
        inside = outside
    return 2.0
