"""The Results tab: summary tables, motors, events, warnings and mobility."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from itertools import pairwise
from typing import TYPE_CHECKING

import FreeCAD
import FreeCADGui
from PySide import QtGui, QtWidgets

from ...results.display_units import summary_in
from ...results.text_report import flexible_tables
from ..panels.exporting import export_file
from ..services.background_jobs import Answer
from ..services.user_units import display_units
from ..session.motion_session import MotionSession
from ..session.tab import Tab
from ..widgets.controls import Label, button, container, hbox, vbox
from ..widgets.item_views import html_paragraphs, html_row, html_table
from .motor_page import MotorPage

if TYPE_CHECKING:
    from ...results.result import Result

translate = FreeCAD.Qt.translate

_LONGEST_CELL = 40  # characters
_MOST_EVENTS = 500  # a chattering joint can have many thousands, which take seconds to lay out


class ResultsTab(Tab):
    """A page is listed once it has something to show."""

    def __init__(self, session: MotionSession) -> None:
        super().__init__(session)
        self.titles = QtWidgets.QTabBar(objectName="findings", drawBase=False, expanding=False)
        self._stack = QtWidgets.QStackedWidget()
        self.pages: dict[str, QtWidgets.QWidget] = {}
        for name in ("summary", "motors", "events", "warnings", "mobility"):
            self.pages[name] = MotorPage() if name == "motors" else _text_page(name)
            self._stack.addWidget(self.pages[name])
            self.titles.addTab("")
        self.titles.currentChanged.connect(self._stack.setCurrentIndex)
        self._said = Label("said")
        self._export = button("export", translate("Multibody", "Export CSV…"), self._export_csv)
        self._estimate = button(
            "estimate",
            translate("Multibody", "Estimate Accuracy"),
            lambda: session.run_requested.emit({"accuracy": True}),
            translate("Multibody", "Runs the study again, and once more with finer steps"),
        )
        report = button(
            "report", translate("Multibody", "Report…"), lambda: FreeCADGui.runCommand("Multibody_Report")
        )
        top = hbox(self.titles, self._estimate, self._export, report, stretch=[self.titles])
        container(vbox(top, self._said, self._stack, stretch=[self._stack]), self).layout().setSpacing(2)
        self._is_filled = False
        self.listen(session.findings_changed, self._follow)

    def enter(self) -> None:
        if not self._is_filled:
            self._follow()

    def _follow(self) -> None:
        self._is_filled = self.is_in_front
        if not self.is_in_front:
            return
        findings, recording = self.session.findings, self.session.recording
        result = recording.result if recording is not None and not findings.status else None
        self._said.show_text("")
        for index in range(self.titles.count()):
            self.titles.setTabVisible(index, False)
        if findings.mobility:
            self._fill("mobility", translate("Multibody", "Mobility"), _report(findings.mobility["report"]))
        warnings = [
            *(findings.model.warnings if findings.model else ()),
            *findings.mobility.get("warnings", ()),
            *findings.answer.get("warnings", ()),
            *(() if result is None else result.warnings),
        ]
        if unique := list(dict.fromkeys(warnings)):
            title = translate("Multibody", "Warnings ({})").format(len(unique))
            self._fill("warnings", title, html_paragraphs(unique))
        if result is not None:
            self._show_result(result)
        else:
            self._show_answer(
                findings.answer or {"report": translate("Multibody", "Run the study to see this.")}
            )
        self._export.setVisible(recording is not None)
        self._estimate.setVisible(result is not None and result.success and result.known_accuracy() is None)

    def _export_csv(self) -> None:
        assert self.session.recording
        export_file(self, self.document, "csv", self.session.recording.result.to_csv, self._said.show_text)

    def _show_result(self, result: Result) -> None:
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
        flexible = flexible_tables(result, display_units())
        tables = "".join(_summary_table(*table) for table in (*flexible, *summary.tables()))
        self._fill("summary", translate("Multibody", "Summary"), tables + html_paragraphs(checks))
        if result.events:
            lines = [str(event) for event in result.events[:_MOST_EVENTS]]
            if more := len(result.events) - len(lines):
                lines.append(translate("Multibody", "and {} more").format(more))
            title = translate("Multibody", "Events ({})").format(len(result.events))
            self._fill("events", title, _items(lines))
        self.turn_to("events" if result.events and not summary.drives else "summary")
        if result.motors:
            self.pages["motors"].show_checks(result.motors)
            self._list("motors", translate("Multibody", "Motors"))
            self.turn_to("motors")

    def _show_answer(self, answer: Answer) -> None:
        """Show the answer of a task other than a simulation."""
        html = html_paragraphs(answer.get("report", "").split("\n\n"))
        html += "".join(_plain_table(*table) for table in answer.get("tables", ()))
        self._fill("summary", translate("Multibody", "Summary"), html)
        self.turn_to("summary")

    def turn_to(self, name: str) -> None:
        self.titles.setCurrentIndex(list(self.pages).index(name))
        self._stack.setCurrentWidget(self.pages[name])

    def _fill(self, name: str, title: str, html: str) -> None:
        self.pages[name].setHtml(html)
        self._list(name, title)

    def _list(self, name: str, title: str) -> None:
        index = list(self.pages).index(name)
        self.titles.setTabText(index, title)
        self.titles.setTabVisible(index, True)


def _text_page(name: str) -> QtWidgets.QTextBrowser:
    page = QtWidgets.QTextBrowser(objectName=name, openLinks=False)
    page.setWordWrapMode(QtGui.QTextOption.WordWrap)  # never inside a number
    return page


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


def _summary_table(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    html = _plain_table(title, headings, rows)
    if any(cell.endswith("*") for row in rows for cell in row[1:]):
        note = translate("Multibody", "* Statics leaves this open; equally stiff bearings are assumed.")
        html += html_paragraphs([note])
    return html
