"""A result, with all that is needed to play or plot it."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import FreeCAD
from PySide import QtCore

from ...document.readers import part_objects
from ...document.staleness import is_out_of_date
from ...document.study import stored_result
from ...document.study.result_storage import are_equivalent, is_from_other_solver, result_model, result_poses
from ...document.study.study_objects import assembly_of
from ...document.study.study_reader import read_study
from ...errors import InputError

if TYPE_CHECKING:
    from ...assembly.description import Frame
    from ...document.parts import Member
    from ...model import Model
    from ...results.result import Result

translate = FreeCAD.Qt.translate

_SETTLING = 400  # ms after the last change, before the study is read again
_SLOW = 0.3  # s; a study that takes longer to read is not read at every change once it is out of date


@dataclass(eq=False)
class Recording:
    study: Any
    result: Result
    model: Model | None  # what was solved
    title: str = ""  # of a motion that is not the study's stored one, such as a mode
    poses: Mapping[str, Frame] = field(default_factory=dict)  # the parts as they were drawn then, by alias
    is_from_other_solver: bool = False

    @classmethod
    def stored_in(cls, study: Any) -> Recording:
        result = stored_result(study)
        if result is None:
            raise InputError(translate("Multibody", "'{}' has no result. Run it first.").format(study.Label))
        return cls(study, result, result_model(study), "", result_poses(study), is_from_other_solver(study))

    @property
    def label(self) -> str:
        return self.title or self.study.Label

    def is_same_run(self, other: Recording | None) -> bool:
        return other is not None and (self.study, self.title) == (other.study, other.title)

    def members(self) -> dict[str, list[Member]]:
        """The parts of each of the result's bodies, even if they were renamed or moved since the run."""
        try:
            reading = read_study(self.study)
            by_name = dict(reading.members)
            by_alias = {body.alias: reading.members[body.name] for body in reading.model.bodies}
        except InputError:  # a setting has gone wrong since the run
            parts = part_objects(self.study.Document, self.study.Assembly)
            by_name, by_alias = {}, {alias: [member] for alias, member in parts.items()}
        if self.model is not None:
            by_name = {b.name: by_alias.get(b.alias) or by_name.get(b.name, []) for b in self.model.bodies}
        return {
            name: [replace(member, frame=self.poses.get(member.alias, member.frame)) for member in members]
            for name, members in by_name.items()
        }


def poses_of(members: Mapping[str, list[Member]]) -> dict[str, Frame]:
    return {member.alias: member.frame for parts in members.values() for member in parts}


class Freshness:
    """Tells `show` what a user should know of a recording, now and whenever the design changes."""

    def __init__(self, recording: Recording, show: Callable[[str], None], is_new: bool = False) -> None:
        self._recording, self._show, self._is_watching = recording, show, True
        self._timer = QtCore.QTimer(interval=_SETTLING, singleShot=True)
        self._timer.timeout.connect(self._check)
        if not is_new:
            self._check()
        FreeCAD.addDocumentObserver(self)

    def stop(self) -> None:
        self._timer.stop()
        FreeCAD.removeDocumentObserver(self)

    def _check(self) -> None:
        recording, notes, started = self._recording, [], time.monotonic()
        if recording.is_from_other_solver:
            notes.append(translate("Multibody", "Out of date: another version solved this. Run it again."))
        elif not _is_current(recording):
            notes.append(
                translate("Multibody", "Out of date: the design or the study has changed. Run it again.")
            )
        self._is_watching = not notes or time.monotonic() - started < _SLOW
        if not recording.result.success:
            notes.append(translate("Multibody", "This run failed. {}").format(recording.result.message))
        self._show("\n".join(notes))

    def slotChangedObject(self, obj: Any, name: str = "") -> None:
        if self._is_watching and name != "Visibility":
            self._timer.start()

    def slotDeletedObject(self, obj: Any) -> None:
        self.slotChangedObject(obj)

    def slotUndoDocument(self, document: Any) -> None:
        self._timer.start()

    slotRedoDocument = slotRecomputedDocument = slotUndoDocument


def _is_current(recording: Recording) -> bool:
    """This is asked in the middle of edits, so it leaves the recompute to FreeCAD."""
    study = recording.study
    try:
        if recording.model is None or is_out_of_date(assembly_of(study.Document, None, study), study):
            return False
        return are_equivalent(recording.model, read_study(study).model)
    except InputError:
        return False
