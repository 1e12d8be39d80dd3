"""The task panel in which the user looks through the proposals of Find Joints, and ticks them."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

import freecad_mbd

from ...document.joint_finding import FoundJoints, Proposal, find_joints
from ...document.parts import BrokenReference, Structure
from ...document.study import assembly_of
from ...errors import quoted
from ..panels.job_panel import JobPanel
from ..panels.task_panel import OK_AND_CANCEL, StudyPanel
from ..services import macro_recording
from ..services.active_study import clear_recompute_marks
from ..services.background_jobs import MainThreadJob
from ..services.document_access import selection, undo_step
from ..widgets.controls import Label, Rows, combo_box, fill_combo, vbox
from ..widgets.item_views import add_row, check_state, row_data, tree_list
from .proposal_marks import ProposalMarks

translate = FreeCAD.Qt.translate

_MOST_LINES = 10
_MOST_OPEN_PAIRS = 6  # a longer list of rigid pairs starts folded


def _type_names() -> dict[str, str]:
    return {
        "revolute": translate("Multibody", "Revolute"),
        "prismatic": translate("Multibody", "Slider"),
        "cylindrical": translate("Multibody", "Cylindrical"),
        "spherical": translate("Multibody", "Ball"),
        "planar": translate("Multibody", "Planar"),
        "pin_slot": translate("Multibody", "Pin in slot"),
        "fixed": translate("Multibody", "Fixed"),
        "rigid": translate("Multibody", "One body"),
        "ground": translate("Multibody", "Ground"),
    }


class FinderPanel(StudyPanel):
    buttons, width = OK_AND_CANCEL, 52

    def __init__(self, study: FreeCAD.DocumentObject) -> None:
        super().__init__(study, translate("Multibody", "Find Joints"), "Multibody_FindJoints")
        job = self.job = JobPanel(translate("Multibody", "Cancel"))
        self.found, self.marks = FoundJoints(()), ProposalMarks(study)
        self._structure = Structure(assembly_of(study.Document, None, study))
        self._rows: dict[str, QtWidgets.QTreeWidgetItem] = {}
        # What the user has changed, by the proposal's parts, which outlasts a new search.
        self._edits: dict[frozenset[str], Proposal] = {}
        self.ground, self.type = combo_box("ground"), combo_box("type")
        self.tree = tree_list(
            "proposals", [translate("Multibody", "Proposal"), translate("Multibody", "Type")]
        )
        self.tree.setRootIsDecorated(True)
        self.tree.setHeaderHidden(True)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QtWidgets.QHeaderView.Stretch)
        self.tree.setToolTip(
            translate("Multibody", "Click a row or a part to see it. OK adds what is ticked.")
        )
        self.reason, self.loose = Label("reason"), Label("loose")
        self.above, self.below = Rows(), Rows()
        self.above.add(translate("Multibody", "Ground"), self.ground)
        self.below.add(translate("Multibody", "Type"), self.type)
        self.form.setLayout(vbox(job, self.above, self.tree, self.reason, self.below, self.loose))
        self.ground.activated.connect(lambda _: self._search(self.ground.currentData()))
        self.type.activated.connect(lambda _: self._retype())
        self.tree.currentItemChanged.connect(lambda *_: self._show_current())
        self.tree.itemChanged.connect(lambda item, _: self._tick(item))
        self._redraw = QtCore.QTimer(interval=0, singleShot=True)  # once, when a heading ticks many rows
        self._redraw.timeout.connect(lambda: self.marks.show(self.found.ticked, self.current_proposal))
        job.changed.connect(self._enable_controls)

    def show(self) -> None:
        super().show()
        FreeCADGui.Selection.clearSelection()  # a selected study would give the next command all new joints
        FreeCADGui.Selection.addObserver(self)
        self._search(None)

    @property
    def current_proposal(self) -> Proposal | None:
        item = self.tree.currentItem()
        return self.found[name] if item and (name := row_data(item)) else None

    def _search(self, ground: str | None) -> None:
        def work(progress: Callable[[float, str], bool]) -> str:
            self.found = find_joints(self.study, ground=ground, progress=progress)
            return ""

        self.found = FoundJoints(())
        self._list()
        self.job.start(MainThreadJob(work), lambda _: self._show_found())

    def _show_found(self) -> None:
        for proposal in self.found:
            if edit := self._edits.get(frozenset(proposal.parts)):
                self._change(proposal.name, edit.type if edit.type in proposal.types else None, edit.ticked)
        self._list()
        if len(self.found):
            self.job.say(translate("Multibody", "Joints found: {}").format(len(self.found.joints)))
        else:
            self.job.say(translate("Multibody", "No joints were found beyond those that the design has."))

    def _list(self) -> None:
        found, names = self.found, _type_names()
        grounds = [proposal for proposal in found if proposal.type == "ground"]
        sections = {
            translate("Multibody", "Joints"): [proposal for proposal in found if proposal.is_joint],
            translate("Multibody", "Parts that move as one"): [p for p in found if p.type == "rigid"],
            translate("Multibody", "Ground"): grounds,
        }
        with QtCore.QSignalBlocker(self.tree):
            self.tree.clear()
            self._rows = {}
            for title, proposals in sections.items():
                if not proposals:
                    continue
                heading = add_row(self.tree, [f"{title} ({len(proposals)})"])
                heading.setFlags(heading.flags() | QtCore.Qt.ItemIsAutoTristate)
                for proposal in proposals:
                    row = add_row(
                        heading, [" \N{EN DASH} ".join(proposal.parts), names[proposal.type]], proposal.name
                    )
                    row.setCheckState(0, check_state(proposal.ticked))
                    self._rows[proposal.name] = row
                heading.setExpanded(proposals[0].type != "rigid" or len(proposals) <= _MOST_OPEN_PAIRS)
        fill_combo(
            self.ground, {part: part for part in found.parts}, grounds[0].parts[0] if grounds else None
        )
        self.above.setVisible(bool(grounds))
        lines = min(len(self._rows) + self.tree.topLevelItemCount(), _MOST_LINES)
        self.tree.setFixedHeight(round((lines + 0.5) * max(self.tree.sizeHintForRow(0), 1)))
        self.tree.setVisible(bool(self._rows))
        loose = translate("Multibody", "Nothing holds {}. Such parts stay where they are.")
        self.loose.show_warning(loose.format(quoted(found.loose)) if found.loose else "")
        if found.joints:
            self.tree.setCurrentItem(self._rows[found.joints[0].name])
        self._show_current()

    def _show_current(self) -> None:
        proposal, names = self.current_proposal, _type_names()
        self.below.setVisible(proposal is not None and len(proposal.types) > 1)
        self.reason.show_text(proposal.reason if proposal else "")
        if proposal:
            fill_combo(self.type, {kind: names[kind] for kind in proposal.types}, proposal.type)
        self._redraw.start()

    def _change(self, name: str, type: str | None, is_ticked: bool) -> None:
        self.found = self.found.tick(name, type)
        self.found = self.found if is_ticked else self.found.untick(name)
        self._edits[frozenset(self.found[name].parts)] = self.found[name]

    def _tick(self, item: QtWidgets.QTreeWidgetItem) -> None:
        if name := row_data(item):
            self._change(name, None, item.checkState(0) == QtCore.Qt.Checked)
            self._redraw.start()

    def _retype(self) -> None:
        if proposal := self.current_proposal:
            self._change(proposal.name, self.type.currentData(), True)
            self._rows[proposal.name].setCheckState(0, QtCore.Qt.Checked)
            self._rows[proposal.name].setText(1, self.type.currentText())
            self._redraw.start()

    def _enable_controls(self) -> None:
        self.above.setEnabled(not self.job.is_running)

    def addSelection(self, *_: object) -> None:  # FreeCAD calls this
        """A click on a part goes to its next proposal."""
        for selected in selection(self.document)[-1:]:
            with suppress(BrokenReference):
                member = self._structure.locate(*selected)[0]
                names = [proposal.name for proposal in self.found if member and member.name in proposal.parts]
                if names:
                    shown = self.current_proposal
                    after = names.index(shown.name) + 1 if shown and shown.name in names else 0
                    self.tree.setCurrentItem(self._rows[names[after % len(names)]])
                    QtCore.QTimer.singleShot(0, FreeCADGui.Selection.clearSelection)

    @property
    def is_replaceable(self) -> bool:
        return not self.job.is_running

    def accept(self) -> bool:
        if self.job.is_running:
            return False
        if ticked := [proposal.to_json() for proposal in self.found.ticked]:
            is_added = False
            with self.job.showing_errors(), undo_step(self.document, translate("Multibody", "Find Joints")):
                macro_recording.run_call(freecad_mbd, "accept_joints", self.study, ticked)
                clear_recompute_marks(self.study)
                is_added = True
            if not is_added:
                return False
        return super().accept()

    def on_object_deleted(self, obj: FreeCAD.DocumentObject) -> None:
        if obj in self._structure.members:
            self.close()
        super().on_object_deleted(obj)

    def clean_up(self) -> None:
        self.job.abandon()
        self._redraw.stop()
        FreeCADGui.Selection.removeObserver(self)
        self.marks.remove()
