"""Fitting a 3D view to what it shows, clear of the task panel."""

from __future__ import annotations

import re

import FreeCAD
import FreeCADGui
from PySide import QtWidgets

from ..services.document_access import fit_view

_MARGIN = 1.15  # round the parts, for labels and for some motion


def fit(view: FreeCADGui.View3DInventor, form: QtWidgets.QWidget) -> None:
    fit_view(view, _MARGIN)
    camera = view.getCamera()
    position, height = re.search(r"position (.*)", camera), re.search(r"height (\S+)", camera)
    if position and height:  # a parallel projection
        shift = float(height[1]) * _covered_width(form) / 2 / max(min(view.getSize()), 1)
        right = view.getCameraOrientation().multVec(FreeCAD.Vector(shift, 0, 0))
        moved = (float(old) + more for old, more in zip(position[1].split(), right, strict=True))
        view.setCamera(camera.replace(position[0], f"position {' '.join(map(str, moved))}"))


def _covered_width(form: QtWidgets.QWidget) -> int:
    """From 1.1 on, FreeCAD lays the task panel over the right of the view, unless the user docks it."""
    window = FreeCADGui.getMainWindow()
    docks = (dock for dock in window.findChildren(QtWidgets.QDockWidget) if dock.isAncestorOf(form))
    return next((dock.width() for dock in docks if dock.parent() != window), 0)
