"""The table of joints, whose cells are edited in place."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

import FreeCAD
from PySide import QtCore, QtGui, QtWidgets

from ...units.formatting import DisplayUnits
from ..services.field_labels import words
from .joint_rows import Column, Row

translate, QT_TRANSLATE_NOOP = FreeCAD.Qt.translate, FreeCAD.Qt.QT_TRANSLATE_NOOP

# Each column's heading, its least width in digits, and its help.
_COLUMNS = [
    (QT_TRANSLATE_NOOP("Multibody", "Joint"), 8, ""),
    (QT_TRANSLATE_NOOP("Multibody", "Parts"), 8, ""),
    (
        QT_TRANSLATE_NOOP("Multibody", "Position"),
        13,
        QT_TRANSLATE_NOOP("Multibody", "Where the joint is shown. Type a value to move it there."),
    ),
    (
        QT_TRANSLATE_NOOP("Multibody", "Motion"),
        13,
        QT_TRANSLATE_NOOP("Multibody", "Click to free, lock or drive the joint"),
    ),
    (
        QT_TRANSLATE_NOOP("Multibody", "Drive"),
        11,
        QT_TRANSLATE_NOOP("Multibody", "A speed, a position to hold, or a formula such as 20 deg * sin(3*t)"),
    ),
    (
        QT_TRANSLATE_NOOP("Multibody", "Peak effort"),
        13,
        QT_TRANSLATE_NOOP("Multibody", "What the drive or the lock takes in the run. Click to plot it."),
    ),
    (
        QT_TRANSLATE_NOOP("Multibody", "Friction"),
        8,
        QT_TRANSLATE_NOOP("Multibody", "One coefficient, or static / kinetic"),
    ),
    (
        QT_TRANSLATE_NOOP("Multibody", "Lower stop"),
        10,
        QT_TRANSLATE_NOOP("Multibody", "The lowest position; empty for none"),
    ),
    (
        QT_TRANSLATE_NOOP("Multibody", "Upper stop"),
        10,
        QT_TRANSLATE_NOOP("Multibody", "The highest position; empty for none"),
    ),
]
_WIDEST = 24  # digits
_NUMBERS = Column.POSITION, Column.EFFORT, Column.FRICTION, Column.MIN, Column.MAX


class _Typing(QtWidgets.QStyledItemDelegate):
    """Reports what is typed, and leaves the cell to show what the study then has."""

    typed = QtCore.Signal(int, int, str)

    def setEditorData(self, editor: QtWidgets.QLineEdit, index: QtCore.QModelIndex) -> None:
        if not editor.isModified():  # a position changes during playback
            super().setEditorData(editor, index)

    def setModelData(self, editor: QtWidgets.QLineEdit, _: object, index: QtCore.QModelIndex) -> None:
        if editor.isModified():
            editor.setModified(False)
            self.typed.emit(index.row(), index.column(), editor.text().strip())


class JointTable(QtWidgets.QTableWidget):
    typed = QtCore.Signal(object, int, str)  # the Row, the column and the text

    def __init__(self) -> None:
        super().__init__(0, len(Column), objectName="joint_table", wordWrap=False)
        self.rows: list[Row] = []
        self._typing = _Typing(self)
        self._typing.typed.connect(self._note)
        self._noted: tuple[Row, int, str] | None = None
        self.setItemDelegate(self._typing)
        for column, (title, _, tip) in enumerate(_COLUMNS):
            self.setHorizontalHeaderItem(column, QtWidgets.QTableWidgetItem(translate("Multibody", title)))
            self.horizontalHeaderItem(column).setToolTip(translate("Multibody", tip))
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setMinimumSectionSize(8 * self.fontMetrics().horizontalAdvance("0"))
        self.horizontalHeader().setSectionResizeMode(Column.PARTS, QtWidgets.QHeaderView.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.setSelectionBehavior(QtWidgets.QAbstractItemView.SelectRows)
        self.setSelectionMode(QtWidgets.QAbstractItemView.SingleSelection)
        self.setTextElideMode(QtCore.Qt.ElideMiddle)
        self.setContextMenuPolicy(QtCore.Qt.CustomContextMenu)

    def _note(self, index: int, column: int, text: str) -> None:
        self._noted = self.rows[index], column, text

    def closeEditor(
        self, editor: QtWidgets.QWidget, hint: QtWidgets.QAbstractItemDelegate.EndEditHint
    ) -> None:
        """Only now may the table be filled anew."""
        super().closeEditor(editor, hint)
        noted, self._noted = self._noted, None
        if noted:
            self.typed.emit(*noted)

    @property
    def chosen(self) -> Row | None:
        return next((self.rows[index.row()] for index in self.selectionModel().selectedRows()), None)

    def choose(self, name: str) -> None:
        for index, row in enumerate(self.rows):
            if row.name == name:
                whole_row = QtCore.QItemSelectionModel.ClearAndSelect | QtCore.QItemSelectionModel.Rows
                self.setCurrentCell(index, max(self.currentColumn(), 0), whole_row)

    def fill(self, rows: list[Row], units: DisplayUnits) -> None:
        """The chosen row stays chosen, without a signal."""
        chosen = self.chosen
        with QtCore.QSignalBlocker(self):
            if [row.name for row in rows] != [row.name for row in self.rows]:
                self.setRowCount(0)
                self.setRowCount(len(rows))
            self.rows = rows
            for index, row in enumerate(rows):
                cells = row.cells(units)
                for column in Column:
                    self._fill_cell(index, column, cells.get(column, ""))
            self.choose(chosen.name if chosen else "")
        digit = self.fontMetrics().horizontalAdvance("0")
        for column in set(Column) - {Column.PARTS}:
            wanted = max(self.sizeHintForColumn(column), self.horizontalHeader().sectionSizeHint(column))
            self.setColumnWidth(column, min(max(wanted, _COLUMNS[column][1] * digit), _WIDEST * digit))

    def _fill_cell(self, index: int, column: Column, text: str) -> None:
        row, item = self.rows[index], self.item(index, column)
        if item is None:
            self.setItem(index, column, item := QtWidgets.QTableWidgetItem())
        flags = QtCore.Qt.ItemIsEnabled | QtCore.Qt.ItemIsSelectable
        item.setFlags(flags | QtCore.Qt.ItemIsEditable if row.is_editable(column) else flags)
        tip = f"{text} ({words(row.joint.type).lower()})" if column == Column.JOINT else text
        item.setToolTip(tip and QtGui.Qt.convertFromPlainText(tip, QtCore.Qt.WhiteSpaceNormal))
        if column == Column.MOTION:
            item.setIcon(_dot(row.motion.colour) if row.motion else QtGui.QIcon())
            text += " \N{BLACK DOWN-POINTING SMALL TRIANGLE}" if row.motion else ""
        if column in _NUMBERS:
            item.setTextAlignment(QtCore.Qt.AlignRight | QtCore.Qt.AlignVCenter)
        item.setText(text)

    def show_column(self, column: Column, texts: Mapping[str, str]) -> None:
        for index, row in enumerate(self.rows):
            self.item(index, column).setText(texts.get(row.name, ""))

    def event(self, event: QtCore.QEvent) -> bool:
        """Typing edits a cell, though digits and Delete are shortcuts of FreeCAD."""
        if event.type() == QtCore.QEvent.ShortcutOverride:
            is_plain = not event.modifiers() & (QtCore.Qt.ControlModifier | QtCore.Qt.AltModifier)
            if is_plain and (event.text() or event.key() in (QtCore.Qt.Key_Delete, QtCore.Qt.Key_F2)):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QtGui.QKeyEvent) -> None:
        item = self.currentItem()
        if event.key() not in (QtCore.Qt.Key_Delete, QtCore.Qt.Key_Backspace):
            super().keyPressEvent(event)
        elif item and item.text() and item.flags() & QtCore.Qt.ItemIsEditable:
            self.typed.emit(self.rows[item.row()], item.column(), "")


@cache
def _dot(colour: str) -> QtGui.QIcon:
    image = QtGui.QPixmap(32, 32)
    image.fill(QtCore.Qt.transparent)
    painter = QtGui.QPainter(image)
    painter.setRenderHint(QtGui.QPainter.Antialiasing)
    painter.setPen(QtCore.Qt.NoPen)
    painter.setBrush(QtGui.QColor(colour))
    painter.drawEllipse(6, 6, 20, 20)
    painter.end()
    icon = QtGui.QIcon(image)
    icon.addPixmap(image, QtGui.QIcon.Selected)
    return icon
