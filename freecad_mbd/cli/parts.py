"""The commands that go back to the parts' solids: clashes, and loads for FEM."""

from __future__ import annotations

from .options import AddCommand


def add_commands(command: AddCommand) -> None:
    pass
