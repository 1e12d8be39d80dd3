"""The loads on a mechanism that stands still, or creeps too slowly for inertia and damping to matter."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from ..kernels import codes, dispatch
from ..kernels.workspace.array_shapes import FREEDOMS
from ..kernels.workspace.static_fields import NUDGES
from ..spatial import Array, Mask
from .cable_constraints import taut_segments
from .continuation import Continuation
from .failures import Failure, failure_for, record, require
from .jacobians import mass_matrix
from .layout.allocation import allocate
from .layout.channel_columns import DRIVE
from .layout.model_layout import DrivenFreedom
from .system import System

# A speed, in rad/s, that gives friction its direction and does nothing else.
CREEP = 1e-12
# A part is balanced if its weight turns it by less than this share of what it would in a pendulum.
BALANCED = 1e-6
FRICTION_RESERVE = 1e-8  # the share of its friction that a joint has to spare where it stops


class QuasiStatics(Continuation):
    """Its loads are read as the efforts on held freedoms.

    The system's sites are joints' friction, and after those only the separations of meshes.
    """

    def __init__(self, system: System) -> None:
        super().__init__(system)
        self.friction_sites = [site for site in system.sites if site.kind == codes.JOINT_FRICTION]
        self.has_friction, self._rough = bool(self.friction_sites), slice(len(self.friction_sites))
        self._w.has_rough_joints, forces = int(self.has_friction), system.model.forces
        self._most_nudges = 0  # for which there is room
        self._one_sided = [i for i, load in enumerate(forces) if getattr(load, "acts", "always") != "always"]
        self.effort_columns = np.array(
            [system.columns.freedom(k) + DRIVE.start for k in range(self.count)], dtype=int
        )

    @property
    def time(self) -> float:
        """At which the laws are read."""
        return self.system.time

    @time.setter
    def time(self, time: float) -> None:
        self._w.time = time

    @property
    def usual_work(self) -> float:
        """What a typical load of the last evaluation does over the mechanism's size, J."""
        return float(self._w.load_scale * self._w.length)

    def elastic_loads(self) -> Array:
        """As last evaluated, J: each elastic coordinate's load over its typical travel, and `usual_work`."""
        elastic = self.system.elastic
        return np.array([*(self._w.applied[k] * self.scale[k] for k in elastic), self.usual_work])

    @property
    def usual_inertia(self) -> float:
        """The whole mass at the mechanism's size, kg m^2."""
        return float((sum(self._w.mass) or 1.0) * self._w.length**2)

    @property
    def least_acceleration(self) -> float:
        """In rad/s^2: less than this comes from the rounding of a drawn axis or centre of mass."""
        return BALANCED * float(np.linalg.norm(self._w.gravity) / self._w.length)

    def record(self, rates: Array | None = None) -> Array:
        """The output row at these rates. Friction opposes them, and is left out where they are zero."""
        w = self._w
        w.u[:], w.peak_rate = ([0.0] * self.count if rates is None else rates.tolist()), 0.0
        try:
            if self.has_friction:
                require(self.system, codes.SELECT_MODES)
            return record(self.system)
        finally:
            self.system.free_stuck()

    def efforts(self, rates: Array) -> Array:
        """What holds each held freedom, as `record` would give it once the loops are closed."""
        self._w.creep_rates[:] = rates.tolist()
        require(self.system, dispatch.FIND_STATIC_LOADS)
        return np.take(self._w.output_row, self.effort_columns)

    def efforts_beside(self, travels: Array, rates: Array) -> Array:
        """The same after each of some rows of small travels. The pose stays as it is."""
        w = self._w
        if self._most_nudges < len(travels):
            self._most_nudges = len(travels)
            self.system.install(allocate({NUDGES: len(travels), FREEDOMS: self.count}, NUDGES))
        w.nudge_count, w.nudge_travel[: travels.size] = len(travels), travels.ravel().tolist()
        w.creep_rates[:] = rates.tolist()
        require(self.system, dispatch.NUDGE)
        return np.array(w.nudge_effort[: travels.size]).reshape(travels.shape)

    def check_routes(self) -> None:
        """Raise Failure if a cable has lost its route. With friction, every `record` does."""
        if not self.has_friction:
            require(self.system, codes.SELECT_MODES)

    def independent_of(self, freedoms: list[int]) -> list[int]:
        """As few of these freedoms as hold them all."""
        w = self._w
        for k in freedoms:
            if w.status[k] == codes.FREE:
                w.status[k] = codes.STUCK
        self.place()
        independent = self.tangents()[0]
        return [k for k in self.system.free_stuck() if k in independent]

    @contextmanager
    def with_friction_reserve(self) -> Iterator[None]:
        """Let joints slide a little further, so that they do not end on the very edge of slipping."""
        w, own = self._w, list(self._w.site_kinetic)
        w.site_kinetic[:] = [(1 - FRICTION_RESERVE) * coefficient for coefficient in own]
        try:
            yield
        finally:
            w.site_kinetic[:] = own

    def taut(self) -> dict[int, bool]:
        """For each one-sided spring, whether it was loaded when last evaluated.

        The segments of cables are numbered on from the forces.
        """
        w, touching = self._w, taut_segments(self.system)
        return {i: w.force_readings[codes.FORCE_COLUMNS * i] != 0 for i in self._one_sided} | {
            w.force_count + i: i in touching or w.segment_tension[i] > 0 for i in range(w.segment_count)
        }

    @contextmanager
    def with_springs_as(self, taut: dict[int, bool]) -> Iterator[None]:
        """Carry these one-sided springs past their corners as they are: acting both ways, or not at all."""
        w = self._w
        saved = [(i, w.force_on[i], w.force_side[i]) for i in taut if i < w.force_count]
        sides = list(w.segment_side)
        for i, is_taut in taut.items():
            if i < w.force_count:
                w.force_on[i], w.force_side[i] = int(is_taut), 0.0
            else:
                w.segment_side[i - w.force_count] = 1.0 if is_taut else -1.0
        try:
            yield
        finally:
            w.segment_side[:] = sides
            for i, is_on, sign in saved:
                w.force_on[i], w.force_side[i] = is_on, sign

    def creeping(self, heading: Array) -> Array:
        return CREEP * heading / (self.size(heading) or 1.0)

    def release(self) -> tuple[Array, Array, list[int]]:
        """Let go of what is not held: the output row, how it starts to move, and the freedoms that stick.

        Every joint gets a large inertia, so that massless parts have one and real masses hardly accelerate.
        """
        w, own = self._w, list(self._w.rotor_inertia)
        inertia = 100 * self.usual_inertia
        w.rotor_inertia[:], w.kinematic = (own + inertia / self.scale**2).tolist(), 0
        w.u[:], w.peak_rate = [0.0] * self.count, 0.0
        try:
            require(self.system, codes.SELECT_MODES)
            require(self.system, codes.RECORD)
        finally:
            w.rotor_inertia[:], w.kinematic = own, 1
            stuck = self.system.free_stuck()
        independent = self.tangents()[0]
        return np.array(w.output_row), np.array(w.u_dot), [k for k in stuck if k in independent]

    def motion_outputs(self, rates: Array) -> Array:
        """The row of outputs at these rates, of which only the kinematics mean anything."""
        self._w.u[:] = rates.tolist()
        self.close()
        return np.array(self._w.output_row)

    def mass_matrix(self, motions: Array) -> Array:
        """As last evaluated, in the coordinates whose rates are the columns of `motions`."""
        return mass_matrix(self.system, motions)

    def is_force_on(self, force: int) -> bool:
        return bool(self._w.force_on[force])

    def set_integral_term(self, force: int, effort: float) -> None:
        """Of the servo with this place among the model's forces."""
        self._w.integrals[self._w.force_memory[force]] = effort

    def slips(self, motions: Array) -> Array:
        """For each site, its three slips in each column of motions, over its typical travel."""
        arms = np.reshape(self._w.site_arms, (-1, 3)) / np.reshape(self._w.site_scale, (-1, 1))
        return arms[self._rough, :, None] * motions[np.reshape(self._w.site_freedoms, (-1, 3))[self._rough]]

    def friction(self) -> Array:
        """Each site's three forces in the last evaluation, as work over its typical travel."""
        return (np.reshape(self._w.site_force, (-1, 3)) * np.reshape(self._w.site_scale, (-1, 1)))[
            self._rough
        ]

    def friction_bounds(self) -> Array:
        """The greatest size of each row of `friction`, under the loads of the last evaluation."""
        return (np.multiply(self._w.site_kinetic, self._w.site_load) * self._w.site_scale)[self._rough]

    def sliding(self) -> Mask:
        """Whether each site slid in the last evaluation."""
        return np.array(self._w.site_mode[self._rough]) != 0

    def bad_drive(self, freedom: int, time: float) -> Failure:
        """For a drive whose law has no finite value."""
        self.time, self._w.fault_index = time, freedom
        return failure_for(self.system, codes.BAD_DRIVE)

    def lock_up(
        self, drives: Iterable[DrivenFreedom], distances: Mapping[int, float], is_conflict: bool
    ) -> Failure:
        """For drives that cannot go on by these distances. They are left engaged: hold them to go on."""
        rates = np.zeros(self.count)
        rates[list(distances)] = list(distances.values())
        self.place(rates)
        for drive in drives:  # so that the message can name them
            self.system.hold(drive.freedom, drive.program, 0.0, self.displacement(drive.freedom))
        return failure_for(self.system, codes.CONFLICT if is_conflict else codes.OPEN_LOOP)
