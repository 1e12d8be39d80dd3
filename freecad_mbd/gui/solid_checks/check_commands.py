"""The commands of this package, and what opens each of its saved objects."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import FreeCAD

from ...document.objects.clash_settings import CLASH_CHECK
from ..commands.run_commands import Command, Play
from ..services.active_study import current_study, study_of

QT_TRANSLATE_NOOP = FreeCAD.Qt.QT_TRANSLATE_NOOP


def _open_clash_check(study: Any) -> None:
    from .clash_panel import ClashPanel

    ClashPanel(study).show()


class CheckClashes(Play):
    name = "Multibody_ClashCheck"
    text = QT_TRANSLATE_NOOP("Multibody_ClashCheck", "Check Clashes")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_ClashCheck", "Finds the parts that interfere during the run, and the least clearances"
    )

    def act(self) -> None:
        _open_clash_check(current_study())


class LoadsToFem(Play):
    name = "Multibody_FemAnalysis"
    text = QT_TRANSLATE_NOOP("Multibody_FemAnalysis", "Loads to FEM")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_FemAnalysis", "Makes a FEM analysis of a part, with its loads at an instant of the run"
    )

    def act(self) -> None:
        from .fem_panel import FemPanel

        FemPanel(current_study()).show()


COMMANDS: list[Command] = [CheckClashes(), LoadsToFem()]
EDITORS: dict[str, Callable[[Any], None]] = {CLASH_CHECK: lambda obj: _open_clash_check(study_of(obj))}
