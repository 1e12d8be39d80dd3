"""The panel of a joint, force, path drive, contact or probe."""

from __future__ import annotations

from contextlib import suppress
from itertools import count
from typing import Any

import FreeCAD
from PySide import QtWidgets

from ...document.geometry.element_geometry import are_parallel
from ...document.measuring.picked_contacts import picked_contact
from ...document.measuring.transmissions import worm_radius
from ...document.measuring.wheels import edges_of
from ...document.objects import links
from ...document.objects.catalogue import SOLID_CONTACT, children, marker_of, object_type, records, type_of
from ...document.objects.curve_fields import TracedField
from ...document.objects.fields import Context, PlaceField
from ...document.objects.pick_fields import MATE, SIDES
from ...document.parts import Member, Pick
from ...document.picks.selection import Selected
from ...document.study.scene import is_drawn_joint
from ...errors import InputError
from ...model import Worm
from ...model.contacts import Contact
from ...model.joints import Joint
from ...model.mesh_geometry import Shaft
from ...model.parameters import GROUND, BodyName, JointName, Record, parameters
from ...spatial.vectors import as_vec
from .. import markers
from ..services import macro_recording
from ..services.appearance import icon_of_marker
from ..services.clicks import for_joint
from ..services.design_context import DesignContext
from ..services.field_labels import label_of, starts_at_ground, title_of
from ..services.field_values import (
    UNSET,
    Unset,
    Values,
    references,
    resolved_values,
    stored_values,
    tensor_in_world,
    unpacked,
)
from ..widgets.controls import Rows, shrinkable, value_combo
from .edit_panel import EditPanel, FieldRef
from .initial_values import first_values
from .pending_picks import key_of
from .pick_rows import target_rows
from .picking import apply_picks, cells
from .rows import record_rows

translate = FreeCAD.Qt.translate


def is_traced(marker: str) -> bool:
    """Whether a type's geometry is traced from outlines, and so has a panel of its own."""
    return isinstance(object_type(marker).fields, TracedField)


