"""The plans of sweeps, optimisations and syntheses, as objects of a study."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...errors import InputError, quoted, suggest
from ...sweeps.plans import Plan, SweepPlan
from ...sweeps.variations import varied_texts
from ..messages import described, retitled
from ..objects.catalogue import children, marker_of, type_of
from ..objects.experiment_settings import OPTIMISATION, RECORDS, SWEEP, SYNTHESIS
from ..objects.fields import Context
from ..objects.properties import add_property, remove_properties
from ..objects.proxy import new_object, restore_object, writing
from ..session import App
from ..study.study_objects import require_study, studies
from .sketched_path import PathSource, is_points, path_points, path_sources

_SKETCH = "PathSource"


def add_sweep(
    study: App.DocumentObject, vary: Any, measures: Any = (), *, label: str = "", **settings: Any
) -> App.DocumentObject:
    """Save a sweep in a study, and return its object. `settings` are curves, samples and seed."""
    return _add(study, SWEEP, label, {"vary": vary, "measures": measures, **settings})


def add_optimisation(
    study: App.DocumentObject, vary: Any, objective: str, *, label: str = "", **settings: Any
) -> App.DocumentObject:
    """Save an optimisation. `settings` are goal, constraints, search, most_runs and seed."""
    return _add(study, OPTIMISATION, label, {"vary": vary, "objective": objective, **settings})


def add_synthesis(
    study: App.DocumentObject, probe: str, path: Any, vary: Any = (), *, label: str = "", **settings: Any
) -> App.DocumentObject:
    """Save a synthesis. `settings` are driver, timed, search, most_runs and seed.

    `path` is a list of points, or else a sketch or some edges, which the synthesis then keeps following.
    """
    return _add(study, SYNTHESIS, label, {"probe": probe, "path": path, "vary": vary, **settings})


def change_experiment(obj: App.DocumentObject, **settings: Any) -> None:
    """Change any of the settings that an experiment was made with."""
    kind = type_of(require_experiment(obj))
    restore_object(obj)
    old = kind.fields.read_values(obj, Context(), kind.fields.fields.keys() - settings.keys())
    _write(obj, *_plan(obj.Document, kind.marker, old | settings), keeps_sketch="path" not in settings)


def plan_of(obj: App.DocumentObject) -> Plan:
    """What an experiment is to do. The points of a sketched path are taken afresh."""
    fields = type_of(require_experiment(obj)).fields
    with retitled(f"{fields.record.title_of('')}: ", f"'{obj.Label}' of the study: "):
        values = fields.read_values(obj, Context())
        if hasattr(obj, _SKETCH):
            if not sketch_of(obj):
                raise InputError(f"its path was deleted. Choose another in its property {_SKETCH}.")
            values["path"] = path_points(sketch_of(obj))
        return fields.record(**values)


def sketch_of(obj: App.DocumentObject) -> list[PathSource]:
    return [(home, [name for name in names if name]) for home, names in getattr(obj, _SKETCH, ())]


def experiments(study: App.DocumentObject) -> list[App.DocumentObject]:
    """The sweeps, optimisations and syntheses of a study."""
    return [obj for obj in children(study) if marker_of(obj) in RECORDS]


def study_of(obj: App.DocumentObject) -> App.DocumentObject:
    for study in studies(require_experiment(obj).Document):
        if obj in children(study):
            return study
    raise InputError(f"'{obj.Label}' is in no study. Drag it into one.")


def find_experiment(study: App.DocumentObject, name: str | None, record: type[Plan]) -> App.DocumentObject:
    """The one with that label, or else the study's only one of its kind."""
    found = [obj for obj in experiments(study) if RECORDS[marker_of(obj)] is record]
    known = {obj.Name: obj for obj in found} | {obj.Label: obj for obj in found}
    active = [obj for obj in found if not obj.Suppressed]
    if name in known:
        return known[name]
    if name:
        raise InputError(f"The study has no {record.noun} '{name}'. {suggest(name, known)}")
    if len(active) > 1:
        raise InputError(f"Say which {record.noun} is meant: {quoted(obj.Label for obj in active)}.")
    if not active:
        raise InputError(f"No {record.noun} is saved in the study. Say what varies.")
    return active[0]


def require_experiment(obj: App.DocumentObject) -> App.DocumentObject:
    if marker_of(obj) not in RECORDS:
        raise InputError(f"{described(obj)} is not a sweep, an optimisation or a synthesis of a study.")
    return obj


def _plan(document: App.Document, marker: str, given: Mapping[str, Any]) -> tuple[Plan, list[PathSource]]:
    """The plan, and what its path was taken from."""
    record: Any = RECORDS[marker]
    values = dict(given, vary=varied_texts(given["vary"], pairs_are_bounds=record is not SweepPlan))
    for key in ("measures", "curves", "constraints"):
        if isinstance(values.get(key), str):
            values[key] = [values[key]]
    sketch = []
    if "path" in values and not is_points(values["path"]):
        sketch = path_sources(document, values["path"])
        if strangers := [obj.Label for obj, _ in sketch if obj.Document != document]:
            raise InputError(f"The path {quoted(strangers)} is in another document. Link it into this one.")
        values["path"] = path_points(sketch)
    return Plan.from_json({**values, "type": record.type}), sketch


def _add(study: App.DocumentObject, marker: str, label: str, values: Mapping[str, Any]) -> App.DocumentObject:
    plan, sketch = _plan(require_study(study).Document, marker, values)
    obj = new_object(study.Document, marker, label)
    _write(obj, plan, sketch)
    study.addObject(obj)
    return obj


def _write(obj: App.DocumentObject, plan: Plan, sketch: list[PathSource], keeps_sketch: bool = False) -> None:
    with writing():
        type_of(obj).fields.write(obj, plan, Context())
        if sketch:
            help = "The sketch or the edges that the path is taken from."
            add_property(obj, "App::PropertyLinkSubListHidden", _SKETCH, SYNTHESIS, help)
            setattr(obj, _SKETCH, [(home, names or [""]) for home, names in sketch])
        elif not keeps_sketch:
            remove_properties(obj, [_SKETCH])
