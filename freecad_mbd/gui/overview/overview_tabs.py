"""The overview's tabs: freedoms, bodies and warnings."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import FreeCAD
from PySide import QtCore, QtGui, QtWidgets

from ...document.objects.catalogue import children
from ...document.study.study_reader import Reading
from ...model import Model
from ..editing.unit_input import shown
from ..services.design_context import DesignContext
from ..services.field_labels import words
from ..widgets.item_views import fill_table

if TYPE_CHECKING:
    from ...analysis.mobility.mobility_entries import Freedom
    from ...analysis.mobility.mobility_result import Mobility

translate = FreeCAD.Qt.translate

_LINES = 11


@dataclass
class Row:
    cells: list[str]
    parts: list[FreeCAD.DocumentObject] = field(default_factory=list)  # what a click selects
    joints: list[FreeCAD.DocumentObject] = field(default_factory=list)  # what it marks
    freedom: int | None = None  # what it animates


class OverviewTable(QtWidgets.QTableWidget):
    """The first column takes the spare width, and wraps."""

    def __init__(self, name: str, headings: list[str], rows: list[Row]) -> None:
        super().__init__(len(rows), max(len(headings), 1), objectName=name)
        self.rows = rows
        self.setHorizontalHeaderLabels(headings)
        self.horizontalHeader().setVisible(bool(headings))
        self.horizontalHeader().setSectionResizeMode(QtWidgets.QHeaderView.ResizeToContents)
        self.horizontalHeader().setSectionResizeMode(0, QtWidgets.QHeaderView.Stretch)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().sectionResized.connect(lambda *_: self.resizeRowsToContents())
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(self.fontMetrics().height() + 4)
        self.setEditTriggers(QtWidgets.QAbstractItemView.NoEditTriggers)
        self.setSelectionBehavior(QtWidgets.QAbstractItemView.SelectRows)
        self.setSelectionMode(QtWidgets.QAbstractItemView.SingleSelection)
        self.setVerticalScrollMode(QtWidgets.QAbstractItemView.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(QtCore.Qt.ScrollBarAlwaysOff)
        self.setTextElideMode(QtCore.Qt.ElideNone)
        fill_table(self, [row.cells for row in rows])

    def sizeHint(self) -> QtCore.QSize:
        return QtCore.QSize(0, _LINES * self.fontMetrics().lineSpacing())

    def minimumSizeHint(self) -> QtCore.QSize:
        return self.sizeHint()

    def showEvent(self, event: QtGui.QShowEvent) -> None:
        super().showEvent(event)
        self.resizeRowsToContents()

    def sizeHintForRow(self, row: int) -> int:
        """Qt's own hint is too low for wrapped text once a style sheet pads the cells."""
        metrics = self.fontMetrics()
        cell = QtCore.QRect(0, 0, max(self.columnWidth(0) - 3 * metrics.averageCharWidth(), 1), 0)
        return metrics.boundingRect(cell, QtCore.Qt.TextWordWrap, self.rows[row].cells[0]).height() + 6


def overview_tables(
    design: DesignContext, reading: Reading, mobility: Mobility
) -> list[tuple[str, OverviewTable]]:
    """Each list that has rows, with the title of its tab."""
    model, document = reading.model, design.study.Document

    def parts(bodies: Iterable[str]) -> list[FreeCAD.DocumentObject]:
        return [member.obj for name in bodies for member in reading.members.get(name, ())]

    def objects(joint: str | None) -> list[FreeCAD.DocumentObject]:
        found = (document.getObject(alias) for alias, name in reading.joint_names.items() if name == joint)
        return [obj for obj in found if obj is not None]

    freedoms = [
        Row([f"{index + 1}. {_freedom_text(freedom, model)}"], joints=objects(freedom.joint), freedom=index)
        for index, freedom in enumerate(mobility.freedoms)
    ]
    massless, fixed = translate("Multibody", "massless"), translate("Multibody", "stands still")
    bodies = [
        Row([b.name, shown(b.mass, "kg") if b.mass else massless], parts([b.name])) for b in model.bodies
    ]
    moving = set(parts(reading.members))
    bodies += [Row([member.name, fixed], [member.obj]) for member in design.parts if member.obj not in moving]
    known = {member.name: member.obj for member in design.parts} | {
        obj.Label: obj for obj in children(design.study)
    }
    drawn = design.joint_objects()
    warnings = []
    for text in mobility.warnings:
        names = re.findall(r"(?<!\w)'(.+?)'(?!\w)", text)
        warnings.append(
            Row([text], [known[n] for n in names if n in known], [drawn[n] for n in names if n in drawn])
        )
    tabs = [
        (
            "freedoms",
            translate("Multibody", "Freedoms"),
            [translate("Multibody", "Click one to wiggle it")],
            freedoms,
        ),
        ("bodies", translate("Multibody", "Bodies"), [words("body"), words("mass")], bodies),
        ("warnings", f"\N{WARNING SIGN} {len(warnings)}", [], warnings),
    ]
    return [(title, OverviewTable(name, headings, rows)) for name, title, headings, rows in tabs if rows]


def _freedom_text(freedom: Freedom, model: Model) -> str:
    parts = ", ".join(freedom.parts[:3])
    if len(freedom.parts) > 3:
        parts = translate("Multibody", "{} and {} more").format(parts, len(freedom.parts) - 3)
    if freedom.idle:
        return translate("Multibody", "Idle spin of {}").format(parts)
    if freedom.joint is None:
        return translate("Multibody", "Free motion of {}").format(parts)
    joint = model.joint(freedom.joint)
    name = f"{joint.name} ({freedom.coordinate})" if joint.dof > 1 and freedom.coordinate else joint.name
    if freedom.coordinate in joint.drives or any(
        (joint.name, freedom.coordinate) in model.path_freedoms(path) for path in model.paths
    ):
        return translate("Multibody", "{}, which is driven, moves {}").format(name, parts)
    return translate("Multibody", "{} moves {}").format(name, parts)
