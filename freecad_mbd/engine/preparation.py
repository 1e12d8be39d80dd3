"""The steps between a user's Model and one that a System can lay out."""

from __future__ import annotations

from typing import NamedTuple

from ..elasticity.seating import Progress, with_reductions
from ..model import Model
from .flexible.division import divided
from .tool_paths import with_paths_solved


class Prepared(NamedTuple):
    reduced: Model  # the user's, with the reductions of its flexible bodies; a Result holds this one
    plain: Model  # of rigid bodies, joints and drives


def prepared(
    model: Model, end: float | None = None, progress: Progress = lambda *_: None, solves_paths: bool = True
) -> Prepared:
    """Paths that joints make become drives, up to `end`, and flexible bodies are divided at their seats."""

    def poll() -> None:
        progress(0.0, "")

    reduced = with_reductions(model, progress)
    return Prepared(reduced, divided(with_paths_solved(reduced, end, poll) if solves_paths else reduced))
