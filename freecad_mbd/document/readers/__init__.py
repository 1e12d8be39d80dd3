"""Reading an assembly into an AssemblyDescription. Nothing here changes, solves or recomputes a document.

An "assembly" is an assembly of any workbench, a container of parts, or the document itself.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection

from ...assembly.description import AssemblyDescription
from ...errors import InputError, suggest
from .. import object_tree
from ..object_tree import Assembly, is_document
from ..parts import Member, Structure, referred_to_by, top_level
from ..session import App, import_freecad, quiet
from . import a2plus, assembly3, builtin
from .description_builder import DescriptionBuilder
from .subassemblies import source_assembly

__all__ = ["choose_assembly", "find_assemblies", "locate_part", "part_objects", "read_assembly"]

STEEL_DENSITY = 7850.0  # kg/m3


def _is_builtin(obj: App.DocumentObject) -> bool:
    return object_tree.is_a(obj, "Assembly::AssemblyObject")


def _is_assembly4(obj: App.DocumentObject) -> bool:
    return obj.TypeId == "App::Part" and (
        obj.Type in ("Assembly", "Assembly4 Model")
        or any(hasattr(child, "AttachedTo") and hasattr(child, "AttachedBy") for child in obj.Group)
    )


def find_assemblies(document: App.Document) -> list[Assembly]:
    """The assemblies of a document. With none, its one container of parts, or else the document."""
    import_freecad()
    found = [
        obj
        for obj in document.Objects
        if _is_builtin(obj) or object_tree.assembly3_groups(obj) or _is_assembly4(obj)
    ]
    if a2plus.constraints(document):
        found.append(document)
    if found:
        return found
    # A STEP import is one container, often wrapped in another.
    container, parts = document, object_tree.final_features(top_level(document))
    while len(parts) == 1 and object_tree.is_container(parts[0]):
        container, parts = parts[0], object_tree.final_features(object_tree.children_of(parts[0]))
    return [container if len(parts) > 1 else document]


def choose_assembly(document: App.Document, name: str | None = None) -> Assembly:
    """The assembly or container with that label or internal name, else the top-level one with most joints."""
    assemblies = find_assemblies(document)
    if name is None:
        return max(_outermost(assemblies), key=_size)
    choices = [*assemblies, *filter(object_tree.is_container, document.Objects), document]
    for attribute in ("Label", "Name"):
        for choice in choices:
            if getattr(choice, attribute) == name:
                return choice
    labels = [assembly.Label for assembly in assemblies]
    raise InputError(f"The document '{document.Label}' has no assembly '{name}'. {suggest(name, labels)}")


def _outermost(assemblies: list[Assembly]) -> list[Assembly]:
    inside: set[App.DocumentObject] = set()
    if len(assemblies) > 1:
        waiting = [assembly for assembly in assemblies if not is_document(assembly)]
        while waiting:
            for child in object_tree.children_of(waiting.pop()):
                linked = source_assembly(child) or child.getLinkedObject(True)
                if linked not in inside and object_tree.is_container(linked):
                    inside.add(linked)
                    waiting.append(linked)
    return [assembly for assembly in assemblies if assembly not in inside] or assemblies


def _size(assembly: Assembly) -> tuple[int, int]:
    if is_document(assembly):
        return len(a2plus.constraints(assembly)), 0
    count = builtin.count_joints(assembly) if _is_builtin(assembly) else len(assembly3.constraints(assembly))
    return count, len(object_tree.children_of(assembly))


def _chosen(document: App.Document, assembly: Assembly) -> Assembly:
    import_freecad()
    return choose_assembly(document, assembly) if assembly is None or isinstance(assembly, str) else assembly


def read_assembly(
    document: App.Document,
    assembly: Assembly | None = None,
    default_density: float = STEEL_DENSITY,
    overridden: Collection[str] = (),
    has_other_joints: bool = False,
    on_part: Callable[[float], None] = lambda share: None,
) -> AssemblyDescription:
    """Read an assembly, given as itself or by name.

    `overridden` holds the aliases of parts whose mass the study sets, and which need no warning. With
    `has_other_joints` the study holds the parts, so an assembly without joints needs none either.
    `on_part` is told the share of the parts that have been weighed.
    """
    if not 0 < default_density < math.inf:
        raise InputError(f"The default density must be positive, not {default_density:g} kg/m^3.")
    assembly = _chosen(document, assembly)
    with quiet():
        builder = DescriptionBuilder(Structure(assembly))
        if is_document(assembly) and a2plus.constraints(assembly):
            a2plus.read(builder)
        elif not is_document(assembly) and _is_builtin(assembly):
            builtin.read(builder)
        elif object_tree.assembly3_groups(assembly):
            assembly3.read(builder)
        elif not has_other_joints:
            builder.warn(_no_joints(assembly))
    return builder.finish(default_density, set(overridden), on_part)


def _no_joints(assembly: Assembly) -> str:
    if _is_assembly4(assembly):
        reason = f"'{assembly.Label}' was made with Assembly4, which places parts but stores no joints."
    else:
        reason = f"'{assembly.Label}' holds plain parts, with no assembly joints to read."
    return (
        f"{reason} Its parts are offered as bodies: let Find Joints propose the joints (--find-joints, or "
        "find_joints=True in Python), or ground one and define the joints in a study. To let loose parts "
        "fall and touch, give --collide all --fix PART --free others."
    )


def part_objects(document: App.Document, assembly: Assembly | None = None) -> dict[str, Member]:
    """For each part's alias, the object that moves, and the world transforms of it and of its parent."""
    return {member.alias: member for member in Structure(_chosen(document, assembly)).members.values()}


def locate_part(assembly: Assembly, obj: App.DocumentObject, subname: str = "") -> str:
    """The alias of the part that holds a picked object, or GROUND for the assembly's own datums.

    For many picks, or for their geometry, make one `Structure(assembly)` and use its `pick`.
    """
    with referred_to_by("The selection"):
        return Structure(assembly).pick(obj, subname).alias
