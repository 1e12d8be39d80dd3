"""The check boxes that choose what is drawn over the parts. They are its legend too."""

from __future__ import annotations

from collections.abc import Callable

import FreeCAD
from PySide import QtCore, QtGui, QtWidgets

from ...units.formatting import DisplayUnits
from ..widgets.controls import button
from .overlays import ARROW_UNITS, COLOURS, FORCES, STICK_SLIP, TORQUES, TRACES, VELOCITIES, Overlays

translate = FreeCAD.Qt.translate

_chosen = {TRACES, STICK_SLIP}  # kept from one panel to the next


class OverlayLayers(QtWidgets.QGroupBox):
    changed = QtCore.Signal()

    def __init__(self, overlays: Overlays, units: DisplayUnits, trace_selection: Callable[[], None]) -> None:
        super().__init__(translate("Multibody", "Show"))
        self._overlays, self._units = overlays, units
        self._titles = {
            FORCES: translate("Multibody", "Forces"),
            TORQUES: translate("Multibody", "Torques"),
            VELOCITIES: translate("Multibody", "Velocities"),
            STICK_SLIP: translate("Multibody", "Stuck (red) or slipping (green)"),
            TRACES: translate("Multibody", "Traces"),
        }
        tips = {
            FORCES: translate("Multibody", "Shows applied forces, and those of joints and contacts"),
            TORQUES: translate("Multibody", "Shows applied torques and joints' moments, with two heads"),
            VELOCITIES: translate("Multibody", "Shows the velocities of centres of mass and probes"),
            STICK_SLIP: translate(
                "Multibody", "Marks friction that holds with a cube, and slipping with a ball"
            ),
            TRACES: translate("Multibody", "Shows the paths of the probes and of traced points"),
        }
        tip = translate("Multibody", "Adds the paths of the points picked on the parts")
        self.trace = button("trace", translate("Multibody", "Trace Selection"), trace_selection, tip)

        layout = QtWidgets.QGridLayout(self)
        self.boxes = {}
        for row, (kind, title) in enumerate(self._titles.items()):
            box = self.boxes[kind] = QtWidgets.QCheckBox(title, objectName=kind, toolTip=tips[kind])
            box.setChecked(kind in _chosen)
            if kind in COLOURS:
                box.setIcon(_swatch(COLOURS[kind]))
            box.toggled.connect(self._apply)
            layout.addWidget(box, row, 0, 1, 1 if kind == TRACES else 2)
        layout.addWidget(self.trace, len(self.boxes) - 1, 1)
        if not overlays.geometry.friction_marks:
            self.boxes[STICK_SLIP].hide()
        self._apply()

    def _apply(self) -> None:
        _chosen.clear()
        _chosen.update(kind for kind, box in self.boxes.items() if box.isChecked())
        self._overlays.shown = set(_chosen)
        for kind in _chosen & ARROW_UNITS.keys():
            unit, factor = self._units.of(ARROW_UNITS[kind])
            scale, title = factor * self._overlays.full_scale(kind), self._titles[kind]
            if scale:
                text = translate("Multibody", "{}, longest {:.5g} {}").format(
                    title, float(f"{scale:.3g}"), unit
                )
            else:
                text = translate("Multibody", "{}: none").format(title)
            self.boxes[kind].setText(text)
        self.changed.emit()


def _swatch(colour: tuple[float, ...]) -> QtGui.QIcon:
    picture = QtGui.QPixmap(32, 10)
    picture.fill(QtGui.QColor.fromRgbF(*colour))
    return QtGui.QIcon(picture)
