"""How stiffly each joint resists moments, which decides how redundant joints share their load."""

from __future__ import annotations

from ...model.joints import Joint

# A bearing of unknown length is this fraction of the span of the joints, so the lever rule holds to 1e-5.
SHORT = 1e-3
GUIDES = ("revolute", "prismatic", "cylindrical")
_BEARINGS = (*GUIDES, "screw", "universal", "pin_slot")


def moment_arms(element: object, span: float) -> tuple[float, float]:
    """The arms, m, at which a moment across a joint's axis and one about it count as much as a force.

    A bearing's two ends carry F / 2 + M / length and F / 2 - M / length, whose squares add up to half
    of those of F and M / (length / 2).
    """
    if not (isinstance(element, Joint) and element.type in _BEARINGS):
        return span, span
    length = element.friction.length if element.friction and element.type in GUIDES else None
    tilting = max((length or 0.0) / 2, SHORT * span)
    if element.type in ("universal", "pin_slot"):
        return tilting, tilting
    return tilting, SHORT * span if element.type == "prismatic" else span
