"""The dock that holds a sheet, which needs more room than a task panel has."""

from __future__ import annotations

from typing import Any

import FreeCADGui
from PySide import QtCore, QtWidgets

_WIDTH, _HEIGHT = 0.56, 0.34  # of the window
_LEFT, _RIGHT = QtCore.Qt.LeftDockWidgetArea, QtCore.Qt.RightDockWidgetArea
_BOTTOM = QtCore.Qt.BottomDockWidgetArea


class SheetDock(QtWidgets.QDockWidget):
    """It comes and goes with a task panel, and leaves the other docks as they were."""

    def __init__(self, title: str, content: Any) -> None:
        super().__init__(title, objectName="MultibodySheet")
        self.setFeatures(QtWidgets.QDockWidget.DockWidgetMovable | QtWidgets.QDockWidget.DockWidgetFloatable)
        self.toggleViewAction().setVisible(False)
        self.setWidget(content)
        self._later = QtCore.QTimer(self, interval=0, singleShot=True)  # once the window has laid it out
        self._covered: list[Any] = []
        self._size = 0  # that they had
        self._way = QtCore.Qt.Horizontal

    def open_beside(self, form: Any) -> None:
        """Tall, on the side where the task panel `form` is not."""
        window = FreeCADGui.getMainWindow()
        is_left = any(dock.isAncestorOf(form) for dock in _docks_in(_LEFT, are_seen=False))
        self._open(_RIGHT if is_left else _LEFT, QtCore.Qt.Horizontal, _WIDTH * window.width())

    def open_below(self) -> None:
        """Low and wide, which leaves room for the 3D view."""
        self._open(_BOTTOM, QtCore.Qt.Vertical, _HEIGHT * FreeCADGui.getMainWindow().height())

    def _open(self, area: Any, way: Any, size: float) -> None:
        window = FreeCADGui.getMainWindow()
        self._covered, self._way = _docks_in(area, are_seen=True)[:1], way
        window.addDockWidget(area, self)
        for dock in self._covered:
            self._size = dock.width() if way == QtCore.Qt.Horizontal else dock.height()
            window.tabifyDockWidget(dock, self)
        self.show()
        self._later.timeout.connect(self.raise_)
        self._later.timeout.connect(lambda: window.resizeDocks([self], [round(size)], way))
        self._later.start()

    def remove(self) -> None:
        window = FreeCADGui.getMainWindow()
        self._later.stop()
        window.removeDockWidget(self)
        self.deleteLater()
        for dock in self._covered:
            dock.raise_()
            window.resizeDocks([dock], [self._size], self._way)


def _docks_in(area: Any, are_seen: bool) -> list[Any]:
    """`are_seen` leaves out those that are closed, or behind another."""
    window = FreeCADGui.getMainWindow()
    return [
        dock
        for dock in window.findChildren(QtWidgets.QDockWidget)
        if dock.parent() == window
        and not dock.isFloating()
        and window.dockWidgetArea(dock) == area
        and not (are_seen and dock.visibleRegion().isEmpty())
    ]
