"""What a document holds for showing the working: the choices for its equations, and its parts' shapes."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from .loading import Reading
from .meshes import design_meshes

if TYPE_CHECKING:
    from ..reporting import Design


def equation_choices(study: Any) -> dict[str, Any]:
    """The keywords for `equations` that a study has saved."""
    return {}


def design_for_report(reading: Reading) -> Design:
    from ..reporting import Design

    study = reading.study
    document = getattr(reading.assembly, "Document", reading.assembly)
    origin = ", ".join(filter(None, [Path(document.FileName).name, study and study.Label]))
    return Design(origin, getattr(study, "Description", ""), design_meshes(reading), equation_choices(study))
