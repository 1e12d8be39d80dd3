"""The offer to install numba, shown beside runs and sweeps where it is missing."""

from __future__ import annotations

import time
from concurrent.futures import Future
from typing import ClassVar

import FreeCAD
from PySide import QtWidgets

from ...libraries import is_installed, seconds_saved_by_numba
from ..services.installing import start_installing, when_done
from ..services.preferences import preferences
from ..widgets.controls import Label, button, container, vbox
from .job_panel import JobPanel

translate = FreeCAD.Qt.translate

_EXPLAINED = "NumbaExplained"  # a preference


class NumbaOffer(QtWidgets.QWidget):
    """The explanation is shown once, and whenever a run is slow. The button stays until numba is there."""

    _installing: ClassVar[Future[None] | None] = None  # it goes on when the panel is closed

    def __init__(self, job: JobPanel) -> None:
        super().__init__(objectName="offer")
        self._started = time.monotonic()
        gain = self._gain = translate(
            "Multibody",
            "With the free package numba, runs give the same answers many times faster. "
            "It is downloaded from the internet, and takes about 200 MB in your FreeCAD user folder.",
        )
        self.text = Label("numba_text", gain)
        self.button = button("numba", translate("Multibody", "Install numba"), self._install, gain)
        container(vbox(self.text, self.button), self)
        job.changed.connect(self._restart_clock)
        job.advanced.connect(self._estimate_saving)

        if NumbaOffer._installing is not None:
            self._install()
        elif is_installed("numba"):
            self.hide()
        elif preferences().GetBool(_EXPLAINED, False):
            self.text.hide()
        else:
            preferences().SetBool(_EXPLAINED, True)

    def _restart_clock(self) -> None:
        self._started = time.monotonic()

    def _estimate_saving(self, share: float) -> None:
        """Say what numba would save, if the run that is this far on proves slow."""
        spent = time.monotonic() - self._started
        if NumbaOffer._installing is None and share > 0 and seconds_saved_by_numba(spent):
            saving = translate("Multibody", "numba would save about {:.0f} s of this run.")
            self.text.show_text(f"{saving.format(seconds_saved_by_numba(spent / share))} {self._gain}")
            self.show()

    def _install(self) -> None:
        NumbaOffer._installing = NumbaOffer._installing or start_installing(["numba"])
        self.button.setEnabled(False)
        self.text.show_text(translate("Multibody", "Installing numba. You can go on working."))
        when_done(NumbaOffer._installing, self, self._finish)

    def _finish(self, error: BaseException | None) -> None:
        NumbaOffer._installing = None
        self.button.setEnabled(True)
        self.text.setText(
            str(error) if error else translate("Multibody", "numba is installed, and the next run uses it.")
        )
        if not error:
            self.button.hide()
