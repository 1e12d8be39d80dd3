"""The rows of a panel, chosen by the kinds of a record's fields, so that a new type needs no code here."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

import FreeCAD
from PySide import QtWidgets

from ...document.objects import fields as plain
from ...document.objects.composites import OptionalField, RecordField, SlotsField, TupleField
from ...document.objects.fields import Context, Field
from ...document.objects.law_fields import LawField, WrittenNumberField
from ...errors import InputError
from ...model import Gearbox
from ...model.parameters import Several
from ..services.field_labels import is_advanced, words
from ..services.field_values import UNSET, Unset, default_value, unpacked
from ..widgets.controls import Rows, shrinkable, value_combo
from . import pick_rows
from .edit_panel import FieldRef
from .initial_values import first_value
from .law_rows import law_rows
from .number_boxes import number_box

translate = FreeCAD.Qt.translate

_TENSOR = {"XX": (0, 0), "YY": (1, 1), "ZZ": (2, 2), "XY": (0, 1), "XZ": (0, 2), "YZ": (1, 2)}


def record_rows(
    rows: Rows,
    ref: FieldRef,
    common: Iterable[str] | None = None,
    leave_out: Iterable[str] = (),
    more: Callable[[Rows], None] | None = None,
) -> None:
    """A record's common fields, and then a fold with the others and with what `more` adds."""
    fields, values, record = ref.field.fields, ref.value, ref.field.record
    keys = [key for key in fields if key not in leave_out]
    if record is Gearbox and ref.coordinate == "rad" and values["lead"] is None:
        keys.remove("lead")
    keys.sort(key=lambda key: _rank(fields[key], key))
    first = [key for key in keys if not is_advanced(record, key)] if common is None else list(common)
    coordinates = ref.panel.coordinates
    if "freedom" in fields and (len(coordinates) > 1 or (coordinates and values["freedom"])):
        if values["freedom"] not in coordinates:
            values["freedom"] = next(iter(coordinates))
        ref = replace(ref, coordinate=coordinates[values["freedom"]])
    folded = Rows()
    for key in [*first, *(key for key in keys if key not in first)]:
        member = replace(ref.entry(key, fields[key]), key=key, record=record)
        add_rows(rows if key in first else folded, member)
    if more:
        more(folded)
    if not folded.is_empty:
        # What has been given is not hidden, unless a command has asked for one setting only.
        given = [key for key in keys if key not in first and _is_given(fields[key], values[key], key)]
        is_open = bool(given) and ref.panel.obj is not None and (common is None or len(first) > 2)
        text = translate("Multibody", "Advanced")
        if ref.field.name:
            text = translate("Multibody", "{} Options").format(words(record.noun.split()[-1]))
        rows.add(ref.panel.fold_button(f"{ref.field.name}More", text, folded, is_open))
        rows.add(folded)


def _rank(field: Field, key: str) -> int:
    """What a record is about comes first, then where it is, and options last."""
    item = getattr(field, "items", [field])[0]
    if isinstance(item, plain.ReferenceField):
        return 0
    if key == "freedom" or isinstance(item, plain.PlaceField):
        return 1
    return 4 if key == "switch" else 3 if isinstance(item, plain.FlagField) else 2


def _is_given(field: Field, value: object, key: str) -> bool:
    return value != default_value(field) and default_value(field) is not UNSET and not key.endswith("unit")


