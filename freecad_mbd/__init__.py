"""Multibody dynamics with true dry friction, for FreeCAD assemblies. docs/api.md is the reference."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .diagrams import free_body, interactions, planarity, roadmap  # noqa: F401
    from .document.clashes import clashes  # noqa: F401
    from .document.fem import fem_analysis  # noqa: F401
    from .engine import *  # noqa: F403
    from .errors import Cancelled, InputError, SolveError  # noqa: F401
    from .experimenting import optimise, sweep, synthesise  # noqa: F401
    from .loading import load, save  # noqa: F401
    from .model import *  # noqa: F403
    from .reports import report  # noqa: F401
    from .results.result import Result  # noqa: F401
    from .studies import Normal, Span, Uniform  # noqa: F401
    from .symbolic.equations import equations  # noqa: F401

__version__ = "0.1.0"

# FreeCAD imports this package at every start, so each name is imported only when it is first used.
_HOMES = {
    "errors": "Cancelled InputError SolveError",
    "loading": "load save",
    "engine": """
        mobility simulate modes set_joints travel_range dead_points cycle instant_centres transmission_angle
        hold mechanical_advantage relative_motion coupler_curve
    """,
    "results.result": "Result",
    "symbolic.equations": "equations",
    "diagrams": "planarity interactions roadmap free_body",
    "reports": "report",
    "experimenting": "sweep optimise synthesise",
    "studies": "Span Uniform Normal",
    "document.clashes": "clashes",
    "document.fem": "fem_analysis",
    "model": """
        Actuator Angle Arc AxisDistance Belt Body BoxPlane Bushing Cam CircleCylinder CirclePlane Compliance
        Curve CylinderPlane Cylindrical Distance Drag Drive Effort Ellipse Fixed Force Friction Gear Limits
        Line LineOnPlane Model Motor Moves Parallel PathDrive PinInSlot PinSlot Planar PointCylinder
        PointLineDistance PointOnCurve PointOnLine PointOnPlane PointPlane Prismatic Probe ProfileContact
        RackPinion Revolute Screw ScrewCoupling Segment Servo SphereCylinder SpherePlane SphereSphere
        Spherical Spline SpringDamper Switch Table Torque TorsionSpring Translational Universal
    """,
}
_MODULES = {name: module for module, names in _HOMES.items() for name in names.split()}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
