"""The panels of a study's settings for the design's own parts and joints."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any, ClassVar

import FreeCAD
from PySide import QtWidgets

from ...document.load_faces.material import elasticity_of
from ...document.objects import links
from ...document.objects.catalogue import BODY_SETTINGS, JOINT_SETTINGS_TYPE, marker_of, type_of
from ...document.objects.composites import SlotsField
from ...document.objects.fields import Context
from ...document.objects.purposes import PURPOSES, keys_of, purpose_of_key, purposes_of
from ...document.objects.settings import (
    FLEXIBLE_SETTINGS,
    JOINT_SETTINGS,
    MEASURES,
    TRANSMISSION_SETTINGS,
    BodySettings,
)
from ...document.picks.selection import Selected
from ...document.study.settings_objects import settings_object
from ...document.study.transmission_settings import transmission_keys, with_settings
from ...errors import InputError, quoted
from ...model import Worm
from ...model.couplings import Transmission
from ...model.joints import Joint
from ...model.parameters import GROUND, parameters
from ...spatial import Array
from .. import markers
from ..services import macro_recording
from ..services.appearance import icon_of, icon_of_settings
from ..services.design_context import DesignContext
from ..services.field_labels import words
from ..services.field_values import (
    Values,
    copied,
    default_value,
    resolved_values,
    stored_values,
    tensor_in_world,
)
from ..services.user_units import in_user_units
from ..widgets.controls import Label, Rows, shrinkable
from .edit_panel import EditPanel, FieldRef
from .flexible_rows import flexible_rows
from .initial_values import first_value
from .mass_rows import mass_rows
from .pick_rows import target_rows
from .rows import record_rows

translate = FreeCAD.Qt.translate


COMMON_OF_BODIES = ("mass", "density", "massless", "support", "flexible")
VELOCITIES_OF_BODIES = ("velocity", "angular_velocity", "support")
TRANSMISSION = "transmission"  # in place of the name of a setting: those that the chosen joints have
# What a setting starts with if the joint has it at its default.
_FIRST_SETTINGS = {"efficiency": 0.9, "backlash": 1e-4, "pretension": 100.0, "helix_angle": math.radians(15)}


class SettingsPanel(EditPanel):
    kind: ClassVar[str]
    link: ClassVar[str]
    function: ClassVar[str]

    def __init__(
        self,
        design: DesignContext,
        targets: list[FreeCAD.DocumentObject],
        title: str,
        icon: str,
        common: tuple[str, ...],
        obj: FreeCAD.DocumentObject | None = None,
    ) -> None:
        """Edits `obj`, else what exactly these targets have for the purpose of `common`, else a new one."""
        purpose = "Transmission" if common == (TRANSMISSION,) else purpose_of_key(self.kind, common[0])
        obj = obj or (settings_object(design.study, self.kind, targets, purpose) if targets else None)
        super().__init__(
            design, self.kind, obj, title, icon, translate("Multibody", "Set {}").format(title.lower())
        )
        self.common = common
        self.targets = links.remaining(obj, self.link) if obj else list(targets)
        self.name = obj.Label if obj else ""
        self.values = (
            stored_values(type_of(obj).fields, obj, self.context()) if obj else default_value(self.fields)
        )
        self.own_keys = keys_of(self.kind, {purpose, *(purposes_of(obj) if obj else ())})
        self.own_keys += [key for key in common if key in JOINT_SETTINGS]
        self.take_other_values()
        self._before = copied(self.values)
        self.picks.start(self.values)
        self.picking_row = "" if self.targets else self.link

    def context(self) -> Context:
        raise NotImplementedError

    def settings(self) -> Values:
        """The checked values that have changed."""
        raise NotImplementedError

    def take_other_values(self) -> None:
        """Fill in the rows whose values another object holds."""

    def other_lines(self, settings: Values) -> list[str]:
        """Take those values out of the settings, and return the lines that write them."""
        return []

    def changed_keys(self) -> list[str]:
        return [key for key, value in self.values.items() if value != self._before[key]]

    def name_row(self, rows: Rows) -> None:
        box = shrinkable(QtWidgets.QLineEdit(self.name, objectName="Name"))
        box.setPlaceholderText(translate("Multibody", "automatic"))
        box.textEdited.connect(lambda text: setattr(self, "name", text.strip()))
        rows.add(translate("Multibody", "Name"), box)

    def lines(self) -> list[str]:
        if not self.targets:
            raise InputError(translate("Multibody", "Tick or pick at least one in the list."))
        settings, obj = self.settings(), self.obj
        renamed = [f"obj.Label = {self.name!a}"] if self.name and not (obj and obj.Label == self.name) else []
        is_same = (
            obj and self.targets == links.remaining(obj, self.link) and not links.lost_labels(obj, self.link)
        )
        others = self.other_lines(settings)
        if not settings and (obj is None or (is_same and not renamed)):
            return others
        into = {"into": obj} if obj else {}
        return [
            *others,
            f"obj = {macro_recording.call(self.function, self.study, self.targets, **into, **settings)}",
            *renamed,
        ]


class BodyPanel(SettingsPanel):
    kind, link, function = BODY_SETTINGS, "Parts", "set_body"

    def context(self) -> Context:
        return Context(self.design, carriers=tuple(self.targets[:1]))

    def add_rows(self, rows: Rows) -> None:
        offered = [(member.name, member.obj) for member in self.design.parts]
        label = translate("Multibody", "Parts")
        target_rows(rows, self, self.link, label, offered, self.targets, self.design.picked_parts)
        if "mass" in self.common:
            mass_rows(rows, self, self.targets)
        shown = {*self.own_keys, *self.common, *(["merge"] if "mass" in self.common else [])}
        hidden = [] if self.values["merge"] else [key for key in self.values if key not in shown]
        common = [key for key in self.common if key != "flexible"]
        is_alone = not common and not set(self.own_keys) - set(FLEXIBLE_SETTINGS)
        if not is_alone:
            record_rows(rows, self.root, common, [*hidden, *FLEXIBLE_SETTINGS], more=self.name_row)
        if "flexible" in shown:
            flexible_rows(rows, self, self.targets)
        if is_alone:
            self.name_row(rows)

    def take_other_values(self) -> None:
        holder = settings_object(self.study, self.kind, self.targets, "Support") if self.targets else None
        if holder and "support" not in self.own_keys:
            self.values["support"] = holder.Support
        holder = settings_object(self.study, self.kind, self.targets, "Flexible") if self.targets else None
        if holder and "flexible" not in self.own_keys:
            held = stored_values(self.fields, holder, self.context())
            self.values |= {key: held[key] for key in FLEXIBLE_SETTINGS}

    def other_lines(self, settings: Values) -> list[str]:
        if "seats" in settings:
            settings["seats"] = {name: list(faces) for name, faces in settings["seats"]}
        keys = [
            key for key in ("support", *FLEXIBLE_SETTINGS) if key in settings and key not in self.own_keys
        ]
        if not keys or self.values["merge"]:
            return []
        others = {key: settings.pop(key) for key in keys}
        return [macro_recording.call("set_body", self.study, self.targets, **others)]

    def _rotation(self) -> Array:
        return self.design.frame(self.targets[0])[:3, :3]

    def measured_value(self, ref: FieldRef) -> object:
        """A mass, centre or tensor starts as the solids give it."""
        members = [member for part in self.targets[:1] for member in self.design.structure.members_of(part)]
        name = self.design.body_of(members[0]) if members else GROUND
        if ref.key == "modulus" and members:
            return elasticity_of(name, members)[0].modulus
        if ref.key == "element_size" and members:
            return float(f"{self.design.box(members[0])[1] / 30:.1g}") or None
        if name == GROUND or not self.design.reading or ref.key not in ("mass", "com", "inertia"):
            return None
        body = self.design.reading.model.body(name)
        scale = (
            self.values["mass"] / body.mass if body.mass and isinstance(self.values["mass"], float) else 1.0
        )
        tensor = scale * self._rotation().T @ body.inertia @ self._rotation()
        tensor[abs(tensor) < 1e-12 * abs(tensor).max()] = 0.0
        return {"mass": body.mass, "com": list(body.com), "inertia": tensor.tolist()}[ref.key]

    def settings(self) -> Values:
        for part in self.targets:
            if not self.design.structure.members_of(part):
                raise InputError(
                    translate("Multibody", "'{}' is no longer a part. Untick it.").format(part.Label)
                )
        values = resolved_values(self.fields, self.values)
        if values["inertia"] is not None:
            values["inertia"] = tensor_in_world(values["inertia"], self._rotation())
        checked = BodySettings(**values)
        is_one = len(self.targets) == 1 or checked.merge  # else each part has the values in its own axes
        at = self.picks.argument(self.fields, self.values) if is_one else {}
        return {key: getattr(checked, key) for key in self.changed_keys()} | at

    def highlighted(self) -> list[Selected]:
        return [*((part, "") for part in self.targets), *super().highlighted()]

    def glyphs(self) -> list[markers.Glyph]:
        icon = icon_of_settings(self.kind, self.values)
        return markers.part_glyphs(self.design, icon, self.targets, self.values)


class JointPanel(SettingsPanel):
    kind, link, function = JOINT_SETTINGS_TYPE, "Joints", "set_joint"

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._flags = {key: bool(getattr(self.obj, measure.flag, True)) for key, measure in MEASURES.items()}
        self._is_fresh = False  # the setting that the command is for holds only values to start from

    def context(self) -> Context:
        return Context(self.design, joint=self.design.joint(self.targets[0]) if self.targets else None)

    @property
    def coordinates(self) -> dict[str, str]:
        return self.design.coordinates(self.targets[0]) if self.targets else {}

    @property
    def joints(self) -> list[Joint]:
        return [self.design.joint(obj) for obj in self.targets]

    def switch_on(self, key: str) -> None:
        """Tick the setting that the command is for, with values that suit the first joint."""
        if key == TRANSMISSION or self.values[key] not in (None, []):
            return
        field, unit = self.fields.fields[key], next(iter(self.coordinates.values()), None)
        is_list = isinstance(field, SlotsField)
        ref = replace(self.root, field=field.slot(1) if is_list else field, key=key, coordinate=unit)
        value: Any = first_value(ref) if hasattr(ref.field, "inner") else 0.0
        self.values[key] = [value] if is_list else value
        self._is_fresh = not self.targets

    def targets_changed(self) -> None:
        if self._is_fresh and self.targets and self.common[0] != "friction":
            self.values[self.common[0]] = default_value(self.fields.fields[self.common[0]])
            self.switch_on(self.common[0])
        super().targets_changed()

    def suitable(self, joints: list[FreeCAD.DocumentObject]) -> list[FreeCAD.DocumentObject]:
        """The joints that can take the setting which the command is for."""
        return suitable_joints(self.design, joints, self.common[0] if len(self.common) == 1 else "")

    def add_rows(self, rows: Rows) -> None:
        offered = [(self._text(obj), obj) for obj in self.suitable(self.design.joints)]

        def picked_in(selected: list[Selected]) -> list[FreeCAD.DocumentObject]:
            return self.suitable(self.design.picked_joints(selected))

        target_rows(rows, self, self.link, translate("Multibody", "Joints"), offered, self.targets, picked_in)
        joints = self.joints
        given = {key for key, value in self.values.items() if value not in (None, [])}
        wanted = given.union(*map(transmission_keys, joints))
        if "efficiency" in self.own_keys and len(joints) == 1 and isinstance(joints[0], Transmission):
            rows.add(Label("Sizes", _sizes_text(joints[0])))
        own = [key for key in self.own_keys if key in wanted or key not in TRANSMISSION_SETTINGS]
        shown = [key for key in self.values if key in own]
        record_rows(rows, self.root, shown, self.values.keys() - shown, more=self._more_rows)

    def measured_value(self, ref: FieldRef) -> object:
        """A transmission's setting starts as the joint has it."""
        if ref.record is not self.fields.record or ref.key not in TRANSMISSION_SETTINGS or not self.targets:
            return None
        joint = self.design.joint(self.targets[0])
        if (value := getattr(joint, ref.key, None)) is None:
            return None
        is_default = value == parameters(type(joint))[ref.key].default
        return (
            _FIRST_SETTINGS.get(ref.key, value)
            if is_default
            else abs(value)
            if ref.key == "radius"
            else value
        )

    def _text(self, obj: FreeCAD.DocumentObject) -> str:
        joint = self.design.joint(obj)
        if not self.design.reading:
            return obj.Label
        return f"{obj.Label}: {joint.bodies[0]} \N{EN DASH} {joint.bodies[1]}"

    def _more_rows(self, rows: Rows) -> None:
        for key, measure in MEASURES.items() if self.values["friction"] else ():
            box = QtWidgets.QCheckBox(words(key), objectName=measure.flag, checked=self._flags[key])
            box.setToolTip(translate("App::Property", measure.help))
            box.toggled.connect(lambda is_on, key=key: self._flags.update({key: is_on}))
            rows.add(box)
        self.name_row(rows)

    def settings(self) -> Values:
        values = resolved_values(self.fields, self.values)
        joints = self.joints
        viscous = values["friction"] and values["friction"].viscous
        has_units = viscous or any(values[key] for key in ("drive", "limits", "initial_velocity"))
        if has_units and len({tuple(joint.coordinates.values()) for joint in joints}) > 1:
            raise InputError(
                translate(
                    "Multibody", "Some of these joints turn and some slide. Give each kind its own settings."
                )
            )
        if values["friction"] and (smooth := [joint.name for joint in joints if not joint.rubs]):
            raise InputError(translate("Multibody", "No surfaces rub in {}.").format(quoted(smooth)))
        for joint in joints:
            own = {key: values[key] for key in transmission_keys(joint) if values[key] is not None}
            with_settings(joint.replace(**{key: values[key] for key in JOINT_SETTINGS}), own)
        flags = {k: v for k, v in self._flags.items() if v != getattr(self.obj, MEASURES[k].flag, True)}
        return {key: values[key] for key in self.changed_keys()} | flags

    def highlighted(self) -> list[Selected]:
        """The part that a single joint moves."""
        reading, only = self.design.reading, self.targets[:1] if len(self.targets) == 1 else []
        moved = [self.design.joint(obj).bodies[1] for obj in only]
        return [(member.obj, "") for name in moved if reading for member in reading.members.get(name, ())]

    def glyphs(self) -> list[markers.Glyph]:
        stops = markers.stop_glyphs(self.design, self.targets, self.values["limits"])
        return markers.joint_glyphs(self.design, self.targets, self.values, is_named=True) + stops


