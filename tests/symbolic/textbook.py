"""The textbook cases as models, with the names and substitutions of their printed answers."""

import math

import numpy as np
from mechanisms import DOWN, ORIGIN, G, X, Y, Z, bar, block, falling_rod, pin, slider

import freecad_mbd as mbd


def disc(name, mass, radius, com, share=0.5, **more):
    inertia = share * mass * radius**2 * np.diag([0.5, 0.5, 1])
    return mbd.Body(name, mass=mass, com=com, inertia=inertia, **more)


def whirling_bar(lean=0.7, length=0.6, rate=2.0):
    tip = length * np.array([math.sin(lean), -math.cos(lean), 0])
    return mbd.Model(
        bodies=[mbd.Body("support", mass=0), bar("bar", ORIGIN, tip, 1.5)],
        joints=[
            pin("spin", "ground", "support", axis=Y, drive=mbd.Drive(velocity=rate)),
            pin("hinge", "support", "bar", initial=lean),
        ],
        contacts=[mbd.PointPlane("tip", body="bar", point=tip, plane_point=tip, plane_normal=Y)],
        gravity=DOWN,
    )


def rim(radius, mu, plane_point, plane_normal):
    shape = {
        "body": "disc",
        "point": ORIGIN,
        "axis": Z,
        "radius": radius,
        "friction": mbd.Friction(static=mu),
    }
    return mbd.CirclePlane("rim", plane_point=plane_point, plane_normal=plane_normal, **shape)


def disc_on_wall(angle=0.5):
    return mbd.Model(
        bodies=[disc("disc", 2, 0.1, ORIGIN)],
        joints=[mbd.Planar("floor", bodies=("ground", "disc"), point=ORIGIN, axis=Z)],
        forces=[
            mbd.Force("push", body="disc", point=ORIGIN, vector=(3 * math.cos(angle), 3 * math.sin(angle), 0))
        ],
        contacts=[rim(0.1, 0.7, (0, 0.1, 0), (0, -1, 0))],
        gravity=(0, 0, -G),
    )


def leaning_bar(slope=0.4, lean=0.2):
    end = 0.5 * math.sin(lean - slope), -0.5 * math.cos(lean - slope)
    downhill = (math.cos(slope), -math.sin(slope), 0)
    return mbd.Model(
        bodies=[mbd.Body("slider", mass=0), bar("bar", ORIGIN, end, 1)],
        joints=[
            slider("guide", "ground", "slider", axis=downhill, friction=mbd.Friction(static=0.25)),
            pin("pin", "slider", "bar", initial=lean),
        ],
        gravity=DOWN,
    )


def skidding_ring():
    ring = disc("disc", 1, 0.15, ORIGIN, share=1, velocity=(2, 0, 0))
    return mbd.Model(bodies=[ring], contacts=[rim(0.15, 0.25, (0, -0.15, 0), Y)], gravity=DOWN)


def hanging_plate(angle=0.6):
    end, span = 0.4 * np.array([math.sin(angle), -math.cos(angle), 0]), np.array([0.3, 0, 0])
    return mbd.Model(
        bodies=[mbd.Body("left", mass=0), mbd.Body("right", mass=0), block("plate", 4, end + span / 2)],
        joints=[
            pin("a", "ground", "left", initial=angle),
            pin("b", "left", "plate", end, initial=-angle),
            pin("c", "ground", "right", span, initial=angle),
            pin("d", "right", "plate", end + span),
        ],
        gravity=DOWN,
    )


def disc_in_drum(angle=0.3):
    down = np.array([math.sin(angle), -math.cos(angle), 0])
    drum = {"cylinder_point": ORIGIN, "cylinder_axis": Z, "cylinder_radius": 0.27, "inside": True}
    shape = {
        "body": "disc",
        "point": 0.2 * down,
        "axis": Z,
        "radius": 0.07,
        "friction": mbd.Friction(static=0.3),
    }
    slot = {"point": ORIGIN, "axis": -down, "axis2": (0, 0, -1), "initial": (0, angle)}
    return mbd.Model(
        bodies=[disc("disc", 1.5, 0.07, 0.2 * down), mbd.Body("arm", mass=0)],
        joints=[
            pin("Motor", "arm", "disc", 0.2 * down, drive=mbd.Drive(velocity=-25)),
            mbd.PinSlot("Slot", bodies=("arm", "ground"), **slot),
        ],
        contacts=[mbd.CircleCylinder("Rim", **shape, **drum)],
        gravity=DOWN,
    )


def towed_boat(yaw=0.5):
    """It is towed along y, and +yaw swings the bow towards +x."""
    springs = [
        mbd.SpringDamper(name, bodies=("ship", "arm"), points=((side, 0.4, 0), (0, 0.4, 0)), stiffness=10)
        for name, side in (("PortSpring", -0.1), ("StarboardSpring", 0.1))
    ]
    bow = (0.1 * math.sin(yaw), 0.1 * math.cos(yaw), 0)
    return mbd.Model(
        bodies=[block("ship", 20, (0, 1)), mbd.Body("arm", mass=0), block("Boat", 2, moment=0.03)],
        joints=[
            slider("Course", "ground", "ship", (0, 1), Y, drive=mbd.Drive(velocity=0.3)),
            slider("Sway", "ship", "arm", (0, 0.4), X),
            pin("Yaw", "arm", "Boat", axis=(0, 0, -1), initial=yaw),
        ],
        forces=[
            *springs,
            mbd.TorsionSpring("YawSpring", joint="Yaw", stiffness=0.2, rest_angle=0),
            mbd.Drag("Drag", body="Boat", point=bow, damping=4),
        ],
    )


# The shipped example, and the same case as a model.
CASES = {
    "falling-rod": falling_rod,
    "whirling-bar": whirling_bar,
    "disc-on-wall": disc_on_wall,
    "leaning-bar": leaning_bar,
    "skidding-ring": skidding_ring,
    "hanging-plate": hanging_plate,
    "disc-in-drum": disc_in_drum,
    "towed-boat": towed_boat,
}
