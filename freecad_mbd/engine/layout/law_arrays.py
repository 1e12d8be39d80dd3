"""Turns Expressions into the flat arrays that kernels/register_machine.py runs."""

from __future__ import annotations

import math
from collections.abc import Container, Mapping

from ...errors import InputError
from ...kernels import codes
from ...kernels import register_machine as machine
from ...model.laws import Expression, variable
from ...model.laws.channel_variables import is_channel
from ...model.laws.dead_branches import COMPARISONS, masking_conditions
from ...model.laws.expression import constant
from ...model.laws.piecewise import Pieces
from ...model.laws.python_law import PythonLaw
from .allocation import Fields

INPUT_SLOTS = {
    "time": codes.TIME,
    "position": codes.POSITION,
    "velocity": codes.VELOCITY,
    "state": codes.MEMORY,
}

GUARD_KINDS = {
    **dict.fromkeys(COMPARISONS, machine.COMPARISON),
    **dict.fromkeys(("sin", "cos", "tan"), machine.WAVE),
    **dict.fromkeys(("exp", "sinh", "cosh", "tanh"), machine.EXPONENTIAL),
    **dict.fromkeys(("divide", "ln"), machine.POLE),
    "floor": machine.STAIR,
    "pieces": machine.PIECE,
    "atan2": machine.ANGLE,
}
HIGHEST_TAME_POWER = 8  # sin(x)^100 is a train of pulses
SMOOTH = range(machine.WAVE, machine.ANGLE + 1)


def guard_kind(node: Expression) -> int | None:
    """The guard of an operation that can have a corner or a narrow feature as the mechanism moves.

    What depends on time alone needs none: model/laws/discontinuities.py finds its features ahead of the run.
    """
    watched = node.operands[-1] if node.operation == "divide" else node
    if watched.variables <= {"time"}:
        return None
    if node.operation != "power":
        return GUARD_KINDS.get(node.operation)
    exponent = node.operands[1].value
    if exponent is None:
        return machine.EXPONENTIAL
    return machine.POLE if exponent < 0 else machine.HIGH_POWER if exponent > HIGHEST_TAME_POWER else None


def _compared(lesser: Expression, greater: Expression) -> tuple[Expression, Expression]:
    """The same comparison with a difference taken apart, since its terms tell the guard their level."""
    while 0 in (lesser.value, greater.value):
        part, zero, way = (lesser, greater, 1) if greater.value == 0 else (greater, lesser, -1)
        if part.operation == "subtract":
            first, second = part.operands
        elif part.operation == "add" and part.operands[0].value:
            first, second = part.operands[1], constant(-part.operands[0].value)
        elif part.operation == "divide" and part.operands[1].value:
            first, second, way = part.operands[0], zero, way if part.operands[1].value > 0 else -way
        elif part.operation == "multiply" and part.operands[0].value:
            first, second, way = part.operands[1], zero, way if part.operands[0].value > 0 else -way
        else:
            break
        lesser, greater = (first, second)[::way]
    return lesser, greater


def _kinks(expression: Expression) -> set[Expression]:
    """The comparisons that serve only abs, min and max, which have no jump."""
    kinks, jumps = set(), {expression}
    for node in expression.nodes():
        others = node.operands
        if node.operation == "select" and others[0].operation in COMPARISONS:
            test, *branches = others
            if set(branches) == set(test.operands) or node is abs(branches[1]):
                kinks.add(test)
                others = others[1:]
        jumps.update(others)
    return kinks - jumps


class RecordedLaw:
    """A Python function that remembers some of its calls, ever fewer, since it may be changed after a run."""

    def __init__(self, law: PythonLaw) -> None:
        self._law, self._count, self._next = law, 0, 0.0
        self._calls: dict[tuple[float, float, float], float] = {}

    def __call__(self, time: float, position: float, velocity: float) -> float:
        value, self._count = self._law.at(time, position, velocity), self._count + 1
        if self._count >= self._next and not math.isnan(value):
            self._calls[time, position, velocity], self._next = value, 1.02 * self._count
        return value

    def require_unchanged(self) -> None:
        if any(self._law.at(*arguments) != value for arguments, value in self._calls.items()):
            raise InputError(
                f"The Python function '{self._law.name}' no longer gives the values that it gave in the run, "
                "so that cannot be solved again. Ask for the accuracy before you change what it depends on."
            )


