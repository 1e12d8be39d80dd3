"""The sections of a report that say what the run found."""

from __future__ import annotations

import io
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..analysis.harmonics import ON_GROUND, harmonics
from ..analysis.kinetostatics.findings import UNDETERMINED_NOTE
from ..errors import Cancelled, InputError, SolveError, counted
from ..model import Model
from ..model.parameters import GROUND, Element
from ..results.display_units import summary_in
from ..results.event_log import EventKind, direction_words
from ..results.solid_contacts import contacts_of
from ..results.summary import Statistics, Summary
from ..units.formatting import DisplayUnits
from .html_writer import NOTE, SHOWN_ROWS, HtmlWriter
from .parameter_text import ROUND_OFF, number, unit_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from ..results.result import Result

MOST_CURVES = 6  # in one plot
LEAST_PLOTTED = 1e-12  # in SI units: a curve that stays smaller is round-off
UNDETERMINED = "*"
PEAK_HEADINGS = ("Quantity", "Peak", "At, s", "RMS", "Unit")
_NOT_PLOTTED = ("speed", "inertia")
_LOADS = ("normal", "friction", "stop", "tension", "force", "torque", "effort", "moment")


def loads(html: HtmlWriter, model: Model, result: Result, units: DisplayUnits) -> None:
    summary = summary_in(units, result.summary)
    if not summary.statistics:
        html.text("The run stopped before it had any.")
        return
    drives = [
        [name if not index else "", quantity, *peak_cells(summary.of(channel))]
        for name, channels in summary.drives.items()
        for index, (quantity, channel) in enumerate(channels.items())
    ]
    joints = _joint_loads(summary)
    others = [
        [*channel.rsplit(".", 1), *peak_cells(summary.of(channel))]
        for channel in _other_loads(model, result, summary)
    ]
    html.table("Drives", ["Drive", *PEAK_HEADINGS], drives)
    html.table(*joints)
    html.table("Contacts, friction, stops and forces", ["Name", *PEAK_HEADINGS], others)
    note = "Peaks and RMS values are those of the whole solution, also between its samples."
    if len(joints[2]) > SHOWN_ROWS:
        note += " The joints are in order of their peak force."
    if any(cell.endswith(UNDETERMINED) for row in (*drives, *joints[2], *others) for cell in row[1:]):
        note += f"\n{UNDETERMINED_NOTE}"
    html.text(note, NOTE)


def ground(
    html: HtmlWriter, model: Model, result: Result, units: DisplayUnits, poll: Callable[[], None]
) -> None:
    summary = summary_in(units, result.summary)
    found = {name: own for name, own in summary.statistics.items() if name.startswith(f"{GROUND}.")}
    if not found:
        html.text("The result does not hold them.")
        return
    # Loads that cancel leave round-off, which only the other loads tell from a value.
    largest = {
        unit: max(
            abs(own.peak.value)
            for own in summary.statistics.values()
            if own.unit == unit and own.rms < np.inf
        )
        for unit in {own.unit for own in found.values() if own.rms < np.inf}
    }
    rows = [
        [name.partition(".")[2], *peak_cells(own, largest.get(own.unit, 0.0))] for name, own in found.items()
    ]
    html.table("", list(PEAK_HEADINGS), rows)
    html.text(
        "All that the mechanism puts on the ground, in world axes, with moments about the origin.", NOTE
    )
    if not result.success:
        return
    try:
        orders = harmonics(replace(result, model=result.model or model), progress=lambda share, text: poll())
    except Cancelled:
        raise
    except (InputError, SolveError) as error:
        html.text(f"No harmonics are given. {error}", NOTE)
        return
    html.heading(orders.headline)
    html.text(" ".join([*orders.notes(), *orders.warnings]))
    for table in orders.tables(units):
        html.table(*table)


def peak_cells(found: Statistics, scale: float = 0.0) -> list[str]:
    (peak, time), star = found.peak, "" if found.determined else UNDETERMINED
    text = number(peak, scale)
    return [
        text + star,
        "" if text == "0" else number(time),
        number(found.rms, scale) + star,
        unit_text(found.unit),
    ]


