"""Starting gmsh, or a function of this package in a child Python that ends with its parent.

Unlike multiprocessing, this never imports the user's script again, and works where Python is embedded.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import IO

from .errors import InputError

Stream = int | IO[bytes]  # as subprocess takes it

GMSH_VARIABLE = "FREECAD_MBD_GMSH"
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


def _chosen_gmsh() -> str:
    """A child has no FreeCAD to ask for its preference, and so gets it in the variable."""
    chosen = os.environ.get(GMSH_VARIABLE, "")
    if not chosen and (app := sys.modules.get("FreeCAD")):
        return str(
            app.ParamGet("User parameter:BaseApp/Preferences/Mod/Fem/Gmsh").GetString("gmshBinaryPath")
        )
    return chosen


def find_gmsh() -> str:
    """The one that is chosen in FreeCAD's preferences, else the one that FreeCAD ships, else any."""
    chosen = _chosen_gmsh()
    shipped = (str(Path(sys.prefix, folder, "gmsh")) for folder in ("bin", "Library/bin", "."))
    places = [chosen] if chosen else [*shipped, "gmsh", "/Applications/Gmsh.app/Contents/MacOS/gmsh"]
    for place in places:
        if found := shutil.which(place) or shutil.which(f"{place}.exe"):
            return os.path.abspath(found)
    raise InputError(
        f"It is meshed by the program gmsh, which {f'is not at {chosen!r}' if chosen else 'was not found'}. "
        "Install gmsh, and give its path in FreeCAD's preferences under FEM, Gmsh, or in the environment "
        f"variable {GMSH_VARIABLE}. Then start FreeCAD again."
    )


def start_program(command: list[str], folder: Path, output: Stream) -> subprocess.Popen[bytes]:
    """It stays in this process's group, so that what ends the group ends it too."""
    return subprocess.Popen(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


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
        env={**os.environ, GMSH_VARIABLE: _chosen_gmsh(), **(variables or {})},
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