class ElementPanel(EditPanel):
    def __init__(self, design: DesignContext, marker: str, obj: FreeCAD.DocumentObject | None = None) -> None:
        self.family = marker.partition(".")[0]
        noun = title_of(
            self.family if self.family in ("Joint", "Contact") and not is_traced(marker) else marker
        )
        step = translate("Multibody", "Edit {}") if obj else translate("Multibody", "Add {}")
        super().__init__(design, marker, obj, noun, icon_of_marker(marker), step.format(noun.lower()))
        self.name = obj.Label if obj else self._unused_name()
        self.replaces: list[FreeCAD.DocumentObject] = links.remaining(obj, "Replaces")
        self._picks: dict[int, Pick] = {}  # by the number of their body
        self._selected: dict[int, Selected] = {}
        self._to_free: dict[str, bool] = {}  # whether to free a part that stands still, by its name
        self._simple = None if obj is None else marker != SOLID_CONTACT  # with None, the picks decide
        self.values = first_values(self.fields) if obj is None else self._stored()
        if obj is not None:
            self.picks.start(self.values)
        if self.picks.present.keys() >= set(SIDES):  # so that one side can be picked again by itself
            self._selected = {side: self.picks.present[key] for side, key in enumerate(SIDES)}

    def _stored(self) -> Values:
        joint = self.design.joint(self.obj) if self.family == "Joint" else None
        return stored_values(type_of(self.obj).fields, self.obj, Context(self.design, joint=joint))

    def _unused_name(self) -> str:
        stem = title_of(self.family if self.family == "Contact" else self.marker)
        taken = {obj.Label for obj in children(self.study)} | set(self.design.joint_objects())
        return next(name for n in count(1) if (name := stem if n == 1 else f"{stem} {n}") not in taken)

    # Picks.

    def start_from(self, selected: list[Selected]) -> None:
        """Fill a new element in from the selection."""
        if self.family == "Contact":
            self.values["other"] = UNSET
        if joints := references(self.fields, JointName):
            found = self.design.picked_joints(selected)
            self.values["joint"] = found[0].Label if found else UNSET
            self.picking_row = "" if found else joints[0].name
            return
        usable = [item for item in selected if self.design.pick(item)]
        sides = len(references(self.fields, BodyName))
        first = int(sides == 2 and len(usable) == 1 and starts_at_ground(self.fields.record))
        if first:
            self.values["bodies"][0] = GROUND
        for side, item in zip(range(first, sides), usable, strict=False):
            self._selected[side] = item
        self._apply_picks()
        self._pick_next()

    def _apply_picks(self, only: int | None = None) -> None:
        if self.family == "Joint":
            self._selected = {side: for_joint(item) for side, item in self._selected.items()}
        for side, item in self._selected.items():
            if pick := self.design.pick(item):
                self._picks[side] = pick
        if self.family == "Contact":
            self._measure_contact()
            return
        picks = self._picks if only is None or self.obj is None else {only: self._picks[only]}
        if only is not None and (old := self.picks.on_part(self._body_names()[only])):
            self.picks.detach(*old)
        used = apply_picks(self.fields, self.values, picks, is_new=self.obj is None)
        for field, _, _ in cells(self.fields, self.values):
            if field.name in used:
                self.picks.attach(key_of(self.fields, field), self._selected[used[field.name]])
        if self.fields.record is Worm and self.obj is None and len(picks) == 2:
            self._measure_worm()
        if MATE in self.fields.link_names and (lead := self.picks.present.get("point")):
            for side, pick in picks.items():
                if pick.name != self.design.posed.pick(*lead).name and pick.geometry.kind != "object":
                    self.picks.attach(MATE, self._selected[side])

    def _measure_worm(self) -> None:
        values = self.values
        if any(isinstance(values[key], Unset) for key in ("point", "axis", "point2", "axis2")):
            return
        first, second = (Shaft(as_vec(values[f"point{n}"]), as_vec(values[f"axis{n}"])) for n in ("", "2"))
        members = [self._picks[side].member for side in (0, 1)]
        worm, wheel = (edges_of([(member, member.frame)] if member else []) for member in members)
        if not are_parallel(first.axis, second.axis):
            values["radius"] = worm_radius((first, second), (worm, wheel)) or values["radius"]

    def _body_names(self) -> list[str | Unset]:
        return [
            holder[i]
            for field, holder, i in cells(self.fields, self.values)
            if isinstance(field.kind, BodyName)
        ]

    def _measure_contact(self) -> None:
        for side, pick in self._picks.items():
            self.values[("body", "other")[side]] = pick.name
        if len(self._selected) < 2:
            return
        try:
            measured = picked_contact(self.design.posed, self._selected[0], self._selected[1], self._simple)
            marker = f"Contact.{measured.pop('type')}"
            if self.obj and marker != self.marker:
                raise InputError(translate("Multibody", "These make another type of contact. Add a new one."))
        except InputError as error:
            self.values["other"] = Unset(problem=str(error))
            return
        kept = {key: self.values[key] for key in ("friction", "restitution", "compliance")}
        if measured["body"] != self._picks[0].name:
            self._selected = {1 - side: item for side, item in self._selected.items()}
            self._picks = {1 - side: pick for side, pick in self._picks.items()}
        self.picks.detach(*self.picks.present)
        for side, key in enumerate(SIDES if marker != SOLID_CONTACT else ()):
            self.picks.attach(key, self._selected[side])
        self.marker = marker
        self.values = first_values(self.fields) | {key: unpacked(v) for key, v in measured.items()} | kept

    def _choose_simple(self, is_simple: bool) -> None:
        kept = {key: self.values[key] for key in parameters(Contact) if key in self.values}
        self._simple, self.marker = is_simple, "Contact.point_plane" if is_simple else SOLID_CONTACT
        self.values = first_values(self.fields) | kept
        self.picks.detach(*self.picks.present)
        self._apply_picks()
        self._pick_next()
        self.rebuild()

    def _pick_next(self) -> None:
        wanted = [
            field
            for field, holder, index in cells(self.fields, self.values)
            if holder[index] == UNSET and (isinstance(field.kind, BodyName) or isinstance(field, PlaceField))
        ]
        wanted.sort(key=lambda field: isinstance(field, PlaceField))
        has_problem = self.family == "Contact" and len(self._selected) == 2
        self.picking_row = wanted[0].name if wanted and not has_problem else ""

    def take(self, ref: FieldRef, picked: Selected) -> None:
        if not ref.field.is_body:
            if not (found := self.design.picked_joints([picked])):
                raise InputError(translate("Multibody", "That is not a working joint of this study."))
            ref.put_and_rebuild(found[0].Label)
            return
        if ref.field not in references(self.fields, BodyName):  # a housing carries no point
            super().take(ref, picked)
            return
        self.design.require_part(picked)
        side = references(self.fields, BodyName).index(ref.field)
        self._selected[side] = picked
        self._apply_picks(side)
        self._pick_next()
        if self.family == "Contact" and len(self._selected) == 1:  # it is measured from both
            self.picking_row = references(self.fields, BodyName)[1 - side].name
        self.rebuild()

    def choose(self, ref: FieldRef, name: str) -> None:
        if ref.field in references(self.fields, BodyName):
            side = references(self.fields, BodyName).index(ref.field)
            self._selected.pop(side, None)
            self._picks.pop(side, None)
            if name != GROUND:  # a fixed part may well show where something is on the ground
                self.picks.detach(*self.picks.on_part(ref.value))
        ref.holder[ref.index] = name
        if self.picking_row == ref.field.name:
            self._pick_next()
        self.rebuild()

    def prompt(self) -> str:
        for field, _, index in cells(self.fields, self.values):
            if field.name == self.picking_row:
                label = label_of(field, index if isinstance(index, str) else "")
                return translate("Multibody", "{}: select it in the 3D view or in the tree.").format(label)
        return super().prompt()

    def _change_type(self, marker: str) -> None:
        old, is_unnamed = self.values, self.name == self._unused_name()
        self.marker = marker
        self.values, tied = first_values(self.fields), dict(self.picks.present)
        self._apply_picks()
        # One point lies between the parts, but of two points each is the centre of its own part.
        places = (
            ("point", "axis") if ("point2" in old) == ("point2" in self.values) or not self._picks else ()
        )
        for key in ("bodies", *places, "friction"):
            if key in self.values and old.get(key) not in (None, UNSET):
                self.values[key] = old[key]
                self.picks.detach(key)
                self.picks.present |= {key: tied[key]} if key in tied else {}
        self.name = self._unused_name() if is_unnamed else self.name
        self._pick_next()
        self.rebuild()

    # Rows.

    @property
    def coordinates(self) -> dict[str, str]:
        if self.family == "Joint":
            keys = self.fields.fields.keys() - {
                "initial",
                "initial_velocity",
                "friction",
                "drive",
                "limits",
                "switch",
            }
            with suppress(InputError):
                geometry = resolved_values(self.fields, {key: self.values[key] for key in keys})
                return self.fields.record("joint", **geometry).coordinates
        target = self._target()
        return self.design.coordinates(target) if target else {}

    def _target(self) -> FreeCAD.DocumentObject | None:
        name = self.values.get("joint")
        return self.design.joint_objects().get(name) if isinstance(name, str) else None

    def add_rows(self, rows: Rows) -> None:
        name = shrinkable(QtWidgets.QLineEdit(self.name, objectName="Name"))
        name.setToolTip(translate("Multibody", "Its label in the tree and in the results"))
        name.textEdited.connect(self._rename)
        rows.add(translate("Multibody", "Name"), name)
        self.parameter_rows(rows)
        self._free_part_rows(rows)

    def parameter_rows(self, rows: Rows) -> None:
        if self.family == "Joint" and self.obj is None:
            types = [(title_of(m), m) for m in records() if m.startswith("Joint.") and not is_traced(m)]
            box = value_combo(types, self.marker, self._change_type)
            box.setObjectName("Type")
            rows.add(translate("Multibody", "Type"), box)
        elif self.family == "Joint" or (self.family == "Contact" and self.values.get("point") != UNSET):
            rows.add(translate("Multibody", "Type"), QtWidgets.QLabel(title_of(self.marker)))
        if self.family == "Contact" and self.obj is None:
            text = translate("Multibody", "Simple, endless shapes")
            simple = QtWidgets.QCheckBox(text, objectName="Simple", checked=self.marker != SOLID_CONTACT)
            tip = translate("Multibody", "Uses planes, spheres and cylinders in place of the parts' solids")
            simple.setToolTip(tip)
            simple.toggled.connect(self._choose_simple)
            rows.add(simple)
        more = self._replaces_rows if self.family == "Joint" else None
        record_rows(rows, self.root, more=more)

    def _free_part_rows(self, rows: Rows) -> None:
        for member in self._unconnected_parts():
            text = translate("Multibody", "Let '{}' move freely").format(member.name.replace("&", "&&"))
            box = shrinkable(QtWidgets.QCheckBox(text, objectName="Free", checked=self._to_free[member.name]))
            box.setToolTip(translate("Multibody", "A part with no joint stands still unless it is freed"))
            box.toggled.connect(lambda is_on, name=member.name: self._to_free.update({name: is_on}))
            rows.add(box)

    def _rename(self, name: str) -> None:
        self.name = name.strip()
        self.changed()

    def _replaces_rows(self, rows: Rows) -> None:
        drawn = [obj for obj in dict.fromkeys(self.design.joint_objects().values()) if is_drawn_joint(obj)]
        if drawn:
            offered, label = [(obj.Label, obj) for obj in drawn], translate("Multibody", "Replaces")

            def picked_in(selected: list[Selected]) -> list[FreeCAD.DocumentObject]:
                return [obj for obj in self.design.picked_joints(selected) if obj in drawn]

            target_rows(rows, self, "Replaces", label, offered, self.replaces, picked_in)

    def _unconnected_parts(self) -> list[Member]:
        """Its parts that have no joint and are not grounded. If none moves, the first is to be freed."""
        if self.family in ("Joint", "Probe") or not self._body_names() or not self.design.reading:
            return []
        names = self._body_names()
        members = [
            member for name in dict.fromkeys(names) for member in self.design.parts if member.name == name
        ]
        still = [member for member in members if self.design.body_of(member) == GROUND]
        loose = [member for member in still if not self.design.is_grounded(member)]
        if list(self._to_free) != [member.name for member in loose] or self.remembered.get("parts") != names:
            none_moves = len(still) == len(members) and self.obj is None
            self._to_free = {member.name: none_moves and member is loose[0] for member in loose}
            self.remembered["parts"] = names
        return loose

    def highlighted(self) -> list[Selected]:
        """A part that has no picked element is shown whole."""
        untied = [name for name in self._body_names() if not self.picks.on_part(name)]
        whole = [(member.obj, "") for member in self.design.parts if member.name in untied]
        return [*super().highlighted(), *whole]

    def glyphs(self) -> list[markers.Glyph]:
        return markers.element_glyphs(self.design, self.marker, self.name, self.values)

    # The edit.

    def lines(self) -> list[str]:
        self._check_name()
        references_first = sorted(
            self.values.items(), key=lambda item: item[0] not in ("bodies", "body", "other")
        )
        for key, value in references_first:
            resolved_values(self.fields, {key: value})
        values = resolved_values(self.fields, self.values)
        if "inertia" in values:
            frame = self.design.frame(self.design.object_named(values["body"], True))
            values["inertia"] = tensor_in_world(values["inertia"], frame[:3, :3])
        record = self.fields.record(self.name, **values)
        return self._lines_for(record, record, self.obj is not None and self.values == self._stored())

    def _at_argument(self) -> Values:
        return self.picks.argument(self.fields, self.values)

    def _lines_for(
        self, record: Record, written: Record | macro_recording.Code, is_unchanged: bool
    ) -> list[str]:
        """`written` is the record as it is to appear in the console."""
        self._check_against_design(record)
        freed = [member.obj for member in self._unconnected_parts() if self._to_free[member.name]]
        lines = [macro_recording.call("set_body", self.study, part, support="free") for part in freed]
        at = self._at_argument()
        options = ({"replaces": self.replaces} if self.replaces else {}) | at
        if self.obj is None:
            return [*lines, f"obj = {macro_recording.call('add', self.study, written, **options)}"]
        is_same = (self.name, self.replaces) == (self.obj.Label, links.remaining(self.obj, "Replaces"))
        if is_same and not (lines or at) and is_unchanged and not links.lost_labels(self.obj, "Replaces"):
            return []
        return [
            *lines,
            f"obj = {macro_recording.source(self.obj)}",
            macro_recording.call("change", self.study, self.obj, written, **options),
        ]

    def _check_name(self) -> None:
        if not self.name:
            raise InputError(translate("Multibody", "Give it a name."))
        others = [obj for obj in children(self.study) if marker_of(obj).partition(".")[0] == self.family]
        others += self.design.joints if self.family == "Joint" else []
        if any(obj.Label == self.name and obj != self.obj and obj not in self.replaces for obj in others):
            raise InputError(
                translate("Multibody", "The name '{}' is taken. Give another.").format(self.name)
            )

    def _check_against_design(self, record: Any) -> None:
        """Check the record against the design and the panel, which it cannot see itself."""
        if isinstance(record, Joint) and record.friction and not record.rubs:
            raise InputError(
                translate("Multibody", "No surfaces rub in this type of joint. Untick Friction.")
            )
        if target := self._target():
            joint = self.design.joint(target)
            unit = joint.coordinates[joint.freedom_named(record.freedom, record.noun)]
            if record.type == "torsion_spring" and unit != "rad":
                raise InputError(
                    translate("Multibody", "This freedom slides. Use a spring between two points.")
                )
        if getattr(record, "follows", False) and any(
            n.startswith("Vector") for n in self.bindings.expressions()
        ):
            raise InputError(
                translate(
                    "Multibody", "Put the expression in Magnitude, since the components turn with the part."
                )
            )
