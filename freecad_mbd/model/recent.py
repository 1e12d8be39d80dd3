"""What was derived from the last few models. A Model is frozen, so that stays true."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Concatenate, Generic, ParamSpec, TypeVar

from .model import Model

MOST_KEPT = 4  # an analysis uses a few variants of one model; more would only hold on to memory
T = TypeVar("T")
P = ParamSpec("P")


class Recent(Generic[T]):
    """Models count by identity, since comparing two takes as long as much of what is derived from them."""

    def __init__(self) -> None:
        # An entry holds its model, so that no other can get the same id. The last is the latest used.
        self._entries: dict[tuple[int, Hashable], tuple[Model, T]] = {}
        self._lock = threading.RLock()

    def find(self, model: Model, options: Hashable) -> T | None:
        key = id(model), options
        with self._lock:
            if (entry := self._entries.pop(key, None)) is None:
                return None
            self._entries[key] = entry
        return entry[1]

    def keep(self, model: Model, options: Hashable, value: T) -> None:
        with self._lock:
            self._entries[id(model), options] = model, value
            if len(self._entries) > MOST_KEPT:
                del self._entries[next(iter(self._entries))]


def remembered(derive: Callable[Concatenate[Model, P], T]) -> Callable[Concatenate[Model, P], T]:
    """For a function of a model and hashable options, whose answer nobody changes."""
    recent = Recent[T]()

    @wraps(derive)
    def recall(model: Model, /, *given: P.args, **named: P.kwargs) -> T:
        options = given, *named.items()
        if (value := recent.find(model, options)) is None:
            recent.keep(model, options, value := derive(model, *given, **named))
        return value

    return recall
