"""The polynomials through a panel's Gauss-Lobatto nodes, for code outside the kernels."""

from __future__ import annotations

from numpy.polynomial import Polynomial

from ..kernels.lobatto import NODE_PLACES, NODES, OVERSHOOT, TO_LEGENDRE, TO_POWERS
from ..kernels.sampling.running_statistics import ALIKE, NARROWEST_PANEL, SMOOTH_TAIL
from ..kernels.sampling.step_history import LARGEST_TURN
from ..spatial import Array

__all__ = [
    "ALIKE",
    "LARGEST_TURN",
    "NARROWEST_PANEL",
    "NODES",
    "NODE_PLACES",
    "OVERSHOOT",
    "SMOOTH_TAIL",
    "TO_LEGENDRE",
    "TO_POWERS",
]

NODE_SHARES = (NODE_PLACES + 1) / 2  # of the panel's width


def turning_points(values: Array) -> list[tuple[float, float]]:
    """From a panel's values at its nodes, the share of its width and the value at each extreme."""
    curve = Polynomial(TO_POWERS @ values)
    roots = (root.real for root in map(complex, curve.deriv().roots()) if not root.imag)
    return [((x + 1) / 2, float(curve(x))) for x in roots if abs(x) < 1]
