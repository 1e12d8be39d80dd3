"""Gears, worms, racks, belts and gearboxes as the Workspace's Meshes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection

from ...kernels import codes
from ...model import Belt, Model
from ...model.couplings import Toothed, Transmission
from ...model.mesh_geometry import Mesh, pulley_scale
from ...model.notices import Notice, WarningKind
from ...units.formatting import format_quantity
from ..topology import RELEASE, Link, Play, Topology
from .allocation import Fields

TOUCHING = 1e-6  # as a share of their distance: pulleys that overlap by less only touch


def mesh_links(topology: Topology) -> list[tuple[Link, Transmission]]:
    links = topology.joint_links.values()
    return [(link, link.element) for link in links if isinstance(link.element, Transmission)]


def mesh_quantities(link: Link) -> list[tuple[str, str]]:
    """The names and units of a mesh's columns. One without a name is no channel."""
    joint = link.element
    assert isinstance(joint, Transmission)
    has_backlash = isinstance(joint, Toothed) and joint.backlash > 0
    play = ("play" if link.play or has_backlash else "", "m")
    if joint.is_gearbox:
        return [("torque", "N m"), ("torque2", "N m"), play, ("housing_torque", "N m")]
    if isinstance(joint, Belt):
        return [("tight", "N"), ("slack", "N")]
    return [("tangential", "N"), ("separating", "N"), play, ("opening" * (link.play is Play.PARTING), "m")]


def tooth_force_weights(mesh: Mesh, factor: float = 1.0) -> tuple[float, float]:
    """The factors on the works of the two geared motions that give the force at the second pitch circle.

    Those works differ by the mesh's loss, which is thereby left out.
    """
    per_work = factor / (mesh.second.ratio * mesh.radii[1])
    return -mesh.second_share * per_work, (1 - mesh.second_share) * per_work


def _tangential_weights(mesh: Mesh) -> tuple[float, float]:
    """Friction along the teeth is a force at the pitch point too, so there the second work tells it all."""
    first, second = tooth_force_weights(mesh)
    return (0.0, second - first) if any(mesh.sliding) else (first, second)


def least_load(joint: Transmission) -> float:
    """The sum of a belt's tensions at rest, N."""
    return 2 * getattr(joint, "pretension", 0.0)


def motions_of(structure: Fields, link: Link, freedom: int) -> list[int]:
    """A freedom's motions in a link, in their order from its first body."""
    motions = range(*structure["link_motions"][link.index : link.index + 2])
    own = [motion for motion in motions if structure["motion_freedom"][motion] == freedom]
    return own[::-1] if link.is_reversed else own


def mesh_fields(topology: Topology, structure: Fields, with_sites: Collection[Link | None]) -> Fields:
    """`with_sites` are the links whose separating forces are solved for among the sites."""
    f: Fields = defaultdict(list)
    for link, joint in mesh_links(topology):
        freedoms = link.freedoms
        geared = motions_of(structure, link, freedoms["mesh"])
        flanks = [freedoms[flank.freedom] for flank in link.flanks] or [0, 0]
        parting = flanks[0] if link.play is Play.PARTING else freedoms["x"]
        mesh = None if joint.is_gearbox else joint.mesh
        is_applied = mesh and mesh.spread and link.play is not Play.PARTING and link not in with_sites
        f["mesh_kind"].append(
            codes.GEARBOX if not mesh else codes.BELT if isinstance(joint, Belt) else codes.TEETH
        )
        f["mesh_link"].append(link.index)
        f["mesh_motions"] += [geared[0], geared[-1], motions_of(structure, link, parting)[0]]
        f["mesh_weights"] += tooth_force_weights(mesh) if mesh else (0.0, 0.0)
        f["mesh_tangential"] += _tangential_weights(mesh) if mesh else (0.0, 0.0)
        f["mesh_spread"].append(mesh.spread if mesh and is_applied else 0.0)
        f["mesh_least_load"].append(least_load(joint))
        f["mesh_load"].append(0.0)
        f["mesh_flanks"] += flanks
        f["mesh_play"] += {None: (0.0, 0.0), Play.BACKLASH: (0.0, 1.0), Play.PARTING: (0.5, -0.5)}[link.play]
        f["mesh_release"].append(freedoms.get(f"{RELEASE}x", -1))
    return dict(f) | {"mesh_count": len(f["mesh_kind"])}


def pulley_warnings(model: Model) -> list[str]:
    warnings: list[str] = []
    for belt in (joint for joint in model.joints if isinstance(joint, Belt) and not joint.is_gearbox):
        if pulley_scale(*belt.shafts, (belt.radius, belt.radius2)) < 1 - TOUCHING:
            sizes = " and ".join(format_quantity(radius, "m") for radius in belt.mesh.radii)
            finding = f"The pulleys of '{belt.name}' would overlap, so their radii are taken as {sizes}."
            remedy = "Give the true pitch radii, on which the tensions and bearing loads depend."
            warnings.append(Notice(WarningKind.RADIUS_ASSUMED, finding, remedy))
    return warnings
