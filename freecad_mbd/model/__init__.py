"""Frozen descriptions of mechanisms, in SI units and world axes at time zero.

Each class that is imported here is public, as `freecad_mbd.NAME`.
"""

# ruff: noqa: F401

from .bodies import Body, Move, Probe
from .cables import Cable, Waypoint
from .contacts import (
    BoxPlane,
    CircleCylinder,
    CirclePlane,
    Compliance,
    CylinderPlane,
    PinInSlot,
    PointCylinder,
    PointPlane,
    SphereCylinder,
    SpherePlane,
    SphereSphere,
)
from .couplings import Belt, Gear, RackPinion, ScrewCoupling, Worm
from .curves import Arc, Curve, Ellipse, Line, Spline
from .drive_train import Gearbox, MotorRating
from .drives import Drive, Switch
from .flexible import Flexible, Seat, Spot
from .forces import Actuator, Bushing, Drag, Effort, Force, Motor, Servo, SpringDamper, Torque, TorsionSpring
from .higher_pairs import Cam, PointOnCurve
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
from .mimics import Mimic
from .model import Model
from .path_drives import PathDrive
from .payloads import Payload
from .profile_contact import ProfileContact
from .shapes import Shape
from .solids import Collision, Solid, SolidContact
from .volume_mesh import VolumeMesh
