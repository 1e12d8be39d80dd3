"""Whether a mechanism moves in parallel planes, and in which."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ...errors import InputError
from ...model.parameters import GROUND
from ...spatial import Array
from ...spatial.planes import IN_PLANE, best_normal, plane_normals
from ...spatial.subspaces import NOISE, complement
from ...spatial.twists import ANGULAR, LINEAR, planar_projection
from ...spatial.vectors import WORLD_AXES, across, norm, positive_direction, unit
from ..kinetostatics.body_loads import BodyLoad, given_loads
from ..kinetostatics.momentum_balance import MomentumBalance, require_small, rigid_groups
from ..kinetostatics.pair_wrenches import KinematicPair, PairBuilder, Unknown
from ..kinetostatics.snapshot import Snapshot

ROUND_OFF = 1e-12
RATE_SAMPLES = 997  # that tell if a drive stands still; prime, to miss the zeros of a periodic law


def _parts(twists: ArrayLike) -> tuple[Array, Array]:
    """The angular and the linear vectors of any stack of twists."""
    rows = np.reshape(twists, (-1, 6))
    return rows[:, ANGULAR], rows[:, LINEAR]


def by_cause(loads: Iterable[BodyLoad]) -> dict[str | None, list[BodyLoad]]:
    """Loads by the name of their force element, and all weights under None."""
    groups: dict[str | None, list[BodyLoad]] = {}
    for load in loads:
        groups.setdefault(None if load.is_body_force else load.name, []).append(load)
    return groups


class MotionPlane:
    """`normal` is None if the motion is not planar.

    Closed contacts and drives that stand still count as constraints. Where constraints leave bodies
    `loose` to go out of the plane, the motion is planar if it starts so and nothing pushes them out.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        require_small(snapshot)
        self.snapshot, self.pairs = snapshot, PairBuilder(snapshot).pairs()
        self.balance = balance = MomentumBalance(snapshot, self.pairs, None)
        self.constraints = [unknown for unknown in balance.reactions if self._constrains(unknown)]
        self.matrix = balance.constraint_matrix(self.constraints)
        self._motions = complement(self.matrix)
        # By motion and body, the scaled twist at the centre of mass.
        self._twists = balance.at_centres(balance.twists(self._motions)) / balance.scale
        fixed = (pair.bodies for pair in self.pairs if pair.link and not pair.efforts)
        groups = rigid_groups([GROUND, *balance.bodies], fixed)
        self.groups = [group for group in groups if GROUND not in group]
        self.loose: list[str] = []
        self.leaving: list[str] = []  # the bodies whose motion is not planar
        self.normal = self._find_normal()

    @property
    def moves(self) -> bool:
        return bool(self._motions.size)

    def _constrains(self, unknown: Unknown) -> bool:
        if unknown.role == "drive":
            drive = next(d for d in self.snapshot.system.drives if d.freedom == unknown.freedom)
            rates = drive.law.derivative()(np.linspace(0, self.snapshot.model.end_time, RATE_SAMPLES))
            return not np.any(rates) and not drive.switch
        return unknown.freedom < 0

    def _present_motion(self) -> Array:
        """As `_twists`, but with the velocities and the accelerations in place of the motions."""
        states = [self.snapshot.bodies[body] for body in self.balance.bodies]
        rates = np.array([[*s.angular_velocity, *s.velocity] for s in states]) / self.balance.scale
        changes = np.array([[*s.angular_acceleration, *s.acceleration] for s in states]) / self.balance.scale
        usual = norm(changes) + norm(rates) ** 2 / self.snapshot.length + norm(self.snapshot.model.gravity)
        return np.array([unit(rates), changes / (usual or 1.0)])

    def _hints(self, is_held: bool) -> Iterator[tuple[ArrayLike, ArrayLike]]:
        """Angular and linear vectors that choose among normals which all fit, the most telling first."""
        snapshot = self.snapshot
        for pair in sorted(self.pairs, key=lambda pair: not any(own.drive for own in pair.efforts.values())):
            if pair.link:
                twists = snapshot.state.motion_subspace(pair.link).values()
                yield _parts([unit(twist / self.balance.scale) for twist in twists])
        for load in self.possible_loads:
            yield unit(np.array(load.moment)), unit(np.array(load.force))
        for pair in self.pairs:
            yield (), [unknown.wrench[LINEAR] for unknown in pair.unknowns if unknown.role == "normal"]
        points = [pair.point for pair in self.pairs] + [np.array(load.point) for load in self.possible_loads]
        for point in points:
            yield (), (point - snapshot.origin) / snapshot.length
        for inertia in () if is_held else (snapshot.bodies[body].inertia for body in self.balance.bodies):
            if norm(np.triu(inertia, 1)) > NOISE * np.trace(inertia):
                yield from ((axis, ()) for axis in np.linalg.eigh(inertia)[1].T)
        yield from (((), axis) for axis in WORLD_AXES)

    @cached_property
    def possible_loads(self) -> list[BodyLoad]:
        """The weights, and the loads in the directions in which they act, even those that are now zero."""
        return given_loads(self.snapshot, 1.0)

    def _find_normal(self) -> Array | None:
        normals = plane_normals(*_parts(self._twists))
        is_held = bool(normals.size)
        present = self._present_motion()
        normals = plane_normals(*_parts(present), normals if is_held else WORLD_AXES)
        if not normals.size:
            self.leaving = self._out_of_plane(present, self._likeliest_normal(present))
            return None
        for hint in self._hints(is_held):
            if normals.shape[1] > 1 and (fewer := plane_normals(*hint, normals)).size:
                normals = fewer
        normal = positive_direction(unit(np.where(np.abs(normals[:, 0]) > ROUND_OFF, normals[:, 0], 0.0)))
        loose = [] if is_held else self._out_of_plane(self._twists, normal)
        if loose and not self._stays_by_symmetry(normal, loose):
            self.leaving = loose
            return None
        self.loose = loose
        return normal

    def _likeliest_normal(self, twists: Array) -> Array:
        """That of the first body that turns, outwards from the ground."""
        depth = self.snapshot.system.topology.depth
        for body in sorted(self.balance.bodies, key=depth.__getitem__):
            for spin in twists[:, self.balance.index[body], ANGULAR]:
                if norm(spin) > IN_PLANE:
                    return unit(spin)
        return best_normal(linear=_parts(twists)[1])

    def _out_of_plane(self, twists: Array, normal: Array) -> list[str]:
        shares = np.abs(twists - twists @ planar_projection(normal)).max(axis=(0, 2))
        bodies = self.balance.bodies
        return [body for body, share in zip(bodies, shares, strict=True) if share > IN_PLANE / 10] or bodies

    def _stays_by_symmetry(self, normal: Array, loose: list[str]) -> bool:
        """Whether the motions out of the plane are apart from those in it, and nothing works on them."""
        balance = self.balance
        at_centres = (self._twists - self._twists @ planar_projection(normal)) * balance.scale
        sideways = np.einsum("mbi,bij->mbj", at_centres, np.linalg.inv(balance.to_origin))
        motions = (sideways / balance.scale**2 @ balance.rows.T).reshape(len(sideways), -1)
        drives = [unknown for unknown in balance.reactions if unknown.role == "drive"]
        wrenches = [balance.on_bodies(loads) for loads in by_cause(self.possible_loads).values()]
        for pair in self.pairs:
            wrenches += [
                balance.across(pair, pair.unit_efforts[name])
                for name, own in pair.efforts.items()
                if own.loads
            ]
            wrenches += [balance.across(pair, pair.total)] * pair.is_compliant
        generalised = [*self.matrix.T, *balance.constraint_matrix(drives).T, *map(balance.flat, wrenches)]
        if any(np.abs(motions @ unit(each)).max() > IN_PLANE for each in generalised):
            return False
        tilted = (group for group in self.groups if self.turns(group, normal) and group[0] in loose)
        return not any(norm(self.unbalance(group, normal)) for group in tilted)

    def turns(self, group: list[str], normal: Array) -> bool:
        """Whether a rigid group can turn about the normal."""
        spins = self._twists[:, self.balance.index[group[0]], ANGULAR] @ normal
        return bool((np.abs(spins) > NOISE).any())

    def unbalance(self, group: list[str], normal: Array) -> Array:
        """The angular momentum across the normal for a unit spin about it, or zero if that is round-off."""
        _, inertia = self.snapshot.mass_properties(group)
        product = across(inertia @ normal, normal)
        return product * (norm(product) > NOISE * np.trace(inertia))

    def leaves_at(self) -> float | None:
        """The time of the first later sample in which the motion is not in this plane."""
        snapshot, result, normal = self.snapshot, self.snapshot.result, self.normal
        if result is None or normal is None:
            return None
        motions = map(result.motion, self.balance.bodies)
        twists = np.array([np.hstack([m.angular_velocity, m.velocity]) for m in motions])[:, snapshot.index :]
        twists = twists / self.balance.scale
        floor = IN_PLANE * np.abs(twists).max() + ROUND_OFF * snapshot.length
        out = np.abs(twists - twists @ planar_projection(normal)).max(axis=(0, 2)) > floor
        return float(result.time[snapshot.index + out.argmax()]) if out.any() else None


