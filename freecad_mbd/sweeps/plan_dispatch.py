"""Any plan, such as one that was saved."""

from __future__ import annotations

from typing import Any

from ..errors import InputError
from ..model import Model
from .model_sources import Source
from .optimisation import Optimisation
from .outcomes import Optimum, SweepResult
from .parameter_sweep import Sweep
from .plans import OptimisationPlan, Plan, SweepPlan, SynthesisPlan
from .synthesis import Synthesis


def check_plan(source: Model | Source, plan: Plan) -> Sweep | Optimisation | Synthesis:
    """Raises the InputError that carrying it out would, without a run."""
    if isinstance(plan, SweepPlan):
        return Sweep(source, plan)
    if isinstance(plan, OptimisationPlan):
        return Optimisation(source, plan)
    if isinstance(plan, SynthesisPlan):
        return Synthesis(source, plan)
    raise InputError(f"A plan is needed, not {plan!r:.60}.")


def carry_out(
    source: Model | Source, plan: Plan, *, journal: Any = None, **how: Any
) -> SweepResult | Optimum:
    """`how` is `workers`, `scheduler` and `progress`. Only a sweep keeps a journal."""
    study = check_plan(source, plan)
    return study.run(journal=journal, **how) if isinstance(study, Sweep) else study.run(**how)
