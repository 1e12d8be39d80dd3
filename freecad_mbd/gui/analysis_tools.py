"""Gathers the commands that build on a model or a run."""

from __future__ import annotations

import FreeCADGui

from .experiments import commands as experiments
from .solids import commands as solids
from .working import commands as working

# By marker, what opens a saved object of these tools.
EDITORS = working.EDITORS | experiments.EDITORS | solids.EDITORS


def register() -> list[str]:
    """Add the commands to FreeCAD, and return their names."""
    commands = [*working.COMMANDS, *experiments.COMMANDS, *solids.COMMANDS]
    for command in commands:
        FreeCADGui.addCommand(command.name, command)
    return [command.name for command in commands]
