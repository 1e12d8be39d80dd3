"""What acts within the joints of an MJCF file: drives, stops and friction."""

from __future__ import annotations

import numpy as np

from ....engine.state import State
from ....model import Drive, Limits
from ....model.joints import Joint
from ....model.laws import Expression
from ....model.parameters import Element
from ..gearing import Freedom
from ..kinematic_tree import DRY_FRICTION, NO_PLAY, constant_friction_paths, starts_on, viscous_freedoms
from ..xml_text import Tag, text_of
from .document import FAR, Document
from .linkage import Linkage, set_range
from .signals import Signals

_DEGREE = 4  # of the polynomial in an equality


def add_to(tag: Tag, name: str, amount: float) -> None:
    if amount:
        tag.set(name, text_of(float(tag.get(name, 0)) + amount))


class JointSettings:
    def __init__(self, document: Document, linkage: Linkage, signals: Signals, state: State) -> None:
        self._document, self._linkage, self._signals, self._state = document, linkage, signals, state
        self._ledger = document.ledger

    def add_all(self) -> None:
        for freedom, axis in self._linkage.coordinates.items():
            joint, tag = self._document.model.joint(freedom[0]), self._linkage.mounts[axis].tag
            if stops := joint.stops.get(freedom[1]):
                self._add_stops(joint, tag, stops)
            if drive := joint.drives.get(freedom[1]):
                self._add_drive(joint, freedom, drive)
            if joint.friction and joint.dof == 1:
                self._add_friction(joint, freedom[1], tag)

    def _add_stops(self, joint: Joint, tag: Tag, stops: Limits) -> None:
        if stops.min is not None or stops.max is not None:
            low, high = -FAR if stops.min is None else stops.min, FAR if stops.max is None else stops.max
            set_range(tag, low, max(high, low + NO_PLAY))
            self._document.rebounds.append((tag, "solreflimit", stops.restitution))
        self._ledger.keep(joint, "limits.min limits.max limits.freedom limits.restitution")

    def _add_drive(self, joint: Joint, freedom: Freedom, drive: Drive) -> None:
        if drive.gearbox:
            self.add_armature(freedom, drive.gearbox.reflected_inertia)
        paths = "velocity position freedom absolute gearbox.ratio gearbox.rotor_inertia gearbox.lead"
        self._ledger.keep(joint, " ".join(f"drive.{path}" for path in paths.split()))
        if not starts_on(drive.switch):
            self._ledger.note(joint, "its drive is left out, since it is off at the start.", "drive.switch")
            return
        self.impose(freedom, drive.travel(joint.coordinates[freedom[1]]), joint)

    def add_armature(self, freedom: Freedom, inertia: float) -> None:
        axis, armatures = self._linkage.coordinates[freedom], self._linkage.armatures
        add_to(self._linkage.mounts[axis].tag, "armature", inertia)
        armatures[axis] = armatures.get(axis, 0.0) + inertia

    def impose(self, freedom: Freedom, law: Expression, owner: Element) -> None:
        """An equality makes the motion. The motor beside it is for whoever switches that off."""
        document, signals, name = self._document, self._signals, self._linkage.name_of(freedom)
        travel = signals.of_law(law - law(0.0), _DEGREE, owner)
        speed = np.nanmax(abs(law.derivative()(np.linspace(0, document.model.end_time, 1001))))
        slides = self._linkage.coordinates[freedom].motion.kind == "slide"
        document.paces.append(float(speed) / (document.size if slides else 1.0))
        powers, label = [0.0, *travel.powers[1:], 0, 0, 0][: _DEGREE + 1], f"{name}.drive"
        clock = signals.clock if any(powers) else None
        if travel.waves:
            own = document.fixed_tendon(label, {name: 1.0} | signals.terms(travel, -1.0)).get("name")
            time = document.fixed_tendon(f"{name}.time", {clock: 1.0}).get("name") if clock else None
            document.equality("tendon", label, tendon1=own, tendon2=time, polycoef=powers)
        else:
            document.equality("joint", label, joint1=name, joint2=clock, polycoef=powers)
        document.actuator(f"{name}.motor", joint=name)

    def _add_friction(self, joint: Joint, freedom: str, tag: Tag) -> None:
        friction = joint.friction
        assert friction
        if freedom in viscous_freedoms(joint):
            add_to(tag, "damping", friction.viscous)
            self._linkage.resist(self._linkage.row_of_freedom((joint.name, freedom)), 0.0, friction.viscous)
            self._ledger.keep(joint, "friction.viscous")
        if friction.effort or not friction.static:
            add_to(tag, "frictionloss", friction.kinetic * (friction.effort or 0.0))
            self._ledger.keep(joint, constant_friction_paths(friction))
            return
        link = self._state.system.topology.joint_links[joint.name]
        start = self._state.freedom(link.freedoms[freedom])
        effort = start.friction_limit * friction.kinetic / friction.static if start.stuck else start.friction
        add_to(tag, "frictionloss", abs(float(np.nan_to_num(effort, posinf=0.0))))
        text = (
            "its dry friction stays that of sliding under the starting load, since MuJoCo's ignores the load."
        )
        self._ledger.note(joint, text, DRY_FRICTION)
