"""Small mechanisms, each with something that an export must carry over."""

import numpy as np
from mechanisms import ORIGIN, X, Y, Z, block, four_bar, pin, slider

import freecad_mbd as mbd

GRAVITY = (0.0, 0.0, -9.81)
LOPSIDED = [[0.02, 0.003, -0.002], [0.003, 0.025, 0.004], [-0.002, 0.004, 0.03]]
SKEW = (2 / 7, 3 / 7, 6 / 7)


def lump(name, com, mass=1.5, **more):
    return mbd.Body(name, mass=mass, com=com, inertia=LOPSIDED, **more)


def model_of(bodies, joints=(), forces=(), **more):
    settings = {"gravity": GRAVITY, "end_time": 0.4, "tolerance": 1e-9} | more
    return mbd.Model(bodies=bodies, joints=joints, forces=forces, **settings)


def arm(*forces, **elbow):
    """Its second joint runs from the tip inwards, and neither starts at zero."""
    bodies = [lump("upper", (0.2, 0.02, 0.05)), lump("fore", (0.55, -0.03, 0.1), 0.8)]
    shoulder = pin("shoulder", "ground", "upper", ORIGIN, Y, initial=0.3)
    return model_of(
        bodies, [shoulder, pin("elbow", "fore", "upper", (0.4, 0, 0.1), SKEW, initial=-0.7, **elbow)], forces
    )


def on_arm(kind, is_reversed, **more):
    """A third body, on a joint of this kind."""
    pair = ("fore", "tip")[:: -1 if is_reversed else 1]
    base = arm(initial_velocity=1.0)
    joint = kind("wrist", bodies=pair, point=(0.7, 0, 0.1), **more)
    return base.replace(
        bodies=[*base.bodies, lump("tip", (0.75, 0.04, 0.02), 0.5)], joints=[*base.joints, joint]
    )


ACROSS = {"axis": SKEW, "axis2": (3, -2, 0)}
OFFSET = {"axis": SKEW, "point2": (0.75, 0.1, 0.0)}
JOINTS = {
    mbd.Fixed: {},
    mbd.Revolute: {"axis": SKEW},
    mbd.Prismatic: {"axis": SKEW, "initial": 0.1},
    mbd.Cylindrical: {"axis": SKEW},
    mbd.Spherical: {},
    mbd.Universal: ACROSS,
    mbd.Planar: {"axis": SKEW},
    mbd.Screw: {"axis": SKEW, "lead": -0.4, "initial": 1.0},
    mbd.PinSlot: ACROSS,
    mbd.PointOnLine: {"axis": SKEW},
    mbd.PointOnPlane: {"axis": SKEW},
    mbd.LineOnPlane: ACROSS,
    mbd.Parallel: {"axis": SKEW},
    mbd.Translational: {},
    mbd.Angle: {"axis": SKEW, "axis2": X},
    mbd.PointLineDistance: OFFSET,
    mbd.AxisDistance: OFFSET,
}


def wheels(coupling, second=None, carrier="ground"):
    """A torque on the first of two coupled bodies."""
    bodies = [lump("a", (0.01, 0.02, 0)), lump("b", (0.3, 0.01, 0))]
    joints = [
        pin("first", carrier, "a", initial=0.2),
        second or pin("second", "b", carrier, (0.3, 0, 0), initial=-1.0),
    ]
    if carrier != "ground":
        bodies, joints = (
            [*bodies, lump(carrier, (0.1, 0, 0.1))],
            [*joints, pin("swing", "ground", carrier, axis=SKEW)],
        )
    return model_of(bodies, [*joints, coupling], [mbd.Effort("motor", joint="first", effort=0.5)])


PAIR = {"bodies": ("a", "b"), "point": ORIGIN, "axis": Z, "point2": (0.3, 0, 0), "axis2": Z}
RADII = {"radius": 0.1, "radius2": 0.2}
RACK = {"bodies": ("b", "a"), "point": (0.1, 0, 0), "axis": Y, "point2": ORIGIN, "axis2": Z, "radius": 0.1}
COUPLINGS = {
    "gear": wheels(mbd.Gear("mesh", **PAIR, **RADII)),
    "gear on a carrier": wheels(mbd.Gear("mesh", **PAIR, **RADII, helix_angle=0.3), carrier="frame"),
    "belt": wheels(mbd.Belt("mesh", **PAIR, radius=0.05, radius2=0.08)),
    "gearbox": wheels(mbd.Gear("mesh", **PAIR, **RADII, housing="frame"), carrier="frame"),
    "worm": wheels(
        mbd.Worm("mesh", **PAIR | {"axis2": Y}, radius=0.05, reduction=4),
        pin("second", "ground", "b", (0.3, 0, 0), Y),
    ),
    "rack": wheels(mbd.RackPinion("mesh", **RACK), slider("second", "ground", "b", (0.1, 0, 0), Y)),
    "lead screw": wheels(
        mbd.ScrewCoupling("mesh", bodies=("a", "b"), point=ORIGIN, axis=Z, lead=0.05),
        slider("second", "ground", "b", (0.3, 0, 0), Z),
    ),
    "mimic": wheels(
        mbd.Mimic("mesh", **PAIR | {"axis2": X}, multiplier=-0.1, travel2="slide"),
        slider("second", "ground", "b", (0.3, 0, 0), X),
    ),
}


