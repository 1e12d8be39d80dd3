"""Lists, tables and trees of text, and tables in rich text."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from html import escape
from typing import Any

from PySide import QtCore, QtWidgets


class Checklist(QtWidgets.QListWidget):
    """Names with a check box each."""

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
        """Emits no signal."""
        with QtCore.QSignalBlocker(self):
            for item in map(self.item, range(self.count())):
                item.setCheckState(check_state(item.text() in names))


def check_state(is_checked: bool) -> QtCore.Qt.CheckState:
    return QtCore.Qt.Checked if is_checked else QtCore.Qt.Unchecked


def fill_table(
    table: QtWidgets.QTableWidget, rows: Sequence[Sequence[str]]
) -> list[tuple[int, int, QtWidgets.QTableWidgetItem]]:
    """Returns the new items, each after its row and column."""
    table.setRowCount(len(rows))
    items = [
        (row, column, QtWidgets.QTableWidgetItem(text))
        for row, cells in enumerate(rows)
        for column, text in enumerate(cells)
    ]
    for entry in items:
        table.setItem(*entry)
    return items


def tree_list(name: str, headings: list[str]) -> QtWidgets.QTreeWidget:
    tree = QtWidgets.QTreeWidget(objectName=name, rootIsDecorated=False, indentation=10)
    tree.setHeaderLabels(headings)
    tree.header().setSectionResizeMode(QtWidgets.QHeaderView.ResizeToContents)
    return tree


def add_row(
    parent: QtWidgets.QTreeWidget | QtWidgets.QTreeWidgetItem, cells: Sequence[str], data: object = None
) -> QtWidgets.QTreeWidgetItem:
    """Add a row to a tree. `row_data` gives `data` back."""
    item = QtWidgets.QTreeWidgetItem(parent, list(cells))
    item.setData(0, QtCore.Qt.UserRole, data)
    return item


def row_data(item: QtWidgets.QTreeWidgetItem) -> Any:
    return item.data(0, QtCore.Qt.UserRole)


def html_row(cells: Iterable[str], tag: str = "td", wraps: bool = True, align: str = "left") -> str:
    """The first cell is aligned left, and the others as `align` says."""
    style = f"white-space: {'pre-wrap' if wraps else 'pre'}"
    html = (
        f'<{tag} align="{align if column else "left"}" style="{style}">{escape(cell)}</{tag}>'
        for column, cell in enumerate(cells)
    )
    return f"<tr>{''.join(html)}</tr>"


def html_table(rows: Iterable[str], style: str = "") -> str:
    """A table of `html_row`s. It is narrower than its page, which spares a horizontal scroll bar."""
    return f'<table width="97%" cellspacing="0" cellpadding="2" style="{style}">{"".join(rows)}</table>'


def html_paragraphs(texts: Iterable[str]) -> str:
    return "".join(f'<p style="white-space: pre-wrap">{escape(text)}</p>' for text in texts if text)
