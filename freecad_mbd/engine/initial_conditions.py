"""From the drawn pose to the state in which a run starts."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from ..errors import InputError, quoted
from ..kernels import codes
from ..results.event_log import RunLog
from . import singular_start
from .cable_following import CableFollower
from .continuation import Continuation, joint_limits
from .event_handling import EventHandler
from .events import overlap_warnings
from .failures import record
from .flexible.flexible_start import deflect, set_damping
from .initial_velocities import set_initial_velocities
from .integration import move_freedoms, reset_integrator, start_implicitly
from .layout.outline_overlap import require_uncrossed
from .payload_transfer import carry_payloads, lent_masses
from .state import ENERGY_ERROR
from .system import System

NO_TRAVEL = 1e-12  # rad or m: the round-off in a law's value at time zero


def apply_initial_conditions(handler: EventHandler, end: float, tolerance: float) -> None:
    state, log = handler.state, handler.log
    system, w = state.system, state.system.w
    elastic = system.elastic
    with system.holding(elastic):
        _leave_singular_pose(system, log)
        starts = drive_starts(system, log)
        if any(abs(start) > NO_TRAVEL for start in starts.values()):
            with _cables_following(system, list(starts)):
                if not move_freedoms(system, starts):
                    raise unreachable_start(system)
    if lent_masses(system):
        carry_payloads(system)
    set_damping(system)
    reset_integrator(system, end, tolerance)
    if elastic:
        start_implicitly(system)
    handler.breakpoints.enter_span()
    state.switches.set_up()
    log.events += state.switches.throw_due()
    with system.holding(elastic):
        log.warn(*set_initial_velocities(system))
    handler.select_modes(starting=True)
    deflect(system, partial(handler.select_modes, starting=True), log)
    log.warn(*overlap_warnings(system))
    require_uncrossed(w, system.model)
    handler.handle_event()
    w.integrals[codes.INPUT] = w.integrals[codes.DISSIPATED] = 0.0  # energy counts from after a first impact
    w.start_energy += float(record(system)[ENERGY_ERROR])
    system.mark_undetermined()


@contextmanager
def _cables_following(system: System, driven: list[int]) -> Iterator[None]:
    """What hangs on taut cables follows a move of the drives. Where it cannot, the start tells of that."""
    if not system.segments:
        yield
        return
    w, forces = system.w, system.model.forces
    saved = w.kinematic, w.law_start, list(w.force_on)
    w.force_on[:] = [int(not (force.switch and force.switch.on)) for force in forces]
    follower = CableFollower(Continuation(system), joint_limits(system.model, system))
    yield
    w.segment_slips[:] = [0] * w.segment_count  # so that idlers turn
    with system.holding(driven):
        follower.follow()
    w.segment_slips[:] = [int(segment.slips) for segment in system.segments]
    w.u[:] = [0.0] * w.freedom_count
    w.kinematic, w.law_start, w.force_on[:] = saved


def drive_starts(system: System, log: RunLog, remedy: str = "") -> dict[int, float]:
    """How far from the drawn pose each driven freedom starts. `remedy` ends the warning of an offset."""
    w, starts = system.w, {}
    for drive in system.drives:
        first = drive.start
        starts[drive.freedom] = first - w.freedom_start[drive.freedom] if drive.absolute else 0.0
        if not drive.absolute and abs(first) > NO_TRAVEL * w.freedom_scale[drive.freedom]:
            log.warn(
                f"The drive of '{drive.name}' is {first:.6g} at time 0. A drive is travel from the drawn "
                f"pose, so that value is subtracted. {remedy}".strip()
            )
    return starts


def unreachable_start(system: System) -> InputError:
    names = quoted(drive.name for drive in system.drives if drive.absolute)
    return InputError(
        f"The mechanism cannot get from its drawn pose to where the motions of {names} start. "
        "Change their values at time 0."
    )


def _leave_singular_pose(system: System, log: RunLog) -> None:
    """The branch is chosen by the starting velocities, or else the drives, or else the loads."""
    w, singular = system.w, singular_start.singular_clusters(system)
    if not singular:
        return
    set_initial_velocities(system)
    wanted = [float(rate) for rate in w.u]
    system.run(codes.SELECT_MODES)
    system.run(codes.RECORD)
    for cluster in singular:
        freedoms = system.freedoms_of(cluster)
        driven = [drive.freedom for drive in system.drives if drive.freedom in freedoms]
        if not any(wanted[k] for k in freedoms):
            for k in freedoms:
                wanted[k] = float(k == driven[0]) if driven else float(w.u_dot[k])
    system.free_stuck()
    w.u[:] = [0.0] * w.freedom_count
    for cluster in singular_start.choose_branches(system, singular, wanted):
        names = quoted(link.name for link in system.topology.clusters[cluster].links)
        log.warn(
            f"The loop of {names} starts in a singular position, from which it can move in more than one "
            "way. The run takes the way nearest to its velocities, drives or loads; draw it slightly "
            "turned to choose another."
        )
