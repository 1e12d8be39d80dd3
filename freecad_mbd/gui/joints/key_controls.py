"""Keying poses: the buttons, the marks on the time bar, and showing the keyed motion before it is run."""

from __future__ import annotations

import math

import FreeCAD
import numpy as np
from PySide import QtWidgets

from ...analysis.posing.keys import Keys, is_blended, keyed_poses, keyed_positions
from ..playback.player import Player
from ..playback.time_bar import Mark
from ..services.macro_recording import call
from ..widgets.controls import button, container, hbox
from .joint_editor import JointEditor
from .joint_rows import Motion
from .shown_pose import ShownPose

translate = FreeCAD.Qt.translate

KEYS = "keys"  # the kind of the marks
_INTERVAL = 1.0  # s from the last key to the one that is proposed
_FEWEST_FRAMES = 50


class KeyControls(QtWidgets.QWidget):
    def __init__(self, player: Player, editor: JointEditor) -> None:
        super().__init__()
        self._player, self._editor, self._bar = player, editor, player.transport.slider
        self._pose: ShownPose | None = None
        self.keys: Keys = {}
        self._shown: float | None = None  # the time whose keyed pose is shown
        tip = translate("Multibody", "Has the drives take the mechanism through the shown pose at this time")
        self.key = button("key", translate("Multibody", "Key Pose at"), self._add, tip, "Multibody_Key")
        self.time = QtWidgets.QDoubleSpinBox(objectName="key_time", suffix=" s", decimals=3, maximum=1e6)
        self.time.setFixedWidth(12 * self.fontMetrics().horizontalAdvance("0"))
        self.time.setValue(_INTERVAL)
        self.time.valueChanged.connect(lambda: self._show_buttons())
        tip = translate("Multibody", "Takes away the key at this time")
        self.delete = button("delete_key", translate("Multibody", "Delete Key"), self._delete, tip)
        self.blend = QtWidgets.QCheckBox(translate("Multibody", "Blend"), objectName="blend")
        self.blend.setToolTip(translate("Multibody", "Passes through the keys without resting at each"))
        self.blend.clicked.connect(lambda: self._store(translate("Multibody", "Blend keys"), self.keys))
        container(hbox(self.key, self.time, self.delete, self.blend), self).layout().setSpacing(4)

    def load(self, pose: ShownPose | None) -> None:
        before, self._pose, self._shown = self.keys, pose, None
        self.keys = keyed_poses(pose.model) if pose else {}
        self.blend.setChecked(bool(pose and is_blended(pose.model)))
        if self.keys.keys() != before.keys():
            self.time.setValue(max(self.keys, default=0.0) + _INTERVAL)
        self._show_buttons()

    def show_marks(self, are_shown: bool) -> None:
        text = translate("Multibody", "Key at {:g} s: click to show it, or drag it to another time")
        marks = [Mark(time, text.format(time), Motion.KEYED.colour, is_key=True) for time in self.keys]
        self._bar.set_marks(KEYS, marks if are_shown else [])

    def times(self) -> np.ndarray:
        """For the time bar: round ones, with room for more keys."""
        end = max(
            self._pose.model.end_time if self._pose else 0.0, max(self.keys, default=0.0) + 2 * _INTERVAL
        )
        step = 10.0 ** math.floor(math.log10(end / _FEWEST_FRAMES))
        return np.round(step * np.arange(math.ceil(end / step - 1e-9) + 1), 9)

    def point_at(self, time: float) -> None:
        """The time bar has been moved. A pose that is yet to be keyed is not thrown away."""
        self.time.setValue(time)
        if self._pose and self.keys and not self._pose.is_changed:
            self.show_keyed(time)

    def show_keyed(self, time: float) -> None:
        """By way of the keys between, so that the linkage is on the branch that a run has."""
        pose = self._pose
        if pose is None:
            return
        start = self._shown if pose.is_by_hand and not pose.is_changed else None
        if start is None:
            between = [key for key in self.keys if key < time]
        else:
            between = sorted(
                (key for key in self.keys if (key - start) * (key - time) < 0), reverse=time < start
            )
        way = [*(self.keys[key] for key in between), keyed_positions(pose.model, time)]
        pose.go_through(*way, from_start=start is None)
        self._shown = time

    def choose_mark(self, kind: str, time: float) -> None:
        if kind == KEYS:
            self.time.setValue(time)
            if self._player.playback is None:
                self.show_keyed(time)

    def move_mark(self, kind: str, old: float, new: float) -> None:
        if kind == KEYS and new not in self.keys:
            keys = {new if time == old else time: pose for time, pose in self.keys.items()}
            if self._store(translate("Multibody", "Move key"), keys):
                self.time.setValue(new)

    def _chosen(self) -> float | None:
        return next((time for time in self.keys if round(time, 3) == round(self.time.value(), 3)), None)

    def _show_buttons(self) -> None:
        self.setEnabled(self._pose is not None)
        self.delete.setEnabled(self._chosen() is not None)
        self.blend.setEnabled(len(self.keys) > 2)

    def _store(self, title: str, keys: Keys) -> bool:
        assert self._pose
        options = {"blend": True} if self.blend.isChecked() else {}
        line = call("set_keys", self._pose.reading.study, dict(sorted(keys.items())), **options)
        if not (is_stored := self._editor.apply(title, lambda: [line])):
            self.blend.setChecked(is_blended(self._pose.model))
        return is_stored

    def _add(self) -> None:
        self.time.interpretText()
        time = self.time.value() if (chosen := self._chosen()) is None else chosen
        pose, title = self._pose, translate("Multibody", "Key pose")
        if pose and pose.take() and self._store(title, self.keys | {time: pose.positions()}):
            self.show_keyed(time)
            self._player.transport.point_at(time)

    def _delete(self) -> None:
        keys = {time: pose for time, pose in self.keys.items() if time != self._chosen()}
        if self._pose and list(keys) == [0.0]:  # the start that was keyed by itself goes with the last key
            keys = {} if keys[0.0].items() <= self._pose.drawn.items() else keys
        self._store(translate("Multibody", "Delete key"), keys)
