"""One sample of a result, with the geometry of its joints and contacts."""

from __future__ import annotations

import math
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from ..analysis.kinematic_check import require_driven
from ..analysis.simulation import Progress, require_runnable, simulate
from ..engine.event_stepper import EventDrivenStepper
from ..engine.failures import Failure
from ..engine.result_builder import new_result
from ..engine.state import State
from ..engine.stepper import StepperOptions
from ..engine.system import System
from ..engine.topology import RELEASE, Link
from ..errors import Cancelled, InputError, SolveError
from ..kernels import codes
from ..kernels.collision.primitives import pair_applies, place_pair
from ..kernels.contact.unilateral import site_acceleration
from ..kernels.dynamics.inverse_dynamics import find_joint_centres
from ..kernels.kinematics.forward_kinematics import displace, find_velocities, place_cluster, place_link
from ..kernels.manifolds.contact_tracking import assign_pairs
from ..model import Model, Switch
from ..model.contacts import Contact
from ..model.parameters import GROUND
from ..results.event_log import RunLog
from ..results.result import Result
from ..spatial import Array, Vec
from ..spatial.subspaces import NOISE
from ..spatial.vectors import WORLD_AXES, cross, norm
from .screws import shift

MOMENT = 1e-6  # s: the length of a run that is only wanted for its start
MOST_STOPS = 100  # on the way along a curve


class BodyState(NamedTuple):
    """In world axes. `rotation` is the turn since time zero, and the point is the centre of mass."""

    point: Array
    rotation: Array
    velocity: Array
    spin: Array
    acceleration: Array
    alpha: Array
    mass: float
    inertia: Array


class Touch(NamedTuple):
    point: Array
    normal: Array  # the way in which it pushes the contact's `body`


def run_up_to(model: Model, time: float, progress: Progress | None) -> Result:
    """It goes a little further, so that the sample at `time` shows what follows an event there."""
    return simulate(model, end=time * (1 + 10 * MOMENT), step=time, progress=progress)


