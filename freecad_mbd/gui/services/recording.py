"""A result, with the model and the drawn poses that are needed to play or plot it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import FreeCAD

from ...document.picks.selection import Selected
from ...document.readers import locate_part, part_objects
from ...document.staleness import is_out_of_date
from ...document.study import stored_result, stored_result_path
from ...document.study.result_storage import is_from_other_solver, result_model, result_poses
from ...document.study.study_objects import assembly_of
from ...document.study.study_reader import read_study
from ...errors import InputError

if TYPE_CHECKING:
    from ...document.parts import Member
    from ...model import Model
    from ...results.result import Result
    from ...spatial import Transform

translate = FreeCAD.Qt.translate


@dataclass(eq=False)
class Recording:
    study: FreeCAD.DocumentObject
    result: Result
    model: Model | None  # what was solved
    title: str = ""  # of a motion that is not the study's stored one, such as a mode
    poses: Mapping[str, Transform] = field(
        default_factory=dict
    )  # the parts as they were drawn then, by alias
    is_from_other_solver: bool = False

    @classmethod
    def stored_in(cls, study: FreeCAD.DocumentObject) -> Recording:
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


def poses_of(members: Mapping[str, list[Member]]) -> dict[str, Transform]:
    return {member.alias: member.frame for parts in members.values() for member in parts}


def has_result(study: FreeCAD.DocumentObject | None) -> bool:
    try:
        return study is not None and stored_result_path(study) is not None
    except InputError:  # a study from a newer version, which Run explains
        return False


def selected_body(
    members: Mapping[str, list[Member]], study: FreeCAD.DocumentObject, selected: Selected
) -> str | None:
    """The name of the body that a selected part belongs to, if it moves."""
    try:
        alias = locate_part(assembly_of(study.Document, None, study), *selected)
    except InputError:
        return None
    return next((name for name, parts in members.items() if any(p.alias == alias for p in parts)), None)


def present_model(study: FreeCAD.DocumentObject) -> Model | None:
    """None if the study cannot be read. It never recomputes, since edits may be under way."""
    try:
        return (
            None
            if is_out_of_date(assembly_of(study.Document, None, study), study)
            else read_study(study).model
        )
    except InputError:
        return None
