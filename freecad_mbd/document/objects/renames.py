"""Keeps the laws, conditions and experiments that name an object in step with its label."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from ...errors import InputError
from ...model.laws.channel_variables import without_quotes
from ...model.parameters import GROUND
from ...sweeps.parameter_paths import quoted_name
from ...units.tokens import with_names_changed
from ..session import App
from . import links
from .catalogue import STUDY, children, marker_of, type_of
from .composites import OptionalField, RecordField, SlotsField
from .experiment_settings import RECORDS
from .fields import Context, Field, TextField, TextListField
from .law_fields import FormulaField, LawField, VariableField
from .linear_settings import LINEAR_MODEL
from .purposes import TARGETS, keep_label

_NO_OBJECTS = GROUND, "energy", "gravity"  # these name channels or paths, whatever has such a label
_OF_POINT = re.compile(r"[va]?[xyz]|speed|point\.[xyz]")


@dataclass(frozen=True)
class _Rename:
    old: str
    new: str
    is_shared: bool  # a probe had the label of another object, which keeps the channels that it did not hide

    def _takes(self, quantity: str) -> bool:
        return not self.is_shared or bool(_OF_POINT.fullmatch(quantity))

    def of_channel(self, channel: str, is_quoted: bool = True) -> str:
        plain = without_quotes(channel)
        quantity = plain.removeprefix(f"{self.old}.")
        is_longer_label = channel[:1] in "'\"" and not channel[1:].startswith(self.old + channel[:1])
        if quantity == plain or is_longer_label or not self._takes(quantity):
            return channel
        return f"{quoted_name(self.new) if is_quoted else self.new}.{quantity}"

    def of_name(self, text: str) -> str:
        """Of an object or of a channel."""
        return self.new if text == self.old and not self.is_shared else self.of_channel(text, is_quoted=False)

    def of_formula(self, text: str) -> str:
        return with_names_changed(text, self.of_channel)

    def of_plan(self, key: str, text: str) -> str:
        if key in ("probe", "driver"):
            return self.new if text == self.old and (key == "probe" or not self.is_shared) else text
        if key in ("vary", "curves"):  # their labels need no quotes
            path, *values = text.partition("=")
            return "".join([self.of_channel(path, is_quoted=key == "vary"), *values])
        return self.of_formula(text)


def _fields_within(field: Field, obj: App.DocumentObject) -> Iterator[Field]:
    if field.exists(obj):
        yield field
        inner: list[Field] = []
        if isinstance(field, OptionalField):
            inner = [field.inner]
        elif isinstance(field, SlotsField):
            inner = [*field.slots(obj)]
        elif isinstance(field, RecordField):
            inner = [*field.fields.values()]
        elif isinstance(field, LawField):
            inner = [*field.forms.values()]
        for member in inner:
            yield from _fields_within(member, obj)


def _rewrite(obj: App.DocumentObject, rename: _Rename) -> None:
    record = type_of(obj).fields
    if marker_of(obj) in RECORDS:
        for key, field in record.fields.items():
            if isinstance(field, TextListField):
                _update(obj, field, [rename.of_plan(key, text) for text in getattr(obj, field.name)])
            elif isinstance(field, TextField):
                _update(obj, field, rename.of_plan(key, getattr(obj, field.name)))
        return
    if marker_of(obj) == LINEAR_MODEL:
        for field in (record.fields["inputs"], record.fields["outputs"]):
            _update(obj, field, [rename.of_name(text) for text in getattr(obj, field.name)])
        return
    for member in record.fields.values():
        for field in _fields_within(member, obj):
            if isinstance(field, FormulaField):
                _update(obj, field, rename.of_formula(getattr(obj, field.name)))
            elif isinstance(field, VariableField) and (chosen := getattr(obj, field.name)):
                channel = rename.of_channel(chosen, is_quoted=False)
                if channel != chosen:
                    field.write(obj, channel, Context())


def _update(obj: App.DocumentObject, field: Field, value: str | list[str]) -> None:
    if getattr(obj, field.name) != value:
        setattr(obj, field.name, value)


def follow_rename(renamed: App.DocumentObject, old: str) -> None:
    """Write an object's new label in its document's studies. A name that may mean another is left."""
    document, new = renamed.Document, renamed.Label
    if old in (new, *_NO_OBJECTS) or not old or renamed.TypeId.startswith("Fem::"):
        return
    if marker_of(renamed) and not renamed.InList:  # it is in no study yet
        return
    for study in document.findObjects("App::DocumentObjectGroupPython"):
        if marker_of(study) != STUDY:
            continue
        own = list(children(study))
        if marker_of(renamed) and renamed not in own:
            continue
        for obj in own:
            if marker_of(obj) in TARGETS and renamed in links.remaining(obj, TARGETS[marker_of(obj)]):
                with suppress(InputError):
                    keep_label(obj)
        had_namesake, has_namesake = (
            any(o != renamed and (o in own or not marker_of(o)) for o in document.getObjectsByLabel(label))
            for label in (old, new)
        )
        if has_namesake or (had_namesake and marker_of(renamed) != "Probe"):
            continue
        is_writable = new not in _NO_OBJECTS and not {"'", '"'} <= set(new)
        for obj in own:
            with suppress(InputError):  # an object from a newer version is left as it is
                _rewrite(obj, _Rename(old, new if is_writable else renamed.Name, had_namesake))
