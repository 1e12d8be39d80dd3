"""Highlights the parts that clash, and marks where."""

from __future__ import annotations

from typing import TYPE_CHECKING

import FreeCAD
import numpy as np

from ...document.clashes.stored_clashes import saved_report
from ...document.internal_units import MM, placement_of
from ...document.parts import Structure
from ...document.study.study_objects import assembly_of
from ...spatial import Transform
from ..markers import inventor
from ..markers.part_glow import part_glow

if TYPE_CHECKING:
    from ...document.clashes.clash_report import ClashReport
    from ...results.result import Result

_NAME = "MultibodyClashes"
_GLOW = 0.95, 0.05, 0.05
_SPOT = "BaseColor { rgb 1 0.9 0 } DrawStyle { pointSize 12 lineWidth 3 }"


class ClashMarks:
    def __init__(self, study: FreeCAD.DocumentObject, report: ClashReport) -> None:
        self.report, self._document_name = report, study.Document.Name
        members = Structure(assembly_of(study.Document, None, study)).members.values()
        names = {name for clash in report.clashes for name in clash.parts}
        self._parts = {
            member.name: (member, part_glow(member, _GLOW)) for member in members if member.name in names
        }
        self.clashing: list[str] = []

    @classmethod
    def stored_in(cls, study: FreeCAD.DocumentObject, result: Result) -> ClashMarks | None:
        report = None if study is None else saved_report(study, result)
        return cls(study, report) if report else None

    def show(self, poses: dict[FreeCAD.DocumentObject, Transform], start: float, end: float) -> None:
        """Mark what happens between two times. `poses` are the moving objects', each in its parent."""
        report = self.report
        clashes = [clash for clash in report.clashes if clash.start <= end and start <= clash.end]
        self.clashing = [name for name in self._parts if any(name in clash.parts for clash in clashes)]
        text = ""
        for member, faces in map(self._parts.__getitem__, self.clashing):
            placement = placement_of(
                member.parent @ poses[member.obj] if member.obj in poses else member.frame
            )
            rotation = [*placement.Rotation.Axis, placement.Rotation.Angle]
            text += inventor.group(inventor.transform(tuple(placement.Base), rotation=rotation), faces)
        if start == end:  # points are right only at their own instant
            spots = [[clash.point] for clash in (*report.clashes, *report.as_drawn) if clash.time == start]
            for points in (*spots, *(gap.points for gap in report.clearances if gap.time == start)):
                line = "LineSet { numVertices 2 }" * (len(points) == 2)
                text += inventor.on_top(
                    f"{_SPOT} {inventor.coordinates(np.divide(points, MM))} PointSet {{ }} {line}"
                )
        inventor.annotate(self._document_name, _NAME, text and f"{inventor.UNLIT} {text}")

    def remove(self) -> None:
        self.clashing = []
        inventor.annotate(self._document_name, _NAME, "")
