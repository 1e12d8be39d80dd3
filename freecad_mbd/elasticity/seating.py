"""Giving each joint and load on a flexible body its seat, and the body the reduction for those seats."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ..errors import InputError, prefixed
from ..model import Flexible, Model, Seat, Torque
from ..model.surfaces import Indices
from ..model.volume_mesh import Reduction, VolumeMesh
from ..spatial.transforms import inverse, transform_points
from ..spatial.vectors import as_vec, unit
from . import meshing
from .attachments import Attachment, attachments_on
from .part_cache import cached
from .surface_patches import Patch, nearest_seat
from .torque_seats import far_end, joint_ends, pivot_of

Progress = Callable[[float, str], object]  # gets the share that is done and a text, and raises to cancel
METHOD = 4  # raise it when a change in reduction.py outdates what is stored
MOST_INTERFACES = 16  # the work of an evaluation goes with the cube of their number
SAME_POINT = 1e-5  # as a share of the part's size


def _require_place(part: Flexible, model: Model, end: Attachment) -> None:
    title = end.element.title_of(end.element.name)
    if end.travels:
        raise part.error(
            f"{title} travels over it, and a flexible part is loaded only at fixed places. "
            "Leave the part rigid, or give that surface to a rigid part that is fixed to it."
        )
    if end.point is None and not _picked(part, end) and not _has_usual_place(model, end):
        raise _no_place(part, end)


def _picked(part: Flexible, end: Attachment) -> Seat | None:
    return next((seat for seat in part.seats if seat.of == end.element.name and not seat.is_nearest), None)


def _no_place(part: Flexible, end: Attachment) -> InputError:
    title = end.element.title_of(end.element.name)
    return part.error(f"{title} has no place on it. Pick the faces that it acts on, as its seat.")


def _has_usual_place(model: Model, end: Attachment) -> bool:
    torque = end.element
    return isinstance(torque, Torque) and bool(
        pivot_of(model, torque) or len(joint_ends(model, end.body)) == 1
    )


def _torque_seat(part: Flexible, model: Model, end: Attachment) -> Seat:
    """That of the pivot on which it turns the part; or the far end of a part that one joint holds."""
    torque = end.element
    assert isinstance(torque, Torque)
    if pivot := pivot_of(model, torque):
        return seat_of(part, model, pivot).replace(of=torque.name, is_nearest=True, is_guide=False)
    to_mesh, (held,) = inverse(part.frame(model.body(part.name))), joint_ends(model, part.name)
    axis = to_mesh[:3, :3] @ unit(np.array(torque.vector))
    if not (faces := far_end(part.mesh, transform_points(to_mesh, np.array(held.point)), axis)):
        raise _no_place(part, end)
    return Seat(torque.name, faces=tuple(faces), is_nearest=True)


def seat_of(part: Flexible, model: Model, end: Attachment) -> Seat:
    """The part's own seat for this end of an element, or else the one nearest to it."""
    _require_place(part, model, end)
    if end.point is None:
        return _picked(part, end) or _torque_seat(part, model, end)
    named = [seat for seat in part.seats if seat.of == end.element.name]
    point = as_vec(transform_points(inverse(part.frame(model.body(part.name))), end.point))
    for seat in named:
        if seat.point is None or math.dist(seat.point, point) <= SAME_POINT * part.mesh.size:
            return seat
    return nearest_seat(part.mesh, end.element.name, point)


def patches_of(part: Flexible) -> list[Patch]:
    """One for each interface, in their order."""
    return sorted(set(map(Patch.of, part.seats)), key=repr)


def source_of(mesh: VolumeMesh, patches: Sequence[Patch], poisson: float, modes: int) -> Indices:
    """What tells whether a Reduction is still valid."""
    text = repr((METHOD, mesh.digest, list(map(tuple, patches)), poisson, modes))
    return np.frombuffer(hashlib.sha256(text.encode()).digest(), "<i4")


def _meshed(part: Flexible, model: Model, progress: Progress) -> Flexible:
    if part.mesh or not (solid := part.solid):
        return part
    for end in attachments_on(model, part.name):  # before the wait, and not after it
        _require_place(part, model, end)

    check_in = partial(progress, 0.0, f"Meshing '{part.name}'")
    make = partial(meshing.mesh_of, solid, part.element_size, check_in)
    size = part.element_size and f"{part.element_size:.9g}"
    with prefixed(f"{part.title_of(part.name)}:"):
        return part.replace(
            mesh=cached(VolumeMesh, (meshing.METHOD, solid.shape_digest, size), make, True, check_in)
        )


def _reduced(part: Flexible, model: Model, progress: Progress) -> Flexible:
    if not model.body(part.name).mass:
        raise part.error("it has no mass, and so cannot vibrate. Give it a material or a mass.")
    part = _meshed(part, model, progress)
    needed = [seat_of(part, model, end) for end in attachments_on(model, part.name)]
    # Seats that are no longer needed stay, since to drop them would cost a new reduction.
    if not set(needed) <= set(part.seats):
        is_known = set(map(Patch.of, needed)) <= set(patches_of(part))
        part = part.replace(seats=dict.fromkeys([*needed, *(part.seats if is_known else ())]).keys())
    patches = patches_of(part)
    if len(patches) > MOST_INTERFACES:
        raise part.error(
            f"its joints and loads act at {len(patches)} places, and the limit is {MOST_INTERFACES}. "
            "Give those that belong together, such as a ring of bolts, the same faces as their seat."
        )
    source = source_of(part.mesh, patches, part.poisson, part.modes)
    if (stored := part.reduction) and np.array_equal(stored.source, source):
        if (len(stored.centres), len(stored.shifts)) == (len(patches), len(part.mesh.surface_nodes)):
            return part
        raise part.error(
            "its reduction does not fit its mesh. Remove the reduction, so that it is made anew."
        )

    def reduce() -> Reduction:
        from .reduction import reduce_mesh  # here, since it loads scipy

        try:
            return reduce_mesh(
                part.mesh,
                patches,
                part.poisson,
                part.modes,
                source,
                lambda share: progress(share, f"Reducing '{part.name}'"),
            )
        except MemoryError:
            raise InputError("Its mesh does not fit in memory. Use larger elements.") from None

    waits = partial(progress, 0.0, f"Reducing '{part.name}'")
    with prefixed(f"{part.title_of(part.name)}:"):
        # A mesh that a script has made is not worth a place on the disk.
        return part.replace(
            reduction=cached(Reduction, source.tolist(), reduce, part.solid is not None, waits)
        )


def with_reductions(model: Model, progress: Progress = lambda *_: None) -> Model:
    """The model in which each flexible body has its mesh, all its seats, and the reduction for them."""
    parts = tuple(_reduced(part, model, progress) for part in model.flexible)
    if all(a is b for a, b in zip(parts, model.flexible, strict=True)):
        return model
    warnings = [
        f"{new.title_of(new.name)}: {text}"
        for new, old in zip(parts, model.flexible, strict=True)
        if old.solid and not old.mesh
        for text in meshing.mesh_warnings(old.solid, new.mesh)
    ]
    return model.replace(flexible=parts, warnings=tuple(dict.fromkeys([*model.warnings, *warnings])))
