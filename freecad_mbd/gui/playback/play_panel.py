"""The Play panel: a motion of a study, shown on its parts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

import FreeCAD
import FreeCADGui
import numpy as np
from PySide import QtCore, QtGui, QtWidgets

from ...document.internal_units import MM, placement_of, point_of
from ...document.readers import locate_part
from ...document.study.study_objects import assembly_of
from ...errors import InputError
from ...model import Model
from ...units.formatting import DisplayUnits
from .. import icon_file
from ..panels.exporting import ask_for_file
from ..panels.task_panel import StudyPanel, text_label, undo_step
from ..services.installing import with_libraries
from ..services.recording import Freshness, Recording
from ..services.user_units import user_units
from .animator import Playback
from .encoding import RATE, find_ffmpeg
from .key_instants import event_moments, peak_moments
from .layers import Layers
from .overlay_geometry import Tracks
from .overlays import TRACES, Overlays
from .transport import Transport
from .video_export import Filming

if TYPE_CHECKING:
    from ...document.parts import Member

translate = FreeCAD.Qt.translate

_LONGEST_FILM = 120.0  # s


class PlayPanel(StudyPanel):
    gives_way = True
    followers: ClassVar[list[Callable[[Recording, int], None]]] = []  # told of each frame that is shown

    def __init__(self, recording: Recording, family: Sequence[Recording] = ()) -> None:
        """`family` are motions to switch between, such as the modes."""
        title = translate("Multibody", "Play {}").format(recording.label)
        super().__init__(recording.study, title, "Multibody_Play")
        self.recording, result = recording, recording.result
        self._members = recording.members()
        self.playback = Playback(result, self._members, recording.study)
        tracks = Tracks(recording.model or Model(bodies=()), result)
        self.overlays = Overlays(self.document, tracks, size_of(self._members))
        self._filming: Filming | None = None
        self._freshness: Freshness | None = None

        units = DisplayUnits(user_units())
        self.note, self.message = text_label("note"), text_label("message")
        self.transport = Transport(result.time)
        self.transport.slider.valueChanged.connect(self._show)
        self.transport.add_moments(event_moments(result), peak_moments(result, units))
        self.layers = Layers(self.overlays, units)
        self.layers.changed.connect(self._redraw)
        self.layers.trace.clicked.connect(self._trace_selection)
        self.progress = QtWidgets.QProgressBar(objectName="progress")
        self.stop = QtWidgets.QPushButton(translate("Multibody", "Cancel Export"), objectName="stop")
        self.stop.clicked.connect(lambda: self._end_film(translate("Multibody", "The export was cancelled.")))
        self.actions = self._actions()

        layout = QtWidgets.QVBoxLayout(self.form)
        if len(family) > 1:
            layout.addWidget(self._switcher(family))
        for widget in (self.note, self.transport, self.layers, self.actions):
            layout.addWidget(widget)
        for widget in (self.progress, self.stop, self.message):
            layout.addWidget(widget)
            widget.hide()

    def _switcher(self, family: Sequence[Recording]) -> Any:
        def switch(index: int) -> None:
            if StudyPanel.current is self:
                self.close()
                PlayPanel(family[index], family).show()

        box = QtWidgets.QComboBox(objectName="motion")
        box.addItems([recording.label for recording in family])
        box.setCurrentIndex(family.index(self.recording))
        # Later, since the box is still at work, and goes with the panel.
        box.activated.connect(lambda index: QtCore.QTimer.singleShot(0, partial(switch, index)))
        return box

    def _actions(self) -> Any:
        plot = QtWidgets.QPushButton(translate("Multibody", "Plot"), objectName="plot", autoDefault=False)
        plot.setIcon(QtGui.QIcon(icon_file("Multibody_Plot")))
        plot.clicked.connect(self._plot)
        export = QtWidgets.QPushButton(translate("Multibody", "Export"), objectName="export")
        export.setToolTip(translate("Multibody", "Saves the motion as it looks now, at this speed"))
        export.setMenu(QtWidgets.QMenu(export))
        for suffix in ("gif", "mp4"):
            action = export.menu().addAction(f"{suffix.upper()}…")
            action.setObjectName(suffix)
            action.triggered.connect(lambda _=False, suffix=suffix: self._ask_for_film(suffix))
        keep = QtWidgets.QPushButton(translate("Multibody", "Keep This Pose"), objectName="keep")
        keep.setToolTip(translate("Multibody", "Moves the design's parts to this frame, as one undo step"))
        keep.setAutoDefault(False)
        keep.setEnabled(self.recording.result.analysis != "modes")  # an enlarged mode does not fit its joints
        keep.clicked.connect(self._keep_pose)
        actions = QtWidgets.QWidget()
        layout = QtWidgets.QGridLayout(actions)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(plot, 0, 0)
        layout.addWidget(export, 0, 1)
        layout.addWidget(keep, 1, 0, 1, 2)
        return actions

    def show(self, frame: int | None = None) -> None:
        """Open the panel and play, or else pause at a frame."""
        super().show()
        self._freshness = Freshness(self.recording, partial(say, self.note))
        if frame is None:
            self.transport.play.setChecked(self.transport.play.isEnabled())
        else:
            self.transport.pause_at(frame)
        self._redraw()

    def go_to(self, frame: int) -> None:
        if self._filming is None:
            self.transport.pause_at(frame)

    def _show(self, frame: int) -> None:
        self.playback.show(frame)
        self.overlays.show(frame)
        for follow in self.followers:
            follow(self.recording, frame)

    def _redraw(self) -> None:
        self.overlays.show_traces()
        self._show(self.transport.frame)

    def _plot(self) -> None:
        from ..plotting.plot_dock import show_plot

        show_plot(self.recording)

    def _trace_selection(self) -> None:
        bodies = {member.alias: name for name, members in self._members.items() for member in members}
        assembly, traces = assembly_of(self.document, None, self.study), []
        for picked in FreeCADGui.Selection.getSelectionEx(self.document.Name, 0):
            for index, subname in enumerate(picked.SubElementNames or [""]):
                try:
                    body = bodies[locate_part(assembly, picked.Object, subname)]
                    moves = self.recording.result.displacements(body)
                except (InputError, KeyError):
                    continue
                points = picked.PickedPoints[index : index + 1]
                if points and points[0].Length:  # a click in the tree gives none, or the origin
                    drawn = np.linalg.solve(moves[self.transport.frame], [*point_of(points[0]), 1])
                else:
                    drawn = np.array([*self.recording.result.bodies[body].com, 1])
                traces.append(moves[:, :3] @ drawn)
        hint = translate("Multibody", "First click a point of a moving part, or the part in the tree.")
        say(self.message, "" if traces else hint)
        self.overlays.traces += traces
        self.layers.boxes[TRACES].setChecked(True)
        self._redraw()

    def _keep_pose(self) -> None:
        lines = []
        for obj, placement in self.playback.placements(self.transport.frame).items():
            lines.append(
                f"App.getDocument({obj.Document.Name!r}).getObject({obj.Name!r}).Placement = App.Placement("
                f"App.Vector{tuple(placement.Base)}, App.Rotation{placement.Rotation.Q})"
            )
        document = self.document
        self.close()
        with undo_step(document, translate("Multibody", "Keep pose")):
            FreeCADGui.doCommand("\n".join([*lines, f"App.getDocument({document.Name!r}).recompute()"]))

    def _ask_for_film(self, suffix: str) -> None:
        self.transport.pause()
        title = translate("Multibody", "Export Video")
        needed = ["PIL"] if suffix == "gif" else [] if find_ffmpeg() else ["cv2"]
        with_libraries(needed, lambda: ask_for_file(self.form, self.document, title, suffix, self.film))

    def film(self, path: str) -> None:
        """Begin to export the whole motion at the panel's speed."""
        times = self.transport.times
        seconds = (times[-1] - times[0]) / self.transport.speed.value()
        if seconds > _LONGEST_FILM:
            text = translate(
                "Multibody", "The video would last {:.0f} s. Raise the speed, for {:.0f} s at most."
            )
            say(self.message, text.format(seconds, _LONGEST_FILM))
            return
        self.transport.pause()
        instants = np.linspace(times[0], times[-1], round(seconds * RATE) + 1)
        frames = [self.transport.frame_at(instant) for instant in instants]
        views = FreeCADGui.getDocument(self.document.Name).mdiViewsOfType("Gui::View3DInventor")
        active = FreeCADGui.getMainWindow().getActiveWindow()
        self._filming = Filming(
            active if active in views else views[0], self.transport.pause_at, frames, path
        )
        self._filming.advanced.connect(self.progress.setValue)
        self._filming.ended.connect(self._end_film)
        self._set_filming(True, "")

    def _end_film(self, message: str) -> None:
        if self._filming is not None:
            self._filming.stop()
            self._filming = None
        self._set_filming(False, message)

    def _set_filming(self, is_filming: bool, message: str) -> None:
        for widget in (self.transport, self.layers, self.actions):
            widget.setEnabled(not is_filming)
        self.progress.setValue(0)
        self.progress.setVisible(is_filming)
        self.stop.setVisible(is_filming)
        say(self.message, message)

    def clean_up(self) -> None:
        self.transport.timer.stop()
        for task in (self._filming, self._freshness):
            if task is not None:
                task.stop()
        self.overlays.remove()
        self.playback.restore()

    def forget(self, obj: Any) -> None:
        self.playback.release(obj)
        super().forget(obj)

    def forget_document(self, document: Any) -> None:
        self.playback.release_document(document)
        super().forget_document(document)

    def getStandardButtons(self) -> Any:
        return QtWidgets.QDialogButtonBox.Close


def say(label: Any, text: str) -> None:
    label.setText(text)
    label.setVisible(bool(text))


def size_of(members: dict[str, list[Member]]) -> float:
    """The diagonal of a box round the moving parts, mm."""
    whole = FreeCAD.BoundBox()
    for member in (member for parts in members.values() for member in parts):
        box = member.obj.ViewObject.getBoundingBox()
        if box.isValid():
            whole.add(box.transformed(placement_of(member.parent).toMatrix()))
    return whole.DiagonalLength if whole.isValid() and whole.DiagonalLength else 0.1 / MM
