"""The states about which a model can be linearised."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from ...engine.contact_statics import ContactStatics
from ...engine.continuation import joint_limits
from ...engine.event_stepper import EventDrivenStepper, starting_state
from ...engine.failures import Failure, record
from ...engine.flexible.flexible_start import set_damping
from ...engine.given_state import choose_modes_at_rest, put_at
from ...engine.held_state import HeldState
from ...engine.layout.channel_columns import DRIVE, STOP
from ...engine.layout.force_arrays import EFFORT_UNITS
from ...engine.mesh_play import topology_for
from ...engine.quasi_statics import QuasiStatics
from ...engine.result_builder import model_warnings
from ...engine.solid_statics import Slots, with_room
from ...engine.state import INPUT_FORCES, State
from ...engine.state_recovery import sampled_state
from ...engine.stepper import StepperOptions
from ...engine.system import System
from ...engine.tool_paths import with_paths_solved
from ...errors import InputError, quoted
from ...model import Model, SolidContact
from ...model.path_motors import with_path_motors
from ...results.trajectory import Trajectory
from ...spatial import Array
from ..simulation import MOST_INTERPRETED
from ..statics.equilibrium_path import EquilibriumPath
from ..statics.resting_model import at_rest
from .trim import Trim, is_balanced

Found = TypeVar("Found")
SAME_TIME = 1e-12  # as a share of the run


@dataclass
class OperatingPoint:
    held: HeldState
    where: str  # in the words of a sentence
    is_balanced: bool
    warnings: list[str]
    left_out: list[str] = field(default_factory=list)  # the joints whose dry friction the model has lost
    stopped: list[str] = field(default_factory=list)  # the joints that statics holds on their stops
    statics: QuasiStatics | None = None
    row: Array | None = None  # of outputs, from statics


def _is_large(model: Model) -> bool:
    return len(model.bodies) > MOST_INTERPRETED or sum(j.dof for j in model.joints) > MOST_INTERPRETED


def _unloaded_meshes(path: EquilibriumPath) -> list[str]:
    """Those whose wheels are free to part, and of whose flanks neither bears."""
    bearing = {name for name, _ in path.pressed_stops()}
    links = path.system.topology.joint_links
    return [name for name, link in links.items() if link.flanks and name not in bearing]


def _name_stops(model: Model, path: EquilibriumPath) -> None:
    """Without contacts, statics holds a joint on its stop as a drive would, so that effort is the stop's."""
    system, pressed = path.system, {stop.freedom for stop in path.stops.pressed}
    for stop in joint_limits(model, system):
        first = system.columns.freedom(stop.freedom)
        if position := system.channel_of(first):
            column = first + (DRIVE if stop.freedom in pressed else STOP).start
            unit = EFFORT_UNITS[system.channels.unit(position)]
            system.channels.columns.setdefault(".stop".join(position.rsplit(".position", 1)), (column, unit))


def _in_mesh(model: Model, meshes: list[str]) -> tuple[Model, str]:
    """Each flank would bear for half a cycle. Both keep the ratio, and their pushes apart have no sign."""
    for name in meshes:
        model = model.with_joint(name, pressure_angle=0.0)
    return model, (
        f"The teeth of {quoted(meshes)} bear no load, so they are taken to keep their ratio without pushing "
        "their wheels apart. Add the working load to include that."
    )


def about_equilibrium(
    model: Model,
    inputs: Sequence[str],
    use: Callable[[OperatingPoint], Found],
    time: float = 0.0,
    notes: Sequence[str] = (),
) -> Found:
    """Use the drawn pose if that is an equilibrium, stable or not, or else the one that lies downhill of it.

    The drives hold their joints, and dry friction in joints is left out. Raises Failure.
    """
    model = with_paths_solved(model, max(model.end_time, time)) if time else with_path_motors(model)

    def attempt(laid_out: Model, slots: Slots | None) -> Found:
        rested = at_rest(laid_out, vibrates=True)
        system = System(rested, _is_large(model), topology=topology_for(rested, "static"), is_static=True)
        set_damping(system)
        path = EquilibriumPath(laid_out, system, max(model.end_time, time), slots, keeps_unstable=True)
        path.start()
        row, statics = path.row_at(time), path.statics
        if idle := _unloaded_meshes(path):
            meshed, note = _in_mesh(model, idle)
            return about_equilibrium(meshed, inputs, use, time, [*notes, note])
        warnings = [*model.warnings, *system.warnings, *model_warnings(system.model), *path.log.warnings]
        stopped = [statics.name_of(k) for name, k in path.pressed_stops() if model.joint(name).stops]
        _name_stops(laid_out, path)
        statics.place()
        statics.record()
        with statics.with_springs_as(statics.taut()):
            held = HeldState(statics, inputs)
            if isinstance(statics, ContactStatics):
                near = zip(system.sites, statics.is_near, strict=True)
                held.sites.idle = [site.name for site, is_near in near if is_near and site.pair]
            where = "the equilibrium" + (f" at {time:.6g} s" if time else "")
            return use(
                OperatingPoint(
                    held, where, True, [*warnings, *notes], rough_joints(model), stopped, statics, row
                )
            )

    return with_room(model, attempt)


