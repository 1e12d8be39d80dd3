"""The Equations panel: deriving a study's equations of motion, and choosing how they are written."""

from __future__ import annotations

from typing import Any

import FreeCAD
import FreeCADGui
from PySide import QtWidgets

from ...document import working
from ...errors import InputError
from ...parallel.jobs import EQUATIONS
from ..panels.exporting import ask_for_file
from ..panels.task_panel import undo_step
from ..services import macro_recording
from ..widgets.item_views import Checklist
from .derivation_panel import SheetPanel, button, narrow_box
from .symbol_editor import SymbolTable

translate = FreeCAD.Qt.translate


class EquationsPanel(SheetPanel):
    def __init__(self, study: Any) -> None:
        title = translate("Multibody", "Equations of {}").format(study.Label)
        super().__init__(study, title, "Multibody_Equations")
        self.coordinates = narrow_box("coordinates")
        self.coordinates.addItem(translate("Multibody", "Relative, of the joints"), "relative")
        self.coordinates.addItem(translate("Multibody", "Absolute, of the bodies"), "absolute")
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
        self.export = QtWidgets.QPushButton(translate("Multibody", "Export"), objectName="export")
        self.export.setMenu(QtWidgets.QMenu(self.export))
        for suffix, text in (
            ("tex", translate("Multibody", "LaTeX…")),
            ("py", translate("Multibody", "Python Script…")),
        ):
            action = self.export.menu().addAction(text)
            action.setObjectName(suffix)
            action.triggered.connect(lambda _=False, suffix=suffix: self._ask_for_file(suffix))
        reset = button("reset", translate("Multibody", "Reset"), self._reset)
        reset.setToolTip(translate("Multibody", "Takes back all names, formulas and releases"))

        self.rows.addRow(translate("Multibody", "Coordinates"), self.coordinates)
        if self.model.joints:
            self.rows.addRow(translate("Multibody", "Release"), self.release)
        switched: list[Any] = [
            each for joint in self.model.joints for each in (joint, *joint.drives.values())
        ]
        if any(each.switch for each in (*switched, *self.model.paths)):
            self.rows.addRow(translate("Multibody", "Time"), self.time)
        buttons = QtWidgets.QHBoxLayout()
        buttons.addWidget(reset)
        buttons.addWidget(self.export)
        self.column.addWidget(self.symbols, stretch=1)
        self.column.addWidget(hint)
        self.column.addLayout(buttons)

        saved = working.equation_choices(study)
        self._set_choices(saved)
        self.time.setValue(saved.get("time", 0.0))
        self._saved = self.choices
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

    def _derived(self, answer: dict[str, Any]) -> None:
        is_unchanged = self.choices == self._saved
        self.symbols.fill(answer["symbols"])
        self._saved = self.choices if is_unchanged else self._saved
        self.export.setEnabled(True)
        self.say("")

    def _ask_for_file(self, suffix: str) -> None:
        ask_for_file(
            self.form, self.document, translate("Multibody", "Export Equations"), suffix, self._write
        )

    def _write(self, path: str) -> None:
        note = translate("Multibody", "Exported to {}").format(path)
        self.start(EQUATIONS, lambda _: self.say("", note), choices=self.choices, path=path)

    # FreeCAD calls these.

    def accept(self) -> bool:
        self.symbols.setCurrentItem(None)  # which ends an edit that is under way
        choices = self.choices
        if choices != self._saved:
            if self.has_failed and not self.export.isEnabled():
                self.status.setText(translate("Multibody", "Mend this first, or cancel"))
                return False
            try:
                self._save(choices)
            except InputError as error:
                self.fail(str(error))
                return False
        return super().accept()

    def _save(self, choices: dict[str, Any]) -> None:
        keywords = ", ".join(f"{key}={value!a}" for key, value in choices.items())
        with undo_step(self.document, translate("Multibody", "Edit equations")):
            FreeCADGui.addModule(working.__name__)
            FreeCADGui.doCommand(
                f"{working.__name__}.set_equations({macro_recording.source(self.study)}, {keywords})"
            )
            for obj in (self.study, *self.study.Group):
                obj.purgeTouched()  # there is nothing to recompute

    def getStandardButtons(self) -> Any:
        return QtWidgets.QDialogButtonBox.Ok | QtWidgets.QDialogButtonBox.Cancel
