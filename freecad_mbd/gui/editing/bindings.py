"""FreeCAD expressions in a panel's number boxes.

A box can only be bound to a property, but the study must not change before OK. So the boxes are bound
to a hidden stand-in object, which is made when one is first touched, inside the edit's own undo step.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtGui, QtWidgets

from ...document.objects.quantities import get_number, set_number, storage
from ...errors import InputError
from ..services.design_context import STAND_IN
from ..services.field_values import Unset
from ..services.macro_recording import source

translate = FreeCAD.Qt.translate

_EXPRESSION_ERRORS = (RuntimeError, ValueError, TypeError, ArithmeticError, NameError, AttributeError)


@dataclass
class BindableBox:
    """A number box that can be bound to an expression."""

    widget: QtWidgets.QWidget
    unit: str
    is_text: bool  # the real property holds the number as text, and so its expression is str(...)
    get: Callable[[], float | Unset]
    put: Callable[[float], None]
    binding: FreeCADGui.ExpressionBinding | None = None


class ExpressionBindings(QtCore.QObject):
    def __init__(self, document: FreeCAD.Document, obj: FreeCAD.DocumentObject, step: str) -> None:
        """`obj` is the object that is edited, or None, and `step` the name of the undo step."""
        super().__init__()
        self._document, self._step = document, step
        self.before: dict[str, str] = dict(obj.ExpressionEngine) if obj else {}
        self._texts = dict(self.before)
        self._boxes: dict[str, BindableBox] = {}
        self._locked: set[str] = set()
        self._seen: set[str] = set()  # the properties that have had a field
        self._stand_in = ""
        self._was_modified = self._is_over = False

    def add_box(self, name: str, box: BindableBox) -> None:
        self._boxes[name] = box
        self._seen.add(name)
        box.widget.installEventFilter(self)
        if self._object():
            self._bind(name)
        elif name in self._texts:  # not at once: FreeCAD ends any undo step that a command leaves open
            QtCore.QTimer.singleShot(0, self.open)

    def forget_boxes(self) -> None:
        self._read_expressions()
        self._boxes, self._locked = {}, set()

    def eventFilter(self, watched: QtCore.QObject, event: QtCore.QEvent) -> bool:
        if event.type() in (QtCore.QEvent.Enter, QtCore.QEvent.FocusIn) and not self._stand_in:
            QtCore.QTimer.singleShot(0, self.open)
        return False

    def open(self) -> None:
        if self._is_over or self._object():
            return
        self._was_modified = FreeCADGui.getDocument(self._document.Name).Modified
        self._document.openTransaction(self._step)
        stand_in = self._document.addObject("App::FeaturePython", STAND_IN)
        stand_in.ViewObject.ShowInTree = False
        self._stand_in = stand_in.Name
        for name in self._boxes:
            self._declare(name)
        for name in self._boxes:
            self._bind(name)

    def _object(self) -> FreeCAD.DocumentObject:
        return self._document.getObject(self._stand_in) if self._stand_in else None

    def _declare(self, name: str) -> None:
        stand_in, box = self._object(), self._boxes[name]
        if not hasattr(stand_in, name):
            stand_in.addProperty(storage("rad" if box.is_text else box.unit).property_type, name)
        value = box.get()
        set_number(stand_in, name, box.unit, value if isinstance(value, float) else 0.0)

    def _bind(self, name: str) -> None:
        stand_in, box = self._object(), self._boxes[name]
        self._declare(name)
        size = box.widget.size()
        box.binding = FreeCADGui.ExpressionBinding(box.widget)
        box.binding.bind(stand_in, name)
        box.widget.resize(size)  # FreeCAD 26.3 shrinks it, which takes its arrows from under the pointer
        # The box places its formula icon only when it is resized.
        QtCore.QCoreApplication.sendEvent(box.widget, QtGui.QResizeEvent(size, size))
        if text := self._texts.get(name):
            try:
                stand_in.setExpression(name, _unwrapped(text) if box.is_text else text)
            except _EXPRESSION_ERRORS:  # it makes sense only in the real object, where it stays
                box.binding = None
                box.widget.setEnabled(False)

    def _read_expressions(self) -> None:
        if stand_in := self._object():
            texts = dict(stand_in.ExpressionEngine)
            for name, box in self._boxes.items():
                if box.binding and name in texts:
                    self._texts[name] = f"str({texts[name]})" if box.is_text else texts[name]
                elif box.binding:
                    self._texts.pop(name, None)

    def expressions(self) -> dict[str, str]:
        """Those of the boxes that are shown, by property."""
        self._read_expressions()
        return {name: text for name, text in self._texts.items() if name in self._boxes}

    def evaluate(self) -> None:
        """Hand the expressions' values to the panel."""
        if not (stand_in := self._object()):
            return
        for name, text in stand_in.ExpressionEngine:
            if not (box := self._boxes.get(name)):
                continue
            try:
                value = FreeCAD.Units.Quantity(stand_in.evalExpression(text))
            except _EXPRESSION_ERRORS as error:
                raise InputError(f"{text}: {error}") from None
            is_bare = value.Unit == FreeCAD.Units.Unit()
            if value.Unit != storage(box.unit).unit and (box.is_text or not is_bare):
                wanted = translate("Multibody", "Give the expression {} a unit such as {}.")
                raise InputError(wanted.format(text, box.unit.replace(" ", "*") or "1"))
            set_number(stand_in, name, box.unit, value.Value / storage(box.unit).scale)
            box.put(get_number(stand_in, name, box.unit))

    def lock(self, name: str) -> str:
        """Note a field that cannot show an expression. Returns the one that its property has, if any."""
        self._locked.add(name)
        self._seen.add(name)
        return self.before.get(name, "")

    def lines(self) -> list[str]:
        """Python that gives `obj` the expressions. One goes with its field, which it would switch on."""
        now = self.expressions()
        changes = {name: None for name in self.before if name in self._seen - self._locked - now.keys()} | {
            name: text for name, text in now.items() if self.before.get(name) != text
        }
        return [f"obj.setExpression({name!a}, {source(text)})" for name, text in changes.items()]

    def begin_step(self) -> None:
        """Leave the edit's undo step open, and empty."""
        self._is_over = True
        if not self._in_own_step():
            self._document.openTransaction(self._step)
        self._remove()

    def resume(self) -> None:
        self._is_over = False
        if self.expressions():
            QtCore.QTimer.singleShot(0, self.open)

    def discard(self) -> None:
        """Leave nothing in the document."""
        self._is_over = True
        if not self._object():
            return
        if self._in_own_step():
            self._remove()
            self._document.abortTransaction()
            FreeCADGui.getDocument(self._document.Name).Modified = self._was_modified
        else:  # something else has ended the step, and the undo history now refers to the stand-in
            self._document.openTransaction(self._step)
            self._remove()
            self._document.commitTransaction()
        self._stand_in = ""

    def abandon(self) -> None:
        """The document is being closed."""
        self._is_over, self._stand_in = True, ""

    def _in_own_step(self) -> bool:
        document = self._document
        return bool(self._object()) and document.HasPendingTransaction and document.UndoNames[0] == self._step

    def _remove(self) -> None:
        if stand_in := self._object():
            self._read_expressions()
            for box in self._boxes.values():
                box.binding = None
            for name, _ in stand_in.ExpressionEngine:  # or what they refer to keeps a link to the stand-in
                stand_in.setExpression(name, None)
            self._document.removeObject(self._stand_in)
        self._stand_in = ""


def _unwrapped(text: str) -> str:
    return text[4:-1] if text.startswith("str(") and text.endswith(")") else text
