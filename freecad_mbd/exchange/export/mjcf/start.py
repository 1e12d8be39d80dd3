"""The starting velocities of an MJCF file: in its keyframe, and by a brief push for whoever skips that."""

from __future__ import annotations

import numpy as np

from ....engine.state import State
from ....model.parameters import GROUND
from ....spatial import Array
from ..xml_text import Tag, add
from .document import Document
from .linkage import Linkage
from .signals import Signals

# Pushes that die away in one step and in two. Their shares make the whole impulse, and cancel its delay.
_PUSHES = ((1, 2.0), (2, -1.0))
_NO_RATE = 1e-12  # of the greatest


def starting_rates(linkage: Linkage, state: State) -> Array:
    """Of each freedom of the file."""

    def twist(body: str) -> Array:
        own = state.body(body)
        return np.r_[own.angular_velocity, own.velocity - np.cross(own.angular_velocity, own.position)]

    rates, twists = (
        np.zeros(len(linkage.twists)),
        {body: twist(body) for body in (GROUND, *linkage.tree.bodies)},
    )
    for link in linkage.links:
        if link.axes:
            leaders = [axis for axis in link.axes if not axis.leader]
            spread = np.zeros((len(rates), 0))
            for leader in leaders:
                block = np.zeros((len(rates), len(leader.motion.axes)))
                for axis in link.axes:
                    if leader in (axis, axis.leader):
                        block[linkage.mounts[axis].columns] = axis.motion.ratio * np.eye(block.shape[1])
                spread = np.hstack([spread, block])
            relative = twists[link.far] - twists[link.near]
            rates += spread @ np.linalg.lstsq(linkage.twists.T @ spread, relative, rcond=None)[0]
    return np.where(abs(rates) > _NO_RATE * max(1.0, abs(rates).max(initial=0.0)), rates, 0.0)


def add_start(document: Document, linkage: Linkage, signals: Signals, rates: Array, step: float) -> None:
    momenta = linkage.mass_times(rates)
    velocities: dict[Tag, list[float]] = {tag: [start[1]] for tag, start in signals.starts.items()}
    impulses = {tag: [signals.armature * start[1]] for tag, start in signals.starts.items()}
    for mount in linkage.mounts.values():
        velocities.setdefault(mount.tag, []).extend(rates[mount.columns])
        impulses.setdefault(mount.tag, []).extend(momenta[mount.columns])
    singles = {tag.attrib["name"]: own[0] for tag, own in impulses.items() if len(own) == 1 and own[0]}
    targets = [
        {"joint": tag.get("name"), "gear": own} for tag, own in impulses.items() if len(own) > 1 and any(own)
    ]
    if singles:
        targets.append({"tendon": document.fixed_tendon("start", singles).get("name")})
    for target in targets:
        for steps, share in _PUSHES:
            time = steps * step
            document.timer(
                "start",
                1.0,
                (share / time, 0, 0),
                dyntype="filter",
                dynprm=time,
                gainprm=-share / time,
                **target,
            )
    # MuJoCo numbers the joints by their bodies, in the order of the file.
    joints = [
        tag for body in document.sections["worldbody"].iter("body") for tag in body if tag in velocities
    ]
    qvel = [rate for tag in joints for rate in velocities[tag]]
    add(
        document.sections["keyframe"],
        "key",
        name="start",
        qvel=qvel or None,
        act=document.activations or None,
    )
    for body in document.model.bodies:
        document.ledger.keep(body, "velocity angular_velocity")
    for joint in document.model.joints:
        document.ledger.keep(joint, "initial_velocity")
