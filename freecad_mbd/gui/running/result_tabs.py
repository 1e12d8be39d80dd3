"""The tabs that show what a run found: mobility, warnings, events, summary tables and motors."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

import FreeCAD
from PySide import QtGui, QtWidgets

from ...results.display_units import summary_in
from ..services.background_jobs import Answer
from ..services.user_units import display_units
from ..widgets.item_views import html_paragraphs, html_row, html_table
from .motor_page import MotorPage

if TYPE_CHECKING:
    from ...results.result import Result

translate = FreeCAD.Qt.translate

_LINES = 17  # of text that a tab shows at the least
_LONGEST_CELL = 24  # characters
_MOST_EVENTS = 500  # a chattering joint can have many thousands, which take seconds to lay out


class ResultTabs(QtWidgets.QTabWidget):
    """Each tab is hidden until it has something to show."""

    def __init__(self) -> None:
        super().__init__(objectName="findings")
        self._pages = {}
        self._mobility: Answer = {}
        for name in ("mobility", "warnings", "events", "summary"):
            page = self._pages[name] = QtWidgets.QTextBrowser(objectName=name, openLinks=False)
            page.setWordWrapMode(QtGui.QTextOption.WordWrap)  # never inside a number
            page.setMinimumHeight(_LINES * page.fontMetrics().lineSpacing())
            self.addTab(page, "")
        self._motors = MotorPage()
        self.addTab(self._motors, translate("Multibody", "Motors"))
        self.reset()

    def reset(self) -> None:
        self._mobility = {}
        self.hide()
        for page in self._pages.values():
            page.clear()
        for index in range(self.count()):
            self.setTabVisible(index, False)

    def show_mobility(self, mobility: Answer) -> None:
        if mobility != self._mobility:
            self._mobility = mobility
            self._fill("mobility", translate("Multibody", "Mobility"), _report(mobility["report"]))
            self.show_warnings(mobility["warnings"])
            self.setCurrentWidget(self._pages["mobility"])

    def show_warnings(self, warnings: Iterable[str]) -> None:
        if unique := list(dict.fromkeys(warnings)):
            title = translate("Multibody", "Warnings ({})").format(len(unique))
            self._fill("warnings", title, html_paragraphs(unique))

    def show_result(self, result: Result) -> None:
        self.show_warnings([*self._mobility.get("warnings", ()), *result.warnings])
        if result.analysis == "static":
            balance = translate("Multibody", "Balance of loads: error {:.2g} of a typical load")
        else:
            balance = translate("Multibody", "Energy error: {:.2g} of the energy exchanged")
        checks = [
            translate("Multibody", "Largest constraint error: {:.2g} m or rad").format(
                result.constraint_error
            ),
            balance.format(result.energy_error),
        ]
        if accuracy := result.known_accuracy():
            checks.insert(
                0, translate("Multibody", "Accuracy: {}").format(accuracy.describe(result, result.summary))
            )
        summary = summary_in(display_units(), result.summary)
        tables = "".join(_grouped_table(*table) for table in summary.tables())
        self._fill("summary", translate("Multibody", "Summary"), tables + html_paragraphs(checks))
        if result.events:
            lines = [str(event) for event in result.events[:_MOST_EVENTS]]
            if more := len(result.events) - len(lines):
                lines.append(translate("Multibody", "and {} more").format(more))
            title = translate("Multibody", "Events ({})").format(len(result.events))
            self._fill("events", title, _items(lines))
        self.setCurrentWidget(self._pages["events" if result.events and not summary.drives else "summary"])
        if result.motors:
            self._motors.show_checks(result.motors)
            self.setTabVisible(self.indexOf(self._motors), True)
            self.setCurrentWidget(self._motors)

    def show_answer(self, answer: Answer) -> None:
        """Show the answer of a task other than a simulation."""
        self.show_warnings([*self._mobility.get("warnings", ()), *answer["warnings"]])
        html = html_paragraphs(answer.get("report", "").split("\n\n"))
        html += "".join(_plain_table(*table) for table in answer.get("tables", ()))
        self._fill("summary", translate("Multibody", "Summary"), html)
        self.setCurrentWidget(self._pages["summary"])

    def _fill(self, name: str, title: str, html: str) -> None:
        index = self.indexOf(self._pages[name])
        self._pages[name].setHtml(html)
        self.setTabText(index, title)
        self.setTabVisible(index, True)
        self.show()


def _report(text: str) -> str:
    """A report that was laid out for a terminal, where indented lines follow their heading."""
    lines = [line for line in text.splitlines() if line.strip()]
    html = ""
    for index, (line, following) in enumerate(pairwise([*lines, ""])):
        if line.startswith(" "):
            html += _items([line])
        else:
            weight = "bold" if index == 0 or following.startswith(" ") else "normal"
            html += f'<p style="margin: 6px 0 0 0; font-weight: {weight}">{escape(line)}</p>'
    return html


def _items(lines: Iterable[str]) -> str:
    """Lines with a hanging indent, which keeps them apart when they wrap."""
    style = "margin: 2px 0 0 14px; text-indent: -14px; white-space: pre-wrap"
    return "".join(f'<p style="{style}">{escape(line.strip())}</p>' for line in lines)


def _plain_table(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A table, or else a list where its cells are too long to stand side by side."""
    if any(len(cell) > _LONGEST_CELL for row in rows for cell in row[1:]):
        entries = (zip(headings[1:], row[1:], strict=True) for row in rows)
        texts = ("\n".join(f"{heading}: {cell}" for heading, cell in entry if cell) for entry in entries)
        lines = (
            f"<b>{escape(row[0])}</b>{_items(t.splitlines())}" for row, t in zip(rows, texts, strict=True)
        )
        return f"<h4>{escape(title)}</h4>{''.join(f'<div>{line}</div>' for line in lines)}"
    return f"<h4>{escape(title)}</h4>" + html_table([html_row(headings, "th"), *map(html_row, rows)])


def _grouped_table(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The first column's names become lines of their own, so that the rest fits in a task panel."""
    lines = [html_row(headings[1:], "th", wraps=False)]
    for name, group in groupby(rows, key=lambda row: row[0]):
        lines.append(f'<tr><th align="left" colspan="{len(headings) - 1}">{escape(name)}</th></tr>')
        lines += [html_row(row[1:], wraps=False) for row in group]
    html = f"<h4>{escape(title)}</h4>" + html_table(lines, "font-size: small")
    if any(cell.endswith("*") for row in rows for cell in row[1:]):
        note = translate("Multibody", "* Statics leaves this open; equally stiff bearings are assumed.")
        html += html_paragraphs([note])
    return html
