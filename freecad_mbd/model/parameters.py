"""Declared parameters: each is stated once, and checks, files and properties follow from that."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import MISSING, dataclass
from numbers import Real
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from ..errors import InputError, suggest
from ..spatial import Mat, Vec

GROUND = "ground"
LARGEST = 1e100  # squares and cubes of smaller numbers stay finite
SHORTEST_DIRECTION = 1e-12  # a shorter vector is round-off
SYMMETRY_TOLERANCE = 1e-6  # of a tensor's largest entry, as when it was typed with six figures

T = TypeVar("T")


def as_tuple(value: T | tuple[T, ...] | None) -> tuple[T, ...]:
    """The items of a parameter that may hold none, one or several."""
    return value if isinstance(value, tuple) else () if value is None else (value,)


class Kind:
    """What sort of value a parameter holds."""

    def clean(self, value: object) -> Any:
        """The value in its frozen form. Raises InputError with the end of a sentence: "must be ..."."""
        raise NotImplementedError

    def to_json(self, value: Any) -> Any:
        return [self.to_json(item) for item in value] if isinstance(value, tuple) else value


def _items(value: Any, count: int | None, wanted: str) -> list[Any]:
    if isinstance(value, str | bytes | Mapping) or not np.iterable(value):
        raise InputError(f"must be {wanted}, not {value!r:.60}.")
    items = list(value)
    if count is not None and len(items) != count:
        raise InputError(f"must be {wanted}, but has {len(items)} entries.")
    return items


@dataclass(frozen=True)
class Number(Kind):
    """A real number in the SI unit `unit`. A unit such as "rad or m" depends on the joint's coordinate."""

    unit: str = ""
    least: float = -math.inf
    most: float = math.inf
    nonzero: bool = False

    def clean(self, value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, Real):
            in_unit = f" in {self.unit}" if self.unit else ""
            remedy = " Give it as a plain number: only laws can be text." if isinstance(value, str) else ""
            raise InputError(f"must be a number{in_unit}, not {value!r:.60}.{remedy}")
        if not -LARGEST < value < LARGEST:  # type: ignore[operator]
            raise InputError(f"must be a finite number, not {value!s:.60}.")
        number = float(value)
        if self.nonzero and number == 0:
            raise InputError("must not be zero.")
        if number < self.least:
            bound = "positive" if self.nonzero and self.least == 0 else f"at least {self.least:g}"
            raise InputError(f"must be {bound}, not {number:g}.")
        if number > self.most:
            raise InputError(f"must be at most {self.most:g}, not {number:g}.")
        return number


def whole_number(number: float) -> int:
    if not number.is_integer():
        raise InputError(f"must be a whole number, not {number:g}.")
    return int(number)


@dataclass(frozen=True)
class Vector(Kind):
    """Three components in world axes."""

    unit: str = ""

    def clean(self, value: object) -> Vec:
        x, y, z = map(Number(self.unit).clean, _items(value, 3, "three numbers"))
        return x, y, z


@dataclass(frozen=True)
class Point(Vector):
    """A point of the world in the pose at time zero."""

    unit: str = "m"


@dataclass(frozen=True)
class Direction(Vector):
    """A direction in the pose at time zero, stored at unit length."""

    def clean(self, value: object) -> Vec:
        x, y, z = super().clean(value)
        length = math.hypot(x, y, z)
        if length < SHORTEST_DIRECTION:
            raise InputError("must not be zero: give a direction.")
        if abs(length - 1) < 1e-15:  # cleaning twice must change nothing
            return x, y, z
        return x / length, y / length, z / length


@dataclass(frozen=True)
class Tensor(Kind):
    """A symmetric 3x3 matrix in world axes."""

    unit: str = ""

    def clean(self, value: object) -> Mat:
        wanted = "three rows of three numbers"
        matrix = np.array(
            [Vector(self.unit).clean(_items(row, 3, wanted)) for row in _items(value, 3, wanted)]
        )
        if abs(matrix - matrix.T).max() > SYMMETRY_TOLERANCE * abs(matrix).max():
            raise InputError("must be a symmetric matrix.")
        x, y, z = map(tuple, ((matrix + matrix.T) / 2).tolist())
        return x, y, z


@dataclass(frozen=True)
class Text(Kind):
    may_be_empty: bool = False

    def clean(self, value: object) -> str:
        if not isinstance(value, str) or not (value or self.may_be_empty):
            raise InputError(f"must be some text, not {value!r:.60}.")
        if not value.isascii() and any("\ud800" <= character <= "\udfff" for character in value):
            raise InputError(f"holds half of a character: {value!a:.60}. Type it again.")
        return value


@dataclass(frozen=True)
class BodyName(Text):
    """The name of a body of the model, or `ground`."""


@dataclass(frozen=True)
class JointName(Text):
    """The name of a joint of the model."""


@dataclass(frozen=True)
class Flag(Kind):
    def clean(self, value: object) -> bool:
        if not isinstance(value, bool | np.bool_):
            raise InputError(f"must be true or false, not {value!r:.60}.")
        return bool(value)


@dataclass(frozen=True)
class Choice(Kind):
    options: tuple[str, ...]

    def clean(self, value: object) -> str:
        if not isinstance(value, str) or value not in self.options:
            raise InputError(f"cannot be {value!r:.60}. {suggest(value, self.options)}")
        return value


