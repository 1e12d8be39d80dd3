"""The task panel that edits any object of a study. Nothing changes until OK, which is one undo step."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

from ...document.objects.catalogue import marker_of, object_type
from ...document.objects.fields import Field
from ...document.picks.selection import Selected
from ...errors import InputError
from ...model.joints import Joint
from ...model.parameters import Record
from ...spatial import Vec
from .. import markers
from ..panels.task_panel import OK_AND_CANCEL, StudyPanel
from ..services import macro_recording
from ..services.active_study import clear_recompute_marks, make_current
from ..services.clicks import as_meant
from ..services.design_context import DesignContext, is_stand_in
from ..services.document_access import DocumentObserver
from ..services.field_labels import exclusive_keys, help_of, label_of
from ..services.field_values import Values
from ..widgets.controls import Label, Rows, tool_button
from .bindings import ExpressionBindings
from .pending_picks import PendingPicks
from .typed_units import TypedUnits

translate = FreeCAD.Qt.translate


@dataclass(frozen=True)
class FieldRef:
    """One field of a panel: its declaration, and where its value is kept."""

    panel: EditPanel
    field: Any
    holder: Any  # the dictionary or list that the value is in
    index: int | str
    key: str  # the parameter's name
    record: type[Record]  # the class that declares it
    coordinate: str | None = None  # "rad" or "m", where the row is about one freedom of a joint

    @property
    def value(self) -> Any:
        return self.holder[self.index]

    @property
    def label(self) -> str:
        return label_of(self.field, self.key)

    def put(self, value: object) -> None:
        self.holder[self.index] = value
        self.panel.changed()

    def put_and_rebuild(self, value: object) -> None:
        """Put a value that changes which rows there are."""
        self.holder[self.index] = value
        if value is not None and isinstance(self.holder, dict):
            self.holder.update(dict.fromkeys(exclusive_keys(self.record, self.key)))
        self.panel.rebuild()

    def entry(self, index: int | str, field: Field | None = None) -> FieldRef:
        return replace(self, holder=self.value, index=index, field=field or self.field)

    def unit(self, declared: str | None) -> str | None:
        """Of a pair such as "rad/s or m/s", the one that fits the joint; None if that is not known."""
        if declared is None:
            return self.coordinate and ({"rad": "N m", "m": "N"} if self.key == "effort" else {}).get(
                self.coordinate, self.coordinate
            )
        if " or " not in declared:
            return declared
        return self.coordinate and declared.split(" or ")[self.coordinate != "rad"]

    def named(self, widget: QtWidgets.QWidget, suffix: str = "") -> QtWidgets.QWidget:
        """The widget, with its property's name and help."""
        widget.setObjectName(self.field.name + suffix)
        widget.setToolTip(help_of(self.field))
        return widget


