"""The menus beside the time bar: jumps, what is drawn over the parts, videos, and keeping a pose."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import FreeCAD
import FreeCADGui
import numpy as np
from PySide import QtGui, QtWidgets

from ...document.internal_units import point_of
from ...render.video.encoding import libraries_for
from ...render.video.video_plan import Video
from ..panels.exporting import ask_for_file
from ..panels.job_panel import JobPanel
from ..services import macro_recording
from ..services.document_access import bring_view_forward, undo_step
from ..services.installing import with_libraries
from ..services.recording import selected_body
from ..widgets.controls import container, hbox, menu_tool_button
from .layers import LayersMenu
from .overlays import TRACES
from .player import Player
from .video_dialog import VideoDialog
from .video_export import VideoExport

translate = FreeCAD.Qt.translate


class PlayMenus(QtWidgets.QWidget):
    """Its owner gives `job` a place, where exports and refusals are told."""

    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player, self._transport = player, player.transport
        self.job = JobPanel(translate("Multibody", "Cancel Export"))
        self.job.setObjectName("playing")
        self._jumps, self._layers = QtWidgets.QMenu(self), LayersMenu(player, self)
        self._jumps.setStyleSheet("menu-scrollable: 1")  # one column, however many events
        self._jumps.aboutToShow.connect(self._list_jumps)
        tip = translate("Multibody", "Goes to an event or to a peak load")
        self._jump = menu_tool_button("jump", translate("Multibody", "Jump"), self._jumps, tip)
        tip = translate("Multibody", "Draws loads and traces, saves a video, or keeps this pose")
        show = menu_tool_button("show", translate("Multibody", "Show"), self._layers, tip)

        tip = translate("Multibody", "Adds the paths of the points picked on the parts")
        self._add("trace", translate("Multibody", "Trace Selection"), self._trace_selection, tip)
        self._layers.addSeparator()
        self._layers.addAction(self._transport.loop)
        tip = translate("Multibody", "Saves the motion as it looks now, as an MP4 or a GIF")
        self._add("video", translate("Multibody", "Export Video…"), self._ask_for_video, tip)
        tip = translate("Multibody", "Moves the design's parts to this frame, as one undo step")
        self._keep = self._add("keep", translate("Multibody", "Keep This Pose"), self._keep_pose, tip)
        container(hbox(self._jump, show), self).layout().setSpacing(2)

        player.state_changed.connect(self._follow)
        player.refused.connect(partial(self.job.say, ""))
        self.job.changed.connect(self._enable_controls)
        self._follow()

    def _add(self, name: str, text: str, action: Callable[[], None], tip: str) -> QtGui.QAction:
        entry = self._layers.addAction(text)
        entry.setObjectName(name)
        entry.setToolTip(tip)
        entry.triggered.connect(lambda: action() if self._player.take_parts() else None)
        return entry

    def _follow(self) -> None:
        self.job.reset()  # a video cannot go on without its parts

    def _enable_controls(self) -> None:
        recording = self._player.recording
        self._transport.setEnabled(not self.job.is_running)
        self.setEnabled(recording is not None and not self.job.is_running)
        self._jump.setEnabled(any(self._transport.slider.marks.values()))
        # An enlarged mode does not fit its joints.
        self._keep.setEnabled(recording is not None and recording.result.analysis != "modes")

    def _list_jumps(self) -> None:
        self._jumps.clear()
        for kind, marks in self._transport.slider.marks.items():
            for mark in marks:
                entry = self._jumps.addAction(mark.text.replace("&", "&&"))
                entry.triggered.connect(lambda _=False, at=(kind, mark.time): self._transport.go_to_mark(*at))
            self._jumps.addSeparator()

    def _trace_selection(self) -> None:
        player, traces = self._player, []
        assert player.recording and player.overlays
        study, result = player.recording.study, player.recording.result
        for picked in FreeCADGui.Selection.getSelectionEx(study.Document.Name, 0):
            for index, subname in enumerate(picked.SubElementNames or [""]):
                body = selected_body(player.members, study, (picked.Object, subname))
                if body is None or body not in result.bodies:
                    continue
                moves = result.displacements(body)
                points = picked.PickedPoints[index : index + 1]
                if points and points[0].Length:  # a click in the tree gives none, or the origin
                    drawn = np.linalg.solve(moves[self._transport.frame], [*point_of(points[0]), 1])
                else:
                    drawn = np.array([*result.bodies[body].com, 1])
                traces.append(moves[:, :3] @ drawn)
        hint = translate("Multibody", "First click a point of a moving part, or the part in the tree.")
        self.job.say("", "" if traces else hint)
        player.traces += traces
        player.overlays.traces += traces
        self._layers.entries[TRACES].setChecked(True)
        player.redraw()

    def _keep_pose(self) -> None:
        player = self._player
        assert player.recording and player.playback
        lines = [
            f"{macro_recording.source(obj)}.Placement = App.Placement("
            f"App.Vector{tuple(placement.Base)}, App.Rotation{placement.Rotation.Q})"
            for obj, placement in player.playback.placements(self._transport.frame).items()
        ]
        document = player.recording.study.Document
        player.rest()
        with undo_step(document, translate("Multibody", "Keep pose")):
            FreeCADGui.doCommand("\n".join([*lines, f"App.getDocument({document.Name!r}).recompute()"]))

    def _ask_for_video(self) -> None:
        assert self._player.recording
        self._transport.pause()
        VideoDialog(self._player.recording.result, self._transport, self._ask_for_file).open()

    def _ask_for_file(self, video: Video) -> None:
        if self._player.recording is None:
            return
        title, document = translate("Multibody", "Export Video"), self._player.recording.study.Document

        def export(path: str) -> None:
            self.export_video(replace(video, path=Path(path)))

        suffix = video.path.suffix
        with_libraries(libraries_for(suffix), lambda: ask_for_file(self, document, title, suffix[1:], export))

    def export_video(self, video: Video) -> None:
        recording = self._player.recording
        if recording is None or not self._player.take_parts():
            return
        self._transport.pause()
        export = VideoExport(bring_view_forward(recording.study.Document), self._player.show_time, video)
        text = translate("Multibody", "Exported to {}").format(video.path)
        self.job.start(export, lambda _: self.job.say("", text))
