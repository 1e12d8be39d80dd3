"""The equations of a roadmap in symbols."""

from __future__ import annotations

from dataclasses import replace

from .balance import Balance
from .search import Move
from .steps import Step


def in_symbols(
    balance: Balance, moves: list[Move], steps: list[Step], progress: object
) -> tuple[list[Step], list[list[str]]]:
    return [replace(step) for step in steps], []
