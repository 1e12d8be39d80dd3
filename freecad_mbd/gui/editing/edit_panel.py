"""The task panel that edits any object of a study. Nothing changes until OK, which is one undo step."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

from ...document.objects.catalogue import object_type
from ...errors import InputError
from .. import markers
from ..panels.task_panel import StudyPanel, text_label
from ..services import macro_recording
from ..services.active_study import make_current
from ..services.design_context import Design, Selected
from ..widgets.controls import Place, Rows
from .bindings import Bindings
from .initial_values import first_value
from .pending_picks import Picks

translate = FreeCAD.Qt.translate

_WIDTH = 56  # characters, which is about 360 px


class EditPanel(StudyPanel):
    """Subclasses fill `values`, and give `add_rows` and `lines`."""

    shows_markers = True

    def __init__(self, design: Design, marker: str, obj: Any, title: str, icon: str, step: str) -> None:
        """`obj` is None for a new object. `step` names the undo step."""
        super().__init__(design.study, title, icon)
        self.design, self.marker, self.obj = design, marker, obj
        self.values: dict[str, Any] = {}
        self.picks = Picks(design, obj)
        self.bindings = Bindings(self.document, obj, step)
        self.unfolded: dict[str, bool] = {}
        self.remembered: dict[Any, Any] = {}  # what was switched off, in case it is switched on again
        self.flagged: list[str] = []  # problems that a row shows by itself
        self.armed = ""  # the name of the row that takes the next pick
        self.on_cancel: Callable[[], None] | None = None
        self._pickers: dict[str, tuple[Any, Callable[[Selected], None]]] = {}
        self._refreshers: list[Callable[[], None]] = []
        self._rows: Any = None
        self._observer = _Observer(self)
        self.message = text_label("message")
        self.layout = QtWidgets.QVBoxLayout(self.form)
        self.layout.addWidget(self.message)
        self.layout.addStretch()

    # What subclasses give.

    def add_rows(self, rows: Rows) -> None:
        raise NotImplementedError

    def lines(self) -> list[str]:
        """The edit as Python, which leaves the object in `obj`. Raises InputError if it is not right yet."""
        raise NotImplementedError

    @property
    def coordinates(self) -> dict[str, str]:
        """The unit of each freedom of the joint that is being edited."""
        return {}

    def figures(self) -> list[markers.Figure]:
        """How the values look in 3D."""
        return []

    def choose(self, place: Place, name: str) -> None:
        """A part or a joint was chosen from a list."""
        place.reshape(name)

    def take(self, place: Place, picked: Selected) -> None:
        """Something was picked for a part or a joint."""

    def targets_changed(self) -> None:
        self.rebuild()

    # What rows use.

    @property
    def fields(self) -> Any:
        return object_type(self.marker).fields

    @property
    def root(self) -> Place:
        only = next(iter(self.coordinates.values())) if len(self.coordinates) == 1 else None
        return Place(self, self.fields, [self.values], 0, "", self.fields.record, only)

    @property
    def end_time(self) -> float:
        return float(self.study.EndTime.Value) if self.study.EndTime.Value > 0 else 1.0

    def first_value(self, place: Place) -> Any:
        return first_value(place)

    def on_change(self, refresh: Callable[[], None]) -> None:
        self._refreshers.append(refresh)

    def leave_to_expression(self, widget: Any) -> None:
        """Lock a field that cannot show the expression which its property has."""
        if text := self.bindings.lock(widget.objectName()):
            widget.setEnabled(False)
            widget.setToolTip(translate("Multibody", "Set in the property editor to {}").format(text))

    def pick_button(self, name: str, tip: str, take: Callable[[Selected], None]) -> Any:
        button = QtWidgets.QToolButton(objectName=f"{name}Pick", text=translate("Multibody", "Pick"))
        button.setToolTip(tip)
        button.setCheckable(True)
        button.setChecked(name == self.armed)
        button.clicked.connect(lambda is_on: self._arm(name if is_on else ""))
        self._pickers[name] = button, take
        return button

    def rebuild(self) -> None:
        focused = self.form.focusWidget()
        name = focused.objectName() if focused else ""
        self.bindings.forget_boxes()
        self._pickers, self._refreshers = {}, []
        old, self._rows = self._rows, Rows()
        self.add_rows(self._rows)
        if old:  # one of its widgets is still sending the signal that led here
            for widget in (old, *old.findChildren(QtWidgets.QWidget)):
                widget.blockSignals(True)
                widget.setObjectName("")
            self.layout.removeWidget(old)
            old.hide()
            old.deleteLater()
        self.layout.insertWidget(self.layout.indexOf(self.message) + 1, self._rows)
        self._rows.show()
        if name and (successor := self._rows.findChild(QtWidgets.QWidget, name)):
            successor.setFocus()
        self.changed()

    def changed(self) -> None:
        self.flagged = []
        problem = ""
        try:
            self.bindings.evaluate()
            self.lines()
        except InputError as error:
            problem = str(error)
        for refresh in self._refreshers:
            refresh()
        if self.armed in self._pickers:
            self.message.setText(self.prompt())
            self.message.show()
        else:
            self.say("" if self.flagged else problem)
        if StudyPanel.current is self:
            markers.preview(self.obj, self.figures())

    def prompt(self) -> str:
        return translate("Multibody", "Select it in the 3D view or in the tree.")

    def say(self, problem: str) -> None:
        self.message.setText(f"\N{WARNING SIGN} {problem}" if problem else "")
        self.message.setVisible(bool(problem))

    # Picking.

    def _arm(self, name: str) -> None:
        self.armed = name
        for other, (button, _) in self._pickers.items():
            button.setChecked(other == name)
        FreeCADGui.Selection.clearSelection()
        self.changed()

    def picked(self, selected: Selected) -> None:
        if StudyPanel.current is not self or self.armed not in self._pickers:
            return
        name, self.armed = self.armed, ""
        FreeCADGui.Selection.clearSelection()
        try:
            self._pickers[name][1](selected)
        except InputError as error:
            self.armed = name
            self.say(str(error))

    # Opening and closing.

    def show(self) -> None:
        make_current(self.study)
        self.rebuild()
        super().show()
        self.widen(_WIDTH)
        FreeCADGui.Selection.addObserver(self._observer, 0)
        FreeCAD.addDocumentObserver(self._observer)
        markers.preview(self.obj, self.figures())

    def accept(self) -> bool:
        # A cell that is still being typed in gives up its text when it loses the focus.
        self.form.setFocus()
        try:
            self.changed()
            self.bindings.evaluate()
            lines = self.lines()
            if self.flagged:
                raise InputError(self.flagged[0])
        except InputError as error:
            self.say(str(error))
            return False
        expressions = self.bindings.lines()
        if expressions and not lines:
            lines = [f"obj = {macro_recording.source(self.obj)}"]
        if lines and not self._commit([*lines, *expressions], bool(self.bindings.expressions())):
            return False
        self.on_cancel = None
        return super().accept()

    def _commit(self, lines: list[str], has_expressions: bool) -> bool:
        self.bindings.begin_step()
        was_touched = "Touched" in self.study.State
        try:
            macro_recording.run([*lines, *(["obj.recompute()"] if has_expressions else [])])
        except Exception as error:
            self.document.abortTransaction()
            self.bindings.resume()
            self.say(str(error))
            return False
        for obj in self.study.Group if was_touched else (*self.study.Group, self.study):
            if not obj.ExpressionEngine:  # there is nothing to recompute
                obj.purgeTouched()
        self.document.commitTransaction()
        return True

    def reject(self) -> bool:
        super().reject()
        if self.on_cancel:
            self.on_cancel()
        return True

    def clean_up(self) -> None:
        FreeCADGui.Selection.removeObserver(self._observer)
        FreeCAD.removeDocumentObserver(self._observer)
        self.bindings.discard()
        markers.preview(None, [])

    def forget(self, obj: Any) -> None:
        if not self.bindings.is_stand_in(obj):
            self.outdate(obj.Document)

    def outdate(self, document: Any) -> None:
        """After a deletion or an undo the panel's values and lists are stale, so it closes."""
        if document == self.document:
            self.armed, self._refreshers = "", []
            self.form.setEnabled(False)
            QtCore.QTimer.singleShot(0, self.close)

    def forget_document(self, document: Any) -> None:
        if document == self.document:
            self.bindings.abandon()
        super().forget_document(document)


class _Observer:
    def __init__(self, panel: EditPanel) -> None:
        self._panel = panel
        self.slotUndoDocument = self.slotRedoDocument = panel.outdate

    def addSelection(self, document: str, name: str, subname: str, point: Any) -> None:
        if self._panel.armed and document == self._panel.document.Name:
            selected = self._panel.document.getObject(name), subname
            QtCore.QTimer.singleShot(0, lambda: self._panel.picked(selected))

    def slotStartSaveDocument(self, document: Any, path: str) -> None:
        if document == self._panel.document:
            self._panel.bindings.discard()

    def slotFinishSaveDocument(self, document: Any, path: str) -> None:
        if document == self._panel.document:
            self._panel.bindings.resume()
