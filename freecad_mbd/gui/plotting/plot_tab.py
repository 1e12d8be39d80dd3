"""The Plot tab: the curves of a recording, with a cursor that moves with the time bar."""

from __future__ import annotations

import FreeCAD
from PySide import QtWidgets

from ...errors import InputError
from ...results.display_units import TIME, column_in, summary_in, table_in
from ...results.plots import Plot, default_channels, save_figure
from ...units.formatting import SI, DisplayUnits, format_quantity
from ..panels.exporting import export, export_button, export_file
from ..services.recording import Recording
from ..services.spreadsheet_export import write_sheet
from ..services.user_units import user_units
from ..session.motion_session import MotionSession
from ..session.tab import Tab
from ..widgets.controls import Label, add_to, combo_box, container, fill_combo, hbox, vbox
from .canvas import PlotCanvas
from .channel_lists import ChannelTree, SummaryTable
from .overlay_menu import RunsMenu

translate = FreeCAD.Qt.translate

_FIRST_CURVES = 3


class PlotTab(Tab):
    def __init__(self, session: MotionSession) -> None:
        super().__init__(session)
        self.recording: Recording | None = None
        self._units = DisplayUnits()
        self.listen(session.recording_changed, self._follow_run)
        self.listen(self.transport.moved, self._show_frame)

        self.channels, self.canvas, self.peaks = ChannelTree(), PlotCanvas(), SummaryTable()
        self.canvas.setToolTip(
            translate(
                "Multibody", "Drag to move the animation. Ctrl and the wheel zoom; a double click resets."
            )
        )
        self.readout = Label("readout")
        self.readout.setWordWrap(False)
        self.channels.changed.connect(self._draw)
        self.canvas.picked.connect(self.transport.pause_at)
        self.peaks.chosen.connect(self._show_peak)

        scroller = QtWidgets.QScrollArea(widgetResizable=True, frameShape=QtWidgets.QFrame.NoFrame)
        scroller.setWidget(self.canvas)
        self.pages = QtWidgets.QStackedWidget()
        self.pages.addWidget(scroller)
        self.pages.addWidget(self.peaks)
        right = container(vbox(self._tools(), self.pages, self.readout, stretch=[self.pages]))
        right.layout().setSpacing(2)
        splitter = QtWidgets.QSplitter()
        splitter.setContentsMargins(4, 2, 4, 2)
        splitter.addWidget(self.channels)
        splitter.addWidget(right)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([26 * self.fontMetrics().averageCharWidth(), 1])
        container(vbox(splitter), self)

    def _tools(self) -> QtWidgets.QHBoxLayout:
        self.tabled = QtWidgets.QToolButton(objectName="tabled", text=translate("Multibody", "Peaks"))
        self.tabled.setCheckable(True)
        self.tabled.setToolTip(
            translate("Multibody", "Lists the peaks and RMS values in place of the curves")
        )
        self.tabled.toggled.connect(lambda is_on: self.pages.setCurrentIndex(int(is_on)))
        self.against = combo_box("against")
        self.against.setStyleSheet("combobox-popup: 0")  # a list that scrolls, not one as tall as the screen
        self.against.currentIndexChanged.connect(lambda: self._draw())
        self.system = QtWidgets.QComboBox(objectName="units")
        self.system.addItems(
            [
                translate("Multibody", "My units"),
                translate("Multibody", "My units, rpm"),
                translate("Multibody", "SI units"),
            ]
        )
        self.system.currentIndexChanged.connect(lambda: self._convert())
        self.marks = QtWidgets.QCheckBox(translate("Multibody", "Events"), objectName="events", checked=True)
        self.marks.toggled.connect(lambda: self._draw())

        compare = QtWidgets.QPushButton(translate("Multibody", "Compare"), objectName="compare")
        compare.setToolTip(translate("Multibody", "Draws other runs over this one"))
        self.runs = RunsMenu(self.session.history, compare)
        self.runs.changed.connect(self._draw)
        self.runs.failed.connect(self.readout.setText)
        compare.setMenu(self.runs)
        exports = {
            "csv": translate("Multibody", "Curves as CSV…"),
            "png": translate("Multibody", "Picture as PNG…"),
            "svg": translate("Multibody", "Picture as SVG…"),
            "sheet": translate("Multibody", "Curves to a Spreadsheet"),
            "summary": translate("Multibody", "Summary to a Spreadsheet"),
        }
        row = hbox(self.tabled)
        row.setSpacing(6)
        row.addWidget(QtWidgets.QLabel(translate("Multibody", "Against")))
        row.addWidget(self.against, stretch=2)
        return add_to(row, self.system, self.marks, compare, export_button(exports, self._export))

    def enter(self) -> None:
        self._follow_run()

    def _follow_run(self) -> None:
        if self.session.recording not in (None, self.recording):
            self._load(self.session.recording)

    def _load(self, recording: Recording) -> None:
        """Show a recording. The channels stay chosen if it is another run of the same."""
        old, result = self.recording, recording.result
        is_same = recording.is_same_run(old)
        self.recording = recording
        if not is_same:
            self.runs.start_over(recording.study)
        checked = [name for name in self.channels.checked if is_same and name in result]
        x = self.against.currentText() if is_same else TIME
        fill_combo(self.against, {name: name for name in (TIME, *result)}, x)
        self.marks.setEnabled(bool(result.events))
        self._convert(draws=False)
        self.canvas.frame = self.transport.frame
        self.channels.fill(result, checked or _first_channels(recording))

    def _chosen_units(self) -> dict[str, str]:
        return [user_units(), user_units() | {"rad/s": "rpm"}, {}][self.system.currentIndex()]

    def _convert(self, draws: bool = True) -> None:
        self._units = DisplayUnits(self._chosen_units())
        if self.recording is not None:
            self.peaks.fill(summary_in(self._units, self.recording.result.summary))
            self.tabled.setEnabled(self.peaks.topLevelItemCount() > 0)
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
                readings.append(f"{name} {format_quantity(values[frame], unit, 5, units=SI)}")
        self.readout.setText("     ".join(readings))

    def _show_peak(self, channel: str) -> None:
        assert self.recording
        self.channels.check_only([channel])
        self.tabled.setChecked(False)
        result = self.recording.result
        self.transport.pause_at(self.transport.frame_at(result.peak(channel).time))

    def _export(self, kind: str) -> None:
        assert self.recording
        if kind in ("sheet", "summary"):
            export(self._curves if kind == "sheet" else self._summary, self.readout.setText)
        else:
            write = self._write_csv if kind == "csv" else self._write_picture
            export_file(self, self.recording.study.Document, kind, write, self.readout.setText)

    def _write_csv(self, path: str) -> None:
        assert self.recording
        self.recording.result.to_csv(path, self._names(), units=self._chosen_units())

    def _write_picture(self, path: str) -> None:
        plot = self._plot()
        if plot is None:
            raise InputError(self.canvas.text())
        save_figure(plot.figure(), path)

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
        rows: list[list[str | float]] = [["Name", "Quantity", "Peak", "At, s", "RMS", "Unit", "Determined"]]
        for name, channels in (item for group in summary.groups() for item in group.items()):
            for quantity, channel in channels.items():
                found = summary.of(channel)
                rows.append(
                    [name, quantity, *found.peak, found.rms, found.unit, "yes" if found.determined else "no"]
                )
        label = translate("Multibody", "Summary of {}").format(self.recording.label)
        return write_sheet(self.recording.study.Document, label, rows).Label


def _first_channels(recording: Recording) -> list[str]:
    """A few that say most: what the drives need, else how the joints move, and their friction."""
    result = recording.result
    names = default_channels(result)
    efforts = [name for name in names if name.endswith(".effort")]
    angles = [name for name in result if name.endswith(".transmission_angle")]
    frictions = [name for name in names if name.endswith(".friction")]
    others = list(dict.fromkeys([*names[: _FIRST_CURVES - bool(frictions)], *frictions[:1]]))
    stresses = [channel for name in result.flexible if (channel := f"{name}.stress") in result]
    return [*stresses[: _FIRST_CURVES - 1], *(efforts or angles or others)][:_FIRST_CURVES]
