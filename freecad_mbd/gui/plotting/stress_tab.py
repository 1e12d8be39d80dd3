"""The Stress tab: the history and the range at the point of a flexible part that was clicked."""

from __future__ import annotations

from html import escape

import FreeCAD
from PySide import QtCore, QtWidgets

from ...errors import InputError
from ...render.deformed_parts import LARGEST_SCALE, default_scale
from ...results.plots import Plot
from ..panels.exporting import export_file
from ..services.user_units import display_units, user_units
from ..session.motion_session import MotionSession
from ..session.tab import Tab
from ..widgets.controls import Label, button, combo_box, hbox, vbox
from ..widgets.item_views import html_row, html_table
from .canvas import PlotCanvas

translate = FreeCAD.Qt.translate


class StressTab(Tab):
    is_of_run = True

    def __init__(self, session: MotionSession) -> None:
        super().__init__(session)
        assert session.recording
        self._result = session.recording.result
        if not self._result.has_stress:
            raise InputError(translate("Multibody", "Make a part flexible, and run the study to see this."))
        self.canvas = PlotCanvas()
        self.canvas.frame = self.transport.frame
        self.canvas.picked.connect(self.transport.pause_at)
        self._figures = QtWidgets.QLabel(objectName="point_figures", textFormat=QtCore.Qt.RichText)
        self._said = Label("said", translate("Multibody", "Click the coloured part to choose a point."))
        self._body = combo_box("flexible_body", {name: name for name in self._result.flexible})
        self._body.setVisible(len(self._result.flexible) > 1)
        self._body.activated.connect(lambda: self._go_to_peak())

        scale = QtWidgets.QDoubleSpinBox(objectName="deflection_scale", decimals=1, maximum=LARGEST_SCALE)
        scale.setPrefix(translate("Multibody", "Deflection x") + " ")
        scale.setToolTip(translate("Multibody", "Enlarges the deflection that is shown; 1 is true size"))
        scale.setKeyboardTracking(False)
        scale.setStepType(QtWidgets.QAbstractSpinBox.AdaptiveDecimalStepType)
        chosen = self.player.deflection_scale
        scale.setValue(min(map(default_scale, self._result.flexible.values())) if chosen is None else chosen)
        scale.valueChanged.connect(self._set_scale)
        tip = translate("Multibody", "Goes to the place and the time of the part's peak stress")
        peak = button("peak", translate("Multibody", "Peak"), self._go_to_peak, tip)
        export = button("export", translate("Multibody", "CSV…"), self._export)
        column = vbox(self._body, hbox(scale, peak, export, stretch=[scale]), self._figures, self._said)
        column.addStretch()
        self.lay_out(column, self.canvas)
        self.listen(self.transport.moved, self.canvas.show_frame)
        self.listen(self.player.point_picked, self._show_point)
        self._show_point()

    def enter(self) -> None:
        if self.player.playback is None and not self.player.is_lent:
            self.player.redraw()

    def _show_point(self) -> None:
        name, point = self.player.picked or (self._body.currentData(), None)
        self._body.setCurrentIndex(list(self._result.flexible).index(name))
        found = self.found = self._result.point_stress(name, point)
        title, _, rows = found.table(display_units())
        self._figures.setText(f"<b>{escape(title)}</b>{html_table([html_row(row[:2]) for row in rows])}")
        self.canvas.show_plot(Plot(found.history, found.plotted, units=display_units()))

    def _go_to_peak(self) -> None:
        self.player.picked = None
        self._show_point()
        self.player.show_time(self._result.flexible[self.found.body].peaks["stress"].time)

    def _set_scale(self, scale: float) -> None:
        self.player.deflection_scale = scale
        self.player.redraw()

    def _export(self) -> None:
        def write(path: str) -> None:
            self.found.history.to_csv(path, units=user_units())

        export_file(self, self.document, "csv", write, self._said.show_text)
