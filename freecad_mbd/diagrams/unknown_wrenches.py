"""Joints and closed contacts as the unknown loads that they bring, in space or in a plane."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ..engine.layout.channel_columns import freedom_suffix
from ..engine.layout.contact_arrays import Site
from ..engine.topology import Link
from ..kernels.codes import THRUST
from ..kernels.contact.delassus import load_term
from ..kernels.output.columns import EFFORT, FRICTION, IS_STUCK, STOP_EFFORT
from ..model.contacts import Contact
from ..spatial import Array
from ..spatial.subspaces import NOISE, aligned_basis, complement, independent, plane_axes, span
from ..spatial.vectors import WORLD_AXES, cross, norm, unit
from .applied_wrenches import NOTHING, Efforts, contact_load, grips, joint_efforts, joint_wrench
from .diagram_text import axis_letter
from .screws import in_plane, shift
from .snapshot import Instant, is_joint


@dataclass(eq=False)
class Unknown:
    """`role` is reaction, normal, drive, friction, stop or acceleration."""

    name: str
    unit: str
    role: str
    value: float
    wrench: Array = field(default_factory=lambda: np.zeros(6))  # of a unit value, at its tie's point
    freedom: int = -1


@dataclass(eq=False)
class Rub:
    """Sliding friction, which follows from unknowns of its tie and so is not one itself."""

    friction: Unknown
    gains: dict[Unknown, float]  # its change for a unit change of each that it depends on
    is_linear: bool = True
    is_complete: bool = True  # no load across the plane adds to it


@dataclass(eq=False)
class Tie:
    """What passes between two bodies. Wrenches are at `point`, and act on the second body."""

    name: str
    kind: str
    bodies: tuple[str, str]
    point: Array
    total: Array
    unknowns: list[Unknown] = field(default_factory=list)
    rubs: list[Rub] = field(default_factory=list)
    state: str = ""  # sliding, stuck or compliant
    efforts: dict[str, Efforts] = field(default_factory=dict)
    link: Link | None = None
    contact: Contact | None = None
    folded: tuple[str, ...] = ()  # the massless bodies that it stands for
    joints: tuple[tuple[Tie, float], ...] = ()  # of those bodies, with +1 where one runs the same way
    owner: str = ""  # what the names of its unknowns start with
    is_plain: bool = False  # it has reactions and nothing else

    @property
    def known(self) -> Array:
        """The part of the wrench that no unknown accounts for."""
        parts = [*self.unknowns, *(rub.friction for rub in self.rubs)]
        return self.total - sum((part.value * part.wrench for part in parts), np.zeros(6))


class TieMaker:
    """With a `normal`, ties have only the unknowns that an analysis in that plane sees."""

    def __init__(self, instant: Instant, normal: Array | None = None) -> None:
        self.instant, self._is_planar = instant, normal is not None
        self._seen = np.eye(6) if normal is None else in_plane(normal)
        self._axes = WORLD_AXES if normal is None else np.vstack([WORLD_AXES, plane_axes(normal)])
        self._scale = np.repeat([1.0, 1 / instant.length], 3)

    def ties(self) -> list[Tie]:
        contacts = (self._of_contact(contact) for contact in self.instant.model.contacts)
        return [*map(self._of_link, self.instant.links), *filter(None, contacts)]

    def _scaled(self, wrenches: list[Array]) -> Array:
        return np.reshape([unit(self._scale * wrench) for wrench in wrenches], (-1, 6)).T

    def _reactions(self, owner: str, space: Array) -> list[Unknown]:
        """Unknowns that span some scaled wrenches: pure forces and couples, as far as possible."""
        forces, couples = space @ complement(space[3:].T), space @ complement(space[:3].T)
        mixed = (space @ complement(space.T @ np.hstack([forces, couples]))).T / self._scale
        pushes = [np.append(d, NOTHING) for d in aligned_basis(forces[:3], self._axes)]
        for wrench in mixed:
            pushes.append(wrench / norm(wrench[:3]) * np.sign(wrench[np.abs(wrench[:3]).argmax()]))
        turns = [np.append(NOTHING, d) for d in aligned_basis(couples[3:], self._axes)]
        unknowns = []
        for word, si, wrenches, part in (("force", "N", pushes, 0), ("moment", "N m", turns, 3)):
            letters = [axis_letter(wrench[part : part + 3]) for wrench in wrenches]
            for name, wrench in zip(_numbered(f"{owner}.{word}", letters), wrenches, strict=True):
                unknowns.append(Unknown(name, si, "reaction", 0.0, wrench))
        return unknowns

    def _share_out(self, wrench: Array, unknowns: list[Unknown], columns: list[Array] | None = None) -> None:
        """Give unknowns the values with which their wrenches add up to one."""
        if unknowns:
            matrix = np.transpose(columns or [unknown.wrench for unknown in unknowns]) * self._scale[:, None]
            values = np.linalg.lstsq(matrix, self._scale * (self._seen @ wrench), rcond=None)[0]
            for unknown, value in zip(unknowns, values.tolist(), strict=True):
                unknown.value = value

    def _of_link(self, link: Link) -> Tie:
        instant = self.instant
        assert link.element is not None
        kind = link.element.type.replace("_", " ") if is_joint(link) else "path drive"
        tie = Tie(
            link.name, kind, (link.first, link.second), instant.centre(link), joint_wrench(instant, link)
        )
        tie.link, tie.efforts = link, joint_efforts(instant, link)
        free = np.reshape([unit(twist / self._scale) for twist in instant.twists(link).values()], (-1, 6))
        space = span(self._seen @ complement(free.T))
        tie.owner = instant.owner(instant.columns.link(link.index))
        reactions = self._reactions(tie.owner, space)
        along = sum(
            (
                (e.known + e.friction + (e.drive or 0) + (e.stop or 0)) * e.wrench
                for e in tie.efforts.values()
            ),
            np.zeros(6),
        )
        self._share_out(tie.total - along, reactions)
        tie.unknowns = reactions + self._held_efforts(tie, link, space)
        for index, site in grips(instant, link):
            if not instant.freedom(site.freedoms[0])[IS_STUCK] and not instant.unsolved:
                tie.rubs += self._joint_rub(tie, link, index, site)
            tie.state = "sliding" if tie.rubs else "stuck"
        passive = not any(
            own.loads or own.drive is not None or instant.w.viscosity[link.freedoms[name]]
            for name, own in tie.efforts.items()
        )
        tie.is_plain = passive and not tie.state and len(tie.unknowns) == len(reactions)
        return tie

    def _effort_unit(self, link: Link, freedom: str) -> str:
        units = getattr(link.element, "coordinates", dict.fromkeys("xyz", "m"))
        return "N" if units.get(freedom) == "m" else "N m"

    def _held_efforts(self, tie: Tie, link: Link, reactions: Array) -> list[Unknown]:
        """The efforts of drives, closed stops and stuck friction. A drive leaves nothing to friction."""
        instant, unknowns = self.instant, []
        assert link.element is not None
        sites = [site for _, site in grips(instant, link) if instant.freedom(site.freedoms[0])[IS_STUCK]]
        stuck = {k for site in sites for k in site.freedoms}
        for name, own in tie.efforts.items():
            k, wrench = link.freedoms[name], self._seen @ own.wrench
            scaled = self._scale * wrench / norm(self._scale * own.wrench)
            if norm(scaled - reactions @ (reactions.T @ scaled)) <= NOISE:
                continue  # the freedom leaves the plane
            friction = own.friction if k in stuck and own.drive is None else None
            held = {"drive": (own.drive, EFFORT), "stop": (own.stop, STOP_EFFORT), "friction": (friction, -1)}
            for role, (value, column) in held.items():
                if value is not None:
                    channel = instant.channel(instant.columns.freedom(k) + column) if column > 0 else ""
                    suffix = freedom_suffix(link.element, name.replace(" ", ""))
                    label = channel or f"{tie.owner}.{role}{suffix}"
                    unknowns.append(Unknown(label, self._effort_unit(link, name), role, value, wrench, k))
        return unknowns

    def _joint_rub(self, tie: Tie, link: Link, index: int, site: Site) -> list[Rub]:
        """Friction is its coefficient times a sum of sizes of vectors, each linear in the joint's wrench."""
        instant, w = self.instant, self.instant.w
        names, arms = [name for name, _ in site.arms], np.array([arm for _, arm in site.arms])
        friction = np.array([tie.efforts[name].friction for name in names]) / arms
        slip = arms * [instant.freedom(k)[1] for k in site.freedoms]
        heading = unit(friction if friction.any() else -slip)
        wrench = (heading * arms) @ [tie.efforts[name].wrench for name in names]

        to_centre = shift(tie.point - instant.carried(link.second, link.point))

        def terms(load: Array, own: float = 0.0) -> Array:
            a, b, c, d, e, f = (w.link_sign[link.index] * to_centre @ load).tolist()
            own_terms = range(w.site_terms[index], w.site_terms[index + 1])
            return np.array([load_term(w, term, link.index, (d, e, f, a, b, c), own) for term in own_terms])

        if not heading.any():
            return []
        mu, now = site.friction.kinetic, terms(tie.total, friction[0])
        effects = {unknown: terms(unknown.wrench) for unknown in tie.unknowns}
        effects = {u: e for u, e in effects.items() if norm(e) > NOISE * norm(self._scale * u.wrench)}
        fallback = sum(effects.values(), 0 * now)  # without a load, any direction serves
        ways = np.array([unit(a if a.any() else b) for a, b in zip(now, fallback, strict=True)])
        ways[np.array([term.kind == THRUST for term in site.terms]) & (ways[:, 0] < 0)] = 0  # lifted off
        # As in its channel, friction along one freedom is a signed effort, and otherwise a size.
        per_force = float(arms[0] * (heading[0] if site.size == 1 else 1.0))
        gain = per_force * mu / (1 - mu * np.sum(ways * terms(wrench, heading[0])))
        name = instant.channel(instant.columns.freedom(site.freedoms[0]) + FRICTION)
        si, value = self._effort_unit(link, names[0]), per_force * norm(friction)
        vectors = np.reshape(list(effects.values()), (len(effects), len(now), 3))
        return [
            Rub(
                Unknown(name, si, "friction", value, self._seen @ wrench / per_force),
                {unknown: float(gain * np.sum(ways * effect)) for unknown, effect in effects.items()},
                all(span(unit(vectors[:, term].T)).shape[1] <= 1 for term in range(len(now))),
                norm(terms(tie.total - self._seen @ tie.total)) <= NOISE * norm(now),
            )
        ]

    def _of_contact(self, contact: Contact) -> Tie | None:
        instant = self.instant
        touches = instant.touches(contact)
        if not touches:
            return None
        owner, (point, total) = instant.contact_owner(contact), contact_load(instant, contact)
        tie = Tie(contact.name, "contact", (contact.other, contact.body), point, total)
        tie.contact, tie.owner = contact, owner

        def push(place: Array, direction: Array) -> Array:
            return self._seen @ shift(place - point) @ np.append(direction, NOTHING)

        pressing = [push(*touch) for touch in touches]
        kept = [] if contact.compliance else independent(self._scale * wrench for wrench in pressing)
        names = [f"{owner}.normal"] if len(kept) == 1 else _numbered(f"{owner}.normal", [""] * len(kept))
        normals = [Unknown(n, "N", "normal", 0.0, pressing[i]) for n, i in zip(names, kept, strict=True)]
        tie.unknowns, columns = list(normals), [normal.wrench for normal in normals]
        is_rough = contact.friction is not None and contact.friction.static > 0
        if is_rough and instant.value(f"{owner}.stuck"):
            tie.state = "stuck"
            tangents = [
                push(touch.point, direction)
                for touch in touches
                for direction in aligned_basis(
                    complement(touch.normal[:, None]), self._tangents(touch.normal)
                )
            ]
            every = [*columns, *tangents]
            new = [every[i] for i in independent(self._scale * w for w in every) if i >= len(columns)]
            names = _numbered(f"{owner}.friction", [axis_letter(wrench[:3]) for wrench in new])
            tie.unknowns += [Unknown(n, "N", "friction", 0.0, w) for n, w in zip(names, new, strict=True)]
            columns += new
        elif is_rough and contact.friction:
            tie.state = "sliding"
            friction = total[:3] - touches[0].normal * (touches[0].normal @ total[:3])
            for column, (normal, i) in enumerate(zip(normals, kept, strict=True)):
                place = touches[i].point
                slip = instant.velocity(contact.body, place) - instant.velocity(contact.other, place)
                is_at_rest = len(touches) == 1 or norm(slip) < 1e-9 * instant.length
                wrench = push(place, unit(friction if is_at_rest and friction.any() else -slip))
                name = normal.name.replace(f"{owner}.normal", f"{owner}.friction", 1)
                mu = contact.friction.kinetic
                tie.rubs.append(Rub(Unknown(name, "N", "friction", 0.0, wrench), {normal: mu}))
                columns[column] = normal.wrench + mu * wrench
        if contact.compliance:
            tie.state = f"compliant, {tie.state}".strip(", ")
            way = touches[0].normal
            total = total - np.append(way * (way @ total[:3]), NOTHING)
        self._share_out(total, tie.unknowns, columns)
        for rub in tie.rubs:
            rub.friction.value = sum(gain * normal.value for normal, gain in rub.gains.items())
        return tie

    def _tangents(self, normal: Array) -> Array:
        """The axes from which to choose a contact's tangents: in a plane, one that lies in it."""
        if not self._is_planar or norm(along := cross(self._axes[-1], normal)) < NOISE:
            return self._axes
        along = unit(along) * np.sign(along[np.abs(along).argmax()])
        return np.array([along, self._axes[-1]])

    def fold(self, body: str, one: Tie, other: Tie) -> Tie:
        """One tie in place of a massless body and its two joints, which must carry the same wrench."""
        near = one.bodies[one.bodies[0] == body]
        far, sign = (other.bodies[1], 1.0) if other.bodies[0] == body else (other.bodies[0], -1.0)
        move = shift(one.point - other.point)
        spaces = [[move @ u.wrench for u in one.unknowns], [u.wrench for u in other.unknowns]]
        unseen = np.eye(6) - self._seen
        blocked = [complement(self._scaled([self._seen @ wrench for wrench in own])) for own in spaces]
        folded = (*one.folded, body, *other.folded)
        name = " + ".join(folded)
        tie = Tie(
            name, "massless link", (near, far), other.point, sign * other.total, folded=folded, owner=name
        )
        tie.unknowns, tie.is_plain = self._reactions(name, complement(np.hstack([*blocked, unseen]))), True
        for part, way in ((one, 1.0 if one.bodies[1] == body else -1.0), (other, sign)):
            tie.joints += tuple((joint, way * own) for joint, own in part.joints or ((part, 1.0),))
        line = self._seen @ np.append(unit(one.point - other.point), NOTHING)
        if len(tie.unknowns) == 1 and norm(cross(line[:3], tie.unknowns[0].wrench[:3])) < NOISE < norm(line):
            wrench = tie.unknowns[0].wrench
            if abs(along := wrench[:3] @ unit(line[:3])) > 0.5:
                tie.unknowns = [Unknown(f"{name}.tension", "N", "reaction", 0.0, wrench / along)]
        self._share_out(tie.total, tie.unknowns)
        return tie


def _numbered(stem: str, letters: list[str]) -> list[str]:
    """Names for components: by the world's axis where they lie along one, and otherwise by number."""
    return [
        f"{stem}.{letter if letter and letters.count(letter) == 1 else index}"
        for index, letter in enumerate(letters, start=1)
    ]
