"""Turning what a run sampled into a Result that has judged itself."""

from __future__ import annotations

import math

import numpy as np

from ..errors import quoted
from ..kernels import codes
from ..kernels.compilation.compiler import compiler
from ..kernels.output.columns import ENERGY_ERROR, KINETIC, LOST, POTENTIAL, SUPPLIED
from ..model import Body, Model
from ..model.divided_bodies import InterfaceBody
from ..results.event_log import RunLog
from ..results.result import Result
from ..results.trajectory import BodyRecord
from ..spatial import Array
from ..spatial.vec3 import cross, minus, plus, scaled
from .layout.channel_columns import FRICTION
from .layout.contact_arrays import site_warnings
from .layout.mesh_arrays import pulley_warnings
from .system import System
from .tool_paths.findings import start_warnings
from .topology import floating_warnings

# As a share of the mechanism's size: contacts and stops are placed no more closely than this.
LEAST_TRAVEL = 1e-10
# The limit of the energy error goes with the tolerance, between these bounds.
ENERGY_FACTOR, LEAST_ENERGY_LIMIT, MOST_ENERGY_LIMIT = 200, 2e-3, 0.1
# Between these shares of its travel, the motion is taken to be resolved as the tolerance says.
FINEST_MOTION, COARSEST_MOTION = 1e-9, 1e-5
POTENTIAL_ROUND_OFF = 1e-12  # heights count from the world's origin, which may be far away


def model_warnings(model: Model) -> list[str]:
    """What the engine will not do as the model asks."""
    warnings = site_warnings(model) + pulley_warnings(model) + start_warnings(model.paths)
    if impossible := [body.name for body in model.bodies if not body.inertia_is_possible]:
        warnings.append(
            f"No real body has the inertia of {quoted(impossible)}: one principal moment exceeds the sum of "
            "the other two. It is used as given."
        )
    return warnings + compiler().warnings


def _body_record(body: Body, column: int) -> BodyRecord:
    move = body.closing_move
    if move is None:
        return BodyRecord(column, body.com, (1.0, 0.0, 0.0, 0.0))
    real, vector = math.cos(move.angle / 2), scaled(move.axis, math.sin(move.angle / 2))
    turned = minus(body.com, move.shift)  # which the conjugate quaternion turns back
    twice = scaled(cross(turned, vector), 2.0)
    return BodyRecord(column, list(plus(plus(turned, twice, real), cross(twice, vector))), [real, *vector])


def new_result(system: System, analysis: str, times: Array, table: Array, log: RunLog) -> Result:
    model, w = system.model, system.w
    own = ((model.body(name), column) for name, column in system.columns.body_columns().items())
    bodies = {
        body.name: _body_record(body, column) for body, column in own if not isinstance(body, InterfaceBody)
    }
    result = Result(model.name, analysis, times, table, system.channels, bodies, log.events)
    result.constraint_error = float(w.constraint_error)
    marks = np.asarray(w.undetermined).tolist()
    result.undetermined = system.channels.marked(marks)
    warnings = [*model.warnings, *system.warnings, *model_warnings(model), *log.warnings]
    if model.joints and not (
        model.contacts or model.collisions or system.segments
    ):  # what rests or hangs is meant to be loose
        warnings += floating_warnings(model, system.topology)
    result.warnings = list(dict.fromkeys(warnings + _undetermined_warnings(system, marks)))
    return result


def _undetermined_warnings(system: System, marks: list[int]) -> list[str]:
    if not any(marks):
        return []
    columns, warnings = system.columns, []
    joints = [
        name
        for name, link in system.topology.joint_links.items()
        if any(marks[columns.link(link.index) : columns.link(link.index + 1)])
    ]
    if joints:
        warnings.append(
            f"Joints {quoted(joints)} are redundant, so some of their loads are undetermined. "
            "Those are shared as by bearings of equal stiffness, and marked."
        )
    rough = [
        site.name
        for site in system.sites
        if site.kind == codes.JOINT_FRICTION and any(marks[columns.freedom(site.freedoms[0]) :][FRICTION])
    ]
    if rough:
        warnings.append(
            f"At times the friction in {quoted(rough)} is undetermined: other joints could take a share "
            "of it or of its load. No misfit is assumed, and what depends on that is marked."
        )
    return warnings


def energy_limit(tolerance: float) -> float:
    """The largest `energy_error` of a run that succeeds."""
    return min(max(LEAST_ENERGY_LIMIT, ENERGY_FACTOR * tolerance), MOST_ENERGY_LIMIT)


def energy_exchanged(result: Result) -> float:
    """The scale of a run's energies, J."""
    return _exchanged(*_energy_ranges(result))


def _energy_ranges(result: Result) -> tuple[list[float], list[float]]:
    energies = result.table[:, : codes.ENERGY_COLUMNS].T.copy()
    return energies.min(axis=1).tolist(), energies.max(axis=1).tolist()


def _exchanged(least: list[float], most: list[float]) -> float:
    return max(
        most[KINETIC],
        most[POTENTIAL] - least[POTENTIAL],
        *(max(-least[i], most[i]) for i in (LOST, SUPPLIED)),
    )


def judge_energy(result: Result, tolerance: float, system: System, largest_load: float) -> None:
    """Find `energy_error`. `largest_load` is the greatest typical force of the run, N."""
    if not len(result.time):
        return
    least, most = _energy_ranges(result)
    potential, error = (max(-least[column], most[column]) for column in (POTENTIAL, ENERGY_ERROR))
    exchanged = _exchanged(least, most)
    # Large loads may cancel, and their work is resolved no better than the motion.
    resolved = (
        min(max(tolerance, FINEST_MOTION), COARSEST_MOTION) * min(system.w.largest_travel, 1.0) + LEAST_TRAVEL
    )
    floor = float(
        10 * resolved * (largest_load * system.length) / energy_limit(tolerance)
        + POTENTIAL_ROUND_OFF * potential
    )
    # Solids that only tremble within their contact tolerance exchange nothing that a time step resolves.
    trembling = largest_load * system.w.contact_tolerance
    if exchanged < trembling:
        floor = max(floor, trembling / energy_limit(tolerance))
    result.energy_error = error / max(exchanged, floor, 1e-300)
