"""The small tables in which moves, and the points of a curve, are typed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

from ...errors import InputError
from ...model.laws import Table
from ...model.laws.channel_variables import is_channel
from ...model.laws.move_profiles import PROFILES, RAMPED
from ...model.laws.table_sheet import OpenChoice
from ..services.field_labels import words
from ..services.field_values import Unset, Values, unpacked
from ..services.installing import with_libraries
from ..widgets.controls import Rows, beside, shrinkable, tool_button, value_combo
from ..widgets.item_views import fill_table
from .edit_panel import FieldRef

translate = FreeCAD.Qt.translate

_MOST_LINES = 6
_MOST_POINTS = 200  # a longer table is measured data, which is read from its file again if it changes


def moves_table(rows: Rows, ref: FieldRef) -> None:
    segments = ref.value["segments"]
    keys = ["profile", "travel", "duration"]
    if any(segment["profile"] in RAMPED for segment in segments):
        keys.append("ramp")

    def headings() -> list[str]:
        units = {"travel": ref.value["unit"], "duration": "s"}
        return [_heading(words(key), units.get(key, "")).replace(" (", "\n(") for key in keys]

    def put(row: int, column: int, text: str) -> None:
        is_absent = keys[column] == "ramp" and not text.strip()
        segments[row][keys[column]] = None if is_absent else _number(text)

    def choose(segment: Values, profile: str) -> None:
        segment["profile"] = profile
        segment["travel"] = 0.0 if profile == "dwell" else segment["travel"]
        segment["ramp"] = segment["ramp"] if profile in RAMPED else None
        ref.panel.rebuild()

    table = _table(ref, headings, [[None, *(segment[key] for key in keys[1:])] for segment in segments], put)
    for column in range(1, len(keys)):  # the profiles' names need the width
        table.horizontalHeader().setSectionResizeMode(column, QtWidgets.QHeaderView.ResizeToContents)
    table.setFixedHeight(table.height() + table.fontMetrics().height())
    for row, segment in enumerate(segments):
        options = [(words(name), name) for name in PROFILES]
        box = value_combo(options, segment["profile"], lambda name, segment=segment: choose(segment, name))  # type: ignore[misc]
        box.view().setMinimumWidth(box.view().sizeHintForColumn(0))
        table.setCellWidget(row, 0, box)
    rows.add(table)

    def add() -> None:
        last = segments[-1] if segments else {"profile": "cycloidal", "travel": 0.0, "duration": 1.0}
        back = -last["travel"] + 0.0 if isinstance(last["travel"], float) else 0.0
        segments.append({"ramp": None} | last | {"travel": back})

    rows.add(beside(QtWidgets.QWidget(), *_row_buttons(ref, table, add, [segments])))


def points_table(rows: Rows, ref: FieldRef, unit: str | None) -> None:
    """`unit` is the SI unit of the values, which holds where the table names none."""
    values = ref.value
    columns = [values["x"], values["y"]]
    load = tool_button(
        f"{ref.field.name}Import",
        translate("Multibody", "Import CSV…"),
        lambda: with_libraries(["charset_normalizer"], lambda: _import(ref)),
        translate("Multibody", "Copies the first two columns of a text file into the study"),
    )
    if len(values["x"]) > _MOST_POINTS:
        rows.add(beside(QtWidgets.QLabel(translate("Multibody", "{} points").format(len(values["x"]))), load))
        return

    def headings() -> list[str]:
        x_unit = values["x_unit"] or ("s" if values["of"] == "time" else "")
        return [
            _heading(values["of"] if is_channel(values["of"]) else words(values["of"]), x_unit),
            _heading(translate("Multibody", "Value"), values["y_unit"] or unit or ""),
        ]

    def put(row: int, column: int, text: str) -> None:
        columns[column][row] = _number(text)

    def add() -> None:
        xs = [x for x in values["x"] if isinstance(x, float)]
        values["x"].append(2 * xs[-1] - xs[-2] if len(xs) > 1 else xs[-1] + 1 if xs else 0.0)
        values["y"].append(values["y"][-1] if values["y"] else 0.0)

    table = _table(ref, headings, [list(point) for point in zip(*columns, strict=False)], put)
    rows.add(table)
    rows.add(beside(QtWidgets.QWidget(), load, *_row_buttons(ref, table, add, columns)))


def _import(ref: FieldRef) -> None:
    path, _ = QtWidgets.QFileDialog.getOpenFileName(
        FreeCADGui.getMainWindow(),
        translate("Multibody", "Import Table"),
        "",
        translate("Multibody", "Tables (*.csv *.tsv *.txt);;All files (*)"),
    )
    if not path:
        return
    try:
        table = unpacked(_read_asking(path))
    except InputError as error:
        ref.panel.message.show_warning(str(error))
        return
    # Where the file names no unit, its numbers are in the one that the table's heading shows.
    kept = {key: ref.value.get(key) for key in ("interpolation", "outside", "area")}
    if is_channel(ref.value["of"]) or (not table["x_unit"] and ref.value["of"] == "velocity"):
        kept |= {"of": ref.value["of"], "x_unit": table["x_unit"] or ref.value["x_unit"]}
    ref.put_and_rebuild(table | kept | {"y_unit": table["y_unit"] or ref.value["y_unit"]})


def _read_asking(path: str, **chosen: Any) -> Table:
    """Ask for whatever the file leaves open."""
    try:
        return Table.from_csv(path, **chosen)
    except OpenChoice as choice:
        question = {
            "x": translate("Multibody", "Which column holds the time, position or speed?"),
            "y": translate("Multibody", "Which column holds the values?"),
            "decimal": translate("Multibody", "How is this number meant?"),
        }[choice.argument]
        title, answers = (
            translate("Multibody", "Import Table"),
            {text: key for key, text in choice.choices.items()},
        )
        window = FreeCADGui.getMainWindow()
        text, is_chosen = QtWidgets.QInputDialog.getItem(window, title, question, list(answers), 0, False)
        if not is_chosen:
            raise
        return _read_asking(path, **chosen, **{choice.argument: answers[text]})


def _heading(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def _number(text: str) -> float | Unset:
    try:
        return float(text.replace(QtCore.QLocale().decimalPoint(), "."))
    except ValueError:
        return Unset(text, translate("Multibody", "'{}' in the table is not a number.").format(text))


def _text(value: float | Unset | None) -> str:
    return "" if value is None else value.text if isinstance(value, Unset) else f"{value:.12g}"


def _table(
    ref: FieldRef,
    headings: Callable[[], list[str]],
    cells: list[list[float | Unset | None]],
    put: Callable[[int, int, str], None],
) -> QtWidgets.QTableWidget:
    table = shrinkable(QtWidgets.QTableWidget(len(cells), len(headings()), objectName=ref.field.name))
    table.verticalHeader().hide()
    table.horizontalHeader().setSectionResizeMode(QtWidgets.QHeaderView.Stretch)
    table.setHorizontalScrollBarPolicy(QtCore.Qt.ScrollBarAlwaysOff)
    table.setEditTriggers(QtWidgets.QAbstractItemView.AllEditTriggers)
    ref.panel.on_change(lambda: table.setHorizontalHeaderLabels(headings()))
    fill_table(table, [list(map(_text, row)) for row in cells])
    line = table.verticalHeader().defaultSectionSize()
    table.setFixedHeight(line * (min(len(cells), _MOST_LINES) + 1) + 4)

    def take(item: QtWidgets.QTableWidgetItem) -> None:
        put(item.row(), item.column(), item.text())
        ref.panel.changed()

    table.itemChanged.connect(take)
    return table


def _row_buttons(
    ref: FieldRef, table: QtWidgets.QTableWidget, add: Callable[[], None], lists: list[list[Any]]
) -> list[QtWidgets.QToolButton]:
    def append() -> None:
        add()
        ref.panel.rebuild()

    def remove() -> None:
        for entries in filter(None, lists):
            del entries[table.currentRow()]  # the last, where none is current
        ref.panel.rebuild()

    return [
        tool_button(f"{ref.field.name}Add", translate("Multibody", "Add"), append),
        tool_button(f"{ref.field.name}Remove", translate("Multibody", "Remove"), remove),
    ]
