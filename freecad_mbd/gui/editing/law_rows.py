"""The rows of a law: a constant, a formula, moves, a table or a spreadsheet, and a preview of it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import FreeCAD
from PySide import QtWidgets

from ...document.objects.law_fields import FORMULA, MOVES, SPREADSHEET, TABLE
from ...errors import InputError
from ...model.laws import as_expression
from ..panels.task_panel import text_label
from ..services.field_values import Unset, form_of, resolved, starting
from ..widgets.controls import Place, Rows, combo, shrinkable
from .law_preview import Preview
from .law_tables import moves_table, points_table
from .number_boxes import number_box
from .unit_input import users_unit

translate = FreeCAD.Qt.translate

_NONE, _CONSTANT = "None", "Constant"
_WRITTEN_UNITS = ("mm", "cm", "m", "in", "ft", "N", "kN", "lbf")


def law_rows(rows: Rows, place: Place, record_rows: Callable[..., None]) -> None:
    field, unit, form = place.field, place.unit(place.field.kind.unit), _form(place.value)
    forms = {
        translate("Multibody", "None"): _NONE,
        translate("Multibody", "Constant"): _CONSTANT,
        translate("Multibody", "Formula"): FORMULA,
        translate("Multibody", "Moves"): MOVES,
        translate("Multibody", "Table"): TABLE,
        translate("Multibody", "Spreadsheet"): SPREADSHEET,
    }
    offered = {text: name for text, name in forms.items() if name != _NONE or field.default is None}

    def choose(chosen: str) -> None:
        remembered = place.panel.remembered
        remembered[field.name, form] = place.value
        place.reshape(remembered.get((field.name, chosen)) or _first(place, chosen, unit))

    rows.add(place.label, place.named(combo(offered, form, choose), "Form"))
    if form == _NONE:
        return
    inner = Rows(indented=True)
    rows.add(inner)
    if form == _CONSTANT:
        inner.add(translate("Multibody", "Value"), number_box(place, unit, is_text=True))
        return
    details = place if form == FORMULA else replace(place, field=field.forms[form])
    if form == FORMULA:
        inner.add(_formula_box(place))
    elif form == SPREADSHEET:
        sheets = [(obj.Label, obj) for obj in place.panel.document.findObjects("Spreadsheet::Sheet")]
        box = combo(sheets, place.value["sheet"], place.entry("sheet").put)
        inner.add(translate("Multibody", "Sheet"), place.named(box, "Sheet"))
    else:
        (moves_table if form == MOVES else points_table)(inner, details)
    _preview_rows(inner, place, unit)
    if form != FORMULA:
        record_rows(inner, details, leave_out=("x", "y") if form == TABLE else ("segments",))


def _form(value: Any) -> str:
    if isinstance(value, dict):
        return form_of(value)
    return _NONE if value is None else FORMULA if isinstance(value, str | Unset) else _CONSTANT


def _first(place: Place, form: str, unit: str | None) -> Any:
    """A law to start from, which shows how the form is used."""
    if form in (_NONE, _CONSTANT):
        return None if form == _NONE else 0.0
    name = "deg" if unit == "rad" else users_unit(0.01 if unit == "m" else 10, unit or "")[1]
    name = name if name in (*_WRITTEN_UNITS, "deg") else unit or ""
    size = 1.0 if name in ("in", "m", "ft") else 10.0
    if form == FORMULA:
        return f"{size:g} {name} * sin(2*pi * t)"
    values = starting(place.field.forms[form])
    if form == MOVES:
        move = {"profile": "cycloidal", "travel": size, "duration": place.panel.end_time, "ramp": None}
        return values | {"segments": [move], "unit": name}
    if form == TABLE:
        return values | {"x": [0.0, place.panel.end_time], "y": [0.0, size], "y_unit": name}
    return values | {"sheet": next(iter(place.panel.document.findObjects("Spreadsheet::Sheet")), None)}


def _formula_box(place: Place) -> Any:
    value = place.value
    box = shrinkable(place.named(QtWidgets.QLineEdit(value.text if isinstance(value, Unset) else value)))
    names = ", ".join(["t", *({"position": "x", "velocity": "v"}[name] for name in _variables(place))])
    box.setPlaceholderText(translate("Multibody", "a formula of {}").format(names))
    box.setToolTip(translate("Multibody", "A formula of {}. Numbers without a unit are SI.").format(names))
    box.textEdited.connect(lambda text: place.put(text if text.strip() else Unset()))
    place.panel.leave_to_expression(box)
    return box


def _variables(place: Place) -> dict[str, str | None]:
    declared = place.field.kind.variables
    if isinstance(declared, Mapping):
        return dict(declared)
    rate = place.coordinate and f"{place.coordinate}/s"
    return {name: place.coordinate if name == "position" else rate for name in declared}


def _preview_rows(rows: Rows, place: Place, unit: str | None) -> None:
    problem, preview = text_label(f"{place.field.name}Problem"), place.named(Preview(), "Preview")
    rows.add(problem)
    rows.add(preview)

    def refresh() -> None:
        text, variables = "", _variables(place)
        try:
            law = resolved(place.field, place.value, place.key)
            try:
                expression = as_expression(law, unit, variables)
            except InputError as error:
                raise InputError(f"{place.label} {error}") from None
            preview.draw(law, expression, unit or "", variables, place.panel.end_time)
        except InputError as error:
            text = str(error)
        problem.setText(f"\N{WARNING SIGN} {text}" if text else "")
        problem.setVisible(bool(text))
        preview.setVisible(not text)
        if text:
            place.panel.flagged.append(text)

    place.panel.on_change(refresh)
