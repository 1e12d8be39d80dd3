"""The panel of a profile contact, a cam or a point on a curve, whose geometry is traced from two picks."""

from __future__ import annotations

from contextlib import suppress

import FreeCAD
from PySide import QtWidgets

from ...document.internal_units import MM
from ...document.measuring.outlines import CAM, POINT_ON_CURVE, PROFILE, Tracing
from ...document.objects.curve_fields import PICKS, CurveField
from ...document.objects.fields import Context
from ...document.parts import BrokenReference
from ...document.picks.selection import Picked, Selected, picked, resolved
from ...document.study.traced_contacts import hinge_axes
from ...errors import InputError
from ...model.parameters import BodyName, parameters
from .. import markers
from ..services import macro_recording
from ..services.design_context import DesignContext
from ..services.field_values import Values, references, resolved_values, unpacked
from ..widgets.controls import Label, Rows, beside, shrinkable
from .element_panel import ElementPanel
from .rows import record_rows

translate, QT_TRANSLATE_NOOP = FreeCAD.Qt.translate, FreeCAD.Qt.QT_TRANSLATE_NOOP

_FUNCTIONS = {PROFILE: "profiles_between", CAM: "cam_between", POINT_ON_CURVE: "point_on_curve_between"}
_OUTLINE = QT_TRANSLATE_NOOP("Multibody", "select the part, a face or an edge of its outline, or a sketch")
# The label of each pick, and what it asks for.
_SIDES = {
    PROFILE: (
        (QT_TRANSLATE_NOOP("Multibody", "Part"), _OUTLINE),
        (QT_TRANSLATE_NOOP("Multibody", "Against"), _OUTLINE),
    ),
    CAM: (
        (QT_TRANSLATE_NOOP("Multibody", "Cam"), _OUTLINE),
        (
            QT_TRANSLATE_NOOP("Multibody", "Follower"),
            QT_TRANSLATE_NOOP("Multibody", "select its roller, its face, or a vertex for a knife edge"),
        ),
    ),
    POINT_ON_CURVE: (
        (
            QT_TRANSLATE_NOOP("Multibody", "Curve"),
            QT_TRANSLATE_NOOP("Multibody", "select a sketch or an edge"),
        ),
        (
            QT_TRANSLATE_NOOP("Multibody", "Point"),
            QT_TRANSLATE_NOOP("Multibody", "select a vertex, or something round for its centre"),
        ),
    ),
}
_BODIES = ("bodies", "body", "other")


