"""Each joint's friction and stops, and each contact's pairs, as the sites of unilateral.py."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from dataclasses import dataclass

from ...errors import quoted
from ...kernels import codes
from ...model import Cable, Friction, Model, ProfileContact, Screw, ScrewCoupling
from ...model.carriers import Carriers
from ...model.contacts import Contact, Pair
from ...model.couplings import Toothed, Transmission
from ...model.joints import Joint
from ...model.notices import Notice, WarningKind
from ...model.parameters import GROUND
from ...model.payloads import laden
from ...spatial import Vec
from ...spatial.vec3 import ZERO, minus, norm
from ..topology import Link, Play, Topology
from .allocation import Fields, starts_of
from .bearing_stiffness import moment_arms
from .cable_arrays import Segment, cable_warnings
from .mesh_arrays import least_load, mesh_links, motions_of, tooth_force_weights
from .profile_arrays import SENSORS, profile_pairs

PAIR_KINDS = {
    "plane": codes.PLANE,
    "ball": codes.BALL_SURFACE,
    "cylinder": codes.CYLINDER,
    "circle": codes.CIRCLE,
    "rim": codes.RIM,
    "profile": codes.PROFILE,
    "gap_sensor": codes.GAP_SENSOR,
    "end_sensor": codes.END_SENSOR,
}
NO_FRICTION = Friction(static=0.0)
VIRTUAL_MASS = 1e-5  # as a fraction of the lightest body's: too little to change which sites hold


@dataclass(frozen=True)
class Term:
    """A part of a joint's wrench whose size presses on a site."""

    kind: int
    weights: tuple[float, float] = (1.0, 0.0)
    axis: Vec = ZERO
    axis_body: str = GROUND

    @property
    def is_one_way(self) -> bool:
        """Whether it presses only while it is positive, as on a single shoulder."""
        return self.kind == codes.THRUST


@dataclass(frozen=True, eq=False)
class Site:
    kind: int
    owner: Joint | Contact | Cable
    link: Link | None = None
    arms: tuple[tuple[str, float], ...] = ()  # each freedom, and what turns its rate into a speed
    friction: Friction = NO_FRICTION
    terms: tuple[Term, ...] = ()
    suffix: str = ""  # of its channels, if it is a joint's second
    limit: float = 0.0
    restitution: float = 0.0
    pair: Pair | None = None
    segment: Segment | None = None
    is_loss: bool = False  # its friction only stands for an efficiency
    is_flank: bool = False  # it is a stop between the teeth of a mesh

    @property
    def name(self) -> str:
        return self.owner.name + self.suffix

    @property
    def preload(self) -> float:
        """The part of its load that is constant."""
        return (self.kind == codes.JOINT_FRICTION and self.friction.effort) or self.friction.preload

    @property
    def freedoms(self) -> list[int]:
        return [self.link.freedoms[name] for name, _ in self.arms] if self.link else []

    @property
    def size(self) -> int:
        return len(self.arms) or (
            2 if self.kind == codes.TANGENTIAL and not isinstance(self.owner, ProfileContact) else 1
        )


FrictionLaw = tuple[dict[str, float], list[Term]]  # the arm of each freedom, and the terms of its load


def _radial(axis: Vec, body: str, length: float | None, weight: float = 1.0) -> list[Term]:
    """The force across an axis. The two ends of a guide or bearing share it, and carry the moment."""
    weights = [(0.5 * weight, side * weight / length) for side in (1, -1)] if length else [(weight, 0.0)]
    return [Term(codes.RADIAL, pair, axis, body) for pair in weights]


def _pin(freedom: str, axis: Vec, body: str, friction: Friction) -> FrictionLaw:
    forward, reverse = friction.thrust_radii
    arm = friction.radius or forward or reverse
    terms = _radial(axis, body, friction.length) if friction.radius else []
    kind, radii = (codes.AXIAL, [forward]) if forward == reverse else (codes.THRUST, [forward, -reverse])
    terms += [Term(kind, (radius / arm, 0.0), axis, body) for radius in radii if radius]
    return {freedom: arm}, terms


