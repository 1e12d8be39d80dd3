"""Drawings built in code, and checks on what they become that share nothing with the package's solver."""

import math
from dataclasses import replace

import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from freecad_mbd.assembly import AssemblyDescription, DrawnConstraint, Part
from freecad_mbd.model import Body

X, Y, Z = np.eye(3)
O = np.zeros(3)  # noqa: E741
MM = 1e-3


def move(turn=O, shift=O, about=O):
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_rotvec(np.array(turn, float)).as_matrix()
    matrix[:3, 3] = np.array(about) - matrix[:3, :3] @ about + shift
    return matrix


def frame(point=O, axis=Z, twist=0.0):
    z = np.array(axis) / np.linalg.norm(axis)
    y = np.cross(z, X if abs(z[0]) < 0.9 else Y)
    y /= np.linalg.norm(y)
    matrix = np.eye(4)
    matrix[:3] = np.column_stack([np.cross(y, z), y, z, point])
    return matrix @ move(twist * Z)


def anywhere(seed, distance=1.0):
    random = np.random.default_rng(seed)
    return move(random.normal(size=3), random.normal(size=3) * distance)


class Sketch(AssemblyDescription):
    """An assembly whose parts appear as constraints name them. Those called base... are grounded."""

    def __init__(self):
        super().__init__("sketch")

    def add(self, name, relation, first, second, one=None, two=None, **more):
        one = frame() if one is None else one
        two = one if two is None else two
        for part in first, second:
            self.part(part, two[:3, 3])
        alias = f"_{name}"
        self.constraints.append(
            DrawnConstraint(name, alias, relation.title(), relation, (first, second), (one, two), **more)
        )
        return self

    def part(self, name, com=O):
        if name != "ground" and all(part.body.name != name for part in self.parts):
            body = Body(name, alias=f"_{name}", mass=1, com=com, inertia=np.diag([2e-4, 3e-4, 4e-4]))
            self.parts.append(Part(body, grounded=name.startswith("base")))
        return self

    def edit(self, name, side, change):
        """Displace one frame of a constraint within its part."""
        index = [c.name for c in self.constraints].index(name)
        frames = list(self.constraints[index].frames)
        frames[side] = frames[side] @ change
        self.constraints[index] = replace(self.constraints[index], frames=tuple(frames))
        return self

    def displace(self, moves):
        """Move parts, each by its entry in `moves`."""

        def moved(part):
            matrix, body = moves.get(part.body.name, np.eye(4)), part.body
            turn = matrix[:3, :3]
            com, inertia = turn @ body.com + matrix[:3, 3], turn @ body.inertia @ turn.T
            return replace(part, body=body.replace(com=com, inertia=inertia))

        self.parts = [moved(part) for part in self.parts]
        self.constraints = [
            replace(
                c, frames=tuple(moves.get(p, np.eye(4)) @ f for p, f in zip(c.parts, c.frames, strict=True))
            )
            for c in self.constraints
        ]
        return self

    def placed(self, matrix):
        return self.displace(dict.fromkeys(["ground", *(part.body.name for part in self.parts)], matrix))

    def shaken(self, seed, angle, size=0.1):
        """Turn each moving part by about `angle`, and shift it by about `angle * size`."""
        random = np.random.default_rng(seed)
        moving = [part.body for part in self.parts if not part.grounded]
        return self.displace(
            {b.name: move(*random.normal(size=(2, 3)) * [[angle], [angle * size]], b.com) for b in moving}
        )

    def scaled(self, factor):
        def grown(matrix):
            return (
                matrix * np.where(np.arange(16).reshape(4, 4) % 4 == 3, factor, 1) / [[1], [1], [1], [factor]]
            )

        def body_of(body):
            return body.replace(com=np.array(body.com) * factor, inertia=np.array(body.inertia) * factor**2)

        self.parts = [replace(part, body=body_of(part.body)) for part in self.parts]
        self.constraints = [
            replace(c, frames=tuple(map(grown, c.frames)), value=c.value * (c.relation == "angle" or factor))
            for c in self.constraints
        ]
        return self


def pins(*rows):
    """A planar linkage from rows of name, first part, second part, and x and y in mm."""
    sketch = Sketch()
    for name, first, second, x, y in rows:
        sketch.add(name, "revolute", first, second, frame((x * MM, y * MM, 0)))
    return sketch


def four_bar():
    return pins(
        ("A", "base", "crank", 0, 0),
        ("B", "crank", "coupler", 10, 38),
        ("C", "coupler", "rocker", 122, 77),
        ("D", "base", "rocker", 100, 0),
    )


def parallelogram(cranks=3, x=20, y=35):
    return pins(
        *((f"low{i}", "base", f"crank{i}", 60 * i, 7 * i * i * bool(y)) for i in range(cranks)),
        *((f"top{i}", f"crank{i}", "bar", 60 * i + x, 7 * i * i * bool(y) + y) for i in range(cranks)),
    )


def slider_crank():
    sketch = pins(("A", "base", "crank", 0, 0), ("B", "crank", "rod", 30, 40), ("C", "rod", "slider", 226, 0))
    return sketch.add("S", "slider", "base", "slider", frame((0.2, 0, 0), X), frame((0.226, 0, 0), X))


