"""The Collide panel: which parts touch by their solids, by which law, and the pairs that differ."""

from __future__ import annotations

from itertools import combinations

import FreeCAD
from PySide import QtWidgets

from ...document.objects import links
from ...document.objects.catalogue import COLLISION, active_children, children, marker_of, type_of
from ...document.objects.fields import Context
from ...document.parts import Member
from ...document.study.colliding import unused_label
from ...errors import InputError
from ...model.parameters import GROUND
from ..services import macro_recording
from ..services.appearance import icon_of_marker
from ..services.design_context import DesignContext
from ..services.document_access import selection
from ..services.field_values import copied, default_value, resolved_values, stored_values
from ..widgets.controls import Rows, shrinkable
from .edit_panel import EditPanel
from .initial_values import first_values
from .pair_rows import PairList, SinglePair
from .pick_rows import target_rows
from .rows import record_rows

translate = FreeCAD.Qt.translate

_LAW = ("friction", "restitution")


class CollisionPanel(EditPanel):
    def __init__(
        self,
        design: DesignContext,
        selected: list[FreeCAD.DocumentObject],
        obj: FreeCAD.DocumentObject | None = None,
    ) -> None:
        """Edits `obj`, else the collision of exactly the selected parts, else a new one."""
        saved = active_children(design.study, COLLISION)
        obj = obj or next((o for o in saved if set(links.remaining(o, "Solids")) == set(selected)), None)
        step = translate("Multibody", "Edit collision") if obj else translate("Multibody", "Add collision")
        title = translate("Multibody", "Collide")
        super().__init__(design, COLLISION, obj, title, icon_of_marker(COLLISION), step)
        self.name = obj.Label if obj else unused_label(self.study, translate("Multibody", "Collision"))
        self.targets = links.remaining(obj, "Solids") if obj else list(selected)
        self.has_all = not self.targets and not (obj and links.lost_labels(obj, "Solids"))
        if obj:
            self.values = stored_values(type_of(obj).fields, obj, Context(design))
        else:
            friction = first_values(self.fields.fields["friction"].inner)
            self.values = default_value(self.fields) | {"friction": friction}
        self.pairs = PairList(self, self.fields.fields["excluded"].read(obj, Context(design)) if obj else ())
        self.to_free: list[FreeCAD.DocumentObject] = []
        self._suggested: list[FreeCAD.DocumentObject] = []
        self._before = self._state()

    def _state(self) -> object:
        return self.name, self.has_all, list(self.targets), copied(self.values), self.pairs.excluded

    @property
    def members(self) -> list[Member]:
        if self.has_all:
            return self.design.parts
        return list(dict.fromkeys(m for obj in self.targets for m in self.design.structure.members_of(obj)))

    def add_rows(self, rows: Rows) -> None:
        name = shrinkable(QtWidgets.QLineEdit(self.name, objectName="Name"))
        name.textEdited.connect(self._rename)
        rows.add(translate("Multibody", "Name"), name)
        text = translate("Multibody", "All parts")
        everything = QtWidgets.QCheckBox(text, objectName="AllParts", checked=self.has_all)
        everything.setToolTip(translate("Multibody", "Includes the parts that are drawn later"))
        everything.toggled.connect(self._choose_all)
        rows.add(everything)
        if not self.has_all:
            self._part_rows(rows, "Parts", translate("Multibody", "Parts"), self.design.parts, self.targets)
        if loose := self._loose_parts():
            self._part_rows(rows, "Free", translate("Multibody", "Let move freely"), loose, self.to_free)
        record_rows(rows, self.root, common=_LAW, leave_out=("solids", "excluded"))
        self.pairs.add_rows(rows, self._new_pair)

    def _part_rows(
        self, rows: Rows, name: str, label: str, offered: list[Member], chosen: list[FreeCAD.DocumentObject]
    ) -> None:
        listed = [(member.name, member.obj) for member in offered]
        target_rows(rows, self, name, label, listed, chosen, self.design.picked_parts)

    def _rename(self, name: str) -> None:
        self.name = name.strip()
        self.changed()

    def _choose_all(self, has_all: bool) -> None:
        self.has_all, self.picking_row = has_all, ""
        self.rebuild()

    def _loose_parts(self) -> list[Member]:
        """The ticked parts that stand still only for want of a joint.

        If nothing would move, these start as freed, but for the largest where nothing is grounded.
        """
        design = self.design
        still = [m for m in self.members if design.body_of(m) == GROUND] if design.reading else []
        loose = [member for member in still if not design.is_grounded(member)]
        if self.obj is None and self.to_free == self._suggested and not self.remembered.get("is_freed"):
            largest_first = sorted(loose, key=lambda member: -design.box(member)[1])
            freed = largest_first[len(loose) == len(still) :] if len(still) == len(self.members) else []
            self._suggested = [member.obj for member in loose if member in freed]
            self.to_free[:] = self._suggested
        else:
            self.remembered["is_freed"] = True
        self.to_free[:] = [member.obj for member in loose if member.obj in self.to_free]
        return loose

    def _new_pair(self) -> SinglePair | None:
        """Two selected parts, or else the first two that are not listed yet, with the law of all."""
        names = [self.design.member(obj).name for obj in self.selected_parts()]
        names = names if len(names) == 2 else [member.name for member in self.members]
        friction = self.values["friction"] or {}
        given = [value for value in map(friction.get, ("static", "kinetic")) if value is not None] or [0.0]
        law = {"static": given[0], "kinetic": given[-1], "restitution": self.values["restitution"]}
        unlisted = (parts for parts in combinations(names, 2) if not self.pairs.holds(parts))
        return next((SinglePair(list(parts), law) for parts in unlisted), None)

    def selected_parts(self) -> list[FreeCAD.DocumentObject]:
        return self.design.picked_parts(selection(self.document))

    def lines(self) -> list[str]:
        if len(self.members) < 2:
            raise InputError(translate("Multibody", "Tick or pick at least two parts."))
        if not self.name:
            raise InputError(translate("Multibody", "Give it a name."))
        if any(o.Label == self.name and o != self.obj and marker_of(o) for o in children(self.study)):
            raise InputError(
                translate("Multibody", "The name '{}' is taken. Give another.").format(self.name)
            )
        given = {key: value for key, value in self.values.items() if key not in ("solids", "excluded")}
        settings = resolved_values(self.fields, given)
        self.fields.record(self.name, **settings)
        lines: list[str] = self.pairs.lines()
        if self.to_free:
            lines.append(macro_recording.call("set_body", self.study, self.to_free, support="free"))
        if self.obj and self._state() == self._before and not links.lost_labels(self.obj, "Solids"):
            return lines and [*lines, f"obj = {macro_recording.source(self.obj)}"]
        settings |= {"excluded": self.pairs.excluded, "name": self.name}
        settings |= {"into": self.obj} if self.obj else {}
        parts = "all" if self.has_all else self.targets
        return [*lines, f"obj = {macro_recording.call('set_collision', self.study, parts, **settings)}"]
