"""The offer to install numba, shown beside runs and sweeps where it is missing."""

from __future__ import annotations

import time
from concurrent.futures import Future
from typing import ClassVar

import FreeCAD
from PySide import QtCore, QtWidgets

from ...libraries import is_installed, seconds_saved_by_numba
from ..services.installing import start_installing
from .task_panel import text_label

translate = FreeCAD.Qt.translate

_PREFERENCES, _EXPLAINED = "User parameter:BaseApp/Preferences/Mod/Multibody", "NumbaExplained"


class NumbaOffer(QtWidgets.QWidget):
    """The explanation is shown once, and whenever a run is slow. The button stays until numba is there."""

    _installing: ClassVar[Future[None] | None] = None  # it goes on when the panel is closed

    def __init__(self) -> None:
        super().__init__(objectName="offer")
        self._started = time.monotonic()
        gain = self._gain = translate(
            "Multibody",
            "With the free package numba, runs give the same answers many times faster. "
            "It is downloaded from the internet, and takes about 200 MB in your FreeCAD user folder.",
        )
        self.text = text_label("numba_text", gain)
        self.button = QtWidgets.QPushButton(translate("Multibody", "Install numba"), objectName="numba")
        self.button.setAutoDefault(False)
        self.button.setToolTip(gain)
        self.button.clicked.connect(self._install)
        self._timer = QtCore.QTimer(self, interval=200)
        self._timer.timeout.connect(self._poll)
        layout = QtWidgets.QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.text)
        layout.addWidget(self.button)

        preferences = FreeCAD.ParamGet(_PREFERENCES)
        if NumbaOffer._installing is not None:
            self._poll()
        elif is_installed("numba"):
            self.hide()
        elif preferences.GetBool(_EXPLAINED, False):
            self.text.hide()
        else:
            preferences.SetBool(_EXPLAINED, True)

    def note_start(self) -> None:
        self._started = time.monotonic()

    def note_progress(self, share: float) -> None:
        """Say what numba would save, if the run that is this far on proves slow."""
        spent = time.monotonic() - self._started
        if NumbaOffer._installing is None and share > 0 and seconds_saved_by_numba(spent):
            saving = translate("Multibody", "numba would save about {:.0f} s of this run.")
            self.text.setText(f"{saving.format(seconds_saved_by_numba(spent / share))} {self._gain}")
            self.text.show()

    def _install(self) -> None:
        NumbaOffer._installing = start_installing(["numba"])
        self._poll()

    def _poll(self) -> None:
        outcome = NumbaOffer._installing
        assert outcome is not None
        self.text.show()
        self.button.setEnabled(outcome.done())
        if not outcome.done():
            self.text.setText(translate("Multibody", "Installing numba. You can go on working."))
            self._timer.start()
            return
        self._timer.stop()
        NumbaOffer._installing = None
        if outcome.exception():
            self.text.setText(str(outcome.exception()))
        else:
            self.text.setText(translate("Multibody", "numba is installed, and the next run uses it."))
            self.button.hide()