def rough_joints(model: Model) -> list[str]:
    return [joint.name for joint in model.joints if joint.friction and joint.friction.static]


@contextmanager
def _taken_over(state: State, inputs: Sequence[str]) -> Iterator[HeldState]:
    record(state.system)
    statics = QuasiStatics(state.system)
    with statics.with_springs_as(statics.taut()):
        yield HeldState(statics, inputs)


def _without_solids(model: Model) -> Model:
    contacts = [contact for contact in model.contacts if not isinstance(contact, SolidContact)]
    return model.replace(contacts=contacts, collisions=()) if model.has_solid_contact else model


def _given_values(model: Model, at: Mapping[Any, Any]) -> tuple[dict[str, float], dict[str, float]]:
    """Those of channels, and those of forces. A joint's name stands for its position."""
    channels, loads = {}, {}
    joints = {name: joint.name for joint in model.joints for name in (joint.name, joint.alias) if name}
    forces = {
        name: f.name
        for f in model.forces
        if isinstance(f, INPUT_FORCES)
        for name in (f.name, f.alias)
        if name
    }
    for name, value in at.items():
        if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
            raise InputError(f"'{name}' must be given as a finite number in SI units, not {value!r:.60}.")
        if name in joints:
            channels[f"{joints[name]}.position"] = float(value)
        elif name in forces:
            loads[forces[name]] = float(value)
        else:
            channels[name] = float(value)
    return channels, loads


def about_pose(
    model: Model,
    inputs: Sequence[str],
    use: Callable[[OperatingPoint], Found],
    given: Mapping[str, float] | None,
    locks_joints: bool,
) -> Found:
    """Use the state in which a run starts, or one with these values. The inputs hold it, if they can."""
    if model.has_solid_contact and starting_state(model.replace(analysis="dynamic")).loaded_points:
        if given is not None:
            raise InputError(
                "Solids bear on each other, so they cannot be put in a given state. "
                "Draw them there or use set_joints, and leave `at` out."
            )
        note = "Solids bear on each other, so they were first let settle."
        return about_equilibrium(model, inputs, use, notes=[note])
    notes = ["Solids are taken not to touch."] if model.has_solid_contact else []
    loose = [joint.name for joint in model.joints if getattr(joint, "backlash", 0.0)]
    for name in loose:
        model = model.with_joint(name, backlash=0.0)
    notes += [f"The backlash of {quoted(loose)} is left out."] if loose else []
    try:
        state = starting_state(_without_solids(model).replace(analysis="dynamic"), _is_large(model))
    except Failure as failure:
        if given is not None or not failure.lacks_inertia:
            raise
        return about_equilibrium(model, inputs, use, notes=["Parts without mass were first let settle."])
    channels, loads = _given_values(model, given or {})
    if given is not None:
        state.set_inputs([state.input_force(name) for name in loads], list(loads.values()))
        put_at(state, channels)
    with _taken_over(state, inputs) as held:
        held.choose_roles(locks_joints, False)
        balances = (given is not None or not held.speed) and Trim(held, loads).run()
        if not balances:
            held.choose_roles(locks_joints, True)
        where = "the drawn pose" if given is None else "the given state"
        warnings = [*model.warnings, *state.system.warnings, *model_warnings(model), *notes]
        return use(OperatingPoint(held, where, balances or is_balanced(held), warnings))


def about_result(
    model: Model,
    inputs: Sequence[str],
    use: Callable[[OperatingPoint], Found],
    result: Trajectory,
    time: float | None,
    locks_joints: bool,
) -> Found:
    """Use the state of a run at a time, or at its end. A static run has only its samples."""
    if not len(result.time):
        raise InputError("The result has no samples. Run the model again.")
    start, end = float(result.time[0]), float(result.time[-1])
    time = end if time is None else time
    if isinstance(time, bool) or not isinstance(time, Real) or not start <= time <= end * (1 + SAME_TIME):
        raise InputError(
            f"The result has no state at {time!r:.40} s. Choose a time from {start:.6g} to {end:.6g} s."
        )
    is_static, index = result.analysis == "static", int(abs(result.time - time).argmin())
    can_go_on = result.analysis == "dynamic" and not result.inputs  # those are known only at the samples
    is_between = can_go_on and abs(result.time[index] - time) > SAME_TIME * end
    index = int(np.searchsorted(result.time, time)) - 1 if is_between else index
    time = float(time if is_between else result.time[index])
    if result.contact_points(index):
        if is_static:
            return about_equilibrium(model, inputs, use, time)
        raise InputError(
            f"Solids bear on each other at {time:.6g} s, and those can be linearised only at rest. "
            "Use at='equilibrium', or give the contact as a ball, cylinder or profile."
        )
    state = sampled_state(result, index, model, _is_large(model))
    state.let_move()
    if is_static:
        choose_modes_at_rest(state)
    else:
        options = StepperOptions(
            max(model.end_time, 2 * time), min(model.tolerance, 1e-9), ignores_solids=True
        )
        EventDrivenStepper(state, options).advance(time)
    with _taken_over(state, inputs) as held:
        held.choose_roles(locks_joints, True)
        return use(
            OperatingPoint(held, f"the state at {time:.6g} s", is_balanced(held), list(model.warnings))
        )
