"""Loading FreeCAD's modules on first use, and opening documents without side effects."""

from __future__ import annotations

import ctypes
import importlib
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..files import is_imported_file, same_file
from .file_import import import_parts, imported_from
from .integrity import check_file, safe_joint_migration

LIBRARY_VARIABLE = "FREECAD_MBD_LIBRARY"
_LIBRARY_FILES = ("FreeCAD.so", "FreeCAD.pyd")
# Below Python's prefix: conda, the official bundles, then Linux distributions and Flatpak.
_LIBRARY_FOLDERS = (
    "lib",
    "Library/bin",
    "Library/lib",
    ".",
    "../lib",
    "lib/freecad-python3/lib",
    "lib/freecad/lib",
    "lib64/freecad/lib64",
    "lib64/FreeCAD/lib",
    "../app/freecad/lib",
)
_REMEDY = (
    "Run this with the Python that comes with FreeCAD 1.0 or later, or set the environment variable "
    f"{LIBRARY_VARIABLE} to the folder that holds FreeCAD.so (FreeCAD.pyd on Windows)."
)


class _OnFirstUse:
    """Stands for one of FreeCAD's modules, which is only loaded once something in it is used."""

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # introspection must not load FreeCAD
            raise AttributeError(name)
        import_freecad()
        return getattr(sys.modules.get(self._module) or importlib.import_module(self._module), name)


if TYPE_CHECKING:
    import FreeCAD as App
    import Mesh
    import Part
else:
    App, Mesh, Part = map(_OnFirstUse, ("FreeCAD", "Mesh", "Part"))

__all__ = ["LIBRARY_VARIABLE", "App", "Mesh", "Part", "import_freecad", "opened", "quiet"]


def import_freecad() -> ModuleType:
    """The FreeCAD module, with Part loaded. Raises InputError if there is no FreeCAD to be found."""
    if "FreeCAD" in sys.modules and "Part" in sys.modules:
        return sys.modules["FreeCAD"]
    if "FreeCAD" not in sys.modules:
        _add_library_to_path()
    script = vars(sys.modules["__main__"])
    names = dict(script)
    try:
        with quiet():
            app = importlib.import_module("FreeCAD")
            importlib.import_module("Part")  # it crashes if it is imported first
    except ImportError as error:
        raise InputError(
            f"FreeCAD, which reads documents, could not be loaded ({error}). {_REMEDY}"
        ) from None
    finally:
        script.update(names)  # FreeCAD's start-up overwrites variables of the user's script
    return app


def _add_library_to_path() -> None:
    chosen = os.environ.get(LIBRARY_VARIABLE)
    if chosen:
        folder = _library_folder([Path(chosen)])
        if folder is None:
            raise InputError(f"{LIBRARY_VARIABLE} is '{chosen}', but FreeCAD is not there. {_REMEDY}")
        sys.path.insert(0, str(folder))
    elif any(_holds_library(Path(entry)) for entry in sys.path):
        return
    elif folder := _library_folder([Path(sys.prefix), Path(sys.base_prefix)]):
        sys.path.append(str(folder))
    if folder and sys.platform == "win32":
        os.add_dll_directory(str(folder))


def _holds_library(folder: Path) -> bool:
    return any(os.path.isfile(folder / name) for name in _LIBRARY_FILES)


def _library_folder(prefixes: list[Path]) -> Path | None:
    folders = (prefix / below for prefix in prefixes for below in (*_LIBRARY_FOLDERS, "bin"))
    return next((folder.resolve() for folder in folders if _holds_library(folder)), None)


@contextmanager
def quiet() -> Iterator[None]:
    """Discard what FreeCAD prints, from C++ as well as Python. In the GUI it goes to the Report view."""
    if getattr(sys.modules.get("FreeCAD"), "GuiUp", False):
        yield
        return
    _flush()
    with ExitStack() as stack:
        null = stack.enter_context(open(os.devnull, "wb"))
        for stream in (1, 2):
            with suppress(OSError):  # a process may have no such stream
                original = os.dup(stream)
                stack.callback(os.close, original)
                stack.callback(os.dup2, original, stream)
                os.dup2(null.fileno(), stream)
        stack.callback(_flush)
        stack.enter_context(redirect_stdout(io.StringIO()))
        stack.enter_context(redirect_stderr(io.StringIO()))
        yield


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, ValueError):
            stream.flush()
    with suppress(AttributeError, OSError):
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)


@contextmanager
def opened(
    path: str | os.PathLike[str], importer: Callable[[ModuleType, Path], Any] | None = None
) -> Iterator[App.Document]:
    """The document in an .FCStd, STEP or mesh file, or that `importer` makes of another.

    What was not open already is closed after.
    """
    app = import_freecad()
    file = Path(path).expanduser().absolute()
    before = app.listDocuments()
    for document in before.values():
        if not document.Partial and same_file(document.FileName or imported_from(document), file):
            yield document
            return
    importer = importer or (import_parts if is_imported_file(file) else None)
    if not importer:
        check_file(file)
    active = app.activeDocument().Name if app.activeDocument() else ""
    loaded: list[str] = []
    try:
        try:
            with quiet(), safe_joint_migration():
                # Hidden: it gets no window in the GUI.
                document = importer(app, file) if importer else app.openDocument(str(file), True)
        except InputError:
            raise
        except (OSError, RuntimeError, ValueError) as error:
            raise InputError(
                f"FreeCAD could not open '{file}' ({error}). Check that it opens in FreeCAD itself."
            ) from None
        finally:
            loaded = [name for name in app.listDocuments() if name not in before]
            _activate(app, active)
        # The linking document goes first, or FreeCAD works to detach each of its links.
        loaded.sort(key=lambda name: name != document.Name)
        yield document
    finally:
        with quiet():
            for name in loaded:
                if name in app.listDocuments():
                    app.closeDocument(name)
            _activate(app, active)


def _activate(app: ModuleType, name: str) -> None:
    if not name or name in app.listDocuments():
        app.setActiveDocument(name)
        vars(app)["ActiveDocument"] = app.activeDocument()  # FreeCAD leaves this stale when none is active
