"""`sweep`, `optimise` and `synthesise` for whatever `load` takes, so that a design's dimensions can vary."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

from . import studies
from .loading import load


@contextmanager
def _source_of(given: Any) -> Iterator[Any]:
    is_file = isinstance(given, str | os.PathLike)
    if hasattr(given, "TypeId") or (is_file and Path(given).suffix.lower() == ".fcstd"):
        from .document.experiments.designs import open_design

        with open_design(given) as design:
            yield design
    else:
        yield load(given) if is_file else given


@wraps(studies.sweep)
def sweep(model: Any, *arguments: Any, **options: Any) -> Any:
    with _source_of(model) as source:
        return studies.sweep(source, *arguments, **options)


@wraps(studies.optimise)
def optimise(model: Any, *arguments: Any, **options: Any) -> Any:
    with _source_of(model) as source:
        return studies.optimise(source, *arguments, **options)


@wraps(studies.synthesise)
def synthesise(model: Any, probe: str, path: Any, *arguments: Any, **options: Any) -> Any:
    with _source_of(model) as source:
        if hasattr(source, "path_points"):
            path = source.path_points(path)
        return studies.synthesise(source, probe, path, *arguments, **options)
