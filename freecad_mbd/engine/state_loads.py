"""What a State answers about the loads of a force element."""

from __future__ import annotations

import numpy as np

from ..kernels.dynamics.force_elements import apply_bushing, apply_drag
from ..model import Actuator, Bushing, Cable, Drag, Force, Payload, Torque
from ..model.forces import LineLoad, Load
from ..spatial import Array
from ..spatial.twists import LINEAR, wrench_shift
from ..spatial.vectors import unit
from .cable_constraints import cable_loads
from .layout.force_arrays import element_of
from .payload_transfer import payload_load
from .state import State
from .state_answers import AppliedLoad


def applied_loads(state: State, load: Load, value: float | None = None) -> list[AppliedLoad]:
    """What a force that is not on a joint does to its bodies. A `value` replaces its `force_value`."""
    if isinstance(load, Cable):
        tensions = state.outputs[state.system.columns.cables[load.name]]
        return cable_loads(state.system, load, tensions if value is None else np.full_like(tensions, value))
    if isinstance(load, Payload):
        return [
            payload_load(
                load, state.body(load.body), state.point_position(load.body, load.point), state.model
            )
        ]
    element, zero = element_of(load, state.model), np.zeros(3)
    first, second = element.bodies
    start, end = (state.point_position(*pair) for pair in zip(element.bodies, element.points, strict=True))
    value = state.force_value(load) if value is None else value
    if isinstance(load, LineLoad):
        thrust = (value if isinstance(load, Actuator) else -value) * unit(end - start)
        return [
            AppliedLoad(second, first, end, thrust, zero),
            AppliedLoad(first, second, start, -thrust, zero),
        ]
    if isinstance(load, Drag):
        return [AppliedLoad(first, "", start, _passive_wrench(state, load, first, start)[LINEAR], zero)]
    if isinstance(load, Bushing):
        moment, force = _passive_wrench(state, load, first, end).reshape(2, 3)
        return [
            AppliedLoad(first, second, end, force, moment),
            AppliedLoad(second, first, end, -force, -moment),
        ]
    assert isinstance(load, Force | Torque)
    body = state.body(first)
    vector = value * (body.rotation @ element.direction if load.follows else np.array(element.direction))
    if isinstance(load, Torque):
        return [AppliedLoad(first, "", body.position, zero, vector)]
    return [AppliedLoad(first, "", start, vector, zero)]


def _passive_wrench(state: State, load: Drag | Bushing, body: str, point: Array) -> Array:
    """On one body and about a point, from the element's own kernel."""
    w, index = state.system.w, state.system.topology.bodies[body]
    w.bias_wrench[6 * index : 6 * index + 6] = [0.0] * 6
    (apply_drag if isinstance(load, Drag) else apply_bushing)(w, state.model.forces.index(load))
    origin = state.in_world(w.p_WC, w.body_cluster[index])
    return -wrench_shift(origin - point) @ w.bias_wrench[6 * index : 6 * index + 6]
