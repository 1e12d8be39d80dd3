"""The loads on a mechanism that stands still, or creeps too slowly for inertia and damping to matter."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ...engine.continuation import Continuation
from ...engine.failures import Failure, explain
from ...engine.layout.channel_columns import DRIVE
from ...engine.system import System
from ...kernels import codes
from ...spatial import Array

# A speed, in rad/s, that gives friction its direction and does nothing else.
CREEP = 1e-12
# The step of central differences, rad: round-off and truncation are then both near 1e-11.
DIFFERENCE = 1e-5
# Efforts are linear in accelerations, and a large one lifts them clear of the static loads' round-off.
TEST_ACCELERATION = 1e8
# A part is balanced if its weight turns it by less than this share of what it would in a pendulum.
BALANCED = 1e-6
BEDDING = 1e-8  # the share of its friction that a joint has to spare where it stops


class Balance(Continuation):
    def __init__(self, system: System) -> None:
        super().__init__(system)
        self.has_friction = bool(system.sites)
        forces = system.model.forces
        self._one_sided = [i for i, load in enumerate(forces) if getattr(load, "acts", "always") != "always"]
        self.effort_columns = np.array(
            [system.columns.freedom(k) + DRIVE.start for k in range(self.count)], dtype=int
        )

    @property
    def usual_work(self) -> float:
        """What a typical load of the last evaluation does over the mechanism's size, J."""
        return float(self.w.load_scale * self.w.length)

    @property
    def least_acceleration(self) -> float:
        """In rad/s^2: less than this comes from the rounding of a drawn axis or centre of mass."""
        return BALANCED * float(np.linalg.norm(self.w.gravity) / self.w.length)

    def _do(self, command: int) -> None:
        if (outcome := self.system.run(command)) != codes.DONE:
            raise Failure(explain(self.system, outcome), outcome)

    def record(self, rates: Array | None = None) -> Array:
        """The output row at these rates. Friction opposes them, and is left out where they are zero."""
        w = self.w
        w.u[:], w.peak_rate = ([0.0] * self.count if rates is None else rates.tolist()), 0.0
        try:
            if self.has_friction:
                self._do(codes.SELECT_MODES)
            self._do(codes.RECORD)
        finally:
            self._unstick()
        return np.array(w.output_row)

    def _unstick(self) -> list[int]:
        stuck = [k for k in range(self.count) if self.w.status[k] == codes.STUCK] if self.has_friction else []
        for k in stuck:
            self.system.free(k)
        return stuck

    def independent_of(self, freedoms: list[int]) -> list[int]:
        """As few of these freedoms as hold them all."""
        w = self.w
        for k in freedoms:
            if w.status[k] == codes.FREE:
                w.status[k] = codes.STUCK
        self.place()
        independent = self.tangents()[0]
        return [k for k in self._unstick() if k in independent]

    @contextmanager
    def bedding_in(self) -> Iterator[None]:
        """Let joints slide a little further, so that they do not end on the very edge of slipping."""
        w, own = self.w, list(self.w.site_kinetic)
        w.site_kinetic[:] = [(1 - BEDDING) * coefficient for coefficient in own]
        try:
            yield
        finally:
            w.site_kinetic[:] = own

    def taut(self) -> dict[int, bool]:
        """For each one-sided spring, whether it was loaded when last evaluated."""
        return {i: self.w.force_readings[codes.FORCE_COLUMNS * i] != 0 for i in self._one_sided}

    @contextmanager
    def keeping(self, taut: dict[int, bool]) -> Iterator[None]:
        """Carry these one-sided springs past their corners as they are: acting both ways, or not at all."""
        w = self.w
        saved = [(i, w.force_on[i], w.force_side[i]) for i in taut]
        for i, is_taut in taut.items():
            w.force_on[i], w.force_side[i] = int(is_taut), 0.0
        try:
            yield
        finally:
            for i, is_on, sign in saved:
                w.force_on[i], w.force_side[i] = is_on, sign

    def creeping(self, heading: Array) -> Array:
        return CREEP * heading / (self.size(heading) or 1.0)

    def release(self) -> tuple[Array, Array, list[int]]:
        """Let go of what is not held: the output row, how it starts to move, and the freedoms that stick.

        Every joint gets a large inertia, so that massless parts have one and real masses hardly accelerate.
        """
        w, own = self.w, list(self.w.rotor_inertia)
        inertia = 100 * (sum(w.mass) or 1.0) * w.length**2
        w.rotor_inertia[:], w.kinematic = (own + inertia / self.scale**2).tolist(), 0
        w.u[:], w.peak_rate = [0.0] * self.count, 0.0
        try:
            self._do(codes.SELECT_MODES)
            self._do(codes.RECORD)
        finally:
            w.rotor_inertia[:], w.kinematic = own, 1
            stuck = self._unstick()
        independent = self.tangents()[0]
        return np.array(w.output_row), np.array(w.u_dot), [k for k in stuck if k in independent]


