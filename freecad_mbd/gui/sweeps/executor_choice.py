"""Where runs are solved. It depends on the computer, so it is a preference and not in the document."""

from __future__ import annotations

from typing import Any

import FreeCAD
from PySide import QtWidgets

from ...errors import InputError
from ...parallel.pool import core_count
from ..services.preferences import preferences
from ..widgets.controls import container, hbox

translate = FreeCAD.Qt.translate


def chosen_executor() -> dict[str, Any]:
    """The keywords of `sweep` that say where it runs."""
    if preferences().GetBool("UseCluster", False):
        return {"scheduler": preferences().GetString("Scheduler", "")}
    return {"workers": preferences().GetInt("Cores", 0) or None}


class ExecutorChoice(QtWidgets.QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.where = QtWidgets.QComboBox(objectName="where")
        self.where.addItems([translate("Multibody", "This computer"), translate("Multibody", "Dask cluster")])
        self.cores = QtWidgets.QSpinBox(objectName="cores", maximum=core_count())
        self.cores.setSpecialValueText(translate("Multibody", "All {} cores").format(core_count()))
        self.cores.setPrefix(translate("Multibody", "Cores: "))
        self.cores.setValue(preferences().GetInt("Cores", 0))
        self.address = QtWidgets.QLineEdit(preferences().GetString("Scheduler", ""), objectName="address")
        self.address.setPlaceholderText("tcp://host:8786")
        self.address.setToolTip(translate("Multibody", "The address of the cluster's scheduler"))
        container(hbox(self.where, self.cores, self.address, stretch=[self.cores, self.address]), self)
        self.where.setCurrentIndex(int(preferences().GetBool("UseCluster", False)))
        self.where.currentIndexChanged.connect(lambda: self._arrange())
        self._arrange()

    def _arrange(self) -> None:
        self.cores.setVisible(not self.where.currentIndex())
        self.address.setVisible(bool(self.where.currentIndex()))

    def remember(self) -> None:
        if self.where.currentIndex() and not self.address.text().strip():
            raise InputError(translate("Multibody", "Give the address of the cluster's scheduler."))
        preferences().SetBool("UseCluster", bool(self.where.currentIndex()))
        preferences().SetInt("Cores", self.cores.value())
        preferences().SetString("Scheduler", self.address.text().strip())
