"""What every task panel of a study shares: one way to open, and one clean-up however it ends."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtGui, QtWidgets

from .. import icon_file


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


def is_busy() -> bool:
    """Whether a task is in the way of a new panel. We show one in all, since there is one solver."""
    panel = StudyPanel.current
    if panel and not panel.gives_way:
        return True
    is_ours = panel and (_has_one_task_area() or panel.document == FreeCAD.ActiveDocument)
    return not is_ours and FreeCADGui.Control.activeDialog()


def _has_one_task_area() -> bool:
    """After FreeCAD 1.1 each document has its own."""
    return tuple(map(int, FreeCAD.Version()[:2])) <= (1, 1)


class StudyPanel:
    """A task panel that lasts no longer than its study. Subclasses fill `form` and extend `clean_up`."""

    current: ClassVar[StudyPanel | None] = None
    shows_markers = False  # they stay at the drawn pose, so they are hidden while parts may be shown moved

    def __init__(self, study: Any, title: str, icon: str) -> None:
        self.study = study
        self.document = study.Document
        self.form = QtWidgets.QWidget(objectName="MultibodyPanel")
        self.form.setWindowTitle(title)
        self.form.setWindowIcon(QtGui.QIcon(icon_file(icon)))
        self._watcher, self._view_watcher = _Watcher(self), _ViewWatcher(self)

    @property
    def gives_way(self) -> bool:
        """Whether the workbench's commands stay active, and close the panel as OK does."""
        return False

    def show(self) -> None:
        # Tasks are drawn over the 3D view, and are hidden while the Start page or a sheet is in front.
        window = FreeCADGui.getMainWindow()
        views = FreeCADGui.getDocument(self.document.Name).mdiViewsOfType("Gui::View3DInventor")
        if views and window.getActiveWindow() not in views:
            window.setActiveWindow(views[0])
        FreeCADGui.Control.showDialog(self, *self._owner()).setDocumentName(self.document.Name)
        StudyPanel.current = self
        FreeCAD.addDocumentObserver(self._watcher)
        FreeCADGui.addDocumentObserver(self._view_watcher)
        self.form.destroyed.connect(self._release)  # another add-on or a macro can close any panel
        if not self.shows_markers:
            from .. import markers

            markers.hide_for(self)

    def widen(self, characters: int) -> None:
        """FreeCAD's task area starts narrow, and has no sideways scroll bar."""
        window, width = FreeCADGui.getMainWindow(), characters * self.form.fontMetrics().averageCharWidth()
        for dock in window.findChildren(QtWidgets.QDockWidget):
            if dock.isAncestorOf(self.form) and dock.parent() == window and dock.width() < width:
                window.resizeDocks([dock], [width], QtCore.Qt.Horizontal)

    def give_way(self) -> bool:
        """Close as OK does. False if what was entered is wrong, and the panel stays."""
        if StudyPanel.current is not self or not self.accept():
            return False
        FreeCADGui.Control.closeDialog(*self._owner())
        return True

    def go_on_to(self, action: Callable[[], None]) -> None:
        """Close as OK does, and go on once the button's own click is over."""
        QtCore.QTimer.singleShot(0, lambda: action() if self.give_way() else None)

    def close(self) -> None:
        if self._release():
            FreeCADGui.Control.closeDialog(*self._owner())

    def _owner(self) -> list[Any]:
        """The arguments that tell FreeCAD whose panel is meant. Without them it takes the active document."""
        return [] if _has_one_task_area() else [FreeCADGui.getDocument(self.document.Name)]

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
        from .. import markers

        StudyPanel.current = None
        markers.show_again(self)
        FreeCAD.removeDocumentObserver(self._watcher)
        FreeCADGui.removeDocumentObserver(self._view_watcher)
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


class _ViewWatcher:
    """The GUI tells of a closing document first, while its panel can still be closed."""

    def __init__(self, panel: StudyPanel) -> None:
        self.slotDeletedDocument = lambda view: panel.forget_document(view.Document)
