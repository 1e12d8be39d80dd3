"""`linearise`: from a Model and a state to a LinearModel."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...engine.failures import Failure
from ...engine.held_coordinates import Coordinate
from ...engine.held_inputs import proper_input
from ...engine.held_state import HeldState
from ...engine.preparation import prepared
from ...errors import InputError, SolveError, listed, quoted
from ...model import Model
from ...results.linear_model import LinearModel
from ...results.trajectory import Trajectory
from ...spatial import Array
from ...spatial.subspaces import NOISE
from ..simulation import require_runnable
from .assumptions import assumptions, corner
from .equations import EquationBuilder, Equations
from .first_order import FirstOrder, first_order, poles
from .operating_points import OperatingPoint, about_equilibrium, about_pose, about_result
from .trim import imbalance

LARGEST_IMBALANCE = 1e-3  # as a share of the loads
STUCK = ("free", "held")
# Channels that the state does not fix, or that holding the coordinates changes.
ACCUMULATED = ("energy.input", "energy.dissipated", "energy.error")
NO_SLOPE = ("impulse", "inertia")


def _names(given: Iterable[str] | str, noun: str) -> list[str]:
    names = [given] if isinstance(given, str) else list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"The {noun} must be a list of names, not {given!r:.60}.")
    return names


def linearise(
    model: Model,
    inputs: Iterable[str] | str = (),
    outputs: Iterable[str] | str | None = None,
    at: Any = None,
    *,
    stuck: str = "free",
) -> LinearModel:
    """The linear model of small motions about a state.

    `inputs` name forces, torques, actuators or efforts (their values), motors (their stall torques), servos
    (their targets) or driven joints (their accelerations). With "NAME.trajectory", a servo's derivative gain
    follows the target's rate too. `outputs` are channels; by default the states.

    `at` is the state: None for the drawn pose, "equilibrium" for that of `modes`, a dictionary of joints'
    positions and of velocities, a Result for its end, or (result, time). Where the inputs and the servos'
    integral terms can hold the drawn or given pose, they get the values that do.

    Dry friction in a joint at rest is left out, or with `stuck="held"` holds the joint still.
    """
    require_runnable(model)
    result, time = at if isinstance(at, tuple | list) and len(at) == 2 else (at, None)
    model = prepared(model, result.time.max(initial=0.0) if isinstance(result, Trajectory) else None).plain
    names = [proper_input(model, name) for name in _names(inputs, "inputs")]
    if len(set(names)) < len(names):
        raise InputError(f"'{max(names, key=names.count)}' is an input twice. Give it once.")
    if stuck not in STUCK:
        raise InputError(f"stuck must be 'free' or 'held', not {stuck!r:.40}.")
    use, locks = (
        partial(_linear_model, None if outputs is None else _names(outputs, "outputs")),
        stuck == "held",
    )
    try:
        if at is None or isinstance(at, Mapping):
            return about_pose(model, names, use, at, locks)
        if isinstance(result, Trajectory):
            return about_result(model, names, use, result, time, locks)
        if isinstance(at, str) and at == "equilibrium":
            if locks:
                raise InputError(
                    "That equilibrium is found without dry friction. Give a static result as `at`."
                )
            return about_equilibrium(model, names, use)
    except Failure as failure:
        raise SolveError(str(failure)) from None
    raise InputError(
        f"at must be 'equilibrium', a dictionary of positions and velocities, a Result or (result, time), "
        f"not {at!r:.60}."
    )


def has_slope(channel: str) -> bool:
    return channel not in ACCUMULATED and not set(channel.split(".")[1:]) & set(NO_SLOPE)


def _output_columns(held: HeldState, channels: Sequence[str]) -> list[int]:
    system = held.system
    for name in map(system.channels.resolve, channels):
        if not has_slope(name):
            raise InputError(f"'{name}' is no function of the state and the inputs. Choose another output.")
    return [system.channels.column(name) for name in channels]


def _mixed(mix: Array, names: Sequence[Coordinate], scales: Array) -> tuple[Coordinate, float]:
    """The name of a mix of coordinates, and how much of it a unit of the mix is."""
    lead = int(np.argmax(abs(mix) >= 0.5 * abs(mix).max()))
    shares = mix / scales * scales[lead] / mix[lead]
    others = [i for i in np.flatnonzero(abs(mix) > NOISE).tolist() if i != lead]

    def written(kind: int) -> str:
        factors = ("" if abs(abs(shares[i]) - 1) < NOISE else f"{abs(shares[i]):.6g} * " for i in others)
        return str(names[lead][kind]) + "".join(
            f" {'+' if shares[i] > 0 else '-'} {factor}{names[i][kind]}"
            for i, factor in zip(others, factors, strict=True)
        )

    value = float(shares @ [name.value for name in names])
    return Coordinate(written(0), written(1), names[lead].unit, value), scales[lead] / mix[lead]


def _states(
    held: HeldState, builder: EquationBuilder, equations: Equations, reduced: FirstOrder
) -> list[tuple[str, str, float, float]]:
    """The name, unit and value of each, and how much of it the equations' unit is."""
    chart, n = held.coordinates, len(equations.efforts)
    scales, trimmed = equations.scales, held.origin[held.variables.positions][equations.coordinates]
    names = [
        chart.names[i]._replace(value=chart.names[i].value + change)
        for i, change in zip(equations.coordinates, trimmed * scales, strict=True)
    ]
    mixes = [_mixed(mix, names[:n], scales[:n]) for mix in reduced.positions]
    rates = reduced.positions @ held.origin[held.variables.rates][equations.coordinates[:n]]
    loads = held.loads
    terms = zip(loads.servos, loads.integral_terms + held.origin[held.variables.integral_terms], strict=True)
    return [
        *(
            (own.position, own.unit, own.value, scale)
            for own, scale in (*mixes, *zip(names[n:], scales[n:], strict=True))
        ),
        *(
            (own.rate, f"{own.unit}/s", rate * scale, scale)
            for (own, scale), rate in zip(mixes[: reduced.inertial_count], rates, strict=False)
        ),
        *(
            (f"{term.servo.name}.integral", term.unit, value, 1.0)
            for (term, value), integrates in zip(terms, builder.jacobian.integrates, strict=True)
            if integrates
        ),
    ]


