"""The entries of the lists in a Mobility."""

from __future__ import annotations

from dataclasses import dataclass


class Entry:
    """Answers to `entry["name"]`, as its JSON does, as well as to `entry.name`."""

    def __getitem__(self, key: str) -> object:
        return vars(self)[key]


@dataclass(frozen=True)
class JointEntry(Entry):
    name: str
    type: str
    dof: int


@dataclass(frozen=True)
class BodyEntry(Entry):
    name: str
    mass: float


@dataclass(frozen=True)
class ConstraintEntry(Entry):
    """A drawn constraint, the freedoms that it leaves by itself, and the joint that it became part of."""

    name: str
    kind: str
    dof: int
    joint: str


@dataclass(frozen=True)
class Freedom(Entry):
    """One way to move."""

    parts: list[str]
    joint: str | None  # whose motion stands for it; None for an idle spin or a floating group
    coordinate: str | None  # the freedom of that joint that a drive could take; None if it is a ball's
    idle: bool


@dataclass(frozen=True)
class Change(Entry):
    """A looser type for a joint."""

    joint: str
    type: str | None  # None to remove the joint
    axis: list[float] | None
    axis2: list[float] | None
