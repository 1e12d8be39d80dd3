"""Independent coordinates about one state, the joints' own where they serve, and their names."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..kernels import codes
from ..kernels.kinematics.forward_kinematics import quaternion_at
from ..kernels.spatial_algebra import rotation_of
from ..model.parameters import GROUND
from ..spatial import Array
from ..spatial.subspaces import complement, preferred_rows
from ..spatial.vectors import cross_matrix, norm
from .failures import require
from .jacobians import independent_motions
from .system import System
from .topology import Link

ROUND = 0.02  # a body whose two moments across its spin differ by a smaller share is a rotor


class Coordinate(NamedTuple):
    position: str
    rate: str
    unit: str
    value: float  # 0 for a small turn of a ball


class HeldCoordinates:
    """Chooses independent freedoms and holds them. A unit of each coordinate is its typical travel.

    A ball's three are small turns about the axes of its first body, in which a spinning rotor looks the same
    at all times. A spinning body that is not round looks so only in its own axes, so it keeps those.
    """

    def __init__(self, system: System, first: Sequence[int]) -> None:
        """The freedoms `first` are preferred, and then the joints' in the order of the model."""
        self._system, w, scales = system, system.w, system.freedom_scales
        self._rates, accelerations = np.array(w.u, dtype=float), np.array(w.u_dot, dtype=float)
        require(system, codes.PLACE)
        order = self._model_order()
        ranked = list(dict.fromkeys([*first, *sorted(order, key=lambda k: not self._is_named(k))]))
        motions = independent_motions(system)[1]
        chosen = {ranked[i] for i in preferred_rows((motions / scales[:, None])[ranked])}
        self.freedoms = [k for k in order if k in chosen]
        self.count = len(self.freedoms)
        for k in self.freedoms:
            system.hold(k)
        require(system, codes.PLACE)
        self.names = [self._name(k) for k in self.freedoms]
        # Rows are the held freedoms and columns the coordinates. Turning a ball turns its axes, and so
        # changes the components of its spin and of that's rate.
        self.axes = np.diag(scales[self.freedoms])
        self.turned_rates, self.turned_accelerations = np.zeros((2, self.count, self.count))
        tangents = motions @ np.linalg.inv(motions[self.freedoms]) if self.count else motions
        self.drift = np.zeros((self.count, self.count))  # d(coordinates)/dt = rates + drift @ coordinates
        for link, ball, R in self._balls():
            spin, held = self._rates[ball], [i for i, k in enumerate(ball) if k in chosen]
            own = [self.freedoms.index(ball[i]) for i in held]
            if len(own) == 3 and self._uses_first_axes(link, spin):
                block = np.ix_(own, own)
                self.axes[block], self.drift[block] = R.T, cross_matrix(R @ spin)
                self.turned_rates[block] = cross_matrix(spin) @ R.T
                self.turned_accelerations[block] = cross_matrix(accelerations[ball]) @ R.T
                for i, axis in zip(own, "xyz", strict=True):
                    self.names[i] = Coordinate(f"{link.name}.r{axis}", f"{link.name}.w{axis}", "rad", 0.0)
            elif len(ball) == 3:
                self.drift[own] = -(cross_matrix(spin) @ tangents[ball] * scales[self.freedoms])[held]
        self.motions: Array = tangents @ self.axes  # the rates of all freedoms, a column for each coordinate

    def _model_order(self) -> list[int]:
        model, links = self._system.model, self._system.topology.freedom_links
        places = {id(element): i for i, element in enumerate((*model.joints, *model.paths))}
        bodies = {body.name: i - len(model.bodies) for i, body in enumerate(model.bodies)}
        return sorted(
            range(len(links)),
            key=lambda k: places[id(links[k].element)] if links[k].element else bodies[links[k].second],
        )

    def _is_named(self, freedom: int) -> bool:
        """Whether its position is a channel."""
        system = self._system
        return bool(system.channel_of(system.columns.freedom(freedom)))

    def _name(self, freedom: int) -> Coordinate:
        system, w = self._system, self._system.w
        link, column = system.topology.freedom_links[freedom], system.columns.freedom(freedom)
        own = next(name for name, k in link.freedoms.items() if k == freedom)
        value = float(w.q[freedom] + w.freedom_start[freedom])
        if position := system.channel_of(column):
            return Coordinate(position, system.channel_of(column + 1), system.channels.unit(position), value)
        if freedom in system.elastic:
            unit = "rad" if own.startswith("turn") else "m"
            return Coordinate(f"{link.name}.{own}", f"{link.name}.{own} rate", unit, value)
        if own[-1].isdigit():
            axis = int(own[-1]) + 1
            return Coordinate(f"{link.name}.r{axis}", f"{link.name}.w{axis}", "rad", 0.0)
        if link.element is None:
            start = link.point["xyz".index(own)]
            return Coordinate(f"{link.name}.{own}", f"{link.name}.v{own}", "m", start + value)
        turns = any(m.freedom == own and m.kind == "turn" and not m.is_coupled for m in link.motions)
        slides = any(m.freedom == own and m.kind == "slide" for m in link.motions)
        unit = "rad" if turns and not slides else "m"
        return Coordinate(f"{link.name}.position.{own}", f"{link.name}.velocity.{own}", unit, value)

    def _balls(self) -> list[tuple[Link, list[int], Array]]:
        """Each one's link, its freedoms, and the rotation from its second body's axes to its first's."""
        w, found = self._system.w, []
        for first, end in np.reshape(w.ball_motions, (-1, 2)).astype(int).tolist():
            freedoms, at = [int(k) for k in w.motion_freedom[first:end]], w.motion_quaternion[first]
            R = np.array(rotation_of(quaternion_at(w.q, at))).reshape(3, 3)
            found.append((self._system.topology.freedom_links[freedoms[0]], freedoms, R))
        return found

    def _uses_first_axes(self, link: Link, spin: Array) -> bool:
        if not spin.any() or link.far == GROUND:
            return True
        across = complement(spin[:, None] / norm(spin))
        least, most = np.linalg.eigvalsh(across.T @ self._system.model.body(link.far).inertia @ across)
        return bool(most - least <= ROUND * most) != link.is_reversed
