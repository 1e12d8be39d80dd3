"""One run of an experiment, wherever it takes place. What goes in and what comes out is plain JSON."""

from __future__ import annotations

import json
import math
import threading
from functools import lru_cache
from typing import Any

import numpy as np

from ..analysis.simulation import Progress
from ..errors import Cancelled, InputError, SolveError
from ..model import Model
from ..model.model_file import model_from_json
from ..version import __version__
from .link_length import length_of
from .measure_values import MeasureEvaluator, NoValue
from .measures import Measure, read_measure
from .parameter_paths import Place, with_values

Json = dict[str, Any]

# A worker of a cluster has several threads. The solver holds the GIL anyway, and is loaded but once.
_ONE_AT_A_TIME = threading.Lock()


@lru_cache(maxsize=4)
def _model(text: str) -> Model:
    return model_from_json(json.loads(text))


@lru_cache(maxsize=256)
def _measure(text: str, names: tuple[tuple[str, str, str], ...]) -> Measure:
    return read_measure(text, {name: (sort, unit) for name, sort, unit in names}.__getitem__)


def run_elsewhere(version: str, model: str, request: Json, progress: Progress | None = None) -> Json:
    if version != __version__:
        raise ImportError(f"it has freecad_mbd {__version__}, and the experiment was started with {version}")
    with _ONE_AT_A_TIME:
        return run_here(_model(model), request, progress)


def run_here(model: Model, request: Json, progress: Progress | None) -> Json:
    """`request` has the `changes` to the model, and either `measures` or a `path` to follow."""
    try:
        changes = {Place(g, e, tuple(keys), "", 0.0, scale): x for g, e, keys, scale, x in request["changes"]}
        model = with_values(model, changes)
        return (_path_residuals if "path" in request else _take_measures)(model, request, progress)
    except Cancelled:
        raise
    except (InputError, SolveError) as error:
        return failure(error)


def failure(error: Exception) -> Json:
    """The answer of a run that has raised an error, whose text must fit a cell of a table."""
    return {"failure": " ".join(str(error).split())}


def _take_measures(model: Model, request: Json, progress: Progress | None) -> Json:
    names = tuple(map(tuple, request["names"]))
    measures = [_measure(text, names) for text in request["measures"]]
    evaluator, values, reasons = MeasureEvaluator(model, measures, request["varied"], progress), [], []
    for measure in measures:
        try:
            values.append(evaluator.value(measure))
        except NoValue as reason:
            values.append(math.nan)
            reasons.append(f"{measure.text} has no value: {reason}")
    return {
        "measures": values,
        "failure": " ".join(reasons),
        "curves": evaluator.curves(request["curves"]) if request["curves"] else {},
        "warnings": list(dict.fromkeys(evaluator.warnings)),
    }


def _path_residuals(model: Model, request: Json, progress: Progress | None) -> Json:
    from .path_error import probe_curve, residuals

    curve = probe_curve(model, request["probe"], request["driver"], request["turns"], progress)
    gaps = residuals(curve, np.array(request["path"]), request["timed"])
    distances = np.linalg.norm(gaps, axis=1)
    lengths = [length_of(model, link) or 0.0 for link in request["links"]]
    curves = {"residuals": gaps.ravel().tolist()}
    if request["draws"]:
        curves = dict(zip("xyz", curve(curve.x).T.tolist(), strict=True))
    return {
        "measures": [math.sqrt(np.mean(distances**2)), float(distances.max()), *lengths],
        "curves": curves,
        "warnings": list(model.warnings),
    }
