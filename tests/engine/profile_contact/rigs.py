"""Cams, a Geneva drive, a ratchet and gears, as models in the XY plane. Points are complex numbers."""

import cmath
import math

import numpy as np

import freecad_mbd as mbd

Z = (0, 0, 1)
DOWN = (0, -9.81, 0)


def at(z):
    return (complex(z).real, complex(z).imag, 0.0)


def turned(angle):
    return cmath.exp(1j * angle)


def line(start, end):
    return mbd.Line(at(start), at(end))


def arc(centre, start, angle=math.tau):
    return mbd.Arc(centre=at(centre), axis=Z, start=at(start), angle=angle)


def arc_to(centre, start, end):
    """The shorter way round."""
    return arc(centre, start, cmath.phase((end - centre) / (start - centre)))


def circle(centre, radius):
    return mbd.Curve([arc(centre, centre + radius)])


def spline(points, closed=False, degree=5):
    return mbd.Spline.through([at(z) for z in points], closed, degree)


def polygon(*corners):
    return mbd.Curve([line(a, b) for a, b in zip(corners, corners[1:] + corners[:1], strict=True)])


def box(low, high):
    return polygon(low, complex(high.real, low.imag), high, complex(low.real, high.imag))


def part(name, centre, mass=1.0, moment=1e-3, **more):
    return mbd.Body(name, mass=mass, com=at(centre), inertia=moment * np.eye(3), **more)


def pin(name, body, centre, base="ground", **more):
    return mbd.Revolute(name, bodies=(base, body), point=at(centre), axis=Z, **more)


def slide(name, body, centre, way, **more):
    return mbd.Prismatic(name, bodies=("ground", body), point=at(centre), axis=at(way), **more)


def touch(body, profile, other, profile2, name="touch", **more):
    profile, profile2 = ([side] if isinstance(side, mbd.Curve) else side for side in (profile, profile2))
    return mbd.ProfileContact(name, body=body, other=other, profile=profile, profile2=profile2, **more)


def loose(outline, centre, ground, mass=1.0, moment=1e-3, gravity=DOWN, motion=None, **more):
    """A part that is free in the plane, against the ground's outline."""
    return mbd.Model(
        bodies=[part("part", centre, mass, moment, **(motion or {}))],
        joints=[mbd.Planar("plane", bodies=("ground", "part"), point=at(centre), axis=Z)],
        contacts=[touch("part", outline, "ground", ground, **more)],
        gravity=gravity,
    )


def cam_rig(cam, follower, speed, **more):
    """A cam about the origin, under a follower of 1 kg that slides along Y."""
    return mbd.Model(
        bodies=[part("cam", 0), part("follower", 0.08j)],
        joints=[
            pin("shaft", "cam", 0, drive=mbd.Drive(velocity=speed)),
            slide("lift", "follower", 0.08j, 1j),
        ],
        contacts=[touch("follower", follower, "cam", cam, **more)],
        gravity=DOWN,
    )


def eccentric(speed, shape="arc", gap=0.0, **more):
    """A disc of radius 30 mm, 10 mm off its shaft and at its lowest, under a flat follower."""
    rim = -0.01j + 0.03 * np.exp(1j * math.tau * np.arange(120) / 120)
    disc = circle(-0.01j, 0.03) if shape == "arc" else mbd.Curve([spline(rim, closed=True)])
    return cam_rig(disc, box(-0.03 + (0.02 + gap) * 1j, 0.03 + 0.03j), speed, **more)


def designed_lift(angle):
    """A cycloidal rise of 15 mm in a third of a turn, a dwell, the same fall and a dwell; and its slope."""
    third, angle = math.tau / 3, np.asarray(angle) % math.tau
    rise, fall = np.clip(angle / third, 0, 1), np.clip((angle - math.pi) / third, 0, 1)
    lift = rise - fall - (np.sin(math.tau * rise) - np.sin(math.tau * fall)) / math.tau
    return 0.015 * lift, 0.015 * (np.cos(math.tau * fall) - np.cos(math.tau * rise)) / third


def cam_surface(offset, count=360):
    """The curve at a distance outside the path of the roller's centre, which starts 40 mm from the shaft."""
    angles = math.tau * np.arange(count) / count
    lift, slope = designed_lift(angles)
    normal = (0.04 + lift) * 1j - slope
    points = ((0.04 + lift) * 1j + offset * normal / abs(normal)) * np.exp(-1j * angles)
    return mbd.Curve([spline(points, closed=True)])


def roller_cam(speed, groove=False, **more):
    walls = [cam_surface(-0.008), *([cam_surface(0.008), circle(0, 0.08)] if groove else [])]
    return cam_rig(walls, circle(0.04j, 0.008), speed, **more)


