"""The left button in the 3D view: a drag pulls a part, and a click on a joint's dot chooses that joint."""

from __future__ import annotations

import math

import FreeCAD
import FreeCADGui
import numpy as np
from PySide import QtCore, QtGui, QtWidgets

from ...document.internal_units import point_of, vector_of
from ...spatial import Array
from ...spatial.vectors import unit
from ..panels.task_panel import StudyPanel
from ..services.document_access import views_of
from ..services.recording import selected_body
from ..widgets.controls import timer
from .joint_markers import JointMarkers
from .shown_pose import ShownPose

_NEAR = 8  # px from a dot
_LAST_FRAMES = 20  # of a pull that has not caught up with the mouse when the button is let go
_LEFT, _EVENT = QtCore.Qt.LeftButton, QtCore.QEvent


class ViewMouse(QtCore.QObject):
    """Everything else, and a mere click on a part, goes to FreeCAD as ever."""

    clicked = QtCore.Signal(list)  # the names of the dots under the mouse, the nearest first
    dropped = QtCore.Signal()

    def __init__(self, document_name: str, markers: JointMarkers, parent: QtCore.QObject) -> None:
        super().__init__(parent)
        self.pose: ShownPose | None = None
        self._document_name, self._markers = document_name, markers
        self._is_on = self._is_passing = False
        self._view: FreeCADGui.View3DInventor = None  # while the button is down
        self._pressed = self._cursor = QtCore.QPointF()
        self._hit: tuple[str, Array] | None = None  # the body under the press, and the point on it
        self._grip: Array | None = None  # once the press has become a drag
        self._height, self._ratio = 0, 1.0
        # Moves that come faster than frames are drawn count as one.
        self._frame = timer(0, self._pull, self)
        self._area = FreeCADGui.getMainWindow().findChild(QtWidgets.QMdiArea)
        self._area.subWindowActivated.connect(self._watch_views)

    def set_on(self, is_on: bool) -> None:
        self._is_on = is_on
        self._watch_views()
        self.let_go()

    def _watch_views(self) -> None:
        for canvas in self._area.findChildren(QtWidgets.QGraphicsView):
            viewport = canvas.viewport()
            viewport.installEventFilter(self) if self._is_on else viewport.removeEventFilter(self)

    def let_go(self) -> None:
        self._frame.stop()
        if self._grip is not None:
            QtWidgets.QApplication.restoreOverrideCursor()
        self._view = self._hit = self._grip = None

    def eventFilter(self, watched: QtCore.QObject, event: QtCore.QEvent) -> bool:
        kind = event.type()
        if self._is_passing:
            return False
        if kind == _EVENT.MouseButtonPress and event.buttons() == _LEFT and not event.modifiers():
            return self._press(watched, event)
        if self._view is None:
            return False
        if kind == _EVENT.MouseMove and event.buttons() & _LEFT:
            self._move(event.localPos())
            return True
        if kind == _EVENT.MouseButtonRelease and event.button() == _LEFT:
            self._release(watched, event)
            return True
        return False

    def _pixel(self, place: QtCore.QPointF) -> tuple[int, int]:
        """As Coin counts: in device pixels, from the bottom left."""
        return round(place.x() * self._ratio), round((self._height - 1 - place.y()) * self._ratio)

    def _line_of_sight(self, place: QtCore.QPointF) -> tuple[Array, Array]:
        """A point of it, and its direction."""
        near, far = (np.array(point_of(end)) for end in self._view.projectPointToLine(*self._pixel(place)))
        return near, unit(far - near)

    def _press(self, viewport: QtWidgets.QWidget, event: QtGui.QMouseEvent) -> bool:
        self.let_go()
        view = FreeCADGui.getMainWindow().getActiveWindow()
        if self.pose is None or view not in views_of(self._document_name):
            return False
        if not self._area.currentSubWindow().isAncestorOf(viewport):
            return False
        if _is_editing(self._document_name):
            return False
        self._view, self._pressed = view, event.localPos()
        self._height, self._ratio = viewport.height(), viewport.devicePixelRatioF()
        self._hit = self._body_under_press(self.pose)
        if not (self._hit or self._dots_under_press()):
            self._view = None
        return self._view is not None

    def _body_under_press(self, pose: ShownPose) -> tuple[str, Array] | None:
        for found in self._view.getObjectsInfo(self._pixel(self._pressed)) or ():
            root = found.get("ParentObject") or FreeCAD.getDocument(found["Document"]).getObject(
                found["Object"]
            )
            selected = root, found.get("SubName", found["Component"])
            if body := selected_body(pose.reading.members, pose.reading.study, selected):
                # An edge is hit from some pixels away, and would jump to the pointer.
                near, sight = self._line_of_sight(self._pressed)
                hit = np.array(point_of(FreeCAD.Vector(found["x"], found["y"], found["z"])))
                return body, near + sight * ((hit - near) @ sight)
            if found["Component"].startswith("Face"):  # a part that stands still is in front
                break
        return None

    def _dots_under_press(self) -> list[str]:
        pixel = self._pixel(self._pressed)
        gaps = {
            name: math.dist(pixel, self._view.getPointOnViewport(vector_of(point)))
            for name, point in self._markers.points.items()
        }
        return sorted((name for name in gaps if gaps[name] <= _NEAR * self._ratio), key=gaps.__getitem__)

    def _move(self, place: QtCore.QPointF) -> None:
        self._cursor = place
        is_drag = (place - self._pressed).manhattanLength() >= QtWidgets.QApplication.startDragDistance() / 2
        if self._grip is None and is_drag and self._hit and self.pose and self.pose.take():
            self._grip = self.pose.grip(*self._hit)
            FreeCADGui.Selection.clearPreselection()
            QtWidgets.QApplication.setOverrideCursor(QtCore.Qt.ClosedHandCursor)
        if self._grip is not None:
            self._frame.start()

    def _pull(self) -> None:
        if not (self.pose and self.pose.is_by_hand and self._hit and self._grip is not None):
            self.let_go()
            return
        if not self.pose.pull(self._hit[0], self._grip, *self._line_of_sight(self._cursor)).is_settled:
            self._frame.start()

    def _release(self, viewport: QtWidgets.QWidget, event: QtGui.QMouseEvent) -> None:
        for _ in range(_LAST_FRAMES):
            if self._frame.isActive():
                self._frame.stop()
                self._pull()
        was_drag, dots = self._grip is not None, self._dots_under_press() if self._view else []
        self.let_go()
        if was_drag:
            self.dropped.emit()
        elif dots:
            self.clicked.emit(dots)
        else:
            self._is_passing = True
            for kind, buttons in ((_EVENT.MouseButtonPress, _LEFT), (event.type(), QtCore.Qt.NoButton)):
                click = QtGui.QMouseEvent(
                    kind, event.localPos(), event.screenPos(), _LEFT, buttons, event.modifiers()
                )
                QtWidgets.QApplication.sendEvent(viewport, click)
            self._is_passing = False


def _is_editing(document_name: str) -> bool:
    """Then a click is a pick, and the Assembly workbench does its own dragging."""
    panel = StudyPanel.current
    is_picking = FreeCADGui.Control.activeDialog() and not (panel and panel.is_replaceable)
    return bool(is_picking or FreeCADGui.getDocument(document_name).getInEdit())
