"""The State that a row of outputs describes: a sample of a result, or the model at rest as drawn."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..kernels import codes
from ..kernels.collision.collision_detection import place_pair
from ..kernels.dynamics.inverse_dynamics import find_joint_centres
from ..kernels.kinematics.forward_kinematics import displace, find_velocities, place_cluster, place_link
from ..kernels.manifolds.contact_tracking import assign_pairs
from ..model import Flexible, Model, Servo
from ..model.path_motors import with_path_motors
from ..results.flexible_parts import QUANTITIES
from ..results.trajectory import BodyMotion, Trajectory
from ..spatial import Array
from ..spatial.subspaces import NOISE
from ..spatial.transforms import rotation_vector
from ..spatial.vectors import cross, norm
from .cable_constraints import recover_routes
from .flexible.division import divided_as_in
from .flexible.flexible_start import set_damping
from .integration import reset_integrator
from .layout.force_arrays import acted_freedom, servo_target
from .mesh_play import topology_for
from .state import DISSIPATED, INPUT, Stage, State
from .state_contacts import contact_state
from .system import System
from .tool_paths import with_paths_solved
from .topology import Link

MOST_WAYPOINTS = 100  # on a follower's way along its curve
BALL_KINDS = (codes.BALL, codes.BALL_REVERSED, codes.BALL_AXIS)
BALL_PRECISION, MOST_BALL_ITERATIONS = 1e-13, 100  # rad


def drawn_state(model: Model) -> State:
    """At rest as drawn, with no loads and no accelerations. It exists even if the model cannot be solved."""
    state = State(System(with_path_motors(model), compiled=False))
    columns, row = state.system.columns, np.zeros(state.system.columns.count)
    for name, column in columns.body_columns().items():
        motion = BodyMotion.in_rows(row, column)
        motion.position[:], motion.orientation[0] = model.body(name).com, 1.0
    for k, start in enumerate(state.system.w.freedom_start):
        row[columns.freedom(k)] = start
    state.take_sample(row)
    _place(state, row[None, :][:0])
    return state


def sampled_state(
    result: Trajectory, index: int, model: Model | None = None, compiled: bool = False
) -> State:
    """The state at one sample. Its loads are the result's own. A file of version 1 needs its `model`.

    The state's model has a SolidContact for each pair of a Collision that touches in the result.
    """
    model = model or result.model
    if model is None:
        raise InputError("The result does not hold its model. Give the model that was solved.")
    model = with_paths_solved(model, float(result.time.max(initial=0.0)))
    named = {contact.name for contact in model.contacts}
    found = tuple(contact for contact in result.solids.found if contact.name not in named)
    model = divided_as_in(model, [own.part for own in result.flexible.values()] or _reduced(result))
    model = model.replace(contacts=model.contacts + found) if found else model
    analysis = "dynamic" if model.flexible else result.analysis  # a part that bends has inertia
    topology = topology_for(model, analysis)
    system = System(model, compiled, topology=topology, takes_commands=bool(result.inputs))
    state, w = State(system, is_kinematic=analysis == "kinematic"), system.w
    known = system.columns.count if "ground.force" in result else system.columns.ground  # version 1 has none
    places = _places_in(result, system, known)
    if not -len(result.time) <= index < len(result.time):
        raise InputError(
            f"The result has {len(result.time)} samples, and none numbered {index}. Choose another."
        )
    index %= len(result.time)
    row, time = np.full(system.columns.count, math.nan), float(result.time[index])
    row[:known] = result.table[index, places]
    state.loaded_points = result.contact_points(index)
    for column in result.solids.gap_sources.keys() & set(places.tolist()):
        row[places == column] = result.solids.gap_sources[column](slice(index, index + 1))
    state.stage = Stage.UNSETTLED
    state.take_sample(row)
    _place(state, result.table[: index : index // MOST_WAYPOINTS + 1])

    # What only a run that goes on from here needs.
    if system.elastic:
        set_damping(system)
    reset_integrator(system, max(model.end_time, time), model.tolerance)
    w.time, w.law_start = time, -math.inf
    state.switches.set_up(event for event in result.events if event.time <= time)
    w.u[:] = state.rates.tolist()
    rates = result.table[: index + 1, [system.columns.freedom(k) + 1 for k in range(system.freedom_count)]]
    w.peak_rate = float(np.nan_to_num(abs(rates) / system.freedom_scales, posinf=0.0).max(initial=0.0))
    w.integrals[codes.INPUT], w.integrals[codes.DISSIPATED] = row[[INPUT, DISSIPATED]].tolist()
    w.output_row[:] = row.tolist()
    w.sampled_orientation[4:] = [
        x for name in system.columns.body_columns() for x in _orientation(state, name)
    ]
    for name, values in result.inputs.items():
        if not math.isnan(values[index]):
            system.set_input(state.input_force(name), float(values[index]))
    _recover_modes(state)
    _recover_integral_terms(state)
    return state


def _orientation(state: State, body: str) -> list[float]:
    column = state.system.columns.body(state.system.topology.bodies[body])
    return list(map(float, BodyMotion.in_rows(state.outputs, column).orientation))


def _reduced(result: Trajectory) -> tuple[Flexible, ...]:
    """The flexible bodies of a result that is still being built."""
    return result.model.flexible if result.model else ()


def _places_in(result: Trajectory, system: System, count: int) -> NDArray[np.intp]:
    """The result's column for each of the system's first `count`. It has the pairs that it found last.

    A static result lacks the channels of stops, and may have further columns.
    """
    theirs, width = result.channel_index.columns, codes.CONTACT_COLUMNS * len(result.solids.found)
    end = system.columns.followers
    places = np.r_[: end - width, count - width : count, end - width : count - width]
    ours = {name: at for name, at in system.channels.columns.items() if ".stop" not in name and at[0] < count}
    added = len(QUANTITIES) * len(result.flexible)  # after the run
    has_extra = result.table.shape[1] != count + added and result.analysis != "static"
    if has_extra or any(theirs.get(name) != (places[at], unit) for name, (at, unit) in ours.items()):
        raise InputError("The result is not of this model. Run the model again, and use that result.")
    return places


def _place(state: State, earlier_rows: Array) -> None:
    """Bring the workspace to the pose and rates of the state's outputs."""
    system, w = state.system, state.system.w
    for link in system.topology.links:
        # A follower's place is found from its last, so it has to get here the way that it came.
        for row in earlier_rows if any(motion.track_positions for motion in link.motions) else ():
            for k in link.freedoms.values():
                w.q[k] = float(row[system.columns.freedom(k)]) - w.freedom_start[k]
            place_link(w, link.index, w.q)
    w.q[: system.freedom_count] = (state.coordinates - w.freedom_start).tolist()
    w.u[:], w.u_dot[:] = state.rates.tolist(), state.accelerations.tolist()
    for index, cluster in enumerate(system.topology.clusters):
        balls = {link.index for link in cluster.links if any(own.kind == "ball" for own in link.motions)}
        for link in cluster.links if balls else ():
            place_link(w, link.index, w.q)
            if link.index in balls:
                _turn_balls(state, link, index)
        place_cluster(w, index, w.q)
        find_velocities(w, index)
    find_joint_centres(w)
    recover_routes(system, state.outputs)
    assign_pairs(w, 10 * NOISE * system.length)
    for pair in range(w.pair_count):
        place_pair(w, pair)


