"""The Equations tab: deriving a study's equations of motion, and choosing how they are written."""

from __future__ import annotations

from typing import Any

import FreeCAD
from PySide import QtWidgets

from ...document import working
from ...model import Drive, PathDrive
from ...model.joints import Joint
from ...parallel.jobs import EQUATIONS
from ..panels.exporting import ask_for_file, export_button
from ..panels.task_panel import is_in_transaction
from ..services import macro_recording
from ..services.background_jobs import Answer
from ..services.document_access import undo_step
from ..session.motion_session import MotionSession
from ..widgets.controls import add_to, button, combo_box, hbox
from ..widgets.item_views import Checklist
from .derivation_tab import SheetTab
from .symbol_editor import SymbolTable

translate = FreeCAD.Qt.translate


class EquationsTab(SheetTab):
    """A choice is saved in the study, as an undo step, once the equations have been derived with it."""

    def __init__(self, session: MotionSession) -> None:
        super().__init__(session)
        options = {
            "relative": translate("Multibody", "Relative, of the joints"),
            "absolute": translate("Multibody", "Absolute, of the bodies"),
        }
        self.coordinates = combo_box("coordinates", options)
        self.release = Checklist("release", [joint.name for joint in self.model.joints], 3)
        self.release.setToolTip(translate("Multibody", "Derives the reactions of the checked joints"))
        self.time = QtWidgets.QDoubleSpinBox(objectName="time", suffix=" s", keyboardTracking=False)
        self.time.setDecimals(6)
        self.time.setRange(0, 1e6)
        self.time.setToolTip(translate("Multibody", "Takes switched joints and drives as they are then"))
        self.symbols = SymbolTable()
        hint = QtWidgets.QLabel(
            translate("Multibody", "Type a new name, or a formula such as m L^2/3."), wordWrap=True
        )
        self.export = export_button(
            {"tex": translate("Multibody", "LaTeX…"), "py": translate("Multibody", "Python Script…")},
            self._ask_for_file,
        )
        reset = button(
            "reset",
            translate("Multibody", "Reset"),
            self._reset,
            translate("Multibody", "Takes back all names, formulas and releases"),
        )

        self.rows.add(translate("Multibody", "Coordinates"), self.coordinates)
        if self.model.joints:
            self.rows.add(translate("Multibody", "Release"), self.release)
        drives = [drive for joint in self.model.joints for drive in joint.drives.values()]
        switchable: list[Joint | Drive | PathDrive] = [*self.model.joints, *drives, *self.model.paths]
        if any(each.switch for each in switchable):
            self.rows.add(translate("Multibody", "Time"), self.time)
        add_to(self.column, hbox(reset, self.export), self.symbols, hint, stretch=[self.symbols])

        saved = self._stored = working.equation_choices(self.study)
        self._set_choices(saved)
        self.time.setValue(saved.get("time", 0.0))
        self._saved = self._derived_with = self.choices
        self.listen(session.checked, self._follow_document)
        self.coordinates.activated.connect(lambda: self.work())
        self.release.itemChanged.connect(lambda: self.work())
        self.time.valueChanged.connect(lambda: self.work())
        self.symbols.changed.connect(self.work)

    @property
    def choices(self) -> dict[str, Any]:
        """Joints go by their internal names, which outlast a change of label."""
        joints = [joint for joint in self.model.joints if joint.name in self.release.checked]
        return {
            "coordinates": self.coordinates.currentData(),
            "rename": dict(self.symbols.rename),
            "substitute": dict(self.symbols.substitute),
            "release": [joint.alias or joint.name for joint in joints],
            "time": self.time.value(),
        }

    def _set_choices(self, choices: dict[str, Any]) -> None:
        self.coordinates.setCurrentIndex(self.coordinates.findData(choices.get("coordinates", "relative")))
        released = set(choices.get("release", ()))
        self.release.check_only(
            [joint.name for joint in self.model.joints if released & {joint.name, joint.alias}]
        )
        self.symbols.rename = dict(choices.get("rename", {}))
        self.symbols.substitute = dict(choices.get("substitute", {}))
        self.symbols.fill()

    def _reset(self) -> None:
        self._set_choices({"coordinates": self.coordinates.currentData()})
        self.work()

    def work(self) -> None:
        self.export.setEnabled(False)
        self.ask_for_sheet(EQUATIONS, self._derived, choices=self.choices)

    def _derived(self, answer: Answer) -> None:
        is_unchanged = self.choices == self._saved
        self.symbols.fill(answer["symbols"])
        self._saved = self.choices if is_unchanged else self._saved
        self.export.setEnabled(True)
        self.job.say("")
        self._derived_with = self.choices
        self._save()

    def _ask_for_file(self, suffix: str) -> None:
        ask_for_file(self, self.document, translate("Multibody", "Export Equations"), suffix, self._write)

    def _write(self, path: str) -> None:
        note = translate("Multibody", "Exported to {}").format(path)
        self.start(EQUATIONS, lambda _: self.job.say("", note), choices=self.choices, path=path)

    def _follow_document(self) -> None:
        if working.equation_choices(self.study) != self._stored:  # by undo, or by a script
            self.expired.emit()
        else:
            self._save()

    def _save(self) -> None:
        if self._derived_with == self._saved or is_in_transaction():
            return
        self._saved = self._derived_with
        with self.job.showing_errors(), undo_step(self.document, translate("Multibody", "Edit equations")):
            macro_recording.run_call(working, "set_equations", self.study, **self._saved)
            for obj in (self.study, *self.study.Group):
                obj.purgeTouched()  # there is nothing to recompute
        self._stored = working.equation_choices(self.study)
