"""Choosing the implicit method's next step, and its number of stages.

More stages are tried while the error is what limits the steps. Fewer are taken when they would cover the time
at less work, which the accepted polynomial's own coefficients tell.
"""

import math

from ..float_limits import TINY
from ..workspace import Workspace
from .implicit_setup import tangent_work
from .radau import ITERATION_WORK, KEPT_TURN, QUICK_ITERATIONS, age_jacobian
from .radau_coefficients import FEWEST_STAGES, MOST_STAGES

KEPT_GROWTH = 1.2  # a step that could grow by less keeps its size, and so its factors
KEPT_CUT = 0.93  # and so does one that has passed, and should shrink by less
QUICK_GROWTH, DEAR_CUT = 2.0, 0.25
CAUTION = 0.9  # a step that fails costs two sets of factors
# Steps that are limited by their error, before more stages are tried. Each try that fails makes them more.
FIRST_WAIT, WAIT_GROWTH, LONGEST_WAIT = 3, 3, 250
# The error estimate of three and of five stages, over the first coefficient that their polynomial lacks.
ERROR_OF_THREE, ERROR_OF_FIVE = 0.11, 7.6e-3
MEMORY = 0.7  # how much of the evidence for fewer stages is left after a step
ENOUGH_EVIDENCE = 1.5
RAISED_GROWTH = 1.5  # of the step, as two stages are added
# In evaluations: the rows for a step's statistics, if they are not a cubic's own stages.
PANEL_WORK = 20.0
END_WORK = 2.0  # and its end, with the estimate of its error


def implicit_growth(w: Workspace, factor: float) -> float:
    """The growth of a step that has passed, if its error allows this factor."""
    if w.takes_differences:
        return 1.0 if 1.0 <= factor < KEPT_GROWTH else factor
    factor *= CAUTION
    if w.iterations > QUICK_ITERATIONS:  # longer steps converge more slowly still
        factor = min(factor, 1.0 + 0.5 ** (w.iterations - QUICK_ITERATIONS - 2))
    w.allowed_growth, factoring, step_work = (
        factor,
        tangent_work(w),
        ITERATION_WORK * w.iterations * w.implicit,
    )
    if factor < KEPT_CUT:  # the dearer the factors, the longer the new size should last
        return factor * (1.0 - DEAR_CUT * factoring / (factoring + step_work))
    # It grows once keeping its size has cost as much as new factors do.
    w.forgone_work += max(1.0 - 1.0 / factor, 0.0) * step_work
    is_due = w.step_turn > KEPT_TURN or w.forgone_work > factoring
    return factor if factor > QUICK_GROWTH or (factor > KEPT_GROWTH and is_due) else 1.0


def set_stages(w: Workspace, stages: int) -> None:
    w.implicit, w.jacobian_age, w.limited_steps, w.lower_evidence = stages, -1, 0, 0.0


def start_afresh(w: Workspace) -> None:
    """After an event, whose steps say nothing about those to come."""
    set_stages(w, min(w.implicit, FEWEST_STAGES))
    w.polynomial_step, w.stage_wait = 0.0, min(w.stage_wait, WAIT_GROWTH * FIRST_WAIT)


def growth_with_fewer_stages(w: Workspace) -> float:
    """The step that they could have taken, over the accepted one."""
    n, largest = w.state_count, TINY
    for j in range(w.core_count):
        i = w.core[j]
        largest = max(largest, abs(w.interpolant[(w.implicit - 2) * n + i]) / w.error_scale[i])
    error = largest * (ERROR_OF_FIVE if w.implicit == MOST_STAGES else ERROR_OF_THREE)
    return 0.9 * error ** (-1.0 / (w.implicit - 1))


def choose_stages(w: Workspace) -> None:
    """After an accepted step."""
    age_jacobian(w)
    work, w.step_work, w.stage_wait = w.step_work, 0, max(w.stage_wait, FIRST_WAIT)
    if w.implicit > FEWEST_STAGES:
        growth = growth_with_fewer_stages(w)
        lower_work = (w.implicit - 2.0) * min(w.iterations, QUICK_ITERATIONS)
        panel = PANEL_WORK if w.has_statistics and not w.is_deferred else 0.0
        lower_work += panel if w.implicit - 2 > FEWEST_STAGES else 0.0
        gain = min(growth, 1.0) * (work + panel + END_WORK) / (lower_work + END_WORK)
        w.lower_evidence = MEMORY * w.lower_evidence + math.log(gain)
        if w.lower_evidence > ENOUGH_EVIDENCE:
            set_stages(w, w.implicit - 2)
            w.step = min(w.step, growth * w.polynomial_step)
            w.stage_wait = min(WAIT_GROWTH * w.stage_wait, LONGEST_WAIT)
            return
    if w.allowed_growth < QUICK_GROWTH and w.iterations <= QUICK_ITERATIONS + 1 and w.lower_evidence <= 0.0:
        w.limited_steps += 1
    if w.limited_steps >= w.stage_wait and w.implicit < MOST_STAGES and not w.takes_differences:
        set_stages(w, w.implicit + 2)
        w.step, w.lower_evidence = RAISED_GROWTH * w.step, -ENOUGH_EVIDENCE
