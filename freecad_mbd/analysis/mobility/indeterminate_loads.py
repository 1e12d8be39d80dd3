"""The parts of a joint's load that statics cannot determine, because a self-stress changes them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...engine.cluster_loops import DETERMINED
from ...engine.topology import Link
from ...spatial import Array
from ...spatial.vectors import cross_matrix
from ...units.formatting import format_vector

NEGLIGIBLE = 3 * DETERMINED
WITH_ONE_AXIS = ("revolute", "prismatic", "cylindrical", "screw")
WORDS = {
    "force.axial": "axial force",
    "force.radial": "radial force",
    "moment.axial": "torque",
    "moment.radial": "tilting moment",
}


class UndeterminedLoad(NamedTuple):
    quantities: list[str]  # of the joint's channels
    words: str


def undetermined_load(link: Link, wrenches: Array) -> UndeterminedLoad:
    """`wrenches` has a row for each self-stress."""
    quantities, words, axis = [], [], np.array(link.axis)
    assert link.element is not None
    has_axis = link.element.type in WITH_ONE_AXIS
    for load, vectors in (("force", wrenches[:, 3:]), ("moment", wrenches[:, :3])):
        sizes = np.abs(vectors).max(axis=0)
        if sizes.max() <= NEGLIGIBLE:
            continue
        parts = dict(zip("xyz", sizes, strict=True))
        parts |= {"radial": np.abs(vectors @ cross_matrix(axis)).max(), "axial": np.abs(vectors @ axis).max()}
        own = [f"{load}.{part}" for part, size in parts.items() if size > NEGLIGIBLE]
        quantities += [load, *own]
        words += [WORDS[name] for name in own if name in WORDS] if has_axis else [_spanned(load, vectors)]
    return UndeterminedLoad(quantities, ", ".join(words))


def _spanned(load: str, vectors: Array) -> str:
    _, sizes, directions = np.linalg.svd(np.vstack([vectors, np.zeros((2, 3))]), full_matrices=False)
    count = int(np.sum(sizes > NEGLIGIBLE))
    if count == 1:
        return f"{load} {'along' if load == 'force' else 'about'} {direction_text(directions[0])}"
    return f"{load} across {direction_text(directions[2])}" if count == 2 else load


def direction_text(direction: Array | list[float]) -> str:
    """X, Y, Z or the components of a unit vector whose sign does not matter."""
    vector = np.array(direction)
    largest = int(np.abs(vector).argmax())
    if abs(vector[largest]) > 1 - 1e-6:
        return "XYZ"[largest]
    return format_vector(vector * np.sign(vector[largest]), decimals=3)
