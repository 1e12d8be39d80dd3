"""The Play panel: a motion of a study, shown on its parts."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import FreeCAD
import FreeCADGui
import numpy as np
from PySide import QtCore, QtWidgets

from ...document.internal_units import point_of
from ...model import Model
from ..panels.exporting import ask_for_file, export_button
from ..panels.job_panel import JobPanel
from ..panels.staleness_note import StalenessNote
from ..panels.task_panel import JobTaskPanel, StudyPanel
from ..services import macro_recording
from ..services.document_access import undo_step, views_of
from ..services.installing import with_libraries
from ..services.recording import Recording, selected_body
from ..services.tool_signals import signals
from ..services.user_units import display_units
from ..widgets.controls import button, combo_box, container, hbox, vbox
from .animator import Playback, size_of
from .encoding import RATE, find_ffmpeg
from .layers import OverlayLayers
from .overlay_geometry import OverlayGeometry
from .overlays import TRACES, Overlays
from .transport import Transport
from .video_export import VideoExport

translate = FreeCAD.Qt.translate

_LONGEST_VIDEO = 120.0  # s


class PlayPanel(JobTaskPanel):
    is_replaceable = True

    def __init__(self, recording: Recording, family: Sequence[Recording] = ()) -> None:
        """`family` are motions to switch between, such as the modes."""
        title = translate("Multibody", "Play {}").format(recording.label)
        super().__init__(
            recording.study, title, "Multibody_Play", JobPanel(translate("Multibody", "Cancel Export"))
        )
        self.recording, result = recording, recording.result
        self._members = recording.members()
        self.playback = Playback(result, self._members, self.poses, recording.study)
        geometry = OverlayGeometry(recording.model or Model(bodies=()), result)
        self.overlays = Overlays(self.document, geometry, size_of(self._members))

        self.note, self.transport = StalenessNote(), Transport(result.time)
        self.transport.slider.valueChanged.connect(self._show)
        self.transport.add_key_instants(result)
        self.layers = OverlayLayers(self.overlays, display_units(), self._trace_selection)
        self.layers.changed.connect(self._redraw)
        self.job.changed.connect(self._enable_controls)
        plot = button(
            "plot",
            translate("Multibody", "Plot"),
            lambda: signals.plot_requested.emit(recording),
            icon="Multibody_Plot",
        )
        export = export_button({"gif": "GIF…", "mp4": "MP4…"}, self._ask_for_video)
        export.setToolTip(translate("Multibody", "Saves the motion as it looks now, at this speed"))
        tip = translate("Multibody", "Moves the design's parts to this frame, as one undo step")
        keep = button("keep", translate("Multibody", "Keep This Pose"), self._keep_pose, tip)
        keep.setEnabled(result.analysis != "modes")  # an enlarged mode does not fit its joints
        self.actions = container(vbox(hbox(plot, export), keep))
        switcher = [self._switcher(family)] if len(family) > 1 else []
        self.form.setLayout(vbox(*switcher, self.note, self.transport, self.layers, self.actions, self.job))

    def _switcher(self, family: Sequence[Recording]) -> QtWidgets.QComboBox:
        def switch(index: int) -> None:
            if StudyPanel.current is self:
                self.close()
                PlayPanel(family[index], family).show()

        box = combo_box(
            "motion", dict(enumerate(each.label for each in family)), family.index(self.recording)
        )
        # Later, since the box is still at work, and goes with the panel.
        box.activated.connect(lambda index: QtCore.QTimer.singleShot(0, partial(switch, index)))
        return box

    def show(self, frame: int | None = None) -> None:
        """Open the panel and play, or else pause at a frame."""
        super().show()
        self.note.watch(self.recording)
        if frame is None:
            self.transport.play.setChecked(self.transport.play.isEnabled())
        else:
            self.transport.pause_at(frame)
        self._redraw()

    def go_to(self, frame: int) -> None:
        if not self.job.is_running:
            self.transport.pause_at(frame)

    def _show(self, frame: int) -> None:
        self.playback.show(frame)
        self.overlays.show(frame)
        signals.frame_shown.emit(self.recording, frame)

    def _redraw(self) -> None:
        self.overlays.show_traces()
        self._show(self.transport.frame)

    def _trace_selection(self) -> None:
        traces = []
        for picked in FreeCADGui.Selection.getSelectionEx(self.document.Name, 0):
            for index, subname in enumerate(picked.SubElementNames or [""]):
                body = selected_body(self._members, self.study, (picked.Object, subname))
                if body is None or body not in self.recording.result.bodies:
                    continue
                moves = self.recording.result.displacements(body)
                points = picked.PickedPoints[index : index + 1]
                if points and points[0].Length:  # a click in the tree gives none, or the origin
                    drawn = np.linalg.solve(moves[self.transport.frame], [*point_of(points[0]), 1])
                else:
                    drawn = np.array([*self.recording.result.bodies[body].com, 1])
                traces.append(moves[:, :3] @ drawn)
        hint = translate("Multibody", "First click a point of a moving part, or the part in the tree.")
        self.job.say("", "" if traces else hint)
        self.overlays.traces += traces
        self.layers.boxes[TRACES].setChecked(True)
        self._redraw()

    def _keep_pose(self) -> None:
        lines = []
        for obj, placement in self.playback.placements(self.transport.frame).items():
            lines.append(
                f"{macro_recording.source(obj)}.Placement = App.Placement("
                f"App.Vector{tuple(placement.Base)}, App.Rotation{placement.Rotation.Q})"
            )
        document = self.document
        self.close()
        with undo_step(document, translate("Multibody", "Keep pose")):
            FreeCADGui.doCommand("\n".join([*lines, f"App.getDocument({document.Name!r}).recompute()"]))

    def _ask_for_video(self, suffix: str) -> None:
        self.transport.pause()
        title = translate("Multibody", "Export Video")
        needed = ["PIL"] if suffix == "gif" else [] if find_ffmpeg() else ["cv2"]
        with_libraries(
            needed, lambda: ask_for_file(self.form, self.document, title, suffix, self.export_video)
        )

    def export_video(self, path: str) -> None:
        """Begin to export the whole motion at the panel's speed."""
        times = self.transport.times
        seconds = (times[-1] - times[0]) / self.transport.speed.value()
        if seconds > _LONGEST_VIDEO:
            text = translate(
                "Multibody", "The video would last {:.0f} s. Raise the speed, for {:.0f} s at most."
            )
            self.job.say("", text.format(seconds, _LONGEST_VIDEO))
            return
        self.transport.pause()
        instants = np.linspace(times[0], times[-1], round(seconds * RATE) + 1)
        frames = [self.transport.frame_at(instant) for instant in instants]
        views = views_of(self.document.Name)
        active = FreeCADGui.getMainWindow().getActiveWindow()
        video = VideoExport(active if active in views else views[0], self.transport.pause_at, frames, path)
        self.job.start(
            video, lambda _: self.job.say("", translate("Multibody", "Exported to {}").format(path))
        )

    def _enable_controls(self) -> None:
        for widget in (self.transport, self.layers, self.actions):
            widget.setEnabled(not self.job.is_running)

    def clean_up(self) -> None:
        self.transport.timer.stop()
        self.note.stop()
        super().clean_up()
        self.overlays.remove()
        self.playback.restore()
