"""An outcome as a table and a plot, and its exports."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import FreeCAD
from PySide import QtCore, QtWidgets

from ...errors import InputError
from ..panels.exporting import ask_for_file
from ..services.spreadsheet_export import write_sheet
from ..services.user_units import user_units
from ..widgets.figure_widget import Picture
from .outcome_summary import summary_page
from .run_table import RunTable

translate = FreeCAD.Qt.translate


class OutcomeView(QtWidgets.QSplitter):
    said = QtCore.Signal(str)

    def __init__(self) -> None:
        super().__init__(childrenCollapsible=False)
        self.obj: Any = None
        self.outcome: Any = None
        self.table, self.picture = RunTable(), Picture()
        self.summary = QtWidgets.QTextBrowser(objectName="summary")
        self.summary.setHorizontalScrollBarPolicy(QtCore.Qt.ScrollBarAlwaysOff)
        self.pages = QtWidgets.QTabWidget(objectName="pages")
        self.pages.addTab(self.table, translate("Multibody", "Runs"))
        self.pages.addTab(self.summary, translate("Multibody", "Summary"))

        self.kind, self.of, self.system = (QtWidgets.QComboBox(objectName=n) for n in ("kind", "of", "units"))
        self.of.setSizeAdjustPolicy(QtWidgets.QComboBox.AdjustToMinimumContentsLengthWithIcon)
        self.kind.setSizeAdjustPolicy(QtWidgets.QComboBox.AdjustToContents)
        self.system.addItems([translate("Multibody", "My units"), translate("Multibody", "SI units")])
        self.kind.activated.connect(lambda: self._list_subjects())
        self.of.activated.connect(lambda: self._draw())
        self.system.activated.connect(lambda: self.load(self.obj, self.outcome))
        tools = QtWidgets.QHBoxLayout()
        for widget in (self.kind, self.of, self.system, self._export_button()):
            tools.addWidget(widget, stretch=int(widget is self.of))
        right = QtWidgets.QWidget()
        column = QtWidgets.QVBoxLayout(right)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(tools)
        column.addWidget(self.picture, stretch=1)
        self.addWidget(self.pages)
        self.addWidget(right)
        self.setSizes([10_000, 11_000])

    def _export_button(self) -> Any:
        button = QtWidgets.QPushButton(translate("Multibody", "Export"), objectName="export")
        button.setMenu(QtWidgets.QMenu(button))
        for name, text, action in (
            ("csv", translate("Multibody", "Table as CSV…"), lambda: self._ask("csv", self._write_csv)),
            ("png", translate("Multibody", "Picture as PNG…"), lambda: self._ask("png", self._write_picture)),
            ("svg", translate("Multibody", "Picture as SVG…"), lambda: self._ask("svg", self._write_picture)),
            ("sheet", translate("Multibody", "Table to a Spreadsheet"), lambda: self._export(self._sheet)),
        ):
            item = button.menu().addAction(text)
            item.setObjectName(name)
            item.triggered.connect(action)
        return button

    @property
    def units(self) -> dict[str, str]:
        return {} if self.system.currentIndex() else user_units()

    def load(self, obj: Any, outcome: Any) -> None:
        """The plot stays as it was chosen, if this is the same experiment."""
        is_same = obj == self.obj and self.outcome is not None
        self.obj, self.outcome = obj, outcome
        self.setEnabled(outcome is not None)
        self.table.fill(*(outcome.table(self.units) if outcome else ([], [])))
        self.summary.setHtml(summary_page(outcome, self.units) if outcome else "")
        warnings = f" \N{WARNING SIGN} {len(outcome.warnings)}" if outcome and outcome.warnings else ""
        self.pages.setTabText(1, translate("Multibody", "Summary") + warnings)
        if not is_same:
            self.pages.setCurrentWidget(self.summary if hasattr(outcome, "steps") else self.table)
        titles = {
            "measures": translate("Multibody", "Measure"),
            "heat map": translate("Multibody", "Heat map"),
            "histogram": translate("Multibody", "Histogram"),
            "curves": translate("Multibody", "Curves"),
            "progress": translate("Multibody", "Progress"),
            "path": translate("Multibody", "Path"),
        }
        kinds = outcome.plots() if outcome else []
        _refill(self.kind, {kind: titles.get(kind, kind) for kind in kinds}, is_same)
        self._list_subjects()

    def _list_subjects(self) -> None:
        kind, subjects = self.kind.currentData(), []
        if kind == "curves":
            subjects = self.outcome.plan.curves
        elif kind in ("measures", "heat map", "histogram"):
            subjects = self.outcome.measures
        _refill(self.of, {name: name for name in subjects}, True)
        self.of.setEnabled(bool(subjects))
        self._draw()

    def _draw(self) -> None:
        from ...sweeps.outcome_plots import draw

        outcome, kind, of, units = self.outcome, self.kind.currentData(), self.of.currentData(), self.units
        try:
            self.picture.show_drawing(
                (lambda figure, ink: draw(outcome, figure, kind, of, units, ink)) if kind else None,
                translate("Multibody", "There is nothing to plot.") if outcome else "",
            )
        except InputError as error:
            self.picture.show_drawing(None, str(error))

    def _ask(self, suffix: str, write: Callable[[str], str]) -> None:
        title = translate("Multibody", "Export {}").format(suffix.upper())
        ask_for_file(self, self.obj.Document, title, suffix, lambda path: self._export(lambda: write(path)))

    def _export(self, write: Callable[[], str]) -> None:
        try:
            if self.outcome is not None:
                self.said.emit(translate("Multibody", "Exported to {}").format(write()))
        except InputError as error:
            self.said.emit(str(error))

    def _write_csv(self, path: str) -> str:
        self.outcome.to_csv(path, units=self.units)
        return path

    def _write_picture(self, path: str) -> str:
        self.outcome.plot(self.kind.currentData(), path, of=self.of.currentData(), units=self.units)
        return path

    def _sheet(self) -> str:
        names = *self.outcome.parameters, *self.outcome.measures
        headings, factors = zip(*(self.outcome.heading(name, self.units) for name in names), strict=True)
        rows: list[list[Any]] = [[*headings, translate("Multibody", "Failure")]]
        for run in self.outcome.runs:
            numbers = zip(factors, (*run.values, *run.measures), strict=True)
            rows.append([*(float(factor * number) for factor, number in numbers), run.failure])
        label = translate("Multibody", "Runs of {}").format(self.obj.Label)
        return write_sheet(self.obj.Document, label, rows).Label


def _refill(box: Any, options: dict[str, str], keeps_choice: bool) -> None:
    chosen = box.currentData() if keeps_choice else None
    box.clear()
    for value, text in options.items():
        box.addItem(text, value)
    box.setCurrentIndex(max(0, box.findData(chosen)))
