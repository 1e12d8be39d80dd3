"""The commands that solve a study, show its result, and open the examples."""

from __future__ import annotations

import tempfile
from pathlib import Path

import FreeCAD
import FreeCADGui
from PySide import QtCore

from ... import examples
from ...parallel.jobs import HARMONICS, HOLD, LINKAGE, MODES, SIMULATE
from ..services.active_study import current_study
from ..services.recording import has_result
from ..services.shared_solver import prepare_solver
from .command_base import Command, is_free, register
from .dock_access import opened_dock

QT_TRANSLATE_NOOP = FreeCAD.Qt.QT_TRANSLATE_NOOP


class Run(Command):
    name = "Multibody_Run"
    text = QT_TRANSLATE_NOOP("Multibody_Run", "Run")
    tip = QT_TRANSLATE_NOOP("Multibody_Run", "Solves the study, and stores the result in it")
    task = SIMULATE

    def act(self) -> None:
        opened_dock().runner.run(self.task)


class Hold(Run):
    name, task = "Multibody_Hold", HOLD
    text = QT_TRANSLATE_NOOP("Multibody_Hold", "Check Holding")
    tip = QT_TRANSLATE_NOOP("Multibody_Hold", "Finds whether friction holds this pose, and by what margin")


class Modes(Run):
    name, task = "Multibody_Modes", MODES
    text = QT_TRANSLATE_NOOP("Multibody_Modes", "Natural Frequencies")
    tip = QT_TRANSLATE_NOOP("Multibody_Modes", "Finds the modes of vibration about the resting pose")


class Harmonics(Run):
    name, task = "Multibody_Harmonics", HARMONICS
    text = QT_TRANSLATE_NOOP("Multibody_Harmonics", "Shaking Forces")
    tip = QT_TRANSLATE_NOOP("Multibody_Harmonics", "Finds the harmonics of the loads on the ground")


class Linkage(Run):
    name, task = "Multibody_Linkage", LINKAGE
    text = QT_TRANSLATE_NOOP("Multibody_Linkage", "Linkage Report")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_Linkage", "Moves one joint through its travel: ranges, dead points and transmission angles"
    )


class Play(Command):
    name = "Multibody_Play"
    text = QT_TRANSLATE_NOOP("Multibody_Play", "Play")
    tip = QT_TRANSLATE_NOOP("Multibody_Play", "Runs the study if need be, and plays its motion")

    def act(self) -> None:
        opened_dock().play()


class Plot(Command):
    name, libraries = "Multibody_Plot", ("scipy", "matplotlib")
    text = QT_TRANSLATE_NOOP("Multibody_Plot", "Plot")
    tip = QT_TRANSLATE_NOOP("Multibody_Plot", "Shows the curves and the summary of the study's stored result")
    opens_panel = False

    def IsActive(self) -> bool:
        return has_result(current_study())

    def act(self) -> None:
        opened_dock().bring_up("plot")


class JointTable(Command):
    name = "Multibody_JointTable"
    text = QT_TRANSLATE_NOOP("Multibody_JointTable", "Joints and Poses")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_JointTable",
        "Lists the joints to lock or drive them, and lets you drag parts and key poses",
    )

    def act(self) -> None:
        opened_dock().bring_up("joints")


class OpenExample(Command):
    icon = "Multibody_Example"

    def __init__(self, example: str, description: str) -> None:
        self.example, self.tip = example, description
        self.text = example.replace("-", " ").title()
        self.name = f"Multibody_Example{self.text.replace(' ', '')}"

    def IsActive(self) -> bool:
        return is_free()

    def act(self) -> None:
        # A copy that then forgets its file: Save asks for a name, and the shipped file stays as it is.
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, f"{self.example}.FCStd")
            examples.write(self.example, copy)
            document = FreeCAD.openDocument(str(copy))
        document.FileName = ""
        FreeCADGui.getDocument(document.Name).Modified = False


def register_run_commands() -> list[str]:
    """Returns the names of the examples."""
    QtCore.QTimer.singleShot(0, prepare_solver)
    register(JointTable(), Run(), Hold(), Modes(), Harmonics(), Linkage(), Play(), Plot())
    return register(*(OpenExample(name, description) for name, description in examples.EXAMPLES.items()))
