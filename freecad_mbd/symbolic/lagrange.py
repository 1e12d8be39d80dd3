"""Lagrange's equations of a mechanism, with its constraints and the reactions that are needed."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from ..errors import InputError, quoted
from .mechanism import FrictionTerm, Mechanism, NormalLoad
from .planar_reduction import has_mirror_symmetry, trivial_constraints
from .poisson_series import ZERO, Series, too_large
from .symbol_table import UNKNOWN
from .virtual_power import Equation, VirtualPower

MOST_TERMS = 1500
MOST_IN_ONE = 500
DEPENDENT = 1e-7  # the singular value of the scaled Jacobian below which a constraint is redundant


class LagrangeSystem:
    """`motion` has an equation for each coordinate, and `reactions` one for each workless reaction wanted."""

    def __init__(
        self, mechanism: Mechanism, released: Collection[str], report: Callable[[float], None]
    ) -> None:
        self.mechanism, self.table, self.released = mechanism, mechanism.table, released

        self.warnings: list[str] = []
        self._virtual_power, self._count = VirtualPower(mechanism), 0
        self._trivial = trivial_constraints(mechanism)
        self._require_working_constraints()
        self.constraints = [c for c in mechanism.constraints if c.key not in self._trivial]
        self.motion: dict[str, Equation] = {}
        for i, key in enumerate(mechanism.coordinates):
            report(i / len(mechanism.coordinates))
            self.motion[key] = self._counted(self._virtual_power.along(self.table.derivative_by(key)))
        self.reactions: dict[str, Equation] = {}
        self.frictions = self._find_reactions(released)
        self._drop_unused_coordinates()
        self.kinetic_energy = self._virtual_power.kinetic_energy()
        self.potential_energy = self.table.varying_part(mechanism.potential)
        self._note_redundancy()

    @property
    def free(self) -> list[str]:
        """The coordinates that no drive gives."""
        return [key for key in self.motion if not self.table.symbols[key].is_given]

    @property
    def loads(self) -> list[str]:
        """The unknowns besides the accelerations."""
        used = {key for equation in self.equations for key in equation.residual.symbols}
        return [key for key, symbol in self.table.symbols.items() if key in used and symbol.role == UNKNOWN]

    @property
    def separations(self) -> list[FrictionTerm]:
        """Those that some reaction depends on."""
        return [term for term in self.mechanism.separations if term.forces[0] in self.loads]

    @property
    def equations(self) -> list[Equation]:
        return [*self.motion.values(), *self.reactions.values()]

    def _counted(self, equation: Equation) -> Equation:
        count = len(equation.left) + len(equation.right)
        self._count += count
        if count > MOST_IN_ONE or self._count > MOST_TERMS:
            raise too_large(f"they have more than {MOST_IN_ONE if count > MOST_IN_ONE else MOST_TERMS} terms")
        return equation

    def _require_working_constraints(self) -> None:
        frictional = {friction.contact for friction in self.mechanism.frictions}
        for constraint in self.mechanism.constraints:
            if constraint.key in self._trivial and self.table.d_dt.of(constraint.measure):
                raise InputError(f"'{constraint.element}' is driven where it cannot move. Remove that drive.")
            if constraint.key in self._trivial and constraint.key in frictional:
                raise InputError(
                    f"The joints keep '{constraint.element}' closed, so its normal force and its friction "
                    "are not determined. Remove the contact, and give its friction to the joint."
                )

    def _find_reactions(self, released: Collection[str]) -> list[FrictionTerm]:
        """Derive the reactions that are released or that friction depends on. Returns the friction terms."""
        workless_reactions, symbols = self.mechanism.workless_reactions, self.table.symbols
        in_normal_loads = {key for friction in self.mechanism.frictions for key in friction.load_symbols}
        wanted = [
            key for key in workless_reactions if key in in_normal_loads or symbols[key].element in released
        ]
        absent, unsure = set(self._trivial), self._trivial & in_normal_loads
        for key in wanted:
            residual = self._virtual_power.along(workless_reactions[key]).residual
            own = residual.part_with([key])
            if self._trivial & residual.symbols:
                absent.add(key)
                unsure |= {key} & in_normal_loads
            elif len(own) == len(residual) and (
                symbols[key].element not in released or self.mechanism.is_planar
            ):
                absent.add(key)
            else:
                sign = -1 if sum(own.terms.values()) < 0 else 1
                self.reactions[key] = self._counted(Equation(own * sign, (own - residual) * sign))
            wanted += [
                other for other in residual.symbols if other in workless_reactions and other not in wanted
            ]
        if unsure and not has_mirror_symmetry(self.mechanism):
            self.warnings.append(
                f"The friction of {quoted(sorted(symbols[key].element for key in unsure))} counts only the "
                "loads in the plane of the motion. A run adds those across it, and may differ."
            )
        zeros = dict.fromkeys(absent, ZERO)
        for key, (left, right) in self.reactions.items():
            self.reactions[key] = Equation(left, right.replaced(zeros))
        return [
            replace(friction, load=_without(friction.load, zeros)) for friction in self.mechanism.frictions
        ]

    def _drop_unused_coordinates(self) -> None:
        """Drop the coordinates on which nothing depends, such as the spin of a thin rod."""
        series = [e.residual for e in self.equations] + [c.measure for c in self.constraints]
        series += [gap.measure for gap in self.mechanism.gaps]
        used = self.table.with_dependencies({key for part in series for key in part.symbols})
        self.motion = {
            key: equation for key, equation in self.motion.items() if equation.residual or key in used
        }

    def _note_redundancy(self) -> None:
        table, kept, extra = self.table, np.zeros((0, len(self.free))), []
        scales = [1.0 if table.symbols[key].unit == "rad" else table.size for key in self.free]
        for constraint in self.constraints:
            row = (
                np.array([table.value(table.derivative_by(key).of(constraint.measure)) for key in self.free])
                * scales
            )
            row /= table.size if table.symbols[constraint.key].unit == "N" else 1.0
            if row.size and np.linalg.matrix_rank(np.vstack([kept, row]), tol=DEPENDENT) > len(kept):
                kept = np.vstack([kept, row])
            else:
                extra.append(constraint.element)
        self.redundant = len(extra)
        if extra:
            self.warnings.append(
                f"With these dimensions and in the starting pose, {len(extra)} of the constraints "
                f"{'follows' if len(extra) == 1 else 'follow'} from the others, in {quoted(extra)}. "
                "The motion is determined, but the multipliers are not, nor is friction that depends on them."
            )


def _without(load: list[NormalLoad], zeros: dict[str, Series]) -> list[NormalLoad]:
    """A normal load with some reactions set to zero, and with no needless minus sign."""
    parts = []
    for weight, components, is_one_way in load:
        left = [rest for component in components if (rest := component.replaced(zeros))]
        if not is_one_way:
            left = [-x if max(x.terms.values()) < 0 else x for x in left]
        if left:
            parts.append(NormalLoad(weight, left, is_one_way))
    return parts