def _thread(joint: Screw | ScrewCoupling, radius: float) -> FrictionLaw:
    """An inclined plane wound round the axis: slip runs along the helix, and the load is normal to it."""
    slope = joint.lead / (math.tau * radius) if radius else 0.0
    secant = math.hypot(1.0, slope)
    freedom = "turn" if isinstance(joint, Screw) else "mesh"
    return {freedom: radius * secant}, [Term(codes.AXIAL, (secant, -slope), joint.axis, joint.bodies[0])]


def _flanks(joint: Toothed) -> FrictionLaw:
    """The flanks of a worm slide along their teeth, under the force normal to them."""
    mesh = joint.mesh
    weights = tooth_force_weights(mesh, norm(mesh.force) / math.cos(joint.pressure_angle))
    return {"mesh": norm(mesh.sliding)}, [Term(codes.MESH, weights)]


def _friction_laws(joint: Joint, friction: Friction) -> list[FrictionLaw]:
    """The laws of a joint's friction; docs/theory/friction.md has the table."""
    if friction.effort:
        return [(dict.fromkeys(joint.coordinates, 1.0), [])]
    if joint.rubs == "round" and friction.radius is None and friction.static and joint.type != "cylindrical":
        raise joint.error(f"friction in a {joint.type} joint needs its radius. Give friction a radius in m.")
    radius, (first, second) = friction.radius or 0.0, joint.bodies
    axis, axis2 = getattr(joint, "axis", None) or ZERO, getattr(joint, "axis2", ZERO)
    guide, normal = _radial(axis, first, friction.length), [Term(codes.AXIAL, (1.0, 0.0), axis, first)]
    if isinstance(joint, Screw | ScrewCoupling):
        return [_thread(joint, radius)]
    if isinstance(joint, Toothed):
        return [_flanks(joint)]
    laws: dict[str, list[FrictionLaw]] = {
        "revolute": [_pin("turn", axis, first, friction)],
        "prismatic": [({"slide": 1.0}, guide)],
        "cylindrical": [({"slide": 1.0, "turn": radius}, guide)],
        "spherical": [({f"ball {i}": radius for i in range(3)}, [Term(codes.RESULTANT)])],
        "universal": [_pin("turn", axis, first, friction), _pin("turn2", axis2, second, friction)],
        "planar": [({"x": 1.0, "y": 1.0, "turn": radius}, normal)],
        "pin_slot": [({"slide": 1.0}, _radial(axis, first, None)), _pin("turn", axis2, second, friction)],
        "point_on_line": [({"slide": 1.0}, _radial(axis, first, None))],
        "point_on_curve": [({"slide": 1.0}, [Term(codes.CURVE_NORMAL)])],
        "cam": [({"slip": 1.0}, [Term(codes.CURVE_NORMAL)])] if "slip" in joint.coordinates else [],
        "point_on_plane": [({"x": 1.0, "y": 1.0}, normal)],
        "line_on_plane": [({"x": 1.0, "y": 1.0}, normal)],
    }
    if joint.type not in laws:
        raise joint.error(
            f"the type '{joint.type}' has no law of friction. Remove its friction, or give the type a law "
            "as in docs/development/extending.md."
        )
    return laws[joint.type]


def _joint_sites(joint: Joint, link: Link) -> list[Site]:
    sites = []
    efficiency = getattr(joint, "efficiency", 1.0)
    if efficiency < 1 and isinstance(joint, Toothed) and joint.do_flanks_slide:
        arms, terms = _flanks(joint)
        friction = joint.flank_friction or NO_FRICTION
        sites.append(Site(codes.JOINT_FRICTION, joint, link, tuple(arms.items()), friction, tuple(terms)))
    elif efficiency < 1:
        # Half of the loss is charged to each wheel, which gives this efficiency whichever one drives.
        loss = Friction(static=2 * (1 - efficiency) / (1 + efficiency))
        mean = Term(codes.BOXED_MESH if getattr(joint, "is_gearbox", False) else codes.MESH, (0.5, -0.5))
        sites.append(Site(codes.JOINT_FRICTION, joint, link, (("mesh", 1.0),), loss, (mean,), is_loss=True))
    elif joint.rubs and joint.friction and joint.friction.static:
        for arms, terms in _friction_laws(joint, joint.friction):
            if moving := tuple((name, arm) for name, arm in arms.items() if arm):
                suffix = f".{moving[0][0]}" if sites else ""
                sites.append(
                    Site(codes.JOINT_FRICTION, joint, link, moving, joint.friction, tuple(terms), suffix)
                )
    for freedom, limits in joint.stops.items():
        for side, limit in ((1.0, limits.min), (-1.0, limits.max)):
            if limit is not None:
                travel, away = limit - joint.starts[freedom], ((freedom, side),)
                sites.append(
                    Site(codes.STOP, joint, link, away, limit=travel, restitution=limits.restitution)
                )
    return sites