def loop(closing=None, masses=(1, 1, 1), **more):
    """A four-bar, which has three redundant constraints in space."""
    model = four_bar(masses=masses).replace(gravity=(0, -9.81, -1), end_time=0.2, tolerance=1e-9)
    if closing:
        old = model.joint("c")
        model = model.replace(joints=[closing(old) if joint is old else joint for joint in model.joints])
    return model.with_joint("a", **more)


def in_use_all_round():
    model = loop()
    return model.replace(
        forces=[mbd.TorsionSpring(joint=j.name, stiffness=0.05, rest_angle=0.4) for j in model.joints]
    )


def loose(*forces, **more):
    return model_of(
        [lump("stone", (0.1, 0.2, 0.3), velocity=(1, 0, 2), angular_velocity=(3, -2, 5))], (), forces, **more
    )


def reaching(**path):
    model = arm().with_joint("elbow", axis=Y)
    return model.replace(paths=[mbd.PathDrive("tool", body="fore", point=(0.7, 0, -0.1), **path)])


def dropped(*contacts, **more):
    body = block("ball", 1.0, (0, 0, 0.15), 0.001, velocity=(0.5, 0, 0))
    return model_of([body], contacts=contacts, **more)


def piled(shape, height):
    """A body that is set down on a floor, and slides."""
    floor = mbd.Solid("floor", shape=mbd.Shape.box(2, 2, 0.1), placement=mbd.Move(shift=(0, 0, -0.05)))
    part = mbd.Solid("part", body="part", shape=shape, placement=mbd.Move(shift=(0, 0, height)))
    return model_of(
        [part.as_body(1000).replace(velocity=(0.5, 0, 0))],
        solids=[floor, part],
        collisions=[mbd.Collision()],
        tolerance=1e-6,
    )


def frame_over_a_post():
    """It reaches the floor only if its hole is kept."""
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    model = piled(mbd.Shape.extruded((0.4 * square).tolist(), 0.05, [(0.3 * square[::-1]).tolist()]), 0.2)
    return model.replace(solids=[*model.solids, mbd.Solid("post", shape=mbd.Shape.box(0.05, 0.05, 0.3))])


