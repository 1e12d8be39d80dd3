"""Pinocchio's answers for a URDF file in one state. It runs among the peers; see tests/peers.py.

A floating root's six rates come first: its origin's velocity and its angular velocity, in its own axes.
"""

import json
import sys
from xml.etree import ElementTree

import numpy as np
import pinocchio as pin


def followers(path, model):
    """Pinocchio's forward dynamics takes no mimic joints, so they are projected out here."""
    found = {}
    for joint in ElementTree.parse(path).getroot().findall("joint"):
        mimic = joint.find("mimic")
        if mimic is not None and all(map(model.existJointName, (joint.get("name"), mimic.get("joint")))):
            gain, offset = float(mimic.get("multiplier", 1)), float(mimic.get("offset", 0))
            found[joint.get("name")] = mimic.get("joint"), gain, offset
    return found


def answer(path, names, q, v, a, tau, root=None):
    model = pin.buildModelFromUrdf(path, *([pin.JointModelFreeFlyer()] if root else []))
    data, base, mimics = model.createData(), 6 * bool(root), followers(path, model)
    G, offsets = np.zeros((model.nv, base + len(names))), np.zeros(model.nv)
    G[:base, :base] = np.eye(base)
    for name, joint in list(zip(model.names, model.joints, strict=True))[1 + bool(root) :]:
        gain = 1.0
        while name in mimics:
            name, multiplier, offset = mimics[name]
            offsets[joint.idx_v] += gain * offset
            gain *= multiplier
        G[joint.idx_v, base + names.index(name)] = gain
    q = pin.integrate(model, pin.neutral(model), G[:, base:] @ q + offsets)
    if root:
        q[:7] = pin.SE3ToXYZQUAT(pin.SE3(np.array(root)))
    pin.framesForwardKinematics(model, data, q)
    links = zip(model.frames, data.oMf, strict=True)
    frames = {f.name: placed.homogeneous.tolist() for f, placed in links if f.type == pin.FrameType.BODY}
    M = G.T @ pin.crba(model, data, q) @ G
    if mimics:
        forward = np.linalg.solve(M, tau - G.T @ pin.nonLinearEffects(model, data, q, G @ v))
    else:
        forward = G.T @ pin.aba(model, data, q, G @ v, G @ tau)
    inverse = G.T @ pin.rnea(model, data, q, G @ v, G @ a)
    return {"frames": frames, "mass": M.tolist(), "inverse": inverse.tolist(), "forward": forward.tolist()}


if __name__ == "__main__":
    json.dump(answer(**json.load(sys.stdin)), sys.stdout)