def add_rows(rows: Rows, ref: FieldRef, label: QtWidgets.QWidget | None = None) -> None:
    """`label` is a widget that stands in place of the field's name."""
    field, name = ref.field, label or ref.label
    match field:
        case OptionalField():
            _optional_rows(rows, ref)
        case WrittenNumberField() if field.default is None and label is None:  # its text is just left empty
            optional = OptionalField(field.name, field.kind, field.help, None, field.group, field)
            _optional_rows(rows, replace(ref, field=optional))
        case SlotsField():
            _slot_rows(rows, ref)
        case RecordField():
            inner = Rows(indented=True)
            record_rows(inner, ref)
            rows.add(label or QtWidgets.QLabel(name))
            rows.add(inner)
        case TupleField():
            for index, item in enumerate(field.items):
                add_rows(rows, ref.entry(index, item))
        case LawField():
            law_rows(rows, ref, record_rows)
        case plain.ReferenceField():
            rows.add(name, pick_rows.reference_box(ref))
        case plain.PlaceField():
            pick_rows.point_rows(rows, ref, name)
        case plain.TensorField():
            _tensor_rows(rows, ref, name)
        case plain.VectorField():
            pick_rows.vector_rows(rows, ref, name)
        case plain.FlagField():
            box = ref.named(QtWidgets.QCheckBox(name, checked=ref.value))
            box.toggled.connect(lambda is_on: ref.put(is_on))  # Qt would not keep `ref` alive
            rows.add(box)
        case plain.ChoiceField():
            options = [(words(option), option) for option in field.kind.options]
            rows.add(name, ref.named(value_combo(options, ref.value, ref.put)))
        case plain.CountField():
            count = ref.named(QtWidgets.QSpinBox(minimum=field.kind.least, maximum=field.kind.most))
            count.setValue(ref.value)
            count.valueChanged.connect(lambda value: ref.put(value))
            rows.add(name, shrinkable(count))
        case plain.NumberField():
            rows.add(name, number_box(ref, field.kind.unit))
        case WrittenNumberField() if not isinstance(field.kind, Several) or _is_one_number(ref):
            declared = getattr(field.kind, "kind", field.kind).unit
            rows.add(name, number_box(ref, ref.unit(declared), is_text=True))
        case plain.TextField() if ref.key == "freedom":
            if len(ref.panel.coordinates) > 1:
                options = [(words(option), option) for option in ref.panel.coordinates]
                rows.add(name, ref.named(value_combo(options, ref.value, ref.put_and_rebuild)))
        case plain.TextField():
            rows.add(name, _text_box(ref))


def _is_one_number(ref: FieldRef) -> bool:
    return len(ref.panel.coordinates) == 1 and not isinstance(ref.value, list)


def _optional_rows(rows: Rows, ref: FieldRef, toggle: Callable[[bool], None] | None = None) -> None:
    field, remembered = ref.field, ref.panel.remembered
    is_used = ref.value is not None
    box = ref.named(QtWidgets.QCheckBox(ref.label, checked=is_used))
    box.setObjectName(field.flag)

    def switch(is_on: bool) -> None:
        if not is_on:
            remembered[field.name] = ref.value
        ref.put_and_rebuild((remembered.get(field.name) or first_value(ref)) if is_on else None)

    box.toggled.connect(toggle or switch)
    if is_used:
        add_rows(rows, replace(ref, field=field.inner), box)
    else:
        rows.add(box)


def _slot_rows(rows: Rows, ref: FieldRef) -> None:
    """Each record in use, and an empty slot while the joint has a freedom to spare."""
    used = ref.value
    most = max(len(ref.panel.coordinates), 1) if ref.field.may_be_one else len(used)
    for index in range(max(len(used), min(len(used) + 1, most))):
        slot = replace(ref, field=ref.field.slot(index + 1), holder=[*used, None], index=index)

        def toggle(is_on: bool, slot: FieldRef = slot) -> None:
            if not is_on:
                ref.put_and_rebuild([item for n, item in enumerate(used) if n != slot.index])
                return
            taken = {item.get("freedom") for item in used}
            spare = [name for name in ref.panel.coordinates if name not in taken]
            coordinate = ref.panel.coordinates[spare[0]] if spare else None
            value = first_value(replace(slot, coordinate=coordinate))
            if "freedom" in value and len(ref.panel.coordinates) > 1 and spare:
                value["freedom"] = spare[0]
            ref.put_and_rebuild([*used, value])

        _optional_rows(rows, slot, toggle)


def _tensor_rows(rows: Rows, ref: FieldRef, label: str | QtWidgets.QWidget) -> None:
    inner = Rows(indented=True)
    for suffix, (row, column) in _TENSOR.items():  # the panel mirrors the upper triangle
        inner.add(suffix, number_box(ref.entry(row).entry(column), ref.field.kind.unit, suffix))
    rows.add(QtWidgets.QLabel(label) if isinstance(label, str) else label)
    rows.add(inner)


def _text_box(ref: FieldRef) -> QtWidgets.QLineEdit:
    field, value = ref.field, ref.value
    box = shrinkable(ref.named(QtWidgets.QLineEdit()))
    if isinstance(value, Unset):
        box.setText(value.text)
    elif value is not None:
        box.setText(field.format(tuple(value) if isinstance(value, list) else value))
    box.setCursorPosition(0)
    if ref.record.noun == "switch":
        box.setPlaceholderText(translate("Multibody", "a time or a condition"))

    def take(text: str) -> None:
        context = Context(coordinate_units=tuple(ref.panel.coordinates.values()))
        try:
            ref.put(unpacked(field.parse(text, context)) if text.strip() else default_value(field))
        except InputError as error:
            ref.put(Unset(text, f"{ref.label}: {error}"))

    box.textEdited.connect(take)
    ref.panel.lock_if_bound(box)
    return box
