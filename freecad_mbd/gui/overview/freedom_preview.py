"""Animating the parts to and fro along one degree of freedom. Only the display moves."""

from __future__ import annotations

import math
import time

import FreeCAD
import numpy as np

from ...document.internal_units import placement_of
from ...document.study.study_reader import Reading
from .. import markers
from ..services.displayed_poses import DisplayedPoses
from ..widgets.controls import timer

_PERIOD = 1.4  # s
_FRAME = 30  # ms


class FreedomPreview:
    def __init__(self, document: FreeCAD.Document, reading: Reading, display: DisplayedPoses) -> None:
        self._document, self._reading, self._display = document, reading, display
        self._placements: dict[FreeCAD.DocumentObject, list[FreeCAD.Placement]] = {}
        self._began = 0.0
        self._timer = timer(_FRAME, self._advance, repeats=True)

    def start(self, freedom: int) -> None:
        from ...analysis.mobility.freedom_motions import wiggle

        self.stop()
        model = self._reading.model
        for name, poses in wiggle(model, freedom).items():
            moves = poses @ model.body(name).closing_transform
            self._display.add(self._reading.members[name])
            for part in self._reading.members[name]:
                self._placements[part.obj] = list(
                    map(placement_of, np.linalg.inv(part.parent) @ moves @ part.frame)
                )
        markers.hide_for(self, self._document)
        self._began = time.monotonic()
        self._timer.start()

    def _advance(self) -> None:
        share = 0.5 + 0.5 * math.sin(math.tau * (time.monotonic() - self._began) / _PERIOD)
        for obj, placements in self._placements.items():
            position = share * (len(placements) - 1)
            before, after = placements[math.floor(position)], placements[math.ceil(position)]
            self._display.show(obj, before.sclerp(after, position % 1))

    def stop(self) -> None:
        self._timer.stop()
        self._display.restore()
        self._placements = {}
        markers.show_again(self)
