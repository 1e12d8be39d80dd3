"""Rebuilding a design with other dimensions: for a trial that leaves no trace, or as one undo step."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

from ...errors import InputError
from .. import tree
from ..session import import_freecad, quiet
from ..study_scene import is_drawn_joint
from .dimensions import SKETCH, Dimension, documents_of

# The greatest factor by which a sketch's dimension changes at once. After a leap it may turn inside out.
_SKETCH_STEP = 1.3
_MOST_SKETCH_STEPS = 16


@contextmanager
def solver_off() -> Iterator[None]:
    """FreeCAD's own solver would move the parts to any branch, and can end the process."""
    settings = import_freecad().ParamGet("User parameter:BaseApp/Preferences/Mod/Assembly")
    with ExitStack() as stack:
        for name in ("SolveOnRecompute", "SolveInJointCreation"):
            if name in settings.GetBools():
                stack.callback(settings.SetBool, name, settings.GetBool(name))
            else:
                stack.callback(settings.RemBool, name)
            settings.SetBool(name, False)
        yield


@contextmanager
def changing(document: Any, name: str = "", keep: bool = False) -> Iterator[None]:
    """All that is done inside is taken back, unless it is to be kept as an undo step and raises nothing."""
    documents = documents_of(document)
    objects = [obj for home in documents for obj in home.Objects]
    touched = {obj: "Touched" in obj.State for obj in objects}
    placements = {obj: obj.Placement for obj in objects if tree.own(obj, "Placement") is not None}
    invalid = {obj for obj in objects if "Invalid" in obj.State}
    names = {
        obj: _element_names(obj) for obj in objects if hasattr(obj, "Reference1") and is_drawn_joint(obj)
    }
    views = [view for view in map(_view_of, documents) if view and not view.Modified]
    without_undo = [home for home in documents if not home.UndoMode]
    with solver_off(), quiet():
        for home in without_undo:
            home.UndoMode = 1
        document.openTransaction(name or "Trial")
        is_kept = False
        try:
            yield
            is_kept = keep
        finally:
            if is_kept:
                import_freecad().closeActiveTransaction(False)
                document.commitTransaction()
            else:
                _abort(document)
                _clear_failures(document, [obj for obj in objects if obj not in invalid])
                _settle(names, placements, touched)
                for view in views:
                    view.Modified = False
            for home in without_undo:
                home.UndoMode = 0


def _abort(document: Any) -> None:
    import_freecad().closeActiveTransaction(True)
    document.abortTransaction()


def _clear_failures(document: Any, sound: list[Any]) -> None:
    """Only a recompute takes the mark of a failure off an object. What else it changes is taken back."""
    if failed := [obj for obj in sound if "Invalid" in obj.State]:
        document.openTransaction("Trial")
        for obj in failed:
            obj.recompute()
        _abort(document)


def _element_names(joint: Any) -> list[str]:
    """FreeCAD's lasting names of the picked elements, which are not part of a transaction."""
    return re.findall(r'shadow="([^"]*)"', joint.Content)


def _settle(
    names: Mapping[Any, list[str]], placements: Mapping[Any, Any], touched: Mapping[Any, bool]
) -> None:
    for joint in (joint for joint, before in names.items() if _element_names(joint) != before):
        keys = "Reference1", "Reference2", "Placement1", "Placement2"
        for key, value in [(key, getattr(joint, key)) for key in keys]:
            if key.startswith("Reference") and value:  # the same value would be ignored
                setattr(
                    joint,
                    key,
                    (value[0], [name.rpartition(".")[0] + "." * ("." in name) for name in value[1]]),
                )
            setattr(joint, key, value)
    for obj, placement in placements.items():  # a joint moves parts whenever its offset changes
        if obj.Placement != placement:
            obj.Placement = placement
    for obj, was_touched in touched.items():
        if was_touched:
            obj.touch()
        else:
            obj.purgeTouched()


def _view_of(document: Any) -> Any:
    if not import_freecad().GuiUp:
        return None
    import FreeCADGui

    return FreeCADGui.getDocument(document.Name)


def rebuild(document: Any, values: Mapping[Dimension, float]) -> None:
    """Set dimensions and recompute. Raises InputError with the reason if an object then fails."""
    objects = [obj for home in documents_of(document) for obj in home.Objects]
    invalid = {obj for obj in objects if "Invalid" in obj.State}
    users = {user for dimension in values for user in (dimension.obj, *dimension.obj.InListRecursive)}
    for obj in users:
        if tree.is_a(obj, "Part::Feature") and tree.own(obj, "Proxy", "none needed") is None:
            raise InputError(
                f"'{obj.Label}' cannot be rebuilt without the add-on that made it. Install that."
            )
    _lead_sketches(document, values, [obj for obj in users if tree.is_a(obj, SKETCH)])
    for dimension, value in values.items():
        _set(dimension, value)
    document.recompute()
    for obj in objects:
        if "Invalid" in obj.State and obj not in invalid and not is_drawn_joint(obj):
            reason = obj.getStatusString().strip().rstrip(".")
            raise InputError(f"'{obj.Label}' cannot be rebuilt at this size: {reason}.")
    for dimension, value in values.items():
        period = math.tau if dimension.name.endswith("Rotation.Angle") else math.inf
        if abs(math.remainder(dimension.value - value, period)) > 1e-9 * abs(value) + 1e-14:
            taken = f"{dimension.value:g} {dimension.unit}".strip()
            raise InputError(f"'{dimension}' cannot be {value:g}: FreeCAD makes it {taken}.")


def _set(dimension: Dimension, value: float) -> None:
    try:
        dimension.set(value)
    except InputError:
        raise
    except (ValueError, TypeError, RuntimeError, OverflowError) as error:
        raise InputError(f"'{dimension}' cannot be {value:g}: {error}.") from None


def _lead_sketches(document: Any, values: Mapping[Dimension, float], sketches: list[Any]) -> None:
    """Take the sketches that depend on the dimensions most of the way, in steps."""
    starts = {d: d.value for d in values if not d.is_whole()}
    if not sketches or not starts:
        return
    scaled = {d for d, start in starts.items() if start * values[d] > 0 and d.unit != "rad"}
    leaps = (abs(math.log(values[d] / s) if d in scaled else values[d] - s) for d, s in starts.items())
    count = min(math.ceil(max(leaps) / math.log(_SKETCH_STEP)), _MOST_SKETCH_STEPS)
    for step in range(1, count):
        for dimension, start in starts.items():
            end, share = values[dimension], step / count
            between = start * (end / start) ** share if dimension in scaled else start + share * (end - start)
            _set(dimension, between)
        document.recompute(sketches)
