"""The names that symbols are shown by, and the formulas that users put in their place."""

from __future__ import annotations

import cmath
import itertools
import math
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress

import sympy as sp
from scipy.optimize import brentq

from ..errors import InputError, suggest
from ..model.laws import Expression, variable
from ..model.laws.formula import Parser
from ..model.laws.functions import FUNCTIONS
from ..model.laws.terms import Term
from ..units.tokens import Token, Tokens
from .law_terms import LAST_DIGITS, TINY, to_sympy, written_size
from .symbol_table import PARAMETER, TIME, SymbolTable

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*")
_RESERVED = re.compile(r".*_d?dot|table[0-9]+|t|time|pi|and|or|not")
AGREEMENT = 1e-6  # relative: a formula that differs more from the model's value gets a warning
LONGEST_NAME = 30
MOST_PARTS = 60  # of a formula
MOST_TERMS = 12  # of a formula, multiplied out


def _transliterated(name: str) -> str:
    """With Greek letters written out."""

    def spell(letter: str) -> str:
        match unicodedata.name(letter, "").replace("LAMDA", "LAMBDA").split():
            case ["GREEK", "SMALL" | "CAPITAL" as size, "LETTER", word]:
                return word.lower() if size == "SMALL" else word.capitalize()
        return letter

    return "".join(map(spell, unicodedata.normalize("NFKC", name.strip())))


def _checked(name: str) -> str:
    if not _NAME.fullmatch(name) or len(name) > LONGEST_NAME:
        raise InputError(
            f"'{name:.40}' cannot be the name of a symbol. Use up to {LONGEST_NAME} Latin or Greek "
            "letters and digits, with _ before a subscript, as in mu_s."
        )
    if _RESERVED.fullmatch(name) or name in FUNCTIONS:
        raise InputError(f"The name '{name}' is kept for time, a rate or a function. Choose another.")
    return name


