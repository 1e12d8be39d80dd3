"""The offer to install numba, shown in the Run panel where it is missing."""

from __future__ import annotations

import threading
from concurrent.futures import Future
from typing import ClassVar

import FreeCAD
from PySide import QtCore, QtWidgets

from ..panel import text_label
from .installer import has_numba, install_numba, packages_folder
from .proxy import addon_proxy
from .solver import shared_worker

translate = FreeCAD.Qt.translate

_PREFERENCES, _EXPLAINED = "User parameter:BaseApp/Preferences/Mod/Multibody", "NumbaExplained"


class NumbaOffer(QtWidgets.QWidget):
    """The explanation is shown once. The button stays until numba is there."""

    _installing: ClassVar[Future[None] | None] = None  # it goes on when the panel is closed

    def __init__(self) -> None:
        super().__init__(objectName="offer")
        gain = translate(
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
        elif has_numba():
            self.hide()
        elif preferences.GetBool(_EXPLAINED, False):
            self.text.hide()
        else:
            preferences.SetBool(_EXPLAINED, True)

    def _install(self) -> None:
        worker, target = shared_worker(), packages_folder(FreeCAD.getUserAppDataDir())
        outcome: Future[None] = Future()
        proxy = addon_proxy()

        def install() -> None:
            try:
                install_numba(worker.python, target, proxy)
                worker.is_outdated = True
                outcome.set_result(None)
            except Exception as error:
                outcome.set_exception(error)

        NumbaOffer._installing = outcome
        threading.Thread(target=install, daemon=True).start()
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
