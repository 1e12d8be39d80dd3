"""The effort with which a drive overcomes static friction. It lasts no time, so no run holds it."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np

from ...engine.event_stepper import EventDrivenStepper
from ...engine.failures import Failure
from ...engine.state_recovery import sampled_state
from ...engine.stepper import StepperOptions
from ...model import Collision, Model
from ...model.contacts import Contact
from ...model.joints import Joint
from ...model.parameters import GROUND
from ...results.result import Result
from ...results.solid_contacts import contacts_of
from ...spatial import Array, Indices
from .duty_cycle import DriveTrain, DutyCycle, Start

# Starts are alike if their loads, speeds and accelerations agree to this share of the greatest of each unit.
ALIKE = 1e-7
STATE_UNITS = ("N", "N m", "m/s", "rad/s", "m/s^2", "rad/s^2")
# Shares of the piece that begins at a start. The first is soon enough for the loads to be those of the
# start, and each later one is tried if the motion is still too slow for friction to have a direction.
DELAYS = np.array([1e-7, 1e-5, 1e-3, 3e-2])
STILL_SLOW = 0.1  # of its speed in the middle of that piece: a joint that is slower has just set off too
MIDDLE = 0.5
SOLIDS_SET_OFF = 0.01  # as a share of the run: the least piece in which to look for that

Sampler = Callable[[Array], Result]  # solves the same run again, with samples at these times


def _gripping(*elements: Joint | Contact | Collision) -> list[str]:
    """Those whose static friction is above the kinetic."""
    return [e.name for e in elements if e.friction and e.friction.kinetic < e.friction.static]


def add_break_aways(
    model: Model, duties: list[tuple[DriveTrain, DutyCycle]], sample: Sampler, report: Callable[[], None]
) -> dict[str, float]:
    """Add them to the duties. Returns when static friction jams each drive that it does.

    `report` is called before each, and may cancel.
    """
    if not _gripping(*model.joints, *model.contacts, *model.collisions):
        return {}
    chosen = [duty.starts() for _, duty in duties]
    if model.has_solid_contact:
        end = float((duties[0][1].pieces.starts + duties[0][1].pieces.widths).max())
        chosen = [[_widened(start, end) for start in starts] for starts in chosen]
    times = [_times_after(start) for starts in chosen for start in starts]
    if not times:
        return {}
    times += [_times_to_compare(starts) for starts in chosen if starts]
    result, jams = sample(np.unique(np.concatenate(times))), dict[str, float]()
    for (train, duty), starts in zip(duties, chosen, strict=True):
        found = {}
        for start in _distinct(starts, result):
            report()
            try:
                found[start] = _outputs_against_static_friction(model, result, start)
            except Failure:
                jams.setdefault(train.driven.name, start.time)
        if found:
            columns = [train.columns["acceleration"], train.columns["effort"]]
            duty.add_instants(list(found), *np.array(list(found.values()))[:, columns].T)
    return jams


def _widened(start: Start, run: float) -> Start:
    """Solids count as stuck until they have slipped by a tolerance, which takes more than one step."""
    return start._replace(duration=max(start.duration, min(SOLIDS_SET_OFF * run, run - start.time)))


def _distinct(starts: list[Start], result: Result) -> list[Start]:
    """The first of each set of starts that are alike, as those of a repeated cycle are."""
    if len(starts) < 2:
        return starts
    rows = _rows_at(_times_to_compare(starts), result)
    marks = [np.array([[start.way] for start in starts])]
    # The frame's moment about the origin grows as a conveyor's load travels, and bears on no friction.
    channels = [at for name, at in result.channel_index.columns.items() if not name.startswith(f"{GROUND}.")]
    for unit in STATE_UNITS:
        columns = [column for column, its_unit in channels if its_unit == unit]
        values = np.nan_to_num(result.table[np.ix_(rows, columns)], posinf=0.0, neginf=0.0)
        marks.append(values / (abs(values).max(initial=0.0) or 1.0))
    left, table, kept = np.arange(len(starts)), np.hstack(marks), []
    while len(left):
        kept.append(starts[left[0]])
        left = left[abs(table[left] - table[left[0]]).max(axis=1) > ALIKE]
    return kept


def _times_to_compare(starts: list[Start]) -> Array:
    """Equally long after each, which the pieces of alike starts need not be."""
    return np.array([start.time for start in starts]) + MIDDLE * min(start.duration for start in starts)


def _rows_at(times: Array, result: Result) -> Indices:
    return np.searchsorted(result.time, times).clip(max=len(result.time) - 1)


def _times_after(start: Start) -> Array:
    return start.time + start.duration * np.append(DELAYS, MIDDLE)


def _outputs_against_static_friction(model: Model, result: Result, start: Start) -> Array:
    *rows, later = _rows_at(_times_after(start), result).tolist()
    slips = {name: _slip(result, name) for name in _gripping(*model.joints, *contacts_of(model, result))}
    starting = {name for name, slip in slips.items() if slip[rows[0]] < STILL_SLOW * slip[later]}
    stuck = [column for name in starting for column in _columns(result, name, "stuck")]
    rows += [later] * model.has_solid_contact
    row = next(
        (row for row in rows if not (result.table[row, stuck] > result.table[later, stuck]).any()), rows[-1]
    )

    def gripped(elements: Iterable[Joint | Contact]) -> list[Joint | Contact]:
        return [
            e.replace(friction=e.friction.replace(kinetic=e.friction.static))
            if e.friction and e.name in starting
            else e
            for e in elements
        ]

    changed = model.replace(joints=gripped(model.joints), contacts=gripped(contacts_of(model, result)))
    state = sampled_state(result, row, changed)
    EventDrivenStepper(state, StepperOptions(start.time + start.duration, model.tolerance)).advance(
        state.time
    )
    return np.array(state.outputs)


def _columns(result: Result, element: str, quantity: str) -> list[int]:
    """Those of a quantity of an element, for each of its freedoms."""
    stem = f"{element}.{quantity}."
    return [
        column for name, (column, _) in result.channel_index.columns.items() if f"{name}.".startswith(stem)
    ]


def _slip(result: Result, element: str) -> Array:
    """How fast a joint or a contact slips at each sample. A ball has no rates, so its bodies' spins tell."""
    if columns := _columns(result, element, "velocity") + _columns(result, element, "slip"):
        return abs(result.table[:, columns]).sum(axis=1)
    assert result.model
    first, second = (
        result.motion(body).angular_velocity if body in result.bodies else np.zeros((len(result.time), 3))
        for body in result.model.joint(element).bodies
    )
    return np.linalg.norm(second - first, axis=1)
