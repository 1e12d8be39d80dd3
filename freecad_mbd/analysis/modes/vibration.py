"""Small vibrations about an equilibrium: M x'' + C x' + K x = 0 in the coordinates of a Chart."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...engine.contact_statics import ContactStatics
from ...engine.failures import Failure
from ...engine.mesh_play import topology_for
from ...engine.quasi_statics import QuasiStatics
from ...engine.result_builder import model_warnings, new_result
from ...engine.solid_statics import Slots, with_room
from ...engine.system import System
from ...errors import SolveError, quoted
from ...model import Model
from ...results.event_log import RunLog
from ...results.result import Result
from ...results.text_report import text_table
from ...spatial import Array
from ..simulation import MOST_INTERPRETED, require_runnable
from ..statics.contact_step import free_mixes, holding_sites
from ..statics.equilibrium_path import EquilibriumPath, at_rest
from ..statics.pose_chart import Chart
from .mode_shapes import mode_animation

TEST_RATE = 1e-6  # rad/s: the step of the central differences that give the damping
NO_INERTIA = 1e-22  # as a share of the typical: what round-off in the motions leaves in a massless one
BODY_MOTIONS = {f"{rate}{axis}": f"{name}{axis}" for rate, name in (("v", ""), ("w", "r")) for axis in "xyz"}
# What counts as zero in M, C and K: as shares of each one's norm, and of the typical work.
MASS_NOISE, DIFFERENCE_NOISE, DAMPING_FLOOR, STIFFNESS_FLOOR = 1e-13, 1e-10, 1e-8, 3e-9
NO_DAMPING = 1e-8  # a smaller damping ratio is the noise of those differences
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

    @property
    def frequencies(self) -> Array:
        return np.array([mode.frequency for mode in self.modes])

    def __getitem__(self, index: int) -> Mode:
        return self.modes[index]

    def __len__(self) -> int:
        return len(self.modes)

    def to_json(self) -> dict[str, Any]:
        modes = [m._asdict() | {"eigenvalue": [m.eigenvalue.real, m.eigenvalue.imag]} for m in self.modes]
        return {"modes": modes, "positions": self.positions, "warnings": self.warnings}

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


def _matrices(chart: Chart, statics: QuasiStatics) -> tuple[Array, Array, Array, float]:
    """M, C and K, and the work that sets their round-off."""
    static = chart.force()
    work, stiffness = statics.usual_work, chart.stiffness(static)
    mass = chart.mass_matrix()
    damping = [chart.force(-TEST_RATE * x) - chart.force(TEST_RATE * x) for x in chart.motions.T]
    return mass, np.array(damping).T / (2 * TEST_RATE), stiffness, work


def _hold_contacts(chart: Chart, statics: ContactStatics) -> tuple[Array, Array]:
    """Keep the motions in which loaded contacts stay closed and roll. Returns C and K of compliant ones."""
    chart.force()
    holds = holding_sites(statics, at_limit_too=True)
    chart.restrict(
        free_mixes(statics, statics.rows(statics.points, chart.motions), holds & ~statics.is_compliant)
    )
    soft = holds & statics.is_compliant
    rows, (stiffness, damping, exponent) = (
        statics.rows(statics.points, chart.motions)[soft, 0],
        statics.compliances[soft].T,
    )
    slopes = exponent * stiffness * (statics.forces[soft, 0] / stiffness) ** (1 - 1 / exponent)
    return rows.T * damping @ rows, rows.T * slopes @ rows


def _split(matrix: Array, floor: float) -> tuple[Array, Array]:
    """Orthonormal columns for the directions in which a matrix exceeds a floor, and for the rest."""
    _, sizes, directions = np.linalg.svd(matrix)
    rank = int((sizes > floor).sum())
    return directions[:rank].T, directions[rank:].T


def _roots(M: Array, C: Array, K: Array, floors: tuple[float, float, float]) -> tuple[Array, Array, int]:
    """The eigenvalues, their shapes in columns, and the number of directions that have inertia."""
    heavy, light = _split(M, floors[0])
    damped, bare = (light @ part for part in _split(light.T @ C @ light, floors[1]))
    # What has neither inertia nor damping follows the rest at once.
    sprung = bare @ _split(bare.T @ K @ bare, floors[2])[0]
    basis = np.hstack([heavy, damped])
    basis = basis - sprung @ np.linalg.solve(sprung.T @ K @ sprung, sprung.T @ K @ basis)
    M, C, K = (basis.T @ matrix @ basis for matrix in (M, C, K))
    n, count = heavy.shape[1], basis.shape[1]
    # The state is all coordinates, then the rates of those with inertia.
    left, right = np.zeros((2, count + n, count + n))
    left[:n, :n], right[:n, count:] = np.eye(n), np.eye(n)
    left[n:, n:count], left[n:, count:] = C[:, n:], M[:, :n]
    right[n:, :count], right[n:, count:] = -K, -C[:, :n]
    values, vectors = np.linalg.eig(np.linalg.solve(left, right))
    return values, basis @ vectors[:count], n


def _solve(M: Array, C: Array, K: Array, work: float, least: float, inertia: float) -> list[Eigenpair]:
    """The kind, frequency, damping ratio, eigenvalue and shape of each mode.

    `least` is the least w^2, and `inertia` is a typical one of the whole mechanism.
    """
    largest = [float(np.linalg.norm(matrix, 2)) for matrix in (M, C, K)]
    floors = (
        MASS_NOISE * largest[0] + NO_INERTIA * inertia,
        DAMPING_FLOOR * work + DIFFERENCE_NOISE * largest[1],
        STIFFNESS_FLOOR * work + DIFFERENCE_NOISE * largest[2],
    )
    C = C if largest[1] > floors[1] else 0 * C
    stiff, slack = _split(K, floors[2])
    counts = np.linalg.norm(K @ stiff, axis=0) > least * ((M @ stiff) * stiff).sum(axis=0)
    stiff, slack = stiff[:, counts], np.hstack([slack, stiff[:, ~counts]])
    K = K @ stiff @ stiff.T
    values, shapes, count = _roots(M, C, K, floors)
    neutral = slack @ _split(slack.T @ M @ slack, floors[0])[0]
    found: list[Eigenpair] = [(ModeKind.NEUTRAL, 0.0, 0.0, 0j, x) for x in neutral.T]
    candidates = []
    for value, shape in zip(values.astype(complex).tolist(), shapes.T, strict=True):
        shape = shape / max(shape, key=abs)
        m, c, k = (float((shape.conj() @ matrix @ shape).real) for matrix in (M, C, K))
        # A neutral mode's double root splits in round-off; it has been counted already.
        is_slack = np.linalg.norm(K @ shape) <= floors[2] and abs(value) ** 2 * m <= 10 * floors[2]
        if value.imag < 0 or m <= floors[0] or is_slack:
            continue
        if value.imag > 0:
            ratio = -value.real / abs(value) if abs(value.real) > NO_DAMPING * abs(value) else 0.0
            kind, value = (
                (ModeKind.UNSTABLE if ratio < 0 else ModeKind.OSCILLATING),
                complex(-ratio * abs(value), value.imag),
            )
            candidates.append((math.inf, (kind, abs(value) / math.tau, ratio, value, shape.real)))
        elif k != 0 or value.real > 0:
            # Real roots come in pairs, and the upper one of each stands for its mode.
            upper = (2 * m * value.real + c) / (2 * m * abs(value) + abs(c) + 1e-300)
            if value.real > 0:
                candidates.append((math.inf, (ModeKind.UNSTABLE, 0.0, -1.0, value, shape.real)))
            elif k > 0:
                frequency, ratio = math.sqrt(k / m) / math.tau, c / (2 * math.sqrt(k * m))
                candidates.append((upper, (ModeKind.OVERDAMPED, frequency, ratio, value, shape.real)))
    candidates.sort(key=lambda candidate: -candidate[0])
    found += [mode for _, mode in candidates[: count - len(found)]]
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


def _unloaded_meshes(path: EquilibriumPath) -> list[str]:
    """Those whose wheels are free to part, and of whose flanks neither bears."""
    bearing = {name for name, _ in path.pressed_stops()}
    links = path.system.topology.joint_links
    return [name for name, link in links.items() if link.flanks and name not in bearing]


def _contact_notes(statics: ContactStatics) -> list[str]:
    sites = statics.system.sites
    loaded = dict.fromkeys(site.name for site in statics.loaded_sites() if site.pair)
    idle = dict.fromkeys(s.name for s, near in zip(sites, statics.is_near, strict=True) if near and s.pair)
    notes = {
        "The loaded contacts {} are taken to stay closed, and to stick if they have friction.": list(loaded),
        "The contacts {} touch without a load, so they are taken as open.": [
            n for n in idle if n not in loaded
        ],
    }
    return [note.format(quoted(names)) for note, names in notes.items() if names]


def _modes_in_mesh(model: Model, meshes: list[str]) -> Modes:
    """Each flank would bear for half a cycle. Both keep the ratio, and their pushes apart have no sign."""
    for name in meshes:
        model = model.with_joint(name, pressure_angle=0.0)
    found = modes(model)
    warning = (
        f"The teeth of {quoted(meshes)} bear no load, so they are taken to keep their ratio without pushing "
        "their wheels apart. Add the working load to include that."
    )
    return replace(found, warnings=[*found.warnings, warning])


def modes(model: Model) -> Modes:
    """The natural frequencies, damping ratios and shapes of small motions, with the drives held.

    They are taken about the drawn pose if that is an equilibrium, stable or not, and otherwise about
    the one that lies downhill from it. Dry friction in joints is left out. Loaded contacts stay closed, and
    those with friction roll.
    """
    require_runnable(model)
    return with_room(model, partial(_modes, model))


def _modes(given: Model, model: Model, slots: Slots | None) -> Modes:
    """`model` has stand-ins for the solids of the one that was given."""
    rough = [joint.name for joint in model.joints if joint.friction and joint.friction.static]
    rested, is_large = at_rest(model, vibrates=True), len(model.bodies) > MOST_INTERPRETED
    system = System(rested, is_large, topology=topology_for(rested, "static"), is_static=True)
    path = EquilibriumPath(model, system, model.end_time, slots, keeps_unstable=True)
    statics, found, animations = path.statics, [], list[Callable[[], Result]]()
    try:
        path.start()
        row, chart = path.row_at(0.0), Chart(statics)
        if idle := _unloaded_meshes(path):
            return _modes_in_mesh(given, idle)
        equilibrium = new_result(system, "static", np.zeros(1), np.array([row]), RunLog())
        with chart.held(), path.cables.as_constraints(chart.motions) as mixes:
            chart.restrict(mixes)
            soft = _hold_contacts(chart, statics) if isinstance(statics, ContactStatics) else (0.0, 0.0)
            if chart.count:
                M, C, K, work = _matrices(chart, statics)
                for kind, frequency, ratio, value, shape in _solve(
                    M, C + soft[0], K + soft[1], work, statics.least_acceleration, statics.usual_inertia
                ):
                    rates = chart.motions @ shape
                    rates = statics.motion_outputs(rates / statics.size(rates))
                    found.append(Mode(kind, frequency, ratio, value, _shape(system, rates)))
                    animations.append(partial(mode_animation, equilibrium, rates, frequency, system.length))
    except Failure as failure:
        raise SolveError(str(failure) + (" Dry friction does not count here." if rough else "")) from None
    warnings = [*model.warnings, *system.warnings, *model_warnings(system.model), *path.log.warnings]
    if rough:
        warnings.append(f"The dry friction in {quoted(rough)} is left out: it would stop a small vibration.")
    if pressed := [statics.name_of(k) for name, k in path.pressed_stops() if model.joint(name).stops]:
        warnings.append(f"An end stop holds {', '.join(pressed)} still.")
    if isinstance(statics, ContactStatics):
        warnings += _contact_notes(statics)
    if path.servos.integrators:
        warnings.append("The integral action of servos sets the equilibrium, but is left out of the modes.")
    positions = {
        "".join(name.rsplit(".position", 1)): float(row[column])
        for name, (column, _) in system.channels.columns.items()
        if ".position" in name
    }
    return Modes(found, positions, warnings, animations)
