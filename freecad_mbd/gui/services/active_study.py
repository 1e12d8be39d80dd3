"""Which of a document's studies the commands and the markers are about, and making a new one."""

from __future__ import annotations

from typing import TYPE_CHECKING

import FreeCAD
import FreeCADGui

from ...document.objects.catalogue import children
from ...document.readers import find_assemblies
from ...document.study import studies
from ...document.study.study_reader import Reading, read_study
from . import macro_recording
from .document_access import select_only
from .preferences import new_study_settings

if TYPE_CHECKING:
    from ...assembly import Repair

translate = FreeCAD.Qt.translate

_last: dict[str, str] = {}  # the internal name of the study that was last chosen, by its document's name


def study_of(obj: FreeCAD.DocumentObject) -> FreeCAD.DocumentObject | None:
    """The study that an object is or lies in, or None."""
    return next((study for study in studies(obj.Document) if obj in (study, *children(study))), None)


def make_current(study: FreeCAD.DocumentObject) -> None:
    _last[study.Document.Name] = study.Name


def forget_document(document: FreeCAD.Document) -> None:
    _last.pop(document.Name, None)


def current_study() -> FreeCAD.DocumentObject:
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


def clear_recompute_marks(study: FreeCAD.DocumentObject) -> None:
    """An edit of a study leaves nothing to recompute, except in objects that have expressions."""
    for obj in (*study.Group, study):
        if not obj.ExpressionEngine:
            obj.purgeTouched()


def new_study() -> FreeCAD.DocumentObject:
    """A study of the selected or the active assembly, as one undo step."""
    document, assembly = FreeCAD.ActiveDocument, _selected_assembly()
    arguments = [document] if assembly is None else [document, assembly]
    call = macro_recording.call("create_study", *arguments, **new_study_settings())
    macro_recording.run_as_step(document, translate("Multibody", "New study"), [f"study = {call}"])
    study = studies(document)[-1]
    clear_recompute_marks(study)
    make_current(study)
    select_only([study])
    return study


def _selected_assembly() -> FreeCAD.DocumentObject:
    view = FreeCADGui.ActiveDocument.getInEdit()
    candidates = [*FreeCADGui.Selection.getSelection(), getattr(view, "Object", None)]
    assemblies = find_assemblies(FreeCAD.ActiveDocument)
    return next((obj for obj in candidates if obj in assemblies), None)


def offered_repairs(reading: Reading) -> dict[Repair, str]:
    """The repairs that would mend a study's faults and are not stored in it yet, with their descriptions."""
    document = reading.study.Document
    return {
        repair: repair.describe(getattr(document.getObject(repair.constraint), "Label", repair.constraint))
        for repair in read_study(reading.study, repair=True).repairs
        if repair not in reading.repairs
    }


def at_fault(study: FreeCAD.DocumentObject, fault: str) -> FreeCAD.DocumentObject | None:
    """The study's object that a fault is about, if any: its quoted label starts the text."""
    return next((obj for obj in children(study) if fault.startswith(f"'{obj.Label}'")), None)
