"""The model as it is at one time, and its starting velocities, which the numeric engine works out."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np

from ..analysis.linkage import set_joints
from ..engine.event_stepper import starting_state
from ..engine.failures import Failure
from ..engine.layout.channel_columns import freedom_suffix
from ..engine.layout.channel_readings import Reading
from ..engine.system import System
from ..model import Body, Cable, Model, Motor, Payload, SolidContact, Switch
from ..model.payloads import laden
from ..spatial import Array
from .mechanism import Mechanism
from .poisson_series import Series

Twists = dict[str, tuple[Array, Array]]  # each body's angular velocity, and its centre of mass's velocity
SAME_START = 1e-12  # m or rad
MASSLESS_WEIGHT = 1e-3  # in the fit of the velocities: a body without inertia may spin in any way
NO_RATE = 1e-13  # of the largest


@dataclass
class InitialState:
    """The model with only the joints and drives that act at `time`. Nothing switches before `until`."""

    model: Model
    time: float
    until: float = math.inf
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    obstacles: list[str] = field(default_factory=list)  # why a script could not follow the motion
    twists: Twists = field(default_factory=dict)
    readings: dict[str, Reading] = field(default_factory=dict)  # the channels that laws read

    def acts(self, switch: Switch | None, title: str, by_time: bool = True) -> bool:
        if switch is None:
            return True
        for side, when in (("on", switch.on), ("off", switch.off)):
            if isinstance(when, str):
                self.notes.append(f"The equations hold until {title} switches {side}, when {when}.")
                self.obstacles.append(f"{title} is switched by a condition")
            elif when is not None and when > self.time and by_time:
                self.notes.append(f"The equations hold until {title} switches {side}, at {when:g} s.")
                self.until = min(self.until, when)
        if isinstance(switch.on, str):
            return False
        is_over = isinstance(switch.off, float) and switch.off <= self.time
        return not by_time or ((switch.on or 0.0) <= self.time and not is_over)


def initial_state_of(model: Model, time: float) -> InitialState:
    for cable in (load for load in model.forces if isinstance(load, Cable)):
        raise cable.error(
            "a cable cannot be written in symbols. For one that stays taut, use a distance, rack or belt "
            "joint; for a straight elastic one, a spring_damper that acts when stretched."
        )
    for touching in (*model.collisions, *(c for c in model.contacts if isinstance(c, SolidContact))):
        raise touching.error(
            "contact between solids cannot be written in symbols. Leave it out, or use a simple contact: "
            "give contact_between simple=True, or tick Simple, endless shapes in the Contact panel."
        )
    initial = InitialState(_with_rotors_as_motors(_at_absolute_starts(model)), time)
    initial.readings = System(initial.model, compiled=False).readings
    try:
        initial.twists = _starting_twists(initial.model)
    except Failure as failure:
        initial.obstacles.append("the model cannot start to move")
        initial.warnings.append(f"A run of this model fails at its start: {failure}")
        initial.twists = {b.name: (np.array(b.angular_velocity), np.array(b.velocity)) for b in model.bodies}
    joints = []
    for joint in initial.model.joints:
        if initial.acts(joint.switch, f"'{joint.name}'"):
            drives = [
                d for d in joint.drives.values() if initial.acts(d.switch, f"the drive of '{joint.name}'")
            ]
            joints.append(joint.replace(drive=tuple(drives) or None))
    names = {joint.name for joint in joints}
    _merge_payloads(initial)
    forces = [
        load for load in initial.model.forces if initial.acts(load.switch, f"'{load.name}'", by_time=False)
    ]
    forces = [load for load in forces if not hasattr(load, "joint") or load.joint in names]
    paths = [path for path in initial.model.paths if initial.acts(path.switch, f"'{path.name}'")]
    initial.model = initial.model.replace(joints=joints, forces=forces, paths=paths)
    return initial


def _with_rotors_as_motors(model: Model) -> Model:
    """To the mechanism, a drive's gearbox is a motor that gives no torque and has that rotor."""
    for joint in model.joints:
        for freedom, drive in joint.drives.items():
            if (gearbox := drive.gearbox) and gearbox.rotor_inertia:
                rotor = Motor(
                    f"{joint.name}{freedom_suffix(joint, freedom)} rotor",
                    joint=joint.name,
                    freedom=freedom,
                    stall_torque=0.0,
                    no_load_speed=1.0,
                    ratio=gearbox.ratio * gearbox.output_turn,
                    rotor_inertia=gearbox.rotor_inertia,
                )
                drives = model.joint(joint.name).drives | {freedom: drive.replace(gearbox=None, motor=None)}
                model = model.with_joint(joint.name, drive=tuple(drives.values()))
                model = model.replace(forces=(*model.forces, rotor))
    return model


