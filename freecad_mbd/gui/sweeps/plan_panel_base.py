"""What the panels that set up a sweep, an optimisation and a synthesis share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtGui, QtWidgets

from ...document.experiments import experiments
from ...document.objects.catalogue import object_type
from ...document.objects.fields import Context
from ...errors import InputError
from ...sweeps.measures import USAGE
from ...sweeps.parametric_model import Subject
from ...sweeps.variations import Variation, read_varied
from .. import icon_file
from ..panels.task_panel import StudyPanel, text_label, undo_step
from ..services import macro_recording
from .entry_lists import Entries, Formula, Parameter
from .executor_choice import Machines
from .variable_menus import Choices, menu_button

translate = FreeCAD.Qt.translate

_API = "freecad_mbd.document.experiments"
_WIDTH = 58  # characters
_TYPING = 150  # ms after the last key, before the entries are checked


class SetupPanel(StudyPanel):
    """Changes nothing until OK or Run. Subclasses add their own widgets in `build`."""

    marker = ""
    has_bounds = True
    shows_markers = True

    def __init__(self, study: Any, title: str, obj: Any = None) -> None:
        super().__init__(study, title, f"Multibody_{self.marker}")
        self.obj, self.choices = obj, Choices(study)
        self._lookups: dict[Any, Any] = {}
        # Not as a plan, so that one which has gone wrong can be mended here.
        self.saved = object_type(self.marker).fields.read_values(obj, Context()) if obj else {}
        self.saved = {key: list(v) if isinstance(v, tuple) else v for key, v in self.saved.items()}
        self._timer = QtCore.QTimer(self.form, interval=_TYPING, singleShot=True)
        self._timer.timeout.connect(lambda: self.check())

        self.name = QtWidgets.QLineEdit(obj.Label if obj else self._new_name(), objectName="name")
        self.parameters = self.entries("parameters", translate("Multibody", "Vary"))
        self.typed = QtWidgets.QLineEdit(objectName="typed")
        self.typed.setPlaceholderText(translate("Multibody", "or type its name"))
        completer = QtWidgets.QCompleter(self.choices.paths(), self.typed)
        completer.setFilterMode(QtCore.Qt.MatchContains)
        completer.setCaseSensitivity(QtCore.Qt.CaseInsensitive)
        completer.activated.connect(lambda: QtCore.QTimer.singleShot(0, self.form, self._add_typed))
        self.typed.setCompleter(completer)
        self.typed.installEventFilter(_Return(self.typed, self._add_typed))
        adding = menu_button(
            "addParameter",
            translate("Multibody", "Add Parameter"),
            lambda menu: self.choices.fill_parameters(menu, self.add_parameter),
        )
        self.parameters.end_with(adding, self.typed)
        self.settings, self.machines = QtWidgets.QFormLayout(), Machines()
        self.status = text_label("status")
        self.run = QtWidgets.QPushButton(translate("Multibody", "Run"), objectName="run", autoDefault=False)
        self.run.setIcon(QtGui.QIcon(icon_file("Multibody_Run")))
        self.run.clicked.connect(lambda: self._run())

        self.column = QtWidgets.QVBoxLayout(self.form)
        self.heading = QtWidgets.QFormLayout()
        top = QtWidgets.QHBoxLayout()  # where a long panel does not scroll it out of sight
        top.addWidget(self.status, stretch=1)
        top.addWidget(self.run)
        self.heading.addRow(translate("Multibody", "Name"), self.name)
        self.column.addLayout(top)
        self.column.addLayout(self.heading)
        self.column.addWidget(self.parameters)
        self.build()
        self.settings.addRow(translate("Multibody", "Solve on"), self.machines)
        self.column.addLayout(self.settings)
        self.column.addStretch(1)
        for text in self.saved.get("vary", ()):
            try:
                self.add_parameter(*read_varied(text))
            except InputError:  # mistyped in the property editor
                self.add_parameter(text.rpartition("=")[0] or text)
        self.check()

    def build(self) -> None:
        raise NotImplementedError

    def values(self) -> dict[str, Any]:
        """The settings other than what varies. None stands for one that is shown to be wrong."""
        raise NotImplementedError

    def summary(self, values: dict[str, Any]) -> str:
        """What to say of settings that are in order. Raises InputError if something is still missing."""
        raise NotImplementedError

    def _new_name(self) -> str:
        taken = {obj.Label for obj in experiments(self.study)}
        names = (self.marker, *(f"{self.marker} {number}" for number in range(2, len(taken) + 3)))
        return next(name for name in names if name not in taken)

    def entries(self, name: str, title: str) -> Entries:
        entries = Entries(name, title)
        entries.changed.connect(lambda: self._timer.start())
        return entries

    def formulas(
        self, name: str, title: str, adding: str, texts: Any, add: Callable[[Entries, str], None]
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

    def add_formula(self, entries: Entries, text: str, check: Callable[[str], Any], hint: str) -> None:
        entry = Formula(text, check, hint)
        entries.add(entry)
        entry.line.setFocus()

    def lookup(self) -> Any:
        """What the names in a measure stand for."""
        varied = {entry.path: entry.typical for entry in self.parameters.entries if entry.typical is not None}
        paths = tuple(varied)
        if paths not in self._lookups:
            self._lookups[paths] = Subject(self.choices.design, paths).lookup(tuple(varied.values()))
        return self._lookups[paths]

    def add_parameter(self, path: str, given: Variation | None = None) -> None:
        if all(entry.path != path for entry in self.parameters.entries):
            self.parameters.add(Parameter(path, self.choices.quantity, self.has_bounds, given))

    def _add_typed(self) -> None:
        if path := self.typed.text().strip():
            try:
                self.choices.quantity(path)
            except InputError as error:
                self.status.setText(f"\N{WARNING SIGN} {error}")
                return
            self.add_parameter(path)
            self.typed.clear()

    def check(self) -> dict[str, Any] | None:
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
            self.machines.remember()
            if self.obj is None or label != self.obj.Label or self.differs(values):
                with undo_step(self.document, translate("Multibody", "Set up {}").format(label)):
                    self._write(values, label)
        except InputError as error:
            self.status.setText(f"\N{WARNING SIGN} {error}")
            return False
        return True

    def differs(self, values: dict[str, Any]) -> bool:
        return any(value != self.saved.get(key) for key, value in values.items())

    def _write(self, values: dict[str, Any], label: str) -> None:
        FreeCADGui.addModule(_API)
        given = ", ".join(f"{key}={macro_recording.source(value)}" for key, value in values.items())
        if self.obj is None:
            study = macro_recording.source(self.study)
            adding = f"{_API}.add_{self.marker.lower()}({study}, label={label!a}, {given})"
            FreeCADGui.doCommand(adding)
            self.obj = experiments(self.study)[-1]
        else:
            FreeCADGui.doCommand(f"{_API}.change_experiment({macro_recording.source(self.obj)}, {given})")
            if label != self.obj.Label:
                FreeCADGui.doCommand(f"{macro_recording.source(self.obj)}.Label = {label!a}")
        self.obj.purgeTouched()  # there is nothing to recompute
        self.study.purgeTouched()

    def _run(self) -> None:
        from .experiment_dock import running, show_experiment

        if other := running():
            self.status.setText(
                translate("Multibody", "'{}' is still running. Cancel it, or wait.").format(other.Label)
            )
        elif self._save():
            self.close()
            show_experiment(self.obj).start()

    def show(self) -> None:
        super().show()
        self.widen(_WIDTH)

    def forget(self, obj: Any) -> None:
        if obj in (self.obj, self.study):
            self.close()

    def accept(self) -> bool:
        return self._save() and super().accept()


class _Return(QtCore.QObject):
    """Takes the Return key of a line, which would otherwise close the panel."""

    def __init__(self, line: Any, action: Callable[[], None]) -> None:
        super().__init__(line)
        self._action = action

    def eventFilter(self, line: Any, event: Any) -> bool:
        if event.type() == QtCore.QEvent.KeyPress and event.key() in (
            QtCore.Qt.Key_Return,
            QtCore.Qt.Key_Enter,
        ):
            self._action()
            return True
        return False
