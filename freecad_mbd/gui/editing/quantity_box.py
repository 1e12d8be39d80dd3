"""FreeCAD's quantity box, guarded against the ways in which it changes a value without a word.

By itself it rounds to the places that it shows, takes "3 kg" for a length, and reads "2 N*m" as 2 N
and "60 rpm" as 60 deg/s. So what is typed is read here, and the box is then set to what was understood.
"""

from __future__ import annotations

import re

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

from ...document.objects.quantities import storage
from ..services.field_values import Unset
from .edit_panel import FieldRef
from .typed_units import unit_in
from .unit_input import parsed, quantity, users_unit

_AFTER_THE_NUMBER = re.compile(r"[^\d.,\s+-].*")
# A zero would be shown in the smallest unit, such as mN, which a bare number typed over it would take.
_USUAL = {"m": 0.01, "m/s": 0.01}


class QuantityBox:
    def __init__(self, ref: FieldRef, unit: str) -> None:
        self._place, self._unit = ref, unit
        self._typed: str | None = None
        self._is_setting = False
        self._shown = ""  # before the typing began, which gives a bare number its unit
        self.widget = box = FreeCADGui.UiLoader().createWidget("Gui::QuantitySpinBox")
        self._line = box.findChild(QtWidgets.QLineEdit)
        self._show()
        # Lambdas, since Qt does not keep the object of a method alive.
        self._line.textEdited.connect(lambda text: self._on_text(text))
        self._line.textChanged.connect(lambda text: self._on_silent_step(text))
        self._line.textChanged.connect(lambda _: self._show_zero_in_usual_unit())
        QtCore.QObject.connect(box, QtCore.SIGNAL("valueChanged(double)"), lambda raw: self._on_step(raw))
        box.editingFinished.connect(lambda: QtCore.QTimer.singleShot(0, box, lambda: self._finish()))

    def _show(self) -> None:
        value, self._is_setting = self._place.value, True
        self.widget.setProperty("unit", "Nm" if self._unit == "N m" else self._unit)
        self.widget.setProperty("rawValue", value * storage(self._unit).scale)
        self._is_setting = False
        self._show_zero_in_usual_unit()

    def _show_zero_in_usual_unit(self) -> None:
        """Show a zero in a usual unit."""
        found = _quantity_of(self._line.text())
        if self._is_setting or self._typed is not None or not self._fits(found):
            return
        if found.Value == 0:
            self._is_setting = True
            self._line.setText(f"0 {users_unit(_USUAL.get(self._unit, 1.0), self._unit)[1]}")
            if self.widget.hasFocus():
                self._line.setSelection(0, 1)
            self._is_setting = False
        self._shown = self._line.text()

    def _finish(self) -> None:
        if self._typed is not None and not isinstance(self._place.value, Unset):
            panel, self._typed = self._place.panel, None
            if panel.typed_units.of(self.widget.objectName(), self._unit):
                panel.rebuild()  # with a box that can show that unit
            else:
                self._show()

    def _on_text(self, text: str) -> None:
        self._typed = text
        found = _quantity_of(text)
        if found is not None and found.Unit == FreeCAD.Units.Unit():
            name = _AFTER_THE_NUMBER.search(self._shown)
            one = _quantity_of(f"1 {name[0]}" if name else "")
            found = found * (one if self._fits(one) else FreeCAD.Units.Quantity(1, storage(self._unit).unit))
        foreign = "" if self._fits(found) else unit_in(text, self._unit) or ""
        self._place.panel.typed_units.note(self.widget.objectName(), foreign)
        self._place.put(
            self._in_si(found.Value) if self._fits(found) else parsed(text, self._unit, self._place.label)
        )

    def _on_step(self, raw: float) -> None:
        """The arrows, the wheel, or an expression."""
        text, value = self._line.text(), self._place.value
        is_leaving = self._typed is not None and not self.widget.hasFocus()
        if self._is_setting or is_leaving or text == self._typed or not self._fits(_quantity_of(text)):
            return
        self._typed, self._shown = None, text
        new = self._in_si(raw)
        if (
            isinstance(value, Unset)
            or quantity(new, self._unit).UserString != quantity(value, self._unit).UserString
        ):
            self._place.put(new)

    def _on_silent_step(self, text: str) -> None:
        """In FreeCAD 26.3 a step changes the text alone: the box keeps its value, and emits nothing."""
        found = _quantity_of(text)
        if self._is_setting or text == self._typed or not self._fits(found):
            return
        held = FreeCAD.Units.Quantity(self.widget.property("rawValue"), found.Unit)
        if found.UserString != held.UserString:
            self._typed = None
            self._on_step(found.Value)
            self._show()

    def _fits(self, found: FreeCAD.Units.Quantity) -> bool:
        return found is not None and found.Unit == storage(self._unit).unit

    def _in_si(self, raw: float) -> float:
        return float(f"{raw / storage(self._unit).scale:.15g}")


def _quantity_of(text: str) -> FreeCAD.Units.Quantity:
    """FreeCAD's parser stops without an error at a word that it does not know, so each is tried by itself."""
    try:
        for word in re.findall(r"(?<![\d.])[^\W\d]{2,}", text):
            if word != "pi" and FreeCAD.Units.Quantity(f"1 {word}").Unit == FreeCAD.Units.Unit():
                return None
        return FreeCAD.Units.Quantity(text) if text.strip() else None
    except (ValueError, ArithmeticError, RuntimeError):
        return None
