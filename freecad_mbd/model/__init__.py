"""Frozen descriptions of mechanisms, in SI units and world axes at time zero."""

from .bodies import Body, Probe
from .contacts import PointPlane, SpherePlane
from .couplings import Belt, Gear, RackPinion, ScrewCoupling
from .drives import Drive, PathDrive, Switch
from .forces import Force, SpringDamper, Torque, TorsionSpring
from .joints import (
    Cylindrical,
    Fixed,
    Friction,
    Limits,
    PinSlot,
    Planar,
    Prismatic,
    Revolute,
    Screw,
    Spherical,
    Universal,
)
from .mates import (
    Angle,
    AxisDistance,
    Distance,
    LineOnPlane,
    Parallel,
    PointLineDistance,
    PointOnLine,
    PointOnPlane,
    Translational,
)
from .model import Model

__all__ = [
    "Angle",
    "AxisDistance",
    "Belt",
    "Body",
    "Cylindrical",
    "Distance",
    "Drive",
    "Fixed",
    "Force",
    "Friction",
    "Gear",
    "Limits",
    "LineOnPlane",
    "Model",
    "Parallel",
    "PathDrive",
    "PinSlot",
    "Planar",
    "PointLineDistance",
    "PointOnLine",
    "PointOnPlane",
    "PointPlane",
    "Prismatic",
    "Probe",
    "RackPinion",
    "Revolute",
    "Screw",
    "ScrewCoupling",
    "SpherePlane",
    "Spherical",
    "SpringDamper",
    "Switch",
    "Torque",
    "TorsionSpring",
    "Translational",
    "Universal",
]
