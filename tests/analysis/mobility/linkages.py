"""Mechanisms for the mobility tests. Planar ones lie in XY, and are about 1 m in size."""

import math

import numpy as np
from scipy.spatial.transform import Rotation

import freecad_mbd as mbd
from freecad_mbd.model.joints import Joint

X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def at(point):
    return (*point, 0)[:3]


def pin(name, first, second, point, axis=Z, kind=mbd.Revolute, **more):
    return kind(name, bodies=(first, second), point=at(point), axis=axis, **more)


def ball(name, first, second, point):
    return mbd.Spherical(name, bodies=(first, second), point=at(point))


def fixed(name, first, second, point):
    return mbd.Fixed(name, bodies=(first, second), point=at(point))


def build(*joints, coms=None, **more):
    """A model of 1 kg bodies, each centred between its joints unless `coms` says otherwise."""
    points = {}
    for joint in joints:
        for body in joint.bodies:
            points.setdefault(body, []).append(joint.point)
    points.pop("ground", None)
    centres = {name: np.mean(own, axis=0) for name, own in points.items()} | (coms or {})
    bodies = [mbd.Body(name, mass=1, com=com, inertia=0.01 * np.eye(3)) for name, com in centres.items()]
    return mbd.Model(bodies=bodies, joints=joints, **more)


def moved(model, scale=1.0, seed=0, distance=0.0):
    """The same mechanism, scaled, turned at random, and put `distance` sizes away."""
    turn = Rotation.random(random_state=seed).as_matrix()
    shift = distance * np.array([0.6, -0.48, 0.64])

    def place(point):
        return scale * (turn @ point + shift)

    rules = {"point": place, "point2": place, "axis": turn.__matmul__, "axis2": turn.__matmul__}
    rules |= dict.fromkeys(("lead", "radius", "radius2"), lambda length: scale * length)
    joints = [
        j.replace(**{key: rule(getattr(j, key)) for key, rule in rules.items() if getattr(j, key, None)})
        for j in model.joints
    ]
    bodies = [b.replace(com=place(b.com), inertia=scale**2 * turn @ b.inertia @ turn.T) for b in model.bodies]
    return model.replace(bodies=bodies, joints=joints)


def four_bar_joints(a=(0, 0), b=(0.1, 0.4), c=(1.1, 0.8), d=(1, 0), tag="", base="ground"):
    crank, coupler, rocker = (name + tag for name in ("crank", "coupler", "rocker"))
    return [
        pin("A" + tag, base, crank, a),
        pin("B" + tag, crank, coupler, b),
        pin("C" + tag, coupler, rocker, c),
        pin("D" + tag, base, rocker, d),
    ]


def four_bar(*points):
    return build(*four_bar_joints(*points))


def freed_four_bar():
    a, b, c, d = four_bar_joints()
    return build(a, ball("B", *b.bodies, b.point), pin("C", *c.bodies, c.point, kind=mbd.Cylindrical), d)


def double_pendulum():
    joints = pin("A", "ground", "upper", (0, 0)), pin("B", "upper", "lower", (0.6, -0.8))
    return build(*joints, coms={"lower": (1, -1, 0)})


def two_bars(height=0.7):
    return build(
        pin("A", "ground", "left", (0, 0)),
        pin("B", "left", "right", (0.4, height)),
        pin("C", "ground", "right", (1, 0)),
    )


def pinned_bar():
    return build(pin("A", "ground", "bar", (0, 0)), pin("B", "ground", "bar", (1, 0)))


def parallel_cranks(count=3, angle=1.0, tag="", base="ground"):
    """The joints of equal cranks under one coupler."""
    dx, dy = 0.4 * math.cos(angle), 0.4 * math.sin(angle)
    return [
        joint
        for i in range(count)
        for joint in (
            pin(f"foot{tag}{i}", base, f"crank{tag}{i}", (i, 0)),
            pin(f"head{tag}{i}", f"crank{tag}{i}", f"coupler{tag}", (i + dx, dy)),
        )
    ]