class OutlinePanel(ElementPanel):
    """An object that a script gave its own curves has no picks, and keeps those curves until it gets some."""

    def __init__(self, design: DesignContext, marker: str, obj: FreeCAD.DocumentObject | None = None) -> None:
        super().__init__(design, marker, obj)
        self._kind = self.fields.record.type
        self._sides: list[Picked | None] = self.fields.picks(obj)
        self._problem = self._remarks = ""
        self._given: set[str] = self.fields.given(obj)
        self._linked = list(self._sides)  # also those that are lost
        if any(self._sides):
            self._pick_lost()
            self._trace_saved()
        self._before = self._state()

    def _state(self) -> object:
        return list(self._sides), repr({k: v for k, v in self.values.items() if k not in self._curve_keys})

    @property
    def _curve_keys(self) -> list[str]:
        return [key for key, field in self.fields.fields.items() if isinstance(field, CurveField)]

    # Picks.

    def start_from(self, selected: list[Selected]) -> None:
        """Several faces or edges of one part are one pick."""
        by_part: dict[str, list[Selected]] = {}
        for item in selected:
            if pick := self.design.pick(item):
                by_part.setdefault(pick.name, []).append(item)
        for side, items in enumerate(list(by_part.values())[:2]):
            try:
                found = [picked(self.design.structure, item) for item in items]
            except InputError:  # the panel asks for it, and then says why this will not do
                continue
            names = (name for root, some in found for name in some if root == found[0][0])
            self._sides[side] = found[0][0], tuple(names)
        self._trace()

    def _take(self, side: int, item: Selected) -> None:
        self.design.require_part(item)
        self._sides[side], self._given = picked(self.design.structure, item), set()
        self._trace()
        self.rebuild()

    def _trace_saved(self) -> None:
        try:
            self._use(self.fields.tracing(self.obj, Context(self.design)))
        except InputError as error:
            text = str(error)
            self._problem = text if text.endswith(".") else f"'{self.name}' {text}."

    def _pick_lost(self) -> None:
        for side in (1, 0):
            try:
                self._sides[side] = self.fields.present_pick(self.obj, side, self.design.structure)
                if pick := self._sides[side]:
                    resolved(self.design.structure, pick)
            except BrokenReference:
                self._sides[side], self.picking_row = None, PICKS[side]

    def _trace(self) -> None:
        first, second = self._sides
        self.picking_row = "" if first and second else PICKS[first is not None]
        self._problem = self._remarks = ""
        if not (first and second):
            return
        try:
            reading = self.design.reading
            likely = hinge_axes(reading, self.design, (first, second)) if reading else []
            self._use(self.design.trace(self._kind, (first, second), likely))
        except BrokenReference as error:
            self._problem = translate("Multibody", "The other pick refers to {}").format(error)
        except InputError as error:
            self._problem = str(error)

    def _use(self, tracing: Tracing) -> None:
        self._sides, self._remarks = list(tracing.picks), " ".join(tracing.warnings)
        self.values |= {key: unpacked(v) for key, v in tracing.values.items() if key not in self._given}
        if "bodies" in self.values:
            self.values["bodies"] = list(tracing.bodies)
        else:
            self.values["body"], self.values["other"] = tracing.bodies

    def prompt(self) -> str:
        if self.picking_row not in PICKS:
            return super().prompt()
        label, wanted = _SIDES[self._kind][PICKS.index(self.picking_row)]
        return f"{translate('Multibody', label)}: {translate('Multibody', wanted)}."

    # Rows.

    def parameter_rows(self, rows: Rows) -> None:
        for side, (label, wanted) in enumerate(_SIDES[self._kind]):
            text = shrinkable(QtWidgets.QLineEdit(self._title(side), objectName=PICKS[side], readOnly=True))
            text.setPlaceholderText(translate("Multibody", "not picked"))
            text.setCursorPosition(0)
            tip = translate("Multibody", wanted).capitalize()
            button = self.pick_button(PICKS[side], tip, lambda item, side=side: self._take(side, item))  # type: ignore[misc]
            rows.add(translate("Multibody", label), beside(text, button))
        if found := self._geometry():
            summary = Label("Traced")
            summary.setText(f"{self._summary(found)} {self._remarks}".strip())
            rows.add(summary)
        more = self._replaces_rows if self.family == "Joint" else None
        record_rows(rows, self.root, leave_out=(*_BODIES, *self.fields.traced), more=more)

    def _title(self, side: int) -> str:
        if (pick := self._sides[side] or self._linked[side]) is None:
            is_given = self.obj is not None and not any(self._sides) and self._geometry()
            part = getattr(self.obj, references(self.fields, BodyName)[side].name) if is_given else None
            label = part.Label if part else translate("Multibody", "Ground")
            return translate("Multibody", "{} (given curves)").format(label) if is_given else ""
        with suppress(BrokenReference):
            if found := self._sides[side] and resolved(self.design.structure, pick):
                first = found[0]
                inner = [first.obj.Label] if first.member and first.obj != first.member.obj else []
                details = ", ".join(filter(None, [*inner, *(each.element for each in found)]))
                return f"{first.name} ({details})" if details else first.name
        return translate("Multibody", "{} (lost)").format(pick[0].Label)

    def _geometry(self) -> Values | None:
        """The traced values, once they are all there."""
        if not self._problem and (all(self._sides) or not any(self._sides)):
            with suppress(InputError):
                return resolved_values(self.fields, {key: self.values[key] for key in self.fields.traced})
        return None

    def _summary(self, found: Values) -> str:
        if self._kind == PROFILE:
            counts = [sum(len(curve.edges) for curve in found[key]) for key in ("profile", "profile2")]
            heights = {round(float(c.points(1)[0] @ found["axis"]), 6) for c in found["profile"]}
            text = translate("Multibody", "Edges of the outlines: {} and {}.").format(*counts)
            levels = translate("Multibody", "They can touch at {} levels.").format(len(heights))
            return f"{text} {levels}" if len(heights) > 1 else text
        text = translate("Multibody", "Edges of the curve: {}.").format(len(found["curve"].edges))
        if self._kind == POINT_ON_CURVE:
            return text
        if found["radius"]:
            radius = FreeCAD.Units.Quantity(found["radius"] / MM, "mm").UserString
            return f"{text} {translate('Multibody', 'The follower is a roller of radius {}.').format(radius)}"
        if found["curve2"]:
            return f"{text} {translate('Multibody', 'The follower touches with its own outline.')}"
        return f"{text} {translate('Multibody', 'The follower is a knife edge.')}"

    def glyphs(self) -> list[markers.Glyph]:
        found = self._geometry()
        return (
            markers.outline_glyphs(self.design, self.marker, self.name, markers.outlines_of(found))
            if found
            else []
        )

    # The edit.

    def lines(self) -> list[str]:
        self._check_name()
        if self._problem:
            raise InputError(self._problem)
        if not self._geometry():
            label = translate("Multibody", _SIDES[self._kind][self._sides[0] is not None][0])
            raise InputError(translate("Multibody", "{} is still missing.").format(label))
        values = resolved_values(self.fields, self.values)
        record = written = self.fields.record(self.name, **values)
        if all(self._sides):
            declared = parameters(self.fields.record)
            traced = {*_BODIES, *self.fields.traced} - self._given - {"axis"}
            settings = {
                key: value
                for key, value in values.items()
                if key not in traced and (value != declared[key].default or key in {"axis", *self._given})
            }
            picks = (_as_given(*pick) for pick in self._sides if pick)
            written = macro_recording.call(_FUNCTIONS[self._kind], self.study, self.name, *picks, **settings)
        return self._lines_for(record, written, self._state() == self._before)


def _as_given(root: FreeCAD.DocumentObject, names: tuple[str, ...]) -> object:
    return (root, names[0] if len(names) == 1 else list(names)) if names else root
