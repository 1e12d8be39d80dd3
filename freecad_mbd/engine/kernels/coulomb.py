"""Coulomb's law at all sites at once, as one bounded problem.

With friction forces f, the slip accelerations are w = w0 + W f and the loads are sums of the
sizes of u0 + U f. A site that slides, or is at rest and slips, has f = -side * coefficient * load.
A site that holds has w = 0 and f within that bound. Where several f hold alike, the solver stays
nearest to its starting values, which are zero.
"""

import math

from .algebra import add_scaled, copy, dot, fill, norm, set_vec, vec_at
from .matrices import solve_dense, sweep
from .workspace import Workspace

# A slip acceleration below this share of the terms that make it up is none.
SLIP_PRECISION = 1e-10
# Trying every combination of sides is the last resort, for up to this many sites at rest.
MOST_ENUMERATED = 6


def update_slips(w: Workspace) -> None:
    n = w.site_count
    for i in range(n):
        slip, terms = w.slip_free[i], 0.0
        for j in range(n):
            term = w.slip_response[i * n + j] * w.friction[j]
            slip, terms = slip + term, terms + abs(term)
        w.slip[i] = slip
        w.slip_tolerance[i] = w.slip_noise[i] + SLIP_PRECISION * terms


def update_loads(w: Workspace) -> None:
    n = w.site_count
    for i in range(n):
        load = 0.0
        for term in range(w.site_terms[i], w.site_terms[i + 1]):
            vector = vec_at(w.load_free, term)
            for j in range(n):
                vector = add_scaled(vector, vec_at(w.load_response, term * n + j), w.friction[j])
            set_vec(w.load_vector, term, vector)
            load += norm(vector)
        w.load[i] = load


def bound(w: Workspace, site: int) -> float:
    return w.coefficient[site] * w.load[site]


def force_scale(w: Workspace) -> float:
    scale = 0.0
    for i in range(w.site_count):
        scale = max(scale, abs(w.friction[i]), w.load[i])
    return scale


def sweep_holding_sites(w: Workspace) -> None:
    """Find which of the holding sites are independent of each other."""
    n = w.site_count
    copy(w.slip_response, w.swept_response, n * n)
    for i in range(n):
        w.site_floor[i] = 1e-10 * w.slip_response[i * n + i] + 1e-290 if w.side[i] == 0.0 else math.inf
    sweep(w.swept_response, 0, n, w.site_floor, w.site_swept, 0)


def null_vector_entry(w: Workspace, site: int, j: int) -> float:
    """Entry j of the forces that move nothing, and have 1 at a holding site that depends on others."""
    if j == site:
        return 1.0
    return w.swept_response[j * w.site_count + site] if w.site_swept[j] else 0.0


def find_newton_step(w: Workspace, live_bounds: bool) -> float:
    """Find the change of f that meets the present sides' equations. Returns the determinant's sign."""
    n, A = w.site_count, w.newton_matrix
    no_load = 1e-13 * max(force_scale(w), w.load_scale)
    for i in range(n):
        row = i * n
        if w.site_swept[i]:
            for j in range(n):
                A[row + j] = w.slip_response[row + j] / w.slip_response[row + i]
            w.newton_step[i] = -w.slip[i] / w.slip_response[row + i]
        elif w.side[i] == 0.0:
            for j in range(n):
                A[row + j] = null_vector_entry(w, i, j)
            w.newton_step[i] = 0.0
        else:
            fill(A, row, row + n, 0.0)
            A[row + i] = 1.0
            w.newton_step[i] = -w.friction[i] - w.side[i] * bound(w, i)
            for term in range(w.site_terms[i], w.site_terms[i + 1]):
                vector = vec_at(w.load_vector, term)
                if live_bounds and norm(vector) > no_load:
                    slope = w.side[i] * w.coefficient[i] / norm(vector)
                    for j in range(n):
                        A[row + j] += slope * dot(vector, vec_at(w.load_response, term * n + j))
    return solve_dense(A, n, w.newton_step)


def settle(w: Workspace) -> bool:
    """Solve for the present sides by Newton's method. A negative determinant is no physical branch."""
    sweep_holding_sites(w)
    last = math.inf
    for _ in range(25):
        update_slips(w)
        update_loads(w)
        sign = find_newton_step(w, True)
        if sign == 0.0:
            return False
        size = 0.0
        for i in range(w.site_count):
            size += abs(w.newton_step[i])
        scale = max(force_scale(w), 1e-3 * w.load_scale)
        if size <= 1e-14 * scale or (size <= 1e-9 * scale and size > 0.5 * last):
            return sign > 0.0
        for i in range(w.site_count):
            w.friction[i] += w.newton_step[i]
        last = size
    return False


