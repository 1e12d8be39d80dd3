"""Changing one thing about a joint, wherever in the study that is set: its drives, stops or friction."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ...errors import InputError, prefixed, suggest
from ...model import Drive, Friction, Limits, Model, Table
from ...model.joints import Joint
from ...model.overrides import split_freedom
from ...model.parameters import Nested, as_tuple
from ...units.formatting import CAD_UNITS
from ..objects import links
from ..objects.catalogue import JOINT_SETTINGS_TYPE, active_children, marker_of, type_of
from ..objects.fields import Context
from ..objects.purposes import keep_label
from ..objects.settings import MEASURES
from ..session import App
from .joint_settings import NO_STOPS, one_or_several
from .settings_objects import first_in_use, writing_settings
from .study_objects import editing, require_study, scene_of
from .study_reader import Reading, read_study

_RECORDS = {"drive": Drive, "limits": Limits, "friction": Friction}


class JointSources:
    """The objects that give one of the model's joints its settings."""

    def __init__(self, reading: Reading, name: str) -> None:
        self.study, self.joint = reading.study, reading.model.joint(name)
        aliases = (alias for alias, joint in reading.joint_names.items() if joint == self.joint.name)
        found = filter(None, map(self.study.Document.getObject, aliases))
        # Several constraints can make one joint. The study's own joint comes before those that it replaces.
        self.objects = sorted(found, key=lambda obj: obj.Name != self.joint.alias)
        self._context = Context(scene_of(self.study), joint=self.joint)

    def holders(self, key: str) -> list[App.DocumentObject]:
        """Those that give a setting, with the one that prevails first."""
        settings = [
            obj
            for obj in active_children(self.study, JOINT_SETTINGS_TYPE)
            if set(links.remaining(obj, "Joints")).intersection(self.objects)
        ]
        settings.sort(key=lambda obj: len(obj.Joints))
        return [obj for obj in (*settings, *filter(marker_of, self.objects)) if self._stored(obj, key)]

    def given(self, key: str) -> Any:
        """As the study has it, without the sizes that are measured. None if it has none."""
        return next((self._stored(obj, key) for obj in self.holders(key)), None)

    def _stored(self, obj: App.DocumentObject, key: str) -> Any:
        return type_of(obj).fields.read_values(obj, self._context, [key]).get(key)

    def _is_shared(self, obj: App.DocumentObject) -> bool:
        return not set(self.objects).issuperset(links.remaining(obj, "Joints"))

    def write(self, key: str, value: Any) -> None:
        """Make this the joint's only value of a setting. Joints that shared one with it keep theirs."""
        holders = self.holders(key)
        flags = [m.flag for m in MEASURES.values() if key == "friction"]
        kept = {flag: getattr(holders[0], flag, True) if holders and value else True for flag in flags}
        own = [self._split_off(obj) if self._is_shared(obj) else obj for obj in holders]
        for index, obj in enumerate(own or [None] * bool(value)):
            targets = [] if obj and marker_of(obj) != JOINT_SETTINGS_TYPE else self.objects[:1]
            writing = (
                writing_settings(self.study, obj, JOINT_SETTINGS_TYPE, targets) if targets else editing(obj)
            )
            with writing as written:
                type_of(written).fields.write_values(written, {key: None if index else value}, self._context)
                for flag, is_measured in kept.items():
                    setattr(written, flag, is_measured or bool(index))
            first_in_use([written], removes_empty=bool(targets))

    def _split_off(self, shared: App.DocumentObject) -> App.DocumentObject:
        """Take the joint out of settings that serve others too, and give it a copy of them."""
        fields, targets = type_of(shared).fields, links.remaining(shared, "Joints")
        values = fields.read_values(shared, self._context)
        values = {key: value for key, value in values.items() if self.holders(key)[:1] == [shared]}
        with writing_settings(self.study, None, JOINT_SETTINGS_TYPE, self.objects[:1]) as copy:
            fields.write_values(copy, values, self._context)
            for measure in MEASURES.values() if "friction" in values else ():
                setattr(copy, measure.flag, getattr(shared, measure.flag))
        with editing(shared):
            links.set_links(shared, "Joints", [obj for obj in targets if obj not in self.objects])
            keep_label(shared)
        return copy


