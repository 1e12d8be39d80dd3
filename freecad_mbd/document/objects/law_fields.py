"""Fields for what users write as text: laws, conditions, and numbers whose unit depends on a joint."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from ...errors import InputError, prefixed
from ...model.laws import Moves, Table, as_expression
from ...model.laws.channel_variables import is_channel
from ...model.parameters import Several
from ..session import App
from . import links
from .composites import RecordField
from .fields import ChoiceField, Context, TextField
from .sheets import LinkedTable, read_sheet

FORMULA, MOVES, TABLE, SPREADSHEET = FORMS = ("Formula", "Moves", "Table", "Spreadsheet")


def smooth_default_tables(obj: App.DocumentObject) -> None:
    """Version 1 stored "spline" for every table left at its default, which is now "smooth"."""
    for name in obj.PropertiesList:
        if name.endswith("Interpolation") and getattr(obj, name) == "spline":
            setattr(obj, name, ["smooth"])  # declaring the object adds the other choices


class FormulaField(TextField):
    """A number or a formula."""

    def format(self, value: Any) -> str:
        return value if isinstance(value, str) else repr(value)

    def parse(self, text: str, context: Context) -> Any:
        try:
            return float(text)
        except ValueError:
            return text


class VariableField(ChoiceField):
    """A table's variable. A channel is one more entry of the enumeration, for as long as it is chosen."""

    def options(self, obj: App.DocumentObject) -> list[str]:
        chosen = getattr(obj, self.name, None)
        return [*self.kind.options, *([chosen] if chosen and is_channel(chosen) else [])]

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        if value not in obj.getEnumerationsOfProperty(self.name):
            setattr(obj, self.name, [*self.kind.options, value])
        super().write(obj, value, context)


class WrittenNumberField(TextField):
    """Numbers as text, such as "90 deg" or "1e-9". Bare ones are SI; several are parted by semicolons.

    This serves where a unit property cannot: one parameter is an angle on a hinge and a length on a slider.
    """

    def format(self, value: Any) -> str:
        return "; ".join(map(repr, value)) if isinstance(value, tuple) else repr(value)

    def parse(self, text: str, context: Context) -> Any:
        if not isinstance(self.kind, Several):
            only = context.coordinate_units[0] if len(context.coordinate_units) == 1 else None
            return _number(text, _unit_for(self.kind.unit, only))
        entries, declared = text.split(";"), getattr(self.kind.kind, "unit", "")
        pairs = zip_longest(entries, context.coordinate_units[: len(entries)])
        numbers = tuple(_number(entry, _unit_for(declared, unit)) for entry, unit in pairs)
        return numbers[0] if len(numbers) == 1 else numbers


def _unit_for(declared: str, coordinate_unit: str | None) -> str | None:
    """Of a pair such as "rad/s or m/s", whose first is for turning, the unit that fits a coordinate."""
    if " or " not in declared:
        return declared
    turning, sliding = declared.split(" or ")
    return None if coordinate_unit is None else turning if coordinate_unit == "rad" else sliding


def _number(text: str, unit: str | None) -> float:
    with prefixed("It"):
        value = as_expression(text, unit).value
    if value is None:
        raise InputError(f"Give a constant, not '{text.strip()}'.")
    return value


@dataclass(frozen=True)
class LawField(FormulaField):
    """A formula, unless the property `<name>Form` chooses another form, whose properties then appear."""

    forms: Mapping[str, RecordField]

    @property
    def chooser(self) -> str:
        return f"{self.name}Form"

    @property
    def sheet(self) -> str:
        return f"{self.name}Sheet"

    def declare(self, obj: App.DocumentObject) -> None:
        if self.add(obj, self.chooser, "App::PropertyEnumeration", "How the law is given."):
            setattr(obj, self.chooser, list(FORMS))
        super().declare(obj)
        form = getattr(obj, self.chooser)
        if form == SPREADSHEET:
            self.add(obj, self.sheet, links.LINK, "The spreadsheet that holds the table.")
        if form != FORMULA:
            self.forms[form].declare(obj)

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        if callable(value):
            raise InputError(
                "A Python function cannot be saved in a study. Write it as a formula or a table."
            )
        form = {LinkedTable: SPREADSHEET, Table: TABLE, Moves: MOVES}.get(type(value), FORMULA)
        setattr(obj, self.chooser, form)
        super().write(obj, value if form == FORMULA else None, context)
        if form != FORMULA:
            self.declare(obj)
            self.forms[form].write(obj, value.columns if form == SPREADSHEET else value, context)
        if form == SPREADSHEET:
            links.set_links(obj, self.sheet, [value.sheet])

    def read(self, obj: App.DocumentObject, context: Context) -> Any:
        form = getattr(obj, self.chooser)
        if form == FORMULA:
            return super().read(obj, context)
        if form not in self.forms:
            raise InputError(f"{self.chooser} has no value. Set it again.")
        if not self.forms[form].exists(obj):
            raise InputError(f"{self.chooser} is {form}, but nothing is filled in. Set it to {FORMULA}.")
        record = self.forms[form].read(obj, context)
        if form != SPREADSHEET:
            return record
        sheet = links.get_link(obj, self.sheet)
        if sheet is None:
            raise InputError(f"{self.sheet} is empty. Choose a spreadsheet.")
        return read_sheet(sheet, record)

    def properties(self, obj: App.DocumentObject) -> Iterator[str]:
        yield from (self.name, self.chooser, self.sheet)
        for field in self.forms.values():
            yield from field.properties(obj)

    def edited(self, obj: App.DocumentObject, name: str) -> None:
        if name == self.name and getattr(obj, name).strip():
            setattr(obj, self.chooser, FORMULA)
        for field in self.forms.values():
            field.edited(obj, name)
