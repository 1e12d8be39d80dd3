"""The command that derives the equations of motion."""

from __future__ import annotations

from .options import AddCommand


def add_commands(command: AddCommand) -> None:
    pass
