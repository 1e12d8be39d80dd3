"""The whipping rod in Exudyn, as an ObjectFFRFreducedOrder with our own mesh and shapes."""

import time
from functools import cache

import numpy as np
from flexible_cases import LENGTH, MIDDLE, MODULUS, bar, box_mesh
from scipy.linalg import eigh

from freecad_mbd.elasticity.elements import Elements
from freecad_mbd.elasticity.reduction import FreePart, Shapes
from freecad_mbd.elasticity.surface_patches import Patch, bearing_areas, rigid_fit

from .exudyn_model import exu, item
from .exudyn_peer import simulation_settings

CRANK, SPEED, SLIDER_MASS = 0.1, 200.0, 0.5
FLYWHEEL = 1e7  # kg m^2, which keeps the speed more cheaply than a constraint does


@cache
def reduced_rod(modes):
    """The body, the nodes and weights of each end face, and the node at the middle.

    The shapes are free modes, and the static response to each force at the ends, as its joints need no more.
    """
    from exudyn.FEM import FEMinterface, ObjectFFRFreducedOrderInterface

    mesh = box_mesh()
    part = FreePart(Elements(mesh, 0.3))
    fits = [rigid_fit(mesh, bearing_areas(mesh, Patch((face,))))[1][:3] for face in (1, 2)]
    basis = Shapes(np.zeros((mesh.nodes.size, 0)), np.zeros((0, 0)))
    for more in (part.deflection(np.reshape(fits, (6, -1)).T), part.modes(modes, lambda: None)):
        added = Shapes(more / np.sqrt(part.energies(more)), np.zeros((0, more.shape[1])))
        basis = part.extended(basis, added, 1e-8)
    shapes, fem = basis.shifts, FEMinterface()
    fem.nodes = {"Position": part.arms}
    fem.massMatrix, fem.stiffnessMatrix = bar().mass * part.mass, (MODULUS * part.stiffness).tocsr()
    mixtures = eigh(shapes.T @ (fem.stiffnessMatrix @ shapes), shapes.T @ (fem.massMatrix @ shapes))[1]
    fem.modeBasis = {"matrix": shapes @ mixtures, "type": "NormalModes"}
    fem.surface = [{"Name": "surface", "Trigs": mesh.triangles[:1, :3].tolist()}]
    weights = [fit[0, :, 0] for fit in fits]
    ends = [(np.flatnonzero(abs(own) > 1e-12).tolist(), own[abs(own) > 1e-12].tolist()) for own in weights]
    middle = int(np.linalg.norm(mesh.nodes - MIDDLE, axis=1).argmin())
    return ObjectFFRFreducedOrderInterface(fem), ends, middle


def solve(settings, end, samples, damping, modes):
    """How far the middle leaves the chord at each sample, and the CPU seconds of the stepping alone."""
    container = exu.SystemContainer()
    mbs, (rod, ends, middle) = container.AddSystem(), reduced_rod(modes)
    turning = mbs.AddNode(item.Node1D(referenceCoordinates=[0], initialVelocities=[SPEED]))
    sliding = mbs.AddNode(item.Node1D(referenceCoordinates=[0]))
    crank = mbs.AddObject(item.ObjectRotationalMass1D(inertia=FLYWHEEL, nodeNumber=turning))
    slider = mbs.AddObject(
        item.ObjectMass1D(mass=SLIDER_MASS, nodeNumber=sliding, referencePosition=[CRANK + LENGTH, 0, 0])
    )
    pins = [
        mbs.AddMarker(item.MarkerBodyPosition(bodyNumber=body, localPosition=[x, 0, 0]))
        for body, x in ((crank, CRANK), (slider, 0))
    ]
    body = rod.AddObjectFFRFreducedOrder(
        mbs,
        positionRef=[CRANK + LENGTH / 2, 0, 0],
        rotationMatrixRef=np.eye(3),
        initialVelocity=[0, CRANK * SPEED / 2, 0],
        initialAngularVelocity=[0, 0, -CRANK * SPEED / LENGTH],
        stiffnessProportionalDamping=damping,
    )["oFFRFreducedOrder"]
    for pin, (nodes, weights) in zip(pins, ends, strict=True):
        seat = item.MarkerSuperElementPosition(
            bodyNumber=body, meshNodeNumbers=nodes, weightingFactors=weights
        )
        mbs.AddObject(item.SphericalJoint(markerNumbers=[pin, mbs.AddMarker(seat)]))
    kept = {"outputVariableType": exu.OutputVariableType.Position, "storeInternal": True}
    sensors = [mbs.AddSensor(item.SensorMarker(markerNumber=pin, **kept)) for pin in pins]
    sensors.append(mbs.AddSensor(item.SensorSuperElement(bodyNumber=body, meshNodeNumber=middle, **kept)))
    mbs.Assemble()

    simulation = simulation_settings({"end_time": end, "reference": {"times": [end / samples]}}, settings)
    start = time.process_time()
    exu.MainSolverImplicitSecondOrder().SolveSystem(mbs, simulation)
    seconds = time.process_time() - start
    big_end, small_end, centre = (mbs.GetSensorStoredData(own)[:, 1:3] @ (1, 1j) for own in sensors)
    return ((centre - big_end) * np.conj(small_end - big_end)).imag / abs(small_end - big_end), seconds
