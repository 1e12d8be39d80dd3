"""Whether a mechanism moves in parallel planes, and in which."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from ...diagrams.applied_wrenches import Action, acting_loads, load_actions, weight
from ...diagrams.momentum_balance import Balance, require_small, rigid_groups
from ...diagrams.screws import in_plane, shift
from ...diagrams.snapshot import Instant
from ...diagrams.unknown_wrenches import Tie, TieMaker, Unknown
from ...errors import InputError
from ...model.parameters import GROUND
from ...spatial import Array
from ...spatial.subspaces import NOISE, complement
from ...spatial.vectors import WORLD_AXES, cross_matrix, norm, positive_direction, unit

IN_PLANE = 1e-5  # the share of a motion or load that may leave the plane


def _narrowed(normals: Array, conditions: Array) -> Array:
    """Of the normals that some columns span, those that are at right angles to each row of conditions."""
    rows = np.vstack([np.reshape(conditions, (-1, 3)) @ normals, np.zeros((3, normals.shape[1]))])
    _, values, directions = np.linalg.svd(rows, full_matrices=False)
    return normals @ directions[values <= IN_PLANE].T


def _conditions(twists: Iterable[Array]) -> Array:
    """A twist keeps to a plane if its velocity lies in it, and its spin is along the normal."""
    return np.reshape([[twist[:3], *cross_matrix(twist[3:])] for twist in twists], (-1, 3))


class Plane:
    """`normal` is None if the motion is not planar.

    Closed contacts and drives that stand still count as constraints. Where constraints leave bodies
    `loose` to go out of the plane, the motion is planar if it starts so and nothing pushes them out.
    """

    def __init__(self, instant: Instant) -> None:
        require_small(instant)
        self.instant, self.ties = instant, TieMaker(instant).ties()
        self.space = space = Balance(instant, self.ties, None)
        self.constraints = [unknown for unknown in space.reactions if self._constrains(unknown)]
        self.matrix = space.constraint_matrix(self.constraints)
        self._motions = complement(self.matrix)
        self._twists = self._at_centres(self._motions)
        fixed = (tie.bodies for tie in self.ties if tie.link and not tie.efforts)
        groups = rigid_groups([GROUND, *space.bodies], fixed)
        self.groups = [group for group in groups if GROUND not in group]
        self.loose: list[str] = []
        self.leaving: list[str] = []  # the bodies whose motion is not planar
        self.normal = self._find_normal()

    @property
    def moves(self) -> bool:
        return bool(self._motions.size)

    def _constrains(self, unknown: Unknown) -> bool:
        if unknown.role == "drive":
            drive = next(d for d in self.instant.system.drives if d.freedom == unknown.freedom)
            rates = drive.law.derivative()(np.linspace(0, self.instant.model.end_time, 997))
            return not np.any(rates) and not drive.switch
        return unknown.freedom < 0

    def _at_centres(self, motions: Array) -> Array:
        """By motion and body, the scaled twist at the centre of mass."""
        instant, twists = self.instant, self.space.twists(motions)
        for i, body in enumerate(self.space.bodies):
            twists[:, i] = (
                twists[:, i] @ shift(instant.bodies[body].point - instant.origin) / self.space.scale
            )
        return twists

    def _present_motion(self) -> Array:
        """As `_at_centres`, the velocities and the accelerations."""
        states = [self.instant.bodies[body] for body in self.space.bodies]
        rates = np.array([[*s.velocity, *s.spin] for s in states]) / self.space.scale
        changes = np.array([[*s.acceleration, *s.alpha] for s in states]) / self.space.scale
        usual = norm(changes) + norm(rates) ** 2 / self.instant.length + norm(self.instant.model.gravity)
        return np.array([unit(rates), changes / (usual or 1.0)])

    def _hints(self, is_held: bool) -> Iterator[Array]:
        """Conditions that choose among normals which all fit, the weightiest first."""
        instant = self.instant
        joints = [(tie, instant.twists(tie.link)) for tie in self.ties if tie.link]
        for _, twists in sorted(joints, key=lambda own: not any(e.drive for e in own[0].efforts.values())):
            yield _conditions(unit(twist / self.space.scale) for twist in twists.values())
        for action in self.possible_loads:
            yield _conditions([np.append(unit(np.array(action.force)), unit(np.array(action.moment)))])
        for tie in self.ties:
            yield np.array([unknown.wrench[:3] for unknown in tie.unknowns if unknown.role == "normal"])
        for point in [*(tie.point for tie in self.ties), *(np.array(a.point) for a in self.possible_loads)]:
            yield (point - instant.origin) / instant.length
        for inertia in () if is_held else (instant.bodies[body].inertia for body in self.space.bodies):
            if norm(np.triu(inertia, 1)) > NOISE * np.trace(inertia):
                yield from map(cross_matrix, np.linalg.eigh(inertia)[1].T)
        yield from WORLD_AXES

    @cached_property
    def possible_loads(self) -> list[Action]:
        """The weights, and the loads in the directions in which they act, even those that are now zero."""
        instant = self.instant
        actions = [action for body in self.space.bodies for action in weight(instant, body)]
        actions += [action for load in acting_loads(instant) for action in load_actions(instant, load, 1.0)]
        return [action for action in actions if action.body != GROUND]

    def _find_normal(self) -> Array | None:
        normals = _narrowed(WORLD_AXES, _conditions(self._twists.reshape(-1, 6)))
        is_held = bool(normals.size)
        present = self._present_motion()
        normals = _narrowed(normals if is_held else WORLD_AXES, _conditions(present.reshape(-1, 6)))
        if not normals.size:
            self.leaving = self._out_of_plane(present, self._likeliest_normal(present))
            return None
        for conditions in self._hints(is_held):
            if normals.shape[1] > 1 and (fewer := _narrowed(normals, conditions)).size:
                normals = fewer
        normal = positive_direction(unit(np.where(np.abs(normals[:, 0]) > 1e-12, normals[:, 0], 0.0)))
        loose = [] if is_held else self._out_of_plane(self._twists, normal)
        if loose and not self._stays_by_symmetry(normal, loose):
            self.leaving = loose
            return None
        self.loose = loose
        return normal

    def _likeliest_normal(self, twists: Array) -> Array:
        """That of the first body that turns, outwards from the ground."""
        depth = self.instant.system.topology.depth
        for body in sorted(self.space.bodies, key=depth.__getitem__):
            for spin in twists[:, self.space.index[body], 3:]:
                if norm(spin) > IN_PLANE:
                    return unit(spin)
        return np.linalg.svd(twists.reshape(-1, 6)[:, :3])[2][-1]

    def _out_of_plane(self, twists: Array, normal: Array) -> list[str]:
        shares = np.abs(twists - twists @ in_plane(normal)).max(axis=(0, 2))
        bodies = self.space.bodies
        return [body for body, share in zip(bodies, shares, strict=True) if share > IN_PLANE / 10] or bodies

    def _stays_by_symmetry(self, normal: Array, loose: list[str]) -> bool:
        """Whether the motions out of the plane are apart from those in it, and nothing works on them."""
        space, instant = self.space, self.instant
        sideways = self._twists - self._twists @ in_plane(normal)
        for i, body in enumerate(space.bodies):
            sideways[:, i] = (sideways[:, i] * space.scale) @ shift(
                instant.origin - instant.bodies[body].point
            )
        motions = (sideways / space.scale).reshape(len(sideways), -1)
        pushes = [
            *self.matrix.T,
            *space.constraint_matrix([u for u in space.reactions if u.role == "drive"]).T,
        ]
        for tie in self.ties:
            pushes += [space.flat(space.across(tie, own.wrench)) for own in tie.efforts.values() if own.loads]
            pushes += [space.flat(space.across(tie, tie.total))] if "compliant" in tie.state else []
        loads: dict[tuple[str, str], Array] = {}
        for action in self.possible_loads:
            key = action.kind, action.name * (action.kind != "weight")
            own = loads.setdefault(key, np.zeros((len(space.bodies), 6)))
            own[space.index[action.body]] += action.wrench(instant.origin)
        pushes += [space.flat(wrenches) for wrenches in loads.values()]
        if any(np.abs(motions @ unit(push)).max() > IN_PLANE for push in pushes):
            return False
        tilted = (group for group in self.groups if self.turns(group, normal) and group[0] in loose)
        return not any(norm(self.unbalance(group, normal)) for group in tilted)

    def turns(self, group: list[str], normal: Array) -> bool:
        return bool(np.abs(self._twists[:, self.space.index[group[0]], 3:] @ normal).max(initial=0) > NOISE)

    def centre_of(self, group: list[str]) -> Array:
        states = [self.instant.bodies[body] for body in group]
        masses = [state.mass for state in states]
        return np.average([state.point for state in states], axis=0, weights=masses if any(masses) else None)

    def unbalance(self, group: list[str], normal: Array) -> Array:
        """The angular momentum across the normal for a unit spin about it, or zero if that is round-off."""
        centre, inertia = self.centre_of(group), np.zeros((3, 3))
        for state in (self.instant.bodies[body] for body in group):
            arm = cross_matrix(state.point - centre)
            inertia += state.inertia - state.mass * arm @ arm
        product = in_plane(normal)[:3, :3] @ inertia @ normal
        return product * (norm(product) > NOISE * np.trace(inertia))

    def leaves_at(self) -> float | None:
        """The time of the first later sample in which the motion is not in this plane."""
        instant, normal = self.instant, self.normal
        assert normal is not None
        table, rates = instant.result.table[instant.index :], []
        for column in instant.columns.body_columns().values():
            rates.append(table[:, [*range(column + 3, column + 6), *range(column + 14, column + 17)]])
        twists = np.array(rates) / self.space.scale
        floor = IN_PLANE * np.abs(twists).max() + 1e-12 * instant.length
        out = np.abs(twists - twists @ in_plane(normal)).max(axis=(0, 2)) > floor
        return float(instant.result.time[instant.index + out.argmax()]) if out.any() else None


def choose_dimensions(instant: Instant, dimensions: int | None) -> tuple[TieMaker, list[Tie], Array | None]:
    """The ties, and the plane's normal if they are to be counted in a plane.

    By default that is where the motion is planar and the plane's equations can stand alone.
    """
    if dimensions not in (None, 2, 3):
        raise InputError(f"Give dimensions as 2 or 3, not {dimensions!r:.60}.")
    require_small(instant)
    if dimensions == 3:
        return TieMaker(instant), TieMaker(instant).ties(), None
    plane = Plane(instant)
    if plane.normal is None and dimensions == 2:
        raise InputError("The motion is not planar, so it has no equations in 2D. Use 3 dimensions.")
    if plane.normal is not None:
        maker = TieMaker(instant, plane.normal)
        ties = maker.ties()
        normals = (u.wrench[:3] for tie in plane.ties for u in tie.unknowns if u.role == "normal")
        stands_alone = all(abs(normal @ plane.normal) < IN_PLANE for normal in normals)
        stands_alone &= all(rub.is_complete for tie in ties for rub in tie.rubs)
        if dimensions or (
            stands_alone and Balance(instant, ties, plane.normal).redundant <= plane.space.redundant
        ):
            return maker, ties, plane.normal
    return TieMaker(instant), plane.ties, None
