"""The lists of a set-up panel: what varies, and formulas. Each entry is checked as it is typed."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Any

import FreeCAD
from PySide import QtCore, QtWidgets

from ...errors import InputError
from ...sweeps.model_sources import Quantity
from ...sweeps.variations import Amount, Normal, Span, Uniform, Values, Variation, in_si
from ..services.user_units import display_units, in_user_units
from ..widgets.controls import Label, add_to, container, hbox, tool_button, vbox

translate = FreeCAD.Qt.translate

STEPS, LIST, UNIFORM, NORMAL, BOUNDS = "steps", "list", "uniform", "normal", "bounds"
# The first range of each form, as a share of the present value to either side.
_SPREAD = {STEPS: 0.2, LIST: 0.2, BOUNDS: 0.3, UNIFORM: 0.01, NORMAL: 0.003}
_WHERE_ZERO = {"m": 0.01, "rad": math.radians(10), "1": 0.3}
_COUNT = 9


class Entry(QtWidgets.QWidget):
    """One item of a list, with a button that removes it and a line that says what is wrong with it."""

    changed = QtCore.Signal()
    removed = QtCore.Signal()

    def __init__(self, head: QtWidgets.QWidget) -> None:
        super().__init__()
        self.problem = Label("problem")
        self.problem.hide()
        remove = tool_button(
            "remove",
            "\N{MULTIPLICATION X}",
            lambda: self.removed.emit(),
            translate("Multibody", "Removes this"),
        )
        remove.setAutoRaise(True)
        self.top = hbox(head, remove, stretch=[head])
        self.column = vbox(self.top, self.problem)
        self.column.setSpacing(2)
        container(self.column, self)

    def checked(self) -> str:
        """The entry as a plan holds it. Raises InputError."""
        raise NotImplementedError

    def text(self) -> str | None:
        """As `checked`, but None if it is wrong, which it then shows."""
        try:
            text, problem = self.checked(), ""
        except InputError as error:
            text, problem = None, str(error)[:1].upper() + str(error)[1:]
        self.problem.show_warning(problem)
        return text


class Formula(Entry):
    def __init__(self, text: str, check: Callable[[str], object], hint: str) -> None:
        self.line = QtWidgets.QLineEdit(text, objectName="formula", placeholderText=hint)
        super().__init__(self.line)
        self._check = check
        self.line.textChanged.connect(lambda: self.changed.emit())

    def checked(self) -> str:
        if text := self.line.text().strip():
            self._check(text)
        return text


class Parameter(Entry):
    """A parameter, named by its path, and its variation."""

    def __init__(
        self, path: str, find: Callable[[str], Quantity], bounds: bool, given: Variation | None
    ) -> None:
        title = Label("path", path)
        super().__init__(title)
        self.path, self._find = path, find
        self.typical: float | None = None  # one of its values, once they are in order
        try:
            self.quantity = find(path)
        except InputError:  # shown by the first check
            self.quantity = Quantity("1", math.nan)
        if now := in_user_units(self.quantity.value, self.quantity.unit):
            title.setText(translate("Multibody", "{}, now {}").format(path, now))
        self.how = QtWidgets.QComboBox(objectName="how")
        forms = {
            STEPS: translate("Multibody", "Steps"),
            LIST: translate("Multibody", "List"),
            UNIFORM: translate("Multibody", "Uniform"),
            NORMAL: translate("Multibody", "Normal"),
        }
        for form, name in ({BOUNDS: ""} if bounds else forms).items():
            self.how.addItem(name, form)
        self.how.setToolTip(
            translate(
                "Multibody", "Steps and lists make a grid. Uniform and normal scatter make a tolerance study."
            )
        )
        self.first, self.second = (QtWidgets.QLineEdit(objectName=name) for name in ("first", "second"))
        self.between = QtWidgets.QLabel()
        self.count = QtWidgets.QSpinBox(
            objectName="count", minimum=1, maximum=max(999, getattr(given, "count", 0) or 0), value=_COUNT
        )
        self.count.setToolTip(translate("Multibody", "How many values"))
        self.count.setSuffix(translate("Multibody", " values"))
        self.top.insertWidget(1, self.how)
        self.column.insertLayout(
            1, hbox(self.first, self.between, self.second, self.count, stretch=[self.first, self.second])
        )
        self.how.setVisible(not bounds)
        self._show(given or self._usual(self.how.currentData()))
        self.how.activated.connect(lambda: self._show(self._usual(self.how.currentData())))
        self.count.valueChanged.connect(lambda: self.changed.emit())
        for line in (self.first, self.second):
            line.textChanged.connect(lambda: self.changed.emit())
            line.editingFinished.connect(lambda line=line: self._add_units(line))

    def _usual(self, form: str) -> Variation:
        unit, value = self.quantity
        if value and not math.isnan(value):
            low, high = sorted(value * (1 + sign * _SPREAD[form]) for sign in (-1, 1))
        else:
            value, low, high = 0.0, 0.0, _WHERE_ZERO.get(unit, 1.0)
        first, middle, last, half = (
            in_user_units(x, unit, 5) for x in (low, (low + high) / 2, high, (high - low) / 2)
        )
        if form == LIST:
            return Values((first, middle, last))
        if form == NORMAL:
            return Normal(in_user_units(value, unit), half)
        return (
            Uniform(first, last) if form == UNIFORM else Span(first, last, _COUNT if form == STEPS else None)
        )

    def _show(self, how: Variation) -> None:
        forms = {Span: STEPS, Values: LIST, Uniform: UNIFORM, Normal: NORMAL}
        self.how.setCurrentIndex(max(0, self.how.findData(forms[type(how)])))
        form, unit = self.how.currentData(), self.quantity.unit
        if isinstance(how, Values):
            self.first.setText("; ".join(_for_editing(value, unit) for value in how.values))
        else:
            ends = (how.mean, how.deviation) if isinstance(how, Normal) else (how.low, how.high)
            for line, end in zip((self.first, self.second), ends, strict=True):
                line.setText(_for_editing(end, unit))
        self.count.setValue(getattr(how, "count", None) or self.count.value())
        self.between.setText(
            "\N{GREEK SMALL LETTER SIGMA}" if form == NORMAL else translate("Multibody", "to")
        )
        self.second.setToolTip(translate("Multibody", "The standard deviation") if form == NORMAL else "")
        self.between.setVisible(form != LIST)
        self.second.setVisible(form != LIST)
        self.count.setVisible(form == STEPS)
        self.changed.emit()

    def _amounts(self, line: QtWidgets.QLineEdit) -> list[str]:
        text = line.text()
        # Commas part a list, unless semicolons do: then they are decimal commas.
        items = text.split(";" if ";" in text else ",") if self.how.currentData() == LIST else [text]
        return [_with_unit(item, self.quantity.unit) for item in items if item.strip()]

    def _add_units(self, line: QtWidgets.QLineEdit) -> None:
        line.setText("; ".join(self._amounts(line)))

    def variation(self) -> Variation:
        form, quantity = self.how.currentData(), self._find(self.path)
        amounts = self._amounts(self.first) + ([] if form == LIST else self._amounts(self.second))
        if len(amounts) < (1 if form == LIST else 2):
            raise InputError(translate("Multibody", "Fill in the values."))
        numbers = [in_si(Amount().clean(amount), quantity) for amount in amounts]
        if form == BOUNDS and numbers[0] >= numbers[1]:
            raise InputError(translate("Multibody", "The lower bound must be below the upper one."))
        self.typical = numbers[0 if form == NORMAL else -1]
        if form == LIST:
            return Values(tuple(amounts))
        if form in (UNIFORM, NORMAL):
            return (Uniform if form == UNIFORM else Normal)(*amounts)
        return Span(amounts[0], amounts[1], self.count.value() if form == STEPS else None)

    def checked(self) -> str:
        return f"{self.path}={self.variation()}"


class Entries(QtWidgets.QGroupBox):
    """A titled list. The widgets given to `end_with` stay below it."""

    changed = QtCore.Signal()

    def __init__(self, name: str, title: str) -> None:
        super().__init__(title, objectName=name)
        self.entries: list[Any] = []
        self._column, self._end = QtWidgets.QVBoxLayout(self), QtWidgets.QHBoxLayout()
        self._column.addLayout(self._end)

    def end_with(self, *widgets: QtWidgets.QWidget) -> None:
        add_to(self._end, *widgets)

    def add(self, entry: Entry) -> None:
        self._column.insertWidget(len(self.entries), entry)
        self.entries.append(entry)
        entry.changed.connect(self.changed)
        entry.removed.connect(lambda: self.remove(entry))
        self.changed.emit()

    def remove(self, entry: Entry) -> None:
        self.entries.remove(entry)
        entry.hide()
        entry.deleteLater()
        self.changed.emit()

    def texts(self) -> list[str] | None:
        """None if any entry is wrong."""
        texts = [entry.text() for entry in self.entries]
        return None if None in texts else [text for text in texts if text]


def _for_editing(amount: float | str, unit: str) -> str:
    """What a plan holds, for editing."""
    return amount if isinstance(amount, str) else in_user_units(amount, unit, 14)


def _with_unit(text: str, unit: str) -> str:
    """What was typed, for a plan. A bare number is in the shown unit, and may have a decimal comma."""
    text = re.sub(r"(?<=\d),(?=\d)", ".", text.strip())
    name = display_units().of(unit)[0]
    try:
        float(text)
    except ValueError:
        return text
    return text if name == "1" else f"{text} {name}"
