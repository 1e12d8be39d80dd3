"""What a run asks of a gearbox's output shaft, from which the motor's duty follows at any ratio.

With the shaft's speed w, its acceleration a and the torque T that it gives the mechanism, a motor behind the
ratio n turns at n w and gives J n a + load / n. `load` is T / efficiency while power flows to the mechanism,
T * efficiency while it flows back, and T at a standstill.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...engine.layout.channel_columns import FREEDOM
from ...engine.layout.model_layout import DrivenFreedom
from ...engine.panel_polynomials import NODE_SHARES, NODES
from ...engine.statistics import Panels
from ...engine.system import System
from ...model import Gearbox, MotorRating
from ...model.joints import Joint
from ...model.laws import Moves, less, select, variable
from ...spatial import Array
from ..channel_expressions import Trace
from ..statics.equilibrium_path import WAYS
from ..statics.static_analysis import effort_channel

OF_FREEDOM = ("velocity", "acceleration", "effort", "inertia")
# Those whose panels are kept. The efforts for each way differ from `effort` only in statics with friction.
QUANTITIES = (*OF_FREEDOM, *WAYS)
SHAFT = ("speed", "acceleration", "load")
# As shares of the drive's greatest speed: less is rest; a greater step between panels is a jump; and a
# motion that begins more slowly begins from rest.
AT_REST, JUMP, FROM_REST = 1e-9, 1e-5, 1e-6
INSET = 1e-5  # a law is read this share of a panel from its ends, at which the law may have corners


class DriveTrain(NamedTuple):
    """A driven freedom with what stands behind it. A motor without a gearbox drives directly."""

    driven: DrivenFreedom
    gearbox: Gearbox
    motor: MotorRating | None
    columns: dict[str, int]  # of QUANTITIES
    moves: Moves | None  # its law, if that has a known length


def drive_trains(system: System) -> list[DriveTrain]:
    trains, order = [], [name for name, _ in FREEDOM["rad"]]
    for driven in system.drives:
        drives = driven.element.drives if isinstance(driven.element, Joint) else {}
        for freedom, drive in drives.items():
            if driven.link.freedoms[freedom] == driven.freedom and (drive.gearbox or drive.motor):
                columns = {
                    name: system.columns.freedom(driven.freedom) + order.index(name) for name in OF_FREEDOM
                }
                for way in WAYS:
                    name = effort_channel(system.channel_of(columns["effort"]), driven.suffix, way)
                    columns[way] = (
                        system.channels.column(name) if name in system.channels else columns["effort"]
                    )
                moves = drive.position if isinstance(drive.position, Moves) else None
                trains.append(DriveTrain(driven, drive.gearbox or Gearbox(), drive.motor, columns, moves))
    return trains


class Start(NamedTuple):
    """An instant at which a drive sets off from rest, or turns round."""

    time: float
    way: float  # +1 or -1
    duration: float  # of the piece that begins there


class DutyCycle:
    """`pieces` holds SHAFT, in panels that are cut wherever the power changes its direction."""

    def __init__(self, train: DriveTrain, panels: Panels, is_static: bool) -> None:
        """`panels` holds the drive's QUANTITIES."""
        self.gearbox = gearbox = train.gearbox
        velocity, acceleration, effort, inertia, forward, backward = np.moveaxis(panels.values, 2, 0)
        times = panels.starts[:, None] + panels.widths[:, None] * NODE_SHARES
        heading = velocity
        if is_static:  # it creeps the way that its law goes
            inside = panels.starts[:, None] + panels.widths[:, None] * NODE_SHARES.clip(INSET, 1 - INSET)
            heading = train.driven.law.derivative()(inside)
            velocity = np.zeros(times.shape)
        # The kernels write an inertia only while the drive acts. Otherwise the motor coasts.
        is_on = (inertia > 0).any(axis=1)
        acceleration = np.where(is_on[:, None], acceleration, 0.0)
        self.load_inertia = None if is_static else self._without_rotor(float(inertia.max()))
        self.top_speed = float(abs(velocity).max()) * gearbox.output_turn  # at the nodes only
        steps = abs(velocity[1:, 0] - velocity[:-1, -1]) > JUMP * abs(velocity).max()
        self.jump_time = next(iter(panels.starts[1:][steps & is_on[1:]].tolist()), None)
        self.starts_at_speed = bool(is_on[0] and abs(velocity[0, 0]) > JUMP * abs(velocity).max())

        ways = _ways(heading)
        jams = times[~np.isfinite(np.select([ways > 0, ways < 0], [forward, backward], effort))]
        self.jam_time = next(iter(jams.tolist()), None)

        efforts = np.array([effort, forward, backward])
        *motion, torques = self._at_shaft(
            velocity, acceleration, np.where(np.isfinite(efforts), efforts, effort)
        )
        names = ("speed", "acceleration", "at_rest", *WAYS, "way")
        trace = Trace(panels._replace(values=np.stack([*motion, *torques, ways], axis=2)), names, {})
        way, ahead, back = map(variable, ("way", *WAYS))
        torque = select(less(0, way), ahead, select(less(way, 0), back, variable("at_rest")))
        cuts = trace.split(less(0, way) + less(0, torque))[0]
        middles = cuts.points(np.array([0.5]))
        self._ways = np.sign(trace.values(way, cuts.panel, middles))[:, 0]
        self._is_on = is_on[cuts.panel]
        flow = self._ways * trace.values(torque, cuts.panel, middles)[:, 0]
        *motion, at_rest, forward, backward = (
            trace.values(variable(name), cuts.panel, cuts.points(NODE_SHARES)) for name in names[:-1]
        )
        load = np.select([self._ways[:, None] > 0, self._ways[:, None] < 0], [forward, backward], at_rest)
        starts, widths = panels.starts[cuts.panel], panels.widths[cuts.panel]
        self.pieces = Panels(
            starts + widths * cuts.low,
            widths * (cuts.high - cuts.low),
            np.stack([*motion, load * self._loss_factor(flow)[:, None]], axis=2),
        )

    def _without_rotor(self, inertia: float) -> float:
        return max(inertia - self.gearbox.reflected_inertia, 0.0) / self.gearbox.output_turn**2

    def _at_shaft(self, velocity: Array, acceleration: Array, effort: Array) -> tuple[Array, Array, Array]:
        """The joint's effort also speeds up the rotor, and that part does not pass the gears."""
        turn = self.gearbox.output_turn
        return (
            turn * velocity,
            turn * acceleration,
            (effort - self.gearbox.reflected_inertia * acceleration) / turn,
        )

    def _loss_factor(self, flow: Array) -> Array:
        return self.gearbox.efficiency ** -np.sign(flow)

    def starts(self) -> list[Start]:
        speed = self.pieces.values[:, 0, 0]
        is_new = (self._ways != 0) & (self._ways != np.r_[0.0, self._ways[:-1]])
        chosen = is_new & self._is_on & (abs(speed) <= FROM_REST * self.top_speed)
        columns = self.pieces.starts, self._ways, self.pieces.widths
        return [Start(*row) for row in np.column_stack(columns)[chosen].tolist()]

    def add_instants(self, starts: Sequence[Start], accelerations: Array, efforts: Array) -> None:
        """Add the joint's efforts at break-away, as pieces that take no time. `starts` is then void."""
        speed, acceleration, torque = self._at_shaft(np.zeros(len(starts)), accelerations, efforts)
        load = torque * self._loss_factor(torque * [start.way for start in starts])
        rows = np.column_stack([speed, acceleration, load])[:, None].repeat(NODES, axis=1)
        times, (old_times, widths, values) = [start.time for start in starts], self.pieces
        places = np.searchsorted(old_times, times)
        self.pieces = Panels(
            np.insert(old_times, places, times),
            np.insert(widths, places, 0.0),
            np.insert(values, places, rows, 0),
        )


def _ways(speeds: Array) -> Array:
    """The speeds where they change sign within a panel, and else that sign, which round-off cannot blur."""
    rest = AT_REST * abs(speeds).max()
    ahead, back = (speeds > rest).any(axis=1, keepdims=True), (speeds < -rest).any(axis=1, keepdims=True)
    return np.where(ahead & back, speeds, 1.0 * ahead - back)
