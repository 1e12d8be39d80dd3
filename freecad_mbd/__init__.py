"""Multibody dynamics with true dry friction, for FreeCAD assemblies. docs/api.md is the reference."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .version import __version__ as __version__

if TYPE_CHECKING:
    from .analysis.holding import hold  # noqa: F401
    from .analysis.linkage import *  # noqa: F403
    from .analysis.mobility import mobility  # noqa: F401
    from .analysis.modes.vibration import modes  # noqa: F401
    from .analysis.planarity.planarity_analysis import planarity  # noqa: F401
    from .api.design_studies import optimise, sweep, synthesise  # noqa: F401
    from .api.loading import load, save  # noqa: F401
    from .api.reports import report  # noqa: F401
    from .api.solving import compile_solver, simulate  # noqa: F401
    from .diagrams.free_body.free_body_analysis import free_body  # noqa: F401
    from .diagrams.interactions.interaction_count import interactions  # noqa: F401
    from .diagrams.roadmap.roadmap_analysis import roadmap  # noqa: F401
    from .document.clashes import clashes  # noqa: F401
    from .document.fem import fem_analysis  # noqa: F401
    from .errors import Cancelled, InputError, SolveError  # noqa: F401
    from .model import *  # noqa: F403
    from .results.result import Result  # noqa: F401
    from .sweeps.variations import (
        Normal,  # noqa: F401
        Span,  # noqa: F401
        Uniform,  # noqa: F401
    )
    from .symbolic.equations import equations  # noqa: F401

# FreeCAD imports this package at every start, so each name is imported only when it is first used.
_HOMES = {
    "errors": "Cancelled InputError SolveError",
    "api.loading": "load save",
    "api.reports": "report",
    "api.design_studies": "sweep optimise synthesise",
    "api.solving": "simulate compile_solver",
    "analysis.mobility": "mobility",
    "analysis.holding": "hold",
    "analysis.modes.vibration": "modes",
    "analysis.planarity.planarity_analysis": "planarity",
    "analysis.linkage": """
        set_joints travel_range dead_points cycle instant_centres transmission_angle mechanical_advantage
        relative_motion coupler_curve
    """,
    "results.result": "Result",
    "symbolic.equations": "equations",
    "diagrams.interactions.interaction_count": "interactions",
    "diagrams.roadmap.roadmap_analysis": "roadmap",
    "diagrams.free_body.free_body_analysis": "free_body",
    "sweeps.variations": "Span Uniform Normal",
    "document.clashes": "clashes",
    "document.fem": "fem_analysis",
}
_MODULES = {name: module for module, names in _HOMES.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return __dir__()
    if name in _MODULES:
        return getattr(import_module(f".{_MODULES[name]}", __name__), name)
    if name[:1].isupper() and name in (records := _model_classes()):
        return records[name]
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")


def __dir__() -> list[str]:
    return sorted([*_MODULES, *_model_classes()])


def _model_classes() -> dict[str, type]:
    members = vars(import_module(".model", __name__))
    return {name: member for name, member in members.items() if isinstance(member, type)}
