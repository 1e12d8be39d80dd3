"""Run with the peers: loads MJCF files, steps them, and answers with the poses of their bodies."""

import json
import sys

import mujoco
import numpy as np


def run(path, bodies, times, key=False):
    model = mujoco.MjModel.from_xml_path(path)
    data = mujoco.MjData(model)
    if key:
        mujoco.mj_resetDataKeyframe(model, data, model.key("start").id)
    ids, poses, reached = [model.body(name).id for name in bodies], [], []
    for time in times:
        if (steps := round((time - data.time) / model.opt.timestep)) > 0:
            mujoco.mj_step(model, data, nstep=steps)
        mujoco.mj_kinematics(model, data)
        poses.append(np.hstack([data.xipos[ids], data.xquat[ids]]).tolist())
        reached.append(data.time)
    warnings = sum(warning.number for warning in data.warning)
    return {"poses": poses, "times": reached, "warnings": warnings, "step": model.opt.timestep}


def answer(question):
    try:
        return run(**question)
    except ValueError as error:
        return {"error": str(error)}


mujoco.set_mju_user_warning(lambda text: print(text, file=sys.stderr))
json.dump(list(map(answer, json.load(sys.stdin))), sys.stdout)
