"""Adding the flexible bodies' stress and deflection to a result, and judging whether the method held."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from ...elasticity.seating import patches_of
from ...elasticity.surface_patches import Patch
from ...kernels.lobatto import NODE_PLACES
from ...model import Flexible, Model
from ...model.couplings import Transmission
from ...model.divided_bodies import ElasticJoint
from ...model.notices import Notice, WarningKind
from ...model.parameters import GROUND
from ...results.between_samples import Instants
from ...results.channel_names import Channels, Quantities
from ...results.flexible_parts import QUANTITIES, FlexibleResult
from ...results.result import Result
from ...results.summary import Statistics
from ...spatial import Array
from ...units.formatting import format_point, format_quantity
from ..statistics import StatisticsRecorder
from ..system import System
from ..topology import component_leaders

LARGE_DEFLECTION = 0.1  # of the part's size: a cantilever's then comes out 1 % too large
LARGE_STRAIN = 0.02  # which is told of where no yield strength is known
COLLAPSE = 0.5  # the same share, beyond which a run fails
LONGEST_SLIDE = 0.02  # of the part's size, over a seat that stays where it is


def add_flexible_results(result: Result, system: System, recorder: StatisticsRecorder | None) -> None:
    if not len(result.time):
        return
    result.channel_index, columns, statistics = result.channel_index.copy(), list[Array](), {}
    owners = add_flexible_channels(result.channel_index, system.model, result.table.shape[1])
    props = _props(result, system)
    for part, owner in zip(system.model.flexible, owners, strict=True):
        body, freedoms = system.model.body(part.name), system.elastic_freedoms[part.name]
        times, coordinates = result.time, result.table[:, [system.columns.freedom(k) for k in freedoms]]
        own = FlexibleResult(part, part.frame(body), _supports(system.model, part, props), coordinates, {})
        if recorder and (panels := recorder.elastic_panels(part.name)):
            nodes = (panels.starts[:, None] + panels.widths[:, None] * (1 + NODE_PLACES[1:]) / 2).ravel()
            between, is_reached = panels.values[:, 1:].reshape(len(nodes), -1), nodes <= times[-1]
            own.between = Instants(nodes[is_reached], between[is_reached])
            times, coordinates = np.r_[times, own.between.times], np.r_[coordinates, own.between.coordinates]
        channels, result.flexible[part.name] = own.find_peaks(times, coordinates), own
        for quantity in QUANTITIES:
            columns.append(channels[quantity])
            statistics[f"{owner}.{quantity}"] = _statistics(own, quantity, result.time, columns[-1])
        result.warnings += _notices(own)
        result.message = result.message or _overtravel(result, system, part) or _collapse(own)
    result.table = np.column_stack([result.table, *columns])
    if recorder:
        of_solids = recorder.further
        recorder.further = lambda: {**of_solids(), **statistics}


def _props(result: Result, system: System) -> list[tuple[str, str]]:
    """The bodies of the contacts that mostly bear."""
    loads = [(c, system.channel_of(system.columns.contact(i))) for i, c in enumerate(system.model.contacts)]
    loads += [(contact, f"{contact.name}.normal") for contact in result.solids.found]
    return [(c.body, c.other) for c, normal in loads if normal in result and np.median(result[normal]) > 0]


def add_flexible_channels(channels: Channels, model: Model, first_column: int) -> list[str]:
    """Returns the name that each flexible body has among them."""
    quantities = Quantities(QUANTITIES.items())
    return [
        channels.add(
            part.name,
            [(first_column + place * quantities.width, quantities)],
            model.body(part.name).alias,
        )
        for place, part in enumerate(model.flexible)
    ]


def extreme_of(model: Model, channel: str) -> tuple[Flexible, str] | None:
    """The body and the quantity, if the channel is a flexible body's greatest stress or deflection."""
    owner, _, quantity = channel.rpartition(".")
    for part in model.flexible if quantity in QUANTITIES else ():
        if owner in (part.name, model.body(part.name).alias):
            return part, quantity
    return None


def extreme_in_panels(result: Result, recorder: StatisticsRecorder, channel: str) -> Array:
    """Such a channel by panel and node."""
    found = extreme_of(recorder.system.model, channel)
    panels = found and recorder.elastic_panels(found[0].name)
    assert found and panels
    extremes = result.flexible[found[0].name].extremes(found[1], np.concatenate(panels.values))
    return extremes.each().reshape(panels.values.shape[:2])


def flexible_reader(system: System, channel: str) -> Callable[[], float] | None:
    """For such a channel, what finds it in the row of outputs."""
    if not (found := extreme_of(system.model, channel)):
        return None
    part, quantity = found
    columns = [system.columns.freedom(k) for k in system.elastic_freedoms[part.name]]
    frame, supports = part.frame(system.model.body(part.name)), _supports(system.model, part)
    own = FlexibleResult(part, frame, supports, np.empty(0), {})
    return lambda: float(own.extremes(quantity, np.take(system.w.output_row, [columns])).each()[0])


