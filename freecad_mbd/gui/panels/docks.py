"""The workbench's docked windows."""

from __future__ import annotations

from typing import Any, ClassVar, Self

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

from ..services.document_access import DocumentObserver

_LEFT, _RIGHT = QtCore.Qt.LeftDockWidgetArea, QtCore.Qt.RightDockWidgetArea
_BOTTOM = QtCore.Qt.BottomDockWidgetArea
_SHEET_WIDTH, _SHEET_HEIGHT = 0.56, 0.34  # as shares of the window


class Dock(QtWidgets.QDockWidget):
    def __init__(self, name: str, title: str = "") -> None:
        super().__init__(title, objectName=name)
        self.toggleViewAction().setVisible(False)  # opened from FreeCAD's list of panels, it would be empty


class ResultDock(Dock):
    """A dock along the bottom, of which there is one for each subclass. It shows what an object holds."""

    height_share = 0.33  # of the window, at first
    joins_tabs = False  # whether it opens as a tab of the other such docks
    _instances: ClassVar[dict[type, Any]] = {}

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.subject: FreeCAD.DocumentObject | None = None  # the dock closes when this is deleted
        self._observer = DocumentObserver(slotDeletedObject=self._deleted, slotDeletedDocument=self._deleted)

    @classmethod
    def existing(cls) -> Self | None:
        return cls._instances.get(cls)

    @classmethod
    def opened(cls) -> Self:
        if cls not in cls._instances:
            window, dock = FreeCADGui.getMainWindow(), cls()  # type: ignore[call-arg]
            window.addDockWidget(_BOTTOM, dock)
            for other in cls._instances.values() if cls.joins_tabs else ():
                window.tabifyDockWidget(other, dock)
            window.resizeDocks([dock], [round(cls.height_share * window.height())], QtCore.Qt.Vertical)
            cls._instances[cls] = dock
        dock = cls._instances[cls]
        dock.show()
        dock.raise_()
        return dock

    def set_subject(self, obj: FreeCAD.DocumentObject | None) -> None:
        self.subject = obj
        if obj is None:
            self._observer.stop()
        else:
            self._observer.start()

    def on_subject_deleted(self) -> None:
        """Called when the subject is being deleted, or its document closed."""
        self.close()

    def _deleted(self, deleted: FreeCAD.DocumentObject | FreeCAD.Document) -> None:
        if self.subject is not None and deleted in (self.subject, self.subject.Document):
            self.on_subject_deleted()


class SheetDock(Dock):
    """Holds what is too large for a task panel. It comes and goes with that, and restores the other docks."""

    def __init__(self, title: str, content: QtWidgets.QWidget) -> None:
        super().__init__("MultibodySheet", title)
        self.setFeatures(QtWidgets.QDockWidget.DockWidgetMovable | QtWidgets.QDockWidget.DockWidgetFloatable)
        self.setWidget(content)
        self._later = QtCore.QTimer(self, interval=0, singleShot=True)  # once the window has laid it out
        self._covered: list[QtWidgets.QDockWidget] = []
        self._size = 0  # px, of the covered dock
        self._orientation = QtCore.Qt.Horizontal

    def open_beside(self, form: QtWidgets.QWidget) -> None:
        """Tall, on the side where the task panel `form` is not."""
        window = FreeCADGui.getMainWindow()
        is_left = any(dock.isAncestorOf(form) for dock in _docks_in(_LEFT, only_visible=False))
        self._open(_RIGHT if is_left else _LEFT, QtCore.Qt.Horizontal, _SHEET_WIDTH * window.width())

    def open_below(self) -> None:
        """Low and wide, which leaves room for the 3D view."""
        self._open(_BOTTOM, QtCore.Qt.Vertical, _SHEET_HEIGHT * FreeCADGui.getMainWindow().height())

    def _open(self, area: QtCore.Qt.DockWidgetArea, orientation: QtCore.Qt.Orientation, size: float) -> None:
        window = FreeCADGui.getMainWindow()
        self._covered, self._orientation = _docks_in(area, only_visible=True)[:1], orientation
        window.addDockWidget(area, self)
        for dock in self._covered:
            self._size = dock.width() if orientation == QtCore.Qt.Horizontal else dock.height()
            window.tabifyDockWidget(dock, self)
        self.show()
        self._later.timeout.connect(self.raise_)
        self._later.timeout.connect(lambda: window.resizeDocks([self], [round(size)], orientation))
        self._later.start()

    def remove(self) -> None:
        window = FreeCADGui.getMainWindow()
        self._later.stop()
        window.removeDockWidget(self)
        self.deleteLater()
        for dock in self._covered:
            dock.raise_()
            window.resizeDocks([dock], [self._size], self._orientation)


def _docks_in(area: QtCore.Qt.DockWidgetArea, only_visible: bool) -> list[QtWidgets.QDockWidget]:
    """`only_visible` leaves out those that are closed, or behind another."""
    window = FreeCADGui.getMainWindow()
    return [
        dock
        for dock in window.findChildren(QtWidgets.QDockWidget)
        if dock.parent() == window
        and not dock.isFloating()
        and window.dockWidgetArea(dock) == area
        and not (only_visible and dock.visibleRegion().isEmpty())
    ]
