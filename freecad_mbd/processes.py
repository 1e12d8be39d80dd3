"""Starting a function of this package in a child Python, and ending it with its parent.

Unlike multiprocessing, this never imports the user's script again, and works where Python is embedded.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import IO

Stream = int | IO[bytes]  # as subprocess takes it

_WINDOWS_FLAGS = sum(
    getattr(subprocess, name, 0) for name in ("CREATE_NO_WINDOW", "CREATE_NEW_PROCESS_GROUP")
)


def find_python() -> str:
    """An interpreter that can load this one's packages. `sys.executable` may be FreeCAD itself."""
    if Path(sys.executable or "").name.lower().startswith("python"):
        return sys.executable
    # FreeCAD's own look-up comes last, since it can remember the Python of another installation.
    for name in (f"bin/python{sys.version_info.major}.{sys.version_info.minor}", "bin/python", "python.exe"):
        if Path(sys.prefix, name).is_file():
            return str(Path(sys.prefix, name))
    with suppress(ImportError):
        return str(import_module("freecad.utils").get_python_exe())
    return sys.executable


def start_python(
    function: Callable[..., object],
    *arguments: str,
    python: str | None = None,
    variables: Mapping[str, str] | None = None,
    folder: str | None = None,
    stdin: Stream = subprocess.DEVNULL,
    stdout: Stream = subprocess.DEVNULL,
    stderr: Stream = subprocess.DEVNULL,
) -> subprocess.Popen[bytes]:
    """Call a module's function in a new process, whose exit status is what that returns.

    `variables` are added to its environment, and `folder` is its working directory.
    """
    # FreeCAD exports no PYTHONPATH. The order is kept, so that both processes use the same numpy.
    paths = [os.path.abspath(path) for path in (*sys.path, str(Path(__file__).parents[1])) if path]
    program = (
        "import json, sys; sys.path[:] = json.loads(sys.argv[1]); "
        f"from {function.__module__} import {function.__name__} as main; sys.exit(main(*sys.argv[2:]))"
    )
    return subprocess.Popen(
        [python or find_python(), "-P", "-c", program, json.dumps(paths), *arguments],
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        cwd=folder,
        env={**os.environ, **(variables or {})},
        start_new_session=True,  # Ctrl+C is for the parent to handle
        creationflags=_WINDOWS_FLAGS,
    )


def end_with_parent(
    receive: Callable[[bytes], None] = lambda line: None, tidy_up: Callable[[], None] = lambda: None
) -> None:
    """In a child whose stdin is a pipe: exit when that closes, as it does however the parent ends.

    Until then, a thread calls `receive` with each line that the parent sends.
    """
    # A private copy: on Windows, loading a library can block for as long as another thread reads stdin.
    pipe = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def listen() -> None:
        for line in pipe:
            receive(line)
        tidy_up()
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
