"""What a transmission does to its second body in a State, as forces at their true points of action."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..model import Belt
from ..model.couplings import Transmission
from ..model.mesh_geometry import belt_spans
from ..spatial import Array
from ..spatial.subspaces import NOISE
from ..spatial.twists import ANGULAR, LINEAR, wrench_of, wrench_shift
from ..spatial.vec3 import ZERO
from ..spatial.vectors import as_vec, norm, unit
from .layout.mesh_arrays import least_load
from .state import State
from .topology import Link, Play


class MeshLoad(NamedTuple):
    """A wrench on the link's second body, about `point`. Its reaction acts at `source_point`."""

    part: str  # such as "tight span"; empty for the mesh as a whole
    point: Array
    source_point: Array
    wrench: Array


def _as_posed(state: State, joint: Transmission) -> Transmission:
    """The joint as if it were drawn in the present pose."""
    changes = {}
    for body, end in zip(joint.bodies, ("", "2"), strict=True):
        changes[f"point{end}"] = as_vec(state.point_position(body, getattr(joint, f"point{end}")))
        changes[f"axis{end}"] = as_vec(state.body(body).rotation @ getattr(joint, f"axis{end}"))
    return joint.replace(**changes)


def _reading(state: State, link: Link, place: int) -> float:
    """A result of version 1 has neither these columns nor the loads that they tell of."""
    return float(np.nan_to_num(state.outputs[state.system.columns.mesh(link) + place]))


def mesh_loads(state: State, link: Link) -> list[MeshLoad]:
    """The tooth force at the pitch point, a belt's two spans, or a gearbox's torque on one of its shafts.

    A loss shows as a couple. What a belt's spans leave over is a load of its own.
    """
    joint, centre, total = link.element, state.joint_point(link), state.joint_wrench(link)
    assert isinstance(joint, Transmission)
    if joint.is_gearbox:
        return [MeshLoad("", centre, centre, total)]
    mesh = _as_posed(state, joint).mesh
    if not isinstance(joint, Belt):
        point = np.array(mesh.point)
        return [MeshLoad("", point, point, wrench_shift(centre - point) @ total)]
    loads, spans = [], np.array(belt_spans(mesh))
    is_forward = total[ANGULAR] @ mesh.second.axes[0] >= 0
    for place, (start, end) in enumerate(spans if is_forward else spans[::-1]):
        force = _reading(state, link, place) * unit(start - end)
        loads.append(MeshLoad(("tight span", "slack span")[place], end, start, np.append(ZERO, force)))
    rest = total - sum(wrench_of(load.wrench[LINEAR], load.point - centre) for load in loads)
    if norm(rest[LINEAR]) + norm(rest[ANGULAR]) / mesh.radii[1] > NOISE * _reading(state, link, 0):
        loads.append(MeshLoad("", centre, centre, rest))
    return loads


def separating_load(state: State, link: Link) -> tuple[Array, bool]:
    """The part of a link's wrench that does not reverse, and whether it is in proportion to the rest."""
    joint = link.element
    if not isinstance(joint, Transmission) or joint.is_gearbox or link.play is Play.PARTING:
        return np.zeros(6), False
    mesh, apart = _as_posed(state, joint).mesh, state.motion_subspace(link)["x"][LINEAR]
    first, second = _reading(state, link, 0), _reading(state, link, 1)
    size = mesh.spread * (first + second) if isinstance(joint, Belt) else second
    is_proportional = not isinstance(joint, Belt) or first - second >= least_load(joint)
    return wrench_of(size * apart, mesh.point - state.joint_point(link)), is_proportional
