"""Which of a document's studies the commands and the markers are about, and making a new one."""

from __future__ import annotations

from typing import Any

import FreeCAD
import FreeCADGui

from ...document.objects.catalogue import children
from ...document.readers import find_assemblies
from ...document.study import studies
from ..panels.task_panel import undo_step
from . import macro_recording
from .preferences import new_study_settings

translate = FreeCAD.Qt.translate

_last: dict[str, str] = {}  # the internal name of the study that was last chosen, by its document's name


def study_of(obj: Any) -> Any:
    """The study that an object is or lies in, or None."""
    return next((study for study in studies(obj.Document) if obj in (study, *children(study))), None)


def make_current(study: Any) -> None:
    _last[study.Document.Name] = study.Name


def forget_document(document: Any) -> None:
    _last.pop(document.Name, None)


def current_study() -> Any:
    """The study that the selection is, lies in or is the assembly of; else the last such; else the first."""
    document = FreeCAD.ActiveDocument
    found = studies(document) if document else []
    if len(found) > 1:
        found.sort(key=lambda study: study.Name != _last.get(document.Name))
        for obj in FreeCADGui.Selection.getSelection():
            for study in found:
                if obj in (study, getattr(study, "Assembly", None), *children(study)):
                    make_current(study)
                    return study
    return found[0] if found else None


def new_study() -> Any:
    """A study of the selected or the active assembly, as one undo step."""
    document, assembly = FreeCAD.ActiveDocument, _selected_assembly()
    arguments = [document] if assembly is None else [document, assembly]
    with undo_step(document, translate("Multibody", "New study")):
        macro_recording.run(
            [f"study = {macro_recording.call('create_study', *arguments, **new_study_settings())}"]
        )
    study = studies(document)[-1]
    study.purgeTouched()  # there is nothing to recompute
    make_current(study)
    FreeCADGui.Selection.clearSelection()
    FreeCADGui.Selection.addSelection(study)
    return study


def _selected_assembly() -> Any:
    view = FreeCADGui.ActiveDocument.getInEdit()
    candidates = [*FreeCADGui.Selection.getSelection(), getattr(view, "Object", None)]
    assemblies = find_assemblies(FreeCAD.ActiveDocument)
    return next((obj for obj in candidates if obj in assemblies), None)


def at_fault(study: Any, fault: str) -> Any:
    """The study's object that a fault is about, if any."""
    return next((obj for obj in children(study) if fault.startswith(f"'{obj.Label}' of the study ")), None)
