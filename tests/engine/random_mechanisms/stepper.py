"""Moreau's midpoint scheme in absolute coordinates: slow, first order, and unlike the engine.

It has a fixed step and no events or modes. Each step finds the impulses that obey every one-sided
and friction law at its end, with Newton's restitution, by projected Gauss-Seidel iteration.
Velocities are those of each centre of mass and each spin, in world axes.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from engine.random_mechanisms.shapes import Pose, touches

EYE = np.eye(3)
MOST_SWEEPS = 2000
# A gap below this share of the size counts as closed, or the iteration's own error would open it.
TOUCHING = 1e-5


class Law(NamedTuple):
    """An impulse along `rows`: a push if there is no `bound`, else friction within a ball of that radius."""

    key: tuple
    rows: np.ndarray
    restitution: float = 0.0
    bound: Callable | None = None  # of the impulses by key, and of the joints' reactions


def skew(a):
    x, y, z = a.tolist()
    return np.array([[0.0, -z, y], [z, 0.0, -x], [-y, x, 0.0]])


def length(a):
    return math.sqrt(a @ a)


def rotation(vector):
    angle, K = length(vector), skew(vector)
    if angle == 0:
        return EYE
    return EYE + math.sin(angle) / angle * K + 2 * (math.sin(angle / 2) / angle) ** 2 * K @ K


def require_supported(model):
    joints = ("revolute", "prismatic", "cylindrical", "spherical")
    rough = [element.friction for element in (*model.joints, *model.contacts) if element.friction]
    bouncy = [*model.contacts, *(stop for joint in model.joints for stop in joint.stops.values())]
    lacks = {
        "this joint": any(j.type not in joints or j.drive or j.initial_velocity for j in model.joints),
        "this force": any(f.type not in ("force", "torque", "spring_damper") for f in model.forces),
        "two coefficients": any(friction.static != friction.kinetic for friction in rough),
        "viscous friction": any(friction.viscous for friction in rough),
        "compliance": any(contact.compliance for contact in model.contacts),
        "Poisson's law": model.impact_law != "newton" and any(item.restitution for item in bouncy),
    }
    for what, is_used in lacks.items():
        if is_used:
            raise NotImplementedError(f"The time-stepper does not have {what}.")


class Stepper:
    def __init__(self, model):
        require_supported(model)
        self.model, self.count = model, 6 * len(model.bodies)
        self.index = {body.name: i for i, body in enumerate(model.bodies)}
        self.x = np.array([body.com for body in model.bodies])
        self.R = np.array([EYE for _ in model.bodies])
        self.angles = dict.fromkeys((joint.name for joint in model.joints), 0.0)
        self.impulses = {}
        self.size = max(math.sqrt(np.trace(body.inertia) / body.mass) for body in model.bodies if body.mass)
        self.u = np.concatenate([(*body.velocity, *body.angular_velocity) for body in model.bodies])
        M = self.mass_matrix()
        self.u = starting_velocity(self.u, self.joint_rows()[0], M)

    def pose(self, name):
        if name not in self.index:
            return Pose(EYE, np.zeros(3))
        i = self.index[name]
        return Pose(self.R[i], self.x[i] - self.R[i] @ self.model.bodies[i].com)

    def relative_rows(self, first, second, point):
        """The velocity at a point, then the spin, of the second body against the first."""
        rows = np.zeros((6, self.count))
        for name, sign in ((first, -1.0), (second, 1.0)):
            if (i := self.index.get(name)) is not None:
                rows[:3, 6 * i : 6 * i + 3] = rows[3:, 6 * i + 3 : 6 * i + 6] = sign * EYE
                rows[:3, 6 * i + 3 : 6 * i + 6] = skew(sign * (self.x[i] - point))
        return rows

    def mass_matrix(self):
        M = np.zeros((self.count, self.count))
        for i, body in enumerate(self.model.bodies):
            M[6 * i : 6 * i + 3, 6 * i : 6 * i + 3] = body.mass * EYE
            M[6 * i + 3 : 6 * i + 6, 6 * i + 3 : 6 * i + 6] = self.R[i] @ body.inertia @ self.R[i].T
        return M

    def forces(self, M):
        total, momentum = np.zeros((self.count // 3, 3)), (M @ self.u).reshape(-1, 3)
        for i, body in enumerate(self.model.bodies):
            total[2 * i] = body.mass * np.array(self.model.gravity)
            total[2 * i + 1] = skew(momentum[2 * i + 1]) @ self.u[6 * i + 3 : 6 * i + 6]
        total = total.ravel()
        for load in self.model.forces:
            if load.type == "spring_damper":
                a, b = (self.pose(name).point(p) for name, p in zip(load.bodies, load.points, strict=True))
                row = (b - a) / length(b - a) @ self.relative_rows(*load.bodies, b)[:3]
                rest = math.dist(*load.points) if load.rest_length is None else load.rest_length
                total -= (load.stiffness * (length(b - a) - rest) + load.damping * row @ self.u) * row
            elif load.type == "force":
                point = self.pose(load.body).point(load.point)
                total += load.vector @ self.relative_rows(None, load.body, point)[:3]
            else:
                total += load.vector @ self.relative_rows(None, load.body, np.zeros(3))[3:]
        return total

    def joint_rows(self):
        """Six rows for each joint, whose multipliers are its force and moment; its errors; its laws."""
        J, errors, laws = np.zeros((len(self.angles), 6, self.count)), np.zeros((len(self.angles), 6)), []
        for j, joint in enumerate(self.model.joints):
            first, second = map(self.pose, joint.bodies)
            centre = second.point(joint.point)
            rows, offset = self.relative_rows(*joint.bodies, centre), centre - first.point(joint.point)
            if joint.type == "spherical":
                axis, J[j, :3], errors[j, :3] = None, rows[:3], offset
                free = {"ball": rows[3:]}
            else:
                axis, turned = first.direction(joint.axis), second.R @ first.R.T
                sideways = EYE - np.outer(axis, axis)
                slides, turns = joint.type != "revolute", joint.type != "prismatic"
                no_shift, no_turn = (sideways if is_free else EYE for is_free in (slides, turns))
                sine = (turned - turned.T)[(2, 0, 1), (1, 2, 0)] / 2
                J[j, :3], J[j, 3:] = no_shift @ rows[:3], no_turn @ rows[3:]
                errors[j, :3], errors[j, 3:] = (
                    no_shift @ offset,
                    skew(axis) @ turned @ axis if turns else sine,
                )
                angle = math.atan2(axis @ sine, (np.trace(turned) - 1) / 2)
                self.angles[joint.name] += math.remainder(angle - self.angles[joint.name], math.tau)
                free = {"slide": axis[None] @ rows[:3]} if slides else {}
                free |= {"turn": axis[None] @ rows[3:]} if turns else {}
                laws += self.stop_laws(joint, free, {"slide": axis @ offset, "turn": self.angles[joint.name]})
            if joint.friction:
                slips = [
                    row * (1 if name == "slide" else joint.friction.radius) for name, row in free.items()
                ]
                laws.append(Law((joint.name,), np.vstack(slips), bound=self.joint_bound(j, joint, axis)))
        return J.reshape(-1, self.count), errors.ravel(), laws

    def stop_laws(self, joint, free, travels):
        for name, stop in joint.stops.items():
            for side, limit in ((1, stop.min), (-1, stop.max)):
                if limit is not None and side * (joint.starts[name] + travels[name] - limit) <= 1e-12:
                    yield Law((joint.name, name, side), side * free[name], stop.restitution)

    def joint_bound(self, j, joint, axis):
        friction = joint.friction

        def bound(impulses, reactions):
            force, moment = reactions[6 * j : 6 * j + 3], reactions[6 * j + 3 : 6 * j + 6]
            load = friction.preload * self.step
            if axis is None:
                return friction.kinetic * (load + length(force))
            thrust = force @ axis
            couple = skew(axis) @ moment / friction.length if friction.length else 0.0
            half = (force - thrust * axis) / 2
            load += length(half + couple) + length(half - couple)
            if friction.thrust_radius:
                load += abs(thrust) * friction.thrust_radius / friction.radius
            return friction.kinetic * load

        return bound

    def contact_laws(self):
        for contact in self.model.contacts:
            for i, touch in enumerate(touches(contact, self.pose(contact.body), self.pose(contact.other))):
                if touch.gap[0] > TOUCHING * self.size:
                    continue
                key, rows = (
                    (contact.name, i),
                    self.relative_rows(contact.other, contact.body, touch.point)[:3],
                )
                push = touch.normal[None] @ rows
                yield Law(key, push, contact.restitution)
                if contact.friction:
                    mu, slips = contact.friction.kinetic, rows - touch.normal[:, None] * push
                    yield Law(
                        (*key, "slip"), slips, bound=lambda found, _, mu=mu, key=key: mu * found[key][0]
                    )

    def move(self, change):
        for i, (shift, turn) in enumerate(change.reshape(-1, 2, 3)):
            self.x[i] += shift
            self.R[i] = rotation(turn) @ self.R[i]

    def advance(self, step):
        self.step = step
        self.move(step / 2 * self.u)
        M, (J, errors, laws) = self.mass_matrix(), self.joint_rows()
        laws += self.contact_laws()
        response, J_inverse = mobility_of(J, M)
        momentum = M @ self.u + step * self.forces(M)
        if laws:
            momentum += self.solve(
                laws, momentum, response, J_inverse.T @ (M @ response - np.eye(self.count))
            )
        self.u = response @ momentum
        self.move(step / 2 * self.u - J_inverse @ errors)

    def solve(self, laws, momentum, response, reaction):
        """The momentum that the laws add. `response` turns momentum into velocity, `reaction` into loads."""
        W = np.vstack([law.rows for law in laws])
        G, loads, free_loads = W @ response @ W.T, reaction @ W.T, reaction @ momentum
        rebound = np.concatenate([law.restitution * law.rows @ self.u for law in laws])
        free = W @ response @ momentum + rebound
        p = np.concatenate([self.impulses.get(law.key, np.zeros(len(law.rows))) for law in laws])
        ends = np.cumsum([len(law.rows) for law in laws])
        places = [slice(end - len(law.rows), end) for law, end in zip(laws, ends, strict=True)]
        self.impulses = {law.key: p[place] for law, place in zip(laws, places, strict=True)}  # views of p
        gains = [1 / max(np.linalg.eigvalsh(G[place, place])[-1], 1e-12 * G.max()) for place in places]
        for _ in range(MOST_SWEEPS):
            before = p.copy()
            for law, place, gain in zip(laws, places, gains, strict=True):
                trial = p[place] - gain * (free[place] + G[place] @ p)
                if law.bound is None:
                    p[place] = max(trial[0], 0.0)
                else:
                    bound, size = law.bound(self.impulses, free_loads + loads @ p), length(trial)
                    p[place] = trial if size <= bound else trial * (bound / size)
            if length(p - before) <= 1e-6 * length(p):
                break
        return W.T @ p


def mobility_of(J, M):
    """The velocity that the joints allow per unit momentum, and the least-norm inverse of their rows."""
    U, values, Vt = np.linalg.svd(J)
    rank = int((values > 1e-8 * values.max(initial=0)).sum())
    N = Vt[rank:].T
    return N @ np.linalg.solve(N.T @ M @ N, N.T), Vt[:rank].T / values[:rank] @ U[:, :rank].T


def starting_velocity(wanted, J, M):
    """The least kinetic energy that has the given vectors; if none has, the nearest to them in energy."""
    sizes = np.linalg.norm(wanted.reshape(-1, 3), axis=1).repeat(3)
    W, given = mobility_of(J, M)[0], sizes > 0
    nearest, picks = W @ M @ wanted, np.eye(len(wanted))[given] / sizes[given, None]
    least = W @ picks.T @ np.linalg.pinv(picks @ W @ picks.T, 1e-10) @ picks @ wanted
    return next((u for u in (nearest, least) if (abs(picks @ (u - wanted)) < 0.01).all()), nearest)


class Motion(NamedTuple):
    """Indexed by sample, then by body."""

    x: np.ndarray
    R: np.ndarray
    u: np.ndarray


def step_through(model, steps, samples=1):
    """The motion at `samples` even intervals after time zero, up to the model's end time."""
    stepper, states = Stepper(model), []
    for _ in range(samples):
        for _ in range(steps // samples):
            stepper.advance(model.end_time / (steps // samples * samples))
        states.append((stepper.x.copy(), stepper.R.copy(), stepper.u.reshape(-1, 6)))
    return Motion(*map(np.array, zip(*states, strict=True)))
