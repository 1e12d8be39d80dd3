"""The preferences page. It only gives the first settings of new studies, so no result depends on it."""

from __future__ import annotations

from typing import Any, NamedTuple

import FreeCAD
import FreeCADGui
from PySide import QtWidgets

from ..widgets.controls import add_to

translate, QT_TRANSLATE_NOOP = FreeCAD.Qt.translate, FreeCAD.Qt.QT_TRANSLATE_NOOP

GROUP = "Mod/Multibody"
_DOWN = {
    "-Z": (0, 0, -1),
    "-Y": (0, -1, 0),
    "-X": (-1, 0, 0),
    "+Z": (0, 0, 1),
    "+Y": (0, 1, 0),
    "+X": (1, 0, 0),
}


class _Number(NamedTuple):
    label: str
    default: float
    suffix: str
    least: float
    decimals: int


_NUMBERS = {
    "EndTime": _Number(QT_TRANSLATE_NOOP("Multibody", "End time"), 1.0, " s", 0.001, 3),
    "Density": _Number(
        QT_TRANSLATE_NOOP("Multibody", "Density where the material has none"), 7850.0, " kg/m³", 0.1, 1
    ),
    "Gravity": _Number(QT_TRANSLATE_NOOP("Multibody", "Gravity"), 9.81, " m/s²", 0.0, 5),
}
_MOST = 1e6


def preferences() -> FreeCAD.ParameterGrp:
    """The workbench's group of FreeCAD's parameters."""
    return FreeCAD.ParamGet(f"User parameter:BaseApp/Preferences/{GROUP}")


def new_study_settings() -> dict[str, Any]:
    """The arguments of create_study, for the preferences that the user has changed."""
    values = {key: preferences().GetFloat(key, number.default) for key, number in _NUMBERS.items()}
    values = {
        key: v if _NUMBERS[key].least <= v <= _MOST else _NUMBERS[key].default for key, v in values.items()
    }
    down = list(_DOWN.values())[preferences().GetInt("GravityDirection", 0) % len(_DOWN)]
    settings = {
        "end_time": values["EndTime"],
        "density": values["Density"],
        "gravity": tuple(values["Gravity"] * entry for entry in down),
    }
    usual = {"end_time": 1.0, "density": 7850.0, "gravity": (0, 0, -9.81)}
    return {key: value for key, value in settings.items() if value != usual[key]}


class PreferencesPage:
    def __init__(self, parent: QtWidgets.QWidget | None = None) -> None:
        self.form = QtWidgets.QWidget(objectName="MultibodyPreferences")
        self.form.setWindowTitle(translate("Multibody", "General"))
        group = QtWidgets.QGroupBox(translate("Multibody", "New Studies"))
        rows = QtWidgets.QFormLayout(group)
        self._numbers = {}
        for key, number in _NUMBERS.items():
            box = self._numbers[key] = _widget("Gui::PrefDoubleSpinBox", key)
            box.setDecimals(number.decimals)
            box.setRange(number.least, _MOST)
            box.setSuffix(number.suffix)
            box.setValue(number.default)
            rows.addRow(translate("Multibody", number.label), box)
        self._direction = _widget("Gui::PrefComboBox", "GravityDirection")
        self._direction.addItems(list(_DOWN))
        rows.addRow(translate("Multibody", "Gravity pulls towards"), self._direction)
        note = translate(
            "Multibody", "Existing studies keep their own settings, which are saved in their documents."
        )
        rows.addRow(QtWidgets.QLabel(note, wordWrap=True))
        add_to(QtWidgets.QVBoxLayout(self.form), group).addStretch()

    def loadSettings(self) -> None:
        for key, box in self._numbers.items():
            box.setValue(preferences().GetFloat(key, _NUMBERS[key].default))
        self._direction.setCurrentIndex(preferences().GetInt("GravityDirection", 0) % len(_DOWN))

    def saveSettings(self) -> None:
        for key, box in self._numbers.items():
            preferences().SetFloat(key, box.value())
        preferences().SetInt("GravityDirection", self._direction.currentIndex())


def _widget(kind: str, key: str) -> QtWidgets.QWidget:
    """Its entry and path let the dialog's Reset find the preference."""
    widget = FreeCADGui.UiLoader().createWidget(kind)
    widget.setObjectName(key)
    widget.setProperty("prefEntry", key.encode())
    widget.setProperty("prefPath", GROUP.encode())
    return widget
