"""The panel of an object that has lost a pick. One click in the 3D view mends it."""

from __future__ import annotations

from collections.abc import Callable

import FreeCAD
from PySide import QtCore

from ...document.objects import links
from ...document.objects.catalogue import marker_of, type_of
from ...document.objects.pick_fields import AttachedField
from ...document.picks.selection import Selected, selected
from ...document.study.attachment_plan import lost_picks, reattached
from ...errors import InputError
from ...model.parameters import BodyName
from ..services import macro_recording
from ..services.appearance import icon_of
from ..services.design_context import DesignContext
from ..widgets.controls import Label, Rows, beside
from .edit_panel import EditPanel

translate = FreeCAD.Qt.translate


def has_lost_picks(design: DesignContext, obj: FreeCAD.DocumentObject) -> bool:
    """Where a whole part is gone, the object's own panel asks for another."""
    fields = type_of(obj).fields
    try:
        if not isinstance(fields, AttachedField) or links.lost_labels(obj, "Parts"):
            return False
        fields.linked(obj, BodyName)
        return bool(lost_picks(design, obj))
    except InputError:
        return False


class LostPickPanel(EditPanel):
    def __init__(
        self, design: DesignContext, obj: FreeCAD.DocumentObject, then: Callable[[], None] | None = None
    ) -> None:
        """`then` is called once the object has all its picks again."""
        title, step = translate("Multibody", "Pick Again"), translate("Multibody", "Pick again")
        super().__init__(design, marker_of(obj), obj, title, icon_of(obj), step)
        self._title, self._keys = next(iter(lost_picks(design, obj).items()))
        self._then = then
        self._chosen: Selected | None = None
        self.picking_row = "Lost"

    def add_rows(self, rows: Rows) -> None:
        text = translate("Multibody", "'{}' followed {}, which is no longer there.")
        tip = translate("Multibody", "Takes the next face, edge or vertex that is selected")
        label = Label("Lost", text.format(self.obj.Label, self._title))
        rows.add(beside(label, self.pick_button("Lost", tip, self._take)))

    def prompt(self) -> str:
        return translate("Multibody", "Click what stands in for it in the 3D view.")

    def _take(self, picked: Selected) -> None:
        self.design.require_part(picked)
        try:
            reattached(self.design, self.obj, self._keys, picked)
        except InputError as error:
            raise InputError(str(error)[0].upper() + str(error)[1:]) from None
        self._chosen = selected(self.design.structure, picked)
        if self.accept_and_close():
            QtCore.QTimer.singleShot(0, self._go_on)

    def _go_on(self) -> None:
        if has_lost_picks(design := DesignContext(self.study), self.obj):
            LostPickPanel(design, self.obj, self._then).show()
        elif self._then:
            self._then()

    def lines(self) -> list[str]:
        return (
            [macro_recording.call("pick_again", self.study, self.obj, self._chosen)] if self._chosen else []
        )
