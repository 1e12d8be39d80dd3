"""The STL files beside an export. Each is named by its content, so none ever replaces another file."""

from __future__ import annotations

import hashlib
import re
import struct
from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...files import replacing
from ...spatial import Array
from .surfaces import normals_of

_MOST_TRIANGLES = 150_000  # in a file: MuJoCo reads no more than 200,000
_LONGEST_NAME = 40
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def _plain(name: str) -> str:
    """Fit for any file system, and for a URI."""
    return re.sub("[^A-Za-z0-9_-]+", "_", name)[:_LONGEST_NAME].strip("_-") or "part"


def _stl(triangles: Array) -> bytes:
    facets = np.zeros(len(triangles), _FACET)
    facets["normal"], facets["corners"] = normals_of(triangles), triangles
    return b"freecad_mbd, metres".ljust(80) + struct.pack("<I", len(facets)) + facets.tobytes()


class MeshFolder:
    def __init__(self, path: Path) -> None:
        """`path` is the export's own file."""
        self._path, self._folder = path, path.with_name(f"{_plain(path.stem)}_meshes")
        self._contents: dict[Path, bytes] = {}

    def add(self, name: str, triangles: Array) -> list[str]:
        """The paths, from the export's folder, of the files that will hold these triangles."""
        found = []
        for share in np.array_split(triangles, 1 + len(triangles) // _MOST_TRIANGLES):
            content = _stl(share)
            stem = f"{_plain(name)}-{hashlib.sha256(content).hexdigest()[:10]}"
            files = (self._folder / f"{stem}{'_' * extra}.stl" for extra in count())
            self._contents[file := next(file for file in files if _is_free(file, content))] = content
            found.append(f"{self._folder.name}/{file.name}")
        return found

    def write(self, document: bytes) -> tuple[Path, ...]:
        """The export itself comes last, so that after a failure an earlier one is still whole."""
        had_folder, new = self._folder.exists(), [file for file in self._contents if not file.exists()]
        if new and had_folder and not self._folder.is_dir():
            raise InputError(f"The meshes belong in '{self._folder}', which is a file. Choose another name.")
        try:
            with replacing(self._path) as draft:
                draft.write_bytes(document)
                for file in new:
                    self._folder.mkdir(exist_ok=True)
                    with replacing(file) as mesh:
                        mesh.write_bytes(self._contents[file])
        except BaseException:
            for undo in [*(file.unlink for file in new), *([] if had_folder else [self._folder.rmdir])]:
                with suppress(OSError):
                    undo()
            raise
        return tuple(self._contents)


def _is_free(file: Path, content: bytes) -> bool:
    with suppress(OSError):
        return not (file.exists() or file.is_symlink()) or (file.is_file() and file.read_bytes() == content)
    return True  # writing it will tell what is wrong
