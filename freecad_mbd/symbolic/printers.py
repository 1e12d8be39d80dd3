"""Prints SymPy expressions as textbooks do, in plain text or in LaTeX that matplotlib's mathtext also reads.

SymPy's own printers sort terms and factors by name, and cannot break lines. Here terms are ordered and
collected by acceleration, velocity and load, and an expression becomes a list of pieces, between which a line
may break.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import sympy as sp

from .latex import latex_number

LINE_WIDTH = 74
BRACKET_WIDTH = 54  # what is no wider is never broken
_SMALL = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi rho sigma tau upsilon"
GREEK = {*f"{_SMALL} phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega".split()}
_RELATIONS = {"==": ("=", "="), "<=": ("<=", r"\leq"), ">=": (">=", r"\geq"), "!=": ("!=", r"\neq")}
_LATEX_FUNCTIONS = {"asin": "arcsin", "acos": "arccos", "atan": "arctan", "log": "ln"}
_LATEX_FUNCTIONS |= {
    name: name for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "exp", "min", "max")
}
# The order of the factors of a term. Terms are grouped by those from LOAD to ACCELERATION.
CONSTANT, VARIABLE, LOAD, RATE, ACCELERATION, FUNCTION = range(6)

Pieces = list[str]
Factors = dict[sp.Expr, sp.Expr]  # bases and their exponents


class DisplaySymbol(NamedTuple):
    name: str
    dots: int
    kind: int
    rank: tuple[int, ...]

    @property
    def text(self) -> str:
        return self.name + "'" * self.dots

    @property
    def latex(self) -> str:
        head, *below = self.name.split("_")
        if match := re.fullmatch(r"([A-Za-z]+)([0-9]+)", head):
            head, below = match[1], [match[2], *below]
        head = ("{}", r"\dot{{{}}}", r"\ddot{{{}}}")[self.dots].format(_word(head))
        return f"{head}_{{{','.join(map(_word, below))}}}" if below else head


def _word(word: str) -> str:
    return (
        f"\\{word}" if word in GREEK else word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}"
    )


@lru_cache(maxsize=4096)
def latex_width(latex: str) -> float:
    """The approximate width of typeset LaTeX, in letters."""
    latex = re.sub(r"\\(left|right|mathrm|operatorname|d?dot|frac|,)", "", latex)
    latex = re.sub(r"\\([A-Za-z]+)", lambda match: "o" if match[1] in GREEK else match[1], latex)
    small = sum(len(re.sub("[{}]", "", part)) for part in re.findall(r"[_^]\{(?:[^{}]|\{[^{}]*\})*\}", latex))
    signs = sum(map(latex.count, "+-="))
    return len(re.sub(r"[{}_^ ]", "", latex)) - 0.25 * small + 1.5 * signs + 0.2 * latex.count(" ")


def _joined(parts: Iterable[Pieces], glue: str) -> Pieces:
    pieces: Pieces = []
    for part in parts:
        pieces[-1:] = [glue.join(pieces[-1:] + part[:1]), *part[1:]]
    return pieces


class EquationPrinter:
    def __init__(
        self, letters: Mapping[sp.Symbol, DisplaySymbol], is_latex: bool, poll: Callable[[], None]
    ) -> None:
        self.letters, self.is_latex = letters, is_latex
        self._space = r"\," if is_latex else " "
        self._poll, self._power, self._split = poll, cache(self._raised), cache(self._factors)
        self._ranks: dict[sp.Expr, tuple[int, tuple[int, ...], str]] = {}

    def width(self, pieces: Pieces) -> float:
        return sum(map(latex_width if self.is_latex else len, pieces))

    def lines(self, relation: sp.Basic, most: float = LINE_WIDTH) -> list[str]:
        """A long right side starts a line of its own, unless the left one is short."""
        left, right = self._sides(relation)
        if self.width(left) < 16:
            return self._filled(_joined([left, right], " "), most)
        if len(whole := self._filled(left + right, most)) > 1 and len(self._filled(right, most - 4)) > 1:
            return self._filled(left, most) + self._filled(right, most - 4)
        return whole if len(whole) == 1 else self._filled([*left, " ".join(right)], most)

    def _filled(self, pieces: Pieces, most: float) -> list[str]:
        lines, remaining = list[str](), 0.0
        for piece in pieces:
            width = self.width([piece])
            if lines and width <= remaining:
                lines[-1] += f" {piece}"
            else:
                remaining = most - 4 * bool(lines)
                lines.append(piece)
            remaining -= width + (not self.is_latex)
        return lines

    def _sides(self, relation: sp.Basic) -> tuple[Pieces, Pieces]:
        sign = _RELATIONS.get(relation.rel_op, (relation.rel_op,) * 2)[self.is_latex]
        return self.sum(relation.lhs), _joined([[sign], self.sum(relation.rhs)], " ")

    def _rank(self, base: sp.Expr) -> tuple[int, tuple[int, ...], str]:
        if base not in self._ranks:
            letters = [self.letters[symbol] for symbol in base.free_symbols]
            if base.is_Symbol:
                self._ranks[base] = letters[0].kind, letters[0].rank, ""
            else:
                kind = FUNCTION if base.is_Function or any(x.kind for x in letters) else CONSTANT
                ranks = sorted((x.kind == CONSTANT, *x.rank) for x in letters)
                self._ranks[base] = (
                    kind,
                    (9, *ranks[0]) if ranks else (),
                    str(int(base.func != sp.sin)) + str(base),
                )
        return self._ranks[base]

    def _factors(self, term: sp.Expr) -> tuple[sp.Expr, Factors]:
        number, rest = term.as_coeff_Mul()
        factors: Factors = {}
        for factor in () if rest == 1 else sp.Mul.make_args(rest):
            base, exponent = factor.args if factor.is_Pow else (factor, sp.Integer(1))
            if base.func in (sp.sin, sp.cos) and exponent.is_Integer and self._leads_with_minus(base.args[0]):
                number *= (-1) ** exponent if base.func == sp.sin else 1
                base = base.func(-base.args[0], evaluate=False)
            factors[base] = exponent
        return number, factors

    def _leads_with_minus(self, angle: sp.Expr) -> bool:
        return angle.is_Add and bool(min(map(self._split, angle.args), key=self._order)[0] < 0)

    def _order(self, term: tuple[sp.Expr, Factors]) -> tuple[object, ...]:
        """Accelerations first, then rates, loads, what varies, and constants."""
        ranks = [
            (*self._rank(base), exponent.is_Integer and int(exponent)) for base, exponent in term[1].items()
        ]
        moving = sorted((-kind, *rest) for kind, *rest in ranks if LOAD <= kind <= ACCELERATION)
        varying = sorted(rank for rank in ranks if rank[0] in (VARIABLE, FUNCTION))
        return (
            not moving,
            moving[:1] and moving[0][0],
            len(moving),
            moving,
            not varying,
            varying,
            len(ranks),
            sorted(ranks),
        )

    def sum(self, expression: sp.Expr, is_inner: bool = False) -> Pieces:
        return self._terms([self._split(term) for term in sp.Add.make_args(expression)], is_inner)

    def _terms(self, terms: Sequence[tuple[sp.Expr, Factors]], is_inner: bool = False) -> Pieces:
        groups: dict[object, list[tuple[sp.Expr, Factors]]] = {}
        for i, term in enumerate(sorted(terms, key=self._order)):
            kinds = {base: self._rank(base)[0] for base in term[1]}
            key = [(base, n) for base, n in term[1].items() if LOAD <= kinds[base] <= ACCELERATION]
            key = key or [(base, n) for base, n in term[1].items() if kinds[base] != CONSTANT]
            groups.setdefault(frozenset(key) or i, []).append(term)
        ordered = list(groups.values())
        if is_inner:  # as in a + b cos(x)
            ordered.sort(key=lambda group: any(self._rank(base)[0] for base in group[0][1]))
        signed = [self._group(group) for group in ordered]
        if signed[0][0] and len(signed) <= 3:
            signed.sort(key=lambda item: item[0])
        pieces: Pieces = []
        for is_negative, product in signed:
            sign = ("- " if is_negative else "+ ") if pieces else "-" * is_negative
            pieces += _joined([[sign], product], "")
        return pieces

    def _group(self, group: list[tuple[sp.Expr, Factors]]) -> tuple[bool, Pieces]:
        """Whether a minus goes before it, and its terms with what they share taken out."""
        self._poll()
        number, first = group[0]
        if len(group) == 1:
            for base, n in first.items():  # a minus goes into a difference
                if number < 0 and n == 1 and base.is_Add and any(x.as_coeff_Mul()[0] < 0 for x in base.args):
                    return False, self._product(
                        -number, {-b if b is base else b: p for b, p in first.items()}
                    )
            return bool(number < 0), self._product(abs(number), first)
        shared = {
            base: min((factors[base] for _, factors in group), key=abs)
            for base, n in first.items()
            if all(
                base in f and (f[base] == n or ((f[base] * n).is_Integer and f[base] * n > 0))
                for _, f in group
            )
        }
        size = min(abs(n) for n, _ in group)
        size = size if all((n / size).is_Integer for n, _ in group) else sp.Integer(1)
        size *= -1 if all(n < 0 for n, _ in group) else 1
        rest = [
            (
                n / size,
                {base: power for base, p in factors.items() if (power := p - shared.get(base, 0)) != 0},
            )
            for n, factors in group
        ]
        return bool(size < 0), self._product(
            abs(size), shared, self._bracket(self._terms(rest, is_inner=True))
        )

    def _product(self, number: sp.Expr, factors: Factors, bracket: Pieces | None = None) -> Pieces:
        ordered = sorted(factors.items(), key=lambda item: self._rank(item[0]))
        above = [(base, n) for base, n in ordered if not n.is_negative]
        below = [(base, -n) for base, n in ordered if n.is_negative]
        upper = [self._power(base, n) for base, n in above]
        if bracket:
            upper.insert(sum(self._rank(base)[0] == CONSTANT for base, _ in above), bracket)
        if not below:
            return _joined([[self._number(number)]] * (number != 1 or not upper) + upper, self._space)
        top, bottom = number.as_numer_denom() if number.is_Rational else (number, sp.Integer(1))
        lower = [[str(bottom)]] * (bottom != 1) + [self._power(base, n) for base, n in below]
        upper = [[self._number(top)]] * (top != 1 or not upper) + upper
        over, under = _joined(upper, self._space), _joined(lower, self._space)
        if self.is_latex and max(self.width(over), self.width(under)) <= LINE_WIDTH - 14:
            if len(upper) == 1 and above and above[0][0].is_Add and above[0][1] == 1:
                over = self.sum(above[0][0])
            if len(lower) == 1 and below[0][0].is_Add and below[0][1] == 1:
                under = self.sum(below[0][0], is_inner=True)
            return [rf"\frac{{{' '.join(over)}}}{{{' '.join(under)}}}"]
        under = _joined([["/"], self._bracket(under) if len(lower) > 1 else under], " ")
        pieces = [*over, *([" ".join(under)] if self.width(under) <= LINE_WIDTH - 4 else under)]
        return [" ".join(pieces)] if self.width(pieces) <= BRACKET_WIDTH else pieces

    def _number(self, number: sp.Expr) -> str:
        if number.is_Rational and number.q % 5:
            return rf"\frac{{{number.p}}}{{{number.q}}}" if self.is_latex and number.q > 1 else str(number)
        text = f"{float(number):.6g}"
        return latex_number(text) if self.is_latex else text

    def _bracket(self, pieces: Pieces, opening: str = "(", closing: str = ")") -> Pieces:
        if self.width(pieces) > BRACKET_WIDTH:
            return _joined([[opening], pieces, [closing]], "")
        inside = " ".join(pieces)
        if self.is_latex and (r"\frac" in inside or r"\sqrt" in inside or opening == "|"):
            return [rf"\left{opening}{inside}\right{closing}"]
        return [opening + inside + closing]

    def _raised(self, base: sp.Expr, exponent: sp.Expr) -> Pieces:
        if exponent == sp.S.Half:
            inside = self.sum(base, is_inner=True)
            if not self.is_latex:
                return _joined([["sqrt"], self._bracket(inside)], "")
            if self.width(inside) <= LINE_WIDTH - 14:
                return [rf"\sqrt{{{' '.join(inside)}}}"]
        raised = " ".join(self.sum(exponent))
        if self.is_latex:
            raised = f"^{{{exponent if exponent.is_Rational else raised}}}"
        else:
            raised = f"^{raised}" if exponent.is_Integer or exponent.is_Symbol else f"^({raised})"
        raised *= exponent != 1
        if base.is_Symbol:
            return [(self.letters[base].latex if self.is_latex else self.letters[base].text) + raised]
        if base == sp.pi:
            return ["\\" * self.is_latex + "pi" + raised]
        if base == sp.E:
            return self._function(sp.exp(exponent, evaluate=False), "")
        if base.is_Function or isinstance(base, sp.Min | sp.Max):
            return self._function(base, raised)
        return _joined([self._bracket(self.sum(base, is_inner=True)), [raised]], "")

    def _function(self, call: sp.Expr, raised: str) -> Pieces:
        name = {"Piecewise": "if", "Min": "min", "Max": "max"}.get(call.func.__name__, call.func.__name__)
        if name == "Abs":
            return _joined([self._bracket(self.sum(call.args[0]), "|", "|"), [raised]], "")
        if name == "if":
            (then, test), rest = call.args[0], call.args[1:]
            otherwise = rest[0][0] if len(rest) == 1 else sp.Piecewise(*rest, evaluate=False)
            arguments = [self._test(test), self.sum(then), self.sum(otherwise)]
        else:
            arguments = [self.sum(argument) for argument in call.args]
        inside = [piece for part in arguments[:-1] for piece in _joined([part, [","]], "")] + arguments[-1]
        if not self.is_latex:
            return _joined([["ln" if name == "log" else name], self._bracket(inside), [raised]], "")
        head = f"\\{_LATEX_FUNCTIONS[name]}" if name in _LATEX_FUNCTIONS else rf"\mathrm{{{name}}}"
        if name in ("sin", "cos", "tan") and call.args[0].is_Symbol:
            return [f"{head}{raised} {inside[0]}"]
        return _joined([[head + raised], self._bracket(inside)], "")

    def _test(self, test: sp.Basic) -> Pieces:
        if test.is_Relational:
            return _joined(self._sides(test), " ")
        word = test.func.__name__.lower()
        parts = [self._bracket(self._test(part)) for part in test.args]
        return _joined([[rf"\mathrm{{{word}}}" if self.is_latex else word], *parts], self._space)
