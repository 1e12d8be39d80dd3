"""The commands of this package, and what opens each of its saved objects."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import FreeCAD

from ...document.objects.experiment_settings import OPTIMISATION, RECORDS, SWEEP, SYNTHESIS
from ..commands.run_commands import Command
from ..services.active_study import current_study, new_study

QT_TRANSLATE_NOOP = FreeCAD.Qt.QT_TRANSLATE_NOOP


class NewSweep(Command):
    libraries = "scipy", "matplotlib"
    name, marker = "Multibody_Sweep", SWEEP
    text = QT_TRANSLATE_NOOP("Multibody_Sweep", "Sweep…")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_Sweep", "Runs the study over a range of dimensions or settings, or over their tolerances"
    )

    def act(self) -> None:
        from .plan_panels import PANELS

        PANELS[self.marker](current_study() or new_study()).show()


class NewOptimisation(NewSweep):
    name, marker = "Multibody_Optimisation", OPTIMISATION
    text = QT_TRANSLATE_NOOP("Multibody_Optimisation", "Optimise…")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_Optimisation", "Finds the dimensions or settings that make a measure least or greatest"
    )


class NewSynthesis(NewSweep):
    name, marker = "Multibody_Synthesis", SYNTHESIS
    text = QT_TRANSLATE_NOOP("Multibody_Synthesis", "Fit to a Path…")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_Synthesis", "Finds the dimensions with which a probe follows the selected sketch or edges"
    )


def _edit(obj: Any) -> None:
    from .plan_panels import edit

    edit(obj)


COMMANDS: list[Command] = [NewSweep(), NewOptimisation(), NewSynthesis()]
EDITORS: dict[str, Callable[[Any], None]] = dict.fromkeys(RECORDS, _edit)