class _SymbolTokens(Tokens):
    """Here m is a mass and not a metre, and factors may stand side by side."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        items = [
            token._replace(text=_transliterated(token.text)) if token.kind == "name" else token
            for token in self.items
        ]
        self.items = items[:1]
        for before, token in itertools.pairwise(items):
            has_ended = before.kind == "number" or before.text == ")" or _is_symbol(before)
            if has_ended and (token.kind == "name" or token.text == "("):
                self.items.append(Token("symbol", "*", token.place))
            self.items.append(token)

    def at_unit(self, ahead: int = 0) -> bool:
        return False


def _is_symbol(token: Token) -> bool:
    return token.kind == "name" and token.text not in FUNCTIONS


def _parse(text: str) -> Expression:
    parser = Parser(text, {})
    parser.tokens = _SymbolTokens(text)
    parser.names = {t.text: Term(variable(t.text)) for t in parser.tokens.items if _is_symbol(t)}
    law = parser.parse().expression
    if written_size(law) > MOST_PARTS:
        raise InputError("is too long. Give a part of it a symbol of its own.")
    if any(node.operation == "power" and abs(node.operands[1].value or 0) > 9 for node in law.nodes()):
        raise InputError("has a power above 9. Give that part a symbol of its own.")
    return law


def _term_count(formula: sp.Expr) -> float:
    if formula.is_Pow and formula.exp.is_Rational:
        return min(_term_count(formula.base), 99) ** min(abs(float(formula.exp)), 99)
    counts = [_term_count(part) for part in formula.args]
    return sum(counts) if formula.is_Add else math.prod(counts)


class Naming:
    """`names` maps keys to shown names. `formulas` maps keys to expressions in the symbols that remain."""

    def __init__(
        self,
        table: SymbolTable,
        rename: Mapping[str, str] | None,
        substitute: Mapping[str, str | float] | None,
        lenient: bool = False,
    ) -> None:
        self.table, self.warnings, self._lenient = table, list[str](), lenient
        self.skipped: dict[str, str] = {}  # the names that the equations lack, each with the complaint
        self._short = table.short_names()
        self.names = dict(self._short)
        self._rename(
            {key: _checked(_transliterated(new)) for key, new in self._by_key(rename, "rename").items()}
        )
        self.texts = self._by_key(substitute, "substitute")
        self.new: dict[str, float | None] = {}  # the symbols that the formulas bring in, with their values
        self.formulas = self._resolve({key: self._law(key, text) for key, text in self.texts.items()})
        self._find_values()

    def _find(self, name: str) -> str | None:
        shown = {shown: key for key, shown in self.names.items()}
        return shown.get(name) or (name if name in self.names else None)

    def _by_key(self, given: Mapping[str, object] | None, noun: str) -> dict[str, str]:
        if given is not None and not isinstance(given, Mapping):
            raise InputError(f"'{noun}' must map the names of symbols to texts, not be {given!r:.40}.")
        found = {}
        for name, text in (given or {}).items():
            try:
                found[self._key(_transliterated(str(name)))] = str(text)
            except InputError as error:
                if not self._lenient:
                    raise
                self.skipped[name] = str(error)
        return found

    def _key(self, name: str) -> str:
        if key := self._find(name) or next(
            (key for key, short in self._short.items() if short == name), None
        ):
            return key
        similar = [shown for key, shown in self.names.items() if self.table.symbols[key].letter == name]
        advice = suggest("", similar) if similar else suggest(name, self.names.values())
        raise InputError(f"The equations have no symbol '{name:.40}'. {advice}")

    def _rename(self, renamed: dict[str, str]) -> None:
        # A bare letter gives way to the user's name.
        self.names = {
            key: key if name in renamed.values() else name for key, name in self.names.items()
        } | renamed
        for key, name in renamed.items():
            for other in (other for other, same in self.names.items() if same == name and other != key):
                raise InputError(
                    f"'{key}' and '{other}' would both be named '{name}'. Choose another name, or, if "
                    f"they are equal, substitute {name} for both."
                )

    def _law(self, key: str, text: str) -> Expression:
        name, symbol = self.names[key], self.table.symbols[key]
        if symbol.role != PARAMETER:
            raise InputError(f"'{name}' ({symbol.meaning}) varies. Only a constant can be substituted.")
        try:
            law = _parse(text)
        except InputError as error:
            raise InputError(f"The formula for '{name}' {error}") from None
        if name in law.variables:  # as in R = R + r, where the R on the right is a new one
            self.names[key] = key
        return law

    def _resolve(self, laws: dict[str, Expression]) -> dict[str, sp.Expr]:
        formulas: dict[str, sp.Expr] = {}

        def meaning(name: str, waiting: tuple[str, ...]) -> sp.Expr:
            key = self._find(name)
            if name == "pi":
                return sp.pi
            if name == "time" or (key and self.table.symbols[key].role != PARAMETER):
                name = TIME if name == "time" else name
                raise InputError(
                    f"The formula for '{self.names[waiting[-1]]}' uses '{name}', which varies. Use constants."
                )
            if key is None:
                self.new[_checked(name)] = None
            return formula(key, waiting) if key in laws else sp.Symbol(self.names[key] if key else name)

        def formula(key: str, waiting: tuple[str, ...]) -> sp.Expr:
            if key in waiting:
                raise InputError(
                    f"The formula for '{self.names[key]}' leads back to itself. Use a new name in it."
                )
            if key not in formulas:
                variables = {name: meaning(name, (*waiting, key)) for name in sorted(laws[key].variables)}
                found = formulas[key] = to_sympy(laws[key], variables, [])
                if _term_count(found) > MOST_TERMS or sp.count_ops(found) > MOST_PARTS:
                    raise InputError(
                        f"The formula for '{self.names[key]}' is too long. Give a part of it a new name."
                    )
                if found.has(sp.zoo, sp.nan, sp.I):
                    raise InputError(
                        f"The formula for '{self.names[key]}' has no real value. Check what it divides by."
                    )
            return formulas[key]

        return {key: formula(key, ()) for key in laws}

    @property
    def values(self) -> dict[sp.Symbol, float]:
        """Of the constants that remain, where they are known."""
        symbols = self.table.symbols
        kept = [key for key in self.names if symbols[key].role == PARAMETER and key not in self.formulas]
        values = {self.names[key]: self.table.values[key] for key in kept} | self.new
        return {sp.Symbol(name): value for name, value in values.items() if value is not None}

    def _find_values(self) -> None:
        """A new symbol gets the value that makes its simplest formula true."""
        ordered = sorted(self.formulas, key=lambda key: sp.count_ops(self.formulas[key]))
        for key in ordered * len(self.new):
            formula = self.formulas[key].xreplace({s: sp.Float(x) for s, x in self.values.items()})
            if len(unknown := formula.free_symbols) == 1:
                symbol = unknown.pop()
                self.new[symbol.name] = _root(formula, symbol, self.table.values[key])
        for key in ordered:
            value, own = number(self.formulas[key], self.values), self.table.values[key]
            if value is not None and abs(value - own) > AGREEMENT * abs(own):
                self.warnings.append(
                    f"{self.names[key]} = {self.texts[key].strip()} gives {value:.6g}, but the model has "
                    f"{own:.6g} {self.table.symbols[key].unit}".rstrip()
                    + ". The equations follow the formula."
                )


def number(expression: sp.Expr, values: Mapping[sp.Symbol, float]) -> float | None:
    with suppress(TypeError, ValueError, OverflowError):
        value = complex(expression.xreplace({symbol: sp.Float(x) for symbol, x in values.items()}))
        return value.real if cmath.isfinite(value) and not value.imag else None
    return None


def _root(formula: sp.Expr, symbol: sp.Symbol, wanted: float) -> float | None:
    """The least positive value of a symbol for which a formula is `wanted`, or else a negative one."""

    def miss(x: float) -> float:
        value = number(formula, {symbol: x})
        return math.nan if value is None else value - wanted

    grid = [0.0, *(10 ** (k / 4) for k in range(-48, 49))]
    for sign in (1, -1):
        for (a, miss_a), (b, miss_b) in itertools.pairwise((sign * x, miss(sign * x)) for x in grid):
            if miss_a * miss_b <= 0:
                with suppress(ValueError, RuntimeError):
                    return float(brentq(miss, a, b, xtol=TINY, rtol=LAST_DIGITS))
    return None
