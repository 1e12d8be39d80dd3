"""Shapes, values and joint frames that FreeCAD has not yet recomputed after an edit.

FreeCAD keeps the old ones until then, also in a saved file. They are rebuilt before they are read, which is
the one change that reading makes to a document. No part is moved by it but through its own expressions.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress

from ..errors import InputError
from . import object_tree
from .expressions import differing
from .joint_ends import moved_placement
from .object_tree import SHEET, Assembly
from .session import App, quiet
from .versions import is_from_later_version, is_only_migrated, may_miss_edits

_suspended = 0  # above 0 while a design study rebuilds the design itself
_lasting: set[str] = set()  # differences from expressions that a recompute did not remove


def solver_off() -> AbstractContextManager[None]:
    """Turns off the Assembly workbench's solver, which may move parts to another branch or crash."""
    return preferences_set("Mod/Assembly", False, "SolveOnRecompute", "SolveInJointCreation")


def whole_recomputes() -> AbstractContextManager[None]:
    """FreeCAD 26.3 recomputes by property, and then misses what follows an alias in a reopened file."""
    return preferences_set("General", False, "FineGrainedRecompute")


@contextmanager
def preferences_set(group: str, value: bool, *names: str) -> Iterator[None]:
    settings = App.ParamGet(f"User parameter:BaseApp/Preferences/{group}")
    with ExitStack() as stack:
        for name in names:
            if name in settings.GetBools():
                stack.callback(settings.SetBool, name, settings.GetBool(name))
            else:
                stack.callback(settings.RemBool, name)
            settings.SetBool(name, value)
        yield


@contextmanager
def no_recompute() -> Iterator[None]:
    """Within this context, reading a study recomputes nothing."""
    global _suspended
    _suspended += 1
    try:
        yield
    finally:
        _suspended -= 1


def is_out_of_date(assembly: Assembly, study: App.DocumentObject | None = None) -> bool:
    return bool(_out_of_date(_used(assembly, study)))


def bring_up_to_date(assembly: Assembly, study: App.DocumentObject | None = None) -> None:
    """Rebuild what an assembly or a whole document, and its study, need. Raises InputError if that fails."""
    if _suspended:
        return
    used = _used(assembly, study)
    stale = _out_of_date(used)
    document = object_tree.document_of(assembly)
    if stale:
        _rebuild(document, stale, used)
    _check_built(used)
    changed = {user for obj in stale for user in (obj, *obj.InListRecursive)}
    with solver_off(), quiet():
        for joint in used:
            if hasattr(joint, "JointType") and not object_tree.is_link(joint):
                _follow(joint, changed)


def touched_but_current(
    assembly: Assembly, study: App.DocumentObject | None = None
) -> list[App.DocumentObject]:
    """After `bring_up_to_date`: what FreeCAD would still recompute, though that is not needed.

    In a file that another version saved, this is nearly every feature.
    """
    used = dict.fromkeys(_used(assembly, study))
    objects = used | dict.fromkeys(object_tree.document_of(assembly).Objects)
    touched = (obj for obj in objects if "Touched" in obj.State and "Invalid" not in obj.State)
    return [obj for obj in touched if obj in used or is_only_migrated(obj)]


def _used(assembly: Assembly, study: App.DocumentObject) -> list[App.DocumentObject]:
    if object_tree.is_document(assembly):
        tops = [obj for obj in assembly.Objects if object_tree.can_be_part(obj)]
    else:
        tops = [assembly]
    picks = (getattr(obj, "CurvePick", None) for obj in study.OutListRecursive) if study else ()
    tops += [pick[0] for pick in picks if pick]  # the sketch of a path need not be in the assembly
    used = dict.fromkeys([*tops, study] if study else tops)
    for obj in (waiting := list(used)):
        for source in obj.OutList:
            if source not in used:
                used[source] = None
                waiting.append(source)
    return list(used)


def _is_computed(obj: App.DocumentObject) -> bool:
    """Whether a recompute can change what is read of it, as it cannot for a plain shape or a link."""
    if obj.ExpressionEngine or object_tree.is_a(obj, SHEET) or object_tree.is_attached(obj):
        return True
    return (
        object_tree.is_a(obj, "Part::Feature")
        and obj.TypeId != "Part::Feature"
        and not object_tree.is_container(obj)
    )


