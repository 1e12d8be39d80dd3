"""Lagrange's equations of a mechanism, with its constraints and the reactions that are needed."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from ..errors import InputError, quoted
from .mechanism import Mechanism, Pressure, Site
from .planar_reduction import idle_constraints, is_mirrored
from .poisson_series import ZERO, Series, too_large
from .symbol_table import UNKNOWN
from .virtual_power import Balance, Equation

MOST_TERMS = 1500
MOST_IN_ONE = 500


class System:
    """`motion` has an equation for each coordinate, and `reactions` one for each of those loads."""

    def __init__(
        self, mechanism: Mechanism, released: Collection[str], report: Callable[[float], None]
    ) -> None:
        self.mechanism, self.table, self.released = mechanism, mechanism.table, released

        self.warnings: list[str] = []
        self._balance, self._count = Balance(mechanism), 0
        self._idle = idle_constraints(mechanism)
        self._require_working_constraints()
        self.constraints = [c for c in mechanism.constraints if c.key not in self._idle]
        self.motion: dict[str, Equation] = {}
        for i, key in enumerate(mechanism.coordinates):
            report(i / len(mechanism.coordinates))
            self.motion[key] = self._counted(self._balance.along(self.table.by(key)))
        self.reactions: dict[str, Equation] = {}
        self.sites = self._find_reactions(released)
        self._drop_idle_coordinates()
        self.kinetic_energy = self._balance.kinetic_energy()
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
    def equations(self) -> list[Equation]:
        return [*self.motion.values(), *self.reactions.values()]

    def _counted(self, equation: Equation) -> Equation:
        count = len(equation.left) + len(equation.right)
        self._count += count
        if count > MOST_IN_ONE or self._count > MOST_TERMS:
            raise too_large(f"they have more than {MOST_IN_ONE if count > MOST_IN_ONE else MOST_TERMS} terms")
        return equation

    def _require_working_constraints(self) -> None:
        rubbing = {site.contact for site in self.mechanism.sites}
        for constraint in self.mechanism.constraints:
            if constraint.key in self._idle and self.table.in_time.of(constraint.measure):
                raise InputError(f"'{constraint.element}' is driven where it cannot move. Remove that drive.")
            if constraint.key in self._idle and constraint.key in rubbing:
                raise InputError(
                    f"The joints keep '{constraint.element}' closed, so its normal force and its friction "
                    "are not determined. Remove the contact, and give its friction to the joint."
                )

    def _find_reactions(self, released: Collection[str]) -> list[Site]:
        """Finds those that are released or that friction depends on, and returns the sites with them."""
        hidden, symbols = self.mechanism.hidden, self.table.symbols
        pressing = {key for site in self.mechanism.sites for key in site.load_symbols}
        wanted = [key for key in hidden if key in pressing or symbols[key].element in released]
        absent, unsure = set(self._idle), self._idle & pressing
        for key in wanted:
            residual = self._balance.along(hidden[key]).residual
            own = residual.part_with([key])
            if self._idle & residual.symbols:
                absent.add(key)
                unsure |= {key} & pressing
            elif len(own) == len(residual) and (
                symbols[key].element not in released or self.mechanism.is_planar
            ):
                absent.add(key)
            else:
                sign = -1 if sum(own.terms.values()) < 0 else 1
                self.reactions[key] = self._counted(Equation(own * sign, (own - residual) * sign))
            wanted += [other for other in residual.symbols if other in hidden and other not in wanted]
        if unsure and not is_mirrored(self.mechanism):
            self.warnings.append(
                f"The friction of {quoted(sorted(symbols[key].element for key in unsure))} counts only the "
                "loads in the plane of the motion. A run adds those across it, and may differ."
            )
        zeros = dict.fromkeys(absent, ZERO)
        for key, (left, right) in self.reactions.items():
            self.reactions[key] = Equation(left, right.replaced(zeros))
        return [replace(site, load=_without(site.load, zeros)) for site in self.mechanism.sites]

    def _drop_idle_coordinates(self) -> None:
        """Such as the spin of a thin rod: nothing depends on them."""
        series = [e.residual for e in self.equations] + [c.measure for c in self.constraints]
        series += [gap.measure for gap in self.mechanism.gaps]
        used = self.table.with_needs({key for part in series for key in part.symbols})
        self.motion = {
            key: equation for key, equation in self.motion.items() if equation.residual or key in used
        }

    def _note_redundancy(self) -> None:
        table, kept, extra = self.table, np.zeros((0, len(self.free))), []
        scales = [1.0 if table.symbols[key].unit == "rad" else table.size for key in self.free]
        for constraint in self.constraints:
            row = np.array([table.value(table.by(key).of(constraint.measure)) for key in self.free]) * scales
            row /= table.size if table.symbols[constraint.key].unit == "N" else 1.0
            if row.size and np.linalg.matrix_rank(np.vstack([kept, row]), tol=1e-7) > len(kept):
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


def _without(load: list[Pressure], zeros: dict[str, Series]) -> list[Pressure]:
    """The load without those reactions, and with no needless minus."""
    parts = []
    for weight, components, is_one_way in load:
        left = [rest for component in components if (rest := component.replaced(zeros))]
        if not is_one_way:
            left = [-x if max(x.terms.values()) < 0 else x for x in left]
        if left:
            parts.append(Pressure(weight, left, is_one_way))
    return parts
