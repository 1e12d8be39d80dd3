"""Multibody dynamics with true dry friction, for FreeCAD assemblies. See docs/reference/api.md."""

# ruff: noqa: F401, F403

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .version import __version__ as __version__

if TYPE_CHECKING:
    from .analysis.harmonics import harmonics
    from .analysis.holding import hold
    from .analysis.linear.linearisation import linearise
    from .analysis.linkage import *
    from .analysis.mobility import mobility
    from .analysis.modes.vibration import modes
    from .analysis.planarity.planarity_analysis import planarity
    from .analysis.posing import Poser, key_poses, keyed_poses
    from .api.experiment_functions import optimise, sweep, synthesise
    from .api.exports import export
    from .api.loading import load, save
    from .api.reports import report
    from .api.solving import compile_solver, simulate
    from .api.stepping import Simulation
    from .api.videos import video
    from .diagrams.free_body.free_body_analysis import free_body
    from .diagrams.interactions.interaction_count import interactions
    from .diagrams.roadmap.roadmap_analysis import roadmap
    from .document.clashes import clashes
    from .document.fem import fem_analysis
    from .document.joint_finding import accept_joints, find_joints
    from .engine.tool_paths import path_joints
    from .errors import Cancelled, InputError, SolveError
    from .model import *
    from .results.result import Result
    from .sweeps.variations import Normal, Span, Uniform
    from .symbolic.equations import equations

# FreeCAD imports this package at every start, so each name is imported only when it is first used.
_HOMES = {
    "errors": "Cancelled InputError SolveError",
    "api.loading": "load save",
    "api.reports": "report",
    "api.exports": "export",
    "api.videos": "video",
    "api.experiment_functions": "sweep optimise synthesise",
    "api.solving": "simulate compile_solver",
    "api.stepping": "Simulation",
    "analysis.mobility": "mobility",
    "analysis.holding": "hold",
    "analysis.harmonics": "harmonics",
    "analysis.linear.linearisation": "linearise",
    "analysis.modes.vibration": "modes",
    "analysis.planarity.planarity_analysis": "planarity",
    "analysis.linkage": """
        set_joints travel_range dead_points cycle instant_centres transmission_angle mechanical_advantage
        relative_motion coupler_curve
    """,
    "analysis.posing": "Poser key_poses keyed_poses",
    "engine.tool_paths": "path_joints",
    "results.result": "Result",
    "symbolic.equations": "equations",
    "diagrams.interactions.interaction_count": "interactions",
    "diagrams.roadmap.roadmap_analysis": "roadmap",
    "diagrams.free_body.free_body_analysis": "free_body",
    "sweeps.variations": "Span Uniform Normal",
    "document.clashes": "clashes",
    "document.joint_finding": "find_joints accept_joints",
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
