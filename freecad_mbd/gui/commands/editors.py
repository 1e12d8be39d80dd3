"""Opens the panel of a saved object."""

from __future__ import annotations

from collections.abc import Callable

import FreeCAD

from ...document.objects.catalogue import BODY_SETTINGS, COLLISION, JOINT_SETTINGS_TYPE, STUDY, type_of
from ...document.objects.clash_settings import CLASH_CHECK
from ...document.objects.equation_settings import EQUATIONS
from ...document.objects.experiment_settings import RECORDS as EXPERIMENTS
from ...document.objects.linear_settings import LINEAR_MODEL
from ...errors import InputError
from ..editing import cable_panel, path_panel
from ..editing.collision_panel import CollisionPanel
from ..editing.element_panel import ElementPanel, is_traced
from ..editing.lost_pick_panel import LostPickPanel, has_lost_picks
from ..editing.outline_panel import OutlinePanel
from ..editing.settings_panels import panel_of_settings
from ..overview.overview_panel import OverviewPanel
from ..services.active_study import study_of
from ..services.design_context import DesignContext
from .dock_access import opened_dock, show_experiment

translate = FreeCAD.Qt.translate


def edit(obj: FreeCAD.DocumentObject, when_mended: Callable[[], None] | None = None) -> None:
    """`when_mended` is called if the object has lost picks, once they are made again."""
    marker, study = type_of(obj).marker, study_of(obj)
    if study is None:
        raise InputError(translate("Multibody", "'{}' is in no study. Drag it into one.").format(obj.Label))
    if marker == STUDY:
        OverviewPanel(DesignContext(study)).show()
    elif marker == EQUATIONS:
        opened_dock(obj).bring_up("equations")
    elif marker == LINEAR_MODEL:
        opened_dock(obj).bring_up("linear")
    elif marker == CLASH_CHECK:
        if (tab := opened_dock(obj).bring_up("clashes")) is not None:
            tab.show_or_check()
    elif marker in EXPERIMENTS:
        from ..sweeps.experiment_tab import can_be_shown

        show_experiment(obj) if can_be_shown(obj) else set_up(obj)
    elif marker == COLLISION:
        CollisionPanel(DesignContext(study), [], obj).show()
    elif has_lost_picks(design := DesignContext(study), obj):
        LostPickPanel(design, obj, when_mended).show()
    elif marker in (BODY_SETTINGS, JOINT_SETTINGS_TYPE):
        panel_of_settings(design, obj).show()
    elif marker == cable_panel.MARKER:
        cable_panel.CablePanel(design, obj).show()
    elif marker == path_panel.MARKER:
        path_panel.PathPanel(design, obj).show()
    else:
        (OutlinePanel if is_traced(marker) else ElementPanel)(design, marker, obj).show()


def set_up(obj: FreeCAD.DocumentObject) -> None:
    """Open the panel of a sweep, an optimisation or a synthesis."""
    from ..sweeps.plan_panels import PANELS

    PANELS[type_of(obj).marker](study_of(obj), obj).show()
