"""A continuation that is quick enough to follow the mouse, also where the kernels are interpreted."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ..kernels import codes
from ..kernels.dynamics.articulated_inertia import find_basis
from ..kernels.kinematics.forward_kinematics import place_cluster, point_in_world
from ..kernels.kinematics.loop_closure import check_loop_residuals, solve_kinematics
from ..model.parameters import GROUND
from ..spatial import Array
from ..spatial.twists import ANGULAR, LINEAR
from ..spatial.vectors import cross_matrix
from .continuation import Continuation


class BareContinuation(Continuation):
    """For an interpreted system of joints alone. It finds neither inertias nor outputs."""

    def place(self, rates: Array | None = None) -> Array:
        w = self._w
        w.u[:], w.fault = [0.0] * self.count if rates is None else rates.tolist(), codes.DONE
        if not (
            solve_kinematics(w, 0.0, True) and all(find_basis(w, c, True) for c in range(w.cluster_count))
        ):
            return super().place(rates)  # which makes room, if that is what was lacking
        w.typical_pivot[:] = map(max, w.typical_pivot, w.min_pivot)
        return np.array(w.u, dtype=float)

    def place_tree(self) -> None:
        """Find the poses and the freedoms' twists only, which is all that a system without loops needs."""
        for cluster in range(self._w.cluster_count):
            place_cluster(self._w, cluster, self._w.q)

    def close(self) -> bool:
        w = self._w
        w.fault = codes.DONE
        is_closed = solve_kinematics(w, 0.0, False) and check_loop_residuals(w)
        self._outcome = w.fault
        return is_closed

    def point_motion(self, body: str, start: ArrayLike) -> tuple[Array, Array]:
        """As last placed: where a body's point is, and its 3 x freedoms Jacobian."""
        w, topology = self._w, self.system.topology
        p_BQ = tuple(np.subtract(start, w.middle).tolist())
        p_WQ = np.array(point_in_world(w, topology.bodies[body], p_BQ))
        twists, origins = np.reshape(w.freedom_twist, (-1, 6)), np.reshape(w.p_WC, (-1, 3))
        jacobian = np.zeros((3, self.count))
        while body != GROUND:
            link = topology.inward[body]
            freedoms, arm = [*link.freedoms.values()], p_WQ - origins[w.link_cluster[link.index]]
            own = twists[freedoms].T
            jacobian[:, freedoms] = own[LINEAR] - cross_matrix(arm) @ own[ANGULAR]
            body = link.near
        return p_WQ + w.middle, jacobian
