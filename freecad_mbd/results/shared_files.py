"""Results of one model, such as its modes, in files of which only the first holds the flexible bodies."""

from __future__ import annotations

from collections.abc import Iterable

from ..files import PathLike
from .result import Result
from .result_file import read_result_file, write_result_file


def save_further(result: Result, path: PathLike) -> None:
    """As `save`, for one that is not the first."""
    write_result_file(path, result, result.summary, result.known_accuracy(), holds_parts=False)


def load_all(paths: Iterable[PathLike]) -> list[Result]:
    results: list[Result] = []
    for path in paths:
        parts = [own.part for own in results[0].flexible.values()] if results else []
        trajectory, summary, accuracy = read_result_file(path, parts)
        results.append(Result(**vars(trajectory), summary_source=summary, accuracy_source=accuracy))
    return results
