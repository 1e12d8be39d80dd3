"""Outlines that are drawn right through each other, as two thin bars can be with no corner inside either."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...kernels import codes
from ...kernels.collision.outline_edges import complex_at
from ...kernels.workspace import Workspace
from ...model import Model, ProfileContact
from ...spatial import Array, ComplexArray
from ...units.formatting import format_point
from .outline_arrays import Edge
from .profile_arrays import outlines_of


def _chords(edges: Sequence[Edge]) -> tuple[ComplexArray, ComplexArray, Array]:
    """Their starts and ends, and how far the outline may stray from each."""
    chords = []
    for edge in edges:
        for trace in edge.traces:
            if edge.kind == codes.FLAT_EDGE:
                chords.append((trace.points[:1], trace.points[-1:], np.zeros(1)))
            else:
                bends = np.maximum(abs(trace.curvatures[1:]), abs(trace.curvatures[:-1]))
                chords.append((trace.points[:-1], trace.points[1:], bends * trace.lengths**2 / 4))
    starts, ends, sagittas = map(np.concatenate, zip(*chords, strict=True))
    return starts, ends, sagittas


def _straddle(
    starts: ComplexArray, ends: ComplexArray, origins: ComplexArray, tips: ComplexArray, margins: Array
) -> NDArray[np.bool_]:
    """Whether chords reach further than the margins to both sides of lines."""
    directions = np.exp(-1j * np.angle(tips - origins))
    first, second = ((starts - origins) * directions).imag, ((ends - origins) * directions).imag
    return (np.minimum(first, second) < -margins) & (np.maximum(first, second) > margins)


def _crossing(sides: Sequence[Sequence[Edge]], turn: complex, shift: complex, depth: float) -> complex | None:
    """A place, in the second outline's plane, where the two cross by more than a depth."""
    from scipy.spatial import KDTree

    (starts, ends, sagittas), (starts2, ends2, sagittas2) = map(_chords, sides)
    chords = (turn * starts + shift, turn * ends + shift, sagittas), (starts2, ends2, sagittas2)
    # Of two chords that cross, the shorter has its middle within the longer's length of that one's middle.
    for (a, b, own), (c, d, other) in (chords, chords[::-1]):
        middles, middles2 = (np.c_[z.real, z.imag] for z in ((a + b) / 2, (c + d) / 2))
        near = KDTree(middles2).query_ball_point(middles, abs(b - a))
        i, j = np.repeat(np.arange(len(a)), list(map(len, near))), np.concatenate(near).astype(int)
        margins = depth + own[i] + other[j]
        cross = _straddle(a[i], b[i], c[j], d[j], margins) & _straddle(c[j], d[j], a[i], b[i], margins)
        for k, m in zip(i[cross], j[cross], strict=True):
            direction = (d[m] - c[m]).conjugate()
            return complex(
                a[k] + (b[k] - a[k]) * ((c[m] - a[k]) * direction).imag / ((b[k] - a[k]) * direction).imag
            )
    return None


def require_uncrossed(w: Workspace, model: Model) -> None:
    """Refuse an overlap that is deeper than the kernels have measured at the start."""
    contacts = [contact for contact in model.contacts if isinstance(contact, ProfileContact)]
    for level, (contact, outlines) in enumerate((c, own) for c in contacts for own in outlines_of(c)):
        pose = complex_at(w.side_rotation, 2 * level), complex_at(w.side_translation, 2 * level)
        place = _crossing(
            outlines.sides, *pose, 2 * float(w.level_overlap[level] + w.level_penetration[level])
        )
        if place is not None:
            point = outlines.plane.origin + (place * outlines.plane.axes.conjugate()).real
            raise InputError(
                f"Contact '{contact.name}': '{contact.body}' is drawn right through '{contact.other}', "
                f"at {format_point(point)}. Move it out."
            )
