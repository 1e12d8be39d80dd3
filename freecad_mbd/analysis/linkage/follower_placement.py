"""Moving each follower that is drawn off its curve onto it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ...errors import InputError
from ...model import Cam, Model, PointOnCurve
from ...model.forces import with_zeros_of
from ...model.higher_pairs import HigherPair
from ...model.joints import Joint
from ...model.motions import Motion, slide
from ...model.parameters import Direction, declare, parameters
from ...spatial import Vec
from ...spatial.vec3 import norm, unit
from ...units.formatting import format_quantity
from .positions import set_joints

MOST_ROUNDS = 8
GEOMETRY = ("name", "bodies", "point", "curve", "axis", "radius", "curve2")
PRECISION = 1e-5  # to which a gap is closed, as a share of the gap that still counts as touching


@dataclass(frozen=True)
class _Approaching(HigherPair):
    """The pair with one more freedom, which takes the follower towards its curve."""

    outward: Vec = declare(Direction(), "From the curve to the follower.")


@dataclass(frozen=True)
class _ApproachingCam(Cam, _Approaching):
    def motions(self) -> tuple[Motion, ...]:
        return slide("gap", self.outward), *super().motions()


@dataclass(frozen=True)
class _ApproachingPoint(PointOnCurve, _Approaching):
    def motions(self) -> tuple[Motion, ...]:
        return slide("gap", self.outward), *super().motions()


def _geometry(joint: Joint) -> dict[str, Any]:
    return {key: getattr(joint, key) for key in GEOMETRY if key in parameters(type(joint))}


def _off_curve(model: Model, share: float = 1.0) -> dict[str, HigherPair]:
    pairs = (joint for joint in model.joints if isinstance(joint, HigherPair))
    return {pair.name: pair for pair in pairs if not pair.touches(share)}


def _side(pair: HigherPair) -> str:
    """A follower is on the left of its track, so inside one that runs anticlockwise."""
    track = pair.closest_points.track_positions[0].track
    return " from the inside" if isinstance(pair, Cam) and track.is_closed and track.turns[-1] > 0 else ""


def _nearer(model: Model, pairs: dict[str, HigherPair]) -> Model:
    loose = {
        name: (_ApproachingCam if isinstance(pair, Cam) else _ApproachingPoint)(
            **_geometry(pair), outward=unit(pair.gap)
        )
        for name, pair in pairs.items()
    }
    moved = set_joints(
        model.replace(joints=[loose.get(joint.name, joint) for joint in model.joints], faults=()),
        {f"{name}.gap": -norm(pair.gap) for name, pair in pairs.items()},
    )
    joints = [pairs[j.name].replace(**_geometry(j)) if j.name in pairs else j for j in moved.joints]
    forces = list(map(with_zeros_of, moved.forces, model.forces))  # the start is where they touch
    return moved.replace(joints=joints, forces=forces, warnings=model.warnings, faults=model.faults)


def with_followers_on_curves(model: Model) -> Model:
    """The model in the nearest pose in which its followers touch. Driven joints stand still if they can."""
    drawn = _off_curve(model)
    if not drawn:
        return model
    misses = {
        name: f"'{pair.bodies[1]}' is drawn {format_quantity(norm(pair.gap), 'm')} off"
        for name, pair in drawn.items()
    }
    for _ in range(MOST_ROUNDS):
        if not (left := _off_curve(model, PRECISION)):
            break
        try:
            model = _nearer(model, left)
        except InputError:
            break
    for name, pair in _off_curve(model).items():
        raise pair.error(
            f"{misses.get(name, 'its follower is off')} its curve, and its other joints do not let it get "
            "there. Move the parts together, or free them to."
        )
    notes = [
        f"Joint '{name}': {miss} its curve, and was moved onto it{_side(drawn[name])}."
        for name, miss in misses.items()
    ]
    return model.replace(warnings=(*model.warnings, *notes))
