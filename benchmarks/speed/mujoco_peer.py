"""A smooth benchmark problem in MuJoCo, with the cheapest settings found for each target.

The joints of a spanning tree become MuJoCo joints. The rest become stiff `connect` equalities: one for a
ball joint or a planar pin, and two along the axis for a spatial pin. Spring-dampers become tendons.
"""

import time
from dataclasses import dataclass

import mujoco
import numpy as np

PIN_SPAN = 0.5  # half the distance between the two equalities of a spatial pin, m


@dataclass(frozen=True)
class Settings:
    steps: int  # over the whole run; a multiple of the number of samples
    integrator: str = "RK4"
    time_constant: float = 2.0  # of the equalities, in steps
    damping_ratio: float = 1.0
    impedance: float = 0.9999  # the largest that MuJoCo accepts
    tolerance: float = 1e-8
    exact_diagonal: bool = False


# From a search over MuJoCo 4.2's integrators, solvers and equality parameters. A setting counted only if
# 1.2 and 1.5 times as many steps met the target too.
TUNED = {
    "simple_pendulum": {"coarse": Settings(120), "fine": Settings(590)},
    "double_four_bar": {
        "coarse": Settings(1500, "discrete", time_constant=0.1, exact_diagonal=True),
        "fine": Settings(3300, time_constant=3, damping_ratio=0.25, exact_diagonal=True),
    },
    "andrews_squeezer": {"coarse": Settings(110), "fine": Settings(2900, tolerance=1e-12)},
    "bricard": {
        "coarse": Settings(170, time_constant=20, damping_ratio=0.03, impedance=0.999, exact_diagonal=True),
        "fine": Settings(3600, time_constant=20, damping_ratio=0.03, tolerance=1e-5, exact_diagonal=True),
    },
    "spatial_slider_crank": {
        "coarse": Settings(1500, tolerance=1e-12),
        "fine": Settings(13000, tolerance=1e-12, exact_diagonal=True),
    },
    "flyball_governor": {"coarse": Settings(29000), "fine": Settings(29000)},  # as few as are stable
}


def text(values):
    return " ".join(repr(float(x)) for x in np.ravel(values))


def twist(body, point):
    if body is None:
        return np.zeros(3), np.zeros(3)
    w = np.array(body["angular_velocity"])
    return body["velocity"] + np.cross(w, np.subtract(point, body["com"])), w


def spanning_tree(problem):
    """Breadth first from the ground. Returns {parent: [(joint, child)]} and the cut joints."""
    children, cut, queue = {}, list(problem["joints"]), ["ground"]
    for parent in queue:
        children[parent] = []
        for j in [j for j in cut if parent in j["bodies"] and j["type"] != "spherical"]:
            child = j["bodies"][1 - j["bodies"].index(parent)]
            if child not in queue:
                queue.append(child)
                cut.remove(j)
                children[parent].append((j, child))
    return children, cut