def _turn_balls(state: State, link: Link, cluster: int) -> None:
    """A result has no coordinates for balls, so Newton's method finds them from the bodies' poses."""
    w, length = state.system.w, state.system.length
    pose, motions = w.link_pose[link.index], range(*w.link_motions[link.index : link.index + 2])
    balls = [m for m in motions if w.motion_kind[m] in BALL_KINDS]
    R_wanted, p_wanted = state.body(link.far).rotation, state.point_position(link.far, link.point) - w.middle
    for _ in range(MOST_BALL_ITERATIONS):
        R_WB = np.reshape(w.R_WB[9 * pose : 9 * pose + 9], (3, 3))
        point = R_WB @ np.subtract(link.point, w.middle) + w.p_WB[3 * pose : 3 * pose + 3]
        columns = []
        for m in balls:  # `place_link` leaves each motion as its axis and a point on it
            axis, centre = np.reshape(w.motion_twist[6 * m : 6 * m + 6], (2, 3))
            columns.append(w.motion_ratio[m] * np.append(axis, cross(axis, point - centre) / length))
        error = np.append(rotation_vector(R_wanted @ R_WB.T), (p_wanted - point) / length)
        step = np.linalg.lstsq(np.transpose(columns), error, rcond=None)[0]
        if norm(step) < BALL_PRECISION:
            break
        travel = np.zeros(w.freedom_count)
        travel[[w.motion_freedom[m] for m in balls]] = step
        displace(w, cluster, travel.tolist())
        place_link(w, link.index, w.q)


def _recover_modes(state: State) -> None:
    """The next choice of modes does not depend on these, but it logs only what differs from them."""
    system, w = state.system, state.system.w
    contacts = {id(contact): contact_state(state, contact) for contact in state.model.contacts}
    for index, site in enumerate(system.sites):
        if site.kind == codes.JOINT_FRICTION:
            is_at_rest = state.is_stuck(site)
        elif site.segment:
            is_at_rest = state.outputs[system.columns.cables[site.name][site.segment.legs.start]] > 0
        elif site.kind == codes.SEPARATION:
            is_at_rest = False
        elif site.kind == codes.STOP:
            is_at_rest = state.freedom(site.freedoms[0]).stop * site.arms[0][1] > 0
        else:
            contact = contacts[id(site.owner)]
            is_at_rest = bool(contact.closed) if site.kind == codes.NORMAL else contact.is_stuck
        w.site_mode[index] = 0.0 if is_at_rest else 1.0


def _recover_integral_terms(state: State) -> None:
    """A servo's is what its other terms leave of its effort. At its limit, that is only a bound."""
    w, model = state.system.w, state.model
    for index, servo in enumerate(model.forces):
        if isinstance(servo, Servo) and servo.integral and servo in state.active_forces:
            name, _, start = acted_freedom(servo, model)
            own = state.freedom(state.system.topology.joint_links[servo.joint].freedoms[name])
            variables = {"time": w.time} | {name: state[name] for name in state.system.readings}
            target, target_rate = (float(law.evaluate(variables)) for law in servo_target(servo, model))
            if (command := state.system.command_of(index)) is not None:
                target, target_rate = command, 0.0
            error, error_rate = target - (own.position - start), target_rate - own.velocity
            others = servo.proportional * error + servo.derivative * error_rate
            w.integrals[w.force_memory[index]] = state.force_value(servo) - others