@dataclass(frozen=True)
class Several(Kind):
    """A tuple of values of one kind."""

    kind: Kind
    count: int | None = None
    most: float = math.inf

    def clean(self, value: object) -> tuple[Any, ...]:
        items = _items(value, self.count, f"a list of {self.count}" if self.count else "a list")
        if len(items) > self.most:
            raise InputError(f"has {len(items):,} entries, and the limit is {self.most:,}. Use fewer.")
        return tuple(map(self.kind.clean, items))

    def to_json(self, value: Any) -> Any:
        return [self.kind.to_json(item) for item in value]


@dataclass(frozen=True)
class OneOrSeveral(Several):
    """A single value, or a tuple of them."""

    def clean(self, value: object) -> Any:
        return super().clean(value) if isinstance(value, list | tuple) else self.kind.clean(value)

    def to_json(self, value: Any) -> Any:
        return super().to_json(value) if isinstance(value, tuple) else self.kind.to_json(value)


class NestedError(InputError):
    """An error that already names its object."""


@dataclass(frozen=True)
class Nested(Kind):
    """A Record, given as itself or as its dictionary in the model file."""

    record: type[Record]

    def clean(self, value: object) -> Record:
        if isinstance(value, self.record):
            return value
        if not isinstance(value, Mapping):
            keys = ", ".join(f"'{key}'" for key in list(parameters(self.record))[:3])
            raise InputError(
                f"must be {self.record.__name__}(...), or a dictionary with keys such as {keys}, "
                f"not {value!r:.60}."
            )
        try:
            return self.record.from_json(value)
        except InputError as error:
            if "name" in parameters(self.record):
                raise NestedError(str(error)) from None
            raise InputError(f"is wrong. {error}") from None

    def to_json(self, value: Any) -> Any:
        return value.to_json()


@dataclass(frozen=True)
class Parameter:
    """A declaration. `default` is MISSING where a value is required, and None where it may be absent."""

    name: str
    kind: Kind
    help: str
    default: Any


def declare(kind: Kind, help: str, default: object = MISSING, *, positional: bool = False) -> Any:
    """A dataclass field of a Record."""
    return dataclasses.field(default=default, kw_only=not positional, metadata={"kind": kind, "help": help})


_DECLARED: dict[type, dict[str, Parameter]] = {}


def parameters(record: type[Record]) -> dict[str, Parameter]:
    """The declarations of a Record, with those of its bases first."""
    if record not in _DECLARED:
        _DECLARED[record] = {
            field.name: Parameter(field.name, field.metadata["kind"], field.metadata["help"], field.default)
            for field in dataclasses.fields(record)
        }
    return _DECLARED[record]


@dataclass(frozen=True)
class Record:
    """A frozen description whose fields are all declared.

    A family (joints, forces) sets `types = {}` on its base. Each member sets `type`, its key in the
    model file, and is entered there.
    """

    noun: ClassVar[str]
    type: ClassVar[str] = ""
    types: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls) -> None:
        if "type" in vars(cls):
            cls.types[cls.type] = cls

    def __post_init__(self) -> None:
        for name, parameter in parameters(self.__class__).items():
            value = getattr(self, name)
            if value is parameter.default:
                continue
            try:
                object.__setattr__(self, name, parameter.kind.clean(value))
            except NestedError as error:
                raise InputError(str(error)) from None
            except InputError as error:
                raise self.error(f"{name} {error}") from None
        self.check()

    def check(self) -> None:
        """Raise `self.error(...)` if the parameters do not fit each other."""

    @classmethod
    def title_of(cls, name: object) -> str:
        noun = cls.noun.capitalize()
        return f"{noun} '{name}'" if name and isinstance(name, str) else noun

    def error(self, message: str) -> InputError:
        return InputError(f"{self.title_of(getattr(self, 'name', ''))}: {message}")

    def replace(self, **changes: Any) -> Self:
        """A copy with some parameters changed."""
        return dataclasses.replace(self, **changes)

    def to_json(self, **written: Any) -> dict[str, Any]:
        """Its dictionary in the model file. `written` stands in for some of the values."""
        data: dict[str, Any] = {"type": self.type} if self.type else {}
        for name, parameter in parameters(self.__class__).items():
            value = getattr(self, name)
            if value != parameter.default:
                try:
                    data[name] = written[name] if name in written else parameter.kind.to_json(value)
                except InputError as error:
                    raise self.error(f"{name} {error}") from None
        return data

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        values = dict(data)
        title = cls.title_of(values.get("name"))
        record = cls
        if cls.types:
            key = values.pop("type", None)
            if not isinstance(key, str) or key not in cls.types:
                problem = "the key 'type' is missing" if key is None else f"the type {key!r:.60} is unknown"
                raise InputError(f"{title}: {problem}. {suggest(key, cls.types)}")
            record = cls.types[key]
        declared = parameters(record)
        for key in values:
            if key not in declared:
                raise InputError(f"{title}: the key '{key}' is unknown. {suggest(key, declared)}")
        for name, parameter in declared.items():
            if parameter.default is MISSING and name not in values:
                raise InputError(f"{title}: the key '{name}' is missing. Add it: {parameter.help}")
        return record(**values)


@dataclass(frozen=True)
class Element(Record):
    """A named part of a Model."""

    name: str = declare(Text(), "The label in messages and channels.", positional=True)
    alias: str = declare(Text(may_be_empty=True), "A second name for lookups: FreeCAD's internal one.", "")
    # The points, directions and curves that are fixed in its second body. All others are in its first.
    on_other: ClassVar[tuple[str, ...]] = ()

    def carrier(self, name: str) -> str:
        """The body in which a point, direction or curve of this element is fixed."""
        own = vars(self)
        bodies: tuple[str, ...] = own.get("bodies") or (own["body"], own.get("other", GROUND))
        return bodies[name in self.on_other]
