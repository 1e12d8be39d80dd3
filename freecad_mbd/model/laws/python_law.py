"""A script's own function as a law."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from numbers import Real

import numpy as np

from ...errors import InputError
from ...spatial import Array
from .expression import Expression, apply, constant, variable


class PythonLaw:
    """Calls f(t) or f(t, position, velocity), whichever its signature asks for."""

    def __init__(self, function: Callable[..., float]) -> None:
        self.function = function
        self.name = getattr(function, "__name__", type(function).__name__)
        self.count = _argument_count(function)

    def at(self, time: float, position: float, velocity: float) -> float:
        value: object = self.function(*(float(time), float(position), float(velocity))[: self.count])
        if isinstance(value, float):  # the usual case, which spares the slow test for any Real
            return float(value)
        if isinstance(value, np.ndarray) and value.size == 1:  # what scipy's interpolators return
            value = value.item()
        if not isinstance(value, Real | np.bool_):
            raise InputError(f"The Python function '{self.name}' must return a number, not {value!r:.60}.")
        return float(value)

    def __call__(self, time: Array, position: Array, velocity: Array) -> Array:
        return np.vectorize(self.at, otypes=[float])(time, position, velocity)

    def expression(self) -> Expression:
        state = [variable("position"), variable("velocity")] if self.count == 3 else [constant(0)] * 2
        return apply("python", variable("time"), *state, payload=self)


def _argument_count(function: Callable[..., float]) -> int:
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):  # some built-in functions do not tell
        return 1
    for count in (1, 3):  # one first: further parameters with defaults are the function's own
        try:
            signature.bind(*[0.0] * count)
        except TypeError:
            continue
        return count
    raise InputError(f"must be a function f(t) or f(t, position, velocity), not f{signature}.")
