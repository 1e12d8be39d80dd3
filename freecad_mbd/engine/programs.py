"""Turns Expressions into the flat arrays that kernels/programs.py runs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from ..model.laws import Expression
from ..model.laws.pieces import Pieces
from .kernels import programs as machine

INPUT_SLOTS = {"time": 0, "position": 1, "velocity": 2, "state": 3}


class ProgramBuilder:
    """Collects programs. Each computes a shared part once, and all share constants and tables."""

    def __init__(self) -> None:
        self.python_laws: list[Callable[[float, float, float], float]] = []
        self._starts = [0]
        self._code: list[int] = []
        self._results: list[int] = []
        self._registers: dict[Expression, int] = {}
        self._pieces: list[float] = []
        self._piece_starts: dict[Pieces, int] = {}

    @property
    def needs_python(self) -> bool:
        """Whether the workspace needs `python_laws`, and so must run interpreted."""
        return bool(self.python_laws)

    def add(self, expression: Expression, channel_columns: Mapping[str, int] | None = None) -> int:
        """The number of a new program. `channel_columns` places each channel in `output_row`."""
        code: list[int] = []
        for node in expression.nodes():
            target = self._registers.setdefault(node, len(self._registers))
            if node.operation != "constant":
                operation, *operands = self._instruction(node, channel_columns or {})
                code += [operation, target, *(operands + operands[-1:] * 2)[:3]]
        self._code += code
        self._starts.append(len(self._code))
        self._results.append(self._registers[expression])
        return len(self._results) - 1

    def _instruction(self, node: Expression, channel_columns: Mapping[str, int]) -> list[int]:
        operands = [self._registers[operand] for operand in node.operands]
        match node.operation:
            case "variable" if node.payload in INPUT_SLOTS:
                return [machine.INPUT, INPUT_SLOTS[node.payload]]
            case "variable":
                return [machine.CHANNEL, channel_columns[node.payload]]
            case "pieces":
                return [machine.PIECES, *operands, self._place(node.payload)]
            case "python":
                self.python_laws.append(node.payload.at)
                return [machine.PYTHON + len(self.python_laws) - 1, *operands]
        return [getattr(machine, node.operation.upper()), *operands]

    def _place(self, pieces: Pieces) -> int:
        if pieces not in self._piece_starts:
            self._piece_starts[pieces] = len(self._pieces)
            self._pieces += [float(len(pieces.knots)), float(pieces.coefficients.shape[1])]
            self._pieces += pieces.knots.tolist() + pieces.coefficients.ravel().tolist()
        return self._piece_starts[pieces]

    def fields(self) -> dict[str, list[Any]]:
        """Every field of Programs except `output_row`."""
        return {
            "program_starts": list(self._starts),
            "program_code": list(self._code),
            "program_results": list(self._results),
            "program_registers": [node.value or 0.0 for node in self._registers],
            "program_pieces": list(self._pieces),
            "program_inputs": [0.0] * len(INPUT_SLOTS),
            "program_arguments": [0.0] * 3,
        }
