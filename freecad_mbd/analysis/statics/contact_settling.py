"""Equilibria on contacts: parts follow the drives in short steps, and creep where nothing holds them."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import compress

import numpy as np

from ...engine.contact_statics import NEAR, ContactStatics, Rest
from ...engine.failures import Failure
from ...errors import quoted
from ...results.event_log import RunLog
from ...spatial import Array
from .contact_loads import LoadReader, RestingLoads
from .contact_step import (
    LEAST_STIFFNESS,
    MARGIN,
    ContactStepper,
    Rejection,
    Setback,
    free_mixes,
    holding_sites,
)
from .giving_way import Collapse
from .pose_chart import Chart
from .trust_region import FAR, MOST_STEPS, PATIENCE, TRUST_RADIUS, Equilibrium

# Sizes of moves, rad: one of the drives that is not shortened further, and one off an unstable equilibrium.
SHORTEST_MOVE, NUDGE = 1e-3, 1e-3
RUNAWAY = 1e3  # times the mechanism's size
GROWTH, LEAST_SHARE = 3.0, 0.15  # of a step that has succeeded, and of one that has not
MOST_UNBOUNDED, MOST_REJECTIONS, MOST_CORRECTIONS, MOST_NUDGES = 12, 40, 8, 4
LENIENCE = 3.0  # for each correction, since every search finds slightly other points on a thread
NO_SLIP = 1e-9  # as a share of the mechanism's size
UNSTABLE = 10 * LEAST_STIFFNESS  # a stiffness that is more negative, as a share of the typical work
# The least damping of a creep, and what each further rejection in a row multiplies its rise by.
LEAST_DAMPING, ESCALATION = 1e-9, 3.0


class ContactSettling:
    """Goes from the last `rest` to the present time, and to where the held freedoms are now."""

    def __init__(
        self, statics: ContactStatics, log: RunLog, furthest: float, tick: Callable[[], None]
    ) -> None:
        """`tick` is called before each step, and may cancel."""
        self._tick = tick
        self._furthest = min(furthest, RUNAWAY)
        self._statics, self._log, self._stepper = statics, log, ContactStepper(statics)
        self._radius, self._imbalance, self._unbounded = TRUST_RADIUS, 0.0, 0
        self.rest = statics.begin(self._reach)
        self._numbered: Rest | None = self.rest  # the one whose points the kernels have

    @property
    def _reach(self) -> float:
        return 2 * self._radius * self._statics.system.length

    def run(self, keeps_unstable: bool = False) -> Equilibrium:
        """With `keeps_unstable`, an unstable equilibrium that it starts in is kept."""
        statics, first = self._statics, self.rest
        time, ahead = statics.time, statics.position - first.position
        distances = {k: float(ahead[k]) for k in range(statics.count) if statics.system.is_held(k)}
        size = statics.size(np.where([k in distances for k in range(statics.count)], ahead, 0))
        size = max(size, TRUST_RADIUS * (time != first.time))
        self._radius, self._unbounded, done, share = TRUST_RADIUS, 0, 0.0, 1.0
        statics.restore(first.pose)
        statics.is_sliding[:] = False
        for _ in range(MOST_STEPS):
            share = min(share, 1 - done)
            moves = {k: share * distance for k, distance in distances.items()}
            later = time if share == 1 - done else first.time + (done + share) * (time - first.time)
            try:
                self._step(later, moves, 0.0, keeps_slips=not size)
            except Rejection as rejection:
                if share * size > (NEAR if rejection.setback is Setback.LANDS else SHORTEST_MOVE):
                    share *= max(rejection.share, LEAST_SHARE * (rejection.setback is not Setback.LANDS))
                    continue
                share *= self._creep(later, moves)
                keeps_unstable = False
            if share == 1 - done:
                self._finish(keeps_unstable)
                statics.is_sliding = (
                    np.linalg.norm(statics.site_slips, axis=1) > NO_SLIP * statics.system.length
                )
                return Equilibrium(self._imbalance, rest=self.rest)
            done, share = done + share, GROWTH * share
        raise self._unsettled()

    def _step(self, time: float, moves: dict[int, float], damping: float, keeps_slips: bool = False) -> float:
        """Returns the size of the free motion. A Rejection leaves `rest` as it was."""
        statics = self._statics
        self._tick()
        if self._numbered is not self.rest:
            self.rest = statics.resume(self.rest, self._reach)
        self._numbered, statics.site_slips = None, self.rest.slips * keeps_slips
        try:
            self._last = self._stepper.take(self.rest, time, moves, damping, self._radius)
        except Rejection as rejection:
            if rejection.setback in (Setback.DIVERGES, Setback.UNBOUNDED):
                self._stepper.forget_stiffness()
            self._unbounded += rejection.setback is Setback.UNBOUNDED
            if self._unbounded > MOST_UNBOUNDED:
                raise self._blocked() from None
            raise
        self.rest = self._numbered = statics.rest()
        self._imbalance = self._last.imbalance
        return float(abs(self._last.travel).max(initial=0.0))

    def _creep(self, time: float, moves: dict[int, float]) -> float:
        """Go downhill until the loads balance. Returns the share of the drives' move that was made."""
        statics, collapse = self._statics, Collapse(self._statics, self.rest)
        damping, share, rejections, has_begun = 1 / TRUST_RADIUS, 1.0, 0, False
        gone = 0.0
        for count in range(MOST_STEPS):
            before = self.rest if self._numbered is self.rest else statics.resume(self.rest, self._reach)
            self.rest = self._numbered = before
            later = time if share == 1 else before.time + share * (time - before.time)
            try:
                size = (
                    self._step(before.time, {}, damping)
                    if has_begun
                    else self._step(later, {k: share * move for k, move in moves.items()}, damping)
                )
            except Rejection as rejection:
                if (
                    rejection.setback is Setback.UNBOUNDED and gone > FAR
                ):  # round-off has grown with the steps
                    raise collapse.runaway() from None
                # A stiffness may outweigh the damping by far, so that the share asked for changes little.
                haste = ESCALATION ** min(max(rejections - 2 * (rejection.setback is Setback.LANDS), 0), 4)
                damping, rejections = damping * haste / rejection.share, rejections + 1
                share *= 0.5 if not has_begun and any(moves.values()) and rejections > 3 else 1.0
                if rejections > MOST_REJECTIONS:
                    raise rejection.cause or self._unsettled() from None
                continue
            collapse.follow(before, self._last)
            gone = collapse.distance()
            if gone > self._furthest or (gone > FAR and count > PATIENCE):
                raise collapse.runaway()
            has_begun, rejections = True, 0
            damping = max(damping * max(size / (MARGIN * self._radius), 0.01), LEAST_DAMPING)
            self._stepper.forget_stiffness()
            if size > 0.5 * self._radius:
                self._radius, damping = 2 * self._radius, damping / 2
                continue
            self._radius = TRUST_RADIUS
            try:
                self._step(self.rest.time, {}, 0.0)
            except Rejection:
                continue
            if warning := collapse.warning():
                self._log.warn(warning)
            return share
        raise self._unsettled()

    def _finish(self, keeps_unstable: bool) -> None:
        """Balance the points as they are found at the end of the last step, and leave an unstable rest."""
        statics = self._statics
        for nudges in range(MOST_NUDGES + 1):
            for corrections in range(MOST_CORRECTIONS):
                gaps = statics.gaps(statics.points)[~statics.is_compliant | (statics.forces[:, 0] == 0)]
                if (
                    not statics.has_changeable_points
                    and gaps.min(initial=0) > -NO_SLIP * statics.system.length
                ):
                    break
                try:
                    if (
                        self._step(self.rest.time, {}, 0.0, keeps_slips=True)
                        < NO_SLIP * LENIENCE**corrections
                    ):
                        break
                except Rejection:
                    self._creep(self.rest.time, {})
            else:
                raise self._unsettled()
            if keeps_unstable or nudges == MOST_NUDGES or (escape := self._escape()) is None:
                return
            if statics.step((-1) ** nudges * NUDGE * escape) is None:
                return
            statics.record()
            statics.renew(statics.present_points(), self._reach)
            self.rest = self._numbered = statics.rest()
            self._stepper.forget_stiffness()
            self._creep(self.rest.time, {})

    def _escape(self) -> Array | None:
        """The motion with the most negative stiffness among those that the sites allow, if there is one."""
        statics, chart = self._statics, Chart(self._statics)
        with chart.held():
            chart.force()
            rows = statics.rows(statics.points, chart.motions)
            chart.restrict(free_mixes(statics, rows, holding_sites(statics, True)))
            if not chart.count:
                return None
            stiffness = chart.stiffness(chart.force())
        least = UNSTABLE * statics.usual_work + LEAST_STIFFNESS * abs(stiffness).max()
        if np.linalg.eigvals(stiffness).real.min() >= -least:
            return None
        escape = chart.motions @ np.linalg.eigh(stiffness + stiffness.T)[1][:, 0]
        return escape * math.copysign(1 / statics.size(escape), max(escape, key=abs))

    def loads(self, driven: list[int]) -> RestingLoads:
        """At the present `rest`, with the efforts of these freedoms each way."""
        return LoadReader(self._statics, self._stepper, self.rest).read(driven)

    def _blocked(self) -> Failure:
        statics = self._statics
        blocking = statics.is_near & statics.is_unilateral
        sites = compress(statics.system.sites, blocking if blocking.any() else statics.is_near)
        names = dict.fromkeys(site.name for site in sites)
        return Failure(
            f"At {statics.time:.6g} s no finite force lets the drives go on: {quoted(names)} blocks them, or "
            "friction jams. Shorten the travel, or let a part give way."
        )

    def _unsettled(self) -> Failure:
        return Failure(
            f"No equilibrium was found at {self._statics.time:.6g} s: the parts do not settle on their "
            "contacts. Draw them nearer to where they rest, or let a dynamic run come to rest."
        )
