"""The interface of every method that advances a State through time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from ..results.event_log import RunLog
from ..results.summary import Summary
from ..spatial import Array
from .state import State

Report = Callable[[float], None]  # gets the share that is done, and may raise to stop the work


@dataclass(frozen=True)
class StepperOptions:
    end: float  # s; no step goes beyond it, and it sets the scale of time
    tolerance: float
    times: Sequence[float] | Array = ()  # at which to take samples: rising, from the state's time on
    inputs: Sequence[str] = ()  # the names of the forces whose laws `advance` replaces by values
    kept_columns: Sequence[int] = ()  # whose values at the nodes of every panel are wanted
    # Work out the statistics only when they are asked for. That is quicker, but it spoils the state.
    defers_statistics: bool = False
    ignores_solids: bool = False  # so that they pass through each other


class Stepper(Protocol):
    """Made as `Method(state, options)`, from any State. It advances that State in place.

    A state as drawn first gets the model's initial conditions. After `State.restore`, make a new stepper.
    """

    state: State
    log: RunLog  # the events and warnings since the stepper was made

    def advance(self, until: float, inputs: Array | None = None, report: Report | None = None) -> None:
        """Go on to a time, and handle what happens there. Raises Failure if the motion cannot be followed.

        `inputs` has a value (N or N m) for each of the options' inputs, which holds until the next is given.
        """

    @property
    def samples(self) -> Array:
        """A row of outputs for each of the options' times that has been passed."""

    def summary(self, report: Report | None = None) -> Summary:
        """Extremes, means and RMS values since the stepper was made, also between the samples."""
