"""The result that is kept in a study, and whether the design still matches it."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ...errors import InputError
from ...files import PathLike
from ...model import Curve, Flexible, Model, Shape
from ...model.bodies import Move
from ...model.drawn_solid import DrawnSolid
from ...model.model_file import model_from_json, model_to_json
from ...model.parameters import Direction, Kind, Record, Several, parameters
from ...model.shape_measures import are_same_solid
from ...spatial import Transform
from ..objects.properties import add_property, included_file, remove_properties
from ..objects.proxy import writing
from ..session import App

if TYPE_CHECKING:
    from ...results.result import Result

# Raise this in a release that gives other results for the same model. Format 1 noted none.
SOLVER_EDITION = 2

_FILE, _MODEL, _POSES, _EDITION = "ResultFile", "ResultModel", "ResultPoses", "ResultEdition"
_PROPERTIES = {
    _FILE: ("App::PropertyFileIncluded", "The stored result."),
    _MODEL: ("App::PropertyString", "The model that the stored result belongs to."),
    _POSES: ("App::PropertyString", "Where the parts were drawn when the stored result was solved."),
    _EDITION: ("App::PropertyInteger", "The edition of the solver that gave the result; 0 if unknown."),
}
_NO_EFFECT_ON_RESULTS = ("name", "warnings")
_GEOMETRIC_NOISE = 1e-11  # m or rad
_SAVED_PRECISION = 1e-9  # relative; saving a document rounds its numbers by less


def solved_model(result: Result | PathLike) -> Model | None:
    """What a Result, or the file that it was saved to, was solved for; None if it does not say."""
    from ...results.result import Result

    if isinstance(result, str | os.PathLike):
        try:
            result = Result.load(result)
        except InputError:
            return None
    if not isinstance(result, Result):
        raise InputError(f"A Result or its file is needed, not {result!r:.60}. Get one from simulate.")
    return result.model


def write_result(
    study: App.DocumentObject,
    result: Result | PathLike,
    model: Model | None,
    poses: Mapping[str, Transform] | None = None,
    edition: int = SOLVER_EDITION,
) -> None:
    """`poses` are the parts' world frames by alias, with which the motion plays after they have moved."""
    model = model and model.replace(flexible=[part.as_drawn() for part in model.flexible])
    try:
        fingerprint = json.dumps(model_to_json(model), separators=(",", ":")) if model else ""
    except InputError:  # it has a Python function, so it is not what any study gives
        fingerprint = ""
    with tempfile.TemporaryDirectory() as folder, writing():
        draft = Path(folder) / "result.npz"
        if isinstance(result, str | os.PathLike):
            try:
                shutil.copyfile(result, draft)
            except OSError as error:
                raise InputError(f"Cannot read '{result}': {error.strerror}. Check the path.") from None
        else:
            result.save(draft)
        for name, (property_type, help) in _PROPERTIES.items():
            add_property(study, property_type, name, "Result", help, hidden=True)
        setattr(study, _FILE, (str(draft), f"{study.Name}.npz"))
        setattr(study, _MODEL, fingerprint)
        setattr(study, _EDITION, edition)
        setattr(study, _POSES, json.dumps({alias: pose.tolist() for alias, pose in (poses or {}).items()}))


def remove_result(study: App.DocumentObject) -> None:
    remove_properties(study, _PROPERTIES)


def result_path(study: App.DocumentObject) -> Path | None:
    return included_file(study, _FILE)


def result_model(study: App.DocumentObject) -> Model | None:
    """The model that the stored result was solved for."""
    try:
        return model_from_json(json.loads(getattr(study, _MODEL, "")))
    except (ValueError, RecursionError):
        return None


def result_poses(study: App.DocumentObject) -> dict[str, Transform]:
    """The poses that were stored with the result, if any."""
    try:
        poses = json.loads(getattr(study, _POSES, "{}"))
        return {alias: np.array(pose, dtype=float).reshape(4, 4) for alias, pose in poses.items()}
    except (ValueError, TypeError, AttributeError, RecursionError):
        return {}


def is_from_other_solver(study: App.DocumentObject) -> bool:
    return getattr(study, _EDITION, 0) != SOLVER_EDITION


def result_belongs_to(study: App.DocumentObject, model: Model) -> bool:
    stored = result_model(study)
    return stored is not None and not is_from_other_solver(study) and are_equivalent(stored, model)


def are_equivalent(stored: Model, model: Model) -> bool:
    """Whether two models give the same results. Saving rounds numbers, so a hash would not do."""
    names = (name for name in parameters(Model) if name not in _NO_EFFECT_ON_RESULTS)
    return all(are_close(getattr(stored, name), getattr(model, name)) for name in names)


def are_close(a: Any, b: Any, noise: float = 0.0) -> bool:
    if isinstance(a, Move) or isinstance(b, Move):  # the axis of a tiny turn is itself mostly noise
        return bool(abs((a or Move()).transform - (b or Move()).transform).max() <= _GEOMETRIC_NOISE)
    if isinstance(a, Shape) and isinstance(b, Shape):
        return are_same_solid(a, b)
    if isinstance(a, Curve) and isinstance(b, Curve):  # one may remember its pick
        return are_close(a.edges, b.edges)
    if isinstance(a, DrawnSolid) and isinstance(b, DrawnSolid):
        return a.has_shape_of(b)
    if isinstance(a, Flexible) and isinstance(b, Flexible):
        a, b = (p.replace(seats=sorted(p.seats, key=lambda s: s.of)) for p in (a.as_drawn(), b.as_drawn()))
    if isinstance(a, Record):
        return type(a) is type(b) and all(
            are_close(getattr(a, field.name), getattr(b, field.name), _noise(field.metadata["kind"]))
            for field in fields(a)
        )
    if _is_numeric(a) and _is_numeric(b):
        first, second = np.array(a), np.array(b)
        return (
            first.shape == second.shape
            and abs(first - second).max() <= _SAVED_PRECISION * abs(first).max() + noise
        )
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(are_close, a, b))
    return bool(a == b)


def _noise(kind: Kind) -> float:
    """The absolute tolerance of a parameter: lengths and angles that should be zero carry round-off."""
    kind = kind.kind if isinstance(kind, Several) else kind
    is_geometric = isinstance(kind, Direction) or getattr(kind, "unit", "") in ("m", "rad", "rad or m")
    return _GEOMETRIC_NOISE if is_geometric else 0.0


def _is_numeric(value: Any) -> bool:
    return isinstance(value, float) or (isinstance(value, tuple) and bool(value) and _is_numeric(value[0]))
