"""Equations as people read them: lines, sections, and the table of symbols."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import sympy as sp

from ..errors import suggest
from .naming import Naming, number
from .poisson_series import Series
from .printers import ACCELERATION, CONSTANT, LOAD, VARIABLE, Letter, Typesetter
from .printers import RATE as FIRST_RATE
from .symbol_table import COORDINATE, DEFINED, PARAMETER, RATE, UNKNOWN
from .to_sympy import Translator

TEXT_WIDTH = 96
ENERGIES = ("T", "V")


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
    """As in mu m g L."""
    return 0 if not unit else 1 if unit.startswith("kg") else 2 if "N" in unit else 3 if "s" in unit else 4


class Writer:
    def __init__(self, naming: Naming, heartbeat: Callable[[], None]) -> None:
        self.naming, self.table = naming, naming.table
        self.translate = Translator(naming, heartbeat)
        self.letters = {sp.Symbol(name): Letter(name, 0, LOAD, ()) for name in ENERGIES}
        self._typesetters = [Typesetter(self.letters, is_latex, heartbeat) for is_latex in (False, True)]
        self._learn_letters()

    def _learn_letters(self) -> None:
        for i, (key, symbol) in enumerate(self.table.symbols.items()):
            base = key.rstrip("'")
            dots, is_sign = len(key) - len(base), symbol.role == UNKNOWN and symbol.letter == "s"
            kind = {PARAMETER: CONSTANT, UNKNOWN: CONSTANT if is_sign else LOAD}.get(symbol.role, VARIABLE)
            kind = FIRST_RATE if symbol.letter == "Omega" else (kind, FIRST_RATE, ACCELERATION)[dots]
            rank = (_place_in_term(symbol.unit) if kind == CONSTANT else 0, i)
            self.letters[sp.Symbol(self.translate.name(key))] = Letter(
                self.translate.name(base), dots, kind, rank
            )
        for i, name in enumerate(self.naming.new):
            unit = self._unit_of_new(name)
            self.letters[sp.Symbol(name)] = Letter(
                name, 0, CONSTANT, (_place_in_term("m" if unit is None else unit), -i)
            )

    def _unit_of_new(self, name: str) -> str | None:
        """That of a symbol whose formula is a sum in which it stands alone."""
        for key, formula in self.naming.formulas.items():
            if any(term.as_coeff_Mul()[1] == sp.Symbol(name) for term in sp.Add.make_args(formula)):
                return self.table.symbols[key].unit
        return None

    def label(self, key: str) -> str:
        return self.letters[sp.Symbol(self.translate.name(key))].text

    def line(self, label: str, left: Series | sp.Expr, right: Series | sp.Expr, relate: Any = sp.Eq) -> Line:
        """It has the keys of all that was translated since the last line."""
        sides = (self.translate(side) if isinstance(side, Series) else side for side in (left, right))
        relation = relate(*sides, evaluate=False)
        keys, self.translate.used = frozenset(self.translate.used), set()
        self._learn_letters()
        text, latex = self._typesetters
        loads = [key for key, symbol in self.table.symbols.items() if key in keys and symbol.role == UNKNOWN]
        text_lines, lines = text.lines(relation, TEXT_WIDTH), latex.lines(relation)
        return Line(label, relation, text_lines, lines, list(map(self.label, loads)), keys)

    def needed(self, lines: Iterable[Line]) -> list[str]:
        return self.table.with_needs({key for line in lines for key in line.keys})

    def definitions(self, lines: Iterable[Line]) -> list[Line]:
        keys = [key for key in self.needed(lines) if self.table.symbols[key].is_given]
        return [
            self.line(self.label(k), self.translate.symbol(k), self.translate.definition(k)) for k in keys
        ]

    def symbols(self, lines: Iterable[Line]) -> list[dict[str, Any]]:
        naming, keys = self.naming, set(self.needed(lines))
        brought = {
            symbol.name for key in keys & set(naming.formulas) for symbol in naming.formulas[key].free_symbols
        }
        keys |= {key for key, name in naming.names.items() if name in brought} | set(naming.formulas)
        rows = [
            self._row(key)
            for key, symbol in self.table.symbols.items()
            if key in keys and symbol.role != RATE
        ]
        for name, value in naming.new.items():
            if owners := [key for key, formula in naming.formulas.items() if formula.has(sp.Symbol(name))]:
                where = naming.names[owners[0]]
                row: dict[str, Any] = {
                    "key": name,
                    "name": name,
                    "latex": self.letters[sp.Symbol(name)].latex,
                }
                row |= {
                    "meaning": f"from the formula for {where}",
                    "value": value,
                    "unit": self._unit_of_new(name) or "",
                }
                rows.append(row | {"element": "", "role": PARAMETER, "formula": ""})
        return sorted(rows, key=lambda row: (COORDINATE, PARAMETER, DEFINED, UNKNOWN).index(row["role"]))

    def _row(self, key: str) -> dict[str, Any]:
        symbol, name, naming = self.table.symbols[key], self.translate.name(key), self.naming
        value = None if symbol.role == UNKNOWN else self.table.values[key]
        if key in naming.formulas and (own := number(naming.formulas[key], naming.values)) is not None:
            value = own
        return {
            "key": key,
            "name": name,
            "latex": self.letters[sp.Symbol(name)].latex,
            "meaning": symbol.meaning,
            "value": value if value == value else None,  # a law may be undefined at the start
            "unit": symbol.unit,
            "element": symbol.element,
            "role": symbol.role,
            "formula": naming.texts.get(key, "").strip(),
        }
