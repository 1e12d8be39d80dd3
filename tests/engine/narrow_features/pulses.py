"""Narrow pulses of one variable, as users write them, each with its own formula in NumPy."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.integrate import quad

import freecad_mbd as mbd

OF = {"x": "position", "v": "velocity", "t": "time"}
# Of u, the distance from the centre in widths. Each has a height of 1 at u = 0.
SHAPES = {
    "({u})^2 < 1": lambda u: float(abs(u) < 1),
    "-1 < {u} < 1": lambda u: float(abs(u) < 1),
    "max(0, 1 - abs({u}))": lambda u: max(0, 1 - abs(u)),
    "max(0, 1 - ({u})^2)": lambda u: max(0, 1 - u * u),
    "2 * (1 - ({u})^2) > 0": lambda u: float(abs(u) < 1),
    "exp(-({u})^2)": lambda u: math.exp(-u * u),
    "1 / (1 + ({u})^8)": lambda u: 1 / (1 + u**8),
    "1 - tanh({u})^2": lambda u: 1 - math.tanh(u) ** 2,
    "(tanh(20 * ({u} + 1)) - tanh(20 * ({u} - 1))) / 2": lambda u: (
        (math.tanh(20 * (u + 1)) - math.tanh(20 * (u - 1))) / 2
    ),
    "(abs({u}) < 1) * cos(pi / 2 * {u})^2": lambda u: (abs(u) < 1) * math.cos(math.pi / 2 * u) ** 2,
    "linear table": lambda u: max(0, 1 - abs(u)),
    # Hermite's cubic between level rows
    "smooth table": lambda u: max(0, 1 - abs(u)) ** 2 * (1 + 2 * abs(u)),
}
REACH = 9  # in widths; beyond it every shape is below 1e-7


class Pulse(NamedTuple):
    text: str
    shape: Callable[[float], float]
    centre: float
    width: float

    def law(self, variable, height):
        if "table" in self.text:
            rows = self.centre + np.array([-1e3 * self.centre, -self.width, 0, self.width, 1e3 * self.centre])
            more = {"interpolation": "linear"} if "linear" in self.text else {}
            return mbd.Table(rows.tolist(), [0, 0, height, 0, 0], of=OF[variable], **more)
        u = f"(({variable} - {self.centre!r}) / {self.width!r})"
        return f"{height!r} * ({self.text.format(u=u)})"

    def integral(self, of=lambda value: value, up_to=math.inf):
        """Of a function of the pulse that is zero where the pulse is."""
        end = min((up_to - self.centre) / self.width, REACH)
        edges = [-REACH, *(u for u in (-1, 0, 1) if u < end), end]
        return self.width * sum(
            quad(lambda u: of(self.shape(u)), a, b)[0] for a, b in pairwise(edges) if b - a > 1e-9
        )


def random_pulse(chance, span):
    """Somewhere in the middle of a span, and from 1/100,000 to 1/50 of it wide."""
    text = chance.choice(list(SHAPES))
    return Pulse(text, SHAPES[text], span * chance.uniform(0.25, 0.7), span * 10 ** chance.uniform(-5, -1.7))
