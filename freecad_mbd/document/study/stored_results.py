"""Keeping a result in a study, and getting it back."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import InputError
from ...files import PathLike
from ...model import Model
from ..session import App
from . import result_storage
from .study_objects import require_study
from .study_reader import load_document

if TYPE_CHECKING:
    from ...results.result import Result


def store_result(study: App.DocumentObject, result: Result | PathLike, model: Model | None = None) -> None:
    """Keep a Result, or the file that it was saved to, in the document.

    It is current for as long as the study gives the model that it was solved for. A result knows that model,
    but for a file of an earlier release: that is never current, and `model` only says what was solved.
    """
    if solved := result_storage.solved_model(result):
        result_storage.write_result(require_study(study), result, solved)
    else:
        result_storage.write_result(require_study(study), result, model, edition=0)


def stored_result_path(study: App.DocumentObject) -> Path | None:
    """The stored result's file, which is read-only and lasts while the document is open."""
    return result_storage.result_path(require_study(study))


def stored_result(study: App.DocumentObject) -> Result | None:
    from ...results.result import Result

    path = stored_result_path(study)
    return None if path is None else Result.load(path)


def result_is_current(study: App.DocumentObject, model: Model | None = None) -> bool:
    """Whether this version solved the stored result, and the study still gives the model that was solved."""
    if stored_result_path(study) is None:
        return False
    try:
        return result_storage.result_belongs_to(study, model or load_document(study))
    except InputError:
        return False


def clear_result(study: App.DocumentObject) -> None:
    result_storage.remove_result(require_study(study))
