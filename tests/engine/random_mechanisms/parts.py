"""Random parts of a mechanism, in proportion to its size. Down is -Y, and planar ones lie in XY."""

import math

import numpy as np
from mechanisms import G, X, Y, Z
from scipy.spatial.transform import Rotation

import freecad_mbd as mbd

X, Y, Z = (np.array(axis, dtype=float) for axis in (X, Y, Z))


class Dice:
    """Draws parts. A `plain` one draws only what the time-stepper has, with friction that is felt."""

    def __init__(self, seed, plain=False):
        self.random, self.plain = np.random.default_rng([seed, int(plain)]), plain
        self.size = 10 ** self.between(-2.5, 0.3)
        self.time, self.speed = math.sqrt(self.size / G), math.sqrt(self.size * G)
        self.mass = 10 ** self.between(1, 2.5) * self.size**3
        self.weight = self.mass * G

    def between(self, low, high):
        return float(self.random.uniform(low, high))

    def length(self, low, high):
        return self.size * self.between(low, high)

    def chance(self, share):
        return self.random.random() < share

    def rarely(self, share):
        """A chance for something that a plain mechanism never has."""
        return self.chance(share) and not self.plain

    def one_of(self, *items):
        return items[self.random.integers(len(items))]

    def direction(self, planar=False):
        vector = self.random.normal(size=3) * (1, 1, not planar)
        return vector / np.linalg.norm(vector)

    def square_to(self, axis):
        vector = np.cross(axis, self.direction())
        return vector / np.linalg.norm(vector)

    def axes(self, planar=False):
        """A rotation matrix."""
        if planar:
            return Rotation.from_rotvec(self.between(0, math.tau) * Z).as_matrix()
        return Rotation.from_quat(self.random.normal(size=4)).as_matrix()

    def body(self, name, com, edges=None, axes=None, planar=False, **more):
        """A solid with the inertia of a box."""
        mass = self.mass * 10 ** self.between(*((-1.5, 1.5) if self.rarely(0.15) else (-0.4, 0.4)))
        squares = np.square([self.length(0.2, 1) for _ in range(3)] if edges is None else edges)
        axes = self.axes(planar) if axes is None else axes
        inertia = axes @ np.diag(mass / 12 * (squares.sum() - squares)) @ axes.T
        return mbd.Body(name, mass=mass, com=com, inertia=inertia, **more)

    def ball(self, name, centre, radius, **more):
        return self.body(name, centre, [radius * math.sqrt(2.4)] * 3, **more)

    def throw(self, planar=False):
        spin = self.one_of(Z, -Z) if planar else self.direction()
        return {
            "velocity": self.between(0, 1.5) * self.speed * self.direction(planar),
            "angular_velocity": self.between(0, 3) / self.time * spin,
        }

    def coefficients(self, usual):
        static = self.between(usual, 1.2) if self.rarely(0.1) else self.between(0.05, usual)
        return {"static": static, "kinetic": static * (self.between(0.6, 1) if self.rarely(0.4) else 1)}

    def restitution(self):
        return self.between(0, 0.9) if self.chance(0.6) else 0.0

    def joint_friction(self, kind):
        sizes = {}
        if kind.rubs == "round" or (kind in (mbd.Planar, mbd.PinSlot) and self.chance(0.5)):
            sizes["radius"] = self.length(0.05, 0.2) if self.plain else self.length(0.01, 0.15)
        if kind in (mbd.Prismatic, mbd.Cylindrical, mbd.Revolute) and self.chance(0.3):
            sizes["length"] = self.length(1, 2) if self.plain else self.length(0.2, 1.5)
        if kind is mbd.Revolute and self.chance(0.2):
            sizes["thrust_radius"] = sizes["radius"] * self.between(1, 1.5)
        if self.chance(0.1):
            sizes["preload"] = self.weight * self.between(0, 1)
        if kind in (mbd.Revolute, mbd.Prismatic) and self.rarely(0.1):
            arm = self.size if kind is mbd.Revolute else 1
            sizes["viscous"] = self.between(0, 0.1) * self.mass / self.time * arm**2
        return mbd.Friction(**self.coefficients(0.4), **sizes)

    def limits(self, joint):
        freedom = self.one_of(*joint.coordinates)
        start, reach = joint.starts[freedom], 1.0 if joint.coordinates[freedom] == "rad" else 0.5 * self.size
        low, high = (0 if self.chance(0.1) else reach * self.between(0.05, 1), reach * self.between(0.05, 1))
        ends = {"min": start - low, "max": start + high}
        if self.chance(0.3):
            del ends[self.one_of("min", "max")]
        return mbd.Limits(**ends, restitution=self.restitution(), freedom=freedom)

    def joint(self, kind, name, bodies, point, axis=Z, stops=0.3):
        geometry = {} if kind is mbd.Spherical else {"axis": axis}
        if kind in (mbd.Universal, mbd.PinSlot):
            geometry["axis2"] = Z if axis[2] == 0 else self.square_to(axis)
        if kind is mbd.Screw:
            geometry["lead"] = self.one_of(1, -1) * self.length(0.02, 0.5)
        friction = self.joint_friction(kind) if self.chance(0.8) else None
        if kind is mbd.Screw and friction:  # a thread's lead angle is between about 2 and 30 degrees
            friction = friction.replace(radius=abs(geometry["lead"]) * self.between(0.3, 4))
        joint = kind(name, bodies=bodies, point=point, friction=friction, **geometry)
        if joint.dof == 1 and self.chance(0.3):
            joint = joint.replace(initial=self.between(-1, 1) * (self.size if kind is mbd.Prismatic else 3))
        return joint.replace(limits=self.limits(joint)) if joint.coordinates and self.chance(stops) else joint

    def driven(self, joint):
        """The joint with a drive in place of its stops."""
        reach, rate = self.size / 2 if joint.type == "prismatic" else 1.0, self.between(0.5, 2) / self.time
        swing = mbd.Drive(position=f"{reach * self.between(0.2, 1)!r} * (1 - cos({rate!r} * t))")
        steady = mbd.Drive(velocity=self.one_of(1, -1) * reach * rate)
        return joint.replace(drive=self.one_of(swing, steady), limits=None)

    def surfaces(self):
        """How a contact rubs and rebounds."""
        friction = mbd.Friction(**self.coefficients(0.7)) if self.chance(0.85) else None
        if not self.rarely(0.15):
            return {"friction": friction, "restitution": self.restitution()}
        depth, exponent = self.length(0.002, 0.02), self.one_of(1.0, 1.5)
        damping = self.between(0, 1) * self.mass * math.sqrt(G / depth)
        soft = mbd.Compliance(stiffness=self.weight / depth**exponent, damping=damping, exponent=exponent)
        return {"friction": friction, "compliance": soft}

    def loads(self, bodies, planar=False):
        """Perhaps a constant force, a torque and a spring to the ground."""
        loads, body = [], self.one_of(*(body for body in bodies if body.mass))
        point, weight = body.com + self.length(0, 0.2) * self.direction(planar), body.mass * G
        if self.chance(0.2):
            push = weight * self.between(0, 1) * self.direction(planar)
            loads.append(mbd.Force(body=body.name, point=point, vector=push))
        if self.chance(0.1):
            twist = weight * self.length(-0.05, 0.05) * (Z if planar else self.direction())
            loads.append(mbd.Torque(body=body.name, vector=twist))
        if self.chance(0.25):
            spring = mbd.SpringDamper(
                bodies=("ground", body.name),
                points=(point + 3 * self.size * self.direction(planar), point),
                stiffness=self.between(0.5, 4) * weight / self.size,
                damping=self.one_of(0, 0.3) * body.mass / self.time,
                rest_length=self.length(2.7, 3.3),
            )
            loads.append(spring)
        return loads
