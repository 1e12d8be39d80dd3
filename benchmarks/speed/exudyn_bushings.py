"""A model of free bodies and bushings in Exudyn."""

import time

import numpy as np

from .exudyn_model import exu, frame, item
from .exudyn_peer import simulation_settings

NODES = {
    "angles": lambda com: item.NodeRigidBodyRxyz(referenceCoordinates=[*com, 0, 0, 0]),
    "lie": lambda com: item.NodeRigidBodyRotVecLG(referenceCoordinates=[*com, 0, 0, 0]),
    "euler": lambda com: item.NodeRigidBodyEP(referenceCoordinates=[*com, 1, 0, 0, 0]),
}


def _matrix(bushing, kind):
    """In a frame whose X is its axis."""
    ways = "axial", "radial", "radial", "twist", "tilt", "tilt"
    return np.diag([getattr(bushing, f"{way}_{kind}") for way in ways])


def solve(model, settings, samples):
    """The last body's position and the size of the first bushing's force, and the stepping's CPU seconds."""
    container = exu.SystemContainer()
    mbs = container.AddSystem()
    objects, centres = {"ground": mbs.AddObject(item.ObjectGround())}, {"ground": np.zeros(3)}
    for body in model.bodies:
        node, inertia = mbs.AddNode(NODES[settings.form](body.com)), [*np.diag(body.inertia), 0, 0, 0]
        objects[body.name] = mbs.AddObject(
            item.ObjectRigidBody(mass=body.mass, inertia=inertia, nodeNumber=node)
        )
        centres[body.name] = np.array(body.com)
        marker = mbs.AddMarker(item.MarkerNodePosition(nodeNumber=node))
        mbs.AddLoad(item.LoadForceVector(markerNumber=marker, loadVector=body.mass * np.array(model.gravity)))
    connectors = []
    for bushing in model.forces:
        ends = (
            item.MarkerBodyRigid(bodyNumber=objects[name], localPosition=bushing.point - centres[name])
            for name in bushing.bodies
        )
        connector = item.ObjectConnectorRigidBodySpringDamper(
            markerNumbers=[mbs.AddMarker(end) for end in ends],
            stiffness=_matrix(bushing, "stiffness"),
            damping=_matrix(bushing, "damping"),
            rotationMarker0=frame(bushing.axis, 0),
            rotationMarker1=frame(bushing.axis, 0),
        )
        connectors.append(mbs.AddObject(connector))
    kinds = exu.OutputVariableType
    sensors = (
        item.SensorNode(nodeNumber=node, outputVariableType=kinds.Position, storeInternal=True),
        item.SensorObject(
            objectNumber=connectors[0], outputVariableType=kinds.ForceLocal, storeInternal=True
        ),
    )
    sensors = [mbs.AddSensor(sensor) for sensor in sensors]
    mbs.Assemble()

    problem = {"end_time": model.end_time, "reference": {"times": [model.end_time / samples]}}
    simulation = simulation_settings(problem, settings)
    start = time.process_time()
    exu.MainSolverImplicitSecondOrder().SolveSystem(mbs, simulation)
    seconds = time.process_time() - start
    position, force = (mbs.GetSensorStoredData(sensor)[:, 1:4] for sensor in sensors)
    return (position, np.linalg.norm(force, axis=1)), seconds
