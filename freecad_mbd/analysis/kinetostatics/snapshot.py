"""The State of a model at the time that a user asks about, with what the analyses keep asking of it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from ...engine.event_stepper import EventDrivenStepper
from ...engine.failures import Failure
from ...engine.mesh_play import topology_for
from ...engine.result_builder import new_result
from ...engine.state import State
from ...engine.state_recovery import drawn_state, sampled_state
from ...engine.stepper import StepperOptions
from ...engine.system import System
from ...engine.tool_paths import with_paths_solved
from ...errors import Cancelled, InputError, SolveError, quoted
from ...model import Cable, Model, Payload
from ...model.divided_bodies import ElasticJoint
from ...model.flexible import rigid_notes
from ...model.parameters import GROUND
from ...results.event_log import RunLog
from ...results.result import Result
from ...spatial import Array
from ...spatial.inertia import combined_inertia
from ..kinematic_check import require_driven
from ..simulation import Progress, require_runnable, simulate

BRIEF = 1e-6  # s: the length of a run that is only wanted for its start
OVERRUN = 1e-5  # the share by which a run goes past the time that is asked for
SAME_TIME = 1e-9  # as a share of the run


def run_up_to(model: Model, time: float, progress: Progress | None) -> Result:
    """A run that goes a little past `time`, so that its sample there shows what follows an event there."""
    return simulate(model, end=time * (1 + OVERRUN), step=time, progress=progress, checks_motors=False)


def _first_sample(model: Model) -> Result:
    """The sample at time zero. For that, the interpreter is quicker than loading the compiled kernels,
    unless it has solids to search.
    """
    model = with_paths_solved(model)
    topology = topology_for(model, "kinematic" if model.analysis == "kinematic" else "dynamic")
    state = State(
        System(model, compiled=model.has_solid_contact, topology=topology),
        is_kinematic=model.analysis == "kinematic",
    )
    stepper = EventDrivenStepper(state, StepperOptions(BRIEF, model.tolerance, [0.0]))
    stepper.advance(0.0)
    if model.analysis == "kinematic":
        require_driven(model, stepper.log.events)
    with suppress(Failure):
        stepper.advance(BRIEF)
    if not len(stepper.samples):
        raise SolveError("The run fails at its start.")
    result = new_result(
        state.system, model.analysis, np.zeros(1), stepper.samples, RunLog(stepper.log.events)
    )
    stepper.complete(result)
    return result


def body_names(model: Model, given: str | Iterable[str]) -> list[str]:
    """The proper names of the bodies that a user gives, each once."""
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not names or not all(isinstance(name, str) for name in names):
        raise InputError(f"Give the name of a body or a list of names, not {given!r:.60}.")
    return list(dict.fromkeys(model.body(str(name)).name for name in names))


class Snapshot:
    """The state at the sample nearest to a time. With no result, the model is solved up to that very time.

    If it cannot be solved at time zero, it is taken at rest as drawn, and `unsolved` says why.
    `origin` is the point about which the analyses take moments. A wrench times `wrench_scale` has forces
    throughout, and a twist divided by it has speeds.

    Flexible bodies are made rigid, unless it `deforms`. Then joints and loads act on their interfaces.
    """

    def __init__(
        self,
        model: Model,
        result: Result | None,
        time: float,
        progress: Progress | None = None,
        deforms: bool = False,
    ) -> None:
        require_runnable(model)
        if not isinstance(time, int | float | np.number) or not 0 <= time < math.inf:
            raise InputError(f"The time must be a number of seconds from 0 up, not {time!r:.60}.")
        self.notes: list[str] = []
        is_bent = isinstance(result, Result) and bool(result.flexible)
        if not deforms and (is_bent or (model.flexible and result is None)):
            self.notes += rigid_notes(model.flexible, "The values are those of a run with rigid parts.")
            analysis = result.analysis if result else model.analysis
            model, result = model.replace(flexible=(), analysis=analysis), None
        self.model, self.result, self.index = model, result, 0
        self.unsolved: Exception | None = None
        if result is None and time > 0:
            self.result = run_up_to(model, float(time), progress)
        self.state = (
            self._starting_state(progress) if self.result is None else self._sample(self.result, float(time))
        )
        self.model = self.state.model
        self.system, self.time = self.state.system, self.state.time
        self._owners = {joint.bodies[1]: joint.bodies[0] for joint in self.system.topology.elastic_joints}
        self.links = [link for link in self.state.active_links if not isinstance(link.element, ElasticJoint)]
        self.analysis = (model if self.result is None else self.result).analysis
        self.bodies = {
            name: self.state.body(name) for name in (GROUND, *(body.name for body in self.model.bodies))
        }
        self.undetermined = set(() if self.result is None else self.result.undetermined)
        self.length = self.system.length
        self.wrench_scale = np.repeat([1 / self.length, 1.0], 3)
        self.origin: Array = np.mean(
            [self.state.joint_point(link) for link in self.system.topology.links], axis=0
        )

    def owner(self, body: str) -> str:
        """The flexible body whose interface this is, or else the same name."""
        return self._owners.get(body, body)

    def require_solved(self) -> None:
        if self.unsolved:
            raise self.unsolved

    def _starting_state(self, progress: Progress | None) -> State:
        model = self.model
        try:
            needs_run = model.analysis == "static" or bool(model.flexible)
            self.result = (
                simulate(model, end=BRIEF, step=BRIEF, progress=progress)
                if needs_run
                else _first_sample(model)
            )
            return self._sample(self.result, 0.0)
        except Cancelled:
            raise
        except Failure as error:
            self.unsolved = SolveError(str(error))
        except (InputError, SolveError) as error:
            self.unsolved = error
        self.notes.append(f"The model is taken at rest as drawn, as it cannot be solved. {self.unsolved}")
        return drawn_state(model)

    def _sample(self, result: Result, time: float) -> State:
        if not isinstance(result, Result):
            raise InputError(f"A Result is needed, not {result!r:.60}. Get one from freecad_mbd.simulate.")
        if not len(times := result.time):
            raise InputError(f"The result has no samples. {result.message}".strip())
        self.index = int(np.abs(times - time).argmin())
        state = sampled_state(result, self.index, self.model)
        if time > times[-1] * (1 + SAME_TIME):
            raise InputError(f"The result ends at {times[-1]:.6g} s, before {time:.6g} s. Run it for longer.")
        if not result.success:
            self.notes.append(f"The run failed: {result.message}")
        if abs(times[self.index] - time) > SAME_TIME * times[-1]:
            self.notes.append(f"The result has no sample at {time:.6g} s, so the nearest one is shown.")
        return state

    def notes_on_known_loads(self) -> list[str]:
        """For the analyses that count unknowns, and take every force element's load from the solution."""
        names = [load.name for load in self.state.active_forces if isinstance(load, Cable | Payload)]
        note = f"The loads of {quoted(names)} count as known here, though they depend on the accelerations."
        return [note] * bool(names)

    def mass_properties(self, bodies: Iterable[str]) -> tuple[Array, Array]:
        """The centre of mass of some bodies, and their inertia about it."""
        states = [self.bodies[body] for body in bodies]
        return combined_inertia(
            [s.mass for s in states], [s.position for s in states], [s.inertia for s in states]
        )