def _joint_loads(summary: Summary) -> tuple[str, list[str], list[list[str]]]:
    """One row for each joint."""
    found = {
        name: [summary.of(channels["radial"].removesuffix(".radial")), *map(summary.of, channels.values())]
        for name, channels in summary.joints.items()
    }
    if not found:
        return "", [], []
    names = sorted(found, key=lambda name: -found[name][0].max) if len(found) > SHOWN_ROWS else list(found)
    scale = max(max(force.max, moment.max) for force, *_, moment in found.values())
    rows = [
        [
            name,
            *peak_cells(found[name][0], scale)[:3],
            *(peak_cells(part, scale)[0] for part in found[name][1:]),
        ]
        for name in names
    ]
    force, moment = found[names[0]][0].unit, found[names[0]][-1].unit
    peaks = [f"Peak radial, {force}", f"Peak axial, {force}", f"Peak moment, {moment}"]
    return "Joint loads", ["Joint", f"Peak force, {force}", "At, s", f"RMS, {force}", *peaks], rows


def _other_loads(model: Model, result: Result, summary: Summary) -> Iterator[str]:
    groups = (contacts_of(model, result), _LOADS[:2]), (model.joints, _LOADS[1:3]), (model.forces, _LOADS[3:])
    for elements, quantities in groups:
        for channel in (f"{element.name}.{quantity}" for element in elements for quantity in quantities):
            found = summary.statistics.get(channel)
            if found and (found.peak.value or elements is not model.joints):
                yield channel


def motors(html: HtmlWriter, result: Result, units: DisplayUnits) -> None:
    from ..results.motor_chart import motor_figure

    for check in result.motors.values():
        title, headings, rows = check.table(units)
        html.heading(title)
        html.text(str(check))
        html.table("", headings, rows)
        caption = "A ring marks the point that is nearest to the peak curve." if check.peak_margin else ""
        html.drawing(svg_of(title, partial(motor_figure, [check], units, is_titled=False)), caption)
    html.text(
        "A margin is what the motor has over what it needs, so 1 just does. The peak curve is met at every "
        "instant, and the continuous curve by the RMS torque at the mean speed, with the run as one cycle. "
        "The efficiency divides the torque while the motor drives, and multiplies it while the load does.",
        NOTE,
    )


def events(html: HtmlWriter, result: Result) -> None:
    if not result.events:
        html.text(
            "Nothing sticks, breaks away, hits or switches." if result.success else "None were recorded."
        )
    if len(result.events) > SHOWN_ROWS:
        counts = Counter((event.name, event.what) for event in result.events)
        rows = [[name, what, str(count)] for (name, what), count in counts.most_common()]
        html.table(counted(len(result.events), "event"), ["Where", "What", "Times"], rows)
        html.heading("In order")
    rows = [
        [
            f"{event.time:.8f}",
            event.name,
            event.what + ("" if event.what == EventKind.REVERSES else direction_words(event.direction)),
            number(event.impulse) if event.impulse else "",
        ]
        for event in result.events
    ]
    html.table("", ["Time, s", "Where", "What", "Impulse, N s or N m s"], rows)


def plots(html: HtmlWriter, model: Model, result: Result, units: DisplayUnits, chosen: Sequence[str]) -> None:
    from ..results.plots import Plot

    if not len(result.time):
        html.text("The run has no samples.")
        return
    for title, names in (
        {"Chosen channels": chosen}.items() if chosen else _usual_plots(model, result).items()
    ):
        shown = names if chosen else _largest(result, names)
        if shown:
            html.heading(title)
            caption = f"The {len(shown)} largest of {len(names)} curves." if len(names) > MOST_CURVES else ""
            html.drawing(
                svg_of(title, partial(Plot(result, shown, units=units).figure, is_titled=False)),
                "" if chosen else caption,
            )


