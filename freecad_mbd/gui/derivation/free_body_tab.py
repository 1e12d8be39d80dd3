"""The Free Body tab: all loads on some parts, at any instant of the stored run."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import FreeCAD
import FreeCADGui
from PySide import QtWidgets

from ...diagrams.free_body.free_body_analysis import FreeBody, free_body
from ...document.object_tree import is_document, top_level_shapes
from ...document.parts import Structure
from ...document.study.study_objects import assembly_of
from ...document.tessellation import meshes_of
from ...errors import InputError
from ...files import replacing
from ...html_report.derivation_html import write_finding
from ...html_report.html_writer import QtHtmlWriter
from ..markers import inventor
from ..panels.exporting import export_file
from ..panels.task_panel import is_busy
from ..playback.animator import size_of
from ..services.document_access import fit_view, selection, views_of
from ..services.recording import selected_body
from ..services.user_units import display_units
from ..session.motion_session import MotionSession
from ..session.tab import Tab
from ..widgets.controls import Label, button, timer, vbox
from ..widgets.item_views import Checklist
from .arrows import loads_text
from .viewers import SheetView, SvgView

if TYPE_CHECKING:
    from ...document.geometry.meshing import Triangles

translate = FreeCAD.Qt.translate

_ANNOTATION = "MultibodyFreeBody"
_DEBOUNCE = 120  # ms without a new frame, before the drawing and the table follow the arrows
_MARGIN = 1.15  # round the parts in the view, for labels and for some motion


class FreeBodyTab(Tab):
    is_of_run = True

    def __init__(self, session: MotionSession) -> None:
        super().__init__(session)
        recording = session.recording
        if recording is None or recording.model is None:
            raise InputError(translate("Multibody", "The stored result has lost its model. Run it again."))
        if recording.result.analysis == "modes":
            raise InputError(translate("Multibody", "A mode has no loads. Choose another analysis."))
        if not recording.model.bodies:
            raise InputError(translate("Multibody", "No part moves in this study."))
        self.recording, self.model = recording, recording.model
        self._document_name = self.document.Name
        self._members = recording.members()
        self._others = _shown_objects(self.study)
        self.found: FreeBody | None = None
        self._meshes: dict[str, Triangles] = {}
        self._size = 0.0  # mm
        self._camera = ""  # the user's, which is put back
        self._timer = timer(_DEBOUNCE, self._show_sheet, self)

        self.message = Label("message")
        names = [body.name for body in self.model.bodies]
        self.bodies = Checklist("bodies", names)
        self.bodies.setToolTip(translate("Multibody", "Cuts the checked parts free, as one group"))
        self.bodies.check_only(set(names) & set(session.remembered.get("free bodies", ())) or names[:1])
        self.bodies.itemChanged.connect(lambda: self._choose())
        self.alone = QtWidgets.QCheckBox(translate("Multibody", "Hide other parts"), objectName="alone")
        self.alone.setChecked(True)
        self.alone.toggled.connect(lambda: self._choose())
        self.export = button("export", translate("Multibody", "Export SVG…"), self._ask_for_file)
        self.drawing, self.reader = SvgView(), SheetView()
        self.reader.theme_changed.connect(self._show_frame)
        choices = vbox(self.message, self.bodies, self.alone, self.export)
        self.lay_out(choices, self.drawing, self.reader).setSizes([160, 260, 480])  # in proportion
        self.listen(self.transport.moved, lambda _: self._show_frame())
        self.listen(self.player.state_changed, self._put_view_back)

    def enter(self) -> None:
        self.player.draws_overlays = False
        self.take_selection()

    def take_selection(self) -> None:
        """Cut the selected parts free, if there are any."""
        if not is_busy():
            selected = {selected_body(self._members, self.study, item) for item in selection(self.document)}
            if names := [name for name in selected if name]:
                self.bodies.check_only(names)
                FreeCADGui.Selection.clearSelection()  # its colour would hide the parts' own
        self._choose()

    def leave(self) -> None:
        self._timer.stop()
        self.player.draws_overlays = True
        self.player.rest()

    def _put_view_back(self) -> None:
        if self.player.playback is None:
            inventor.annotate(self._document_name, _ANNOTATION, "")
            for view in views_of(self._document_name)[: bool(self._camera)]:
                view.setCamera(self._camera)
            self._camera = ""

    def _choose(self) -> None:
        self.session.remembered["free bodies"] = self.bodies.checked
        members = {name: self._members.get(name, []) for name in self.bodies.checked}
        self._meshes |= meshes_of({name: members[name] for name in members.keys() - self._meshes.keys()})
        self.player.poses.restore()  # so that the size is the drawn one
        self._size = size_of(members)
        self.player.redraw()
        self._show_frame(fits=True)

    def _show_frame(self, fits: bool = False) -> None:
        if not self.is_in_front:
            return
        bodies = self.bodies.checked
        outlines = {name: self._meshes[name] for name in bodies if name in self._meshes}
        try:
            if not bodies:
                raise InputError(translate("Multibody", "Check the parts that are to be cut free."))
            time = float(self.transport.times[self.transport.frame])
            self.found = free_body(
                self.model, self.recording.result, bodies, time, outlines=outlines, units=display_units()
            )
        except InputError as error:
            self.found = None
            self.message.show_text(str(error))
        else:
            self.message.show_text("" if self.found.balanced else self.found.verdict)
        if self.player.playback is not None:
            self._show_in_view(fits or not self._camera)
        self.export.setEnabled(self.found is not None)
        if not self._timer.isActive():
            self._timer.start()

    def _show_in_view(self, fits: bool) -> None:
        if self.found and self.alone.isChecked():
            kept = {part.obj for name in self.bodies.checked for part in self._members.get(name, ())}
            for obj in self._others - kept:
                self.player.poses.hide(obj)
        height = max((view.getSize()[1] for view in views_of(self._document_name)), default=0)
        text = loads_text(self.found, self._size, self.reader.theme, height) if self.found else ""
        inventor.annotate(self._document_name, _ANNOTATION, text)
        for view in views_of(self._document_name)[:fits]:
            self._camera = self._camera or view.getCamera()
            fit_view(view, _MARGIN)

    def _show_sheet(self) -> None:
        sheet = QtHtmlWriter(self.reader.theme)
        if self.found is not None:
            write_finding(sheet, self.found, is_drawn=False)
        self.reader.show_sheet(sheet.to_json())
        self.drawing.show_svg(self.found.svg(theme=sheet.theme) if self.found else "")

    def _ask_for_file(self) -> None:
        self.transport.pause()
        export_file(self, self.document, "svg", self._write, self.message.show_text)

    def _write(self, path: str) -> None:
        assert self.found
        with replacing(Path(path)) as draft:
            draft.write_text(self.found.svg(background=True), encoding="utf-8")

    def on_object_deleted(self, obj: FreeCAD.DocumentObject) -> None:
        self._members = {name: [m for m in parts if m.obj != obj] for name, parts in self._members.items()}
        self._others.discard(obj)


def _shown_objects(study: FreeCAD.DocumentObject) -> set[FreeCAD.DocumentObject]:
    """The assembly's parts, the signs of its joints, and shapes outside it, such as its links' sources."""
    assembly = assembly_of(study.Document, None, study)
    found = {part.obj for part in Structure(assembly).members.values()}
    groups = [obj for obj in study.Document.Objects if obj.TypeId == "Assembly::JointGroup"]
    found.update(joint for group in groups for joint in group.Group)
    if not is_document(assembly):
        found |= set(top_level_shapes(study.Document)) - {assembly, *assembly.InListRecursive}
    return found
