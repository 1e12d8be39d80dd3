"""Laws and conditions as parameters of a Record."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real

from ...errors import InputError
from ..parameters import Kind, Nested, Number, Record
from .channel_variables import UnitOf, require_motion
from .expression import Expression, constant
from .formula import formula_expression, read_condition
from .moves import Moves
from .polynomials import Polynomials
from .python_law import PythonLaw
from .table import Table

Law = float | str | Table | Moves | Polynomials | Callable[..., float]


def as_expression(
    law: Law,
    unit: str | None,
    variables: Mapping[str, str | None] | None = None,
    unit_of: UnitOf | None = None,
) -> Expression:
    """A law for a quantity in `unit`. `variables` gives the unit of each variable besides time.

    With `unit_of`, it may read channels too. A unit of None fits anything. An InputError holds the end of a
    sentence about the law.
    """
    variables = variables or {}
    if isinstance(law, str):
        return formula_expression(law, unit, variables, unit_of)
    if isinstance(law, Table):
        return law.expression(unit, variables, unit_of)
    if isinstance(law, Moves | Polynomials):
        return law.expression(unit)
    if callable(law):
        python_law = PythonLaw(law)
        if python_law.count > 1 and "position" not in variables:
            raise InputError("can only depend on time. Give a function f(t).")
        return python_law.expression()
    return constant(Number(unit or "").clean(law))


@dataclass(frozen=True)
class LawKind(Kind):
    """`unit` is None where it depends on the use. `variables` are names, or map names to units."""

    unit: str | None = None
    variables: tuple[str, ...] | Mapping[str, str | None] = ()

    @property
    def variable_units(self) -> Mapping[str, str | None]:
        return self.variables if isinstance(self.variables, Mapping) else dict.fromkeys(self.variables)

    @property
    def unit_of(self) -> UnitOf | None:
        """For `as_expression`, where the model is not known."""
        return None

    def clean(self, value: object) -> Law:
        if isinstance(value, Mapping) and "coefficients" in value:
            value = Nested(Polynomials).clean(value)
        if isinstance(value, Mapping):
            if not {"segments", "x", "y"} & set(value):
                raise InputError("must have the keys 'x' and 'y' of a table, or the key 'segments' of moves.")
            value = Nested(Moves if "segments" in value else Table).clean(value)
        if isinstance(value, Real):
            return Number(self.unit or "").clean(value)
        if not (isinstance(value, str | Table | Moves | Polynomials) or callable(value)):
            raise InputError(f"must be a number, a formula, a table or moves, not {value!r:.60}.")
        if isinstance(value, Table):
            value.check_units(self.unit, self.variable_units, self.unit_of)
        else:
            as_expression(value, self.unit, self.variable_units, self.unit_of)
        return value

    def to_json(self, value: Law) -> object:
        if callable(value):
            raise InputError("is a Python function, which cannot be saved. Write it as a formula or a table.")
        return value.to_json() if isinstance(value, Record) else value


class ForceLaw(LawKind):
    """It may also read channels of position and velocity."""

    @property
    def unit_of(self) -> UnitOf:
        return require_motion


@dataclass(frozen=True)
class Condition(Kind):
    """A time in seconds, or a text that compares time and channels. A text such as "2 s" becomes a time."""

    def clean(self, value: object) -> float | str:
        if not isinstance(value, str):
            return Number("s", least=0).clean(value)
        condition = read_condition(value, lambda name: None)
        return value if isinstance(condition, Expression) else condition
