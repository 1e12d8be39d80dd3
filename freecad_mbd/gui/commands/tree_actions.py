"""What the right button offers on an object of a study: Suppress and Plot."""

from __future__ import annotations

from collections.abc import Collection

import FreeCAD
import FreeCADGui
from PySide import QtWidgets

from ...document.objects import links
from ...document.objects.catalogue import BODY_SETTINGS, COLLISION, JOINT_SETTINGS_TYPE, STUDY, marker_of
from ...document.objects.purposes import purposes_of
from ...errors import InputError, quoted
from ..markers.glyphs import solid_parts
from ..services import macro_recording
from ..services.active_study import clear_recompute_marks, study_of
from ..services.design_context import DesignContext
from .command_base import Command
from .dock_access import opened_dock

translate, QT_TRANSLATE_NOOP = FreeCAD.Qt.translate, FreeCAD.Qt.QT_TRANSLATE_NOOP

_FAMILIES = (BODY_SETTINGS, JOINT_SETTINGS_TYPE, COLLISION, "Joint", "Force", "Contact", "Probe", "PathDrive")
# The quantities that say most, by purpose or family. Otherwise they are an owner's first ones.
_QUANTITIES = {
    "Drive": ("effort", "position"),
    "Friction": ("friction", "velocity"),
    "End stops": ("position", "stop"),
    "Initial velocity": ("velocity", "speed"),
    BODY_SETTINGS: ("speed",),
    JOINT_SETTINGS_TYPE: ("position", "force"),
    "Joint": ("position", "force"),
    "Probe": ("x", "y", "z"),
    "Contact": ("normal", "force", "gap"),
    COLLISION: ("normal",),
}
_MOST_CURVES = 6


def add_tree_actions(menu: QtWidgets.QMenu, obj: FreeCAD.DocumentObject) -> None:
    if marker_of(obj).partition(".")[0] not in _FAMILIES:
        return
    # Lambdas, since Qt does not keep the object of a method alive.
    suppress = menu.addAction(translate("Multibody", "Suppress"), lambda: Suppress(obj).Activated())
    suppress.setCheckable(True)
    suppress.setChecked(obj.Suppressed)
    suppress.setEnabled(Suppress(obj).IsActive())
    plot = menu.addAction(translate("Multibody", "Plot"), lambda: PlotObject(obj).Activated())
    plot.setEnabled(not obj.Suppressed and study_of(obj) is not None and PlotObject(obj).IsActive())
    if lost := links.all_lost_labels(obj):
        text = translate("Multibody", "Refers to {}, which was deleted").format(quoted(lost))
        menu.addAction(text.replace("&", "&&")).setEnabled(False)


class Suppress(Command):
    """Toggles an object, and with it any others that are selected."""

    name, text = "Multibody", QT_TRANSLATE_NOOP("Multibody", "Suppress")

    def __init__(self, obj: FreeCAD.DocumentObject) -> None:
        self._obj = obj

    def act(self) -> None:
        selected = [o for o in FreeCADGui.Selection.getSelection() if marker_of(o) not in ("", STUDY)]
        objects, is_on = selected if self._obj in selected else [self._obj], not self._obj.Suppressed
        lines = [macro_recording.assignment(obj, "Suppressed", is_on) for obj in objects]
        macro_recording.run_as_step(self._obj.Document, translate("Multibody", "Suppress"), lines)
        for study in set(filter(None, map(study_of, objects))):
            clear_recompute_marks(study)


class PlotObject(Command):
    """Runs the study first, if it has no result of the design as it is."""

    name, text = "Multibody", QT_TRANSLATE_NOOP("Multibody", "Plot")

    def __init__(self, obj: FreeCAD.DocumentObject) -> None:
        self._obj = obj

    def act(self) -> None:
        dock = opened_dock(self._obj)

        def plot() -> None:
            recording, tab = dock.session.recording, dock.bring_up("plot")
            if recording is None or tab is None or not self._obj.isAttachedToDocument():
                return
            if channels := channels_of(self._obj, list(recording.result)):
                tab.channels.check_only(channels)

        dock.with_result(plot)


def channels_of(obj: FreeCAD.DocumentObject, names: Collection[str]) -> list[str]:
    """The few channels that say most about an object."""
    family = marker_of(obj).partition(".")[0]
    try:
        owners = _owners(DesignContext(study_of(obj)), obj, names)
    except InputError:
        return []
    own = [(name, name.removeprefix(f"{o}.")) for o in owners for name in names if name.startswith(f"{o}.")]
    purposes = purposes_of(obj) if family in (BODY_SETTINGS, JOINT_SETTINGS_TYPE) else []
    wanted = next((_QUANTITIES[key] for key in (*purposes, family) if key in _QUANTITIES), ())
    chosen = [name for quantity in wanted for name, found in own if found == quantity]
    return (chosen or [name for name, _ in own[:2]])[:_MOST_CURVES]


def _owners(design: DesignContext, obj: FreeCAD.DocumentObject, names: Collection[str]) -> list[str]:
    marker = marker_of(obj)
    if marker == JOINT_SETTINGS_TYPE:
        return [design.joint(joint).name for joint in links.remaining(obj, "Joints")]
    if marker == BODY_SETTINGS:
        members = [m for part in links.remaining(obj, "Parts") for m in design.structure.members_of(part)]
        return list(dict.fromkeys(map(design.body_of, members)))
    if marker == COLLISION:
        parts = [m.name for part in solid_parts(design, obj) for m in design.structure.members_of(part)]
        touching = (name.removesuffix(".gap") for name in names if name.endswith(".gap"))
        return [pair for pair in touching if any(pair.startswith(f"{part}_") for part in parts)]
    return [obj.Label]
