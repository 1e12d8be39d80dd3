"""What every command is made of, and how it is added to FreeCAD."""

from __future__ import annotations

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

from ...errors import InputError
from ..panels.task_panel import close_open_panel, is_busy, is_panel_out_of_sight, reveal_open_panel
from ..services.active_study import current_study
from ..services.installing import with_libraries
from ..services.recording import has_result

translate = FreeCAD.Qt.translate


def is_free() -> bool:
    """Only a panel that can be seen greys the commands. One that cannot is brought back by any of them."""
    return not is_busy() or is_panel_out_of_sight()


class Command:
    """A subclass declares its name and texts, and gives `act`. Its icon is the file of its name."""

    name = text = tip = icon = ""
    opens_panel = True
    libraries: tuple[str, ...] = ("scipy",)  # that it needs, and that not every FreeCAD has

    def GetResources(self) -> dict[str, str]:
        # With any other type, FreeCAD greys a command out while a panel is open, whatever IsActive says.
        kind = {"CmdType": "ForEdit"}
        return {"Pixmap": self.icon or self.name, "MenuText": self.text, "ToolTip": self.tip} | kind

    def IsActive(self) -> bool:
        return FreeCAD.ActiveDocument is not None and is_free()

    def Activated(self) -> None:
        with_libraries(self.libraries, self._open)

    def _open(self) -> None:
        if self.opens_panel and not close_open_panel():
            reveal_open_panel()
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


class ResultCommand(Command):
    """A command that needs the current study's stored result."""

    def IsActive(self) -> bool:
        return super().IsActive() and has_result(current_study())


class Group:
    """A toolbar button with a drop-down."""

    def __init__(self, name: str, text: str, commands: list[str]) -> None:
        self.name, self.text, self.commands = name, text, commands

    def GetCommands(self) -> tuple[str, ...]:
        return tuple(self.commands)

    def GetResources(self) -> dict[str, str]:
        text = translate("Workbench", self.text)
        return {"MenuText": text, "ToolTip": text, "CmdType": "ForEdit"}

    def IsActive(self) -> bool:
        return Command().IsActive()


def register(*commands: Command | Group) -> list[str]:
    """Add commands to FreeCAD, and return their names."""
    for command in commands:
        FreeCADGui.addCommand(command.name, command)
    return [command.name for command in commands]
