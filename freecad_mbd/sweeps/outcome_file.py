"""An outcome as JSON, and as a file of it."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import PathLike, replacing
from .outcomes import Optimum, Outcome, Run, SweepResult
from .plans import Plan, SweepPlan

VERSION = 1
MARK = "freecad_mbd study outcome"


def _written(numbers: Iterable[float]) -> list[float | str]:
    """JSON has no numbers for nan and infinity."""
    return [number if math.isfinite(number) else repr(number) for number in numbers]


def _texts(items: Any) -> tuple[str, ...]:
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise TypeError("a list of texts is needed")
    return tuple(items)


def run_to_json(run: Run) -> dict[str, Any]:
    curves = {name: _written(values) for name, values in run.curves.items()}
    more = {"failure": run.failure, "curves": curves, "warnings": list(run.warnings)}
    data = {"values": _written(run.values), "measures": _written(run.measures)}
    return data | {key: value for key, value in more.items() if value}


def run_from_json(data: dict[str, Any]) -> Run:
    return Run(
        tuple(map(float, data["values"])),
        tuple(map(float, data["measures"])),
        str(data.get("failure", "")),
        {name: list(map(float, values)) for name, values in data.get("curves", {}).items()},
        _texts(data.get("warnings", [])),
    )


def outcome_to_json(outcome: Outcome) -> dict[str, Any]:
    data = {
        "format": MARK,
        "version": VERSION,
        "name": outcome.name,
        "plan": outcome.plan.to_json(),
        "parameters": list(outcome.parameters),
        "measures": list(outcome.measures),
        "units": outcome.units,
        "notes": outcome.notes,
        "runs": [run_to_json(run) for run in outcome.runs],
    }
    if isinstance(outcome, Optimum):
        return data | {"steps": outcome.steps, "message": outcome.message, "converged": outcome.converged}
    assert isinstance(outcome, SweepResult)
    return data | {"planned": outcome.planned}


def outcome_from_json(data: Any) -> SweepResult | Optimum:
    try:
        if data["format"] != MARK:
            raise ValueError("it is another format")
        if data["version"] > VERSION:
            raise InputError("It was saved by a newer version. Update freecad_mbd.")
        plan: Any = Plan.from_json(data["plan"])
        runs = [run_from_json(run) for run in data["runs"]]
        parameters, measures = _texts(data["parameters"]), _texts(data["measures"])
        units = {name: str(unit) for name, unit in data["units"].items()}
        if {*parameters, *measures} - units.keys() or any(
            (len(run.values), len(run.measures)) != (len(parameters), len(measures)) for run in runs
        ):
            raise ValueError("the runs do not fit their columns")
        shared = (
            str(data["name"]),
            plan,
            parameters,
            measures,
            units,
            runs,
            list(_texts(data["notes"])),
        )
        if isinstance(plan, SweepPlan):
            return SweepResult(*shared, int(data["planned"]))
        steps = [range(len(runs))[step] for step in data["steps"]]
        return Optimum(*shared, steps, str(data["message"]), bool(data["converged"]))
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError("It is not the outcome of a study, or is damaged. Run the study again.") from None


def save_outcome(outcome: Outcome, path: PathLike) -> None:
    text = json.dumps(outcome_to_json(outcome), allow_nan=False)
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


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
