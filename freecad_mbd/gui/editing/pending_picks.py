"""The picks that a panel's points and directions are attached to, until OK saves them."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import FreeCAD

from ...document.geometry.element_geometry import are_parallel
from ...document.objects.catalogue import type_of
from ...document.objects.composites import RecordField
from ...document.objects.fields import Field
from ...document.objects.pick_fields import AttachedField
from ...document.picks.attachments import direction_of
from ...document.picks.selection import Selected, selected
from ...errors import InputError
from ..services.design_context import DesignContext
from ..services.field_values import Values, copied


class PendingPicks:
    def __init__(self, design: DesignContext, obj: FreeCAD.DocumentObject) -> None:
        self._design = design
        self.present: dict[str, Selected] = {}  # by their names in `at`
        if obj is not None and isinstance(fields := type_of(obj).fields, AttachedField):
            with suppress(InputError):
                for key, tie in fields.attachments(obj).items():
                    with suppress(InputError):
                        self.present[key] = tie.where(design.posed)
        self._saved = dict(self.present)
        self._values: Values = {}

    def start(self, values: Values) -> None:
        """Note the values of the saved object."""
        self._values = copied(values)

    def attach(self, key: str | None, picked: Selected) -> None:
        if key is not None:
            self.present[key] = selected(self._design.structure, picked)

    def detach(self, *keys: str | None) -> None:
        self.present = {key: where for key, where in self.present.items() if key not in keys}

    def on_part(self, name: object) -> list[str]:
        return [key for key, where in self.present.items() if self._design.posed.pick(*where).name == name]

    def title(self, fields: RecordField, field: Field, value: Any) -> str:
        """Such as "Bar (Face3)"; empty for a value that has no pick, or a vector that has left its pick."""
        if (key := key_of(fields, field)) not in self.present:
            return ""
        pick = self._design.posed.pick(*self.present[key])
        assert isinstance(fields, AttachedField)
        if fields.attachables[key].is_vector:
            axis = direction_of(pick)
            if axis is None or not all(isinstance(x, float) for x in value) or not are_parallel(axis, value):
                return ""
        inner = [pick.obj.Label] if pick.member is None or pick.obj != pick.member.obj else []
        details = ", ".join(filter(None, [*inner, pick.element]))
        return f"{pick.name} ({details})" if details and pick.member else details or pick.name

    def argument(self, fields: RecordField, values: Values) -> Values:
        """The keyword `at`, if needed: the picks that are new or gone, or whose values have changed."""
        if not isinstance(fields, AttachedField):
            return {}
        edited = {
            k
            for k, attachable in fields.attachables.items()
            if attachable.get(values) != attachable.get(self._values)
        }
        at = {
            key: self.present.get(key)
            for key in fields.link_names
            if self.present.get(key) != self._saved.get(key) or (key in edited and key in self.present)
        }
        return {"at": at} if at else {}


def key_of(fields: RecordField, field: Field) -> str | None:
    return fields.key_of(field) if isinstance(fields, AttachedField) else None
