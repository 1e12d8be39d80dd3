"""What every task panel of a study shares: one way to open, and one clean-up however it ends."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtGui, QtWidgets

from ...errors import InputError
from .. import icon_file
from ..services.displayed_poses import DisplayedPoses
from ..services.document_access import DocumentObserver, bring_view_forward
from ..services.fem_views import fem_views
from ..services.tool_signals import signals
from ..widgets.wheel_guard import guard_wheel

translate = FreeCAD.Qt.translate


def is_busy() -> bool:
    """Whether an open task blocks a new panel. There is one for all documents."""
    panel = StudyPanel.current
    if panel and not panel.is_replaceable:
        return True
    is_ours = panel and (_has_one_task_area() or panel.document == FreeCAD.ActiveDocument)
    return not is_ours and FreeCADGui.Control.activeDialog()


def close_open_panel() -> bool:
    """Close the workbench's open panel as OK does, if it allows that. Returns whether none is left."""
    panel = StudyPanel.current
    return panel is None or (panel.is_replaceable and panel.accept_and_close())


def finish_editing() -> None:
    """Close the workbench's open panel as OK does, so that the document can be read and changed."""
    panel = StudyPanel.current
    if panel and panel.document == FreeCAD.ActiveDocument:
        panel.accept_and_close()
    if is_busy() or not close_open_panel():
        reveal_open_panel()
        raise InputError(translate("Multibody", "Finish or cancel the open task panel first."))


def is_in_transaction() -> bool:
    """Whether an open task has begun an undo step, which its Cancel would take back with all else in it."""
    is_begun = FreeCAD.getActiveTransaction() or any(
        document.HasPendingTransaction for document in FreeCAD.listDocuments().values()
    )
    return bool(is_begun and (StudyPanel.current or FreeCADGui.Control.activeDialog()))


def is_panel_out_of_sight() -> bool:
    """Whether the workbench's open panel is behind another document, or in a Tasks dock that is closed."""
    panel = StudyPanel.current
    return panel is not None and (
        panel.document != FreeCAD.ActiveDocument or panel.form.visibleRegion().isEmpty()
    )


def reveal_open_panel() -> None:
    if StudyPanel.current:
        StudyPanel.current.reveal()


def _has_one_task_area() -> bool:
    """After FreeCAD 1.1 each document has its own."""
    return tuple(map(int, FreeCAD.Version()[:2])) <= (1, 1)


OK_AND_CANCEL = QtWidgets.QDialogButtonBox.Ok | QtWidgets.QDialogButtonBox.Cancel


class StudyPanel:
    """A task panel that lasts no longer than its study. Subclasses fill `form` and extend `clean_up`."""

    current: ClassVar[StudyPanel | None] = None
    buttons = QtWidgets.QDialogButtonBox.Close
    width = 0  # in characters, to which the task area is widened

    def __init__(self, study: FreeCAD.DocumentObject, title: str, icon: str) -> None:
        self.study = study
        self.document = study.Document
        self.form = QtWidgets.QWidget(objectName="MultibodyPanel")
        self.form.setWindowTitle(title)
        self.form.setWindowIcon(QtGui.QIcon(icon_file(icon)))
        self.poses = DisplayedPoses()  # which are put back when the panel closes
        self._observers = (
            DocumentObserver(slotDeletedObject=self._release_object),
            # The GUI reports a closing document first, while its panel can still be closed.
            DocumentObserver(FreeCADGui, slotDeletedDocument=self._release_document),
        )

    @property
    def is_replaceable(self) -> bool:
        """Whether the workbench's commands stay active, and close the panel as OK does."""
        return False

    def show(self) -> None:
        signals.editing_started.emit()
        fem_views().show_design(self.document)
        bring_view_forward(self.document)
        FreeCADGui.Control.showDialog(self, *self._owner()).setDocumentName(self.document.Name)
        StudyPanel.current = self
        for observer in self._observers:
            observer.start()
        self.form.destroyed.connect(self._release)  # another add-on or a macro can close any panel
        guard_wheel(self.form)
        self._widen()

    def reveal(self) -> None:
        # Tasks are drawn over the 3D view, and are hidden while the Start page or a sheet is in front.
        bring_view_forward(self.document)
        for dock in FreeCADGui.getMainWindow().findChildren(QtWidgets.QDockWidget):
            if dock.isAncestorOf(self.form):
                if not dock.toggleViewAction().isChecked():
                    dock.toggleViewAction().trigger()
                dock.raise_()

    def _widen(self) -> None:
        """FreeCAD's task area starts narrow, and has no sideways scroll bar."""
        window, width = FreeCADGui.getMainWindow(), self.width * self.form.fontMetrics().averageCharWidth()
        for dock in window.findChildren(QtWidgets.QDockWidget):
            if dock.isAncestorOf(self.form) and dock.parent() == window and dock.width() < width:
                window.resizeDocks([dock], [width], QtCore.Qt.Horizontal)

    def accept_and_close(self) -> bool:
        """Close as OK does. False if what was entered is wrong, and the panel stays."""
        if StudyPanel.current is not self or not self.accept():
            return False
        FreeCADGui.Control.closeDialog(*self._owner())
        return True

    def accept_then(self, action: Callable[[], None]) -> None:
        """Close as OK does and call `action`, once the click that asked for it is over."""
        QtCore.QTimer.singleShot(0, lambda: action() if self.accept_and_close() else None)

    def close(self) -> None:
        if self._release():
            FreeCADGui.Control.closeDialog(*self._owner())

    def _owner(self) -> list[FreeCADGui.Document]:
        """The arguments that tell FreeCAD whose panel is meant. Without them it takes the active document."""
        return [] if _has_one_task_area() else [FreeCADGui.getDocument(self.document.Name)]

    def clean_up(self) -> None:
        """Stop timers and undo what was only displayed. The widgets may have gone already."""

    def on_object_deleted(self, obj: FreeCAD.DocumentObject) -> None:
        if obj == self.study:
            self.close()

    def on_document_closed(self, document: FreeCAD.Document) -> None:
        if document == self.document:
            self.close()

    def _release_object(self, obj: FreeCAD.DocumentObject) -> None:
        self.poses.release(obj)
        self.on_object_deleted(obj)

    def _release_document(self, view: FreeCADGui.Document) -> None:
        self.poses.release_document(view.Document)
        self.on_document_closed(view.Document)

    def _release(self, *_: object) -> bool:
        if StudyPanel.current is not self:
            return False
        StudyPanel.current = None
        for observer in self._observers:
            observer.stop()
        self.clean_up()
        self.poses.restore()
        signals.editing_ended.emit()
        return True

    # FreeCAD calls these.

    def getStandardButtons(self) -> QtWidgets.QDialogButtonBox.StandardButton:
        return self.buttons

    def accept(self) -> bool:
        self._release()
        return True

    def reject(self) -> bool:
        self._release()
        return True
