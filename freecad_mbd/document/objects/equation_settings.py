"""The saved choices for deriving the equations."""

from __future__ import annotations

from dataclasses import dataclass

from ...model.parameters import Choice, Nested, Number, Record, Several, Text, declare

EQUATIONS = "Equations"


@dataclass(frozen=True)
class SymbolChoice(Record):
    noun = "symbol"
    original: str = declare(Text(), "The symbol's generated name, such as m_Rod.", positional=True)
    shown_as: str | None = declare(Text(), "The name to show in its place.", None)
    formula: str | None = declare(Text(), "A formula of other symbols to put in its place.", None)


@dataclass(frozen=True)
class EquationChoices(Record):
    """How the study's equations of motion are written."""

    noun = "equations"
    coordinates: str = declare(
        Choice(("relative", "absolute")), "The joints' coordinates, or the bodies' own.", "relative"
    )
    symbols: tuple[SymbolChoice, ...] = declare(Several(Nested(SymbolChoice)), "A changed symbol.", ())
    released: tuple[str, ...] = declare(Several(Text()), "The joints whose reactions are derived.", ())
    time: float = declare(Number("s", least=0), "Switched joints and drives are taken as they are then.", 0.0)


RECORDS: dict[str, type[Record]] = {EQUATIONS: EquationChoices}