class Chart:
    """Coordinates for the poses near one pose. A unit of each is a motion of unit size."""

    def __init__(self, balance: Balance, heading: Array | None = None) -> None:
        """`heading` is the motion that friction opposes."""
        self._balance = balance
        balance.place()
        self.origin = balance.save()
        self.freedoms, self._tangents = balance.tangents()
        self.count = len(self.freedoms)
        motions = balance.free_motions()
        self.motions: Array = balance.scale[:, None] * motions  # the rates of all freedoms, in columns
        self.heading = np.zeros(balance.count) if heading is None else self.along(heading)
        self._rates = balance.creeping(self.heading)
        self.far = 1 + balance.size(np.array(self.origin.q[: balance.count]))  # what sets the round-off

    def along(self, travel: Array) -> Array:
        """The possible motion in which the independent freedoms go as in `travel`."""
        return self._tangents @ travel[self.freedoms]

    def noise(self, work: float, stiffness: float) -> float:
        """The round-off in a force, from the usual work and the greatest stiffness."""
        return 1e-11 * work + 4e-15 * stiffness * self.far

    @contextmanager
    def held(self) -> Iterator[None]:
        """The methods below need this."""
        with self._balance.holding(self.freedoms):
            yield

    def force(self, rates: Array | None = None) -> Array:
        """The work of all loads per unit of each coordinate, at the present pose."""
        balance = self._balance
        if balance.has_friction:
            balance.close()  # choosing friction's modes needs closed loops
        row = balance.record(self._rates if rates is None else rates)
        return -row[balance.effort_columns[self.freedoms]] @ self.motions[self.freedoms]

    def stiffness(self, force: Array) -> Array:
        """How the force, given as it is at the origin, falls with each coordinate: a column for each."""
        columns, work = [], self._balance.usual_work
        with self._balance.keeping(self._balance.taut()):
            for motion in self.motions.T:
                for step in DIFFERENCE * np.array([1, 1e-2, 1e-4]):
                    back, ahead = (self._force_after(side * step * motion) for side in (-1, 1))
                    # The step must not span a corner of a stiff law.
                    bend, rise = np.linalg.norm(back + ahead - 2 * force), np.linalg.norm(back - ahead)
                    if bend < 0.01 * rise + 1e-2 * work:
                        break
                columns.append((back - ahead) / (2 * step))
        return np.array(columns).T

    def inertia(self, direction: Array, force: Array) -> Array:
        """The mass matrix times a direction. `force` is that at the origin."""
        w, motion = self._balance.w, self.motions @ direction
        for k in self.freedoms:
            w.drive_acceleration[k] = TEST_ACCELERATION * motion[k]
        try:
            return (force - self.force()) / TEST_ACCELERATION
        finally:
            w.drive_acceleration[:] = [0.0] * len(motion)

    def _force_after(self, travel: Array) -> Array:
        self._balance.nudge(travel)
        force = self.force()
        self._balance.restore(self.origin)
        return force
