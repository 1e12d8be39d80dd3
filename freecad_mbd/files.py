"""Writing files so that a failure never damages what was there."""

from __future__ import annotations

import os
import shutil
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from .errors import InputError

PathLike = str | os.PathLike[str]
CACHE_VARIABLE = "FREECAD_MBD_CACHE"

# Windows cannot replace an open file. A virus scanner lets go within these seconds; a spreadsheet does not.
_PAUSES = (0.02, 0.1, 0.4)
_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be"]  # the most usual first


def user_cache() -> Path:
    if folder := os.environ.get(CACHE_VARIABLE):
        return Path(folder).absolute()
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home()) / "freecad_mbd"
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Caches" / "freecad_mbd"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "freecad_mbd"


@contextmanager
def locked(path: Path) -> Iterator[bool]:
    """Yields whether this process has got the lock. The system frees it if its holder is killed."""
    with ExitStack() as stack:
        is_ours = True
        with suppress(OSError):  # on a drive without locks, doing the work twice is better than never
            path.parent.mkdir(parents=True, exist_ok=True)
            file = stack.enter_context(open(path, "ab"))
            try:
                _set_lock(file.fileno(), True)
                stack.callback(_set_lock, file.fileno(), False)
            except (BlockingIOError, PermissionError):
                is_ours = False
        yield is_ours


def _set_lock(descriptor: int, is_held: bool) -> None:
    if sys.platform == "win32":
        import msvcrt

        os.lseek(descriptor, 2**20, os.SEEK_SET)  # beyond the text, since a locked byte cannot be written
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK if is_held else msvcrt.LK_UNLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if is_held else fcntl.LOCK_UN)


def decoded(data: bytes) -> str | None:
    """The text of a file in any usual encoding; None if it is not text."""
    from charset_normalizer import from_bytes

    # The library's threshold and ranking are made for prose: columns of figures look like noise to them.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    text = str(match).rstrip("\x00\x1a")
    return None if match is None or "\x00" in text else text.replace("\ufeff", "")


def is_robot_file(path: PathLike) -> bool:
    """A xacro file counts, so that its reader can say what to do with it."""
    return Path(path).suffix.lower() in (".urdf", ".xacro")


def is_mesh_file(path: PathLike) -> bool:
    return Path(path).suffix.lower() in (".stl", ".obj", ".ply", ".3mf")


def is_imported_file(path: PathLike) -> bool:
    """Whether FreeCAD makes a new document of its parts."""
    return Path(path).suffix.lower() in (".step", ".stp") or is_mesh_file(path)


def same_file(first: PathLike, second: PathLike) -> bool:
    """Whether two names lead to one existing file. On Windows and macOS they may differ in case."""
    try:
        return os.path.samefile(first, second)
    except (OSError, ValueError):
        return False


def require_not_input(path: PathLike, *inputs: PathLike) -> None:
    """Refuse to write over a file that is read, under whatever name."""
    for source in inputs:
        if same_file(path, source):
            raise InputError(
                f"Writing '{path}' would take the place of a design or table that is read: '{source}'. "
                "Choose another file."
            )


def require_no_design(path: PathLike) -> None:
    """Only a design is ever written to a FreeCAD document, also where a link leads to one."""
    if os.path.realpath(path).lower().endswith(".fcstd"):
        raise InputError(
            f"Results written to '{path}' would take the place of a design. Choose another file."
        )


@contextmanager
def replacing(path: PathLike, is_design: bool = False) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which takes the place of `path` on success.

    A file that is replaced keeps its permissions and, where the system allows, its owner and group.
    """
    target = Path(path)
    if not is_design:
        require_no_design(path)
    try:
        if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
            yield target
            return
        target = target.resolve()
        draft = target.with_name(f".{uuid.uuid4().hex[:12]}{Path(path).suffix}")
        try:
            if target.exists():
                if not os.access(target, os.W_OK):
                    raise InputError(f"Cannot replace '{path}': it is write-protected. Choose another file.")
                draft.touch(0o600)  # others may not read the draft of a private file
            yield draft
            if target.exists():
                copy_permissions(target, draft)
            _put_in_place(draft, target)
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        reason = error.strerror or error
        raise InputError(f"Cannot write '{path}': {reason}. Choose another file or folder.") from None


def copy_permissions(original: Path, new: Path) -> None:
    status = original.stat()
    for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
        with suppress(OSError, AttributeError):  # few may give a file away, and Windows has no chown
            os.chown(new, owner, group)
    with suppress(OSError):  # some drives keep no permissions
        shutil.copystat(original, new)  # unlike copymode, this brings access control lists
    os.utime(new)


def _put_in_place(draft: Path, target: Path) -> None:
    for pause in (0.0, *_PAUSES):
        time.sleep(pause)
        with suppress(PermissionError):
            return os.replace(draft, target)
    raise InputError(
        f"Cannot replace '{target}': it is open in another program, or protected. "
        "Close it there, or choose another file."
    )
