"""Finding a document's studies and their assemblies, and opening their objects for writing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ...errors import InputError, quoted
from .. import object_tree
from ..messages import described
from ..object_tree import Assembly, document_of
from ..objects import links
from ..objects.catalogue import STUDY, children, marker_of, type_of
from ..objects.proxy import new_object, restore_object, writing
from ..readers import choose_assembly
from ..session import App
from ..staleness import bring_up_to_date
from .scene import DrawnScene, is_drawn_joint

_held_scenes: dict[App.DocumentObject, DrawnScene] = {}


def is_study(obj: App.DocumentObject) -> bool:
    return marker_of(obj) == STUDY


def studies(document: App.Document) -> list[App.DocumentObject]:
    return [obj for obj in document.Objects if is_study(obj)]


def assembly_of(
    document: App.Document, assembly: Assembly | None = None, study: App.DocumentObject | None = None
) -> Assembly:
    """The assembly given as an object or by name, else the study's, else the document's main one."""
    if assembly is None and study is not None:
        if lost := links.lost_labels(study, "Assembly"):
            raise InputError(
                f"Study '{study.Label}': its assembly {quoted(lost)} was deleted. "
                "Choose another in its property Assembly, or delete the study."
            )
        assembly = study.Assembly
    if assembly is None or isinstance(assembly, str):
        return choose_assembly(document, assembly)
    is_object = hasattr(assembly, "TypeId") and document_of(assembly) == document
    if not (is_object and (assembly == document or object_tree.is_container(assembly))):
        raise InputError(
            f"{described(assembly)} is not an assembly of '{document.Label}'. Give an assembly, or a study."
        )
    return assembly


def require_study(study: App.DocumentObject) -> App.DocumentObject:
    """The study, migrated to the present format. Raises InputError for anything else."""
    if not is_study(study):
        raise InputError(f"{described(study)} is not a study. Make one with create_study.")
    type_of(study)
    return study


def scene_of(study: App.DocumentObject) -> DrawnScene:
    return DrawnScene(study, assembly_of(study.Document, None, study))


def current_scene(study: App.DocumentObject) -> DrawnScene:
    """The scene of a study whose design has first been brought up to date."""
    if require_study(study) in _held_scenes:
        return _held_scenes[study]
    scene = scene_of(study)
    bring_up_to_date(scene.assembly, study)
    return scene


@contextmanager
def many_edits(study: App.DocumentObject) -> Iterator[DrawnScene]:
    """For edits of a study during which its design stays as it is. That is then looked over only once."""
    _held_scenes[study] = scene = current_scene(study)
    try:
        yield scene
    finally:
        _held_scenes.pop(study, None)


def require_child(study: App.DocumentObject, obj: App.DocumentObject, marker: str) -> App.DocumentObject:
    if marker_of(obj) != marker or obj not in children(study):
        raise InputError(
            f"{described(obj)} is not a {marker} of '{study.Label}'. Give one, or add a new one."
        )
    return obj


@contextmanager
def editing(obj: App.DocumentObject) -> Iterator[App.DocumentObject]:
    restore_object(obj)
    with writing():
        type_of(obj).declare(obj)
        yield obj
        type_of(obj).declare(obj)


@contextmanager
def new_child(study: App.DocumentObject, marker: str, label: str) -> Iterator[App.DocumentObject]:
    """A new object, which is removed again if it cannot be filled in."""
    obj = new_object(study.Document, marker, label)
    try:
        with editing(obj):
            yield obj
    except BaseException:
        study.Document.removeObject(obj.Name)
        raise
    study.addObject(obj)


def given_targets(scene: DrawnScene, given: Any, is_body: bool) -> list[App.DocumentObject]:
    """The parts or the joints that one or several objects, labels or names stand for."""
    noun = "part" if is_body else "joint"
    targets = []
    for item in given if isinstance(given, list | tuple) else [given]:
        target = scene.object_named(item, is_body) if isinstance(item, str) else item
        if getattr(target, "Document", None) != scene.study.Document:
            raise InputError(f"{item!r:.60} is not a {noun} of the study's document.")
        if is_body and not scene.structure.members_of(target):
            raise InputError(f"'{target.Label}' is not a part of '{scene.assembly.Label}'.")
        if not is_body and not (is_drawn_joint(target) or marker_of(target).startswith("Joint.")):
            raise InputError(f"'{target.Label}' is not a joint.")
        targets.append(target)
    if not targets:
        raise InputError(f"Give at least one {noun}.")
    return list(dict.fromkeys(targets))
