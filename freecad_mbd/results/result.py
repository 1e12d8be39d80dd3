"""The Result of a run."""

from __future__ import annotations

import csv
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..errors import InputError
from ..files import PathLike, replacing
from ..units.formatting import DisplayUnits
from .accuracy import Accuracy
from .display_units import TIME, table_in
from .summary import Peak, Statistics, Summary, sample_figures
from .text_report import run_report
from .trajectory import Trajectory

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from numpy.typing import ArrayLike

    from .point_stress import PointStress

Progress = Callable[[float, str], object]  # gets the share that is done and a text; True cancels


@dataclass(eq=False, repr=False)
class Result(Trajectory):
    """Samples in SI units, found as `result["name.quantity"]`, with the run's events and checks."""

    # Each is either known, or the function that works it out on first use.
    summary_source: Summary | Callable[[Progress | None], Summary] | None = None
    accuracy_source: Accuracy | Callable[[Result, Progress | None], Accuracy] | None = None
    is_cheap: bool = False  # to solve again

    def __getstate__(self) -> dict[str, object]:
        """The steps from which the summary is worked out stay in this process."""
        self.summarise()
        self.solids.measure_gaps(self.table)
        return vars(self) | {"surprises": self.surprises}

    @property
    def summary(self) -> Summary:
        """Peaks and RMS values, also between the samples."""
        return self.summarise()

    def summarise(self, progress: Progress | None = None) -> Summary:
        """The summary, with a progress callback like that of `simulate`."""
        if not isinstance(self.summary_source, Summary):
            self.summary_source = self.summary_source(progress) if self.summary_source else Summary()
        return self.summary_source

    def peak(self, channel: str) -> Peak:
        """The value of a channel that is largest in size, and its time."""
        return self._statistics(channel).peak

    def rms(self, channel: str) -> float:
        return self._statistics(channel).rms

    def _statistics(self, channel: str) -> Statistics:
        if untouched := self.solids.find_untouched(channel):
            return Statistics._make((*sample_figures(self.time, untouched.values()), untouched.unit, True))
        return self.summary.of(self.resolve(channel))

    def accuracy(self, channel: str, progress: Progress | None = None) -> float:
        """An estimate of a channel's largest error. The first use solves the model again, more finely."""
        column = self.channel_index.column(channel)
        return float(self.estimate_accuracy(progress).errors[column])

    def estimate_accuracy(self, progress: Progress | None = None) -> Accuracy:
        if self.accuracy_source is None:
            raise InputError(
                "This result holds no estimate of its accuracy, and no model to solve again. "
                "Run the model, and ask for the accuracy before you save the result."
            )
        if not isinstance(self.accuracy_source, Accuracy):
            self.accuracy_source = self.accuracy_source(self, progress)
        return self.accuracy_source

    def known_accuracy(self, progress: Progress | None = None) -> Accuracy | None:
        """The estimate if it has been made, or if it is cheap to make."""
        if self.is_cheap and self.success:
            with suppress(InputError):  # a Python function has changed
                self.estimate_accuracy(progress)
        return self.accuracy_source if isinstance(self.accuracy_source, Accuracy) else None

    def verdict_notes(self) -> list[str]:
        """What belongs beside "solved": from when the motion cannot be trusted, and the surprises."""
        accuracy = self.known_accuracy()
        return [*(accuracy.doubts() if accuracy else ()), *self.surprises]

    def to_csv(
        self, path: PathLike, channels: Sequence[str] | None = None, *, units: Mapping[str, str] | None = None
    ) -> None:
        """Write the time and the channels (all by default) at full precision. `units` is as for `plot`."""
        names = [self.resolve(name) for name in channels or self]
        headings, rows = table_in(DisplayUnits(units), self, names)
        with replacing(path) as draft, open(draft, "w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(map(as_text_cell, headings))
            writer.writerows(row.tolist() for row in rows)

    def plot(
        self,
        channels: Sequence[str] | str | None = None,
        path: PathLike | None = None,
        *,
        x: str = TIME,
        units: Mapping[str, str] | None = None,
        overlays: Mapping[str, Result] | None = None,
        events: bool = True,
    ) -> Figure:
        """A figure of channels against time or the channel `x`; it is saved if a path is given.

        `units` replaces SI units, as in {"m": "mm", "rad/s": "rpm"}. `overlays` are other runs, by
        their names in the legend.
        """
        from .plots import Plot, default_channels, save_figure

        overlays = {} if overlays is None else overlays
        if not isinstance(overlays, Mapping) or not all(isinstance(r, Result) for r in overlays.values()):
            raise InputError('Give overlays as a dictionary of results, such as {"dry": other_result}.')
        names = [channels] if isinstance(channels, str) else channels or default_channels(self)
        names = [self.resolve(name) for name in names]
        x = x if x == TIME else self.resolve(x)
        figure = Plot(self, names, x, DisplayUnits(units), overlays, events).figure()
        if path is not None:
            save_figure(figure, path)
        return figure

    def plot_motors(self, path: PathLike | None = None, *, units: Mapping[str, str] | None = None) -> Figure:
        """Each motor's duty over its curves, and its margins against the ratio; saved if a path is given."""
        from .motor_chart import motor_figure
        from .plots import save_figure

        if not self.motors:
            raise InputError("The result has no motor to draw. Give a drive one, and run it to the end.")
        figure = motor_figure(list(self.motors.values()), DisplayUnits(units))
        if path is not None:
            save_figure(figure, path)
        return figure

    def point_stress(self, body: str | None = None, point: ArrayLike | None = None) -> PointStress[Result]:
        """The stress history and range at a point of a flexible body, by default the place of its peak.

        The point is in m, where the body is at time zero. The body may be left out if no other is flexible.
        """
        from .point_stress import PointStress

        return PointStress(self, body, point)

    def save(self, path: PathLike) -> None:
        from .result_file import write_result_file

        write_result_file(path, self, self.summary, self.known_accuracy())

    @staticmethod
    def load(path: PathLike) -> Result:
        from .result_file import read_result_file

        trajectory, summary, accuracy = read_result_file(path)
        return Result(**vars(trajectory), summary_source=summary, accuracy_source=accuracy)

    def __str__(self) -> str:
        return run_report(self, self.verdict_notes(), self.summary, self.known_accuracy())

    def __repr__(self) -> str:
        state = "solved" if self.success else "failed"
        return f"<Result: {self.analysis}, {state}, {len(self.time)} samples, {len(self.events)} events>"


def as_text_cell(cell: str) -> str:
    """A spreadsheet takes a cell that starts like a formula for one, unless an apostrophe comes first."""
    return f"'{cell}" if cell.lstrip()[:1] in ("=", "+", "-", "@") else cell
