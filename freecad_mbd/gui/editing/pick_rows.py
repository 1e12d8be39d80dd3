"""Rows for what can be picked in the 3D view or the tree: parts, joints, points and directions."""

from __future__ import annotations

from collections.abc import Callable

import FreeCAD
import numpy as np
from PySide import QtCore, QtWidgets

from ...document.picks.selection import Selected
from ...errors import InputError
from ...model.parameters import GROUND, Point
from ...units.formatting import format_number
from ..services.field_values import Unset
from ..widgets.controls import Label, Rows, beside, shrinkable, tool_button, value_combo
from ..widgets.item_views import check_state
from .edit_panel import EditPanel, FieldRef
from .number_boxes import number_box
from .pending_picks import key_of
from .picking import direction_of, point_of
from .unit_input import users_unit

translate = FreeCAD.Qt.translate

_MOST_LINES = 6


def reference_box(ref: FieldRef) -> QtWidgets.QWidget:
    panel, design = ref.panel, ref.panel.design
    if ref.field.is_body:
        options = [(translate("Multibody", "Ground"), GROUND), *((m.name, m.name) for m in design.parts)]
        tip = translate("Multibody", "Takes the next face, edge, vertex or part that is selected")
    else:
        options = [(obj.Label, obj.Label) for obj in design.joints]
        tip = translate("Multibody", "Takes the next joint that is selected, or the one nearest to a face")
    box = ref.named(value_combo(options, ref.value, lambda name: panel.choose(ref, name)))
    return beside(box, panel.pick_button(ref.field.name, tip, lambda picked: panel.take(ref, picked)))


def point_rows(rows: Rows, ref: FieldRef, label: str | QtWidgets.QWidget) -> None:
    """A point or a direction in one line, which unfolds into its three numbers."""
    panel, is_point = ref.panel, isinstance(ref.field.kind, Point)
    is_set = not isinstance(ref.value, Unset)

    def take(picked: Selected) -> None:
        ref.put_and_rebuild(_take_pick(ref, picked, is_point))

    numbers = Rows(indented=True)
    if is_set:
        for index, axis in enumerate("XYZ"):
            numbers.add(axis, number_box(ref.entry(index), "m" if is_point else "", axis, binds=False))
    summary = shrinkable(panel.fold_button(f"{ref.field.name}Numbers", "", numbers))
    summary.setToolTip(translate("Multibody", "Shows the numbers, which are in world axes"))
    if is_set:
        panel.on_change(lambda: summary.setText(_summary(_numbers(ref.value), is_point)))
    else:
        summary.setText(translate("Multibody", "not picked"))
        summary.clicked.connect(lambda *_: _start_typing(ref, is_point))
    tip = translate("Multibody", "Takes this from the next face, edge or vertex that is selected")
    extra = [] if is_point or not is_set else [_reverse_button(ref)]
    rows.add(label, beside(summary, *extra, panel.pick_button(ref.field.name, tip, take)))
    _attachment_row(rows, ref)
    rows.add(numbers)


def _attachment_row(rows: Rows, ref: FieldRef) -> None:
    """What the value follows, if anything."""
    panel = ref.panel
    if not panel.picks.title(panel.fields, ref.field, ref.value):
        return

    def detach() -> None:
        panel.picks.detach(key_of(panel.fields, ref.field))
        panel.rebuild()

    def refresh() -> None:
        title = panel.picks.title(panel.fields, ref.field, ref.value)
        label.setText(translate("Multibody", "follows {}").format(title))
        line.setVisible(bool(title))

    label, line = Label(f"{ref.field.name}Follows"), Rows(indented=True)
    tip = translate("Multibody", "Keeps the numbers as they are, whatever becomes of the shape")
    line.add(
        beside(label, tool_button(f"{ref.field.name}Untie", translate("Multibody", "Untie"), detach, tip))
    )
    rows.add(line)
    panel.on_change(refresh)


def _start_typing(ref: FieldRef, is_point: bool) -> None:
    ref.panel.unfolded[f"{ref.field.name}Numbers"] = True
    ref.put_and_rebuild([0.0, 0.0, 0.0 if is_point else 1.0])


def _numbers(entries: list[float | Unset]) -> list[float]:
    """One that is still being typed counts as zero."""
    return [0.0 if isinstance(entry, Unset) else entry for entry in entries]


def _summary(value: list[float], is_point: bool) -> str:
    factor, unit = users_unit(max(map(abs, value)) or 0.01, "m") if is_point else (1.0, "")
    return ", ".join(format_number(entry / factor, decimals=3) for entry in value) + f" {unit}"