def _statistics(own: FlexibleResult, quantity: str, times: Array, values: Array) -> Statistics:
    peak, least = own.peaks[quantity], values.argmin()
    spans = np.gradient(times) * np.r_[0.5, np.ones(len(times) - 2), 0.5] if len(times) > 1 else None
    mean, square = (float(np.average(power, weights=spans)) for power in (values, values**2))
    extremes = float(values[least]), float(times[least]), max(peak.value, float(values.max())), peak.time
    return Statistics(*extremes, mean, square**0.5, QUANTITIES[quantity], True)


def _interfaces(model: Model, part: Flexible) -> list[str]:
    return [
        j.bodies[1]
        for j in model.joints
        if isinstance(j, ElasticJoint) and j.axes and j.bodies[0] == part.name
    ]


def _supports(model: Model, part: Flexible, props: Sequence[tuple[str, str]] = ()) -> tuple[int, ...]:
    """The interfaces from which joints or `props` lead to the ground; only the clamped ones, if any are.

    Gears and belts load a shaft, and do not hold it. Nor do rods and cams, if it has bearings in the ground.
    """
    interfaces = _interfaces(model, part)
    names = [GROUND, *(body.name for body in model.bodies)]
    others = [joint for joint in model.joints if part.name not in joint.bodies]
    others = [joint for joint in others if not isinstance(joint, Transmission)]
    grounded = component_leaders(names, [*(joint.bodies for joint in others), *props])
    held = [name for name in interfaces if grounded[name] == GROUND]
    clamped = component_leaders(names, (joint.bodies for joint in others if joint.dof == len(joint.drives)))
    bearings = [name for name in held if any({*joint.bodies} == {name, GROUND} for joint in others)]
    held = [name for name in held if clamped[name] == GROUND] or (bearings if len(bearings) > 1 else held)
    return tuple(map(interfaces.index, held))


def _notices(own: FlexibleResult) -> list[str]:
    part, stress, deflection = own.part, own.peaks["stress"], own.peaks["deflection"]
    notices: list[str] = []
    if deflection.value > LARGE_DEFLECTION * part.mesh.size:
        finding = (
            f"'{part.name}' deflects by {format_quantity(deflection.value, 'm')} at {deflection.time:.4g} s, "
            "which is over a tenth of its size and too much for the method."
        )
        remedy = "Cut it into several flexible parts that are fixed together, or lessen its load."
        notices.append(Notice(WarningKind.LARGE_DEFLECTION, finding, remedy))
    if own.is_peak_singular:
        finding = (
            f"The stress in '{part.name}' peaks in a sharp inside corner, at {format_point(stress.point)}. "
            "It has no bound there, so that peak depends on the mesh."
        )
        notices.append(
            Notice(WarningKind.SHARP_CORNER, finding, "Draw the fillet that the corner will have.")
        )
    if part.yield_strength and stress.value > part.yield_strength:
        reached, allowed = (format_quantity(value, "Pa") for value in (stress.value, part.yield_strength))
        finding = (
            f"The stress in '{part.name}' reaches {reached} at {stress.time:.4g} s, "
            f"at {format_point(stress.point)}, and its material yields at {allowed}."
        )
        notices.append(Notice(WarningKind.YIELDS, finding, "The run keeps it elastic: strengthen it there."))
    elif not part.yield_strength and stress.value > LARGE_STRAIN * part.modulus:
        finding = (
            f"The stress in '{part.name}' reaches {format_quantity(stress.value, 'Pa')} at "
            f"{stress.time:.4g} s, a strain of {100 * stress.value / part.modulus:.2g} %, at which few "
            "materials are elastic."
        )
        remedy = "Look for a drive that forces it against a stop, or give its material a yield strength."
        notices.append(Notice(WarningKind.YIELDS, finding, remedy))
    return notices


def _collapse(own: FlexibleResult) -> str:
    deflection = own.peaks["deflection"]
    if not deflection.value > COLLAPSE * own.part.mesh.size:
        return ""
    return (
        f"'{own.part.name}' deflects by {format_quantity(deflection.value, 'm')} at {deflection.time:.4g} s, "
        "which is over half its size, so the result means nothing. It is too soft, or it has buckled. "
        "Stiffen it, or lessen its load."
    )


def _overtravel(result: Result, system: System, part: Flexible) -> str:
    """Why the run is void, if a joint has slid away from the seat through which it loads the part."""
    interfaces, patches = _interfaces(system.model, part), patches_of(part)
    guides = {(seat.of, interfaces[patches.index(Patch.of(seat))]) for seat in part.seats if seat.is_guide}
    for name, link in system.topology.joint_links.items():
        if guides.isdisjoint((name, body) for body in (link.first, link.second)):
            continue
        for motion in (motion for motion in link.motions if motion.kind == "slide"):
            positions = result.table[:, system.columns.freedom(link.freedom(motion.freedom))]
            start = system.w.freedom_start[link.freedom(motion.freedom)]
            if (travel := abs(motion.ratio * (positions - start)).max()) > LONGEST_SLIDE * part.mesh.size:
                return (
                    f"Joint '{name}' slides {format_quantity(travel, 'm')} over '{part.name}', and a "
                    "flexible part is loaded only at fixed places. Leave that part rigid, or lock the slide."
                )
    return ""
