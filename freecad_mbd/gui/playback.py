"""Showing a Result's motion on the real parts. Only the display moves, so the document stays as it is."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ..document.units import placements_of
from ..errors import InputError

if TYPE_CHECKING:
    from ..document.structure import Member
    from ..results.result import Result


class Playback:
    """The poses of some parts at each frame of a Result."""

    def __init__(self, result: Result, parts: Mapping[str, list[Member]]) -> None:
        """`parts` maps the names of the Result's bodies to what stands for them in the document."""
        self.times = result.time
        self._poses = {}
        for name, members in parts.items():
            try:
                displacements = result.displacements(name)
            except InputError:  # a body that was added or renamed since the run
                continue
            for part in members:
                self._poses[part.obj] = np.linalg.inv(part.parent) @ displacements @ part.frame

    def placements(self, frame: int) -> dict[Any, Any]:
        """The Placement that each object would have at a frame."""
        placements = placements_of([poses[frame] for poses in self._poses.values()])
        return dict(zip(self._poses, placements, strict=True))

    def show(self, frame: int) -> None:
        for obj, placement in self.placements(frame).items():
            obj.ViewObject.setTransformation(placement)

    def restore(self) -> None:
        for obj in self._poses:
            _restore(obj)

    def release(self, obj: Any) -> None:
        """Stop moving an object that is being deleted. Undo can bring it back, so it is put back first."""
        if self._poses.pop(obj, None) is not None:
            _restore(obj)

    def release_document(self, document: Any) -> None:
        """Stop moving the objects of a document that is being closed, which have no view any more."""
        self._poses = {obj: poses for obj, poses in self._poses.items() if obj.Document != document}


def _restore(obj: Any) -> None:
    if obj.ViewObject is not None:
        obj.ViewObject.setTransformation(obj.Placement)
