"""An independent route to mobility: each joint's constraint wrenches, in absolute coordinates."""

import numpy as np
from scipy.linalg import null_space

import freecad_mbd as mbd

KINDS = {
    "fixed": mbd.Fixed,
    "revolute": mbd.Revolute,
    "prismatic": mbd.Prismatic,
    "cylindrical": mbd.Cylindrical,
    "spherical": mbd.Spherical,
    "universal": mbd.Universal,
    "planar": mbd.Planar,
    "screw": mbd.Screw,
    "point_on_line": mbd.PointOnLine,
    "point_on_plane": mbd.PointOnPlane,
}


def wrenches(joint):
    """Rows of (moment about the joint's point, force) that it can carry."""
    axis = np.array(getattr(joint, "axis", None) or (0, 0, 1.0))
    every, across = list(np.eye(3)), list(null_space([axis]).T)
    moments, forces = {
        "fixed": (every, every),
        "revolute": (across, every),
        "prismatic": (every, across),
        "cylindrical": (across, across),
        "screw": (across, across),
        "spherical": ([], every),
        "universal": ([np.cross(axis, getattr(joint, "axis2", axis))], every),
        "planar": (across, [axis]),
        "point_on_line": ([], across),
        "point_on_plane": ([], [axis]),
    }[joint.type]
    rows = [[*moment, 0, 0, 0] for moment in moments] + [[0, 0, 0, *force] for force in forces]
    if joint.type == "screw":
        rows.append([*(-joint.lead / (2 * np.pi) * axis), *axis])
    return np.array(rows)


def jacobian(model):
    columns = {body.name: 6 * i for i, body in enumerate(model.bodies)}
    blocks = []
    for joint in model.joints:
        rows = wrenches(joint)
        rows[:, :3] += np.cross(joint.point, rows[:, 3:])
        block = np.zeros((len(rows), 6 * len(columns)))
        for body, sign in zip(joint.bodies, (-1, 1), strict=True):
            if body != "ground":
                block[:, columns[body] : columns[body] + 6] = sign * rows
        blocks.append(block)
    return np.vstack(blocks)


def motions(model):
    """(bodies, 6, freedoms)"""
    basis = null_space(jacobian(model), rcond=1e-10)
    return basis.reshape(len(model.bodies), 6, basis.shape[1])


def self_stresses(model):
    """For each joint, (self-stresses, 6)."""
    multipliers, loads = null_space(jacobian(model).T, rcond=1e-10), {}
    for joint in model.joints:
        rows = wrenches(joint)
        loads[joint.name], multipliers = multipliers[: len(rows)].T @ rows, multipliers[len(rows) :]
    return loads


def random_mechanism(seed, family):
    """Joints at random between up to 8 bodies. A "lattice" one is often in a singular pose."""
    random = np.random.default_rng(seed)
    names = ["ground", *(f"b{i}" for i in range(random.integers(2, 9)))]
    pairs = [(names[random.integers(max(0, i - 2), i)], names[i]) for i in range(1, len(names))]
    pairs += [tuple(map(str, random.choice(names, 2, replace=False))) for _ in range(random.integers(1, 4))]
    joints = []
    for i, pair in enumerate(pairs[random.random() < 0.1 :]):
        point, axis, other = random.normal(size=(3, 3))
        kind = random.choice([*KINDS, "revolute", "spherical"])
        if family == "planar":
            kind = random.choice(["revolute"] * 5 + ["prismatic", "fixed"])
            axis = axis * (1, 1, 0) if kind == "prismatic" else (0, 0, 1)
        elif family == "spherical":
            kind, point = "revolute", axis * point[0]
        elif family == "lattice":
            kind = random.choice(["revolute"] * 6 + ["prismatic", "spherical", "cylindrical"])
            point, axis = random.integers(0, 3, 3) * (1, 1, 0), np.eye(3)[random.choice([0, 1, 2, 2, 2, 2])]
        more = {"universal": {"axis2": np.cross(axis, other)}, "screw": {"lead": other[0]}}.get(kind, {})
        joints.append(KINDS[kind](f"j{i}", bodies=pair, point=point, axis=axis, **more))
    bodies = [mbd.Body(name, mass=1, com=random.normal(size=3), inertia=np.eye(3)) for name in names[1:]]
    return mbd.Model(bodies=bodies, joints=joints)
