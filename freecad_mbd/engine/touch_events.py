"""Events from the changes in the modes of touches, without the flicker of a pile."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection

from ..kernels.workspace.solid_run_fields import APART, SLIDING, STUCK
from ..results.event_log import Event, EventKind, RunLog
from ..spatial import Array
from .touches import Touches

MOST_PAIR_EVENTS = 200  # of all the pairs that a run finds, before only the main ones are listed


class TouchEvents:
    def __init__(self, touches: Touches) -> None:
        self._touches = touches
        self._modes: dict[int, int] = {}

    def of(self, changes: Array, is_start: bool = False) -> list[Event]:
        """At the start only hits count."""
        events, contacts = [], self._touches.contacts if len(changes) else []
        for time, number, code, impulse in changes.tolist():
            touch, mode = int(number), int(code)
            old, self._modes[touch], contact = self._modes.get(touch, APART), mode, contacts[touch]
            if impulse > 0:
                events.append(Event(time, contact.name, EventKind.HITS, impulse=impulse))
            if is_start or old == mode:
                continue
            if mode == APART:
                events.append(Event(time, contact.name, EventKind.LIFTS_OFF))
            elif old == APART:
                events += [] if impulse > 0 else [Event(time, contact.name, EventKind.TOUCHES)]
            elif contact.friction and contact.friction.static:
                kind = {STUCK: EventKind.STICKS, SLIDING: EventKind.BREAKS_AWAY}[mode]
                events.append(Event(time, contact.name, kind))
        return events


def thin_out(log: RunLog, found: Collection[str]) -> RunLog:
    """Where the pairs that were found have too many events, each keeps its first and its hardest hit."""
    by_pair: dict[str, list[Event]] = defaultdict(list)
    for event in log.events:
        if event.name in found:
            by_pair[event.name].append(event)
    total = sum(map(len, by_pair.values()))
    if total <= MOST_PAIR_EVENTS:
        return log
    kept = {event for own in by_pair.values() for event in (own[0], max(own, key=lambda e: e.impulse))}
    note = (
        f"Of {total:,} events between solids, only each pair's first and its hardest hit are listed. "
        "Give a pair a contact of its own to list all of its events."
    )
    return RunLog([e for e in log.events if e.name not in by_pair or e in kept], [*log.warnings, note])
