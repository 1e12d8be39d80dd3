"""A panel whose work needs the solids, and so runs in FreeCAD's own process, with progress and cancel."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import FreeCAD
import FreeCADGui
from PySide import QtCore, QtWidgets

from ...document.finished_run import Parts
from ...document.parts import BrokenReference, Member
from ...document.study.result_storage import result_belongs_to
from ...document.study.study_reader import read_study
from ...errors import Cancelled, InputError, SolveError
from ...units.formatting import DisplayUnits
from ..panels.task_panel import StudyPanel, text_label
from ..playback.animator import Playback
from ..services.recording import Recording
from ..services.user_units import user_units

translate = FreeCAD.Qt.translate

_BREATH = 0.05  # s between looks at the user's clicks


class WorkPanel(StudyPanel):
    """Subclasses fill `settings`, and add to `layout` what they find."""

    def __init__(self, study: Any, title: str, icon: str, action: str) -> None:
        self.recording, self.parts = Recording.stored_in(study), Parts(read_study(study))
        self.study = study
        self.require_current()
        super().__init__(study, title, icon)
        self.playback = Playback(self.recording.result, self.parts.reading.members, study)
        self.units = DisplayUnits(user_units())
        self.is_working, self._must_stop, self._looked = False, False, 0.0

        self.settings = QtWidgets.QWidget()
        self.start = button("start", action, self.begin)
        self.stop = button("cancel", translate("Multibody", "Cancel"), self._stop)
        self.progress = QtWidgets.QProgressBar(objectName="progress")
        self.status = text_label("status")
        self.layout = QtWidgets.QVBoxLayout(self.form)
        for widget in (self.settings, self.start, self.progress, self.stop, self.status):
            self.layout.addWidget(widget)
        self._show_state("")

    @property
    def gives_way(self) -> bool:
        return not self.is_working

    def require_current(self) -> None:
        if not result_belongs_to(self.study, read_study(self.study).model):
            text = translate("Multibody", "The result of '{}' is out of date. Run it again first.")
            raise InputError(text.format(self.study.Label))

    def selection(self) -> list[tuple[Member, str]]:
        """The selected parts, each with the path to what was picked in it."""
        found = []
        for picked in FreeCADGui.Selection.getSelectionEx(self.document.Name, 0):
            for subname in picked.SubElementNames or [""]:
                with suppress(BrokenReference):
                    found.append(self.parts.structure.locate(picked.Object, subname))
        return [(member, subname) for member, subname in found if member]

    def selected_parts(self) -> list[Member]:
        return list(dict.fromkeys(member for member, _ in self.selection()))

    def shown(self, value: float, si: str) -> str:
        unit, factor = self.units.of(si)
        return f"{factor * value:.4g} {unit}"

    def work(self, progress: Callable[[float, str], bool]) -> str:
        """Do the job, and return what to say of it."""
        raise NotImplementedError

    def begin(self) -> None:
        if not self.is_working:
            self.is_working, self._must_stop = True, False
            self._show_state("")
            # Not from within the click, since the button goes if the panel is closed meanwhile.
            QtCore.QTimer.singleShot(0, self._run)

    def _run(self) -> None:
        message = ""
        try:
            if not self._must_stop:
                self.require_current()
                message = self.work(self._advance)
        except Cancelled:
            message = translate("Multibody", "Cancelled")
        except (InputError, SolveError) as error:
            message = str(error)
        finally:
            self.is_working = False
            if StudyPanel.current is self:
                self._show_state(message)

    def _advance(self, share: float, text: str) -> bool:
        if not self._must_stop and time.monotonic() - self._looked > _BREATH:
            self.progress.setValue(round(100 * share))
            QtWidgets.QApplication.processEvents()
            self._looked = time.monotonic()
        return self._must_stop

    def _stop(self) -> None:
        self._must_stop = True

    def say(self, message: str) -> None:
        self.status.setText(message)
        self.status.setVisible(bool(message))

    def _show_state(self, message: str) -> None:
        self.settings.setEnabled(not self.is_working)
        self.start.setVisible(not self.is_working)
        self.progress.setValue(0)
        for widget in (self.progress, self.stop):
            widget.setVisible(self.is_working)
        self.say(message)

    def clean_up(self) -> None:
        self._stop()
        self.playback.restore()

    def forget(self, obj: Any) -> None:
        self.playback.release(obj)
        if obj in self.parts.structure.members:
            self.close()
        super().forget(obj)

    def forget_document(self, document: Any) -> None:
        self._stop()
        self.playback.release_document(document)
        super().forget_document(document)

    def getStandardButtons(self) -> Any:
        return QtWidgets.QDialogButtonBox.Close


def button(name: str, text: str, action: Callable[[], Any], tip: str = "") -> Any:
    made = QtWidgets.QPushButton(text, objectName=name, toolTip=tip, autoDefault=False)
    made.clicked.connect(lambda: action())
    return made


def record_call(function: str, *arguments: Any, **keywords: Any) -> None:
    """Write a call that has been made to the console and to a macro, without making it again."""
    from ..services.macro_recording import source

    listed = [*map(source, arguments), *(f"{key}={source(value)}" for key, value in keywords.items())]
    FreeCADGui.addModule("freecad_mbd")
    line = f"freecad_mbd.{function}({', '.join(listed)})"
    if hasattr(FreeCADGui, "doCommandSkip"):
        FreeCADGui.doCommandSkip(line)
    else:  # FreeCAD 1.0 runs whatever it records
        FreeCADGui.doCommand(f"# {line}")


def tree_list(name: str, headings: list[str], lines: int) -> Any:
    tree = QtWidgets.QTreeWidget(objectName=name, rootIsDecorated=False, indentation=10)
    tree.setHeaderLabels(headings)
    tree.setFixedHeight((lines + 3) * tree.fontMetrics().lineSpacing())
    tree.header().setSectionResizeMode(QtWidgets.QHeaderView.ResizeToContents)
    return tree
