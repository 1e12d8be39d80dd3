"""Writing values of a model's parameters into the study that the model was read from."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any

from ...errors import InputError
from ...model import Model, Worm
from ...model.forces import ZEROS
from ...model.joints import Joint
from ...model.parameters import Record, parameters
from ...sweeps.parameter_paths import LENGTH, MASS_FACTOR, POSITION, Place, locate, with_values
from ..objects.catalogue import marker_of, type_of
from ..objects.fields import Context
from ..objects.proxy import writing
from ..objects.settings import JOINT_SETTINGS
from ..session import App
from ..study import create_study, set_body, set_joint, set_study
from ..study.scene import DrawnScene
from ..study.study_reader import Reading, read_study
from ..study.transmission_settings import transmission_keys

_APPLIED = {"rel_tol": 1e-8, "abs_tol": 1e-11}  # the round-off of a value that is written and read back


def write_parameters(document: App.Document, reading: Reading, values: Mapping[str, float]) -> None:
    """Set model paths such as `rod.mass`. An assembly that has no study gets one."""
    study = reading.study or create_study(document, reading.assembly)
    places = {locate(reading.model, path): value for path, value in values.items()}
    for path, place in zip(values, places, strict=False):
        check_applicable(document, reading, path, place)
    posed = with_values(reading.model, {p: v for p, v in places.items() if _is_pose(p)})
    _move_parts(reading, posed)
    for old, new in zip(reading.model.forces, posed.forces, strict=True):  # each keeps its zero, as in a run
        _write(study, reading, "forces", new, _changes(old, new, [key for key in ZEROS if hasattr(new, key)]))
    reading = read_study(study)
    settings = {path: value for path, value in values.items() if not _is_pose(locate(reading.model, path))}
    places = {locate(reading.model, path): value for path, value in settings.items()}
    model = with_values(reading.model, places)
    for group, name in dict.fromkeys((place.group, place.element) for place in places):
        if not group:
            set_study(study, **_changes(reading.model, model, [p.keys[0] for p in places if not p.group]))
            continue
        old, new = (next(e for e in getattr(m, group) if e.name == name) for m in (reading.model, model))
        _write(study, reading, group, new, _changes(old, new, parameters(type(new))))
    document.recompute()
    _verify(read_study(study).model, settings)


def _is_pose(place: Place) -> bool:
    return place.group == "joints" and place.keys[0] == POSITION


def check_applicable(document: App.Document, reading: Reading, path: str, place: Place) -> None:
    """Refuse a path of the model that no setting of a study stands for."""
    if place.group == "collisions" and not any(
        c.alias for c in reading.model.collisions if c.name == place.element
    ):
        raise InputError(
            f"'{path}' belongs to --collide and not to the study, so it cannot be applied. Add the collision "
            "to the study first."
        )
    is_drawn = place.group == "bodies" and place.keys[0] == LENGTH
    if place.group == "joints":
        joint = reading.model.joint(place.element)
        is_setting = place.keys[0] in (*_setting_keys(joint), POSITION)
        is_drawn = not is_setting and not marker_of(document.getObject(joint.alias))
    if is_drawn:
        raise InputError(
            f"'{path}' follows from the shapes of the parts, so it cannot be applied. Enter the value in the "
            "design, or vary the dimension that gives it, such as a cell of a spreadsheet."
        )


def _setting_keys(joint: Joint) -> list[str]:
    """A belt's radius changes its ratio in a model, but not in a study."""
    own = [key for key in transmission_keys(joint) if key != "radius" or isinstance(joint, Worm)]
    return [*JOINT_SETTINGS, *own]


def _move_parts(reading: Reading, model: Model) -> None:
    """Put the parts where a model has them at time zero."""
    for body in model.bodies:
        for member in reading.members[body.name] if body.closing_move else ():
            member.place(body.closing_transform @ member.frame)


def _changes(old: Record, new: Record, keys: Iterable[str]) -> dict[str, Any]:
    return {key: getattr(new, key) for key in keys if getattr(new, key) != getattr(old, key)}


def _write(
    study: App.DocumentObject, reading: Reading, group: str, element: Any, changes: dict[str, Any]
) -> None:
    obj = study.Document.getObject(element.alias)
    if not changes:
        return
    if group == "bodies":
        if "mass" in changes:  # a study would scale the inertia with it, which the runs did not
            changes |= {"inertia": element.inertia, "density": None, "massless": False}
        set_body(study, element.name, **changes)
        return
    if group == "joints" and (keys := changes.keys() & _setting_keys(element)):
        set_joint(study, obj, **{key: changes.pop(key) for key in keys})
    if changes:
        with writing():
            type_of(obj).fields.write_values(obj, changes, Context(DrawnScene(study, reading.assembly)))


def _verify(model: Model, values: Mapping[str, float]) -> None:
    for path, value in values.items():
        place = locate(model, path)
        if place.keys[0] != MASS_FACTOR and not math.isclose(place.value, value, **_APPLIED):
            raise InputError(
                f"'{path}' cannot be applied: an expression or another setting of the study keeps it at "
                f"{place.value:g}. Remove that, or vary what it follows."
            )
