"""Equations as people read them: lines, sections, and the table of symbols."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import sympy as sp

from ..errors import suggest
from .naming import Naming, number
from .poisson_series import Series
from .printers import ACCELERATION, CONSTANT, LOAD, VARIABLE, DisplaySymbol, EquationPrinter
from .printers import RATE as FIRST_RATE
from .symbol_table import COORDINATE, DEFINED, PARAMETER, RATE, UNKNOWN, Symbol
from .to_sympy import SympyConverter

TEXT_WIDTH = 96
ENERGIES = ("T", "V")
SYMBOL_COLUMNS = ("key", "name", "latex", "meaning", "value", "unit", "element", "role", "formula")
SymbolRow = dict[str, Any]  # a row of the table of symbols, by SYMBOL_COLUMNS


@dataclass(frozen=True)
class Line:
    """One equation or condition. `lines` and `text_lines` are it in pieces that fit a page."""

    label: str
    relation: sp.Basic = field(repr=False)
    text_lines: list[str] = field(repr=False)
    lines: list[str] = field(repr=False)
    unknowns: list[str] = field(repr=False)  # the names of the unknown loads in it
    keys: frozenset[str] = field(repr=False)

    @property
    def text(self) -> str:
        return " ".join(self.text_lines)

    @property
    def latex(self) -> str:
        return " ".join(self.lines)

    def to_json(self) -> dict[str, Any]:
        return {"label": self.label, "text": self.text, "latex": self.latex, "lines": self.lines}


@dataclass(frozen=True)
class Section:
    """Indexing by a label gives that line as a SymPy relation."""

    title: str
    note: str
    equations: list[Line]

    def __getitem__(self, label: str) -> sp.Basic:
        for line in self.equations:
            if line.label == label:
                return line.relation
        raise KeyError(
            f"'{self.title}' has no '{label}'. {suggest(label, (x.label for x in self.equations))}"
        )

    def to_json(self) -> dict[str, Any]:
        return {"title": self.title, "note": self.note, "equations": [x.to_json() for x in self.equations]}


def _place_in_term(unit: str) -> int:
    """The rank of a constant among the factors of a term, by its unit, to give the order mu m g L."""
    return 0 if not unit else 1 if unit.startswith("kg") else 2 if "N" in unit else 3 if "s" in unit else 4


class EquationWriter:
    def __init__(self, naming: Naming, poll: Callable[[], None]) -> None:
        self.naming, self.table = naming, naming.table
        self.convert = SympyConverter(naming, poll)
        self.letters = {sp.Symbol(name): DisplaySymbol(name, 0, LOAD, ()) for name in ENERGIES}
        self._printers = [EquationPrinter(self.letters, is_latex, poll) for is_latex in (False, True)]
        self._register_symbols()

    def _register_symbols(self) -> None:
        for i, (key, symbol) in enumerate(self.table.symbols.items()):
            base = key.rstrip("'")
            dots, is_sign = len(key) - len(base), symbol.role == UNKNOWN and symbol.letter == "s"
            kind = {PARAMETER: CONSTANT, UNKNOWN: CONSTANT if is_sign else LOAD}.get(symbol.role, VARIABLE)
            kind = FIRST_RATE if symbol.letter == "Omega" else (kind, FIRST_RATE, ACCELERATION)[dots]
            rank = (_place_in_term(symbol.unit) if kind == CONSTANT else 0, i)
            self.letters[sp.Symbol(self.convert.name(key))] = DisplaySymbol(
                self.convert.name(base), dots, kind, rank
            )
        for i, name in enumerate(self.naming.new):
            unit = self._unit_of_new(name)
            self.letters[sp.Symbol(name)] = DisplaySymbol(
                name, 0, CONSTANT, (_place_in_term("m" if unit is None else unit), -i)
            )

    def _unit_of_new(self, name: str) -> str | None:
        """The unit of a user's new symbol, if it stands alone as a term of a substituted formula."""
        for key, formula in self.naming.formulas.items():
            if any(term.as_coeff_Mul()[1] == sp.Symbol(name) for term in sp.Add.make_args(formula)):
                return self.table.symbols[key].unit
        return None

    def label(self, key: str) -> str:
        return self.letters[sp.Symbol(self.convert.name(key))].text

    def line(
        self, label: str, left: Series | sp.Expr, right: Series | sp.Expr, relate: type[sp.Rel] = sp.Eq
    ) -> Line:
        """One printed relation. Its `keys` are those of all symbols converted since the last line."""
        sides = (self.convert(side) if isinstance(side, Series) else side for side in (left, right))
        relation = relate(*sides, evaluate=False)
        keys, self.convert.used = frozenset(self.convert.used), set()
        self._register_symbols()
        text, latex = self._printers
        loads = [key for key, symbol in self.table.symbols.items() if key in keys and symbol.role == UNKNOWN]
        text_lines, lines = text.lines(relation, TEXT_WIDTH), latex.lines(relation)
        return Line(label, relation, text_lines, lines, list(map(self.label, loads)), keys)

    def needed(self, lines: Iterable[Line]) -> list[str]:
        return self.table.with_dependencies({key for line in lines for key in line.keys})

    def definitions(self, lines: Iterable[Line]) -> list[Line]:
        keys = [key for key in self.needed(lines) if self.table.symbols[key].is_given]
        return [self.line(self.label(k), self.convert.symbol(k), self.convert.definition(k)) for k in keys]

    def symbols(self, lines: Iterable[Line]) -> list[SymbolRow]:
        naming, keys = self.naming, set(self.needed(lines))
        brought = {
            symbol.name for key in keys & set(naming.formulas) for symbol in naming.formulas[key].free_symbols
        }
        keys |= {key for key, name in naming.names.items() if name in brought} | set(naming.formulas)
        rows = [
            self._row(symbol, self.convert.name(key), self._value(symbol), naming.texts.get(key, ""))
            for key, symbol in self.table.symbols.items()
            if key in keys and symbol.role != RATE
        ]
        for name, value in naming.new.items():
            if owners := [key for key, formula in naming.formulas.items() if formula.has(sp.Symbol(name))]:
                meaning, unit = f"from the formula for {naming.names[owners[0]]}", self._unit_of_new(name)
                rows.append(self._row(Symbol(name, name, PARAMETER, meaning, unit or "", ""), name, value))
        return sorted(rows, key=lambda row: (COORDINATE, PARAMETER, DEFINED, UNKNOWN).index(row["role"]))

    def _value(self, symbol: Symbol) -> float | None:
        """The value at the start, in SI units. None for an unknown, and for a law that is undefined there."""
        formula = self.naming.formulas.get(symbol.key)
        if formula is not None and (value := number(formula, self.naming.values)) is not None:
            return value
        value = self.table.values[symbol.key]
        return None if symbol.role == UNKNOWN or math.isnan(value) else value

    def _row(self, symbol: Symbol, name: str, value: float | None, formula: str = "") -> SymbolRow:
        latex = self.letters[sp.Symbol(name)].latex
        fields = symbol.meaning, value, symbol.unit, symbol.element, symbol.role
        return dict(zip(SYMBOL_COLUMNS, (symbol.key, name, latex, *fields, formula.strip()), strict=True))
