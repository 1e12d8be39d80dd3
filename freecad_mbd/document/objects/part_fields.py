"""Fields that hold lists of parts, and of pairs of parts, as links."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product
from typing import Any

from ...model import Collision, SolidContact
from ...model.parameters import Record
from ..session import App
from . import links
from .composites import OptionalField, RecordField, SlotsField
from .fields import Context, Field

PART_LISTS, PART_PAIRS = ("solids", "solids2"), "excluded"  # in a study, these parameters name parts


def parts_in(record: Record) -> list[str]:
    """The parts in the lists of a collision or a solid contact."""
    if not isinstance(record, Collision | SolidContact):
        return []
    lists = [*(getattr(record, key, ()) for key in PART_LISTS), *getattr(record, PART_PAIRS, ())]
    return [name for names in lists for name in names]


def _part_names(context: Context, targets: list[App.DocumentObject]) -> list[str]:
    return list(dict.fromkeys(member.name for target in targets for member in context.scene.members(target)))


class PartListField(Field):
    """Any count of parts. A link to an array or a sub-assembly stands for the parts that it then holds."""

    property_type = links.LINK_LIST

    def declare(self, obj: App.DocumentObject) -> None:
        self.add(obj, self.name, links.LINK_LIST)

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        targets = (target for name in value for target in context.scene.parts_named(name))
        links.set_links(obj, self.name, dict.fromkeys(targets))

    def read(self, obj: App.DocumentObject, context: Context) -> tuple[str, ...]:
        return tuple(_part_names(context, links.get_links(obj, self.name)))


@dataclass(frozen=True)
class PartPairsField(SlotsField):
    """Any count of pairs of parts, in slots of two links. A pair ends with the deletion of either part."""

    def write(self, obj: App.DocumentObject, value: Any, context: Context) -> None:
        pairs = [pair for names in value for pair in product(*map(context.scene.parts_named, names))]
        for index in range(max(len(pairs) + 1, len(self.slots(obj)))):
            slot = self.slot(index + 1)
            slot.declare(obj)
            setattr(obj, slot.flag, index < len(pairs))
            if index < len(pairs):
                slot.inner.declare(obj)
                for name, target in zip(_link_names(slot), pairs[index], strict=True):
                    links.set_links(obj, name, [target])

    def read(self, obj: App.DocumentObject, context: Context) -> tuple[tuple[str, str], ...]:
        pairs = []
        for slot in self.slots(obj):
            if slot.is_used(obj):
                firsts, seconds = (_part_names(context, links.remaining(obj, n)) for n in _link_names(slot))
                pairs += [(first, second) for first in firsts for second in seconds if first != second]
        return tuple(dict.fromkeys(pairs))


def _link_names(slot: OptionalField) -> list[str]:
    assert isinstance(slot.inner, RecordField)
    return [field.name for field in slot.inner.fields.values()]
