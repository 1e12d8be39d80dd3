"""The steps of a roadmap, and their equations in words, numbers and symbols."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any

import numpy as np

from ...analysis.kinetostatics.findings import axis_letter, direction_text, five_figures
from ...analysis.kinetostatics.momentum_balance import MomentumBalance
from ...errors import listed, quoted
from ...spatial import Vec
from ...spatial.subspaces import NOISE
from ...spatial.vectors import as_vec, norm
from ...symbolic.latex import latex_number
from .roadmap_search import EquationBlock
from .subsystems import Component

ROUND_OFF = 1e-12
LATEX_SAFE = re.compile(r"[A-Za-z0-9.()+-]")


@dataclass(frozen=True)
class Equation:
    """One component of a momentum theorem for some bodies: the `terms` and the `constant` sum to zero.

    It is of moments about `point`, or of forces if that is None. `numbers` writes it out for this instant,
    in SI units. `text` and `latex` give it in symbols if `is_symbolic`, and otherwise in numbers too.
    """

    theorem: str
    bodies: list[str]
    direction: Vec
    point: Vec | None
    terms: dict[str, float]
    constant: float
    numbers: str
    text: str
    latex: str
    lines: list[str]  # the LaTeX in pieces that fit a line
    is_symbolic: bool = False


@dataclass(frozen=True)
class Step:
    """`bodies` is the subsystem to cut free; the largest, where the equations are of several."""

    finds: list[str]
    eliminates: list[str]  # unknowns that are in the equations, and drop out when they are combined
    bodies: list[str]
    text: str
    equations: list[Equation]
    laws: list[str]  # of the sliding friction in the equations
    values: dict[str, tuple[float, str]]

    def to_json(self) -> dict[str, Any]:
        values = {name: {"value": value, "unit": si} for name, (value, si) in self.values.items()}
        equations = [
            asdict(own) | {"direction": list(own.direction), "point": own.point and list(own.point)}
            for own in self.equations
        ]
        return asdict(self) | {"equations": equations, "values": values}


def theorem_words(component: Component) -> str:
    is_planar, direction = component.cut.balance.normal is not None, component.direction
    vector, words = direction.vector, direction.words
    if (direction.is_named or (is_planar and words)) and not axis_letter(vector):
        way = words if direction.is_perpendicular else f"along {words}"
    else:
        way = f"along {direction_text(vector)}" + f" ({words})" * bool(words)
    if component.point is None:
        return f"linear momentum {way}"
    return f"angular momentum about {component.point.words}" + f", {way}" * (not is_planar)


def _latex_name(name: str) -> str:
    """Upright, with nothing left in it that TeX would act on."""
    signs = {"_": r"\_", " ": r"\ "}
    letters = (c if LATEX_SAFE.match(c) or c.isalpha() else signs.get(c, "?") for c in name)
    return rf"\mathrm{{{''.join(letters)}}}"


def _written(terms: dict[str, float], constant: float, is_latex: bool) -> list[str]:
    """Each term with its sign, and then the right-hand side."""

    def figure(value: float) -> str:
        text = five_figures(value)
        return latex_number(text) if is_latex else text

    flip, pieces = -1 if next(iter(terms.values())) < 0 else 1, list[str]()
    for name, value in terms.items():
        factor = "" if figure(abs(value)) == "1" else figure(abs(value)) + (r"\," if is_latex else " ")
        sign = "" if not pieces else "+ " if flip * value > 0 else "- "
        pieces.append(sign + factor + (_latex_name(name) if is_latex else name))
    return [*pieces, f"= {figure(-flip * constant)}"]


def _equation(balance: MomentumBalance, component: Component) -> Equation:
    twist, indices = component.twist(), component.cut.indices
    quantities = [*balance.unknowns, *(law.friction for _, law in balance.friction_laws)]
    loads = np.concatenate([balance.loads, balance.friction_loads], axis=2)
    reach = norm(twist / balance.scale)
    floors = 0.1 * NOISE * reach * np.linalg.norm(balance.scale[:, None] * loads, axis=1).max(axis=0)
    factors = twist @ loads[indices].sum(axis=0)
    terms = {
        q.name: float(f) for q, f, floor in zip(quantities, factors, floors, strict=True) if abs(f) > floor
    }
    constant = float(twist @ balance.known[indices].sum(axis=0))
    if abs(constant) < ROUND_OFF * reach * np.abs(balance.known * balance.scale).max():
        constant = 0.0
    text, latex = " ".join(_written(terms, constant, False)), _written(terms, constant, True)
    lines = [" ".join(latex[i : i + 3]) for i in range(0, len(latex), 3)]
    place = None if component.point is None else as_vec(component.point.vector)
    where = theorem_words(component), component.cut.bodies, as_vec(component.direction.vector), place
    return Equation(*where, terms, constant, text, text, " ".join(latex), lines)


def _laws(balance: MomentumBalance, names: set[str]) -> Iterator[str]:
    for pair, law in balance.friction_laws:
        if law.friction.name not in names:
            continue
        least = ROUND_OFF * max(map(abs, law.gains.values()), default=0.0)
        gains = {unknown.name: gain for unknown, gain in law.gains.items() if abs(gain) > least}
        if law.is_linear and gains:
            rest = law.friction.value - sum(gain * unknown.value for unknown, gain in law.gains.items())
            terms = [f"{five_figures(gain)} {name}" for name, gain in gains.items()]
            terms += [five_figures(rest)] * (abs(rest) > NOISE * abs(law.friction.value) + ROUND_OFF)
            yield f"{law.friction.name} = {' + '.join(terms).replace('+ -', '- ')}"
        else:
            causes = listed(unknown.name for unknown in law.gains) or "its preload"
            yield f"{law.friction.name} follows from {causes}, by the friction law of '{pair.name}'"


def step_of(balance: MomentumBalance, block: EquationBlock, order: list[int]) -> Step:
    """The unknowns in `order` are named first."""
    finds = [balance.unknowns[j] for j in sorted(block.finds, key=lambda j: j not in order)]
    equations = [_equation(balance, component) for component in block.components]
    cuts = [
        f"cut free {quoted(bodies)}, and take {listed(own.theorem for own in group)}"
        for bodies, group in groupby(equations, key=lambda equation: equation.bodies)
    ]
    text = f"For {listed(unknown.name for unknown in finds)}: {'; '.join(cuts)}."
    text += " Solve these together." * (len(cuts) > 1)
    names = {name for equation in equations for name in equation.terms}
    shown = finds + [law.friction for _, law in balance.friction_laws if law.friction.name in names]
    if dropped := [balance.unknowns[j].name for j in block.eliminates]:
        text += f" Combine them to eliminate {listed(dropped)}."
    values = {unknown.name: (unknown.value + 0.0, unknown.unit) for unknown in shown}
    found, laws = [unknown.name for unknown in finds], list(_laws(balance, names))
    return Step(found, dropped, equations[-1].bodies, text, equations, laws, values)
