"""Whether the joints let two solids move out of an overlap, which tells a contact from a misfit."""

from __future__ import annotations

import numpy as np

from ..kernels import codes
from ..model import Model
from ..model.path_motors import with_path_motors
from ..spatial import Array
from .jacobians import body_twists, independent_motions
from .solid_queries import ContactPoints
from .system import System

RUBS = 0.01  # the sine of the steepest angle at which surfaces that only rub can part
_ROUND_OFF = 1e-9  # of a speed, as a share of the mechanism's size


class Leverage:
    """In the pose of `posed`, or as drawn. Driven joints count as free, since their drives move them."""

    def __init__(self, model: Model, posed: System | None) -> None:
        system = System(with_path_motors(model), compiled=False, topology=posed.topology if posed else None)
        if posed:
            system.w.q[:] = [float(q) for q in posed.w.q]
        self._is_placed = system.run(codes.PLACE) == codes.DONE
        self._model, self._bodies, self._length = model, system.topology.bodies, system.length
        freedoms, motions = independent_motions(system)
        self._twists = body_twists(system, motions * system.freedom_scales[freedoms])
        w = system.w
        self._centres = np.reshape(w.p_WC, (-1, 3))[np.array(w.body_cluster)] + w.middle
        self._centres += np.reshape(w.p_CBcm, (-1, 3))

    def _velocities(self, solid: int, points: Array) -> Array:
        """By point, axis and independent freedom."""
        body = self._bodies[self._model.solids[solid].body]
        twists, arms = self._twists[body], points - self._centres[body]
        return twists[3:] + np.cross(twists[None, :3], arms[:, :, None], axis=1)

    def only_rubs(self, pair: tuple[int, int], points: ContactPoints) -> bool:
        """Whether every motion slides along these points, as for a shaft in its bore or a lever's side."""
        first, second = (self._velocities(place, points.position) for place in pair)
        slips = first - second
        partings = abs(np.einsum("pi,pif->pf", points.normal, slips))
        least = RUBS * np.linalg.norm(slips, axis=1).max(axis=0) + _ROUND_OFF * self._length
        return self._is_placed and bool((partings <= least).all())
