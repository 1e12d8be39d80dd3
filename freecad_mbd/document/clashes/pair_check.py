"""The check of one pair of parts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from numpy.typing import ArrayLike

from ...results.pose_interpolation import Motion
from ...spatial import Array, Indices, Vec
from ...spatial.transforms import inverse
from ...spatial.vectors import as_vec
from ..session import Part
from . import exact_distance
from .bounding_volumes import SurfaceMesh
from .clash_report import Clash, Clearance
from .tree_search import TreeSearch

# As shares of the tolerance. A facet of a bore stands out by the deflection, so parts that touch keep a gap
# of 2 SHRINK - DEFLECTION; an overlap of 2 SHRINK + 2 DEFLECTION makes the triangles cross for certain.
DEFLECTION, SHRINK, RESOLUTION = 0.18, 0.27, 0.1
# Parts that have clashed count as parted only once they are clear at this smaller shrink.
_RELEASE = 0.12
_MEASURED = 3  # clashes of a pair whose volume is measured, the longest first
_MAX_POSE_ERROR = 5.0  # tolerances; a tree that is shrunk by more loses its shape
# FreeCAD's booleans and distances on a part with more faces can take minutes, and cannot be cancelled.
_MAX_FACES_FOR_BOOLEANS = 100
_STILL = 1e-3  # of the tolerance

Span = tuple[float, float]


@dataclass(frozen=True, eq=False)
class MovingPart:
    """A part as it is drawn in the world."""

    name: str
    body: str
    solids: list[Part.Solid]
    surface: SurfaceMesh
    motion: Motion

    def pose_error(self) -> Array:
        return self.motion.pose_error(self.surface.frame[:3, 3], self.surface.size / 2)


class PairCheck:
    def __init__(
        self,
        parts: tuple[MovingPart, MovingPart],
        times: Array,
        tolerance: float,
        penetration: float | None,
        checkpoint: Callable[[], None],
    ) -> None:
        """`penetration` is how deep a contact between the two is pressed in; None if they have no contact."""
        self.names = parts[0].name, parts[1].name
        self._is_swapped = parts[0].surface.size > parts[1].surface.size
        self._moving, self._still = parts[::-1] if self._is_swapped else parts
        self._times, self._tolerance, self._penetration, self._checkpoint = (
            times,
            tolerance,
            penetration,
            checkpoint,
        )
        self._ends = float(times[0]), float(times[-1])
        self._search = self._searching(SHRINK)
        self._has_many_faces = max(len(part.surface.faces) for part in parts) > _MAX_FACES_FOR_BOOLEANS
        self.warnings: list[str] = []
        self.pose_error = (
            0.0  # the most by which the parts may be misplaced between samples, while they are near
        )

    def _searching(self, shrink: float) -> TreeSearch:
        depth = shrink and shrink * self._tolerance + (self._penetration or 0.0) / 2
        trees = self._moving.surface.tree(depth), self._still.surface.tree(depth)
        return TreeSearch(trees, self._poses, self._times, RESOLUTION * self._tolerance, self._checkpoint)

    def _moves(self, times: ArrayLike) -> Array:
        """The moving part's displacements, as seen with the other held where it is drawn."""
        times = np.atleast_1d(times)
        return inverse(self._still.motion.at(times)) @ self._moving.motion.at(times)

    def _poses(self, times: ArrayLike) -> Array:
        return inverse(self._still.surface.frame) @ self._moves(times) @ self._moving.surface.frame

    def _in_world(self, point: Array, time: float) -> Vec:
        return as_vec(self._still.motion.at(np.array([time]))[0, :3] @ [*point, 1.0])

    def clashes(self, advance: Callable[[float], None]) -> tuple[list[Clash], list[Clash]]:
        """The clashes, and the overlap that is there as drawn."""
        spans = self._spans(advance)
        if not spans:
            return [], []
        if self._has_many_faces:
            found = self._measured(spans)
            is_drawn = spans[0][0] == self._ends[0] and self._search.overlaps(self._drawn_pose)
            if is_drawn and not self._is_still:
                self.warnings.append(
                    f"'{self.names[0]}' and '{self.names[1]}' overlap as drawn, and have too many faces "
                    "to tell other clashes from that overlap while it lasts."
                )
            found.sort(key=lambda clash: clash.start)
            return found[is_drawn:], found[:is_drawn]
        drawn = self._overlap(np.eye(4)) if self._overlaps_as_drawn() else None
        if drawn is None or not drawn.volume or not self._stays(self._ends[0], spans[0][0]):
            return self._measured(spans), []
        first, later = (self._ends[0], spans[0][1]), spans[1:]
        end = self._exact_span(first, self._search, spans)[1]
        as_drawn = self._clash((first[0], end), first[0], drawn)
        return self._beyond(drawn, first) + self._measured(later), [as_drawn]

    def _clash(self, span: Span, time: float, overlap: exact_distance.Overlap) -> Clash:
        return Clash(self.names, *span, time, overlap.volume, self._in_world(overlap.point, time))

    def _overlap(self, move: Array) -> exact_distance.Overlap:
        return exact_distance.overlap(self._moving.solids, self._still.solids, move, self._checkpoint)

    @property
    def _drawn_pose(self) -> Array:
        return inverse(self._still.surface.frame) @ self._moving.surface.frame

    def _overlaps_as_drawn(self) -> bool:
        return self._searching(_RELEASE).overlaps(self._drawn_pose)

    def _stays(self, start: float, end: float) -> bool:
        """Whether the parts still overlap between two times at which their surfaces do not cross."""
        return end <= start or self._searching(_RELEASE).overlaps(self._poses((start + end) / 2)[0])

    def _spans(self, advance: Callable[[float], None]) -> list[Span]:
        poses, search = self._poses(self._times), self._search
        if self._is_still:
            return [self._ends] if search.overlaps(poses[0]) else []
        spans, quick = [], search.along_path()
        if quick.can_meet():
            self._estimate_pose_error(poses[:, :3] @ search.trees[0].corners)
            spans = _crossing_spans(quick, advance)
        if not (spans := list(filter(self._is_credible, spans))):
            return [self._ends] if search.encloses(poses[0]) else []
        joined: list[Span] = []
        for start, end in spans:
            if joined and self._stays(joined[-1][1], start):
                start = joined.pop()[0]
            joined.append((start, end))
        if search.encloses(poses[0]):
            joined[0] = self._ends[0], joined[0][1]
        if search.encloses(poses[-1]):
            joined[-1] = joined[-1][0], self._ends[1]
        return joined

    @cached_property
    def _is_still(self) -> bool:
        corners = self._poses(self._times)[:, :3] @ self._search.trees[0].corners
        return abs(corners - corners[0]).max() < _STILL * self._tolerance and not self._pose_errors().any()

    def _pose_errors(self) -> Array:
        """For each step, how far the parts may be misplaced against each other, if that matters."""
        pose_errors = (self._moving.pose_error() + self._still.pose_error()) * (
            self._moving.body != self._still.body
        )
        return np.where(pose_errors > SHRINK * self._tolerance, pose_errors, 0.0)

    def _estimate_pose_error(self, corners: Array) -> None:
        pose_errors, tree = self._pose_errors(), self._search.trees[1]
        beyond = np.maximum(corners.min(axis=2), -corners.max(axis=2))
        apart = (beyond - abs(tree.centres[:, 1]) - tree.halves[:, 1]).max(axis=1)
        travel = np.linalg.norm(np.diff(corners, axis=0), axis=1).max(axis=1)
        self.pose_error = float(
            pose_errors[np.minimum(apart[:-1], apart[1:]) < travel + 4 * pose_errors].max(initial=0.0)
        )

    def _is_credible(self, span: Span) -> bool:
        """Whether a crossing is deeper than the interpolation error, which ignores joints and contacts."""
        step = int(np.searchsorted(self._times, span[0])) - 1
        if step < 0 or span[1] >= self._times[step + 1] or not self._pose_errors()[step]:
            return True
        if (pose_error := self._pose_errors()[step] / self._tolerance) < _MAX_POSE_ERROR:
            deeper = self._searching(SHRINK + np.ceil(4 * pose_error) / 4)
            return bool(len(deeper.crossings(self._poses(np.linspace(*span, 7)))))
        if self._penetration is not None:
            return False
        touching = self._searching(0.0).crossings(self._poses(self._times[step : step + 2]), self._tolerance)
        return len(set(touching[:, 0])) < 2

    def _measured(self, spans: list[Span]) -> list[Clash]:
        clashes, is_real = [], self._has_many_faces
        for rank, span in enumerate(sorted(spans, key=lambda span: span[0] - span[1])):
            start, end = self._exact_span(span, self._search, spans)
            time, found = (start + end) / 2, None
            if rank < _MEASURED and not self._has_many_faces:
                time, found = self._deepest(span, 5 if rank == 0 else 1)
                is_real |= found.volume > 0
            if found and found.volume:
                clashes.append(self._clash((start, end), time, found))
            else:
                time = span[0]
                clashes.append(Clash(self.names, start, end, time, None, self._crossing_point(time)))
        if clashes and not is_real:
            self.warnings.append(
                f"The surfaces of '{self.names[0]}' and '{self.names[1]}' cross at {spans[0][0]:.6g} s, but "
                "FreeCAD finds no volume that they share. Look at them there, and check their geometry."
            )
            return []
        return clashes

    def _crossing_point(self, time: float) -> Vec:
        """Where the triangles cross; the middle of the smaller part if it lies wholly in the other."""
        pose = self._poses(time)[0]
        point = self._still.surface.frame @ pose @ [*self._search.crossing_point(pose), 1.0]
        return self._in_world(point[:3], time)

    def _deepest(self, span: Span, count: int) -> tuple[float, exact_distance.Overlap]:
        times = np.linspace(*span, count + 2)[1:-1].tolist()
        times += [span[1]] * (count > 1 and span[1] == self._ends[1])
        return max(((t, self._overlap(self._moves(t)[0])) for t in times), key=lambda entry: entry[1].volume)

    def _beyond(self, drawn: exact_distance.Overlap, span: Span) -> list[Clash]:
        """Clashes while an overlap of the drawing lasts: where other faces cross, or it grows."""
        times = np.unique([*span, *self._times[self._times < span[1]]])
        poses = self._poses(times)
        if abs((poses - poses[0]) @ self._search.trees[0].corners).max() < _STILL * self._tolerance:
            return []
        faces = self._searching(_RELEASE).crossings(np.stack([self._drawn_pose, poses[0]]))
        search = replace(self._search, samples=times, excluded=(faces[:, 1], faces[:, 2]))
        spans, clashes = list(filter(self._is_credible, _crossing_spans(search.along_path()))), []
        longest = sorted(spans, key=lambda span: span[0] - span[1])[:_MEASURED]
        for found in longest:
            time, shared = self._deepest(found, 3)
            if shared.volume > drawn.volume * (1.0 if shared.pieces > drawn.pieces else 1.1):
                clashes.append(self._clash(self._exact_span(found, search, spans), time, shared))
        if len(spans) > len(longest):
            self.warnings.append(
                f"'{self.names[0]}' and '{self.names[1]}' overlap as drawn, and go on to cross in "
                f"{len(spans)} other spells. Only the {_MEASURED} longest are listed; mend the drawing."
            )
        if not clashes:
            time, shared = self._deepest(span, 3)
            if shared.volume > 1.5 * drawn.volume:
                clashes.append(self._clash(span, time, shared))
        return clashes

    def _exact_span(self, span: Span, search: TreeSearch, spans: list[Span]) -> Span:
        """From when the faces first meet until they last part, in place of when the triangles do."""
        limits = (
            max((end for _, end in spans if end < span[0]), default=self._ends[0]),
            min((start for start, _ in spans if start > span[1]), default=self._ends[1]),
        )
        found = []
        for time, limit in zip(span, limits, strict=True):
            touches, nudge = [], (limit - time) * 1e-6
            if time != limit and not self._has_many_faces:
                poses = self._poses([time, time + nudge])
                travel = np.linalg.norm((poses[1] - poses[0]) @ search.trees[0].corners, axis=0).max()
                step = abs(nudge) * self._tolerance / max(travel, 1e-300)
                for faces in search.crossings(poses[:1])[:6]:
                    touches.append(exact_distance.first_touch(self._distance(faces[None]), time, step, limit))
            met = [touch for touch in touches if touch is not None]
            found.append(max(met, key=lambda touch: abs(touch - time), default=time))
        return found[0], found[1]

    def _gap(self, faces: Indices, time: float) -> exact_distance.Gap | None:
        self._checkpoint()
        own, other = (
            [part.surface.faces[index] for index in np.unique(faces[:, column])]
            for column, part in ((1, self._moving), (2, self._still))
        )
        return exact_distance.gap(own, other, self._moves(time)[0])

    def _distance(self, faces: Indices) -> Callable[[float], float]:
        return cache(lambda time: found.distance if (found := self._gap(faces, time)) else 0.0)

    def _nearest(self, time: float, distance: float = 0.0) -> tuple[float | None, tuple[Vec, Vec]]:
        """The exact distance at a time at which the triangles' is known, and its points."""
        faces = self._searching(0.0).crossings(self._poses(time), distance + 2 * DEFLECTION * self._tolerance)
        found = self._gap(faces if distance else faces[:8], time) if len(faces) else None
        points = found.points if found else [self._moves(time)[0, :3] @ self._moving.surface.frame[:, 3]] * 2
        first, second = (self._in_world(point, time) for point in points)
        return found and found.distance, (second, first) if self._is_swapped else (first, second)

    def clearance(self, clashes: list[Clash], advance: Callable[[float], None]) -> Clearance:
        """`clashes` are those of this pair."""
        if clashes:
            first = min(clashes, key=lambda clash: clash.start)
            distance, points = self._nearest(first.start)
            return Clearance(self.names, 0.0, first.start, (first.point,) * 2 if distance is None else points)
        search = self._searching(0.0)
        if self._is_still:
            search = replace(search, samples=self._times[:1])
        rough, time, width = search.along_path().nearest(advance)
        self.pose_error = max(self.pose_error, float(self._pose_errors().max(initial=0.0)))
        reach = rough + (RESOLUTION + 4 * DEFLECTION) * self._tolerance
        if rough > search.resolution / 10 and not self._is_still:
            # Flat facets can put the minimum anywhere in the stretch where the distance is nearly least.
            width = width or self._ends[1] - self._ends[0]
            for _ in range(12):
                ends = np.array(
                    [end for end in (time - width, time + width) if self._ends[0] < end < self._ends[1]]
                )
                if not len(ends) or not len(search.crossings(self._poses(ends), reach)):
                    break
                width *= 2
            faces = search.crossings(self._poses(time), reach)
            time = exact_distance.least(self._distance(faces), time, width, self._ends)
        distance, points = self._nearest(time, reach)
        distance = rough if distance is None else distance
        return Clearance(self.names, distance if distance > exact_distance.TOUCHING else 0.0, time, points)


def _crossing_spans(search: TreeSearch, advance: Callable[[float], None] = lambda share: None) -> list[Span]:
    times, crossed = search.timeline(advance)
    changes = np.diff(np.concatenate([[0], crossed, [0]]))
    return list(zip(times[changes[:-1] > 0].tolist(), times[changes[1:] < 0].tolist(), strict=True))
