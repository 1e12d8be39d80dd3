"""The velocities that the bodies start with. One that is zero is not given, and follows from the others."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import numpy as np

from ..errors import InputError, quoted
from ..kernels import codes
from ..kernels.spatial_algebra import vec_at
from ..model import Payload
from ..model.joints import Joint
from ..model.notices import Notice, WarningKind
from ..spatial import Array
from ..spatial.vec3 import cross, minus, norm, plus, scaled
from .cable_constraints import start_taut
from .failures import require
from .jacobians import payload_offsets
from .system import System

_ROUNDING = 0.01  # a velocity that is missed by less than this share was only rounded
_JOINT_ROUNDING = 1e-3  # the same for a joint's rate, as a share of the fastest
_EXACT = 1e-9
_LIGHT = 1e-7  # of the whole mass, or of that times the size squared
_MOST_FITTED = 24  # vectors; each costs three solves


def set_initial_velocities(system: System) -> list[str]:
    """From those of the joints, which are met exactly, and those of the bodies. Returns warnings.

    Wheels that are free to part but have no backlash start in mesh, unless the given velocities part them.
    """
    tight = [
        link.freedoms[flank.freedom]
        for link in system.topology.links
        for flank in link.flanks
        if not flank.limit and not system.is_held(link.freedoms[flank.freedom])
    ]
    if tight:
        with suppress(InputError), system.holding(tight):
            if not _set_velocities(system):
                return []
    return _set_velocities(system)


def _set_velocities(system: System) -> list[str]:
    w, given = system.w, {}
    for link in system.topology.joint_links.values():
        assert isinstance(link.element, Joint)
        if link.element.initial_velocity is not None:
            freedom = link.freedoms[link.element.freedom_named(None, "starting rate")]
            if w.status[freedom] != codes.HELD:
                system.hold(freedom)
                w.u[freedom] = given[freedom] = link.element.initial_velocity
    warnings = _match_body_velocities(system)
    start_taut(system)
    for freedom in given:
        system.free(freedom)
    if given:
        require(system, codes.PLACE)
        if any(
            abs(w.u[k] - rate) > _JOINT_ROUNDING * max(map(abs, given.values())) for k, rate in given.items()
        ):
            names = quoted(system.topology.freedom_links[k].name for k in given)
            raise InputError(
                f"The initial velocities of {names} do not fit each other or the joints and drives. "
                "Give one for each freedom at most."
            )
    return warnings


@contextmanager
def _with_inertia(system: System, given: list[tuple[int, int]]) -> Iterator[None]:
    """Lend inertia to the bodies whose spin or velocity is given, and that have too little for an impulse.

    The energy of a motion that is given is a constant, so the start of least energy stays the same.
    """
    w = system.w
    masses, inertias = np.array(w.mass), np.array(w.I_BBcm_B)
    mass = masses.sum() or 1.0
    moment = mass * w.length**2
    for body in (body for body, part in given if part == 0):
        if np.linalg.eigvalsh(inertias[9 * body : 9 * body + 9].reshape(3, 3))[0] < _LIGHT * moment:
            for entry in range(9 * body, 9 * body + 9, 4):
                w.I_BBcm_B[entry] += moment
    for body in (body for body, part in given if part == 1):
        if masses[body] < _LIGHT * mass:
            w.mass[body] += mass
    try:
        yield
    finally:
        w.mass[:], w.I_BBcm_B[:] = masses.tolist(), inertias.tolist()


def _match_body_velocities(system: System) -> list[str]:
    """Start with the given velocities, and the least kinetic energy that they need. Returns warnings.

    If the joints and drives do not allow them, the start is the nearest in kinetic energy.
    """
    model, w = system.model, system.w
    # Of each vector that is given: its body, 0 for a spin or 1 for a velocity, itself, and its size.
    given = sorted(
        (system.topology.bodies[body.name], part, vector, norm(vector))
        for body in model.bodies
        for part, vector in enumerate((body.angular_velocity, body.velocity))
        if any(vector)
    )
    has_payloads = any(isinstance(load, Payload) for load in model.forces)

    def match(change: Sequence[float]) -> None:
        """Ask for the given vectors, changed by these shares of each."""
        twists = [0.0] * 6 * w.body_count
        for i, (body, part, vector, size) in enumerate(given):
            at = 6 * body + 3 * part
            twists[at : at + 3] = plus(vector, (change[3 * i], change[3 * i + 1], change[3 * i + 2]), size)
        w.target_twist[:] = twists
        require(system, codes.MATCH_VELOCITY)

    def misses(change: Sequence[float]) -> Array:
        """Of the given vectors, as shares of each."""
        match(change)
        require(system, codes.PLACE)
        arms = np.subtract(w.p_CBcm, payload_offsets(system).ravel()) if has_payloads else w.p_CBcm
        V_WB, p_CBo, found = np.asarray(w.V_WB).tolist(), np.asarray(arms).tolist(), list[float]()
        for body, part, vector, size in given:
            spin, velocity = vec_at(V_WB, 2 * body), vec_at(V_WB, 2 * body + 1)
            own = plus(velocity, cross(spin, vec_at(p_CBo, body))) if part else spin
            found += scaled(minus(own, vector), 1 / size)
        return np.array(found)

    unchanged = [0.0] * 3 * len(given)
    if not given:
        match(unchanged)
        return []
    first = misses(unchanged)
    if abs(first).max() < _EXACT:
        return []
    if len(given) <= _MOST_FITTED:
        with _with_inertia(system, [(body, part) for body, part, _, _ in given]):
            # The match is linear, and asking for more of a vector is an impulse on that body alone.
            start = misses(unchanged)
            slopes = np.array([misses(unit) - start for unit in np.eye(len(start)).tolist()]).T
            left = abs(misses(np.linalg.lstsq(slopes, -start, rcond=1e-10)[0].tolist())).max()
        if left < min(abs(first).max(), _ROUNDING):
            return []
        match(unchanged)
    if abs(first).max() < _ROUNDING:
        return []
    missed = {given[i][0] for i in np.flatnonzero(abs(first).reshape(-1, 3).max(1) >= _ROUNDING)}
    names = [body.name for body in model.bodies if system.topology.bodies[body.name] in missed]
    finding = (
        f"The starting velocity of {quoted(names)} does not fit the joints and drives, so the run starts "
        "with the nearest that does, in kinetic energy."
    )
    remedy = "Give one velocity for each freedom, best as a joint's initial velocity."
    return [Notice(WarningKind.VELOCITY_DOES_NOT_FIT, finding, remedy)]