def edit_joint(study: App.DocumentObject, joint: str, **settings: Any) -> None:
    """Change the `drive`, the `limits` or the `friction` of `joint` or `joint.freedom`. None takes one away.

    The joint's other freedoms keep theirs, and so do the joints that shared a setting with it.
    """
    reading = read_study(require_study(study))
    name, freedom = split_freedom(reading.model, getattr(joint, "Label", joint))
    sources, values = JointSources(reading, name), {}
    old = sources.joint
    for key, given in settings.items():
        if key not in _RECORDS:
            raise InputError(f"edit_joint has no setting '{key}'. {suggest(key, _RECORDS)}")
        with prefixed(f"Joint '{name}': {key}"):
            value: Any = None if given is None else Nested(_RECORDS[key]).clean(given)
        if key == "friction" and value and not old.rubs:
            raise old.error("no surfaces rub in it, so it takes no friction.")
        if key == "drive":
            value = _checked_drives(sources, old.with_drive(old.freedom_named(freedom, key), value))
        elif key == "limits":
            value = _with_limits(sources, old.freedom_named(freedom, "limit"), value)
        values[key] = value
    for key, value in values.items():
        sources.write(key, value)


def _checked_drives(sources: JointSources, new: Joint) -> Any:
    if sources.joint.drives and not new.drives and not sources.holders("drive"):
        raise new.error(
            "the assembly's simulation drives it. Delete that, or clear the study's ImportMotions."
        )
    return new.drive


def _with_limits(sources: JointSources, freedom: str, limits: Limits | None) -> Any:
    """Limits with neither end are how a study takes away those of the assembly."""
    joint = sources.joint
    stored = {own.freedom or freedom: own for own in as_tuple(sources.given("limits"))}
    is_endless = limits is None or (limits.min is None and limits.max is None)
    if is_endless and limits and (limits.effort or limits.velocity):
        limits = limits.replace(min=NO_STOPS[0], max=NO_STOPS[1])
    elif is_endless:
        limits = Limits() if freedom in joint.stops or freedom in stored else None
    stored[freedom] = limits and limits.replace(freedom=freedom if len(joint.coordinates) > 1 else None)
    return one_or_several([own for own in stored.values() if own])


def _changed_joints(reading: Reading, model: Model) -> Iterator[tuple[JointSources, Any]]:
    for old, new in zip(reading.model.joints, model.joints, strict=True):
        if type(new) is type(old) and new.drives != old.drives:
            sources = JointSources(reading, old.name)
            yield sources, _checked_drives(sources, new)


def _store_drives(reading: Reading, model: Model) -> None:
    for sources, drive in list(_changed_joints(reading, model)):
        sources.write("drive", drive)


def lock_joints(
    study: App.DocumentObject,
    lock: str | list[str] = "others",
    *,
    at: Mapping[str, float | str] | None = None,
) -> None:
    """Hold a list of joints still, or with "others" all that nothing drives, as `lock` of `load` does.

    They are held as drawn, unless `at` gives the positions of locked joints. Others in it are passed over.
    """
    from ...analysis.locking import with_locks
    from ...analysis.posing.keys import with_locks_at

    reading = read_study(require_study(study))
    locked = with_locks(reading.model, lock)
    for old, new in zip(reading.model.joints, locked.joints, strict=True):
        if type(new) is not type(old) and lock != "others":
            raise old.error("it turns like a ball, which no drive can hold. Replace it by a fixed joint.")
    _store_drives(reading, locked if at is None else with_locks_at(locked, at))


def _with_readable_keys(joint: Joint) -> Joint:
    """Its keys in degrees or millimetres, since people read and edit a study's tables."""
    for freedom, drive in joint.drives.items():
        law = drive.position
        if isinstance(law, Table) and law.is_keyed and not law.y_unit:
            unit, factor = CAD_UNITS.of(joint.coordinates[freedom])
            law = law.replace(y=tuple(factor * y for y in law.y), y_unit=unit)
            joint = joint.with_drive(freedom, drive.replace(position=law))
    return joint


def set_keys(
    study: App.DocumentObject, keys: Mapping[float, Mapping[str, float | str]], *, blend: bool = False
) -> None:
    """Drive the joints through poses, given as {time: {joint: position}}, as `key_poses` does."""
    from ...analysis.posing import key_poses

    reading = read_study(require_study(study))
    keyed = key_poses(reading.model, keys, blend=blend)
    _store_drives(reading, keyed.replace(joints=list(map(_with_readable_keys, keyed.joints))))
    if keyed.end_time != reading.model.end_time:
        with editing(study):
            type_of(study).fields.write_values(study, {"end_time": keyed.end_time}, Context())
