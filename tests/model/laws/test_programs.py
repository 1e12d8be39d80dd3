"""Programs give what Expressions give, interpreted and compiled."""

import math
import random
from collections import namedtuple
from itertools import product
from types import FunctionType, SimpleNamespace

import numpy as np
import pytest

from freecad_mbd.engine.layout.law_arrays import ProgramBuilder
from freecad_mbd.errors import InputError
from freecad_mbd.kernels import register_machine as kernel
from freecad_mbd.model.laws import Moves, Segment, Table, as_expression, condition_expression, variable
from freecad_mbd.model.laws.discontinuities import find_discontinuities
from freecad_mbd.model.laws.expression import apply
from freecad_mbd.model.laws.operations import OPERATIONS

STATE = {"position": "m", "velocity": "m/s"}
COUNTS = dict.fromkeys("add subtract multiply divide power less at_most atan2".split(), 2) | {"select": 3}  # noqa: SIM905


def interpreted(builder):
    return SimpleNamespace(**builder.fields(), output_row=[0.0] * 3, python_laws=builder.python_laws)


@pytest.fixture(scope="module", params=["interpreted", "compiled"])
def machine(request):
    """A function that makes a workspace, and run_program."""
    if request.param == "interpreted":
        return interpreted, kernel.run_program
    numba = pytest.importorskip("numba")
    scope = dict(vars(kernel))
    for name, function in vars(kernel).items():
        if isinstance(function, FunctionType):
            scope[name] = numba.njit(FunctionType(function.__code__, scope), error_model="numpy")
    scope["call_python"] = numba.njit(lambda w, index: math.nan)
    workspace = namedtuple("workspace", kernel.Programs.__annotations__)

    def compiled(builder):
        fields = {**builder.fields(), "output_row": [0.0] * 3}
        types = {name: int if name.endswith(("starts", "code", "results")) else float for name in fields}
        return workspace(
            python_callback=0, **{name: np.array(values, types[name]) for name, values in fields.items()}
        )

    return compiled, scope["run_program"]


def assert_agree(machine, expressions, inputs, rtol):
    builder = ProgramBuilder()
    programs = [builder.add(expression) for expression in expressions]
    w, run = machine[0](builder), machine[1]
    for program, expression in zip(programs, expressions, strict=True):
        values = []
        for point in inputs:
            w.program_inputs[:3] = point
            values.append(run(w, program))
        np.testing.assert_allclose(values, expression(*np.transpose(inputs)), rtol=rtol, atol=1e-12)


@pytest.mark.parametrize("operation", OPERATIONS)
def test_every_operation_at_the_edges_of_its_domain(machine, operation):
    edges = [
        0.0,
        -0.0,
        1.0,
        -1.0,
        2.0,
        0.5,
        -2.5,
        3.0,
        800.0,
        -801.0,
        1e300,
        -1e-300,
        math.inf,
        -math.inf,
        math.nan,
    ]
    operands = [variable(name) for name in ("time", "position", "velocity")[: COUNTS.get(operation, 1)]]
    result = apply(operation, *operands)
    # tanh shows an infinity, which a program's result would turn into nan.
    assert_agree(
        machine, [result, apply("tanh", result)], [(a, b, 7.0) for a, b in product(edges, edges)], 1e-13
    )


def test_random_expressions_and_their_derivatives(machine):
    rng = random.Random(3)

    def grow(depth):
        if depth == 0:
            return variable(rng.choice(["time", "position", "velocity"])) * rng.uniform(-1, 1)
        operation = rng.choice(list(OPERATIONS))
        return apply(operation, *(grow(depth - 1) for _ in range(COUNTS.get(operation, 1))))

    expressions = [grow(3) for _ in range(150)]
    inputs = [tuple(rng.uniform(-2, 2) for _ in range(3)) for _ in range(10)]
    assert_agree(machine, expressions + [e.derivative() for e in expressions], inputs, 1e-8)


def test_tables_and_moves(machine):
    x, y = [0, 0.5, 1, 2], [1, 3, -2, 1]
    segments = [Segment("modified_sine", travel=2, duration=1), Segment("s_curve", travel=-1, duration=0.5)]
    laws = [Table(x, y), Table(x, y, of="position", outside="repeat"), Moves(segments, cycles=2), 4.0]
    expressions = [as_expression(law, "N", STATE) for law in laws]
    expressions += [e.derivative().derivative() for e in expressions]
    inputs = [(time, -time, 0.0) for time in [*np.linspace(-1, 4, 41).tolist(), math.nan, math.inf]]
    assert_agree(machine, expressions, inputs, 1e-13)


def test_channels_and_state(machine):
    builder = ProgramBuilder()
    program = builder.add(condition_expression("a.x > 2*b.y", lambda name: "m"), {"a.x": 2, "b.y": 0})
    state = builder.add(3 * variable("state"))
    w, run = machine[0](builder), machine[1]
    w.program_inputs[3] = 2.0
    assert run(w, state) == 6
    for row, expected in (([1.0, 9.0, 1.5], 0), ([1.0, 0.0, 2.5], 1)):
        w.output_row[:] = row
        assert run(w, program) == expected


def test_shared_parts_are_computed_once():
    builder = ProgramBuilder()
    builder.add(as_expression("sin(t)^2 + sin(t) / (1 + sin(time))", "m"))
    assert builder.fields()["program_code"][:: kernel.WIDTH].count(kernel.SIN) == 1


def test_python_functions():
    builder = ProgramBuilder()
    of_time = builder.add(2 * as_expression(lambda t, gain=3: gain * t, "N", STATE))
    spring = as_expression(lambda t, x, v: t - 10 * x - v, "N", STATE)
    shifted = builder.add(spring.substitute("position", variable("position") - 1))
    wrong = builder.add(as_expression(lambda t: None, "N"))
    w = interpreted(builder)
    w.program_inputs[:3] = [2.0, 4.0, 5.0]
    assert [kernel.run_program(w, of_time), kernel.run_program(w, shifted)] == [12, -33]
    assert (
        spring(2, 4, 5),
        find_discontinuities(spring, 1).breakpoints(),
        find_discontinuities(spring, 1).jumps(),
    ) == (-43, [], [])
    with pytest.raises(InputError, match="must return a number, not None"):
        kernel.run_program(w, wrong)
    with pytest.raises(InputError, match="cannot be differentiated"):
        spring.derivative()