def _flank_sites(topology: Topology) -> list[Site]:
    return [
        Site(
            codes.STOP,
            joint,
            link,
            ((freedom, side),),
            limit=limit,
            restitution=joint.restitution,
            is_flank=True,
        )
        for link, joint in mesh_links(topology)
        if isinstance(joint, Toothed)
        for freedom, side, limit in link.flanks
    ]


def _separation_sites(model: Model, topology: Topology, others: list[Site]) -> list[Site]:
    """For the meshes whose separating force may do work, or load a bearing that has friction.

    It balances within its own cluster, so no joint of another feels it.
    """
    meshes = [
        (link, j) for link, j in mesh_links(topology) if not j.is_gearbox and link.play is not Play.PARTING
    ]
    if not meshes:
        return []
    carriers = Carriers(model)
    rough = {
        s.link for s in others if s.kind == codes.JOINT_FRICTION and not isinstance(s.owner, Transmission)
    }
    felt = {
        link for cluster in topology.clusters if not rough.isdisjoint(cluster.links) for link in cluster.links
    }
    return [
        Site(
            codes.SEPARATION,
            joint,
            link,
            (("x", joint.mesh.spread),),
            Friction(static=0.0, preload=least_load(joint)),
            (Term(codes.MESH, tooth_force_weights(joint.mesh)),),
        )
        for link, joint in meshes
        if joint.mesh.spread and (link in felt or not carriers.keeps_centres(joint))
    ]


def find_sites(model: Model, topology: Topology, segments: list[Segment], is_static: bool) -> list[Site]:
    """Those of the joints, meshes, cables and contacts, in that order.

    Statics sees to flanks itself, unless there are contacts.
    """
    sites = [site for joint in model.joints for site in _joint_sites(joint, topology.joint_links[joint.name])]
    sites += [] if is_static and not model.contacts else _flank_sites(topology)
    sites += _separation_sites(model, topology, sites)
    sites += [Site(codes.SEGMENT, s.cable, restitution=s.cable.restitution, segment=s) for s in segments]
    for contact in model.contacts:
        for pair in (
            profile_pairs(contact) if isinstance(contact, ProfileContact) else contact.pairs(model.gravity)
        ):
            sites.append(Site(codes.NORMAL, contact, restitution=contact.restitution, pair=pair))
            if contact.friction and contact.friction.static and pair.kind not in SENSORS:
                sites.append(Site(codes.TANGENTIAL, contact, friction=contact.friction, pair=pair))
    return sites


def site_warnings(model: Model) -> list[str]:
    rough = [j for j in model.joints if j.friction and j.friction.static and j.dof]
    warnings = list(cable_warnings(model))
    if smooth := [j.name for j in rough if not j.rubs]:
        finding = f"Friction is ignored in {quoted(smooth)}: joints of that type have no surface that rubs."
        remedy = (
            "Give a gear, belt or rack an efficiency instead, and put other friction in a pin or a contact."
        )
        warnings.append(Notice(WarningKind.NO_FRICTION_SURFACE, finding, remedy))
    if lossy := [j.name for j in rough if j.rubs and getattr(j, "efficiency", 1.0) < 1]:
        warnings.append(f"Friction is ignored in {quoted(lossy)}: the efficiency stands for it.")
    if thin := [
        j.name for j in rough if j.type == "cylindrical" and j.friction and j.friction.radius is None
    ]:
        warnings.append(
            f"The friction of {quoted(thin)} has no radius, so it resists sliding only, as on a thin rod."
        )
    return warnings


