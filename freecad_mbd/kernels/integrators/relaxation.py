"""Moving a state within an implicit step to where its stiff forces give the polynomial's own rates.

An error that is well within the tolerance would otherwise show as a large force in a stiff spring. This is an
implicit Euler step from the polynomial, so what is not stiff hardly moves.
"""

from ..codes import STAGE
from ..nonsmooth.equations_of_motion import evaluate
from ..workspace import Workspace
from .dop853 import interpolated_change, load_interpolated, load_state
from .error_control import find_error_scales
from .implicit_residuals import complete_residuals
from .implicit_setup import set_up_implicit
from .radau import MOST_ITERATIONS, renew_tangent, solve_first_lane
from .radau_coefficients import root_of

RELAXED = 1e-4  # as a fraction of the allowed error
RELAXED_STRAIN = 1.0  # and that with flexible bodies
# A move that is less than NOISE, and more than this fraction of the one before, is round-off.
NOISE, STAGNANT = 0.01, 0.5


def restore_tangent(w: Workspace, step: float) -> bool:
    """For a step from the tape, unless that has been done."""
    if w.jacobian_age < 0 and set_up_implicit(w) and not w.takes_differences:
        load_interpolated(w, 0.5)
        if evaluate(w, w.time + 0.5 * step, STAGE):
            find_error_scales(w, step, w.tolerance)
            renew_tangent(w, step, 1)
    return w.jacobian_age >= 0 and w.factored_step == step


def load_relaxed(w: Workspace, step: float, fraction: float) -> None:
    """Load the state at a fraction of the step, and leave it in `trial`.

    If it `is_relaxed`, its last move is in `corrections`.
    """
    n, relaxes = w.state_count, not w.replays or restore_tangent(w, step)
    root, allowed = root_of(w, 0, step).real, RELAXED_STRAIN if w.part_count > 0 else RELAXED
    slopes, moves, last, largest = (
        w.increments,
        w.residuals,
        0.0,
        0.0,
    )  # which the accepted step has done with
    for i in range(n):
        change, slope = interpolated_change(w, i, fraction)
        w.trial[i], slopes[i], moves[i] = w.state[i] + change, slope / step, 0.0
    for _ in range(MOST_ITERATIONS if relaxes else 0):
        for i in range(n):
            w.corrections[i] = -slopes[i] - root * moves[i]
        if not complete_residuals(w, w.time + fraction * step, w.corrections, w.tie_targets, 0):
            break
        solve_first_lane(w, step)
        last, largest = largest, 0.0
        for j in range(w.core_count):
            i = w.core[j]
            w.trial[i] += w.corrections[i]
            moves[i] += w.corrections[i]
            largest = max(largest, abs(w.corrections[i]) / w.error_scale[i])
        is_noise = 0.0 < STAGNANT * last < largest < NOISE
        if largest < allowed or largest * largest < allowed * (last - largest) or is_noise:
            w.is_relaxed = 1 if largest <= 1.0 else 0
            break
    if largest <= 1.0:
        load_state(w, w.trial)
    else:  # it diverges at a spring that the Jacobian has not seen touch
        load_interpolated(w, fraction)
