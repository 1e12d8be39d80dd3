"""The stress and the deflection over a run at one point of a flexible body."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError, quoted, suggest
from ..files import PathLike
from ..model.parameters import Point
from ..model.volume_mesh import COLUMNS, ROWS
from ..units.formatting import CAD_UNITS, DisplayUnits, format_point, format_quantity
from .between_samples import crests
from .channel_names import Channels, Quantities
from .summary import Peak, Table
from .text_report import table_lines
from .trajectory import Trajectory

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Run = TypeVar("Run", bound=Trajectory)


def flexible_name(names: list[str], body: str | None) -> str:
    """Which of the flexible bodies is meant. None stands for the only one."""
    if not names:
        raise InputError("No body is flexible, so there is no stress. Make a part flexible, and run again.")
    if body is None and len(names) > 1:
        raise InputError(f"{quoted(names)} are flexible. Name one of them.")
    if body is not None and body not in names:
        raise InputError(f"'{body}' is not a flexible body. {suggest(str(body), names)}")
    return names[0] if body is None else body


class PointStress(Generic[Run]):
    """`history` has the channels, in axes that are the world's at time zero and turn with the body.

    Its rows are the run's samples, and the crests that lie between them.
    """

    def __init__(self, result: Run, body: str | None, point: ArrayLike | None) -> None:
        self.body = flexible_name(list(result.flexible) if result.has_stress else [], body)
        own = result.flexible[self.body]
        place = own.peaks["stress"].point if point is None else point
        times, coordinates, is_sample = own.instants(result.time)
        own = replace(own, coordinates=coordinates, between=None)
        stress, tensors, shifts = own.stress_at(place), own.stress_tensor_at(place), own.deflection_at(place)
        self.point, self.range = Point().clean(place), own.stress_range(place)
        self.peak = Peak(float(stress.max()), float(times[stress.argmax()]))
        least, _, greatest = np.linalg.eigvalsh(tensors).T
        columns = {
            ("stress", "Pa"): stress,
            ("stress.principal", "Pa"): np.where(greatest >= -least, greatest, least),
            **{
                (f"stress.{'xyz'[i]}{'xyz'[j]}", "Pa"): tensors[:, i, j]
                for i, j in zip(ROWS, COLUMNS, strict=True)
            },
            ("deflection", "m"): np.linalg.norm(shifts, axis=1),
            **{(f"deflection.{axis}", "m"): shifts[:, i] for i, axis in enumerate("xyz")},
        }
        channels = Channels()
        channels.add("point", [(0, Quantities(columns))])
        table, title = np.column_stack(list(columns.values())), f"{self.body} at {format_point(self.point)}"
        sizes = np.column_stack([stress, least, greatest, columns["deflection", "m"]])
        shown = crests(sizes, is_sample)
        self.history: Run = type(result)(
            title, result.analysis, times[shown], table[shown], channels, {}, message=result.message
        )
        self.plotted = ["point.stress", "point.stress.principal"]

    def table(self, units: DisplayUnits = CAD_UNITS) -> Table:
        def row(title: str, channel: str, sign: int = 1) -> list[str]:
            values, unit = self.history[channel], self.history.unit(channel)
            sample = (sign * values).argmax()
            return [
                title,
                format_quantity(values[sample], unit, units=units),
                f"{self.history.time[sample]:.5g}",
            ]

        rows = [
            ["Stress range", format_quantity(self.range, "Pa", units=units), ""],
            row("Peak von Mises stress", "point.stress"),
            row("Greatest principal stress", "point.stress.principal"),
            row("Least principal stress", "point.stress.principal", -1),
            row("Peak deflection", "point.deflection"),
        ]
        return f"{self.body} at {format_point(self.point, units=units)}", ["Quantity", "Value", "At, s"], rows

    def plot(self, path: PathLike | None = None, *, units: Mapping[str, str] | None = None) -> Figure:
        """Von Mises's stress, and the principal stress of the greatest size; saved if a path is given."""
        from .plots import Plot, save_figure

        figure = Plot(self.history, self.plotted, units=DisplayUnits(units)).figure()
        if path is not None:
            save_figure(figure, path)
        return figure

    def __str__(self) -> str:
        return "\n".join(table_lines([self.table()])[1:])
