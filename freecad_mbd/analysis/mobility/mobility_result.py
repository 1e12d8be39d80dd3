"""What `mobility` returns."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from .mobility_entries import BodyEntry, Change, ConstraintEntry, Freedom, JointEntry


class MobilityText(NamedTuple):
    """The report in paragraphs. Each is a sentence or two, or a title with an indented row on each line."""

    headline: str = ""
    findings: tuple[str, ...] = ()
    inventory: tuple[str, ...] = ()  # the joints, parts and warnings


@dataclass(frozen=True)
class Mobility:
    """The freedoms of a model's joints, ignoring drives and limits. `str()` gives the report."""

    dof: int
    idle: int
    redundant: int
    kutzbach: int
    joints: list[JointEntry]
    bodies: list[BodyEntry]
    warnings: list[str]
    planar: int | None  # Kutzbach's count in the plane; None if the mechanism is not planar
    verdict: str
    singular: bool  # as drawn it seems to have more freedoms than it has
    constraints: list[ConstraintEntry]
    loops: list[list[str]]  # the joints of each, in order round it
    freedoms: list[Freedom]
    undetermined: dict[str, list[str]]  # for each joint with redundant constraints, quantities of its load
    remedy: list[Change]
    closed_contacts: list[str]  # those that touch as drawn
    taut_cables: list[str]  # those that have no slack as drawn
    dof_with_contacts: int  # while those stay closed or taut, and may slide
    _text: MobilityText = field(default=MobilityText(), repr=False)

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "_text"}

    def __str__(self) -> str:
        headline, findings, inventory = self._text
        return "\n\n".join([f"{headline}\n{self.verdict}", *findings, *inventory])


def text_of(mobility: Mobility) -> MobilityText:
    """For other layouts of the report. It is no attribute, since those of a Mobility are public for good."""
    return mobility._text
