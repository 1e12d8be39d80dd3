"""The commands that sweep and optimise."""

from __future__ import annotations

import json
import math
import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import freecad_mbd as mbd

from ..api.sources import SourceKind, kind_of
from ..errors import InputError, SolveError
from ..files import copy_permissions
from .console import ProgressBar, say
from .motor_options import add_motor_options
from .options import (
    AddCommand,
    AddOption,
    add_drive_and_friction,
    add_json,
    add_run_settings,
    journal_of,
    reading_choices,
    run_settings,
    with_settings,
)

if TYPE_CHECKING:
    from ..document.experiments.designs import Design
    from ..model import Model
    from ..sweeps.model_sources import Quantity
    from ..sweeps.outcomes import Optimum, Outcome
    from ..sweeps.plans import Plan

KINDS = {"measures": "measures", "heat-map": "heat map", "histogram": "histogram", "curves": "curves"}


def add_commands(command: AddCommand) -> None:
    add = command(sweep_command)
    forms = "also PATH=A,B,C, PATH=uniform(LOW,HIGH) or PATH=normal(MEAN,DEVIATION); several make a grid"
    add("--vary", action="append", metavar="PATH=FROM:TO:COUNT", help=f"such as rod.mass=1:2:11; {forms}")
    add("--measure", action="append", metavar="EXPR", help='such as "max(abs(crank.effort))"')
    add("--curve", action="append", metavar="CHANNEL", help="a channel to overlay in a plot of curves")
    add("--samples", type=int, metavar="N", help="how many sets of random values to draw (default: 256)")
    add("--list", action="store_true", help="list the paths that can be varied, and the measures' functions")
    add("--restart", action="store_true", help="do not resume an interrupted sweep")
    add_run_settings(add)
    add_drive_and_friction(add)
    add_motor_options(add)
    _add_shared(add)
    add("--plot-kind", action="append", choices=KINDS, help="what each --plot shows (default: what suits)")

    add = command(optimise_command)
    add("--vary", action="append", metavar="PATH=LOW:HIGH", help="such as spring.stiffness=100:5000")
    add("--minimise", "--minimize", metavar="EXPR", help='such as "max(abs(hinge.effort))"')
    add("--maximise", "--maximize", metavar="EXPR", help="such as hold_margin")
    add("--constraint", action="append", metavar="TEST", help='such as "max(pin.force) <= 200 N"')
    add_run_settings(add)
    add_drive_and_friction(add)
    add_motor_options(add)
    _add_search(add)

    add = command(synthesise_command)
    add("--probe", metavar="NAME", help="the probe that is to follow the path")
    add("--path", metavar="F.csv", help="a table of x, y and z, or the name of a sketch in the document")
    add("--vary", action="append", metavar="PATH=LOW:HIGH", help="what may change (default: pins and probe)")
    add("--driver", metavar="JOINT", help="the joint that moves the linkage (default: the driven one)")
    add("--timed", action="store_true", default=None, help="meet the points at equal steps of the driver")
    _add_search(add)


def _add_search(add: AddOption) -> None:
    add("--search", choices=("local", "global"), help="from the present design (default), or everywhere")
    add("--most-runs", type=int, metavar="N", help="give up after this many runs")
    add("--apply", metavar="COPY", help="write the best design, as a .json model or a copy of the .FCStd")
    add_json(add)
    _add_shared(add)


def _add_shared(add: AddOption) -> None:
    add("--plan", metavar="NAME", help="start from this one of those saved in the document")
    add("--seed", type=int, metavar="N", help="of the random numbers (default: 0)")
    add("--workers", type=int, metavar="N", help="how many processes to use (default: one a core)")
    add("--scheduler", metavar="ADDRESS", help="use the Dask cluster that has its scheduler there")
    add("--out", metavar="F.csv", help="write a row for each run to this file")
    add("--plot", action="append", default=[], metavar="F.png", help="draw a plot, as .png, .svg or .pdf")