FLOOR = {"body": "ball", "point": (0, 0, 0.15), "plane_point": ORIGIN, "plane_normal": Z}
ENDS = {"bodies": ("ground", "fore"), "points": ((0, 0.1, 0.5), (0.6, 0, 0.1))}
SMOOTH = {
    **{
        f"{kind.type}{' reversed' * way}": on_arm(kind, way, **JOINTS[kind])
        for kind in JOINTS
        for way in (0, 1)
    },
    **COUPLINGS,
    "distance": on_arm(mbd.Distance, False, point2=(0.75, 0.05, 0.02)),
    "gear that floats": wheels(
        mbd.Gear("mesh", **PAIR, **RADII, pressure_angle=0),
        mbd.PinSlot("second", bodies=("ground", "b"), point=(0.3, 0, 0), axis=Y, axis2=Z),
    ),
    "redundant loop": loop(initial_velocity=3.0),
    "massless coupler": loop(masses=(1, 0, 1)),
    "all massless under a load": loop(masses=(0, 0, 0), drive=mbd.Drive(velocity=5.0)).replace(
        forces=[mbd.Effort(joint="d", effort=200)]
    ),
    "loop through a ball": loop(lambda old: mbd.Spherical("c", bodies=old.bodies, point=old.point)),
    "loop with springs all round": in_use_all_round(),
    "steady drive": loop(drive=mbd.Drive(velocity=12.0)),
    "polynomial drive": arm(drive=mbd.Drive(position="t - 3 * t^2 + 5 * t^4")),
    "harmonic drive": arm(drive=mbd.Drive(position="0.4 * sin(9 * t) + 0.2 * (1 - cos(5 * t)) + t")),
    "absolute drive": arm(drive=mbd.Drive(position="0.5 + t^2", absolute=True)),
    "fitted drive": arm(drive=mbd.Drive(position="exp(-3 * t) * sin(8 * t)")),
    "path by joints": reaching(by=["shoulder", "elbow"], x="-0.2 * t^2", z="0.05 * (1 - cos(6 * t))"),
    "path by a hand": reaching(x="-0.2 * t^2"),
    "path of a loose body": loose(
        paths=[
            mbd.PathDrive(
                "hand", body="stone", point=(0.2, 0.2, 0.4), waypoints=[(0.3, 0.2, 0.5)], duration=0.3
            )
        ]
    ),
    "spring": arm(
        mbd.SpringDamper(**ENDS, stiffness=80, damping=3, rest_length=0.5, tension="2 + 5 * position")
    ),
    "rope": arm(mbd.SpringDamper(**ENDS, stiffness=300, rest_length=0.8, acts="stretched")),
    "ram": arm(mbd.Actuator(**ENDS, force="-5 - 20 * t")),
    "torsion spring": arm(mbd.TorsionSpring(joint="elbow", stiffness=2, damping=0.1, rest_angle=-1.0)),
    "buffer": arm(mbd.TorsionSpring(joint="shoulder", stiffness=20, rest_angle=0.6, acts="above")),
    "effort": arm(mbd.Effort(joint="elbow", effort="0.5 * sin(12 * t) - position - 0.1 * velocity")),
    "motor": arm(mbd.Motor(joint="elbow", stall_torque=0.1, no_load_speed=60, ratio=-20, rotor_inertia=1e-4)),
    "servo": arm(mbd.Servo(joint="elbow", target="0.3 * sin(8 * t)", proportional=20, derivative=1, limit=2)),
    "integrating servo": arm(
        mbd.Servo(joint="elbow", target=0.3, proportional=10, integral=40, derivative=1)
    ),
    "viscous pin": arm(friction=mbd.Friction(viscous=0.3)),
    "payload": arm(mbd.Payload(body="fore", point=(0.7, 0.1, 0), mass=2, inertia=LOPSIDED)),
    "thrown": loose(),
    "forces": loose(
        mbd.Force(body="stone", point=(0.2, 0.2, 0.3), vector=(1, 2, 3)),
        mbd.Force(body="stone", point=(0.1, 0.3, 0.3), vector=(0, 0, 2), follows=True),
        mbd.Force(
            body="stone", point=(0.1, 0.2, 0.4), vector=X, magnitude="-9 * position", displacement=(0.1, 0, 0)
        ),
        mbd.Torque(body="stone", vector=(0.2, 0, 0.1)),
        mbd.Torque(body="stone", vector=Y, magnitude="-0.05 * velocity", follows=True),
        mbd.Drag(body="stone", point=(0.15, 0.2, 0.3), damping=2, flow=(0, 1, 0)),
    ),
    "ball in a bowl": model_of(
        [block("ball", 1.0, (0.06, 0, -0.08))],
        contacts=[
            mbd.SphereSphere(
                body="ball", point=(0.06, 0, -0.08), radius=0.05, point2=ORIGIN, radius2=0.15, inside=True
            )
        ],
    ),
}
# With blows or sticking, which MuJoCo spreads over some steps.
ROUGH = {
    "stop": arm().with_joint("shoulder", limits=mbd.Limits(max=0.8)),
    "bouncing stop": arm().with_joint("shoulder", limits=mbd.Limits(min=0.0, max=0.8, restitution=0.6)),
    "constant friction": arm(friction=mbd.Friction(effort=0.2), initial_velocity=2.0),
    "backlash": wheels(mbd.Gear("mesh", **PAIR, **RADII, backlash=0.02)),
    "cable": arm(
        mbd.Cable(
            route=[mbd.Waypoint("ground", (0, 0, 0.5)), mbd.Waypoint("fore", (0.6, 0, 0.1))], length=0.8
        )
    ),
    "bounce": dropped(mbd.SpherePlane(**FLOOR, radius=0.05, restitution=0.7)),
    "skid": dropped(mbd.SpherePlane(**FLOOR, radius=0.15, friction=mbd.Friction(static=0.2))),
    "box": dropped(mbd.BoxPlane(**FLOOR, size=(0.3, 0.3, 0.2))),
    "bushing": model_of(
        [lump("block", (0.01, 0, 0))],
        forces=[
            mbd.Bushing(
                bodies=("ground", "block"),
                point=ORIGIN,
                axis=SKEW,
                radial_stiffness=900,
                axial_stiffness=400,
                radial_damping=3,
                tilt_stiffness=30,
                twist_stiffness=20,
                deflection=(0.002, 0, 0),
                rotation=(0, 0.01, 0),
            )
        ],
    ),
}
SOLIDS = {
    "box on a floor": piled(mbd.Shape.box(0.2, 0.1, 0.1), 0.1),
    "cylinder on a floor": piled(mbd.Shape.cylinder(0.1, 0.1), 0.1),
    "ball on a floor": piled(mbd.Shape.sphere(0.05), 0.1),
    "frame over a post": frame_over_a_post(),
}
