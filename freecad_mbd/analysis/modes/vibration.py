"""Small vibrations about an equilibrium: the poles of its linear model, told as modes."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...engine.failures import Failure
from ...engine.flexible.flexible_results import add_flexible_results
from ...engine.preparation import prepared
from ...engine.result_builder import new_result
from ...engine.system import System
from ...errors import SolveError
from ...model import Model
from ...results.event_log import RunLog
from ...results.result import Result
from ...results.text_report import text_table
from ...spatial import Array
from ...spatial.subspaces import NOISE
from ..linear.assumptions import assumptions, corner
from ..linear.equations import EquationBuilder, Equations, resisted, split
from ..linear.first_order import NO_DAMPING, first_order, poles
from ..linear.operating_points import OperatingPoint, about_equilibrium, rough_joints
from ..simulation import require_runnable
from .mode_shapes import mode_animation

BODY_MOTIONS = {f"{rate}{axis}": f"{name}{axis}" for rate, name in (("v", ""), ("w", "r")) for axis in "xyz"}
STILL, NO_AMPLITUDE = 1e-6, 1e-9  # shares of a shape: too small to scale it by, and round-off


class ModeKind(StrEnum):
    OSCILLATING = auto()
    OVERDAMPED = auto()
    NEUTRAL = auto()
    UNSTABLE = auto()

    __repr__ = str.__repr__


class Mode(NamedTuple):
    kind: ModeKind
    frequency: float  # natural, Hz; 0 if the mode is neutral or topples
    damping_ratio: float
    eigenvalue: complex  # the motion goes as exp(eigenvalue * t); the slower one if it is overdamped
    shape: dict[str, float]  # amplitudes, rad or m, of `joint.position`, and of `body.x` to `body.rz`


@dataclass(frozen=True)
class Modes:
    """The modes, lowest first, and each joint's position in the equilibrium."""

    modes: list[Mode]
    positions: dict[str, float]
    warnings: list[str]
    animations: list[Callable[[], Result]] = field(
        default_factory=list, repr=False, compare=False
    )  # one for each
    poles: list[complex] = field(default_factory=list)  # all, with those of servos and of massless parts

    @property
    def frequencies(self) -> Array:
        return np.array([mode.frequency for mode in self.modes])

    def __getitem__(self, index: int) -> Mode:
        return self.modes[index]

    def __len__(self) -> int:
        return len(self.modes)

    def to_json(self) -> dict[str, Any]:
        modes = [m._asdict() | {"eigenvalue": [m.eigenvalue.real, m.eigenvalue.imag]} for m in self.modes]
        every = [[pole.real, pole.imag] for pole in self.poles]
        return {"modes": modes, "positions": self.positions, "poles": every, "warnings": self.warnings}

    def __str__(self) -> str:
        rows = []
        for number, mode in enumerate(self.modes, start=1):
            joints = {name: value for name, value in mode.shape.items() if ".position" in name and value}
            largest = sorted((joints or mode.shape).items(), key=lambda item: -abs(item[1]))[:4]
            shape = ", ".join(f"{name} {value:.3g}" for name, value in largest if value)
            kind = mode.kind + (
                f", grows at {mode.eigenvalue.real:.5g} /s" if mode.kind == ModeKind.UNSTABLE else ""
            )
            rows.append([str(number), f"{mode.frequency:.6g}", f"{mode.damping_ratio:.4g}", kind, shape])
        headings = ["Mode", "Frequency, Hz", "Damping ratio", "Kind", "Largest amplitudes, rad or m"]
        lines = ["Modes about the equilibrium", *text_table(headings, rows)]
        lines = lines if rows else ["There are no modes: nothing that has inertia is free to move."]
        return "\n".join([*lines, *(f"Warning: {warning}" for warning in self.warnings)])


Eigenpair = tuple[ModeKind, float, float, complex, Array]


