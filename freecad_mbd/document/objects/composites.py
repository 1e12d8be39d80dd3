"""Fields that are made of other fields."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count, takewhile
from typing import Any

from ...errors import InputError
from ...model.parameters import BodyName, JointName, as_tuple
from ..session import App
from . import links
from .fields import Context, Field, ReferenceField


@dataclass(frozen=True)
class OptionalField(Field):
    """A value that may be absent, with a flag that says whether it is used. Editing it sets the flag."""

    inner: Field

    @property
    def flag(self) -> str:
        return f"Use{self.name}"

    def is_used(self, obj: App.DocumentObject) -> bool:
        return getattr(obj, self.flag, False)

    def declare(self, obj: App.DocumentObject) -> None:
        self.add(obj, self.flag, "App::PropertyBool", f"Whether this is given: {self.help}")
        # A whole record appears only once it is used, which keeps the list of properties short.
        if self.is_used(obj) or not isinstance(self.inner, RecordField) or self.inner.exists(obj):
            self.inner.declare(obj)

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        setattr(obj, self.flag, value is not None)
        if value is not None:
            self.inner.declare(obj)
            self.inner.write(obj, value, context)

    def read(self, obj: App.DocumentObject, context: Context) -> Any:
        return self.inner.read(obj, context) if self.is_used(obj) else None

    def properties(self, obj: App.DocumentObject) -> Iterator[str]:
        yield self.flag
        yield from self.inner.properties(obj)

    def edited(self, obj: App.DocumentObject, name: str) -> None:
        if name in self.inner.properties(obj):
            self.inner.edited(obj, name)
            if not name.startswith("Use") or getattr(obj, name):
                setattr(obj, self.flag, True)


@dataclass(frozen=True)
class TupleField(Field):
    """A fixed count of values."""

    items: tuple[Field, ...]

    def declare(self, obj: App.DocumentObject) -> None:
        for item in self.items:
            item.declare(obj)

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        for item, entry in zip(self.items, value, strict=True):
            item.write(obj, entry, context)

    def read(self, obj: App.DocumentObject, context: Context) -> Any:
        return tuple(item.read(obj, context) for item in self.items)

    def properties(self, obj: App.DocumentObject) -> Iterator[str]:
        for item in self.items:
            yield from item.properties(obj)


@dataclass(frozen=True)
class SlotsField(Field):
    """Any count of records, in numbered slots. There is always an unused slot after the last used one."""

    slot: Callable[[int], OptionalField]  # by number, from 1
    may_be_one: bool  # a single record stands for itself, and none for the default

    def slots(self, obj: App.DocumentObject) -> list[OptionalField]:
        return list(takewhile(lambda slot: slot.exists(obj), map(self.slot, count(1))))

    def declare(self, obj: App.DocumentObject) -> None:
        slots = self.slots(obj)
        if not slots or slots[-1].is_used(obj):
            slots.append(self.slot(len(slots) + 1))
        for slot in slots:
            slot.declare(obj)

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        values = as_tuple(value)
        for index in range(max(len(values) + 1, len(self.slots(obj)))):
            slot = self.slot(index + 1)
            slot.declare(obj)
            slot.write(obj, values[index] if index < len(values) else None, context)

    def read(self, obj: App.DocumentObject, context: Context) -> Any:
        values = tuple(slot.read(obj, context) for slot in self.slots(obj) if slot.is_used(obj))
        if self.may_be_one and len(values) < 2:
            return values[0] if values else self.default
        return values

    def properties(self, obj: App.DocumentObject) -> Iterator[str]:
        for slot in self.slots(obj) or [self.slot(1)]:
            yield from slot.properties(obj)

    def edited(self, obj: App.DocumentObject, name: str) -> None:
        for slot in self.slots(obj):
            slot.edited(obj, name)


@dataclass(frozen=True)
class RecordField(Field):
    """A Record, as one field for each of its parameters."""

    record: Any  # its class
    fields: Mapping[str, Field]

    def declare(self, obj: App.DocumentObject) -> None:
        for field in self.fields.values():
            field.declare(obj)

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        self.write_values(obj, {key: getattr(value, key) for key in self.fields}, context)

    def write_values(self, obj: App.DocumentObject, values: Mapping[str, Any], context: Context) -> None:
        # These come first, since they say in which part's axes the others are kept.
        first = {*self._references(), "follows"}
        for key in values.keys() & first:
            self.fields[key].write(obj, values[key], context)
        context = self._with_carriers(obj, context)
        for key in values.keys() - first:
            self.fields[key].write(obj, values[key], context)

    def read(self, obj: App.DocumentObject, context: Context) -> Any:
        return self.record(**self.read_values(obj, context))

    def read_values(
        self, obj: App.DocumentObject, context: Context, keys: Collection[str] | None = None
    ) -> dict[str, Any]:
        """The parameters by name: all of them, or those in `keys`."""
        context = self._with_joint(obj, self._with_carriers(obj, context))
        return {
            key: field.read(obj, context)
            for key, field in self.fields.items()
            if (keys is None or key in keys) and field.exists(obj)
        }

    def properties(self, obj: App.DocumentObject) -> Iterator[str]:
        for field in self.fields.values():
            yield from field.properties(obj)

    def edited(self, obj: App.DocumentObject, name: str) -> None:
        for field in self.fields.values():
            field.edited(obj, name)

    def _references(self, kind: Any = BodyName | JointName) -> dict[str, list[ReferenceField]]:
        found = {
            key: [
                item
                for item in getattr(field, "items", [field])
                if isinstance(item, ReferenceField) and isinstance(item.kind, kind)
            ]
            for key, field in self.fields.items()
        }
        return {key: items for key, items in found.items() if items}

    def linked(self, obj: App.DocumentObject, kind: Any) -> tuple[App.DocumentObject, ...]:
        """The objects of the record's bodies (None for the ground) or of its joints."""
        fields = (item for items in self._references(kind).values() for item in items)
        return tuple(links.get_link(obj, field.name) for field in fields)

    def _with_carriers(self, obj: App.DocumentObject, context: Context) -> Context:
        follows = "follows" in self.fields and getattr(obj, self.fields["follows"].name, False)
        return replace(context, carriers=self.linked(obj, BodyName) or context.carriers, follows=follows)

    def _with_joint(self, obj: App.DocumentObject, context: Context) -> Context:
        """Find which coordinates of which joint the record is about."""
        targets = [target for target in self.linked(obj, JointName) if target is not None]
        joint = context.scene.joint(targets[0]) if targets else context.joint
        if joint is None:
            return context
        units = tuple(joint.coordinates.values())
        if "freedom" in self.fields:
            freedom = self.fields["freedom"].read(obj, context)
            try:
                units = (joint.coordinates[joint.freedom_named(freedom, self.record.noun)],)
            except InputError:  # the model says what is wrong, if anything is
                units = ()
        return replace(context, joint=joint, coordinate_units=units)