def ladder(loops):
    """Rockers on the ground, each joined to the next by a bar: one freedom."""
    rows = [(f"low{i}", "base", f"rocker{i}", 60 * i, 0) for i in range(loops + 1)]
    for i in range(loops):
        rows.append((f"left{i}", f"rocker{i}", f"bar{i}", 60 * i + 10, 40))
        rows.append((f"right{i}", f"bar{i}", f"rocker{i + 1}", 60 * i + 70, 40))
    return pins(*rows)


def chain(count, relation="revolute"):
    sketch = Sketch()
    for i in range(count):
        place = frame((0.05 * i, 0.01 * (i % 2), 0))
        sketch.add(f"j{i}", relation, f"p{i - 1}" if i else "base", f"p{i}", place)
    return sketch


def closing_moves(assembled):
    moves = {body.name: body.closing_move for body in assembled.bodies}
    return {name: move(np.array(m.axis) * m.angle, m.shift) for name, m in moves.items() if m}


def violation(constraint, moves):
    """The largest error, in m or rad, of a constraint once its parts are moved."""
    one, two = (moves.get(p, np.eye(4)) @ f for p, f in zip(constraint.parts, constraint.frames, strict=True))
    seen = np.linalg.solve(one, two)
    (x, y, z), value = seen[:3, 3], constraint.value
    parallel, lined_up = [*seen[:2, 2]], [*seen[:2, 2], seen[1, 0]]
    errors = {
        "fixed": [x, y, z, *lined_up],
        "revolute": [x, y, z, *parallel],
        "slider": [x, y, *lined_up],
        "cylindrical": [x, y, *parallel],
        "ball": [x, y, z],
        "parallel": parallel,
        "same_orientation": lined_up,
        "angle": [seen[2, 2] - math.cos(value)],
        "planar": [z - value, *parallel],
        "point_distance": [math.hypot(x, y, z) - value],
        "point_line": [math.hypot(x, y) - value],
        "point_plane": [z - value],
        "line_plane": [z - value, seen[2, 2]],
        "axis_distance": [math.hypot(x, y) - value, *parallel],
    }
    return max(map(abs, errors.get(constraint.relation, [0])))


def worst_violation(description, assembled):
    moves = closing_moves(assembled)
    return max((violation(constraint, moves) for constraint in description.constraints), default=0)


def travelled(joint, amounts):
    """The second body's displacement when the joint's freedoms move by `amounts(name)`."""
    matrix = np.eye(4)
    for motion in joint.motions():
        for index, axis in enumerate(motion.axes):
            vector = np.array(axis) * motion.ratio * amounts(motion.freedom + "'" * index)
            matrix = matrix @ (
                move(shift=vector) if motion.kind == "slide" else move(vector, about=motion.point)
            )
    return matrix


def driven(assembled, crank, angles):
    """For each turn of one joint, the gap that the others leave at best, and their travels."""
    keys = [(joint.name, freedom) for joint in assembled.joints for freedom in joint.coordinates]
    keys.remove((crank, "turn"))

    def gaps(values, angle):
        travel = dict(zip(keys, values, strict=True)) | {(crank, "turn"): angle}
        poses, errors, waiting = {"ground": np.eye(4)}, [], list(assembled.joints)
        while waiting:
            joint = next(joint for joint in waiting if set(joint.bodies) & set(poses))
            waiting.remove(joint)
            first, second = joint.bodies
            step = travelled(joint, lambda freedom, name=joint.name: travel[name, freedom])
            poses.setdefault(first, poses.get(second, np.eye(4)) @ np.linalg.inv(step))
            errors.append(poses.setdefault(second, poses[first] @ step) - poses[first] @ step)
        return np.ravel(errors)

    values = before = np.zeros(len(keys))
    for angle in angles:
        found = least_squares(gaps, 2 * values - before, args=[angle], method="lm", xtol=1e-15, ftol=1e-15)
        values, before = found.x, values
        yield abs(found.fun).max(), dict(zip(keys, values, strict=True))


def counts(assembled, tolerance=1e-9):
    """Freedoms and redundant equations, from the rank of the joints' twists."""
    points = np.array([joint.point for joint in assembled.joints])
    centre, size = points.mean(axis=0), np.ptp(points, axis=0).max()
    size = size if size > 1e-5 else 1.0
    columns = {(body.name, i): None for body in assembled.bodies for i in range(6)}
    entries = []
    for row, joint in enumerate(assembled.joints):
        for name, sign in zip(joint.bodies, (1, -1), strict=True):
            entries += [(row, (name, i), sign * np.eye(6)[i]) for i in range(6) if name != "ground"]
        for motion in joint.motions():
            for index, axis in enumerate(motion.axes):
                twist = [*np.cross((motion.point - centre) / size, axis), *axis]
                if motion.kind == "slide":
                    twist = np.array([*axis, 0, 0, 0]) / (1 if motion.ratio == 1 else size)
                entries.append((row, (row, motion.freedom, index), motion.ratio * np.array(twist)))
                columns[entries[-1][1]] = None
    numbers = {key: number for number, key in enumerate(columns)}
    matrix = np.zeros((len(assembled.joints), 6, len(numbers)))
    for row, key, twist in entries:
        matrix[row, :, numbers[key]] += twist
    rank = np.linalg.matrix_rank(matrix.reshape(-1, len(numbers)), tolerance)
    return len(numbers) - rank, 6 * len(assembled.joints) - rank
