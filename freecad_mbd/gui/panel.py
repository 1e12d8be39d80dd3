"""What every task panel of a study shares: one way to open, and one clean-up however it ends."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtGui, QtWidgets

from . import icon_file


@contextmanager
def undo_step(document: Any, name: str) -> Iterator[None]:
    """Make what is done inside one named step, or nothing at all if it raises."""
    document.openTransaction(name)
    try:
        yield
    except BaseException:
        document.abortTransaction()
        raise
    document.commitTransaction()


def text_label(name: str, text: str = "") -> Any:
    """A label for sentences that hold users' names, which must never be read as markup."""
    label = QtWidgets.QLabel(text, objectName=name)
    label.setTextFormat(QtCore.Qt.PlainText)
    label.setWordWrap(True)
    label.setTextInteractionFlags(QtCore.Qt.TextSelectableByMouse)
    # A long word such as a path must not widen the panel.
    policy = label.sizePolicy()
    policy.setHorizontalPolicy(QtWidgets.QSizePolicy.Ignored)
    label.setSizePolicy(policy)
    return label


class StudyPanel:
    """A task panel that lasts no longer than its study. Subclasses fill `form` and extend `clean_up`."""

    current: ClassVar[StudyPanel | None] = None

    def __init__(self, study: Any, title: str, icon: str) -> None:
        self.study = study
        self.document = study.Document
        self.form = QtWidgets.QWidget(objectName="MultibodyPanel")
        self.form.setWindowTitle(title)
        self.form.setWindowIcon(QtGui.QIcon(icon_file(icon)))
        self._watcher = _Watcher(self)

    def show(self) -> None:
        # Tasks are drawn over the 3D view, and are hidden while the Start page or a sheet is in front.
        window = FreeCADGui.getMainWindow()
        views = FreeCADGui.getDocument(self.document.Name).mdiViewsOfType("Gui::View3DInventor")
        if views and window.getActiveWindow() not in views:
            window.setActiveWindow(views[0])
        FreeCADGui.Control.showDialog(self).setDocumentName(self.document.Name)
        StudyPanel.current = self
        FreeCAD.addDocumentObserver(self._watcher)
        self.form.destroyed.connect(self._release)  # another add-on or a macro can close any panel

    def close(self) -> None:
        if self._release():
            FreeCADGui.Control.closeDialog()

    def clean_up(self) -> None:
        """Stop timers and undo what was only displayed. The widgets may have gone already."""

    def forget(self, obj: Any) -> None:
        """An object is being deleted."""
        if obj == self.study:
            self.close()

    def forget_document(self, document: Any) -> None:
        """A document is being closed."""
        if document == self.document:
            self.close()

    def _release(self, *_: object) -> bool:
        if StudyPanel.current is not self:
            return False
        StudyPanel.current = None
        FreeCAD.removeDocumentObserver(self._watcher)
        self.clean_up()
        return True

    # FreeCAD calls these.

    def accept(self) -> bool:
        self._release()
        return True

    def reject(self) -> bool:
        self._release()
        return True


class _Watcher:
    def __init__(self, panel: StudyPanel) -> None:
        self.slotDeletedObject = panel.forget
        self.slotDeletedDocument = panel.forget_document
