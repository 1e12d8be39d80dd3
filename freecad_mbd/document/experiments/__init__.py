"""Sweeps, optimisations and syntheses that are saved in a study. See docs/how-to/sweeps.md."""

from .stored_outcomes import (
    apply_outcome,
    apply_values,
    clear_outcome,
    outcome_is_current,
    run_experiment,
    stored_outcome,
)
from .stored_plans import add_optimisation, add_sweep, add_synthesis, change_experiment, experiments, plan_of

__all__ = [
    "add_optimisation",
    "add_sweep",
    "add_synthesis",
    "apply_outcome",
    "apply_values",
    "change_experiment",
    "clear_outcome",
    "experiments",
    "outcome_is_current",
    "plan_of",
    "run_experiment",
    "stored_outcome",
]
