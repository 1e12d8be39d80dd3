"""The Run panel's choice of an analysis, and of the joint that it moves."""

from __future__ import annotations

import FreeCAD
from PySide import QtWidgets

from ...model import Model
from ...parallel.jobs import HOLD, LINKAGE, MODES

translate = FreeCAD.Qt.translate


class Choice(QtWidgets.QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.analysis = QtWidgets.QComboBox(objectName="analysis")
        for name, text in {
            "dynamic": translate("Multibody", "Dynamic"),
            "kinematic": translate("Multibody", "Kinematic"),
            "static": translate("Multibody", "Static"),
            HOLD: translate("Multibody", "Does it hold?"),
            MODES: translate("Multibody", "Natural frequencies"),
            LINKAGE: translate("Multibody", "Linkage report"),
        }.items():
            self.analysis.addItem(text, name)
        self.joint = QtWidgets.QComboBox(objectName="joint")
        self.joint.setToolTip(translate("Multibody", "Chooses the joint that is moved through its travel"))
        layout = self._rows = QtWidgets.QFormLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for text, box in (
            (translate("Multibody", "Analysis"), self.analysis),
            (translate("Multibody", "Joint"), self.joint),
        ):
            box.setMinimumContentsLength(10)
            box.setSizeAdjustPolicy(QtWidgets.QComboBox.AdjustToMinimumContentsLengthWithIcon)
            layout.addRow(text, box)
        self._listed_for = ""
        self._show_joint(False)

    @property
    def name(self) -> str:
        return self.analysis.currentData()

    def choose(self, name: str) -> None:
        self.analysis.setCurrentIndex(max(0, self.analysis.findData(name)))

    def options(self, model: Model, selected: list[str]) -> dict[str, str | None]:
        """List the model's joints, and return the task's options. `selected` are labels to prefer."""
        self._show_joint(self.name in (HOLD, LINKAGE))
        if self.name not in (HOLD, LINKAGE):
            return {}
        preferred = [self.joint.currentData()] if self._listed_for == self.name else []
        self._listed_for = self.name
        self.joint.clear()
        if self.name == HOLD:
            self.joint.addItem(translate("Multibody", "Automatic"), None)
        # A driven joint is the likeliest input, and then one on the frame.
        for joint in sorted(model.joints, key=lambda j: (not j.drives, "ground" not in j.bodies)):
            for freedom in joint.coordinates:
                name = joint.name if joint.dof == 1 else f"{joint.name}.{freedom}"
                self.joint.addItem(name, name)
        indices = (self.joint.findData(name) if name else 0 for name in (*preferred, *selected))
        self.joint.setCurrentIndex(next((index for index in indices if index >= 0), 0))
        return {"joint": self.joint.currentData()}

    def _show_joint(self, is_shown: bool) -> None:
        self.joint.setVisible(is_shown)
        self._rows.labelForField(self.joint).setVisible(is_shown)
