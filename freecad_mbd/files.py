"""Writing files so that a failure never damages what was there."""

from __future__ import annotations

import os
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import InputError

PathLike = str | os.PathLike[str]

# Windows cannot replace an open file. A virus scanner lets go within these seconds; a spreadsheet does not.
_PAUSES = (0.02, 0.1, 0.4)


def same_file(first: PathLike, second: PathLike) -> bool:
    """Whether two names lead to one existing file. On Windows and macOS they may differ in case."""
    try:
        return os.path.samefile(first, second)
    except (OSError, ValueError):
        return False


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which takes the place of `path` on success."""
    target = Path(path)
    try:
        if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
            yield target
            return
        target = target.resolve()
        draft = target.with_name(f".{uuid.uuid4().hex[:12]}{target.suffix}")
        try:
            yield draft
            _put_in_place(draft, target)
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        reason = error.strerror or error
        raise InputError(f"Cannot write '{path}': {reason}. Choose another file or folder.") from None


def _put_in_place(draft: Path, target: Path) -> None:
    for pause in (0.0, *_PAUSES):
        time.sleep(pause)
        with suppress(PermissionError):
            return os.replace(draft, target)
    raise InputError(
        f"Cannot replace '{target}': it is open in another program, or protected. "
        "Close it there, or choose another file."
    )
