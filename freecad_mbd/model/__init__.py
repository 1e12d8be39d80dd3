"""Frozen descriptions of mechanisms, in SI units and world axes at time zero."""

from .bodies import Body, Probe
from .contacts import PointPlane, SpherePlane
from .couplings import Belt, Gear, RackPinion, ScrewCoupling
from .drives import Drive, PathDrive, Switch
from .forces import Actuator, Bushing, Drag, Effort, Force, Motor, Servo, SpringDamper, Torque, TorsionSpring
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
from .laws import Moves, Segment, Table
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
    "Actuator",
    "Angle",
    "AxisDistance",
    "Belt",
    "Body",
    "Bushing",
    "Cylindrical",
    "Distance",
    "Drag",
    "Drive",
    "Effort",
    "Fixed",
    "Force",
    "Friction",
    "Gear",
    "Limits",
    "LineOnPlane",
    "Model",
    "Motor",
    "Moves",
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
    "Segment",
    "Servo",
    "SpherePlane",
    "Spherical",
    "SpringDamper",
    "Switch",
    "Table",
    "Torque",
    "TorsionSpring",
    "Translational",
    "Universal",
]