def _merge_payloads(initial: InitialState) -> None:
    """Make those that are carried parts of their bodies, and leave the others out."""
    model = initial.model
    if not (payloads := [load for load in model.forces if isinstance(load, Payload)]):
        return
    carried = [payload for payload in payloads if initial.acts(payload.switch, f"'{payload.name}'")]
    initial.notes += [f"The mass and inertia of '{p.body}' include the payload '{p.name}'." for p in carried]
    read = {own.owner.name for own in initial.readings.values() if isinstance(own.owner, Body)}
    for payload in (payload for payload in carried if payload.body in read):
        raise payload.error(
            f"in symbols it is a part of '{payload.body}', whose channels a law reads. Read a probe instead."
        )
    bodies = laden(model.bodies, carried)
    for own, whole in zip(model.bodies, bodies, strict=True):
        spin, velocity = initial.twists[own.name]
        initial.twists[own.name] = spin, velocity + np.cross(spin, np.subtract(whole.com, own.com))
    initial.model = model.replace(bodies=bodies, forces=[f for f in model.forces if f not in payloads])


def _at_absolute_starts(model: Model) -> Model:
    starts = {
        joint.name if joint.dof == 1 else f"{joint.name}.{freedom}": start
        for joint in model.joints
        for freedom, drive in joint.drives.items()
        if drive.absolute
        and abs((start := float(drive.travel(joint.coordinates[freedom])(0.0))) - joint.starts[freedom])
        > SAME_START
    }
    return set_joints(model, starts) if starts else model


def _starting_twists(model: Model) -> Twists:
    state = starting_state(model.replace(analysis="dynamic"))
    bodies = {body.name: state.body(body.name) for body in model.bodies}
    return {name: (own.angular_velocity, own.velocity) for name, own in bodies.items()}


def set_starting_values(mechanism: Mechanism, twists: Twists) -> None:
    """Set the generalised velocities that give the bodies these twists, and then the values of the laws."""
    table, values = mechanism.table, mechanism.table.values
    free = [key for key in mechanism.coordinates if not table.symbols[key].is_given]
    centres = {mass.body: mass.centre.at_start(values) for mass in mechanism.masses}
    rows: list[tuple[Series, float, float]] = []  # a rate, its value, and its scale
    for name, (spin, velocity) in twists.items():
        pose, com = mechanism.poses[name], mechanism.model.body(name).com
        velocity = velocity + np.cross(spin, -pose.offset_to(com))
        weight = 1.0 if name in centres else MASSLESS_WEIGHT
        turning, moving = table.d_dt.angular_velocity(pose.frame), table.d_dt.of_vector(pose.origin)
        for vector, wanted, scale in ((turning, spin, 1.0), (moving, velocity, table.size)):
            parts = zip(vector.along(pose.frame), wanted @ pose.frame.start, strict=True)
            rows += [(part, x, scale / weight) for part, x in parts]
    for constraint in mechanism.constraints:
        if any(table.symbols[key].letter == "beta" for key in constraint.measure.symbols):
            rows.append((table.d_dt.of(constraint.measure), 0.0, 1.0))
    if free:
        matrix = [[table.value(row.partial(key + "'")) / scale for key in free] for row, _, scale in rows]
        wanted_rates = [(x - table.value(row)) / scale for row, x, scale in rows]
        rates = np.linalg.lstsq(matrix, wanted_rates, rcond=None)[0]
        least = NO_RATE * np.abs(rates).max()
        values |= {
            key + "'": float(rate) * (abs(rate) > least) for key, rate in zip(free, rates, strict=True)
        }
    for key, symbol in table.symbols.items():
        if symbol.law is not None:
            arguments = {name: table.value(series) for name, series in symbol.arguments.items()}
            values[key] = float(symbol.law.evaluate({"time": values["t"], **arguments}))
