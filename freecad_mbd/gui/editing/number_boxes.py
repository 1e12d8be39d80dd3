"""Boxes for numbers, in the user's units."""

from __future__ import annotations

from typing import Any

import FreeCADGui
from PySide import QtWidgets

from ..services.field_values import Unset
from ..widgets.controls import Place, beside, shrinkable
from .bindings import Box
from .quantity_box import QuantityBox
from .unit_input import is_well_shown, parsed

_LARGEST = 1e12


def number_box(
    place: Place, unit: str | None, suffix: str = "", binds: bool = True, is_text: bool = False
) -> Any:
    """`is_text` says that the property holds text. `unit` is None where it is not known."""
    is_tiny = unit == "" and 0 < getattr(place.field.kind, "least", 0) < 1e-4
    if unit is None or is_tiny or isinstance(place.value, Unset) or (unit and not is_well_shown(unit)):
        return _written_box(place, unit, suffix)
    box = shrinkable(place.named(QuantityBox(place, unit).widget if unit else _plain_box(place), suffix))
    if binds:

        def put(value: float) -> None:
            place.holder[place.index] = value

        place.panel.bindings.offer(box.objectName(), Box(box, unit, is_text, lambda: place.value, put))
    return box


def _plain_box(place: Place) -> Any:
    """Unlike a quantity box, this has the places that a friction coefficient needs."""
    box = FreeCADGui.UiLoader().createWidget("Gui::DoubleSpinBox")
    kind = place.field.kind
    box.setDecimals(next((n for n in range(4, 12) if round(place.value, n) == place.value), 12))
    box.setRange(max(min(getattr(kind, "least", -_LARGEST), place.value), -_LARGEST), _LARGEST)
    box.setSingleStep(1 if getattr(kind, "least", 0) >= 1 else 0.05)
    box.setValue(place.value)
    box.valueChanged.connect(lambda value: place.put(value))
    return box


def _written_box(place: Place, unit: str | None, suffix: str) -> Any:
    value = place.value
    box = shrinkable(place.named(QtWidgets.QLineEdit(), suffix))
    box.setText(value.text if isinstance(value, Unset) else f"{value:.12g}")
    box.textEdited.connect(lambda text: place.put(parsed(text, unit, place.label)))
    place.panel.leave_to_expression(box)
    return beside(box, QtWidgets.QLabel(unit)) if unit else box
