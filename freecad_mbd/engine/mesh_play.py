"""Which meshes have play in an analysis: those with backlash, and those whose wheels are free to part.

Teeth push their wheels apart. If that can move them, as on a swing arm, the force does work, and that work
comes from the wheels' turning on through the play that opens. So such a mesh is its two flanks, each of which
can only push. Pressed together, the wheels run on both.
"""

from __future__ import annotations

from collections.abc import Callable

from ..kernels import codes
from ..model import Model
from ..model.carriers import Carriers
from ..model.couplings import Toothed
from ..model.forces import JointLoad
from ..model.notices import Notice, WarningKind
from ..model.path_motors import with_path_motors
from ..model.recent import remembered
from ..results.summary import Summary
from ..units.formatting import format_quantity
from .jacobians import independent_motions
from .layout.model_layout import tight_topology
from .system import System
from .topology import Play, Topology

LEAST_SPREAD = 1e-3  # flanks that are nearer to parallel cannot hold their wheels apart
IMMOBILE = 1e-6  # as a share of the fastest scaled rate in a motion
WORKING_DEPTH = 0.2  # of the smaller pitch radius: two modules of a wheel with 20 teeth


def topology_for(model: Model, analysis: str) -> Topology:
    """A kinematic analysis has no loads to take up any play, so there every mesh is tight."""
    return tight_topology(model) if analysis == "kinematic" else _topology_with_play(model)


@remembered
def _topology_with_play(model: Model) -> Topology:
    toothed = [joint for joint in model.joints if isinstance(joint, Toothed)]
    if not toothed:
        return tight_topology(model)
    plays = {joint.name: Play.BACKLASH for joint in toothed if joint.backlash}
    plays |= dict.fromkeys(_free_to_part(model, toothed), Play.PARTING)
    return Topology(model, plays)


def _free_to_part(model: Model, toothed: list[Toothed]) -> list[str]:
    model = with_path_motors(model)
    carriers = Carriers(model)
    loaded = {load.joint for load in model.forces if isinstance(load, JointLoad) and load.freedom == "x"}
    loose = [
        joint.name
        for joint in toothed
        if not joint.is_gearbox
        and joint.mesh.spread > LEAST_SPREAD
        and not ("x" in joint.drives or "x" in joint.stops or joint.name in loaded)
        and not carriers.keeps_centres(joint)
    ]
    if not loose:
        return []
    joints = [
        joint.replace(switch=None, drive=tuple(d for d in joint.drives.values() if not d.switch) or None)
        for joint in model.joints
    ]
    paths = tuple(path for path in model.paths if not path.switch)
    system = System(Model(bodies=model.bodies, joints=tuple(joints), paths=paths), compiled=False)
    for drive in system.drives:
        system.hold(drive.freedom)
    if system.run(codes.PLACE) != codes.DONE:
        return []
    rates = abs(independent_motions(system)[1]) / system.freedom_scales[:, None]
    links, fastest = system.topology.joint_links, rates.max(axis=0)
    return [name for name in loose if (rates[links[name].freedoms["x"]] > IMMOBILE * fastest).any()]


def parting_warnings(topology: Topology, summary: Callable[[], Summary]) -> list[str]:
    """Name each mesh that opens by more than teeth are likely to be deep."""
    warnings: list[str] = []
    for name, link in topology.joint_links.items():
        if link.play is Play.PARTING and isinstance(link.element, Toothed):
            opening = summary().statistics.get(f"{name}.opening")
            if opening and opening.max > WORKING_DEPTH * min(link.element.mesh.radii):
                finding = (
                    f"The teeth of '{name}' push their wheels {format_quantity(opening.max, 'm')} apart, "
                    "which would take them out of mesh."
                )
                remedy = "Hold the wheels together with a revolute joint, a limit or a stronger spring."
                warnings.append(Notice(WarningKind.MESH_OPENS, finding, remedy))
    return warnings
