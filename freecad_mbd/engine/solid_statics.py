"""Statics with solids. Each of their contacts has a stand-in, whose points are moved onto the true ones."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from ..model import Model
from ..model.parameters import GROUND
from ..results.solid_contacts import CONTACT, FORCE, NORMAL, POINT_WIDTH, POSITION
from ..spatial import Array, Mask
from .contact_points_at_rest import Indices, PointSet
from .contact_statics import NEAR, ContactStatics
from .solid_points import MOST_POINTS, USUAL_PLAY, Points, SolidPoints, spread_out
from .stand_ins import PoseWithPoints, with_stand_ins
from .system import System

LEAST_SLOTS, FEW_CONTACTS = 12, 4  # so few contacts all get a stand-in at once
SOON = 0.01  # as a share of the mechanism's size: a point with a smaller gap is worth a slot
LARGEST_TURN = 0.4  # rad, in a step
FAR = 1e6  # times the mechanism's size: the gap of a slot that holds no point
Found = TypeVar("Found")
UNMOVED = 1e-10  # m or rad


class NeedsRoom(Exception):
    """The `Slots` have grown, so the model must be laid out again."""


class Slots:
    """How many points the stand-in of each contact has room for, by key."""

    def __init__(self, solids: SolidPoints) -> None:
        self.solids, keys = solids, solids.keys
        self.counts = dict.fromkeys(
            keys if len(keys) <= FEW_CONTACTS else solids.named or keys[:1], LEAST_SLOTS
        )

    def model(self) -> Model:
        up = np.tile(np.eye(3)[2], (MOST_POINTS, 1))
        return with_stand_ins(
            self.solids, {k: (0 * up[:n], up[:n], np.ones(n)) for k, n in sorted(self.counts.items())}
        )

    def require_room(self, points: Points, soon: float) -> None:
        grown = {}
        for key in np.unique(points.key).tolist():
            needed = int(((points.key == key) & (points.gap < soon)).sum())
            if key not in self.counts or self.counts[key] < min(needed, MOST_POINTS):
                grown[key] = min(max(LEAST_SLOTS, needed + needed // 2), MOST_POINTS)
        if grown:
            self.counts |= grown
            raise NeedsRoom


def with_room(
    model: Model,
    attempt: Callable[[Model, Slots | None], Found],
    announce: Callable[[], None] = lambda: None,
    play: float = USUAL_PLAY,
) -> Found:
    """Make attempts on the model with stand-ins, until those have room for all the points that turn up."""
    if not model.has_solid_contact:
        return attempt(model, None)
    slots = Slots(SolidPoints(model, announce))
    slots.solids.loosen_fits(play)
    while True:
        try:
            return attempt(slots.model(), slots if slots.counts else None)
        except NeedsRoom:
            continue


def _distances(ones: Array, others: Array) -> Array:
    return np.linalg.norm(ones[:, None] - others, axis=2)


class SolidStatics(ContactStatics):
    """`system` is that of the slots' model."""

    def __init__(self, system: System, slots: Slots) -> None:
        super().__init__(system)
        self._slots, self._solids = slots, slots.solids
        places = {contact.name: place for place, contact in enumerate(system.model.contacts)}
        self._places = {key: places[slots.solids.contact(key).name] for key in slots.counts}
        self._pairs = {key: np.flatnonzero(self.pair_contact == place) for key, place in self._places.items()}
        self._changeable |= set(self._places.values())
        solids = slots.solids.model.solids
        self._bodies = [system.topology.bodies[solid.body] for solid in solids]
        self._swing = LARGEST_TURN * max(slots.solids.sizes[[solid.body != GROUND for solid in solids]])
        self._middle, self._soft_laws = np.array(self._w.middle), self.compliances.copy()
        self._followed: Points | None = None
        self._followed_pairs: Indices = np.zeros(0, dtype=np.intp)
        self._bearing = np.empty((0, 3))  # where points were loaded before the last search
        self._poses = np.empty(0)  # for which the points are placed

    def _present_poses(self) -> Array:
        return np.hstack([np.reshape(self._w.R_WB, (-1, 9)), np.reshape(self._w.p_WB, (-1, 3))])

    def _place_solids(self) -> None:
        self._poses = self._present_poses()
        poses, moves = self._poses[self._bodies], np.tile(np.eye(4), (len(self._bodies), 1, 1))
        moves[:, :3, :3] = poses[:, :9].reshape(-1, 3, 3)
        moves[:, :3, 3] = poses[:, 9:] + self._middle - moves[:, :3, :3] @ self._middle
        self._solids.place(moves)

    def _put(self, pairs: Indices, position: Array, normal: Array, gap: Array) -> None:
        """Move the point and the plane of these pairs there."""
        w, bodies = self._w, np.reshape(self._w.pair_bodies, (-1, 2))[pairs]
        R_WB, p_WB = self._poses[bodies, :9].reshape(-1, 2, 3, 3), self._poses[bodies, 9:]
        ends = np.stack([position, position - gap[:, None] * normal], axis=1) - self._middle - p_WB
        points, directions = (np.array(a).reshape(-1, 2, 3) for a in (w.pair_points, w.pair_directions))
        points[pairs] = np.einsum("peji,pej->pei", R_WB, ends)
        directions[pairs, 1] = np.einsum("pji,pj->pi", R_WB[:, 1], normal)
        w.pair_points[:], w.pair_directions[:] = points.ravel().tolist(), directions.ravel().tolist()

    def record(self, rates: Array | None = None) -> Array:
        row = super().record(rates)
        if self._followed is None or np.array_equal(self._poses, self._present_poses()):
            return row
        self._place_solids()
        points = self._solids.follow(self._followed)
        self._put(self._followed_pairs, points.position, points.normal, points.gap)
        return super().record(rates)

    def renew(self, old: PointSet, reach: float) -> bool:
        if self._followed and self.is_compliant.any():
            self._solids.allow_depths_of(self._solids.follow(self._followed))
        loaded = self._followed_pairs[self.forces[self.normal_sites[self._followed_pairs], 0] > 0]
        loads, contacts = self.forces[self.normal_sites[loaded], 0], self.pair_contact[loaded]
        self._bearing = old.position[loaded] + self._middle
        is_sound = super().renew(old, reach)
        jumps = _distances(old.position[loaded], self.points.position[self._followed_pairs]).min(
            axis=1, initial=np.inf
        )
        self.greatest_jump = float((jumps * loads / np.bincount(contacts, loads)[contacts]).max(initial=0.0))
        return is_sound

    def _choose_points(self, exists: Mask, reach: float) -> bool:
        self._place_solids()
        length, found = self.system.length, self._solids.search(max(reach, self._swing))
        self._slots.require_room(found, SOON * length)
        pairs = np.full(len(found.gap), -1)
        for key, own in self._pairs.items():
            rows = self._best(found, np.flatnonzero(found.key == key), len(own))
            pairs[rows], exists[own[len(rows) :]] = own[: len(rows)], False
            if not len(rows):  # its channels still tell the gap
                position, normal, gap = self._solids.nearest(key)
                self._put(own[:1], position[None], normal[None], np.array([gap]))
            self._share_compliance(own, found.gap[rows])
            spare = own[max(len(rows), 1) :]
            up = np.tile(np.eye(3)[2], (len(spare), 1))
            self._put(spare, self._middle + 0 * up, up, np.full(len(spare), FAR * length))
        points = self._followed = found.chosen(np.flatnonzero(pairs >= 0))
        self._followed_pairs = pairs[pairs >= 0]
        self._put(self._followed_pairs, points.position, points.normal, points.gap)
        super()._choose_points(exists, reach)
        return not self._solids.have_crossed()

    def _best(self, points: Points, rows: Indices, count: int) -> Indices:
        """Those that bore a load come first, then those that touch, and then those that soon may."""
        if len(rows) <= count:
            return rows
        length, distances = self.system.length, _distances(self._bearing, points.position[rows])
        is_kept = np.isin(
            np.arange(len(rows)), distances.argmin(axis=1)[distances.min(axis=1) < SOON * length]
        )
        chosen = spread_out(points, rows[is_kept], 3 * count // 4)
        rows = np.setdiff1d(rows, chosen)
        tiers = np.digitize(points.gap[rows], [NEAR * length, SOON * length])
        for tier in range(3):
            room = (count - len(chosen)) * (3 if tier < tiers.max() else 4) // 4
            chosen = np.r_[chosen, spread_out(points, rows[tiers == tier], room)]
        return np.sort(chosen)

    def _share_compliance(self, pairs: Indices, gaps: Array) -> None:
        """As in a run, a contact has the force of its deepest point, which all share by their depths."""
        sites = self.normal_sites[pairs]
        if self.is_compliant[sites[0]] and len(gaps):
            depth, exponent = max(-gaps.min(), self._solids.tolerance), self._soft_laws[sites[0], 2]
            total = (np.maximum(1 - (gaps - gaps.min()) / depth, 0.0) ** exponent).sum()
            self.compliances[sites, :2] = self._soft_laws[sites, :2] / total
            self._w.site_compliance[:] = self.compliances.ravel().tolist()

    def solid_poses(self) -> Array:
        return self._present_poses()[self._bodies]

    def clearance(self, before: Array, enough: float) -> float:
        """Of the solids that have left the `solid_poses` given, up to `enough`, m."""
        self._place_solids()
        return self._solids.clearance((abs(self.solid_poses() - before) > UNMOVED).any(axis=1), enough)

    def pose_with_points(self, touching: float) -> PoseWithPoints:
        """The present one, for another system of the slots' model. A gap up to `touching`, m, is closed."""
        w, pose, points = self._w, PoseWithPoints(*self.save()), self.points
        own, pairs = list(w.pair_points), self._followed_pairs
        pairs = pairs[abs(points.gap[pairs]) <= touching]
        self._put(pairs, points.position[pairs] + self._middle, points.normal[pairs], np.zeros(len(pairs)))
        pose.points, pose.directions = list(w.pair_points), list(w.pair_directions)
        pose.compliances, w.pair_points[:] = list(w.site_compliance), own
        return pose

    def loaded_points(self, forces: Array) -> Array:
        """Rows as in `SolidResults.points`, but for the sample, and with keys for the contacts."""
        assert self._followed is not None
        pairs, sites = self._followed_pairs, self.normal_sites[self._followed_pairs]
        rows, frames = np.zeros((len(pairs), POINT_WIDTH)), self.points.frame[pairs]
        rows[:, CONTACT], rows[:, NORMAL] = self._followed.key, frames[:, 0]
        rows[:, POSITION] = self.points.position[pairs] + self._middle
        rows[:, FORCE] = forces[sites, :1] * frames[:, 0]
        is_rough = np.isin(pairs, self._rough_pairs)
        rows[is_rough, FORCE] += np.einsum(
            "pi,pij->pj", forces[sites[is_rough] + 1, :2], frames[is_rough, 1:]
        )
        return rows[forces[sites, 0] > 0]
