"""The short steps of kernels/periods.py, kept until their samples and statistics are wanted."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from ..kernels import codes, dispatch
from ..kernels.periods import HEAD, IS_SAMPLED, MOST_SHORT_STEPS, START, short_record_size, tape_head_size
from ..spatial import Array
from .failures import failure_for
from .integration import Integrator
from .state import State

RECORDS = 64 * MOST_SHORT_STEPS  # that the kernels hold
MOST_ENTRIES = 32_000_000  # that wait for their replay: 256 MB


class Stretch(NamedTuple):
    """Steps that follow each other in the same modes, and between two breakpoints."""

    entries: Array
    sample_times: Array
    law_span: tuple[float, float]


class ShortTape:
    def __init__(self, state: State) -> None:
        self._state, self._system = state, state.system
        self._stretches: list[Stretch] = []
        self._entry_count = self.sample_count = 0
        self.samples: list[tuple[Array, Array]] = []  # the times and rows of each replay
        self.inputs: list[tuple[Array, Array]] = []  # the times and inputs of each stretch's samples

    def allocate(self) -> None:
        """For the present number of inputs. Nothing may be waiting for its replay."""
        w = self._system.w
        w.short_tape_limit = tape_head_size(w) + (RECORDS - 1) * short_record_size(w)
        self._system.install({"short_tape": w.short_tape_limit + short_record_size(w)})

    def drain(self) -> bool:
        """Take the kernels' records, before the modes change. False if there are none."""
        w = self._system.w
        if not w.short_tape_end:
            return False
        entries = np.array(w.short_tape[: w.short_tape_end])
        records = entries[tape_head_size(w) :].reshape(-1, short_record_size(w))
        is_sampled = records[:, IS_SAMPLED] != 0
        times = records[is_sampled, START]
        self.inputs.append((times, records[is_sampled, HEAD : HEAD + w.input_count]))
        self._stretches.append(Stretch(entries, times, (w.law_start, w.law_stop)))
        w.short_tape_end = 0
        self._entry_count += len(entries)
        self.sample_count += len(times)
        if self._entry_count > MOST_ENTRIES:
            self.replay()
        return True

    def replay(self) -> None:
        """Add all steps so far to `samples` and to the statistics. A twin takes them, so the state stays."""
        self.drain()
        if not self._stretches:
            return
        twin = self._state.copy().system
        times = np.concatenate([stretch.sample_times for stretch in self._stretches])
        integrator, replay = Integrator(twin, times), partial(twin.run, dispatch.REPLAY_PERIODS)
        for entries, _, (twin.w.law_start, twin.w.law_stop) in self._stretches:
            twin.install({"short_tape": entries, "short_tape_end": len(entries), "short_tape_place": 0})
            while (outcome := integrator.advance(replay)) == codes.PAUSED:
                pass
            if outcome != codes.DONE:
                raise failure_for(twin, outcome)
        w = self._system.w
        w.statistics[:] = w.sampled_statistics[:] = twin.w.statistics
        self._system.mark_undetermined(twin.undetermined_columns())
        self.samples.append((times, integrator.samples))
        self._stretches, self._entry_count = [], 0
