"""The plot's tree of channels, and its table of peaks."""

from __future__ import annotations

import re
from collections.abc import Iterable

import FreeCAD
from PySide import QtCore, QtWidgets

from ...results.summary import Summary
from ..widgets.controls import container, hbox, tool_button, vbox
from ..widgets.item_views import add_row, check_state, row_data

translate = FreeCAD.Qt.translate

# An owner's label may hold dots. A quantity is a word, and then perhaps a part or a freedom.
_OWNER = re.compile(r"(.+?)\.([a-z_]+(?:\.[a-z0-9_]+)?)", re.DOTALL)


class ChannelTree(QtWidgets.QWidget):
    """Channels under their owners, each with a check box."""

    changed = QtCore.Signal()

    def __init__(self) -> None:
        super().__init__()
        self.checked: list[str] = []  # in the order of choosing, so that curves keep their colours
        self.items: dict[str, QtWidgets.QTreeWidgetItem] = {}
        self._filter = QtWidgets.QLineEdit(objectName="filter", clearButtonEnabled=True)
        self._filter.setPlaceholderText(translate("Multibody", "Find a channel"))
        self._filter.textChanged.connect(self._apply_filter)
        clear = tool_button(
            "clear",
            translate("Multibody", "None"),
            lambda: self.check_only([]),
            translate("Multibody", "Clears every check box"),
        )
        self._tree = QtWidgets.QTreeWidget(objectName="channels", headerHidden=True, uniformRowHeights=True)
        self._tree.itemChanged.connect(self._toggled)
        container(vbox(hbox(self._filter, clear), self._tree), self)

    def fill(self, channels: Iterable[str], checked: list[str]) -> None:
        self._tree.blockSignals(True)
        self._tree.clear()
        self.items, owners = {}, {}
        for channel in channels:
            match = _OWNER.fullmatch(channel)
            owner, quantity = match.groups() if match else channel.rpartition(".")[::2]
            if owner not in owners:
                owners[owner] = add_row(self._tree, [owner])
            self.items[channel] = add_row(owners[owner], [quantity], channel)
        self._apply_filter()
        self.check_only(checked)

    def check_only(self, channels: list[str]) -> None:
        self.checked = list(channels)
        self._tree.blockSignals(True)
        for channel, item in self.items.items():
            item.setCheckState(0, check_state(channel in channels))
        self._tree.blockSignals(False)
        for channel in channels[:1]:
            self._tree.scrollToItem(self.items[channel])
        self.changed.emit()

    def _toggled(self, item: QtWidgets.QTreeWidgetItem) -> None:
        channel = row_data(item)
        self.checked = [name for name in self.checked if name != channel]
        if item.checkState(0) == QtCore.Qt.Checked:
            self.checked.append(channel)
        self.changed.emit()

    def _apply_filter(self) -> None:
        words = self._filter.text().casefold().split()
        for channel, item in self.items.items():
            item.setHidden(not all(word in channel.casefold() for word in words))
        for owner in map(self._tree.topLevelItem, range(self._tree.topLevelItemCount())):
            owner.setHidden(all(owner.child(i).isHidden() for i in range(owner.childCount())))
            owner.setExpanded(bool(words))


class SummaryTable(QtWidgets.QTreeWidget):
    """The tables of drives, joint loads and cables."""

    chosen = QtCore.Signal(str)  # a channel

    def __init__(self) -> None:
        super().__init__(objectName="peaks", uniformRowHeights=True)
        self.itemDoubleClicked.connect(self._choose)

    def fill(self, summary: Summary) -> None:
        self.clear()
        for (title, headings, rows), group in zip(summary.tables(), summary.groups(), strict=False):
            self.setHeaderLabels(["", *headings[1:]])
            parent = add_row(self, [title])
            for row in rows:
                item = add_row(parent, row, group.get(row[0], {}).get(row[1]))
                tip = translate("Multibody", "A double click plots this, and goes to its peak.")
                if row[2].endswith("*"):
                    tip += "\n" + translate(
                        "Multibody", "* Statics leaves this open; equally stiff bearings are assumed."
                    )
                for column in range(len(row)):
                    item.setToolTip(column, tip)
        self.expandAll()
        for column in range(self.columnCount()):
            self.resizeColumnToContents(column)
            self.setColumnWidth(column, self.columnWidth(column) + self.fontMetrics().height())

    def _choose(self, item: QtWidgets.QTreeWidgetItem) -> None:
        if channel := row_data(item):
            self.chosen.emit(channel)
