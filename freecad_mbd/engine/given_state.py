"""A State with given positions of joints and given velocities, in which all else is at rest."""

from __future__ import annotations

import re
from collections.abc import Mapping

import numpy as np

from ..errors import InputError, quoted
from ..kernels import codes
from ..kernels.contact.unilateral import is_compliant, is_unilateral, site_gap
from ..spatial.subspaces import NOISE, independent
from .failures import require
from .quasi_statics import QuasiStatics
from .state import State

VELOCITY = re.compile(r"\.(velocity(\.\w+)?|[vw][xyz])$")


def choose_modes_at_rest(state: State) -> None:
    """Stop the drives where they are, and choose the sites' modes for the rates in the workspace."""
    system, w = state.system, state.system.w
    rates = list(w.u)
    for drive in state.switches.active_drives():
        system.hold(drive.freedom)
    w.u[:], w.kinematic, w.peak_rate = rates, 0, 0.0
    require(system, codes.SELECT_MODES)
    state.forget_outputs()


def put_at(state: State, values: Mapping[str, float]) -> None:
    """`values` are by channel: joints' positions, and any velocities. The rest moves as little as it can."""
    system, w = state.system, state.system.w
    columns = {system.channels.resolve(name): value for name, value in values.items()}
    freedoms = {system.channel_of(system.columns.freedom(k)): k for k in range(system.freedom_count)}
    velocities = {name: value for name, value in columns.items() if name not in freedoms}
    for name in velocities:
        if not VELOCITY.search(name):
            raise InputError(f"'{name}' cannot be given. Give the positions of joints, and velocities.")
    system.free_stuck()
    statics, named = QuasiStatics(system), {system.channels.column(name) for name in columns}
    drives = [drive.freedom for drive in state.switches.active_drives()]
    unbent = [k for k in system.elastic if not system.is_held(k)]
    for k in drives + unbent:
        system.hold(k)

    def free_drives(offset: int) -> None:
        for k in drives:
            (system.free if system.columns.freedom(k) + offset in named else system.hold)(k)
        statics.place()

    free_drives(0)
    _move(statics, {freedoms[name]: value for name, value in columns.items() if name in freedoms})
    free_drives(1)
    motions, wanted = statics.scale[:, None] * statics.free_motions(), np.array(list(velocities.values()))
    places = [system.channels.column(name) for name in velocities]
    rows = np.array([statics.motion_outputs(motion)[places] for motion in motions.T if places])
    rows = rows.reshape(motions.shape[1], len(places)).T
    mix = np.linalg.lstsq(rows, wanted, rcond=1e-10)[0] if rows.size else np.zeros(motions.shape[1])
    if (abs(rows @ mix - wanted) > NOISE * abs(wanted).max(initial=0.0)).any():
        raise InputError(
            f"The joints and drives do not allow the given {quoted(velocities)}. Give one for each freedom."
        )
    for k in unbent:
        system.free(k)
    require(system, codes.PLACE)
    require(system, codes.RECORD)  # which places the contacts
    for index, site in enumerate(system.sites):
        least = min(w.site_min_gap[index], 0.0) - NOISE * system.length
        if is_unilateral(w, index) and not is_compliant(w, index) and site_gap(w, index) < least:
            raise InputError(f"The given positions go beyond what '{site.name}' allows. Change them.")
    w.u[:] = (motions @ mix).tolist()
    choose_modes_at_rest(state)


def _move(statics: QuasiStatics, positions: dict[int, float]) -> None:
    given, free = list(positions), statics.free_motions()
    leading = [given[i] for i in independent(free[given])] if free.size else []
    with statics.system.holding(leading):
        statics.move_held({k: positions[k] - statics.position[k] for k in leading})
    missed = [k for k in given if not abs(statics.position[k] - positions[k]) <= NOISE * statics.scale[k]]
    if missed:
        raise InputError(
            f"From the drawn pose, {statics.name_of(missed[0])} cannot get to {positions[missed[0]]:.6g} "
            f"{statics.unit_of(missed[0])}. Give positions within reach, and one for each freedom."
        )
    site_modes = statics.system.w.site_mode
    site_modes[:] = [float(site.kind != codes.JOINT_FRICTION) for site in statics.system.sites]
