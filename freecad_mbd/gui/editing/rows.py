"""The rows of a panel, chosen by the kinds of a record's fields, so that a new type needs no code here."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import FreeCAD
from PySide import QtWidgets

from ...document.objects import fields as plain
from ...document.objects.composites import OptionalField, RecordField, SlotsField, TupleField
from ...document.objects.fields import Context
from ...document.objects.law_fields import LawField, WrittenNumberField
from ...errors import InputError
from ...model.parameters import Several
from ..services.field_labels import is_advanced, words
from ..services.field_values import UNSET, Unset, starting, unpacked
from ..widgets.controls import Place, Rows, combo, fold, shrinkable
from . import pick_rows
from .law_rows import law_rows
from .number_boxes import number_box

translate = FreeCAD.Qt.translate

_TENSOR = {"XX": (0, 0), "YY": (1, 1), "ZZ": (2, 2), "XY": (0, 1), "XZ": (0, 2), "YZ": (1, 2)}


def record_rows(
    rows: Rows,
    place: Place,
    common: Iterable[str] | None = None,
    leave_out: Iterable[str] = (),
    more: Callable[[Rows], None] | None = None,
) -> None:
    """A record's common fields, and then a fold with the others and with what `more` adds."""
    fields, values, record = place.field.fields, place.value, place.field.record
    keys = [key for key in fields if key not in leave_out]
    keys.sort(key=lambda key: _rank(fields[key], key))
    first = [key for key in keys if not is_advanced(record, key)] if common is None else list(common)
    coordinates = place.panel.coordinates
    if "freedom" in fields and (len(coordinates) > 1 or (coordinates and values["freedom"])):
        if values["freedom"] not in coordinates:
            values["freedom"] = next(iter(coordinates))
        place = replace(place, coordinate=coordinates[values["freedom"]])
    folded = Rows()
    for key in [*first, *(key for key in keys if key not in first)]:
        member = replace(place.entry(key, fields[key]), key=key, record=record)
        add_rows(rows if key in first else folded, member)
    if more:
        more(folded)
    if not folded.is_empty:
        # What has been given is not hidden, unless a command has asked for one setting only.
        given = [key for key in keys if key not in first and _is_given(fields[key], values[key], key)]
        is_open = bool(given) and place.panel.obj is not None and (common is None or len(first) > 2)
        text = translate("Multibody", "Advanced")
        if place.field.name:
            text = translate("Multibody", "{} Options").format(words(record.noun.split()[-1]))
        rows.add(fold(place.panel, f"{place.field.name}More", text, folded, is_open))
        rows.add(folded)


def _rank(field: Any, key: str) -> int:
    """What a record is about comes first, then where it is, and options last."""
    item = getattr(field, "items", [field])[0]
    if isinstance(item, plain.ReferenceField):
        return 0
    if key == "freedom" or isinstance(item, plain.PlaceField):
        return 1
    return 4 if key == "switch" else 3 if isinstance(item, plain.FlagField) else 2


def _is_given(field: Any, value: Any, key: str) -> bool:
    return value != starting(field) and starting(field) is not UNSET and not key.endswith("unit")


