"""The result of `linearise`."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...errors import InputError, counted, suggest
from ...results.text_report import text_table, warning_lines
from ...spatial import Array

if TYPE_CHECKING:
    from scipy.signal import StateSpace

Complex = NDArray[np.complex128]
MOST_PRINTED = 8  # states, for which the matrices are printed too


@dataclass(frozen=True, eq=False)
class LinearModel:
    """dx/dt = A x + B u and y = C x + D u, for small changes in the states, inputs and outputs; SI units."""

    A: Array
    B: Array
    C: Array
    D: Array
    states: list[str]
    inputs: list[str]
    outputs: list[str]
    state_values: Array  # from which the changes count
    input_values: Array
    output_values: Array
    state_units: list[str]
    input_units: list[str]
    output_units: list[str]
    poles: Complex  # 1/s, slowest first
    is_equilibrium: bool  # nothing accelerates, although it may move steadily
    about: str  # a sentence on the state
    warnings: list[str]

    @property
    def is_stable(self) -> bool:
        """Whether every small motion dies away."""
        return bool((self.poles.real < 0).all())

    @property
    def verdict(self) -> str:
        """Whether it is stable, and about which state."""
        growing, lasting = self.poles[self.poles.real > 0], int((self.poles.real == 0).sum())
        if not len(self.poles):
            finding = "Nothing is free to move, so there are no states."
        elif len(growing):
            poles = counted(len(growing), "pole grows", "poles grow")
            finding = f"Unstable: {poles}, at up to {growing.real.max():.5g} /s."
        elif lasting:
            finding = f"Marginally stable: {counted(lasting, 'pole has', 'poles have')} no damping."
        else:
            finding = "Stable."
        return f"{finding} {self.about}"

    def to_scipy(self) -> StateSpace:
        from scipy.signal import StateSpace

        return StateSpace(self.A, self.B, self.C, self.D)

    def response(self, frequencies: ArrayLike) -> Complex:
        """The complex gains at these frequencies in Hz, with the shape (frequencies, outputs, inputs)."""
        from scipy.linalg import matrix_balance

        hertz = np.atleast_1d(np.asarray(frequencies, dtype=float))
        if hertz.ndim != 1 or not np.isfinite(hertz).all():
            raise InputError("The frequencies must be a list of finite numbers, in Hz.")
        gains = np.zeros((len(hertz), *self.D.shape), dtype=complex) + self.D
        if len(self.A):
            A, (scales, _) = matrix_balance(self.A, permute=False, separate=True)
            B, C = self.B / scales[:, None], self.C * scales
            for gain, frequency in zip(gains, hertz, strict=True):
                try:
                    gain += C @ np.linalg.solve(1j * math.tau * frequency * np.eye(len(A)) - A, B)
                except np.linalg.LinAlgError:  # on a pole
                    gain[:] = np.inf
        return gains

    def pair(self, input: str | None = None, output: str | None = None) -> tuple[int, int]:
        """The places of an input and an output, which are the first ones by default."""
        places = []
        for noun, name, known in (("input", input, self.inputs), ("output", output, self.outputs)):
            if not known or (name is not None and name not in known):
                missing = f"no {noun}" + ("" if name is None else f" '{name}'")
                raise InputError(
                    f"The linear model has {missing}. {suggest(name, known) if known else 'Give one.'}"
                )
            places.append(0 if name is None else known.index(name))
        return places[0], places[1]

    def pole_rows(self) -> list[list[str]]:
        """For each real pole or pair: its value, natural frequency in Hz and damping ratio."""
        return [
            [
                f"{pole.real:.6g}" + (f" ± {pole.imag:.6g}i" if pole.imag else ""),
                f"{abs(pole) / math.tau:.6g}",
                f"{-pole.real / abs(pole) + 0.0:.4g}" if pole else "",
            ]
            for pole in self.poles
            if pole.imag >= 0
        ]

    def to_json(self) -> dict[str, Any]:
        own = {name: v.tolist() if isinstance(v, np.ndarray) else v for name, v in vars(self).items()}
        poles = [[pole.real, pole.imag] for pole in self.poles.tolist()]
        return own | {"poles": poles, "is_stable": self.is_stable, "verdict": self.verdict}

    def __str__(self) -> str:
        lines = [self.verdict]
        for title, names, values, units in (
            ("State", self.states, self.state_values, self.state_units),
            ("Input", self.inputs, self.input_values, self.input_units),
            ("Output", self.outputs, self.output_values, self.output_units),
        ):
            rows = [
                [name, f"{value:.6g}", unit] for name, value, unit in zip(names, values, units, strict=True)
            ]
            lines += ["", *text_table([title, "About", "Unit"], rows)] if rows else []
        if len(self.poles):
            lines += ["", *text_table(["Pole, 1/s", "Frequency, Hz", "Damping ratio"], self.pole_rows())]
        for name in "ABCD" if len(self.states) <= MOST_PRINTED else "":
            if (matrix := getattr(self, name)).size:
                cells = [["", *(f"{value:.6g}" for value in row)] for row in matrix]
                lines += ["", *text_table([name, *cells[0][1:]], cells[1:])]
        return "\n".join(lines + warning_lines(self.warnings))
