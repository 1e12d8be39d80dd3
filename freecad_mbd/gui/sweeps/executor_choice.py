"""Where runs are solved. That belongs to this computer, so it is a preference and not part of a document."""

from __future__ import annotations

from typing import Any

import FreeCAD
from PySide import QtWidgets

from ...errors import InputError
from ...parallel.pool import core_count

translate = FreeCAD.Qt.translate


def _settings() -> Any:
    return FreeCAD.ParamGet("User parameter:BaseApp/Preferences/Mod/Multibody")


def chosen_machines() -> dict[str, Any]:
    """As `sweep` takes them."""
    if _settings().GetBool("UseCluster", False):
        return {"scheduler": _settings().GetString("Scheduler", "")}
    return {"workers": _settings().GetInt("Cores", 0) or None}


class Machines(QtWidgets.QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.where = QtWidgets.QComboBox(objectName="where")
        self.where.addItems([translate("Multibody", "This computer"), translate("Multibody", "Dask cluster")])
        self.cores = QtWidgets.QSpinBox(objectName="cores", maximum=core_count())
        self.cores.setSpecialValueText(translate("Multibody", "All {} cores").format(core_count()))
        self.cores.setPrefix(translate("Multibody", "Cores: "))
        self.cores.setValue(_settings().GetInt("Cores", 0))
        self.address = QtWidgets.QLineEdit(_settings().GetString("Scheduler", ""), objectName="address")
        self.address.setPlaceholderText("tcp://host:8786")
        self.address.setToolTip(translate("Multibody", "The address of the cluster's scheduler"))
        row = QtWidgets.QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.where)
        row.addWidget(self.cores, stretch=1)
        row.addWidget(self.address, stretch=1)
        self.where.setCurrentIndex(int(_settings().GetBool("UseCluster", False)))
        self.where.currentIndexChanged.connect(lambda: self._arrange())
        self._arrange()

    def _arrange(self) -> None:
        self.cores.setVisible(not self.where.currentIndex())
        self.address.setVisible(bool(self.where.currentIndex()))

    def remember(self) -> None:
        if self.where.currentIndex() and not self.address.text().strip():
            raise InputError(translate("Multibody", "Give the address of the cluster's scheduler."))
        _settings().SetBool("UseCluster", bool(self.where.currentIndex()))
        _settings().SetInt("Cores", self.cores.value())
        _settings().SetString("Scheduler", self.address.text().strip())
