"""The commands that set a study up. Panels are imported when first opened."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import FreeCAD
import FreeCADGui

from ...document.objects.catalogue import SOLID_CONTACT, marker_of, records
from ...document.picks.selection import Selected
from ..services import macro_recording
from ..services.active_study import current_study, new_study
from ..services.appearance import command_name, icon_of_marker
from ..services.design_context import DesignContext, is_joint, leaf
from ..services.document_access import selection
from ..services.field_labels import plain_title
from ..services.tool_signals import signals
from .command_base import Command, Group, register

if TYPE_CHECKING:
    from ..editing.edit_panel import EditPanel

translate, QT_TRANSLATE_NOOP = FreeCAD.Qt.translate, FreeCAD.Qt.QT_TRANSLATE_NOOP

SEPARATOR = "Separator"
_SPRINGS = ("Force.spring_damper", "Force.torsion_spring", "Force.bushing", "Force.cable")
_TRACED = ("Contact.profile", "Joint.cam", "Joint.point_on_curve")
_TIPS = {
    "Joint.revolute": QT_TRANSLATE_NOOP(
        "Multibody", "Adds a joint between two selected faces, edges or vertices"
    ),
    "Contact.profile": QT_TRANSLATE_NOOP(
        "Multibody", "Keeps the outlines of two selected parts from passing through each other"
    ),
    "Joint.cam": QT_TRANSLATE_NOOP("Multibody", "Keeps a follower on the outline of the cam selected first"),
    "Joint.point_on_curve": QT_TRANSLATE_NOOP(
        "Multibody", "Keeps a selected point on a selected sketch or edge"
    ),
    "PathDrive": QT_TRANSLATE_NOOP(
        "Multibody", "Leads the selected point along a path, and finds the motors' efforts"
    ),
    "Probe": QT_TRANSLATE_NOOP("Multibody", "Records the motion of the selected point"),
    SOLID_CONTACT: QT_TRANSLATE_NOOP("Multibody", "Keeps two selected parts from passing through each other"),
    "Force.force": QT_TRANSLATE_NOOP("Multibody", "Adds a force at the selected face, edge or vertex"),
    "Force.torque": QT_TRANSLATE_NOOP("Multibody", "Adds a torque on the selected part"),
    "Force.spring_damper": QT_TRANSLATE_NOOP(
        "Multibody", "Adds a spring, damper or rope between two selected points"
    ),
    "Force.actuator": QT_TRANSLATE_NOOP("Multibody", "Pushes two selected points apart with a given force"),
    "Force.torsion_spring": QT_TRANSLATE_NOOP("Multibody", "Adds a spring and damper to the selected hinge"),
    "Force.effort": QT_TRANSLATE_NOOP("Multibody", "Applies a given torque or force in the selected joint"),
    "Force.motor": QT_TRANSLATE_NOOP("Multibody", "Adds a motor with a torque curve to the selected joint"),
    "Force.servo": QT_TRANSLATE_NOOP("Multibody", "Has a PID controller move the selected joint"),
    "Force.cable": QT_TRANSLATE_NOOP("Multibody", "Runs a cable over the selected drums, pulleys and points"),
    "Force.payload": QT_TRANSLATE_NOOP("Multibody", "Has a part carry a mass at the selected point"),
    "Force.drag": QT_TRANSLATE_NOOP("Multibody", "Adds viscous drag at the selected point"),
    "Force.bushing": QT_TRANSLATE_NOOP("Multibody", "Adds an elastic mount between two selected parts"),
}


MenuEntry = str | tuple[str, list[str]]  # a command, or a submenu's title and commands


def register_editing_commands() -> tuple[list[str], list[MenuEntry]]:
    """Returns the names of the study's own commands, and the menu's entries."""
    signals.edit_requested.connect(lambda obj, when_mended: Edit(obj, when_mended).Activated())
    signals.set_up_requested.connect(lambda obj: SetUp(obj).Activated())
    springs = register(*map(AddElement, _SPRINGS))
    forces = register(*(AddElement(m) for m in records() if m.startswith("Force.") and m not in _SPRINGS))
    cams = register(*map(AddTraced, _TRACED))
    groups = [
        Group("Multibody_Cams", QT_TRANSLATE_NOOP("Workbench", "Cams and Profiles"), cams),
        Group("Multibody_Springs", QT_TRANSLATE_NOOP("Workbench", "Springs and Cables"), springs),
        Group("Multibody_Forces", QT_TRANSLATE_NOOP("Workbench", "Forces"), forces),
    ]
    first = register(
        Body(),
        Ground(),
        AddElement("Joint.revolute", "Joint"),
        Collide(),
        AddElement(SOLID_CONTACT, "Contact"),
    )
    second = register(
        Drive(), AddElement("PathDrive"), Friction(), Transmission(), Stop(), SwitchJoint(), InitialVelocity()
    )
    last = register(AddElement("Probe"))
    register(*groups)
    submenus = [(group.text, group.commands) for group in groups]
    entries: list[MenuEntry] = [*first, submenus[0], SEPARATOR, *second, SEPARATOR, *submenus[1:], *last]
    return register(NewStudy(), FindJoints(), Overview()), entries


def for_selection() -> list[str]:
    """The commands for the context menu of selected joints."""
    if not any(map(is_joint, FreeCADGui.Selection.getSelection())):
        return []
    return [command.name for command in (Drive, Friction, Transmission, Stop, SwitchJoint, InitialVelocity)]


class NewStudy(Command):
    name = "Multibody_NewStudy"
    text = QT_TRANSLATE_NOOP("Multibody_NewStudy", "New Study")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_NewStudy", "Adds a study of the selected assembly, or of the document's main one"
    )

    def act(self) -> None:
        from .editors import edit

        edit(new_study())


class FindJoints(Command):
    name = "Multibody_FindJoints"
    text = QT_TRANSLATE_NOOP("Multibody_FindJoints", "Find Joints")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_FindJoints", "Proposes joints, rigid groups and a ground from the pins, bores and faces"
    )

    def act(self) -> None:
        from ..joint_finding.finder_panel import FinderPanel

        FinderPanel(current_study() or new_study()).show()


class Overview(Command):
    name = "Multibody_Overview"
    text = QT_TRANSLATE_NOOP("Multibody_Overview", "Study Overview")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_Overview", "Shows the study's masses, freedoms, warnings and run settings"
    )

    def IsActive(self) -> bool:
        return super().IsActive() and current_study() is not None

    def act(self) -> None:
        from .editors import edit

        edit(current_study())


class Edit(Command):
    """What a double click does."""

    name, text = "Multibody", QT_TRANSLATE_NOOP("Multibody", "Edit")

    def __init__(self, obj: FreeCAD.DocumentObject, when_mended: Callable[[], None] | None = None) -> None:
        self._obj, self._when_mended = obj, when_mended

    def act(self) -> None:
        from .editors import edit

        edit(self._obj, self._when_mended)


class SetUp(Edit):
    """Opens an experiment's settings, even if it has an outcome to show."""

    def act(self) -> None:
        from .editors import set_up

        set_up(self._obj)


