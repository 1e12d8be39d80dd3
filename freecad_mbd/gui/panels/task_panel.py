"""What every task panel of a study shares: one way to open, and one clean-up however it ends."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtGui, QtWidgets

from .. import icon_file, markers
from ..services.displayed_poses import DisplayedPoses
from ..services.document_access import DocumentObserver, views_of
from .job_panel import JobPanel


def is_busy() -> bool:
    """Whether an open task blocks a new panel. There is one for all documents, as there is one solver."""
    panel = StudyPanel.current
    if panel and not panel.is_replaceable:
        return True
    is_ours = panel and (_has_one_task_area() or panel.document == FreeCAD.ActiveDocument)
    return not is_ours and FreeCADGui.Control.activeDialog()


def close_open_panel() -> bool:
    """Close the workbench's open panel as OK does, if it allows that. Returns whether none is left."""
    panel = StudyPanel.current
    return panel is None or (panel.is_replaceable and panel.accept_and_close())


def _has_one_task_area() -> bool:
    """After FreeCAD 1.1 each document has its own."""
    return tuple(map(int, FreeCAD.Version()[:2])) <= (1, 1)


OK_AND_CANCEL = QtWidgets.QDialogButtonBox.Ok | QtWidgets.QDialogButtonBox.Cancel


class StudyPanel:
    """A task panel that lasts no longer than its study. Subclasses fill `form` and extend `clean_up`."""

    current: ClassVar[StudyPanel | None] = None
    buttons = QtWidgets.QDialogButtonBox.Close
    width = 0  # in characters, to which the task area is widened
    shows_markers = False  # they stay at the drawn pose, so they are hidden while parts may be shown moved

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
        # Tasks are drawn over the 3D view, and are hidden while the Start page or a sheet is in front.
        window = FreeCADGui.getMainWindow()
        if not views_of(self.document.Name):
            FreeCADGui.setActiveDocument(self.document.Name)
            FreeCADGui.runCommand("Std_ViewCreate")
        views = views_of(self.document.Name)
        if views and window.getActiveWindow() not in views:
            window.setActiveWindow(views[0])
        FreeCADGui.Control.showDialog(self, *self._owner()).setDocumentName(self.document.Name)
        StudyPanel.current = self
        for observer in self._observers:
            observer.start()
        self.form.destroyed.connect(self._release)  # another add-on or a macro can close any panel
        if not self.shows_markers:
            markers.hide_for(self, self.document)
        self._widen()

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
        markers.show_again(self)
        for observer in self._observers:
            observer.stop()
        self.clean_up()
        self.poses.restore()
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


class JobTaskPanel(StudyPanel):
    """A task panel with a job panel. It stays open while the job runs, and closing it ends the job."""

    def __init__(self, study: FreeCAD.DocumentObject, title: str, icon: str, job: JobPanel) -> None:
        super().__init__(study, title, icon)
        self.job = job

    @property
    def is_replaceable(self) -> bool:
        return not self.job.is_running

    def clean_up(self) -> None:
        self.job.abandon()