class Instant:
    """The sample nearest to a time. With no result, the model is solved up to that very time."""

    def __init__(
        self, model: Model, result: Result | None, time: float, progress: Progress | None = None
    ) -> None:
        require_runnable(model)
        if not isinstance(time, int | float | np.number) or not 0 <= time < math.inf:
            raise InputError(f"The time must be a number of seconds from 0 up, not {time!r:.60}.")
        self.model, self.system = model, System(model, compiled=False)
        self.w, self.columns = self.system.w, self.system.columns
        self.length = float(self.w.length)
        self.notes: list[str] = []
        self.unsolved: Exception | None = (
            None  # why the model is only taken as drawn, at rest and without loads
        )
        self.result = self._solve(float(time), progress) if result is None else self._checked(result)
        self.index = self._nearest(float(time))
        self.time, self.row = float(self.result.time[self.index]), self.result.table[self.index]
        self.bodies = {GROUND: BodyState(np.zeros(3), WORLD_AXES, *np.zeros((4, 3)), 0.0, 0 * WORLD_AXES)}  # type: ignore[call-arg]
        self.bodies |= {body.name: self._body_state(body.name) for body in model.bodies}
        self._place()
        centres = [self.centre(link) for link in self.system.topology.links]
        self.origin: Array = np.mean(centres, axis=0)

    def _solve(self, time: float, progress: Progress | None) -> Result:
        model = self.model
        if time > 0:
            return run_up_to(model, time, progress)
        table = np.zeros((1, self.columns.count))
        try:
            if model.analysis == "static":
                return simulate(model, end=MOMENT, step=MOMENT, progress=progress)
            # The interpreter is quicker for one instant than loading the compiled solver.
            system = System(model, compiled=False)
            state = State(system, model.analysis == "kinematic")
            run = EventDrivenStepper(state, StepperOptions(MOMENT, model.tolerance, [0.0]))
            run.advance(0.0)
            if model.analysis == "kinematic":
                require_driven(model, run.log.events)
            with suppress(Failure):
                run.advance(MOMENT)
            if len(run.samples):
                return new_result(system, model.analysis, np.zeros(1), run.samples, RunLog(run.log.events))
            self.unsolved = SolveError("The run fails at its start.")
        except Cancelled:
            raise
        except Failure as error:
            self.unsolved = SolveError(str(error))
        except (InputError, SolveError) as error:
            self.unsolved = error
        for name, column in self.columns.body_columns().items():
            table[0, column : column + 3], table[0, column + codes.POINT_COLUMNS] = model.body(name).com, 1.0
        for k, start in enumerate(self.w.freedom_start):
            table[0, self.columns.freedom(k)] = start
        self.notes.append(f"The model is taken at rest as drawn, as it cannot be solved. {self.unsolved}")
        return new_result(self.system, model.analysis, np.zeros(1), table, RunLog())

    def require_solved(self) -> None:
        if self.unsolved:
            raise self.unsolved

    def _checked(self, result: Result) -> Result:
        if not isinstance(result, Result):
            raise InputError(f"A Result is needed, not {result!r:.60}. Get one from freecad_mbd.simulate.")
        theirs = result.channel_index.columns
        # A static result lacks the channels of stops.
        ours = {name: place for name, place in self.system.channels.columns.items() if ".stop" not in name}
        extra = result.table.shape[1] != self.columns.count and result.analysis != "static"
        if extra or any(theirs.get(name) != place for name, place in ours.items()):
            raise InputError("The result is not of this model. Run the model again, and use that result.")
        if not len(result.time):
            raise InputError(f"The result has no samples. {result.message}".strip())
        if not result.success:
            self.notes.append(f"The run failed: {result.message}")
        return result

    def _nearest(self, time: float) -> int:
        times = self.result.time
        if time > times[-1] * (1 + 1e-9):
            raise InputError(f"The result ends at {times[-1]:.6g} s, before {time:.6g} s. Run it for longer.")
        index = int(np.abs(times - time).argmin())
        if abs(times[index] - time) > 1e-9 * times[-1]:
            self.notes.append(f"The result has no sample at {time:.6g} s, so the nearest one is shown.")
        return index

    def _body_state(self, name: str) -> BodyState:
        body, values = self.model.body(name), self.row[self.columns.body(self.system.topology.bodies[name]) :]
        rotation = Rotation.from_quat(np.roll(values[10:14], -1)).as_matrix()
        rates = values[3:6], values[14:17], values[6:9], values[17:20]
        return BodyState(values[:3], rotation, *rates, body.mass, rotation @ body.inertia @ rotation.T)

    def _place(self) -> None:
        """Bring the kernels' workspace to this pose."""
        w, topology = self.w, self.system.topology
        self._walk_along_curves()
        for k in range(w.freedom_count):
            position, w.u[k], w.u_dot[k] = self.freedom(k)[:3].tolist()
            w.q[k] = position - w.freedom_start[k]
        for index, cluster in enumerate(topology.clusters):
            for link in cluster.links:
                place_link(w, link.index, w.q)
                if any(motion.kind == "ball" for motion in link.motions):
                    self._turn_balls(link, index)
            place_cluster(w, index, w.q)
            find_velocities(w, index)
        find_joint_centres(w)
        for name, body in topology.bodies.items():
            state = self.bodies[name]
            arm = self._world(w.p_WC, w.body_cluster[body]) - state.point
            linear = state.acceleration - cross(state.spin, state.velocity) + cross(state.alpha, arm)
            w.A_WB[6 * body : 6 * body + 6] = [*state.alpha, *linear]
        assign_pairs(w, 10 * NOISE * self.length)
        for pair in range(w.pair_count):
            place_pair(w, pair)

    def _walk_along_curves(self) -> None:
        """A follower's place is found from its last, so it has to get here the way that it came."""
        w = self.w
        for link in self.system.topology.links:
            if any(motion.track_positions for motion in link.motions):
                for row in self.result.table[: self.index : self.index // MOST_STOPS + 1]:
                    for k in link.freedoms.values():
                        w.q[k] = float(row[self.columns.freedom(k)]) - w.freedom_start[k]
                    place_link(w, link.index, w.q)

    def _turn_balls(self, link: Link, cluster: int) -> None:
        """A result has no coordinates for balls, so Newton's method finds them from the bodies' poses."""
        w, pose = self.w, self.w.link_pose[link.index]
        motions = range(w.link_motions[link.index], w.link_motions[link.index + 1])
        balls = [m for m in motions if w.motion_kind[m] in (codes.BALL, codes.BALL_REVERSED, codes.BALL_AXIS)]
        wanted = self.carried(link.far, link.point)
        for _ in range(100):
            rotation = np.reshape(w.R_WB[9 * pose : 9 * pose + 9], (3, 3))
            point = rotation @ np.subtract(link.point, w.middle) + self._world(w.p_WB, pose)
            turn = Rotation.from_matrix(self.bodies[link.far].rotation @ rotation.T).as_rotvec()
            columns = []
            for m in balls:
                axis = w.motion_ratio[m] * np.array(w.motion_twist[6 * m : 6 * m + 3])
                arm = point - self._world(w.motion_twist, 2 * m + 1)
                columns.append([*axis, *cross(axis, arm) / self.length])
            miss = np.concatenate([turn, (wanted - point) / self.length])
            step = np.linalg.lstsq(np.transpose(columns), miss, rcond=None)[0]
            if norm(step) < 1e-13:
                break
            travel = np.zeros(w.freedom_count)
            travel[[w.motion_freedom[m] for m in balls]] = step
            displace(w, cluster, travel.tolist())
            place_link(w, link.index, w.q)

    def _world(self, points: list[float], index: int) -> Array:
        return np.add(points[3 * index : 3 * index + 3], self.w.middle)

    def carried(self, body: str, start: Vec | Array) -> Array:
        """Where the point of a body is that started at `start`."""
        if body == GROUND:
            return np.array(start, dtype=float)
        state = self.bodies[body]
        return state.point + state.rotation @ np.subtract(start, self.model.body(body).com)

    def displacement(self, body: str) -> Array:
        move = np.eye(4)
        move[:3, :3], move[:3, 3] = self.bodies[body].rotation, self.carried(body, (0.0, 0.0, 0.0))
        return move

    def velocity(self, body: str, point: Array) -> Array:
        state = self.bodies[body]
        return state.velocity + cross(state.spin, point - state.point)

    def centre(self, link: Link) -> Array:
        """The joint's centre, or the point of contact of a higher pair."""
        contact = f"{self.owner(self.columns.link(link.index))}."
        if f"{contact}x" in self.system.channels.columns and not self.unsolved:
            return self.vector(contact)
        return self.carried(link.second, link.point)

    def freedom(self, index: int) -> Array:
        """The values of a freedom, in the order of engine.channels.FREEDOM."""
        return self.row[self.columns.freedom(index) :][: codes.FREEDOM_COLUMNS]

    def twists(self, link: Link) -> dict[str, Array]:
        """For a unit rate of each freedom, the twist of the second body against the first, at the centre."""
        w = self.w
        to_centre = shift(self.centre(link) - self._world(w.p_WC, w.link_cluster[link.index])).T
        return {
            name: w.link_sign[link.index] * to_centre @ np.roll(w.freedom_twist[6 * k : 6 * k + 6], 3)
            for name, k in link.freedoms.items()
            if not name.startswith(RELEASE)
        }

    @cached_property
    def _channel_names(self) -> dict[int, str]:
        return {column: name for name, (column, _) in self.system.channels.columns.items()}

    def channel(self, column: int) -> str:
        """The name of a column's channel, if it has one."""
        return self._channel_names.get(column, "")

    def owner(self, column: int) -> str:
        """What the channels of an element start with, given the first of its columns."""
        return self.channel(column).rpartition(".")[0]

    def value(self, channel: str) -> float:
        return float(self.row[self.system.channels.column(channel)])

    def vector(self, prefix: str) -> Array:
        return np.array([self.value(prefix + axis) for axis in "xyz"])

    def is_on(self, name: str, noun: str, switch: Switch | None) -> bool:
        """Whether a "joint", "drive" or "force" acts."""
        state = not (switch and switch.on)
        for event in self.result.events if switch else ():
            if event.name == name and event.what.startswith(f"{noun} switches") and event.time <= self.time:
                state = event.what.endswith(" on")
        return state

    @cached_property
    def links(self) -> list[Link]:
        """The joints and path drives that act, in the model's order."""
        order = {id(element): i for i, element in enumerate((*self.model.joints, *self.model.paths))}
        links = [
            link
            for link in self.system.topology.links
            if link.element
            and self.is_on(link.name, "joint", link.element.switch if is_joint(link) else None)
        ]
        return sorted(links, key=lambda link: order[id(link.element)])

    def driven(self, link: Link) -> list[int]:
        """The freedoms of a link whose drives act."""
        drives = (drive for drive in self.system.drives if drive.link is link)
        return [drive.freedom for drive in drives if self.is_on(drive.name, "drive", drive.switch)]

    def contact_owner(self, contact: Contact) -> str:
        return self.owner(self.columns.contact(self.model.contacts.index(contact)))

    def touches(self, contact: Contact) -> list[Touch]:
        """Where a contact is closed. One without a load is closed if it touches and is not parting."""
        w, length = self.w, self.length
        sites = [
            (index, w.site_pair[index])
            for index, site in enumerate(self.system.sites)
            if site.owner is contact and site.kind == codes.NORMAL and pair_applies(w, w.site_pair[index])
        ]
        is_loaded = self.value(f"{self.contact_owner(contact)}.normal") > 0
        least = min((w.pair_gap[pair] for _, pair in sites), default=0.0)
        reach = 0.0 if contact.compliance else max(least if is_loaded else 0.0, 0.0) + NOISE * length
        states = [self.bodies[contact.body], self.bodies[contact.other]]
        speed = sum(norm(state.velocity) + norm(state.spin) * length for state in states)
        usual = sum(norm(s.acceleration) + norm(s.alpha) * length for s in states) + speed**2 / length
        touches = []
        for site, pair in sites:
            point, normal = self._world(w.pair_point, pair), np.array(w.pair_frame[9 * pair : 9 * pair + 3])
            normal *= 1 if w.pair_bodies[2 * pair] == self.system.topology.bodies[contact.body] else -1
            rate = normal @ (self.velocity(contact.body, point) - self.velocity(contact.other, point))
            parts = abs(rate) > 1e-4 * speed + 1e-12 * length
            parts |= site_acceleration(w, site, True)[0] > 1e-4 * usual + 1e-12 * length
            if w.pair_gap[pair] <= reach:
                touches.append((Touch(point, normal), parts and not contact.compliance))
        staying = [touch for touch, parts in touches if not parts]
        return staying or [touch for touch, _ in touches if is_loaded]


def is_joint(link: Link) -> bool:
    return hasattr(link.element, "coordinates")
