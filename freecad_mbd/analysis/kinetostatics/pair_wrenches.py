"""Joints and closed contacts as the unknown loads that they bring, in space or in a plane."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ...engine.layout.channel_columns import freedom_suffix
from ...engine.layout.contact_arrays import Site
from ...engine.mesh_loads import separating_load
from ...engine.state_answers import FreedomEfforts
from ...engine.state_contacts import contact_state
from ...engine.topology import Link
from ...model.contacts import Contact
from ...model.couplings import RadiusPair
from ...model.joints import Joint
from ...model.mimics import Mimic
from ...spatial import Array
from ...spatial.subspaces import NOISE, aligned_basis, complement, independent, plane_axes, span
from ...spatial.twists import ANGULAR, LINEAR, planar_projection, wrench_of, wrench_shift
from ...spatial.vec3 import ZERO
from ...spatial.vectors import WORLD_AXES, across, cross, norm, positive_direction, unit
from .body_loads import contact_owner, freedom_channel, unit_efforts
from .findings import axis_letter
from .snapshot import Snapshot

NO_SLIP = 1e-9  # in sizes of the mechanism per second: a slower slip has no direction of its own


@dataclass(eq=False)
class Unknown:
    """`role` is reaction, normal, drive, friction, stop or acceleration."""

    name: str
    unit: str
    role: str
    value: float
    wrench: Array = field(default_factory=lambda: np.zeros(6))  # of a unit value, at its pair's point
    freedom: int = -1  # that of a drive, a stop or a joint's friction


@dataclass(eq=False)
class FrictionLaw:
    """Sliding friction, which follows from unknowns of its pair and so is not one itself."""

    friction: Unknown
    gains: dict[Unknown, float]  # its change for a unit change of each that it depends on
    is_linear: bool = True
    is_complete: bool = True  # no load across the plane adds to it


@dataclass(eq=False)
class KinematicPair:
    """A joint, a path drive or a closed contact. Wrenches are at `point`, and act on the second body."""

    name: str
    kind: str  # in words
    bodies: tuple[str, str]
    point: Array
    total: Array
    unknowns: list[Unknown] = field(default_factory=list)
    friction_laws: list[FrictionLaw] = field(default_factory=list)
    is_sliding: bool | None = None  # None if it has no friction
    efforts: dict[str, FreedomEfforts] = field(default_factory=dict)
    unit_efforts: dict[str, Array] = field(default_factory=dict)  # the wrench of each freedom
    link: Link | None = None
    contact: Contact | None = None
    folded: tuple[str, ...] = ()  # the massless bodies that it stands for
    joints: tuple[tuple[KinematicPair, float], ...] = ()  # of those bodies; -1 where one is reversed
    owner: str = ""  # what the names of its unknowns start with
    is_ideal: bool = False  # it has reactions and nothing else
    # Of a gearbox, whose `bodies` are its housing and second shaft: the first, the map to its wrench, and
    # the housing that takes the reaction of that.
    inlet: tuple[str, Array, str] | None = None

    @property
    def is_compliant(self) -> bool:
        return bool(self.contact and self.contact.compliance)

    @property
    def known(self) -> Array:
        """The part of the wrench that no unknown accounts for."""
        parts = [*self.unknowns, *(law.friction for law in self.friction_laws)]
        return self.total - sum((part.value * part.wrench for part in parts), np.zeros(6))


class PairBuilder:
    """With a `normal`, pairs have only the unknowns that an analysis in that plane sees."""

    def __init__(self, snapshot: Snapshot, normal: Array | None = None) -> None:
        self.snapshot, self._is_planar = snapshot, normal is not None
        self._projection = np.eye(6) if normal is None else planar_projection(normal)
        self._axes = WORLD_AXES if normal is None else np.vstack([WORLD_AXES, plane_axes(normal)])
        self._scale = snapshot.wrench_scale

    def pairs(self) -> list[KinematicPair]:
        contacts = (self._of_contact(contact) for contact in self.snapshot.model.contacts)
        links = self.snapshot.links
        inlets = {link.lender: link for link in links if link.lender}
        pairs = (
            self._of_gearbox(link, inlets[link]) if link in inlets else self._of_link(link)
            for link in links
            if not link.lender
        )
        return [*pairs, *filter(None, contacts)]

    def _of_gearbox(self, link: Link, inlet: Link) -> KinematicPair:
        """Its one unknown is the torque on the second shaft. Play and loss are left out."""
        state, box = self.snapshot.state, link.element
        assert isinstance(box, RadiusPair | Mimic)
        if box.drives:
            raise box.error("a drive on a gearbox cannot be counted. Drive a bearing of one of its shafts.")

        def unit_effort(own: Link) -> Array:
            axis = state.body(own.second).rotation @ own.axis
            return np.append(axis, ZERO) if own.motions[-1].kind == "turn" else np.append(ZERO, axis)

        one, other = unit_effort(inlet), unit_effort(link)
        owner = self.snapshot.system.owner_of(self.snapshot.system.columns.link(link.index))
        ends, total = (link.first, link.second), state.joint_wrench(link)
        kind, quantity, si = "gearbox", "torque2", "N m"
        if isinstance(box, Mimic):
            kind, quantity, si = ("mimic", *(("moment", si) if box.travel2 == "turn" else ("force", "N")))
        pair = KinematicPair(link.name, kind, ends, state.joint_point(link), total, link=link, owner=owner)
        pair.unknowns = [Unknown(f"{owner}.{quantity}", si, "reaction", float(total @ other), other)]
        one = wrench_shift(state.joint_point(inlet) - pair.point) @ one
        pair.inlet = inlet.second, -box.ratio * np.outer(one, other), inlet.first
        return pair

    def _scaled(self, wrenches: list[Array]) -> Array:
        return np.reshape([unit(self._scale * wrench) for wrench in wrenches], (-1, 6)).T

    def _reactions(self, owner: str, space: Array) -> list[Unknown]:
        """Unknowns that span some scaled wrenches: pure forces and couples, as far as possible."""
        forces, couples = space @ complement(space[ANGULAR].T), space @ complement(space[LINEAR].T)
        mixed = (space @ complement(space.T @ np.hstack([forces, couples]))).T / self._scale
        with_force = [np.append(ZERO, d) for d in aligned_basis(forces[LINEAR], self._axes)]
        for wrench in mixed:
            with_force.append(wrench / (wrench[LINEAR] @ positive_direction(unit(wrench[LINEAR]))))
        pure_couples = [np.append(d, ZERO) for d in aligned_basis(couples[ANGULAR], self._axes)]
        unknowns = []
        for word, si, wrenches, part in (
            ("force", "N", with_force, LINEAR),
            ("moment", "N m", pure_couples, ANGULAR),
        ):
            letters = [axis_letter(wrench[part]) for wrench in wrenches]
            for name, wrench in zip(_numbered(f"{owner}.{word}", letters), wrenches, strict=True):
                unknowns.append(Unknown(name, si, "reaction", 0.0, wrench))
        return unknowns

    def _decompose(self, wrench: Array, unknowns: list[Unknown], columns: list[Array] | None = None) -> None:
        """Give unknowns the values with which their wrenches, or `columns`, add up to a wrench."""
        if unknowns:
            matrix = np.transpose(columns or [unknown.wrench for unknown in unknowns]) * self._scale[:, None]
            values = np.linalg.lstsq(matrix, self._scale * (self._projection @ wrench), rcond=None)[0]
            for unknown, value in zip(unknowns, values.tolist(), strict=True):
                unknown.value = value

    def _of_link(self, link: Link) -> KinematicPair:
        state, system = self.snapshot.state, self.snapshot.system
        kind = link.element.type.replace("_", " ") if isinstance(link.element, Joint) else "path drive"
        ends, owner = (link.first, link.second), system.owner_of(system.columns.link(link.index))
        pair = KinematicPair(link.name, kind, ends, state.joint_point(link), state.joint_wrench(link))
        pair.link, pair.owner = link, owner
        pair.efforts, pair.unit_efforts = state.joint_efforts(link), unit_efforts(self.snapshot, link)
        free = unit(np.reshape(list(state.motion_subspace(link).values()), (-1, 6)) / self._scale)
        space = span(self._projection @ complement(free.T))
        reactions, constrained = self._reactions(owner, space), pair.total.copy()
        for name, own in pair.efforts.items():
            effort = own.known + own.friction + (own.drive or 0) + (own.stop or 0)
            constrained -= effort * pair.unit_efforts[name]
        separating, is_proportional = separating_load(state, link)
        self._decompose(constrained - separating, reactions)
        if is_proportional and len(reactions) == 1 and reactions[0].value:  # along the flank's normal, then
            reactions[0].wrench = reactions[0].wrench + self._projection @ separating / reactions[0].value
        pair.unknowns = reactions + self._held_efforts(pair, link, space)
        for site in system.friction_sites(link):
            if not state.is_stuck(site) and not self.snapshot.unsolved:
                pair.friction_laws += self._joint_friction_law(pair, site)
            pair.is_sliding = bool(pair.friction_laws)
        is_passive = not any(
            own.loads or own.drive is not None or system.viscosity(link.freedoms[name])
            for name, own in pair.efforts.items()
        )
        pair.is_ideal = is_passive and pair.is_sliding is None and len(pair.unknowns) == len(reactions)
        return pair

    def _effort_unit(self, link: Link, freedom: str) -> str:
        units = getattr(link.element, "coordinates", dict.fromkeys("xyz", "m"))
        return "N" if units.get(freedom) == "m" or any(f.freedom == freedom for f in link.flanks) else "N m"

    def _held_efforts(self, pair: KinematicPair, link: Link, reactions: Array) -> list[Unknown]:
        """The efforts of drives, closed stops and stuck friction. A drive leaves nothing to friction."""
        snapshot, unknowns = self.snapshot, []
        assert link.element is not None
        sites = filter(snapshot.state.is_stuck, snapshot.system.friction_sites(link))
        stuck = {k for site in sites for k in site.freedoms}
        for name, own in pair.efforts.items():
            k, wrench = link.freedoms[name], self._projection @ pair.unit_efforts[name]
            scaled = self._scale * wrench / norm(self._scale * pair.unit_efforts[name])
            if norm(scaled - reactions @ (reactions.T @ scaled)) <= NOISE:
                continue  # the freedom leaves the plane
            friction = own.friction if k in stuck and own.drive is None else None
            for role, value, channel in (
                ("drive", own.drive, freedom_channel(snapshot, k, "effort")),
                ("stop", own.stop, freedom_channel(snapshot, k, "stop")),
                ("friction", friction, ""),
            ):
                if value is not None:
                    suffix = freedom_suffix(link.element, name.replace(" ", ""))
                    label = channel or f"{pair.owner}.{role}{suffix}"
                    unknowns.append(Unknown(label, self._effort_unit(link, name), role, value, wrench, k))
        return unknowns

    def _joint_friction_law(self, pair: KinematicPair, site: Site) -> list[FrictionLaw]:
        """Sliding friction, linearised about the present load; none if it has no direction.

        It is mu times a sum of norms of vectors, each linear in the joint's wrench and the friction itself.
        """
        state, link = self.snapshot.state, site.link
        assert link is not None
        names, arms = [name for name, _ in site.arms], np.array([arm for _, arm in site.arms])
        friction = np.array([pair.efforts[name].friction for name in names]) / arms
        slip = arms * [state.freedom(k).velocity for k in site.freedoms]
        heading = unit(friction if friction.any() else -slip)
        wrench = (heading * arms) @ [pair.unit_efforts[name] for name in names]
        terms = partial(state.normal_loads, site)
        if not heading.any():
            return []
        mu, now = site.friction.kinetic, terms(pair.total, friction[0])
        effects = {unknown: terms(unknown.wrench) for unknown in pair.unknowns}
        effects = {u: e for u, e in effects.items() if norm(e) > NOISE * norm(self._scale * u.wrench)}
        fallback = sum(effects.values(), 0 * now)  # without a load, any direction serves
        gradients = unit(np.where(now.any(axis=1, keepdims=True), now, fallback))
        is_one_way = np.array([term.is_one_way for term in site.terms], bool)
        gradients[is_one_way & (gradients[:, 0] < 0)] = 0  # a thrust face that has lifted off
        # As in its channel, friction along one freedom is a signed effort, and otherwise a size.
        per_force = float(arms[0] * (heading[0] if site.size == 1 else 1.0))
        gain = per_force * mu / (1 - mu * np.sum(gradients * terms(wrench, heading[0])))
        name = freedom_channel(self.snapshot, site.freedoms[0], "friction")
        si, value = self._effort_unit(link, names[0]), per_force * norm(friction)
        vectors = np.reshape(list(effects.values()), (len(effects), len(now), 3))
        return [
            FrictionLaw(
                Unknown(name, si, "friction", value, self._projection @ wrench / per_force),
                {unknown: float(gain * np.sum(gradients * effect)) for unknown, effect in effects.items()},
                all(span(unit(vectors[:, term].T)).shape[1] <= 1 for term in range(len(now))),
                norm(terms(pair.total - self._projection @ pair.total)) <= NOISE * norm(now),
            )
        ]

    def _of_contact(self, contact: Contact) -> KinematicPair | None:
        state, found = self.snapshot.state, contact_state(self.snapshot.state, contact)
        if not (points := found.closed):
            return None
        owner, total = contact_owner(self.snapshot, contact), np.append(found.moment, found.force)
        pair = KinematicPair(contact.name, "contact", (contact.other, contact.body), found.point, total)
        pair.contact, pair.owner = contact, owner

        def unit_force(place: Array, direction: Array) -> Array:
            return self._projection @ wrench_of(direction, place - found.point)

        normal_wrenches = [unit_force(own.point, own.normal) for own in points]
        kept = [] if contact.compliance else independent(self._scale * wrench for wrench in normal_wrenches)
        names = [f"{owner}.normal"] if len(kept) == 1 else _numbered(f"{owner}.normal", [""] * len(kept))
        normals = [
            Unknown(n, "N", "normal", 0.0, normal_wrenches[i]) for n, i in zip(names, kept, strict=True)
        ]
        pair.unknowns, columns = list(normals), [normal.wrench for normal in normals]
        is_rough = contact.friction is not None and contact.friction.static > 0
        if is_rough and found.is_stuck:
            pair.is_sliding = False
            tangents = [
                unit_force(own.point, direction)
                for own in points
                for direction in aligned_basis(complement(own.normal[:, None]), self._tangents(own.normal))
            ]
            every = [*columns, *tangents]
            new = [every[i] for i in independent(self._scale * w for w in every) if i >= len(columns)]
            names = _numbered(f"{owner}.friction", [axis_letter(wrench[LINEAR]) for wrench in new])
            pair.unknowns += [Unknown(n, "N", "friction", 0.0, w) for n, w in zip(names, new, strict=True)]
            columns += new
        elif is_rough and contact.friction:
            pair.is_sliding = True
            friction = across(found.force, found.normal)
            for column, (normal, i) in enumerate(zip(normals, kept, strict=True)):
                place = points[i].point
                slip = state.point_velocity(contact.body, place) - state.point_velocity(contact.other, place)
                is_at_rest = len(points) == 1 or norm(slip) < NO_SLIP * self.snapshot.length
                wrench = unit_force(place, unit(friction if is_at_rest and friction.any() else -slip))
                name = normal.name.replace(f"{owner}.normal", f"{owner}.friction", 1)
                mu = contact.friction.kinetic
                pair.friction_laws.append(
                    FrictionLaw(Unknown(name, "N", "friction", 0.0, wrench), {normal: mu})
                )
                columns[column] = normal.wrench + mu * wrench
        if contact.compliance:
            total = np.append(found.moment, across(found.force, found.normal))  # the normal force is known
        self._decompose(total, pair.unknowns, columns)
        for law in pair.friction_laws:
            law.friction.value = sum(gain * normal.value for normal, gain in law.gains.items())
        return pair

    def _tangents(self, normal: Array) -> Array:
        """The axes from which to choose a contact's tangents: in a plane, one that lies in it."""
        if not self._is_planar or norm(along := cross(self._axes[-1], normal)) < NOISE:
            return self._axes
        return np.array([positive_direction(unit(along)), self._axes[-1]])

    def fold(self, body: str, one: KinematicPair, other: KinematicPair) -> KinematicPair:
        """One pair in place of a massless body and its two joints, which must carry the same wrench."""
        near = one.bodies[one.bodies[0] == body]
        far, sign = (other.bodies[1], 1.0) if other.bodies[0] == body else (other.bodies[0], -1.0)
        move = wrench_shift(one.point - other.point)
        spaces = [[move @ u.wrench for u in one.unknowns], [u.wrench for u in other.unknowns]]
        out_of_plane = np.eye(6) - self._projection
        blocked = [complement(self._scaled([self._projection @ wrench for wrench in own])) for own in spaces]
        folded = (*one.folded, body, *other.folded)
        name = " + ".join(folded)
        pair = KinematicPair(
            name, "massless link", (near, far), other.point, sign * other.total, folded=folded, owner=name
        )
        pair.unknowns = self._reactions(name, complement(np.hstack([*blocked, out_of_plane])))
        pair.is_ideal = True
        for part, way in ((one, 1.0 if one.bodies[1] == body else -1.0), (other, sign)):
            pair.joints += tuple((joint, way * own) for joint, own in part.joints or ((part, 1.0),))
        line = self._projection[LINEAR, LINEAR] @ unit(one.point - other.point)
        if len(pair.unknowns) == 1:  # of a two-force member, if it lies along the line between the ends
            wrench = pair.unknowns[0].wrench
            along = wrench[LINEAR] @ unit(line)
            if norm(cross(line, wrench[LINEAR])) < NOISE < norm(line) and abs(along) > 0.5:
                pair.unknowns = [Unknown(f"{name}.tension", "N", "reaction", 0.0, wrench / along)]
        self._decompose(pair.total, pair.unknowns)
        return pair


def _numbered(stem: str, letters: list[str]) -> list[str]:
    """Names for components: by the world's axis where they lie along one, and otherwise by number."""
    return [
        f"{stem}.{letter if letter and letters.count(letter) == 1 else index}"
        for index, letter in enumerate(letters, start=1)
    ]
