"""The workbench. FreeCAD imports this at every start, so the rest is imported when it is first used."""

from __future__ import annotations

import FreeCAD
import FreeCADGui

from . import ICONS, icon_file

translate, QT_TRANSLATE_NOOP = FreeCAD.Qt.translate, FreeCAD.Qt.QT_TRANSLATE_NOOP

FreeCADGui.addLanguagePath(str(ICONS.with_name("translations")))
FreeCADGui.updateLocale()


class MultibodyWorkbench(FreeCADGui.Workbench):
    MenuText = translate("Workbench", "Multibody Dynamics")
    ToolTip = translate("Workbench", "Simulates the motion, loads and friction of assemblies")
    Icon = icon_file("Multibody_Workbench")

    def Initialize(self) -> None:
        from . import view_providers
        from .commands.command_base import register
        from .commands.editing_commands import SEPARATOR, register_editing_commands
        from .commands.robot_commands import OpenFloatingRobot, OpenRobot
        from .commands.run_commands import register_run_commands
        from .commands.tool_commands import register_analysis_commands
        from .commands.toolbar import register_toolbar, tool_menu_entries
        from .services import preferences

        FreeCADGui.addIconPath(str(ICONS))
        FreeCADGui.addPreferencePage(preferences.PreferencesPage, QT_TRANSLATE_NOOP("QObject", "Multibody"))
        examples = register_run_commands()
        register_analysis_commands()
        of_study, entries = register_editing_commands()
        title = QT_TRANSLATE_NOOP("Workbench", "Multibody")
        self.appendToolbar(title, register_toolbar())
        for section in (of_study, entries, tool_menu_entries()):
            for entry in (*section, SEPARATOR):
                if isinstance(entry, str):
                    self.appendMenu(title, [entry])
                else:
                    self.appendMenu([title, entry[0]], entry[1])
        robots = register(OpenRobot(), OpenFloatingRobot())
        self.appendMenu([title, QT_TRANSLATE_NOOP("Workbench", "Robots")], robots)
        self.appendMenu([title, QT_TRANSLATE_NOOP("Workbench", "Examples")], examples)
        for document in FreeCAD.listDocuments().values():
            view_providers.adopt(document)

    def Activated(self) -> None:
        from . import markers
        from .motion.motion_dock import MotionDock
        from .services.fem_views import fem_views

        fem_views().show_design(FreeCAD.ActiveDocument)
        markers.set_active(True)
        MotionDock.set_in_workbench(True)

    def Deactivated(self) -> None:
        from . import markers
        from .motion.motion_dock import MotionDock

        markers.set_active(False)
        MotionDock.set_in_workbench(False)

    def ContextMenu(self, recipient: str) -> None:
        from .commands.editing_commands import for_selection

        if names := for_selection():
            self.appendContextMenu("", ["Separator", *names])

    def GetClassName(self) -> str:
        return "Gui::PythonWorkbench"


class _OpenedDocuments:
    """Gives icons to a study that was saved without them, whichever workbench is active."""

    def slotActivateDocument(self, document: FreeCAD.Document) -> None:
        groups = document.findObjects("App::DocumentObjectGroupPython")
        if not document.Restoring and any(hasattr(group, "MultibodyType") for group in groups):
            from . import view_providers

            view_providers.adopt(document)


FreeCADGui.addWorkbench(MultibodyWorkbench())
FreeCAD.addImportType("Robot description (*.urdf *.URDF)", "freecad_mbd.gui.commands.robot_commands")
FreeCAD.addDocumentObserver(_OpenedDocuments())
