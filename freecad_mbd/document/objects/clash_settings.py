"""The saved settings of the clash check."""

from __future__ import annotations

from dataclasses import dataclass

from ...model.parameters import GROUND, BodyName, Nested, Number, Record, Several, declare

CLASH_CHECK = "ClashCheck"


@dataclass(frozen=True)
class PartPair(Record):
    noun = "pair"
    first: str = declare(BodyName(), "A part.", GROUND)
    second: str = declare(BodyName(), "The other part.", GROUND)


@dataclass(frozen=True)
class ClashCheck(Record):
    """Finds the parts that interfere during the run, and how near chosen ones come."""

    noun = "clash check"
    tolerance: float | None = declare(
        Number("m", least=0, nonzero=True), "Overlaps shallower than this may pass as touching.", None
    )
    clearance: tuple[PartPair, ...] = declare(
        Several(Nested(PartPair)), "Parts whose least gap is found.", ()
    )
    ignore: tuple[PartPair, ...] = declare(
        Several(Nested(PartPair)), "Parts that may overlap. One that is given twice may overlap any.", ()
    )


RECORDS: dict[str, type[Record]] = {CLASH_CHECK: ClashCheck}
