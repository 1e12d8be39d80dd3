"""Meshes and reductions that were made before, in memory and in the user's cache folder."""

from __future__ import annotations

import hashlib
import os
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import TypeVar

import numpy as np

from ..errors import InputError
from ..files import replacing, user_cache
from ..model.stored_arrays import StoredArrays

Stored = TypeVar("Stored", bound=StoredArrays)
KEPT_IN_MEMORY = 16
MOST_BYTES = 500_000_000  # on disk; what was used longest ago goes first
_recent: dict[str, StoredArrays] = {}


def cached(kind: type[Stored], source: object, make: Callable[[], Stored], on_disk: bool = True) -> Stored:
    """What `make` gives. The repr of `source` must tell all that this depends on."""
    name = hashlib.sha256(repr((kind.title, source)).encode()).hexdigest()[:32]
    path = user_cache() / "parts" / f"{name}.npz"
    found = _recent.pop(name, None) or (on_disk and _read(kind, path))
    if not isinstance(found, kind):
        found = make()
        if on_disk:
            _write(found, path)
    _recent[name] = found
    if len(_recent) > KEPT_IN_MEMORY:
        del _recent[next(iter(_recent))]
    return found


def _read(kind: type[Stored], path: Path) -> Stored | None:
    """None if the file is absent or damaged."""
    try:
        with open(path, "rb") as file, np.load(file, allow_pickle=False) as arrays:
            found = kind(**{own.name: arrays[own.name] for own in fields(kind)})
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, InputError):
        return None
    with suppress(OSError):
        os.utime(path)
    return found


def _write(arrays: StoredArrays, path: Path) -> None:
    with suppress(OSError, InputError):  # without a cache it only takes longer
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            np.savez(draft, **{own.name: getattr(arrays, own.name) for own in fields(arrays)})
        total, files = 0, [(file.stat(), file) for file in path.parent.glob("*.npz")]
        for status, file in sorted(files, key=lambda entry: -entry[0].st_mtime):
            total += status.st_size
            if total > MOST_BYTES and file != path:
                file.unlink()
