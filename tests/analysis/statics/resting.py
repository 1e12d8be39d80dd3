"""Parts that rest on contacts."""

import math

import numpy as np

import freecad_mbd as mbd

G = 9.81
ORIGIN, X, Y, Z = (0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)
FLOOR = {"plane_point": ORIGIN, "plane_normal": Z}


def rough(coefficient):
    return mbd.Friction(static=coefficient) if coefficient else None


def tilted_gravity(degrees, heading=0.0):
    slope = math.radians(degrees)
    return (
        G * math.sin(slope) * math.cos(heading),
        G * math.sin(slope) * math.sin(heading),
        -G * math.cos(slope),
    )


def brick(name, size, centre, mass=1.0):
    squares = np.square(size)
    return mbd.Body(
        name, mass=mass, com=centre, inertia=np.diag(mass * (squares.sum() - squares) / 12).tolist()
    )


def ball(radius, centre, mass=1.0):
    return mbd.Body("ball", mass=mass, com=centre, inertia=(0.4 * mass * radius**2 * np.eye(3)).tolist())


def block(slope=0.0, friction=0.5, size=(0.04, 0.04, 0.02), lift=0.0, **contact):
    centre = (0, 0, size[2] / 2 + lift)
    floor = mbd.BoxPlane(
        "floor", body="block", point=centre, size=size, friction=rough(friction), **FLOOR, **contact
    )
    return mbd.Model(bodies=[brick("block", size, centre)], contacts=[floor], gravity=tilted_gravity(slope))


def bowl(friction, degrees=0.0, radius=0.01, bowl_radius=0.1):
    angle, arm = math.radians(degrees), bowl_radius - radius
    centre = (arm * math.sin(angle), 0, -arm * math.cos(angle))
    contact = mbd.SphereSphere(
        "bowl",
        body="ball",
        point=centre,
        radius=radius,
        point2=ORIGIN,
        radius2=bowl_radius,
        inside=True,
        friction=rough(friction),
    )
    return mbd.Model(bodies=[ball(radius, centre)], contacts=[contact], gravity=(0, 0, -G))


def circle(centre, radius):
    return mbd.Curve([mbd.Arc(centre=centre, axis=Y, start=np.add(centre, (radius, 0, 0)).tolist())])


def eccentric_cam(friction=0.0, pin_friction=0.0, driven=True, eccentricity=0.005):
    """A disc of 30 mm radius, off centre along X, under a 2 kg roller follower of 10 mm on the Z axis."""
    height = math.sqrt(0.04**2 - eccentricity**2)
    pin = mbd.Revolute(
        "shaft",
        bodies=("ground", "cam"),
        point=ORIGIN,
        axis=(0, -1, 0),
        drive=mbd.Drive(velocity=math.tau) if driven else None,
        friction=mbd.Friction(static=pin_friction, radius=0.01) if pin_friction else None,
    )
    guide = mbd.Prismatic("guide", bodies=("ground", "follower"), point=(0, 0, height), axis=Z)
    contact = mbd.ProfileContact(
        "track",
        body="follower",
        other="cam",
        axis=Y,
        profile=[circle((0, 0, height), 0.01)],
        profile2=[circle((eccentricity, 0, 0), 0.03)],
        friction=rough(friction),
    )
    bodies = [brick("cam", (0.06, 0.01, 0.06), ORIGIN), brick("follower", (0.02,) * 3, (0, 0, height), 2.0)]
    return mbd.Model(bodies=bodies, joints=[pin, guide], contacts=[contact], gravity=(0, 0, -G))


def cam_height(angle):
    return 0.005 * np.sin(angle) + np.sqrt(0.04**2 - (0.005 * np.cos(angle)) ** 2)


def cam_torque(angle, friction):
    """On the `eccentric_cam`, from the follower's balance. Friction is positive if the cam turns forward."""
    centre = 0.005 * np.array([np.cos(angle), np.sin(angle)])
    normal = np.array([-centre[0], cam_height(angle) - centre[1]]) / 0.04
    push, point = normal + friction * np.array([-normal[1], normal[0]]), centre + 0.03 * normal
    return 2 * G / push[1] * (point[0] * push[1] - point[1] * push[0])


def static(model, end=1.0, step=0.05):
    return mbd.simulate(model, end, step, analysis="static")


def lengths(model):
    """Of the pendulums that have the model's frequencies."""
    return [G / (math.tau * f) ** 2 for f in mbd.modes(model).frequencies if f]
