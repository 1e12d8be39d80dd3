"""Laws: quantities that vary, given as formulas, tables, moves or Python functions."""

# ruff: noqa: F401

from .expression import Expression, at_most, clamp, constant, less, maximum, minimum, select, variable
from .formula import condition_expression
from .freecad_formula import from_freecad_formula
from .kinds import Condition, ForceLaw, Law, LawKind, as_expression
from .moves import Moves, Segment
from .polynomials import Polynomials
from .table import Table
