"""What each operation of an Expression means, on numbers and on arrays.

kernels/register_machine.py follows the same rules. A value outside a function's domain is nan. An
overflow stays infinite, so that 1 / (1 + exp(1000)) is 0. Zero times anything is zero, so that
step(t - 1) * sqrt(t - 1) is defined before t = 1.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ...spatial import Array


def _power(base: Array, exponent: Array) -> Array:
    undefined = np.isnan(base) | ~np.isfinite(exponent) | ((base == 0) & (exponent < 0))
    undefined = undefined | ((base < 0) & (exponent != np.floor(exponent)))
    return np.where(undefined, np.nan, np.power(base, exponent))


def _comparison(holds: np.ufunc) -> Callable[[Array, Array], Array]:
    return lambda a, b: np.where(np.isnan(a) | np.isnan(b), np.nan, holds(a, b))


OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "subtract": np.subtract,
    "multiply": lambda a, b: np.where((a == 0) | (b == 0), 0.0, np.multiply(a, b)),
    "divide": lambda a, b: np.where(b == 0, np.nan, np.divide(a, b)),
    "power": _power,
    "less": _comparison(np.less),
    "at_most": _comparison(np.less_equal),
    "select": lambda test, a, b: np.where(np.isnan(test), np.nan, np.where(test != 0, a, b)),
    "floor": np.floor,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "ln": lambda a: np.where(a > 0, np.log(a), np.nan),
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan2": lambda y, x: np.arctan2(y + 0.0, x + 0.0),  # adding zero drops the sign of a zero
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
}
