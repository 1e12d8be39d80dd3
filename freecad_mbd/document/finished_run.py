"""A run together with the parts that it moves, for the checks that go back to the solids."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import Cancelled, InputError, suggest
from ..model import Model
from ..model.parameters import GROUND
from ..results.result import Progress, Result
from .object_tree import is_object
from .parts import Member, Structure
from .study.result_storage import are_close, result_belongs_to, result_path
from .study.study_reader import Reading, read_study

_SAME_PLACE = 1e-7  # m; well above the rounding of a saved document, and below any real edit


class Checkpoint:
    """Reports the progress of a task each time it is called, and raises Cancelled if asked to stop."""

    def __init__(self, progress: Progress | None, text: str) -> None:
        self._progress, self._text, self._share = progress, text, 0.0

    def __call__(self, share: float | None = None) -> None:
        self._share = self._share if share is None else float(share)
        if self._progress and self._progress(self._share, self._text) is True:
            raise Cancelled(f"{self._text} was cancelled.")


@dataclass(frozen=True)
class Parts:
    """The parts of a reading by body, including those of the ground."""

    reading: Reading

    @cached_property
    def structure(self) -> Structure:
        return Structure(self.reading.assembly)

    @cached_property
    def _bodies(self) -> dict[str, str]:
        return {m.alias: name for name, members in self.reading.members.items() for m in members}

    def body_of(self, member: Member) -> str:
        return self._bodies.get(member.alias, GROUND)

    def of_body(self, body: str) -> list[Member]:
        return [member for member in self.structure.members.values() if self.body_of(member) == body]

    def named(self, part: Any) -> list[Member]:
        """The parts that an object, a label, an internal name or the name of a merged body refers to."""
        if isinstance(part, str):
            members = self.structure.members.values()
            known = {body: self.of_body(body) for body in self.reading.members}
            known |= {m.alias: [m] for m in members} | {m.name: [m] for m in members}
            if part not in known:
                raise InputError(f"There is no part '{part}'. {suggest(part, [m.name for m in members])}")
            return known[part]
        if not is_object(part):
            raise InputError(f"Give a part as its object or its label, not as {part!r:.60}.")
        if found := self.structure.members_of(part):
            return found
        raise InputError(
            f"'{part.Label}' is not a part of '{self.reading.assembly.Label}'. Choose one that is."
        )


def is_path(source: Any) -> bool:
    """Whether a source is a file's path. Raises InputError for a model file, which has no solids."""
    if not isinstance(source, str | os.PathLike):
        return False
    if os.fspath(source).lower().endswith(".json"):
        raise InputError(f"'{source}' is a model file, which has no solids. Give the .FCStd document.")
    return True


def reading_for(source: Any, model: Model | None, **choices: Any) -> Reading:
    """With the parts freed and fixed that are so in a model, which `load` may have been asked for."""
    reading = read_study(source, **choices)
    if not isinstance(model, Model):
        return reading
    parts, moving = Parts(reading), {body.alias for body in model.bodies}
    members = parts.structure.members.values()
    free = [member.name for member in parts.of_body(GROUND) if member.alias in moving]
    fix = [m.name for m in members if parts.body_of(m) == m.name and m.alias not in moving]
    is_of_design = all(body.alias for body in model.bodies)
    if not (is_of_design and (free or fix)):
        return reading
    return read_study(source, **choices, free=free or None, fix=fix or None)


def current_result(reading: Reading, model: Model) -> Result | None:
    """The study's stored result, if it was solved for this model."""
    path = result_path(reading.study)
    return Result.load(path) if path and result_belongs_to(reading.study, model) else None


def with_reductions_of(model: Model, result: Result) -> Model:
    """Its flexible bodies as a run has reduced them, if they are the same, so none is meshed again."""
    reduced = {name: own.part for name, own in result.flexible.items()}
    parts = [
        reduced[p.name] if not p.reduction and are_close(p, reduced.get(p.name)) else p
        for p in model.flexible
    ]
    return model.replace(flexible=parts) if parts else model


def require_result_of(reading: Reading, model: Model, result: Result) -> None:
    """Raises InputError unless the result has this model's bodies at their drawn positions."""
    if not isinstance(result, Result):
        raise InputError(f"A Result is needed, not {result!r:.60}. Get one from freecad_mbd.simulate.")
    if not len(result.time):
        raise InputError(f"The run has no samples. {result.message}")
    for body in model.bodies:
        drawn = np.linalg.solve(body.closing_transform, [*body.com, 1.0])[:3]
        placed = result.bodies.get(body.name)
        if body.name not in reading.members or placed is None or abs(placed.com - drawn).max() > _SAME_PLACE:
            raise InputError(
                f"The result is not of this design: '{body.name}' has been added, moved or changed. "
                "Run it again, or give the model that was solved as `model`."
            )


def failure_warnings(result: Result) -> list[str]:
    return [] if result.success else [f"The run failed after {result.time[-1]:.6g} s. {result.message}"]
