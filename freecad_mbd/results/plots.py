"""Plots of results. They use no pyplot, so they need no display and leave no global state."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..errors import InputError, suggest
from ..files import PathLike, replacing
from ..spatial import Array
from ..units.formatting import DisplayUnits
from .display_units import TIME, column_in
from .trajectory import Trajectory

if TYPE_CHECKING:
    from matplotlib.typing import ColorType

FORMATS = (".png", ".svg", ".pdf", ".jpg")
MOST_CURVES = 6  # of one quantity, where the user chose none
MOST_EVENTS = 100
LONGEST_LABEL = 48  # characters
MOST_BAND_POINTS = 4000
OVERLAY_DASHES = ("--", "-.", ":", (0, (6, 1, 1, 1, 1, 1)))
ROUND_OFF = 1e-9  # a curve that varies by less than this share of its size is drawn as a constant


def default_channels(result: Trajectory) -> list[str]:
    """The joints' positions, efforts and friction; or else the energies; or else the first channels."""
    chosen = []
    for quantity in ("position", "effort", "friction"):
        names = [name for name in result if name.endswith(f".{quantity}") and result[name].any()]
        chosen += names[:MOST_CURVES]
    energies = [name for name in ("energy.kinetic", "energy.potential") if name in result]
    return chosen or energies or list(result)[:MOST_CURVES]


def limit_of(result: Trajectory, channel: str) -> str | None:
    """The channel that bounds a friction channel, such as `Pin.friction` or `Sleeve.friction.slide`."""
    owner, found, freedom = channel.rpartition(".friction")
    limit = f"{owner}.friction_limit{freedom}"
    return limit if found and limit in result else None


def _shortened(label: str) -> str:
    """A long name in a legend would leave no room for the curves."""
    half = LONGEST_LABEL // 2
    return label if len(label) <= LONGEST_LABEL else f"{label[: half - 1]}…{label[-half:]}"


def literal(text: str) -> str:
    """Keep matplotlib from reading a label as mathematics. It cannot lay out control characters."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text).replace("$", r"\$")


@dataclass
class Plot:
    """Channels of a result against time or a channel, in one panel for each unit."""

    result: Trajectory
    channels: Sequence[str]
    x: str = TIME
    units: DisplayUnits = field(default_factory=DisplayUnits)
    overlays: Mapping[str, Trajectory] = field(
        default_factory=dict
    )  # other runs, by their names in the legend
    events: bool = True

    def figure(self, is_titled: bool = True) -> Figure:
        """A figure on white, for a file. One without a title is smaller, to stand in a page."""
        count = len(self._panels())
        size = (8, 1 + 2.2 * count) if is_titled else (9, 0.5 + 1.7 * count)
        figure = Figure(figsize=size, layout="constrained")
        self.draw(figure)
        if is_titled:
            figure.suptitle(literal(self.result.name) + ("" if self.result.success else " (failed)"))
        return figure

    def draw(self, figure: Figure, ink: ColorType = "black") -> dict[str, Axes]:
        """Fill an empty figure, and return each channel's axes. `ink` colours the text and the frames."""
        panels = self._panels()
        all_axes = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
        for axes, (unit, names) in zip(all_axes, panels.items(), strict=True):
            lines, labels = [], []
            for name in names:
                for line, label in self._draw_channel(axes, name, f"C{self.channels.index(name) % 10}"):
                    lines.append(line)
                    labels.append(literal(_shortened(label)))
            _keep_round_off_flat(axes)
            self._mark_events(axes, names, ink)
            legend = axes.legend(
                lines, labels, loc="upper left", bbox_to_anchor=(1, 1), fontsize="small", frameon=False
            )
            for text in legend.get_texts():
                text.set_color(ink)
            axes.set_ylabel("" if unit == "1" else unit, color=ink)
            style_axes(axes, ink)
            axes.margins(x=0.01)
        unit = column_in(self.units, self.result, self.x)[1]
        label = literal(self.x) + ("" if unit == "1" else f", {unit}")
        if self.events and self.result.events:
            label += " (dotted lines mark events)" if self.x == TIME else " (rings mark events)"
        all_axes[-1].set_xlabel(label, color=ink)
        return {name: axes for axes, names in zip(all_axes, panels.values(), strict=True) for name in names}

    def _panels(self) -> dict[str, list[str]]:
        panels: dict[str, list[str]] = {}
        for channel in self.channels:
            panels.setdefault(self.units.of(self.result.unit(channel))[0], []).append(channel)
        return panels

    def _curve(self, result: Trajectory, channel: str) -> tuple[Array, Array]:
        return column_in(self.units, result, self.x)[0], column_in(self.units, result, channel)[0]

    def _draw_channel(self, axes: Axes, name: str, colour: str) -> list[tuple[Line2D, str]]:
        x, y = self._curve(self.result, name)
        (line,) = axes.plot(x, y, color=colour, linewidth=1.3, marker="o" if len(x) == 1 else "")
        limit = limit_of(self.result, name)
        if limit:
            upper = self._curve(self.result, limit)[1]
            if self.x == TIME:
                # matplotlib thins out lines but not areas, which would make a vector file huge.
                starts = np.arange(0, len(x), 1 + len(x) // MOST_BAND_POINTS)
                band = np.maximum.reduceat(upper, starts) if len(x) else upper
                axes.fill_between(x[starts], -band, band, color=colour, alpha=0.18, linewidth=0)
            else:  # a band has no meaning where the curve runs back over itself
                axes.plot(x, np.column_stack([-upper, upper]), color=colour, alpha=0.4, linewidth=0.8)
        drawn = [(line, f"{name} and its limit" if limit else name)]
        for (title, other), dashes in zip(self.overlays.items(), cycle(OVERLAY_DASHES)):
            if all(self._has_alike(other, channel) for channel in (name, self.x)):
                (line,) = axes.plot(*self._curve(other, name), color=colour, linewidth=1.1, linestyle=dashes)
                drawn.append((line, f"{name}, {title}"))
        return drawn

    def _has_alike(self, other: Trajectory, channel: str) -> bool:
        return channel == TIME or (channel in other and other.unit(channel) == self.result.unit(channel))

    def _mark_events(self, axes: Axes, names: Sequence[str], ink: ColorType) -> None:
        time = self.result.time
        times = [event.time for event in self.result.events[:MOST_EVENTS]] if self.events else []
        if self.x == TIME:
            for instant in times:
                axes.axvline(instant * self.units.of("s")[1], color=ink, alpha=0.6, lw=0.7, linestyle=":")
        elif times and len(time):
            for name in names:
                x, y = (np.interp(times, time, values) for values in self._curve(self.result, name))
                axes.plot(x, y, "o", markersize=4, markerfacecolor="none", color=ink)


def style_axes(axes: Axes, ink: ColorType) -> None:
    axes.set_facecolor("none")
    axes.grid(color=ink, alpha=0.15)
    axes.tick_params(which="both", colors=ink)
    axes.spines[:].set_color(ink)


def _keep_round_off_flat(axes: Axes) -> None:
    low, high = axes.dataLim.intervaly
    size = max(abs(low), abs(high))
    if np.isfinite(size) and 0 < high - low < ROUND_OFF * size:
        axes.set_ylim(low - 0.05 * size, high + 0.05 * size)


def check_format(path: PathLike) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in FORMATS:
        raise InputError(f"Cannot save a plot as '{path}': its ending is unknown. {suggest(suffix, FORMATS)}")


def save_figure(figure: Figure, path: PathLike) -> None:
    check_format(path)
    with replacing(path) as draft:
        figure.savefig(draft, dpi=120)
