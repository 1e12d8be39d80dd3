"""The derivation, section by section: energies, Lagrange's equations, constraints, friction, solutions."""

from __future__ import annotations

from collections.abc import Iterator

import sympy as sp

from .closed_forms import Mode, constant_coordinates, linear_bound, modes, reduced
from .lagrange import LagrangeSystem
from .mechanism import FrictionTerm
from .poisson_series import ZERO, Series, monomial
from .presentation import EquationWriter, Line, Section
from .virtual_power import Equation

MOST_ENERGY_TERMS = 150


def sections(system: LagrangeSystem, writer: EquationWriter) -> list[Section]:
    found = list(_sections(system, writer))
    lines = [line for section in found for line in section.equations]
    given = writer.definitions(lines)
    note = "What the drives impose, and what the symbols of laws and lengths stand for."
    if writer.convert.tables:
        note += (
            " Each function 'table' is a piecewise polynomial: a table or a move of the model, or its slope."
        )
    return [section for section in (Section("Definitions", note, given), *found) if section.equations]


def _sections(system: LagrangeSystem, writer: EquationWriter) -> Iterator[Section]:
    def lines(equations: dict[str, Equation]) -> list[Line]:
        return [writer.line(writer.label(key), *equation) for key, equation in equations.items()]

    energies = {"T": system.kinetic_energy, "V": system.potential_energy}
    energies = {name: energy for name, energy in energies.items() if 0 < len(energy) <= MOST_ENERGY_TERMS}
    note = "T is the kinetic energy, and V that of weights and linear springs, but for a constant."
    yield Section("Energies", note, [writer.line(name, sp.Symbol(name), x) for name, x in energies.items()])

    note = "For each coordinate q, d/dt (dT/dq') - dT/dq + dV/dq and the dampers are on the left. Other loads"
    note += (
        ", with each constraint's multiplier times its slope," * bool(system.constraints)
        + " are on the right."
    )
    for key in system.motion:
        writer.convert.used.add(key)
    yield Section("Lagrange's equations", note, lines(system.motion))

    integral_terms = system.mechanism.integral_terms.items()
    rates = [
        writer.line(writer.label(key), writer.convert.symbol(key + "'"), rate) for key, rate in integral_terms
    ]
    yield Section("Controllers", "Each integral term starts at zero.", rates)

    note = "Each is labelled with its multiplier, which is the load that keeps it."
    closures = [writer.line(writer.label(c.key), c.measure, ZERO) for c in system.constraints]
    yield Section("Constraints", note, closures)

    note = "Each is Lagrange's equation of a released coordinate, which is then put back to rest at zero."
    yield Section("Reactions", note, lines(system.reactions))

    if known := constant_coordinates(system):
        held = ", ".join(writer.label(key) for key in system.free if key + "'" in known)
        before = system.motion | system.reactions
        after = {key: equation for key, equation in reduced(before, known).items() if equation.residual}
        yield Section("With the constraints put in", f"The constraints keep {held} constant.", lines(after))

    note = "A contact or stop stays closed while its load pushes. The equations end where an open one closes."
    yield Section("Contacts and stops", note, list(_conditions(system, writer)))

    note = (
        "Friction is counted against the slip. A stuck place breaks away when its friction passes the bound, "
        "and s is then the sign of that friction. A sliding one sticks when its slip comes to zero, if the "
        "friction that would hold it is within the bound; otherwise it reverses."
    )
    yield Section(
        "Friction", note, [line for friction in system.frictions for line in _friction(friction, writer)]
    )

    for mode in modes(system, writer.convert.poll):
        yield _solutions(mode, writer)


def _conditions(system: LagrangeSystem, writer: EquationWriter) -> Iterator[Line]:
    for constraint in system.constraints:
        if constraint.is_unilateral:
            yield writer.line(f"{constraint.element} closed while", monomial(constraint.key), ZERO, sp.Ge)
    for gap in system.mechanism.gaps:
        yield writer.line(f"{gap.element} open while", gap.measure, ZERO, sp.Gt)


def _friction(friction: FrictionTerm, writer: EquationWriter) -> Iterator[Line]:
    convert, name, forces = writer.convert, friction.element, [monomial(key) for key in friction.forces]

    def bound(coefficient: Series) -> sp.Expr:
        return convert(coefficient) * convert.load(friction.load, friction.is_unilateral)

    for slip in friction.slips:
        yield writer.line(f"{name} stuck", slip, ZERO)
    yield writer.line(f"{name} stuck while", convert.size(forces), bound(friction.static), sp.Le)
    if friction.sign:
        yield writer.line(f"{name} sliding", forces[0], bound(friction.kinetic * monomial(friction.sign)))
        yield writer.line(
            f"{name} sliding with",
            monomial(friction.sign),
            sp.sign(convert(friction.slips[0]), evaluate=False),
        )
        return
    for force, slip in zip(forces, friction.slips, strict=True):
        yield writer.line(
            f"{name} sliding", force, bound(friction.kinetic) * convert(slip) / convert.size(friction.slips)
        )


def _solutions(mode: Mode, writer: EquationWriter) -> Section:
    lines, unsolved = [], list(mode.unsolved)
    for solution in mode.solutions:
        value = writer.convert.fraction(solution.numerator, solution.denominator)
        if value.has(sp.nan):
            unsolved.append(solution.unknown)
        else:
            lines.append(writer.line(writer.label(solution.unknown), monomial(solution.unknown), value))
    notes = []
    solved = {solution.unknown for solution in mode.solutions}
    if any(len(line.keys & solved) > 1 for line in lines):
        notes.append("A line may use those above it.")
    for friction in mode.sliding:
        if linear_bound(friction) is None:
            forces = " and ".join(map(writer.label, friction.forces))
            notes.append(f"Solve these together with the law of {forces}, which is not linear.")
        elif not friction.is_unilateral and friction.load and friction.load[0].components[0].symbols:
            load = writer.line("", friction.load[0].components[0], ZERO, sp.Ge).text
            notes.append(f"This is for {load}; where that load is negative, so is its term in the friction.")
    if unsolved:
        notes.append(f"There is no short closed form for {', '.join(map(writer.label, unsolved))}.")
    return Section(mode.title, " ".join(notes), lines)
