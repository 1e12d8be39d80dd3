"""What a study offers to vary and to measure, as menus."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

import FreeCAD
import FreeCADGui
from PySide import QtWidgets

from ...document.experiments.designs import Design
from ...document.experiments.dimensions import Dimension, dimensions_of, path_of
from ...errors import InputError
from ...sweeps.measures import USAGE, channels_of, motor_measures
from ...sweeps.model_sources import Quantity
from ...sweeps.parameter_paths import GROUPS, locate, paths_of, quoted_name, words_of
from ..services.user_units import in_user_units

translate = FreeCAD.Qt.translate

_STATISTICS = ("max", "min", "peak", "range", "mean", "rms", "initial", "final")
_FEW = 12  # entries that need no submenus

Choose = Callable[[str], None]


class StudyVariables:
    """The parameters and channels of a study. It reads the document, and never rebuilds it."""

    def __init__(self, study: FreeCAD.DocumentObject) -> None:
        self.design = Design(study)
        self.model, self._document = self.design.drawn, study.Document

    @cached_property
    def _dimensions(self) -> list[Dimension]:
        return self.design.dimensions()

    @cached_property
    def _parameters(self) -> dict[str, Quantity]:
        return paths_of(self.model)

    def paths(self) -> list[str]:
        return [*(path_of(dimension, self._document) for dimension in self._dimensions), *self._parameters]

    def quantity(self, path: str) -> Quantity:
        if found := self.design.find(path):
            return found
        place = locate(self.model, path)
        return Quantity(place.unit, place.value)

    def selected_paths(self) -> list[str]:
        """The dimensions that the selection has or depends on, and its bodies' and joints' parameters."""
        paths = []
        for obj in FreeCADGui.Selection.getSelection():
            sources = {obj, *obj.OutListRecursive}
            found = [dimension for dimension in self._dimensions if dimension.obj in sources]
            paths += [path_of(dimension, self._document) for dimension in (*found, *dimensions_of(obj))]
            paths += [path for path in self._parameters if words_of(path)[0] == obj.Label]
        return list(dict.fromkeys(paths))

    def fill_parameters(self, menu: QtWidgets.QMenu, choose: Choose) -> None:
        def section(title: str, paths: list[str]) -> None:
            if paths:
                _submenu(menu, title, lambda inner: self._list(inner, paths, choose, 0))

        section(translate("Multibody", "Of the Selection"), self.selected_paths())
        section(translate("Multibody", "Dimensions"), [path_of(d, self._document) for d in self._dimensions])
        titles = {
            "bodies": translate("Multibody", "Bodies"),
            "joints": translate("Multibody", "Joints"),
            "forces": translate("Multibody", "Forces"),
            "paths": translate("Multibody", "Path Drives"),
            "contacts": translate("Multibody", "Contacts"),
            "probes": translate("Multibody", "Probes"),
            "collisions": translate("Multibody", "Collisions"),
        }
        left = dict.fromkeys(self._parameters)
        for group, title in titles.items():
            names = {element.name for element in getattr(self.model, group)}
            paths = [path for path in left if words_of(path)[0] in names]
            section(title, paths)
            left = dict.fromkeys(path for path in left if words_of(path)[0] not in names)
        section(translate("Multibody", "Study"), list(left))

    def _list(self, menu: QtWidgets.QMenu, paths: list[str], choose: Choose, depth: int) -> None:
        """A long list is split by the words of its paths."""
        groups = _grouped(paths, lambda path: words_of(path)[: depth + 1][-1])
        for word, members in groups.items():
            if len(paths) > _FEW and len(groups) == 1 and depth < len(words_of(paths[0])) - 1:
                self._list(menu, members, choose, depth + 1)
            elif len(paths) > _FEW and len(members) > 1 and len(groups) > 1:
                _submenu(menu, word, lambda inner, some=members: self._list(inner, some, choose, depth + 1))
            else:
                for path in members:
                    _entry(menu, path, in_user_units(*self.quantity(path)[::-1]), choose, path)

    def fill_measures(self, menu: QtWidgets.QMenu, choose: Choose) -> None:
        def statistics(inner: QtWidgets.QMenu, channel: str) -> None:
            for function in _STATISTICS:
                text = f"{function}({channel})"
                _entry(inner, function, USAGE[function].partition(": ")[2].partition(";")[0], choose, text)

        def quantities(inner: QtWidgets.QMenu, name: str, channels: list[str]) -> None:
            for channel in channels:
                rest = channel[len(name) + 1 :]
                written = f"{quoted_name(name)}.{rest}"
                _submenu(inner, rest, lambda last, text=written: statistics(last, text))

        try:
            channels = channels_of(self.model)
        except InputError:  # the panel's own check says why
            channels = {}
        names = sorted(
            (e.name for group in GROUPS for e in getattr(self.model, group)), key=len, reverse=True
        )

        def of_motor(inner: QtWidgets.QMenu, drive: str, found: list[str]) -> None:
            for quantity in found:
                _entry(inner, quantity, "", choose, f"{quoted_name(drive)}.motor.{quantity}")

        def owner(channel: str) -> str:
            return next((name for name in names if channel.startswith(f"{name}.")), channel.partition(".")[0])

        for name, found in _grouped(channels, owner).items():
            _submenu(menu, name, lambda inner, name=name, found=found: quantities(inner, name, found))
        menu.addSeparator()
        for drive, found in motor_measures(self.model).items():
            title = translate("Multibody", "Motor of {}").format(drive)
            _submenu(menu, title, lambda inner, drive=drive, found=found: of_motor(inner, drive, found))
        _entry(menu, translate("Multibody", "Margin of Holding"), "", choose, "hold_margin")
        _entry(menu, translate("Multibody", "Lowest Frequency"), "", choose, "frequency(1)")
        _entry(menu, translate("Multibody", "Formula"), "", choose, "")


def menu_button(name: str, text: str, fill: Callable[[QtWidgets.QMenu], None]) -> QtWidgets.QPushButton:
    """A button whose menu is filled each time it opens."""
    widget = QtWidgets.QPushButton(text, objectName=name, autoDefault=False)
    widget.setMenu(_filled_on_demand(QtWidgets.QMenu(widget), fill))
    return widget


def _filled_on_demand(menu: QtWidgets.QMenu, fill: Callable[[QtWidgets.QMenu], None]) -> QtWidgets.QMenu:
    def refill() -> None:
        menu.clear()
        fill(menu)

    menu.setStyleSheet("QMenu { menu-scrollable: 1 }")
    menu.aboutToShow.connect(refill)
    return menu


def _submenu(menu: QtWidgets.QMenu, title: str, fill: Callable[..., None]) -> None:
    menu.addMenu(_filled_on_demand(QtWidgets.QMenu(title.replace("&", "&&"), menu), fill))


def _entry(menu: QtWidgets.QMenu, text: str, aside: str, choose: Choose, value: str) -> None:
    action = menu.addAction(f"{text}\t{aside}".rstrip().replace("&", "&&"))
    action.triggered.connect(lambda: choose(value))


def _grouped(items: Iterable[str], key: Callable[[str], str]) -> Mapping[str, list[str]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
