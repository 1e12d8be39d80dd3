"""The instant at which a part is loaded most, and a run that has a sample just there."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...analysis.channel_expressions import Trace, value_of
from ...analysis.error_estimate import INSTANT
from ...analysis.simulation import Job, Progress, checked, job_for, simulate_with_panels, solve
from ...errors import SolveError
from ...model import Model
from ...model.laws import Expression
from ...model.laws.expression import apply, constant, variable
from ...results.channel_names import Channels
from ...results.result import Result
from ...results.solid_contacts import contacts_of
from ...results.trajectory import BodyMotion
from ...spatial import Array

SAME_RUN = 0.01  # of the largest load
_EQUAL = 1e-9  # relative; of totals that differ by round-off, the first is the worst


class TotalLoad:
    """The sum of the magnitudes of all loads on a body. A moment counts as a force at half its size."""

    def __init__(self, model: Model, body: str, size: float) -> None:
        self._model, self._body, self._size = model, body, size

    def expression(self, channels: Channels, analysis: str, result: Result | None = None) -> Expression:
        """The total as a formula, whose variables are named by the numbers of their columns.

        It counts the pairs of solids that touched in a `result`.
        """
        model, body, total = self._model, self._body, constant(0.0)
        hands = (path for path in model.paths if not path.by)
        for element in (*model.joints, *contacts_of(model, result), *hands, *model.forces):
            ends = getattr(element, "body", ""), getattr(element, "other", "")
            if body not in (*ends, *getattr(element, "bodies", ())):
                continue
            owner = channels.aliases.get(element.alias, [element.name])[0]
            for quantities, lever in ((("force", "tension"), 1.0), (("moment", "torque"), self._size / 2)):
                names = [
                    f"{owner}.{quantity}" for quantity in quantities if f"{owner}.{quantity}" in channels
                ]
                names = names[:1] or [f"{owner}.{quantities[0]}.{axis}" for axis in "xyz"]
                parts = [variable(str(channels.column(name))) for name in names if name in channels]
                total += _length(parts) / lever
        if analysis == "static":
            return total
        columns = BodyMotion.columns(channels.column(f"{body}.qw") - BodyMotion.columns(0).orientation[0])
        acceleration, spin = (
            [variable(str(c)) for c in own] for own in (columns.acceleration, columns.angular_velocity)
        )
        apparent_gravity = _length(
            [gravity - part for gravity, part in zip(model.gravity, acceleration, strict=True)]
        )
        centrifugal = _length(spin) ** 2 * self._size / 8
        return total + model.body(body).mass * (apparent_gravity + centrifugal)

    def at_samples(self, result: Result) -> Array:
        total = self.expression(result.channel_index, result.analysis, result)
        values = value_of(total, {name: result.table[:, int(name)] for name in total.variables})
        return np.nan_to_num(np.broadcast_to(values, result.time.shape), posinf=0.0)

    def worst_sample(self, result: Result) -> float:
        """The time of the first sample with the greatest total."""
        totals = self.at_samples(result)
        return float(result.time[np.argmax(totals >= (1 - _EQUAL) * totals.max())])

    def around_worst_instant(self, job: Job) -> list[float]:
        """The time of the greatest total, and times just either side, since the load may jump there."""
        names: list[str] = []

        def keep(channels: Channels) -> list[int]:
            names[:] = self.expression(channels, job.analysis).variables
            return [*map(int, names), 0]

        result, panels = simulate_with_panels(job, keep)
        trace = Trace(panels, names, {})
        time = trace.greatest(self.expression(result.channel_index, job.analysis), trace.whole)[1]
        return [time + side * INSTANT * job.end for side in (-1, 0, 1) if 0 < time < job.end]


def _length(parts: list[Expression]) -> Expression:
    return apply("sqrt", sum((part * part for part in parts), constant(0.0)))


def sampled_at(
    model: Model, load: TotalLoad, result: Result | None, time: float | None, progress: Progress | None
) -> tuple[Result, list[str]]:
    """A run with a sample at `time`, or else at the worst instant, and any warning.

    A `result` is solved again for that. If the model does not give the same run, its own samples must do.
    """
    if time is None and model.collisions:  # the pairs that a run finds are known only at its samples
        job = job_for(model, progress=progress)
        return result or checked(solve(job)[0], job), []
    if result is None:
        end = model.end_time if time is None else time or model.end_time / 1e4
        return _with_instant(job_for(model, end, progress=progress), load, time), []
    end = float(result.time[-1])
    if not end or (time is not None and abs(result.time - time).min() <= INSTANT * end):
        return result, []
    job = replace(job_for(model, end, analysis=result.analysis, progress=progress), times=result.time)
    try:
        again, given = _with_instant(job, load, time), load.at_samples(result)
    except SolveError:
        pass
    else:
        differences = load.at_samples(again)[np.searchsorted(again.time, result.time)] - given
        # A sample on a jump may fall on either side of it.
        if np.quantile(abs(differences), 0.98) <= SAME_RUN * given.max():
            return again, []
    return result, [
        "The model does not give this run again, so only the run's samples are known, and the "
        f"{'worst' if time is None else 'nearest'} one is used. Give the model that was solved as `model`."
    ]


def _with_instant(job: Job, load: TotalLoad, time: float | None) -> Result:
    instants = load.around_worst_instant(job) if time is None else [min(time, job.end)]
    times = np.union1d([0.0, job.end] if job.times is None else job.times, np.clip(instants, 0, job.end))
    return checked(solve(replace(job, times=times))[0], job)
