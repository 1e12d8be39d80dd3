"""Carrying out the edits of the Joints tab, each as one undo step."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

from ...analysis.linkage.positions import Travel
from ...analysis.posing import Poser
from ...document.study.joint_edits import JointSources
from ...document.study.study_reader import Reading
from ...errors import InputError
from ..panels.task_panel import finish_editing
from ..services import macro_recording
from ..services.active_study import clear_recompute_marks
from ..services.document_access import select_only, undo_step
from ..services.user_units import display_units
from ..session.motion_session import MotionSession
from .joint_rows import Column, Motion, Row
from .row_edits import RowEdits, typed_value
from .shown_pose import ShownPose

translate = FreeCAD.Qt.translate


class JointEditor:
    def __init__(self, session: MotionSession, say: Callable[[str], None]) -> None:
        """`say` shows why an edit was refused."""
        self._session, self._study, self._say = session, session.study, say
        self.reading: Reading | None = None
        self.pose: ShownPose | None = None

    def apply(self, title: str, lines: Callable[[], Iterable[macro_recording.Code]]) -> bool:
        """What is refused changes nothing."""
        try:
            finish_editing()
            code = lines()
            with undo_step(self._study.Document, title):
                macro_recording.run(code)
                clear_recompute_marks(self._study)
        except InputError as error:
            self._say(str(error))
            return False
        self._say("")
        self._session.check()
        return True

    def _posed(self) -> dict[str, float]:
        return self.pose.positions() if self.pose and self.pose.is_by_hand else {}

    def _edit(self, row: Row, lines: Callable[[RowEdits], Iterable[macro_recording.Code]]) -> None:
        if self.reading is not None:
            edits = RowEdits(self.reading, row, display_units(), self._posed().get(row.name))
            self.apply(translate("Multibody", "Edit {}").format(row.name), lambda: lines(edits))

    def hold_others(self) -> None:
        posed = self._posed()
        at = {"at": {name: posed[name] for name in self.pose.poser.unpowered}} if self.pose and posed else {}
        line = macro_recording.call("lock_joints", self._study, "others", **at)
        self.apply(translate("Multibody", "Hold undriven freedoms"), lambda: [line])

    def take_typed(self, row: Row, column: int, text: str) -> None:
        if column != Column.POSITION:
            self._edit(row, lambda edits: edits.typed(column, text))
        elif text and self.pose:
            self._say("")
            try:
                self.pose.set({row.name: typed_value(text, row.unit, display_units())})
            except InputError as error:
                self._say(str(error))

    def _set_motion(self, row: Row, motion: Motion) -> None:
        if row.path:
            self._say(translate("Multibody", "It makes the path '{}'. Edit that first.").format(row.path))
        elif motion is not row.motion and (row.drive or motion is not Motion.FREE):
            self._edit(
                row,
                lambda edits: edits.motion(motion, self._travel(row) if motion is Motion.DRIVEN else None),
            )

    def _travel(self, row: Row) -> Travel | None:
        """That of a joint without its lock."""
        if self.pose is None:
            return None
        poser, model = self.pose.poser, self.pose.model
        if row.motion is Motion.LOCKED:
            joints = [j.with_drive(row.freedom, None) if j is row.joint else j for j in model.joints]
            here, poser = poser.positions, Poser(model.replace(joints=joints))
            poser.set({name: here[name] for name in poser.inputs})
        return poser.reach(row.name)

    def open_panel(self, row: Row, command: str) -> None:
        if self.reading is not None:
            select_only(JointSources(self.reading, row.joint.name).objects[:1])
            FreeCADGui.runCommand(command)
            FreeCADGui.Selection.clearSelection()

    def menu(self, row: Row, parent: QtWidgets.QWidget) -> QtWidgets.QMenu:
        menu = QtWidgets.QMenu(parent)
        menu.setAttribute(QtCore.Qt.WA_DeleteOnClose)
        for motion in (
            (Motion.FREE, Motion.LOCKED, Motion.DRIVEN, Motion.KEYED) if row.freedom and not row.path else ()
        ):
            action = menu.addAction(motion.title, partial(self._set_motion, row, motion))
            action.setCheckable(True)
            action.setChecked(motion is (row.motion if row.drive else Motion.FREE))
        menu.addSeparator()
        for command, title, fits in (
            ("Multibody_Drive", translate("Multibody", "Drive and Motor…"), row.freedom),
            ("Multibody_Friction", translate("Multibody", "Friction…"), row.joint.rubs),
            ("Multibody_Stop", translate("Multibody", "End Stops…"), row.freedom),
        ):
            menu.addAction(title, partial(self.open_panel, row, command)).setEnabled(bool(fits))
        return menu
