"""A mechanism let go from rest, with coefficients and a pose that can be changed between trials."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ..errors import InputError, SolveError
from ..kernels import codes
from ..kernels.collision.narrow_phase import MAX_MISALIGNMENT
from ..kernels.contact.site_islands import enter_island
from ..kernels.contact.unilateral import force_on_body, is_active, site_gap
from ..kernels.manifolds.opposed_pairs import is_relieved
from ..kernels.nonsmooth.stick_slip import site_applies
from ..kernels.spatial_algebra import vec_at
from ..model import Model, ProfileContact
from ..model.contacts import Contact
from ..model.joints import Joint
from ..model.parameters import GROUND
from ..model.path_motors import with_path_motors
from ..results.trajectory import BodyMotion
from ..spatial import Array
from ..spatial.vec3 import ZERO
from .continuation import Configuration
from .event_stepper import EventDrivenStepper
from .events import leaves_planes
from .failures import Failure, explain
from .layout.channel_columns import CONTACT, DRIVE, FRICTION
from .layout.contact_arrays import Site
from .layout.force_arrays import EFFORT_UNITS
from .layout.profile_arrays import SENSORS
from .mesh_play import topology_for
from .stand_ins import PoseWithPoints
from .state import State
from .stepper import StepperOptions
from .system import System
from .topology import RELEASE, Link

# An unbalanced force below this share of the loads comes from the rounding of a drawn axis or centre.
BALANCED = 1e-6
# Where friction is needed too, the share is this, so that the margin is sharp.
AT_REST = 1e-7
# The same in a pose that statics has found, which may be that far from the bottom of a shallow hollow.
SETTLED = 1e-4
# A part that gains this share of gravity moves, however light it is beside the loads.
FALLING = 1e-4
# As a share of the mechanism's size: a compliant contact that is no deeper only touches.
UNPRESSED = 1e-9
NO_GAP = 1e-9  # as a share of the mechanism's size
ROUND_OFF = 1e-13  # as a share of the loads
LEAST_RESPONSE = 1e-11  # of an eigenvalue of the Delassus matrix, which goes with the square of a leverage
CONTACT_FRICTION, GAP = map([name for name, _ in CONTACT].index, ("friction", "gap"))
SPRING_ROUND_OFF = 1e-14  # of a spring's length, as a share of its distance from the origin
AT_REST_ACCELERATION = 1e-9  # m/s^2: round-off, where there is no gravity to compare with
HEAVY = 1e3  # times the added inertia, as a last resort for a solver that does not converge


class Outcome(Enum):
    HOLDS = auto()
    MOVES = auto()
    JAMS = auto()


class FrictionDemand(NamedTuple):
    """In N or N m."""

    site: Site
    used: float
    limit: float
    is_determined: bool


@dataclass(frozen=True)
class Trial:
    """What the mechanism does at the instant at which it is let go."""

    outcome: Outcome
    is_balanced: bool = False  # as far as the drawing's precision can tell

    @property
    def holds(self) -> bool:
        return self.outcome == Outcome.HOLDS


def standing_still(model: Model) -> Model:
    """The model without starting velocities, with drives that keep their positions, and with no backlash."""
    model, joints = with_path_motors(model), []
    for joint in model.joints:
        drives = tuple(drive.at_rest() for drive in joint.drives.values())
        taken_up = {"backlash": 0.0} if hasattr(joint, "backlash") else {}
        joints.append(joint.replace(initial_velocity=None, drive=drives or None, **taken_up))
    return model.replace(
        bodies=[body.replace(velocity=ZERO, angular_velocity=ZERO) for body in model.bodies],
        joints=joints,
        paths=[path.at_rest() for path in model.paths],
    )


def is_users_friction(site: Site) -> bool:
    """A gear's loss is a site too, but it follows from an efficiency and is never scaled."""
    return bool(site.friction.static) and not site.is_loss


