"""Reading an outcome back from what its `to_json` and `save` wrote."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import PathLike
from .outcome_table import Run, texts_from_json
from .outcomes import MARK, VERSION, Optimum, SweepResult
from .plans import Plan, SweepPlan


def outcome_from_json(data: Any) -> SweepResult | Optimum:
    try:
        if data["format"] != MARK:
            raise ValueError("it is another format")
        if data["version"] > VERSION:
            raise InputError("It was saved by a newer version. Update freecad_mbd.")
        plan: Any = Plan.from_json(data["plan"])
        runs = [Run.from_json(run) for run in data["runs"]]
        parameters, measures = texts_from_json(data["parameters"]), texts_from_json(data["measures"])
        units = {name: str(unit) for name, unit in data["units"].items()}
        if {*parameters, *measures} - units.keys() or any(
            (len(run.values), len(run.measures)) != (len(parameters), len(measures)) for run in runs
        ):
            raise ValueError("the runs do not fit their columns")
        notes = list(texts_from_json(data["notes"]))
        shared = str(data["name"]), plan, parameters, measures, units, runs, notes
        if isinstance(plan, SweepPlan):
            return SweepResult(*shared, int(data["planned"]))
        steps = [range(len(runs))[step] for step in data["steps"]]
        return Optimum(*shared, steps, str(data["message"]), bool(data["converged"]))
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError("It is not the outcome of an experiment, or is damaged. Run that again.") from None


def load_outcome(path: PathLike) -> SweepResult | Optimum:
    try:
        data = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read '{path}': {error.strerror}. Check the path.") from None
    except (ValueError, RecursionError):
        data = None
    try:
        return outcome_from_json(data)
    except InputError as error:
        raise InputError(f"Cannot read '{path}'. {error}") from None