class _CommandSource:
    """The Models of the command's file, with the options that change a run."""

    def __init__(self, options: Namespace, design: Design | None, model: Model) -> None:
        self._options, self.design = options, design
        self._drawn = self._adjusted(model)

    def _adjusted(self, model: Model) -> Model:
        return with_settings(model, self._options).replace(**run_settings(self._options))

    def for_paths(self, paths: list[str]) -> _CommandSource:
        design = self.design and self.design.for_paths(paths)
        return (
            self
            if not design or design is self.design
            else _CommandSource(self._options, design, design.model({}))
        )

    def find(self, path: str) -> Quantity | None:
        return self.design.find(path) if self.design else None

    def model(self, values: Mapping[str, float]) -> Model:
        return self._adjusted(self.design.model(values)) if self.design and values else self._drawn

    def plan(self, record: type[Plan], needed: Mapping[str, Any], **given: Any) -> Plan:
        """Options replace parts of a saved plan, which also serves if none of the `needed` ones is given."""
        name, given = self._options.plan, {key: value for key, value in given.items() if value is not None}
        missing = [option for option, value in needed.items() if value is None]
        if name and not self.design:
            raise InputError(f"'{self._options.file}' is a model file, which holds no saved {record.noun}.")
        remedy = f"Give {' and '.join(missing)}."
        if self.design and (name or len(missing) == len(needed)):
            try:
                saved = self.design.plan(name, record)
            except InputError as error:
                raise error if name else InputError(f"{error} {remedy}") from None
            return saved.replace(**given)
        if missing:
            raise InputError(f"The {record.noun} is not complete. {remedy}")
        return record(**given)


@contextmanager
def _opened(options: Namespace) -> Iterator[_CommandSource]:
    from ..api.experiment_functions import varied_source

    for path in options.plot:
        from ..results.plots import check_format

        check_format(path)
    with varied_source(options.file, **reading_choices(options)) as source:
        if isinstance(source, mbd.Model):
            yield _CommandSource(options, None, source)
        else:
            yield _CommandSource(options, source, source.model({}))


def sweep_command(options: Namespace) -> None:
    """Run the model for many values of its parameters, and tabulate some measures of each run."""
    from ..sweeps.outcomes import plots_of
    from ..sweeps.parameter_sweep import Sweep
    from ..sweeps.plans import SweepPlan

    with _opened(options) as source, ProgressBar() as progress:
        if options.list:
            say(_listing(source))
            return
        needed = {"--vary": options.vary, "--measure": options.measure or options.curve}
        given = {"vary": options.vary, "measures": options.measure, "curves": options.curve}
        plan = source.plan(SweepPlan, needed, samples=options.samples, seed=options.seed, **given)
        sweep = Sweep(source, plan)  # type: ignore[arg-type]
        kinds = _plot_kinds(options, plots_of(sweep.plan, sweep.points))
        journal = journal_of(options)
        if journal and Path(options.out).exists() and not journal.exists():
            with suppress(OSError):  # the journal then says what is wrong
                journal.touch()
                copy_permissions(Path(options.out), journal)  # it holds the same figures
        try:
            result = sweep.run(options.workers, options.scheduler, progress, journal, options.restart)
        except (KeyboardInterrupt, SolveError):
            if journal and journal.exists():
                progress.close()
                say(
                    f"The finished runs are kept in {journal}. The same command resumes the sweep.",
                    sys.stderr,
                )
            raise
    written = _write(result, options, kinds)
    if journal:
        journal.unlink(missing_ok=True)
    resumed = f"Resumed after {result.resumed} runs.\n" * bool(result.resumed)
    say(f"{resumed}{result}{written}")
    if failed := [run for run in result.runs if not run.is_solved]:
        if len(failed) == len(result.runs):
            raise SolveError(f"Every run failed. The first: {failed[0].failure}")
        say(f"Warning: {len(failed)} of {len(result.runs)} runs failed. Their rows say why.", sys.stderr)


def _listing(source: _CommandSource) -> str:
    from ..results.text_report import text_table
    from ..sweeps.measures import USAGE
    from ..sweeps.outcome_table import cell_text
    from ..sweeps.parameter_paths import paths_of

    paths = {path: source.find(path) for path in source.design.paths()} if source.design else {}
    rows = [
        [path, cell_text(found.value), found.unit]
        for path, found in (paths | paths_of(source.model({}))).items()
        if found
    ]
    functions = (f"  {usage}" for usage in USAGE.values())
    return "\n".join(["Paths", *text_table(["Path", "Now", "Unit"], rows), "", "Measures", *functions])


def _plot_kinds(options: Namespace, suited: list[str]) -> list[str]:
    """The kind of each plot: those asked for, and then those that suit."""
    asked = [KINDS[kind] for kind in getattr(options, "plot_kind", None) or ()]
    for kind in asked:
        if kind not in suited:
            needs = {
                "heat map": "a grid of two paths and a measure",
                "curves": "a channel given with --curve",
            }
            raise InputError(f"A plot of the kind '{kind}' needs {needs.get(kind, 'a measure')}.")
    kinds = asked + [kind for kind in suited if kind not in asked]
    if not len(asked) <= len(options.plot) <= len(kinds):
        raise InputError(f"Give one --plot file for each kind of plot. These suit: {', '.join(suited)}.")
    return kinds


