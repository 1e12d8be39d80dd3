"""Installing a library in the background, and asking to where a command lacks one."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

from ...libraries import PACKAGES, is_installed
from .installer import install_packages, packages_folder
from .network_proxy import addon_proxy
from .shared_solver import shared_worker

translate = FreeCAD.Qt.translate


def start_installing(packages: list[str]) -> Future[None]:
    worker, target, proxy = shared_worker(), packages_folder(FreeCAD.getUserAppDataDir()), addon_proxy()
    outcome: Future[None] = Future()

    def install() -> None:
        try:
            install_packages(worker.python, target, packages, proxy)
            worker.is_outdated = True
            outcome.set_result(None)
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=install, daemon=True).start()
    return outcome


def with_libraries(modules: Iterable[str], action: Callable[[], None]) -> None:
    """Act now if they are all there. Otherwise offer to install them, and act once that is done."""
    if packages := [PACKAGES[module] for module in modules if not is_installed(module)]:
        _Request(packages, action).open()
    else:
        action()


class _Request(QtWidgets.QDialog):
    def __init__(self, packages: list[str], action: Callable[[], None]) -> None:
        super().__init__(FreeCADGui.getMainWindow(), objectName="MultibodyInstall")
        self.setAttribute(QtCore.Qt.WA_DeleteOnClose)
        self.setWindowTitle(translate("Multibody", "Missing Library"))
        self._packages, self._action = packages, action
        text = translate(
            "Multibody",
            "This needs {}, which your FreeCAD lacks. "
            "Install downloads it from the internet into your FreeCAD user folder.",
        )
        self._text = QtWidgets.QLabel(text.format(", ".join(packages)), objectName="text", wordWrap=True)
        self._text.setTextFormat(QtCore.Qt.PlainText)
        buttons = QtWidgets.QDialogButtonBox(QtWidgets.QDialogButtonBox.Cancel)
        buttons.rejected.connect(self.reject)
        self._install = buttons.addButton(
            translate("Multibody", "Install"), QtWidgets.QDialogButtonBox.ActionRole
        )
        self._install.setObjectName("install")
        self._install.clicked.connect(self._start)
        self._timer = QtCore.QTimer(self, interval=200)
        self._timer.timeout.connect(self._poll)
        layout = QtWidgets.QVBoxLayout(self)
        layout.addWidget(self._text)
        layout.addWidget(buttons)

    def _start(self) -> None:
        self._outcome = start_installing(self._packages)
        self._install.setEnabled(False)
        self._text.setText(translate("Multibody", "Installing {}.").format(", ".join(self._packages)))
        self._timer.start()

    def _poll(self) -> None:
        if not self._outcome.done():
            return
        self._timer.stop()
        if error := self._outcome.exception():
            self._text.setText(str(error))
            self._install.setEnabled(True)
        else:
            self.accept()
            self._action()
