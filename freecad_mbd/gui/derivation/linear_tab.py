"""The Linear Model tab: poles and a Bode plot."""

from __future__ import annotations

from typing import Any

import FreeCAD
from PySide import QtCore, QtWidgets

from ...document import working
from ...parallel.jobs import LINEARISE
from ...results.linear_model import LinearModel
from ...results.linear_plots import draw_linear
from ..panels.exporting import export_button, export_file
from ..panels.task_panel import is_in_transaction
from ..services import macro_recording
from ..services.background_jobs import Answer
from ..services.document_access import undo_step
from ..session.motion_session import MotionSession
from ..widgets.controls import add_to, combo_box, fill_combo, shrinkable
from ..widgets.figure_widget import FigureWidget
from ..widgets.item_views import Checklist, add_row, tree_list
from .derivation_tab import DerivationTab

translate = FreeCAD.Qt.translate

_POLES_WIDTH = 48  # characters


class LinearTab(DerivationTab):
    """A choice is saved in the study, as an undo step, once it has given a linear model."""

    is_of_design = True

    def __init__(self, session: MotionSession) -> None:
        super().__init__(session)
        self.linear: LinearModel | None = None
        self._stored = working.linear_choices(self.study)
        self.choices = self._solved = self._saved = self._stored
        self._is_up_to_date = self._is_edited = False
        self._add_fields()
        self.figure = FigureWidget()
        headings = translate("Multibody", "Pole, 1/s"), translate("Multibody", "Hz")
        self.poles = tree_list("poles", [*headings, translate("Multibody", "Damping ratio")])
        self.export = export_button(
            {
                "png": translate("Multibody", "Picture…"),
                "mat": translate("Multibody", "Matrices for MATLAB or Octave…"),
                "npz": translate("Multibody", "Matrices for NumPy…"),
                "csv": translate("Multibody", "Matrices as CSV…"),
            },
            self._ask_for_file,
        )
        add_to(self.column, self.export).addStretch()
        splitter = self.lay_out(self.column, self.figure, self.poles)
        splitter.setStretchFactor(2, 0)
        self.poles.setMinimumWidth(_POLES_WIDTH * self.fontMetrics().averageCharWidth())
        self.listen(session.checked, self._follow_document)

    def _add_fields(self) -> None:
        self.input, self.output = combo_box("input"), combo_box("output")
        self.input.setToolTip(
            translate(
                "Multibody",
                "A force's value, a motor's stall torque, a servo's target or a drive's acceleration",
            )
        )
        self.further = Checklist("further", [], 0)
        self.further.setToolTip(translate("Multibody", "These help to hold the pose, and are exported too"))
        states = {
            "drawn": translate("Multibody", "The drawn pose"),
            "equilibrium": translate("Multibody", "The equilibrium"),
            "run": translate("Multibody", "A time of the run"),
        }
        self.about = combo_box("about", states, self.choices["about"])
        self.time = QtWidgets.QDoubleSpinBox(
            objectName="time", suffix=" s", keyboardTracking=False, decimals=6
        )
        self.time.setRange(0, 1e6)
        self.time.setValue(self.choices["time"])
        self.stuck = QtWidgets.QCheckBox(
            translate("Multibody", "Friction holds joints at rest"), objectName="stuck"
        )
        self.stuck.setChecked(self.choices["stuck"] == "held")
        self.rows.add(translate("Multibody", "Input"), shrinkable(self.input))
        self.rows.add(translate("Multibody", "Output"), shrinkable(self.output))
        self.rows.add(translate("Multibody", "More inputs"), shrinkable(self.further))
        self.rows.add(translate("Multibody", "About"), shrinkable(self.about))
        self.rows.add(translate("Multibody", "Time"), self.time)
        self.rows.add(self.stuck)
        for box in (self.input, self.output, self.about):
            box.activated.connect(lambda: self._edited())
        for signal in (self.further.itemChanged, self.time.valueChanged, self.stuck.toggled):
            signal.connect(lambda: self._edited())
        self._show_rows()

    def _show_rows(self) -> None:
        about = self.about.currentData()
        for field in (self.input, self.output):
            self.rows.set_row_visible(field, self.input.count() > 0)
        self.rows.set_row_visible(self.further, self.further.count() > 1)
        self.rows.set_row_visible(self.time, about == "run")
        self.stuck.setVisible(about != "equilibrium" and any(joint.friction for joint in self.model.joints))

    def _edited(self) -> None:
        inputs, outputs = self.choices["inputs"], self.choices["outputs"]
        if self.input.count():
            inputs = list(dict.fromkeys([self.input.currentData(), *self.further.checked]))
            outputs = list(dict.fromkeys([self.output.currentData(), *outputs[1:]]))
        about = self.about.currentData()
        stuck = "held" if self.stuck.isChecked() and about != "equilibrium" else "free"
        self.choices = {
            "inputs": inputs,
            "outputs": outputs,
            "about": about,
            "time": self.time.value(),
            "stuck": stuck,
        }
        self._is_edited = True
        self._show_rows()
        self.work()

    def enter(self) -> None:
        if not self._is_up_to_date:
            with self.job.showing_errors():
                self.work()

    def leave(self) -> None:
        if self.job.is_running:  # it would keep a run waiting, out of sight
            self.job.reset()
            self._is_up_to_date = False

    def work(self) -> None:
        self._is_up_to_date = True
        self._show(None)
        self.start(LINEARISE, self._found, choices=self.choices, result_file=self.current_result_file())

    def _found(self, answer: Answer) -> None:
        self.choices = answer["choices"]
        self._offer(answer["inputs"], answer["outputs"])
        if answer["failure"]:
            self.job.fail(answer["failure"])
            return
        self._show(linear := LinearModel.from_json(answer["linear"]))
        hint = translate("Multibody", "Add a force, motor, servo or drive to get a Bode plot.")
        self.job.say(
            linear.stability, "\n".join([linear.about, *linear.warnings, *[hint] * (not linear.inputs)])
        )
        if self._is_edited:
            self._solved = self.choices
            self._save()

    def _offer(self, inputs: list[str], outputs: list[str]) -> None:
        for box, names, key in ((self.input, inputs, "inputs"), (self.output, outputs, "outputs")):
            fill_combo(box, {name: name for name in names}, next(iter(self.choices[key]), None))
        with QtCore.QSignalBlocker(self.further):
            self.further.clear()
            self.further.addItems(inputs)
        self.further.check_only(self.choices["inputs"][1:])
        self.further.setFixedHeight(
            round((min(len(inputs), 3) + 0.4) * max(self.further.sizeHintForRow(0), 0))
        )
        self._show_rows()

    def _show(self, linear: LinearModel | None) -> None:
        self.linear = linear
        self.export.setEnabled(linear is not None)
        self.poles.clear()
        if linear is None:
            self.figure.show_drawing(None)
            return
        for row in linear.pole_rows():
            add_row(self.poles, row)
        bode = linear.bode() if linear.inputs and linear.outputs else None
        self.figure.show_drawing(lambda figure, ink: draw_linear(figure, linear.poles, bode, ink))

    def _ask_for_file(self, suffix: str) -> None:
        if (linear := self.linear) is not None:
            write: Any = linear.plot if suffix == "png" else linear.save
            export_file(self, self.document, suffix, write, lambda text: self.job.say(linear.stability, text))

    def _follow_document(self) -> None:
        if working.linear_choices(self.study) != self._stored:  # by undo, or by a script
            self.expired.emit()
        else:
            self._save()

    def _save(self) -> None:
        if self._solved == self._saved or is_in_transaction():
            return
        self._saved = self._solved
        with self.job.showing_errors(), undo_step(self.document, translate("Multibody", "Edit linear model")):
            macro_recording.run_call(working, "set_linear_model", self.study, **self._saved)
            for obj in (self.study, *self.study.Group):
                obj.purgeTouched()  # there is nothing to recompute
        self._stored = working.linear_choices(self.study)
