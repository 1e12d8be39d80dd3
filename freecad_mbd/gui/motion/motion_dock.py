"""The one dock along the bottom: Run and the time bar above, the verdict and the tabs below."""

from __future__ import annotations

from collections.abc import Callable
from html import escape
from typing import Any, ClassVar

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtGui, QtWidgets

from ...parallel.jobs import SIMULATE
from ..panels.task_panel import StudyPanel
from ..playback.play_menus import PlayMenus
from ..running.run_control import RunControl
from ..services.tool_signals import signals
from ..session.motion_session import motion_session
from ..widgets.controls import container, hbox, timer, tool_button, vbox
from ..widgets.wheel_guard import guard_wheel
from .tab_stack import TabStack

translate = FreeCAD.Qt.translate

_HEIGHT, _TALL_HEIGHT = 0.37, 0.68  # as shares of the window
_PANEL_LINES = 48  # of text: the height of the 3D view that leaves a task panel enough room
_UNBOUNDED = 2**24 - 1  # px, Qt's own greatest size
_LEAST_LINES, _VERDICT_WIDTH = 6, 36  # of text, and in characters


class MotionDock(QtWidgets.QDockWidget):
    """It is shown while the workbench is active and there is a study, unless the user has closed it."""

    existing: ClassVar[MotionDock | None] = None
    _is_in_workbench: ClassVar[bool] = False
    _is_following: ClassVar[bool] = False

    def __init__(self) -> None:
        super().__init__(translate("Multibody", "Motion"), objectName="MultibodyMotion")
        self.toggleViewAction().setVisible(False)  # FreeCAD's list of panels would open it with no study
        self.setAllowedAreas(QtCore.Qt.BottomDockWidgetArea | QtCore.Qt.TopDockWidgetArea)
        session = self.session = motion_session()
        self.is_closed = False  # by the user
        self._height = 0  # px, to return to
        self._is_sized = False
        self._sizing = timer(0, self._take_height, self)
        self._unfolding = timer(0, self._take_room_back, self)  # later, as another panel may follow
        self.runner, self.tabs = RunControl(session), TabStack(session)
        self.menus = PlayMenus(session.player)
        self.runner.verdict.column.insertWidget(0, self.menus.job)

        tip = translate("Multibody", "Makes the dock taller, or low again")
        self.taller = tool_button("taller", "", self._toggle_height, tip)
        self.taller.setCheckable(True)
        self.taller.setArrowType(QtCore.Qt.UpArrow)
        tip = translate("Multibody", "Hides the dock; Run, Play and Plot bring it back")
        close = tool_button("close", "\N{MULTIPLICATION X}", self.close, tip)
        for each in (self.taller, close):
            each.setAutoRaise(True)
        transport = session.player.transport
        top = hbox(self.runner, transport, self.menus, self.taller, close, stretch=[transport])
        self.setTitleBarWidget(container(top))  # a line of its own for a title would be lost to the plot
        top.setContentsMargins(4, 2, 2, 2)
        top.setSpacing(4)

        splitter = QtWidgets.QSplitter()
        splitter.addWidget(self.runner.verdict)
        splitter.addWidget(self.tabs)
        splitter.setStretchFactor(1, 1)
        splitter.setCollapsible(0, False)
        splitter.setCollapsible(1, False)
        splitter.setSizes([_VERDICT_WIDTH * self.fontMetrics().averageCharWidth(), 1])
        splitter.setMinimumHeight(_LEAST_LINES * self.fontMetrics().lineSpacing())
        self._body = splitter
        self.setWidget(container(vbox(splitter)))

        signals.editing_started.connect(self._make_room)
        signals.editing_ended.connect(self._unfolding.start)
        session.player.refused.connect(self._tell_if_folded)
        self.runner.verdict.refused.connect(self._tell_if_folded)
        transport.play_requested.connect(self.play)
        signals.plot_requested.connect(self.plot)
        self.runner.answered.connect(lambda: self.tabs.bring_up("results"))

    @classmethod
    def opened(cls) -> MotionDock:
        """The dock, shown for the current study."""
        was_hidden = cls.existing is None or cls.existing.isHidden()
        if cls.existing is None:
            cls.existing = cls()
            FreeCADGui.getMainWindow().addDockWidget(QtCore.Qt.BottomDockWidgetArea, cls.existing)
        dock = cls.existing
        dock.is_closed = False
        dock.session.follow()
        dock.show()
        dock.raise_()
        dock._set_shown(True)  # a window that is not on screen sends no event
        if was_hidden and StudyPanel.current:
            dock._make_room()
        return dock

    @classmethod
    def set_in_workbench(cls, is_in_workbench: bool) -> None:
        cls._is_in_workbench, session = is_in_workbench, motion_session()
        if not cls._is_following:
            cls._is_following = True
            session.study_changed.connect(lambda: QtCore.QTimer.singleShot(0, cls._show_if_wanted))
        if is_in_workbench:
            # Once FreeCAD has arranged the workbench's own docks.
            QtCore.QTimer.singleShot(0, cls._show_if_wanted)
        elif cls.existing is not None:
            cls.existing.hide()

    @classmethod
    def _show_if_wanted(cls) -> None:
        session, dock = motion_session(), cls.existing
        session.follow()
        if session.study is None:
            if dock is not None:
                dock.hide()
        elif cls._is_in_workbench and (dock is None or (dock.isHidden() and not dock.is_closed)):
            cls.opened()

    def bring_up(self, name: str) -> Any:
        """Show one of TABS, for the design as it is now. Returns it, or None if it cannot be made."""
        self.session.check()
        self._set_folded(False)
        return self.tabs.bring_up(name)

    def plot(self, channels: list[str]) -> None:
        if (tab := self.bring_up("plot")) is not None:
            tab.channels.check_only(channels)

    def play(self) -> None:
        self.with_result(self.session.player.play)

    def with_result(self, action: Callable[[], None]) -> None:
        """Run if there is no result of the design as it is, and then call `action`."""
        self.session.check()
        recording = self.session.recording
        if recording is not None and self.session.is_of_present_design(recording):
            action()
        else:
            task = self.runner.choice.name if recording is not None and recording.title else SIMULATE
            self.runner.run_then(task, action)

    @property
    def is_folded(self) -> bool:
        return self._body.isHidden()

    def _make_room(self) -> None:
        """Fold to the time bar while a task panel is open, unless the window is tall enough for both."""
        room = FreeCADGui.getMainWindow().centralWidget().height()
        room -= 0 if self._is_sized else self._wanted_height()
        if room < _PANEL_LINES * self.fontMetrics().lineSpacing():
            self._set_folded(True)

    def _take_room_back(self) -> None:
        if StudyPanel.current is None:
            self._set_folded(False)

    def _set_folded(self, is_folded: bool) -> None:
        if is_folded == self.is_folded:
            return
        self._note_height()
        self._body.setVisible(not is_folded)
        self.widget().setMaximumHeight(0 if is_folded else _UNBOUNDED)
        self._show_arrow()
        self._sizing.start()

    def _tell_if_folded(self, reason: str) -> None:
        if self.is_folded and reason:
            QtWidgets.QToolTip.showText(QtGui.QCursor.pos(), f"<p>{escape(reason)}</p>", self)

    def _note_height(self) -> None:
        if self._is_sized and not (self._sizing.isActive() or self.is_folded):
            self._height = self.height()

    def _show_arrow(self) -> None:
        is_tall = self.taller.isChecked() and not self.is_folded
        self.taller.setArrowType(QtCore.Qt.DownArrow if is_tall else QtCore.Qt.UpArrow)

    def _toggle_height(self) -> None:
        if self.is_folded:
            self.taller.toggle()  # the click only unfolds it
            self._set_folded(False)
            return
        is_tall = self.taller.isChecked()
        self._show_arrow()
        self._height = round((_TALL_HEIGHT if is_tall else _HEIGHT) * FreeCADGui.getMainWindow().height())
        self._take_height()

    def _take_height(self) -> None:
        height = self.titleBarWidget().sizeHint().height() if self.is_folded else self._wanted_height()
        FreeCADGui.getMainWindow().resizeDocks([self], [height], QtCore.Qt.Vertical)
        self._is_sized = self.isVisible()

    def _wanted_height(self) -> int:
        return self._height or round(_HEIGHT * FreeCADGui.getMainWindow().height())

    def _set_shown(self, is_shown: bool) -> None:
        self.tabs.set_shown(is_shown)
        self.session.set_watching(is_shown)

    # Qt calls these. A spontaneous event is the window's, as it is minimised.

    def showEvent(self, event: QtGui.QShowEvent) -> None:
        super().showEvent(event)
        guard_wheel(self)
        if not event.spontaneous():
            self._sizing.start()
            self._set_shown(True)

    def hideEvent(self, event: QtGui.QHideEvent) -> None:
        super().hideEvent(event)
        if not event.spontaneous() and self.isHidden():
            self._note_height()
            self._is_sized = False
            self._set_shown(False)

    def closeEvent(self, event: QtGui.QCloseEvent) -> None:
        self.is_closed = True
        super().closeEvent(event)
