"""Frozen sets of arrays that a model holds, and their form in the model file."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from ..errors import InputError
from .array_encoding import WHOLE, from_counts, from_planes, from_text, to_counts, to_planes, to_text
from .parameters import Kind

LARGEST_NUMBER = 1e30


def stored(number: str, *dimensions: int | str, is_coarse: bool = False) -> Any:
    """A field of StoredArrays. Dimensions with one name have one length in all its arrays.

    A coarse one is rounded by at most 3e-5 of the largest entry in each column, and packs far smaller.
    """
    return field(metadata={"number": number, "dimensions": dimensions, "is_coarse": is_coarse})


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
            array = from_counts(*to_counts(array)) if own.metadata["is_coarse"] else array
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
        return {name: [*array.shape, to_text(array, array.dtype.str)] for name, array in self._arrays()}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        arrays = {}
        for own in fields(cls):
            try:
                *shape, text = data[own.name]
                numbers = from_text(text, own.metadata["number"])
                cls.require(math.prod(map(int, shape)) == len(numbers), f"{own.name} is cut short.")
                arrays[own.name] = numbers.reshape(shape)
            except (KeyError, ValueError, TypeError, OverflowError):
                raise InputError(f"{cls.title}: {own.name} is damaged. Save the model again.") from None
        return cls(**arrays)

    def packed(self, prefix: str) -> dict[str, np.ndarray]:
        """For a compressed archive, under names that start with `prefix`."""
        entries = {}
        for own, (name, array) in zip(fields(self), self._arrays(), strict=True):
            if own.metadata["is_coarse"]:
                array, entries[f"{prefix}{name}_powers"] = to_counts(array)
            entries[prefix + name] = to_planes(array)
        return entries

    @classmethod
    def unpacked(cls, archive: Mapping[str, np.ndarray], prefix: str) -> Self:
        """Raises InputError, KeyError, TypeError or ValueError if the archive is damaged."""
        arrays = {}
        for own in fields(cls):
            planes = archive[prefix + own.name]
            if own.metadata["is_coarse"]:
                arrays[own.name] = from_counts(
                    from_planes(planes, "<u2"), archive[f"{prefix}{own.name}_powers"]
                )
            else:
                arrays[own.name] = from_planes(planes, own.metadata["number"])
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
