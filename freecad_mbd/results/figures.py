"""Plots of results. They use no pyplot, so they need no display and leave no global state."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from matplotlib.figure import Figure

from ..errors import InputError, suggest
from ..files import PathLike, replacing

if TYPE_CHECKING:
    from .result import Result

FORMATS = (".png", ".svg", ".pdf", ".jpg")
MOST_CURVES = 6  # of one quantity, where the user chose none
MOST_EVENTS = 100


def default_channels(result: Result) -> list[str]:
    """The joints' positions, efforts and friction, or else the energies."""
    chosen = []
    for quantity in ("position", "effort", "friction"):
        names = [name for name in result if name.endswith(f".{quantity}") and result[name].any()]
        chosen += names[:MOST_CURVES]
    return chosen or ["energy.kinetic", "energy.potential"]


def _literal(text: str) -> str:
    """Keep matplotlib from reading a label as mathematics."""
    return text.replace("$", r"\$")


def time_figure(result: Result, channels: Sequence[str]) -> Figure:
    """One panel for each unit. A friction force is drawn between its limits."""
    units, panels = result.channels, dict[str, list[str]]()
    for channel in channels:
        panels.setdefault(units[channel], []).append(channel)
    figure = Figure(figsize=(8, 1 + 2.2 * len(panels)), layout="constrained")
    all_axes = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
    for axes, (unit, names) in zip(all_axes, panels.items(), strict=True):
        lines = []
        for name in names:
            lines += axes.plot(result.time, result[name], linewidth=1.3)
            if name.endswith(".friction"):
                limit = result[f"{name}_limit"]
                axes.fill_between(
                    result.time, -limit, limit, color=lines[-1].get_color(), alpha=0.15, linewidth=0
                )
        for event in result.events[:MOST_EVENTS]:
            axes.axvline(event.time, color="0.5", linewidth=0.6, linestyle=":")
        labels = [_literal(name) + (" and its limit" if name.endswith(".friction") else "") for name in names]
        axes.legend(lines, labels, fontsize="small")
        axes.set_ylabel("" if unit == "1" else unit)
        axes.grid(alpha=0.3)
    all_axes[-1].set_xlabel("time, s" + (" (dotted lines mark events)" if result.events else ""))
    figure.suptitle(_literal(result.name) + ("" if result.success else " (failed)"))
    return figure


def check_format(path: PathLike) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in FORMATS:
        raise InputError(f"Cannot save a plot as '{path}': its ending is unknown. {suggest(suffix, FORMATS)}")


def save_figure(figure: Figure, path: PathLike) -> None:
    check_format(path)
    with replacing(path) as draft:
        figure.savefig(draft, dpi=120)
