"""Frozen sets of arrays that a model holds, and their form in the model file."""

from __future__ import annotations

import base64
import hashlib
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from ..errors import InputError
from .parameters import Kind

LARGEST_NUMBER = 1e30
DOUBLE, SINGLE, WHOLE = "<f8", "<f4", "<i4"


def stored(number: str, *dimensions: int | str) -> Any:
    """A field of StoredArrays. Dimensions with one name have one length in all its arrays."""
    return field(metadata={"number": number, "dimensions": dimensions})


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class StoredArrays:
    """Sets with equal content are equal."""

    title: ClassVar[str]

    def __post_init__(self) -> None:
        lengths: dict[int | str, int] = {}
        for own in fields(self):
            number, dimensions = own.metadata["number"], own.metadata["dimensions"]
            array = np.asarray(getattr(self, own.name))
            wanted = [
                lengths.setdefault(size, found) if isinstance(size, str) else size
                for size, found in zip(dimensions, array.shape, strict=False)
            ]
            self.require(
                array.dtype.kind in ("iu" if number == WHOLE else "iuf")
                and array.ndim == len(dimensions)
                and wanted == list(array.shape),
                f"{own.name} must be an array of numbers with the shape {dimensions}.",
            )
            self.require((abs(array) < LARGEST_NUMBER).all(), f"{own.name} must hold finite numbers.")
            array = np.array(array, number, order="C")
            array.flags.writeable = False
            object.__setattr__(self, own.name, array)
        self.check()

    def check(self) -> None:
        """Call `require` on what else must hold, such as the range of an index."""

    @classmethod
    def require(cls, holds: object, problem: str) -> None:
        if not holds:
            raise InputError(f"{cls.title}: {problem}")

    def _arrays(self) -> Iterator[tuple[str, np.ndarray]]:
        return ((own.name, getattr(self, own.name)) for own in fields(self))

    @cached_property
    def digest(self) -> str:
        content = hashlib.sha256()
        for _, array in self._arrays():
            content.update(repr(array.shape).encode() + array.tobytes())
        return content.hexdigest()

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, type(self)) and self.digest == other.digest)

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"<{self.title} {self.digest[:16]}>"

    def to_json(self) -> dict[str, Any]:
        """Each array is its shape, and the base64 of its little-endian bytes."""
        return {
            name: [*array.shape, base64.b64encode(array.tobytes()).decode()] for name, array in self._arrays()
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        arrays = {}
        for own in fields(cls):
            try:
                *shape, text = data[own.name]
                numbers = np.frombuffer(base64.b64decode(text, validate=True), own.metadata["number"])
                cls.require(math.prod(map(int, shape)) == len(numbers), f"{own.name} is cut short.")
                arrays[own.name] = numbers.reshape(shape)
            except (KeyError, ValueError, TypeError, OverflowError):
                raise InputError(f"{cls.title}: {own.name} is damaged. Save the model again.") from None
        return cls(**arrays)


@dataclass(frozen=True)
class Arrays(Kind):
    """StoredArrays, given as themselves or as their dictionary in the model file."""

    kind: type[StoredArrays]

    def clean(self, value: object) -> StoredArrays:
        if isinstance(value, self.kind):
            return value
        if not isinstance(value, Mapping):
            raise InputError(f"must be a {self.kind.__name__}, not {value!r:.60}.")
        try:
            return self.kind.from_json(value)
        except InputError as error:
            raise InputError(f"is wrong. {error}") from None

    def to_json(self, value: Any) -> Any:
        return value.to_json()
