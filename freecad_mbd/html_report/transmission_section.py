"""The section of a report on gears, worms, racks and belts: their sizes, and the loads that they pass."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ..model import Belt, Model, RackPinion, Worm
from ..model.couplings import Toothed, Transmission, WheelPair
from ..model.mesh_geometry import LEAST_CROSSING
from ..model.mesh_outlines import wrap_angles
from ..results.display_units import summary_in
from ..results.result import Result
from ..spatial.vec3 import cross, dot, norm
from ..units.formatting import DisplayUnits, format_quantity
from .html_writer import NOTE, HtmlWriter
from .parameter_text import number
from .run_sections import PEAK_HEADINGS, peak_cells

_LOADS = {
    "force": "whole force",
    "tangential": "tangential force",
    "separating": "separating force",
    "tight": "tight span",
    "slack": "slack span",
    "torque": "torque on the first shaft",
    "torque2": "torque on the second shaft",
    "housing_torque": "torque on the housing",
}


def transmissions_of(model: Model) -> list[Transmission]:
    return [joint for joint in model.joints if isinstance(joint, Transmission)]


def transmissions(html: HtmlWriter, model: Model, result: Result, units: DisplayUnits) -> None:
    joints, statistics = transmissions_of(model), summary_in(units, result.summary).statistics
    sizes = [
        [joint.name, _kind(joint), " and ".join(joint.bodies), _ratio(joint), "; ".join(_sizes(joint, units))]
        for joint in joints
    ]
    html.table("", ["Joint", "Kind", "Joins", "Ratio", "Sizes"], sizes)
    loads = []
    for joint in joints:
        names = [name for name in _LOADS if f"{joint.name}.{name}" in statistics]
        for index, name in enumerate(names[joint.is_gearbox :]):
            cells = peak_cells(statistics[f"{joint.name}.{name}"])
            loads.append(["" if index else joint.name, _LOADS[name], *cells])
    html.table("Loads", ["Joint", *PEAK_HEADINGS], loads)
    html.text(
        "The ratio is the first wheel's speed over the second's. The tangential force is that on the second "
        "wheel. What the bearings carry is among the joint loads.",
        NOTE,
    )


def _kind(joint: Transmission) -> str:
    if joint.is_gearbox:
        return "gearbox"
    if isinstance(joint, Worm):
        return f"{joint.hand}-hand worm"
    if isinstance(joint, RackPinion):
        return "rack and pinion"
    assert isinstance(joint, WheelPair)
    turns_along = joint.ratio * dot(joint.axis, joint.axis2)
    if isinstance(joint, Belt):
        return "crossed belt" if turns_along < 0 else "belt"
    if any(joint.mesh.sliding):
        return "crossed helical gears"
    if norm(cross(joint.axis, joint.axis2)) > LEAST_CROSSING:
        return "bevel gears"
    return (
        "ring gear"
        if turns_along > 0
        else "helical gears"
        if getattr(joint, "helix_angle", 0)
        else "spur gears"
    )


def _ratio(joint: Transmission) -> str:
    return number(1 / abs(joint.ratio)) if isinstance(joint, WheelPair) else ""


def _sizes(joint: Transmission, units: DisplayUnits) -> Iterator[str]:
    def sized(words: str, unit: str, *values: float) -> str:
        return f"{words} {' and '.join(format_quantity(v, unit, 5, units=units) for v in values)}"

    if not joint.is_gearbox:
        radii = list(filter(math.isfinite, joint.mesh.radii))
        yield sized("pitch radii" if len(radii) > 1 else "pitch radius", "m", *radii)
        if isinstance(joint, Belt):
            yield sized("wrap", "rad", *wrap_angles(joint))
        if isinstance(joint, Worm):
            yield sized("lead angle", "rad", joint.lead_angle)
        if isinstance(joint, Toothed):
            yield sized("pressure angle", "rad", joint.pressure_angle)
    for key, unit in (("helix_angle", "rad"), ("backlash", "m"), ("pretension", "N")):
        if value := getattr(joint, key, 0.0):
            yield sized(key.replace("_", " "), unit, value)
    forward, back = joint.efficiencies if isinstance(joint, Toothed) else (joint.efficiency,) * 2
    backwards = f"{100 * back:.3g} % backwards" if back > 0 else "self-locking"
    yield f"efficiency {100 * forward:.3g} %" + f", {backwards}" * (back != forward)
