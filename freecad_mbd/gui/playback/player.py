"""Showing a recording on the parts. Only the display moves, and any edit puts the parts back first."""

from __future__ import annotations

from typing import TYPE_CHECKING

import FreeCAD
import FreeCADGui
from PySide import QtCore

from ...errors import InputError
from ...model import Model
from ...render.overlay_geometry import OverlayGeometry
from .. import markers
from ..panels.task_panel import close_open_panel, is_busy
from ..services.displayed_poses import DisplayedPoses
from ..services.document_access import DocumentObserver, bring_view_forward
from ..services.fem_views import fem_views
from ..services.tool_signals import signals
from ..widgets.controls import timer
from .animator import Playback, size_of
from .overlays import CONTACTS, STICK_SLIP, STRESS, TRACES, Overlays
from .stress_view import Picked, StressView
from .transport import Transport
from .view_clicks import ViewClicks

if TYPE_CHECKING:
    from ...document.parts import Member
    from ...spatial import Array
    from ..services.recording import Recording

translate = FreeCAD.Qt.translate

_STILL_AFTER = 300  # ms without a new frame, when flexible parts are drawn in full detail


class Player(QtCore.QObject):
    """At rest the parts are as drawn, and `playback` is None. Moving the time bar ends that."""

    posed = QtCore.Signal(int)  # the parts have been put at a frame
    state_changed = QtCore.Signal()  # it has come to rest, or left it, or has another recording
    point_picked = QtCore.Signal()  # on a flexible part
    refused = QtCore.Signal(str)  # why the parts do not move

    def __init__(self) -> None:
        super().__init__()
        self.recording: Recording | None = None
        self.playback: Playback | None = None
        self.overlays: Overlays | None = None
        self.members: dict[str, list[Member]] = {}
        self.layers = {TRACES, STICK_SLIP, CONTACTS, STRESS}  # of the overlays
        self.stress: StressView | None = None
        self.deflection_scale: float | None = None  # if the user chose one
        self.picked: Picked | None = None
        self._clicks: ViewClicks | None = None
        self.traces: list[Array] = []  # of points that the user picked
        self._refining = timer(_STILL_AFTER, self._refine, self)
        self.draws_overlays = True
        self.is_lent = False  # another tool moves the parts, through `poses`
        self.poses, self.transport = DisplayedPoses(), Transport()
        self.transport.moved.connect(self._show)
        self.transport.glided.connect(self._glide)
        self.transport.rest_requested.connect(self.rest)
        self.transport.rest.setEnabled(False)
        signals.editing_started.connect(self.rest)
        self._observers = (
            DocumentObserver(
                slotDeletedObject=self._release_object,
                slotChangedObject=self._changed,
                slotUndoDocument=lambda _: self.rest(),
                slotRedoDocument=lambda _: self.rest(),
            ),
            DocumentObserver(FreeCADGui, slotInEdit=lambda _: self.rest()),
        )

    def load(self, recording: Recording | None) -> None:
        self.rest()
        self.recording, self.traces, self.picked, self.deflection_scale = recording, [], None, None
        self.transport.load(None if recording is None else recording.result)
        self.state_changed.emit()

    def play(self) -> None:
        if self.recording is not None and self.take_parts():
            bring_view_forward(self.recording.study.Document)
            self.transport.start()

    def take_parts(self) -> bool:
        """Leave the rest, if nothing is being edited. Returns whether the parts can be moved."""
        recording = self.recording
        if self.playback is not None or recording is None:
            return recording is not None
        if self.is_lent:
            self.rest()
        try:
            _close_panel()
            self.members = recording.members()
            self.playback = Playback(recording.result, self.members, self.poses, recording.study)
        except InputError as error:
            self.refused.emit(str(error))
            return False
        document = recording.study.Document
        fem_views().show_design(document)
        geometry = OverlayGeometry(recording.model or Model(bodies=()), recording.result)
        self.overlays = Overlays(document, geometry, size_of(self.members))
        self.overlays.traces += self.traces
        if recording.result.flexible:
            self.stress = StressView(document, recording.result, self.members, self.poses)
            self._clicks = ViewClicks(document.Name, self._pick)
        self.preview(None)
        self._draw_traces()
        self._leave_rest(document)
        return True

    def lend(self, document: FreeCAD.Document, members: dict[str, list[Member]]) -> bool:
        """Let another tool move parts until the next rest. Returns whether they can be moved."""
        self.rest()
        try:
            _close_panel()
        except InputError as error:
            self.refused.emit(str(error))
            return False
        self.poses.add(part for parts in members.values() for part in parts)
        self.is_lent = True
        self._leave_rest(document)
        return True

    def _leave_rest(self, document: FreeCAD.Document) -> None:
        markers.hide_for(self, document)
        for observer in self._observers:
            observer.start()
        self.transport.rest.setEnabled(True)
        self.state_changed.emit()

    def preview(self, times: Array | None) -> None:
        """Give the time bar these times in place of the recording's, or with None give it those back."""
        if times is not None:
            self.transport.preview(times)
        elif self.transport.is_preview:
            self.transport.load(None if self.recording is None else self.recording.result)

    def rest(self) -> None:
        self.transport.pause()
        playback, overlays, self.playback, self.overlays = self.playback, self.overlays, None, None
        if playback is None and not self.is_lent:
            return
        for observer in self._observers:
            observer.stop()
        if playback is not None and overlays is not None:
            overlays.remove()
            playback.restore()
        if self.stress is not None and self._clicks is not None:
            self.stress.remove()
            self._clicks.stop()
        self.stress = self._clicks = None
        self.poses.restore()
        self.poses, self.members, self.is_lent = DisplayedPoses(), {}, False
        markers.show_again(self)
        self.transport.rest.setEnabled(False)
        self.state_changed.emit()

    def redraw(self) -> None:
        """Show the present frame afresh, as after a change of what is drawn over it."""
        if self.take_parts():
            self.poses.restore()
            self._draw_traces()
            self._show(self.transport.frame)

    def release_document(self, document: FreeCAD.Document) -> None:
        """A document is being closed, from which parts may be linked."""
        self.poses.release_document(document)
        self.rest()

    def _draw_traces(self) -> None:
        assert self.overlays
        self.overlays.shown = set(self.layers)
        self.overlays.show_traces() if self.draws_overlays else self.overlays.remove()

    def _show(self, frame: int) -> None:
        if self.take_parts():
            assert self.playback and self.overlays
            self.playback.show(frame)
            if self.draws_overlays:
                self.overlays.show(frame)
            self._show_stress(float(self.playback.times[frame]))
            self.posed.emit(frame)

    def _show_stress(self, time: float, is_still: bool = False) -> None:
        if self.stress is not None and self.draws_overlays and STRESS in self.layers:
            assert self.playback
            self.playback.move_further(self.stress.show(time, self.deflection_scale, self.picked, is_still))
            self._refining.start()
        elif self.stress is not None:
            self.stress.remove()

    def _refine(self) -> None:
        if self.transport.is_playing:
            self._refining.start()
        elif self.stress is not None and self.stress.is_coarse:
            self._show_stress(self.stress.time, is_still=True)

    def _pick(self, start: Array, way: Array, hidden_from: float) -> None:
        hit = self.stress and self.stress.hit(start, way)
        if self.stress and not self.stress.parts.is_mode and hit and hit[0] <= hidden_from:
            self.picked = hit[1]
            self._show_stress(self.stress.time)
            # Not from within the view's own event, since a tab may come up and resize the view.
            QtCore.QTimer.singleShot(0, self.point_picked.emit)

    def show_time(self, time: float) -> None:
        """Pause at an instant that may lie between frames. The overlays are those of the nearest."""
        self.transport.pause_at(self.transport.frame_at(time))
        self._glide(time)
        self._refine()
        self.transport.show_time(time)

    def _glide(self, time: float) -> None:
        # The rates of a mode are not those of its frames, and a free body stays with its arrows.
        if self.playback and self.recording and not self.recording.title and self.draws_overlays:
            self.playback.show_time(time)
            self._show_stress(time)

    def _changed(self, obj: FreeCAD.DocumentObject, name: str) -> None:
        if name in ("Placement", "Shape") and obj in self.poses:
            self.rest()

    def _release_object(self, obj: FreeCAD.DocumentObject) -> None:
        if obj in self.poses:
            self.poses.release(obj)
            self.rest()


def _close_panel() -> None:
    if is_busy() or not close_open_panel():
        raise InputError(translate("Multibody", "The parts move once the task panel is closed."))
