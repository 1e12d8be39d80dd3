"""A mechanism let go from rest, with coefficients and a pose that can be changed between trials."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...engine.continuation import Configuration
from ...engine.event_stepper import EventDrivenStepper
from ...engine.events import leaves_planes
from ...engine.failures import Failure, explain
from ...engine.layout.channel_columns import BODY
from ...engine.layout.contact_arrays import Site
from ...engine.layout.profile_arrays import SENSORS
from ...engine.state import State
from ...engine.stepper import StepperOptions
from ...engine.system import System
from ...errors import InputError, SolveError
from ...kernels import codes
from ...kernels.collision.narrow_phase import MAX_MISALIGNMENT
from ...model import Drive, Model, ProfileContact
from ...model.parameters import GROUND
from ...spatial import Array
from ...spatial.vec3 import ZERO

# An unbalanced force below this share of the loads comes from the rounding of a drawn axis or centre.
BALANCED = 1e-6
# Where friction is needed too, the share is this, so that the margin is sharp.
AT_REST = 1e-7
# A part that gains this share of gravity moves, however light it is beside the loads.
FALLING = 1e-4
# As a share of the mechanism's size: a compliant contact that is no deeper only touches.
UNPRESSED = 1e-9
LINEAR, ANGULAR = ([name for name, _ in BODY].index(first) for first in ("ax", "alphax"))


@dataclass(frozen=True)
class Trial:
    """What the mechanism does at the instant at which it is let go."""

    outcome: Literal["holds", "moves", "jams"]
    is_balanced: bool = False  # as far as the drawing's precision can tell

    @property
    def holds(self) -> bool:
        return self.outcome == "holds"


def standing_still(model: Model) -> Model:
    """The model without starting velocities, and with drives that keep their positions."""
    joints = []
    for joint in model.joints:
        drives = tuple(Drive(velocity=0.0, freedom=d.freedom, switch=d.switch) for d in joint.drives.values())
        joints.append(joint.replace(initial_velocity=None, drive=drives or None))
    return model.replace(
        bodies=[body.replace(velocity=ZERO, angular_velocity=ZERO) for body in model.bodies],
        joints=joints,
        paths=[p.replace(**{a: 0.0 for a in "xyz" if getattr(p, a) is not None}) for p in model.paths],
    )


def is_users_friction(site: Site) -> bool:
    """A gear's loss is a site too, but it follows from an efficiency and is never scaled."""
    return bool(site.friction.static) and not any(term.kind == codes.MESH for term in site.terms)


