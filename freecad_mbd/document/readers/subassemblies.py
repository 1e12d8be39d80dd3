"""Flexible sub-assemblies, whose joints are read from the assembly that they link.

FreeCAD keeps a copy of each part and joint in the linking document, and refreshes the copies only
on a recompute. So the parts' copies give the poses, and the source gives the joints.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...spatial import Transform
from .. import object_tree
from ..parts import BrokenReference, Member, Pick, Structure
from ..session import App

Path = tuple["App.DocumentObject | int", ...]


def _lineage(obj: App.DocumentObject) -> Iterator[App.DocumentObject]:
    """The object, what it links, what that links, and so on."""
    seen = set()
    while obj is not None and obj not in seen:
        seen.add(obj)
        yield obj
        obj = object_tree.direct_link(obj)


def source_assembly(link: App.DocumentObject) -> App.DocumentObject | None:
    return next((obj for obj in _lineage(link) if object_tree.is_a(obj, "Assembly::AssemblyObject")), None)


def _originals(
    copies: list[App.DocumentObject], source: App.DocumentObject | None
) -> list[App.DocumentObject]:
    """For each copy, the source's object that it stands for, or itself if there is none."""
    held = object_tree.children_of(source) if source else []
    members = set(held)
    arrays = [obj for obj in held if object_tree.array_size(obj)]
    found = []
    for copy in copies:
        original = next((obj for obj in _lineage(copy) if obj in members), copy)
        if object_tree.array_size(copy):  # it links what its original links, so arrays pair up in order
            twins = (
                array for array in arrays if object_tree.direct_link(array) == object_tree.direct_link(copy)
            )
            if twin := next(twins, None):
                arrays.remove(twin)
                original = twin
        found.append(original)
    return found


def _paths(
    structure: Structure, branch: App.DocumentObject, start: Path = ()
) -> Iterator[tuple[Path, App.DocumentObject]]:
    """The parts and branches below a branch, each with a path that is the same in every copy of it."""
    steps: list[App.DocumentObject | int]
    if branch is structure.assembly:
        children = steps = structure.children
    elif object_tree.is_flexible(branch):
        children = structure.branches[branch]
        steps = _originals(children, source_assembly(branch))
    else:
        children = structure.branches[branch]
        steps = list(range(len(children)))
    for step, child in zip(steps, children, strict=True):
        yield (*start, step), child
        if child in structure.branches:
            yield from _paths(structure, child, (*start, step))


class Instance:
    """One flexible use of an assembly: it carries picks in the source over to this use's parts."""

    def __init__(self, structure: Structure, link: App.DocumentObject, source: Structure) -> None:
        self.link = link
        self.source = source
        self._structure = structure
        self._copies = dict(_paths(structure, link))
        self._originals = dict(_paths(source, source.assembly))
        self._paths = {obj: path for path, obj in self._originals.items()}

    def copy_of(self, original: Member) -> tuple[Member, Transform]:
        """The part that moves in place of a source's part, and the transform from there to here."""
        path = self._paths[original.obj]
        for length in range(len(path), 0, -1):  # what is flexible there may be rigid here
            member = self._structure.members.get(self._copies.get(path[:length]))
            if member:
                there = self.source.frames[self._originals[path[:length]]]
                return member, member.frame @ np.linalg.inv(there)
        raise BrokenReference(
            f"'{original.name}', which the sub-assembly '{self.link.Label}' does not have as one part. "
            "Recompute the document and save it."
        )

    def carry(self, pick: Pick, anchor: Member | None) -> Pick:
        """A pick in the source, on this use's parts. The source's origin and datums move with `anchor`."""
        original = pick.member or anchor
        if original is None:
            member, transform = None, self._structure.frames[self.link] @ np.linalg.inv(self.source.frame)
        else:
            member, transform = self.copy_of(original)
        return Pick(member, transform @ pick.frame, pick.geometry.moved(transform), pick.source_radius)
