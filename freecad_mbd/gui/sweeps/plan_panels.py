"""The panels that set up a sweep, an optimisation and a synthesis."""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import suppress

import FreeCAD
import FreeCADGui
from PySide import QtWidgets

from ...document.experiments.sketched_path import PathSource, path_points
from ...document.experiments.stored_plans import sketch_of
from ...document.objects.experiment_settings import OPTIMISATION, SWEEP, SYNTHESIS
from ...errors import InputError, quoted
from ...sweeps.measures import Measure, read_constraint, read_measure
from ...sweeps.variations import MOST_RUNS, Normal, Span, Uniform, Values, Variation
from ..widgets.controls import Label, beside, button, combo_box
from .entry_lists import Entries
from .plan_panel_base import Settings, SetupPanel

QT_TRANSLATE_NOOP = FreeCAD.Qt.QT_TRANSLATE_NOOP

translate = FreeCAD.Qt.translate

_SAMPLES = 256
_EXAMPLE = "max(abs(Motor.effort))"


def _number(name: str, value: int, least: int = 0, otherwise: str = "") -> QtWidgets.QSpinBox:
    box = QtWidgets.QSpinBox(
        objectName=name, minimum=least, maximum=2**31 - 1 if name == "seed" else MOST_RUNS
    )
    box.setSpecialValueText(otherwise)
    box.setValue(int(value))
    return box


class SweepPanel(SetupPanel):
    marker, title, has_bounds = SWEEP, QT_TRANSLATE_NOOP("Multibody", "Sweep"), False

    def build(self) -> None:
        title, saved = translate("Multibody", "Measure"), self.saved
        self.measures = self.formulas(
            "measures",
            title,
            translate("Multibody", "Add Measure"),
            saved.get("measures", ()),
            self._add_measure,
        )
        self.curves = QtWidgets.QCheckBox(translate("Multibody", "Keep the curves"), objectName="curves")
        self.curves.setToolTip(
            translate("Multibody", "Stores the measured channels of every run, to overlay")
        )
        self.curves.setChecked(bool(saved.get("curves")) or not saved)
        self.measures.end_with(self.curves)
        self.samples = _number("samples", saved.get("samples") or _SAMPLES, least=1)
        self.samples.valueChanged.connect(lambda: self.check())
        self.seed = _number("seed", saved.get("seed", 0))
        self.seed.setToolTip(translate("Multibody", "The same seed draws the same samples"))
        self.settings.add(translate("Multibody", "Samples"), self.samples)
        self.settings.add(translate("Multibody", "Seed"), self.seed)

    def _read(self, text: str) -> Measure:
        return read_measure(text, self.lookup(), self.choices.model)

    def _add_measure(self, entries: Entries, text: str) -> None:
        self.add_formula(entries, text, self._read, _EXAMPLE)

    def _channels(self, measures: Iterable[str]) -> list[str]:
        channels: list[str] = []
        for text in measures:
            with suppress(InputError):
                channels += self._read(text).channels
        return channels

    def _variations(self) -> list[Variation]:
        found = []
        for entry in self.parameters.entries:
            with suppress(InputError):
                found.append(entry.variation())
        return found

    def values(self) -> Settings:
        is_sampled = any(isinstance(how, Uniform | Normal) for how in self._variations())
        for widget in (self.samples, self.seed):
            self.settings.set_row_visible(widget, is_sampled)
        measures, measured = self.measures.texts(), self._channels(self.saved.get("measures", ()))
        others = [name for name in self.saved.get("curves", ()) if name not in measured]  # a script's choice
        curves = [*self._channels(measures or ()), *others] if self.curves.isChecked() else []
        return {
            "measures": measures,
            "curves": list(dict.fromkeys(curves)),
            "samples": self.samples.value() if is_sampled else None,
            "seed": self.seed.value(),
        }

    def summary(self, values: Settings) -> str:
        if not values["vary"]:
            raise InputError(translate("Multibody", "Add a parameter to vary."))
        if not (values["measures"] or values["curves"]):
            raise InputError(translate("Multibody", "Add a measure: one number to take of each run."))
        counts = [how.count or 1 for how in self._variations() if isinstance(how, Span)]
        counts += [len(how.values) for how in self._variations() if isinstance(how, Values)]
        runs = math.prod(counts) * (values["samples"] or 1)
        if runs > MOST_RUNS:
            raise InputError(translate("Multibody", "{} runs are too many. Take fewer values.").format(runs))
        if values["samples"]:
            return translate("Multibody", "A tolerance study of {} runs.").format(runs)
        return translate("Multibody", "A grid of {} runs.").format(runs)


class _SearchPanel(SetupPanel):
    def build(self) -> None:
        searches = {
            "local": translate("Multibody", "From the present design"),
            "global": translate("Multibody", "Everywhere in the bounds"),
        }
        self.search = combo_box("search", searches, self.saved.get("search"))
        self.most = _number(
            "most", self.saved.get("most_runs") or 0, otherwise=translate("Multibody", "Automatic")
        )
        self.settings.add(translate("Multibody", "Search"), self.search)
        self.settings.add(translate("Multibody", "Most runs"), self.most)

    def values(self) -> Settings:
        return {"search": self.search.currentData(), "most_runs": self.most.value() or None}


