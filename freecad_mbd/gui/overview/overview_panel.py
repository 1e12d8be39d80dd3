"""The panel that New Study opens."""

from __future__ import annotations

from typing import Any

import FreeCAD
import FreeCADGui
from PySide import QtGui, QtWidgets

from ...document.objects.catalogue import STUDY, type_of
from ...document.objects.fields import Context
from ...document.objects.settings import StudySettings
from ...document.study.study_reader import read_study
from ...errors import InputError
from .. import icon_file, markers
from ..editing.edit_panel import EditPanel
from ..editing.rows import record_rows
from ..panels.task_panel import text_label, undo_step
from ..services import macro_recording
from ..services.active_study import at_fault
from ..services.design_context import Design
from ..services.field_values import copied, resolved_values, stored
from ..widgets.controls import Rows, beside, button
from .freedom_preview import Wiggler
from .overview_tabs import Listing, Row, listings

translate = FreeCAD.Qt.translate


class OverviewPanel(EditPanel):
    gives_way = True

    def __init__(self, design: Design) -> None:
        study = design.study
        step = translate("Multibody", "Edit study")
        super().__init__(design, STUDY, study, study.Label, "Multibody_Workbench", step)
        self.values = stored(type_of(study).fields, study, Context())
        self._before = copied(self.values)
        self._marked: list[Any] = []
        self._wiggler = Wiggler(design.reading) if design.reading else None
        self._has_view = True

        headline = text_label("headline")
        bold = headline.font()
        bold.setBold(True)
        headline.setFont(bold)
        run = QtWidgets.QPushButton(QtGui.QIcon(icon_file("Multibody_Run")), translate("Multibody", "Run"))
        run.setObjectName("run")
        run.setAutoDefault(False)
        run.clicked.connect(lambda: self.go_on_to(lambda: FreeCADGui.runCommand("Multibody_Run")))
        widgets = [headline, *self._findings(headline), run]
        if study.Description:  # an example says here what to look at, and what the answer is
            widgets.append(text_label("description", study.Description))
        for index, widget in enumerate(widgets):
            self.layout.insertWidget(index, widget)

    def _findings(self, headline: Any) -> list[Any]:
        from ...analysis.mobility import mobility

        try:
            reading = self.design.reading or read_study(self.study)
            found = mobility(reading.model)
        except InputError as error:
            headline.setText(translate("Multibody", "The study cannot be read"))
            return [text_label("verdict", str(error))]
        headline.setText(str(found).partition("\n")[0])
        tabs = QtWidgets.QTabWidget(objectName="lists")
        for title, listing in listings(self.design, reading, found):
            tabs.addTab(listing, title)
            listing.itemSelectionChanged.connect(lambda listing=listing: self._row_chosen(listing))
            listing.pressed.connect(lambda index, listing=listing: self._row_pressed(listing, index.row()))
        tabs.currentChanged.connect(lambda _: [each.clearSelection() for each in tabs.findChildren(Listing)])
        tabs.setSizePolicy(QtWidgets.QSizePolicy.Preferred, QtWidgets.QSizePolicy.Fixed)
        return [
            text_label("verdict", found.verdict),
            *self._faults(reading),
            *([tabs] if tabs.count() else []),
        ]

    def _faults(self, reading: Any) -> list[Any]:
        widgets = []
        for text in reading.model.faults:
            label = text_label("fault", f"\N{WARNING SIGN} {text}")
            obj = at_fault(self.study, text)
            widgets.append(label if obj is None else beside(label, self._mend_button(obj)))
        offered = (
            [r for r in read_study(self.study, repair=True).repairs if r not in reading.repairs]
            if widgets
            else []
        )
        if offered:
            labels = [getattr(self.document.getObject(r.constraint), "Label", r.constraint) for r in offered]
            orders = "; ".join(repair.describe(label) for repair, label in zip(offered, labels, strict=True))
            tip = translate("Multibody", "Stores this in the study; the design is not changed")
            apply = button(
                "repair", translate("Multibody", "Apply Repairs"), lambda: self._repair(offered), tip
            )
            widgets.append(beside(text_label("repairs", orders[0].upper() + orders[1:]), apply))
        return widgets

    def _mend_button(self, obj: Any) -> Any:
        from ..commands.editors import edit

        def mend() -> None:
            edit(obj, lambda: edit(self.study))

        tip = translate("Multibody", "Opens '{}'").format(obj.Label)
        return button("mend", translate("Multibody", "Mend"), lambda: self.go_on_to(mend), tip)

    def _repair(self, repairs: list[Any]) -> None:
        self._store(
            macro_recording.call("store_repairs", self.study, repairs),
            translate("Multibody", "Apply repairs"),
        )

    def _store(self, line: str, step: str) -> None:
        def store() -> None:
            with undo_step(self.document, step):
                macro_recording.run([line])
                self.study.purgeTouched()  # there is nothing to recompute
            OverviewPanel(Design(self.study)).show()

        self.go_on_to(store)

    def _row_chosen(self, listing: Listing) -> None:
        chosen = listing.selectionModel().selectedRows()
        row = listing.rows[chosen[0].row()] if chosen else Row([])
        FreeCADGui.Selection.clearSelection()
        for obj in (*row.parts, *row.joints):
            FreeCADGui.Selection.addSelection(obj)
        self._marked = row.joints
        markers.preview(None, self.figures())
        if self._wiggler and row.freedom is not None:
            self._wiggler.start(row.freedom)
        elif self._wiggler:
            self._wiggler.stop()

    def _row_pressed(self, listing: Listing, row: int) -> None:
        """A second click on a freedom stops it."""
        if self.remembered.get("pressed") == (listing.objectName(), row):
            del self.remembered["pressed"]
            listing.clearSelection()
        else:
            self.remembered["pressed"] = listing.objectName(), row

    def figures(self) -> list[markers.Figure]:
        return markers.joint_figures(self.design, self._marked, {}, is_named=True)

    def add_rows(self, rows: Rows) -> None:
        record_rows(rows, self.root, ("analysis", "end_time", "gravity"), ("repairs",), self._repair_rows)

    def _repair_rows(self, rows: Rows) -> None:
        if count := len(self.values["repairs"]):
            line, step = (
                macro_recording.call("set_study", self.study, repairs=[]),
                translate("Multibody", "Remove repairs"),
            )
            remove = button(
                "removeRepairs", translate("Multibody", "Remove"), lambda: self._store(line, step)
            )
            rows.add(
                beside(QtWidgets.QLabel(translate("Multibody", "Stored repairs: {}").format(count)), remove)
            )

    def lines(self) -> list[str]:
        changed = {key: value for key, value in self.values.items() if value != self._before[key]}
        checked = StudySettings(**resolved_values(self.fields, changed))
        if not changed:
            return []
        settings = {key: getattr(checked, key) for key in changed}
        return [
            f"obj = {macro_recording.source(self.study)}",
            macro_recording.call("set_study", self.study, **settings),
        ]

    def forget(self, obj: Any) -> None:
        if self._wiggler and not self.bindings.is_stand_in(obj):
            self._wiggler.stop()
        super().forget(obj)

    def forget_document(self, document: Any) -> None:
        self._has_view = document != self.document
        super().forget_document(document)

    def clean_up(self) -> None:
        if self._wiggler:
            self._wiggler.stop(self._has_view)
        super().clean_up()
