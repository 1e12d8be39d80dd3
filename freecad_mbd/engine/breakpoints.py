"""The times at which a run must stop and start again, because a law or a switch changes there."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property

from ..errors import InputError
from ..model.joints import Joint
from ..model.laws import Polynomials
from ..model.laws.discontinuities import find_discontinuities
from .failures import Failure
from .system import System

SMOOTH = {"constant", "variable", "add", "subtract", "multiply", "divide", "sin", "cos", "exp", "power"}
INSET = 2e-14  # as a share of the run: laws are read this far inside a span, beyond a breakpoint's round-off


def law_endings(system: System, end: float) -> list[tuple[int, float, str]]:
    """The freedom, the time and the reason, for each drive whose law is not known up to `end`."""
    return [
        (drive.freedom, law.times[-1], law.ending)
        for drive in system.drives
        if isinstance(joint := drive.element, Joint)
        for freedom, own in joint.drives.items()
        if drive.link.freedoms[freedom] == drive.freedom
        and isinstance(law := own.position, Polynomials)
        and law.times[-1] < end
    ]


class Breakpoints:
    """They divide a run into spans, within each of which every law of time is smooth."""

    def __init__(self, system: System, end: float, switch_times: Iterable[float]) -> None:
        self._system = system
        self._inset = INSET * end
        self.longest_step = math.inf
        self._velocity_jumps: list[float] = []
        times = [time for time in switch_times if 0 < time < end]
        self._endings = law_endings(system, end - 4 * self._inset)
        times += [time for _, time, _ in self._endings]
        known = {}
        for element, law in system.laws:
            try:
                found = known[law] = find_discontinuities(law, end)
            except InputError as error:
                raise element.error(f"its law {error}") from None
            times += found.breakpoints()
            self.longest_step = min(self.longest_step, found.time_scale)
        for drive in system.drives:
            if known[drive.law].is_smooth:
                continue
            for time, size in known[drive.law].jumps():
                if time > 0 and math.isfinite(size):
                    raise drive.element.error(
                        f"its drive jumps at {time:.6g} s, which no part can do. Use a move or a smoothstep."
                    )
                if time > 0:
                    raise drive.element.error(f"its drive has no finite value at {time:.6g} s. Mend its law.")
            velocity = find_discontinuities(drive.law.derivative(), end)
            self._velocity_jumps += [time for time, _ in velocity.jumps() if time > 0]
        self._times: list[float] = []
        for time in sorted(times):
            if self._times and time - self._times[-1] < 4 * self._inset:
                self._times.pop()
            if 4 * self._inset < time < end - 4 * self._inset:
                self._times.append(time)
        self._end = end

    def enter_span(self) -> None:
        """Let the kernels run from the present time to the next breakpoint."""
        w, index = self._system.w, bisect_right(self._times, self._system.w.time)
        for freedom, time, ending in self._endings:
            if w.time >= time - 4 * self._inset and w.drive_program[freedom] >= 0:
                raise Failure(ending)
        w.max_step = self.longest_step
        start = self._times[index - 1] if index else 0.0
        w.next_breakpoint = self._times[index] if index < len(self._times) else math.inf
        # A step may pass the end to straddle a singular position; that matters only to a piecewise law.
        w.law_start = start + self._inset if index or self._has_pieces else -math.inf
        w.law_stop = min(w.next_breakpoint, self._end if self._has_pieces else math.inf) - self._inset

    def nearby(self, time: float) -> float:
        """The time, or a breakpoint ahead that only round-off sets apart from it, which leaves no sliver."""
        index = bisect_right(self._times, max(time - self._inset, self._system.w.time))
        return next((near for near in self._times[index : index + 1] if near <= time + self._inset), time)

    @cached_property
    def _has_pieces(self) -> bool:
        return any(node.operation not in SMOOTH for _, law in self._system.laws for node in law.nodes())

    def has_velocity_jump(self) -> bool:
        """Whether the velocity of some drive jumps now."""
        return any(abs(time - self._system.time) <= 8 * self._inset for time in self._velocity_jumps)
