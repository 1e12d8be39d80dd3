"""The fields of a run whose inputs are set from outside, one period at a time."""

from typing import Annotated

from ..array_types import Floats, Ints
from .array_shapes import Size

INPUTS, PERIOD_ENTRIES = Size("inputs"), Size("period_entries")


class Periods:
    """See periods.py."""

    input_count: int
    input_register: Annotated[Ints, INPUTS]  # which holds its value in place of a law's result
    request: Annotated[Floats, INPUTS + 1]  # the period's length, and then the inputs
    period_end: float
    period_round_off: float  # by which that exceeds the sum of the periods
    sample_spacing: float
    sample_time: float  # a period that starts later than this is sampled
    sample_is_due: int  # 1 until the period's sample has been taken, or is on the tape

    takes_short_steps: int  # 0 if a row depends on more of the past than the tape holds
    short_step: float  # to try next
    short_step_ratio: float  # of a step of DOP853 to a short one that is as accurate
    is_short: int  # 1 while a short step is the accepted one
    peak_load: float  # the greatest `start_load` of a short step
    unfollowed_turn: float  # the most that a body has turned since its quaternion was last noted, rad

    short_tape: Annotated[Floats, PERIOD_ENTRIES]
    short_tape_end: int  # the entries in use
    short_tape_limit: int  # beyond which another record would not fit
    short_tape_place: int  # of the next record to replay
