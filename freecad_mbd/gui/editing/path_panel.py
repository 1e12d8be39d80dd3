"""The panel of a path drive: the joints that make the motion, and formulas, waypoints or a picked curve."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import replace
from functools import partial

import FreeCAD
from PySide import QtWidgets

from ...document.measuring.path_curves import PickedCurve, picked_curve
from ...document.objects.fields import PlaceField
from ...document.objects.path_fields import joint_and_freedom
from ...document.parts import referred_to_by
from ...document.picks.selection import Selected, picked
from ...engine.tool_paths import path_joints
from ...errors import InputError
from ...model import PathDrive
from ...model.parameters import GROUND, Point, Record
from ...model.path_drives import AXES, TURNS
from ..services import macro_recording
from ..services.design_context import DesignContext
from ..services.field_values import UNSET, Unset, default_value
from ..widgets.controls import Label, Rows, beside, shrinkable, tool_button, value_combo
from .element_panel import ElementPanel
from .number_boxes import number_box
from .pick_rows import target_rows
from .picking import point_of
from .rows import add_rows, record_rows

translate = FreeCAD.Qt.translate

MARKER = "PathDrive"
LAWS, WAYPOINTS, CURVE = "Laws", "Waypoints", "Curve"
_TIMING = ("duration", "speed", "profile", "ramp", "pause")
_KEYS = {LAWS: AXES, WAYPOINTS: ("waypoints", "smooth", *_TIMING), CURVE: ("curve", "reverse", *_TIMING)}
_ORIENTATION = ("keeps_orientation", *TURNS, "tool_axis")


class PathPanel(ElementPanel):
    def __init__(self, design: DesignContext, obj: FreeCAD.DocumentObject | None = None) -> None:
        super().__init__(design, MARKER, obj)
        self._form = CURVE if self.values["curve"] else WAYPOINTS if self.values["waypoints"] else LAWS
        self._chosen_for = self.values["body"] if obj else None  # the part that the joints were chosen for
        self._joints: list[FreeCAD.DocumentObject] = []

    def start_from(self, selected: list[Selected]) -> None:
        """The first thing selected is the tool, and a sketch or edges after it are its path."""
        super().start_from(selected[:1])
        with suppress(InputError):
            for item in selected[1:]:
                self._take_curve(item)

    def _set_form(self, form: str) -> None:
        """What another form was given is remembered."""
        if form == self._form:
            return
        for key in set(_KEYS[self._form]) - set(_KEYS[form]):
            self.remembered[key], self.values[key] = self.values[key], default_value(self.fields.fields[key])
        for key in set(_KEYS[form]) - set(_KEYS[self._form]):
            self.values[key] = self.remembered.get(key, self.values[key])
        if form != LAWS and self.values["speed"] is None:
            self.values["duration"] = self.values["duration"] or self.end_time
        if form == CURVE:
            self.values["curve"] = self.values["curve"] or UNSET
        self._form = form

    def _choose_form(self, form: str) -> None:
        self._set_form(form)
        is_empty = form != LAWS and self.values[form.lower()] in (UNSET, [])
        self.picking_row = form if is_empty else ""
        self.rebuild()

    # The joints.

    def _choose_joints(self) -> None:
        body, point = self.values["body"], self.values["point"]
        if not isinstance(body, str) or body == self._chosen_for or not self.design.reading:
            return
        self._chosen_for, self.values["by"] = body, []
        with suppress(InputError):
            moving = self.design.body_of(self.design.member(self.design.object_named(body, True)))
            if moving != GROUND and not isinstance(point, Unset):
                path = PathDrive(self.name, body=moving, point=point, x=0.0, y=0.0, z=0.0)
                self.values["by"] = list(path_joints(self.design.reading.model, path))

    def _joint_rows(self, rows: Rows) -> None:
        self._choose_joints()
        self._joints = []
        for name in self.values["by"] if self.values["by"] != UNSET else ():
            with suppress(InputError):
                self._joints.append(joint_and_freedom(self.design, name)[0])
        self._joints = list(dict.fromkeys(self._joints))
        offered = [(obj.Label, obj) for obj in self.design.joints if self.design.joint(obj).coordinates]
        label = translate("Multibody", "Joints with motors")
        target_rows(rows, self, "By", label, offered, self._joints, self.design.picked_joints)
        if not self._joints:
            note = Label("Hand")
            note.show_text(translate("Multibody", "With no joints, a hand from outside leads the point."))
            rows.add(note)

    def targets_changed(self) -> None:
        """A joint of which only some freedoms have motors keeps those."""
        old = self.values["by"] if self.values["by"] != UNSET else []
        self.values["by"] = [
            name
            for obj in self._joints
            for name in [n for n in old if n.rpartition(".")[0] == obj.Label] or [obj.Label]
        ]
        if not self._joints:
            self.values |= {key: default_value(self.fields.fields[key]) for key in _ORIENTATION}
        super().targets_changed()

    # The way.

    def _take_curve(self, item: Selected) -> None:
        """Further edges of the same object add to those that were picked."""
        structure, old = self.design.structure, self.values["curve"]
        with referred_to_by(translate("Multibody", "the path")):
            root, names = picked(structure, item if item[1] else item[0])
            curve = picked_curve(structure, (root, names))
            if names and isinstance(old, PickedCurve) and old.pick[0] == root and old.pick[1]:
                with suppress(InputError):  # one that does not join them starts afresh
                    curve = picked_curve(structure, (root, tuple(dict.fromkeys(old.pick[1] + names))))
        self._set_form(CURVE)
        self.values["curve"] = curve

    def _curve_rows(self, rows: Rows) -> None:
        def take(item: Selected) -> None:
            self._take_curve(item)
            self.picking_row = CURVE if self.values["curve"].pick[1] else ""
            self.rebuild()

        curve, title = self.values["curve"], Label("CurveTitle")
        if isinstance(curve, PickedCurve):
            root, names = curve.pick
            title.setText(translate("Multibody", "follows {}").format(" ".join([root.Label, *names])))
        else:
            is_missing = isinstance(curve, Unset)
            title.setText(
                translate("Multibody", "not picked") if is_missing else translate("Multibody", "given")
            )
        tip = translate("Multibody", "Takes the next sketch or edges that are selected")
        rows.add(translate("Multibody", "Curve"), beside(title, self.pick_button(CURVE, tip, take)))

    def _waypoint_rows(self, rows: Rows) -> None:
        points = self.values["waypoints"]

        def take(item: Selected) -> None:
            self.design.require_part(item)
            points.append(point_of(self.design.posed.pick(*item)))
            self.picking_row = WAYPOINTS  # it goes on taking picks until it is switched off
            self.rebuild()

        def add() -> None:
            last = points[-1] if points else self.values["point"]
            points.append([0.0] * 3 if isinstance(last, Unset) else list(last))
            self.unfolded[f"Waypoint{len(points)}"], self.picking_row = True, ""
            self.rebuild()

        def remove(index: int) -> None:
            del points[index]
            self.rebuild()

        listed = self.root.entry("waypoints", self.fields.fields["waypoints"])
        for index in range(len(points)):
            name, numbers = f"Waypoint{index + 1}", Rows(indented=True)
            ref = listed.entry(index, PlaceField(name, Point(), listed.field.help, None, ""))
            for entry, axis in enumerate("XYZ"):
                numbers.add(axis, number_box(ref.entry(entry), "m", axis, binds=False))
            fold = self.fold_button(name, translate("Multibody", "Waypoint {}").format(index + 1), numbers)
            text = translate("Multibody", "Remove")
            rows.add(beside(shrinkable(fold), tool_button(f"{name}Remove", text, partial(remove, index))))
            rows.add(numbers)
        tip = translate("Multibody", "Adds each vertex, edge or face that is selected next")
        title = QtWidgets.QLabel(translate("Multibody", "Further waypoints"))
        typed = tool_button("WaypointsAdd", translate("Multibody", "Add"), add)
        rows.add(beside(title, typed, self.pick_button(WAYPOINTS, tip, take)))

    def prompt(self) -> str:
        if self.picking_row == CURVE:
            return translate("Multibody", "Select the sketch, or the edges, that it is to follow.")
        if self.picking_row == WAYPOINTS:
            return translate("Multibody", "Select the points that it is to go to, in turn.")
        return super().prompt()

    def _rows_of(self, rows: Rows, *keys: str) -> None:
        for key in keys:
            add_rows(rows, replace(self.root.entry(key, self.fields.fields[key]), key=key))

    def parameter_rows(self, rows: Rows) -> None:
        self._rows_of(rows, "body", "point")
        self._joint_rows(rows)
        forms = [
            (translate("Multibody", "Laws of time"), LAWS),
            (translate("Multibody", "Waypoints"), WAYPOINTS),
            (translate("Multibody", "A sketch or edges"), CURVE),
        ]
        box = value_combo(forms, self._form, self._choose_form)
        box.setObjectName("Form")
        rows.add(translate("Multibody", "Path"), box)
        if self._form != LAWS:
            (self._curve_rows if self._form == CURVE else self._waypoint_rows)(rows)
        common = [key for key in _KEYS[self._form] if key not in ("curve", "waypoints", "ramp", "pause")]
        common += _ORIENTATION[:1] if self._joints else ()
        offered = {*common, "switch", *(_ORIENTATION if self._joints else ())}
        offered |= {"ramp", "pause"} if self._form != LAWS else set()
        record_rows(rows, self.root, common, self.fields.fields.keys() - offered)

    def _lines_for(
        self, record: Record, written: Record | macro_recording.Code, is_unchanged: bool
    ) -> list[str]:
        assert isinstance(record, PathDrive)
        if isinstance(curve := record.curve, PickedCurve):
            root, names = curve.pick
            traced = macro_recording.call("curve_along", self.study, (root, list(names)) if names else root)
            written = macro_recording.record_source(record, curve=traced)
            stored = self.obj and self._stored()["curve"]
            is_unchanged = is_unchanged and getattr(stored, "pick", None) == curve.pick
        lines = super()._lines_for(record, written, is_unchanged)
        if (
            lines
            and record.duration_of_moves > self.end_time
            and "EndTime" not in dict(self.study.ExpressionEngine)
        ):
            end = math.ceil(round(100 * record.duration_of_moves, 9)) / 100  # a figure that is short to read
            lines.append(macro_recording.call("set_study", self.study, end_time=end))
        return lines
