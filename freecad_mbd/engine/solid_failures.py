"""What a fault of the time stepper means to the user."""

from __future__ import annotations

import numpy as np

from ..errors import quoted
from ..kernels import codes
from ..kernels.workspace.stepping_fields import CROSSED, CRUSHED
from ..results.event_log import Event, EventKind, RunLog
from .failures import Failure, failure_for
from .system import System


def _names(system: System, pair: int) -> tuple[str, str]:
    """The part that moves comes first."""
    solids = [system.model.solids[place] for place in divmod(int(pair), len(system.model.solids))]
    first, second = sorted(solids, key=lambda solid: not system.topology.bodies[solid.body])
    return first.name, second.name


def _drives(system: System) -> str:
    return quoted(drive.name for drive in system.drives if system.w.drive_program[drive.freedom] >= 0)


def _forced(system: System, pair: int, log: RunLog) -> Failure:
    first, second = _names(system, pair)
    when = f"at {system.time:.6g} s"
    if drives := _drives(system):
        log.events.append(Event(system.time, f"{first}_{second}", EventKind.BLOCKS_DRIVE))
        return Failure(
            f"The drive of {drives} forces '{first}' into '{second}' {when}, and neither can give way. "
            "Shorten its travel, or move the joint by a force or a servo.",
            codes.BLOCKED,
        )
    return Failure(
        f"'{first}' is squeezed into '{second}' {when}, and cannot give way. Give the parts play.",
        codes.BLOCKED,
    )


def meeting_failure(system: System, log: RunLog) -> Failure:
    """In a kinematic analysis."""
    return _forced(system, system.w.meeting_pair, log)


def _deepest_pair(system: System) -> int | None:
    w = system.w
    ends = np.array(w.manifold_constraints[: w.solid_manifolds + 1], int)
    if not ends[-1]:
        return None
    gaps = np.array(w.constraint_gap[: ends[-1]])
    manifold = int(np.searchsorted(ends, gaps.argmin(), "right")) - 1
    return int(w.manifold_item[manifold]) if gaps.min() < w.contact_tolerance else None


def stepping_failure(system: System, fault: int, log: RunLog) -> Failure:
    """The system must still be in the state in which the fault happened."""
    w, when = system.w, f"at {system.time:.6g} s"
    if fault == CROSSED and w.law_compliance[3 * w.solid_pair_law[w.fault_index]] > 0:
        first, second = _names(system, w.fault_index)
        return Failure(
            f"'{first}' sinks too deep into '{second}' {when}: their contact is too soft for parts so thin "
            "or so small. Raise its stiffness.",
            codes.BLOCKED,
        )
    if fault == CRUSHED or (fault == CROSSED and _drives(system) and _deepest_pair(system) == w.fault_index):
        return _forced(system, w.fault_index, log)
    if fault == CROSSED:
        first, second = _names(system, w.fault_index)
        return Failure(
            f"'{first}' and '{second}' pass through each other {when}. Use a finer tolerance; or, if "
            "they are drawn to overlap, give them play or leave the pair out of the collision.",
            codes.BLOCKED,
        )
    if fault == codes.BLOCKED:
        log.events.append(Event(system.time, system.sites[w.fault_index].name, EventKind.BLOCKS_DRIVE))
    if fault in (codes.STALLED, codes.NO_FRICTION_SOLUTION) and (pair := _deepest_pair(system)) is not None:
        first, second = _names(system, pair)
        return Failure(
            f"The parts jam {when}, most of all where '{first}' touches '{second}': no finite force moves "
            "them on. Give them play, lower the friction, or move driven joints by a force or a servo.",
            codes.NO_FRICTION_SOLUTION,
        )
    return failure_for(system, fault)
