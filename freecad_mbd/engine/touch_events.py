"""Events from the changes in the modes of touches, without the flicker of a pile."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator

from ..kernels.workspace.solid_run_fields import APART, STUCK
from ..model import SolidContact
from ..results.event_log import Event, EventKind, RunLog
from ..spatial import Array
from .touches import Touches

MOST_PAIR_EVENTS = 200  # of all the pairs that a run finds, before only the main ones are listed


class TouchEvents:
    def __init__(self, touches: Touches) -> None:
        self._touches = touches
        self._modes: dict[int, int] = {}
        self._hardest: dict[int, float] = {}  # the impulse so far, by touch that has an event
        self._count = 0  # of the events of the pairs that were found

    def of(self, changes: Array, is_start: bool = False) -> list[Event]:
        """At the start only hits count."""
        events, contacts = [], self._touches.contacts if len(changes) else []
        named, hardest = len(self._touches.named_columns), self._hardest
        for time, number, code, impulse in changes.tolist():
            touch, mode = int(number), int(code)
            if self._count > MOST_PAIR_EVENTS and touch >= named and impulse <= hardest.get(touch, -1.0):
                continue  # `thin_out` would drop it
            old, self._modes[touch] = self._modes.get(touch, APART), mode
            own = list(_events(time, contacts[touch], mode if is_start else old, mode, impulse))
            if own and touch >= named:
                hardest[touch], self._count = max(hardest.get(touch, 0.0), impulse), self._count + len(own)
            events += own
        return events


def _events(time: float, contact: SolidContact, old: int, mode: int, impulse: float) -> Iterator[Event]:
    if impulse > 0:
        yield Event(time, contact.name, EventKind.HITS, impulse=impulse)
    if old == mode:
        return
    if mode == APART:
        yield Event(time, contact.name, EventKind.LIFTS_OFF)
    elif old == APART:
        if not impulse > 0:
            yield Event(time, contact.name, EventKind.TOUCHES)
    elif contact.friction and contact.friction.static:
        yield Event(time, contact.name, EventKind.STICKS if mode == STUCK else EventKind.BREAKS_AWAY)


def thin_out(log: RunLog, found: Collection[str]) -> RunLog:
    """Where the pairs that were found have too many events, each keeps its first and its hardest hit."""
    by_pair: dict[str, list[Event]] = defaultdict(list)
    for event in log.events:
        if event.name in found:
            by_pair[event.name].append(event)
    if sum(map(len, by_pair.values())) <= MOST_PAIR_EVENTS:
        return log
    kept = {event for own in by_pair.values() for event in (own[0], max(own, key=lambda e: e.impulse))}
    note = (
        "The solids have many events, so only each pair's first and its hardest hit are listed. "
        "Give a pair a contact of its own to list all of its events."
    )
    return RunLog([e for e in log.events if e.name not in by_pair or e in kept], [*log.warnings, note])