class Stance:
    """After a trial, the workspace holds its forces, modes and accelerations."""

    def __init__(self, model: Model, announce: Callable[[], None]) -> None:
        self.model = model = standing_still(model)
        try:
            self._start(System(model, announce=announce), with_friction=True)
        except Failure:  # the trials will tell whether it jams
            try:
                self._start(System(model), with_friction=False)
            except Failure as failure:
                raise SolveError(str(failure)) from None
        w = self.w
        w.drive_program[:] = [-1] * w.freedom_count  # they stay held, wherever a trial puts them
        self.drawn = Configuration(list(w.q), list(w.min_pivot))
        self.hardened = self._harden_unpressed_contacts()
        stiffnesses = (getattr(load, "stiffness", 0.0) for load in model.forces)
        self._spring_noise = 1e-14 * max(stiffnesses, default=0.0) * (w.length + np.linalg.norm(w.middle))

    def _start(self, system: System, with_friction: bool) -> None:
        """Begin as a run does: on a branch, and with the switches of time zero thrown."""
        self.system, self.w = system, system.w
        w = self.w
        self._static = np.array([site.friction.static for site in system.sites], dtype=float)
        self._scaled = np.array([is_users_friction(site) for site in system.sites], dtype=bool)
        self.coefficients: Array = self._static[self._scaled]
        self._scale = np.array(w.freedom_scale, dtype=float)
        # Inertia has no part in a balance, so it can be added to show which way massless parts would go.
        self._own_inertia = np.array(w.rotor_inertia, dtype=float)
        self._more_inertia = self._own_inertia + w.total_mass * (w.length / self._scale) ** 2
        system.run(codes.PLACE)
        self._lacks_inertia = any(w.idle_count[: w.cluster_count])
        if self._lacks_inertia or not with_friction:
            w.rotor_inertia[:] = self._more_inertia.tolist()
        self._set_coefficients(self.coefficients * with_friction)
        stepper = EventDrivenStepper(State(system), StepperOptions(self.model.end_time, self.model.tolerance))
        stepper.advance(0.0)
        self.warnings = stepper.log.warnings
        self._require_parallel_planes()

    def _acceleration(self, body: str, point: Array) -> Array:
        """The angular one of a body that is let go, and that of a point of it."""
        if body == GROUND:
            return np.zeros((2, 3))
        row = np.array(self.w.output_row)[self.system.columns.body_columns()[body] :]
        angular = row[ANGULAR:][:3]
        return np.array([angular, row[LINEAR:][:3] + np.cross(angular, point - row[:3])])

    def _require_parallel_planes(self) -> None:
        for contact in self.model.contacts:
            if isinstance(contact, ProfileContact):
                point = contact.profile[0].points(1)[0]
                angular, linear = self._acceleration(contact.body, point) - self._acceleration(
                    contact.other, point
                )
                stray = np.linalg.norm(np.cross(angular, contact.axis)) * self.w.length + abs(
                    linear @ contact.axis
                )
                usual = np.linalg.norm([*angular * self.w.length, *linear, *self.model.gravity])
                if stray > MAX_MISALIGNMENT * usual + 1e-9:
                    raise InputError(leaves_planes(contact, ""))

    def _harden_unpressed_contacts(self) -> list[str]:
        """Such a contact would first sink a little, which is not what is asked. Returns those that touch."""
        w, names = self.w, []
        for index, site in enumerate(self.system.sites):
            is_soft = w.site_compliance[3 * index] > 0 and (
                site.pair is None or site.pair.kind not in SENSORS
            )
            if is_soft and abs(w.pair_gap[w.site_pair[index]]) <= UNPRESSED * w.length:
                w.site_compliance[3 * index] = 0.0
                names.append(site.name)
        return list(dict.fromkeys(names))

    def _set_coefficients(self, coefficients: Array) -> None:
        values = self._static.copy()
        values[self._scaled] = coefficients
        if values.size:
            self.w.site_static[:] = self.w.site_kinetic[:] = values.tolist()

    def let_go(self, coefficients: Array, pose: Configuration | None = None) -> Trial:
        """Try these static coefficients, one for each of `coefficients`, in the drawn pose or another."""
        self._set_coefficients(coefficients)
        inertias = [self._own_inertia, self._more_inertia, 1e3 * self._more_inertia][self._lacks_inertia :]
        for inertia in inertias:
            outcome = self._decide(pose or self.drawn, inertia)
            if outcome == codes.DONE:
                return self._judge(inertia)
        if outcome in (codes.NO_FRICTION_SOLUTION, codes.STALLED):
            return Trial("jams")
        raise SolveError(explain(self.system, outcome))

    def needs_no_friction(self, pose: Configuration | None = None) -> bool:
        return self.let_go(0 * self.coefficients, pose).is_balanced

    def _decide(self, pose: Configuration, inertia: Array) -> int:
        w = self.w
        w.q[:], w.min_pivot[:], w.rotor_inertia[:] = pose.q, pose.pivots, inertia.tolist()
        of_sites = (w.site_force, w.force_guess, w.site_heading, w.site_min_gap) if w.site_count else ()
        for array in (w.u, *of_sites):
            array[:] = [0.0] * len(array)
        w.undetermined[:] = [0] * w.column_count
        outcome = self.system.run(codes.SELECT_MODES)
        return self.system.run(codes.RECORD) if outcome == codes.DONE else outcome

    def sliding(self) -> list[int]:
        """The sites with friction that slipped in the last trial. A contact that opens does not slip."""
        directions = self.w.site_mode
        return [
            i
            for i, site in enumerate(self.system.sites)
            if directions[i]
            and (
                site.kind == codes.JOINT_FRICTION or (site.kind == codes.TANGENTIAL and not directions[i - 1])
            )
        ]

    def accelerations(self) -> Array:
        """Of each freedom in the last trial, over its typical travel."""
        return np.array(self.w.u_dot, dtype=float) / self._scale

    def site_loads(self) -> list[Array]:
        """The friction at the sites in the last trial, and the loads that press on them, N."""
        return [np.array(self.w.site_force), np.array(self.w.site_load)] if self.w.site_count else []

    def _judge(self, inertia: Array) -> Trial:
        w, row = self.w, np.array(self.w.output_row)
        unbalanced = float((abs(self.accelerations()) * inertia * self._scale**2).max(initial=0.0)) / w.length
        fastest = 0.0
        for body, column in enumerate(self.system.columns.body_columns().values(), start=1):
            linear = float(np.linalg.norm(row[column + LINEAR :][:3]))
            moment = np.reshape(w.I_BBcm_W[9 * body : 9 * body + 9], (3, 3)) @ row[column + ANGULAR :][:3]
            unbalanced = max(unbalanced, w.mass[body] * linear, float(np.linalg.norm(moment)) / w.length)
            fastest = max(fastest, linear)
        if unbalanced <= self._spring_noise:
            return Trial("holds", True)
        falls = fastest > FALLING * np.linalg.norm(w.gravity) > 0 and unbalanced > 1e-13 * w.load_scale
        is_balanced = bool(unbalanced <= BALANCED * w.load_scale and not falls)
        rests = is_balanced and unbalanced <= AT_REST * w.load_scale and not self.sliding()
        return Trial("holds" if rests else "moves", is_balanced)
