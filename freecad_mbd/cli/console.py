"""Text and progress on the terminal."""

from __future__ import annotations

import errno
import os
import sys
import time
from typing import Self, TextIO

QUIET_SECONDS = 1.0  # a run that is over by then shows no progress
LOG_SECONDS = 5.0  # between lines, where the output is no terminal
WIDTH = 30


def say(text: str, stream: TextIO | None = None, end: str = "\n") -> None:
    """Print, even where the stream's encoding lacks a character of a label, or its reader has gone."""
    stream = stream or sys.stdout
    encoding = getattr(stream, "encoding", None) or "utf-8"
    try:
        stream.write((text + end).encode(encoding, "backslashreplace").decode(encoding))
        stream.flush()
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # the last is Windows' word for a closed pipe
            raise
        # The command goes on to its files and its true status. Python's last flush must not fail either.
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())


class ProgressBar:
    """A progress callback that draws on stderr. As a context manager, it erases itself at the end."""

    def __init__(self) -> None:
        self._is_terminal = getattr(sys.stderr, "isatty", lambda: False)()
        self._text, self._next, self._drawn = "", 0.0, 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __call__(self, share: float, text: str) -> None:
        now = time.monotonic()
        if text != self._text:
            self.close()
            self._text, self._next = text, now + QUIET_SECONDS
        elif now >= self._next:
            line = f"{text} [{'#' * round(WIDTH * share):{WIDTH}}] {100 * share:3.0f} %"
            if self._is_terminal:
                say(f"\r{line}", sys.stderr, end="")
                self._drawn = len(line)
            else:
                say(line, sys.stderr)
                self._next = now + LOG_SECONDS

    def close(self) -> None:
        if self._drawn:
            say(f"\r{'':{self._drawn}}\r", sys.stderr, end="")
            self._drawn = 0
