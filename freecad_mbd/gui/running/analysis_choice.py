"""The choice of an analysis, and of the joint that it moves."""

from __future__ import annotations

from typing import Any

import FreeCAD
from PySide import QtWidgets

from ...model import Model
from ...parallel.jobs import HARMONICS, HOLD, LINKAGE, MODES
from ..services.user_units import user_units
from ..widgets.controls import combo_box, container, fill_combo, hbox

translate = FreeCAD.Qt.translate

_WITH_JOINT = (HOLD, LINKAGE, HARMONICS)


class AnalysisChoice(QtWidgets.QWidget):
    def __init__(self) -> None:
        super().__init__()
        analyses = {
            "dynamic": translate("Multibody", "Dynamic"),
            "kinematic": translate("Multibody", "Kinematic"),
            "static": translate("Multibody", "Static"),
            HOLD: translate("Multibody", "Does it hold?"),
            MODES: translate("Multibody", "Natural frequencies"),
            HARMONICS: translate("Multibody", "Shaking forces"),
            LINKAGE: translate("Multibody", "Linkage report"),
        }
        self.analysis, self.joint = combo_box("analysis", analyses), combo_box("joint")
        self.joint.setToolTip(
            translate(
                "Multibody",
                "Chooses the joint that is moved through its travel, or whose turns are the cycle",
            )
        )
        self.analysis.setToolTip(translate("Multibody", "Chooses the analysis, and runs it"))
        container(hbox(self.analysis, self.joint), self)
        self.start_over()

    def start_over(self) -> None:
        self._listed_for = ""
        self.analysis.setCurrentIndex(0)
        self.joint.hide()

    @property
    def name(self) -> str:
        return self.analysis.currentData()

    def choose(self, name: str) -> None:
        self.analysis.setCurrentIndex(max(0, self.analysis.findData(name)))

    def options(self, model: Model, selected: list[str]) -> dict[str, Any]:
        """List the model's joints, and return the task's options. `selected` are labels to prefer."""
        self.joint.setVisible(self.name in _WITH_JOINT)
        if self.name not in _WITH_JOINT:
            return {}
        preferred = [self.joint.currentData()] if self._listed_for == self.name else []
        self._listed_for = self.name
        names: dict[str | None, str] = (
            {None: translate("Multibody", "Automatic")} if self.name != LINKAGE else {}
        )
        # A driven joint is the likeliest input, and then one on the frame.
        for joint in sorted(model.joints, key=lambda j: (not j.drives, "ground" not in j.bodies)):
            for freedom, unit in joint.coordinates.items():
                name = joint.name if joint.dof == 1 else f"{joint.name}.{freedom}"
                if unit == "rad" or self.name != HARMONICS:
                    names[name] = name
        fill_combo(self.joint, names, next((name for name in (*preferred, *selected) if name in names), None))
        return {"joint": self.joint.currentData()} | (
            {"units": user_units()} if self.name in (HOLD, HARMONICS) else {}
        )
