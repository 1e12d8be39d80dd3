"""The forces of contacts, stops, cables and friction as unknowns, each with the law that it obeys nearby."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ..kernels import codes
from ..kernels.contact.unilateral import (
    is_active,
    is_compliant,
    is_unilateral,
    site_acceleration,
    site_velocity,
)
from ..kernels.kinematics.cable_routes import slackening
from ..spatial import Array, Mask
from ..spatial.vectors import norm, unit
from .system import System

AT_REST = 1e-9  # in typical travels a second: a site that is slower does not slide
UNLOADED = 1e-10  # as a share of the typical load


class Role(Enum):
    HOLDS = auto()  # whatever keeps it closed or stuck
    SLIDES = auto()  # the coefficient times its load, against its slip
    YIELDS = auto()  # that of a spring and a damper
    SEPARATES = auto()  # a mesh's load
    STAYS = auto()  # constant: a joint's friction at rest, where that is left out


class Entry(NamedTuple):
    """One direction of a site, or else an inextensible segment of a cable in statics."""

    site: int  # or -1
    place: int  # of the direction or the segment
    role: Role
    kind: int
    name: str


class SiteForces:
    """The sites that bear a load in the last evaluation. All the others are taken to be open."""

    def __init__(self, system: System, locks_joints: bool, is_slipping: bool) -> None:
        """With `is_slipping`, a contact at rest that the kernels have set sliding does slide."""
        self._system, w = system, system.w
        self._modes, self.entries = list(w.site_mode), list[Entry]()
        self.idle: list[str] = []  # the contacts and stops that touch without a load
        self.least_load = UNLOADED * w.load_scale
        for index, site in enumerate(system.sites):
            if role := self._role(index, locks_joints, is_slipping):
                self.entries += [Entry(index, i, role, site.kind, site.name) for i in range(site.size)]
        self.entries += [
            Entry(-1, index, Role.HOLDS, codes.SEGMENT, segment.cable.name)
            for index, segment in enumerate(system.segments)
            if w.segment_site[index] < 0 and not segment.cable.stiffness and w.segment_tension[index] > 0
        ]
        self.forces = np.array(
            [
                w.segment_tension[e.place] if e.site < 0 else w.site_force[3 * e.site + e.place]
                for e in self.entries
            ]
        )
        self.holds, self.yields = self.with_role(Role.HOLDS), self.with_role(Role.YIELDS)
        self.in_joints, self.of_stops = self.of_kind(codes.JOINT_FRICTION), self.of_kind(codes.STOP)
        self.in_contacts, self.in_cables = self.of_kind(codes.NORMAL), self.of_kind(codes.SEGMENT)
        self.is_one_way = self.of_kind(codes.NORMAL, codes.STOP, codes.SEGMENT)
        self._sites = list(dict.fromkeys(e.site for e in self.entries if e.site >= 0))

    def _role(self, site: int, locks_joints: bool, is_slipping: bool) -> Role | None:
        w, kind = self._system.w, self._system.sites[site].kind
        if not is_active(w, site):
            return None
        if kind == codes.SEPARATION:
            return Role.SEPARATES
        if is_unilateral(w, site):
            if w.site_force[3 * site] > self.least_load:
                return Role.YIELDS if is_compliant(w, site) else Role.HOLDS
            self.idle.append(self._system.sites[site].name)
            return None
        if kind == codes.TANGENTIAL and not (
            w.site_force[3 * site - 3] > self.least_load and w.site_static[site]
        ):
            return None
        if self._modes[site] and norm(site_velocity(w, site)) > AT_REST * w.site_scale[site]:
            return Role.SLIDES
        if kind == codes.JOINT_FRICTION and not locks_joints:
            return Role.STAYS
        return Role.SLIDES if is_slipping and self._modes[site] else Role.HOLDS

    def with_role(self, *roles: Role) -> Mask:
        return np.array([entry.role in roles for entry in self.entries], dtype=bool)

    def of_kind(self, *kinds: int) -> Mask:
        return np.array([entry.kind in kinds for entry in self.entries], dtype=bool)

    def release(self, chosen: Mask) -> Mask:
        """Open these sites. Returns the entries, of their friction too, whose forces must now be zero."""
        sites = {self.entries[i].site for i in np.flatnonzero(chosen & self.of_kind(codes.NORMAL))}
        chosen = chosen | [e.kind == codes.TANGENTIAL and e.site - 1 in sites for e in self.entries]
        self.idle += self.names(chosen)
        self.entries = [
            e._replace(role=Role.STAYS) if c else e for e, c in zip(self.entries, chosen, strict=True)
        ]
        self.holds = self.with_role(Role.HOLDS)
        return chosen

    def names(self, chosen: Mask) -> list[str]:
        return list(dict.fromkeys(self.entries[i].name for i in np.flatnonzero(chosen)))

    def apply(self, forces: Array) -> None:
        w = self._system.w
        given = [0.0] * (3 * w.site_count)
        for entry, force in zip(self.entries, forces.tolist(), strict=True):
            if entry.site < 0:
                w.segment_stiffness[entry.place], w.segment_preload[entry.place] = 0.0, force
                w.segment_side[entry.place] = 1.0
            else:
                given[3 * entry.site + entry.place] = force
        w.site_mode[:], w.site_force[:] = self._modes, given

    def velocities(self) -> Array:
        """As last placed, m/s."""
        w = self._system.w
        own = {site: site_velocity(w, site) for site in self._sites}
        return np.array(
            [slackening(w, e.place, w.V_WB) if e.site < 0 else own[e.site][e.place] for e in self.entries]
        )

    def accelerations(self) -> Array:
        """As last evaluated, m/s^2. Statics has none."""
        own = {site: site_acceleration(self._system.w, site, True) for site in self._sites}
        return np.array([0.0 if e.site < 0 else own[e.site][e.place] for e in self.entries])

    def wanted_forces(self) -> Array:
        """As last evaluated: the forces that sliding and separating call for, and zero for the others."""
        w, wanted = self._system.w, np.zeros(len(self.entries))
        for i, (site, index, role, _, _) in enumerate(self.entries):
            if role is Role.SEPARATES:
                wanted[i] = w.site_load[site]
            elif role is Role.SLIDES:
                slip = site_velocity(w, site)
                has_heading = self._system.sites[site].size == 1 or norm(slip) < AT_REST * w.site_scale[site]
                way = w.site_heading[3 * site + index] if has_heading else unit(np.array(slip))[index]
                wanted[i] = -way * w.site_kinetic[site] * w.site_load[site]
        return wanted

    def slopes(self, forces: Array) -> tuple[Array, Array]:
        """The stiffness and the damping of each entry that yields, at its present gap."""
        w, slopes = self._system.w, np.zeros((2, len(self.entries)))
        for i, speed in zip(np.flatnonzero(self.yields), self.velocities()[self.yields], strict=True):
            stiffness, damping, exponent = w.site_compliance[3 * self.entries[i].site :][:3]
            elastic = max(forces[i] + damping * speed, 0.0)
            slopes[:, i] = exponent * stiffness * (elastic / stiffness) ** (1 - 1 / exponent), damping
        return slopes[0], slopes[1]

    def can_bear(self, forces: Array) -> bool:
        """As last evaluated: whether no site that holds has to pull, or to exceed its friction."""
        w, rubs = self._system.w, self.holds & ~self.is_one_way
        sites = np.array([entry.site for entry in self.entries])
        return bool((forces[self.holds & self.is_one_way] >= -self.least_load).all()) and all(
            norm(forces[sites == site]) <= w.site_static[site] * w.site_load[site] + self.least_load
            for site in set(sites[rubs].tolist())
        )
