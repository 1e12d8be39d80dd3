"""Keeping the pairs of profile contacts on the edges that touch, from step to step and at events."""

import math

from ..codes import DISSIPATED, TANGENTIAL
from ..collision.broad_phase import ASSIGN, matching_pair, sensor_of, traverse
from ..collision.collision_detection import place_pair
from ..collision.narrow_phase import max_step_on_edges, place_level, to_other_plane, tracked_proximity
from ..collision.outline_contacts import is_assigned, level_of
from ..collision.outline_edges import complex_at, depth_in, size_of, wrapped
from ..contact.unilateral import elastic_energy, is_active, is_compliant
from ..float_limits import SMALL, TINY
from ..spatial_algebra import ZERO3, set_vec, vec_at
from ..workspace import Workspace

# At the start, and where a contact passes to the next edge, a jump in its speed up to this fraction of the
# peak speed comes from the drawing's precision. It is taken out, and is no impact.
HANDOVER_SPEED = 3e-5
MIN_SPRING_DEPTH = 1e-9  # as a fraction of the mechanism's size: a Hertzian spring has no stiffness at zero
STABLE_STEP = 10.0  # in time constants of a compliant contact
MISALIGNED = 1.001  # just past the limit of 1, so that the engine finds it exceeded at the event


def release_pair(w: Workspace, pair: int) -> None:
    """Return a pair to its pool, and open its sites."""
    site = w.pair_site[pair]
    w.pair_edges[2 * pair], w.pair_gap[pair] = -1, w.length
    w.site_mode[site], w.site_min_gap[site], w.pair_best_leverage[pair] = 1.0, 0.0, 0.0
    set_vec(w.force_guess, site, ZERO3)


def assign_pairs(w: Workspace, gap: float) -> None:
    """Assign pairs wherever outlines are within `gap`, or within their allowed penetration.

    A contact that lasts keeps its pair.
    """
    for level in range(w.level_count):
        place_level(w, level)
        for pair in range(w.level_pairs[2 * level], sensor_of(w, level)):
            w.pair_lifetime[pair] = -1.0
        traverse(w, level, ASSIGN, max(gap, w.level_penetration[level]))
        for pair in range(w.level_pairs[2 * level], sensor_of(w, level)):
            if w.pair_lifetime[pair] < 0.0:
                release_pair(w, pair)
            else:
                place_pair(w, pair)


def measure_overlap(w: Workspace, level: int) -> None:
    """Find how deep the outlines are drawn into each other. The broad phase sees only a little way."""
    deepest = 0.0
    for side in range(2 * level, 2 * level + 2):
        for node in range(w.side_root[side], w.side_root[side + 1]):
            if w.node_piece[node] >= 0:  # such a node is centred on its piece
                deepest = max(
                    deepest, depth_in(w, side ^ 1, to_other_plane(w, side, complex_at(w.node_centre, node)))
                )
    w.level_overlap[level] = deepest


def spring_energy(w: Workspace) -> float:
    """The elastic energy of the compliant pairs of all outlines, J."""
    energy = 0.0
    for pair in range(w.pair_count):
        site = w.pair_site[pair]
        if is_assigned(w, pair) and is_compliant(w, site):
            energy += elastic_energy(w, site)
    return energy


def reassign_pairs(w: Workspace) -> None:
    """Assign pairs at an event, and give `site_slack` to those that start or have changed edges."""
    for level in range(w.level_count if not w.has_measured else 0):
        measure_overlap(w, level)
    stored = spring_energy(w)
    for i in range(2 * w.pair_count):
        w.pair_old_edges[i] = w.pair_edges[i]
    assign_pairs(w, 0.0)
    if w.has_measured:  # a pressed corner that slips off an edge loses what it had stored
        w.integrals[DISSIPATED] += stored - spring_energy(w)
    for pair in range(w.pair_count):
        site, i = w.pair_site[pair], 2 * pair
        if is_assigned(w, pair):
            level = level_of(w, pair)
            if not w.has_measured:
                w.level_overlap[level] = max(w.level_overlap[level], -w.pair_gap[pair])
                if w.level_overlap[level] > w.level_fit_tolerance[level] and not is_compliant(w, site):
                    w.level_min_gap[level] = -w.level_overlap[level]
            has_new_edges = (
                w.pair_edges[i] != w.pair_old_edges[i] or w.pair_edges[i + 1] != w.pair_old_edges[i + 1]
            )
            if w.time == 0.0 or (has_new_edges and is_active(w, site)):
                w.site_slack[site] = HANDOVER_SPEED * w.peak_rate * w.length + TINY  # never none
                if w.site_kind[site + 1] == TANGENTIAL:
                    w.site_slack[site + 1] = w.site_slack[site]
    w.has_measured = 1


def track_pair(w: Workspace, pair: int) -> None:
    """After a step: start the next searches from here, or release a pair that has parted."""
    if not is_assigned(w, pair):
        return
    gap, allowed = w.pair_gap[pair], w.level_penetration[level_of(w, pair)]
    if not is_active(w, w.pair_site[pair]) and gap > (
        0.0 if w.pair_edge_distance[pair] < 0.0 else 2.0 * allowed
    ):
        release_pair(w, pair)
        return
    parameters = tracked_proximity(w, pair)[3]
    for end in range(2):
        w.pair_parameters[2 * pair + end] = wrapped(w, w.pair_edges[2 * pair + end], parameters[end])


def max_stable_step(w: Workspace, site: int) -> float:
    """A spring that touches with no load shows no error, and yet would ruin a long step's interpolant."""
    stiffness, damping, exponent = vec_at(w.site_compliance, site)
    stiffness *= math.pow(max(-w.pair_gap[w.site_pair[site]], MIN_SPRING_DEPTH * w.length), exponent - 1.0)
    return STABLE_STEP / (math.sqrt(stiffness * w.mobility[site]) + damping * w.mobility[site] + SMALL)


def step_along_edges(w: Workspace, step: float) -> float:
    """Shorten a step to what the closed pairs of outlines allow."""
    for pair in range(w.pair_count):
        site = w.pair_site[pair]
        if is_assigned(w, pair) and is_active(w, site):
            step = max_step_on_edges(w, pair, step)
            if is_compliant(w, site) and not w.implicit:
                step = min(step, max_stable_step(w, site))
    return step


def edge_margin(w: Workspace, level: int) -> float:
    """The distance until a pair that touches leaves its edges.

    It is negative too if two pairs have run together, or if the planes part.
    """
    distance = math.inf
    for pair in range(w.level_pairs[2 * level], sensor_of(w, level)):
        if w.pair_edges[2 * pair] >= 0 and (w.pair_gap[pair] < 0.0 or is_active(w, w.pair_site[pair])):
            distance = min(distance, w.pair_edge_distance[pair] + w.level_slop[level])
            point = complex_at(w.pair_plane_point, pair)
            twin = matching_pair(w, level, point, complex_at(w.pair_plane_normal, pair), 0.0)
            if (
                0 <= twin < pair
                and size_of(point - complex_at(w.pair_plane_point, twin)) < w.level_slop[level]
            ):
                distance = -w.length
    return min(distance, (MISALIGNED - w.level_misalignment[level]) * w.length)
