"""The workbench's commands. Their names are public: macros, shortcuts and toolbars refer to them."""

from __future__ import annotations

import tempfile
from pathlib import Path

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

from ... import examples
from ...document.study import stored_result_path
from ...errors import InputError
from ...parallel.jobs import HOLD, LINKAGE, MODES, SIMULATE
from ..panels.task_panel import StudyPanel, is_busy
from ..playback.play_panel import PlayPanel
from ..running.run_panel import RunPanel
from ..services.active_study import current_study, new_study
from ..services.installing import with_libraries
from ..services.recording import Recording
from ..services.shared_solver import prepare_solver

translate, QT_TRANSLATE_NOOP = FreeCAD.Qt.translate, FreeCAD.Qt.QT_TRANSLATE_NOOP


def register() -> tuple[list[str], list[str]]:
    """Add the commands to FreeCAD. Return the names of the tools, and of the examples."""
    tools: list[Command] = [Run(), Hold(), Modes(), Linkage(), Play(), Plot()]
    openers = [OpenExample(name, description) for name, description in examples.EXAMPLES.items()]
    for command in (*tools, *openers):
        FreeCADGui.addCommand(command.name, command)
    QtCore.QTimer.singleShot(0, prepare_solver)
    return [command.name for command in tools], [command.name for command in openers]


class Command:
    name = text = tip = icon = ""
    opens_panel = True
    libraries: tuple[str, ...] = ("scipy",)  # that it needs, and that not every FreeCAD has

    def GetResources(self) -> dict[str, str]:
        # With any other type, FreeCAD greys a command out while a panel is open, whatever IsActive says.
        kind = {"CmdType": "ForEdit"}
        return {"Pixmap": self.icon or self.name, "MenuText": self.text, "ToolTip": self.tip} | kind

    def IsActive(self) -> bool:
        return FreeCAD.ActiveDocument is not None and not is_busy()

    def Activated(self) -> None:
        with_libraries(self.libraries, self._open)

    def _open(self) -> None:
        panel = StudyPanel.current if self.opens_panel else None
        if panel and panel.gives_way and not panel.give_way():
            return
        try:
            self.act()
        except InputError as error:
            box = QtWidgets.QMessageBox(FreeCADGui.getMainWindow())
            box.setAttribute(QtCore.Qt.WA_DeleteOnClose)
            box.setIcon(QtWidgets.QMessageBox.Warning)
            box.setWindowTitle(translate(self.name, self.text))
            box.setTextFormat(QtCore.Qt.PlainText)
            box.setText(str(error))
            box.open()

    def act(self) -> None:
        raise NotImplementedError


class Run(Command):
    name = "Multibody_Run"
    text = QT_TRANSLATE_NOOP("Multibody_Run", "Run")
    tip = QT_TRANSLATE_NOOP("Multibody_Run", "Solves the study, and stores the result in it")
    task = SIMULATE

    def act(self) -> None:
        panel = RunPanel(current_study() or new_study(), self.task)
        panel.show()
        panel.run()


class Hold(Run):
    name, task = "Multibody_Hold", HOLD
    text = QT_TRANSLATE_NOOP("Multibody_Hold", "Check Holding")
    tip = QT_TRANSLATE_NOOP("Multibody_Hold", "Finds whether friction holds this pose, and by what margin")


class Modes(Run):
    name, task = "Multibody_Modes", MODES
    text = QT_TRANSLATE_NOOP("Multibody_Modes", "Natural Frequencies")
    tip = QT_TRANSLATE_NOOP("Multibody_Modes", "Finds the modes of vibration about the resting pose")


class Linkage(Run):
    name, task = "Multibody_Linkage", LINKAGE
    text = QT_TRANSLATE_NOOP("Multibody_Linkage", "Linkage Report")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_Linkage", "Moves one joint through its travel: ranges, dead points and transmission angles"
    )


def _has_result() -> bool:
    study = current_study()
    try:
        return study is not None and stored_result_path(study) is not None
    except InputError:  # a study from a newer version, which Run explains
        return False


class Play(Command):
    name = "Multibody_Play"
    text = QT_TRANSLATE_NOOP("Multibody_Play", "Play")
    tip = QT_TRANSLATE_NOOP("Multibody_Play", "Shows the study's stored motion, without changing the design")

    def IsActive(self) -> bool:
        return super().IsActive() and _has_result()

    def act(self) -> None:
        PlayPanel(Recording.stored_in(current_study())).show()


class Plot(Command):
    name, libraries = "Multibody_Plot", ("scipy", "matplotlib")
    text = QT_TRANSLATE_NOOP("Multibody_Plot", "Plot")
    tip = QT_TRANSLATE_NOOP("Multibody_Plot", "Shows the curves and the summary of the study's stored result")
    opens_panel = False

    def IsActive(self) -> bool:
        return _has_result()

    def act(self) -> None:
        from ..plotting.plot_dock import show_plot

        show_plot(getattr(StudyPanel.current, "recording", None) or Recording.stored_in(current_study()))


class OpenExample(Command):
    icon = "Multibody_Example"

    def __init__(self, example: str, description: str) -> None:
        self.example, self.tip = example, description
        self.text = example.replace("-", " ").title()
        self.name = f"Multibody_Example{self.text.replace(' ', '')}"

    def IsActive(self) -> bool:
        return not is_busy()

    def act(self) -> None:
        # A copy that then forgets its file: Save asks for a name, and the shipped file stays as it is.
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, f"{self.example}.FCStd")
            examples.write(self.example, copy)
            document = FreeCAD.openDocument(str(copy))
        document.FileName = ""
        FreeCADGui.getDocument(document.Name).Modified = False
