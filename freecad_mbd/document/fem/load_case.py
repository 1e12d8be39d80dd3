"""What acts on a part at an instant, in the part's own axes and SI units."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from ...diagrams.free_body.free_body_analysis import free_body
from ...errors import quoted
from ...model import Cable, Model, Torque
from ...model.forces import JointLoad
from ...model.mesh_outlines import has_mesh, mesh_moves
from ...model.parameters import GROUND
from ...results.result import Result
from ...results.solid_contacts import Patch, contacts_of, patches_of
from ...spatial import Array, Vec
from ...spatial.transforms import inverse, transform_points
from ...spatial.twists import ANGULAR, LINEAR
from ..load_faces.applied_loads import AppliedLoad, joint_load
from ..load_faces.mesh_faces import Wrap, seat_of

NEGLIGIBLE = 1e-6  # of the largest load


@dataclass
class LoadCase:
    """The loads on a part and its motion at one time. `omega` and `alpha` are angular."""

    time: float
    loads: list[AppliedLoad]
    mass: float
    centre: Array  # of mass
    inertia: Array
    apparent_gravity: Array  # gravity less the acceleration of the centre
    omega: Array
    alpha: Array
    moves: dict[str, Array]  # for each body, from the world as it is drawn to the part's axes now
    idle: list[str] = field(default_factory=list)  # the loads that are nothing at this instant
    warnings: list[str] = field(default_factory=list)

    @property
    def body_wrench(self) -> Array:
        """The weight and the inertia terms, about the centre of mass."""
        couple = self.inertia @ self.alpha + np.cross(self.omega, self.inertia @ self.omega)
        return np.concatenate([-couple, self.mass * self.apparent_gravity])

    def scale(self, size: float) -> float:
        """The largest load in N, with moments divided by the part's size."""
        wrenches = [self.body_wrench, *(load.wrench(load.point) for load in self.loads)]
        centrifugal = self.mass * float(self.omega @ self.omega) * size / 8
        return max(centrifugal, *(wrench_magnitude(wrench, size) for wrench in wrenches))


def wrench_magnitude(wrench: Array, size: float) -> float:
    return float(max(np.linalg.norm(wrench[LINEAR]), np.linalg.norm(wrench[ANGULAR]) / size))


def _patch_loads(
    whole: AppliedLoad, patches: list[Patch], to_part: Array, side: int
) -> Iterator[AppliedLoad]:
    """`side` is -1 if the part is the contact's other body."""
    turn = side * to_part[:3, :3]
    for number, patch in enumerate(patches, 1):
        yield whole._replace(
            name=f"{whole.name} {number}" if len(patches) > 1 else whole.name,
            point=transform_points(to_part, patch.centre),
            force=turn @ patch.force,
            moment=turn @ patch.moment,
            touches=np.array(
                [(transform_points(to_part, p.position), turn @ p.normal) for p in patch.points]
            ),
        )


def case_at(model: Model, result: Result, body: str, frame: Array, time: float, size: float) -> LoadCase:
    """The load case of the sample nearest to a time. `frame` is the part's, in the world as it is drawn."""
    index = int(abs(result.time - time).argmin())
    time, state = float(result.time[index]), model.body(body)
    moves = {b.name: result.displacements(b.name)[index] for b in model.bodies} | {GROUND: np.eye(4)}
    to_part = np.linalg.inv(moves[body] @ frame)
    moves = {name: to_part @ move for name, move in moves.items()}
    turn = to_part[:3, :3]

    def from_model(name: str) -> Array:
        return moves[name] @ inverse(np.eye(4) if name == GROUND else model.body(name).closing_transform)

    on_joint = {load.name: load.joint for load in model.forces if isinstance(load, JointLoad)}
    cables = {load.name for load in model.forces if isinstance(load, Cable)}
    pulls: dict[str, dict[Vec, int]] = {}
    joints = {joint.name: joint for joint in model.joints}
    loads: dict[tuple[str, bool], AppliedLoad] = {}
    for action in free_body(model, result, body, time).loads:
        if action.kind in ("weight", "inertia") and not action.source:
            continue
        joint = None
        if action.kind in ("joint", "drive", "inertia") or action.name in on_joint:
            joint = model.joint(on_joint[action.name]) if action.name in on_joint else joints.get(action.name)
        name, point = joint.name if joint else action.name, to_part[:3] @ [*action.point, 1.0]
        if name in cables:  # it pulls at each of its tangent points
            place = pulls.setdefault(name, {}).setdefault(action.point, len(pulls[name]))
            name += f" {place + 1}" if place else ""
        vectors = turn @ action.force, turn @ action.moment
        load = AppliedLoad(name, point, *vectors, action.source, joint, None, action.determined)
        if joint:
            placed = joint_load(model, joint, body, from_model(body))
            load = load._replace(axis=placed.axis, neighbours=placed.neighbours)
        if old := loads.get((name, joint is None)):
            moment, force = np.split(old.wrench(old.point) + load.wrench(old.point), 2)
            load = old._replace(force=force, moment=moment, determined=old.determined and load.determined)
        loads[name, joint is None] = load
    for key, load in loads.items():
        if has_mesh(joint := load.joint):
            seat = seat_of(joint, joint.bodies.index(body), mesh_moves(joint, *map(from_model, joint.bodies)))
            point = seat.centre if isinstance(seat, Wrap) else seat.point
            loads[key] = load._replace(point=point, moment=load.wrench(point)[ANGULAR], seat=seat)
    touching = {contact.name: contact for contact in contacts_of(model, result)}
    for name, points in groupby(result.contact_points(index), lambda point: point.contact):
        if whole := loads.pop((name, True), None):
            patches = _patch_loads(
                whole, patches_of(points), to_part, 1 if touching[name].body == body else -1
            )
            loads |= {(patch.name, True): patch for patch in patches}
    motion, is_moving = result.motion(body), result.analysis != "static"
    acceleration, omega, alpha = (
        turn @ rates[index] * is_moving
        for rates in (motion.acceleration, motion.angular_velocity, motion.angular_acceleration)
    )
    own = from_model(body)
    centre, inertia = own[:3] @ [*state.com, 1.0], own[:3, :3] @ state.inertia @ own[:3, :3].T
    apparent_gravity = turn @ model.gravity - acceleration
    case = LoadCase(
        time, list(loads.values()), state.mass, centre, inertia, apparent_gravity, omega, alpha, moves
    )
    if undetermined := [load.name for load in case.loads if not load.determined]:
        case.warnings.append(
            f"Statics does not determine the load of {quoted(undetermined)}, since it is redundant. "
            "It is shared as by equally stiff bearings; the true share depends on stiffness and fit."
        )
    if any(event.impulse for event in result.events):
        case.warnings.append("The run has impacts, whose forces are not among these loads.")
    floor = NEGLIGIBLE * case.scale(size)
    case.idle = [load.name for load in case.loads if wrench_magnitude(load.wrench(load.point), size) <= floor]
    case.loads = [load for load in case.loads if wrench_magnitude(load.wrench(load.point), size) > floor]
    if couples := [f.name for f in model.forces if isinstance(f, Torque) and (f.name, True) in loads]:
        case.warnings.append(
            f"{quoted(couples)} acts on the part as a whole. Check the faces that it is put on."
        )
    return case
