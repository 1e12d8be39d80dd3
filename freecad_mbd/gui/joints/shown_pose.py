"""The pose that the 3D view shows: as drawn, at a frame of a run, or as the user has moved it."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from PySide import QtCore

from ...analysis.posing import Poser
from ...analysis.posing.steering import Reach
from ...document.internal_units import placements_of
from ...document.study.result_storage import are_equivalent
from ...document.study.study_reader import Reading
from ...engine.layout.channel_columns import freedom_suffix
from ...errors import InputError
from ...model.parameters import GROUND
from ...spatial import Array, Transform
from ...spatial.transforms import inverse, transform_points
from ..playback.player import Player

_STEPS_PER_FRAME = 3  # a pull that needs more goes on in the next frame


class ShownPose(QtCore.QObject):
    """It borrows the parts from the player, so only the display moves, and any edit puts them back."""

    moved = QtCore.Signal(object)  # by hand, with the Reach

    def __init__(self, player: Player, reading: Reading) -> None:
        """Raises InputError for a model that cannot be posed."""
        super().__init__()
        self._player, self.reading, self.model = player, reading, reading.model
        self.poser = self._own = Poser(self.model)
        self._is_taken = False
        self.is_changed = False  # by the user, since it was last keyed or set to a key
        self._unclosed = {body.name: inverse(body.closing_transform) for body in self.model.bodies}
        self._played: dict[str, Array] = {}  # each body's displacements, for as long as the player has them
        self._home: dict[str, float] = {}  # the positions when the drag began
        self._by_hand: dict[str, Transform] = {}  # the displacements that are shown
        self.drawn, self._channels = {}, {}
        for joint in self.model.joints:
            for freedom, start in joint.starts.items():
                name = joint.coordinate_name(freedom)
                self.drawn[name] = start
                self._channels[name] = f"{joint.name}.position{freedom_suffix(joint, freedom)}"

    @property
    def is_by_hand(self) -> bool:
        return self._is_taken and self._player.is_lent

    def follow_player(self) -> None:
        """It has come to rest or left it."""
        self._played = {}
        if not self._player.is_lent:
            self._is_taken = self.is_changed = False
            self.poser = self._own
            self.poser.reset()

    def positions(self) -> dict[str, float]:
        if self.is_by_hand:
            return self.poser.positions
        if self._player.playback is None or self._player.recording is None:
            return self.drawn
        result, frame = self._player.recording.result, self._player.transport.frame
        return {
            name: float(result[c][frame]) if c in result else np.nan for name, c in self._channels.items()
        }

    def moves(self) -> dict[str, Transform]:
        """Of each body and of the ground, from the model's pose."""
        moved = self._displacements()
        return {GROUND: np.eye(4)} | {
            name: moved[name] @ back if name in moved else np.eye(4) for name, back in self._unclosed.items()
        }

    def _displacements(self) -> dict[str, Transform]:
        """From the drawn pose, in which joints need not be closed."""
        if self.is_by_hand:
            return self._by_hand
        if self._player.playback is None or self._player.recording is None:
            return {}
        result = self._player.recording.result
        self._played = self._played or {
            n: result.displacements(n) for n in self._unclosed if n in result.bodies
        }
        return {name: frames[self._player.transport.frame] for name, frames in self._played.items()}

    def take(self) -> bool:
        """Go on from what is shown, if that is of this design. False while the parts cannot be moved."""
        if self.is_by_hand:
            return True
        player, poser, recording = self._player, self._own, self._player.recording
        if player.playback and recording and recording.model and are_equivalent(recording.model, self.model):
            try:
                poser = Poser.at_sample(self.model, recording.result, player.transport.frame)
            except InputError:  # a sample that a failing run has left open
                poser = self._own
        if not player.lend(self.reading.study.Document, self.reading.members):
            return False
        self.poser, self._is_taken = poser, True
        self._show(Reach(True))
        return True

    def set(self, positions: Mapping[str, float]) -> None:
        if self.take():
            self.is_changed = True
            self._show(self.poser.set(positions))

    def go_through(self, *poses: Mapping[str, float], from_start: bool = True) -> None:
        """Show the last of some poses. Joints that are locked or gone are passed over."""
        if not self.take():
            return
        if from_start:
            self.poser = self._own
            self.poser.reset()
        for pose in poses:
            self.poser.set({n: x for n, x in pose.items() if n in self.drawn and n not in self.poser.locked})
        self.is_changed = False
        self._show(Reach(True))

    def grip(self, body: str, point: Array) -> Array:
        """What `pull` takes for the point of a body that is shown at `point`."""
        self._home = self.poser.positions
        return transform_points(inverse(self.poser.moves()[body]), point)

    def pull(self, body: str, grip: Array, target: Array, along: Array) -> Reach:
        self.is_changed = True
        reach = self.poser.pull(body, grip, target, along=along, home=self._home, most_steps=_STEPS_PER_FRAME)
        self._show(reach)
        return reach

    def _show(self, reach: Reach) -> None:
        moves = self.poser.moves()
        moved = self._by_hand = {b.name: moves[b.name] @ b.closing_transform for b in self.poser.model.bodies}
        parts = [(part, moved[name]) for name, members in self.reading.members.items() for part in members]
        poses = [np.linalg.solve(part.parent, move @ part.frame) for part, move in parts]
        for (part, _), placement in zip(parts, placements_of(poses), strict=True):
            self._player.poses.show(part.obj, placement)
        self.moved.emit(reach)
