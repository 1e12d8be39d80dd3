"""Path drives in MJCF: the drives of their joints, or three slides that lead a point from outside."""

from __future__ import annotations

from dataclasses import dataclass

from ....model import Model, PathDrive
from ....model.joints import Joint
from ....model.motions import Motion, ball, slides_in_space
from ....model.parameters import GROUND
from ..kinematic_tree import account_for_switch
from ..ledger import Ledger
from ..xml_text import Names
from .joint_settings import JointSettings

_IN_TRAVELS = "body point x y z waypoints smooth curve reverse duration speed profile ramp pause"


@dataclass(frozen=True)
class Lead(Joint):
    """It holds nothing, but its coordinates are the travels of a point along the world's axes."""

    def motions(self) -> tuple[Motion, ...]:
        return *slides_in_space(), ball(self.point)


def leads_of(model: Model, ledger: Ledger) -> dict[Lead, PathDrive]:
    names = Names(ledger, reserved=[joint.name for joint in model.joints])
    return {
        Lead(names.new(path.name), bodies=(GROUND, path.body), point=path.point): path
        for path in model.paths
        if account_for_switch(ledger, path, path.switch)
    }


def drive_leads(leads: dict[Lead, PathDrive], joints: JointSettings, ledger: Ledger) -> None:
    for lead, path in leads.items():
        ledger.keep(path, _IN_TRAVELS)
        for axis, law in path.travels.items():
            joints.impose((lead.name, axis), law, path)
