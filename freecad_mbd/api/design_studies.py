"""`sweep`, `optimise` and `synthesise` for whatever `load` takes, so that a design's dimensions can vary."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

from ..sweeps import optimisation, parameter_sweep, synthesis
from .loading import load


@contextmanager
def _source_of(given: Any) -> Iterator[Any]:
    is_file = isinstance(given, str | os.PathLike)
    if hasattr(given, "TypeId") or (is_file and Path(given).suffix.lower() == ".fcstd"):
        from ..document.experiments.designs import open_design

        with open_design(given) as design:
            yield design
    else:
        yield load(given) if is_file else given


@wraps(parameter_sweep.sweep)
def sweep(model: Any, *arguments: Any, **options: Any) -> Any:
    with _source_of(model) as source:
        return parameter_sweep.sweep(source, *arguments, **options)


@wraps(optimisation.optimise)
def optimise(model: Any, *arguments: Any, **options: Any) -> Any:
    with _source_of(model) as source:
        return optimisation.optimise(source, *arguments, **options)


@wraps(synthesis.synthesise)
def synthesise(model: Any, probe: str, path: Any, *arguments: Any, **options: Any) -> Any:
    with _source_of(model) as source:
        if hasattr(source, "path_points"):
            path = source.path_points(path)
        return synthesis.synthesise(source, probe, path, *arguments, **options)
