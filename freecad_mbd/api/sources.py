"""What a function was given: a model, a model file or a document. Only this module tells them apart."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard

from ..files import is_imported_file

if TYPE_CHECKING:
    import FreeCAD as App

    from ..document.study.study_reader import Reading
    from ..files import PathLike
    from ..results.result import Progress

Loadable: TypeAlias = "PathLike | App.Document | App.DocumentObject"  # the object is a study or an assembly
ObjectChoice: TypeAlias = "str | App.DocumentObject | None"  # an object of a document, or its label


class SourceKind(Enum):
    MODEL = auto()  # or whatever else is in memory and not FreeCAD's, which its user must check
    MODEL_FILE = auto()  # any file that is not a document
    DOCUMENT = auto()  # an .FCStd, STEP or mesh file, or an open document or an object in one


def is_file(source: object) -> TypeGuard[PathLike]:
    return isinstance(source, str | os.PathLike)


def kind_of(source: Any) -> SourceKind:
    if is_file(source):
        is_design = Path(source).suffix.lower() == ".fcstd" or is_imported_file(source)
        return SourceKind.DOCUMENT if is_design else SourceKind.MODEL_FILE
    return SourceKind.DOCUMENT if hasattr(source, "TypeId") else SourceKind.MODEL


@contextmanager
def reading(source: Loadable, progress: Progress | None = None, **choices: Any) -> Iterator[Reading | None]:
    """The reading of a document, which stays open meanwhile; None for a source of another kind.

    `choices` are the keywords of `read_study`.
    """
    if kind_of(source) is not SourceKind.DOCUMENT:
        yield None
        return
    from ..document.finished_run import Checkpoint
    from ..document.study.study_reader import read_study
    from ..document.versions import opened_to_read

    with opened_to_read(source) if is_file(source) else nullcontext(source) as document:
        yield read_study(document, **choices, on_part=Checkpoint(progress, "Reading the parts"))
