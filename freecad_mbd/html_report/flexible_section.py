"""The section of a report on the flexible bodies: their peaks, and each one drawn at its worst."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..render.camera import Camera
from ..render.deformed_parts import BANDS, Skin, band_colours, default_scale
from ..render.drawn_solids import Solids
from ..results.text_report import flexible_tables
from ..spatial import Array
from ..spatial.vectors import across, cross, norm, positive_direction, unit
from ..units.formatting import DisplayUnits, format_quantity
from .html_writer import NOTE, HtmlWriter
from .run_sections import svg_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ..results.result import Result

_SIZE = (1200, 480)  # px: the most that a part takes
_AZIMUTH, _ELEVATION = 0.3, 0.45  # rad


def flexible_bodies(html: HtmlWriter, result: Result, units: DisplayUnits) -> None:
    from ..results.plots import Plot

    for _, headings, rows in flexible_tables(result, units):
        html.table("", headings, rows)
    for name, own in result.flexible.items():
        html.heading(name)
        peak, scale, at_peak = own.peaks["stress"], default_scale(own), result.point_stress(name)
        html.drawing(
            svg_of(f"{name} deformed", partial(_deformed, Skin(result, name), scale, units)),
            f"At {peak.time:.5g} s, with the deflection \N{MULTIPLICATION SIGN} {scale:g}. "
            "The part is turned to show its peak stress, which the ring marks.",
        )
        plot = Plot(at_peak.history, at_peak.plotted, units=units)
        html.drawing(
            svg_of(f"{name} stress", partial(plot.figure, is_titled=False)),
            f"The stress at that place. Its range is {format_quantity(at_peak.range, 'Pa', units=units)}.",
        )
    html.text(
        "Stress is von Mises's, on the surface. Pins are taken as rigid, and without play. "
        "Deflection is measured from the seats that hold the body.",
        NOTE,
    )


def _view(points: Array, shifts: Array, outwards: Array) -> Camera:
    """With the part's length across the page and its deflection up it, facing the normal `outwards`."""
    length, breadth, _ = np.linalg.eigh(np.cov(points.T))[1].T[::-1]
    right, sideways = positive_direction(length), shifts - np.outer(shifts @ length, length)
    bend = across(np.linalg.eigh(sideways.T @ sideways)[1][:, -1], right)
    top = positive_direction(unit(bend) if norm(bend) > 0.5 else breadth)
    sides = (Camera(np.array([right, way * top, cross(right, way * top)])) for way in (1, -1))
    cameras = [side.orbited(a * _AZIMUTH, e * _ELEVATION) for side in sides for a in (1, -1) for e in (1, -1)]
    return max(cameras, key=lambda camera: round(float(camera.axes[2] @ outwards), 2))


def _deformed(skin: Skin, scale: float, units: DisplayUnits) -> Figure:
    from matplotlib.cm import ScalarMappable
    from matplotlib.collections import LineCollection
    from matplotlib.colors import ListedColormap, Normalize
    from matplotlib.figure import Figure

    peak, (unit_name, factor) = skin.own.peaks["stress"], units.of("Pa")
    shown, full = skin.at(peak.time, scale), peak.value or 1.0
    outwards = skin.normals()[np.linalg.norm(skin.points - peak.point, axis=1).argmin()]
    camera = _view(skin.points, shown.points - skin.points, outwards).fitted(shown.points, _SIZE)
    solids = Solids([camera.project(shown.points)[skin.triangles]], 1.0)
    image = solids.shaded(np.zeros((1, 3)), {0: shown.stresses[skin.triangles] / full}, band_colours)
    (left, top), (right, bottom) = solids.low, solids.high

    figure = Figure(figsize=(9, 1.1 + 8.5 * (bottom - top) / _SIZE[0]), layout="constrained")
    axes = figure.subplots()
    axes.imshow(image, extent=(left, right, bottom, top), interpolation="none")
    axes.add_collection(
        LineCollection(list(solids.visible_edges()), colors="#2e3436", lw=0.5, rasterized=True)
    )
    x, y, _ = camera.project(skin.carried(shown, np.array(peak.point)))
    for colour, width in (("white", 3.5), ("black", 1.5)):
        axes.plot(x, y, "o", markersize=11, mfc="none", mec=colour, mew=width, clip_on=False)
    axes.set_axis_off()
    colours = ScalarMappable(Normalize(0, factor * full), ListedColormap(BANDS / 255))
    label = f"von Mises stress, {unit_name}"
    figure.colorbar(colours, ax=axes, location="bottom", shrink=0.6, aspect=40, label=label)
    figure.set_dpi(150)
    return figure
