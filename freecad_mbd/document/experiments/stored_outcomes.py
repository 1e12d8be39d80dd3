"""Running a saved experiment, keeping its outcome in the document, and applying that to the design."""

from __future__ import annotations

import json
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from ...errors import InputError, SolveError
from ...model import Model
from ...model.model_file import model_from_json, model_to_json
from ...sweeps.plans import Plan
from ..objects.properties import add_property, included_file, remove_properties
from ..objects.proxy import writing
from ..session import App
from ..study.result_storage import SOLVER_EDITION, are_close, are_equivalent
from ..study.study_reader import load_document
from .designs import Design
from .stored_plans import plan_of, require_experiment, study_of

if TYPE_CHECKING:
    from ...sweeps.outcomes import Optimum, Outcome, SweepResult

OUTCOME, JOURNAL, BASIS = "OutcomeFile", "OutcomeJournal", "OutcomeBasis"
_PROPERTIES = {
    OUTCOME: ("App::PropertyFileIncluded", "The stored outcome."),
    JOURNAL: ("App::PropertyFileIncluded", "The finished runs of a sweep that was interrupted."),
    BASIS: ("App::PropertyString", "The plan and the model that the outcome belongs to."),
}


def run_experiment(obj: App.DocumentObject, *, resume: bool = True, **how: Any) -> Outcome:
    """Carry out a saved experiment, store its outcome and return that. `how` is workers, scheduler, progress.

    A sweep that is cancelled keeps its finished runs, and goes on from them unless `resume` is false.
    """
    plan, design = plan_of(obj), Design(study_of(obj))
    with tempfile.TemporaryDirectory() as folder:
        files = RunFiles(Path(folder))
        if resume:
            design.drawn = files.take_journal(obj, plan, design.drawn)
        try:
            outcome = files.carry_out(design, plan, **how)
        except (SolveError, KeyboardInterrupt):
            files.store(obj, plan, design.drawn, is_complete=False)
            raise
        files.store(obj, plan, design.drawn, is_complete=True)
    return outcome


class RunFiles:
    """The outcome and the journal that a run leaves in a folder."""

    def __init__(self, folder: Path) -> None:
        self.outcome, self.journal = folder / "outcome.json", folder / "journal.jsonl"

    def carry_out(self, source: Design | Model, plan: Plan, **how: Any) -> Outcome:
        """Run a plan and save its outcome. A run that is stopped saves what it has found, and raises."""
        from ...sweeps.plan_dispatch import carry_out

        try:
            outcome = carry_out(source, plan, journal=self.journal, **how)
        except (SolveError, KeyboardInterrupt) as stop:
            if (partial := getattr(stop, "result", None)) is not None and partial.runs:
                partial.save(self.outcome)
            raise
        outcome.save(self.outcome)
        return outcome

    def take_journal(self, obj: App.DocumentObject, plan: Plan, model: Model) -> Model:
        """Returns the model to go on with: the journal knows its numbers exactly, and saving rounds them."""
        if not ((stored := _file(obj, JOURNAL)) and _belongs_to(obj, plan, model)):
            return model
        shutil.copyfile(stored, self.journal)
        return model_from_json(json.loads(getattr(obj, BASIS))["model"])

    def store(self, obj: App.DocumentObject, plan: Plan, model: Model, is_complete: bool) -> bool:
        """Returns False, and leaves an earlier outcome, if the run was stopped before it found anything."""
        has_journal = (
            not is_complete and self.journal.is_file() and self.journal.read_bytes().count(b"\n") > 1
        )
        if not is_complete and not (has_journal if plan.type == "sweep" else self.outcome.is_file()):
            return False
        was_touched = "Touched" in obj.State
        with writing():
            for name, file, is_kept in ((OUTCOME, self.outcome, True), (JOURNAL, self.journal, has_journal)):
                if is_kept and file.is_file():
                    _put(obj, name, (str(file), f"{obj.Name}.{file.name}"))
                else:
                    remove_properties(obj, [name])
            _put_basis(obj, plan, model)
        if not was_touched:
            obj.purgeTouched()  # there is nothing to recompute
        return True


def _put(obj: App.DocumentObject, name: str, value: Any) -> None:
    add_property(obj, _PROPERTIES[name][0], name, "Outcome", _PROPERTIES[name][1], hidden=True)
    setattr(obj, name, value)


def _put_basis(obj: App.DocumentObject, plan: Plan, model: Model) -> None:
    basis = {"plan": plan.to_json(), "model": model_to_json(model), "edition": SOLVER_EDITION}
    _put(obj, BASIS, json.dumps(basis, separators=(",", ":")))


def _file(obj: App.DocumentObject, name: str) -> Path | None:
    return included_file(require_experiment(obj), name)


def _belongs_to(obj: App.DocumentObject, plan: Plan, model: Model) -> bool:
    try:
        basis = json.loads(getattr(obj, BASIS, ""))
        return (
            basis["edition"] == SOLVER_EDITION
            and are_close(Plan.from_json(basis["plan"]), plan)
            and are_equivalent(model_from_json(basis["model"]), model)
        )
    except (ValueError, TypeError, KeyError, RecursionError):
        return False


def stored_outcome(obj: App.DocumentObject) -> SweepResult | Optimum | None:
    """The outcome that is kept in an experiment, or None."""
    from ...sweeps.outcome_file import load_outcome

    path = _file(obj, OUTCOME)
    return None if path is None else load_outcome(path)


def has_outcome(obj: App.DocumentObject) -> bool:
    return bool(_file(obj, OUTCOME) or _file(obj, JOURNAL))


def is_interrupted(obj: App.DocumentObject) -> bool:
    return _file(obj, JOURNAL) is not None


def outcome_is_current(obj: App.DocumentObject) -> bool:
    """Whether this version found the outcome, and neither its plan nor the design has changed since."""
    with suppress(InputError):
        return has_outcome(obj) and _belongs_to(obj, plan_of(obj), load_document(study_of(obj)))
    return False


def clear_outcome(obj: App.DocumentObject) -> None:
    remove_properties(require_experiment(obj), _PROPERTIES)


def apply_values(study: App.DocumentObject, values: Mapping[str, float]) -> None:
    """Give a design these values, in SI by path, as one undo step. Its parts are put together again."""
    design = Design(study)
    with design.transaction(values, "Apply values", keep=True):
        design.write(values)


def apply_outcome(obj: App.DocumentObject, run: int | None = None) -> None:
    """Apply the optimum of an experiment, or its run with that index, as one undo step."""
    outcome = stored_outcome(obj)
    if outcome is None:
        raise InputError(f"'{obj.Label}' has no outcome. Run it first.")
    if run is None and outcome.plan.type == "sweep":
        raise InputError(f"Say which run of '{obj.Label}' to apply.")
    if run is not None and run not in range(-len(outcome.runs), len(outcome.runs)):
        raise InputError(f"'{obj.Label}' has no run {run!r:.20}. Give one from 0 to {len(outcome.runs) - 1}.")
    values = (
        cast("Optimum", outcome).values
        if run is None
        else dict(zip(outcome.parameters, outcome.runs[run].values, strict=True))
    )
    study, was_current = study_of(obj), outcome_is_current(obj)
    design = Design(study)
    with design.transaction(values, f"Apply {obj.Label}", keep=True):
        design.write(values)
        # Each run sets these values itself, so it would come out the same, unless they are relative.
        if was_current and not is_interrupted(obj) and not any("%" in text for text in outcome.plan.vary):
            with writing():
                _put_basis(obj, plan_of(obj), load_document(study))
        design.document.recompute()
