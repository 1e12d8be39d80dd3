"""The panel of a cable, whose route is picked from one end to the other."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial

import FreeCAD
from PySide import QtWidgets

from ...document.measuring.waypoints import faces_along, waypoint_at
from ...document.picks.selection import Selected, selected
from ...engine.layout.cable_geometry import Route
from ...errors import InputError
from ...model import Cable, Waypoint
from ...model.parameters import Record
from ..services import macro_recording
from ..services.design_context import DesignContext
from ..services.field_values import Unset, Values, resolved, unpacked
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
        self._saved_at = list(self._at)

    def start_from(self, selected: list[Selected]) -> None:
        for item in filter(self.design.pick, selected):
            self._put(len(self._at), item)
        self.picking_row = ROUTE if len(self._at) < 2 else ""

    def _put(self, index: int, picked: Selected) -> None:
        """In place of a waypoint, or after the last."""
        self.design.require_part(picked)
        route = self.values["route"]
        route[index : index + 1] = [unpacked(waypoint_at(self.design.posed.pick(*picked)))]
        self._at[index : index + 1] = [selected(self.design.structure, picked)]
        for end, neighbour in ((0, 1), (len(route) - 1, len(route) - 2)) if len(route) > 1 else ():
            with suppress(InputError):  # a number is still being typed
                if index in (end, neighbour) and faces_along(self._waypoint(end), self._waypoint(neighbour)):
                    route[end]["radius"] = 0.0

    def _waypoint(self, index: int) -> Waypoint:
        return resolved(self.fields.route.slot(index + 1), self.values["route"][index])

    def _take(self, index: int, picked: Selected) -> None:
        is_added = index == len(self._at)
        self._put(index, picked)
        self.picking_row = ROUTE if is_added else ""  # it goes on taking picks until it is switched off
        self.rebuild()

    def _remove(self, index: int) -> None:
        del self.values["route"][index], self._at[index]
        self.rebuild()

    def _move_up(self, index: int) -> None:
        for items in (self.values["route"], self._at):
            items.insert(index - 1, items.pop(index))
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
