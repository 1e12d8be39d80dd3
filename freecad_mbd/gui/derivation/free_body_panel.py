"""The Free Body panel: all loads on some parts, at any instant of the stored run."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import FreeCAD
import FreeCADGui
from PySide import QtWidgets

from ...diagrams.free_body.free_body_analysis import FreeBody, free_body
from ...document.parts import Structure
from ...document.study.study_objects import assembly_of
from ...document.tessellation import meshes_of
from ...errors import InputError
from ...files import replacing
from ...html_report.derivation_html import write_finding
from ...html_report.html_writer import QtHtmlWriter
from ..markers import inventor
from ..panels.docks import SheetDock
from ..panels.exporting import export_file
from ..panels.staleness_note import StalenessNote
from ..panels.task_panel import StudyPanel
from ..playback.animator import Playback, size_of
from ..playback.transport import Transport
from ..services.document_access import selection, views_of
from ..services.recording import Recording, selected_body
from ..widgets.controls import Label, ReturnKeyFilter, button, container, timer, vbox
from ..widgets.item_views import Checklist
from .arrows import loads_text
from .framing import fit
from .viewers import SheetView, SvgView

if TYPE_CHECKING:
    from ...document.geometry.meshing import Triangles

translate = FreeCAD.Qt.translate

_ANNOTATION = "MultibodyFreeBody"
_DEBOUNCE = 120  # ms without a new frame, before the drawing and the table follow the arrows


class FreeBodyPanel(StudyPanel):
    is_replaceable = True

    def __init__(self, recording: Recording) -> None:
        title = translate("Multibody", "Free Body of {}").format(recording.label)
        super().__init__(recording.study, title, "Multibody_FreeBody")
        if recording.model is None:
            raise InputError(translate("Multibody", "The stored result has lost its model. Run it again."))
        self.recording, self.model, result = recording, recording.model, recording.result
        self._document_name = self.document.Name
        self._members = recording.members()
        self._parts = list(Structure(assembly_of(self.document, None, self.study)).members.values())
        self.poses.add(self._parts)
        self.playback = Playback(result, self._members, self.poses)
        self.found: FreeBody | None = None
        self._meshes: dict[str, Triangles] = {}
        self._size = 0.0  # mm
        self._camera = ""  # the user's, which is put back
        self._timer = timer(_DEBOUNCE, self._show_sheet)

        self.note, self.message = StalenessNote(), Label("message")
        self.transport = Transport(result.time)
        self.transport.add_key_instants(result)
        self.bodies = Checklist("bodies", [body.name for body in self.model.bodies])
        self.bodies.setToolTip(translate("Multibody", "Cuts the checked parts free, as one group"))
        selected = {selected_body(self._members, self.study, item) for item in selection(self.document)}
        self.bodies.check_only([name for name in selected if name] or [self.model.bodies[0].name])
        self.bodies.itemChanged.connect(lambda: self._choose())
        self.alone = QtWidgets.QCheckBox(translate("Multibody", "Hide other parts"), objectName="alone")
        self.alone.setChecked(True)
        self.alone.toggled.connect(lambda: self._choose())
        self.export = button("export", translate("Multibody", "Export SVG…"), self._ask_for_file)
        ReturnKeyFilter(self.form)
        self.form.setLayout(vbox(self.note, self.message, self.transport))

        self.drawing, self.reader = SvgView(), SheetView()
        self.reader.theme_changed.connect(self._show_frame)
        choices = container(vbox(self.bodies, self.alone, self.export))
        choices.layout().setContentsMargins(4, 0, 0, 2)
        splitter = QtWidgets.QSplitter()
        for widget in (choices, self.drawing, self.reader):
            splitter.addWidget(widget)
        splitter.setSizes([120, 320, 560])  # in proportion
        self.dock = SheetDock(title, splitter)

    def show(self, frame: int = 0) -> None:
        self.dock.open_below()
        super().show()
        FreeCADGui.Selection.clearSelection()  # its colour would hide the parts' own
        self.note.watch(self.recording)
        self._camera = self._view().getCamera()
        self.transport.pause_at(frame)
        self._choose()
        self.transport.slider.valueChanged.connect(lambda: self._show_frame())

    def _view(self) -> FreeCADGui.View3DInventor:
        return views_of(self._document_name)[0]

    def _choose(self) -> None:
        members = {name: self._members.get(name, []) for name in self.bodies.checked}
        self._meshes |= meshes_of({name: members[name] for name in members.keys() - self._meshes.keys()})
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
            self.message.show_text(str(error))
        else:
            self.message.show_text("" if self.found.balanced else self.found.verdict)
            if self.alone.isChecked():
                kept = {part.obj for name in bodies for part in self._members.get(name, ())}
                for part in self._parts:
                    if part.obj not in kept:
                        self.poses.hide(part, self.found.centre)
        text = loads_text(self.found, self._size, self.reader.theme) if self.found else ""
        inventor.annotate(self._document_name, _ANNOTATION, text)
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
        export_file(self.form, self.document, "svg", self._write, self.message.show_text)

    def _write(self, path: str) -> None:
        assert self.found
        with replacing(Path(path)) as draft:
            draft.write_text(self.found.svg(background=True), encoding="utf-8")

    def clean_up(self) -> None:
        self.transport.timer.stop()
        self._timer.stop()
        self.note.stop()
        inventor.annotate(self._document_name, _ANNOTATION, "")
        self.dock.remove()
        with suppress(IndexError):  # the document or its view has been closed
            self._view().setCamera(self._camera)

    def on_object_deleted(self, obj: FreeCAD.DocumentObject) -> None:
        self._members = {name: [m for m in parts if m.obj != obj] for name, parts in self._members.items()}
        super().on_object_deleted(obj)
