"""Flexible bodies in a result file. Their meshes and reductions are packed arrays of the archive."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..errors import InputError
from ..model import Flexible
from ..model.array_encoding import SINGLE, from_planes, to_planes
from ..model.parameters import Point
from ..model.stored_arrays import StoredArrays
from ..model.volume_mesh import Reduction, VolumeMesh
from .between_samples import Instants
from .flexible_parts import QUANTITIES, FlexibleResult, PlacedPeak
from .saved_values import typed
from .trajectory import Trajectory

PACKED: dict[str, type[StoredArrays]] = {"mesh": VolumeMesh, "reduction": Reduction}


def flexible_entries(run: Trajectory, holds_parts: bool) -> tuple[list[Any], dict[str, np.ndarray]]:
    """Those of the description, and the arrays."""
    records, arrays = [], {}
    for index, own in enumerate(run.flexible.values()):
        record = {key: value for key, value in own.part.to_json().items() if key not in PACKED}
        records.append([record if holds_parts else {}, own.frame.tolist(), own.supports, own.peaks])
        times, coordinates, is_sample = own.instants(run.time)
        arrays[f"elastic_{index}"], arrays[f"between_times_{index}"] = own.coordinates, times[~is_sample]
        arrays[f"between_{index}"] = to_planes(coordinates[~is_sample].astype(SINGLE))
        for name in PACKED if holds_parts else ():
            arrays |= getattr(own.part, name).packed(f"{name}_{index}_")
    return records, arrays


def add_flexible(
    run: Trajectory,
    index: int,
    saved: list[Any],
    archive: Mapping[str, np.ndarray],
    parts: Sequence[Flexible],
) -> None:
    """Raises an error other than InputError if the file is damaged."""
    record, frame, supports, saved_peaks = typed(saved, dict, list, list, dict)
    try:
        packed = {name: kind.unpacked(archive, f"{name}_{index}_") for name, kind in PACKED.items() if record}
        part = Flexible.from_json(record | packed) if record else parts[index]
        run.model = run.model and run.model.replace(flexible=[*run.model.flexible, part])
        peaks = {}
        for quantity in QUANTITIES:
            value, time, point = typed(saved_peaks[quantity], float, float, list)
            peaks[quantity] = PlacedPeak(value, time, Point().clean(point))
    except InputError:
        raise ValueError from None
    coordinates, times = (archive[f"{name}_{index}"].astype(float) for name in ("elastic", "between_times"))
    between = Instants(times, from_planes(archive[f"between_{index}"], SINGLE).astype(float), is_thinned=True)
    if not (
        part.reduction
        and part.name in run.bodies
        and coordinates.shape == (len(run.time), part.reduction.count)
        and between.coordinates.shape == (*times.shape, part.reduction.count)
        and np.isfinite(times).all()
        and set(typed(supports, *[int] * len(supports))) <= set(range(len(part.reduction.centres)))
    ):
        raise ValueError
    placed = np.array(frame, float).reshape(4, 4)
    run.flexible[part.name] = FlexibleResult(
        part, placed, tuple(supports), coordinates, peaks, run.analysis == "modes", between
    )
