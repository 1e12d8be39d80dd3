"""Rocking the parts through one freedom. Only the display moves."""

from __future__ import annotations

import math
import time
from typing import Any

import numpy as np
from PySide import QtCore

from ...document.internal_units import placement_of
from ...document.study.study_reader import Reading
from .. import markers

_PERIOD = 1.4  # s
_FRAME = 30  # ms


class Wiggler:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._placements: dict[Any, list[Any]] = {}
        self._began = 0.0
        self._timer = QtCore.QTimer(interval=_FRAME)
        self._timer.timeout.connect(self._advance)

    def start(self, freedom: int) -> None:
        from ...analysis.mobility.freedom_motions import wiggle

        self.stop()
        model = self._reading.model
        for name, poses in wiggle(model, freedom).items():
            moves = poses @ model.body(name).closing_transform
            for part in self._reading.members[name]:
                self._placements[part.obj] = list(
                    map(placement_of, np.linalg.inv(part.parent) @ moves @ part.frame)
                )
        markers.hide_for(self)
        self._began = time.monotonic()
        self._timer.start()

    def _advance(self) -> None:
        share = 0.5 + 0.5 * math.sin(math.tau * (time.monotonic() - self._began) / _PERIOD)
        for obj, placements in self._placements.items():
            position = share * (len(placements) - 1)
            before, after = placements[math.floor(position)], placements[math.ceil(position)]
            obj.ViewObject.setTransformation(before.sclerp(after, position % 1))

    def stop(self, restores: bool = True) -> None:
        """`restores` is false once the document has lost its view."""
        self._timer.stop()
        for obj in self._placements if restores else ():
            if obj.ViewObject is not None:
                obj.ViewObject.setTransformation(obj.Placement)
        self._placements = {}
        markers.show_again(self)
