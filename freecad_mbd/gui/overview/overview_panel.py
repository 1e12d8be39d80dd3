"""The panel that New Study opens."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import FreeCAD
import FreeCADGui
from PySide import QtWidgets

from ...document.objects.catalogue import STUDY, type_of
from ...document.objects.fields import Context
from ...document.objects.settings import StudySettings
from ...document.study.study_reader import Reading, read_study
from ...errors import InputError
from .. import markers
from ..editing.edit_panel import EditPanel
from ..editing.rows import record_rows
from ..services import macro_recording
from ..services.active_study import at_fault, offered_repairs
from ..services.design_context import DesignContext, is_stand_in
from ..services.document_access import select_only, undo_step
from ..services.field_values import copied, resolved_values, stored_values
from ..services.tool_signals import signals
from ..widgets.controls import Label, Rows, beside, button, tool_button
from .freedom_preview import FreedomPreview
from .overview_tabs import OverviewTable, Row, overview_tables

if TYPE_CHECKING:
    from ...assembly import Repair

translate = FreeCAD.Qt.translate


class OverviewPanel(EditPanel):
    is_replaceable = True

    def __init__(self, design: DesignContext) -> None:
        study = design.study
        step = translate("Multibody", "Edit study")
        super().__init__(design, STUDY, study, study.Label, "Multibody_Workbench", step)
        self.values = stored_values(type_of(study).fields, study, Context())
        self._before = copied(self.values)
        self._marked: list[FreeCAD.DocumentObject] = []
        self._preview = FreedomPreview(self.document, design.reading, self.poses) if design.reading else None

        headline = Label("headline", bold=True)
        start = partial(FreeCADGui.runCommand, "Multibody_Run")
        run = button(
            "run", translate("Multibody", "Run"), lambda: self.accept_then(start), icon="Multibody_Run"
        )
        widgets = [headline, *self._findings(headline), run]
        if study.Description:  # an example says here what to look at, and what the answer is
            widgets.append(Label("description", study.Description))
        for index, widget in enumerate(widgets):
            self.layout.insertWidget(index, widget)

    def _findings(self, headline: Label) -> list[QtWidgets.QWidget]:
        from ...analysis.mobility import mobility

        try:
            reading = self.design.reading or read_study(self.study)
            found = mobility(reading.model)
        except InputError as error:
            headline.setText(translate("Multibody", "The study cannot be read"))
            return [Label("verdict", str(error))]
        headline.setText(str(found).partition("\n")[0])
        tabs = QtWidgets.QTabWidget(objectName="lists")
        for title, listing in overview_tables(self.design, reading, found):
            tabs.addTab(listing, title)
            listing.itemSelectionChanged.connect(lambda listing=listing: self._row_chosen(listing))
            listing.pressed.connect(lambda index, listing=listing: self._row_pressed(listing, index.row()))
        tabs.currentChanged.connect(
            lambda _: [each.clearSelection() for each in tabs.findChildren(OverviewTable)]
        )
        tabs.setSizePolicy(QtWidgets.QSizePolicy.Preferred, QtWidgets.QSizePolicy.Fixed)
        return [
            Label("verdict", found.verdict),
            *self._faults(reading),
            *([tabs] if tabs.count() else []),
        ]

    def _faults(self, reading: Reading) -> list[QtWidgets.QWidget]:
        widgets = []
        for text in reading.model.faults:
            label = Label("fault", f"\N{WARNING SIGN} {text}")
            obj = at_fault(self.study, text)
            widgets.append(label if obj is None else beside(label, self._mend_button(obj)))
        if widgets and (offered := offered_repairs(reading)):
            orders = "; ".join(offered.values())
            tip = translate("Multibody", "Stores this in the study; the design is not changed")
            apply = tool_button(
                "repair", translate("Multibody", "Apply Repairs"), lambda: self._repair(list(offered)), tip
            )
            widgets.append(beside(Label("repairs", orders[0].upper() + orders[1:]), apply))
        return widgets

    def _mend_button(self, obj: FreeCAD.DocumentObject) -> QtWidgets.QToolButton:
        def mend() -> None:
            signals.edit_requested.emit(obj, lambda: signals.edit_requested.emit(self.study, None))

        tip = translate("Multibody", "Opens '{}'").format(obj.Label)
        return tool_button("mend", translate("Multibody", "Mend"), lambda: self.accept_then(mend), tip)

    def _repair(self, repairs: list[Repair]) -> None:
        self._store(
            macro_recording.call("store_repairs", self.study, repairs),
            translate("Multibody", "Apply repairs"),
        )

    def _store(self, line: str, step: str) -> None:
        def store() -> None:
            with undo_step(self.document, step):
                macro_recording.run([line])
                self.study.purgeTouched()  # there is nothing to recompute
            OverviewPanel(DesignContext(self.study)).show()

        self.accept_then(store)

    def _row_chosen(self, listing: OverviewTable) -> None:
        chosen = listing.selectionModel().selectedRows()
        row = listing.rows[chosen[0].row()] if chosen else Row([])
        select_only([*row.parts, *row.joints])
        self._marked = row.joints
        markers.preview(self.document, None, self.glyphs())
        if self._preview and row.freedom is not None:
            self._preview.start(row.freedom)
        elif self._preview:
            self._preview.stop()

    def _row_pressed(self, listing: OverviewTable, row: int) -> None:
        """A second click on a freedom stops it."""
        if self.remembered.get("pressed") == (listing.objectName(), row):
            del self.remembered["pressed"]
            listing.clearSelection()
        else:
            self.remembered["pressed"] = listing.objectName(), row

    def glyphs(self) -> list[markers.Glyph]:
        return markers.joint_glyphs(self.design, self._marked, {}, is_named=True)

    def add_rows(self, rows: Rows) -> None:
        record_rows(rows, self.root, ("analysis", "end_time", "gravity"), ("repairs",), self._repair_rows)

    def _repair_rows(self, rows: Rows) -> None:
        if count := len(self.values["repairs"]):
            line, step = (
                macro_recording.call("set_study", self.study, repairs=[]),
                translate("Multibody", "Remove repairs"),
            )
            remove = tool_button(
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

    def on_object_deleted(self, obj: FreeCAD.DocumentObject) -> None:
        if self._preview and not is_stand_in(obj):
            self._preview.stop()
        super().on_object_deleted(obj)

    def clean_up(self) -> None:
        if self._preview:
            self._preview.stop()
        super().clean_up()
