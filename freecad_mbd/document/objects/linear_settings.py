"""The saved choices for the linear model."""

from __future__ import annotations

from dataclasses import dataclass

from ...model.parameters import Choice, Number, Record, Several, Text, declare

LINEAR_MODEL = "LinearModel"


@dataclass(frozen=True)
class LinearChoices(Record):
    """The inputs, the outputs and the state of the study's linear model."""

    noun = "linear model"
    inputs: tuple[str, ...] = declare(
        Several(Text()), "Forces, motors, servos or driven joints. The first is plotted.", ()
    )
    outputs: tuple[str, ...] = declare(Several(Text()), "Channels. The first is plotted.", ())
    about: str = declare(
        Choice(("drawn", "equilibrium", "run")),
        "The drawn pose, the equilibrium, or a time of the run.",
        "drawn",
    )
    time: float = declare(Number("s", least=0), "That time of the run.", 0.0)
    stuck: str = declare(
        Choice(("free", "held")),
        "Whether a joint at rest is free of its dry friction, or held by it.",
        "free",
    )


RECORDS: dict[str, type[Record]] = {LINEAR_MODEL: LinearChoices}
