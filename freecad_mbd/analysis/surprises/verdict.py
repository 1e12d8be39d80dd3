"""Gathering the surprises of a run."""

from __future__ import annotations

from collections.abc import Iterable

from ...model import Model
from ...model.notices import Notice, WarningKind
from ...model.overrides import DEFAULT_RADIUS
from ...model.path_motors import with_path_motors
from ...results.result import Result
from .gravity import collapse, free_fall, gravity_along_hinges, missed
from .peaks import beyond_ratings, break_away, impacts, offset_drives, unfinished_paths
from .surprise import Surprise

_IN_VERDICT = {
    WarningKind.RADIUS_ASSUMED,
    WarningKind.ON_STILL_PARTS,
    WarningKind.NO_FRICTION_SURFACE,
    WarningKind.FRICTION_OFF_CENTRE,
    WarningKind.VELOCITY_DOES_NOT_FIT,
    WarningKind.CAM_PULLS,
    WarningKind.MESH_OPENS,
    WarningKind.SINGULAR_EQUILIBRIUM,
    WarningKind.PITCH_RADIUS_ASSUMED,
    WarningKind.TURNS_AGAINST_SOLIDS,
    WarningKind.NO_SOLID,
    WarningKind.PASS_THROUGH,
    WarningKind.CONTACTS_IN_DOUBT,
    WarningKind.LARGE_DEFLECTION,
    WarningKind.YIELDS,
    WarningKind.BUCKLES,
}


def find_surprises(model: Model, result: Result) -> list[Surprise]:
    if not len(result.time):
        return []
    unfinished, model = unfinished_paths(model, result), with_path_motors(model)
    found: list[Surprise | None] = [
        Surprise(check.finding, check.advice)
        for check in result.motors.values()
        if check.will_do is False or (check.will_do and check.is_cut_short)
    ]
    if any(model.gravity):
        found.append(gravity_along_hinges(model, result))
        if result.analysis == "dynamic":
            found.append(free_fall(model, result) or missed(model, result))
        if result.analysis != "kinematic":
            found.append(collapse(model, result))
    found += [
        unfinished,
        offset_drives(model, result.time),
        impacts(result),
        beyond_ratings(model, result),
    ]
    if result.analysis != "static":
        found.append(break_away(model, result))
    return [surprise for surprise in found if surprise] + _from_warnings(model, result.warnings)


def surprises_at_rest(model: Model, warnings: Iterable[str]) -> list[Surprise]:
    """Those of a model that is not run, but asked whether it holds."""
    found = gravity_along_hinges(model, None) if any(model.gravity) else None
    return ([found] if found else []) + _from_warnings(model, warnings)


def _from_warnings(model: Model, warnings: Iterable[str]) -> list[Surprise]:
    """The warnings that bear on the answer itself, and so stand in the verdict too."""
    frictions = (joint.friction for joint in model.joints if joint.friction)
    # The model keeps the warnings of its reading, also once its friction has been replaced.
    is_assumed = any(friction.static and friction.radius == DEFAULT_RADIUS for friction in frictions)
    kinds = _IN_VERDICT if is_assumed else _IN_VERDICT - {WarningKind.RADIUS_ASSUMED}
    notices = (warning for warning in warnings if isinstance(warning, Notice))
    return [Surprise(notice.finding, notice.remedy) for notice in notices if notice.kind in kinds]
