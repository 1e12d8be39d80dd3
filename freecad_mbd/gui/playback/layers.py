"""The menu that chooses what is drawn over the parts. It is its legend too."""

from __future__ import annotations

from functools import partial

import FreeCAD
from PySide import QtGui, QtWidgets

from ..services.user_units import display_units
from .overlays import ARROW_UNITS, COLOURS, CONTACTS, FORCES, STICK_SLIP, STRESS, TORQUES, TRACES, VELOCITIES
from .player import Player

translate = FreeCAD.Qt.translate


class LayersMenu(QtWidgets.QMenu):
    def __init__(self, player: Player, parent: QtWidgets.QWidget) -> None:
        super().__init__(parent, toolTipsVisible=True)
        self._player = player
        self._titles = {
            FORCES: translate("Multibody", "Forces"),
            TORQUES: translate("Multibody", "Torques"),
            VELOCITIES: translate("Multibody", "Velocities"),
            CONTACTS: translate("Multibody", "Contacts of solids"),
            STICK_SLIP: translate("Multibody", "Stuck (red) or slipping (green)"),
            STRESS: translate("Multibody", "Stress and deflection"),
            TRACES: translate("Multibody", "Traces"),
        }
        tips = {
            FORCES: translate("Multibody", "Shows applied forces, and those of joints and contacts"),
            TORQUES: translate("Multibody", "Shows applied torques and joints' moments, with two heads"),
            VELOCITIES: translate("Multibody", "Shows the velocities of centres of mass and probes"),
            CONTACTS: translate("Multibody", "Shows the points at which solids touch, and their forces"),
            STICK_SLIP: translate(
                "Multibody", "Marks friction that holds with a cube, and slipping with a ball"
            ),
            STRESS: translate("Multibody", "Shows flexible parts deformed, and coloured by their stress"),
            TRACES: translate("Multibody", "Shows the paths of the probes and of traced points"),
        }
        self.entries = {}
        for kind, title in self._titles.items():
            entry = self.entries[kind] = self.addAction(title)
            entry.setObjectName(kind)
            entry.setToolTip(tips[kind])
            entry.setCheckable(True)
            entry.setChecked(kind in player.layers)
            entry.toggled.connect(partial(self._toggle, kind))
        player.state_changed.connect(self._give_scales)

    def _toggle(self, kind: str, is_on: bool) -> None:
        self._player.layers = self._player.layers | {kind} if is_on else self._player.layers - {kind}
        if is_on or self._player.playback is not None:
            self._player.redraw()
        self._give_scales()

    def _give_scales(self) -> None:
        overlays, recording = self._player.overlays, self._player.recording
        self.entries[CONTACTS].setVisible(recording is not None and bool(recording.result.solids.names))
        self.entries[STRESS].setVisible(recording is not None and bool(recording.result.flexible))
        for kind, text in self._titles.items():
            is_on = kind in self._player.layers
            if overlays is not None and is_on and kind in ARROW_UNITS:
                unit, factor = display_units().of(ARROW_UNITS[kind])
                if scale := float(f"{factor * overlays.full_scale(kind):.3g}"):
                    text = translate("Multibody", "{}, longest {:.5g} {}").format(text, scale, unit)
                else:
                    text = translate("Multibody", "{}: none").format(text)
            self.entries[kind].setText(text)
            # An icon takes the place of the tick.
            self.entries[kind].setIcon(_swatch(COLOURS[kind]) if is_on and kind in COLOURS else QtGui.QIcon())


def _swatch(colour: tuple[float, ...]) -> QtGui.QIcon:
    picture = QtGui.QPixmap(32, 32)
    picture.fill(QtGui.QColor.fromRgbF(*colour))
    return QtGui.QIcon(picture)
