"""Installing a library in the background, and asking to where a command lacks one."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

from ...libraries import PACKAGES, is_installed
from ..widgets.controls import vbox
from .installer import install_packages, packages_folder
from .network_proxy import addon_proxy
from .shared_solver import shared_worker

translate = FreeCAD.Qt.translate


_POLL = 200  # ms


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


def when_done(
    outcome: Future[None], widget: QtWidgets.QWidget, then: Callable[[BaseException | None], None]
) -> None:
    """Call `then` with an installation's error, if any, in the main thread, unless the widget has gone."""
    if outcome.done():
        then(outcome.exception())
    else:
        QtCore.QTimer.singleShot(_POLL, widget, lambda: when_done(outcome, widget, then))


def with_libraries(modules: Iterable[str], action: Callable[[], None]) -> None:
    """Act now if they are all there. Otherwise offer to install them, and act once that is done."""
    if packages := [PACKAGES[module] for module in modules if not is_installed(module)]:
        _InstallDialog(packages, action).open()
    else:
        action()


class _InstallDialog(QtWidgets.QDialog):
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
        self.setLayout(vbox(self._text, buttons))

    def _start(self) -> None:
        self._install.setEnabled(False)
        self._text.setText(translate("Multibody", "Installing {}.").format(", ".join(self._packages)))
        when_done(start_installing(self._packages), self, self._finish)

    def _finish(self, error: BaseException | None) -> None:
        if error:
            self._text.setText(str(error))
            self._install.setEnabled(True)
        else:
            self.accept()
            self._action()
