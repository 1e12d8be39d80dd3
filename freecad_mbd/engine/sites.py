"""The friction of each joint as a site of kernels/friction.py."""

from __future__ import annotations

from dataclasses import dataclass

from ..errors import quoted
from ..model import Model, Prismatic, Revolute
from ..model.joints import Joint
from .kernels import codes
from .layout import Fields, starts_of
from .topology import Link, Topology


@dataclass(frozen=True)
class Term:
    kind: int
    weights: tuple[float, float]


@dataclass(frozen=True)
class Site:
    link: Link
    freedom: int
    arm: float
    static: float
    kinetic: float
    terms: tuple[Term, ...]


def _site_of(joint: Joint, link: Link) -> Site | None:
    efficiency = getattr(joint, "efficiency", 1.0)
    if efficiency < 1:
        # Half of the loss is charged to each wheel, which gives this efficiency whichever one drives.
        loss = 2 * (1 - efficiency) / (1 + efficiency)
        return Site(link, link.freedoms["mesh"], 1.0, loss, loss, (Term(codes.MESH, (1.0, 0.0)),))
    friction = joint.friction
    if friction is None or friction.static == 0 or not isinstance(joint, Revolute | Prismatic):
        return None
    terms: tuple[Term, ...] = (Term(codes.ACROSS, (1.0, 0.0)),)
    if isinstance(joint, Prismatic):
        if friction.length:  # the two ends of the guide share the force, and carry the moment
            terms = tuple(Term(codes.ACROSS, (0.5, side / friction.length)) for side in (1, -1))
        return Site(link, link.freedoms["slide"], 1.0, friction.static, friction.kinetic, terms)
    if friction.radius is None:
        raise joint.error("friction in a pin needs its radius. Give friction a radius in m.")
    if friction.radius == 0:
        return None
    return Site(link, link.freedoms["turn"], friction.radius, friction.static, friction.kinetic, terms)


def find_sites(model: Model, topology: Topology) -> list[Site]:
    sites = (_site_of(joint, topology.joint_links[joint.name]) for joint in model.joints)
    return [site for site in sites if site]


def site_warnings(model: Model) -> list[str]:
    ignored = [
        joint.name
        for joint in model.joints
        if joint.friction and joint.friction.static and not isinstance(joint, Revolute | Prismatic)
    ]
    if not ignored:
        return []
    return [f"Friction is ignored in {quoted(ignored)}: only revolute and prismatic joints have it."]


def site_fields(sites: list[Site], structure: Fields) -> Fields:
    terms = [(site, term) for site in sites for term in site.terms]
    geared = []
    for site, _ in terms:
        motions = range(*structure["link_motions"][site.link.index : site.link.index + 2])
        own = [motion for motion in motions if structure["motion_freedom"][motion] == site.freedom]
        geared += [own[0], own[-1]]
    masses = [mass for mass in structure["mass"] if mass > 0]
    return {
        "site_count": len(sites),
        "site_freedom": [site.freedom for site in sites],
        "site_link": [site.link.index for site in sites],
        "site_arm": [site.arm for site in sites],
        "site_static": [site.static for site in sites],
        "site_kinetic": [site.kinetic for site in sites],
        "site_terms": starts_of(len(site.terms) for site in sites),
        "term_kind": [term.kind for _, term in terms],
        "term_weights": [weight for _, term in terms for weight in term.weights],
        "term_motions": geared,
        "grip_inertia": 1e-5 * min(masses, default=1.0),
    }
