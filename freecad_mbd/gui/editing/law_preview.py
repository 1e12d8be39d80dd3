"""A small graph of a law. It is painted by Qt, since matplotlib takes too long to load for a panel."""

from __future__ import annotations

from collections.abc import Mapping

import FreeCAD
import numpy as np
from PySide import QtCore, QtGui, QtWidgets

from ...errors import InputError
from ...model.laws import Expression, Table
from ...model.laws.channel_variables import is_channel
from ...model.laws.written_unit import factor_to_si
from ...spatial import Array
from ...units.tokens import read_unit
from .unit_input import shown

translate = FreeCAD.Qt.translate

_SAMPLES = 601
_LINES = 7  # of text, as its height
_SPANS = {"m": 0.1, "m/s": 1.0, "rad": np.pi / 2, "rad/s": 100.0}  # to each side, where the law gives none


class LawPreview(QtWidgets.QWidget):
    """A motion is drawn with its speed, dashed."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(_LINES * self.fontMetrics().height())
        self.x_values = self.y_values = np.zeros(0)
        self._rates: Array | None = None
        self._units = "s", ""

    def draw(
        self, law: object, expression: Expression, unit: str, variables: Mapping[str, str | None], end: float
    ) -> None:
        """Raises InputError where a law of time has no value during the run."""
        others = sorted(expression.variables - {"time"})
        name = "time" if "time" in expression.variables or not others else others[0]
        x_unit = "s" if name == "time" else variables.get(name) or ""
        span = (0.0, end) if name == "time" else (-_SPANS.get(x_unit, 1.0), _SPANS.get(x_unit, 1.0))
        if is_channel(name):  # whose unit only the model knows; most often it is an angle
            span = (0.0, 2 * np.pi) if ".position" in name else span
        if isinstance(law, Table) and name != "time":
            factor = factor_to_si(law.x_unit, x_unit or None, "values")
            span = law.x[0] * factor, law.x[-1] * factor
            x_unit = x_unit or next(
                (si for si in _SPANS if read_unit(law.x_unit).fits_exactly(read_unit(si))), ""
            )
        x = np.linspace(*span, _SAMPLES)
        y = expression(**dict.fromkeys(others, 0.0) | {name: x})
        if not others and np.isnan(y).any():
            when = f"{x[np.isnan(y)][0]:.4g}"
            raise InputError(translate("Multibody", "The law has no value at t = {} s.").format(when))
        is_motion = not others and unit in ("m", "rad")
        self._rates = np.nan_to_num(expression.derivative()(x)) if is_motion else None
        self.x_values, self.y_values, self._units = x, np.nan_to_num(y), (x_unit, unit)
        self.update()

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        if not len(self.x_values):
            return
        painter, line = QtGui.QPainter(self), self.fontMetrics().height()
        painter.setRenderHint(QtGui.QPainter.Antialiasing)
        text_colour = self.palette().color(QtGui.QPalette.WindowText)
        faint = QtGui.QColor(text_colour.red(), text_colour.green(), text_colour.blue(), 110)
        whole = QtCore.QRectF(self.rect())
        frame = whole.adjusted(1, line + 1, -1, -line - 1)
        painter.setPen(faint)
        painter.drawRect(frame)
        x_unit, unit = self._units
        texts = {
            QtCore.Qt.AlignTop | QtCore.Qt.AlignLeft: translate("Multibody", "{} to {}").format(
                shown(self.y_values.min(), unit), shown(self.y_values.max(), unit)
            ),
            QtCore.Qt.AlignBottom | QtCore.Qt.AlignLeft: shown(self.x_values[0], x_unit),
            QtCore.Qt.AlignBottom | QtCore.Qt.AlignRight: shown(self.x_values[-1], x_unit),
        }
        if self._rates is not None:
            peak = shown(abs(self._rates).max(), f"{unit}/s")
            texts[QtCore.Qt.AlignBottom | QtCore.Qt.AlignHCenter] = translate(
                "Multibody", "- - speed, up to {}"
            ).format(peak)
            painter.setPen(QtGui.QPen(faint, 1.5, QtCore.Qt.DashLine))
            painter.drawPolyline(_curve(self._rates, frame))
        painter.setPen(QtGui.QPen(text_colour, 2))
        painter.drawPolyline(_curve(self.y_values, frame))
        for alignment, text in texts.items():
            painter.drawText(whole, alignment, text)
        painter.end()


def _curve(values: Array, frame: QtCore.QRectF) -> QtGui.QPolygonF:
    spread = np.ptp(values)
    is_flat = spread <= 1e-12 * abs(values).max()
    heights = np.full(len(values), 0.5) if is_flat else 0.05 + 0.9 * (values - values.min()) / spread
    across = np.linspace(frame.left(), frame.right(), len(values))
    points = zip(across.tolist(), (frame.bottom() - heights * frame.height()).tolist(), strict=True)
    return QtGui.QPolygonF([QtCore.QPointF(x, y) for x, y in points])