def _solve(equations: Equations) -> list[Eigenpair]:
    """The kind, frequency, damping ratio, eigenvalue and shape of each mode.

    There is one for each motion with inertia, and one for each further pole that swings or grows.
    """
    from scipy.linalg import eig

    (M, C, K), floors, reduced = equations.matrices, equations.floors, first_order(equations)
    if not len(reduced.A):
        return []
    values, left, right = eig(reduced.A, left=True)
    shapes, integrals = reduced.terms[equations.terms.positions] @ right, len(equations.integral_rates)
    shares = abs(left * right)  # how far each state takes part in each pole
    of_servos = shares[len(shares) - integrals :].sum(axis=0) / (shares.sum(axis=0) + 1e-300)
    slack = equations.slack_motions()
    winding = equations.integral_rates[:, equations.terms.positions]
    slack = slack @ split(winding @ slack, NOISE * abs(winding).max(initial=0.0))[1]
    neutral = resisted(M, floors.mass, slack)[0]
    found: list[Eigenpair] = [(ModeKind.NEUTRAL, 0.0, 0.0, 0j, x) for x in neutral.T]
    certain, candidates = [], []
    for value, shape, of_servo in zip(values.tolist(), shapes.T, of_servos, strict=True):
        shape = shape / (max(shape, key=abs) or 1.0)
        m, c, k = (float((shape.conj() @ matrix @ shape).real) for matrix in (M, C, K))
        # A neutral mode's double root splits in round-off; it has been counted already.
        least_mass, _, least_stiffness = (floor @ abs(shape) ** 2 for floor in floors)
        is_slack = max(abs(k), abs(value) ** 2 * m / 10) <= least_stiffness
        if value.imag < 0 or is_slack:
            continue
        if value.imag > 0:
            ratio = -value.real / abs(value) if abs(value.real) > NO_DAMPING * abs(value) else 0.0
            kind = ModeKind.UNSTABLE if ratio < 0 else ModeKind.OSCILLATING
            certain.append(
                (kind, abs(value) / math.tau, ratio, complex(-ratio * abs(value), value.imag), shape.real)
            )
        elif value.real > 0:
            certain.append((ModeKind.UNSTABLE, 0.0, -1.0, value, shape.real))
        elif m > least_mass and (k := -(m * value.real + c) * value.real if integrals else k) > 0:
            # Real roots come in pairs, and the upper one of each stands for its mode.
            upper = (2 * m * value.real + c) / (2 * m * abs(value) + abs(c) + 1e-300)
            frequency, ratio = math.sqrt(k / m) / math.tau, c / (2 * math.sqrt(k * m))
            candidates.append((upper - of_servo, (ModeKind.OVERDAMPED, frequency, ratio, value, shape.real)))
    found += certain
    candidates.sort(key=lambda candidate: -candidate[0])
    found += [mode for _, mode in candidates[: max(reduced.inertial_count - len(found), 0)]]
    return sorted(found, key=lambda mode: (mode[1], -mode[3].real))


def _shape(system: System, row: Array) -> dict[str, float]:
    """From a row of outputs that has the mode's shape as its velocities."""
    columns, shape = system.channels.columns, {}
    for name, (column, _) in columns.items():
        owner, _, quantity = name.rpartition(".")
        if ".position" in name and columns.get(".velocity".join(name.rsplit(".position", 1))):
            shape[name] = row[column + 1]
        elif quantity in BODY_MOTIONS:
            shape[f"{owner}.{BODY_MOTIONS[quantity]}"] = row[column]
    joints = [value for name, value in shape.items() if ".position" in name and abs(value) > STILL]
    values = joints or list(shape.values())
    # Of amplitudes that are alike the first is made +1, so that round-off cannot flip the shape.
    unit = next(value for value in values if abs(value) >= (1 - STILL) * max(map(abs, values))) or 1.0
    return {
        name: float(value / unit) if abs(value) > NO_AMPLITUDE * abs(unit) else 0.0
        for name, value in shape.items()
    }


def modes(model: Model) -> Modes:
    """The natural frequencies, damping ratios and shapes of small motions, with the drives held.

    They are taken about the drawn pose if that is an equilibrium, stable or not, and otherwise about
    the one that lies downhill from it. Dry friction in joints is left out. Loaded contacts stay closed, and
    those with friction roll.
    """
    require_runnable(model)
    try:
        return about_equilibrium(prepared(model, solves_paths=False).plain, (), _modes)
    except Failure as failure:
        note = " Dry friction does not count here." if rough_joints(model) else ""
        raise SolveError(f"{failure}{note}") from None


def _modes(point: OperatingPoint) -> Modes:
    system, statics, row = point.held.system, point.statics, point.row
    assert statics is not None and row is not None
    equilibrium = new_result(system, "static", np.zeros(1), np.array([row]), RunLog())
    if system.model.flexible:  # the copy takes the further channels, which a mode has no rates for
        add_flexible_results(deflected := replace(equilibrium, warnings=[], flexible={}), system, None)
        equilibrium.flexible = deflected.flexible
    elastic = {name: list(map(system.columns.freedom, own)) for name, own in system.elastic_freedoms.items()}
    builder = EquationBuilder(point.held, ())
    equations, found, animations = builder.build().without_noise(), [], list[Callable[[], Result]]()
    for kind, frequency, ratio, value, shape in _solve(equations):
        rates = equations.motions @ shape
        rates = statics.motion_outputs(rates / statics.size(rates))
        found.append(Mode(kind, frequency, ratio, value, _shape(system, rates)))
        animations.append(partial(mode_animation, equilibrium, rates, frequency, system.length, elastic))
    warnings = [*point.warnings, *assumptions(point, builder.jacobian)]
    if rough := corner(point, builder.jacobian):
        warnings.append(f"{rough}. Its slope is taken between the two sides.")
    positions = {
        "".join(name.rsplit(".position", 1)): float(row[column])
        for name, (column, _) in system.channels.columns.items()
        if ".position" in name
    }
    return Modes(found, positions, warnings, animations, poles(first_order(equations).A).tolist())