class ProgramBuilder:
    """Collects programs. Each computes a shared part once, and all share constants and tables."""

    def __init__(self) -> None:
        self.python_laws: list[RecordedLaw] = []
        self._starts = [0]
        self._code: list[int] = []
        self._results: list[int] = []
        self._registers: dict[Expression, int] = {}
        self._pieces: list[float] = []
        self._piece_starts: dict[Pieces, int] = {}
        self.guard_kinds: list[int] = []
        self._levels: list[float] = []

    def add(
        self,
        expression: Expression,
        channel_columns: Mapping[str, int] | None = None,
        known: Container[Expression] = (),
    ) -> int:
        """The number of a new program. `channel_columns` places a condition's channels in `output_row`.

        Those of a force's law are put in their registers before it runs. So are the `known` parts.
        """
        code: list[int] = []
        guards: dict[Expression, int] = {}
        nodes = expression.nodes()
        has_branches = any(node.operation in COMPARISONS for node in nodes)
        kinks = _kinks(expression) if has_branches else ()
        has_guards = not expression.variables <= {"time"}
        for node in nodes:
            if node in known:
                continue
            target = self._register(node)
            is_given = node.operation == "variable" and is_channel(node.payload) and not channel_columns
            if node.operation != "constant" and not is_given:
                operation, *operands = self._instruction(node, channel_columns or {})
                guard = guards[node] = self._add_guard(node) if has_guards else -1
                operands += [machine.KINK] * (node in kinks)
                code += [operation, target, *(operands + operands[-1:] * 2)[:3], guard]
        for node, tests in masking_conditions(expression).items() if has_branches and has_guards else ():
            for test, truth in tests if guard_kind(node) in SMOOTH else ():
                code += [
                    machine.MUTE,
                    0,
                    self._register(test),
                    self._register(constant(truth)),
                    0,
                    guards[node],
                ]
        self._code += code
        self._starts.append(len(self._code))
        self._results.append(self._registers[expression])
        return len(self._results) - 1

    def add_motion(self, law: Expression) -> int:
        """The first of three programs that must run in turn: a law of time, and its two derivatives."""
        velocity, known = law.derivative(), set[Expression]()
        for part in (law, velocity, velocity.derivative()):
            last = self.add(part, known=known)
            known.update(part.nodes())
        return last - 2

    def add_input(self) -> int:
        """The number of a program without instructions, whose result is set from outside."""
        self._starts.append(len(self._code))
        self._results.append(self._register(variable(f"input {len(self._results)}")))
        return len(self._results) - 1

    def register_of(self, channel: str) -> int:
        return self._register(variable(channel))

    def _register(self, node: Expression) -> int:
        return self._registers.setdefault(node, len(self._registers))

    def _add_guard(self, node: Expression) -> int:
        if (kind := guard_kind(node)) is None:
            return -1
        parts = _compared(*node.operands) if kind == machine.COMPARISON else ()
        self._levels.append(max((abs(part.value or 0.0) for part in parts), default=0.0))
        self.guard_kinds.append(kind)
        return len(self.guard_kinds) - 1

    def _instruction(self, node: Expression, channel_columns: Mapping[str, int]) -> list[int]:
        parts = _compared(*node.operands) if node.operation in COMPARISONS else node.operands
        operands = [self._register(operand) for operand in parts]
        match node.operation:
            case "variable" if node.payload in INPUT_SLOTS:
                return [machine.INPUT, INPUT_SLOTS[node.payload]]
            case "variable":
                return [machine.CHANNEL, channel_columns[node.payload]]
            case "pieces":
                return [machine.PIECES, *operands, self._place(node.payload)]
            case "python":
                self.python_laws.append(RecordedLaw(node.payload))
                return [machine.PYTHON + len(self.python_laws) - 1, *operands]
        return [getattr(machine, node.operation.upper()), *operands]

    def _place(self, pieces: Pieces) -> int:
        if pieces not in self._piece_starts:
            self._piece_starts[pieces] = len(self._pieces)
            self._pieces += [float(len(pieces.knots)), float(pieces.coefficients.shape[1])]
            self._pieces += pieces.knots.tolist() + pieces.coefficients.ravel().tolist()
        return self._piece_starts[pieces]

    def fields(self) -> Fields:
        """Every field of Programs except `output_row`."""
        guards = len(self.guard_kinds)
        return {
            "guard_kind": list(self.guard_kinds),
            "guard_level": list(self._levels),
            **{f"guard_{name}": [math.nan] * guards for name in ("signal", "branch")},
            **{f"guard_{name}": [0.0] * guards for name in ("scale", "low", "high", "ramp")},
            "program_starts": list(self._starts),
            "program_code": list(self._code),
            "program_results": list(self._results),
            "program_registers": [node.value or 0.0 for node in self._registers],
            "program_pieces": list(self._pieces),
            "program_inputs": [0.0] * len(INPUT_SLOTS),
            "program_arguments": [0.0] * 3,
        }
