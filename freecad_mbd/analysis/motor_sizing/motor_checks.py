"""A run's MotorChecks, from the panels of its drives."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...engine.statistics import Panels
from ...engine.system import System
from ...model import MotorRating
from ...model.notices import WarningKind, kind_of
from ...results.event_log import EventKind
from ...results.motor_check import MotorCheck
from ...results.result import Result
from ...spatial import Array
from .break_away import Sampler, add_break_aways
from .duty_cycle import QUANTITIES, DriveTrain, DutyCycle, drive_trains
from .motor_margins import Margins, MotorDuty
from .ratio_search import RatioSearch, scanned_ratios

MOST_PIECES = 300  # of a duty that is kept for its chart
CURVE_POINTS, MARGIN_POINTS = 201, 61
CHART_REACH = 3.0  # the chart of margins goes this factor beyond the ratios of interest


def check_motors(
    result: Result, system: System, panels: Panels, sample: Sampler, report: Callable[[], None]
) -> dict[str, MotorCheck]:
    """The last columns of `panels` are those of the system's drive trains."""
    trains, is_static = drive_trains(system), result.analysis == "static"
    blocks = np.split(panels.values[:, :, -len(trains) * len(QUANTITIES) :], len(trains), axis=2)
    duties = [
        (train, DutyCycle(train, panels._replace(values=block), is_static))
        for train, block in zip(trains, blocks, strict=True)
    ]
    jams = {} if is_static else add_break_aways(system.model, duties, sample, report)
    has_impacts = any(event.impulse or event.what == EventKind.JAMS for event in result.events) or any(
        kind_of(warning) is WarningKind.SPEED_JUMP for warning in result.warnings
    )
    checks = {}
    for train, duty in duties:
        name, effort = train.driven.name, system.channel_of(train.columns["forward"])
        check = _check(train, duty, jams.get(name, duty.jam_time))
        checks[name] = replace(
            check,
            determined=effort not in result.undetermined,
            is_static=is_static,
            has_impacts=has_impacts,
            starts_at_speed=duty.starts_at_speed,
            run_time=float(result.time[-1]),
            cycle_time=None if train.moves is None else train.moves.duration,
            is_periodic=bool(train.moves and train.moves.periodic),
        )
    return checks


def _check(train: DriveTrain, cycle: DutyCycle, jam_time: float | None) -> MotorCheck:
    duty, ratio, rotor = MotorDuty(cycle), train.gearbox.ratio, train.gearbox.rotor_inertia
    ratios, size = scanned_ratios(ratio), abs(duty.torque)
    power = duty.torque * duty.speed
    peak, peak_time = duty.greatest(size, ratio)
    scan = np.array([-duty.on_grid(size, n).max() for n in ratios])
    is_bounded = cycle.jump_time is None and jam_time is None
    check = MotorCheck(
        name=train.driven.name,
        ratio=ratio,
        peak_torque=peak if is_bounded else math.inf,
        rms_torque=duty.rms_torque(ratio),
        peak_speed=ratio * duty.shaft_top_speed,
        mean_speed=ratio * duty.shaft_mean_speed,
        peak_power=max(duty.greatest(power, ratio)[0], 0.0),
        braking_power=max(duty.greatest(-power, ratio)[0], 0.0),
        inertia_ratio=cycle.load_inertia / (rotor * ratio**2)
        if rotor and cycle.load_inertia is not None
        else None,
        least_torque_ratio=RatioSearch(lambda n: -duty.peak_torque(n), ratios, scan).best
        if is_bounded
        else None,
        jump_time=cycle.jump_time,
        jam_time=jam_time,
        duty=_thinned(duty, ratio, peak_time),
    )
    return _with_margins(check, duty, train.motor) if train.motor else check


def _with_margins(check: MotorCheck, duty: MotorDuty, motor: MotorRating) -> MotorCheck:
    margins, ratio = Margins(duty, motor), check.ratio
    fastest = margins.speed(1.0)  # the ratio at which the duty reaches the top speed
    ratios = scanned_ratios(ratio, fastest)
    for dips, speed in (
        (margins.peak_dips, duty.shaft_top_speed),
        (margins.continuous_dips, duty.shaft_mean_speed),
    ):
        if speed:  # the ratios that keep the motor in a dip may lie between those of the scan
            ratios = np.union1d(ratios, (dips / speed).clip(ratios[0], ratios[-1]))
    is_bounded = math.isfinite(check.peak_torque)
    peak, rough_peak = (margins.peak, margins.rough_peak) if is_bounded else (lambda ratio: 0.0,) * 2

    def scanned(ratios: Array) -> Array:
        return np.array([(rough_peak(n), margins.continuous(n), margins.speed(n)) for n in ratios.tolist()])

    def least(n: float) -> float:
        return min(peak(n), margins.continuous(n), margins.speed(n))

    scans = scanned(ratios)
    search = RatioSearch(least, ratios, scans.min(axis=1))
    best = search.best if is_bounded else None
    # A limit may allow two ranges, as a falling curve does: one before its knee, and one past the top speed.
    peak_ratios = RatioSearch(peak, ratios, scans[:, 0]).allowed(search.best_scanned)
    continuous_ratios = RatioSearch(margins.continuous, ratios, scans[:, 1]).allowed(search.best_scanned)
    marks = [n for n in (ratio, best, fastest, *(peak_ratios or ())[:1]) if n and ratios[0] < n < ratios[-1]]
    shown = np.geomspace(min(marks) / CHART_REACH, max(marks) * CHART_REACH, MARGIN_POINTS)
    speeds = np.linspace(0.0, motor.speed_limit, CURVE_POINTS)
    speeds = np.union1d(speeds, np.r_[margins.peak_dips, margins.continuous_dips])
    worst_time = margins.peak_usage(ratio)[1]
    return replace(
        check,
        peak_margin=peak(ratio),
        continuous_margin=margins.continuous(ratio),
        speed_margin=margins.speed(ratio),
        worst_time=worst_time,
        peak_ratios=peak_ratios,
        continuous_ratios=continuous_ratios,
        speed_ratios=(0.0, fastest),
        best_ratio=best,
        duty=_thinned(duty, ratio, worst_time),
        curves=np.column_stack(
            [speeds, margins.peak_curve(velocity=speeds), margins.continuous_curve(velocity=speeds)]
        ),
        margins_by_ratio=np.column_stack([shown, scanned(shown)]),
    )


def _thinned(duty: MotorDuty, ratio: float, worst_time: float) -> Array:
    """Rows of time, speed and torque. Of a long run some pieces, with a row of nan for those left out."""
    rows = np.stack([duty.times, duty.on_grid(duty.speed, ratio), duty.on_grid(duty.torque, ratio)], axis=2)
    if len(rows) <= MOST_PIECES:
        return rows.reshape(-1, 3)
    # Seeded chance, since even steps may fall in with the period of the motion.
    kept = np.random.default_rng(0).permutation(len(rows)) < MOST_PIECES
    kept |= (duty.times[:, 0] <= worst_time) & (worst_time <= duty.times[:, -1])
    return np.concatenate([rows[kept], np.full((kept.sum(), 1, 3), math.nan)], axis=1).reshape(-1, 3)
