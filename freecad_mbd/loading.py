"""A Model from whatever holds one."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from .errors import InputError
from .files import PathLike
from .model import Model
from .model.file import read_model, write_model
from .model.overrides import with_friction
from .seating import with_followers_seated


def load(
    source: Any,
    *,
    study: Any = None,
    assembly: Any = None,
    repair: bool = False,
    friction: float | None = None,
) -> Model:
    """The Model of a .json or .FCStd file, or of a FreeCAD document, assembly or study.

    `study` and `assembly` choose among several in a document. `repair` applies the repairs that are
    offered, and leaves out joints that are broken. `friction` is a coefficient for every joint.
    """
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        if path.suffix.lower() == ".json":
            if study is not None or assembly is not None:
                raise InputError(
                    f"'{path}' is a model file, which has no studies or assemblies to choose from."
                )
            model = with_followers_seated(read_model(path))
            return model if friction is None else with_friction(model, friction)
        if path.suffix.lower() != ".fcstd":
            raise InputError(f"'{path}' is neither a FreeCAD document (.FCStd) nor a model file (.json).")
    from .document.loading import load_document

    return load_document(source, study, assembly, repair, friction)


def save(model: Model, path: PathLike) -> None:
    """Write a model file, which `load` reads back."""
    if Path(path).suffix.lower() != ".json":
        raise InputError(f"Cannot save a model as '{path}'. Give the file a name that ends in .json.")
    write_model(model, path)