class Release:
    """Its questions are about the last trial."""

    def __init__(self, model: Model, announce: Callable[[], None], has_settled: bool = False) -> None:
        self.model = model = standing_still(model)
        self._at_rest = SETTLED if has_settled else AT_REST
        topology = topology_for(model, "dynamic")
        try:
            self._start(System(model, announce=announce, topology=topology), with_friction=True)
        except Failure:  # the trials will tell whether it jams
            try:
                self._start(System(model, topology=topology), with_friction=False)
            except Failure as failure:
                raise SolveError(str(failure)) from None
        w = self._w
        w.drive_program[:] = [-1] * w.freedom_count  # they stay held, wherever a trial puts them
        self.drawn = Configuration(list(w.q), list(w.min_pivot))
        self.made_rigid = self._make_unpressed_contacts_rigid()
        stiffnesses = (getattr(load, "stiffness", None) or 0.0 for load in model.forces)
        self._spring_noise = (
            SPRING_ROUND_OFF * max(stiffnesses, default=0.0) * (w.length + np.linalg.norm(w.middle))
        )

    def _start(self, system: System, with_friction: bool) -> None:
        """Begin as a run does: on a branch, and with the switches of time zero thrown."""
        self.system, self._w = system, system.w
        w = self._w
        self._static = np.array([site.friction.static for site in system.sites], dtype=float)
        self._scaled = np.array([is_users_friction(site) for site in system.sites], dtype=bool)
        self.coefficients: Array = self._static[self._scaled]
        self._scale = system.freedom_scales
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
        motion = BodyMotion.in_rows(np.array(self._w.output_row), self.system.columns.body_columns()[body])
        angular = motion.angular_acceleration
        return np.array([angular, motion.acceleration + np.cross(angular, point - motion.position)])

    def _require_parallel_planes(self) -> None:
        for contact in self.model.contacts:
            if isinstance(contact, ProfileContact):
                point = contact.profile[0].points(1)[0]
                angular, linear = self._acceleration(contact.body, point) - self._acceleration(
                    contact.other, point
                )
                stray = np.linalg.norm(np.cross(angular, contact.axis)) * self._w.length + abs(
                    linear @ contact.axis
                )
                usual = np.linalg.norm([*angular * self._w.length, *linear, *self.model.gravity])
                if stray > MAX_MISALIGNMENT * usual + AT_REST_ACCELERATION:
                    raise InputError(leaves_planes(contact, ""))

    def _make_unpressed_contacts_rigid(self) -> list[str]:
        """Such a contact would first sink a little, which is not what is asked. Returns those that touch."""
        w, names = self._w, []
        for index, site in enumerate(self.system.sites):
            is_soft = w.site_compliance[3 * index] > 0 and (
                site.pair is None or site.pair.kind not in SENSORS
            )
            if is_soft and abs(site_gap(w, index)) <= UNPRESSED * w.length:
                w.site_compliance[3 * index] = 0.0
                names.append(site.name)
        return list(dict.fromkeys(names))

    def _set_coefficients(self, coefficients: Array) -> None:
        values = self._static.copy()
        values[self._scaled] = coefficients
        if values.size:
            self._w.site_static[:] = self._w.site_kinetic[:] = values.tolist()

    def let_go(self, coefficients: Array, pose: Configuration | None = None) -> Trial:
        """Try these static coefficients, one for each of `coefficients`, in the drawn pose or another."""
        self._set_coefficients(coefficients)
        inertias = [self._own_inertia, self._more_inertia, HEAVY * self._more_inertia][self._lacks_inertia :]
        for inertia in inertias:
            outcome = self._select_modes(pose or self.drawn, inertia)
            if outcome == codes.DONE:
                return self._judge(inertia)
        if outcome in (codes.NO_FRICTION_SOLUTION, codes.STALLED):
            return Trial(Outcome.JAMS)
        raise SolveError(explain(self.system, outcome))

    def needs_no_friction(self, pose: Configuration | None = None) -> bool:
        return self.let_go(0 * self.coefficients, pose).is_balanced

    def _select_modes(self, pose: Configuration, inertia: Array) -> int:
        w = self._w
        w.q[:], w.min_pivot[:], w.rotor_inertia[:] = pose.q, pose.pivots, inertia.tolist()
        if isinstance(pose, PoseWithPoints):
            w.pair_points[:], w.pair_directions[:] = pose.points, pose.directions
            w.site_compliance[:] = pose.compliances
        of_sites = (w.site_force, w.force_guess, w.site_heading, w.site_min_gap) if w.site_count else ()
        for array in (w.u, *of_sites):
            array[:] = [0.0] * len(array)
        self.system.mark_undetermined()
        outcome = self.system.run(codes.SELECT_MODES)
        return self.system.run(codes.RECORD) if outcome == codes.DONE else outcome

    def sliding(self) -> list[int]:
        """The sites with friction that slipped in the last trial. A contact that opens does not slip."""
        directions = self._w.site_mode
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
        return np.array(self._w.u_dot, dtype=float) / self._scale

    def site_loads(self) -> list[Array]:
        """The friction at the sites in the last trial, and the loads that press on them, N."""
        return [np.array(self._w.site_force), np.array(self._w.site_load)] if self._w.site_count else []

    def _judge(self, inertia: Array) -> Trial:
        w, row = self._w, np.array(self._w.output_row)
        unbalanced = float((abs(self.accelerations()) * inertia * self._scale**2).max(initial=0.0)) / w.length
        fastest = 0.0
        for body, column in enumerate(self.system.columns.body_columns().values(), start=1):
            motion = BodyMotion.in_rows(row, column)
            linear = float(np.linalg.norm(motion.acceleration))
            moment = np.reshape(w.I_BBcm_W[9 * body : 9 * body + 9], (3, 3)) @ motion.angular_acceleration
            unbalanced = max(unbalanced, w.mass[body] * linear, float(np.linalg.norm(moment)) / w.length)
            fastest = max(fastest, linear)
        if unbalanced <= self._spring_noise:
            return Trial(Outcome.HOLDS, True)
        falls = fastest > FALLING * np.linalg.norm(w.gravity) > 0 and unbalanced > ROUND_OFF * w.load_scale
        is_balanced = bool(unbalanced <= BALANCED * w.load_scale and not falls)
        rests = unbalanced <= self._at_rest * w.load_scale and not falls and not self.sliding()
        return Trial(Outcome.HOLDS if rests else Outcome.MOVES, is_balanced)

    def twin(self, static: Model | None = None) -> System:
        """A system with the same freedoms held, whose poses are tried here in place of the drawn one.

        It is one for statics if the model is given as that takes it.
        """
        twin = System(static or self.model, topology=self.system.topology, is_static=static is not None)
        for k in range(twin.freedom_count):
            (twin.hold if self.system.is_held(k) else twin.free)(k)
        self._w.is_regularised[:] = [0] * self._w.cluster_count
        return twin

    def is_switched_off(self, link: Link | None) -> bool:
        freedoms = link.freedoms.items() if link else ()
        return any(name.startswith(RELEASE) and not self.system.is_held(k) for name, k in freedoms)

    def _gap(self, site: int) -> float:
        return float(site_gap(self._w, site)) if site_applies(self._w, site) else np.inf

    def gaps(self) -> dict[str, float]:
        """The least of each joint's stops and of each contact, as shares of the mechanism's size."""
        w, gaps = self._w, dict[str, float]()
        for index, site in enumerate(self.system.sites):
            if site.kind in (codes.STOP, codes.SEGMENT):
                gaps[site.name] = min(gaps.get(site.name, np.inf), self._gap(index) / w.length)
        for index, contact in enumerate(self.model.contacts):
            gaps[contact.name] = w.output_row[self.system.columns.contact(index) + GAP] / w.length
        return gaps

    def touching(self) -> Iterator[tuple[Site, bool]]:
        """The stops and contact points that touch, and whether each opens."""
        w = self._w
        for index, site in enumerate(self.system.sites):
            if (
                site.kind in (codes.STOP, codes.NORMAL, codes.SEGMENT)
                and self._gap(index) <= NO_GAP * w.length
            ):
                is_relaxed = site.pair and site.pair.kind == "profile" and is_relieved(w, w.site_pair[index])
                if not is_relaxed:
                    yield site, bool(w.site_mode[index])

    def slip_directions(self) -> Iterator[tuple[Site, Array]]:
        """Of each sliding site: a contact's in world axes, and a joint's along its own freedoms."""
        for index in self.sliding():
            site, heading = self.system.sites[index], vec_at(self._w.site_heading, index)
            yield (
                site,
                np.array(
                    force_on_body(self._w, index, heading) if site.kind == codes.TANGENTIAL else heading
                ),
            )

    def _friction_column(self, site: Site) -> int:
        """That of its friction, which its limit follows."""
        if isinstance(site.owner, Contact):
            return self.system.columns.contact(self.model.contacts.index(site.owner)) + CONTACT_FRICTION
        return self.system.columns.freedom(site.freedoms[0]) + FRICTION.start

    def friction_demands(self) -> list[FrictionDemand]:
        """One for each contact, and for each friction of a joint."""
        w, found = self._w, {}
        for site in self.system.sites:
            if site.friction.static and not self.is_switched_off(site.link):
                column = self._friction_column(site)
                noise = ROUND_OFF * w.load_scale * (1.0 if effort_unit(site) == "N" else w.length)
                sizes = abs(float(w.output_row[column])), float(w.output_row[column + 1])
                used, limit = (size if size > noise else 0.0 for size in sizes)
                found[column] = FrictionDemand(site, used, limit, not w.undetermined[column])
        return list(found.values())

    def sliding_under_undetermined_loads(self) -> list[str]:
        sites = [self.system.sites[index] for index in self.sliding()]
        return [site.name for site in sites if self._w.undetermined[self._friction_column(site) + 1]]

    def loaded_drives(self) -> list[str]:
        w, column = self._w, self.system.columns.freedom
        works = {
            d.name: w.output_row[column(d.freedom) + DRIVE.start] * self._scale[d.freedom]
            for d in self.system.drives
        }
        return [name for name, work in works.items() if abs(work) > BALANCED * w.load_scale * w.length]


def effort_unit(site: Site) -> str:
    if not isinstance(site.owner, Joint):
        return "N"
    return EFFORT_UNITS[site.owner.coordinates.get(site.arms[0][0], "rad")]


def closed_contact_rank(system: System) -> tuple[list[str], int]:
    """The contacts that stay closed when a system is let go, and the rank of their constraints."""
    w = system.w
    system.run(codes.SELECT_MODES)
    closed = [site.name for index, site in enumerate(system.sites) if site.pair and is_active(w, index)]
    rank = 0
    for island in range(0 if w.is_recursive else w.site_island_count):
        enter_island(w, island)
        delassus = np.reshape(w.delassus[w.block : w.block + w.row_count**2], (w.row_count, w.row_count))
        rank += int((np.linalg.eigvalsh(delassus) > LEAST_RESPONSE).sum())
    return list(dict.fromkeys(closed)), rank