class PanelCommand(Command):
    """Opens a panel for the selection. A document with no study gets one, which Cancel takes back."""

    def act(self) -> None:
        document = FreeCAD.ActiveDocument
        selected, study = selection(document), current_study()
        panel = self.panel(DesignContext(study or new_study()), selected)
        if study is None:
            steps = document.UndoNames
            panel.on_cancel = lambda: document.undo() if steps and document.UndoNames == steps else None
        FreeCADGui.Selection.clearSelection()
        panel.show()

    def panel(self, design: DesignContext, selected: list[Selected]) -> EditPanel:
        raise NotImplementedError

    @property
    def title(self) -> str:
        return translate(self.name, self.text)


class AddElement(PanelCommand):
    """One for each declared type."""

    def __init__(self, marker: str, family: str = "") -> None:
        self.marker, self.name = marker, command_name(family or marker)
        self.icon = icon_of_marker(family or marker)
        self.text = translate("Multibody", plain_title(family or marker))
        self.tip = translate("Multibody", _TIPS.get(marker) or records()[marker].__doc__ or "")

    def panel(self, design: DesignContext, selected: list[Selected]) -> EditPanel:
        from ..editing import cable_panel, path_panel
        from ..editing.element_panel import ElementPanel

        own = {cable_panel.MARKER: cable_panel.CablePanel, path_panel.MARKER: path_panel.PathPanel}
        panel = own[self.marker](design) if self.marker in own else ElementPanel(design, self.marker)
        panel.start_from(selected)
        return panel


class AddTraced(AddElement):
    def panel(self, design: DesignContext, selected: list[Selected]) -> EditPanel:
        from ..editing.outline_panel import OutlinePanel

        panel = OutlinePanel(design, self.marker)
        panel.start_from(selected)
        return panel


