"""A motor's duty over its torque-speed curves, and its margins against the ratio."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullFormatter

from ..spatial import Array
from ..units.formatting import DisplayUnits
from .motor_check import CONTINUOUS, PEAK, SPEED, MotorCheck, motor_units
from .plots import literal, style_axes

if TYPE_CHECKING:
    from matplotlib.typing import ColorType

COLOURS = {PEAK: "C1", CONTINUOUS: "C2", SPEED: "C4"}
DUTY, SHORT = "C0", "C3"
IN_QUADRANT = 1e-6  # of the greatest speed or torque: a duty that goes less far into a quadrant is not in it
HIGHEST_MARGIN = 3.0  # that the chart shows, unless the best is higher


def motor_figure(checks: Sequence[MotorCheck], units: DisplayUnits, is_titled: bool = True) -> Figure:
    """A figure on white, with a row for each motor."""
    figure = Figure(figsize=(9, 4 * len(checks)), layout="constrained")
    for check, row in zip(checks, figure.subfigures(len(checks), squeeze=False)[:, 0], strict=True):
        draw_motor(check, row.subplots(1, chart_count(check), squeeze=False)[0], units)
        if is_titled:
            row.suptitle(literal(check.finding), fontsize="medium", wrap=True)
    return figure


def chart_count(check: MotorCheck) -> int:
    return 2 if len(check.margins_by_ratio) else 1


def draw_motor(
    check: MotorCheck, all_axes: Sequence[Axes], units: DisplayUnits, ink: ColorType = "black"
) -> None:
    """Fill `chart_count` empty axes. `ink` colours the text and the frames."""
    _draw_duty(check, all_axes[0], motor_units(units), ink)
    if chart_count(check) > 1:
        _draw_margins(check, all_axes[1], ink)
    for axes in all_axes:
        style_axes(axes, ink)
        axes.legend(
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            ncols=2,
            fontsize="small",
            frameon=False,
            labelcolor=ink,
            columnspacing=1.0,
            handlelength=1.2,
        )


def _signs(values: Array) -> list[int]:
    return [1, -1] if np.nanmin(values) < -IN_QUADRANT * np.nanmax(abs(values)) else [1]


def _draw_duty(check: MotorCheck, axes: Axes, units: DisplayUnits, ink: ColorType) -> None:
    (speed_unit, per_speed), (torque_unit, per_torque) = units.of("rad/s"), units.of("N m")
    time, speed, torque = (check.duty * [1, per_speed, per_torque]).T
    if len(check.curves):
        speeds, peak, continuous = (check.curves * [per_speed, per_torque, per_torque]).T
        for across, up in product(_signs(speed), _signs(torque)):
            x = across * np.append(speeds, speeds[-1])
            for limit, curve in ((PEAK, peak), (CONTINUOUS, continuous)):
                y, label = up * np.append(curve, 0.0), limit if across == up == 1 else None
                axes.plot(x, y, color=COLOURS[limit], linewidth=1.3, label=label)
                axes.fill_between(x, y, color=COLOURS[limit], alpha=0.13, linewidth=0)
    is_point = not (np.nanmax(speed) > np.nanmin(speed) or np.nanmax(torque) > np.nanmin(torque))
    axes.plot(speed, torque, color=DUTY, linewidth=1.6, marker="s" if is_point else "", label="duty")
    mean = check.mean_speed * per_speed, check.rms_torque * per_torque
    axes.plot(*mean, "D", color=COLOURS[CONTINUOUS], markeredgecolor=ink, label="RMS at mean speed")
    if check.worst_time is not None and check.peak_margin:
        # At a corner of the motion, several points have the same time.
        gaps = abs(time - check.worst_time)
        nearest = gaps <= np.nanmin(gaps) + IN_QUADRANT * np.nanmax(time)
        worst = int(np.argmax(np.where(nearest, abs(torque), -1.0)))
        colour = ink if check.peak_margin >= 1 else SHORT
        axes.plot(speed[worst], torque[worst], "o", color=colour, markerfacecolor="none", markersize=9)
    axes.locator_params(axis="x", nbins=5)
    axes.set_xlabel(f"Motor speed, {speed_unit}", color=ink)
    axes.set_ylabel(f"Motor torque, {torque_unit}", color=ink)


def _draw_margins(check: MotorCheck, axes: Axes, ink: ColorType) -> None:
    ratios, *margins = check.margins_by_ratio.T
    for (limit, colour), margin in zip(COLOURS.items(), margins, strict=True):
        if np.isfinite(margin).any():
            axes.plot(ratios, margin, color=colour, linewidth=1.3, label=limit)
    if check.ratios:
        low, high = np.clip(check.ratios, ratios[0], ratios[-1])
        axes.axvspan(low, high, color=DUTY, alpha=0.15, linewidth=0, label="ratios that work")
    axes.axhline(1.0, color=ink, linewidth=0.8)
    axes.axvline(check.ratio, color=ink, linewidth=1.0, linestyle=":")
    best = float(np.min(margins, axis=0).max())
    axes.set_xscale("log")
    axes.set_xlim(ratios[0], ratios[-1])
    axes.set_ylim(0, max(HIGHEST_MARGIN, 1.5 * best if math.isfinite(best) else 0.0))
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if ratios[-1] < 300 * ratios[0] else (1,)))
    axes.xaxis.set_major_formatter(FormatStrFormatter("%g"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_xlabel("Ratio (dotted: as given)", color=ink)
    axes.set_ylabel("Margin", color=ink)
