"""The commands that sweep and optimise."""

from __future__ import annotations

from .options import AddCommand


def add_commands(command: AddCommand) -> None:
    pass