def _viscosities(model: Model, topology: Topology) -> list[float]:
    """Drag is per unit rate of a joint's freedom or, where it slides and turns together, of its slip."""
    viscosity = [0.0] * len(topology.freedom_links)
    for joint in model.joints:
        if joint.rubs and joint.friction and joint.friction.viscous:
            for arms, _ in _friction_laws(joint, joint.friction):
                slides = next(iter(arms)) in ("slide", "x")
                for name, arm in arms.items():
                    freedom = topology.joint_links[joint.name].freedoms[name]
                    viscosity[freedom] = joint.friction.viscous * (arm * arm if slides else 1.0)
    return viscosity


def _add_pair(f: Fields, contact: Contact, pair: Pair, bodies: dict[str, int], middle: Vec) -> None:
    f["pair_kind"].append(PAIR_KINDS[pair.kind])
    f["pair_bodies"] += [bodies[contact.body], bodies[contact.other]]
    f["pair_points"] += [*minus(pair.centre, middle), *minus(pair.surface_point, middle)]
    f["pair_directions"] += [*pair.axis, *pair.surface_direction]
    f["pair_site"].append(len(f["site_kind"]))
    f["pair_sign"].append(1.0)
    f["pair_is_compliant"].append(float(contact.compliance is not None))
    f["pair_radii"] += [pair.radius, pair.surface_radius]


def site_fields(model: Model, topology: Topology, sites: list[Site], structure: Fields) -> Fields:
    f: Fields = defaultdict(list)
    length, span, bodies = structure["length"], structure["moment_arm"], topology.bodies
    for site in sites:
        freedoms, arms, owner = site.freedoms, [arm for _, arm in site.arms], site.owner
        scale = structure["freedom_scale"][freedoms[0]] if freedoms else length
        if site.kind == codes.STOP:
            arms = [arms[0] * length / scale]
        if isinstance(owner, Contact) and site.pair and site.kind == codes.NORMAL:
            _add_pair(f, owner, site.pair, bodies, structure["middle"])
        soft = getattr(owner, "compliance", None) if site.kind == codes.NORMAL else None
        f["site_kind"].append(site.kind)
        f["site_size"].append(site.size)
        f["site_scale"].append(abs(arms[0]) * scale if arms else length)
        f["site_link"].append(site.link.index if site.link else 0)
        f["site_freedoms"] += [*freedoms, 0, 0, 0][:3]
        f["site_arms"] += [*arms, 0.0, 0.0, 0.0][:3]
        f["site_pair"].append(len(f["pair_kind"]) - 1)
        f["site_static"].append(site.friction.static)
        f["site_kinetic"].append(site.friction.kinetic)
        f["site_preload"].append(site.preload)
        f["site_restitution"].append(site.restitution)
        f["site_limit"].append(site.limit)
        compliance = site.segment.compliance if site.segment else ZERO
        f["site_compliance"] += (soft.stiffness, soft.damping, soft.exponent) if soft else compliance
        for term in site.terms:
            assert site.link is not None
            moved = site.link.freedoms["mesh"] if site.kind == codes.SEPARATION else freedoms[0]
            geared = motions_of(structure, site.link, moved)
            f["term_kind"].append(term.kind)
            f["term_weights"] += term.weights
            f["term_axis"] += term.axis
            f["term_axis_body"].append(bodies[term.axis_body])
            f["term_motions"] += [geared[0], geared[-1]]
    site_counts = Counter(site.owner.name for site in sites if site.pair)  # a SolidContact has none
    contact_sites = starts_of(site_counts[contact.name] for contact in model.contacts)
    masses = [
        b.mass + sum(b.inertia[i][i] for i in range(3)) / length**2 for b in laden(model.bodies, model.forces)
    ]
    return dict(f) | {
        "site_count": len(sites),
        "site_size": f["site_size"],
        "site_terms": starts_of(len(site.terms) for site in sites),
        "pair_count": len(f["pair_kind"]),
        "contact_count": len(model.contacts),
        "contact_sites": [len(sites) - contact_sites[-1] + first for first in contact_sites],
        "viscosity": _viscosities(model, topology),
        "link_arms": [arm for link in topology.links for arm in moment_arms(link.element, span)],
        "virtual_mass": VIRTUAL_MASS * min(filter(None, masses), default=1.0),
        "total_mass": sum(masses) or 1.0,
        "newton_impacts": int(model.impact_law == "newton"),
    }
