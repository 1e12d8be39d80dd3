"""Bringing in a robot, by the workbench's menu or by FreeCAD's Open and Import."""

from __future__ import annotations

import FreeCAD
import FreeCADGui
from PySide import QtWidgets

from ..services.document_access import undo_step
from .command_base import Command, is_free

QT_TRANSLATE_NOOP = FreeCAD.Qt.QT_TRANSLATE_NOOP
translate = FreeCAD.Qt.translate


class OpenRobot(Command):
    name, icon = "Multibody_OpenRobot", "Multibody_Robot"
    text = QT_TRANSLATE_NOOP("Multibody_OpenRobot", "Open Robot...")
    tip = QT_TRANSLATE_NOOP("Multibody_OpenRobot", "Opens a URDF file, with its root link grounded")
    libraries = ("scipy", "charset_normalizer")
    floating = False

    def __init__(self, path: str = "", document: FreeCAD.Document | None = None) -> None:
        """With no path it asks for one, and with no document it makes one."""
        self._path, self._document = path, document

    def IsActive(self) -> bool:
        return is_free()

    def act(self) -> None:
        from ...document import robot_import

        title, kinds = translate(self.name, self.text), translate("Multibody", "Robots (*.urdf)")
        window = FreeCADGui.getMainWindow()
        if not (path := self._path or QtWidgets.QFileDialog.getOpenFileName(window, title, "", kinds)[0]):
            return
        # Called directly, since the console would turn a refusal into a traceback.
        if self._document:
            with undo_step(self._document, title):
                study = robot_import.import_robot(path, self._document, floating=self.floating)
        else:
            study = robot_import.import_robot(path, floating=self.floating)
        for line in study.Description.splitlines():
            FreeCAD.Console.PrintWarning(f"{line}\n")
        if view := FreeCADGui.getDocument(study.Document.Name).ActiveView:
            view.viewIsometric()
            view.fitAll()


class OpenFloatingRobot(OpenRobot):
    name, icon = "Multibody_OpenFloatingRobot", "Multibody_FloatingRobot"
    text = QT_TRANSLATE_NOOP("Multibody_OpenFloatingRobot", "Open Floating Robot...")
    tip = QT_TRANSLATE_NOOP("Multibody_OpenFloatingRobot", "Opens a URDF file, with its root link free")
    floating = True


def open(path: str) -> None:
    """FreeCAD calls this for File > Open."""
    OpenRobot(path).Activated()


def insert(path: str, document: str) -> None:
    """FreeCAD calls this for File > Import."""
    OpenRobot(path, FreeCAD.getDocument(document)).Activated()
