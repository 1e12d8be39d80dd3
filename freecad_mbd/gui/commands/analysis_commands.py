"""Gathers the commands that build on a model or a run."""

from __future__ import annotations

import FreeCADGui

from ..derivation import derivation_commands as working
from ..solid_checks import check_commands as solids
from ..sweeps import experiment_commands as experiments

# By marker, what opens a saved object of these tools.
EDITORS = working.EDITORS | experiments.EDITORS | solids.EDITORS


def register() -> list[str]:
    """Add the commands to FreeCAD, and return their names."""
    commands = [*working.COMMANDS, *experiments.COMMANDS, *solids.COMMANDS]
    for command in commands:
        FreeCADGui.addCommand(command.name, command)
    return [command.name for command in commands]
