"""The runs of an outcome, as a table that sorts by any column."""

from __future__ import annotations

from collections.abc import Sequence

from PySide import QtCore, QtWidgets

_WIDEST = 40  # characters


class _Rows(QtCore.QAbstractTableModel):
    def __init__(
        self, headings: Sequence[str], rows: Sequence[Sequence[str]], parent: QtWidgets.QWidget
    ) -> None:
        super().__init__(parent)
        self.headings, self.rows, self.order = headings, rows, list(range(len(rows)))

    def rowCount(self, parent: QtCore.QModelIndex | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: QtCore.QModelIndex | None = None) -> int:
        return len(self.headings)

    def data(self, index: QtCore.QModelIndex, role: int = QtCore.Qt.DisplayRole) -> object:
        text = self.rows[self.order[index.row()]][index.column()]
        if role == QtCore.Qt.TextAlignmentRole and (text == "-" or _number(text) is not None):
            return QtCore.Qt.AlignRight | QtCore.Qt.AlignVCenter
        return text if role == QtCore.Qt.DisplayRole else None

    def headerData(
        self, section: int, orientation: QtCore.Qt.Orientation, role: int = QtCore.Qt.DisplayRole
    ) -> str | None:
        is_row = orientation == QtCore.Qt.Vertical
        if role != QtCore.Qt.DisplayRole or section not in range(len(self.rows if is_row else self.headings)):
            return None
        if is_row:
            return str(self.order[section] + 1)
        return "\n[".join(self.headings[section].rsplit(" [", 1))

    def sort(self, column: int, order: QtCore.Qt.SortOrder = QtCore.Qt.AscendingOrder) -> None:
        """What is no number comes last, either way."""
        sign = 1 if order == QtCore.Qt.AscendingOrder else -1

        def key(run: int) -> tuple[bool, float, bool, int]:
            text = self.rows[run][column] if column >= 0 else ""
            number = _number(text)
            return number is None, sign * (number or 0.0), not text, run

        self.beginResetModel()
        self.order.sort(key=key)
        self.endResetModel()


def _number(text: str) -> float | None:
    try:
        return None if text == "nan" else float(text)
    except ValueError:
        return None


class RunTable(QtWidgets.QTableView):
    chosen = QtCore.Signal()

    def __init__(self) -> None:
        super().__init__(objectName="runs", sortingEnabled=True, wordWrap=False)
        self.setSelectionBehavior(QtWidgets.QAbstractItemView.SelectRows)
        self.setSelectionMode(QtWidgets.QAbstractItemView.SingleSelection)
        self.setHorizontalScrollMode(QtWidgets.QAbstractItemView.ScrollPerPixel)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setResizeContentsPrecision(100)
        self.horizontalHeader().setMaximumSectionSize(_WIDEST * self.fontMetrics().averageCharWidth())
        self._rows = _Rows([], [], self)

    def fill(self, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        old, self._rows = self._rows, _Rows(headings, rows, self)
        self.horizontalHeader().setSortIndicator(-1, QtCore.Qt.AscendingOrder)
        self.setModel(self._rows)
        old.deleteLater()
        self.resizeColumnsToContents()
        self.selectionModel().selectionChanged.connect(lambda: self.chosen.emit())
        self._rows.modelReset.connect(lambda: self.chosen.emit())

    @property
    def run(self) -> int | None:
        """The index of the selected run."""
        rows = self.selectionModel().selectedRows() if self.selectionModel() else []
        return self._rows.order[rows[0].row()] if rows else None
