"""The Result of a run."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError, suggest
from ..files import PathLike, replacing
from ..units.formatting import DisplayUnits
from .accuracy import Accuracy
from .channel_names import Channels
from .display_units import TIME, table_in
from .summary import Peak, Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ..model import Model

Array = NDArray[np.float64]
# Among a body's columns, which start with its centre of mass.
ACCELERATION, ORIENTATION = slice(6, 9), slice(10, 14)
ANGULAR_VELOCITY, ANGULAR_ACCELERATION = slice(14, 17), slice(17, 20)


class Event(NamedTuple):
    """`what` happens to the element `name`. `direction` is +1 or -1 where it then slides.

    `impulse` is that of a hit along the normal or on the stop, in N s or N m s.
    """

    time: float
    name: str
    what: str
    direction: int = 0
    impulse: float = 0.0

    def __str__(self) -> str:
        towards = {0: "", 1: " forwards", -1: " backwards"}[self.direction] if self.what != "reverses" else ""
        blow = f", impulse {self.impulse:.5g}" if self.impulse else ""
        return f"{self.time:12.8f} s  {self.name}: {self.what}{towards}{blow}"


class Placed(NamedTuple):
    """Where a body's columns are, and how its centre of mass and axes were drawn."""

    column: int
    com: Sequence[float]  # as drawn
    rotation: Sequence[float]  # the quaternion from the drawn pose to that at time zero


@dataclass(eq=False, repr=False)
class Result:
    """Samples in SI units, found as `result["name.quantity"]`, with the run's events and checks."""

    name: str
    analysis: str
    time: Array
    _table: Array
    _channels: Channels
    _bodies: dict[str, Placed]
    events: list[Event] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    undetermined: list[str] = field(default_factory=list)  # channels that statics leaves open
    surprises: list[str] = field(default_factory=list)  # what was probably not meant, each with its remedy
    message: str = ""  # why the run failed
    constraint_error: float = 0.0  # the largest gap in any joint, m or rad
    energy_error: float = 0.0  # the largest imbalance, as a share of the energy that changed hands
    _summary: Summary | Callable[..., Summary] | None = None
    _accuracy: Accuracy | Callable[..., Accuracy] | None = None
    _is_cheap: bool = False  # to solve again
    _model: Model | None = None  # what was solved, by which a study tells whether this is current

    def __getstate__(self) -> dict[str, Any]:
        """The steps from which the summary is worked out stay in this process."""
        self.summarise()
        return vars(self)

    @property
    def success(self) -> bool:
        return not self.message

    @property
    def channels(self) -> dict[str, str]:
        """The unit of each channel."""
        return {name: unit for name, (_, unit) in self._channels.columns.items()}

    def __getitem__(self, channel: str) -> Array:
        return self._table[:, self._channels.column(channel)].copy()

    def __contains__(self, channel: str) -> bool:
        return channel in self._channels

    def __iter__(self) -> Iterator[str]:
        return iter(self._channels.columns)

    @property
    def summary(self) -> Summary:
        """Peaks and RMS values, also between the samples."""
        return self.summarise()

    def summarise(self, progress: Callable[[float, str], Any] | None = None) -> Summary:
        """The summary, with a progress callback like that of `simulate`."""
        if not isinstance(self._summary, Summary):
            self._summary = self._summary(progress) if self._summary else Summary()
        return self._summary

    def peak(self, channel: str) -> Peak:
        """The value of a channel that is largest in size, and its time."""
        return self.summary.of(self._channels.resolve(channel)).peak

    def rms(self, channel: str) -> float:
        return self.summary.of(self._channels.resolve(channel)).rms

    def accuracy(self, channel: str, progress: Callable[[float, str], Any] | None = None) -> float:
        """An estimate of a channel's largest error. The first use solves the model again, more finely."""
        column = self._channels.column(channel)
        return float(self.estimate_accuracy(progress).errors[column])

    def estimate_accuracy(self, progress: Callable[[float, str], Any] | None = None) -> Accuracy:
        if self._accuracy is None:
            raise InputError(
                "This result holds no estimate of its accuracy, and no model to solve again. "
                "Run the model, and ask for the accuracy before you save the result."
            )
        if not isinstance(self._accuracy, Accuracy):
            self._accuracy = self._accuracy(self, progress)
        return self._accuracy

    def known_accuracy(self, progress: Callable[[float, str], Any] | None = None) -> Accuracy | None:
        """The estimate if it has been made, or if it is cheap to make."""
        if self._is_cheap and self.success:
            with suppress(InputError):  # a Python function has changed
                self.estimate_accuracy(progress)
        return self._accuracy if isinstance(self._accuracy, Accuracy) else None

    def verdict_notes(self) -> list[str]:
        """What belongs beside "solved": from when the motion cannot be trusted, and the surprises."""
        accuracy = self.known_accuracy()
        return [*(accuracy.doubts() if accuracy else ()), *self.surprises]

    def displacements(self, body: str) -> Array:
        """For each sample, the 4x4 world transform (m) that takes a body from its drawn pose to there."""
        from scipy.spatial.transform import Rotation

        if body not in self._bodies:
            raise InputError(f"The result has no body '{body}'. {suggest(body, self._bodies)}")
        placed = self._bodies[body]
        columns = self._table[:, placed.column :]
        transforms = np.tile(np.eye(4), (len(self.time), 1, 1))
        if len(self.time):
            turned = Rotation.from_quat(np.roll(columns[:, ORIENTATION], -1, axis=1))
            transforms[:, :3, :3] = (turned * Rotation.from_quat(np.roll(placed.rotation, -1))).as_matrix()
            transforms[:, :3, 3] = columns[:, :3] - transforms[:, :3, :3] @ placed.com
        return transforms

    def to_csv(
        self, path: PathLike, channels: Sequence[str] | None = None, *, units: Mapping[str, str] | None = None
    ) -> None:
        """Write the time and the channels (all by default) at full precision. `units` is as for `plot`."""
        names = [self._channels.resolve(name) for name in channels or self]
        headings, rows = table_in(DisplayUnits(units), self, names)
        with replacing(path) as draft, open(draft, "w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(map(_as_text, headings))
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
        names = [self._channels.resolve(name) for name in names]
        x = x if x == TIME else self._channels.resolve(x)
        figure = Plot(self, names, x, DisplayUnits(units), overlays, events).figure()
        if path is not None:
            save_figure(figure, path)
        return figure

    def save(self, path: PathLike) -> None:
        from .result_file import save_result

        save_result(self, path)

    @staticmethod
    def load(path: PathLike) -> Result:
        from .result_file import load_result

        return load_result(path)

    def __str__(self) -> str:
        from .text_report import report

        return report(self)

    def __repr__(self) -> str:
        state = "solved" if self.success else "failed"
        return f"<Result: {self.analysis}, {state}, {len(self.time)} samples, {len(self.events)} events>"


def _as_text(cell: str) -> str:
    """A spreadsheet takes a cell that starts like a formula for one, unless an apostrophe comes first."""
    return f"'{cell}" if cell.lstrip()[:1] in ("=", "+", "-", "@") else cell
