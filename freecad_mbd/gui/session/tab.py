"""The base of the Motion dock's tabs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import FreeCAD
from PySide import QtCore, QtWidgets

from ..widgets.controls import container, scrolling
from .motion_session import MotionSession

_SETTINGS_WIDTH = 42  # characters


class Tab(QtWidgets.QWidget):
    """Made when it is first looked at, for one study. An InputError from that is shown in its place."""

    is_of_run = False  # it is made anew for another recording
    is_of_design = False  # it is made anew when the study gives another model than `model`
    outlasts_study = False  # it has work of its own, which goes on when the dock turns to another study

    expired = QtCore.Signal()  # asks to be made anew

    def __init__(self, session: MotionSession) -> None:
        super().__init__()
        self.session, self.study, self.document = session, session.study, session.study.Document
        self.player, self.transport = session.player, session.player.transport
        self.model: Any = session.model
        self.is_in_front = False
        self._connections: list[QtCore.QMetaObject.Connection] = []

    def listen(self, signal: QtCore.SignalInstance, slot: Callable[..., object]) -> None:
        """Connect to a signal of something that outlasts the tab."""
        self._connections.append(signal.connect(slot))

    def lay_out(self, settings: QtWidgets.QLayout, *views: QtWidgets.QWidget) -> QtWidgets.QSplitter:
        """A narrow column that scrolls, and the views beside it. The dock is wide and low."""
        splitter = QtWidgets.QSplitter(childrenCollapsible=False)
        splitter.addWidget(scrolling(settings))
        for index, view in enumerate(views, 1):
            splitter.addWidget(view)
            splitter.setStretchFactor(index, 1)
        width = _SETTINGS_WIDTH * self.fontMetrics().averageCharWidth()
        splitter.setSizes([width] * (1 + len(views)))
        container(QtWidgets.QHBoxLayout(), self).layout().addWidget(splitter)
        return splitter

    def enter(self) -> None:
        """It has come to the front."""

    def leave(self) -> None:
        """Another has, or the dock was hidden. Take back what it shows in the 3D view."""

    def on_object_deleted(self, obj: FreeCAD.DocumentObject) -> None:
        """Of any document."""

    def clean_up(self) -> None:
        """It is about to be deleted, and has been left. Stop timers and jobs."""
        while self._connections:
            QtCore.QObject.disconnect(self._connections.pop())
