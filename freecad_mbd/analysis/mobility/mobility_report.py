"""A Mobility in words. Lines are not aligned or broken, so that they also wrap well in a narrow panel."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby

from ...errors import counted, quoted
from ...model import Model
from ...model.flexible import rigid_notes
from ...model.joints import Joint
from ...units.formatting import format_quantity
from .indeterminate_loads import direction_text
from .mobility_entries import Change, Freedom
from .mobility_result import Mobility, MobilityText

MOST_ROWS, MOST_FINDINGS, MOST_NAMES = 100, 12, 6
SHARED_BY_STIFFNESS = (
    "In a run, stiffness determines the loads of each loop that passes through a flexible body."
)


@dataclass
class Notes:
    """What the report says beyond the fields of a Mobility."""

    undetermined_loads: dict[str, str]
    still_redundant: int  # after the remedy
    singular: list[str]  # the joints of loops that are drawn in a singular pose
    shaky: list[str]
    seeming_dof: int
    loose: list[list[str]]  # the parts of each spin that needs an input only to pass on another's hold


def _names(names: list[str], most: int = 2 * MOST_NAMES) -> str:
    return quoted(names, len(names) if len(names) == most + 1 else most)


def _section(title: str, rows: list[str], most: int = MOST_FINDINGS) -> str:
    if len(rows) > most + 1:
        rows = [*rows[:most], f"... and {len(rows) - most} more"]
    return "\n  ".join([title, *rows]) if rows else ""


def verdict_of(found: Mobility) -> str:
    inputs, redundant = found.dof - found.idle, counted(found.redundant, "redundant constraint")
    if not found.bodies:
        return "Nothing can move: there are no moving parts."
    if inputs:
        verdict = f"A mechanism that needs {counted(inputs, 'input')}."
        if found.redundant:
            verdict += " It is also overconstrained, so statics cannot give all its joint loads."
    elif not found.redundant:
        verdict = "A structure, statically determinate."
    elif found.planar is not None and found.planar >= found.dof:
        verdict = f"A structure, statically determinate in its plane, with {redundant} out of it."
    else:
        verdict = f"A statically indeterminate structure, with {redundant}."
    if found.idle:
        verdict += f" {counted(found.idle, 'idle spin needs', 'idle spins need')} no input."
    if conditions := [
        f"the {noun}{'s' * (len(names) > 1)} {_names(names, MOST_NAMES)} "
        f"stay{'s' * (len(names) == 1)} {state}"
        for noun, names, state in _one_sided(found)
    ]:
        verdict += f" While {' and '.join(conditions)}, it has {_degrees(found.dof_with_contacts)}."
    return verdict


def _one_sided(found: Mobility) -> list[tuple[str, list[str], str]]:
    groups = ("contact", found.closed_contacts, "closed"), ("cable", found.taut_cables, "taut")
    return [group for group in groups if group[1]]


def one_sided_words(found: Mobility) -> str:
    """Such as "contacts closed"; empty if nothing takes further freedoms."""
    return " and ".join(f"{noun}s {state}" for noun, _, state in _one_sided(found))


def _degrees(dof: int) -> str:
    return counted(dof, "degree of freedom", "degrees of freedom")


def report_of(found: Mobility, model: Model, notes: Notes) -> MobilityText:
    idle = f" ({found.idle} idle)" if found.idle else ""
    touching = f", {found.dof_with_contacts} with its {words}" if (words := one_sided_words(found)) else ""
    headline = f"{_degrees(found.dof)}{idle}{touching}, {counted(found.redundant, 'redundant constraint')}"
    findings = [
        _counts(found) if found.bodies else "",
        *_pose_notes(found, notes),
        _section("Freedoms", _freedom_rows(found, model)),
        _loose_note(notes),
        _section("Loops", [f"{i}. {_loop(loop)}" for i, loop in enumerate(found.loops, 1)]),
        _section("Joints with redundant constraints, and their undetermined loads", _load_rows(notes)),
        *rigid_notes(model.flexible, SHARED_BY_STIFFNESS * bool(found.redundant)),
        _remedy(found, model, notes),
    ]
    inventory = [
        _section(f"Joints ({len(model.joints)})", [_joint_row(joint) for joint in model.joints], MOST_ROWS),
        _section(
            f"Moving parts ({len(model.bodies)}, {sum(body.mass for body in model.bodies):.4g} kg)",
            [f"{body.name}: {f'{body.mass:.4g} kg' if body.mass else 'massless'}" for body in model.bodies],
            MOST_ROWS,
        ),
        _section("Warnings", found.warnings, MOST_ROWS),
    ]
    return MobilityText(headline, tuple(filter(None, findings)), tuple(filter(None, inventory)))


def _counts(found: Mobility) -> str:
    def sum_for(each: int, total: int) -> str:
        return f"{each} x {parts} - {counted(each * len(found.bodies) - total, 'constraint')} = {total}"

    parts = counted(len(found.bodies), "part")
    rows = [f"In space: {sum_for(6, found.kutzbach)}"]
    if found.planar is not None:
        rows.append(f"In the plane: {sum_for(3, found.planar)}")
    return _section("Kutzbach's count", [*rows, _difference(found)])


def _difference(found: Mobility) -> str:
    if found.dof < found.kutzbach + found.redundant:
        return f"The true DOF is {found.dof}, because a loop closes only when it is stretched out as drawn."
    if not found.redundant:
        return "The count is the true DOF, because no constraint repeats another."
    repeat = counted(found.redundant, "constraint repeats", "constraints repeat")
    if found.planar is None:
        return f"The true DOF is {found.dof}, because {repeat} what the others already hold."
    if found.planar == found.dof:
        return (
            f"The planar count is the true DOF. In space, {repeat} what already keeps the parts in the plane."
        )
    return (
        f"Both counts miss the true DOF of {found.dof}, because {repeat} what the others already hold, "
        f"{found.dof - found.planar} of them within the plane."
    )


def _pose_notes(found: Mobility, notes: Notes) -> list[str]:
    texts = []
    if notes.singular:
        texts.append(
            f"Joints {_names(notes.singular)} are drawn in a singular pose, where the DOF seems to be "
            f"{notes.seeming_dof}. This report holds once they have moved a little."
        )
    if notes.shaky:
        texts.append(
            f"Joints {_names(notes.shaky)} are shaky: as drawn they allow a very small motion, which is not "
            "counted, and a load along it causes very large forces. Move a joint out of line."
        )
    return texts


def _loose_note(notes: Notes) -> str:
    if not notes.loose:
        return ""
    return (
        f"The spin of {_names([part for parts in notes.loose for part in parts])} needs an input, since the "
        "other inputs would hold nothing while it is loose. Fix a loose pin to one of its neighbours to "
        "save that input."
    )


def _freedom_rows(found: Mobility, model: Model) -> list[str]:
    rows, number = [], 1
    for _, group in groupby(found.freedoms, key=lambda freedom: (freedom.parts, freedom.joint, freedom.idle)):
        same = list(group)
        label = f"{number}-{number + len(same) - 1}" if len(same) > 1 else number
        rows.append(f"{label}. {_motion(same, model)}")
        number += len(same)
    return rows


def _motion(same: list[Freedom], model: Model) -> str:
    first = same[0]
    parts, s = _names(first.parts, MOST_NAMES), "s" if len(first.parts) == 1 else ""
    if len(first.parts) == len(model.bodies) > 3:
        parts = f"All {len(first.parts)} parts"
    if first.idle:
        return f"Idle: {parts} spin{s} while all else stays still."
    if first.joint is None:
        return f"{parts} float{s}."
    coordinates = [freedom.coordinate for freedom in same if freedom.coordinate]
    if not coordinates:
        return f"{parts} turn{s} in '{first.joint}'."
    which = f" ({', '.join(coordinates)})" if model.joint(first.joint).dof > 1 else ""
    return f"{parts} move{s}. Input: '{first.joint}'{which}."


def _loop(joints: list[str]) -> str:
    most = 2 * MOST_NAMES
    return " - ".join(
        joints if len(joints) <= most else [*joints[: most - 1], f"{len(joints) - most + 1} more"]
    )


def _load_rows(notes: Notes) -> list[str]:
    joints = defaultdict(list)
    for name, words in notes.undetermined_loads.items():
        joints[words].append(name)
    return [f"{_names(names)}: {words}" for words, names in joints.items()]


def _remedy(found: Mobility, model: Model, notes: Notes) -> str:
    joints = defaultdict(list)
    for change in found.remedy:
        joints[_new_type(change, model.joint(change.joint))].append(change.joint)
    rows = [
        f"Make {_names(names)} {new}." if new else f"Remove {_names(names)}." for new, names in joints.items()
    ]
    share = f"{found.redundant - notes.still_redundant} of " if notes.still_redundant else ""
    return _section(f"One way to remove {share}the redundant constraints and keep the motion", rows)


def _new_type(change: Change, old: Joint) -> str:
    """The type, and those of its axes that are new."""
    if change.type is None:
        return ""
    kept = list(getattr(old, "axis", None) or ())
    axes = {"axis": change.axis, "axis2": change.axis2}
    new = [f"{key} {direction_text(axis)}" for key, axis in axes.items() if axis and not _same(axis, kept)]
    return ", with ".join(filter(None, [change.type.replace("_", " "), " and ".join(new)]))


def _same(axis: list[float], other: list[float]) -> bool:
    return bool(other) and math.dist(axis, other) < 1e-9


def _joint_row(joint: Joint) -> str:
    row = f"{joint.name}: {joint.type.replace('_', ' ')}, {joint.dof} DOF"
    if joint.friction and joint.friction.radius is not None:
        row += f", friction radius {format_quantity(joint.friction.radius, 'm')}"
    drawn = joint.made_from
    if len(drawn) == 1 and drawn[0].name == joint.name and drawn[0].dof == joint.dof:
        return row if drawn[0].kind.lower() == joint.type else f"{row}, drawn as {drawn[0].kind}"
    return "\n    ".join([row, *(f"from {c.name}: {c.kind}, {c.dof:g} DOF" for c in drawn[:MOST_FINDINGS])])