def obeys_coulomb(w: Workspace) -> bool:
    slack = 1e-12 * force_scale(w)
    for i in range(w.site_count):
        if w.side[i] == 0.0:
            if abs(w.friction[i]) > bound(w, i) + slack or abs(w.slip[i]) > w.slip_tolerance[i]:
                return False
        elif w.at_rest[i] and w.side[i] * w.slip[i] < -w.slip_tolerance[i]:
            return False
    return True


def slips(w: Workspace, site: int) -> bool:
    return w.side[site] * w.slip[site] > w.slip_tolerance[site]


def step_within_bounds(w: Workspace, longest: float) -> bool:
    """Move f along `newton_step` until a holding site meets its bound. True if one does."""
    share, blocking = longest, -1
    for i in range(w.site_count):
        step = w.newton_step[i]
        if w.side[i] == 0.0 and step != 0.0:
            room = max((math.copysign(bound(w, i), step) - w.friction[i]) / step, 0.0)
            if room < share:
                share, blocking = room, i
    for i in range(w.site_count):
        w.friction[i] += share * w.newton_step[i]
    if blocking >= 0:
        w.side[blocking] = -math.copysign(1.0, w.newton_step[blocking])
    return blocking >= 0


def solve_with_frozen_bounds(w: Workspace) -> None:
    """Minimise f'Wf / 2 + w0'f within the present bounds, by the active-set method."""
    n = w.site_count
    for i in range(n):
        if w.side[i] == 0.0 and abs(w.friction[i]) > bound(w, i):
            w.side[i] = -math.copysign(1.0, w.friction[i])
        if w.side[i] != 0.0:
            w.friction[i] = -w.side[i] * bound(w, i)
    for _ in range(10 * n + 10):
        sweep_holding_sites(w)
        update_slips(w)
        if find_newton_step(w, False) == 0.0:
            return
        if step_within_bounds(w, 1.0):
            continue
        update_slips(w)
        worst, excess = -1, 1.0
        for i in range(n):
            wrong = abs(w.slip[i]) if w.side[i] == 0.0 else -w.side[i] * w.slip[i]
            if w.at_rest[i] and not w.site_swept[i] and wrong > excess * w.slip_tolerance[i]:
                worst, excess = i, wrong / max(w.slip_tolerance[i], 1e-290)
        if worst < 0:
            return
        if w.side[worst] != 0.0:
            w.side[worst] = 0.0
            continue
        # The others cannot stop this site, so the forces shift until one of them is at its bound.
        for j in range(n):
            w.newton_step[j] = -math.copysign(1.0, w.slip[worst]) * null_vector_entry(w, worst, j)
        step_within_bounds(w, math.inf)


def try_every_side(w: Workspace) -> bool:
    resting = 0
    for i in range(w.site_count):
        resting += w.at_rest[i]
    if resting > MOST_ENUMERATED:
        return False
    for combination in range(3**resting):
        digits = combination
        for i in range(w.site_count):
            if w.at_rest[i]:
                w.side[i] = (digits + 1) % 3 - 1.0
                digits //= 3
        fill(w.friction, 0, w.site_count, 0.0)
        if settle(w) and obeys_coulomb(w):
            return True
    return False


def hold_all(w: Workspace) -> bool:
    """Solve as if every site at rest held, whatever force that takes."""
    for guess in (1.0, 0.0):
        for i in range(w.site_count):
            w.side[i] = 0.0 if w.at_rest[i] else w.site_direction[i]
            w.friction[i] = 0.0 if w.at_rest[i] else guess * w.friction_guess[i]
        if settle(w):
            return True
    fill(w.friction, 0, w.site_count, 0.0)
    return False


def solve_within_bounds(w: Workspace) -> bool:
    """Find sides that obey Coulomb's law, starting from the present forces and their loads."""
    for attempt in range(30):
        update_loads(w)
        solve_with_frozen_bounds(w)
        copy(w.friction, w.friction_saved, w.site_count)
        settled = settle(w)
        if settled and obeys_coulomb(w):
            return True
        if not settled or attempt >= 8:  # Newton's method may cycle, so go on by fixed-point steps
            copy(w.friction_saved, w.friction, w.site_count)
    return try_every_side(w)
