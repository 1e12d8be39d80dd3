"""Clicks in a document's 3D views, as lines of sight, for what is drawn there and FreeCAD cannot pick."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import FreeCAD
import FreeCADGui
import numpy as np

from ...document.internal_units import point_of
from ...spatial import Array
from ...spatial.vectors import unit
from ..services.document_access import views_of

_EVENT = "SoMouseButtonEvent"
_LONGEST_CLICK = 4  # px; more is a drag


class ViewClicks:
    def __init__(self, document_name: str, clicked: Callable[[Array, Array, float], None]) -> None:
        """`clicked` gets a point of the line, its direction, and how far on it meets a part's face, in m."""
        self._clicked, self._pressed = clicked, (math.inf, math.inf)
        self._callbacks = [
            (view, view.addEventCallback(_EVENT, partial(self._button, view)))
            for view in views_of(document_name)
        ]

    def stop(self) -> None:
        while self._callbacks:
            view, callback = self._callbacks.pop()
            with suppress(RuntimeError, ReferenceError):  # the view has been closed
                view.removeEventCallback(_EVENT, callback)

    def _button(self, view: FreeCADGui.View3DInventor, event: dict[str, Any]) -> None:
        pixel = tuple(event["Position"])
        if event["Button"] != "BUTTON1":
            return
        if event["State"] == "DOWN":
            self._pressed = pixel
        elif math.dist(pixel, self._pressed) <= _LONGEST_CLICK:
            near, far = (np.array(point_of(end)) for end in view.projectPointToLine(*pixel))
            faces = (hit for hit in view.getObjectsInfo(pixel) or () if hit["Component"].startswith("Face"))
            points = (point_of(FreeCAD.Vector(hit["x"], hit["y"], hit["z"])) for hit in faces)
            way = unit(far - near)
            self._clicked(near, way, min((float((point - near) @ way) for point in points), default=math.inf))
