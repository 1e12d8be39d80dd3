"""The equations as a Python program that needs only NumPy and SciPy. Users' labels enter it as literals."""

from __future__ import annotations

import ast
import builtins
import keyword
import math
import textwrap
from importlib.resources import files
from typing import Any

import sympy as sp
from sympy.printing.pycode import PythonCodePrinter

from ..errors import InputError, quoted
from ..model.laws.discontinuities import find_discontinuities
from ..model.laws.piecewise import Pieces
from .initial_state import InitialState
from .lagrange import LagrangeSystem
from .poisson_series import Series, monomial
from .presentation import EquationWriter
from .symbol_table import RATE, TIME

WIDTH = 110
STEPS = 200  # at least
SHARED = ("script_events.py", "script_state.py", "script_integrator.py")
_TAKEN = {
    *dir(builtins),
    *keyword.kwlist,
    "math",
    "state",
    "unknowns",
    "PARAMETERS",
    "Constraint",
    "Friction",
    "Terms",
    "GAUGES",
}
_HEAD = '''"""Integrates the equations of motion of one mechanism, with sticking, sliding and lifting off.

    python THIS_FILE [SAMPLES.csv]

prints the events and the last values. From Python, `integrate(PROBLEM, end=...)` returns them.
The mechanism's own part, with its PARAMETERS in SI, is at the end of the file. Written by freecad_mbd.
"""

'''
_TABLE = '''def piecewise(knots, polynomials):
    """Each polynomial has rising powers of the distance from the knot at which it starts."""

    def value(x):
        piece = int(np.searchsorted(knots, x, side="right"))
        return float(np.polyval(polynomials[piece][::-1], x - knots[max(piece - 1, 0)]))

    value.gauge = level_gauge(knots)
    return value
'''


def _identifier(name: str) -> str:
    return name + "_" * (name in _TAKEN)


class _Printer(PythonCodePrinter):
    def _print_Symbol(self, symbol: sp.Symbol) -> str:
        return _identifier(symbol.name)

    def _print_Float(self, number: sp.Float) -> str:
        return repr(float(number))

    def _print_AppliedUndef(self, call: sp.Expr) -> str:
        return f"{call.func.__name__}({self._print(call.args[0])})"