def _take_pick(ref: FieldRef, picked: Selected, is_point: bool) -> list[float]:
    """Attach a field to a pick, and return the pick's point or direction."""
    panel = ref.panel
    pick = panel.design.pick(picked)
    value = pick and (point_of(pick) if is_point else direction_of(pick))
    if not value:
        no_point = translate("Multibody", "That gives no point. Pick a vertex, an edge or a face of a part.")
        no_direction = translate(
            "Multibody", "That gives no direction. Pick an edge, or a flat or cylindrical face."
        )
        raise InputError(no_point if is_point else no_direction)
    panel.picks.attach(key_of(panel.fields, ref.field), picked)
    return value


def _reverse_button(ref: FieldRef) -> QtWidgets.QWidget:
    return tool_button(
        f"{ref.field.name}Reverse",
        "\N{PLUS-MINUS SIGN}",
        lambda: ref.put_and_rebuild([-entry + 0.0 for entry in _numbers(ref.value)]),
        translate("Multibody", "Reverses the direction"),
    )


def vector_rows(rows: Rows, ref: FieldRef, label: str) -> None:
    panel = ref.panel

    def take(picked: Selected) -> None:
        direction = _take_pick(ref, picked, is_point=False)
        ref.put_and_rebuild((np.array(direction) * (np.linalg.norm(_numbers(ref.value)) or 1.0)).tolist())

    tip = translate("Multibody", "Takes the direction of the next edge or face that is selected")
    numbers = Rows(indented=True)
    for index, axis in enumerate("XYZ"):
        numbers.add(axis, number_box(ref.entry(index), ref.field.kind.unit, axis))
    title = ref.named(QtWidgets.QLabel(label))
    rows.add(beside(title, _reverse_button(ref), panel.pick_button(ref.field.name, tip, take)))
    _attachment_row(rows, ref)
    rows.add(numbers)


def target_rows(
    rows: Rows,
    panel: EditPanel,
    name: str,
    label: str,
    offered: list[tuple[str, FreeCAD.DocumentObject]],
    chosen: list[FreeCAD.DocumentObject],
    picked_in: Callable[[list[Selected]], list[FreeCAD.DocumentObject]],
) -> None:
    """A list of parts or joints to tick. `chosen` is changed in place."""
    known = [obj for _, obj in offered]
    offered = [*((obj.Label, obj) for obj in chosen if obj not in known), *offered]
    listing = shrinkable(QtWidgets.QListWidget(objectName=name))
    for text, obj in offered:
        item = QtWidgets.QListWidgetItem(text, listing)
        item.setCheckState(check_state(obj in chosen))
    lines = max(min(len(offered), _MOST_LINES), 1)
    listing.setFixedHeight(lines * max(listing.sizeHintForRow(0), listing.fontMetrics().height() + 4) + 8)
    listing.setHorizontalScrollBarPolicy(QtCore.Qt.ScrollBarAlwaysOff)
    ticked = [index for index, (_, obj) in enumerate(offered) if obj in chosen]
    shown_row = panel.remembered.get(name, ticked[0] if ticked else 0)
    QtCore.QTimer.singleShot(0, listing, lambda: listing.scrollToItem(listing.item(shown_row)))

    def change(targets: list[FreeCAD.DocumentObject]) -> None:
        chosen[:] = dict.fromkeys(targets)
        panel.targets_changed()

    def tick(item: QtWidgets.QListWidgetItem) -> None:
        obj = offered[listing.row(item)][1]
        panel.remembered[name] = listing.row(item)
        is_ticked = item.checkState() == QtCore.Qt.Checked
        change([*chosen, obj] if is_ticked else [other for other in chosen if other != obj])

    def take(picked: Selected) -> None:
        panel.picking_row = name  # it goes on taking picks until it is switched off
        change([*chosen, *picked_in([picked])])

    listing.itemChanged.connect(tick)
    has_all = bool(known) and len(chosen) >= len(known)
    everything = tool_button(
        f"{name}All",
        translate("Multibody", "None") if has_all else translate("Multibody", "All"),
        lambda: change([] if has_all else [*chosen, *known]),
    )
    tip = translate("Multibody", "Adds what is selected next in the 3D view or the tree")
    title = QtWidgets.QLabel(f"{label} ({len(chosen)})")
    rows.add(beside(title, everything, panel.pick_button(name, tip, take)))
    rows.add(listing)
