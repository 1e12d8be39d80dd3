"""An outcome as a table and a plot, and its exports."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import FreeCAD
from PySide import QtCore, QtWidgets

from ...errors import InputError
from ...sweeps.outcomes import Optimum, SweepResult
from ..panels.exporting import export, export_button, export_file
from ..services.spreadsheet_export import write_sheet
from ..services.user_units import user_units
from ..widgets.controls import container, fill_combo, hbox, vbox
from ..widgets.figure_widget import FigureWidget
from .outcome_summary import summary_page
from .run_table import RunTable

if TYPE_CHECKING:
    from ...sweeps.outcomes import Outcome

translate = FreeCAD.Qt.translate


class OutcomeView(QtWidgets.QSplitter):
    said = QtCore.Signal(str)

    def __init__(self) -> None:
        super().__init__(childrenCollapsible=False)
        self.obj: FreeCAD.DocumentObject | None = None
        self.outcome: SweepResult | Optimum | None = None
        self.table, self.picture = RunTable(), FigureWidget()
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
        exports = {
            "csv": translate("Multibody", "Table as CSV…"),
            "png": translate("Multibody", "Picture as PNG…"),
            "svg": translate("Multibody", "Picture as SVG…"),
            "sheet": translate("Multibody", "Table to a Spreadsheet"),
        }
        tools = hbox(self.kind, self.of, self.system, export_button(exports, self._export), stretch=[self.of])
        self.addWidget(self.pages)
        self.addWidget(container(vbox(tools, self.picture, stretch=[self.picture])))
        self.setSizes([10_000, 11_000])

    @property
    def units(self) -> dict[str, str]:
        return {} if self.system.currentIndex() else user_units()

    def load(self, obj: FreeCAD.DocumentObject | None, outcome: SweepResult | Optimum | None) -> None:
        """The plot stays as it was chosen, if this is the same experiment."""
        is_same = obj == self.obj and self.outcome is not None
        self.obj, self.outcome = obj, outcome
        self.setEnabled(outcome is not None)
        self.table.fill(*(outcome.table(self.units) if outcome else ([], [])))
        self.summary.setHtml(summary_page(outcome, self.units) if outcome else "")
        warnings = f" \N{WARNING SIGN} {len(outcome.warnings)}" if outcome and outcome.warnings else ""
        self.pages.setTabText(1, translate("Multibody", "Summary") + warnings)
        if not is_same:
            self.pages.setCurrentWidget(self.summary if isinstance(outcome, Optimum) else self.table)
        titles = {
            "measures": translate("Multibody", "Measure"),
            "heat map": translate("Multibody", "Heat map"),
            "histogram": translate("Multibody", "Histogram"),
            "curves": translate("Multibody", "Curves"),
            "progress": translate("Multibody", "Progress"),
            "path": translate("Multibody", "Path"),
        }
        kinds = outcome.plots() if outcome else []
        chosen = self.kind.currentData() if is_same else None
        fill_combo(self.kind, {kind: titles.get(kind, kind) for kind in kinds}, chosen)
        self._list_subjects()

    def _list_subjects(self) -> None:
        kind = self.kind.currentData()
        subjects: Sequence[str] = ()
        if kind == "curves" and isinstance(self.outcome, SweepResult):
            subjects = self.outcome.plan.curves
        elif self.outcome and kind in ("measures", "heat map", "histogram"):
            subjects = self.outcome.measures
        fill_combo(self.of, {name: name for name in subjects}, self.of.currentData())
        self.of.setEnabled(bool(subjects))
        self._draw()

    def _draw(self) -> None:
        from ...sweeps.outcome_plots import draw

        outcome, kind, of, units = self.outcome, self.kind.currentData(), self.of.currentData(), self.units
        try:
            self.picture.show_drawing(
                (lambda figure, text_colour: draw(outcome, figure, kind, of, units, text_colour))
                if outcome and kind
                else None,
                translate("Multibody", "There is nothing to plot.") if outcome else "",
            )
        except InputError as error:
            self.picture.show_drawing(None, str(error))

    def _export(self, kind: str) -> None:
        obj, outcome, units = self.obj, self.outcome, self.units
        assert obj and outcome
        if kind == "sheet":
            export(lambda: self._sheet(obj, outcome), self.said.emit)
        else:
            plot = partial(outcome.plot, self.kind.currentData(), of=self.of.currentData(), units=units)
            write = partial(outcome.to_csv, units=units) if kind == "csv" else plot
            export_file(self, obj.Document, kind, write, self.said.emit)

    def _sheet(self, obj: FreeCAD.DocumentObject, outcome: Outcome) -> str:
        names = *outcome.parameters, *outcome.measures
        headings, factors = zip(*(outcome.heading(name, self.units) for name in names), strict=True)
        rows: list[list[str | float]] = [[*headings, translate("Multibody", "Failure")]]
        for run in outcome.runs:
            numbers = zip(factors, (*run.values, *run.measures), strict=True)
            rows.append([*(float(factor * number) for factor, number in numbers), run.failure])
        label = translate("Multibody", "Runs of {}").format(obj.Label)
        return write_sheet(obj.Document, label, rows).Label
