"""A finding of the verdict, with its remedy."""

from __future__ import annotations

from typing import NamedTuple

from ...spatial import Vec

AT_REST = 1e-9  # of a joint's greatest speed
NOTICEABLE = 0.01  # of a peak


class Surprise(NamedTuple):
    """Where the remedy is one change to the settings, `gravity` or `locks` holds it."""

    finding: str
    remedy: str
    gravity: Vec | None = None
    locks: tuple[tuple[str, str], ...] = ()  # each a joint and its freedom

    @property
    def text(self) -> str:
        return f"{self.finding} {self.remedy}"
