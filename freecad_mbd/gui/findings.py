"""The tabs that show what a run found: mobility, warnings, events and summary tables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

import FreeCAD
from PySide import QtWidgets

if TYPE_CHECKING:
    from ..results import Result

translate = FreeCAD.Qt.translate

_LINES = 22  # the height that the tabs ask for
_MOST_EVENTS = 500  # a chattering joint can have many thousands, which take seconds to lay out


class Findings(QtWidgets.QTabWidget):
    """Each tab is hidden until it has something to show."""

    def __init__(self) -> None:
        super().__init__(objectName="findings")
        self._pages = {}
        self._mobility: dict[str, Any] = {}
        for name in ("mobility", "warnings", "events", "summary"):
            page = self._pages[name] = QtWidgets.QTextBrowser(objectName=name, openLinks=False)
            page.setMinimumHeight(_LINES // 2 * page.fontMetrics().lineSpacing())
            self.addTab(page, "")
        self.reset()

    def reset(self) -> None:
        self._mobility = {}
        self.hide()
        for index, page in enumerate(self._pages.values()):
            page.clear()
            self.setTabVisible(index, False)

    def show_mobility(self, mobility: dict[str, Any]) -> None:
        if mobility != self._mobility:
            self._mobility = mobility
            self._fill("mobility", translate("Multibody", "Mobility"), _paragraphs([mobility["report"]]))
            self.show_warnings(mobility["warnings"])
            self.setCurrentWidget(self._pages["mobility"])

    def show_warnings(self, warnings: Iterable[str]) -> None:
        if unique := list(dict.fromkeys(warnings)):
            title = translate("Multibody", "Warnings ({})").format(len(unique))
            self._fill("warnings", title, _paragraphs(unique))

    def show_result(self, result: Result, tables: Iterable[Sequence[Any]]) -> None:
        """`tables` holds the title, headings and rows of each summary table."""
        self.show_warnings([*self._mobility.get("warnings", ()), *result.warnings])
        checks = [
            (translate("Multibody", "Largest constraint error"), f"{result.constraint_error:.1e} m"),
            (translate("Multibody", "Largest energy error"), f"{result.energy_error:.1e} J"),
        ]
        summary = _table(translate("Multibody", "Checks"), (), checks) + "".join(_table(*t) for t in tables)
        self._fill("summary", translate("Multibody", "Summary"), summary)
        if result.events:
            headings = translate("Multibody", "Time [s]"), translate("Multibody", "Event")
            rows = [(f"{e.time:.6f}", f"{e.name} {e.what}") for e in result.events[:_MOST_EVENTS]]
            title = translate("Multibody", "The first {}").format(len(rows))
            text = _table(title if len(rows) < len(result.events) else "", headings, rows)
            self._fill("events", translate("Multibody", "Events ({})").format(len(result.events)), text)
        self.setCurrentWidget(self._pages["events" if result.events else "summary"])

    def _fill(self, name: str, title: str, html: str) -> None:
        index = self.indexOf(self._pages[name])
        self._pages[name].setHtml(html)
        self.setTabText(index, title)
        self.setTabVisible(index, True)
        self.show()


def _paragraphs(texts: Iterable[str]) -> str:
    return "".join(f'<p style="white-space: pre-wrap">{escape(text)}</p>' for text in texts)


def _table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head = "".join(f'<th align="left" valign="bottom">{escape(heading)}</th>' for heading in headings)
    lines = [head] if head else []
    lines += ["".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows]
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    caption = f"<h4>{escape(title)}</h4>" if title else ""
    return f'{caption}<table width="100%" cellspacing="0" cellpadding="2">{body}</table>'