def _write(outcome: Outcome, options: Namespace, kinds: list[str]) -> str:
    if options.out:
        outcome.to_csv(options.out)
    drawn = [path for path, kind in zip(options.plot, kinds, strict=False) if kind in outcome.plots()]
    for path in drawn:
        outcome.plot(kinds[options.plot.index(path)], path)
    written = [*filter(None, [options.out]), *drawn]
    return f"\n\nWrote {' and '.join(written)}" * bool(written)


def optimise_command(options: Namespace) -> None:
    """Find the values, within bounds and constraints, that make a measure least or greatest."""
    from ..sweeps.plans import OptimisationPlan

    if options.minimise and options.maximise:
        raise InputError("Give either --minimise or --maximise. Put the other measure in a --constraint.")
    objective = options.minimise or options.maximise
    goal = "minimise" if options.minimise else "maximise" if options.maximise else None
    with _opened(options) as source:
        needed = {"--vary": options.vary, "--minimise or --maximise": objective}
        given = {"objective": objective, "goal": goal, "constraints": options.constraint}
        plan = source.plan(OptimisationPlan, needed, **given, **_search_settings(options))
        _search(source, plan, options, ["progress", "measures"])


def synthesise_command(options: Namespace) -> None:
    """Change a linkage so that one of its points follows a path."""
    from ..sweeps.path_file import read_path
    from ..sweeps.plans import SynthesisPlan
    from ..sweeps.synthesis import in_space

    with _opened(options) as source:
        points = None
        if options.path and source.design and not Path(options.path).is_file():
            points = source.design.path_points(options.path)
        elif options.path:
            points = read_path(options.path, options.probe or "")
            points = in_space(points, source, options.probe) if options.probe else points
        given = {"probe": options.probe, "path": points, "driver": options.driver, "timed": options.timed}
        needed = {"--probe": options.probe, "--path": options.path}
        plan = source.plan(SynthesisPlan, needed, **given, **_search_settings(options))
        _search(source, plan, options, ["path", "progress", "measures"])


def _search_settings(options: Namespace) -> dict[str, Any]:
    return {name: getattr(options, name) for name in ("vary", "search", "most_runs", "seed")}


def _search(source: _CommandSource, plan: Plan, options: Namespace, suited: list[str]) -> None:
    from ..sweeps.plan_dispatch import check_plan

    search, kinds = check_plan(source, plan), _plot_kinds(options, suited)
    if options.apply:
        _check_copy(source, options, list(search.plan.variations))
    with ProgressBar() as progress:
        try:
            optimum: Any = search.run(options.workers, options.scheduler, progress)
        except SolveError as error:
            progress.close()
            if error.result is not None:
                _show_optimum(error.result, options, _write(error.result, options, kinds))
            raise
    _show_optimum(optimum, options, _write(optimum, options, kinds))
    if options.apply:
        if source.design and kind_of(options.apply) is SourceKind.DOCUMENT:
            source.design.save_with(optimum.values, options.apply)
        else:
            mbd.save(optimum.model, options.apply)
        say(f"Wrote the best design to {options.apply}", sys.stderr if options.json else None)


def _check_copy(source: _CommandSource, options: Namespace, paths: list[str]) -> None:
    """Refuse before the search what could only fail after it."""
    target = Path(options.apply)
    endings = (".json", ".fcstd") if source.design else (".json",)
    if target.suffix.lower() not in endings:
        names = ".json or .FCStd" if source.design else ".json"
        raise InputError(f"Cannot write the design as '{options.apply}'. Give a name that ends in {names}.")
    if source.design and kind_of(target) is SourceKind.DOCUMENT:
        from ..document.experiments.applying import check_applicable
        from ..sweeps.parameter_paths import locate

        source.design.check_copy(paths, options.apply)
        places = {}  # of those paths that are no dimensions of the design
        for path in paths:
            with suppress(InputError):
                places[path] = locate(source.design.drawn, path)
        for path, place in places.items():
            check_applicable(source.design.document, source.design.reading, path, place)


def _show_optimum(optimum: Optimum, options: Namespace, written: str) -> None:
    if not options.json:
        say(f"{optimum}{written}")
        return
    measured = optimum.measured if optimum.steps else {}
    found = {
        "success": optimum.success,
        "converged": optimum.converged,
        "runs": len(optimum.runs),
        "values": optimum.values if optimum.steps else {},
        "measures": {name: value if math.isfinite(value) else None for name, value in measured.items()},
        "warnings": optimum.warnings,
    }
    say(json.dumps(found, indent=2))
