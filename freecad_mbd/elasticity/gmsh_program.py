"""Running the gmsh program on a solid, and reading what it writes."""

from __future__ import annotations

import subprocess
import tempfile
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..model.drawn_solid import DrawnSolid
from ..model.surfaces import Indices
from ..processes import find_gmsh, start_program
from ..spatial import Array

MM = 1e-3  # the unit of a BREP file
_TRIANGLE, _TETRAHEDRON = "9", "11"  # gmsh's numbers for the quadratic ones
_POLL = 0.1  # s between looks at whether to cancel
_LONGEST_BREP = 2**28  # bytes


class Sizes(NamedTuple):
    """Of the elements, in m."""

    largest: float
    least: float
    per_circle: float
    on_surfaces: Mapping[int, float]  # by gmsh's tag


class Meshed(NamedTuple):
    nodes: Array
    tetrahedra: Indices
    triangles: Indices
    surfaces: Indices  # gmsh's tag for each triangle


class MeshingFailed(InputError):
    """Other sizes or methods may still succeed."""


def _script(sizes: Sizes, most_nodes: int, is_plain: bool) -> str:
    lines = [
        'Merge "part.brep";',
        f"Mesh.MeshSizeMax = {sizes.largest / MM:.6g}; Mesh.MeshSizeMin = {sizes.least / MM:.6g};",
        f"Mesh.MeshSizeFromCurvature = {round(sizes.per_circle)};",
        "Mesh.MshFileVersion = 2.2; Mesh.Binary = 0; Mesh.SaveAll = 1; General.NumThreads = 1;",
        "Mesh.Algorithm = 1;" * is_plain,
    ]
    groups: dict[str, list[int]] = {}
    for tag, size in sizes.on_surfaces.items():
        groups.setdefault(f"{size / MM:.3g}", []).append(tag)
    for number, (text, tags) in enumerate(groups.items(), 2):
        field = f"Field[{number}]"
        lines.append(f"{field} = Constant; {field}.VIn = {text}; {field}.SurfacesList = {set(tags)};")
    if groups:
        lines.append(f"Field[1] = Min; Field[1].FieldsList = {{2:{len(groups) + 1}}}; Background Field = 1;")
    lines += ["Mesh 3;", "SetOrder 2;", 'Printf("%.0f", Mesh.NbNodes) > "count";']
    return "\n".join([*lines, f"If (Mesh.NbNodes <= {most_nodes})", 'Save "part.msh";', "EndIf", ""])


def run_gmsh(
    solid: DrawnSolid, sizes: Sizes, most_nodes: int, is_plain: bool, check_in: Callable[[], object]
) -> Meshed | int:
    """The mesh, or only the count of its nodes if they are too many. `check_in` raises to cancel.

    Curved elements may be inside out: gmsh's own mending of them can take minutes, and then fail.
    `is_plain` chooses a slower method, which copes with more surfaces.
    """
    program = find_gmsh()
    with tempfile.TemporaryDirectory(prefix="freecad_mbd-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        try:
            text = zlib.decompressobj().decompress(solid.brep.tobytes(), _LONGEST_BREP)
        except zlib.error:
            raise InputError("Its solid is damaged. Load the design again.") from None
        (folder / "part.brep").write_bytes(text)
        (folder / "part.geo").write_text(_script(sizes, most_nodes, is_plain))
        with open(folder / "log", "wb") as log:
            try:
                process = start_program([program, "part.geo", "-parse_and_exit", "-v", "2"], folder, log)
            except OSError as error:
                raise InputError(
                    f"'{program}' cannot be started: {error.strerror}. Install gmsh again."
                ) from None
        try:
            while not _has_ended(process):
                check_in()
        finally:
            process.kill()
            process.wait()
        try:
            if (count := int((folder / "count").read_text())) > most_nodes:
                return count
            return _read((folder / "part.msh").read_text())
        except (OSError, ValueError, IndexError):
            lines = (folder / "log").read_text(errors="replace").splitlines()
            errors = [line.partition(":")[2].strip() for line in lines if line.startswith("Error")]
            raise MeshingFailed(errors[0] if errors else "it gave no elements") from None


def _has_ended(process: subprocess.Popen[bytes]) -> bool:
    try:
        process.wait(_POLL)
    except subprocess.TimeoutExpired:
        return False
    return True


def _read(text: str) -> Meshed:
    """From gmsh's format 2.2. An element's row is its number, its type, its tags and then its nodes."""

    def rows(section: str) -> list[list[str]]:
        lines = text.split(f"${section}\n")[1].split(f"$End{section}")[0].splitlines()
        return [line.split() for line in lines[1:]]

    nodes, elements = np.array(rows("Nodes"), float), rows("Elements")
    tetrahedra, triangles = (
        np.array([row for row in elements if row[1] == kind], int) for kind in (_TETRAHEDRON, _TRIANGLE)
    )
    used = np.unique(tetrahedra[:, -10:])
    if not np.isin(triangles[:, -6:], used).all():
        raise ValueError("a part of the solid is not filled")
    nodes = nodes[nodes[:, 0].argsort()]
    return Meshed(
        nodes[np.searchsorted(nodes[:, 0], used), 1:] * MM,
        np.searchsorted(used, tetrahedra[:, -10:]),
        np.searchsorted(used, triangles[:, -6:]),
        triangles[:, 4],
    )
