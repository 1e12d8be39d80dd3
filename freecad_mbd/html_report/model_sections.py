"""The sections of a report that say what was solved."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape

import numpy as np

from ..analysis.mobility.mobility_result import Mobility, text_of
from ..errors import counted, quoted
from ..model import Cable, Collision, Model, PathDrive, Payload
from ..model.contacts import Contact
from ..model.forces import JointLoad, Load
from ..model.joints import Joint
from ..model.model import references
from ..units.formatting import DisplayUnits
from .html_writer import NOTE, HtmlWriter, Markup
from .mechanism_picture import colours_of
from .parameter_text import number, settings, unit_text, vector

_NAMES = ("name", "alias", "body", "other", "bodies", "joint")
_IN_COLUMNS = (*_NAMES, "point", "axis", "made_from", "initial", "drive", "friction", "limits")


def masses(html: HtmlWriter, model: Model, units: DisplayUnits) -> None:
    (mass, to_mass), (length, to_length), (moment, to_moment) = map(units.of, ("kg", "m", "kg m^2"))
    colours, size = colours_of(model), _size(model)
    rows = [
        [
            Markup(
                f'<span class="swatch" style="background:{colours[body.name]}"></span>{escape(body.name)}'
            ),
            number(to_mass * body.mass),
            vector(body.com, to_length, size),
            vector(np.linalg.eigvalsh(body.inertia), to_moment),
        ]
        for body in model.bodies
    ]
    headings = [
        "Body",
        f"Mass, {mass}",
        f"Centre of mass, {length}",
        f"Principal inertias, {unit_text(moment)}",
    ]
    html.table("", headings, rows)
    html.text("Places are in world axes at the start. Inertias are about the centre of mass.", NOTE)


def joints(html: HtmlWriter, model: Model, mobility: Mobility, units: DisplayUnits) -> None:
    (length, to_length), size = units.of("m"), _size(model)
    rows = [
        [
            joint.name,
            joint.type.replace("_", " "),
            str(joint.dof),
            " and ".join(joint.bodies),
            vector(joint.point, to_length, size),
            vector(np.round(axis, 3)) if (axis := getattr(joint, "axis", None)) else "",
        ]
        for joint in model.joints
    ]
    html.table("", ["Joint", "Type", "DOF", "Joins", f"At, {length}", "Axis"], rows)
    html.heading("Mobility")
    headline, findings, _ = text_of(mobility)
    html.verdict(f"{headline}. {mobility.verdict}")
    for paragraph in findings:
        title, *lines = paragraph.split("\n")
        html.text(title + ":" * bool(lines))
        html.items(line.strip() for line in lines)


def inputs(html: HtmlWriter, model: Model, units: DisplayUnits) -> None:
    """The drives, friction, stops, forces and contacts, and the initial velocities."""
    rows = [row for joint in model.joints for row in _joint_rows(joint, units)]
    elements: tuple[PathDrive | Load | Contact, ...] = (*model.paths, *model.forces, *model.contacts)
    for element in elements:
        turns = (
            _turns(model.joint(element.joint), element.freedom) if isinstance(element, JointLoad) else None
        )
        kind = (element.type or element.noun).replace("_", " ") + " contact" * isinstance(element, Contact)
        subjects = " and ".join(dict.fromkeys(name for _, name in references(element)))
        rows.append([element.name, kind, subjects, settings(element, units, _NAMES, turns)])
    for collision in model.collisions:
        subjects = ", ".join(collision.solids) or "all solids"
        rows.append([collision.name, "collision", subjects, settings(collision, units, (*_NAMES, "solids"))])
    for body in model.bodies:
        if start := settings(body, units, (*_NAMES, "mass", "com", "inertia", "closing_move")):
            rows.append([body.name, "start", "", start])
    html.table("", ["Name", "Kind", "Acts on", "Values"], rows)
    unit, factor = units.of("m/s^2")
    gravity = f"Gravity is ({vector(model.gravity, factor)}) {unit_text(unit)}."
    html.text(gravity if any(model.gravity) else "There is no gravity.")


def _turns(joint: Joint, freedom: str | None) -> bool | None:
    units = {joint.coordinates[freedom]} if freedom in joint.coordinates else set(joint.coordinates.values())
    return units == {"rad"} if len(units) == 1 else None


def _joint_rows(joint: Joint, units: DisplayUnits) -> Iterable[list[str]]:
    records = [
        *(("drive", freedom, drive) for freedom, drive in joint.drives.items()),
        *([("friction", None, joint.friction)] if joint.friction else []),
        *(("stops", freedom, limits) for freedom, limits in joint.stops.items()),
    ]
    subjects = " and ".join(joint.bodies)
    for kind, freedom, record in records:
        values = settings(record, units, turns=_turns(joint, freedom))
        if kind == "stops" and freedom:
            unit, factor = units.of(joint.coordinates[freedom])
            values += f"; starts at {number(factor * joint.starts[freedom])} {unit}"
        yield [joint.name, kind, subjects, values]
    if rest := settings(joint, units, _IN_COLUMNS, _turns(joint, None)):
        yield [joint.name, "joint", subjects, rest]


def assumptions(html: HtmlWriter, model: Model, analysis: str, warnings: list[str]) -> None:
    if warnings:
        html.heading(counted(len(warnings), "warning"))
        html.items(warnings)
    else:
        html.text("There are no warnings.")
    texts = ["Bodies are rigid, and joints have no play."]
    contacts: tuple[Contact | Collision, ...] = (*model.contacts, *model.collisions)
    if any(joint.friction for joint in model.joints) or any(contact.friction for contact in contacts):
        texts.append("Friction follows Coulomb's law: what sticks does not creep. It acts only where listed.")
    else:
        texts.append("Joints and contacts have no friction.")
    if any(joint.stops for joint in model.joints) or any(not c.compliance for c in contacts):
        law = model.impact_law.capitalize()
        texts.append(
            f"Impacts are instant, by {law}'s law. Their impulses are among the events, not the peaks."
        )
    if model.paths or any(joint.drives for joint in model.joints):
        texts.append("Drives follow their laws exactly, whatever effort that takes.")
    if any(isinstance(load, Cable) for load in model.forces):
        texts.append(
            "Cables have no mass and do not sag. They do not slip on pulleys that turn with them, and slide "
            "over all else without friction."
        )
    if any(isinstance(load, Payload) and load.switch for load in model.forces):
        texts.append("A payload is at rest when it is picked up, and keeps its speed when it is put down.")
    if massless := [body.name for body in model.bodies if not body.mass]:
        texts.append(f"No mass is given to {quoted(massless)}.")
    if analysis == "static":
        texts.append("Each sample is an equilibrium: inertia plays no part.")
    html.heading("Assumptions")
    html.items(texts)


def _size(model: Model) -> float:
    points = [*(body.com for body in model.bodies), *(joint.point for joint in model.joints)]
    return float(np.abs(points).max())
