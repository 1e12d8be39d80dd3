"""Checking and running a plan of any kind, such as one that was saved."""

from __future__ import annotations

from typing import Any

from ..errors import InputError
from ..files import PathLike
from ..model import Model
from .model_sources import ModelSource
from .optimisation import Optimisation
from .outcomes import Optimum, SweepResult
from .parameter_sweep import Sweep
from .plans import OptimisationPlan, Plan, SweepPlan, SynthesisPlan
from .synthesis import Synthesis


def check_plan(source: Model | ModelSource, plan: Plan) -> Sweep | Optimisation | Synthesis:
    """Raises the InputError that carrying it out would, without a run."""
    if isinstance(plan, SweepPlan):
        return Sweep(source, plan)
    if isinstance(plan, OptimisationPlan):
        return Optimisation(source, plan)
    if isinstance(plan, SynthesisPlan):
        return Synthesis(source, plan)
    raise InputError(f"A plan is needed, not {plan!r:.60}.")


def carry_out(
    source: Model | ModelSource, plan: Plan, *, journal: PathLike | None = None, **how: Any
) -> SweepResult | Optimum:
    """`how` is `workers`, `scheduler` and `progress`. Only a sweep keeps a journal."""
    experiment = check_plan(source, plan)
    return experiment.run(journal=journal, **how) if isinstance(experiment, Sweep) else experiment.run(**how)
