"""Rebuilding the parts of a design with other dimensions."""

from __future__ import annotations

import math
from collections.abc import Mapping

from ...errors import InputError
from .. import object_tree
from ..session import App
from ..study.scene import is_drawn_joint
from .dimensions import SKETCH, Dimension
from .rebuild_check import check_followed

# The greatest factor by which a sketch's dimension changes at once. After a leap it may turn inside out.
_SKETCH_STEP = 1.3
_MOST_SKETCH_STEPS = 16
_TAKEN, _ZERO = 1e-9, 1e-14  # relative and absolute round-off of a value that FreeCAD has accepted


def rebuild(document: App.Document, values: Mapping[Dimension, float]) -> None:
    """Set dimensions and recompute. Raises InputError with the reason if an object then fails."""
    users = {user for dimension in values for user in (dimension.obj, *dimension.obj.InListRecursive)}
    for obj in users:
        if object_tree.lacks_add_on(obj):
            raise InputError(
                f"'{obj.Label}' cannot be rebuilt without the add-on that made it. Install that."
            )
    _step_sketches(document, values, [obj for obj in users if object_tree.is_a(obj, SKETCH)])
    for dimension, value in values.items():
        _set(dimension, value)
    document.recompute()
    _check_rebuilt(users)
    check_followed(document, values, users)
    for dimension, value in values.items():
        period = math.tau if dimension.name.endswith("Rotation.Angle") else math.inf
        if abs(math.remainder(dimension.value - value, period)) > _TAKEN * abs(value) + _ZERO:
            taken = f"{dimension.value:g} {dimension.unit}".strip()
            raise InputError(f"'{dimension}' cannot be {value:g}: FreeCAD makes it {taken}.")


def _check_rebuilt(users: set[App.DocumentObject]) -> None:
    """A failure elsewhere does no harm, unless it holds back a shape that was to change."""
    shapes = [obj for obj in users if object_tree.is_a(obj, "Part::Feature")]
    needed = users | {source for obj in shapes for source in obj.OutListRecursive}
    failed = [obj for obj in needed if "Invalid" in obj.State and not is_drawn_joint(obj)]
    if failed:
        first, reason = object_tree.first_failure(failed)
        if reason == "Error":  # FreeCAD's status where the reason went to the document that links it
            first.recompute()
            reason = object_tree.first_failure([first])[1]
        when = "at this size" if first in users else "at any size"
        raise InputError(f"'{first.Label}' cannot be rebuilt {when}: {reason}.")


def _set(dimension: Dimension, value: float) -> None:
    try:
        dimension.set(value)
    except InputError:
        raise
    except (ValueError, TypeError, RuntimeError, OverflowError) as error:
        raise InputError(f"'{dimension}' cannot be {value:g}: {error}.") from None


def _step_sketches(
    document: App.Document, values: Mapping[Dimension, float], sketches: list[App.DocumentObject]
) -> None:
    """Take the sketches that depend on the dimensions most of the way, in steps."""
    starts = {d: d.value for d in values if not d.is_whole()}
    if not sketches or not starts:
        return
    scaled = {d for d, start in starts.items() if start * values[d] > 0 and d.unit != "rad"}
    distances = (abs(math.log(values[d] / s) if d in scaled else values[d] - s) for d, s in starts.items())
    count = min(math.ceil(max(distances) / math.log(_SKETCH_STEP)), _MOST_SKETCH_STEPS)
    for step in range(1, count):
        for dimension, start in starts.items():
            end, share = values[dimension], step / count
            between = start * (end / start) ** share if dimension in scaled else start + share * (end - start)
            _set(dimension, between)
        document.recompute(sketches)
