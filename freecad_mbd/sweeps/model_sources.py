"""Where the Models of an experiment come from, when more varies than the parameters of one Model."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple, Protocol, runtime_checkable

from ..model import Model


class Quantity(NamedTuple):
    """Something that can be varied: its SI unit, as of a channel, and its present value or else nan."""

    unit: str
    value: float


@runtime_checkable
class ModelSource(Protocol):
    """Makes a Model for given values of its own quantities. It is called in the caller's thread.

    One that can tell more once it knows what varies has `for_paths(paths)`, which gives the source to use.
    """

    def find(self, path: str) -> Quantity | None:
        """The quantity of a path that names nothing in the Model, or None if there is none here either."""

    def model(self, values: Mapping[str, float]) -> Model:
        """The Model with these values, whatever was asked for before. With none, the design as it is."""