def geneva(speed, play=0.0, cut=0.015, **more):
    """Four slots, 100 mm between the shafts. The pin starts opposite the wheel, which is locked."""
    apart, radius, lock = 0.1, 0.005, 0.05
    crank, half, hollow = apart / math.sqrt(2), radius + play, lock + play
    edges = []
    for i in range(4):
        way = turned(math.pi / 4 + i * math.pi / 2)
        tip, root, centre = (
            apart + crank * way,
            apart + (apart - crank - 0.002) * way,
            apart + apart * way * turned(math.pi / 4),
        )
        first, second = (
            apart + way * complex(crank, crank - hollow),
            apart + way * complex(crank - hollow, crank),
        )
        edges += [
            line(tip - 1j * half * way, root - 1j * half * way),
            arc(root, root - 1j * half * way, -math.pi),
            line(root + 1j * half * way, tip + 1j * half * way),
            line(tip + 1j * half * way, first),
            arc_to(centre, first, second),
            line(second, apart + 1j * way * complex(crank, -half)),
        ]
    # The locking disc is cut away over the quarter turn in which the pin drives.
    low, high = lock * turned(5 * math.pi / 4), lock * turned(3 * math.pi / 4)
    disc = mbd.Curve([arc(0, low, 1.5 * math.pi), line(high, -cut), line(-cut, low)])
    return mbd.Model(
        bodies=[part("driver", 0), part("wheel", apart)],
        joints=[pin("Driver", "driver", 0, drive=mbd.Drive(velocity=speed)), pin("Wheel", "wheel", apart)],
        contacts=[touch("wheel", mbd.Curve(edges), "driver", [disc, circle(-crank, radius)], **more)],
    )


def geneva_angle(driver):
    """Of the wheel, in the driver's first turn."""
    off = np.clip(driver - math.pi, -math.pi / 4, math.pi / 4)
    return -math.pi / 4 - np.arctan2(np.sin(off), math.sqrt(2) - np.cos(off))


def ratchet(torque, **more):
    """Twelve teeth of 40 to 50 mm. The pawl drops between them, and stops the wheel turning clockwise."""
    pitch = math.tau / 12
    corners = [radius * 1j * turned(i * pitch) for i in range(12) for radius in (0.04, 0.05)]
    pivot, tip = 0.06 + 0.05j, 0.04j
    pawl = polygon(tip, 0.02 + 0.052j, pivot, pivot + 0.01j, 0.004 + 0.06j)
    return mbd.Model(
        bodies=[part("wheel", 0), part("pawl", 0.03 + 0.055j, 0.02, 1e-5)],
        joints=[pin("axle", "wheel", 0), pin("pivot", "pawl", pivot)],
        forces=[mbd.Effort("load", joint="axle", effort=torque)],
        contacts=[touch("pawl", pawl, "wheel", polygon(*corners), **more)],
        gravity=DOWN,
    )


def gear(centre, teeth, first, thinning, module=0.002, points=9, degree=5):
    """An involute gear of 20 deg with a tooth at the angle `first`, thinned along its pitch circle."""
    pitch, pressure = module * teeth / 2, math.radians(20)
    base, top, root = pitch * math.cos(pressure), pitch + module, pitch - 1.25 * module
    rolls = np.linspace(
        math.sqrt(max((root / base) ** 2 - 1, 0.02**2)), math.sqrt((top / base) ** 2 - 1), points
    )
    half = math.pi / 2 / teeth - thinning / 2 / pitch + math.tan(pressure) - pressure
    flank = base * (1 - 1j * rolls) * np.exp(1j * (rolls - half))
    foot, edges = flank[0] * root / abs(flank[0]), []
    for i in range(teeth):
        way, onward = turned(first + math.tau * i / teeth), turned(first + math.tau * (i + 1) / teeth)
        up, down = centre + way * flank, centre + way * flank[::-1].conjugate()
        start, end = centre + way * foot, centre + way * foot.conjugate()
        tooth = [spline(up, degree=degree), arc_to(centre, up[-1], down[0]), spline(down, degree=degree)]
        if root < base:
            tooth = [line(start, up[0]), *tooth, line(down[-1], end)]
        edges += [*tooth, arc_to(centre, end, centre + onward * foot)]
    return mbd.Curve(edges)


def gears(drive, backlash=1e-4, teeth=(20, 100), load=0.0, drag=0.0, flanks=None, **more):
    """The pinion starts in the middle of its backlash."""
    apart = 0.001 * sum(teeth)
    pinion = gear(0, teeth[0], 0, backlash / 2, **(flanks or {}))
    wheel = gear(apart, teeth[1], math.pi + math.pi / teeth[1], backlash / 2, **(flanks or {}))
    rough = mbd.Friction(static=1e-3, radius=0.01, preload=drag / 1e-5) if drag else None
    return mbd.Model(
        bodies=[part("pinion", 0, moment=1e-4), part("wheel", apart, moment=1e-3)],
        joints=[pin("input", "pinion", 0, drive=drive), pin("output", "wheel", apart, friction=rough)],
        forces=[mbd.Effort("load", joint="output", effort=load)],
        contacts=[touch("wheel", wheel, "pinion", pinion, **more)],
    )
