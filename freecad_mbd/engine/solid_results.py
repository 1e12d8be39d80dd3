"""Adding to a Result what a run found of its solids: the pairs' channels, their points and statistics."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from ..kernels import codes
from ..kernels.output.columns import CONTACT_IMPULSE, CONTACT_POINT
from ..model.crowds import listed_contacts
from ..results.channel_names import Channels, Quantities
from ..results.event_log import EventKind
from ..results.result import Result
from ..results.solid_contacts import SolidResults
from ..results.summary import Deferrable, Statistics, sample_figures
from ..results.trajectory import Trajectory
from ..spatial import Array, Indices, Mask
from .layout.channel_columns import CONTACT
from .shared_loads import shared_channels
from .solid_gaps import GapMeter
from .touches import Touches
from .untouched_contacts import UntouchedContacts

POINT = range(CONTACT_POINT, CONTACT_POINT + 3)
FROM_SAMPLES = (codes.CONTACT_GAP, CONTACT_IMPULSE, *POINT)  # which the steps do not know while it is open
QUANTITIES = Quantities(CONTACT)


def _write_touches(table: Array, touches: Touches, firsts: Indices, length: float) -> Mask:
    """A gap or a point that is not known is NaN. Returns which touches have any such."""
    touches.write_columns(table, firsts)
    table[:, firsts + CONTACT_IMPULSE] = np.maximum.accumulate(table[:, firsts + CONTACT_IMPULSE])
    is_open = table[:, firsts + codes.CONTACT_GAP] == length
    samples, which = np.nonzero(is_open)
    table[samples, firsts[which] + codes.CONTACT_GAP] = np.nan
    is_idle = table[samples, firsts[which]] == 0
    table[samples[is_idle, None], firsts[which[is_idle], None] + POINT] = np.nan
    return is_open.any(axis=0)


def add_solid_results(result: Result, touches: Touches, length: float) -> Callable[[], dict[str, Deferrable]]:
    """Returns what works out the statistics that the kernels' own rows do not give."""
    count, width = len(result.time), result.table.shape[1]
    named, added = touches.named_columns, codes.CONTACT_COLUMNS * len(touches.found)
    firsts = [*named, *range(width, width + added, codes.CONTACT_COLUMNS)]
    if added:
        own, result.table = result.table, np.zeros((count, width + added))
        result.table[:, :width] = own
        del own
    is_open = _write_touches(result.table, touches, np.array(firsts, int), length)
    channels = result.channel_index = Channels(
        dict(result.channel_index.columns), result.channel_index.aliases
    )
    result.solids = SolidResults(tuple(touches.found), tuple(touches.names), touches.sampled_points(count))
    assert result.model is not None
    columns = {name: body.column for name, body in result.bodies.items()}
    meter = GapMeter(result.model, result.table, columns, len(firsts))
    for touch, (name, contact, first) in enumerate(zip(touches.names, touches.contacts, firsts, strict=True)):
        if touch >= len(named):
            channels.add(name, [(first, QUANTITIES)])
        for part in (codes.CONTACT_GAP, *POINT) if is_open[touch] else ():
            result.solids.gap_sources[first + part] = partial(meter.measure, contact, first, part)
    if listed := listed_contacts(result.model):
        met = set(touches.names)
        apart = {name: pair for pair, name in listed.items() if name not in met}
        result.solids.untouched = UntouchedContacts(result.model, result.table, columns, apart)
    if len(result.solids.points):
        result.undetermined = list(dict.fromkeys(result.undetermined + shared_channels(result, length)))
    # A copy that holds no summary, so that nothing refers back to the result.
    run = Trajectory(**{name: getattr(result, name) for name in Trajectory.__dataclass_fields__})
    return partial(_statistics, run, len(named), *touches.statistics())


def _of_steps(run: Trajectory, channel: str, entries: Array, covered: float) -> list[float]:
    """A pair's loads are zero for the time that its steps do not cover."""
    depth, low_time, high, high_time, integral, square = entries
    low, low_at, top, top_at, *_ = sampled = sample_figures(run.time, run[channel])
    duration = max(run.time[-1] - run.time[0], covered)
    if not duration:  # the run failed before its second sample
        return sampled
    if covered < (1 - 1e-9) * duration:
        low, top = min(low, 0.0), max(top, 0.0)
    lowest = (-depth, low_time) if -depth <= low else (low, low_at)
    highest = (high, high_time) if high >= top else (top, top_at)
    return [*lowest, *highest, integral / duration, np.sqrt(square / duration)]


def _statistics(run: Trajectory, named: int, entries: Array, covered: Array) -> dict[str, Deferrable]:
    """Those of gaps and points are deferred, since the solids must be measured wherever they are apart."""
    found: dict[str, Deferrable] = {}
    open_channels = set(run.undetermined)
    hits = {event.name: event.time for event in reversed(run.events) if event.what == EventKind.HITS}

    def described(channel: str, unit: str, values: list[float]) -> Statistics:
        return Statistics(*map(float, values), unit, channel not in open_channels)  # type: ignore[arg-type,call-arg]

    def sampled(channel: str, unit: str, hit: float | None) -> Statistics:
        values = sample_figures(run.time, run[channel])
        if hit is not None and values[0] > 0:  # between two samples
            values[:2] = 0.0, hit
        return described(channel, unit, values)

    for touch, name in enumerate(run.solids.names):
        for part, (quantity, unit) in enumerate(CONTACT):
            channel = f"{name}.{quantity}"
            if part in FROM_SAMPLES:
                hit = hits.get(name) if part == codes.CONTACT_GAP else None
                found[channel] = partial(sampled, channel, unit, hit)
            elif touch >= named:
                values = _of_steps(run, channel, entries[touch, part], covered[touch])
                found[channel] = described(channel, unit, values)
    return found
