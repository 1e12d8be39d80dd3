"""Opens the panel of a saved object."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import FreeCAD

from ...document.objects.catalogue import BODY_SETTINGS, JOINT_SETTINGS_TYPE, STUDY, type_of
from ...document.objects.settings import JOINT_SETTINGS
from ...errors import InputError
from ..editing.element_panel import ElementPanel, is_traced
from ..editing.lost_pick_panel import MendingPanel, needs_mending
from ..editing.outline_panel import OutlinePanel
from ..editing.settings_panels import BodyPanel, JointPanel
from ..overview.overview_panel import OverviewPanel
from ..services.active_study import study_of
from ..services.appearance import icon_of
from ..services.design_context import Design
from .analysis_commands import EDITORS

translate = FreeCAD.Qt.translate

COMMON_OF_BODIES = ("mass", "density", "massless", "support")


def edit(obj: Any, when_mended: Callable[[], None] | None = None) -> None:
    marker, study = type_of(obj).marker, study_of(obj)
    if study is None:
        raise InputError(translate("Multibody", "'{}' is in no study. Drag it into one.").format(obj.Label))
    if marker in EDITORS:
        EDITORS[marker](obj)
        return
    design = Design(study)
    if marker == STUDY:
        OverviewPanel(design).show()
    elif needs_mending(design, obj):
        MendingPanel(design, obj, when_mended).show()
    elif marker == BODY_SETTINGS:
        BodyPanel(
            design, [], translate("Multibody", "Body Settings"), icon_of(obj), COMMON_OF_BODIES, obj
        ).show()
    elif marker == JOINT_SETTINGS_TYPE:
        JointPanel(
            design, [], translate("Multibody", "Joint Settings"), icon_of(obj), JOINT_SETTINGS, obj
        ).show()
    else:
        (OutlinePanel if is_traced(marker) else ElementPanel)(design, marker, obj).show()
