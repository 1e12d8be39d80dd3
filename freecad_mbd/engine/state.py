"""The State of a System: its time, coordinates, rates and modes, and the questions that it answers.

Answers are in world axes and SI units. A twist or wrench has its angular part first. Freedoms are numbered
as in the system's topology, and a ball's three have rates but no meaningful coordinates.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from enum import Enum, auto

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError, suggest
from ..kernels import codes
from ..kernels.contact.delassus import load_term
from ..kernels.dynamics.articulated_inertia import find_body_inertias
from ..kernels.dynamics.inverse_dynamics import weighted_wrench
from ..model import Actuator, Effort, Force, Torque
from ..model.forces import JointLoad, Load
from ..model.joints import Joint
from ..model.parameters import GROUND
from ..results.event_log import FORCE_SWITCH
from ..results.solid_contacts import LoadedPoint
from ..results.trajectory import BodyMotion
from ..spatial import Array, Transform
from ..spatial.subspaces import NOISE
from ..spatial.twists import ANGULAR, LINEAR, wrench_shift
from ..spatial.vectors import cross, norm
from . import jacobians
from .cable_constraints import has_rigid_cables
from .failures import record, require
from .layout.channel_columns import ENERGY, LOAD
from .layout.contact_arrays import Site
from .layout.force_arrays import acted_freedom
from .state_answers import (
    BodyState,
    FreedomEfforts,
    FreedomState,
    named_values,
)
from .switches import Switches
from .system import System
from .topology import RELEASE, Link

POTENTIAL, DISSIPATED, INPUT, ENERGY_ERROR = map(ENERGY.index, ("potential", "dissipated", "input", "error"))
INPUT_FORCES = (Force, Torque, Actuator, Effort)  # whose law is the load itself


class Stage(Enum):
    DRAWN = auto()  # the initial conditions are yet to be applied
    UNSETTLED = auto()  # the modes must be chosen before the next step
    SETTLED = auto()


class State:
    """It lives in its system's workspace, so each system has one. A new one is at rest, as drawn.

    `starting_state` gives that in which a run starts, and `sampled_state` that of a result's sample.
    """

    def __init__(self, system: System, is_kinematic: bool = False) -> None:
        """In a kinematic state, whatever the drives leave free is held still."""
        self.system, self.model, self.switches = system, system.model, Switches(system)
        # Taut cables move what the drives leave free, and only the equations of motion know them.
        self.stage, system.w.kinematic = Stage.DRAWN, int(is_kinematic and not has_rigid_cables(system))
        self.is_kinematic = is_kinematic
        self._outputs: Array | None = None
        self._sample: Array | None = None  # whose energies the next run carries on
        self.loaded_points: list[LoadedPoint] = []  # between solids, in a sampled or a starting state

    def copy(self) -> State:
        """The same state, in a system of its own."""
        own = self.system
        twin = State(
            System(self.model, own.is_compiled, topology=own.topology, takes_commands=bool(own.commands))
        )
        twin.restore(self)
        return twin

    def restore(self, saved: State) -> None:
        """Become what another state of the same model is."""
        if saved.model != self.model:
            raise InputError("The state is of another model. Restore it from a copy of this state.")
        self.system.copy_workspace(saved.system)
        self.switches.copy_from(saved.switches)
        self.stage, self._outputs, self._sample = saved.stage, saved._outputs, saved._sample
        self.is_kinematic, self.loaded_points = saved.is_kinematic, saved.loaded_points

    def input_force(self, name: str) -> int:
        """The place among the model's forces of one that can be an input, by its name or its internal one."""
        forces, commands = self.model.forces, self.system.commands
        loads = {i: load for i, load in enumerate(forces) if isinstance(load, INPUT_FORCES) or i in commands}
        places = {load.name: i for i, load in loads.items()}
        known = {load.alias: i for i, load in loads.items() if load.alias} | places
        if name not in known:
            kinds = "actuator, effort, motor or servo" if commands else "actuator or effort"
            raise InputError(
                f"'{name}' cannot be an input: only a force, torque, {kinds} can. {suggest(name, places)}"
            )
        return known[name]

    def set_inputs(self, forces: Sequence[int], values: ArrayLike) -> None:
        """Replace the laws of these forces by constants, in N or N m."""
        numbers = np.asarray(values, dtype=float)
        if numbers.shape != (len(forces),) or not np.isfinite(numbers).all():
            raise InputError(
                f"Give one finite number for each of the {len(forces)} inputs, not {values!r:.60}."
            )
        for force, value in zip(forces, numbers.tolist(), strict=True):
            self.system.set_input(force, value)
        self.forget_outputs()
        if self.stage is Stage.SETTLED:
            self.stage = Stage.UNSETTLED

    def let_move(self) -> None:
        """No longer hold still what the drives leave free."""
        self.is_kinematic, self.system.w.kinematic = False, 0

    def take_sample(self, row: Array) -> None:
        """Answer from a row of outputs, to whose pose and rates the workspace has been brought."""
        self._outputs = self._sample = row

    def forget_outputs(self) -> None:
        """For whoever changes the workspace."""
        self._outputs = None

    def mark_settled(self) -> None:
        """For a stepper that has chosen the modes."""
        if self._sample is not None:  # the work of springs with laws cannot be told from their positions
            w, change = self.system.w, record(self.system) - self._sample
            w.integrals[codes.STORED] -= float(change[POTENTIAL])
            w.start_energy += float(change[ENERGY_ERROR] - change[POTENTIAL])
        self.stage, self._outputs, self._sample = Stage.SETTLED, None, None

    @property
    def time(self) -> float:
        return self.system.time

    @property
    def outputs(self) -> Array:
        """The row that a result would have for this state."""
        if self._outputs is None:
            self._outputs = record(self.system)
        return self._outputs

    def __getitem__(self, channel: str) -> float:
        return float(self.outputs[self.system.channels.column(channel)])

    def freedom(self, index: int) -> FreedomState:
        return FreedomState(
            *self.outputs[self.system.columns.freedom(index) :][: codes.FREEDOM_COLUMNS].tolist()
        )

    def _of_freedoms(self, quantity: str) -> Array:
        first = self.system.columns.freedom(0) + FreedomState._fields.index(quantity)
        return self.outputs[first :: codes.FREEDOM_COLUMNS][: self.system.freedom_count].copy()

    @property
    def coordinates(self) -> Array:
        return self._of_freedoms("position")

    @property
    def rates(self) -> Array:
        return self._of_freedoms("velocity")

    @property
    def accelerations(self) -> Array:
        return self._of_freedoms("acceleration")

    def is_stuck(self, site: Site) -> bool:
        """Whether friction holds one of a joint's `friction_sites`."""
        return bool(self.freedom(site.freedoms[0]).stuck)

    def body(self, name: str) -> BodyState:
        if name == GROUND:
            zero = np.zeros(3)
            return BodyState(zero, np.eye(3), zero, zero, zero, zero, 0.0, np.zeros((3, 3)))
        body = self.model.body(name)
        m = BodyMotion.in_rows(self.outputs, self.system.columns.body(self.system.topology.bodies[body.name]))
        R_WB, rates = m.rotation, (m.velocity, m.angular_velocity, m.acceleration, m.angular_acceleration)
        return BodyState(m.position, R_WB, *rates, body.mass, R_WB @ body.inertia @ R_WB.T)

    def pose(self, body: str) -> Transform:
        """The transform that takes a body from its pose in the model to here."""
        transform = np.eye(4)
        if body != GROUND:
            own = self.body(body)
            transform[:3, :3], transform[:3, 3] = (
                own.rotation,
                own.position - own.rotation @ self.model.body(body).com,
            )
        return transform

    def point_position(self, body: str, start: ArrayLike) -> Array:
        """Where the point of a body is that the model has at `start`."""
        own, com = self.body(body), (0.0, 0.0, 0.0) if body == GROUND else self.model.body(body).com
        return own.position + own.rotation @ (np.asarray(start) - com)

    def point_velocity(self, body: str, point: Array) -> Array:
        """Of the point of a body that is now at `point`."""
        own = self.body(body)
        return own.velocity + cross(own.angular_velocity, point - own.position)

    def jacobian(self, body: str, point: Array | None = None) -> Array:
        """The 6 x freedoms matrix from `rates` to a body's twist at a point, or at its centre of mass."""
        own, system = self.body(body), self._placed()
        index = system.topology.bodies[body if body == GROUND else self.model.body(body).name]
        twists = jacobians.body_twists(system, np.eye(system.freedom_count))[index]
        centre = own.position + jacobians.payload_offsets(system)[index]
        return wrench_shift((own.position if point is None else point) - centre).T @ twists

    def mass_matrix(self) -> Array:
        """Over all freedoms, so that the kinetic energy is `rates @ M @ rates / 2`."""
        return jacobians.mass_matrix(self._placed(), np.eye(self.system.freedom_count))

    def independent_motions(self) -> tuple[list[int], Array]:
        """The freedoms that loops and drives leave independent, and a column of all rates for each.

        With these columns as B, the mass matrix of the independent freedoms is `B.T @ M @ B`.
        """
        twin = self.copy().system  # choosing pivots may move a sample's pose by its constraint error
        require(twin, codes.PLACE)
        return jacobians.independent_motions(twin)

    def _placed(self) -> System:
        """The system, with its kinematics and inertias at this state."""
        self.outputs  # noqa: B018
        find_body_inertias(self.system.w)
        return self.system

    @property
    def active_links(self) -> list[Link]:
        """The joints that are switched on and the path drives, in the model's order."""
        order = {id(element): i for i, element in enumerate((*self.model.joints, *self.model.paths))}
        idle = {self.system.topology.joint_links[name] for name in self.switches.idle_joints()}
        links = [
            link for link in self.system.topology.links if link.element and (link.lender or link) not in idle
        ]
        return sorted(links, key=lambda link: order[id(link.element)])

    @property
    def active_forces(self) -> list[Load]:
        return [load for load in self.model.forces if self.switches.is_on(load.name, FORCE_SWITCH)]

    def driven_freedoms(self, link: Link) -> list[int]:
        """The freedoms of a link whose drives act."""
        return [drive.freedom for drive in self.switches.active_drives() if drive.link is link]

    def joint_point(self, link: Link) -> Array:
        """The joint's centre in its second body, or the point of contact of a higher pair."""
        contact = f"{self.system.owner_of(self.system.columns.link(link.index))}."
        if f"{contact}pressure_angle" in self.system.channels.columns and self.stage is not Stage.DRAWN:
            return np.array([self[contact + axis] for axis in "xyz"])
        return self.point_position(link.second, link.point)

    def motion_subspace(self, link: Link) -> dict[str, Array]:
        """For a unit rate of each freedom, the second body's twist against the first, at `joint_point`."""
        w, point = self.system.w, self.joint_point(link)
        to_point = wrench_shift(point - self.in_world(w.p_WC, w.link_cluster[link.index])).T
        return {
            name: w.link_sign[link.index] * to_point @ w.freedom_twist[6 * k : 6 * k + 6]
            for name, k in link.freedoms.items()
            if not name.startswith(RELEASE)
        }

    def in_world(self, points: Sequence[float], index: int) -> Array:
        """One of the kernels' points, which are measured from the middle of the mechanism."""
        return np.add(points[3 * index : 3 * index + 3], self.system.w.middle)

    def _centre_from_point(self, link: Link) -> Array:
        return self.point_position(link.second, link.point) - self.joint_point(link)

    def joint_wrench(self, link: Link) -> Array:
        """All that a link passes to its second body, about `joint_point`."""
        values = named_values(self.outputs, self.system.columns.link(link.index), LOAD)
        wrench = [values[f"{load}.{axis}"] for load in ("moment", "force") for axis in "xyz"]
        return wrench_shift(self._centre_from_point(link)) @ wrench

    def joint_efforts(self, link: Link) -> dict[str, FreedomEfforts]:
        """The work of `joint_wrench` along each freedom, parted by its source."""
        w, model, efforts = self.system.w, self.model, {}
        total, driven = self.joint_wrench(link), self.driven_freedoms(link)
        directions = {k: site.size for site in self.system.friction_sites(link) for k in site.freedoms}
        on_joint = [
            f for f in self.active_forces if isinstance(f, JointLoad) and model.joint(f.joint) is link.element
        ]
        for name, twist in self.motion_subspace(link).items():
            k = link.freedoms[name]
            values = self.freedom(k)
            loads = {f.name: self.force_value(f) for f in on_joint if acted_freedom(f, model)[0] == name}
            viscous, rotor = -w.viscosity[k] * values.velocity, -w.rotor_inertia[k] * values.acceleration
            own = FreedomEfforts(values.effort if k in driven else None, 0.0, viscous, None, loads, rotor)
            rest = float(total @ twist) - own.known - (own.drive or 0.0)
            if self._rests_on_stop(link, name):  # a static result has no column for that
                friction = values.friction if directions.get(k) == 1 else 0.0
                own = own._replace(friction=friction, stop=rest - friction)
            elif k in directions:
                own = own._replace(friction=rest)
            efforts[name] = own
        return efforts

    def _rests_on_stop(self, link: Link, name: str) -> bool:
        ends = [(flank.side, flank.limit) for flank in link.flanks if flank.freedom == name]
        if isinstance(link.element, Joint) and (limits := link.element.stops.get(name)):
            ends += [(side, end) for side, end in ((1, limits.min), (-1, limits.max)) if end is not None]
        own, near = self.freedom(link.freedoms[name]), NOISE * self.system.freedom_scales[link.freedoms[name]]
        touches = any(side * (own.position - end) <= near for side, end in ends)
        return bool(touches and max(abs(own.velocity), abs(own.acceleration)) <= near)

    def normal_loads(self, site: Site, wrench: Array, own_friction: float = 0.0) -> Array:
        """For a wrench about `joint_point`, the vectors (terms, 3) whose lengths add up to a site's load.

        Each is linear in the wrench and the site's own friction, though a one-way thrust may not be negative.
        """
        assert site.link is not None
        w, link, index = self.system.w, site.link.index, self.system.sites.index(site)
        at_centre = w.link_sign[link] * wrench_shift(-self._centre_from_point(site.link)) @ wrench
        terms = range(w.site_terms[index], w.site_terms[index + 1])
        loads = [load_term(w, term, link, tuple(at_centre.tolist()), own_friction) for term in terms]
        return np.reshape(loads, (len(loads), 3))

    def reaction_norm(self, link: Link | None, wrench: Array) -> float:
        """The size of a wrench in the norm that the solver minimises where loads are undetermined."""
        w = self._placed().w
        if link is None:
            return math.hypot(norm(wrench[ANGULAR]) / w.moment_arm, norm(wrench[LINEAR]))
        return norm(weighted_wrench(w, link.index, tuple(wrench.tolist())))

    def force_value(self, load: Load) -> float:
        """The force, torque, tension or effort of a force element, as in its first channel."""
        return float(self.outputs[self.system.force_column(self.model.forces.index(load))])
