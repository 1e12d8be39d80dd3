"""What Find Joints proposes, as plain values in SI units and world axes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from ...errors import InputError, quoted, suggest
from ...spatial import Vec

Report = Callable[[float], None]  # takes the share that is done, and raises Cancelled
JOINT_TYPES = ("revolute", "prismatic", "cylindrical", "spherical", "planar", "pin_slot", "fixed")


@dataclass(frozen=True)
class Proposal:
    """A joint of two parts, two parts that are one body ("rigid"), or a part that stands still ("ground")."""

    name: str
    type: str
    parts: tuple[str, ...]
    reason: str
    confidence: float  # from 0 to 1
    ticked: bool = True
    point: Vec | None = None
    axis: Vec | None = None
    axis2: Vec | None = None  # of a pin in a slot
    faces: tuple[str, ...] = ()  # for each part, the sub-name of the face that it is tied to
    concentric: bool = True  # the two faces meet exactly, and are kept together when parts are edited

    @property
    def is_joint(self) -> bool:
        return self.type in JOINT_TYPES

    @property
    def types(self) -> tuple[str, ...]:
        """Those that it can be given."""
        if self.type == "ground":
            return ("ground",)
        return (*(kind for kind in JOINT_TYPES if kind != "pin_slot" or self.axis2), "rigid")

    def as_type(self, type: str) -> Proposal:
        if type not in self.types:
            raise InputError(f"The proposal '{self.name}' cannot be '{type}'. {suggest(type, self.types)}")
        return replace(self, type=type)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class FoundJoints:
    """The proposals for a design: the ground, then the joints outwards from it, then the rigid pairs."""

    proposals: tuple[Proposal, ...]
    loose: tuple[str, ...] = ()  # the parts for which nothing was found
    parts: tuple[str, ...] = ()  # all that were looked at

    def __iter__(self) -> Iterator[Proposal]:
        return iter(self.proposals)

    def __len__(self) -> int:
        return len(self.proposals)

    def __getitem__(self, name: str) -> Proposal:
        known = {proposal.name: proposal for proposal in self.proposals}
        if name not in known:
            raise InputError(f"There is no proposal '{name}'. {suggest(name, known)}")
        return known[name]

    @property
    def ticked(self) -> list[Proposal]:
        return [proposal for proposal in self if proposal.ticked]

    @property
    def joints(self) -> list[Proposal]:
        """The ticked proposals of joints."""
        return [proposal for proposal in self.ticked if proposal.is_joint]

    def tick(self, name: str, type: str | None = None) -> FoundJoints:
        """A copy in which that proposal is ticked, and has that type."""
        return self._with(replace(self[name].as_type(type or self[name].type), ticked=True))

    def untick(self, name: str) -> FoundJoints:
        return self._with(replace(self[name], ticked=False))

    def _with(self, changed: Proposal) -> FoundJoints:
        return replace(self, proposals=tuple(changed if p.name == changed.name else p for p in self))

    def to_json(self) -> dict[str, Any]:
        return {"proposals": [proposal.to_json() for proposal in self], "loose": list(self.loose)}

    def __str__(self) -> str:
        lines = [
            f"[{'x' if p.ticked else ' '}] {p.name}: {p.type}, {quoted(p.parts)}\n    {p.reason}"
            for p in self
        ] or ["No joints were found beyond those that the design has."]
        if self.loose:
            lines.append(f"Nothing holds {quoted(self.loose, most=30)}. Such parts stay where they are.")
        return "\n".join(lines)
