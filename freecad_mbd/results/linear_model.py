"""The result of `linearise`."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError, counted, suggest
from ..files import PathLike
from ..spatial import Array
from .bode import Bode
from .text_report import text_table, warning_lines

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from scipy.signal import StateSpace

Complex = NDArray[np.complex128]
MOST_PRINTED = 8  # states, for which the matrices are printed too
POINTS_A_DECADE, MOST_POINTS = 50, 400  # of a Bode plot, besides those about each resonance
MOST_RESONANCES = 40
LAG = 1e-6  # rad: a step in phase that is this near to half a turn is one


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
        return f"{self.stability}. {self.about}"

    @property
    def stability(self) -> str:
        growing, lasting = self.poles[self.poles.real > 0], int((self.poles.real == 0).sum())
        if not len(self.poles):
            return "Nothing is free to move, so there are no states"
        if len(growing):
            poles = counted(len(growing), "pole grows", "poles grow")
            return f"Unstable: {poles}, at up to {growing.real.max():.5g} /s"
        if lasting:
            return f"Marginally stable: {counted(lasting, 'pole has', 'poles have')} no damping"
        return "Stable"

    def to_scipy(self) -> StateSpace:
        from scipy.signal import StateSpace

        return StateSpace(self.A, self.B, self.C, self.D)

    def response(self, frequencies: ArrayLike) -> Complex:
        """The complex gains at these frequencies in Hz, with the shape (frequencies, outputs, inputs)."""
        from scipy.linalg import matrix_balance

        hertz = np.atleast_1d(np.asarray(frequencies, dtype=float))
        if hertz.ndim != 1 or not np.isfinite(hertz).all():
            raise InputError("The frequencies must be a list of finite numbers, in Hz.")
        gains: Complex = np.tile(self.D.astype(complex), (len(hertz), 1, 1))
        if len(self.A):
            A, (scales, _) = matrix_balance(self.A, permute=False, separate=True)
            B, C = self.B / scales[:, None], self.C * scales
            for gain, frequency in zip(gains, hertz, strict=True):
                try:
                    gain += C @ np.linalg.solve(1j * math.tau * frequency * np.eye(len(A)) - A, B)
                except np.linalg.LinAlgError:  # on a pole
                    gain[:] = np.inf
        return gains

    def _pair(self, input: str | None = None, output: str | None = None) -> tuple[int, int]:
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

    def bode(
        self, input: str | None = None, output: str | None = None, frequencies: ArrayLike | None = None
    ) -> Bode:
        """Of one input and one output, the first by default, at frequencies in Hz that suit the poles."""
        j, i = self._pair(input, output)
        hertz = self._telling_frequencies() if frequencies is None else np.atleast_1d(frequencies)
        alone = replace(self, B=self.B[:, [j]], C=self.C[[i]], D=self.D[[i]][:, [j]])
        gains = alone.response(hertz)[:, 0, 0]
        # An undamped resonance turns the phase by half a turn, which is taken as a lag.
        steps = (np.diff(np.angle(gains)) + math.pi + LAG) % math.tau - math.pi - LAG
        rises = np.diff(abs(gains), prepend=0.0)[:-1] > 0
        steps[(abs(steps + math.pi) < LAG) & ~rises] += math.tau  # and a notch as a lead
        first = (np.angle(gains[:1]) + math.pi + 0.5) % math.tau - math.pi - 0.5
        unit = f"{self.output_units[i]} per {self.input_units[j]}"
        phases = np.cumsum(np.concatenate([first, steps]))
        return Bode(self.inputs[j], self.outputs[i], unit, hertz.astype(float), np.abs(gains), phases)

    def _telling_frequencies(self) -> Array:
        """From a decade or more below the poles to as far above, and close to each resonance."""
        sizes = np.log10(abs(self.poles[self.poles != 0]) / math.tau)
        low, high = (math.floor(sizes.min()) - 1, math.ceil(sizes.max()) + 1) if len(sizes) else (-2, 2)
        # The ends are a little off, so that no point falls on an undamped pole at a round frequency.
        found = [np.logspace(low - 1e-4, high + 2e-4, min(POINTS_A_DECADE * (high - low), MOST_POINTS))]
        for pole in self.poles[self.poles.imag > abs(self.poles.real)][:MOST_RESONANCES]:
            width = max(abs(pole.real), 1e-3 * pole.imag)
            found.append((pole.imag + width * np.array([-8, -3, -1, -0.3, 0.3, 1, 3, 8])) / math.tau)
        every = np.unique(np.concatenate(found))
        return every[every >= found[0][0]]

    def plot(
        self, path: PathLike | None = None, input: str | None = None, output: str | None = None
    ) -> Figure:
        """The poles, and a Bode plot if there are an input and an output. With a path it is saved."""
        from matplotlib.figure import Figure

        from .linear_plots import draw_linear
        from .plots import save_figure

        has_pair = (self.inputs and self.outputs) or input or output
        figure = Figure(figsize=(10 if has_pair else 5, 4.5), layout="constrained")
        draw_linear(figure, self.poles, self.bode(input, output) if has_pair else None)
        if path is not None:
            save_figure(figure, path)
        return figure

    def save(self, path: PathLike) -> None:
        """Write the matrices with their names, as .npz, .mat, .csv or .json."""
        from .linear_files import save_matrices

        save_matrices(vars(self), self.to_json(), path)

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

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> LinearModel:
        own: dict[str, Any] = {field.name: data[field.name] for field in fields(cls)}
        n, m, p = (len(own[names]) for names in ("states", "inputs", "outputs"))
        shapes = {"A": (n, n), "B": (n, m), "C": (p, n), "D": (p, m)}
        own |= {name: np.reshape(own[name], shape) for name, shape in shapes.items()}
        own |= {name: np.array(own[name], dtype=float) for name in own if name.endswith("_values")}
        own["poles"] = np.array([complex(*pole) for pole in own["poles"]], dtype=complex)
        return cls(**own)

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
            if rows and (title == "State" or names != self.states):
                lines += ["", *text_table([title, "About", "Unit"], rows)]
        if len(self.poles):
            lines += ["", *text_table(["Pole, 1/s", "Frequency, Hz", "Damping ratio"], self.pole_rows())]
        for name in (
            ("AB" if self.outputs == self.states else "ABCD") if len(self.states) <= MOST_PRINTED else ""
        ):
            if (matrix := getattr(self, name)).size:
                cells = [["", *(f"{value:.6g}" for value in row)] for row in matrix]
                lines += ["", *text_table([name, *cells[0][1:]], cells[1:])]
        return "\n".join(lines + warning_lines(self.warnings))
