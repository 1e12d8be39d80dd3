"""The poles of a LinearModel, and its Bode plot."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from .bode import Bode
from .plots import literal, style_axes

if TYPE_CHECKING:
    from matplotlib.typing import ColorType

SPREAD = 300  # poles whose sizes differ by more are drawn on logarithmic axes
DEPTH = 200  # dB below the peak: the rest is the bottom of a notch


def draw_linear(
    figure: Figure, poles: NDArray[np.complex128], bode: Bode | None, ink: ColorType = "black"
) -> None:
    """Fill an empty figure: the poles on the left, and the gain and the phase beside them."""
    layout: Any = [["poles", "gain"], ["poles", "phase"]] if bode else [["poles"]]
    panels = figure.subplot_mosaic(layout, width_ratios=[2, 3] if bode else None)
    for axes in panels.values():
        style_axes(axes, ink)
    _draw_poles(panels["poles"], poles, ink)
    if bode:
        _draw_bode(panels["gain"], panels["phase"], bode, ink)


def _draw_poles(axes: Axes, poles: NDArray[np.complex128], ink: ColorType) -> None:
    for chosen, colour in ((poles.real <= 0, "C0"), (poles.real > 0, "C3")):
        axes.plot(poles.real[chosen], poles.imag[chosen], "x", color=colour, markersize=8, markeredgewidth=2)
    for line in (axes.axhline, axes.axvline):
        line(0, color=ink, alpha=0.5, linewidth=0.8)
    sizes = abs(poles[poles != 0])
    if len(sizes) and sizes.max() > SPREAD * sizes.min():
        for set_scale in (axes.set_xscale, axes.set_yscale):
            set_scale("symlog", linthresh=10 ** np.ceil(np.log10(sizes.min())))
    axes.margins(0.12)
    axes.set_title("Poles", color=ink, fontsize="medium")
    axes.set_xlabel("Real part, 1/s", color=ink)
    axes.set_ylabel("Imaginary part, rad/s", color=ink)


def _draw_bode(upper: Axes, lower: Axes, bode: Bode, ink: ColorType) -> None:
    upper.set_title(
        literal(f"{bode.output} for {bode.input}, {bode.unit}"), color=ink, fontsize="medium", wrap=True
    )
    lower.sharex(upper)
    upper.tick_params(labelbottom=False)
    if bode.gains.any():
        with np.errstate(divide="ignore"):
            decibels = 20 * np.log10(bode.gains)
        upper.semilogx(bode.frequencies, np.maximum(decibels, decibels[np.isfinite(decibels)].max() - DEPTH))
        lower.semilogx(bode.frequencies, np.degrees(bode.phases))
        for axes, least in ((upper, 2.0), (lower, 20.0)):  # so that round-off stays flat
            low, high = axes.get_ylim()
            axes.set_ylim(min(low, (low + high - least) / 2), max(high, (low + high + least) / 2))
            axes.margins(x=0)
        lower.locator_params(axis="y", steps=[1, 1.5, 3, 4.5, 9, 10], nbins=5)
    else:
        text = "The input does not reach this output."
        upper.text(0.5, 0.5, text, color=ink, ha="center", va="center", transform=upper.transAxes)
    upper.set_ylabel("Gain, dB", color=ink)
    lower.set_ylabel("Phase, deg", color=ink)
    lower.set_xlabel("Frequency, Hz", color=ink)
