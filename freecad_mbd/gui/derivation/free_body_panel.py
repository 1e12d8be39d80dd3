"""The Free Body panel: all loads on some parts, at any instant of the stored run."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

from ...diagrams.free_body_analysis import free_body
from ...document.parts import Structure
from ...document.readers import locate_part
from ...document.study.study_objects import assembly_of
from ...document.tessellation import meshes_of
from ...errors import InputError
from ...files import replacing
from ...html_report.derivation_html import write_finding
from ...html_report.html_writer import QtHtmlWriter
from ...units.formatting import DisplayUnits
from ..panels.docks import SheetDock
from ..panels.exporting import ask_for_file
from ..panels.task_panel import StudyPanel, text_label
from ..playback.animator import Playback
from ..playback.key_instants import event_moments, peak_moments
from ..playback.overlays import annotate
from ..playback.play_panel import say, size_of
from ..playback.transport import Transport
from ..services.recording import Freshness, Recording
from ..services.user_units import user_units
from ..widgets.item_views import Checklist
from .arrows import loads_text
from .derivation_panel import KeptOpen, button
from .framing import fit
from .isolation import Isolation
from .viewers import Drawing, Reader

translate = FreeCAD.Qt.translate

_ANNOTATION = "MultibodyFreeBody"
_SETTLING = 120  # ms without a new frame, before the drawing and the table follow the arrows


class FreeBodyPanel(StudyPanel):
    gives_way = True

    def __init__(self, recording: Recording) -> None:
        title = translate("Multibody", "Free Body of {}").format(recording.label)
        super().__init__(recording.study, title, "Multibody_FreeBody")
        if recording.model is None:
            raise InputError(translate("Multibody", "The stored result has lost its model. Run it again."))
        self.recording, self.model, result = recording, recording.model, recording.result
        self._document_name = self.document.Name
        self._members = recording.members()
        self._assembly = assembly_of(self.document, None, self.study)
        self.playback = Playback(result, self._members)
        self.isolation = Isolation(Structure(self._assembly).members.values())
        self.found: Any = None
        self._meshes: dict[str, Any] = {}
        self._size = 0.0  # mm
        self._camera = ""  # the user's, which is put back
        self._freshness: Freshness | None = None
        self._timer = QtCore.QTimer(interval=_SETTLING, singleShot=True)
        self._timer.timeout.connect(self._show_sheet)

        self.note, self.message = text_label("note"), text_label("message")
        self.transport = Transport(result.time)
        self.transport.add_moments(event_moments(result), peak_moments(result, DisplayUnits(user_units())))
        self.bodies = Checklist("bodies", [body.name for body in self.model.bodies])
        self.bodies.setToolTip(translate("Multibody", "Cuts the checked parts free, as one group"))
        self.bodies.check_only(self._selected_bodies() or [self.model.bodies[0].name])
        self.bodies.itemChanged.connect(lambda: self._choose())
        self.alone = QtWidgets.QCheckBox(translate("Multibody", "Hide other parts"), objectName="alone")
        self.alone.setChecked(True)
        self.alone.toggled.connect(lambda: self._choose())
        self.export = button("export", translate("Multibody", "Export SVG…"), self._ask_for_file)
        self.form.installEventFilter(KeptOpen(self.form))
        layout = QtWidgets.QVBoxLayout(self.form)
        for widget in (self.note, self.message, self.transport):
            layout.addWidget(widget)

        self.drawing, self.reader = Drawing(), Reader()
        self.reader.theme_changed.connect(self._show_frame)
        choices = QtWidgets.QWidget()
        column = QtWidgets.QVBoxLayout(choices)
        column.setContentsMargins(4, 0, 0, 2)
        for widget in (self.bodies, self.alone, self.export):
            column.addWidget(widget)
        splitter = QtWidgets.QSplitter()
        for widget in (choices, self.drawing, self.reader):
            splitter.addWidget(widget)
        splitter.setSizes([120, 320, 560])  # in proportion
        self.dock = SheetDock(title, splitter)

    def _selected_bodies(self) -> list[str]:
        bodies = {member.alias: name for name, members in self._members.items() for member in members}
        found = []
        for picked in FreeCADGui.Selection.getSelectionEx(self.document.Name, 0):
            for subname in picked.SubElementNames or [""]:
                with suppress(InputError, KeyError):
                    found.append(bodies[locate_part(self._assembly, picked.Object, subname)])
        return found

    def show(self, frame: int = 0) -> None:
        self.dock.open_below()
        super().show()
        FreeCADGui.Selection.clearSelection()  # its colour would hide the parts' own
        self._freshness = Freshness(self.recording, partial(say, self.note))
        self._camera = self._view().getCamera()
        self.transport.pause_at(frame)
        self._choose()
        self.transport.slider.valueChanged.connect(lambda: self._show_frame())

    def _view(self) -> Any:
        return FreeCADGui.getDocument(self._document_name).mdiViewsOfType("Gui::View3DInventor")[0]

    def _choose(self) -> None:
        members = {name: self._members.get(name, []) for name in self.bodies.checked}
        self._meshes |= meshes_of({name: members[name] for name in members.keys() - self._meshes.keys()})
        self.isolation.restore()
        self.playback.restore()  # so that the size is the drawn one
        self._size = size_of(members)
        self._show_frame()
        fit(self._view(), self.form)

    def _show_frame(self) -> None:
        bodies, frame = self.bodies.checked, self.transport.frame
        self.playback.show(frame)
        outlines = {name: self._meshes[name] for name in bodies if name in self._meshes}
        try:
            if not bodies:
                raise InputError(translate("Multibody", "Check the parts that are to be cut free."))
            time = float(self.transport.times[frame])
            self.found = free_body(self.model, self.recording.result, bodies, time, outlines=outlines)
        except InputError as error:
            self.found = None
            say(self.message, str(error))
        else:
            say(self.message, "" if self.found.balanced else self.found.verdict)
            if self.alone.isChecked():
                kept = {part.obj for name in bodies for part in self._members.get(name, ())}
                self.isolation.show_only(kept, self.found.centre)
        text = loads_text(self.found, self._size, self.reader.theme) if self.found else ""
        annotate(self._document_name, _ANNOTATION, text)
        self.export.setEnabled(self.found is not None)
        if not self._timer.isActive():
            self._timer.start()

    def _show_sheet(self) -> None:
        sheet = QtHtmlWriter(self.reader.theme)
        if self.found is not None:
            write_finding(sheet, self.found, is_drawn=False)
        self.reader.show_sheet(sheet.to_json())
        self.drawing.show_svg(self.found.svg(theme=sheet.theme) if self.found else "")

    def _ask_for_file(self) -> None:
        self.transport.pause()
        ask_for_file(self.form, self.document, translate("Multibody", "Export SVG"), "svg", self._write)

    def _write(self, path: str) -> None:
        try:
            with replacing(Path(path)) as draft:
                draft.write_text(self.found.svg(background=True), encoding="utf-8")
            say(self.message, translate("Multibody", "Exported to {}").format(path))
        except InputError as error:
            say(self.message, str(error))

    def clean_up(self) -> None:
        self.transport.timer.stop()
        self._timer.stop()
        if self._freshness is not None:
            self._freshness.stop()
        annotate(self._document_name, _ANNOTATION, "")
        self.isolation.restore()
        self.playback.restore()
        self.dock.remove()
        with suppress(NameError, IndexError):  # the document or its view has been closed
            self._view().setCamera(self._camera)

    def forget(self, obj: Any) -> None:
        self.playback.release(obj)
        self.isolation.release(obj)
        self._members = {name: [m for m in parts if m.obj != obj] for name, parts in self._members.items()}
        super().forget(obj)

    def forget_document(self, document: Any) -> None:
        self.playback.release_document(document)
        self.isolation.release_document(document)
        super().forget_document(document)

    def getStandardButtons(self) -> Any:
        return QtWidgets.QDialogButtonBox.Close
