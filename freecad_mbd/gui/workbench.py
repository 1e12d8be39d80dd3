"""The workbench. FreeCAD imports this at every start, so the rest is imported when it is first used."""

from __future__ import annotations

from typing import Any

import FreeCAD
import FreeCADGui

from . import ICONS, icon_file

translate, QT_TRANSLATE_NOOP = FreeCAD.Qt.translate, FreeCAD.Qt.QT_TRANSLATE_NOOP


class MultibodyWorkbench(FreeCADGui.Workbench):
    MenuText = translate("Workbench", "Multibody Dynamics")
    ToolTip = translate("Workbench", "Simulates the motion, loads and friction of assemblies")
    Icon = icon_file("Multibody_Workbench")

    def Initialize(self) -> None:
        from . import commands, view_providers

        FreeCADGui.addIconPath(str(ICONS))
        tools, examples = commands.register()
        title = QT_TRANSLATE_NOOP("Workbench", "Multibody")
        self.appendToolbar(title, tools)
        self.appendMenu(title, tools)
        self.appendMenu([title, QT_TRANSLATE_NOOP("Workbench", "Examples")], examples)
        for document in FreeCAD.listDocuments().values():
            view_providers.adopt(document)

    def GetClassName(self) -> str:
        return "Gui::PythonWorkbench"


class _OpenedDocuments:
    """Gives icons to a study that was saved without them, whichever workbench is active."""

    def slotActivateDocument(self, document: Any) -> None:
        groups = document.findObjects("App::DocumentObjectGroupPython")
        if not document.Restoring and any(hasattr(group, "MultibodyType") for group in groups):
            from . import view_providers

            view_providers.adopt(document)


FreeCADGui.addWorkbench(MultibodyWorkbench())
FreeCAD.addDocumentObserver(_OpenedDocuments())
