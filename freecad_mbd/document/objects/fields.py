"""Fields: how one declared parameter is kept in the properties of a document object."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import MISSING, dataclass
from typing import Any, Protocol, cast

import numpy as np

from ...errors import InputError, prefixed
from ...model.joints import Joint
from ...model.parameters import BodyName, Point
from ...spatial import Transform, Vec
from ..measuring.outlines import Tracing
from ..parts import Member, Structure
from ..picks.selection import Picked
from ..session import App
from . import links
from .properties import add_property
from .quantities import get_number, restore_unit, set_number, storage


class Scene(Protocol):
    """Relates a document's objects to a model's names and poses. None stands for the ground."""

    study: App.DocumentObject
    tracings: dict[App.DocumentObject, Tracing]

    @property
    def structure(self) -> Structure:
        """Resolves picks as the design is drawn."""

    @property
    def posed(self) -> Structure:
        """Resolves picks in this scene's pose."""

    def trace(self, kind: str, picks: tuple[Picked, Picked], likely: Sequence[Vec]) -> Tracing:
        """The outlines that two picks give in this scene's pose."""

    def frame(self, part: App.DocumentObject) -> Transform:
        """Where a part's own axes lie in the world."""

    def name_of(self, target: App.DocumentObject, is_body: bool) -> str:
        """The name in the model of a part or a joint."""

    def members(self, obj: App.DocumentObject) -> list[Member]:
        """The parts that an object is, holds or lies in."""

    def parts_named(self, part: Any) -> list[App.DocumentObject]:
        """The objects that a name in a list of parts means."""

    def joint(self, target: App.DocumentObject) -> Joint | None:
        """The model's joint that an object became; None while there is no model."""

    def object_named(self, name: str, is_body: bool) -> App.DocumentObject:
        """The part or the joint that has a name."""


@dataclass(frozen=True)
class Context:
    """What a field may need to know beyond its own properties."""

    scene: Scene = cast(Scene, None)  # only left out for records that refer to no part and no joint
    carriers: tuple[App.DocumentObject, ...] = ()  # the parts that carry the record's points and directions
    follows: bool = False  # the record's vectors turn with its part
    joint: Joint | None = None  # the joint whose coordinates give meaning to "rad or m"
    coordinate_units: tuple[str, ...] = ()  # the units of the coordinates meant


@dataclass(frozen=True)
class Field:
    """One property, unless a subclass needs more. Reading never changes the object."""

    name: str
    kind: Any
    help: str
    default: Any
    group: str

    @property
    def property_type(self) -> str:
        return "App::PropertyString"

    def declare(self, obj: App.DocumentObject) -> None:
        """Add the properties that are missing, with their defaults."""
        if self.add(obj, self.name, self.property_type) and self.has_default:
            self.write(obj, self.default, Context())

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        setattr(obj, self.name, value)

    def read(self, obj: App.DocumentObject, context: Context) -> Any:
        return getattr(obj, self.name)

    def properties(self, obj: App.DocumentObject) -> Iterator[str]:
        yield self.name

    def exists(self, obj: App.DocumentObject) -> bool:
        """False in an object saved before this parameter was declared."""
        return hasattr(obj, next(self.properties(obj)))

    def edited(self, obj: App.DocumentObject, name: str) -> None:
        """Called after the user has changed the object's property `name`."""

    @property
    def has_default(self) -> bool:
        return self.default is not MISSING and self.default is not None

    def add(self, obj: App.DocumentObject, name: str, property_type: str, help: str = "") -> bool:
        return add_property(obj, property_type, name, self.group, help or self.help)


class FlagField(Field):
    property_type = "App::PropertyBool"


class CountField(Field):
    property_type = "App::PropertyInteger"


class ChoiceField(Field):
    def declare(self, obj: App.DocumentObject) -> None:
        options = self.options(obj)
        is_new = self.add(obj, self.name, "App::PropertyEnumeration")
        if is_new or obj.getEnumerationsOfProperty(self.name) != options:
            chosen = self.default if is_new else getattr(obj, self.name)
            setattr(obj, self.name, options)
            if chosen in options:
                setattr(obj, self.name, chosen)

    def options(self, obj: App.DocumentObject) -> list[str]:
        return list(self.kind.options)


class TextField(Field):
    """A value written as text, which is empty where the value is absent."""

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        setattr(obj, self.name, "" if value is None else self.format(value))

    def read(self, obj: App.DocumentObject, context: Context) -> Any:
        text = getattr(obj, self.name)
        if not text.strip():
            if self.default is MISSING:
                raise InputError(f"{self.name} is empty. Fill it in: {self.help}")
            return self.default
        with prefixed(f"{self.name} is wrong."):
            return self.parse(text, context)

    def format(self, value: Any) -> str:
        return value

    def parse(self, text: str, context: Context) -> Any:
        return text


