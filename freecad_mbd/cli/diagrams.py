"""The commands that show the working in diagrams."""

from __future__ import annotations

from .options import AddCommand


def add_commands(command: AddCommand) -> None:
    pass
