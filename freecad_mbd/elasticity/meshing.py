"""The mesh of a solid: as fine as its stresses need, and coarser by itself where that would be too large."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from ..errors import InputError
from ..model.drawn_solid import DrawnSolid
from ..model.volume_mesh import MOST_UNKNOWNS, VolumeMesh
from ..spatial import Array
from ..units.formatting import format_quantity
from .gmsh_program import Meshed, MeshingFailed, Sizes, run_gmsh
from .mesh_mending import faces_of_surfaces, outward_triangles, untangled_nodes
from .surface_patches import surface_of

METHOD = 3  # raise it when a change here outdates the meshes that are cached
WANTED_UNKNOWNS = 100_000  # at most, where the size of the elements is left open
# Elements to a circle. Stress gathers in holes and fillets; a face that bulges only has to keep its shape.
IN_HOLLOWS, ON_BULGES, FEWEST = 24, 12, 6
ROUGH = 14  # in a hollow with fewer, the stress is more than about 5 % low
# An element's length: by the part's size if it is stout, if it is slender, and at the most;
STOUT, SLENDER, LONGEST = 1 / 15, 1 / 40, 1 / 6
# and by its thickness. Quadratic elements that long still bend as a wall does.
IN_STOUT_WALL, IN_THIN_WALL, LONGEST_IN_WALL = 1.5, 6.0, 12.0
SAG_IN_WALL = 0.3  # of a flat facet from a curved wall, by the thickness; with more, its two sides may cross
SMALLEST = 1 / 16  # of that length; tiny features would take all the elements
COARSER, COARSEST = 1.15, 6.0
UNKNOWNS_PER_TRIANGLE = 6.0  # of the surface, at the least
SAME_VOLUME = 0.01


def _sizes(solid: DrawnSolid, given: float | None, coarseness: float) -> tuple[Sizes, Array]:
    """With the size that each face is expected to get. The tags are taken to be FreeCAD's numbers."""
    size, wall = solid.size, solid.thickness
    usual = min(STOUT * size, max(IN_STOUT_WALL * wall, SLENDER * size), IN_THIN_WALL * wall)
    largest = given or min(usual * coarseness, LONGEST * size, LONGEST_IN_WALL * wall)
    least = min(SMALLEST * min(usual, largest) * coarseness**2, largest / 2)
    counts = np.maximum([ON_BULGES / coarseness, IN_HOLLOWS / coarseness**0.5], FEWEST)
    bulging, hollow = np.clip(math.tau / counts / np.maximum(solid.curvatures, 1e-12), least, largest).T
    hollow = np.minimum(
        hollow, np.sqrt(8 * SAG_IN_WALL * wall / np.maximum(solid.curvatures.max(axis=1), 1e-12))
    )
    refined = {int(index) + 1: float(hollow[index]) for index in np.flatnonzero(hollow < largest)}
    return Sizes(largest, least, counts[0], refined), np.minimum(bulging, hollow)


def mesh_of(solid: DrawnSolid, element_size: float | None, check_in: Callable[[], object]) -> VolumeMesh:
    """`check_in` raises to cancel."""
    most = MOST_UNKNOWNS if element_size else WANTED_UNKNOWNS
    coarseness, failures = 1.0, list[str]()
    while True:
        sizes, expected = _sizes(solid, element_size, coarseness)
        unknowns = UNKNOWNS_PER_TRIANGLE * float((solid.areas / (math.sqrt(3) / 4 * expected**2)).sum())
        unknowns, step = max(unknowns, 10 * solid.volume / sizes.largest**3), COARSER
        if coarseness == COARSEST:
            most = MOST_UNKNOWNS
        if unknowns <= most:
            try:
                found = _attempt(solid, sizes, most // 3, len(failures) % 2 == 1, check_in)
            except MeshingFailed as failure:
                failures.append(str(failure))
                if len(failures) == 4:
                    raise InputError(
                        f"gmsh cannot mesh it ({failures[0]}). Check its geometry in the Part workbench, "
                        "or give it another element size."
                    ) from None
                if len(failures) % 2 == 0:  # both methods have been tried with these sizes
                    coarseness = min(coarseness * COARSER, COARSEST)
                continue
            if isinstance(found, VolumeMesh):
                return found
            unknowns = 3 * found
            step = max((unknowns / most) ** 0.5, COARSER)
        if coarseness == COARSEST:
            raise _too_large(unknowns, element_size)
        coarseness = min(coarseness * step, COARSEST)


def _attempt(
    solid: DrawnSolid, sizes: Sizes, most_nodes: int, is_plain: bool, check_in: Callable[[], object]
) -> VolumeMesh | int:
    found = run_gmsh(solid, sizes, most_nodes, is_plain, check_in)
    if isinstance(found, int):
        return found
    faces = faces_of_surfaces(found, solid)
    refined = {tag: sizes.on_surfaces[face] for tag, face in faces.items() if face in sizes.on_surfaces}
    if refined != sizes.on_surfaces:  # gmsh counts the faces in another order
        found = run_gmsh(solid, sizes._replace(on_surfaces=refined), most_nodes, is_plain, check_in)
    return found if isinstance(found, int) else _finished(found, faces)


def _finished(found: Meshed, faces: dict[int, int]) -> VolumeMesh:
    return VolumeMesh(
        nodes=untangled_nodes(found),
        tetrahedra=found.tetrahedra,
        triangles=outward_triangles(found),
        triangle_face=np.array([faces[tag] for tag in found.surfaces.tolist()]),
    )


def _too_large(unknowns: float, element_size: float | None) -> InputError:
    limit = f"{float(f'{unknowns:.2g}'):,.0f} unknowns or more, and the limit is {MOST_UNKNOWNS:,}."
    if element_size:
        return InputError(
            f"With elements of {format_quantity(element_size, 'm', 3)} its mesh has {limit} "
            "Give it a larger element size, or none."
        )
    return InputError(
        f"Even its coarsest mesh has {limit} Leave out small features such as threads and lettering, "
        "or divide it and make only the part that bends flexible."
    )


def mesh_warnings(solid: DrawnSolid, mesh: VolumeMesh) -> list[str]:
    """Where the mesh falls short of the solid. Each text goes on from the part's name."""
    surface, texts = surface_of(mesh), []
    counts = np.bincount(mesh.triangle_face, minlength=len(solid.areas) + 1)[1 : len(solid.areas) + 1]
    lengths = np.sqrt(solid.areas / np.maximum(counts, 1) / (math.sqrt(3) / 4))
    if len(rough := np.flatnonzero(lengths * solid.curvatures[:, 1] > math.tau / ROUGH) + 1):
        names = ", ".join(f"Face{face}" for face in rough[:4]) + f" and {len(rough) - 4} more" * (
            len(rough) > 4
        )
        texts.append(
            f"its mesh is coarse in the holes or fillets {names}, so the stress there comes out too low. "
            "For that stress, make a FEM analysis of the part."
        )
    if abs(error := surface.volume / solid.volume - 1) > SAME_VOLUME:
        texts.append(
            f"its mesh misses its volume by {100 * abs(error):.2g} %, and so its stiffness too. "
            "Give it a smaller element size."
        )
    return texts
