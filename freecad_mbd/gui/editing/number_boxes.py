"""Boxes for numbers, in the user's units."""

from __future__ import annotations

import FreeCADGui
from PySide import QtWidgets

from ...model.data_sheet import SheetNumber
from ...units.tokens import read_unit
from ..services.field_values import Unset
from ..services.user_units import user_units
from ..widgets.controls import beside, shrinkable
from .bindings import BindableBox
from .edit_panel import FieldRef
from .quantity_box import QuantityBox
from .typed_units import unit_in
from .unit_input import is_well_shown, parsed

_LARGEST = 1e12
_DATA_SHEET_UNITS = {"top_speed": "rpm"}  # which FreeCAD's own boxes cannot show


def number_box(
    ref: FieldRef, unit: str | None, suffix: str = "", binds: bool = True, is_text: bool = False
) -> QtWidgets.QWidget:
    """`is_text` says that the property holds text. `unit` is None where it is not known."""
    name = ref.field.name + suffix
    keeps_unit = unit and name not in ref.panel.bindings.before and ref.panel.typed_units.of(name, unit)
    is_tiny = unit == "" and 0 < getattr(ref.field.kind, "least", 0) < 1e-4
    has_signs = unit == "" and isinstance(ref.field.kind, SheetNumber)  # a spin box would read 50:1 as 501
    if (
        unit is None
        or keeps_unit
        or ref.key in _DATA_SHEET_UNITS
        or is_tiny
        or has_signs
        or isinstance(ref.value, Unset)
        or (unit and not is_well_shown(unit))
    ):
        return _written_box(ref, unit, suffix)
    box = shrinkable(ref.named(QuantityBox(ref, unit).widget if unit else _plain_box(ref), suffix))
    if binds:

        def put(value: float) -> None:
            ref.holder[ref.index] = value

        ref.panel.bindings.add_box(box.objectName(), BindableBox(box, unit, is_text, lambda: ref.value, put))
    return box


def _plain_box(ref: FieldRef) -> QtWidgets.QWidget:
    """Unlike a quantity box, this has the places that a friction coefficient needs."""
    box = FreeCADGui.UiLoader().createWidget("Gui::DoubleSpinBox")
    kind = ref.field.kind
    box.setDecimals(next((n for n in range(4, 12) if round(ref.value, n) == ref.value), 12))
    box.setRange(max(min(getattr(kind, "least", -_LARGEST), ref.value), -_LARGEST), _LARGEST)
    box.setSingleStep(1 if getattr(kind, "least", 0) >= 1 else 0.05)
    box.setValue(ref.value)
    box.valueChanged.connect(lambda value: ref.put(value))
    return box


def _written_box(ref: FieldRef, unit: str | None, suffix: str) -> QtWidgets.QWidget:
    """A bare number is in the unit that stands beside the box, which follows any that is typed."""
    box, typed_units = shrinkable(ref.named(QtWidgets.QLineEdit(), suffix)), ref.panel.typed_units
    label = QtWidgets.QLabel(objectName=f"{box.objectName()}Unit")

    def show() -> None:
        name, value = unit or "", ref.value
        if unit:
            usual = _DATA_SHEET_UNITS.get(ref.key) or user_units().get(unit, unit)
            name = typed_units.of(box.objectName(), unit) or usual
        factor = read_unit(name).factor if name else 1.0
        box.setText(value.text if isinstance(value, Unset) else f"{value / factor:.12g}")
        label.setText(name)

    def take(text: str) -> None:
        typed = unit_in(text, unit) if unit else None
        if typed:
            typed_units.note(box.objectName(), typed)
        if unit and text == "=" and is_well_shown(unit):  # FreeCAD's own box, which takes expressions
            typed_units.note(box.objectName(), "")
            ref.panel.rebuild()
            return
        ref.put(parsed(f"{text} {label.text()}" if typed == "" else text, unit, ref.label))

    show()
    box.textEdited.connect(take)
    box.editingFinished.connect(lambda: show() if unit and unit_in(box.text(), unit) else None)
    ref.panel.lock_if_bound(box)
    return beside(box, label) if unit else box