def _usual_plots(model: Model, result: Result) -> Mapping[str, list[str]]:
    def channels(elements: Sequence[Element], *quantities: str) -> list[str]:
        return [name for e in elements for q in quantities if (name := f"{e.name}.{q}") in result]

    moving = [
        f"{joint.name}.position" + (f".{freedom}" if len(joint.coordinates) > 1 else "")
        for joint in model.joints
        for freedom in joint.coordinates
    ]
    positions = [name for name in moving if name in result]
    drives, contacts = result.summary.drives.values(), contacts_of(model, result)
    return {
        "Motion of the joints": positions,
        "Motion of points": channels(model.probes or (() if positions else model.bodies), "x", "y", "z"),
        "Drives": [name for drive in drives for key, name in drive.items() if key not in _NOT_PLOTTED],
        "Joint forces": channels(model.joints, "force"),
        "Loads on the ground": list(ON_GROUND),
        "Contacts and friction": channels(contacts, "normal")
        + channels((*model.joints, *contacts), "friction"),
        "Springs, motors and forces": channels(model.forces, *_LOADS[3:]),
        "Greatest stress": channels(model.flexible, "stress"),
        "Greatest deflection": channels(model.flexible, "deflection"),
        "Energy": [f"energy.{name}" for name in ("kinetic", "potential", "dissipated", "input")],
    }


def _largest(result: Result, names: Sequence[str]) -> list[str]:
    """A few of the channels that are not zero throughout, in their order."""
    sizes = {name: _size(result, name) for name in names if name in result}
    least = max(LEAST_PLOTTED, ROUND_OFF * max(sizes.values(), default=0.0))
    kept = sorted((name for name in sizes if sizes[name] > least), key=lambda name: -sizes[name])[
        :MOST_CURVES
    ]
    return [name for name in names if name in kept]


def _size(result: Result, channel: str) -> float:
    """The largest magnitude of a channel, or the range of a position."""
    is_place = result.unit(channel) in ("m", "rad")
    values = np.nan_to_num(result[channel], posinf=0.0, neginf=0.0)  # an effort at a jam
    return float(np.ptp(values) if is_place else np.abs(values).max())


def svg_of(title: str, draw: Callable[[], Figure]) -> str:
    from matplotlib import rc_context

    file = io.StringIO()
    # Text stays text, and the salt keeps the identifiers of one plot from another's.
    style = {"svg.fonttype": "none", "svg.hashsalt": title, "font.size": 9, "text.usetex": False}
    with rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.simplefilter("ignore")  # of letters that only the browser's fonts have
        draw().savefig(file, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    svg = file.getvalue()
    svg = re.sub(r'<style.*?</style>|(?<=<g) id="[^"]*"', "", svg[svg.index("<svg") :], flags=re.DOTALL)
    return re.sub(r"\s*\n\s*", " ", svg).replace("<svg ", '<svg stroke-linejoin="round" ', 1)


def checks(html: HtmlWriter, model: Model, result: Result) -> None:
    is_static = result.analysis == "static"
    reached = f"{number(result.time[-1])} s" if len(result.time) else "no sample"
    rows = [
        ["Outcome", "solved" if result.success else f"FAILED. {result.message}"],
        ["Reached", f"{reached}, with {counted(len(result.time), 'sample')}"],
        ["Largest constraint error", f"{result.constraint_error:.2g} m or rad"],
        ["Balance of loads", f"error {result.energy_error:.2g} of a typical load"]
        if is_static
        else ["Energy balance", f"error {result.energy_error:.2g} of the energy exchanged"],
        ["Undetermined channels", str(len(result.undetermined) or "none")],
        ["Tolerance of the model", f"{model.tolerance:g}"],
    ]
    if result.solids.checks:
        rows.insert(4, ["Contacts between solids", str(result.solids.checks)])
    if accuracy := result.known_accuracy():
        rows.insert(
            2, ["Accuracy", " ".join([f"{accuracy.describe(result, result.summary)}.", *accuracy.doubts()])]
        )
    html.table("", ["Check", "Result"], rows if len(result.time) else rows[:2])
    if not is_static:
        html.text(
            "The energy balance compares kinetic, potential and dissipated energy with the work put in. "
            "A run that is out by more than 0.2 % (or 200 times the tolerance, up to 10 %) is solved again "
            "more finely. It fails if that does not help, or if a loop opens by more than 1e-5 of its size.",
            NOTE,
        )
