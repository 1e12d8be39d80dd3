"""The Loads to FEM panel: a part and an instant, and the analysis that is made of them."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import FreeCAD
import FreeCADGui
from PySide import QtWidgets

from ...document.fem.analysis_builder import FemAnalysis, fem_analysis
from ...document.mass_properties.part_solids import solids_of
from ...document.object_tree import is_document
from ..panels.task_panel import text_label, undo_step
from ..playback.transport import Transport
from .solid_check_panel import WorkPanel, button, record_call, tree_list

translate = FreeCAD.Qt.translate


class FemPanel(WorkPanel):
    def __init__(self, study: Any) -> None:
        title, action = translate("Multibody", "Loads to FEM"), translate("Multibody", "Create Analysis")
        super().__init__(study, title, "Multibody_FemAnalysis", action)
        self.made: FemAnalysis | None = None
        self._faces: dict[str, dict[str, list[str]]] = {}  # those that the user chose, by body and load
        self._steps: list[str] = []  # the undo steps, just after the analysis was made
        self.part = QtWidgets.QComboBox(objectName="part", minimumContentsLength=8)
        self.part.setSizeAdjustPolicy(QtWidgets.QComboBox.AdjustToMinimumContentsLengthWithIcon)
        self.part.addItems(list(self.parts.reading.members))
        for member in self.selected_parts()[:1]:
            self.part.setCurrentText(self.parts.body_of(member))
        self.transport = Transport(self.recording.result.time)
        self.transport.slider.valueChanged.connect(self.playback.show)
        self.worst = QtWidgets.QCheckBox(translate("Multibody", "At the worst instant"), objectName="worst")
        self.worst.setToolTip(
            translate("Multibody", "Where the part's loads add up to most, also between frames")
        )
        self.worst.toggled.connect(self.transport.setHidden)
        self.worst.setChecked(True)
        rows = QtWidgets.QFormLayout(self.settings)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.addRow(translate("Multibody", "Part"), self.part)
        rows.addRow(self.worst)
        rows.addRow(self.transport)

        headings = [
            translate("Multibody", "Load"),
            translate("Multibody", "Force"),
            translate("Multibody", "Moment"),
            translate("Multibody", "On"),
        ]
        self.loads = tree_list("loads", headings, 4)
        tip = translate("Multibody", "Hides the assembly, and opens the analysis in the FEM workbench")
        self.opener = button("open", translate("Multibody", "Open in FEM"), self._open, tip)
        tip = translate("Multibody", "Makes the analysis again, with the chosen load on the selected faces")
        self.mover = button(
            "move", translate("Multibody", "Put Load on Selected Faces"), self._move_load, tip
        )
        self.warnings = text_label("warnings")
        for widget in (self.loads, self.mover, self.opener, self.warnings):
            self.layout.addWidget(widget)
            widget.hide()

    def show(self) -> None:
        super().show()
        self.widen(62)

    def work(self, progress: Callable[[float, str], bool]) -> str:
        self.transport.pause()
        part, time = self.part.currentText(), float(self.transport.times[self.transport.frame])
        if abs(self.transport.time.value() - time) > 0.51 * 0.1 ** self.transport.time.decimals():
            time = self.transport.time.value()  # it was typed, and lies between frames
        settings: dict[str, Any] = {} if self.worst.isChecked() else {"time": time}
        if part in self._faces:
            settings["faces"] = self._faces[part]
        made = self.made = fem_analysis(
            self.study, part, self.recording.result, **settings, progress=progress
        )
        record_call("fem_analysis", self.study, part, **settings)
        if self.worst.isChecked():
            self.transport.pause_at(self.transport.frame_at(made.time))
        self.loads.clear()
        for load in made.loads:
            force, moment = math.hypot(*load.force), math.hypot(*load.moment)
            sizes = self.shown(force, "N"), self.shown(moment * (moment > 1e-9 * force), "N m")
            QtWidgets.QTreeWidgetItem(self.loads, [load.name, *sizes, ", ".join(load.faces)])
        self.warnings.setText("\n\n".join(made.warnings))
        self.loads.setCurrentItem(self.loads.topLevelItem(0))
        self._steps = self.document.UndoNames
        for widget in (self.loads, self.mover, self.opener, self.warnings):
            widget.show()
        return translate("Multibody", "'{}' is ready to mesh and solve.").format(made.analysis.Label)

    def _move_load(self) -> None:
        assert self.made
        members, faces = self.parts.of_body(self.made.part), []
        for member, subname in self.selection():
            element = subname.rpartition(".")[2]
            faces += [element] * (members == [member] and element.startswith("Face"))
        if len(members) > 1 or len(solids_of(members[0].obj, members[0].frame)) > 1:
            self.say(translate("Multibody", "Faces can be chosen only on a part that is one solid."))
        elif not faces or self.loads.currentItem() is None:
            text = translate("Multibody", "First choose a load, and select faces of '{}' in the assembly.")
            self.say(text.format(self.made.part))
        else:
            self._faces.setdefault(self.made.part, {})[self.loads.currentItem().text(0)] = faces
            self.part.setCurrentText(self.made.part)
            self.transport.pause_at(self.transport.frame_at(self.made.time))
            if self._steps and self.document.UndoNames == self._steps:
                self.document.undo()
            self.begin()

    def forget(self, obj: Any) -> None:
        if self.made and obj == self.made.analysis:
            self.made = None
            for widget in (self.loads, self.mover, self.opener):
                widget.hide()
        super().forget(obj)

    def _open(self) -> None:
        import FemGui

        assert self.made
        analysis, assembly = self.made.analysis, self.parts.reading.assembly
        self.close()
        with undo_step(self.document, translate("Multibody", "Show analysis")):
            for obj in self.parts.structure.children if is_document(assembly) else [assembly]:
                obj.Visibility = False
        FreeCADGui.activateWorkbench("FemWorkbench")
        FemGui.setActiveAnalysis(analysis)
        shown = FreeCADGui.getDocument(self.document.Name)
        shown.toggleTreeItem(analysis, 2)
        for view in shown.mdiViewsOfType("Gui::View3DInventor"):
            view.fitAll()

    def clean_up(self) -> None:
        self.transport.timer.stop()
        super().clean_up()
