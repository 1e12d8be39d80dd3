"""Curves in saved objects: given ones, and those that are traced afresh from picked geometry."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator
from dataclasses import MISSING, dataclass
from typing import Any

import numpy as np

from ...errors import InputError
from ...model.curves import Curve
from ...model.parameters import BodyName, as_tuple
from ...spatial import Transform
from ..measuring.edge_chains import moved_curve
from ..measuring.outlines import TRACED, Tracing
from ..measuring.path_curves import LinkedCurve
from ..parts import Structure
from ..picks.geometric_signature import Signature
from ..picks.selection import Picked
from ..picks.topological_naming import find_element, signature_of_pick
from ..session import App
from . import links
from .composites import RecordField
from .fields import CarriedField, Context
from .pick_fields import as_lost_pick, declare_notes, read_note, write_note

PICKS = ("Outline1", "Outline2")
GIVEN = "NotTraced"
_PICK = "App::PropertyLinkSubHidden"


class TracedCurve(LinkedCurve):
    tracing: Tracing


def traced_values(tracing: Tracing) -> dict[str, Any]:
    """The traced values, with each curve tagged with its tracing."""

    def tagged(value: Any) -> Any:
        if not isinstance(value, Curve):
            return tuple(map(tagged, value)) if isinstance(value, tuple) else value
        curve = object.__new__(TracedCurve)
        vars(curve).update(vars(value), tracing=tracing)
        return curve

    return {key: tagged(value) for key, value in tracing.values.items()}


def _moved(value: Any, frame: Transform) -> Any:
    if np.array_equal(frame, np.eye(4)):
        return value
    moved = tuple(moved_curve(curve, frame) for curve in as_tuple(value))
    return moved if isinstance(value, tuple) else moved[0]


class CurveField(CarriedField):
    """One or several curves as they stand in a model file, but in their part's axes."""

    def add(self, obj: App.DocumentObject, name: str, property_type: str, help: str = "") -> bool:
        more = "It is written as in a model file, in its part's own axes, and is empty while it is traced."
        return super().add(obj, name, property_type, f"{self.help} {more}")

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        local = value and self.kind.to_json(_moved(value, np.linalg.inv(self.frame(context))))
        setattr(obj, self.name, json.dumps(local) if value else "")

    def read(self, obj: App.DocumentObject, context: Context) -> Any:
        if not (text := getattr(obj, self.name)).strip():
            if self.default is MISSING:
                raise links.Missing(f"has no {self.name}, and no picks to trace it from. Pick them again")
            return self.default
        try:
            return _moved(self.kind.clean(json.loads(text)), self.frame(context))
        except InputError as error:
            raise InputError(f"{self.name} {error}") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{self.name} is wrong. Write it as in a model file: {error}.") from None


