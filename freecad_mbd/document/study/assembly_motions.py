"""Imports the motions of the Assembly workbench's own simulation as drives."""

from __future__ import annotations

import math
import re
from typing import Any

import numpy as np

from ...assembly import AssemblyDescription, DrawnConstraint
from ...errors import InputError, prefixed, quoted
from ...model import Drive
from ...model.joints import Joint
from ...model.laws import from_freecad_formula
from ...model.parameters import GROUND
from ..object_tree import Assembly, is_document
from ..session import App
from .context import StudyReader
from .joint_settings import one_or_several

# For each type of motion: the freedom that it drives, and that freedom's unit.
_FREEDOMS = {"Angular": ("turn", "rad"), "Linear": ("slide", "m")}
_NO_OFFSET = 1e-12  # m or rad; the formula is written to 12 places


def simulations(assembly: Assembly) -> list[App.DocumentObject]:
    """Those with a motion. They are known by their properties, since headless they have no proxies."""
    if is_document(assembly):
        return []
    return [
        obj
        for obj in assembly.Document.Objects
        if obj.TypeId == "App::FeaturePython"
        and hasattr(obj, "cTimeStepOutput")
        and _motions(obj)
        and (obj.getParentGeoFeatureGroup() or _owner(obj)) == assembly
    ]


def _motions(simulation: App.DocumentObject) -> list[App.DocumentObject]:
    return [obj for obj in getattr(simulation, "Group", ()) if _has_formula(obj)]


def _has_formula(obj: App.DocumentObject) -> bool:
    """FreeCAD skips a motion whose formula is empty."""
    return hasattr(obj, "MotionType") and bool(obj.Formula.strip())


def _joint_of(motion: App.DocumentObject) -> App.DocumentObject | None:
    return motion.Joint[0] if motion.Joint else None


def _owner(simulation: App.DocumentObject) -> App.DocumentObject | None:
    """FreeCAD 1.0 drops the group that holds simulations, which leaves only their joints to go by."""
    joints = filter(None, map(_joint_of, _motions(simulation)))
    return next((joint.getParentGeoFeatureGroup() for joint in joints), None)


def simulation_settings(assembly: Assembly) -> dict[str, Any]:
    """The end time and step of the assembly's first simulation, whose start becomes time zero."""
    for simulation in simulations(assembly)[:1]:
        times = {
            "end_time": simulation.bTimeEnd.Value - simulation.aTimeStart.Value,
            "step": simulation.cTimeStepOutput.Value,
        }
        return {key: value for key, value in times.items() if value > 0}
    return {}


def import_motions(reader: StudyReader, description: AssemblyDescription) -> None:
    """Drive each joint that a motion moves and the study does not."""
    scene = reader.scene
    found = simulations(scene.assembly)
    if not found:
        return
    simulation, imported = found[0], []
    driven = {name for name, joint in scene.joints.items() if joint.drives}
    constraints = {constraint.alias: constraint for constraint in description.constraints}
    for motion in _motions(simulation):
        target = _joint_of(motion)
        if target is not None and scene.has_joint(target) and scene.joint(target).name in driven:
            continue
        try:
            if target is None or target.Name not in constraints or not scene.has_joint(target):
                raise InputError("Its joint is deleted, suppressed, broken or replaced.")
            joint = scene.joint(target)
            drive = _drive(reader, motion, simulation.aTimeStart.Value, joint, constraints[target.Name])
            scene.joints[joint.name] = joint.replace(drive=one_or_several([*joint.drives.values(), drive]))
            imported.append(joint.name)
        except InputError as error:
            reader.fault(
                f"The motion '{motion.Label}' of the simulation '{simulation.Label}' cannot be used. {error} "
                "Mend or delete the motion, or drive that joint in a study."
            )
    if imported:
        others = f" Not used: {quoted(other.Label for other in found[1:])}." if found[1:] else ""
        reader.warnings.append(f"The simulation '{simulation.Label}' drives {quoted(imported)}.{others}")


def _drive(
    reader: StudyReader, motion: App.DocumentObject, start: float, joint: Joint, constraint: DrawnConstraint
) -> Drive:
    freedom, unit = _FREEDOMS[motion.MotionType]
    if freedom not in joint.coordinates:
        raise InputError(f"The joint '{joint.name}' cannot {freedom}.")
    position, sign = _coordinate(reader, joint, constraint, freedom)
    with prefixed("Its formula"):
        formula = from_freecad_formula(motion.Formula, unit, round(position, 12))
    if start:
        formula = re.sub(r"\b(time|t)\b", f"(time + {start!r} s)", formula)
    # A joint made of several constraints may count its coordinate another way than this one does.
    offset = joint.starts[freedom] - sign * position
    offset = math.remainder(offset, math.tau) if unit == "rad" else offset
    if sign < 0 or abs(offset) > _NO_OFFSET:
        formula = f"{offset:.12f} {unit} {'+' if sign > 0 else '-'} ({formula})"
    return Drive(position=formula, absolute=True, freedom=freedom if len(joint.coordinates) > 1 else None)


def _coordinate(
    reader: StudyReader, joint: Any, constraint: DrawnConstraint, freedom: str
) -> tuple[float, int]:
    """FreeCAD's coordinate of a constraint at time zero, and its sign against the joint's."""
    moves = [reader.scene.move_of_body(name) for name in constraint.parts]
    first, second = (move @ frame for move, frame in zip(moves, constraint.frames, strict=True))
    relative = np.linalg.solve(first, second)
    position = relative[2, 3] if freedom == "slide" else math.atan2(relative[1, 0], relative[0, 0])
    in_order = constraint.parts[0] == joint.bodies[0] or (
        joint.bodies[0] == GROUND and constraint.parts[1] == joint.bodies[1]
    )
    return float(position), 1 if (first[:3, 2] @ joint.axis > 0) == in_order else -1