def build(problem, settings):
    """Return the model and its initial data. Every body frame starts on the world frame."""
    if problem["contacts"] or any("friction" in j or "drive" in j for j in problem["joints"]):
        raise ValueError("this loader handles the smooth problems only")
    bodies = {b["name"]: b for b in problem["bodies"]}
    children, cut = spanning_tree(problem)
    planar = all(j["type"] == "revolute" and abs(j["axis"][2]) == 1 for j in problem["joints"])
    step = problem["end_time"] / settings.steps
    sites, rates = {name: [] for name in children}, []

    def site(body, point, name=None):
        name = name or f"{body}.{len(sites[body])}"
        sites[body].append(f'<site name="{name}" pos="{text(point)}"/>')
        return name

    response = text([settings.time_constant * step, settings.damping_ratio])
    stiffness = f'solref="{response}" solimp="{settings.impedance} {settings.impedance} 0.001"'
    equalities, tendons = [], []
    for j in cut:
        if j["type"] == "spherical" or planar:
            points = [j["point"]]
        elif j["type"] == "revolute":
            points = [j["point"] + s * PIN_SPAN * np.array(j["axis"]) for s in (-1, 1)]
        else:
            raise ValueError(f"cannot close a loop with a {j['type']} joint")
        for p in points:
            a, b = (site(name, p) for name in j["bodies"])
            equalities.append(f'<connect site1="{a}" site2="{b}" {stiffness}/>')
    for f in problem["forces"]:
        if f["type"] == "spring_damper":
            ends = "".join(
                f'<site site="{site(b, p)}"/>' for b, p in zip(f["bodies"], f["points"], strict=True)
            )
            tendons.append(
                f'<spatial stiffness="{f["stiffness"]}" damping="{f["damping"]}"'
                f' springlength="{f["rest_length"]}">{ends}</spatial>'
            )
        elif f["type"] != "torque":
            raise ValueError(f"unknown force type {f['type']}")
    for p in problem["probes"]:
        site(p["body"], p["point"], "probe." + p["name"])

    def contents(parent):
        xml = "".join(sites[parent])
        for j, child in children[parent]:
            b = bodies[child]
            moments, R = np.linalg.eigh(b["inertia"])
            R[:, 2] = np.cross(R[:, 0], R[:, 1])
            quat = np.zeros(4)
            mujoco.mju_mat2Quat(quat, R.ravel())
            moments = np.maximum(moments, 1e-14)  # MuJoCo refuses a point mass
            xml += (
                f'<body name="{child}"><inertial pos="{text(b["com"])}" quat="{text(quat)}"'
                f' mass="{b["mass"]}" diaginertia="{text(moments)}"/>'
            )
            (v1, w1), (v0, w0) = twist(b, j["point"]), twist(bodies.get(parent), j["point"])
            slides = j["type"] == "prismatic"
            kind = "slide" if slides else "hinge"
            axes = [j[k] for k in ("axis", "axis2") if k in j]
            for axis in axes if parent == j["bodies"][0] else axes[::-1]:
                xml += f'<joint type="{kind}" pos="{text(j["point"])}" axis="{text(axis)}"/>'
                rates.append(np.dot(axis, v1 - v0 if slides else w1 - w0))
            xml += contents(child) + "</body>"
        return xml

    model = mujoco.MjModel.from_xml_string(f"""<mujoco>
      <option timestep="{step!r}" gravity="{text(problem["gravity"])}"
              integrator="{settings.integrator}" solver="Newton" tolerance="{settings.tolerance}"
              jacobian="dense">
        <flag contact="disable" limit="disable" frictionloss="disable" actuation="disable" sensor="disable"
              island="disable" refsafe="disable" autoreset="disable"
              constraint="{"enable" if cut else "disable"}"
              diagexact="{"enable" if settings.exact_diagonal else "disable"}"/>
      </option>
      <worldbody>{contents("ground")}</worldbody>
      <equality>{"".join(equalities)}</equality><tendon>{"".join(tendons)}</tendon>
    </mujoco>""")
    data = mujoco.MjData(model)
    data.qvel[:] = rates
    for f in problem["forces"]:
        if f["type"] == "torque":
            data.xfrc_applied[model.body(f["body"]).id, 3:] += f["vector"]
    return model, data


def solve(problem, settings):
    """Return each probe's positions at the reference times, and the CPU seconds of the stepping alone."""
    model, data = build(problem, settings)
    count = len(problem["reference"]["times"])
    samples = []
    start = time.process_time()
    for _ in range(count):
        mujoco.mj_step(model, data, nstep=settings.steps // count)
        mujoco.mj_kinematics(model, data)
        samples.append(data.site_xpos.copy())
    seconds = time.process_time() - start
    sites = {probe["name"]: model.site("probe." + probe["name"]).id for probe in problem["probes"]}
    return {name: np.array(samples)[:, site] for name, site in sites.items()}, seconds