def choose_dimensions(
    snapshot: Snapshot, dimensions: int | None
) -> tuple[PairBuilder, list[KinematicPair], Array | None]:
    """The pairs, and the plane's normal if they are to be counted in a plane.

    By default that is where the motion is planar and the plane's equations can stand alone.
    """
    if dimensions not in (None, 2, 3):
        raise InputError(f"Give dimensions as 2 or 3, not {dimensions!r:.60}.")
    require_small(snapshot)
    if dimensions == 3:
        return PairBuilder(snapshot), PairBuilder(snapshot).pairs(), None
    plane = MotionPlane(snapshot)
    if plane.normal is None and dimensions == 2:
        raise InputError("The motion is not planar, so it has no equations in 2D. Use 3 dimensions.")
    if plane.normal is not None:
        builder = PairBuilder(snapshot, plane.normal)
        pairs = builder.pairs()
        normals = (u.wrench[LINEAR] for pair in plane.pairs for u in pair.unknowns if u.role == "normal")
        stands_alone = all(abs(normal @ plane.normal) < IN_PLANE for normal in normals)
        stands_alone &= all(law.is_complete for pair in pairs for law in pair.friction_laws)
        redundant = MomentumBalance(snapshot, pairs, plane.normal).redundant
        if dimensions or (stands_alone and redundant <= plane.balance.redundant):
            return builder, pairs, plane.normal
    return PairBuilder(snapshot), plane.pairs, None
