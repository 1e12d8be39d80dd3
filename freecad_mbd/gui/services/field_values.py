"""What a panel edits: a tree of plain values, which need not be right yet.

It has the shape of a model file, in SI and world axes, except that a tensor is in its part's axes.
A record is a dictionary, a required value that is not there yet is UNSET, and a law that follows a
spreadsheet is a dictionary with the key "sheet".
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from dataclasses import MISSING, dataclass, replace
from typing import Any

import FreeCAD
import numpy as np
from numpy.typing import ArrayLike

from ...document.objects import fields as plain
from ...document.objects import links
from ...document.objects.composites import OptionalField, RecordField, SlotsField, TupleField
from ...document.objects.fields import Context, Field
from ...document.objects.law_fields import FORMULA, SPREADSHEET, LawField
from ...document.objects.pick_fields import AttachedField
from ...document.objects.sheets import linked_table
from ...document.study.attachment_plan import lost_picks
from ...errors import InputError
from ...model.curves import Curve
from ...model.parameters import BodyName, JointName, Number, Record
from ...spatial import Array
from .field_labels import label_of

translate = FreeCAD.Qt.translate


@dataclass(frozen=True)
class Unset:
    """`text` is what was typed, and `problem` why it is not a value."""

    text: str = ""
    problem: str = ""


UNSET = Unset()
Values = dict[str, Any]  # of a record, by the names of its parameters


def default_value(field: Field) -> Any:
    """The value of a field in a new object."""
    if isinstance(field, RecordField):
        return {key: default_value(member) for key, member in field.fields.items()}
    if isinstance(field, SlotsField):
        return []
    if isinstance(field, TupleField):
        return [default_value(item) for item in field.items]
    if field.default is not MISSING:
        return unpacked(field.default)
    if isinstance(field, plain.VectorField):
        return np.zeros((3, 3)).tolist() if isinstance(field, plain.TensorField) else [0.0] * 3
    if isinstance(field, plain.ChoiceField):
        return field.kind.options[0]
    return 0.0 if isinstance(field, plain.NumberField | LawField) else UNSET


def initial_optional(field: OptionalField) -> Any:
    """The first value of something optional."""
    inner = field.inner
    return 0.0 if isinstance(inner.kind, Number) else default_value(replace(inner, default=MISSING))


def unpacked(value: Any) -> Any:
    if isinstance(value, Record) and not isinstance(value, Curve):  # curves are not edited
        return {item.name: unpacked(getattr(value, item.name)) for item in dataclasses.fields(value)}
    if isinstance(value, np.ndarray):
        return value.tolist()
    return [unpacked(item) for item in value] if isinstance(value, tuple | list) else value


def stored_values(
    fields: RecordField, obj: FreeCAD.DocumentObject, context: Context, keys: Iterable[str] | None = None
) -> Values:
    """The values of a saved object. Unlike reading it, this also works on one that is broken."""
    carriers = [next(iter(links.remaining(obj, item.name)), None) for item in references(fields, BodyName)]
    follows = "follows" in fields.fields and getattr(obj, fields.fields["follows"].name, False)
    context = replace(context, carriers=tuple(carriers) or context.carriers, follows=follows)
    if keys is None:
        for item in references(fields, JointName):
            for target in links.remaining(obj, item.name):
                context = replace(context, joint=context.scene.joint(target))
    if context.joint is not None:
        units = context.joint.coordinates
        freedom = getattr(obj, fields.fields["freedom"].name, "") if "freedom" in fields.fields else ""
        context = replace(
            context, coordinate_units=(units[freedom],) if freedom in units else (*units.values(),)
        )
    values = {
        key: _stored(field, obj, context)
        for key, field in fields.fields.items()
        if keys is None or key in keys
    }
    return _followed(fields, obj, context, values) if isinstance(fields, AttachedField) else values


def _followed(fields: AttachedField, obj: FreeCAD.DocumentObject, context: Context, values: Values) -> Values:
    """The values where their picks are now. A point or a direction whose pick is lost is missing."""
    followed = {key: value for key, value in values.items() if value != UNSET}
    try:
        fields.follow(obj, context, followed)
    except InputError as error:
        lost = {key for keys in lost_picks(context.scene, obj).values() for key in keys}
        for key, attachable in fields.attachables.items():
            if key in lost and not attachable.is_vector and attachable.get(values) is not None:
                attachable.put(values, UNSET)
        if "other" in values and lost.isdisjoint(fields.attachables):
            values["other"] = Unset(problem=f"'{obj.Label}' {error}.")
        return values
    return values | {key: unpacked(value) for key, value in followed.items()}


def _stored(field: Field, obj: FreeCAD.DocumentObject, context: Context) -> Any:
    if not field.exists(obj):
        return default_value(field)
    match field:
        case RecordField():
            return stored_values(field, obj, context)
        case OptionalField():
            return _stored(field.inner, obj, context) if field.is_used(obj) else None
        case TupleField():
            return [_stored(item, obj, context) for item in field.items]
        case SlotsField():
            return [_stored(slot, obj, context) for slot in field.slots(obj) if slot.is_used(obj)]
        case LawField() if (form := getattr(obj, field.chooser)) != FORMULA:
            values = _stored(field.forms[form], obj, context)
            return values | ({"sheet": getattr(obj, field.sheet, None)} if form == SPREADSHEET else {})
        case plain.TensorField():
            context = replace(context, carriers=())
    try:
        return unpacked(field.read(obj, context))
    except InputError as error:
        is_text = isinstance(field, plain.TextField)
        return Unset(getattr(obj, field.name), str(error)) if is_text else UNSET


def references(fields: RecordField, kind: type) -> list[Field]:
    items = (item for field in fields.fields.values() for item in getattr(field, "items", [field]))
    return [item for item in items if isinstance(item.kind, kind) and not isinstance(item, OptionalField)]


def resolved(field: Field, value: Any, key: str = "") -> Any:
    """The value as a Record takes it. Raises InputError if something is missing or wrong."""
    if isinstance(value, Unset):
        missing = translate("Multibody", "{} is still missing.").format(label_of(field, key))
        raise InputError(value.problem or missing)
    if value is None:
        return None
    match field:
        case OptionalField():
            return resolved(field.inner, value, key)
        case RecordField():
            return field.record(**resolved_values(field, value))
        case TupleField():
            return tuple(resolved(item, entry, key) for item, entry in zip(field.items, value, strict=True))
        case SlotsField():
            items = tuple(resolved(field.slot(n), entry, key) for n, entry in enumerate(value, 1))
            return items if len(items) > 1 or not field.may_be_one else items[0] if items else None
        case LawField() if isinstance(value, dict):
            form = form_of(value)
            if form != SPREADSHEET:
                return resolved(field.forms[form], value, key)
            if value["sheet"] is None:
                raise InputError(translate("Multibody", "Choose a spreadsheet."))
            return linked_table(value["sheet"], **resolved(field.forms[form], value, key).to_json())
    if isinstance(value, list):
        return tuple(resolved(field, entry, key) for entry in value)
    return value


def resolved_values(fields: RecordField, values: Values) -> Values:
    return {key: resolved(field, values[key], key) for key, field in fields.fields.items() if key in values}


def tensor_in_world(entries: ArrayLike, rotation: Array) -> Array:
    """From a panel's upper triangle, in the axes of a part that is turned so."""
    upper = np.triu(entries)
    return rotation @ (upper + np.triu(upper, 1).T) @ rotation.T


def form_of(law: Values) -> str:
    return SPREADSHEET if "sheet" in law else "Moves" if "segments" in law else "Table"


def copied(value: Any) -> Any:
    """A deep copy that shares document objects."""
    if isinstance(value, dict):
        return {key: copied(item) for key, item in value.items()}
    return [copied(item) for item in value] if isinstance(value, list) else value
