"""The check of one pair of parts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property, partial

import numpy as np

from ...engine.solid_meetings import Meetings
from ...engine.solid_queries import SolidQueries
from ...model.round_solids import slide_in_themselves
from ...spatial import Array, Indices, Transform, Vec
from ...spatial.transforms import inverse
from . import shared_volume
from .clash_report import Clash, Clearance
from .moving_parts import MovingPart, RelativeMotion
from .shared_volume import Overlap
from .time_search import PRECISION, SHRINK, TOUCHING, Span, TimeSearch, first_touch

# Parts that have clashed count as parted only once they are clear at this smaller shrink.
_RELEASE = 0.12
_MEASURED = 3  # clashes of a pair whose volume is measured, the longest first
_INSTANTS, _COMPARED = 5, 3  # of a clash: those whose depths are compared, and those whose volumes are
_DEEPER, _DEEPEST = 1.5, 0.1  # the ratio of one depth tried to the last, and the last in the part's size
_MAX_POSE_ERROR = 5.0  # tolerances; a part that is shrunk by more loses its shape
_STILL = 1e-3  # of the tolerance
_MOST_FACES_FOLLOWED = 6  # pairs of them, back to when they first touch
_AS_DRAWN = np.eye(4)


class PairCheck:
    def __init__(
        self,
        parts: tuple[MovingPart, MovingPart],
        queries: SolidQueries,
        tolerance: float,
        penetration: float | None,
        advance: Callable[[float], None],
    ) -> None:
        """`penetration` is how deep a contact between the two is pressed in; None if they have no contact."""
        self.names = parts[0].solid.name, parts[1].solid.name
        self._is_swapped = parts[0].place > parts[1].place
        self._moving, self._still = parts[::-1] if self._is_swapped else parts
        self._times, self._tolerance, self._has_contact = (
            parts[0].track.times,
            tolerance,
            penetration is not None,
        )
        self._ends = float(self._times[0]), float(self._times[-1])
        self._advance, self._done = advance, 0.0
        self._motion = RelativeMotion(self._moving, self._still)
        self._meetings = Meetings(queries, self._moving.place, self._still.place)
        self._search = TimeSearch(self._meetings, self._motion, tolerance, penetration or 0.0, self._check_in)
        self._has_volumes = all(part.freecad_solids for part in parts)
        self.warnings: list[str] = []
        self.pose_error = 0.0  # the most by which they may be misplaced between samples, while they are near

    def findings(self, with_clearance: bool) -> tuple[list[Clash], list[Clash], Clearance | None]:
        """The clashes, the overlap that is there as drawn, and the clearance if that is wanted."""
        gap = None
        if with_clearance and not self._overlaps(self._motion.at_share(0.0), SHRINK):
            gap = self._clearance(self._search.nearest())
            self.pose_error = float(self._pose_errors.max(initial=0.0))
            if gap.distance > self._tolerance:
                return [], [], gap
        clashes, as_drawn = self._clashes()
        if with_clearance and (clashes or as_drawn):
            first = min(clashes + as_drawn, key=lambda clash: clash.start)
            gap = self._clearance(first.start)
            if gap.distance > self._tolerance:  # one is within the other
                gap = gap._replace(points=(first.point,) * 2)
            gap = gap._replace(distance=0.0)
        return clashes, as_drawn, gap

    def _check_in(self, share: float = 0.0) -> None:
        self._done = max(self._done, share)
        self._advance(self._done)

    def _move(self, time: float) -> Transform:
        return np.asarray(self._motion.at(time)[0])

    def _overlaps(self, move: Transform, shrink: float) -> bool:
        self._check_in()
        return self._meetings.overlap(move, self._search.shrink(shrink))

    def _clashes(self) -> tuple[list[Clash], list[Clash]]:
        spans = self._spans()
        if not spans:
            return [], []
        if not self._overlaps(_AS_DRAWN, _RELEASE) or not self._stays(self._ends[0], spans[0][0]):
            return self._measured(spans, spans), []
        first, later = (self._ends[0], spans[0][1]), self._measured(spans[1:], spans)
        lasts = first[0], self._exact_span(first, self._meetings, spans)[1]
        as_drawn = self._unmeasured(lasts, first[0], _AS_DRAWN, self._has_volumes)
        if not self._moves_during(first):
            return later, [as_drawn]
        if self._has_volumes and (beyond := self._beyond(first)) is not None:
            return beyond + later, [as_drawn]
        self.warnings.append(
            f"'{self.names[0]}' and '{self.names[1]}' overlap as drawn, and are too detailed "
            "to tell other clashes from that overlap while it lasts."
        )
        return later, [as_drawn]

    def _clash(self, span: Span, time: float, overlap: Overlap) -> Clash:
        return Clash(self.names, *span, time, (overlap.volume, self._motion.in_world(overlap.point, time)))

    def _unmeasured(self, span: Span, time: float, move: Transform, has_volume: bool) -> Clash:
        """It keeps only FreeCAD's solids until it is measured, and so outlasts the check and the document."""
        crossing = self._crossing_point(time)
        if not has_volume:
            return Clash(self.names, *span, time, (None, crossing))
        solids, to_world = (
            (self._moving.freecad_solids, self._still.freecad_solids),
            self._motion.to_world(time),
        )
        return Clash(
            self.names, *span, time, partial(shared_volume.extent, *solids, move, to_world, crossing)
        )

    def _shared(self, move: Transform) -> Overlap:
        return shared_volume.overlap(
            self._moving.freecad_solids, self._still.freecad_solids, move, self._check_in
        )

    def _stays(self, start: float, end: float) -> bool:
        """Whether the parts still overlap a little between two times."""
        return end <= start or self._overlaps(self._move((start + end) / 2), _RELEASE)

    def _moves_during(self, span: Span) -> bool:
        return self._motion.travel(*map(self._motion.share_at, span)) >= _STILL * self._tolerance

    def _spans(self) -> list[Span]:
        self._estimate_pose_error()
        joined: list[Span] = []
        for start, end in filter(self._is_credible, self._search.overlaps()):
            if joined and self._stays(joined[-1][1], start):
                start = joined.pop()[0]
            joined.append((start, end))
        return joined

    @cached_property
    def _pose_errors(self) -> Array:
        """For each step, how far the parts may be misplaced against each other, if that matters."""
        errors = self._moving.pose_error + self._still.pose_error
        matters = (errors > SHRINK * self._tolerance) & (self._moving.solid.body != self._still.solid.body)
        return np.where(matters, errors, 0.0)

    def _estimate_pose_error(self) -> None:
        if not (errors := self._pose_errors).any():
            return
        into_box = inverse(self._still.solid.placement.transform) @ self._motion.at(self._times)
        corners, (low, high) = into_box[:, :3] @ self._moving.corners, self._still.solid.shape.bounds
        apart = np.maximum(corners.min(axis=2) - high, low - corners.max(axis=2)).max(axis=1)
        travel = np.linalg.norm(np.diff(corners, axis=0), axis=1).max(axis=1)
        is_near = np.minimum(apart[:-1], apart[1:]) < travel + 4 * errors
        self.pose_error = max(self.pose_error, float(errors[is_near].max(initial=0.0)))

    def _is_credible(self, span: Span) -> bool:
        """Whether an overlap is deeper than the interpolation error, which ignores joints and contacts."""
        step = int(np.searchsorted(self._times, span[0])) - 1
        if step < 0 or span[1] >= self._times[step + 1] or not self._pose_errors[step]:
            return True
        if (pose_error := self._pose_errors[step] / self._tolerance) < _MAX_POSE_ERROR:
            return any(
                self._overlaps(move, SHRINK + pose_error) for move in self._motion.at(np.linspace(*span, 7))
            )
        if self._has_contact:
            return False
        ends = self._motion.at(self._times[step : step + 2])
        reach = self._tolerance
        return any(self._meetings.distance(move, reach / 10, reach)[0] >= reach for move in ends)

    def _measured(self, spans: list[Span], all_spans: list[Span]) -> list[Clash]:
        clashes = []
        for rank, span in enumerate(sorted(spans, key=lambda span: span[0] - span[1])):
            exact = self._exact_span(span, self._meetings, all_spans)
            has_volume = rank < _MEASURED and self._has_volumes
            time = self._deepest_time(span) if has_volume else span[0]
            clashes.append(self._unmeasured(exact, time, self._move(time), has_volume))
        return clashes

    def _deepest_time(self, span: Span) -> float:
        """Of a few instants, that at which the parts can be shrunk most and still cross; else the middle."""
        times = self._instants(span, _INSTANTS)
        times.sort(key=lambda time: abs(2 * time - span[0] - span[1]))
        moves, depth = dict(zip(times, self._motion.at(times), strict=True)), self._search.shrink()
        while len(times) > 1 and (depth := _DEEPER * depth) < _DEEPEST * self._motion.size:
            if not (deeper := [time for time in times if self._meetings.cross(moves[time], depth)]):
                break
            times = deeper
        return times[0]

    def _instants(self, span: Span, count: int) -> list[float]:
        return np.linspace(*span, count + 2)[1:-1].tolist() + [span[1]] * (span[1] == self._ends[1])

    def _crossing_point(self, time: float) -> Vec:
        """Where the surfaces cross; the middle of the smaller part if it lies wholly in the other."""
        move = self._move(time)
        point = self._meetings.meet(move, self._search.shrink(_RELEASE))
        return self._motion.in_world(move[:3] @ [*self._moving.centre, 1.0] if point is None else point, time)

    def _greatest(self, span: Span) -> tuple[float, Overlap]:
        overlaps = ((time, self._shared(self._move(time))) for time in self._instants(span, _COMPARED))
        return max(overlaps, key=lambda entry: entry[1].volume)

    def _keeps_its_shape(self, span: Span, faces: Indices) -> bool:
        """Whether the faces of one part that bound an overlap only slide in themselves, as a pin's do."""
        moves, slack = self._motion.at(self._instants(span, _COMPARED)), _STILL * self._tolerance
        sides = zip((self._moving, self._still), faces.T, strict=True)
        return bool(len(faces)) and any(
            slide_in_themselves(part.solid, self._meetings.own_faces(part.place, own), moves, slack)
            for part, own in sides
        )

    def _beyond(self, span: Span) -> list[Clash] | None:
        """Clashes while an overlap of the drawing lasts: where other faces cross, or it grows.

        None if that takes its volume, and FreeCAD finds none.
        """
        shrink = self._search.shrink(_RELEASE)
        faces = [self._meetings.meeting_faces(move, shrink) for move in (_AS_DRAWN, self._move(span[0]))]
        others = replace(self._meetings, faces=np.concatenate(faces), excludes=True)
        crossings = replace(self._search, meetings=others).overlaps(self._motion.share_at(span[1]))
        spans, clashes = list(filter(self._is_credible, crossings)), []
        if not spans and self._keeps_its_shape(span, np.concatenate(faces)):
            return []
        if not (drawn := self._shared(_AS_DRAWN)).volume:
            return None
        longest = sorted(spans, key=lambda span: span[0] - span[1])[:_MEASURED]
        for found in longest:
            time, shared = self._greatest(found)
            if shared.volume > drawn.volume * (1.0 if shared.pieces > drawn.pieces else 1.1):
                clashes.append(self._clash(self._exact_span(found, others, spans), time, shared))
        if len(spans) > len(longest):
            self.warnings.append(
                f"'{self.names[0]}' and '{self.names[1]}' overlap as drawn, and go on to cross in "
                f"{len(spans)} other spells. Only the {_MEASURED} longest are listed; mend the drawing."
            )
        if not clashes:
            time, shared = self._greatest(span)
            if shared.volume > 1.5 * drawn.volume:
                clashes.append(self._clash(span, time, shared))
        return clashes

    def _exact_span(self, span: Span, meetings: Meetings, spans: list[Span]) -> Span:
        """From when the faces first meet until they last part, in place of when the shrunk ones do."""
        before = max((end for _, end in spans if end < span[0]), default=self._ends[0])
        after = min((start for start, _ in spans if start > span[1]), default=self._ends[1])
        return self._touch(span[0], before, meetings), self._touch(span[1], after, meetings)

    def _touch(self, time: float, limit: float, meetings: Meetings) -> float:
        """When the faces that cross at a time touch, looking towards a limit."""
        if time == limit:
            return time
        nudge, touch = (limit - time) * 1e-6, time
        move, nudged = self._motion.at([time, time + nudge])
        travel = np.linalg.norm((nudged - move) @ self._moving.corners, axis=0).max()
        step = abs(nudge) * self._tolerance / max(travel, 1e-300)
        for faces in meetings.meeting_faces(move, self._search.shrink())[:_MOST_FACES_FOLLOWED]:
            distance = self._distance(faces)
            if (
                distance(touch) <= TOUCHING
                and (found := first_touch(distance, touch, step, limit)) is not None
            ):
                touch = found
        return touch

    def _distance(self, faces: Indices) -> Callable[[float], float]:
        meetings = replace(self._meetings, faces=faces[None])

        @cache
        def distance(time: float) -> float:
            self._check_in()
            return meetings.distance(self._move(time), PRECISION * self._tolerance)[0]

        return distance

    def _clearance(self, time: float) -> Clearance:
        distance, *points = self._meetings.distance(self._move(time), PRECISION * self._tolerance)
        first, second = (self._motion.in_world(point, time) for point in points)
        ends = (second, first) if self._is_swapped else (first, second)
        return Clearance(self.names, distance if distance > TOUCHING else 0.0, time, ends)
