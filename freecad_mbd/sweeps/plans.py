"""What a sweep, an optimisation or a synthesis is to do, in a form that can be saved."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from ..model.parameters import Choice, Flag, Point, Record, Several, Text, declare
from ..spatial import Vec
from .variations import MOST_RUNS, Count, Normal, Span, Uniform, Variation, read_varied


@dataclass(frozen=True)
class Plan(Record):
    noun = "plan"
    types: ClassVar[dict[str, Any]] = {}

    vary: tuple[str, ...] = declare(Several(Text()), "What varies, each as PATH=FROM:TO:COUNT.", ())
    seed: int = declare(Count(least=0, most=2**31 - 1), "The same seed gives the same random numbers.", 0)

    @cached_property
    def variations(self) -> dict[str, Variation]:
        """By path."""
        return dict(map(read_varied, self.vary))

    def check(self) -> None:
        for path, count in Counter(read_varied(text)[0] for text in self.vary).items():
            if count > 1:
                raise self.error(f"'{path}' is varied {count} times. Keep one.")


@dataclass(frozen=True)
class SweepPlan(Plan):
    """A run for every combination of values, and for every sample of those that have a distribution."""

    noun = type = "sweep"
    measures: tuple[str, ...] = declare(Several(Text()), "What to find of each run.", ())
    curves: tuple[str, ...] = declare(Several(Text()), "Channels to keep of each run.", ())
    samples: int | None = declare(
        Count(least=1, most=MOST_RUNS), "How many sets of random values to draw; 256 if absent.", None
    )

    @property
    def sampled(self) -> list[str]:
        """The paths that have a distribution."""
        return [path for path, how in self.variations.items() if isinstance(how, Uniform | Normal)]

    def check(self) -> None:
        super().check()
        if not self.vary:
            raise self.error("nothing is varied. Name a parameter, as in rod.mass=1:2:11.")
        if not self.measures and not self.curves:
            raise self.error("nothing is measured. Give a measure, such as max(abs(crank.effort)).")
        if self.samples and not self.sampled:
            raise self.error(
                "samples are drawn of distributions, and there is none. Vary something as "
                "PATH=uniform(LOW, HIGH) or PATH=normal(MEAN, DEVIATION)."
            )


@dataclass(frozen=True)
class SearchPlan(Plan):
    vary: tuple[str, ...] = declare(Several(Text()), "What may change, each as PATH=LOW:HIGH.", ())
    search: str = declare(
        Choice(("local", "global")), "Improve on the present design, or search all the bounds.", "local"
    )
    most_runs: int | None = declare(
        Count(least=1, most=MOST_RUNS), "When to give up; it suits the search if absent.", None
    )

    def check(self) -> None:
        super().check()
        for path, how in self.variations.items():
            if not isinstance(how, Span) or how.count:
                raise self.error(f"'{path}' needs bounds, not '{how}'. Write {path}=LOW:HIGH.")


@dataclass(frozen=True)
class OptimisationPlan(SearchPlan):
    """The values within their bounds that make a measure least or greatest."""

    noun = type = "optimisation"
    objective: str = declare(Text(), "The measure to improve.")
    goal: str = declare(Choice(("minimise", "maximise")), "Which way is better.", "minimise")
    constraints: tuple[str, ...] = declare(
        Several(Text()), "Comparisons that must hold, such as max(pin.force) <= 200 N.", ()
    )

    def check(self) -> None:
        super().check()
        if not self.vary:
            raise self.error("nothing is varied. Name a parameter, as in spring.stiffness=100:5000.")


@dataclass(frozen=True)
class SynthesisPlan(SearchPlan):
    """The linkage whose probe passes nearest to given points. If nothing is named to vary, its pins move."""

    noun = type = "synthesis"
    probe: str = declare(Text(), "The probe that is to follow the path.")
    path: tuple[Vec, ...] = declare(Several(Point()), "The points to pass through.")
    driver: str | None = declare(Text(), "The joint that drives; the driven one if absent.", None)
    timed: bool = declare(Flag(), "The points are to be met in order, at equal steps of the driver.", False)

    def check(self) -> None:
        super().check()
        if len(set(self.path)) < 2:
            raise self.error("the path needs at least two different points.")
