"""Showing a Result's motion on the real parts. Only the display moves, so the document stays as it is."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import FreeCAD
import numpy as np

from ...document.internal_units import MM, placement_of, placements_of
from ...errors import InputError
from ...spatial import Transform
from ..services.displayed_poses import DisplayedPoses
from .clash_markers import ClashMarks

if TYPE_CHECKING:
    from ...document.parts import Member
    from ...results.pose_interpolation import Motion
    from ...results.result import Result


class Playback:
    """The poses of some parts at each frame of a Result."""

    def __init__(
        self,
        result: Result,
        parts: Mapping[str, list[Member]],
        display: DisplayedPoses,
        study: FreeCAD.DocumentObject | None = None,
    ) -> None:
        """`parts` maps the names of the Result's bodies to what stands for them in the document.

        If the `study` holds a clash check of this run, parts are highlighted while they clash.
        """
        self.times, self._result, self._display = result.time, result, display
        self._poses, self._parts = {}, {}
        for name, members in parts.items():
            try:
                displacements = result.displacements(name)
            except InputError:  # a body that was added or renamed since the run
                continue
            display.add(members)
            for part in members:
                self._poses[part.obj] = np.linalg.inv(part.parent) @ displacements @ part.frame
                self._parts[part.obj] = name, part
        self._motions: dict[str, Motion] = {}
        self._placed: dict[FreeCAD.DocumentObject, Transform] = {}
        self.marks = ClashMarks.stored_in(study, result)

    def placements(self, frame: int) -> dict[FreeCAD.DocumentObject, FreeCAD.Placement]:
        """The Placement that each object would have at a frame."""
        placements = placements_of([poses[frame] for poses in self._poses.values()])
        return {obj: p for obj, p in zip(self._poses, placements, strict=True) if obj in self._display}

    def show(self, frame: int) -> None:
        # A frame stands for the times that are nearest to it, so that no brief clash goes unseen.
        neighbours = self.times[np.clip([frame - 1, frame + 1], 0, len(self.times) - 1)]
        start, end = (neighbours + self.times[frame]) / 2
        self._place({obj: poses[frame] for obj, poses in self._poses.items()}, start, end)

    def show_time(self, time: float) -> None:
        """Show an instant that may lie between frames."""
        from ...results.pose_interpolation import Motion

        poses, moves = {}, {}
        for obj, (body, part) in self._parts.items():
            if body not in self._motions:
                self._motions[body] = Motion(self._result, body)
            if body not in moves:
                moves[body] = self._motions[body].at(np.array([time]))[0]
            poses[obj] = np.linalg.inv(part.parent) @ moves[body] @ part.frame
        self._place(poses, time, time)

    def move_further(self, moves: Mapping[str, Transform]) -> None:
        """Displace some bodies in the world, from where they were last shown."""
        for obj, (body, part) in self._parts.items():
            if body in moves and obj in self._placed:
                pose = np.linalg.inv(part.parent) @ moves[body] @ part.parent @ self._placed[obj]
                self._display.show(obj, placement_of(pose))

    def _place(self, poses: dict[FreeCAD.DocumentObject, Transform], start: float, end: float) -> None:
        self._placed = poses
        for obj, placement in zip(poses, placements_of(list(poses.values())), strict=True):
            self._display.show(obj, placement)
        if self.marks:
            self.marks.show(poses, start, end)

    def restore(self) -> None:
        if self.marks:
            self.marks.remove()
        self._display.restore()


def size_of(members: dict[str, list[Member]]) -> float:
    """The diagonal of a box round the moving parts, mm."""
    whole = FreeCAD.BoundBox()
    for member in (member for parts in members.values() for member in parts):
        box = member.obj.ViewObject.getBoundingBox()
        if box.isValid():
            whole.add(box.transformed(placement_of(member.parent).toMatrix()))
    return whole.DiagonalLength if whole.isValid() and whole.DiagonalLength else 0.1 / MM
