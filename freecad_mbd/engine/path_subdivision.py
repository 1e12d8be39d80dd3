"""Dividing a move from pose to pose into panels, within each of which every law is smooth and gentle."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

from ..spatial import Array
from .path_guards import NODE_SHARES, first_exit, read_guards
from .system import System

Value = TypeVar("Value")

# A panel's end nodes lie this share inside it, so that they see its own side of a jump.
INSET = 1e-9
SHORTEST = 1e-10  # of a panel, as a share of the move
MOST_RETAKES = 30


def panels(system: System, evaluate: Callable[[float], Value]) -> Iterator[tuple[Array, list[Value]]]:
    """The shares of the move at each panel's nodes, and the values there.

    `evaluate` goes to a share of the move, and ends with a RECORD on the system.
    """
    start, width, least = 0.0, 1.0, SHORTEST
    while start < 1:
        end = min(start + width, 1.0)
        for retakes in range(MOST_RETAKES + 1):
            shares = start + (end - start) * NODE_SHARES.clip(INSET, 1 - INSET)
            values, readings = [], []
            for node in shares.tolist():
                values.append(evaluate(node))
                readings.append(read_guards(system))
            found = first_exit(system, readings)
            if found.share > 1 or end <= start + least or retakes == MOST_RETAKES:
                break
            share = found.share if found.is_corner else 0.8 * found.share
            width = end - start if found.is_corner else 2 * share * (end - start)
            end = max(shares[0] + (shares[-1] - shares[0]) * share, start + least)
        yield shares, values
        # A signal that stays on a corner, where it is noise, would otherwise never let the move get on.
        least = 4 * least if end <= start + least else SHORTEST
        start, width = end, max(width if retakes else 2 * width, least)
