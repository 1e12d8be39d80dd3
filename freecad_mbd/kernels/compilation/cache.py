"""Where the compiled kernels are kept, with notes of whether numba has worked there."""

from __future__ import annotations

import hashlib
import importlib.util
import os
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path


def user_cache() -> Path:
    if folder := os.environ.get("FREECAD_MBD_CACHE"):
        return Path(folder)
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home()) / "freecad_mbd"
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Caches" / "freecad_mbd"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "freecad_mbd"


@cache
def numba_installation() -> str:
    """Tells one from another without importing it, which may end the process. Empty if there is none."""
    spec = importlib.util.find_spec("numba")
    if spec is None or spec.origin is None:
        return ""
    return f"{spec.origin} {Path(spec.origin).stat().st_mtime_ns} {sys.version_info[:3]}"


@cache
def cache_folder() -> Path:
    """Named after all kernel sources, since numba does not notice an edit to a function that is called."""
    kernels = Path(__file__).parents[1]
    digest = hashlib.sha256(f"{numba_installation()} {kernels}".encode())
    for source in sorted(kernels.rglob("*.py")):
        digest.update(source.read_bytes())
    return user_cache() / "kernels" / digest.hexdigest()[:16]


def proof() -> Path:
    """A file that exists once the cached kernels have run."""
    return cache_folder() / "has-run"


def crash_note() -> Path:
    """A file that exists if this numba has ended a process."""
    return user_cache() / f"numba-crashed-{hashlib.sha256(numba_installation().encode()).hexdigest()[:8]}"


def leave_note(path: Path) -> None:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()


def can_write(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True
