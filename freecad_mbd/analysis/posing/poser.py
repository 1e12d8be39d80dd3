"""A mechanism that is moved by its joints or pulled by its points."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ...engine.bare_continuation import BareContinuation
from ...engine.cable_following import CableFollower
from ...engine.continuation import Configuration, Continuation
from ...engine.layout.channel_columns import freedom_suffix
from ...errors import InputError, prefixed
from ...model import Model
from ...model.parameters import GROUND, Direction, Point
from ...model.path_motors import path_motors
from ...results.trajectory import Trajectory
from ...spatial import Array, Transform
from ...spatial.subspaces import independent
from ...spatial.transforms import inverse
from ..linkage.branch_tracing import INDEPENDENT, TRIAL_STEP, Coordinate
from ..linkage.posed_model import carried
from ..linkage.positions import Travel, read_position, tracer_for
from ..locking import MOTORS, unpowered_freedoms
from ..mobility.drive_check import undriven_freedoms
from ..mobility.mobility_entries import Freedom
from .steering import ARRIVED, MOST_STEPS, Reach, Steering

FARTHEST = 1e6  # rad, or times the mechanism's size; coordinates beyond it lose the digits that loops need
NEAR_DEAD_POINT = 1e-3  # as a joint's share of the motion
CAREFUL_STEP = 0.05  # short enough to meet a stop that a joint only just reaches on its way


class Poser:
    """Each move starts where the last one ended, stays on its branch, and goes as far as it can.

    Loops, couplings, stops and taut cables hold, and so do locked joints. Contacts and forces do not act.
    """

    def __init__(self, model: Model) -> None:
        tracer = self._tracer = tracer_for(model, with_cables=True)
        self.model, self._system = model, tracer.system
        self._continuation = tracer.continuation = BareContinuation(tracer.system)
        self._steering = Steering(self._continuation, tracer.limits)
        self.coordinates = {coordinate.name: coordinate for coordinate in tracer.coordinates}
        self._drives = {
            joint.coordinate_name(freedom): drive
            for joint in model.joints
            for freedom, drive in joint.drives.items()
            if (joint.name, freedom) not in path_motors(model)
        }
        self.locked: list[str] = []
        tracer.begin(self.coordinates[name] for name in self.inputs[:1])
        self._cables = None
        if self._system.segments:
            self._cables = CableFollower(Continuation(self._system), tracer.limits)
        locks = {name: drive for name, drive in self._drives.items() if drive.is_lock}
        if away := {
            name: drive.position for name, drive in locks.items() if isinstance(drive.position, float)
        }:
            self.set({name: self.positions[name] for name in locks} | away)
        self.locked += locks
        for name in locks:
            self._system.hold(self.coordinates[name].freedom)
        self._start = self._continuation.save()
        self._continuation.place()
        self.is_immobile = not self._continuation.free_motions().size

    @classmethod
    def at_sample(cls, model: Model, result: Trajectory, index: int) -> Poser:
        """That of the model in the pose of one sample of its run."""
        moves = {
            b.name: result.displacements(b.name)[index] @ inverse(b.closing_transform) for b in model.bodies
        }
        positions = {}
        for joint in model.joints:
            for freedom, start in joint.starts.items():
                channel = f"{joint.name}.position{freedom_suffix(joint, freedom)}"
                positions[joint.name, freedom] = float(result[channel][index]) if channel in result else start
        return cls(carried(model, moves | {GROUND: np.eye(4)}, positions))

    @cached_property
    def unpowered(self) -> list[str]:
        """A joint for each freedom that nothing drives: those that `lock="others"` holds."""
        return self._names(unpowered_freedoms(self.model))

    @cached_property
    def inputs(self) -> list[str]:
        """The joints by which one would move the mechanism: those with drives, then motors, then the rest."""
        model = self.model
        motors = [load for load in model.forces if isinstance(load, MOTORS)]
        names = [self.coordinate(f"{m.joint}.{m.freedom}" if m.freedom else m.joint).name for m in motors]
        names += [model.joint(name).coordinate_name(freedom) for name, freedom in path_motors(model)]
        names += self.unpowered
        if model.forces or model.paths or model.contacts or model.collisions:  # which may move the others
            names += self._names(undriven_freedoms(model.replace(paths=())))
        return list(dict.fromkeys([*self._drives, *names]))

    def _names(self, freedoms: Iterable[Freedom]) -> list[str]:
        return [self.coordinate(f"{f.joint}.{f.coordinate}").name for f in freedoms if f.coordinate]

    def coordinate(self, name: str) -> Coordinate:
        return self.coordinates.get(name) or self._tracer.coordinate(name)

    @property
    def positions(self) -> dict[str, float]:
        """Of every joint, in rad or m. A joint with several freedoms has `joint.freedom` for each."""
        position = self._continuation.position
        return {name: float(position[coordinate.freedom]) for name, coordinate in self.coordinates.items()}

    def moves(self) -> dict[str, Transform]:
        """The 4x4 transform that takes each body from its pose in the model to here."""
        return self._tracer.moves()

    def point(self, body: str, point: ArrayLike) -> Array:
        """Where the point of a body is that the model has at `point`."""
        move = self.moves()[self.model.body(body).name]
        return move[:3, :3] @ np.asarray(point) + move[:3, 3]

    def posed_model(self) -> Model:
        """The model in this pose."""
        position, links = self._continuation.position, self._system.topology.joint_links
        values = {(name, f): float(position[k]) for name in links for f, k in links[name].freedoms.items()}
        return carried(self.model, self.moves(), values)

    def reset(self) -> None:
        """Go back to the model's pose, with the locked joints where they are held."""
        self._continuation.restore(self._start)

    def independent(self, names: Iterable[str]) -> list[str]:
        """Those joints that can still move while the locked ones and those before them are held."""
        self._continuation.place()
        free, names = self._continuation.free_motions(), list(dict.fromkeys(names))
        return [
            names[i] for i in independent((free[self.coordinates[n].freedom] for n in names), INDEPENDENT)
        ]

    @contextmanager
    def beside_dead_points(self) -> Iterator[None]:
        """Be in a pose near this one, in which no joint stands still by chance."""
        continuation = self._continuation
        with continuation.excursion():
            continuation.place()
            free = continuation.free_motions()
            mix = np.sqrt(np.arange(2.0, 2 + free.shape[1]))  # no two in a simple ratio
            continuation.follow_tangent(TRIAL_STEP * continuation.scale * (free @ mix) / mix.max(initial=1.0))
            yield

    def checked(self, positions: Mapping[str, float | str]) -> dict[str, float]:
        """Positions under the names of `positions`, in SI."""
        if not isinstance(positions, Mapping) or not all(isinstance(name, str) for name in positions):
            raise InputError(f"Give the positions as {{joint: value}}, not as {positions!r:.60}.")
        values = {(c := self.coordinate(name)).name: read_position(c, v) for name, v in positions.items()}
        for name, value in values.items():
            if abs(value) > FARTHEST * self.scale(name):
                raise InputError(f"Joint '{name}': {value:g} is too far to move it. Give a smaller position.")
        return values

    def scale(self, name: str) -> float:
        """A typical travel of a joint: 1 rad, or a length."""
        return float(self._continuation.scale[self.coordinates[name].freedom])

    def set(self, positions: Mapping[str, float | str], *, careful: bool = False) -> Reach:
        """Move joints together towards these positions: numbers in SI, or text such as "30 deg".

        The other `inputs` stand still where they can. The move ends at the first stop or dead point.
        A `careful` one takes short steps, and so also meets a stop that is only just in the way.
        """
        targets, here = self.checked(positions), self.positions
        for name in self.locked:
            if abs(targets.pop(name, here[name]) - here[name]) > ARRIVED * self.scale(name):
                raise InputError(f"Joint '{name}' is locked. Free it, or move another joint.")
        start, moved = self._continuation.save(), {self.coordinates[n].freedom: v for n, v in targets.items()}
        with self.beside_dead_points() if self._meets_dead_point(moved) else nullcontext():
            held = [name for name in self.independent([*targets, *self.inputs]) if name not in targets]
        with self._system.holding([self.coordinates[name].freedom for name in held]):
            self._steering.unstick(moved)
            reach = self._steering.travel(moved, CAREFUL_STEP if careful else math.inf)
        return reach if self._bring_loads(start, [*moved]) else Reach(False)

    def _meets_dead_point(self, freedoms: Iterable[int]) -> bool:
        self._continuation.place()
        shares = np.linalg.norm(self._continuation.free_motions()[list(freedoms)], axis=1)
        return bool((shares < NEAR_DEAD_POINT).any())

    def pull(
        self,
        body: str,
        point: ArrayLike,
        target: ArrayLike,
        *,
        along: ArrayLike | None = None,
        home: Mapping[str, float | str] | None = None,
        most_steps: int = MOST_STEPS,
    ) -> Reach:
        """Bring the point of a body that the model has at `point` as near to `target` as it comes.

        With `along`, the target is a line in that direction, such as a line of sight. Freedoms that are to
        spare lean towards the positions in `home`.
        """
        if body == GROUND:
            raise InputError("The ground cannot be pulled. Name a body.")
        body, across = self.model.body(body).name, np.eye(3) / self._system.length
        with prefixed(f"To pull '{body}', the point and the target each"):
            start, goal = (np.array(Point().clean(each)) for each in (point, target))
        if along is not None:
            with prefixed(f"To pull '{body}', along"):
                across -= np.outer(line := Direction().clean(along), line) @ across

        def miss() -> tuple[Array, Array]:
            position, jacobian = self._continuation.point_motion(body, start)
            return across @ (goal - position), across @ jacobian

        pose, before = self._continuation.save(), self.positions
        preferred = {self.coordinates[name].freedom: x for name, x in self.checked(home or {}).items()}
        reach = self._steering.approach(miss, most_steps, preferred)
        if self._cables is None:
            return reach
        after = self.positions
        moved = [c.freedom for n, c in self.coordinates.items() if abs(after[n] - before[n]) > ARRIVED]
        self._bring_loads(pose, moved, [])
        self._continuation.place()
        return Reach(bool(np.linalg.norm(miss()[0]) <= ARRIVED), reach.stops)

    def _bring_loads(self, start: Configuration, kept: list[int], *fewer: list[int]) -> bool:
        """Let what hangs on taut cables follow a move, or undo it. Drives give way only if they must."""
        if self._cables is None:
            return True
        drives = [self.coordinates[name].freedom for name in self._drives]
        for held in ({*kept, *drives}, kept, *fewer):
            with self._system.holding([k for k in held if not self._system.is_held(k)]):
                if self._cables.follow():
                    return True
        self._continuation.restore(start)
        return False

    def reach(self, joint: str) -> Travel:
        """How far `set` takes a joint from here. An end beyond a turn, or twice the size, is infinite."""
        coordinate, ends = self.coordinate(joint), []
        name, here = coordinate.name, self.positions[coordinate.name]
        if name in self.locked:
            return Travel(here, here, coordinate.unit)
        for sign in (-1.0, 1.0):
            far = here + sign * (math.tau if coordinate.unit == "rad" else 2 * self._system.length)
            stops = (s for s in self._tracer.limits if (s.freedom, s.side) == (coordinate.freedom, sign))
            stop = next((stop.position for stop in stops), None)
            with self._continuation.excursion():
                is_open = self.set({name: far if stop is None else stop}) and stop is None
                ends.append(sign * math.inf if is_open else self.positions[name])
        return Travel(min(ends[0], here), max(ends[1], here), coordinate.unit)