def _wrapped(code: str, depth: int) -> str:
    """Code that stands inside brackets."""
    return textwrap.fill(
        code,
        WIDTH,
        initial_indent="    " * depth,
        subsequent_indent="    " * (depth + 1),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _comment(text: str) -> str:
    return "# " + "".join(x if x.isprintable() else " " for x in text)


def _unpacking(names: list[str], source: str) -> list[str]:
    if not names:
        return []
    targets = ", ".join(map(_identifier, names)) + "," * (len(names) == 1)
    return [
        f"    {targets} = {source}"
        if len(targets) < 80
        else f"    (\n{_wrapped(targets, 2)}\n    ) = {source}"
    ]


class _Source:
    """The body of the script's function `equations`."""

    def __init__(self, system: LagrangeSystem, writer: EquationWriter) -> None:
        self.system, self.convert, self.table = system, writer.convert, system.table
        self.expressions: list[sp.Basic] = []
        self._printer = _Printer({"order": "none"})

    def code(self, series: Series | sp.Expr) -> str:
        self.expressions.append(self.convert(series) if isinstance(series, Series) else series)
        return str(self._printer._print(self.expressions[-1]))

    def _list(self, parts: list[Series]) -> str:
        return f"[{', '.join(map(self.code, parts))}]"

    def _record(self, kind: str, labels: dict[str, Any], fields: dict[str, str]) -> list[str]:
        lines = [f"                {name}={label!r}," for name, label in labels.items()]
        lines += [_wrapped(f"{name}={code},", 4) for name, code in fields.items()]
        return [f"            {kind}(", *lines, "            ),"]

    def terms(self) -> list[str]:
        system, name, change = self.system, self.convert.name, self.table.d_dt.of
        groups: dict[str, list[str]] = {
            group: [] for group in ("residuals", "constraints", "friction", "gaps")
        }
        for key, (left, right) in (system.motion | system.reactions).items():
            groups["residuals"] += [
                f"            # {name(key)}",
                _wrapped(f"{self.code(left)} - ({self.code(right)}),", 3),
            ]
        for constraint in system.constraints:
            labels = {
                "name": constraint.element,
                "load": name(constraint.key),
                "is_unilateral": constraint.is_unilateral,
            }
            orders = {
                "value": constraint.measure,
                "rate": (rate := change(constraint.measure)),
                "acceleration": change(rate),
            }
            groups["constraints"] += self._record(
                "Constraint", labels, {k: self.code(x) for k, x in orders.items()}
            )
        for friction in (*system.frictions, *system.separations):
            labels = {
                "name": friction.element,
                "forces": list(map(name, friction.forces)),
                "contact": name(friction.contact),
            }
            vectors = [
                [part.weight * x for x in part.components] for part in friction.load if not part.is_one_way
            ]
            load = ", ".join(map(self._list, vectors))
            fields = {
                "static": self.code(friction.static),
                "kinetic": self.code(friction.kinetic),
                "load": f"[{load}]",
            }
            fields |= {
                "slips": self._list(friction.slips),
                "slip_rates": self._list(list(map(change, friction.slips))),
            }
            if thrusts := [part.weight * part.components[0] for part in friction.load if part.is_one_way]:
                fields["thrusts"] = self._list(thrusts)
            groups["friction"] += self._record("Friction", labels, fields)
        for element, measure in system.mechanism.gaps:
            groups["gaps"] += [f"            ({element!r},", _wrapped(f"{self.code(measure)}),", 4)]
        groups["integral_rates"] = [
            _wrapped(f"{self.code(x)},", 3) for x in system.mechanism.integral_terms.values()
        ]
        lines = ["    return Terms("]
        for group, items in groups.items():
            lines += [f"        {group}=[", *items, "        ],"] if items else [f"        {group}=[],"]
        return [*lines, "    )"]

    def features(self, keys: list[str]) -> list[str]:
        """The items of the list that the script's function `features` returns."""
        items: dict[str, None] = {}
        for part, gauge in (feature for key in keys for feature in self.convert.features(key)):
            if isinstance(gauge, Pieces):
                name = f"table{self.convert.tables.index(gauge) + 1}.gauge"
            else:
                name = f"GAUGES[{gauge!r}]"
            items[_wrapped(f"(lambda: {self.code(part)}, {name}),", 2)] = None
        return list(items)

    def definitions(self, keys: list[str]) -> list[str]:
        lines = []
        for key in keys:
            target, code = _identifier(self.convert.name(key)), self.code(self.convert.definition(key))
            lines.append(
                f"    {target} = {code}"
                if len(code) < 80
                else f"    {target} = (\n{_wrapped(code, 2)}\n    )"
            )
        return lines


def _times(system: LagrangeSystem, initial: InitialState, keys: list[str]) -> tuple[float, float, float]:
    """When the run ends, when the equations do, and the longest step."""
    end = max(
        initial.model.end_time,
        initial.time + initial.model.end_time * (initial.time >= initial.model.end_time),
    )
    latest, step = initial.until, (end - initial.time) / STEPS
    for symbol in (system.table.symbols[key] for key in keys):
        is_speed = symbol.role == RATE and not symbol.key.endswith("''")
        if symbol.law is not None and symbol.law.variables == {"time"} and is_speed:
            jumps = find_discontinuities(symbol.law, end).jumps()
            latest = min([latest, *(when for when, _ in jumps if when > initial.time)])
    return end, latest, step


def _table(number: int, pieces: Pieces) -> str:
    parts = (_wrapped(f"{array.tolist()!r},", 1) for array in (pieces.knots, pieces.coefficients))
    return "\n".join([f"table{number} = piecewise(", *parts, ")"])


def _shared_code() -> str:
    """The modules that every script holds, under one list of imports."""
    imports, bodies = set(), []
    for name in SHARED:
        text = files(__package__).joinpath(name).read_text(encoding="utf-8")
        statements = [x for x in ast.parse(text).body if isinstance(x, ast.Import | ast.ImportFrom)]
        imports |= {ast.unparse(x) for x in statements if not getattr(x, "level", 0)}
        bodies.append("".join(text.splitlines(keepends=True)[statements[-1].end_lineno :]))
    return "\n".join([*sorted(imports, key=lambda line: (line.startswith("from"), line)), *bodies])


def script(
    title: str, system: LagrangeSystem, writer: EquationWriter, initial: InitialState, warnings: list[str]
) -> str:
    table, naming, convert = system.table, writer.naming, writer.convert
    if initial.obstacles or not (system.free or system.loads):
        reason = initial.obstacles[0] if initial.obstacles else "nothing moves, and no reaction is released"
        raise InputError(
            f"A script cannot follow this motion: {reason}. Export LaTeX, or run the model itself."
        )
    source, convert.used = _Source(system, writer), set()
    body = source.terms()
    given = [key for key in table.with_dependencies(convert.used) if table.symbols[key].is_given]
    definitions, features = source.definitions(given), source.features(given)
    constants = convert.constants(source.expressions)
    if open_names := [name for name in constants if sp.Symbol(name) not in naming.values]:
        raise InputError(
            f"The script needs a value for {quoted(open_names)}. Bring in one new symbol per formula."
        )

    meanings = {name: table.symbols[key] for key, name in naming.names.items()}
    lines = [
        _comment(title),
        "",
        "PARAMETERS = {",
    ]
    for name in constants:
        about = (
            f"  {_comment(f'{meanings[name].meaning} [{meanings[name].unit or 1}]')}"
            if name in meanings
            else ""
        )
        lines.append(f"    {name!r}: {naming.values[sp.Symbol(name)]!r},{about}")
    lines += ["}", "", "", *([_TABLE, ""] if convert.tables else [])]
    lines += [f"{_table(number, pieces)}\n\n" for number, pieces in enumerate(convert.tables, start=1)]

    integral_terms, name_of = list(system.mechanism.integral_terms), convert.name
    state = [*system.free, *(key + "'" for key in system.free), *integral_terms]
    opening = _unpacking(constants, "PARAMETERS.values()") + _unpacking(list(map(name_of, state)), "state")
    if features:
        lines += [
            f"def features({TIME}, state):",
            *opening,
            *definitions,
            "    return [",
            *features,
            "    ]\n\n",
        ]
    lines += [f"def equations({TIME}, state, unknowns):", *opening]
    lines += _unpacking(
        [*(name_of(key + "''") for key in system.free), *map(name_of, system.loads)], "unknowns"
    )
    lines += [*definitions, *body, "", "", "PROBLEM = Problem(", "    equations,"]
    end, latest, step = _times(system, initial, given)
    for field, keys in (
        ("coordinates", system.free),
        ("integral_terms", integral_terms),
        ("loads", system.loads),
    ):
        lines.append(_wrapped(f"{field}={list(map(name_of, keys))!r},", 1))
    lines += [
        f"    start_time={initial.time!r},",
        _wrapped(f"start={[table.value(monomial(key)) for key in state]!r},", 1),
    ]
    lines += [f"    end={end!r},", f"    latest={'math.inf' if latest == math.inf else repr(float(latest))},"]
    lines += [
        f"    longest_step={float(step)!r},",
        *(
            ["    warnings=(", *(f"        {warning!r}," for warning in warnings), "    ),"]
            if warnings
            else []
        ),
        *["    features=features,"] * bool(features),
        ")",
        "",
        'if __name__ == "__main__":',
        "    sys.exit(main(PROBLEM))",
        "",
    ]
    return f"{_HEAD}{_shared_code()}\n\n" + "\n".join(lines)
