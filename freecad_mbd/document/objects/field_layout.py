"""Chooses the fields of a Record from its declared parameters, so that a new type needs no code here."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import MISSING
from functools import cache
from typing import Any

from ...model import Collision, PathDrive, SolidContact
from ...model import parameters as kinds
from ...model.cables import Cable
from ...model.contacts import Contact
from ...model.curves import Curve
from ...model.flexible import Count
from ...model.joints import Friction
from ...model.laws import Condition, ForceLaw, LawKind, Moves, Segment, Table
from ...model.laws.table import OptionOrChannel
from ...model.parameters import Record, parameters
from ..measuring.outlines import TRACED
from . import fields
from .clash_settings import PartPair
from .composites import OptionalField, RecordField, SlotsField, TupleField
from .curve_fields import CurveField, TracedField
from .fields import Field
from .law_fields import MOVES, SPREADSHEET, TABLE, FormulaField, LawField, VariableField, WrittenNumberField
from .part_fields import PART_LISTS, PART_PAIRS, PartListField, PartPairsField
from .path_fields import PATH_FIELDS
from .pick_fields import AttachedField
from .route_fields import CableField
from .seat_fields import SeatsField
from .settings import FLEXIBLE_SETTINGS, TRANSMISSION_SETTINGS, BodySettings, JointSettings, SeatFaces
from .sheets import SheetColumns

# The label gives the name and the internal name the alias; only drawn joints are made from constraints.
NOT_STORED = frozenset({"name", "alias", "made_from"})
_SINGULAR = {"Bodies": "Body", "Points": "Point", "Segments": "Segment"}
_TINY = 1e-9  # a number whose positive lower bound is below this is a tolerance


def record_field(
    record: type[Record], group: str, prefix: str = "", only: Collection[str] | None = None
) -> RecordField:
    """The fields of a record. A parameter `rest_length` becomes the property `<prefix>RestLength`."""
    declared = parameters(record)
    members: dict[str, Field] = {}
    is_of_solids = record in (Collision, SolidContact)
    for key, parameter in declared.items():
        if key in NOT_STORED or (only is not None and key not in only):
            continue
        name = prefix + key.title().replace("_", "")
        kind = parameter.kind
        if record is Segment and key == "travel":  # it is in the unit that its Moves name
            kind = kinds.Number()
        help = parameter.help + (" The vector is then in the part's own axes." if key == "follows" else "")
        section = name if not prefix and _holds_records(kind) and not _holds_curves(kind) else group
        if record is JointSettings and key in TRANSMISSION_SETTINGS:
            section = "Transmission"
        elif record is BodySettings and key in FLEXIBLE_SETTINGS:
            section = "Flexible"
        members[key] = _field(
            name, kind, help, parameter.default, section, int(key in getattr(record, "on_other", ()))
        )
        if record is PathDrive and key in PATH_FIELDS:
            members[key] = PATH_FIELDS[key](name, kind, help, parameter.default, group)
        elif is_of_solids and key in PART_LISTS:
            members[key] = PartListField(name, kind, help, (), group)
        elif is_of_solids and key == PART_PAIRS:
            slots = _slots_field(name, kinds.Several(kinds.Nested(PartPair)), help, (), name)
            members[key] = PartPairsField(name, kind, help, (), name, slots.slot, False)
        elif key == "friction" and issubclass(
            record, Contact | Collision
        ):  # the rest of a Friction is about joints
            coefficients = record_field(Friction, section, name, only=("static", "kinetic"))
            members[key] = OptionalField(name, kind, help, None, section, coefficients)
    is_placed = not prefix and only is None and issubclass(record, kinds.Element | BodySettings)
    holder = TracedField if record.type in TRACED else AttachedField if is_placed else RecordField
    holder = CableField if record is Cable else RecordField if is_of_solids else holder
    return holder(prefix, None, "", MISSING, group, record, members)


def _holds_records(kind: kinds.Kind) -> bool:
    return isinstance(kind.kind if isinstance(kind, kinds.Several) else kind, kinds.Nested)


def _holds_curves(kind: kinds.Kind) -> bool:
    return getattr(getattr(kind, "kind", kind), "record", None) is Curve


def _field(name: str, kind: kinds.Kind, help: str, default: Any, group: str, carrier: int) -> Field:
    if default is None and isinstance(kind, kinds.BodyName):  # its empty link is the ground
        return OptionalField(name, kind, help, None, group, _plain_field(name, kind, help, MISSING, group, 0))
    field = _plain_field(name, kind, help, default, group, carrier)
    can_be_empty = isinstance(field, fields.TextField | fields.ReferenceField | SlotsField | CurveField)
    if default is None and not can_be_empty:
        return OptionalField(name, kind, help, default, group, field)
    return field


def _plain_field(name: str, kind: kinds.Kind, help: str, default: Any, group: str, carrier: int) -> Field:
    common = name, kind, help, default, group
    match kind:
        case kinds.Number(unit=unit) | kinds.OneOrSeveral(kind=kinds.Number(unit=unit)) if _is_written(kind):
            units = f" Write a unit, or a bare number in {unit}." if unit else ""
            return WrittenNumberField(name, kind, help + units, default, group)
        case kinds.Number():
            return fields.NumberField(*common)
        case Count():
            return fields.CountField(*common)
        case SeatFaces():
            return SeatsField(*common)
        case kinds.Point() | kinds.Direction():
            return fields.PlaceField(*common, carrier)
        case kinds.Vector():
            return fields.VectorField(*common, carrier)
        case kinds.Tensor():
            return fields.TensorField(*common, carrier)
        case kinds.BodyName() | kinds.JointName():
            return fields.ReferenceField(*common)
        case kinds.Text():
            return fields.TextField(*common)
        case kinds.Flag():
            return fields.FlagField(*common)
        case OptionOrChannel():
            return VariableField(*common)
        case kinds.Choice():
            return fields.ChoiceField(*common)
        case Condition():
            return FormulaField(*common)
        case LawKind():
            forms = {MOVES: (Moves, "Moves"), TABLE: (Table, "Table"), SPREADSHEET: (SheetColumns, "Sheet")}
            unused = set() if isinstance(kind, ForceLaw) else {"area"}
            members = {
                f: record_field(r, group, name + s, parameters(r).keys() - unused)
                for f, (r, s) in forms.items()
            }
            return LawField(*common, members)
        case kinds.Nested() | kinds.Several(kind=kinds.Nested()) if _holds_curves(kind):
            return CurveField(*common, carrier)
        case kinds.Nested() if not kind.record.types:
            return record_field(kind.record, group, name)
        case kinds.Several(kind=kinds.Nested(), count=None):
            return _slots_field(*common)
        case kinds.Several(count=int()):
            return _tuple_field(*common)
        case kinds.Several(kind=kinds.Number()):
            return fields.NumberListField(*common)
        case kinds.Several(kind=kinds.Text()):
            return fields.TextListField(*common)
    return fields.JsonField(*common)


def _is_written(kind: Any) -> bool:
    if isinstance(kind, kinds.Several):
        return True
    # The property editor rounds plain numbers to two places, which would turn a tolerance into 0.
    return " or " in kind.unit or (not kind.unit and 0 < kind.least < _TINY)


def _singular(name: str) -> str:
    for plural, singular in _SINGULAR.items():
        if name.endswith(plural):
            return name.removesuffix(plural) + singular
    return name


def _tuple_field(name: str, kind: Any, help: str, default: Any, group: str) -> TupleField:
    defaults = default if isinstance(default, tuple) else (MISSING,) * kind.count
    items = tuple(
        _plain_field(f"{_singular(name)}{index + 1}", kind.kind, help, defaults[index], group, index)
        for index in range(kind.count)
    )
    return TupleField(name, kind, help, default, group, items)


def _slots_field(name: str, kind: Any, help: str, default: Any, group: str) -> SlotsField:
    may_be_one = isinstance(kind, kinds.OneOrSeveral)

    @cache
    def slot(number: int) -> OptionalField:
        stem = name if may_be_one and number == 1 else f"{_singular(name)}{number}"
        return OptionalField(stem, kind.kind, help, None, group, record_field(kind.kind.record, group, stem))

    return SlotsField(name, kind, help, default, group, slot, may_be_one)
