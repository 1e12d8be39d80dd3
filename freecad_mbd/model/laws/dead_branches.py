"""Which parts of a law are without effect, because they are in a branch that is not taken."""

from __future__ import annotations

from .expression import Expression

COMPARISONS = "less", "at_most"
MOST_CONDITIONS = 8  # that are sought for one part

Conditions = frozenset[tuple[Expression, float]]  # comparisons, each with an outcome of 0 or 1


def _comparisons_among_factors(node: Expression) -> Conditions:
    """Those whose being false makes a product zero."""
    found: set[tuple[Expression, float]] = set()
    factors = [node]
    while factors and len(found) < MOST_CONDITIONS:
        factor = factors.pop()
        if factor.operation == "multiply":
            factors += factor.operands[:: 2 if factor.operands[0] is factor.operands[1] else 1]
        elif factor.operation in COMPARISONS:
            found.add((factor, 0.0))
    return frozenset(found)


def masking_conditions(expression: Expression) -> dict[Expression, Conditions]:
    """For each part, the outcomes of comparisons of which any one leaves it without effect.

    In `(abs(x) < 1 mm) * cos(x / 1 mm)`, the wave must not shorten the steps outside its window.
    """
    masks: dict[Expression, Conditions] = {expression: frozenset()}
    for node in reversed(list(expression.nodes())):
        for place, operand in enumerate(node.operands):
            conditions = masks[node]
            if node.operation == "multiply" and len(conditions) < MOST_CONDITIONS:
                conditions |= _comparisons_among_factors(node.operands[1 - place])
            elif node.operation == "select" and place and node.operands[0].operation in COMPARISONS:
                conditions |= {(node.operands[0], place - 1.0)}
            masks[operand] = masks.get(operand, conditions) & conditions
    return masks
