"""Warnings that code must recognise. To a user each is a plain string; code asks for its kind."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any, Self

from ..errors import InputError
from .parameters import Text


class WarningKind(StrEnum):
    """The values are stored in model and result files."""

    RADIUS_ASSUMED = auto()
    ON_STILL_PARTS = auto()
    NO_FRICTION_SURFACE = auto()
    FRICTION_OFF_CENTRE = auto()
    VELOCITY_DOES_NOT_FIT = auto()
    CAM_PULLS = auto()
    MESH_OPENS = auto()
    SINGULAR_EQUILIBRIUM = auto()
    SPEED_JUMP = auto()
    PITCH_RADIUS_ASSUMED = auto()
    TURNS_AGAINST_SOLIDS = auto()
    NO_SOLID = auto()
    CONTACTS_IN_DOUBT = auto()
    PASS_THROUGH = auto()
    LARGE_DEFLECTION = auto()
    YIELDS = auto()
    BUCKLES = auto()
    SHARP_CORNER = auto()


class Notice(str):
    """A warning of a known kind. Its text is the finding and then the remedy, each in whole sentences."""

    kind: WarningKind
    finding: str
    remedy: str

    def __new__(cls, kind: WarningKind, finding: str, remedy: str) -> Self:
        notice = super().__new__(cls, f"{finding} {remedy}")
        notice.kind, notice.finding, notice.remedy = kind, finding, remedy
        return notice

    def format(self, *args: object, **kwargs: object) -> Notice:
        """The same notice with the fields of its finding filled in."""
        return Notice(self.kind, self.finding.format(*args, **kwargs), self.remedy)

    def __getnewargs__(self) -> tuple[WarningKind, str, str]:  # type: ignore[override]
        return self.kind, self.finding, self.remedy


def kind_of(warning: str) -> WarningKind | None:
    return warning.kind if isinstance(warning, Notice) else None


@dataclass(frozen=True)
class WarningText(Text):
    """A warning. A file holds a plain one as a string, and a Notice as an object of its three parts."""

    def clean(self, value: Any) -> str:
        if not (isinstance(value, dict) and value.keys() == {"kind", "finding", "remedy"}):
            return super().clean(value)
        if value["kind"] not in list(WarningKind):
            raise InputError(f"has the unknown kind {value['kind']!r:.60}. Write the warning as plain text.")
        text = super().clean
        return Notice(WarningKind(value["kind"]), text(value["finding"]), text(value["remedy"]))

    def to_json(self, value: str) -> str | dict[str, str]:
        if not isinstance(value, Notice):
            return value
        return {"kind": value.kind.value, "finding": value.finding, "remedy": value.remedy}