def ladder(loops, angle=1.0, taper=0.0):
    """Cranks on the ground, each coupled to the next. With a taper, each turns less than the last."""
    dx, dy = 0.4 * math.cos(angle), 0.4 * math.sin(angle)
    joints = [pin(f"foot{i}", "ground", f"crank{i}", (i, 0)) for i in range(loops + 1)]
    for i in range(loops):
        joints.append(pin(f"left{i}", f"crank{i}", f"coupler{i}", (i + (1 - taper) * dx, (1 - taper) * dy)))
        joints.append(pin(f"right{i}", f"coupler{i}", f"crank{i + 1}", (i + 1 + dx, dy)))
    return build(*joints)


def hanging_ladder(loops):
    """Four-bars, each hung from the coupler of the last."""
    joints = []
    for i in range(loops):
        points = (0, -i), (0.1, -i - 1), (1.2, -i - 1), (1, -i)
        joints += four_bar_joints(*points, tag=str(i), base=f"coupler{i - 1}" if i else "ground")
    return build(*joints)


def rope_ladder(loops):
    """Two chains with rungs between them."""
    joints = []
    for i in range(loops):
        for side, x in (("left", 0), ("right", 1)):
            above = f"{side}{i - 1}" if i else "ground"
            joints.append(pin(f"{side} pin{i}", above, f"{side}{i}", (x + 0.1 * math.sin(i + x), -i)))
            joints.append(pin(f"{side} end{i}", f"{side}{i}", f"rung{i}", (x, -i - 0.5 - 0.1 * x)))
    return build(*joints)


def chain(count, fixed_share=0):
    names = ["ground", *(f"link{i}" for i in range(count))]
    return build(
        *(
            (pin if i % (fixed_share + 1) == 0 else fixed)(f"J{i}", names[i], names[i + 1], (i, i % 2))
            for i in range(count)
        )
    )


def separate_four_bars(count):
    points = np.array([(0, 0), (0.1, 0.4), (1.1, 0.8), (1, 0)])
    return build(*(j for i in range(count) for j in four_bar_joints(*(points + 2 * i), tag=str(i))))


def slider_crank(angle=1.0):
    b = 0.25 * math.cos(angle), 0.25 * math.sin(angle)
    c = b[0] + math.sqrt(1 - b[1] ** 2), 0
    return build(
        pin("A", "ground", "crank", (0, 0)),
        pin("B", "crank", "rod", b),
        pin("C", "rod", "slider", c),
        pin("guide", "ground", "slider", c, X, mbd.Prismatic),
    )


def rod(com=(0, 0, 0.8)):
    """Between two ball joints 1.6 m apart. With its centre off the axis, it is a door."""
    joints = ball("lower", "ground", "rod", (0, 0, 0)), ball("upper", "ground", "rod", (0, 0, 1.6))
    return build(*joints, coms={"rod": com})


def rssr():
    return build(
        pin("A", "ground", "crank", (0, 0, 0)),
        ball("B", "crank", "rod", (0.2, 0.3, 0)),
        ball("C", "rod", "rocker", (1, 0.5, 0.6)),
        pin("D", "ground", "rocker", (1, 0, 0.1), X),
    )


def driven(model, *names, **drive):
    for name in names:
        model = model.with_joint(name, drive=mbd.Drive(velocity=1, **drive))
    return model


def remedied(model, found):
    changes = {change.joint: change for change in found.remedy}
    joints = [joint for joint in model.joints if joint.name not in changes]
    for name, change in changes.items():
        if change.type:
            old = model.joint(name)
            axes = {key: change[key] for key in ("axis", "axis2") if change[key]}
            joints.append(Joint.types[change.type](name, bodies=old.bodies, point=old.centre, **axes))
    return model.replace(joints=joints)