def _out_of_date(used: Collection[App.DocumentObject]) -> list[App.DocumentObject]:
    """An object that was only moved is up to date itself, but what is made from it is not."""
    touched = [obj for obj in used if "Touched" in obj.State and not is_only_migrated(obj)]
    missed = [obj for obj in used if _has_missed_an_edit(obj)]
    dependent = {*missed, *(user for obj in (*touched, *missed) for user in obj.InListRecursive)}
    dependent.update(obj for obj in touched if obj.MustExecute and not _is_evidently_current(obj))
    return [
        obj for obj in used if obj in dependent and _is_computed(obj) and not object_tree.lacks_add_on(obj)
    ]


def _has_missed_an_edit(obj: App.DocumentObject) -> bool:
    """FreeCAD 26.3 leaves it untouched, even after a recompute, if it names a cell by its alias.

    An expression that comes from a file waits for the alias to change, but an edit changes the address.
    """
    uses_sheet = bool(obj.ExpressionEngine) and any(object_tree.is_a(source, SHEET) for source in obj.OutList)
    return uses_sheet and may_miss_edits(obj.Document) and not _differences(obj) <= _lasting


def _differences(obj: App.DocumentObject) -> set[str]:
    return {f"{obj.FullName} {difference}" for difference in differing(obj)}


def _is_evidently_current(obj: App.DocumentObject) -> bool:
    """Whether a touched object was at most moved. Only plain values and whole spheres can show that."""
    if not object_tree.is_a(obj, "App::GeoFeature", SHEET):
        with suppress(Exception):  # FreeCAD has many for an expression that fails
            return all(obj.evalExpression(a) == obj.evalExpression(b) for a, b in obj.ExpressionEngine)
    if obj.TypeId != "Part::Sphere" or obj.ExpressionEngine or obj.MapMode != "Deactivated":
        return False
    is_whole = (obj.Angle1.Value, obj.Angle2.Value, obj.Angle3.Value) == (-90, 90, 360)
    return is_whole and [getattr(face.Surface, "Radius", 0) for face in obj.Shape.Faces] == [obj.Radius.Value]


def _rebuild(
    document: App.Document, stale: list[App.DocumentObject], used: Iterable[App.DocumentObject]
) -> None:
    if document.RecomputesFrozen or document.Recomputing:
        raise InputError(f"'{stale[0].Label}' is out of date. Recompute '{document.Label}' first.")
    for obj in filter(object_tree.lacks_add_on, used):
        if any(object_tree.is_a(o, "Part::Feature") and o in stale for o in object_tree.operands(obj)):
            raise InputError(
                f"'{obj.Label}' is out of date, and cannot be rebuilt without the add-on that made it. "
                "Install that, or recompute the document where it is installed."
            )
    missed = list(filter(_has_missed_an_edit, stale))
    for obj in missed:
        obj.touch()
    with solver_off(), whole_recomputes(), quiet():
        document.recompute(stale)
    _lasting.update(*(_differences(obj) for obj in missed if "Up-to-date" in obj.State))


def _check_built(used: Iterable[App.DocumentObject]) -> None:
    """Raises InputError for a feature whose recompute failed, since that keeps its previous shape."""
    failed = [obj for obj in used if "Invalid" in obj.State and _is_computed(obj) and _is_needed(obj)]
    if failed:
        first, reason = object_tree.first_failure(failed)
        raise InputError(
            f"'{first.Label}' cannot be rebuilt, and has its old shape: {reason}. Mend it or delete it."
        )


def _is_needed(obj: App.DocumentObject) -> bool:
    """False for joints and links, whose faults are reported elsewhere, and for unused sketches and datums."""
    if hasattr(obj, "JointType") or object_tree.is_link(obj):
        return False
    if object_tree.is_datum(obj) or object_tree.is_a(obj, "Part::Part2DObject"):
        return any(
            _is_needed(user) for user in obj.InList if obj not in object_tree.own_property(user, "Group", ())
        )
    return not object_tree.is_a(obj, SHEET)  # what uses a cell that has failed fails too


def _follow(joint: App.DocumentObject, changed: Collection[App.DocumentObject]) -> None:
    """Update a joint's placements, which miss edits in other files and recomputes that left it out."""
    ends = {}
    for side in "12":
        root, names = getattr(joint, f"Reference{side}", None) or (None, ())
        if root is None or not names or any("?" in name for name in names):
            return
        ends[side] = root.getSubObject(names[0], retType=1)
    if None in ends.values() or is_from_later_version(joint.Document):
        return  # it is broken, or its references have a form that this version gets wrong
    for side, obj in ends.items():
        is_unseen = obj in changed or obj.getLinkedObject(True).Document != joint.Document
        if is_unseen and (frame := moved_placement(joint, side)) is not None:
            setattr(joint, f"Placement{side}", frame)
