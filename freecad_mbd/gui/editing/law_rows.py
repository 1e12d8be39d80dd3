"""The rows of a law: a constant, a formula, moves, a table or a spreadsheet, and a preview of it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import FreeCAD
from PySide import QtWidgets

from ...document.objects.law_fields import FORMULA, MOVES, SPREADSHEET, TABLE
from ...errors import InputError
from ...model.drive_train import TorqueCurve
from ...model.laws import as_expression
from ...model.laws.channel_variables import is_channel
from ..services.field_labels import words
from ..services.field_values import Unset, default_value, form_of, resolved
from ..widgets.controls import Label, Rows, shrinkable, value_combo
from .edit_panel import FieldRef
from .law_preview import LawPreview
from .law_tables import moves_table, points_table
from .number_boxes import number_box
from .unit_input import users_unit

translate = FreeCAD.Qt.translate

_NONE, _CONSTANT = "None", "Constant"
_WRITTEN_UNITS = ("mm", "cm", "m", "in", "ft", "N", "kN", "lbf")


def law_rows(rows: Rows, ref: FieldRef, record_rows: Callable[..., None]) -> None:
    field, unit, form = ref.field, ref.unit(ref.field.kind.unit), _form(ref.value)
    forms = {
        translate("Multibody", "None"): _NONE,
        translate("Multibody", "Constant"): _CONSTANT,
        translate("Multibody", "Formula"): FORMULA,
        translate("Multibody", "Moves"): MOVES,
        translate("Multibody", "Table"): TABLE,
        translate("Multibody", "Spreadsheet"): SPREADSHEET,
    }
    if isinstance(field.kind, TorqueCurve):
        del forms[translate("Multibody", "Moves")]
    offered = [(text, name) for text, name in forms.items() if name != _NONE or field.default is None]

    def choose(chosen: str) -> None:
        remembered = ref.panel.remembered
        remembered[field.name, form] = ref.value
        ref.put_and_rebuild(remembered.get((field.name, chosen)) or _first(ref, chosen, unit))

    rows.add(ref.label, ref.named(value_combo(offered, form, choose), "Form"))
    if form == _NONE:
        return
    inner = Rows(indented=True)
    rows.add(inner)
    if form == _CONSTANT:
        inner.add(translate("Multibody", "Value"), number_box(ref, unit, is_text=True))
        return
    details = ref if form == FORMULA else replace(ref, field=field.forms[form])
    if form in (TABLE, SPREADSHEET):
        _variable_row(inner, ref, details)
    if form == FORMULA:
        inner.add(_formula_box(ref))
    elif form == SPREADSHEET:
        sheets = [(obj.Label, obj) for obj in ref.panel.document.findObjects("Spreadsheet::Sheet")]
        box = value_combo(sheets, ref.value["sheet"], ref.entry("sheet").put)
        inner.add(translate("Multibody", "Sheet"), ref.named(box, "Sheet"))
    elif form == MOVES:
        moves_table(inner, details)
    else:
        points_table(inner, details, unit)
    if not isinstance(field.kind, TorqueCurve):  # a run draws it, with the duty
        _preview_rows(inner, ref, unit)
    if form != FORMULA:
        shown_above = ("x", "y", "of") if form == TABLE else ("segments", "of")
        record_rows(inner, details, leave_out=(*shown_above, *["area"] * (unit != "N")))


def _form(value: object) -> str:
    if isinstance(value, dict):
        return form_of(value)
    return _NONE if value is None else FORMULA if isinstance(value, str | Unset) else _CONSTANT


def _first(ref: FieldRef, form: str, unit: str | None) -> Any:
    """An example law of that form, to start from."""
    if form in (_NONE, _CONSTANT):
        return None if form == _NONE else 0.0
    if isinstance(ref.field.kind, TorqueCurve):
        return _first_curve(ref, form)
    name = "deg" if unit == "rad" else users_unit(0.01 if unit == "m" else 10, unit or "")[1]
    name = name if name in (*_WRITTEN_UNITS, "deg") else unit or ""
    size = 1.0 if name in ("in", "m", "ft") else 10.0
    if form == FORMULA:
        return f"{size:g} {name} * sin(2*pi * t)"
    values = default_value(ref.field.forms[form])
    if form == MOVES:
        move = {"profile": "cycloidal", "travel": size, "duration": ref.panel.end_time, "ramp": None}
        return values | {"segments": [move], "unit": name}
    if form == TABLE:
        return values | {"x": [0.0, ref.panel.end_time], "y": [0.0, size], "y_unit": name}
    return values | {"sheet": _first_sheet(ref)}


def _first_sheet(ref: FieldRef) -> FreeCAD.DocumentObject | None:
    return next(iter(ref.panel.document.findObjects("Spreadsheet::Sheet")), None)


def _first_curve(ref: FieldRef, form: str) -> Any:
    """A motor's curve in a data sheet's units, which starts at the constant that it replaces."""
    torque = ref.value if isinstance(ref.value, float) and ref.value > 0 else 1.0
    if form == FORMULA:
        return f"{torque:g} N m * (1 - v / (6000 rpm))"
    values = default_value(ref.field.forms[form]) | {"of": "velocity", "interpolation": "linear"}
    if form == SPREADSHEET:
        return values | {"sheet": _first_sheet(ref)}
    points = {"x": [0.0, 2000.0, 3000.0], "y": [torque, torque, torque / 2]}
    return values | points | {"x_unit": "rpm", "y_unit": "N m"}


def _formula_box(ref: FieldRef) -> QtWidgets.QLineEdit:
    value = ref.value
    box = shrinkable(ref.named(QtWidgets.QLineEdit(value.text if isinstance(value, Unset) else value)))
    time = [] if isinstance(ref.field.kind, TorqueCurve) else ["t"]
    names = ", ".join([*time, *({"position": "x", "velocity": "v"}[name] for name in _variables(ref))])
    box.setPlaceholderText(translate("Multibody", "a formula of {}").format(names))
    if ref.field.kind.unit_of:
        names = translate("Multibody", "{} and channels of motion, such as Crank.position").format(names)
    box.setToolTip(translate("Multibody", "A formula of {}. Numbers without a unit are SI.").format(names))
    box.textEdited.connect(lambda text: ref.put(text if text.strip() else Unset()))
    ref.panel.lock_if_bound(box)
    return box


def _variable_row(rows: Rows, law: FieldRef, table: FieldRef) -> None:
    """What a table depends on. For a force, a channel may be typed in."""
    ref = replace(table.entry("of", table.field.fields["of"]), key="of")
    options = {words(option): option for option in ref.field.kind.options}
    if is_channel(ref.value):
        options[ref.value] = ref.value
    box = ref.named(value_combo(options.items(), ref.value, lambda chosen: None))
    if law.field.kind.unit_of:
        box.setEditable(True)
        box.setInsertPolicy(QtWidgets.QComboBox.NoInsert)
        box.setToolTip(translate("Multibody", "Choose a variable, or type a channel such as Crank.position"))
    box.currentTextChanged.connect(lambda text: ref.put(options.get(text, text.strip())))
    rows.add(ref.label, box)


def _variables(ref: FieldRef) -> dict[str, str | None]:
    declared = ref.field.kind.variables
    if isinstance(declared, Mapping):
        return dict(declared)
    rate = ref.coordinate and f"{ref.coordinate}/s"
    return {name: ref.coordinate if name == "position" else rate for name in declared}


def _preview_rows(rows: Rows, ref: FieldRef, unit: str | None) -> None:
    problem, preview = Label(f"{ref.field.name}Problem"), ref.named(LawPreview(), "Preview")
    rows.add(problem)
    rows.add(preview)

    def refresh() -> None:
        text, variables = "", _variables(ref)
        try:
            law = resolved(ref.field, ref.value, ref.key)
            try:
                expression = as_expression(law, unit, variables, ref.field.kind.unit_of)
            except InputError as error:
                raise InputError(f"{ref.label} {error}") from None
            preview.draw(law, expression, unit or "", variables, ref.panel.end_time)
        except InputError as error:
            text = str(error)
        problem.show_warning(text)
        preview.setVisible(not text)
        if text:
            ref.panel.row_problems.append(text)

    ref.panel.on_change(refresh)
