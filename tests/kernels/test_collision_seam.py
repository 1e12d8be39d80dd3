"""All kernels share one Workspace, so the contracts on imports cannot tell which fields each one uses."""

import inspect
import re
from pathlib import Path

from freecad_mbd import kernels
from freecad_mbd.kernels.workspace.collision_fields import ContactPoints, Outlines, Primitives
from freecad_mbd.kernels.workspace.contact_fields import ContactProblem
from freecad_mbd.kernels.workspace.evaluation_fields import Dynamics, Kinematics
from freecad_mbd.kernels.workspace.model_fields import Structure


def fields_of(*stages):
    return {name for stage in stages for name in inspect.get_annotations(stage)}


def fields_used_in(package):
    sources = (Path(kernels.__file__).parent / package).glob("*.py")
    return {name for source in sources for name in re.findall(r"\bw\.(\w+)", source.read_text())}


def test_collision_detection_needs_only_shapes_poses_and_twists():
    used = fields_used_in("collision")
    assert used & fields_of(ContactPoints)
    assert not used - fields_of(Structure, Kinematics, ContactPoints, Primitives, Outlines)


def test_the_contact_solver_reads_no_shape():
    used = fields_used_in("contact")
    assert used & fields_of(ContactPoints) and used & fields_of(ContactProblem, Dynamics)
    assert not used & fields_of(Primitives, Outlines)
