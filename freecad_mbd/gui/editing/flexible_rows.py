"""The tick that makes parts flexible, and the rows that come with it."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import FreeCAD
from PySide import QtWidgets

from ...document.geometry.brep import element_type
from ...document.load_faces.material import elasticity_of
from ...document.objects.settings import ELASTIC_SETTINGS
from ...document.picks import selection
from ...document.picks.selection import Selected
from ...elasticity.attachments import attachments_on
from ...errors import InputError
from ..services.user_units import in_user_units
from ..widgets.controls import Label, Rows, beside, tool_button
from .edit_panel import EditPanel, FieldRef
from .mass_rows import chosen_elasticity
from .rows import add_rows

translate = FreeCAD.Qt.translate

_OPTIONS = ("element_size", *ELASTIC_SETTINGS, "damping", "starts", "modes")


def flexible_rows(rows: Rows, panel: EditPanel, parts: list[FreeCAD.DocumentObject]) -> None:
    values, fields = panel.values, panel.fields

    def ref(key: str) -> FieldRef:
        return replace(panel.root.entry(key, fields.fields[key]), key=key, record=fields.record)

    def switch(is_on: bool) -> None:
        if is_on and values["modulus"] is None:
            values.update({key: own for key, own in chosen_elasticity(panel).items() if values[key] is None})
        ref("flexible").put_and_rebuild(is_on)

    box = ref("flexible").named(QtWidgets.QCheckBox(ref("flexible").label, checked=values["flexible"]))
    box.toggled.connect(switch)
    rows.add(box)
    if not values["flexible"]:
        return
    members = [member for part in parts for member in panel.design.structure.members_of(part)]
    if len(members) == 1 and values["modulus"] is None:
        material, warnings = elasticity_of(members[0].name, members)
        text = translate("Multibody", "Young's modulus: {}").format(in_user_units(material.modulus, "Pa"))
        rows.add(Label("Stiffness", " ".join(warnings) or text))
    folded = Rows(indented=True)
    for key in _OPTIONS:
        add_rows(folded, ref(key))
    if parts and (len(members) == 1 or values["merge"]):
        _seat_rows(folded, panel, parts[0])
    is_given = any(values[key] not in (None, [], "deflected") for key in (*_OPTIONS, "seats"))
    rows.add(panel.fold_button("FlexibleMore", translate("Multibody", "Flexible Options"), folded, is_given))
    rows.add(folded)


def _seat_rows(rows: Rows, panel: EditPanel, part: FreeCAD.DocumentObject) -> None:
    """For each joint and load on the part, the faces that are picked for it."""
    design, given = panel.design, panel.values["seats"]
    seats = dict(given) if isinstance(given, list) else {}
    body = design.body_of(design.member(part))
    ends = attachments_on(design.reading.model, body) if design.reading else []

    def put(name: str, faces: list[str]) -> None:
        panel.values["seats"] = [[of, own] for of, own in (seats | {name: faces}).items() if own]
        panel.rebuild()

    def take(name: str, row: str, picked: Selected) -> None:
        panel.picking_row = row  # it goes on taking picks until it is switched off
        root, names = selection.picked(design.structure, picked)
        if root != part or not names or element_type(design.structure.pick(root, names[0]).element) != "Face":
            raise InputError(translate("Multibody", "Pick a face of '{}'.").format(part.Label))
        put(name, list(dict.fromkeys([*seats.get(name, ()), *names])))

    tip = translate("Multibody", "Adds the face that is selected next to those that this acts on")
    for number, name in enumerate(dict.fromkeys([*(end.element.name for end in ends), *seats]), 1):
        row, faces = f"Seat{number}", ", ".join(face.rpartition(".")[2] for face in seats.get(name, ()))
        clear = tool_button(f"{row}Clear", translate("Multibody", "Clear"), partial(put, name, []))
        clear.setEnabled(name in seats)
        shown = Label(f"{row}Faces", faces or translate("Multibody", "automatic"))
        rows.add(
            translate("Multibody", "Seat of {}").format(name),
            beside(shown, clear, panel.pick_button(row, tip, partial(take, name, row))),
        )
