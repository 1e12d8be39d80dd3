"""Keeps the frames of the Assembly workbench's joints on the edges and faces that they were picked on."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from ...errors import InputError, quoted
from .. import object_tree
from ..geometry.brep import local_shape, sub_shape
from ..joint_ends import Reference, is_same_placement, reference_of, stored_placement, valid_placements
from ..object_tree import Assembly, is_document
from ..parts import Pick, Structure
from ..picks.feature_history import is_primitive
from ..picks.geometric_signature import (
    Signature,
    counts_of,
    elements_of,
    find_unmoved,
    geometry_of,
    matches,
    signature_of,
)
from ..picks.topological_naming import is_element
from ..readers import builtin
from ..session import App
from .dimensions import Dimension
from .shape_changes import corners, has_changed


@dataclass(frozen=True)
class _End:
    joint: App.DocumentObject
    side: str  # "1" or "2"
    reference: Reference
    pick: Pick
    counts: tuple[int, ...]  # of the elements of the shape that was picked
    stale: (
        App.Placement | None
    )  # its frame, if FreeCAD would not find that again from the reference; else None
    choice: int  # which of the placements that its reference gives it has

    @property
    def is_detached(self) -> bool:
        return self.stale is not None or bool(getattr(self.joint, f"Detach{self.side}", False))


class JointFrames:
    """The joints of an assembly, as they are attached now."""

    def __init__(self, assembly: Assembly) -> None:
        structure = Structure(assembly)
        self._ends = []
        for joint in () if is_document(assembly) else _joints(assembly):
            for side in "12":
                root, names = reference = reference_of(joint, side)
                with suppress(InputError):  # the reading reports a joint that is broken already
                    if root is not None and names:
                        pick = structure.pick(root, names[0])
                        self._ends.append(
                            _End(joint, side, reference, pick, _counts(pick), *_current_frame(joint, side))
                        )
        self._drawn_ends = tuple(self._ends)
        self._keeping_numbers: set[frozenset[App.DocumentObject]] = set()  # owners of dimensions
        fixed_in = {end.pick.member.obj for end in self._ends if end.is_detached and end.pick.member}
        self._outlines = {part: corners(part) for part in fixed_in}

    def follow_renumbering(self, document: App.Document, varied: Collection[Dimension]) -> None:
        """Call this before a rebuild. It ties each joint to the element that it is on in a shape made anew.

        A shape from before FreeCAD 1.0 has no lasting names, and may be numbered anew when it is rebuilt.
        So it is first rebuilt at its own size, where each element is still in its place.
        """
        self._ends, owners = list(self._drawn_ends), frozenset(dimension.obj for dimension in varied)
        if owners in self._keeping_numbers:
            return
        users = {user for obj in owners for user in (obj, *obj.InListRecursive)}
        before = {
            index: [_signature(end.pick, name) for name in end.reference[1]]
            for index, end in enumerate(self._ends)
            if not end.is_detached and end.pick.holder[0] in users and _lacks_names(end.pick)
        }
        stored = {
            index: stored_placement(self._ends[index].joint, self._ends[index].side) for index in before
        }
        if before:
            for obj in owners:
                obj.touch()
            document.recompute()
        for index, signatures in before.items():
            end = self._ends[index]
            root, names = end.reference
            found = [_name_now(end.pick, *pair) for pair in zip(names, signatures, strict=True)]
            frames = valid_placements(end.joint, end.side, (root, found)) if all(found) else []
            if not any(is_same_placement(stored[index], frame) for frame in frames):
                raise InputError(
                    f"Joint '{end.joint.Label}' loses its place on '{end.pick.name}' when FreeCAD "
                    "rebuilds that part. Recompute it, pick the joint's edge or face again, and save."
                )
            if found != list(names):
                self._ends[index] = replace(end, reference=(root, found))
                setattr(end.joint, f"Reference{end.side}", (root, found))
        if all(now is drawn for now, drawn in zip(self._ends, self._drawn_ends, strict=True)):
            self._keeping_numbers.add(owners)

    def follow(self, varied: Collection[Dimension]) -> list[str]:
        """Update the frames after a rebuild, which FreeCAD leaves to its solver. Returns warnings."""
        for end in self._ends:
            # FreeCAD can lose the name of an element in a shape that has merely changed size.
            now = getattr(end.joint, f"Reference{end.side}")
            if now and any("?" in name for name in now[1]) and _counts(end.pick) == end.counts:
                setattr(end.joint, f"Reference{end.side}", end.reference)
        for joint in dict.fromkeys(end.joint for end in self._ends):
            _update(joint)
        for end in self._ends:
            if end.stale is not None:
                setattr(end.joint, f"Placement{end.side}", end.stale)
            elif end.pick.feature and (right := valid_placements(end.joint, end.side, end.reference)):
                setattr(end.joint, f"Placement{end.side}", right[min(end.choice, len(right) - 1)])
        changed = {part for part, before in self._outlines.items() if has_changed(part, before)}
        stale = []
        for end in self._ends:
            paths = [path for path, _ in end.joint.ExpressionEngine]
            paths += [dimension.name for dimension in varied if dimension.obj == end.joint]
            is_bound = any(f"Placement{end.side}" in path for path in paths)
            if end.is_detached and end.pick.member and end.pick.member.obj in changed and not is_bound:
                stale.append(end.joint.Label)
        text = (
            f"Parts change shape, but the frames of {quoted(stale)} stay where they are in them, being "
            "detached or out of date. To have one follow, pick its edge or face, or give it an expression."
        )
        return [text] if stale else []


def _current_frame(joint: App.DocumentObject, side: str) -> tuple[App.Placement | None, int]:
    """The stored frame if it is stale, else None; and which of the valid placements it is.

    Stale frames come from a joint that was not recomputed, or from another version of FreeCAD.
    """
    stored, right = stored_placement(joint, side), valid_placements(joint, side, reference_of(joint, side))
    matches = [index for index, placement in enumerate(right) if is_same_placement(stored, placement)]
    return (None, matches[0]) if matches else (stored if right else None, 0)


def _update(joint: App.DocumentObject) -> None:
    if not hasattr(joint.Proxy, "updateJCSPlacements"):
        raise InputError(f"Joint '{joint.Label}' cannot follow its parts without the Assembly workbench.")
    joint.recompute()
    if not any("?" in name for side in "12" for name in (getattr(joint, f"Reference{side}") or (0, ()))[1]):
        joint.Proxy.updateJCSPlacements(joint)  # in FreeCAD 1.0 a recompute does not


def _lacks_names(pick: Pick) -> bool:
    holder = pick.holder[0]
    return is_element(pick) and not holder.Shape.ElementMapSize and not is_primitive(holder)


def _signature(pick: Pick, subname: str) -> Signature | None:
    element = sub_shape(local_shape(pick.holder[0]), name) if (name := subname.rpartition(".")[2]) else None
    return None if element is None else signature_of(element)


def _name_now(pick: Pick, subname: str, signature: Signature | None) -> str:
    """The sub-name of the element that lies where one did; empty if there is none."""
    shape, name = local_shape(pick.holder[0]), subname.rpartition(".")[2]
    geometry = geometry_of(shape, name)
    if signature is None or (geometry and geometry.kind == signature.kind and matches(geometry, signature)):
        return subname
    found = find_unmoved(dict(elements_of(shape, name, signature.kind)), signature)
    return found and subname.removesuffix(name) + found


def _counts(pick: Pick) -> tuple[int, ...]:
    source = pick.holder[0]
    return counts_of(source.Shape) if object_tree.is_a(source, "Part::Feature") else ()


def _joints(assembly: Assembly) -> Iterator[App.DocumentObject]:
    if object_tree.is_a(assembly, "Assembly::AssemblyObject", "Assembly::AssemblyLink"):
        yield from builtin.joints(assembly)
        for child in filter(object_tree.is_flexible, object_tree.children_of(assembly)):
            yield from _joints(child)
