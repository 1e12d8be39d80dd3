"""Reading STL, OBJ and COLLADA without FreeCAD, whose own reader of COLLADA needs a library that it lacks."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

import numpy as np

from ...errors import InputError
from ..xml_tree import read_bytes
from .collada import collada_surfaces
from .stl_and_obj import obj_surfaces, stl_surfaces
from .surface import MOST_BYTES, MOST_TRIANGLES, TOO_MANY, Surface, joined

_READERS = {".stl": stl_surfaces, ".obj": obj_surfaces, ".dae": collada_surfaces}
_FARTHEST = 1e12


def read_mesh(path: Path) -> list[Surface]:
    """One surface for each colour. Errors are the end of a sentence about the file."""
    if (reader := _READERS.get(path.suffix.lower())) is None:
        raise InputError("it is not STL, OBJ or DAE. Convert it to one of these.")
    data, by_colour = read_bytes(path, MOST_BYTES), defaultdict(list)
    try:
        with np.errstate(all="ignore"):
            surfaces = [surface for surface in reader(data, path) if len(surface.triangles)]
        for surface in surfaces:
            if not 0 <= surface.triangles.min() <= surface.triangles.max() < len(surface.vertices):
                raise ValueError("a face names a vertex that is not there")
            if not (abs(surface.vertices) < _FARTHEST).all():
                raise ValueError("a vertex is not finite")
            by_colour[surface.colour].append(surface)
    except InputError:
        raise
    except (ValueError, LookupError, OverflowError) as error:
        raise InputError(f"it is damaged ({error!s:.80}). Export it again.") from None
    if not surfaces:
        raise InputError("it has no triangles. Export it again.")
    if sum(len(surface.triangles) for surface in surfaces) > MOST_TRIANGLES:
        raise InputError(TOO_MANY)
    return [joined(own).welded() for own in by_colour.values()]
