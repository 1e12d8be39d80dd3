"""How commands reach the Motion dock, which is imported only then."""

from __future__ import annotations

from typing import TYPE_CHECKING

import FreeCAD

from ..services.active_study import current_study, make_current, new_study, study_of
from ..services.document_access import select_only

if TYPE_CHECKING:
    from ..motion.motion_dock import MotionDock


def opened_dock(obj: FreeCAD.DocumentObject | None = None) -> MotionDock:
    """For the study of an object, or else the current one. A document without one gets one."""
    from ..motion.motion_dock import MotionDock

    study = study_of(obj) if obj is not None else current_study() or new_study()
    make_current(study)
    if current_study() != study:  # the selection speaks for another
        select_only([obj])
    return MotionDock.opened()


def show_experiment(obj: FreeCAD.DocumentObject, starts: bool = False) -> None:
    if (tab := opened_dock(obj).bring_up("sweeps")) is not None:
        tab.load(obj)
        if starts:
            tab.start()
