"""What the engine asks of cables outside the kernels: their Jacobian, a taut start, and their loads."""

from __future__ import annotations

import math

import numpy as np

from ..kernels import codes
from ..kernels.contact.unilateral import TOUCHING_GAP
from ..kernels.kinematics.cable_routes import place_cables, segment_is_on, slackening
from ..kernels.output.carried_outputs import LENGTH, SLACK
from ..model import Cable
from ..spatial import Array
from ..spatial.subspaces import NOISE, complement
from ..spatial.twists import ANGULAR, LINEAR, wrench_shift
from .failures import require
from .jacobians import body_twists, independent_motions, mass_matrix, payload_offsets
from .state_answers import AppliedLoad
from .system import System


def has_rigid_cables(system: System) -> bool:
    return any(segment.cable.stiffness is None for segment in system.segments)


def slackening_rates(system: System, motions: Array) -> Array:
    """As last placed: a row for each segment, with the rate of its slack in each column of `motions`."""
    w = system.w
    bodies = np.array(w.leg_body, dtype=int)
    wrenches, arms = np.reshape(w.leg_wrench, (-1, 6)).copy(), np.reshape(w.p_CBcm, (-1, 3))[bodies]
    wrenches[:, ANGULAR] -= np.cross(arms, wrenches[:, LINEAR])
    rates = np.einsum("ei,eij->ej", wrenches, body_twists(system, motions)[bodies])
    return np.add.reduceat(rates, 2 * np.array(w.segment_legs[:-1], dtype=int))


def taut_segments(system: System) -> list[int]:
    """Those that act and have no slack, when the routes were last found."""
    w = system.w
    return [
        index
        for index in range(len(system.segments))
        if segment_is_on(w, index) and w.segment_gap[index] <= TOUCHING_GAP * w.length
    ]


def motions_on_taut_cables(system: System) -> tuple[Array, int]:
    """Orthonormal columns of scaled rates that keep all cables taut, and how many freedoms those take."""
    require(system, codes.PLACE)
    scales = system.freedom_scales[:, None]
    free = np.linalg.qr(independent_motions(system)[1] / scales)[0]
    mixes = complement(slackening_rates(system, scales * free).T / system.length)
    return free @ mixes, len(mixes) - mixes.shape[1]


def start_taut(system: System) -> None:
    """Let the parts with no given velocity follow the inextensible cables that are taut, if they can."""
    if not has_rigid_cables(system):
        return
    w, model = system.w, system.model
    require(system, codes.PLACE)
    rates, free = np.array(w.u, dtype=float), independent_motions(system)[1]
    slackening = slackening_rates(system, np.column_stack([rates, free]))
    taut = [index for index in taut_segments(system) if system.segments[index].cable.stiffness is None]
    if not (free.size and slackening[taut, 0].any()):
        return
    rows, twists, offsets = [slackening[taut, 1:]], body_twists(system, free), payload_offsets(system)
    for body in model.bodies:  # what is given stays as it is
        index = system.topology.bodies[body.name]
        own = wrench_shift(-offsets[index]).T @ twists[index]
        rows += [w.length * own[ANGULAR]] * any(body.angular_velocity) + [own[LINEAR]] * any(body.velocity)
    matrix = np.vstack(rows)
    wanted = np.append(-slackening[taut, 0], np.zeros(len(matrix) - len(taut)))
    # The change of least kinetic energy; massless motions count as little as round-off allows.
    inertias, ways = np.linalg.eigh(mass_matrix(system, free))
    ways = ways / np.sqrt(np.maximum(inertias, NOISE**2 * (inertias.max() or 1.0)))
    change = ways @ np.linalg.lstsq(matrix @ ways, wanted, rcond=NOISE**2)[0]
    if abs(matrix @ change - wanted).max() <= NOISE * abs(wanted).max():
        w.u[:] = (rates + free @ change).tolist()


def recover_routes(system: System, row: Array) -> None:
    """Find the routes at the pose of a row of outputs, with the whole turns that give the row's slack."""
    w = system.w
    if not system.segments:
        return
    w.segment_slips[:] = [0] * w.segment_count
    place_cables(w, True)
    for index, segment in enumerate(system.segments):
        ends = range(2 * w.segment_legs[index], 2 * w.segment_legs[index + 1])
        for end in ends[1:-1:2]:  # a wrap is less than a turn, however far the pulley's body has spun
            if w.leg_radius[end]:
                wrap = w.leg_wrap[(end + 1) // 2] + w.leg_angle[end + 1] - w.leg_angle[end]
                w.leg_lead[end + 1] -= math.tau * math.floor((wrap + 1) / math.tau)
        place_cables(w, True)
        loose = [end for end in (ends[0], ends[-1]) if w.leg_radius[end] and not w.leg_gearing[end]]
        for end in loose[:1]:  # no joint counts this wheel's turns
            excess = w.segment_gap[index] - segment.share * row[system.force_column(segment.force) + SLACK]
            turns = round(excess / (math.tau * w.leg_radius[end]))
            w.leg_lead[end] += math.tau * (-turns if end % 2 else turns)
    place_cables(w, True)
    _recover_slips(system, row)
    w.segment_slips[:] = [int(segment.slips) for segment in system.segments]


def _recover_slips(system: System, row: Array) -> None:
    """Give each segment of a cable with idlers the length that the row's tensions and slack tell."""
    w = system.w
    for force in {segment.force for segment in system.segments if segment.slips}:
        column = system.force_column(force)
        if not row[column + LENGTH]:  # it is switched off, or the row is of no run
            continue
        own = {index: segment for index, segment in enumerate(system.segments) if segment.force == force}
        tensions = {index: row[w.leg_column + w.segment_legs[index]] for index in own}
        slack_share = sum(segment.share for index, segment in own.items() if not tensions[index] > 0)
        for index, segment in own.items():
            stiffness, damping, _ = segment.compliance
            if not tensions[index] > 0:
                gap = row[column + SLACK] * segment.share / slack_share
            else:
                elastic = tensions[index] + damping * slackening(w, index, w.V_WB)
                gap = -elastic / stiffness if stiffness else 0.0
            w.segment_rest[index] += float(gap) - w.segment_gap[index]
            w.segment_gap[index] = float(gap)


def cable_loads(system: System, cable: Cable, tensions: Array) -> list[AppliedLoad]:
    """The pull of each leg on its two ends, for a tension in each."""
    w, loads = system.w, []
    first = system.columns.cables[cable.name].start - system.columns.legs
    for index, tension in enumerate(tensions):
        for side in range(2):
            end = 2 * (first + index) + side
            body, other = cable.route[index + side].body, cable.route[index + 1 - side].body
            cluster, point = w.body_cluster[w.leg_body[end]], np.array(w.leg_point[3 * end : 3 * end + 3])
            to_point = wrench_shift(w.p_WC[3 * cluster : 3 * cluster + 3] - point)
            wrench = tension * to_point @ w.leg_wrench[6 * end : 6 * end + 6]
            moment = np.where(abs(wrench[ANGULAR]) > NOISE**2 * tension * w.length, wrench[ANGULAR], 0.0)
            loads.append(AppliedLoad(body, other, point + w.middle, wrench[LINEAR], moment))
    return loads
