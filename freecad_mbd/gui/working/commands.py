"""The commands of this package, and what opens each of its saved objects."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..commands import Command

COMMANDS: list[Command] = []
EDITORS: dict[str, Callable[[Any], None]] = {}
