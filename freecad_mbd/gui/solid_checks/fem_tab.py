"""The FEM tab: a part and an instant, and the analysis that is made of them."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import FreeCAD
import FreeCADGui
from PySide import QtWidgets

from ...document.fem.analysis_builder import FemAnalysis, fem_analysis
from ...document.mass_properties.part_solids import solids_of
from ..services import macro_recording
from ..services.fem_views import fem_views
from ..services.user_units import in_user_units
from ..session.motion_session import MotionSession
from ..widgets.controls import Label, button, combo_box, container, hbox, vbox
from ..widgets.item_views import add_row, tree_list
from .solid_check_tab import SolidCheckTab

translate = FreeCAD.Qt.translate


_NO_LEVER = 1e-9  # m; a moment of a shorter lever is round-off


class FemTab(SolidCheckTab):
    def __init__(self, session: MotionSession) -> None:
        super().__init__(session, translate("Multibody", "Create Analysis"))
        self.made: FemAnalysis | None = None
        self._faces: dict[str, dict[str, list[str]]] = {}  # those that the user chose, by body and load
        self._steps: list[str] = []  # the undo steps, just after the analysis was made
        self.part = combo_box("part", {name: name for name in self.parts.reading.members})
        self.worst = QtWidgets.QCheckBox(translate("Multibody", "At the worst instant"), objectName="worst")
        self.worst.setToolTip(
            translate(
                "Multibody",
                "Where the part's loads add up to most, and not where the time bar is",
            )
        )
        self.worst.setChecked(True)
        self.settings.add(translate("Multibody", "Part"), self.part)
        self.settings.add(self.worst)

        headings = [
            translate("Multibody", "Load"),
            translate("Multibody", "Force"),
            translate("Multibody", "Moment"),
            translate("Multibody", "On"),
        ]
        self.loads = tree_list("loads", headings)
        tip = translate("Multibody", "Shows the loaded part alone in the FEM workbench, until you come back")
        self.opener = button("open", translate("Multibody", "Open in FEM"), self._open, tip)
        tip = translate("Multibody", "Makes the analysis again, with the chosen load on the selected faces")
        self.mover = button(
            "move", translate("Multibody", "Put Load on Selected Faces"), self._move_load, tip
        )
        self.warnings = Label("warnings")
        self.column.addWidget(self.warnings)
        self.column.addStretch()
        self.lay_out(self.column, container(vbox(self.loads, hbox(self.mover, self.opener))))
        for widget in (self.mover, self.opener, self.warnings):
            widget.hide()

    def take_selection(self) -> None:
        for member in self.selected_parts()[:1]:
            self.part.setCurrentText(self.parts.body_of(member))

    def work(self, progress: Callable[[float, str], bool]) -> str:
        part, time = self.part.currentText(), float(self.transport.times[self.transport.frame])
        if abs(self.transport.time.value() - time) > 0.51 * 0.1 ** self.transport.time.decimals():
            time = self.transport.time.value()  # it was typed, and lies between frames
        settings: dict[str, Any] = {} if self.worst.isChecked() else {"time": time}
        if part in self._faces:
            settings["faces"] = self._faces[part]
        made = self.made = fem_analysis(
            self.study, part, self.recording.result, **settings, progress=progress
        )
        macro_recording.record_call("fem_analysis", self.study, part, **settings)
        if self.worst.isChecked():
            self.transport.pause_at(self.transport.frame_at(made.time))
        self.loads.clear()
        for load in made.loads:
            force, moment = math.hypot(*load.force), math.hypot(*load.moment)
            sizes = (
                in_user_units(force, "N", 4),
                in_user_units(moment * (moment > _NO_LEVER * force), "N m", 4),
            )
            add_row(self.loads, [load.name, *sizes, ", ".join(load.faces)])
        self.warnings.setText("\n\n".join(made.warnings))
        self.loads.setCurrentItem(self.loads.topLevelItem(0))
        self._steps = self.document.UndoNames
        for widget in (self.mover, self.opener, self.warnings):
            widget.show()
        return translate("Multibody", "'{}' is ready to mesh and solve.").format(made.analysis.Label)

    def _move_load(self) -> None:
        assert self.made
        members, faces = self.parts.of_body(self.made.part), []
        for member, subname in self.selected_elements():
            element = subname.rpartition(".")[2]
            faces += [element] * (members == [member] and element.startswith("Face"))
        if len(members) > 1 or len(solids_of(members[0].obj, members[0].frame)) > 1:
            self.job.say(translate("Multibody", "Faces can be chosen only on a part that is one solid."))
        elif not faces or self.loads.currentItem() is None:
            text = translate("Multibody", "First choose a load, and select faces of '{}' in the assembly.")
            self.job.say(text.format(self.made.part))
        else:
            self._faces.setdefault(self.made.part, {})[self.loads.currentItem().text(0)] = faces
            self.part.setCurrentText(self.made.part)
            self.transport.pause_at(self.transport.frame_at(self.made.time))
            if self._steps and self.document.UndoNames == self._steps:
                self.document.undo()
            self.begin()

    def on_object_deleted(self, obj: FreeCAD.DocumentObject) -> None:
        if self.made and obj == self.made.analysis:
            self.made = None
            self.loads.clear()
            self.job.say("")
            for widget in (self.mover, self.opener, self.warnings):
                widget.hide()
        super().on_object_deleted(obj)

    def _open(self) -> None:
        import FemGui

        assert self.made
        analysis = self.made.analysis
        self.player.rest()
        FreeCADGui.Selection.clearSelection()
        FreeCADGui.activateWorkbench("FemWorkbench")
        FemGui.setActiveAnalysis(analysis)
        FreeCADGui.getDocument(self.document.Name).toggleTreeItem(analysis, 2)
        fem_views().show_analysis(analysis)
