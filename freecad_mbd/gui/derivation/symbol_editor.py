"""The table in which symbols are renamed and substituted."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import FreeCAD
from PySide import QtCore, QtWidgets

from ..widgets.item_views import fill_table

translate = FreeCAD.Qt.translate

NAME, FORMULA, MEANING = range(3)
_LINES = 6
_KEY = QtCore.Qt.UserRole


class SymbolTable(QtWidgets.QTableWidget):
    """`rename` and `substitute` hold the user's choices, by the symbols' generated names."""

    changed = QtCore.Signal()

    def __init__(self) -> None:
        super().__init__(0, 3, objectName="symbols", wordWrap=False)
        self.rename: dict[str, str] = {}
        self.substitute: dict[str, str] = {}
        self._symbols: Sequence[Mapping[str, Any]] = ()
        self.setHorizontalHeaderLabels(
            [
                translate("Multibody", "Symbol"),
                translate("Multibody", "Equals"),
                translate("Multibody", "Meaning"),
            ]
        )
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(round(1.4 * self.fontMetrics().height()))
        self.horizontalHeader().setStretchLastSection(True)
        for column, characters in ((NAME, 10), (FORMULA, 11)):
            self.setColumnWidth(column, characters * self.fontMetrics().averageCharWidth())
        self.setMinimumHeight((_LINES + 1) * self.verticalHeader().defaultSectionSize())
        self.setSelectionMode(QtWidgets.QAbstractItemView.SingleSelection)
        self.itemChanged.connect(self._take)

    def fill(self, symbols: Sequence[Mapping[str, Any]] | None = None) -> None:
        """List the symbols, or the last ones again. A choice that names no symbol is listed too."""
        self._symbols = self._symbols if symbols is None else symbols
        if self.state() == QtWidgets.QAbstractItemView.EditingState:  # the next derivation fills it
            return
        self._normalise_keys()
        known = {symbol["key"]: symbol for symbol in self._symbols}
        lost = {"meaning": translate("Multibody", "Not in these equations"), "role": "parameter"}
        keys = list({**known, **self.rename, **self.substitute})
        symbols = [known.get(key, lost) for key in keys]
        rows = [
            (self.rename.get(key) or symbol.get("name", key), self.substitute.get(key, ""), symbol["meaning"])
            for key, symbol in zip(keys, symbols, strict=True)
        ]
        with QtCore.QSignalBlocker(self):
            for row, column, item in fill_table(self, rows):
                item.setData(_KEY, keys[row])
                item.setToolTip(f"<qt>{escape(item.text() or symbols[row]['meaning'])}</qt>")
                if column == MEANING or (column == FORMULA and symbols[row]["role"] != "parameter"):
                    item.setFlags(item.flags() & ~QtCore.Qt.ItemIsEditable)

    def _normalise_keys(self) -> None:
        """A script may have saved a choice under the name that is shown."""
        keys = {symbol["key"] for symbol in self._symbols}
        for symbol in self._symbols:
            for old in [old for old, new in self.rename.items() if new == symbol["name"] and old not in keys]:
                self.rename[symbol["key"]] = self.rename.pop(old)
            for old in [old for old, new in self.substitute.items() if new == symbol["formula"]]:
                if old not in keys and symbol["key"] not in self.substitute:
                    self.substitute[symbol["key"]] = self.substitute.pop(old)

    def _take(self, item: QtWidgets.QTableWidgetItem) -> None:
        choices = self.rename if item.column() == NAME else self.substitute
        if text := item.text().strip():
            choices[item.data(_KEY)] = text
        else:
            choices.pop(item.data(_KEY), None)
        self.changed.emit()
