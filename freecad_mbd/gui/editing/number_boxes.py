"""Boxes for numbers, in the user's units."""

from __future__ import annotations

import FreeCADGui
from PySide import QtWidgets

from ...model.data_sheet import SheetNumber
from ...units.tokens import read_unit
from ..services.field_values import Unset
from ..widgets.controls import beside, shrinkable
from .bindings import BindableBox
from .edit_panel import FieldRef
from .quantity_box import QuantityBox
from .unit_input import is_well_shown, parsed

_LARGEST = 1e12
_DATA_SHEET_UNITS = {"top_speed": "rpm"}  # which FreeCAD's own boxes cannot show


def number_box(
    ref: FieldRef, unit: str | None, suffix: str = "", binds: bool = True, is_text: bool = False
) -> QtWidgets.QWidget:
    """`is_text` says that the property holds text. `unit` is None where it is not known."""
    if ref.key in _DATA_SHEET_UNITS:
        return _data_sheet_box(ref, unit)
    is_tiny = unit == "" and 0 < getattr(ref.field.kind, "least", 0) < 1e-4
    has_signs = unit == "" and isinstance(ref.field.kind, SheetNumber)  # a spin box would read 50:1 as 501
    if (
        unit is None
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


def _data_sheet_box(ref: FieldRef, unit: str | None) -> QtWidgets.QWidget:
    """A bare number is in the unit that stands beside the box."""
    name, value = _DATA_SHEET_UNITS[ref.key], ref.value
    text = value.text if isinstance(value, Unset) else f"{value / read_unit(name).factor:.12g}"
    box = shrinkable(ref.named(QtWidgets.QLineEdit(text)))

    def take(text: str) -> None:
        is_bare = not any(map(str.isalpha, text.lower().replace("e", "")))
        ref.put(parsed(f"{text} {name}" if is_bare else text, unit, ref.label))

    box.textEdited.connect(take)
    ref.panel.lock_if_bound(box)
    return beside(box, QtWidgets.QLabel(name))


def _written_box(ref: FieldRef, unit: str | None, suffix: str) -> QtWidgets.QWidget:
    value = ref.value
    box = shrinkable(ref.named(QtWidgets.QLineEdit(), suffix))
    box.setText(value.text if isinstance(value, Unset) else f"{value:.12g}")
    box.textEdited.connect(lambda text: ref.put(parsed(text, unit, ref.label)))
    ref.panel.lock_if_bound(box)
    return beside(box, QtWidgets.QLabel(unit)) if unit else box
