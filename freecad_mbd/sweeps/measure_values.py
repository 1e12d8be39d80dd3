"""The values of measures for one Model. It is solved only as far as they need."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

from ..analysis.channel_expressions import Trace, value_of
from ..analysis.holding import hold
from ..analysis.modes.vibration import modes
from ..analysis.simulation import Progress, job_for, simulate_with_panels
from ..analysis.surprises import find_surprises
from ..engine.flexible.flexible_results import extreme_of
from ..engine.panel_polynomials import ALIKE
from ..engine.statistics import Panels
from ..errors import quoted
from ..model import Model
from ..model.colliding_pairs import with_named_pairs
from ..model.laws import Expression
from ..results.channel_names import Channels
from ..results.event_log import EventKind
from ..results.result import Result
from .measures import EVENTS, MOTOR, PARAMETER, Measure, Reduction, plain_effort
from .parameter_paths import elements_of, locate

MOST_POINTS = 1001  # of a curve that is kept


class NoValue(Exception):
    """The run is sound, but a measure has no value in it. The text ends a sentence."""


class MeasureEvaluator:
    """`varied` has the values of the varied paths, by their names without quotes."""

    def __init__(
        self,
        model: Model,
        measures: Sequence[Measure],
        varied: Mapping[str, float],
        progress: Progress | None,
    ) -> None:
        self._varied, self._progress = varied, progress
        names = dict.fromkeys(name for measure in measures for name in measure.channels)
        self._extremes = [name for name in names if extreme_of(model, name)]
        self._plain = [name for name in names if name not in self._extremes]
        self._names = self._extremes + self._plain
        owners = [name.rsplit(".", parts)[0] for name in self._names for parts in (1, 2)]
        owners += [reduction.name for measure in measures for reduction in measure.reductions.values()]
        self._model, self._owners = with_named_pairs(model, owners), list(filter(None, owners))
        self._checks_motors = any(sort == MOTOR for m in measures for sort, _ in m.names.values())
        self._known: dict[str, float] = {}  # the reductions so far of the present measure
        self.warnings = list(model.warnings)

    @cached_property
    def _run(self) -> tuple[Result, Panels]:
        def keep(channels: Channels) -> list[int]:
            return [*(channels.column(_present(channels, name)) for name in self._plain), 0]

        job = job_for(self._model, progress=self._progress, read=self._owners)
        return simulate_with_panels(job, keep, self._checks_motors, self._extremes)

    @cached_property
    def result(self) -> Result:
        result = self._run[0]
        self.warnings[:0] = [
            surprise.text for surprise in find_surprises(result.model or self._model, result)
        ]
        self.warnings += result.warnings
        channels = [result.resolve(_present(result, name)) for name in self._names]
        if undetermined := [name for name in channels if name in result.undetermined]:
            self.warnings.append(
                f"Statics does not determine {quoted(undetermined)}; equally stiff bearings are assumed."
            )
        return result

    @cached_property
    def _trace(self) -> Trace:
        assert self.result.success
        return Trace(self._run[1], self._names, self._known)

    @cached_property
    def _margin(self) -> float:
        holding = hold(self._model, travel=False, progress=self._progress)
        self.warnings = [*holding.surprises, *self.warnings, *holding.warnings]
        return math.inf if holding.margin is None else holding.margin

    @cached_property
    def _frequencies(self) -> list[float]:
        found = modes(self._model)
        self.warnings += found.warnings
        return sorted(mode.frequency for mode in found.modes if mode.frequency)

    def value(self, measure: Measure) -> float:
        self._known.clear()
        for key, reduction in measure.reductions.items():
            self._known[key] = self._reduce(reduction)
        value = float(value_of(measure.term.expression, self._known)) + 0.0
        if math.isnan(value):
            raise NoValue("it is not defined for this run's values.")
        return value

    def curves(self, channels: Sequence[str]) -> dict[str, list[float]]:
        """The samples of some channels, and their `time`. Of a long run, evenly chosen ones."""
        count = len(self.result.time)
        rows = [*range(0, count - 1, math.ceil(count / MOST_POINTS)), count - 1]
        curves = {name: self.result[_present(self.result, name)] for name in channels}
        return {name: values[rows].tolist() for name, values in {"time": self.result.time, **curves}.items()}

    def _reduce(self, reduction: Reduction) -> float:
        function, of, second, name, _ = reduction
        if function == PARAMETER:
            return self._varied[name] if name in self._varied else locate(self._model, name).value
        if function == MOTOR:
            drive, _, quantity = name.rpartition(f".{MOTOR}.")
            if (value := getattr(self.result.motors[drive], quantity)) is None:
                raise NoValue("it needs a rotor inertia and a motion whose speed does not jump.")
            return float(value)
        if function == "hold_margin":
            return self._margin
        if function == "frequency":
            return self._chosen(self._frequencies, second, "natural frequencies")
        if function in ("time_of", "count"):
            times = self._event_times(reduction) if of is None else self._trace.onsets(of)
            return len(times) if function == "count" else self._chosen(times, second, "")
        assert of is not None
        if function in ("initial", "final"):
            row = 0 if function == "initial" else -1
            channels = {name: self.result[_present(self.result, name)][row] for name in self._names}
            return float(value_of(of, {**self._known, **channels, "time": self.result.time[row]}))
        if function == "at":
            assert second is not None
            time, end = float(value_of(second, self._known)), self.result.time[-1]
            if not 0 <= time <= end * (1 + 1e-12):
                raise NoValue(f"the run goes from 0 to {end:.6g} s, which does not include {time:.6g} s.")
            return self._trace.at(of, time)
        if function == "duration":
            return self._trace.duration(self._trace.window(of))
        return self._over_time(function, of, second)

    def _over_time(self, function: str, of: Expression, condition: Expression | None) -> float:
        trace = self._trace
        intervals = trace.window(condition)
        if not len(intervals.panel):
            if function == "integral":
                return 0.0
            raise NoValue("its comparison never holds.")
        if function == "rms":
            return math.sqrt(trace.integral(of * of, intervals) / trace.duration(intervals))
        if function in ("mean", "integral"):
            return trace.integral(of, intervals) / (trace.duration(intervals) if function == "mean" else 1.0)
        if function.endswith(("max", "min")):
            sign = 1.0 if function.endswith("max") else -1.0
            value, time = trace.greatest(sign * of, intervals)
            return time if function.startswith("time_of") else sign * value
        (high, high_time), (depth, low_time) = trace.greatest(of, intervals), trace.greatest(-of, intervals)
        if function == "range":
            return high + depth
        if math.isclose(high, depth, rel_tol=2 * ALIKE):
            return high if high_time <= low_time else -depth
        return high if high > depth else -depth

    def _event_times(self, reduction: Reduction) -> list[float]:
        elements = [element for _, element in elements_of(self._model)]
        names = [e.name for e in elements if e.name == reduction.name] or [
            e.name for e in elements if e.alias == reduction.name
        ]
        kinds = EVENTS.get(reduction.event, set(EventKind))
        # The event of one freedom of a joint is named joint.freedom.
        return [
            event.time
            for event in self.result.events
            if {event.name, event.name.rpartition(".")[0]} & set(names) and event.what in kinds
        ]

    def _chosen(self, items: list[float], which: Expression | None, plural: str) -> float:
        """Counted from 1, or from -1 backwards."""
        number = 1.0 if which is None else float(value_of(which, self._known))
        if not number.is_integer() or not number:
            raise NoValue(f"there is no number {number:g}. Count from 1, or backwards from -1.")
        if abs(number) > len(items):
            if plural:
                raise NoValue(f"the number of {plural} is {len(items)}.")
            raise NoValue(
                f"that happens only {len(items)} time{'s' * (len(items) > 1)}."
                if items
                else "that never happens."
            )
        return items[int(number) - (number > 0)]


def _present(channels: Channels | Result, channel: str) -> str:
    return channel if channel in channels else plain_effort(channel)
