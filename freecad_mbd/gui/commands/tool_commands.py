"""The commands for derivations, sweeps and checks of the solids. Their tabs are imported on first use."""

from __future__ import annotations

import FreeCAD
import FreeCADGui

from ...document.objects.experiment_settings import OPTIMISATION, SWEEP, SYNTHESIS
from ...document.study.study_reader import read_study
from ..panels.exporting import ask_for_file
from ..services.active_study import current_study, new_study
from ..services.tool_signals import signals
from .command_base import Command, ResultCommand, register
from .dock_access import opened_dock, show_experiment

QT_TRANSLATE_NOOP = FreeCAD.Qt.QT_TRANSLATE_NOOP
translate = FreeCAD.Qt.translate


class Equations(Command):
    libraries = "scipy", "matplotlib", "sympy"
    name = "Multibody_Equations"
    text = QT_TRANSLATE_NOOP("Multibody_Equations", "Equations of Motion")
    tip = QT_TRANSLATE_NOOP("Multibody_Equations", "Derives the equations in symbols, and exports them")

    def act(self) -> None:
        opened_dock().bring_up("equations")


class LinearModel(Command):
    libraries = "scipy", "matplotlib"
    name = "Multibody_LinearModel"
    text = QT_TRANSLATE_NOOP("Multibody_LinearModel", "Poles and Bode Plot")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_LinearModel", "Finds the linear model of small motions, and exports its matrices"
    )

    def act(self) -> None:
        opened_dock().bring_up("linear")


class Interactions(Command):
    libraries = "scipy", "matplotlib"
    name = "Multibody_Interactions"
    text = QT_TRANSLATE_NOOP("Multibody_Interactions", "Diagram of Interactions")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_Interactions", "Counts equations against unknowns, and says whether the problem is planar"
    )

    def act(self) -> None:
        opened_dock().bring_up("interactions")


class Roadmap(Command):
    libraries = "scipy", "matplotlib", "sympy"
    name = "Multibody_Roadmap"
    text = QT_TRANSLATE_NOOP("Multibody_Roadmap", "Roadmap")
    tip = QT_TRANSLATE_NOOP("Multibody_Roadmap", "Finds what to cut free, and which theorem gives an unknown")

    def act(self) -> None:
        opened_dock().bring_up("roadmap")


class FreeBodyDiagram(ResultCommand):
    libraries = "scipy", "matplotlib"
    name = "Multibody_FreeBody"
    text = QT_TRANSLATE_NOOP("Multibody_FreeBody", "Free-Body Diagram")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_FreeBody", "Shows all loads on the selected parts, at any instant of the stored run"
    )

    def act(self) -> None:
        if (tab := opened_dock().bring_up("free_body")) is not None:
            tab.take_selection()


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
        ask_for_file(FreeCADGui.getMainWindow(), study.Document, title, "html", self._write)

    def _write(self, path: str) -> None:
        if (tab := opened_dock().bring_up("report")) is not None:
            tab.write(path)


class Export(Command):
    name = "Multibody_Export"
    text = QT_TRANSLATE_NOOP("Multibody_Export", "Export…")
    tip = QT_TRANSLATE_NOOP("Multibody_Export", "Writes the study as URDF or for MuJoCo, or its run as glTF")

    def act(self) -> None:
        opened_dock().bring_up("export")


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
        if (tab := opened_dock().bring_up("clashes")) is not None:
            tab.show_or_check()


class LoadsToFem(ResultCommand):
    name = "Multibody_FemAnalysis"
    text = QT_TRANSLATE_NOOP("Multibody_FemAnalysis", "Loads to FEM")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_FemAnalysis", "Makes a FEM analysis of a part, with its loads at an instant of the run"
    )

    def act(self) -> None:
        if (tab := opened_dock().bring_up("fem")) is not None:
            tab.take_selection()


def register_analysis_commands() -> None:
    signals.experiment_requested.connect(lambda obj: show_experiment(obj, starts=True))
    derivations = Equations(), LinearModel(), Interactions(), Roadmap(), FreeBodyDiagram(), Report(), Export()
    register(*derivations, NewSweep(), NewOptimisation(), NewSynthesis(), CheckClashes(), LoadsToFem())