def _about(point: OperatingPoint, builder: EquationBuilder) -> str:
    held = point.held
    changes = held.origin[held.variables.inputs]
    trimmed = abs(held.origin) > NOISE**2 * builder.jacobian.sizes
    holders = [
        f"'{own.name}' at {own.value + change:.6g} {own.unit}"
        for own, change, is_trimmed in zip(
            held.loads.inputs, changes, trimmed[held.variables.inputs], strict=True
        )
        if is_trimmed
    ]
    holders = holders if len(holders) <= 6 else ["the inputs"]
    holders += ["the servos' integral terms"] * bool(trimmed[held.variables.integral_terms].any())
    start = f"It is taken about {point.where}"
    if not point.is_balanced:
        remedy = (
            "" if held.speed else " For lasting ones, add inputs that can hold it or use the equilibrium."
        )
        return (
            f"{start}, which is no equilibrium, so the matrices and poles hold only for that instant.{remedy}"
        )
    if holders:
        start += f", held by {listed(holders)}"
    if held.speed:
        return f"{start}, in motion. The matrices last only as long as that motion changes nothing in them."
    return f"{start}."


def _require_smooth(
    point: OperatingPoint, builder: EquationBuilder, channels: list[str], columns: list[int]
) -> None:
    if builder.blocked_drives:
        raise InputError(
            f"A contact, a stop or friction blocks the drive of {quoted(builder.blocked_drives)}, "
            "so it cannot be an input here. Choose another state."
        )
    if found := corner(point, builder.jacobian):
        raise SolveError(f"{found}, so there is no linear model. Smooth it, or choose a state to one side.")
    if rough := [
        name for name, column in zip(channels, columns, strict=True) if builder.jacobian.is_rough[column]
    ]:
        raise InputError(
            f"The output {quoted(rough)} has a corner or a jump at {point.where}, as a size has at zero. "
            "Choose a component of it, or another state."
        )


def _linear_model(channels: list[str] | None, point: OperatingPoint) -> LinearModel:
    held, system, inputs = point.held, point.held.system, point.held.loads.inputs
    columns = _output_columns(held, channels or [])
    if not imbalance(held) <= LARGEST_IMBALANCE:
        raise SolveError(
            f"The loads do not balance at {point.where}, as beside a singular position or an impact. "
            "Choose another state."
        )
    builder = EquationBuilder(held, columns)
    equations = builder.build()
    _require_smooth(point, builder, channels or [], columns)
    reduced = first_order(equations)
    if not reduced.is_solved:
        raise SolveError("An input or a law loads a motion that nothing resists. Give its parts a mass.")
    states = _states(held, builder, equations, reduced)
    names, units = [state[0] for state in states], [state[1] for state in states]
    values, scales = np.reshape([state[2:] for state in states], (-1, 2)).T
    n, m = len(states), len(inputs)
    A, B, jumps, _ = np.split(reduced.state_rates * scales[:, None], [n, n + m, n + 2 * m], axis=1)
    if channels is None:
        C, D, output_values, output_units = np.eye(n), np.zeros((n, m)), values, units
    else:
        every = equations.outputs @ reduced.terms
        C, D = every[:, :n] / scales, every[:, n : n + m]
        sizes = (abs(equations.outputs) @ abs(reduced.terms))[:, n + m :]
        if len(
            improper := np.argwhere(abs(every[:, n + m :]) > NOISE * sizes + _noise(builder, columns, held))
        ):
            output, source = improper[0]
            raise InputError(
                f"'{channels[output]}' follows the rate of the input '{inputs[source % m].name}', which "
                "A, B, C and D cannot express. Choose a position as the output, or a force as the input."
            )
        output_values, output_units = held.evaluate()[columns], [system.channels.unit(c) for c in channels]
    A = A / scales
    warnings = [*assumptions(point, builder.jacobian), *point.warnings]
    if jumping := [own.name for own, column in zip(inputs, jumps.T, strict=True) if column.any()]:
        warnings.append(
            f"A step in {quoted(jumping)} makes states jump, so they count without that jump. "
            "The outputs include it."
        )
    if shared := set(system.undetermined_channels()) & {system.channels.resolve(c) for c in channels or ()}:
        warnings.append(
            f"Statics does not determine {quoted(sorted(shared))}; it is shared as by equally stiff bearings."
        )
    return LinearModel(
        A + 0.0,
        B + A @ jumps + 0.0,
        C + 0.0,
        D + C @ jumps + 0.0,
        names,
        [own.name for own in inputs],
        list(names if channels is None else channels),
        values,
        [own.value for own in inputs] + held.origin[held.variables.inputs],
        output_values,
        units,
        [own.unit for own in inputs],
        output_units,
        poles(first_order(equations.without_noise()).A),
        point.is_balanced,
        _about(point, builder),
        warnings,
    )


def _noise(builder: EquationBuilder, columns: list[int], held: HeldState) -> Array:
    """For each output, the round-off in its slope against the rate and the acceleration of each input."""
    jacobian = builder.jacobian
    return np.outer(
        jacobian.usual_values[columns], np.tile(NOISE / 100 / jacobian.sizes[held.variables.inputs], 2)
    )
