"""A smooth benchmark problem in Exudyn, with the cheapest settings found for each target."""

import time
from dataclasses import dataclass

from .exudyn_model import Model, exu

IMPLICIT = GENERALISED_ALPHA, NEWMARK, TRAPEZOIDAL = "GeneralizedAlpha", "Newmark", "TrapezoidalIndex2"


@dataclass(frozen=True)
class Settings:
    form: str  # see exudyn_model.py
    steps: int  # over the whole run; a multiple of the number of samples
    integrator: str = GENERALISED_ALPHA
    spectral_radius: float = 0.9
    linear: str = "EXUdense"  # "FullPivot" copes with redundant constraints
    tolerances: tuple[float, float] = 1e-8, 1e-10  # of Newton's method: relative and absolute
    tests_increment: bool = False  # in place of the residual
    modified_newton: bool = True
    modified_iterations: int = 8
    jacobian_each_step: bool = False
    connector_derivative: bool = True


# From a search over Exudyn 1.13's forms, integrators, linear solvers and Newton parameters.
TUNED = {
    "simple_pendulum": {"coarse": Settings("tree", 60, "RK67"), "fine": Settings("tree", 150, "RK67")},
    "double_four_bar": {
        "coarse": Settings(
            "tree",
            380,
            spectral_radius=0.8,
            linear="EigenDense",
            tolerances=(1e-6, 1e-8),
            tests_increment=True,
            modified_iterations=2,
            jacobian_each_step=True,
        ),
        "fine": Settings(
            "tree",
            16000,
            spectral_radius=0.95,
            linear="EigenDense",
            tolerances=(1e-4, 1e-4),
            modified_newton=False,
            modified_iterations=4,
            jacobian_each_step=True,
        ),
    },
    "andrews_squeezer": {
        "coarse": Settings(
            "planar",
            340,
            TRAPEZOIDAL,
            linear="EigenDense",
            tolerances=(1e-6, 1e-8),
            modified_iterations=2,
            connector_derivative=False,
        ),
        "fine": Settings(
            "planar",
            16000,
            TRAPEZOIDAL,
            linear="EigenDense",
            tolerances=(1e-10, 1e-12),
            jacobian_each_step=True,
        ),
    },
    "bricard": {
        "coarse": Settings(
            "tree", 550, NEWMARK, linear="FullPivot", tolerances=(1e-6, 1e-8), modified_iterations=4
        ),
        "fine": Settings("tree", 22000, spectral_radius=0.8, linear="FullPivot", jacobian_each_step=True),
    },
    "spatial_slider_crank": {
        "coarse": Settings("lie", 1400, TRAPEZOIDAL, tolerances=(1e-5, 1e-6)),
        "fine": Settings("euler", 49000, spectral_radius=0.95, modified_iterations=4),
    },
    "flyball_governor": {
        "coarse": Settings(
            "tree",
            1700,
            TRAPEZOIDAL,
            linear="EigenDense",
            tolerances=(1e-3, 1e-10),
            modified_iterations=2,
            connector_derivative=False,
        ),
        "fine": Settings("tree", 29000, "RK44"),
    },
}


def simulation_settings(problem, settings):
    simulation = exu.SimulationSettings()
    simulation.solution.file.write = simulation.show.globalTimers = False
    simulation.solution.sensors.writePeriod = problem["reference"]["times"][0]

    linear = simulation.linearSolver
    linear.showCausingItems = linear.reuseAnalyzedPattern = False
    linear.ignoreSingularJacobian = settings.linear == "FullPivot"
    linear.solverType = getattr(exu.LinearSolverType, settings.linear.replace("FullPivot", "EigenDense"))

    stepping = simulation.timeIntegration
    stepping.endTime, stepping.numberOfSteps = problem["end_time"], settings.steps
    stepping.adaptiveStep = stepping.automaticStepSize = stepping.discontinuous.useRecommendedStepSize = False
    stepping.minimumStepSize = 1e-11
    stepping.explicit.computeEndOfStepAccelerations = False
    stepping.generalizedAlpha.spectralRadius = settings.spectral_radius
    stepping.generalizedAlpha.useNewmark = settings.integrator in (NEWMARK, TRAPEZOIDAL)
    stepping.generalizedAlpha.useIndex2Constraints = settings.integrator == TRAPEZOIDAL
    stepping.solverType = getattr(
        exu.DynamicSolverType, settings.integrator.replace(NEWMARK, GENERALISED_ALPHA)
    )

    newton = stepping.newton
    newton.useModifiedNewton = settings.modified_newton
    newton.modifiedNewtonJacUpdatePerStep = settings.jacobian_each_step
    newton.maxModifiedNewtonIterations = settings.modified_iterations
    newton.numericalDifferentiation.jacobianConnectorDerivative = settings.connector_derivative
    newton.relativeTolerance, newton.absoluteTolerance = settings.tolerances
    newton.residualMode = int(settings.tests_increment)
    return simulation


def solve(problem, settings):
    """Return each probe's positions at the reference times, and the CPU seconds of the stepping alone."""
    model, simulation = Model(problem, settings.form), simulation_settings(problem, settings)
    solver = (
        exu.MainSolverImplicitSecondOrder() if settings.integrator in IMPLICIT else exu.MainSolverExplicit()
    )
    start = time.process_time()
    solver.SolveSystem(model.mbs, simulation)
    seconds = time.process_time() - start
    return {
        name: model.mbs.GetSensorStoredData(sensor)[1:, 1:4] for name, sensor in model.sensors.items()
    }, seconds