class EditPanel(StudyPanel):
    """Subclasses fill `values`, and give `add_rows` and `lines`."""

    buttons, width = OK_AND_CANCEL, 56  # about 360 px

    def __init__(
        self,
        design: DesignContext,
        marker: str,
        obj: FreeCAD.DocumentObject,
        title: str,
        icon: str,
        step: str,
    ) -> None:
        """`obj` is None for a new object. `step` names the undo step."""
        super().__init__(design.study, title, icon)
        self.design, self.marker, self.obj = design, marker, obj
        self.values: Values = {}
        self.picks = PendingPicks(design, obj)
        self.bindings = ExpressionBindings(self.document, obj, step)
        self.typed_units = TypedUnits(obj)
        self._is_committing = False
        self._highlights = markers.Highlights(design)
        self.unfolded: dict[str, bool] = {}
        self.remembered: dict[Hashable, Any] = {}  # state that outlasts a rebuild, such as unticked values
        self.row_problems: list[str] = []  # problems that a row shows by itself
        self.picking_row = ""  # the name of the row that takes the next pick
        self.on_cancel: Callable[[], None] | None = None
        self._pickers: dict[str, tuple[QtWidgets.QToolButton, Callable[[Selected], None]]] = {}
        self._refreshers: list[Callable[[], None]] = []
        self._rows: Rows | None = None
        self._observer = DocumentObserver(
            slotUndoDocument=self.invalidate,
            slotRedoDocument=self.invalidate,
            slotStartSaveDocument=partial(self._if_own, self.bindings.discard),
            slotFinishSaveDocument=partial(self._if_own, self.bindings.resume),
        )
        self.message = Label("message")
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

    def glyphs(self) -> list[markers.Glyph]:
        """How the values look in 3D."""
        return []

    def highlighted(self) -> list[Selected]:
        """What has been picked for it."""
        return list(self.picks.present.values())

    def choose(self, ref: FieldRef, name: str) -> None:
        """A part or a joint was chosen from a list."""
        ref.put_and_rebuild(name)

    def take(self, ref: FieldRef, picked: Selected) -> None:
        """Something was picked for a part or a joint."""
        self.design.require_part(picked)
        ref.put_and_rebuild(self.design.posed.pick(*picked).name)

    @property
    def joints(self) -> list[Joint]:
        """Those whose settings are edited, as the study has them."""
        return [self.design.joint(self.obj)] if marker_of(self.obj).startswith("Joint.") else []

    def measured_value(self, ref: FieldRef) -> object:
        """The value from the design that an optional field starts with, if there is one."""
        return None

    def targets_changed(self) -> None:
        self.rebuild()

    # What rows use.

    @property
    def fields(self) -> Any:
        return object_type(self.marker).fields

    @property
    def root(self) -> FieldRef:
        only = next(iter(self.coordinates.values())) if len(self.coordinates) == 1 else None
        return FieldRef(self, self.fields, [self.values], 0, "", self.fields.record, only)

    @property
    def end_time(self) -> float:
        return float(self.study.EndTime.Value) if self.study.EndTime.Value > 0 else 1.0

    def on_change(self, refresh: Callable[[], None]) -> None:
        self._refreshers.append(refresh)

    def lock_if_bound(self, widget: QtWidgets.QWidget) -> None:
        """Lock a field that cannot show the expression which its property has."""
        if text := self.bindings.lock(widget.objectName()):
            widget.setEnabled(False)
            widget.setToolTip(translate("Multibody", "Set in the property editor to {}").format(text))

    def pick_button(self, name: str, tip: str, take: Callable[[Selected], None]) -> QtWidgets.QToolButton:
        button = QtWidgets.QToolButton(objectName=f"{name}Pick", text=translate("Multibody", "Pick"))
        button.setToolTip(tip)
        button.setCheckable(True)
        button.setChecked(name == self.picking_row)
        button.clicked.connect(lambda is_on: self._start_picking(name if is_on else ""))
        self._pickers[name] = button, take
        return button

    def fold_button(
        self, name: str, text: str, content: Rows, is_open: bool = False
    ) -> QtWidgets.QToolButton:
        """A button that shows and hides some rows. Which it does outlasts a rebuild."""

        def show(is_shown: bool) -> None:
            self.unfolded[name] = is_shown
            toggle.setArrowType(QtCore.Qt.DownArrow if is_shown else QtCore.Qt.RightArrow)
            if content.parentWidget() or not is_shown:  # without a parent it would open as a window
                content.setVisible(is_shown)

        toggle = tool_button(name, text, lambda: show(not self.unfolded[name]))
        toggle.setAutoRaise(True)
        toggle.setToolButtonStyle(QtCore.Qt.ToolButtonTextBesideIcon)
        show(self.unfolded.get(name, is_open))
        return toggle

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
        self.row_problems = []
        problem = ""
        try:
            self.bindings.evaluate()
            self.lines()
        except InputError as error:
            problem = str(error)
        for refresh in self._refreshers:
            refresh()
        if self.picking_row in self._pickers:
            self.message.show_text(self.prompt())
        else:
            self.message.show_warning("" if self.row_problems else problem)
        if StudyPanel.current is self:
            self._draw()

    def _draw(self) -> None:
        markers.preview(self.document, self.obj, self.glyphs(), self._highlights.of(self.highlighted()))

    def prompt(self) -> str:
        return translate("Multibody", "Select it in the 3D view or in the tree.")

    # Picking.

    def _start_picking(self, name: str) -> None:
        self.picking_row = name
        for other, (button, _) in self._pickers.items():
            button.setChecked(other == name)
        FreeCADGui.Selection.clearSelection()
        self.changed()

    def addSelection(self, document: str, name: str, subname: str, point: Vec) -> None:
        """FreeCAD calls this."""
        if self.picking_row and document == self.document.Name:
            selected = as_meant(self.document.getObject(name), subname, point)
            QtCore.QTimer.singleShot(0, lambda: self.picked(selected))

    def picked(self, selected: Selected) -> None:
        if StudyPanel.current is not self or self.picking_row not in self._pickers:
            return
        name, self.picking_row = self.picking_row, ""
        FreeCADGui.Selection.clearSelection()
        try:
            self._pickers[name][1](selected)
        except InputError as error:
            self.picking_row = name
            self.message.show_warning(str(error))

    # Opening and closing.

    def show(self) -> None:
        make_current(self.study)
        self.rebuild()
        super().show()
        FreeCADGui.Selection.addObserver(self, 0)
        self._observer.start()
        self._draw()

    def accept(self) -> bool:
        # A cell that is still being typed in gives up its text when it loses the focus.
        self.form.setFocus()
        try:
            self.changed()
            self.bindings.evaluate()
            lines = self.lines()
            if self.row_problems:
                raise InputError(self.row_problems[0])
        except InputError as error:
            self.message.show_warning(str(error))
            return False
        afterwards = [*self.bindings.lines(), *self.typed_units.lines()]
        afterwards += ["obj.recompute()"] if (lines or afterwards) and self.bindings.expressions() else []
        if afterwards and not any(line.startswith("obj = ") for line in lines):
            lines = [*lines, f"obj = {macro_recording.source(self.obj)}"]
        self._is_committing = True
        if lines and not self._commit(lines, afterwards):
            self._is_committing = False
            return False
        self.on_cancel = None
        return super().accept()

    def _commit(self, lines: list[str], afterwards: list[str]) -> bool:
        self.bindings.begin_step()
        try:
            macro_recording.run(lines)
            if afterwards and macro_recording.variable("obj") is not None:
                macro_recording.run(afterwards)
        except Exception as error:
            self.document.abortTransaction()
            self.bindings.resume()
            self.message.show_warning(str(error))
            return False
        clear_recompute_marks(self.study)
        self.document.commitTransaction()
        return True

    def reject(self) -> bool:
        super().reject()
        if self.on_cancel:
            self.on_cancel()
        return True

    def clean_up(self) -> None:
        FreeCADGui.Selection.removeObserver(self)
        self._observer.stop()
        self.bindings.discard()
        markers.preview(self.document, None, [])

    def on_object_deleted(self, obj: FreeCAD.DocumentObject) -> None:
        if not is_stand_in(obj) and not self._is_committing:  # the edit itself may remove an object
            self.invalidate(obj.Document)

    def invalidate(self, document: FreeCAD.Document) -> None:
        """After a deletion or an undo the panel's values and lists are stale, so it closes."""
        if document == self.document:
            self.picking_row, self._refreshers = "", []
            self.form.setEnabled(False)
            QtCore.QTimer.singleShot(0, self.close)

    def _if_own(self, action: Callable[[], None], document: FreeCAD.Document, path: str) -> None:
        if document == self.document:
            action()

    def on_document_closed(self, document: FreeCAD.Document) -> None:
        if document == self.document:
            self.bindings.abandon()
        super().on_document_closed(document)
