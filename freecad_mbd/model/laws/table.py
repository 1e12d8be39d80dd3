"""Laws given by a table of values."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...errors import InputError, prefixed
from ...units.tokens import read_unit
from ..parameters import Choice, Number, Record, Several, Text, declare
from .channel_variables import NO_CHANNELS, UnitOf, is_channel, without_quotes
from .expression import Expression, constant, piecewise, variable, wrapped
from .piecewise import Pieces
from .table_curve import BLENDED, REST_TO_REST, fit
from .written_unit import UnitName, factor_to_si

_CYCLES_IN_DEGREES = 360, 720
_LEAST_STEP = 1e-30  # of x; a spline's coefficients are divided by its cube
_CLOSING_ERROR = 1e-9  # of the range of y: round-off in the last value of a cycle


class OptionOrChannel(Choice):
    def clean(self, value: object) -> str:
        if isinstance(value, str) and is_channel(value):
            return without_quotes(Text().clean(value).strip())
        try:
            return super().clean(value)
        except InputError as error:
            raise InputError(f"{error} A channel is written as in crank.position.") from None


@dataclass(frozen=True)
class Table(Record):
    """A curve through the points (x, y)."""

    noun = "table"
    x: tuple[float, ...] = declare(Several(Number()), "The variable's values, increasing.", positional=True)
    y: tuple[float, ...] = declare(Several(Number()), "The law's value at each x.", positional=True)
    of: str = declare(
        OptionOrChannel(("time", "position", "velocity")),
        "The variable that x stands for; for a force also a channel, such as crank.position.",
        "time",
    )
    interpolation: str = declare(
        Choice(("smooth", "spline", "linear", "monotone", REST_TO_REST, BLENDED)),
        "How the points are joined.",
        "smooth",
    )
    outside: str = declare(
        Choice(("hold", "extend", "zero", "repeat")), "What the law does beyond the first and last x.", "hold"
    )
    x_unit: str = declare(UnitName(), "The unit of x; SI and radians if empty.", "")
    y_unit: str = declare(UnitName(), "The unit of y; SI and radians if empty.", "")
    area: float | None = declare(
        Number("m^2", least=0, nonzero=True), "For a force: y is a pressure, which acts on this area.", None
    )

    def check(self) -> None:
        if len(self.x) != len(self.y):
            raise self.error(f"x has {len(self.x)} values and y has {len(self.y)}. Give one y for each x.")
        if len(self.x) < (1 if self.is_keyed and self.outside == "hold" else 2):
            raise self.error("give at least two points.")
        for index in np.flatnonzero(np.diff(self.x) < _LEAST_STEP)[:1]:
            before, after = self.x[index : index + 2]
            raise self.error(f"x must increase, but {after:g} follows {before:g} at point {index + 2}.")
        if self.outside == "repeat" and abs(self.y[-1] - self.y[0]) > _CLOSING_ERROR * np.ptp(self.y):
            raise self.error(
                f"to repeat, it must end on its first value, {self.y[0]:g}, not on {self.y[-1]:g}. "
                "Add the point that closes the cycle."
            )

    @property
    def is_keyed(self) -> bool:
        """Whether its points are the keys of moves, at each of which the jerk jumps."""
        return self.interpolation in (REST_TO_REST, BLENDED)

    def expression(
        self, unit: str | None, variables: Mapping[str, str | None], unit_of: UnitOf | None = None
    ) -> Expression:
        offered = {"time": "s", **variables}
        if unit_of and is_channel(self.of):
            with prefixed(f"is a table of {self.of}:"):
                offered[self.of] = unit_of(self.of)
        if self.of not in offered:
            advice = f" {NO_CHANNELS}" if is_channel(self.of) else ""
            raise InputError(
                f"is a table of {self.of}, but can only depend on {' or '.join(offered)}.{advice}"
            )
        if offered[self.of] == "rad" and not self.x_unit and self.x[-1] - self.x[0] in _CYCLES_IN_DEGREES:
            raise InputError(
                f"is a table of an angle from {self.x[0]:g} to {self.x[-1]:g} with no unit, which would be "
                "radians. Give x the unit deg, or rad."
            )
        x = variable(self.of) / factor_to_si(self.x_unit, offered[self.of], f"values of {self.of}")
        if len(self.x) == 1:
            return constant(self._y_factor(unit) * self.y[0])
        if self.outside == "repeat":
            x = wrapped(x, self.x[-1] - self.x[0], self.x[0])
        return self._y_factor(unit) * piecewise(self._pieces, x)

    def _y_factor(self, unit: str | None) -> float:
        if self.area is not None:
            if unit not in ("N", None):
                raise InputError(
                    f"has an area, so it gives a force, but must be in {unit}. Leave the area out."
                )
            return self.area * factor_to_si(self.y_unit, "Pa", "an area, and values")
        if unit == "N" and read_unit(self.y_unit).fits_exactly(read_unit("Pa")):
            raise InputError(
                f"has values in {self.y_unit}, a pressure. Give the table the area on which it acts."
            )
        return factor_to_si(self.y_unit, unit, "values")

    def check_units(
        self, unit: str | None, variables: Mapping[str, str | None], unit_of: UnitOf | None = None
    ) -> None:
        """Raises what `expression` would, without the cost of fitting a spline."""
        ends = (
            self.replace(x=(self.x[0], self.x[-1]), y=(0, 0), interpolation="linear") if self.x[1:] else self
        )
        ends.expression(unit, variables, unit_of)

    @cached_property
    def _pieces(self) -> Pieces:
        x, y = np.array(self.x), np.array(self.y)
        if self.outside == "repeat":
            y[-1] = y[0]
        inside = fit(x, y, self.interpolation, repeats=self.outside == "repeat")
        if self.outside == "repeat":  # the end pieces reach beyond the cycle, where rounding can put x
            return Pieces(x[:-1], [inside[0], *inside], self.is_keyed)
        before, after = np.zeros((2, inside.shape[1]))
        if self.outside != "zero":
            before[0], after[0] = y[0], y[-1]
        if self.outside == "extend":
            before[1] = inside[0, 1]
            after[1] = np.polynomial.Polynomial(inside[-1]).deriv()(x[-1] - x[-2])
        # The last point belongs to the table: a run that ends on it keeps the table's slope there.
        x[-1] += 2 * abs(np.spacing(x[-1]))
        return Pieces(x, [before, *inside, after], self.is_keyed)

    @classmethod
    def from_csv(
        cls,
        path: str | os.PathLike[str],
        *,
        x: str | int | None = None,
        y: str | int | None = None,
        decimal: str | None = None,
        **options: object,
    ) -> Table:
        """Reads two columns of a text file. The arguments are those of `from_rows`."""
        from .table_file import read_rows  # here, since compiling their patterns would slow every start
        from .table_sheet import Sheet

        with _naming(cls.title_of(os.fspath(path))):
            rows, separator = read_rows(path)
            sheet = Sheet(rows, "line", points_are_decimal=separator in ", ")
            return cls.from_json(sheet.table_parameters(x, y, decimal, options))

    @classmethod
    def from_rows(
        cls,
        rows: Iterable[Sequence[str | float | None]],
        *,
        x: str | int | None = None,
        y: str | int | None = None,
        decimal: str | None = None,
        name: str = "",
        **options: object,
    ) -> Table:
        """Reads two columns of cells, which hold texts or numbers.

        `x` and `y` choose columns by heading, or by number from 1. `decimal` is "." or "," where the
        cells leave it open. `name` is for messages. `options` are the Table's other parameters.
        """
        from .table_sheet import Sheet

        with _naming(cls.title_of(name)):
            sheet = Sheet(enumerate(rows, 1), "row", points_are_decimal=True)
            return cls.from_json(sheet.table_parameters(x, y, decimal, options))


@contextmanager
def _naming(title: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (f"{title}: {str(error).removeprefix('Table: ')}",)
        raise
