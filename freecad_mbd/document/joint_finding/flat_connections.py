"""Parts that meet only on flat faces: slides, turntables, and parts that are just put together."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...spatial import Array
from ...spatial.vectors import cross, norms
from ..measuring.bearings import PLAY
from .connection import LIKELY, PLAUSIBLE, RIGID, Connection
from .fits import EXACT, Fit, is_across, is_parallel, off_line
from .part_surfaces import PartSurfaces, Surface

_LEAST_STROKE = 0.5  # of a slider's length; with less room it is a tenon, or the square end of a shaft
_LEAST_TURNTABLE = 0.03  # its radius, as a share of the size of the smaller part
_ROUNDNESS = 0.02  # of its radius, by which the rim of a disc may be off a circle


def touching(flats: list[Fit]) -> list[Fit]:
    return [fit for fit in flats if fit.gap <= PLAY + EXACT and len(fit.patch)]


def room_along(flats: list[Fit], direction: Array) -> float:
    """How far faces reach beyond each other, on the pair where that is most."""
    reaches = ([face.sides() @ direction for face in fit.surfaces] for fit in flats)
    return float(max(abs(one.min() - other.min()) + abs(one.max() - other.max()) for one, other in reaches))


def on_flats(flats: list[Fit], butts: list[Fit], first: list[PartSurfaces]) -> Connection | None:
    """`butts` are the fits of cylinders that lie end to end, and `first` is the parts of one side."""
    if not (flats := touching(flats)):
        return None
    fit = max(flats, key=lambda fit: np.linalg.det(np.cov(fit.patch.T, bias=True) + EXACT**2 * np.eye(3)))
    point, normals = fit.patch.mean(0), np.array([flat.normal_from(first) for flat in flats])
    glued = Connection(RIGID, fit, point, fit.axis, "Flat faces lie on each other.", PLAUSIBLE, is_touch=True)
    other = next((normal for normal in normals if not is_parallel(normal, fit.axis)), None)
    if other is None:
        return _turntable(fit, flats, butts) or glued
    along = cross(fit.axis, other)
    along /= norms(along)
    if not all(is_across(normal, along) for normal in normals):
        return replace(glued, reason="Flat faces hold it in a corner or a pocket.")
    travel = room_along(flats, along)
    # Faces enclose a slider if some two of them look more away from each other than a right angle.
    if (normals @ normals.T).min() < -0.1:
        reason = f"{len(flats)} pairs of flat faces enclose it"
        if travel < _LEAST_STROKE * np.ptp(fit.patch @ along):
            return replace(glued, reason=f"{reason}.", slide=along, travel=travel)
        reason += ", and leave one direction free."
        return Connection("prismatic", fit, point, along, reason, LIKELY, travel=travel)
    if travel < PLAY:
        return glued
    return replace(glued, reason="It lies on two flat faces, along their corner.", slide=along, travel=travel)


def _turntable(flat: Fit, flats: list[Fit], butts: list[Fit]) -> Connection | None:
    """Two round faces about one axis, which is how the joints of an arm are often sketched."""
    butts = [butt for butt in butts if is_parallel(butt.axis, flat.axis)]
    one, other = (replace(face, radius=_rim_radius(face)) for face in flat.surfaces)
    if off_line(one.centre, other.centre, other.axis) < _ROUNDNESS * min(one.radius, other.radius):
        butts.append(Fit("butt", flat.parts, (one, other), flat.gap))
    for butt in butts:
        is_wide = butt.radius > _LEAST_TURNTABLE * min(part.size for part in butt.parts)
        # Faces that also meet away from the axis, as on several bosses, were not meant to turn.
        is_central = all(
            off_line(each.patch.mean(0), butt.centre, butt.axis) < 2 * butt.radius for each in flats
        )
        if any(face.hollow for face in butt.surfaces) or (is_wide and is_central):
            point = butt.centre + butt.axis * np.mean(butt.engaged(butt.centre, butt.axis))
            reason = "Round faces lie on each other about one axis."
            return Connection("revolute", butt, point, butt.axis, reason, PLAUSIBLE, is_touch=True)
    return None


def _rim_radius(face: Surface) -> float:
    """That of a disc or a ring; 0 for a face of another shape."""
    sides = face.sides()
    radii = norms(sides - face.centre)
    rim = sides[radii.min(1) > (1 - _ROUNDNESS) * radii.max()]
    # The corners of a square lie on a circle too, but its sides are shorter than that.
    return float(radii.max()) if norms(rim[:, 1] - rim[:, 0]).sum() > 1.96 * np.pi * radii.max() else 0.0
