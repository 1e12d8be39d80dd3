"""Rows for what can be picked in the 3D view or the tree: parts, joints, points and directions."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import FreeCAD
import numpy as np
from PySide import QtCore, QtWidgets

from ...errors import InputError
from ...model.parameters import GROUND, Point
from ..panels.task_panel import text_label
from ..services.design_context import Selected
from ..services.field_values import Unset
from ..widgets.controls import Place, Rows, beside, button, combo, fold, shrinkable
from .number_boxes import number_box
from .pending_picks import key_of
from .picking import direction_of, point_of
from .unit_input import users_unit

if TYPE_CHECKING:
    from .edit_panel import EditPanel

translate = FreeCAD.Qt.translate

_MOST_LINES = 6


def reference_box(place: Place) -> Any:
    panel, design = place.panel, place.panel.design
    if place.field.is_body:
        options = [(translate("Multibody", "Ground"), GROUND), *((m.name, m.name) for m in design.parts)]
        tip = translate("Multibody", "Takes the next face, edge, vertex or part that is selected")
    else:
        options = [(obj.Label, obj.Label) for obj in design.joints]
        tip = translate("Multibody", "Takes the next joint that is selected, or the one nearest to a face")
    box = place.named(combo(options, place.value, lambda name: panel.choose(place, name)))
    return beside(box, panel.pick_button(place.field.name, tip, lambda picked: panel.take(place, picked)))


def place_rows(rows: Rows, place: Place, label: Any) -> None:
    """A point or a direction in one line, which unfolds into its three numbers."""
    panel, is_point = place.panel, isinstance(place.field.kind, Point)
    is_set = not isinstance(place.value, Unset)

    def take(picked: Selected) -> None:
        pick = panel.design.pick(picked)
        value = pick and (point_of(pick) if is_point else direction_of(pick))
        if value is None:
            raise InputError(_no_point() if is_point else _no_direction())
        panel.picks.tie(key_of(panel.fields, place.field), picked)
        place.reshape(value)

    numbers = Rows(indented=True)
    if is_set:
        for index, axis in enumerate("XYZ"):
            numbers.add(axis, number_box(place.entry(index), "m" if is_point else "", axis, binds=False))
    summary = shrinkable(fold(panel, f"{place.field.name}Numbers", "", numbers))
    summary.setToolTip(translate("Multibody", "Shows the numbers, which are in world axes"))
    if is_set:
        panel.on_change(lambda: summary.setText(_summary(_numbers(place.value), is_point)))
    else:
        summary.setText(translate("Multibody", "not picked"))
        summary.clicked.connect(lambda *_: _start_typing(place, is_point))
    tip = translate("Multibody", "Takes this from the next face, edge or vertex that is selected")
    extra = [] if is_point or not is_set else [_reverse_button(place)]
    rows.add(label, beside(summary, *extra, panel.pick_button(place.field.name, tip, take)))
    _tie_row(rows, place)
    rows.add(numbers)


def _tie_row(rows: Rows, place: Place) -> None:
    """What the value follows, if anything."""
    panel = place.panel
    if not panel.picks.title(panel.fields, place.field, place.value):
        return

    def untie() -> None:
        panel.picks.untie(key_of(panel.fields, place.field))
        panel.rebuild()

    def refresh() -> None:
        title = panel.picks.title(panel.fields, place.field, place.value)
        label.setText(translate("Multibody", "follows {}").format(title))
        line.setVisible(bool(title))

    label, line = text_label(f"{place.field.name}Follows"), Rows(indented=True)
    tip = translate("Multibody", "Keeps the numbers as they are, whatever becomes of the shape")
    line.add(beside(label, button(f"{place.field.name}Untie", translate("Multibody", "Untie"), untie, tip)))
    rows.add(line)
    panel.on_change(refresh)


def _start_typing(place: Place, is_point: bool) -> None:
    place.panel.unfolded[f"{place.field.name}Numbers"] = True
    place.reshape([0.0, 0.0, 0.0 if is_point else 1.0])


def _numbers(entries: list[Any]) -> list[float]:
    """One that is still being typed counts as zero."""
    return [0.0 if isinstance(entry, Unset) else entry for entry in entries]


def _summary(value: list[float], is_point: bool) -> str:
    factor, unit = users_unit(max(map(abs, value)) or 0.01, "m") if is_point else (1.0, "")
    return ", ".join(f"{round(entry / factor, 3) + 0.0:.4g}" for entry in value) + f" {unit}"


def _no_point() -> str:
    return translate("Multibody", "That gives no point. Pick a vertex, an edge or a face of a part.")


def _no_direction() -> str:
    return translate("Multibody", "That gives no direction. Pick an edge, or a flat or cylindrical face.")


def _reverse_button(place: Place) -> Any:
    return button(
        f"{place.field.name}Reverse",
        "\N{PLUS-MINUS SIGN}",
        lambda: place.reshape([-entry + 0.0 for entry in _numbers(place.value)]),
        translate("Multibody", "Reverses the direction"),
    )


def vector_rows(rows: Rows, place: Place, label: str) -> None:
    panel = place.panel

    def take(picked: Selected) -> None:
        pick = panel.design.pick(picked)
        if not (direction := pick and direction_of(pick)):
            raise InputError(_no_direction())
        panel.picks.tie(key_of(panel.fields, place.field), picked)
        place.reshape((np.array(direction) * (np.linalg.norm(_numbers(place.value)) or 1.0)).tolist())

    tip = translate("Multibody", "Takes the direction of the next edge or face that is selected")
    numbers = Rows(indented=True)
    for index, axis in enumerate("XYZ"):
        numbers.add(axis, number_box(place.entry(index), place.field.kind.unit, axis))
    title = place.named(QtWidgets.QLabel(label))
    rows.add(beside(title, _reverse_button(place), panel.pick_button(place.field.name, tip, take)))
    _tie_row(rows, place)
    rows.add(numbers)


def target_rows(
    rows: Rows,
    panel: EditPanel,
    name: str,
    label: str,
    offered: list[tuple[str, Any]],
    chosen: list[Any],
    picked_in: Callable[[list[Selected]], list[Any]],
) -> None:
    """A list of parts or joints to tick. `chosen` is changed in place."""
    known = [obj for _, obj in offered]
    offered = [*((obj.Label, obj) for obj in chosen if obj not in known), *offered]
    listing = shrinkable(QtWidgets.QListWidget(objectName=name))
    for text, obj in offered:
        item = QtWidgets.QListWidgetItem(text, listing)
        item.setCheckState(QtCore.Qt.Checked if obj in chosen else QtCore.Qt.Unchecked)
    lines = max(min(len(offered), _MOST_LINES), 1)
    listing.setFixedHeight(lines * max(listing.sizeHintForRow(0), listing.fontMetrics().height() + 4) + 8)
    listing.setHorizontalScrollBarPolicy(QtCore.Qt.ScrollBarAlwaysOff)
    ticked = [index for index, (_, obj) in enumerate(offered) if obj in chosen]
    shown_row = panel.remembered.get(name, ticked[0] if ticked else 0)
    QtCore.QTimer.singleShot(0, listing, lambda: listing.scrollToItem(listing.item(shown_row)))

    def change(targets: list[Any]) -> None:
        chosen[:] = dict.fromkeys(targets)
        panel.targets_changed()

    def tick(item: Any) -> None:
        obj = offered[listing.row(item)][1]
        panel.remembered[name] = listing.row(item)
        is_ticked = item.checkState() == QtCore.Qt.Checked
        change([*chosen, obj] if is_ticked else [other for other in chosen if other != obj])

    def take(picked: Selected) -> None:
        panel.armed = name  # it goes on taking picks until it is switched off
        change([*chosen, *picked_in([picked])])

    listing.itemChanged.connect(tick)
    has_all = bool(known) and len(chosen) >= len(known)
    everything = button(
        f"{name}All",
        translate("Multibody", "None") if has_all else translate("Multibody", "All"),
        lambda: change([] if has_all else [*chosen, *known]),
    )
    tip = translate("Multibody", "Adds what is selected next in the 3D view or the tree")
    title = QtWidgets.QLabel(f"{label} ({len(chosen)})")
    rows.add(beside(title, everything, panel.pick_button(name, tip, take)))
    rows.add(listing)
