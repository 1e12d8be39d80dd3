"""A short list of names with a check box each."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from PySide import QtCore, QtWidgets


class Checklist(QtWidgets.QListWidget):
    def __init__(self, name: str, names: Sequence[str], most_lines: int = 0) -> None:
        super().__init__(objectName=name, horizontalScrollBarPolicy=QtCore.Qt.ScrollBarAlwaysOff)
        self.addItems(list(names))
        self.check_only(())
        if lines := min(len(names), most_lines):
            self.ensurePolished()
            self.setFixedHeight(round((lines + 0.4) * self.sizeHintForRow(0)))

    @property
    def checked(self) -> list[str]:
        items = map(self.item, range(self.count()))
        return [item.text() for item in items if item.checkState() == QtCore.Qt.Checked]

    def check_only(self, names: Collection[str]) -> None:
        """Without a signal."""
        self.blockSignals(True)
        for item in map(self.item, range(self.count())):
            item.setCheckState(QtCore.Qt.Checked if item.text() in names else QtCore.Qt.Unchecked)
        self.blockSignals(False)
