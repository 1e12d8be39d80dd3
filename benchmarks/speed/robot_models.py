"""Three robots of example-robot-data, with their roots fixed, here and in MuJoCo."""

import os
from xml.etree import ElementTree

import mujoco

import freecad_mbd as mbd
from tests.peers import VARIABLE, robots_folder

from .rows import Unmeasured

ROBOTS = {
    "UR5": "ur_description/urdf/ur5_robot.urdf",
    "Go2": "go2_description/urdf/go2.urdf",
    "G1": "g1_description/urdf/g1_29dof_rev_1_0.urdf",
}


def urdf_path(name):
    if VARIABLE not in os.environ:
        raise Unmeasured("The robots are not set up; ./dev bench installs them.")
    return robots_folder() / ROBOTS[name]


def moving_joints(model):
    return [joint for joint in model.joints if joint.dof]


def robot(name):
    """With each joint in the middle of its range."""
    model = mbd.load(urdf_path(name))
    return mbd.set_joints(model, {j.name: (j.limits.min + j.limits.max) / 2 for j in moving_joints(model)})


def in_mujoco(name):
    """Its joints count as in the file. Fixed links are merged, and all that a chain does not need is off."""
    description = ElementTree.parse(urdf_path(name)).getroot()
    for parent in (description, *description.findall("link")):
        for child in [child for child in parent if child.tag in ("visual", "collision", "mujoco")]:
            parent.remove(child)
    peer = mujoco.MjModel.from_xml_string(ElementTree.tostring(description, "unicode"))
    off = mujoco.mjtDisableBit
    for flag in (off.mjDSBL_CONSTRAINT, off.mjDSBL_CONTACT, off.mjDSBL_SENSOR, off.mjDSBL_ACTUATION):
        peer.opt.disableflags |= flag
    return peer
