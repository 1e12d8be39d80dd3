"""The channels that forces' laws read, in the mechanism's coordinates and their rates."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..engine.layout.channel_readings import Reading
from ..engine.layout.force_arrays import acted_freedom, element_of
from ..errors import InputError
from ..model import Body, Bushing, Drag, Force, PathDrive, Probe, Torque
from ..model.forces import JointLoad, LineLoad, Load
from ..model.joints import Joint
from ..model.laws import variable
from ..model.parameters import GROUND
from ..spatial import Vec
from ..spatial.vec3 import norm, unit
from .frames import Vector
from .joint_reactions import JointTerms
from .mechanism import Mechanism
from .poisson_series import ZERO, Series


class ChannelTerms:
    """`terms[name]` is the Series of one of the `readings`. It raises InputError if there is none."""

    def __init__(
        self, mechanism: Mechanism, joint_terms: Mapping[str, JointTerms], readings: Mapping[str, Reading]
    ) -> None:
        self._mechanism, self._joint_terms, self._readings = mechanism, joint_terms, readings
        self._table, self._geometry = mechanism.table, mechanism.geometry
        self._known: dict[str, Series] = {}

    def __getitem__(self, channel: str) -> Series:
        if channel not in self._known:
            if (series := self._series(self._readings[channel])) is None:
                raise InputError(
                    f"its law reads '{channel}', which cannot be written in symbols. "
                    "Use a channel of a pin, a slider or a point, or run the model for numbers."
                )
            self._known[channel] = series
        return self._known[channel]

    def _series(self, reading: Reading) -> Series | None:
        owner, quantity = reading.owner, reading.quantity
        if isinstance(owner, Joint) and reading.freedom:
            return self._of_joint(owner, reading.freedom, quantity)
        if isinstance(owner, PathDrive):
            along = self._point(owner.body, owner.point, owner.name).dot(self._world_axis(reading.freedom))
            return self._motion(along, quantity == "velocity", 0.0, owner.name, "m")
        if isinstance(owner, Body) and quantity[0] == "w":
            return self._spin(owner.name).dot(self._world_axis(quantity[1]))
        if isinstance(owner, Body) and quantity[0] != "q":
            return self._of_point(owner.name, owner.com, owner.name, quantity)
        if isinstance(owner, Probe):
            return self._of_point(owner.body, owner.point, owner.name, quantity)
        return self._of_force(owner, quantity) if isinstance(owner, Load) else None

    def _motion(self, travel: Series, is_rate: bool, start: float, element: str, unit: str) -> Series:
        """The rate of a coordinate that is known up to a constant, or else the coordinate from its start."""
        if is_rate:
            return self._table.d_dt.of(travel)
        return self._table.with_offset(self._table.varying_part(travel), start, element, "zero", unit)

    def _of_joint(self, joint: Joint, freedom: str, quantity: str) -> Series | None:
        if joint.name not in self._joint_terms:  # it is switched off
            return None
        try:
            travel = self._joint_terms[joint.name].freedom(freedom, "force")[0]
        except InputError:
            return None
        start, own = joint.starts[freedom], joint.coordinates[freedom]
        return self._motion(travel, quantity == "velocity", start, joint.name, own)

    def _point(self, body: str, point: Vec, element: str) -> Vector:
        return self._geometry.point(self._mechanism.poses[body], point, f"'{element}'")

    def _direction(self, body: str, vector: Vec, element: str) -> Vector:
        return self._geometry.axis(self._mechanism.poses[body], np.array(unit(vector)), element).vector

    def _world_axis(self, letter: str) -> Vector:
        x, y, z = (float(letter == own) for own in "xyz")
        return self._direction(GROUND, (x, y, z), letter.upper())

    def _spin(self, body: str) -> Vector:
        return self._table.d_dt.angular_velocity(self._mechanism.poses[body].frame)

    def _size(self, vector: Vector, letter: str, noun: str, unit: str, element: str) -> Series:
        if not (square := vector.dot(vector)):
            return ZERO
        root = abs(variable("square")) ** 0.5  # round-off may take the square below zero
        return self._table.add_law(letter, element, f"{noun} of '{element}'", unit, root, square=square)

    def _of_point(self, body: str, start: Vec, element: str, quantity: str) -> Series:
        point = self._point(body, start, element)
        if quantity == "speed":
            return self._size(self._table.d_dt.of_vector(point), "v", "speed", "m/s", element)
        along, origin = point.dot(self._world_axis(quantity[-1])), start["xyz".index(quantity[-1])]
        return self._motion(along, quantity[0] == "v", origin, element, "m")

    def _of_force(self, load: Load, quantity: str) -> Series | None:
        d_dt, name = self._table.d_dt, load.name
        if isinstance(load, JointLoad):
            model = self._mechanism.model
            if load.joint not in self._joint_terms:
                return None
            return self._of_joint(model.joint(load.joint), acted_freedom(load, model)[0], quantity)
        if isinstance(load, Force | Torque) and not any(load.vector):
            return ZERO
        if isinstance(load, Torque):
            return self._spin(load.body).dot(self._line_of_action(load))
        if not isinstance(load, Force | Drag | Bushing | LineLoad):
            return None
        element = element_of(load, self._mechanism.model)
        first = self._point(element.bodies[0], element.points[0], name)
        if isinstance(load, Drag):
            velocity = d_dt.of_vector(first)
            if any(load.flow):
                speed = self._table.constant("U", name, "speed of the flow", "m/s", norm(load.flow))
                velocity -= self._direction(GROUND, load.flow, name) * speed
            return self._size(velocity, "v", "speed", "m/s", name)
        line = first - self._point(element.bodies[1], element.points[1], name)
        if isinstance(load, Force):
            return (line if quantity == "travel" else d_dt.of_vector(first)).dot(self._line_of_action(load))
        if isinstance(load, Bushing):
            return self._size(line, "delta", "deflection", "m", name)
        length = self._geometry.length(line, name, f"length of '{name}'")[0]
        return length if quantity == "length" else d_dt.of(length)

    def _line_of_action(self, load: Force | Torque) -> Vector:
        return self._direction(load.body if load.follows else GROUND, load.vector, load.name)
