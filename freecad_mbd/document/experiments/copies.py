"""Copies of a document: with a changed design, or for another process to work on."""

from __future__ import annotations

import os
import shutil
import zipfile
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...files import PathLike, replacing
from ..session import quiet
from .dimensions import documents_of

_VIEW = "GuiDocument.xml"


def check_target(document: Any, path: PathLike) -> None:
    target, original = Path(path).resolve(), Path(document.FileName).resolve()
    if target.suffix.lower() != ".fcstd":
        raise InputError(f"Cannot save a design as '{path}'. Give the file a name that ends in .FCStd.")
    files = [home.FileName for home in documents_of(document) if os.path.exists(home.FileName)]
    if target.exists() and any(target.samefile(file) for file in files):
        raise InputError(f"'{path}' is the design itself. Give the copy another name.")
    if len(documents_of(document)) > 1 and target.parent != original.parent:
        raise InputError(f"A copy finds the files that it links only in '{original.parent}'. Save it there.")


def save_copy(document: Any, path: PathLike) -> None:
    with replacing(path) as draft:
        draft.touch()  # FreeCAD would make a missing folder, and say little of one that it cannot write in
        draft.unlink()
        _save(document, draft)
        _keep_appearance(document.FileName, draft)


def _save(document: Any, path: Path) -> None:
    try:
        with quiet():
            document.saveCopy(str(path))
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(f"FreeCAD could not save a copy of '{document.Label}': {error}") from None


def _keep_appearance(original: str, copy: Path) -> None:
    """Without its GUI, FreeCAD saves neither colours nor what is shown."""
    if not zipfile.is_zipfile(original):
        return
    with zipfile.ZipFile(original) as old, zipfile.ZipFile(copy, "a", zipfile.ZIP_DEFLATED) as new:
        names, present = old.namelist(), set(new.namelist())
        if _VIEW in names and _VIEW not in present:
            for name in names[names.index(_VIEW) :]:  # FreeCAD reads them in this order
                if name not in present and not name.startswith("thumbnails"):
                    new.writestr(name, old.read(name))


def snapshot(document: Any, folder: Path) -> Path:
    """Save a document as it is now, and those that it links, laid out as they are. Returns its file."""
    documents = documents_of(document)
    if len(documents) == 1:
        _save(document, folder / "Design.FCStd")
        return folder / "Design.FCStd"
    files = [Path(os.path.abspath(home.FileName)) for home in documents]
    # A link to another drive holds the whole path, and so leads to the original file.
    near = [file.parent for file in files if file.anchor == files[0].anchor]
    root = Path(os.path.commonpath(near))
    for home, file in zip(documents, files, strict=True):
        if file.parent in near:
            target = folder / file.relative_to(root)
            target.parent.mkdir(parents=True, exist_ok=True)
            if home.Partial:
                shutil.copyfile(file, target)
            else:
                _save(home, target)
    return folder / files[0].relative_to(root)
