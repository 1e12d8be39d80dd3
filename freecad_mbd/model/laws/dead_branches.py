"""Which parts of a law are without effect, because they are in a branch that is not taken."""

from __future__ import annotations

from .expression import Expression

COMPARISONS = "less", "at_most"
MOST_TESTS = 8  # that are sought for one part

Tests = frozenset[tuple[Expression, float]]  # comparisons, each with a truth


def _comparisons_among_factors(node: Expression) -> Tests:
    """Those whose being false makes a product zero."""
    found: set[tuple[Expression, float]] = set()
    factors = [node]
    while factors and len(found) < MOST_TESTS:
        factor = factors.pop()
        if factor.operation == "multiply":
            factors += factor.operands[:: 2 if factor.operands[0] is factor.operands[1] else 1]
        elif factor.operation in COMPARISONS:
            found.add((factor, 0.0))
    return frozenset(found)


def masking_conditions(expression: Expression) -> dict[Expression, Tests]:
    """For each part, the outcomes of comparisons of which any one leaves it without effect.

    In `(abs(x) < 1 mm) * cos(x / 1 mm)`, the wave must not shorten the steps outside its window.
    """
    idle: dict[Expression, Tests] = {expression: frozenset()}
    for node in reversed(list(expression.nodes())):
        for place, operand in enumerate(node.operands):
            tests = idle[node]
            if node.operation == "multiply" and len(tests) < MOST_TESTS:
                tests |= _comparisons_among_factors(node.operands[1 - place])
            elif node.operation == "select" and place and node.operands[0].operation in COMPARISONS:
                tests |= {(node.operands[0], place - 1.0)}
            idle[operand] = idle.get(operand, tests) & tests
    return idle
