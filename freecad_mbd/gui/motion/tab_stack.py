"""The dock's tabs, each of which is imported and made only when it is looked at."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass

import FreeCAD
from PySide import QtCore, QtWidgets

from ...errors import InputError
from ...libraries import is_installed
from ..services.installing import with_libraries
from ..session.motion_session import MotionSession
from ..session.tab import Tab
from ..widgets.controls import Label, button, container, timer, vbox

translate, QT_TRANSLATE_NOOP = FreeCAD.Qt.translate, FreeCAD.Qt.QT_TRANSLATE_NOOP


@dataclass(frozen=True)
class TabKind:
    title: str
    source: str  # the class, as "module:name" below the package `gui`
    libraries: tuple[str, ...] = ("scipy",)
    needs_result: bool = False
    is_listed: bool = True  # otherwise it appears once its command is used


_DRAWS = "scipy", "matplotlib"
_DERIVES = *_DRAWS, "sympy"
TABS = {
    "plot": TabKind(QT_TRANSLATE_NOOP("Multibody", "Plot"), "plotting.plot_tab:PlotTab", _DRAWS, True),
    "joints": TabKind(QT_TRANSLATE_NOOP("Multibody", "Joints"), "joints.joints_tab:JointsTab"),
    "results": TabKind(QT_TRANSLATE_NOOP("Multibody", "Results"), "running.results_tab:ResultsTab"),
    "stress": TabKind(
        QT_TRANSLATE_NOOP("Multibody", "Stress"),
        "plotting.stress_tab:StressTab",
        _DRAWS,
        True,
        is_listed=False,
    ),
    "free_body": TabKind(
        QT_TRANSLATE_NOOP("Multibody", "Free Body"), "derivation.free_body_tab:FreeBodyTab", _DRAWS, True
    ),
    "equations": TabKind(
        QT_TRANSLATE_NOOP("Multibody", "Equations"), "derivation.equations_tab:EquationsTab", _DERIVES
    ),
    "interactions": TabKind(
        QT_TRANSLATE_NOOP("Multibody", "Interactions"), "derivation.diagram_tabs:InteractionsTab", _DRAWS
    ),
    "roadmap": TabKind(
        QT_TRANSLATE_NOOP("Multibody", "Roadmap"), "derivation.diagram_tabs:RoadmapTab", _DERIVES
    ),
    "sweeps": TabKind(
        QT_TRANSLATE_NOOP("Multibody", "Sweeps"), "sweeps.experiment_tab:ExperimentTab", _DRAWS
    ),
    "clashes": TabKind(
        QT_TRANSLATE_NOOP("Multibody", "Clashes"), "solid_checks.clash_tab:ClashTab", needs_result=True
    ),
    "fem": TabKind(
        QT_TRANSLATE_NOOP("Multibody", "FEM"),
        "solid_checks.fem_tab:FemTab",
        needs_result=True,
        is_listed=False,
    ),
    "export": TabKind(
        QT_TRANSLATE_NOOP("Multibody", "Export"), "derivation.export_tab:ExportTab", is_listed=False
    ),
    "linear": TabKind(
        QT_TRANSLATE_NOOP("Multibody", "Linear Model"),
        "derivation.linear_tab:LinearTab",
        _DRAWS,
        is_listed=False,
    ),
    "report": TabKind(
        QT_TRANSLATE_NOOP("Multibody", "Report"), "derivation.report_tab:ReportTab", _DERIVES, is_listed=False
    ),
}
_GUI = __name__.rsplit(".", 2)[0]


class TabStack(QtWidgets.QTabWidget):
    def __init__(self, session: MotionSession) -> None:
        super().__init__(objectName="tabs", documentMode=True)
        self._session, self._is_shown = session, False
        self.made: dict[str, Tab] = {}
        self._notice: QtWidgets.QWidget | None = None  # stands for a tab that cannot be made
        # Not at once: a tab may be sending the signal, or a document may be half closed.
        self._later = timer(0, self._update, self)
        for kind in TABS.values():
            index = self.addTab(container(vbox()), translate("Multibody", kind.title))
            self.setTabVisible(index, kind.is_listed)
        self.setSizePolicy(QtWidgets.QSizePolicy.Ignored, QtWidgets.QSizePolicy.Ignored)
        self.currentChanged.connect(lambda: self._update())
        session.study_changed.connect(lambda: self._discard(lambda _, tab: not tab.outlasts_study))
        session.recording_changed.connect(lambda: self._discard(self._is_of_another_run))
        session.design_changed.connect(lambda: self._discard(self._is_of_another_design))
        session.object_deleted.connect(self._release_object)
        session.player.point_picked.connect(lambda: self.bring_up("stress"))
        session.player.state_changed.connect(self._list_stress)
        self._list_stress()

    def _list_stress(self) -> None:
        recording, index = self._session.recording, list(TABS).index("stress")
        is_wanted = recording is not None and recording.result.has_stress
        if is_wanted != self.isTabVisible(index) and (is_wanted or index != self.currentIndex()):
            self.setTabVisible(index, is_wanted)

    @property
    def current_name(self) -> str:
        return list(TABS)[self.currentIndex()]

    def bring_up(self, name: str) -> Tab | None:
        """Returns None if the tab cannot be made, which it then says."""
        index = list(TABS).index(name)
        self.setTabVisible(index, True)
        self.setCurrentIndex(index)
        self._update()
        return self.made.get(name)

    def set_shown(self, is_shown: bool) -> None:
        self._is_shown = is_shown
        if is_shown:
            self._later.start()
        else:
            self._update()

    def _is_of_another_run(self, name: str, tab: Tab) -> bool:
        return tab.is_of_run or (TABS[name].needs_result and self._session.recording is None)

    def _is_of_another_design(self, name: str, tab: Tab) -> bool:
        return tab.is_of_design and tab.model != self._session.model

    def _discard(self, is_over: Callable[[str, Tab], bool]) -> None:
        for name in [name for name, tab in self.made.items() if is_over(name, tab)]:
            tab = self.made.pop(name)
            _set_in_front(tab, False)
            tab.clean_up()
            _delete(tab)
        self._later.start()

    def _release_object(self, obj: FreeCAD.DocumentObject) -> None:
        for tab in list(self.made.values()):
            tab.on_object_deleted(obj)

    def _update(self) -> None:
        self._later.stop()
        name = self.current_name if self._is_shown else ""
        for other, tab in list(self.made.items()):
            if other != name:
                _set_in_front(tab, False)
        if self._notice is not None:
            _delete(self._notice)
            self._notice = None
        if name and name not in self.made and self._session.study is not None:
            self._make(name)
        if name in self.made:
            _set_in_front(self.made[name], True)

    def _make(self, name: str) -> None:
        kind, session = TABS[name], self._session
        if kind.needs_result and session.recording is None:
            self._notify(translate("Multibody", "Run the study to see this."))
        elif not all(map(is_installed, kind.libraries)):
            install = translate("Multibody", "Install…")
            self._notify(
                translate("Multibody", "This needs a library that your FreeCAD lacks."),
                button("install", install, lambda: with_libraries(kind.libraries, self._later.start)),
            )
        else:
            try:
                tab = self.made[name] = pkgutil.resolve_name(f"{_GUI}.{kind.source}")(session)
            except InputError as error:
                self._notify(str(error))
            else:
                tab.expired.connect(lambda: self._discard(lambda other, _: other == name))
                self._put(tab)

    def _notify(self, text: str, *buttons: QtWidgets.QPushButton) -> None:
        label, column = Label("notice", text), vbox()
        label.setAlignment(QtCore.Qt.AlignCenter)
        column.addStretch()
        column.addWidget(label)
        for each in buttons:
            column.addWidget(each, alignment=QtCore.Qt.AlignCenter)
        column.addStretch()
        self._notice = container(column)
        self._put(self._notice)

    def _put(self, widget: QtWidgets.QWidget) -> None:
        self.currentWidget().layout().addWidget(widget)
        widget.show()


def _set_in_front(tab: Tab, is_in_front: bool) -> None:
    if tab.is_in_front != is_in_front:
        tab.is_in_front = is_in_front
        tab.enter() if is_in_front else tab.leave()


def _delete(widget: QtWidgets.QWidget) -> None:
    widget.hide()
    widget.deleteLater()
