"""The commands of this package, and what opens each of its saved objects."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import FreeCAD
import FreeCADGui

from ...document.objects.equation_settings import EQUATIONS
from ...document.study.study_reader import read_study
from ..commands.run_commands import Command, Play
from ..panels.exporting import ask_for_file
from ..panels.task_panel import StudyPanel
from ..services.active_study import current_study, new_study, study_of
from ..services.recording import Recording
from .diagram_panels import InteractionsPanel, RoadmapPanel
from .equations_panel import EquationsPanel
from .report_panel import ReportPanel

translate, QT_TRANSLATE_NOOP = FreeCAD.Qt.translate, FreeCAD.Qt.QT_TRANSLATE_NOOP


class Equations(Command):
    libraries = "scipy", "matplotlib", "sympy"
    name = "Multibody_Equations"
    text = QT_TRANSLATE_NOOP("Multibody_Equations", "Equations of Motion")
    tip = QT_TRANSLATE_NOOP("Multibody_Equations", "Derives the equations in symbols, and exports them")

    def act(self) -> None:
        EquationsPanel(current_study() or new_study()).show()


class Interactions(Command):
    libraries = "scipy", "matplotlib"
    name = "Multibody_Interactions"
    text = QT_TRANSLATE_NOOP("Multibody_Interactions", "Diagram of Interactions")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_Interactions", "Counts equations against unknowns, and says whether the problem is planar"
    )

    def act(self) -> None:
        InteractionsPanel(current_study() or new_study()).show()


class Roadmap(Command):
    libraries = "scipy", "matplotlib", "sympy"
    name = "Multibody_Roadmap"
    text = QT_TRANSLATE_NOOP("Multibody_Roadmap", "Roadmap")
    tip = QT_TRANSLATE_NOOP("Multibody_Roadmap", "Finds what to cut free, and which theorem gives an unknown")

    def act(self) -> None:
        RoadmapPanel(current_study() or new_study()).show()


class FreeBody(Play):
    libraries = "scipy", "matplotlib"
    name = "Multibody_FreeBody"
    text = QT_TRANSLATE_NOOP("Multibody_FreeBody", "Free-Body Diagram")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_FreeBody", "Shows all loads on the selected parts, at any instant of the stored run"
    )

    def Activated(self) -> None:
        self._frame = getattr(
            getattr(StudyPanel.current, "transport", None), "frame", 0
        )  # before Play closes
        super().Activated()

    def act(self) -> None:
        from .free_body_panel import FreeBodyPanel

        FreeBodyPanel(Recording.stored_in(current_study())).show(self._frame)


class Report(Command):
    libraries = "scipy", "matplotlib", "sympy"
    name = "Multibody_Report"
    text = QT_TRANSLATE_NOOP("Multibody_Report", "Report…")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_Report", "Writes the study, its results and its working as one HTML file"
    )

    def act(self) -> None:
        study = current_study() or new_study()
        read_study(study)  # so that what is wrong is said before a file is asked for
        title = translate("Multibody", "Write Report")
        ask_for_file(
            FreeCADGui.getMainWindow(),
            study.Document,
            title,
            "html",
            lambda path: ReportPanel(study, path).show(),
        )


COMMANDS: list[Command] = [Equations(), Interactions(), Roadmap(), FreeBody(), Report()]
EDITORS: dict[str, Callable[[Any], None]] = {EQUATIONS: lambda obj: EquationsPanel(study_of(obj)).show()}
