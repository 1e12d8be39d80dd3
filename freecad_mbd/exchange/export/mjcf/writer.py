"""Puts the parts of an MJCF file together."""

from __future__ import annotations

import numpy as np

from ....analysis.linkage import set_joints
from ....engine.event_stepper import starting_state
from ....engine.failures import Failure
from ....engine.state import State
from ....engine.tool_paths import with_paths_solved
from ....errors import InputError
from ....model import Model, SolidContact, Torque
from ....model.forces import JointLoad
from ....model.laws import Polynomials
from ..kinematic_tree import KinematicTree, starts_on
from ..ledger import Ledger
from ..mesh_folder import MeshFolder
from ..surfaces import Surface
from ..xml_text import Tag, add, text_of
from .contacts import add_contacts
from .document import Document
from .joint_settings import JointSettings
from .linkage import Linkage
from .loads import Loads
from .paths import drive_leads, leads_of
from .signals import Signals
from .solids import add_solids
from .start import add_start, starting_rates
from .stepping import add_solver_settings, choose_step


def at_its_start(model: Model) -> Model:
    """With drives for the paths that joints make, and in the pose to which absolute drives first move it."""
    model = with_paths_solved(model)
    for drive in (drive for joint in model.joints for drive in joint.drives.values() if not drive.switch):
        if isinstance(law := drive.position, Polynomials) and law.times[-1] < model.end_time:
            raise InputError(f"The run cannot reach its end, so it cannot be exported. {law.ending}")
    starts = {
        joint.coordinate_name(freedom): drive.travel(joint.coordinates[freedom])(0.0)
        for joint in model.joints
        for freedom, drive in joint.drives.items()
        if drive.absolute and starts_on(drive.switch)
    }
    return set_joints(model, starts) if starts else model


def mjcf_of(
    model: Model, surfaces: dict[str, list[Surface]], folder: MeshFolder, ledger: Ledger, may_drop: bool
) -> Tag:
    state, leads = _starting_state(model), leads_of(model, ledger)
    model = model.replace(joints=[*model.joints, *leads])
    tree = KinematicTree(model, ledger, may_drop, "MJCF", (lead.name for lead in leads))
    document = Document(model, ledger)
    document.sections["compiler"].attrib |= {"angle": "radian", "inertiafromgeom": "false"}
    linkage = Linkage(document, tree, _greatest_load(state, document.size))
    for probe in model.probes:
        document.site(probe.body, probe.point, probe.name)
        ledger.keep(probe, "body point")
    _add_meshes(document, surfaces, folder)
    signals = Signals(document)
    joints = JointSettings(document, linkage, signals, state)
    joints.add_all()
    drive_leads(leads, joints, ledger)
    Loads(document, linkage, signals, joints).add_all()
    add_contacts(document)
    add_solids(document)
    step = choose_step(document, linkage, signals, state)
    add_start(document, linkage, signals, starting_rates(linkage, state), step)
    add_solver_settings(document, linkage, signals, step)
    ledger.keep(model, "gravity analysis")
    if model.analysis == "static":
        ledger.note(model, "its analysis is static, but MuJoCo solves the motion.")
    if any(restitution for *_, restitution in document.rebounds):
        ledger.note(
            model, "its blows rebound by springs and dampers, to within some hundredths of their speed."
        )
    for section in document.sections.values():
        if not len(section) and not section.attrib:
            document.root.remove(section)
    return document.root


def _starting_state(model: Model) -> State:
    """Solids change no starting velocity, and searching them would need a build of the solver."""
    contacts = [contact for contact in model.contacts if not isinstance(contact, SolidContact)]
    try:
        return starting_state(model.replace(contacts=contacts, collisions=(), flexible=()))
    except Failure as failure:
        raise InputError(f"The model cannot start, so it cannot be exported. {failure}") from None


def _greatest_load(state: State, size: float) -> float:
    """Of the whole weight and each force at the start, N. A torque counts at the mechanism's size."""
    model = state.model
    loads = [sum(body.mass for body in model.bodies) * float(np.linalg.norm(model.gravity))]
    loads += [
        abs(state.force_value(load)) / (size if isinstance(load, Torque | JointLoad) else 1.0)
        for load in state.active_forces
    ]
    return float(np.nan_to_num(loads, posinf=0.0).max())


def _add_meshes(document: Document, surfaces: dict[str, list[Surface]], folder: MeshFolder) -> None:
    """They are only seen. MuJoCo wants four corners in a mesh, so a lone triangle is not shown."""
    for body, node in document.nodes.items():
        for surface in surfaces[body]:
            for file in (
                folder.add(body, surface.triangles - node.origin) if len(surface.triangles) > 1 else ()
            ):
                mesh = document.named(
                    document.sections["asset"], "mesh", "mesh", body, file=file, inertia="shell"
                )
                colour = text_of(np.round([*surface.colour, 1], 4))
                add(node.tag, "geom", type="mesh", mesh=mesh.get("name"), rgba=colour, group=2)
