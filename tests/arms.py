"""Robot arms, and the torques of the one with two links in closed form."""

import numpy as np

import freecad_mbd as mbd

X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
G, L1, L2, M1, M2 = 9.81, 0.5, 0.4, 3.0, 2.0
TIP = (L1, L2, 0)


def rod(name, start, end, mass):
    along = np.subtract(end, start)
    inertia = mass / 12 * (along @ along * np.eye(3) - np.outer(along, along)) + 1e-4 * mass * np.eye(3)
    return mbd.Body(name, mass=mass, com=np.add(start, end) / 2, inertia=inertia)


def chain(points, axes, masses, gravity, **path):
    """Joints j1, j2, ... at all points but the last, which is the tool."""
    names = [f"link{i}" for i in range(1, len(points))]
    bodies = [rod(*row) for row in zip(names, points, points[1:], masses, strict=False)]
    joints = [
        mbd.Revolute(f"j{i}", bodies=pair, point=point, axis=axis)
        for i, (*pair, point, axis) in enumerate(
            zip(["ground", *names], names, points, axes, strict=False), 1
        )
    ]
    path = {"by": [joint.name for joint in joints]} | path
    tool = mbd.PathDrive("tool", body=names[-1], point=points[-1], **path)
    return mbd.Model(bodies=bodies, joints=joints, paths=[tool], gravity=gravity)


def two_links(**path):
    """The upper arm lies along X, and the forearm points up."""
    return chain([(0, 0, 0), (L1, 0, 0), TIP], [Z, Z], [M1, M2], (0, -G, 0), **path)


def three_links(**path):
    return chain(
        [(0, 0, 0), (0.5, 0, 0), (0.5, 0.4, 0), (0.8, 0.5, 0)], [Z] * 3, [3, 2, 1], (0, -G, 0), **path
    )


def six_axes(tool=(0.6, 0, 0.55), **path):
    points = [(0, 0, 0), (0, 0, 0.3), (0, 0, 0.7), (0.3, 0, 0.7), (0.5, 0, 0.7), (0.5, 0, 0.7), tool]
    last = np.subtract(tool, points[-2])
    return chain(points, [Z, Y, Y, X, Y, last], [5, 4, 3, 2, 1, 1], (0, 0, -G), **path)


def five_bar(**path):
    """Two cranks, `left` and `right`, whose rods meet at the tool."""
    a, b, c, d, tip = (-0.1, 0, 0), (0.1, 0, 0), (-0.3, 0.2, 0), (0.3, 0.2, 0), (0, 0.5, 0)
    ends = {"lc": (a, c), "rc": (b, d), "lr": (c, tip), "rr": (d, tip)}
    pins = {
        "le": ("lc", "lr", c),
        "re": ("rc", "rr", d),
        "top": ("lr", "rr", tip),
        "left": ("ground", "lc", a),
        "right": ("ground", "rc", b),
    }
    return mbd.Model(
        bodies=[rod(name, *pair, 1.0) for name, pair in ends.items()],
        joints=[mbd.Revolute(name, bodies=pair, point=at, axis=Z) for name, (*pair, at) in pins.items()],
        paths=[mbd.PathDrive("tool", body="lr", point=tip, **{"by": ["left", "right"]} | path)],
        gravity=(0, -G, 0),
    )


def delta(**path):
    bodies, joints = [mbd.Body("plate", mass=0.5, com=(0, 0, -0.3), inertia=1e-3 * np.eye(3))], []
    for leg, angle in enumerate(np.radians([0, 120, 240])):
        out, side = np.array([np.cos(angle), np.sin(angle), 0]), np.array([-np.sin(angle), np.cos(angle), 0])
        bodies.append(rod(f"arm{leg}", 0.1 * out, 0.25 * out, 0.3))
        joints.append(mbd.Revolute(f"motor{leg}", bodies=("ground", f"arm{leg}"), point=0.1 * out, axis=side))
        for name, offset in ((f"rod{leg}a", 0.03 * side), (f"rod{leg}b", -0.03 * side)):
            top, bottom = 0.25 * out + offset, 0.05 * out + offset - (0, 0, 0.3)
            bodies.append(rod(name, top, bottom, 0.1).replace(inertia=_thin(bottom - top, 0.1)))
            joints.append(mbd.Spherical(f"{name}_top", bodies=(f"arm{leg}", name), point=top))
            joints.append(mbd.Spherical(f"{name}_foot", bodies=(name, "plate"), point=bottom))
    path = {"by": ["motor0", "motor1", "motor2"]} | path
    tool = mbd.PathDrive("tool", body="plate", point=(0, 0, -0.3), **path)
    return mbd.Model(bodies=bodies, joints=joints, paths=[tool], gravity=(0, 0, -G))


def _thin(along, mass):
    return mass / 12 * (along @ along * np.eye(3) - np.outer(along, along))


def two_link_solution(position, velocity, acceleration, payload=0.0):
    """Angles, rates and torques for the tip's motion, each given as rows x and y."""
    x, y = position
    q2 = np.arccos((x**2 + y**2 - L1**2 - L2**2) / (2 * L1 * L2))
    q1 = np.arctan2(y, x) - np.arctan2(L2 * np.sin(q2), L1 + L2 * np.cos(q2))
    upper, fore = L1 * np.array([np.cos(q1), np.sin(q1)]), L2 * np.array([np.cos(q1 + q2), np.sin(q1 + q2)])

    def cross(a, b):
        return a[0] * b[1] - a[1] * b[0]

    def turn_rates(vector):  # of the two links against the world
        return np.array([(vector * fore).sum(0), -(vector * upper).sum(0)]) / cross(upper, fore)

    w1, w2 = turn_rates(np.array(velocity))
    a1, a2 = turn_rates(np.array(acceleration) + w1**2 * upper + w2**2 * fore)
    up = np.array([[0.0], [G]])
    elbow = a1 * np.array([-upper[1], upper[0]]) - w1**2 * upper
    on_fore, on_payload = M2 * ((elbow + acceleration) / 2 + up), payload * (acceleration + up)
    tau2 = M2 * (L2**2 / 12 + 1e-4) * a2 + cross(fore, on_fore / 2 + on_payload)
    tau1 = (
        tau2 + M1 * (L1**2 / 12 + 1e-4) * a1 + cross(upper, M1 * (elbow / 2 + up) / 2 + on_fore + on_payload)
    )
    return np.array([q1, q2 - np.pi / 2]), np.array([w1, w2 - w1]), np.array([tau1, tau2])


def under_efforts(model, result, joints):
    """The model with no path, whose joints get the efforts of a run."""
    efforts = [
        mbd.Effort(
            f"{name} motor",
            joint=name,
            effort=mbd.Table(result.time, result[f"{name}.effort"], interpolation="spline"),
        )
        for name in joints
    ]
    probes = [mbd.Probe(path.name, body=path.body, point=path.point) for path in model.paths]
    return model.replace(paths=[], probes=probes, forces=[*model.forces, *efforts])


def track(result, quantity=""):
    return np.array([result[f"tool.{quantity}{axis}"] for axis in "xyz"])
