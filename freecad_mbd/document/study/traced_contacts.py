"""Profile contacts and higher pairs from picks. A study that is given one traces it again at each reading."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ...errors import InputError, prefixed
from ...model.contacts import Contact
from ...model.joints import Joint
from ...model.parameters import Direction
from ...spatial import Array, Vec
from ..measuring.outlines import CAM, POINT_ON_CURVE, PROFILE
from ..objects.curve_fields import traced_values
from ..parts import referred_to_by
from ..picks.selection import Picked, picked, resolved
from ..session import App
from .scene import DrawnScene
from .study_objects import is_study, scene_of
from .study_reader import Reading, read_study


def profiles_between(
    study: App.DocumentObject, name: str, first: Any, second: Any, **settings: Any
) -> Contact:
    """The contact between two parts' own outlines, to be given to `add`.

    A pick is a whole part, a sketch, or a pair such as (part, "Face3"). `settings` are friction,
    restitution and compliance; and `axis`, where the parts could meet in several planes.
    """
    return Contact.from_json(_values(study, name, PROFILE, (first, second), settings))


def cam_between(study: App.DocumentObject, name: str, cam: Any, follower: Any, **settings: Any) -> Joint:
    """The joint that keeps a follower on a cam's outline, to be given to `add`.

    A vertex of the follower is a knife edge, and a round face or part is a roller. `settings` are the Cam's.
    """
    return Joint.from_json(_values(study, name, CAM, (cam, follower), settings))


def point_on_curve_between(
    study: App.DocumentObject, name: str, curve: Any, point: Array, **settings: Any
) -> Joint:
    """The joint that keeps a vertex, or the centre of something round, on a sketch or on edges."""
    return Joint.from_json(_values(study, name, POINT_ON_CURVE, (curve, point), settings))


def _values(
    study: App.DocumentObject, name: str, kind: str, given: tuple[Any, Any], settings: Mapping[str, Any]
) -> dict[str, Any]:
    title = (Contact if kind == PROFILE else Joint).title_of(name)
    if not is_study(study):
        raise InputError(f"{title}: the first argument is not a study. Make one with create_study.")
    scene, settings = scene_of(study), dict(settings)
    with prefixed(f"{title}:"), referred_to_by("the pick"):
        objects = (scene.object_named(item, True) if isinstance(item, str) else item for item in given)
        first, second = (picked(scene.structure, item) for item in objects)
        tracing = scene.trace(kind, (first, second), _likely(scene, kind, (first, second), settings))
    body, other = tracing.bodies
    bodies: dict[str, Any] = {"body": body, "other": other} if kind == PROFILE else {"bodies": (body, other)}
    return {"type": kind, **bodies, **traced_values(tracing), **settings, "name": name}


def _likely(
    scene: DrawnScene, kind: str, picks: tuple[Picked, Picked], settings: dict[str, Any]
) -> list[Vec]:
    """The normal that is asked for, which is taken out of the settings; or else the parts' hinges' axes."""
    if kind == POINT_ON_CURVE:
        return []
    if (normal := settings.pop("axis", None)) is not None:
        with prefixed("axis"):
            return [Direction().clean(normal)]
    with suppress(InputError):  # a study with an error can still be added to
        return hinge_axes(read_study(scene.study), scene, picks)
    return []


def hinge_axes(reading: Reading, scene: DrawnScene, picks: tuple[Picked, Picked]) -> list[Vec]:
    parts = {member.obj for pick in picks if (member := resolved(scene.structure, pick)[0].member)}
    bodies = {name for name, members in reading.members.items() if any(m.obj in parts for m in members)}
    hinges = (joint for joint in reading.model.joints if joint.type in ("revolute", "planar"))
    return [joint.axis for joint in hinges if bodies.intersection(joint.bodies)]  # type: ignore[attr-defined]
