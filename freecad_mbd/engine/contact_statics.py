"""A mechanism at rest whose sites bear forces that its caller finds: contacts, stops and joints' friction.

Arrays of sites have three entries for each, as in kernels/contact/unilateral.py.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..kernels import codes
from ..kernels.collision.circle_on_plane import CHOSEN_FLAT, KEPT, NO_TILT, choose_lead, lead_of, rim_end
from ..kernels.dispatch import RECORD_GIVEN, RENEW_POINTS
from ..model import ProfileContact
from ..spatial import Array, Mask
from .contact_points_at_rest import Indices, PointSet, heirs, slips_between
from .continuation import Configuration
from .events import lost_profile, tilted_circle
from .failures import Failure, require
from .jacobians import body_twists
from .layout.contact_arrays import Site
from .quasi_statics import QuasiStatics
from .system import System

NEAR = 1e-6  # as a share of the mechanism's size: a site with a smaller gap may bear a load
UPRIGHT = 0.5  # the sine of a tilt beyond which a circle cannot fall flat within one step
ON_EDGE = 0.75  # the square of a share of a rim's radius: only two neighbouring points bear a load so far out
LEAST_AIM = 1e-4  # rad: a rim that is aimed this well has its true radius to 1e-8


class Rest(NamedTuple):
    """All that statics has to remember of a pose. Friction makes the forces depend on the way there."""

    time: float
    pose: Configuration
    position: Array
    points: PointSet
    forces: Array
    slips: Array  # since the drives or the loads last changed, m


class LoadTerms(NamedTuple):
    """The normal load on a site with friction is the sum of the norms of its terms: free + response @ f."""

    site: Indices
    free: Array  # (terms, 3)
    response: Array  # (terms, 3, sites, 3)
    is_one_way: Mask  # it counts only while it is positive


class ContactStatics(QuasiStatics):
    """`forces` are applied in every evaluation, at the sites that are `is_near`."""

    def __init__(self, system: System) -> None:
        super().__init__(system)
        w, sites = system.w, system.sites
        self.has_friction = False  # none that the kernels would choose
        self.kinds = np.array([site.kind for site in sites])
        self.is_unilateral: Mask = np.isin(self.kinds, (codes.NORMAL, codes.STOP))
        self.is_separation: Mask = self.kinds == codes.SEPARATION
        self.rubs: Mask = np.isin(self.kinds, (codes.TANGENTIAL, codes.JOINT_FRICTION))
        self.coefficients, self.preloads = np.array(w.site_static), np.array(w.site_preload)
        self.compliances = np.reshape(w.site_compliance, (-1, 3)).copy()  # stiffness, damping, exponent
        self.is_compliant: Mask = self.compliances[:, 0] > 0
        self.forces, self.site_slips = np.zeros((2, len(sites), 3))
        self.is_near: Mask = np.zeros(len(sites), dtype=bool)
        self.is_sliding = self.is_near.copy()
        self.normal_sites = np.flatnonzero(self.kinds == codes.NORMAL)  # one for each pair
        self._tangential_sites = np.flatnonzero(self.kinds == codes.TANGENTIAL)
        self._site_pair = np.array(w.site_pair, dtype=np.intp)
        self._rough_pairs = self._site_pair[self._tangential_sites]
        self._pair_kinds = np.array(w.pair_kind)
        self._circles: list[int] = np.flatnonzero(self._pair_kinds == codes.CIRCLE).tolist()
        self.pair_contact = np.searchsorted(np.array(w.contact_sites), self.normal_sites, side="right") - 1
        self._arms = np.reshape(w.site_arms, (-1, 3)) * ~self.is_separation[:, None]
        self._freedoms = np.reshape(w.site_freedoms, (-1, 3)).astype(np.intp)
        self._overlaps = np.zeros(len(sites))  # as drawn; they are kept, and never pushed out
        # The contacts whose points come and go.
        self._changeable = set(self.pair_contact[self._pair_kinds >= codes.CIRCLE].tolist())
        self._exists: Mask = np.ones(len(self.normal_sites), dtype=bool)
        self.points = self.present_points()
        # Of a point in the last `renew`, as when it left its face, times its share of its contact's load, m.
        self.greatest_jump = 0.0

    @property
    def has_changeable_points(self) -> bool:
        return bool(self._changeable)

    def record(self, rates: Array | None = None) -> Array:
        w = self._w
        w.u[:] = [0.0] * self.count if rates is None else rates.tolist()
        is_open = np.where(self.rubs, self.is_sliding, ~self.is_near | self.is_separation)
        w.site_mode[:], w.site_force[:] = is_open.astype(float).tolist(), self.forces.ravel().tolist()
        require(self.system, RECORD_GIVEN)
        return np.array(w.output_row, dtype=float)

    def efforts(self, rates: Array) -> Array:
        if self.has_friction:
            self.close()
        return self.record(rates)[self.effort_columns]

    def efforts_beside(self, travels: Array, rates: Array) -> Array:
        origin, efforts = self.save(), np.empty_like(travels)
        for travel, own in zip(travels, efforts, strict=True):
            self.displace_by(travel)
            own[:] = self.efforts(rates)
            self.restore(origin)
        return efforts

    def present_points(self) -> PointSet:
        """As last evaluated: the `points`, followed to this pose."""
        w = self._w
        return PointSet(
            self._exists,
            np.array(w.pair_bodies, dtype=np.intp).reshape(-1, 2),
            np.array(w.pair_sign, dtype=float),
            np.array(w.pair_point, dtype=float).reshape(-1, 3),
            np.array(w.pair_frame, dtype=float).reshape(-1, 3, 3),
            np.array(w.pair_gap, dtype=float),
            np.array(w.R_WB, dtype=float).reshape(-1, 3, 3),
            np.array(w.p_WB, dtype=float).reshape(-1, 3),
        )

    def gaps(self, points: PointSet) -> Array:
        """Of each site, at the present coordinates, m. Infinite unless it is unilateral and exists."""
        w, stops = self._w, self.kinds == codes.STOP
        gaps = np.full(len(stops), np.inf)
        gaps[stops] = (self._arms[:, 0] * (np.array(w.q)[self._freedoms[:, 0]] - w.site_limit))[stops]
        gaps[self.normal_sites] = np.where(points.exists, points.gap, np.inf)
        return gaps + self._overlaps

    def rows(self, points: PointSet, motions: Array) -> Array:
        """As last evaluated: each site's three travels in each column of `motions`, m."""
        w, rows = self._w, self._arms[:, :, None] * motions[self._freedoms]
        twists = body_twists(self.system, motions)
        centres = np.reshape(w.p_WC, (-1, 3))[np.array(w.body_cluster)] + np.reshape(w.p_CBcm, (-1, 3))
        ends, arms = twists[points.bodies], points.position[:, None] - centres[points.bodies]
        velocities = ends[:, :, 3:] + np.cross(ends[:, :, :3], arms[..., None], axis=2)
        relative = points.frame @ (velocities[:, 0] - velocities[:, 1])
        rows[self.normal_sites, 0] = relative[:, 0]
        rows[self._tangential_sites, :2] = relative[self._rough_pairs, 1:]
        return rows

    def slips_since(self, start: Rest, points: PointSet) -> Array:
        """Of each site with friction, m. `points` are those of the start, followed to here."""
        slips = self._arms * (self.position - start.position)[self._freedoms]
        slips[self._tangential_sites, :2] = slips_between(start.points, points)[self._rough_pairs]
        return slips * self.rubs[:, None]

    def load_terms(self, sites: Indices) -> LoadTerms:
        """As last evaluated, for the near `sites`, which are numbered by their places in that list."""
        w, owners = self._w, np.repeat(np.arange(len(self.kinds)), np.diff(self._w.site_terms))
        tangential = np.flatnonzero(self.kinds[sites] == codes.TANGENTIAL)
        count, rows = len(owners), w.row_count
        free = np.zeros((count + len(tangential), 3))
        response = np.zeros((len(free), 3, len(sites), 3))
        is_one_way = np.ones(len(free), dtype=bool)
        response[count + np.arange(len(tangential)), 0, tangential - 1, 0] = 1.0
        if count:
            entries = np.array(w.row_entry[:rows], dtype=np.intp)
            free[:count], is_one_way[:count] = (
                np.reshape(w.load_free, (-1, 3)),
                np.equal(w.term_kind, codes.THRUST),
            )
            packed = np.reshape(w.load_response[: 3 * count * rows], (count, rows, 3))
            response[:count, :, np.searchsorted(sites, entries // 3), entries % 3] = packed.transpose(0, 2, 1)
        return LoadTerms(np.r_[np.searchsorted(sites, owners), tangential], free, response, is_one_way)

    def normal_loads(self) -> Array:
        """As last evaluated: what presses on each site with friction, or parts each mesh, N."""
        return np.array(self._w.site_load, dtype=float) * self.is_near

    def with_friction(self, site: int) -> list[int]:
        """A unilateral site, and that of its friction if it has one."""
        return [site, site + 1] if site + 1 in self._tangential_sites else [site]

    def stops_of(self, freedom: int) -> Mask:
        return (self.kinds == codes.STOP) & (self._freedoms[:, 0] == freedom)

    def check_routes(self) -> None:
        """Renewing the points has done that."""

    def loaded_sites(self) -> list[Site]:
        """The contact points and stops that bear a load."""
        return [self.system.sites[i] for i in np.flatnonzero(self.is_unilateral & (self.forces[:, 0] > 0))]

    def longest_travel(self) -> float:
        """As last evaluated: how far parts may move in one step without passing a point unseen, m."""
        w, contacts = self._w, self.system.model.contacts
        gaps = [
            w.output_row[self.system.columns.contact(index) + codes.CONTACT_GAP]
            for index, contact in enumerate(contacts)
            if isinstance(contact, ProfileContact)
        ]
        return float(min(w.level_margin) + max(0.5 * min(gaps), 0.0)) if gaps else np.inf

    def begin(self, reach: float) -> Rest:
        """Take the present pose as the drawn one, with no forces."""
        self._find_points(reach)
        w, gaps = self._w, self.gaps(self.points)
        depths = np.maximum(-gaps, 0.0) * ~self.is_compliant
        deepest = np.zeros(len(self.system.model.contacts))
        np.maximum.at(deepest, self.pair_contact, depths[self.normal_sites])
        depths[self.normal_sites] = deepest[self.pair_contact]
        self._overlaps = depths
        w.site_min_gap[:] = (-depths).tolist()
        self._choose_near()
        return self.rest()

    def rest(self) -> Rest:
        return Rest(
            self.time, self.save(), self.position, self.points, self.forces.copy(), self.site_slips.copy()
        )

    def resume(self, rest: Rest, reach: float) -> Rest:
        """Go back. Returns the same rest, with the points as they are numbered now."""
        self.restore(rest.pose)
        self.time, self.forces, self.site_slips = rest.time, rest.forces.copy(), rest.slips.copy()
        self.place()
        self.renew(rest.points, reach)
        return self.rest()

    def renew(self, old: PointSet, reach: float) -> bool:
        """Find the `points` afresh, within `reach` in m. They take the forces of the `old` ones at this pose.

        False if parts have run into each other too far for their points to be found.
        """
        self._w.pair_tangent[:] = old.frame[:, 1].ravel().tolist()
        is_sound = self._find_points(reach)
        for contact in self._changeable:
            self._hand_over(old, np.flatnonzero(self.pair_contact == contact))
        self._choose_near()
        return is_sound

    def _find_points(self, reach: float) -> bool:
        w, kinds = self._w, self._pair_kinds
        require(self.system, RENEW_POINTS)
        if message := tilted_circle(self.system) or (lost_profile(self.system) or [""])[0]:
            raise Failure(message)
        exists = kinds < codes.PROFILE
        exists[kinds == codes.PROFILE] = [
            w.pair_edges[2 * p] >= 0 for p in np.flatnonzero(kinds == codes.PROFILE)
        ]
        is_sound, self._exists = self._choose_points(exists, reach), exists
        if self._changeable:
            require(self.system, RENEW_POINTS)
        self.points = self.present_points()
        return is_sound

    def _choose_points(self, exists: Mask, reach: float) -> bool:
        """Tell in `exists` which pairs hold a point."""
        for circle in self._circles:
            self._choose_on_circle(circle, exists)
        return True

    def _choose_on_circle(self, circle: int, exists: Mask) -> None:
        """A flat circle has no lowest point, and bears on its rim's points. A tilted one may fall so."""
        w, tilt = self._w, self._w.pair_tilt[circle]
        exists[circle] = tilt >= CHOSEN_FLAT and not w.pair_is_compliant[circle]
        if tilt > NO_TILT and not w.pair_is_compliant[circle]:
            self._aim(circle, -np.array(w.pair_frame[9 * circle : 9 * circle + 3]))
            exists[circle + 1 : rim_end(w, circle)] = tilt < UPRIGHT
            exists[lead_of(w, circle)] = not exists[circle]

    def _aim(self, circle: int, side: Array, least: float = 0.0) -> bool:
        turn = choose_lead(self._w, circle, tuple(side.tolist()))
        self._w.rim_search[3 * circle + KEPT] += turn * (abs(turn) > least)
        return abs(turn) > least

    def aim_rims(self, points: PointSet) -> bool:
        """Turn each flat rim that would tip between two of its points, so that one is there. True if any."""
        has_turned = False
        for circle in self._circles:
            rim = slice(circle + 1, rim_end(self._w, circle))
            sites, spokes = self.normal_sites[rim], points.position[rim] - points.position[rim].mean(axis=0)
            loads = self.forces[sites, 0]
            side = loads @ spokes / (loads.sum() or 1.0)
            is_on_edge = (loads > 0).sum() == 2 and side @ side > ON_EDGE * spokes[0] @ spokes[0]
            if is_on_edge and self.is_near[sites].all() and not self.is_compliant[sites[0]]:
                has_turned |= self._aim(circle, side, LEAST_AIM)
        return has_turned

    def _hand_over(self, old: PointSet, pairs: Indices) -> None:
        """Give the force and the slip of each old point among these pairs to the most alike new one."""
        new, sites = self.points, self.normal_sites
        givers, takers = pairs[self.forces[sites[pairs], 0] > 0], pairs[new.exists[pairs]]
        own = slice(sites[pairs[0]], self._w.contact_sites[self.pair_contact[pairs[0]] + 1])
        forces, slips = self.forces.copy(), self.site_slips.copy()
        self.forces[own] = self.site_slips[own] = 0.0
        if not (len(givers) and len(takers)):
            return
        takers = heirs(old, givers, new, takers, self.system.length)
        np.add.at(self.forces[:, 0], sites[takers], forces[sites[givers], 0])
        if pairs[0] in self._rough_pairs:
            turn = new.frame[takers, 1:] @ old.frame[givers, 1:].transpose(0, 2, 1)
            turn *= (new.sign[takers] * old.sign[givers])[:, None, None]
            friction, slip = (
                np.einsum("pij,pj->pi", turn, a[sites[givers] + 1, :2]) for a in (forces, slips)
            )
            np.add.at(self.forces[:, :2], sites[takers] + 1, friction)
            self.site_slips[sites[takers] + 1, :2] = slip

    def _choose_near(self) -> None:
        is_near = ~self.is_unilateral | (self.forces[:, 0] > 0)
        is_near |= self.gaps(self.points) <= NEAR * self.system.length
        is_near[self._tangential_sites] = is_near[self._tangential_sites - 1]
        self.is_near = is_near
        self.forces[~is_near] = self.site_slips[~is_near] = 0.0
