"""The Collide panel's list of single pairs: those with a law of their own, and those that never touch."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import FreeCAD
from PySide import QtCore, QtWidgets

from ...document.objects.catalogue import object_type
from ...document.objects.fields import Context
from ...document.study.colliding import saved_pairs
from ...errors import InputError, prefixed
from ...model import Friction, SolidContact
from ..services import macro_recording
from ..services.field_labels import words
from ..widgets.controls import Rows, beside, shrinkable, tool_button, value_combo
from .edit_panel import EditPanel

translate = FreeCAD.Qt.translate

_MOST_LINES = 4
_LARGEST = {"static": 100.0, "kinetic": 100.0, "restitution": 1.0}


@dataclass
class SinglePair:
    parts: list[str]
    law: dict[str, float] = field(default_factory=lambda: dict.fromkeys(_LARGEST, 0.0))
    is_off: bool = False
    obj: FreeCAD.DocumentObject = None  # its saved contact, while it is between the same parts
    is_edited: bool = False

    @property
    def title(self) -> str:
        if self.is_off:
            return translate("Multibody", "{0}, {1}: switched off").format(*self.parts)
        text = translate("Multibody", "{0}, {1}: friction {2:g}, restitution {3:g}")
        return text.format(*self.parts, self.law["static"], self.law["restitution"])


class PairList:
    """The study's solid contacts, and the pairs that the collision leaves out."""

    def __init__(self, panel: EditPanel, excluded: Iterable[tuple[str, str]]) -> None:
        self._panel, self._row = panel, 0
        self.pairs = [SinglePair(list(parts), is_off=True) for parts in excluded]
        self._saved = []
        for obj, members in saved_pairs(panel.design):
            with suppress(InputError):  # its own panel says what is wrong
                fields = object_type(f"Contact.{SolidContact.type}").fields
                values = fields.read_values(obj, Context(panel.design), ("friction", "restitution"))
                friction = values.pop("friction") or Friction(static=0)
                law = {"static": friction.static, "kinetic": friction.kinetic, **values}
                parts = [member.name for member in members]
                self.pairs.append(SinglePair(parts, law, obj=obj))
                self._saved.append(obj)

    @property
    def excluded(self) -> list[tuple[str, ...]]:
        return [tuple(pair.parts) for pair in self.pairs if pair.is_off]

    def holds(self, parts: Iterable[str]) -> bool:
        return any(set(pair.parts) == set(parts) for pair in self.pairs)

    def lines(self) -> list[str]:
        """The edits of the solid contacts."""
        study, edited = self._panel.study, [pair for pair in self.pairs if pair.is_edited]
        for pair in edited:
            if len(set(pair.parts)) < 2:
                raise InputError(translate("Multibody", "Choose two different parts for the pair."))
            if sum(set(other.parts) == set(pair.parts) for other in self.pairs) > 1:
                text = translate("Multibody", "'{0}' and '{1}' are listed twice. Remove one of the pairs.")
                raise InputError(text.format(*pair.parts))
        kept = [pair.obj for pair in self.pairs if not pair.is_off]
        document = macro_recording.source(study.Document)
        lines = [f"{document}.removeObject({obj.Name!a})" for obj in self._saved if obj not in kept]
        for pair in edited:
            if not pair.is_off:
                static, kinetic, restitution = (pair.law[key] for key in _LARGEST)
                with prefixed(f"{', '.join(pair.parts)}:"):
                    friction = Friction(static=static, kinetic=kinetic) if static or kinetic else None
                law = {"friction": friction, "restitution": restitution}
                lines.append(macro_recording.call("set_solid_contact", study, *pair.parts, **law))
        return lines

    def add_rows(self, rows: Rows, new_pair: Callable[[], SinglePair | None]) -> None:
        title = QtWidgets.QLabel(f"{translate('Multibody', 'Single pairs')} ({len(self.pairs)})")
        tip = translate("Multibody", "Gives two parts values of their own, or switches their contact off")
        add = tool_button("PairAdd", translate("Multibody", "Add"), lambda: self._add(new_pair()), tip)
        remove = tool_button("PairRemove", translate("Multibody", "Remove"), self._remove)
        remove.setEnabled(bool(self.pairs))
        rows.add(beside(title, add, remove))
        if not self.pairs:
            return
        listing = shrinkable(QtWidgets.QListWidget(objectName="Pairs"))
        listing.addItems([pair.title for pair in self.pairs])
        listing.setHorizontalScrollBarPolicy(QtCore.Qt.ScrollBarAlwaysOff)
        height = max(listing.sizeHintForRow(0), listing.fontMetrics().height() + 4)
        listing.setFixedHeight(min(len(self.pairs), _MOST_LINES) * height + 8)
        listing.setCurrentRow(self._row)
        listing.currentRowChanged.connect(self._show)
        pair = self.pairs[self._row]
        self._panel.on_change(lambda: listing.item(self._row).setText(pair.title))
        rows.add(listing)
        rows.add(self._rows_of(pair))

    def _rows_of(self, pair: SinglePair) -> Rows:
        rows, options = Rows(indented=True), [(m.name, m.name) for m in self._panel.design.parts]
        for side, label in enumerate((translate("Multibody", "Part"), translate("Multibody", "Against"))):
            box = value_combo(options, pair.parts[side], partial(self._choose, pair, side))
            box.setObjectName(f"PairPart{side + 1}")
            rows.add(label, box)
        text = translate("Multibody", "Switched off")
        off = QtWidgets.QCheckBox(text, objectName="PairOff", checked=pair.is_off)
        off.setToolTip(translate("Multibody", "Lets these two parts pass through each other"))
        off.toggled.connect(lambda is_off: self._switch(pair, is_off))
        rows.add(off)
        for key, largest in () if pair.is_off else _LARGEST.items():
            number = QtWidgets.QDoubleSpinBox(objectName=f"Pair{key.title()}", decimals=4, singleStep=0.05)
            number.setMaximum(largest)
            number.setValue(pair.law[key])
            number.valueChanged.connect(lambda value, key=key: self._put(pair, key, value, rows))
            rows.add(words(key), shrinkable(number))
        return rows

    def _show(self, row: int) -> None:
        self._row = max(min(row, len(self.pairs) - 1), 0)
        self._panel.rebuild()

    def _add(self, pair: SinglePair | None) -> None:
        if pair is not None:
            pair.is_edited = True
            self.pairs.append(pair)
            self._show(len(self.pairs))

    def _remove(self) -> None:
        del self.pairs[self._row]
        self._show(self._row)

    def _choose(self, pair: SinglePair, side: int, name: str) -> None:
        pair.parts[side], pair.obj, pair.is_edited = name, None, True
        self._panel.changed()

    def _switch(self, pair: SinglePair, is_off: bool) -> None:
        pair.is_off, pair.is_edited = is_off, True
        self._panel.rebuild()

    def _put(self, pair: SinglePair, key: str, value: float, rows: Rows) -> None:
        """The kinetic coefficient follows the static one for as long as the two are equal."""
        if key == "static" and pair.law["kinetic"] == pair.law["static"]:
            pair.law["kinetic"] = value
            with QtCore.QSignalBlocker(box := rows.findChild(QtWidgets.QDoubleSpinBox, "PairKinetic")):
                box.setValue(value)
        pair.law[key], pair.is_edited = value, True
        self._panel.changed()
