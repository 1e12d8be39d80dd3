"""`Simulation`: a run that a script advances step by step, setting forces and reading channels."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NoReturn

from ..analysis.simulation import MOST_VALUES, require_runnable, setting
from ..analysis.stepped_result import stepped_result
from ..engine.failures import Failure
from ..engine.flexible.flexible_results import flexible_reader
from ..engine.mesh_play import topology_for
from ..engine.period_stepper import LARGEST, REFUSED, PeriodStepper
from ..engine.preparation import prepared
from ..engine.state import State
from ..engine.system import System, ask_for_time_stepper
from ..errors import InputError, SolveError
from ..model import Model
from ..model.crowds import with_crowd_as_solids
from ..results.result import Result
from .solving import waiting_after_first_run

if TYPE_CHECKING:
    from ..engine.present_touches import PresentTouches

# Where a channel is: an array, a place in it, what to add, and whether the row of outputs must be fresh.
Place = tuple[Sequence[float], int, float, bool]


class Simulation:
    """A dynamic run with no set end, from the model's starting state. See docs/how-to/stepping.md.

    `tolerance` replaces the model's. Every step starts with a sample for `result`; with `step`, samples are
    about that many seconds apart. Raises InputError or SolveError for a model that cannot start.
    """

    def __init__(self, model: Model, *, step: float | None = None, tolerance: float | None = None) -> None:
        require_runnable(model)
        model = with_crowd_as_solids(model)
        self._tolerance = setting(model, "tolerance", tolerance)
        spacing = 0.0 if step is None else setting(model, "step", step)
        # A tool path that never rests is solved up to the model's end, and a step must be able to end there.
        longer = model.replace(end_time=1.000001 * model.end_time) if model.paths else model
        reduced, plain = prepared(longer, math.inf)
        self.model, model = reduced.replace(end_time=model.end_time) if model.paths else reduced, plain
        with waiting_after_first_run():
            if model.has_solid_contact:
                ask_for_time_stepper(lambda: None)
            self._system = System(model, topology=topology_for(model, "dynamic"), takes_commands=True)
            try:
                self._stepper = PeriodStepper(State(self._system), self._tolerance, spacing)
            except Failure as failure:
                raise (InputError if failure.is_conflict else SolveError)(str(failure)) from None
        self._request, self._take = self._stepper.request, self._stepper.take
        self._inputs: dict[str, float] = {}  # in the order of a request
        self._places: dict[str, Place] = {}  # of the channels that have been read
        self._readers: dict[str, Callable[[], float]] = {}  # for those that the row of outputs lacks
        self._is_recorded = False  # whether the row of outputs is that of the present
        self._stop = ""  # why the run cannot go on
        self._touches: PresentTouches | None = None
        if self._stepper.time_stepper:
            from ..engine.present_touches import PresentTouches  # most models start sooner without it

            self._touches = PresentTouches(self._system, self._stepper.time_stepper.touches)

    @property
    def time(self) -> float:
        """The sum of the steps so far, s."""
        return self._system.time

    def step(self, dt: float, inputs: Mapping[str, float] | None = None) -> None:
        """Advance by `dt` seconds, with the named forces at these values (N or N m) in place of their laws.

        A servo's value is its target, and a motor's its stall torque. Each holds until the next is given.
        Raises InputError, with nothing changed, for a wrong argument, and SolveError, whose `result` holds
        the samples so far, if the motion cannot be followed.
        """
        held = self._inputs
        try:
            if inputs is not None:
                held.update(inputs)
            self._request(dt, *held.values())
        except (struct.error, TypeError, ValueError, OverflowError):
            self._request_carefully(dt, inputs)
        self._is_recorded = False
        if outcome := self._take():
            if outcome == REFUSED:
                self._request_carefully(dt, inputs)  # which says why
            self._finish(outcome)

    def _request_carefully(self, dt: object, inputs: object) -> None:
        """For a request that is wrong, or that names an input for the first time."""
        stepper = self._stepper
        held = self._inputs = dict(zip(self._inputs, stepper.inputs, strict=False))
        if self._stop:
            self._refuse()
        if not (_is_finite(dt) and self.time + 0.25 * dt > self.time):  # type: ignore[operator]
            raise InputError(f"A step must be a time in seconds that advances the run, not {dt!r:.60}.")
        if not isinstance(inputs := {} if inputs is None else inputs, Mapping):
            raise InputError(f'Give the inputs by name, as in {{"motor": 2.5}}, not {inputs!r:.60}.')
        values = {name: _value_of(name, value) for name, value in inputs.items()}
        if new := {name: value for name, value in values.items() if name not in held}:
            stepper.add_inputs(new)
            self._request, self._take = stepper.request, stepper.take
        held.update(values)
        self._request(dt, *held.values())

    def _finish(self, outcome: int) -> None:
        stepper = self._stepper
        try:
            stepper.finish(outcome)
            if stepper.sample_count * self._system.columns.count > MOST_VALUES:
                raise InputError(
                    f"The {stepper.sample_count:,} samples up to {self.time:.6g} s fill the memory. "
                    "Take fewer, as in Simulation(model, step=0.1)."
                )
        except BaseException as error:
            self._stop = (
                str(error) if isinstance(error, Failure | InputError) else _interrupted(error, self.time)
            )
            self._request = self._refuse
            if isinstance(error, Failure):
                raise SolveError(self._stop, self.result()) from None
            raise
        self._take = stepper.take

    def _refuse(self, *request: float) -> NoReturn:
        raise SolveError(f"The simulation has stopped, so make a new one. {self._stop}", self.result())

    def __getitem__(self, channel: str) -> float:
        """The present value of any channel, under the inputs of the last step."""
        try:
            values, index, offset, needs_row = self._places[channel]
        except (KeyError, TypeError):
            return self._read_slowly(channel)
        if needs_row and not self._is_recorded:
            self._record()
        return values[index] + offset

    def _record(self) -> None:
        try:
            self._stepper.record()
        except Failure as failure:
            raise SolveError(self._stop or str(failure)) from None
        self._is_recorded = True

    def _read_slowly(self, channel: str) -> float:
        """One that has not been read before, or one of a pair of solids or of a flexible body."""
        if not isinstance(channel, str):
            raise InputError(f'Name one channel, as in simulation["hinge.position"], not {channel!r:.60}.')
        if reader := self._readers.get(channel) or self._reader_of(channel):
            self._readers[channel] = reader
            if not self._is_recorded:
                self._record()
            return reader()
        self._places[channel] = self._system.place_of(self._system.channels.column(channel))
        return self[channel]

    def _reader_of(self, channel: str) -> Callable[[], float] | None:
        of_solids = self._touches.reader_of(channel) if self._touches else None
        return of_solids or flexible_reader(self._system, channel)

    def result(self) -> Result:
        """The run so far, with its events, peaks and energy check. The simulation can go on afterwards."""
        return stepped_result(self.model, self._stepper, self._touches, self._tolerance, self._stop)

    def __repr__(self) -> str:
        return f"<Simulation: {'stopped' if self._stop else 'running'} at {self.time:.6g} s>"


def _is_finite(value: object) -> bool:
    try:
        return not isinstance(value, complex | str | bytes) and abs(float(value)) < LARGEST  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return False


def _value_of(name: object, value: object) -> float:
    if getattr(value, "size", None) == 1:  # as a product of matrices is
        value = value.item()  # type: ignore[attr-defined]
    if not _is_finite(value):
        raise InputError(f"The input '{name}' must be a finite number in SI units, not {value!r:.60}.")
    return float(value)  # type: ignore[arg-type]


def _interrupted(error: BaseException, time: float) -> str:
    return (
        f"The step at {time:.6g} s was ended by {type(error).__name__}{f': {error}' if str(error) else ''}."
    )
