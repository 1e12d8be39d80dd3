"""Inverse dynamics about one state, with every independent freedom held and every site's force given.

Nothing then has to be solved or chosen, so each value is a smooth function of the variables, also where parts
have no mass. The equations of motion say that the efforts which hold the freedoms are zero.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ..kernels import codes
from ..kernels.dispatch import RECORD_GIVEN
from ..kernels.kinematics.forward_kinematics import displace
from ..spatial import Array
from .failures import Failure, require
from .held_coordinates import HeldCoordinates
from .held_inputs import HeldInputs, InputKind
from .jacobians import mass_matrix
from .layout.channel_columns import DRIVE
from .quasi_statics import QuasiStatics
from .site_forces import AT_REST, Role, SiteForces
from .solid_statics import SolidStatics
from .state_answers import FreedomState


class Variables(NamedTuple):
    """Where each kind is among the changes that `evaluate` takes."""

    positions: slice
    rates: slice
    accelerations: slice
    integral_terms: slice
    inputs: slice
    forces: slice


class Values(NamedTuple):
    """Where each kind is among what `evaluate` gives."""

    outputs: slice  # the row of a result
    efforts: slice  # that hold the coordinates, J
    integral_rates: slice
    stored_power: slice  # of the springs that have laws
    velocities: slice  # of the sites; these and the next are given only if something moves or accelerates
    accelerations: slice
    wanted_forces: slice


def slices(*counts: int) -> list[slice]:
    """One after another, of these lengths."""
    return [slice(end - count, end) for count, end in zip(counts, accumulate(counts), strict=True)]


class HeldState:
    """Takes over a system that was just evaluated, with its rates, accelerations and sites' forces."""

    def __init__(self, statics: QuasiStatics, inputs: Sequence[str]) -> None:
        self.system = system = statics.system
        # This moves the points of solids to a new pose.
        self._follow, w = statics.record if isinstance(statics, SolidStatics) else None, system.w
        if any(w.is_regularised):
            raise Failure(
                "The mechanism is in a singular position, where it has no linear model. Turn it a little."
            )
        # Finding the inertia that a drive feels has overwritten them, but the row has the accelerations.
        first = system.columns.freedom(0) + FreedomState._fields.index("acceleration")
        w.u_dot[:] = list(w.output_row[first :: codes.FREEDOM_COLUMNS][: system.freedom_count])
        self.loads = HeldInputs(system, inputs)
        self.work, self.inertia = statics.usual_work, statics.usual_inertia
        self.least_acceleration = statics.least_acceleration
        self._u, self._u_dot = np.array(w.u, dtype=float), np.array(w.u_dot, dtype=float)
        self.speed = float(abs(self._u / system.freedom_scales).max(initial=0.0))  # rad/s
        if self.speed < AT_REST:
            self.speed, self._u[:] = 0.0, 0.0
        self._solved = list(w.site_mode), list(w.site_force)
        system.free_stuck()
        acting = [drive.freedom for drive in system.drives if system.is_held(drive.freedom)]
        self.drives_accelerate = bool(self._u_dot[acting].any())
        for k in acting:  # so that no law overwrites them
            system.hold(k)
        driven = [own.freedom for own in self.loads.inputs if own.kind is InputKind.DRIVE]
        for k in driven:
            system.free(k)
        w.u[:] = self._u.tolist()
        self.coordinates = HeldCoordinates(system, driven + system.elastic + self.loads.freedoms)
        self._held, self._q = self.coordinates.freedoms, list(w.q)
        if not set(driven) <= set(self._held):
            raise Failure(
                "The drives that are inputs cannot move by themselves. Take away those that conflict."
            )
        self.is_elastic = np.isin(self._held, system.elastic)
        self._effort_columns = [system.columns.freedom(k) + DRIVE.start for k in self._held]
        self.choose_roles(False, False)

    def choose_roles(self, locks_joints: bool, is_slipping: bool) -> None:
        """Start again from the state that was taken over. See SiteForces."""
        w, loads = self.system.w, self.loads
        w.q[:], w.u[:], (w.site_mode[:], w.site_force[:]) = self._q, self._u.tolist(), self._solved
        w.drive_acceleration[:] = self._u_dot.tolist()
        loads.apply(np.zeros(len(loads.servos)), np.zeros(len(loads.inputs)))
        require(self.system, RECORD_GIVEN)
        self.sites = SiteForces(self.system, locks_joints, is_slipping)
        n, count = self.coordinates.count, len(self.sites.entries)
        self.variables = Variables(*slices(n, n, n, len(loads.servos), len(loads.inputs), count))
        self.values = Values(*slices(self.system.columns.count, n, len(loads.servos), 1, count, count, count))
        self.has_site_laws = bool(self.sites.with_role(Role.SLIDES, Role.SEPARATES).any())
        # What `evaluate` starts from. Trimming changes all but the rates and the joints' positions.
        self.origin = np.zeros(self.variables.forces.stop)
        self.origin[self.variables.rates] = np.linalg.solve(self.coordinates.axes, self._u[self._held])
        self.origin[self.variables.accelerations] = np.linalg.solve(
            self.coordinates.axes, self._u_dot[self._held]
        )
        self.origin[self.variables.forces] = self.sites.forces
        self._is_displaced = False

    @property
    def is_still(self) -> bool:
        """Whether nothing moves or accelerates."""
        return not (self.speed or self.origin[self.variables.accelerations].any() or self.drives_accelerate)

    def evaluate(self, changes: Array | float = 0.0, with_sites: bool = False) -> Array:
        """The `values` at the origin plus these changes in the `variables`. Raises Failure."""
        w, chart, at = self.system.w, self.coordinates, self.origin + changes
        positions, rates, accelerations, terms, inputs, forces = (at[own] for own in self.variables)
        u, u_dot = self._u.copy(), self._u_dot.copy()
        u[self._held] = chart.axes @ rates + chart.turned_rates @ positions
        u_dot[self._held] = chart.axes @ accelerations + chart.turned_accelerations @ positions
        w.q[:] = self._q
        if positions.any():
            travel = (chart.motions @ positions).tolist()
            for cluster in range(w.cluster_count):
                displace(w, cluster, travel)
        if self._follow and (positions.any() or self._is_displaced):
            self._follow()
        self._is_displaced = bool(positions.any())
        w.u[:], w.drive_acceleration[:] = u.tolist(), u_dot.tolist()
        self.sites.apply(forces)
        self.loads.apply(terms, inputs)
        require(self.system, RECORD_GIVEN)
        if self.loads.correct(inputs):
            require(self.system, RECORD_GIVEN)
        row, none = np.array(w.output_row, dtype=float), np.zeros(len(forces))
        return np.concatenate([
            row,
            row[self._effort_columns] @ chart.axes,
            self.loads.integral_rates(inputs),
            [w.integral_rates[codes.STORED]],
            self.sites.velocities() if with_sites else none,
            self.sites.accelerations() if with_sites else none,
            self.sites.wanted_forces() if self.has_site_laws else none,
        ])  # fmt: skip

    def mass_matrix(self) -> Array:
        self.evaluate()
        return mass_matrix(self.system, self.coordinates.motions)

    def site_rows(self) -> Array:
        """The travel of each of the sites' entries, m, for a unit of each coordinate."""
        self.evaluate()
        w, rows = self.system.w, np.zeros((len(self.sites.entries), self.coordinates.count))
        for i, motion in enumerate(self.coordinates.motions.T if len(rows) else ()):
            w.u[:] = motion.tolist()
            require(self.system, codes.PLACE)
            rows[:, i] = self.sites.velocities()
        return rows
