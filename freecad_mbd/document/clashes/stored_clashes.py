"""A study's clash check: its settings, and what it found in the run that it was made for."""

from __future__ import annotations

import hashlib
import json
from typing import TYPE_CHECKING

import numpy as np

from ...errors import InputError
from .. import object_tree
from ..geometry.brep import local_shape
from ..objects.catalogue import active_children, type_of
from ..objects.clash_settings import CLASH_CHECK, ClashCheck
from ..objects.fields import Context
from ..objects.properties import add_property
from ..objects.proxy import new_object, restore_object, writing
from ..parts import Structure
from ..session import App
from ..study.study_objects import scene_of
from .clash_report import ClashReport

if TYPE_CHECKING:
    from ...results.result import Result

_FINDINGS = "Findings"


def check_of(study: App.DocumentObject) -> App.DocumentObject | None:
    """The study's clash check, or None."""
    return next(iter(active_children(study, CLASH_CHECK)), None)


def saved_settings(study: App.DocumentObject) -> ClashCheck:
    if (obj := check_of(study)) is None:
        return ClashCheck()
    try:
        return type_of(obj).fields.read(obj, Context(scene_of(study)))
    except InputError as error:
        raise InputError(f"'{obj.Label}' of the study {str(error).rstrip('.')}, or delete it.") from None


def store(study: App.DocumentObject, settings: ClashCheck, report: ClashReport, result: Result) -> None:
    scene = scene_of(study)
    if (obj := check_of(study)) is None:
        obj = new_object(study.Document, CLASH_CHECK, "Clash Check")
        study.addObject(obj)
    restore_object(obj)
    findings = {"run": _digest(result), "design": _design(scene.structure), "report": report.to_json()}
    with writing():
        type_of(obj).fields.write(obj, settings, Context(scene))
        add_property(obj, "App::PropertyString", _FINDINGS, "Result", "What was found.", hidden=True)
        setattr(obj, _FINDINGS, json.dumps(findings | {"settings": settings.to_json()}))
    obj.purgeTouched()  # there is nothing to recompute
    study.purgeTouched()


def saved_report(study: App.DocumentObject, result: Result) -> ClashReport | None:
    """What was found, unless the run, a part or a setting has changed since."""
    try:
        findings = json.loads(getattr(check_of(study), _FINDINGS, ""))
        if findings["run"] != _digest(result):
            return None
        then, now = ClashCheck.from_json(findings["settings"]), saved_settings(study)
        design = _design(scene_of(study).structure)
        is_current = (
            (then.clearance, then.ignore) == (now.clearance, now.ignore)
            and np.isclose(then.tolerance or 0.0, now.tolerance or 0.0, atol=0)
            and design.keys() == findings["design"].keys()
            and all(np.allclose(design[name], findings["design"][name], 1e-6, 1e-9) for name in design)
        )
        return ClashReport.from_json(findings["report"]) if is_current else None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None


def _digest(result: Result) -> str:
    digest = hashlib.sha256(result.time.tobytes())
    for placed in result.bodies.values():
        digest.update(result.table[:, placed.column :][:, :14].tobytes())
    return digest.hexdigest()


def _design(structure: Structure) -> dict[str, list[float]]:
    """Numbers that change with each part's shape and place. Fixed parts leave no mark in a run."""
    marks: dict[str, list[float]] = {}
    for member in structure.members.values():
        marks[member.name] = []
        for piece, frame in object_tree.leaves(member.obj, member.frame):
            if object_tree.has_shape(piece):
                corners = np.array([tuple(v.Point) for v in local_shape(piece).Vertexes]).reshape(-1, 3)
                marks[member.name] += np.append(frame[:3], ((corners + 1) ** 2).sum(axis=0)).tolist()
    return marks