class JsonField(TextField):
    """Any kind of value that has no field of its own, as it stands in a model file."""

    def format(self, value: Any) -> str:
        return json.dumps(self.kind.to_json(value))

    def parse(self, text: str, context: Context) -> Any:
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"Write it as in a model file: {error}.") from None


class NumberField(Field):
    @property
    def property_type(self) -> str:
        return storage(self.kind.unit).property_type

    def declare(self, obj: App.DocumentObject) -> None:
        super().declare(obj)
        restore_unit(obj, self.name, self.kind.unit)

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        set_number(obj, self.name, self.kind.unit, value)

    def read(self, obj: App.DocumentObject, context: Context) -> float:
        return get_number(obj, self.name, self.kind.unit)


class NumberListField(Field):
    """Any count of numbers, in SI."""

    property_type = "App::PropertyFloatList"

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        setattr(obj, self.name, list(value))


class TextListField(NumberListField):
    """Any count of texts, one a line."""

    property_type = "App::PropertyStringList"

    def read(self, obj: App.DocumentObject, context: Context) -> Any:
        return [line for line in getattr(obj, self.name) if line.strip()]


@dataclass(frozen=True)
class CarriedField(Field):
    """A value kept in the axes of a part, so that it follows the part when the design is re-posed."""

    carrier: int = 0

    def frame(self, context: Context) -> Transform:
        if not context.carriers:
            return np.eye(4)
        return context.scene.frame(context.carriers[min(self.carrier, len(context.carriers) - 1)])


class PlaceField(CarriedField):
    """A point or a direction."""

    @property
    def property_type(self) -> str:
        return "App::PropertyPosition" if isinstance(self.kind, Point) else "App::PropertyVector"

    def add(self, obj: App.DocumentObject, name: str, property_type: str, help: str = "") -> bool:
        return super().add(obj, name, property_type, f"{self.help} It is given in its part's own axes.")

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        frame = self.frame(context)
        if isinstance(self.kind, Point):
            value = (value - frame[:3, 3]) * storage("m").scale
        setattr(obj, self.name, tuple((frame[:3, :3].T @ value).tolist()))

    def read(self, obj: App.DocumentObject, context: Context) -> Any:
        frame = self.frame(context)
        turned = frame[:3, :3] @ tuple(getattr(obj, self.name))
        return turned / storage("m").scale + frame[:3, 3] if isinstance(self.kind, Point) else turned


class VectorField(CarriedField):
    """Three quantities along the world's axes, or along its part's if the record follows that part."""

    suffixes: tuple[str, ...] = ("X", "Y", "Z")

    def properties(self, obj: App.DocumentObject) -> Iterator[str]:
        return (self.name + suffix for suffix in self.suffixes)

    def declare(self, obj: App.DocumentObject) -> None:
        unit = self.kind.unit
        added = [self.add(obj, name, storage(unit).property_type) for name in self.properties(obj)]
        for name in self.properties(obj):
            restore_unit(obj, name, unit)
        if all(added) and self.has_default:
            self.write(obj, self.default, Context())

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        self.set_entries(obj, self.frame(context)[:3, :3].T @ value if context.follows else value)

    def read(self, obj: App.DocumentObject, context: Context) -> Any:
        return self.frame(context)[:3, :3] @ self.entries(obj) if context.follows else self.entries(obj)

    def set_entries(self, obj: App.DocumentObject, entries: Iterable[float]) -> None:
        for name, number in zip(self.properties(obj), entries, strict=True):
            set_number(obj, name, self.kind.unit, number)

    def entries(self, obj: App.DocumentObject) -> list[float]:
        return [get_number(obj, name, self.kind.unit) for name in self.properties(obj)]


class TensorField(VectorField):
    """The six entries of a symmetric matrix, in its part's axes."""

    suffixes = ("XX", "XY", "XZ", "YY", "YZ", "ZZ")

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        turn = self.frame(context)[:3, :3]
        self.set_entries(obj, (turn.T @ value @ turn)[np.triu_indices(3)])

    def read(self, obj: App.DocumentObject, context: Context) -> Any:
        xx, xy, xz, yy, yz, zz = self.entries(obj)
        turn = self.frame(context)[:3, :3]
        return turn @ [[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]] @ turn.T


class ReferenceField(Field):
    """A body or a joint, as a link to its object. A body's empty link is the ground."""

    property_type = links.LINK

    @property
    def is_body(self) -> bool:
        return isinstance(self.kind, BodyName)

    def declare(self, obj: App.DocumentObject) -> None:
        self.add(obj, self.name, links.LINK, self.help + (" Empty for the ground." if self.is_body else ""))

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        target = None if value is None else context.scene.object_named(value, self.is_body)
        links.set_links(obj, self.name, [target])

    def read(self, obj: App.DocumentObject, context: Context) -> str | None:
        target = links.get_link(obj, self.name)
        if target is None and self.default is None:
            return None
        if target is None and not self.is_body:
            raise InputError(f"{self.name} is empty. Choose a joint.")
        return context.scene.name_of(target, self.is_body)
