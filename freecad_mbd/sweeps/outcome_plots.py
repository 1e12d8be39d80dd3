"""Plots of an experiment's outcome. Like those of results, they need no display."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.typing import ColorType

from ..errors import InputError, suggest
from ..results.plots import ROUND_OFF, _keep_round_off_flat, literal
from ..spatial import Array
from ..units.formatting import DisplayUnits, format_quantity
from .outcome_table import CURVES, HEAT_MAP, HISTOGRAM, MEASURES, PATH, PROGRESS, OutcomeTable, Units
from .parameter_paths import unquoted
from .plans import SweepPlan, SynthesisPlan

MOST_NAMED = 8  # curves in a legend; more get a colour bar
MOST_COLUMNS = 4  # of panels
COLOURS = "viridis"
FAILURE_MARKS = (np.isnan, "x", "no value"), (np.isinf, "^", "infinite")


def figure_of(outcome: OutcomeTable, kind: str | None, of: str | None, units: Units) -> Figure:
    """A titled figure on white, for a file."""
    figure = Figure(layout="constrained")
    rows, columns = draw(outcome, figure, kind, of, units)
    figure.set_size_inches(max(8, 1 + 2.8 * columns), max(5, 1 + 2.8 * rows))
    figure.suptitle(literal(outcome.name))
    return figure


def draw(
    outcome: OutcomeTable,
    figure: Figure,
    kind: str | None = None,
    of: str | None = None,
    units: Units = None,
    ink: ColorType = "black",
) -> tuple[int, int]:
    """Fill an empty figure, and return its rows and columns of panels. `ink` colours text and frames."""
    kind = kind or outcome.plots()[0]
    if kind not in outcome.plots():
        raise InputError(f"This {outcome.plan.noun} has no plot '{kind}'. {suggest(kind, outcome.plots())}")
    plotter = _Plotter(outcome, figure, of, units, ink)
    {
        MEASURES: plotter.measures,
        HEAT_MAP: plotter.heat_map,
        HISTOGRAM: plotter.histogram,
        CURVES: plotter.curves,
        PROGRESS: plotter.progress,
        PATH: plotter.path,
    }[kind]()
    for axes in figure.axes:
        axes.tick_params(which="both", colors=ink)
        axes.spines[:].set_color(ink)
        for text in (axes.xaxis.label, axes.yaxis.label, axes.title):
            text.set_color(ink)
    return plotter.shape


@dataclass
class _Plotter:
    outcome: OutcomeTable
    figure: Figure
    of: str | None
    units: Units
    ink: ColorType
    shape: tuple[int, int] = (1, 1)

    def _chosen(self, names: Sequence[str], usual: Sequence[str] = ()) -> list[str]:
        if self.of is None:
            return list(dict.fromkeys(usual or names))
        for name in (self.of, unquoted(self.of)):
            if name in names:
                return [name]
        raise InputError(f"There is no '{self.of}' to plot. {suggest(self.of, names)}")

    def _panels(self, rows: int, columns: int = 1, **sharing: Any) -> Any:
        self.shape = rows, columns
        panels = self.figure.subplots(rows, columns, squeeze=False, **sharing)
        for axes in panels.flat:
            axes.set_facecolor("none")
            axes.set_axisbelow(True)
            axes.grid(color=self.ink, alpha=0.15)
        return panels

    def _unit(self, si: str) -> tuple[str, float]:
        unit, factor = DisplayUnits(self.units).of(si)
        return "" if unit == "1" else unit, factor

    def _label(self, name: str, ending: str = "") -> str:
        unit = self._unit(self.outcome.units[name + ending])[0]
        return literal(name) + f", {unit}" * bool(unit)

    def _column(self, name: str) -> Array:
        return self._unit(self.outcome.units[name])[1] * self.outcome[name]

    def _varying(self) -> list[str]:
        paths = self.outcome.parameters
        return [path for path in paths if len(set(self.outcome[path].tolist())) > 1] or list(paths[:1])

    def _values_text(self, paths: Sequence[str], row: int) -> str:
        outcome, units = self.outcome, DisplayUnits(self.units)
        texts = (format_quantity(outcome[path][row], outcome.units[path], units=units) for path in paths)
        return literal(", ".join(f"{path} = {text}" for path, text in zip(paths, texts, strict=True)))

    def _legend(self, axes: Axes) -> None:
        """One for the figure, below its panels."""
        lines, labels = axes.get_legend_handles_labels()
        if lines:
            columns = max(1, min(4, 90 // (8 + max(map(len, labels)))))
            style = {"fontsize": "small", "frameon": False, "labelcolor": self.ink}
            self.figure.legend(lines, labels, loc="outside lower center", ncols=columns, **style)

    def _colour_bar(self, panels: Any, path: str) -> Any:
        """The colour of each run, by one of its values."""
        values = self._column(path)
        scale = ScalarMappable(Normalize(values.min(), values.max()), COLOURS)
        self.figure.colorbar(scale, ax=panels, label=self._label(path), aspect=20 * self.shape[0])
        return scale.to_rgba(values)

    def _mark_failures(self, axes: Axes, x: Array, y: Array) -> None:
        """At the foot of a panel; at its head, the runs whose value is infinite."""
        for (test, marker, label), height in zip(FAILURE_MARKS, (0.03, 0.97), strict=True):
            if (chosen := test(y)).any():
                heights, transform = np.full(chosen.sum(), height), axes.get_xaxis_transform()
                axes.plot(x[chosen], heights, marker, transform=transform, color="C3", label=label)

    def measures(self) -> None:
        """On a grid of one or two paths, lines. Otherwise each run is a dot, against each path."""
        outcome, paths = self.outcome, self._varying()
        names = self._chosen(
            outcome.measures, outcome.measures[: None if isinstance(outcome.plan, SweepPlan) else 1]
        )
        if isinstance(outcome.plan, SweepPlan) and not outcome.plan.sampled and len(paths) <= 2:
            self._lines(names, *sorted(paths, key=lambda path: -len(set(outcome[path].tolist()))))
            return
        paths = sorted(paths, key=lambda path: -self._correlation(path, names[0]))[:MOST_COLUMNS]
        panels = self._panels(len(names), len(paths), sharex="col", sharey="row")
        for row, name in zip(panels, names, strict=True):
            for axes, path in zip(row, paths, strict=True):
                axes.plot(self._column(path), self._column(name), ".", markersize=4, alpha=0.7)
                self._mark_failures(axes, self._column(path), self._column(name))
                axes.locator_params(axis="x", nbins=4)
                _keep_round_off_flat(axes)
            row[0].set_ylabel(self._label(name))
        for axes, path in zip(panels[-1], paths, strict=True):
            axes.set_xlabel(self._label(path))
        self._legend(max(panels[:, 0], key=lambda axes: len(axes.lines)))

    def _correlation(self, path: str, measure: str) -> float:
        x, y = self.outcome[path], self.outcome[measure]
        x, y = x[np.isfinite(y)], y[np.isfinite(y)]
        return abs(np.corrcoef(x, y)[0, 1]) if len(y) > 1 and np.ptp(x) and np.ptp(y) else 0.0

    def _lines(self, names: list[str], along: str, across: str | None = None) -> None:
        panels, x = self._panels(len(names), sharex=True)[:, 0], self._column(along)
        levels = self._column(across) if across else np.zeros(len(x))
        groups = [np.flatnonzero(levels == level) for level in np.unique(levels)]
        colours = self._colour_bar(panels, across) if across and len(groups) > MOST_NAMED else None
        for axes, name in zip(panels, names, strict=True):
            y = self._column(name)
            for rows in (group[x[group].argsort()] for group in groups):
                style = {"label": self._values_text([across], rows[0])} if across else {}
                style = style if colours is None else {"color": colours[rows[0]]}
                axes.plot(
                    x[rows],
                    y[rows],
                    marker="o",
                    markersize=4 if len(rows) <= 60 else 1.5,
                    linewidth=1.3,
                    **style,
                )
            self._mark_failures(axes, x, y)
            _keep_round_off_flat(axes)
            axes.set_ylabel(self._label(name))
        panels[-1].set_xlabel(self._label(along))
        self._legend(max(panels, key=lambda axes: len(axes.lines)))

    def heat_map(self) -> None:
        names, paths = self._chosen(self.outcome.measures), self._varying()
        (xs, columns), (ys, rows) = (np.unique(self._column(path), return_inverse=True) for path in paths)
        panels = self._panels(len(names), sharex=True)[:, 0]
        for axes, name in zip(panels, names, strict=True):
            grid, values = np.full((len(ys), len(xs)), np.nan), self._column(name)
            grid[rows, columns] = values
            axes.grid(False)
            mesh = axes.pcolormesh(
                xs, ys, np.ma.masked_invalid(grid), shading="nearest", cmap=COLOURS, rasterized=True
            )
            self.figure.colorbar(mesh, ax=axes, label=self._label(name))
            for test, marker, label in FAILURE_MARKS:
                if (chosen := test(values)).any():
                    axes.plot(
                        xs[columns[chosen]], ys[rows[chosen]], marker, color="C3", markersize=4, label=label
                    )
            axes.set_ylabel(self._label(paths[1]))
        panels[-1].set_xlabel(self._label(paths[0]))
        self._legend(max(panels, key=lambda axes: len(axes.lines)))

    def histogram(self) -> None:
        names = self._chosen(self.outcome.measures)
        for axes, name in zip(self._panels(len(names))[:, 0], names, strict=True):
            values = self._column(name)[np.isfinite(self._column(name))]
            words = [f"{len(self.outcome.runs) - len(values)} runs without a finite value"] * (
                len(values) < len(self.outcome.runs)
            )
            if len(values):
                mean, is_flat = values.mean(), np.ptp(values) <= ROUND_OFF * abs(values).max()
                ends = (mean - 0.05 * (abs(mean) or 1), mean + 0.05 * (abs(mean) or 1)) if is_flat else None
                axes.hist(values, min(round(math.sqrt(len(values))), 40) | 1, range=ends, rwidth=0.92)
                axes.axvline(mean, color=self.ink, linewidth=1, linestyle="--")
                deviation = 0.0 if is_flat else values.std(ddof=1)
                words.insert(0, f"mean {mean:.5g}, standard deviation {deviation:.3g}")
            axes.set_title("; ".join(words), fontsize="small")
            axes.locator_params(axis="y", integer=True)
            axes.set(xlabel=self._label(name), ylabel="runs")

    def curves(self) -> None:
        outcome, paths = self.outcome, self._varying()
        rows = [number for number, run in enumerate(outcome.runs) if run.curves]
        assert isinstance(outcome.plan, SweepPlan)
        names = self._chosen([unquoted(curve) for curve in outcome.plan.curves])
        panels, (time_unit, time_factor) = self._panels(len(names), sharex=True)[:, 0], self._unit("s")
        colours = self._colour_bar(panels, paths[0]) if len(rows) > MOST_NAMED else None
        for axes, name in zip(panels, names, strict=True):
            factors = time_factor, self._unit(outcome.units[f"{name}(t)"])[1]
            lines = [
                np.transpose([outcome.runs[row].curves[key] for key in ("time", name)]) * factors
                for row in rows
            ]
            if colours is None:
                for row, line in zip(rows, lines, strict=True):
                    axes.plot(*line.T, linewidth=1.3, label=self._values_text(paths, row))
            else:
                alpha = min(1.0, max(0.2, 40 / len(rows)))
                axes.add_collection(LineCollection(lines, colors=colours[rows], linewidths=0.9, alpha=alpha))
                axes.autoscale_view()
            _keep_round_off_flat(axes)
            axes.margins(x=0.01)
            axes.set_ylabel(self._label(name, "(t)"))
        panels[-1].set_xlabel(f"time, {time_unit}")
        self._legend(panels[0])

    def progress(self) -> None:
        names, steps = (
            self._chosen(self.outcome.measures, self.outcome.measures[:1]),
            self.outcome.improvements(),
        )
        axes, values = self._panels(1)[0, 0], self._column(names[0])
        numbers = np.arange(1.0, len(values) + 1)
        axes.plot(numbers, values, ".", markersize=3, alpha=0.5, label="each run")
        if steps:
            axes.step(
                numbers[[*steps, -1]], values[[*steps, steps[-1]]], where="post", label="the best so far"
            )
        self._mark_failures(axes, numbers, values)
        finite = values[np.isfinite(values)]
        if len(finite) and 0 < 100 * finite.min() < finite.max():
            axes.set_yscale("log")
        axes.set(xlabel="run", ylabel=self._label(names[0]))
        self._legend(axes)

    def path(self) -> None:
        """Seen along the world axis in which the curves extend least."""
        outcome, (unit, factor) = self.outcome, self._unit("m")
        assert isinstance(outcome.plan, SynthesisPlan)
        axes, target = self._panels(1)[0, 0], factor * np.array(outcome.plan.path)
        best = factor * np.array([outcome.runs[outcome.improvements()[-1]].curves[axis] for axis in "xyz"])
        shown = sorted(np.argsort(-np.ptp(best, axis=1), kind="stable")[:2])
        if outcome.runs[0].curves:
            first = factor * np.array([outcome.runs[0].curves[axis] for axis in "xyz"])
            axes.plot(*first[shown], "--", color=self.ink, alpha=0.5, linewidth=1, label="at the start")
        axes.plot(*best[shown], linewidth=1.5, label="the best")
        axes.plot(*target.T[shown], "o", color="C1", markersize=4, markerfacecolor="none", label="the path")
        axes.set_aspect("equal", "datalim")
        axes.set(xlabel=f"{'xyz'[shown[0]]}, {unit}", ylabel=f"{'xyz'[shown[1]]}, {unit}")
        self._legend(axes)