def add_rows(rows: Rows, place: Place, label: Any = None) -> None:
    """`label` is a widget that stands in place of the field's name."""
    field, name = place.field, label or place.label
    match field:
        case OptionalField():
            _optional_rows(rows, place)
        case WrittenNumberField() if field.default is None and label is None:  # its text is just left empty
            optional = OptionalField(field.name, field.kind, field.help, None, field.group, field)
            _optional_rows(rows, replace(place, field=optional))
        case SlotsField():
            _slot_rows(rows, place)
        case RecordField():
            inner = Rows(indented=True)
            record_rows(inner, place)
            rows.add(label or QtWidgets.QLabel(name))
            rows.add(inner)
        case TupleField():
            for index, item in enumerate(field.items):
                add_rows(rows, place.entry(index, item))
        case LawField():
            law_rows(rows, place, record_rows)
        case plain.ReferenceField():
            rows.add(name, pick_rows.reference_box(place))
        case plain.PlaceField():
            pick_rows.place_rows(rows, place, name)
        case plain.TensorField():
            _tensor_rows(rows, place, name)
        case plain.VectorField():
            pick_rows.vector_rows(rows, place, name)
        case plain.FlagField():
            box = place.named(QtWidgets.QCheckBox(name, checked=place.value))
            box.toggled.connect(lambda is_on: place.put(is_on))  # Qt would not keep `place` alive
            rows.add(box)
        case plain.ChoiceField():
            options = [(words(option), option) for option in field.kind.options]
            rows.add(name, place.named(combo(options, place.value, place.put)))
        case plain.NumberField():
            rows.add(name, number_box(place, field.kind.unit))
        case WrittenNumberField() if not isinstance(field.kind, Several) or _is_one_number(place):
            declared = getattr(field.kind, "kind", field.kind).unit
            rows.add(name, number_box(place, place.unit(declared), is_text=True))
        case plain.TextField() if place.key == "freedom":
            if len(place.panel.coordinates) > 1:
                options = [(words(option), option) for option in place.panel.coordinates]
                rows.add(name, place.named(combo(options, place.value, place.reshape)))
        case plain.TextField():
            rows.add(name, _text_box(place))


def _is_one_number(place: Place) -> bool:
    return len(place.panel.coordinates) == 1 and not isinstance(place.value, list)


def _optional_rows(rows: Rows, place: Place, toggle: Callable[[bool], None] | None = None) -> None:
    field, remembered = place.field, place.panel.remembered
    is_used = place.value is not None
    box = place.named(QtWidgets.QCheckBox(place.label, checked=is_used))
    box.setObjectName(field.flag)

    def switch(is_on: bool) -> None:
        if not is_on:
            remembered[field.name] = place.value
        place.reshape((remembered.get(field.name) or place.panel.first_value(place)) if is_on else None)

    box.toggled.connect(toggle or switch)
    if is_used:
        add_rows(rows, replace(place, field=field.inner), box)
    else:
        rows.add(box)


def _slot_rows(rows: Rows, place: Place) -> None:
    """Each record in use, and an empty slot while the joint has a freedom to spare."""
    used = place.value
    most = max(len(place.panel.coordinates), 1) if place.field.may_be_one else len(used)
    for index in range(max(len(used), min(len(used) + 1, most))):
        slot = replace(place, field=place.field.slot(index + 1), holder=[*used, None], index=index)

        def toggle(is_on: bool, slot: Place = slot) -> None:
            if not is_on:
                place.reshape([item for n, item in enumerate(used) if n != slot.index])
                return
            taken = {item.get("freedom") for item in used}
            spare = [name for name in place.panel.coordinates if name not in taken]
            coordinate = place.panel.coordinates[spare[0]] if spare else None
            value = place.panel.first_value(replace(slot, coordinate=coordinate))
            if "freedom" in value and len(place.panel.coordinates) > 1 and spare:
                value["freedom"] = spare[0]
            place.reshape([*used, value])

        _optional_rows(rows, slot, toggle)


def _tensor_rows(rows: Rows, place: Place, label: Any) -> None:
    inner = Rows(indented=True)
    for suffix, (row, column) in _TENSOR.items():  # the panel mirrors the upper triangle
        inner.add(suffix, number_box(place.entry(row).entry(column), place.field.kind.unit, suffix))
    rows.add(label)
    rows.add(inner)


def _text_box(place: Place) -> Any:
    field, value = place.field, place.value
    box = shrinkable(place.named(QtWidgets.QLineEdit()))
    if isinstance(value, Unset):
        box.setText(value.text)
    elif value is not None:
        box.setText(field.format(tuple(value) if isinstance(value, list) else value))
    box.setCursorPosition(0)
    if place.record.noun == "switch":
        box.setPlaceholderText(translate("Multibody", "a time or a condition"))

    def take(text: str) -> None:
        context = Context(coordinate_units=tuple(place.panel.coordinates.values()))
        try:
            place.put(unpacked(field.parse(text, context)) if text.strip() else starting(field))
        except InputError as error:
            place.put(Unset(text, f"{place.label}: {error}"))

    box.textEdited.connect(take)
    place.panel.leave_to_expression(box)
    return box