@dataclass(frozen=True)
class TracedField(RecordField):
    """A record whose geometry follows two picks, if it has them, but for the values that were given."""

    @property
    def traced(self) -> tuple[str, ...]:
        return TRACED[self.record.type]

    def declare(self, obj: App.DocumentObject) -> None:
        super().declare(obj)
        for name, which in zip(PICKS, ("first", "second"), strict=True):
            self.add(obj, name, _PICK, f"What is traced on the {which} part, whenever the study is read.")
        self.add(obj, GIVEN, "App::PropertyStringList", "The parameters that keep the values given here.")
        declare_notes(obj)

    def properties(self, obj: App.DocumentObject) -> Iterator[str]:
        yield from super().properties(obj)
        yield from (*PICKS, GIVEN)

    def picks(self, obj: App.DocumentObject) -> list[Picked | None]:
        """The two picks as their links hold them."""
        linked = (getattr(obj, name, None) for name in PICKS)
        return [(pick[0], tuple(filter(None, pick[1]))) if pick and pick[0] else None for pick in linked]

    def present_pick(self, obj: App.DocumentObject, side: int, structure: Structure) -> Picked | None:
        """A pick with its elements' present numbers. Raises BrokenReference if one is lost."""
        pick, signatures = self.picks(obj)[side], read_note(obj, PICKS[side], Signature)
        if pick is None or not isinstance(signatures, list) or len(signatures) != len(pick[1]):
            return pick
        return pick[0], tuple(
            find_element(structure, pick[0], n, m) for n, m in zip(pick[1], signatures, strict=True)
        )

    def given(self, obj: App.DocumentObject) -> set[str]:
        return set(getattr(obj, GIVEN, ()))

    def follows(self, obj: App.DocumentObject) -> set[str]:
        """The parameters that are traced, and so whose properties do not count."""
        return set(self.traced) - self.given(obj) if any(self.picks(obj)) else set()

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        values = {key: getattr(value, key) for key in self.fields}
        curves = [key for key in self.traced if isinstance(self.fields[key], CurveField)]
        tracing = next(
            (c.tracing for key in curves for c in as_tuple(values[key]) if hasattr(c, "tracing")), None
        )
        bodies = value.bodies if "bodies" in values else (value.body, value.other)
        if tracing and not self._is_between(tracing, bodies, context):
            tracing = None
        given = [key for key in self.traced if tracing and values[key] != tracing.values[key]]
        self.write_values(
            obj, values | {key: None for key in curves if tracing and key not in given}, context
        )
        for index, name in enumerate(PICKS):
            root, names = tracing.picks[index] if tracing else (None, ())
            setattr(obj, name, (root, list(names)) if tracing else None)
            write_note(
                obj, name, [signature_of_pick(context.scene.structure, root, n).to_json() for n in names]
            )
        setattr(obj, GIVEN, given)

    @staticmethod
    def _is_between(tracing: Tracing, bodies: tuple[str, str], context: Context) -> bool:
        """Whether it was traced in this document, and the record still joins the parts that were picked."""
        documents = {root.Document for root, _ in tracing.picks}
        return tuple(bodies) == tracing.bodies and documents == {context.scene.study.Document}

    def read_values(
        self, obj: App.DocumentObject, context: Context, keys: Collection[str] | None = None
    ) -> dict[str, Any]:
        wanted = self.fields.keys() if keys is None else set(keys)
        if not (traced := wanted & self.follows(obj)):
            return super().read_values(obj, context, keys)
        tracing = context.scene.tracings[obj] = self.tracing(obj, context)
        return super().read_values(obj, context, wanted - traced) | {
            key: tracing.values[key] for key in traced
        }

    def tracing(self, obj: App.DocumentObject, context: Context) -> Tracing:
        parts = self.linked(obj, BodyName)
        with as_lost_pick():
            first, second = (self.present_pick(obj, side, context.scene.structure) for side in (0, 1))
        if first is None or second is None:
            raise links.Missing("has lost one of its two picks. Pick it again")
        normal = np.array(super().read_values(obj, context, ["axis"]).get("axis", ()))
        likely = [tuple((normal / np.linalg.norm(normal)).tolist())] if normal.any() else []
        with as_lost_pick():
            tracing = context.scene.trace(self.record.type, (first, second), likely)
        linked = [context.scene.name_of(part, True) for part in parts]
        owners = [
            context.scene.structure.pick(root, "".join(names[:1])).member for root, names in tracing.picks
        ]
        if linked != [context.scene.name_of(member and member.obj, True) for member in owners]:
            raise links.Missing("has picks that are not on its two parts. Pick them again")
        return tracing

    def edited(self, obj: App.DocumentObject, name: str) -> None:
        super().edited(obj, name)
        for key in set(self.traced) - {"axis"}:  # an edited axis only says which plane is meant
            field = self.fields[key]
            if name == field.name and any(self.picks(obj)):
                is_given = not isinstance(field, CurveField) or getattr(obj, name).strip()
                setattr(obj, GIVEN, sorted(self.given(obj) - {key} | ({key} if is_given else set())))
