"""What the panels that set up a sweep, an optimisation and a synthesis share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import FreeCAD
from PySide import QtCore, QtWidgets

from ...document import experiments as api
from ...document.objects.catalogue import object_type
from ...document.objects.fields import Context
from ...errors import InputError
from ...sweeps.measures import USAGE, Lookup
from ...sweeps.parametric_model import ParametricModel
from ...sweeps.variations import Variation, read_varied
from ..panels.task_panel import OK_AND_CANCEL, StudyPanel
from ..services import macro_recording
from ..services.document_access import undo_step
from ..services.tool_signals import signals
from ..widgets.controls import Label, ReturnKeyFilter, Rows, button, hbox, timer, vbox
from .entry_lists import Entries, Formula, Parameter
from .executor_choice import ExecutorChoice
from .experiment_tab import running
from .variable_menus import StudyVariables, menu_button

translate = FreeCAD.Qt.translate

_TYPING = 150  # ms after the last key, before the entries are checked


Settings = dict[str, Any]  # the keywords of `add_sweep` and its kin


class SetupPanel(StudyPanel):
    """Changes nothing until OK or Run. Subclasses add their own widgets in `build`."""

    marker = title = ""
    has_bounds = True
    buttons, width = OK_AND_CANCEL, 58

    def __init__(self, study: FreeCAD.DocumentObject, obj: FreeCAD.DocumentObject | None = None) -> None:
        super().__init__(study, translate("Multibody", self.title), f"Multibody_{self.marker}")
        self.obj, self.choices = obj, StudyVariables(study)
        self._lookups: dict[tuple[str, ...], Lookup] = {}
        # Not as a plan, so that one which has gone wrong can be mended here.
        self.saved = object_type(self.marker).fields.read_values(obj, Context()) if obj else {}
        self.saved = {key: list(v) if isinstance(v, tuple) else v for key, v in self.saved.items()}
        self._timer = timer(_TYPING, lambda: self.check(), self.form)

        self.name = QtWidgets.QLineEdit(obj.Label if obj else self._new_name(), objectName="name")
        self.parameters = self.entries("parameters", translate("Multibody", "Vary"))
        self.typed = QtWidgets.QLineEdit(objectName="typed")
        self.typed.setPlaceholderText(translate("Multibody", "or type its name"))
        completer = QtWidgets.QCompleter(self.choices.paths(), self.typed)
        completer.setFilterMode(QtCore.Qt.MatchContains)
        completer.setCaseSensitivity(QtCore.Qt.CaseInsensitive)
        # While its list is open, the completer hands Return straight to the line, past any filter.
        for chosen in (completer.activated, self.typed.returnPressed):
            chosen.connect(lambda: QtCore.QTimer.singleShot(0, self.form, self._add_typed))
        self.typed.setCompleter(completer)
        ReturnKeyFilter(self.typed, self._add_typed)
        adding = menu_button(
            "addParameter",
            translate("Multibody", "Add Parameter"),
            lambda menu: self.choices.fill_parameters(menu, self.add_parameter),
        )
        self.parameters.end_with(adding, self.typed)
        self.settings, self.executor = Rows(), ExecutorChoice()
        self.status = Label("status")
        self.run = button("run", translate("Multibody", "Run"), self._run, icon="Multibody_Run")

        self.heading = Rows()
        self.heading.add(translate("Multibody", "Name"), self.name)
        top = hbox(self.status, self.run, stretch=[self.status])  # where it is not scrolled out of sight
        self.column = vbox(top, self.heading, self.parameters)
        self.form.setLayout(self.column)
        self.build()
        self.settings.add(translate("Multibody", "Solve on"), self.executor)
        self.column.addWidget(self.settings)
        self.column.addStretch(1)
        for text in self.saved.get("vary", ()):
            try:
                self.add_parameter(*read_varied(text))
            except InputError:  # mistyped in the property editor
                self.add_parameter(text.rpartition("=")[0] or text)
        self.check()

    def build(self) -> None:
        raise NotImplementedError

    def values(self) -> Settings:
        """The settings other than what varies. None stands for one that is shown to be wrong."""
        raise NotImplementedError

    def summary(self, values: Settings) -> str:
        """What to say of settings that are in order. Raises InputError if something is still missing."""
        raise NotImplementedError

    def _new_name(self) -> str:
        taken = {obj.Label for obj in api.experiments(self.study)}
        names = (self.marker, *(f"{self.marker} {number}" for number in range(2, len(taken) + 3)))
        return next(name for name in names if name not in taken)

    def entries(self, name: str, title: str) -> Entries:
        entries = Entries(name, title)
        entries.changed.connect(lambda: self._timer.start())
        return entries

    def formulas(
        self, name: str, title: str, adding: str, texts: Iterable[str], add: Callable[[Entries, str], None]
    ) -> Entries:
        """A list of measures or of constraints, with its menu of channels."""
        entries = self.entries(name, title)
        entries.setToolTip("\n".join(USAGE.values()))
        entries.end_with(
            menu_button(
                f"add{name.title()}",
                adding,
                lambda menu: self.choices.fill_measures(menu, lambda text: add(entries, text)),
            )
        )
        self.column.addWidget(entries)
        for text in texts:
            add(entries, text)
        return entries

    def add_formula(self, entries: Entries, text: str, check: Callable[[str], object], hint: str) -> None:
        entry = Formula(text, check, hint)
        entries.add(entry)
        entry.line.setFocus()

    def lookup(self) -> Lookup:
        """What the names in a measure stand for."""
        varied = {entry.path: entry.typical for entry in self.parameters.entries if entry.typical is not None}
        paths = tuple(varied)
        if paths not in self._lookups:
            self._lookups[paths] = ParametricModel(self.choices.design, paths).lookup(tuple(varied.values()))
        return self._lookups[paths]

    def add_parameter(self, path: str, given: Variation | None = None) -> None:
        if all(entry.path != path for entry in self.parameters.entries):
            self.parameters.add(Parameter(path, self.choices.quantity, self.has_bounds, given))

    def _add_typed(self) -> None:
        if path := self.typed.text().strip():
            try:
                self.choices.quantity(path)
            except InputError as error:
                self.status.show_warning(str(error))
                return
            self.add_parameter(path)
            self.typed.clear()

    def check(self) -> Settings | None:
        """Show what is wrong or missing. Returns the settings, if nothing is."""
        self._timer.stop()
        values = {"vary": self.parameters.texts(), **self.values()}
        try:
            if any(values.get(key, ()) is None for key in ("vary", "measures", "objective", "constraints")):
                raise InputError(translate("Multibody", "Mend what is marked \N{WARNING SIGN}."))
            self.status.setText(self.summary(values))
        except InputError as error:
            self.status.setText(str(error))
            self.run.setEnabled(False)
            return None
        self.run.setEnabled(True)
        return values

    def _save(self) -> bool:
        """As one undo step, which a macro replays."""
        if (values := self.check()) is None:
            return False
        label = self.name.text().strip() or self.marker
        try:
            self.executor.remember()
            if self.obj is None or label != self.obj.Label or self.differs(values):
                with undo_step(self.document, translate("Multibody", "Set up {}").format(label)):
                    self._write(values, label)
        except InputError as error:
            self.status.show_warning(str(error))
            return False
        return True

    def differs(self, values: Settings) -> bool:
        return any(value != self.saved.get(key) for key, value in values.items())

    def _write(self, values: Settings, label: str) -> None:
        if self.obj is None:
            macro_recording.run_call(api, f"add_{self.marker.lower()}", self.study, label=label, **values)
            self.obj = api.experiments(self.study)[-1]
        else:
            macro_recording.run_call(api, "change_experiment", self.obj, **values)
            if label != self.obj.Label:
                macro_recording.run([macro_recording.assignment(self.obj, "Label", label)])
        self.obj.purgeTouched()  # there is nothing to recompute
        self.study.purgeTouched()

    def _run(self) -> None:
        if other := running():
            self.status.setText(
                translate("Multibody", "'{}' is still running. Cancel it, or wait.").format(other.Label)
            )
        elif self._save():
            self.close()
            signals.experiment_requested.emit(self.obj)

    def on_object_deleted(self, obj: FreeCAD.DocumentObject) -> None:
        if obj in (self.obj, self.study):
            self.close()

    def accept(self) -> bool:
        return self._save() and super().accept()
