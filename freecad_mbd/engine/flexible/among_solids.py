"""Flexible bodies in a run whose other parts collide. Their own solids are only watched, undeformed."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ...model import Model
from ...model.colliding_pairs import NO_LAW, colliding_pairs, rigid_groups
from ...model.contacts import Contact


def colliding_as(divided: Model, whole: Model) -> Model:
    """Division moves joints off the bodies' solids, and the pairs that they kept apart must stay so.

    But parts that are fixed to one flexible body can now meet each other.
    """
    if not whole.collisions:
        return divided
    groups, names, solids = rigid_groups(whole), {part.name for part in whole.flexible}, whole.solids
    are_new = (colliding_pairs(divided).law_index != NO_LAW) & (colliding_pairs(whole).law_index == NO_LAW)
    pairs = [(solids[first], solids[second]) for first, second in np.argwhere(np.triu(are_new))]
    apart = [
        (one.name, other.name)
        for one, other in pairs
        if groups[one.body] != groups[other.body] or {one.body, other.body} & names
    ]
    return divided.replace(
        collisions=[group.replace(excluded=(*group.excluded, *apart)) for group in divided.collisions]
    )


def touch_message(model: Model, touching: Iterable[Contact]) -> str:
    """The rest of a sentence that ends the run, if one of these contacts is on a flexible body."""
    for part in model.flexible:
        for contact in touching:
            if part.name in (contact.body, contact.other):
                other = contact.other if contact.body == part.name else contact.body
                return (
                    f"'{other}' touches '{part.name}', and a flexible part is loaded only at fixed places. "
                    "Leave the part rigid, give that surface to a rigid part that is fixed to it, or leave "
                    "it out of the collision."
                )
    return ""
