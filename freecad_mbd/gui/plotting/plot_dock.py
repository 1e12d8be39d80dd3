"""The docked plot. There is one, which shows one recording and follows its study's runs."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import FreeCAD
import FreeCADGui
import numpy as np
from PySide import QtCore, QtWidgets

from ...errors import InputError
from ...results.display_units import TIME, column_in, summary_in, table_in
from ...results.plots import Plot, default_channels, save_figure
from ...units.formatting import DisplayUnits
from ..panels.exporting import ask_for_file
from ..panels.task_panel import StudyPanel, is_busy, text_label
from ..playback.play_panel import PlayPanel
from ..services.recording import Freshness, Recording
from ..services.spreadsheet_export import write_sheet
from ..services.user_units import user_units
from .canvas import Canvas
from .channel_lists import ChannelTree, SummaryTable
from .overlay_menu import RunsMenu

translate = FreeCAD.Qt.translate

_HEIGHT = 0.33  # of the window, at first
_FIRST_CURVES = 3


def show_plot(recording: Recording) -> None:
    dock = _shared_dock()
    dock.show()
    dock.raise_()
    dock.load(recording)


@cache
def _shared_dock() -> PlotDock:
    window, dock = FreeCADGui.getMainWindow(), PlotDock()
    window.addDockWidget(QtCore.Qt.BottomDockWidgetArea, dock)
    window.resizeDocks([dock], [round(_HEIGHT * window.height())], QtCore.Qt.Vertical)
    return dock


class PlotDock(QtWidgets.QDockWidget):
    def __init__(self) -> None:
        super().__init__(objectName="MultibodyPlot")
        self.recording: Recording | None = None
        self._freshness: Freshness | None = None
        self._units = DisplayUnits()
        self._watcher = _Watcher(self)
        self._reloading = QtCore.QTimer(self, interval=0, singleShot=True)
        self._reloading.timeout.connect(self._reload)
        self.toggleViewAction().setVisible(False)  # shown from FreeCAD's list of panels, it would be empty

        self.channels, self.canvas, self.peaks = ChannelTree(), Canvas(), SummaryTable()
        self.canvas.setToolTip(
            translate(
                "Multibody", "Drag to move the animation. Ctrl and the wheel zoom; a double click resets."
            )
        )
        self.note, self.readout = text_label("note"), text_label("readout")
        self.readout.setWordWrap(False)
        self.channels.changed.connect(self._draw)
        self.canvas.picked.connect(self._go_to)
        self.peaks.chosen.connect(self._show_peak)

        scroller = QtWidgets.QScrollArea(widgetResizable=True, frameShape=QtWidgets.QFrame.NoFrame)
        scroller.setWidget(self.canvas)
        self.pages = QtWidgets.QStackedWidget()
        self.pages.addWidget(scroller)
        self.pages.addWidget(self.peaks)
        right = QtWidgets.QWidget()
        column = QtWidgets.QVBoxLayout(right)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addLayout(self._tools())
        column.addWidget(self.note)
        column.addWidget(self.pages, stretch=1)
        column.addWidget(self.readout)
        splitter = QtWidgets.QSplitter()
        splitter.setContentsMargins(4, 2, 4, 2)
        splitter.addWidget(self.channels)
        splitter.addWidget(right)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([30 * self.fontMetrics().averageCharWidth(), 1])
        self.setWidget(splitter)

    def _tools(self) -> Any:
        self.tabs = QtWidgets.QTabBar(objectName="tabs", drawBase=False, usesScrollButtons=False)
        self.tabs.addTab(translate("Multibody", "Curves"))
        self.tabs.addTab(translate("Multibody", "Summary"))
        self.tabs.currentChanged.connect(self.pages.setCurrentIndex)
        self.against = QtWidgets.QComboBox(objectName="against", minimumContentsLength=12, maxVisibleItems=20)
        self.against.setSizeAdjustPolicy(QtWidgets.QComboBox.AdjustToMinimumContentsLengthWithIcon)
        self.against.setStyleSheet(
            "combobox-popup: 0"
        )  # a list that scrolls, and not one as tall as the screen
        self.against.currentIndexChanged.connect(lambda: self._draw())
        self.system = QtWidgets.QComboBox(objectName="units")
        self.system.addItem(translate("Multibody", "My units"))
        self.system.addItem(translate("Multibody", "My units, rpm"))
        self.system.addItem(translate("Multibody", "SI units"))
        self.system.currentIndexChanged.connect(lambda: self._convert())
        self.marks = QtWidgets.QCheckBox(translate("Multibody", "Events"), objectName="events", checked=True)
        self.marks.toggled.connect(lambda: self._draw())

        compare = QtWidgets.QPushButton(translate("Multibody", "Compare"), objectName="compare")
        compare.setToolTip(translate("Multibody", "Draws other runs over this one"))
        self.runs = RunsMenu(compare)
        self.runs.changed.connect(self._draw)
        self.runs.failed.connect(self.readout.setText)
        compare.setMenu(self.runs)
        export = QtWidgets.QPushButton(translate("Multibody", "Export"), objectName="export")
        export.setMenu(QtWidgets.QMenu(export))
        for name, text, action in (
            ("csv", translate("Multibody", "Curves as CSV…"), lambda: self._ask("csv", self._write_csv)),
            ("png", translate("Multibody", "Picture as PNG…"), lambda: self._ask("png", self._write_picture)),
            ("svg", translate("Multibody", "Picture as SVG…"), lambda: self._ask("svg", self._write_picture)),
            ("sheet", translate("Multibody", "Curves to a Spreadsheet"), lambda: self._export(self._curves)),
            (
                "summary",
                translate("Multibody", "Summary to a Spreadsheet"),
                lambda: self._export(self._summary),
            ),
        ):
            item = export.menu().addAction(text)
            item.setObjectName(name)
            item.triggered.connect(action)

        row = QtWidgets.QHBoxLayout()
        row.setSpacing(6)
        row.addWidget(self.tabs)
        row.addStretch(1)
        row.addWidget(QtWidgets.QLabel(translate("Multibody", "Against")))
        row.addWidget(self.against, stretch=2)
        for widget in (self.system, self.marks, compare, export):
            row.addWidget(widget)
        return row

    def load(self, recording: Recording) -> None:
        """Show a recording. The channels stay chosen if it is another run of the same."""
        old, result = self.recording, recording.result
        is_same = recording.is_same_run(old)
        self._release()
        self.recording = recording
        if not is_same:
            self.runs.start_over(recording.study)
        elif old is not None and not np.array_equal(old.result.table, result.table, equal_nan=True):
            self.runs.keep(old.result)
        subject = f"{recording.label} ({recording.study.Document.Label})"  # it stays open over other files
        self.setWindowTitle(translate("Multibody", "Plot of {}").format(subject))
        checked = [name for name in self.channels.checked if is_same and name in result]
        x = self.against.currentText() if is_same else TIME
        self.against.blockSignals(True)
        self.against.clear()
        self.against.addItems([TIME, *result])
        self.against.setCurrentIndex(max(0, self.against.findText(x)))
        self.against.blockSignals(False)
        self.against.view().setMinimumWidth(self.against.view().sizeHintForColumn(0) + 30)
        self.marks.setEnabled(bool(result.events))
        self._convert(draws=False)
        self.channels.fill(result, checked or _first_channels(recording))

        player = self._player()
        self._show_frame(player.transport.frame if player else None)
        self._freshness = Freshness(recording, self._show_note)
        FreeCAD.addDocumentObserver(self._watcher)
        PlayPanel.followers.append(self._follow)

    def _release(self) -> None:
        if self._freshness is not None:
            self._freshness.stop()
            FreeCAD.removeDocumentObserver(self._watcher)
            PlayPanel.followers.remove(self._follow)
        self._reloading.stop()
        self.recording = self._freshness = None

    def closeEvent(self, event: Any) -> None:
        self._release()
        self.runs.start_over(None)
        self.canvas.show_plot(None)
        super().closeEvent(event)

    def _reload(self) -> None:
        if self.recording is not None and not self.recording.title:
            try:
                self.load(Recording.stored_in(self.recording.study))
            except InputError:  # the run was undone
                self.close()

    def _show_note(self, text: str) -> None:
        self.note.setText(text)
        self.note.setVisible(bool(text))

    def _chosen_units(self) -> dict[str, str]:
        return [user_units(), user_units() | {"rad/s": "rpm"}, {}][self.system.currentIndex()]

    def _convert(self, draws: bool = True) -> None:
        self._units = DisplayUnits(self._chosen_units())
        if self.recording is not None:
            self.peaks.fill(summary_in(self._units, self.recording.result.summary))
            self.tabs.setTabEnabled(1, self.peaks.topLevelItemCount() > 0)
        if draws:
            self._draw()

    def _plot(self) -> Plot | None:
        if self.recording is None or not self.channels.checked:
            return None
        choices = list(self.channels.checked), self.against.currentText(), self._units, dict(self.runs.chosen)
        return Plot(self.recording.result, *choices, self.marks.isChecked())

    def _draw(self) -> None:
        self.canvas.show_plot(self._plot(), translate("Multibody", "Check a channel on the left to plot it."))
        self._show_frame(self.canvas.frame)

    def _names(self) -> list[str]:
        return [
            name
            for name in dict.fromkeys([self.against.currentText(), *self.channels.checked])
            if name != TIME
        ]

    def _show_frame(self, frame: int | None) -> None:
        self.canvas.show_frame(frame)
        readings = []
        if self.recording is not None and frame is not None and frame < len(self.recording.result.time):
            for name in (TIME, *self._names()):
                values, unit = column_in(self._units, self.recording.result, name)
                readings.append(f"{name} {values[frame] + 0.0:.5g} {'' if unit == '1' else unit}")
        self.readout.setText("     ".join(readings))

    def _follow(self, recording: Recording, frame: int) -> None:
        if recording.is_same_run(self.recording):
            self._show_frame(frame)

    def _player(self) -> PlayPanel | None:
        panel = StudyPanel.current
        return panel if isinstance(panel, PlayPanel) and panel.recording.is_same_run(self.recording) else None

    def _go_to(self, frame: int) -> None:
        """Move the cursor and the animation, which is opened unless another task is in the way."""
        self._show_frame(frame)
        panel = StudyPanel.current
        if player := self._player():
            player.go_to(frame)
        elif self.recording and not is_busy():
            with suppress(InputError):  # the assembly is gone; the cursor still reads the curves
                player = PlayPanel(self.recording)
                if panel is None or panel.give_way():
                    player.show(frame)

    def _show_peak(self, channel: str) -> None:
        assert self.recording
        self.channels.check_only([channel])
        self.tabs.setCurrentIndex(0)
        result = self.recording.result
        self._go_to(int(abs(result.time - result.peak(channel).time).argmin()))

    def _ask(self, suffix: str, write: Callable[[str], str]) -> None:
        assert self.recording
        title = translate("Multibody", "Export {}").format(suffix.upper())
        ask_for_file(
            self, self.recording.study.Document, title, suffix, lambda p: self._export(lambda: write(p))
        )

    def _export(self, write: Callable[[], str]) -> None:
        try:
            if self.recording is not None:
                self.readout.setText(translate("Multibody", "Exported to {}").format(write()))
        except InputError as error:
            self.readout.setText(str(error))

    def _write_csv(self, path: str) -> str:
        assert self.recording
        self.recording.result.to_csv(path, self._names(), units=self._chosen_units())
        return path

    def _write_picture(self, path: str) -> str:
        plot = self._plot()
        if plot is None:
            raise InputError(self.canvas.text())
        save_figure(plot.figure(), path)
        return path

    def _curves(self) -> str:
        assert self.recording
        headings, rows = table_in(self._units, self.recording.result, self._names())
        label = translate("Multibody", "Curves of {}").format(self.recording.label)
        return write_sheet(self.recording.study.Document, label, [headings, *rows.tolist()]).Label

    def _summary(self) -> str:
        assert self.recording
        summary = summary_in(self._units, self.recording.result.summary)
        if not summary.tables():
            raise InputError(translate("Multibody", "This result has no summary."))
        rows: list[list[Any]] = [["Name", "Quantity", "Peak", "At, s", "RMS", "Unit", "Determined"]]
        for name, channels in (*summary.drives.items(), *summary.joints.items()):
            for quantity, channel in channels.items():
                found = summary.of(channel)
                rows.append(
                    [name, quantity, *found.peak, found.rms, found.unit, "yes" if found.determined else "no"]
                )
        label = translate("Multibody", "Summary of {}").format(self.recording.label)
        return write_sheet(self.recording.study.Document, label, rows).Label


def _first_channels(recording: Recording) -> list[str]:
    """A few that say most: what the drives need, else how the joints move and rub."""
    result = recording.result
    names = default_channels(result)
    efforts = [name for name in names if name.endswith(".effort")]
    angles = [name for name in result if name.endswith(".transmission_angle")]
    frictions = [name for name in names if name.endswith(".friction")]
    others = list(dict.fromkeys([*names[: _FIRST_CURVES - bool(frictions)], *frictions[:1]]))
    return (efforts or angles or others)[:_FIRST_CURVES]


class _Watcher:
    def __init__(self, dock: PlotDock) -> None:
        self._dock = dock

    def _study(self) -> Any:
        return getattr(self._dock.recording, "study", None)

    def slotChangedObject(self, obj: Any, name: str) -> None:
        if name == "ResultFile" and obj == self._study():
            self._dock._reloading.start()

    slotRemoveDynamicProperty = slotChangedObject

    def slotDeletedObject(self, obj: Any) -> None:
        if obj == self._study():
            self._dock.close()

    def slotDeletedDocument(self, document: Any) -> None:
        if document == getattr(self._study(), "Document", None):
            self._dock.close()