class Body(PanelCommand):
    name = "Multibody_Body"
    text = QT_TRANSLATE_NOOP("Multibody_Body", "Body Settings")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_Body", "Sets the mass of the selected parts, frees or merges them, or makes them flexible"
    )

    def panel(self, design: DesignContext, selected: list[Selected]) -> EditPanel:
        from ..editing.settings_panels import COMMON_OF_BODIES, BodyPanel

        return BodyPanel(design, design.picked_parts(selected), self.title, self.name, COMMON_OF_BODIES)


class Ground(PanelCommand):
    name = "Multibody_Ground"
    text = QT_TRANSLATE_NOOP("Multibody_Ground", "Ground")
    tip = QT_TRANSLATE_NOOP("Multibody_Ground", "Holds the selected parts still in this study")

    def act(self) -> None:
        document = FreeCAD.ActiveDocument
        selected = selection(document)
        if not any(not marker_of(leaf(item)) for item in selected):
            super().act()
            return
        design = DesignContext(current_study() or new_study())
        if not (parts := design.picked_parts(selected)):
            super().act()
            return
        line = macro_recording.call("set_body", design.study, parts, support="grounded")
        macro_recording.run_as_step(document, translate("Multibody", "Ground parts"), [line])
        FreeCADGui.Selection.clearSelection()

    def panel(self, design: DesignContext, selected: list[Selected]) -> EditPanel:
        from ..editing.settings_panels import BodyPanel

        panel = BodyPanel(design, [], self.title, self.name, ("support",))
        panel.values["support"] = "grounded"
        return panel


class Collide(PanelCommand):
    name = "Multibody_Collide"
    text = QT_TRANSLATE_NOOP("Multibody_Collide", "Collide")
    tip = QT_TRANSLATE_NOOP("Multibody_Collide", "Has the selected parts, or all, touch by their solids")

    def panel(self, design: DesignContext, selected: list[Selected]) -> EditPanel:
        from ..editing.collision_panel import CollisionPanel

        return CollisionPanel(design, design.picked_parts(selected))


class JointCommand(PanelCommand):
    key = ""

    def panel(self, design: DesignContext, selected: list[Selected]) -> EditPanel:
        from ..editing.settings_panels import JointPanel, suitable_joints

        joints = suitable_joints(design, design.picked_joints(selected), self.key)
        panel = JointPanel(design, joints, self.title, self.name, (self.key,))
        panel.switch_on(self.key)
        return panel


class Drive(JointCommand):
    name, key = "Multibody_Drive", "drive"
    text = QT_TRANSLATE_NOOP("Multibody_Drive", "Drive")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_Drive", "Imposes a motion on the selected joint, and finds the effort it takes"
    )


class Friction(JointCommand):
    name, key = "Multibody_Friction", "friction"
    text = QT_TRANSLATE_NOOP("Multibody_Friction", "Friction")
    tip = QT_TRANSLATE_NOOP("Multibody_Friction", "Gives dry friction to the selected joints")


class Transmission(JointCommand):
    name, key = "Multibody_Transmission", "transmission"
    text = QT_TRANSLATE_NOOP("Multibody_Transmission", "Transmission")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_Transmission",
        "Sets the efficiency, teeth or pretension of the selected gears, worm or belt",
    )


class Stop(JointCommand):
    name, key = "Multibody_Stop", "limits"
    text = QT_TRANSLATE_NOOP("Multibody_Stop", "End Stops")
    tip = QT_TRANSLATE_NOOP("Multibody_Stop", "Limits the travel of the selected joint")


class SwitchJoint(JointCommand):
    name, key = "Multibody_SwitchJoint", "switch"
    text = QT_TRANSLATE_NOOP("Multibody_SwitchJoint", "Switch Joint")
    tip = QT_TRANSLATE_NOOP(
        "Multibody_SwitchJoint", "Releases or makes the selected joint at a time, or on a condition"
    )


class InitialVelocity(JointCommand):
    name, key = "Multibody_InitialVelocity", "initial_velocity"
    text = QT_TRANSLATE_NOOP("Multibody_InitialVelocity", "Initial Velocity")
    tip = QT_TRANSLATE_NOOP("Multibody_InitialVelocity", "Sets how fast the selected joint or part starts")

    def panel(self, design: DesignContext, selected: list[Selected]) -> EditPanel:
        from ..editing.settings_panels import VELOCITIES_OF_BODIES, BodyPanel

        if any(is_joint(leaf(item)) for item in selected):
            return super().panel(design, selected)
        return BodyPanel(design, design.picked_parts(selected), self.title, self.name, VELOCITIES_OF_BODIES)
