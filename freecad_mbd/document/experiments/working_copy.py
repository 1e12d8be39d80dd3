"""A copy of a document and of those that it links, for another process to work on."""

from __future__ import annotations

import os
import shutil
from pathlib import Path
from typing import Any

from ..copying import save_plainly
from .dimensions import documents_of


def snapshot(document: Any, folder: Path) -> Path:
    """Save a document as it is now, and those that it links, laid out as they are. Returns its file."""
    documents = documents_of(document)
    if len(documents) == 1:
        save_plainly(document, folder / "Design.FCStd")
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
                save_plainly(home, target)
    return folder / files[0].relative_to(root)
