"""The folder of the compiled kernels, through which processes also tell each other how compiling went."""

from __future__ import annotations

import hashlib
import importlib.util
import os
import stat
import sys
import tempfile
from contextlib import AbstractContextManager, suppress
from functools import cache
from pathlib import Path

from ...files import locked, user_cache


class KernelCache:
    """The files for these kernel sources and this numba. A marker is a file that counts by existing."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = root / "kernels" / _source_digest()  # with a subfolder for each build
        self.lock_file = self.folder / "lock"  # it holds the id of the last process to compile
        self.failure_marker = self.folder / "failed"  # compiling in the background raised an exception
        installation = hashlib.sha256(numba_installation().encode()).hexdigest()[:8]
        self.crash_marker = root / f"numba-crashed-{installation}"  # this numba ends its process

    def ready_marker(self, build: str) -> Path:
        """It exists once the build is saved and has run."""
        return self.folder / build / "has-run"

    def lock(self) -> AbstractContextManager[bool]:
        """Try to become the one process that compiles."""
        return locked(self.lock_file)

    def is_locked(self) -> bool:
        with self.lock() as is_ours:
            return not is_ours


def writable_cache() -> KernelCache | None:
    """In the user's cache folder, or else in a temporary one."""
    for find_root in (user_cache, _private_temporary_folder):
        with suppress(OSError):
            if can_write((found := KernelCache(find_root())).folder):
                return found
    return None


def _private_temporary_folder() -> Path:
    if sys.platform == "win32":  # where each user has a temporary folder
        return Path(tempfile.gettempdir(), "freecad_mbd-cache")
    folder = Path(tempfile.gettempdir(), f"freecad_mbd-cache-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise PermissionError(f"others could put code into '{folder}'")
    return folder


@cache
def numba_installation() -> str:
    """Identifies numba without importing it, which may end the process. Empty if there is none."""
    spec = importlib.util.find_spec("numba")
    if spec is None or spec.origin is None:
        return ""
    return f"{os.path.abspath(spec.origin)} {Path(spec.origin).stat().st_mtime_ns} {sys.version_info[:3]}"


@cache
def _source_digest() -> str:
    """Of all kernel sources, since numba does not notice an edit to a function that is called."""
    kernels = Path(os.path.abspath(__file__)).parents[1]
    digest = hashlib.sha256(f"{numba_installation()} {kernels}".encode())
    for source in sorted(kernels.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


def set_marker(path: Path) -> None:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()


def clear_marker(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def can_write(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True
