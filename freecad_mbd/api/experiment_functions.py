"""The three kinds of experiment, on whatever `load` takes. In a document, dimensions can vary too."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias

from ..analysis.simulation import Progress
from ..errors import InputError
from ..files import PathLike
from ..model import Model
from ..sweeps.model_sources import ModelSource
from ..sweeps.optimisation import Optimisation
from ..sweeps.outcomes import Optimum, SweepResult
from ..sweeps.parameter_sweep import Sweep
from ..sweeps.plans import OptimisationPlan, SweepPlan, SynthesisPlan
from ..sweeps.synthesis import Synthesis, in_space
from ..sweeps.variations import Vary, varied_texts
from .loading import load
from .sources import Loadable, ObjectChoice, SourceKind, kind_of

if TYPE_CHECKING:
    from ..document.experiments.designs import Design

Varied: TypeAlias = "Model | ModelSource | Loadable"


def sweep(
    model: Varied,
    vary: Vary,
    measures: Iterable[str] | str = (),
    *,
    curves: Iterable[str] | str = (),
    samples: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    journal: PathLike | None = None,
    progress: Progress | None = None,
) -> SweepResult:
    """Run every combination of values, as in `{"rod.mass": Span(1, 2, 11), "gravity.z": [0, -9.81]}`.

    Paths that are `Uniform` or `Normal` are sampled. A run that fails is a row with its reason. `workers` is
    the number of processes, one a core by default, and `scheduler` the address of a Dask cluster to use
    instead. Finished runs are noted in the file `journal`, from which the same sweep resumes.
    """
    plan = SweepPlan(
        vary=varied_texts(vary), measures=_texts(measures), curves=_texts(curves), samples=samples, seed=seed
    )
    with varied_source(model) as source:
        return Sweep(source, plan).run(workers, scheduler, progress, journal)


def optimise(
    model: Varied,
    vary: Vary,
    minimise: str | None = None,
    *,
    maximise: str | None = None,
    constraints: Iterable[str] | str = (),
    search: str = "local",
    most_runs: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Optimum:
    """Improve a measure from the present values, within bounds as in `{"spring.stiffness": (100, 5000)}`.

    `constraints` are comparisons of measures. `search="global"` first searches all within the bounds. Raises
    SolveError, whose `result` is the nearest miss, if no run meets the constraints.
    """
    if (minimise is None) == (maximise is None):
        raise InputError("Give one measure, either to minimise or to maximise.")
    plan = OptimisationPlan(
        vary=varied_texts(vary, pairs_are_bounds=True),
        objective=minimise or maximise or "",
        goal="maximise" if minimise is None else "minimise",
        constraints=_texts(constraints),
        search=search,
        most_runs=most_runs,
        seed=seed,
    )
    with varied_source(model) as source:
        return Optimisation(source, plan).run(workers, scheduler, progress)


def synthesise(
    model: Varied,
    probe: str,
    path: Iterable[Sequence[float]] | ObjectChoice,
    vary: Vary = (),
    *,
    driver: str | None = None,
    timed: bool = False,
    search: str = "local",
    most_runs: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Optimum:
    """Change a linkage so that a probe passes as near as it can to the points of `path`, in m.

    In a document, `path` may also be a sketch or its label.
    `vary` gives bounds as for `optimise`; without it, all pins and the probe move. The joint `driver` goes
    through its whole travel. With `timed`, the points are to be met in order, at equal steps of it.
    """
    with varied_source(model) as source:
        points = source.path_points(path) if hasattr(source, "path_points") else path
        plan = SynthesisPlan(
            vary=varied_texts(vary, pairs_are_bounds=True),
            probe=probe,
            path=in_space(points, source, probe),
            driver=driver,
            timed=timed,
            search=search,
            most_runs=most_runs,
            seed=seed,
        )
        return Synthesis(source, plan).run(workers, scheduler, progress)


@contextmanager
def varied_source(source: Any, **choices: Any) -> Iterator[Model | Design]:
    """A Model, or the Design of a document, which stays open meanwhile. `choices` are those of `load`."""
    if (kind := kind_of(source)) is SourceKind.DOCUMENT:
        from ..document.experiments.designs import open_design

        with open_design(source, **choices) as design:
            yield design
    else:
        yield source if kind is SourceKind.MODEL else load(source, **choices)


def _texts(given: Iterable[str] | str) -> Any:
    """The plan checks them, and makes a tuple of them."""
    return (given,) if isinstance(given, str) else given