class OptimisationPanel(_SearchPanel):
    marker, title = OPTIMISATION, QT_TRANSLATE_NOOP("Multibody", "Optimise")

    def build(self) -> None:
        saved = self.saved
        given = [saved["objective"]] if saved else []
        self.objective = self.formulas(
            "objective",
            translate("Multibody", "Goal"),
            translate("Multibody", "Choose Measure"),
            given,
            self._set_objective,
        )
        goals = {
            "minimise": translate("Multibody", "As small as possible"),
            "maximise": translate("Multibody", "As large as possible"),
        }
        self.goal = combo_box("goal", goals, saved.get("goal"))
        self.objective.end_with(self.goal)
        title = translate("Multibody", "Constraints")
        self.constraints = self.formulas(
            "constraints",
            title,
            translate("Multibody", "Add Constraint"),
            saved.get("constraints", ()),
            self._add_constraint,
        )
        super().build()

    def _set_objective(self, entries: Entries, text: str) -> None:
        for entry in list(entries.entries):
            entries.remove(entry)
        self.add_formula(
            entries, text, lambda t: read_measure(t, self.lookup(), self.choices.model), _EXAMPLE
        )

    def _add_constraint(self, entries: Entries, text: str) -> None:
        text += " <= " if text and not set(text) & set("<>=") else ""
        self.add_formula(
            entries, text, lambda t: read_constraint(t, self.lookup()), "max(Pin.force) <= 200 N"
        )

    def values(self) -> Settings:
        objective = self.objective.texts()
        return {
            "objective": None if objective is None else "".join(objective),
            "goal": self.goal.currentData(),
            "constraints": self.constraints.texts(),
            **super().values(),
        }

    def summary(self, values: Settings) -> str:
        if not values["vary"]:
            raise InputError(translate("Multibody", "Add a parameter to vary."))
        if not values["objective"]:
            raise InputError(translate("Multibody", "Choose the measure that is to improve."))
        return translate("Multibody", "The design stays as it is until you apply the optimum.")


class SynthesisPanel(_SearchPanel):
    marker, title = SYNTHESIS, QT_TRANSLATE_NOOP("Multibody", "Fit to a Path")

    def __init__(self, study: FreeCAD.DocumentObject, obj: FreeCAD.DocumentObject | None = None) -> None:
        self._sketch: list[PathSource] = sketch_of(obj) if obj else _selected_path()
        super().__init__(study, obj)

    def build(self) -> None:
        model, saved = self.choices.model, self.saved
        selected = {obj.Label for obj in FreeCADGui.Selection.getSelection()}
        names = [probe.name for probe in model.probes]
        chosen = saved.get("probe") or next((name for name in names if name in selected), None)
        self.probe = combo_box("probe", {name: name for name in names}, chosen)
        self.path = Label("sketch")
        tip = translate("Multibody", "Takes the selected sketch, edges or points as the path")
        take = button("take", translate("Multibody", "Use Selection"), self._take_selection, tip)
        self.heading.add(translate("Multibody", "Probe"), self.probe)
        self.heading.add(translate("Multibody", "Path"), beside(self.path, take))
        drivers = {"": translate("Multibody", "The driven joint")}
        drivers |= {joint.name: joint.name for joint in model.joints if joint.dof == 1}
        self.driver = combo_box("driver", drivers, saved.get("driver"))
        self.timed = QtWidgets.QCheckBox(
            translate("Multibody", "In order, at equal steps"), objectName="timed"
        )
        self.timed.setToolTip(
            translate("Multibody", "Asks for the points to be met at equal steps of the driver")
        )
        self.timed.setChecked(saved.get("timed", False))
        self.settings.add(translate("Multibody", "Driver"), self.driver)
        self.settings.add("", self.timed)
        super().build()

    def _take_selection(self) -> None:
        self._sketch = _selected_path() or self._sketch
        self.check()

    def differs(self, values: Settings) -> bool:
        rest = {key: value for key, value in values.items() if key != "path"}
        return self._sketch != sketch_of(self.obj) or super().differs(rest)

    def values(self) -> Settings:
        labels = [obj.getSubObject(names[0], 1).Label if names else obj.Label for obj, names in self._sketch]
        points = translate("Multibody", "{} points").format(len(self.saved.get("path", ())))
        self.path.setText(quoted(labels) or (points if self.saved else translate("Multibody", "None")))
        return {
            "probe": self.probe.currentData(),
            **({"path": self._sketch} if self._sketch else {}),
            "driver": self.driver.currentData() or None,
            "timed": self.timed.isChecked(),
            **super().values(),
        }

    def summary(self, values: Settings) -> str:
        if not values["probe"]:
            raise InputError(
                translate("Multibody", "First add a probe at the point that is to follow the path.")
            )
        if self._sketch:
            path_points(self._sketch)
        elif not self.saved.get("path"):
            raise InputError(
                translate("Multibody", "Select a sketch or some edges, and click Use Selection.")
            )
        if not values["vary"]:
            return translate(
                "Multibody",
                "The pins move freely. To apply the result, add the dimensions that place them.",
            )
        return translate("Multibody", "The design stays as it is until you apply the optimum.")


def _selected_path() -> list[PathSource]:
    """Whole sketches and wires, and picked edges and vertices, by their way from the top of the tree."""
    found: list[PathSource] = []
    for item in FreeCADGui.Selection.getSelectionEx("", 0):
        for name in item.SubElementNames or ("",):
            *steps, element = (step for step in name.split(".") if not step.startswith(";"))
            path = "".join(f"{step}." for step in steps)
            shape = getattr(item.Object.getSubObject(path, 1), "Shape", None)
            is_line = shape is not None and not shape.isNull() and not shape.Faces
            if element.startswith(("Edge", "Vertex")) or (is_line and not element):
                found.append((item.Object, [path + element] if path + element else []))
    return found


PANELS: dict[str, type[SetupPanel]] = {
    panel.marker: panel for panel in (SweepPanel, OptimisationPanel, SynthesisPanel)
}
