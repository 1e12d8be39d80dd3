"""The panel of a cable, whose route is picked from one end to the other."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

import FreeCAD
from PySide import QtWidgets

from ...document.measuring.waypoints import route_through, waypoint_at
from ...document.picks.selection import Selected, selected
from ...engine.layout.cable_geometry import Route
from ...model import Cable
from ...model.parameters import Record
from ..services import macro_recording
from ..services.design_context import DesignContext
from ..services.field_values import Unset, Values, copied, unpacked
from ..widgets.controls import Label, Rows, beside, tool_button, value_combo
from .edit_panel import FieldRef
from .element_panel import ElementPanel
from .rows import record_rows

translate = FreeCAD.Qt.translate

MARKER, ROUTE = "Force.cable", "Route"


class CablePanel(ElementPanel):
    def __init__(self, design: DesignContext, obj: FreeCAD.DocumentObject | None = None) -> None:
        super().__init__(design, MARKER, obj)
        slots = self.fields.used_slots(obj) if obj else []
        self._at: list[Selected | None] = [self.picks.present.get(slot.name) for slot in slots]
        self._as_picked: list[Values | None] = [None] * len(slots)
        self._saved_at = list(self._at)

    def start_from(self, selected: list[Selected]) -> None:
        for item in filter(self.design.pick, selected):
            self._put(len(self._at), item)
        self.picking_row = ROUTE if len(self._at) < 2 else ""

    def _put(self, index: int, picked: Selected) -> None:
        """In place of a waypoint, or after the last."""
        self.design.require_part(picked)
        waypoint = unpacked(waypoint_at(self.design.posed.pick(*picked)))
        self.values["route"][index : index + 1] = [waypoint]
        self._as_picked[index : index + 1] = [copied(waypoint)]
        self._at[index : index + 1] = [selected(self.design.structure, picked)]
        self._fit_ends()

    def _fit_ends(self) -> None:
        """What a pick gives depends on its place in the route. What the user has changed is kept."""
        picks = [self.design.posed.pick(*where) for where in self._at if where]
        for index, waypoint in enumerate(route_through(picks) if len(picks) == len(self._at) else ()):
            if self.values["route"][index] == self._as_picked[index]:
                self.values["route"][index], self._as_picked[index] = unpacked(waypoint), unpacked(waypoint)

    def _take(self, index: int, picked: Selected) -> None:
        is_added = index == len(self._at)
        self._put(index, picked)
        self.picking_row = ROUTE if is_added else ""  # it goes on taking picks until it is switched off
        self.rebuild()

    def _remove(self, index: int) -> None:
        del self.values["route"][index], self._at[index], self._as_picked[index]
        self._fit_ends()
        self.rebuild()

    def _move_up(self, index: int) -> None:
        parallel: list[list[Any]] = [self.values["route"], self._at, self._as_picked]
        for items in parallel:
            items.insert(index - 1, items.pop(index))
        self._fit_ends()
        self.rebuild()

    def prompt(self) -> str:
        if self.picking_row != ROUTE:
            return super().prompt()
        return translate(
            "Multibody", "Select its first end, then each pulley or eye, and then its other end."
        )

    def _body_names(self) -> list[str | Unset]:
        return [waypoint["body"] for waypoint in self.values["route"]]

    def parameter_rows(self, rows: Rows) -> None:
        route = self.root.entry("route", self.fields.route)
        for index in range(len(self._at)):
            self._waypoint_rows(rows, route.entry(index, self.fields.route.slot(index + 1).inner), index)
        tip = translate("Multibody", "Adds what is selected next to the end of the route")
        add = self.pick_button(ROUTE, tip, partial(self._take, len(self._at)))
        rows.add(beside(QtWidgets.QLabel(translate("Multibody", "Further waypoints")), add))
        record_rows(rows, self.root, leave_out=("route",))

    def _waypoint_rows(self, rows: Rows, ref: FieldRef, index: int) -> None:
        name, where = ref.field.name, self._at[index]
        element = self.design.posed.pick(*where).element if where else ""
        title = Label(f"{name}Title")
        title.setText(f"{index + 1}. {ref.value['body']}" + f" ({element})" * bool(element))
        up = tool_button(
            f"{name}Up",
            "\N{UPWARDS ARROW}",
            partial(self._move_up, index),
            translate("Multibody", "Moves it up"),
        )
        up.setEnabled(index > 0)
        remove = tool_button(f"{name}Remove", translate("Multibody", "Remove"), partial(self._remove, index))
        tip = translate("Multibody", "Takes the next face, edge or vertex that is selected in its place")
        rows.add(beside(title, up, remove, self.pick_button(name, tip, partial(self._take, index))))
        inner, is_round = Rows(indented=True), ref.value["axis"] is not None
        more = partial(self._grip_row, ref) if is_round and 0 < index < len(self._at) - 1 else None
        record_rows(inner, ref, ("radius", "wrap") if is_round else (), ("body", "grips"), more)
        rows.add(inner)

    def _grip_row(self, waypoint: FieldRef, rows: Rows) -> None:
        ref = replace(waypoint.entry("grips", waypoint.field.fields["grips"]), key="grips")
        options = [
            (translate("Multibody", "If it can turn"), None),
            (translate("Multibody", "Yes"), True),
            (translate("Multibody", "No"), False),
        ]
        rows.add(ref.label, ref.named(value_combo(options, ref.value, ref.put)))

    def _at_argument(self) -> Values:
        is_same = self.obj is not None and self._at == self._saved_at and self.values == self._stored()
        return {} if is_same else {"at": self._at}

    def _lines_for(
        self, record: Record, written: Record | macro_recording.Code, is_unchanged: bool
    ) -> list[str]:
        assert isinstance(record, Cable)
        Route(record)  # which refuses a route that no cable can take
        return super()._lines_for(record, written, is_unchanged)
