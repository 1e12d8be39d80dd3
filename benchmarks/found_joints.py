"""The share of moving joints that Find Joints recovers from the solids alone, and its false proposals.

    python -m benchmarks.found_joints [-v] [--nameless] [EXAMPLE or FILE.FCStd ...]

Each design's parts are copied into a document without joints. A joint is recovered if a ticked proposal of
its type lies on its axis, between the same two rigid bodies. A slider and a cylindrical joint count alike.
With --nameless the parts are renamed, so that their names give no hint.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

import freecad_mbd as mbd
from freecad_mbd import examples
from freecad_mbd.document.joint_finding import FoundJoints
from freecad_mbd.document.mass_properties.part_solids import solids_of
from freecad_mbd.document.parts import Structure
from freecad_mbd.document.session import App, Part, opened
from freecad_mbd.document.study.study_reader import Reading, read_study

# Those whose joints are drawn as pins, bores and guides.
EXAMPLES = (
    "slider-crank engine four-bar scissor-lift toggle-clamp planetary-gear geneva ratchet involute-gears"
)
# What each type of drawn joint may be found as. An unlocked axial constraint stands for a hinge too.
MATCHES = {
    "revolute": ("revolute",),
    "prismatic": ("prismatic", "cylindrical"),
    "cylindrical": ("prismatic", "cylindrical", "revolute"),
    "spherical": ("spherical",),
    "pin_slot": ("pin_slot",),
}
HINGES = {"revolute", "cylindrical"}
OFF_AXIS, SKEW = 2e-3, 0.05  # m and rad


def plain_copy(reading: Reading) -> Any:
    document = App.newDocument("Plain")
    for member in Structure(reading.assembly).members.values():
        if solids := solids_of(member.obj, member.frame):
            part = document.addObject("Part::Feature", "Part")
            part.Shape, part.Label = Part.makeCompound(solids), member.name
    document.recompute()
    return document


def drawn_bodies(reading: Reading) -> Callable[[str], str]:
    """From the name of a part or a body to that of its rigid body."""
    bodies = DisjointSet(["ground", *(body.name for body in reading.model.bodies)])
    for joint in reading.model.joints:
        if joint.type == "fixed":
            bodies.merge(*joint.bodies)
    owners = {member.name: name for name, members in reading.members.items() for member in members}
    return lambda name: bodies[owners.get(name, name if name in bodies else "ground")]


def is_in_place(joint: Any, proposal: Any) -> bool:
    arm = np.subtract(proposal.point, joint.point)
    if proposal.type not in MATCHES[joint.type]:
        return False
    if joint.type == "spherical":
        return bool(np.linalg.norm(arm) < OFF_AXIS)
    is_on_axis = (
        "prismatic" in (joint.type, proposal.type) or np.linalg.norm(np.cross(arm, joint.axis)) < OFF_AXIS
    )
    return bool(is_on_axis and np.linalg.norm(np.cross(joint.axis, proposal.axis)) < SKEW)


def as_drawn(joint: Any, reading: Reading) -> Any:
    """Where a joint is on its last body as that is drawn, before the loops were closed."""
    body = next((body for body in reading.model.bodies if body.name == joint.bodies[1]), None)
    back = np.linalg.inv(body.closing_transform) if body else np.eye(4)
    axis = back[:3, :3] @ getattr(joint, "axis", (0, 0, 1))
    return SimpleNamespace(
        type=joint.type, bodies=joint.bodies, point=(back @ [*joint.point, 1])[:3], axis=axis
    )


def found_in(plain: Any, is_nameless: bool) -> FoundJoints:
    """The proposals, with the parts' own names."""
    names = {part.Name if is_nameless else part.Label: part.Label for part in plain.Objects}
    for part, name in zip(plain.Objects, names, strict=True):
        part.Label = name
    found = mbd.find_joints(plain)
    return FoundJoints(tuple(replace(p, parts=tuple(map(names.get, p.parts))) for p in found))


def score(name: str, is_verbose: bool, is_nameless: bool) -> tuple[int, int, int, int]:
    """The counts of recovered and of drawn joints, of false proposals, and 1 if the ground is right."""
    with opened(examples.path(name) if name in examples.EXAMPLES else name) as document:
        reading = read_study(document, repair=True)
        plain = plain_copy(reading)
    start = time.process_time()
    found = found_in(plain, is_nameless)
    seconds = time.process_time() - start
    body_of, left = drawn_bodies(reading), found.joints
    drawn = [j for j in reading.model.joints if j.type in MATCHES and len(set(map(body_of, j.bodies))) == 2]
    drawn = [as_drawn(joint, reading) for joint in drawn]
    missed, matched = [], []
    for joint in drawn:
        # Of three bodies on one pin, any two pairs will do.
        shared = {
            body_of(body)
            for other in drawn
            if other is joint or ({joint.type, other.type} <= HINGES and is_in_place(joint, other))
            for body in other.bodies
        }
        ends = set(map(body_of, joint.bodies))
        fitting = [p for p in found.joints if is_in_place(joint, p) and set(map(body_of, p.parts)) <= shared]
        again = [p for p, pair in matched if p in fitting and pair == ends]  # a second bearing
        fitting = again or sorted(
            (p for p in fitting if p in left), key=lambda p: set(map(body_of, p.parts)) != ends
        )
        if fitting:
            matched.append((fitting[0], ends))
            left = [p for p in left if p is not fitting[0]]
        else:
            missed.append(joint)
    welds = [p for p in found.ticked if p.type == "rigid" and len(set(map(body_of, p.parts))) == 2]
    print(
        f"{name}: {len(drawn) - len(missed)} of {len(drawn)} in {seconds:.2f} s, {len(plain.Objects)} parts"
    )
    for joint in missed:
        print(f"    missed {joint.type} {joint.bodies}")
    for proposal in (*left, *welds):
        print(f"    false {proposal.type} {proposal.parts}: {proposal.reason}")
    wrong = [p.parts[0] for p in found if p.type == "ground" and body_of(p.parts[0]) != body_of("ground")]
    if wrong:
        print(f"    another ground: {wrong}")
    if is_verbose:
        print(found)
    App.closeDocument(plain.Name)
    return len(drawn) - len(missed), len(drawn), len(left) + len(welds), int(not wrong)


def main() -> None:
    names = [word for word in sys.argv[1:] if not word.startswith("-")] or EXAMPLES.split()
    scores = [score(name, "-v" in sys.argv, "--nameless" in sys.argv) for name in names]
    recovered, total, false, grounds = np.sum(scores, axis=0)
    print(f"Recovered {recovered} of {total} ({recovered / max(total, 1):.0%}), with {false} false proposals")
    print(f"No other ground than the drawn one in {grounds} of {len(names)} designs")


if __name__ == "__main__":
    main()
