"""The command that writes a report."""

from __future__ import annotations

from .options import AddCommand


def add_commands(command: AddCommand) -> None:
    pass
