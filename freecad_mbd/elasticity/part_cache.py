"""Meshes and reductions that were made before, in memory and in the user's cache folder."""

from __future__ import annotations

import hashlib
import os
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import numpy as np

from ..errors import InputError
from ..files import locked, replacing, user_cache
from ..model.stored_arrays import StoredArrays

Stored = TypeVar("Stored", bound=StoredArrays)
KEPT_IN_MEMORY = 16
MOST_BYTES = 500_000_000  # on disk; what was used longest ago goes first
_POLL = 0.1  # s
_recent: dict[str, StoredArrays] = {}


def cached(
    kind: type[Stored],
    source: object,
    make: Callable[[], Stored],
    on_disk: bool = True,
    check_in: Callable[[], object] = lambda: None,
) -> Stored:
    """What `make` gives. The repr of `source` must tell all that this depends on.

    While another process makes the same, as in a sweep, this one waits. `check_in` then raises to cancel.
    """
    name = hashlib.sha256(repr((kind.title, source)).encode()).hexdigest()[:32]
    found = _recent.pop(name, None)
    if not isinstance(found, kind):
        found = (
            _from_disk(kind, user_cache() / "parts" / f"{name}.npz", make, check_in) if on_disk else make()
        )
    _recent[name] = found
    if len(_recent) > KEPT_IN_MEMORY:
        del _recent[next(iter(_recent))]
    return found


def _from_disk(
    kind: type[Stored], path: Path, make: Callable[[], Stored], check_in: Callable[[], object]
) -> Stored:
    lock = path.parent / "locks" / path.name[:2]  # shared by several names, so that the locks stay few
    while (found := _read(kind, path)) is None:
        with locked(lock) as is_ours:
            if is_ours or not os.access(lock, os.W_OK):
                if (found := _read(kind, path)) is None:
                    _write(found := make(), path)
                return found
        check_in()
        time.sleep(_POLL)
    return found


def _read(kind: type[Stored], path: Path) -> Stored | None:
    """None if the file is absent or damaged."""
    try:
        with open(path, "rb") as file, np.load(file, allow_pickle=False) as arrays:
            found = kind.unpacked(arrays, "")
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, InputError):
        return None
    with suppress(OSError):
        os.utime(path)
    return found


def _write(arrays: StoredArrays, path: Path) -> None:
    with suppress(OSError, InputError):  # without a cache it only takes longer
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            np.savez(draft, **arrays.packed(""))  # type: ignore[arg-type]
        total, files = 0, [(file.stat(), file) for file in path.parent.glob("*.npz")]
        for status, file in sorted(files, key=lambda entry: -entry[0].st_mtime):
            total += status.st_size
            if total > MOST_BYTES and file != path:
                file.unlink()