def panel_of_settings(design: DesignContext, obj: FreeCAD.DocumentObject) -> SettingsPanel:
    """For a saved object, with the rows of its purposes."""
    marker, purposes = marker_of(obj), purposes_of(obj)
    if marker == BODY_SETTINGS:
        only = {"Support": ("support",), "Flexible": ("flexible",), "Initial velocity": VELOCITIES_OF_BODIES}
        common: tuple[str, ...] = only.get(", ".join(purposes), COMMON_OF_BODIES)
        return BodyPanel(design, [], translate("Multibody", "Body Settings"), icon_of(obj), common, obj)
    common = tuple(PURPOSES[marker][purpose][0] for purpose in purposes) or JOINT_SETTINGS
    title = words(purposes[0]) if len(purposes) == 1 else translate("Multibody", "Joint Settings")
    common = (TRANSMISSION,) if purposes == ["Transmission"] else common
    return JointPanel(design, [], title, icon_of(obj), common, obj)


def _sizes_text(joint: Transmission) -> str:
    if joint.is_gearbox:
        return translate("Multibody", "A gearbox: its shafts get nothing but torques.")
    radii = (in_user_units(r, "m", 5) for r in joint.mesh.radii if math.isfinite(r))
    text = translate("Multibody", "Pitch radius: {}").format(", ".join(radii))
    if isinstance(joint, Worm):
        lead_angle = in_user_units(joint.lead_angle, "rad", 4)
        text += "\n" + translate("Multibody", "Lead angle of '{}': {}").format(joint.bodies[0], lead_angle)
    return text


def suitable_joints(
    design: DesignContext, joints: list[FreeCAD.DocumentObject], key: str
) -> list[FreeCAD.DocumentObject]:
    fits = {
        "friction": lambda joint: joint.rubs,
        "drive": lambda joint: joint.coordinates,
        "limits": lambda joint: joint.coordinates,
        "initial_velocity": lambda joint: joint.dof == 1,
        TRANSMISSION: transmission_keys,
    }.get(key, bool)
    return [obj for obj in joints if fits(design.joint(obj))]
