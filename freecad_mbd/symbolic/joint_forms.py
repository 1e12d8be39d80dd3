"""Which chains of motions the equations can express. Any other would come out wrong, so it is refused."""

from __future__ import annotations

from itertools import combinations

from ..model import Screw
from ..model.joints import ANGLE_TOLERANCE, Joint
from ..spatial.vec3 import cross, dot, norm
from .coupling_terms import COUPLINGS
from .spanning_tree import ALWAYS_CLOSING

WITH_OWN_TERMS = (Screw, *COUPLINGS, *ALWAYS_CLOSING)


def require_known_form(joint: Joint) -> None:
    if any(motion.track_positions for motion in joint.motions()):
        raise joint.error(
            f"a {joint.type} joint follows a traced curve, which cannot be written in symbols. Use pins, "
            "sliders or a contact of circles and planes in its place, or run the model for numbers."
        )
    if not isinstance(joint, WITH_OWN_TERMS) and (oddity := _oddity(joint)):
        raise joint.error(
            f"a {joint.type} joint {oddity}, which cannot be written in symbols. Use pins, sliders and "
            "couplings in its place, or run the model for numbers."
        )


def _oddity(joint: Joint) -> str:
    """How a joint differs from slides at right angles, followed by a pin, a cross or a ball at its centre."""
    motions = joint.motions()
    if len({m.freedom for m in motions}) < len(motions) or any(m.ratio != 1 for m in motions):
        return "has geared motions"
    for one, later in combinations(motions, 2):
        if later.kind != "slide":
            continue
        if one.kind == "slide" and abs(dot(one.axes[0], later.axes[0])) > ANGLE_TOLERANCE:
            return "has slides that are not at right angles"
        if one.kind != "slide" and any(norm(cross(a, later.axes[0])) > ANGLE_TOLERANCE for a in one.axes):
            return "has a slide that turns"
    turns = [m for m in motions if m.kind != "slide"]
    if any(m.point != joint.centre for m in turns):
        return "turns about another point than its centre"
    if len(turns) == 1 and (turns[0].freedom == "turn" or len(turns[0].axes) == 3):
        return ""
    axes = [("turn", getattr(joint, "axis", None)), ("turn2", getattr(joint, "axis2", None))]
    if turns and [(m.freedom, *m.axes) for m in turns] != axes:
        return "has other turns than 'turn' about axis and 'turn2' about axis2"
    return ""
