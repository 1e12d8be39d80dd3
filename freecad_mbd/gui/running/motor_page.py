"""The page that says whether each motor will do, with its margins and its charts."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape
from typing import TYPE_CHECKING

from PySide import QtCore, QtWidgets

from ...libraries import is_installed
from ..services.user_units import display_units
from ..widgets.controls import Label, shrinkable
from ..widgets.item_views import html_row, html_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ...results.motor_check import MotorCheck

_CHART_LINES = 12  # of text, as the height of the charts


class MotorPage(QtWidgets.QScrollArea):
    """One motor at a time. It scrolls, with its charts side by side."""

    def __init__(self) -> None:
        super().__init__(objectName="motors", widgetResizable=True)
        self.setHorizontalScrollBarPolicy(QtCore.Qt.ScrollBarAlwaysOff)
        self.setFrameShape(QtWidgets.QFrame.NoFrame)
        self._checks: list[MotorCheck] = []
        self._choice = shrinkable(QtWidgets.QComboBox(objectName="motor"))
        self._choice.currentIndexChanged.connect(self._show_chosen)
        self._verdict = Label("motor_verdict")
        self._figures = QtWidgets.QLabel(
            objectName="motor_figures", textFormat=QtCore.Qt.RichText, wordWrap=True
        )
        self._chart: QtWidgets.QWidget | None = None
        self.setWidget(QtWidgets.QWidget())
        self._rows = QtWidgets.QVBoxLayout(self.widget())
        for widget in (self._choice, self._verdict, self._figures):
            self._rows.addWidget(widget)

    def show_checks(self, checks: Mapping[str, MotorCheck]) -> None:
        """The first that will not do is shown first."""
        self._checks = sorted(checks.values(), key=lambda check: check.will_do is not False)
        self._choice.clear()
        self._choice.addItems([check.name for check in self._checks])
        self._choice.setVisible(len(checks) > 1)

    def _show_chosen(self, index: int) -> None:
        if index < 0:
            return
        check = self._checks[index]
        self._verdict.show_text(str(check))
        title, headings, rows = check.table(display_units())
        table = html_table([html_row(headings, "th"), *map(html_row, rows)])
        self._figures.setText(f"<b>{escape(title)}</b>{table}")
        if is_installed("matplotlib"):
            self._draw(check)

    def _draw(self, check: MotorCheck) -> None:
        from ...results.motor_chart import chart_count, draw_motor
        from ..widgets.figure_widget import FigureWidget

        def draw(figure: Figure, ink: str) -> None:
            draw_motor(
                check, list(figure.subplots(1, chart_count(check), squeeze=False).flat), display_units(), ink
            )

        if self._chart is None:
            self._chart = FigureWidget()
            self._rows.addWidget(self._chart)
            self._rows.addStretch()
        self._chart.setFixedHeight(_CHART_LINES * self.fontMetrics().lineSpacing())
        self._chart.show_drawing(draw)
