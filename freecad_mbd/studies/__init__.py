"""Many runs of one mechanism: sweeps, tolerance studies, optimisation and synthesis."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .carrying_out import carry_out, check_plan
    from .optimising import optimise
    from .storage import load_outcome, outcome_from_json
    from .sweeping import sweep
    from .synthesis import synthesise
    from .variations import Normal, Span, Uniform

# A document that holds a plan imports this package as it opens, and needs no solver for that.
_MODULES = {
    "carry_out": "carrying_out",
    "check_plan": "carrying_out",
    "optimise": "optimising",
    "load_outcome": "storage",
    "outcome_from_json": "storage",
    "sweep": "sweeping",
    "synthesise": "synthesis",
} | dict.fromkeys(("Normal", "Span", "Uniform"), "variations")
__all__ = [
    "Normal",
    "Span",
    "Uniform",
    "carry_out",
    "check_plan",
    "load_outcome",
    "optimise",
    "outcome_from_json",
    "sweep",
    "synthesise",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
