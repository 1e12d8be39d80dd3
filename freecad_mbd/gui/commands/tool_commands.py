"""The commands for derivations, sweeps and checks of the solids. Their panels are imported on first use."""

from __future__ import annotations

import FreeCAD
import FreeCADGui

from ...document.objects.experiment_settings import OPTIMISATION, SWEEP, SYNTHESIS
from ...document.study.study_reader import read_study
from ..panels.exporting import ask_for_file
from ..panels.task_panel import StudyPanel
from ..services.active_study import current_study, new_study
from ..services.recording import Recording
from .command_base import Command, ResultCommand, register

QT_TRANSLATE_NOOP = FreeCAD.Qt.QT_TRANSLATE_NOOP
translate = FreeCAD.Qt.translate


class Equations(Command):
    libraries = "scipy", "matplotlib", "sympy"
    name = "Multibody_Equations"
    text = QT_TRANSLATE_NOOP("Multibody_Equations", "Equations of Motion")
    tip = QT_TRANSLATE_NOOP("Multibody_Equations", "Derives the equations in symbols, and exports them")

    def act(self) -> None:
        from ..derivation.equations_panel import EquationsPanel

        EquationsPanel(current_study() or new_study()).show()


class Interactions(Command):
    libraries = "scipy", "matplotlib"
    name = "Multibody_Interactions"
    text = QT_TRANSLATE_NOOP("Multibody_Interactions", "Diagram of Interactions")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_Interactions", "Counts equations against unknowns, and says whether the problem is planar"
    )

    def act(self) -> None:
        from ..derivation.diagram_panels import InteractionsPanel

        InteractionsPanel(current_study() or new_study()).show()


class Roadmap(Command):
    libraries = "scipy", "matplotlib", "sympy"
    name = "Multibody_Roadmap"
    text = QT_TRANSLATE_NOOP("Multibody_Roadmap", "Roadmap")
    tip = QT_TRANSLATE_NOOP("Multibody_Roadmap", "Finds what to cut free, and which theorem gives an unknown")

    def act(self) -> None:
        from ..derivation.diagram_panels import RoadmapPanel

        RoadmapPanel(current_study() or new_study()).show()


class FreeBodyDiagram(ResultCommand):
    libraries = "scipy", "matplotlib"
    name = "Multibody_FreeBody"
    text = QT_TRANSLATE_NOOP("Multibody_FreeBody", "Free-Body Diagram")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_FreeBody", "Shows all loads on the selected parts, at any instant of the stored run"
    )

    def Activated(self) -> None:
        transport = getattr(StudyPanel.current, "transport", None)
        self._frame = transport.frame if transport else 0  # before the Play panel closes
        super().Activated()

    def act(self) -> None:
        from ..derivation.free_body_panel import FreeBodyPanel

        FreeBodyPanel(Recording.stored_in(current_study())).show(self._frame)


class Report(Command):
    libraries = "scipy", "matplotlib", "sympy"
    name = "Multibody_Report"
    text = QT_TRANSLATE_NOOP("Multibody_Report", "Report…")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_Report", "Writes the study, its results and its working as one HTML file"
    )

    def act(self) -> None:
        from ..derivation.report_panel import ReportPanel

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


class NewSweep(Command):
    libraries = "scipy", "matplotlib"
    name, marker = "Multibody_Sweep", SWEEP
    text = QT_TRANSLATE_NOOP("Multibody_Sweep", "Sweep…")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_Sweep", "Runs the study over a range of dimensions or settings, or over their tolerances"
    )

    def act(self) -> None:
        from ..sweeps.plan_panels import PANELS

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


class CheckClashes(ResultCommand):
    name = "Multibody_ClashCheck"
    text = QT_TRANSLATE_NOOP("Multibody_ClashCheck", "Check Clashes")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_ClashCheck", "Finds the parts that interfere during the run, and the least clearances"
    )

    def act(self) -> None:
        from ..solid_checks.clash_panel import ClashPanel

        ClashPanel(current_study()).show()


class LoadsToFem(ResultCommand):
    name = "Multibody_FemAnalysis"
    text = QT_TRANSLATE_NOOP("Multibody_FemAnalysis", "Loads to FEM")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_FemAnalysis", "Makes a FEM analysis of a part, with its loads at an instant of the run"
    )

    def act(self) -> None:
        from ..solid_checks.fem_panel import FemPanel

        FemPanel(current_study()).show()


def register_analysis_commands() -> list[str]:
    derivations = Equations(), Interactions(), Roadmap(), FreeBodyDiagram(), Report()
    return register(*derivations, NewSweep(), NewOptimisation(), NewSynthesis(), CheckClashes(), LoadsToFem())
