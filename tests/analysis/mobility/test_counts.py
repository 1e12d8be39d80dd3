"""Counts and verdicts of textbook mechanisms, also in singular poses."""

import json
import math
from pathlib import Path

import pytest
from analysis.mobility import linkages as make
from analysis.mobility.linkages import X, Y, Z, build, fixed, pin

import freecad_mbd as mbd
from freecad_mbd.model.joints import Joint
from freecad_mbd.model.parameters import parameters

PROBLEMS = Path(__file__).parents[3] / "benchmarks" / "problems"
PLACES = [(1, 0, 0), (1e-4, 1, 0), (100, 2, 0), (1e-4, 3, 1e4), (100, 4, 1e4)]  # scale, seed, distance

# The planar count, spatial count, DOF, idle spins, redundant constraints, and the start of the verdict.
TEXTBOOK = {
    "double pendulum": (make.double_pendulum(), 2, 2, 2, 0, 0, "A mechanism that needs 2 inputs."),
    "four-bar": (make.four_bar(), 1, -2, 1, 0, 3, "A mechanism that needs 1 input. It is also over"),
    "freed four-bar": (make.freed_four_bar(), None, 1, 1, 0, 0, "A mechanism that needs 1 input."),
    "two bars": (make.two_bars(), 0, -3, 0, 0, 3, "A structure, statically determinate in its plane"),
    "pinned bar": (make.pinned_bar(), -1, -4, 0, 0, 4, "A statically indeterminate structure"),
    "third crank": (build(*make.parallel_cranks(3)), 0, -6, 1, 0, 7, "A mechanism that needs 1 input."),
    "rod": (make.rod(), None, 0, 1, 1, 1, "A statically indeterminate structure"),
    "slider-crank": (make.slider_crank(0), 1, -2, 1, 0, 3, "A mechanism that needs 1 input."),
    "RSSR": (make.rssr(), None, 2, 2, 1, 0, "A mechanism that needs 1 input. 1 idle spin"),
}

# The DOF and redundant constraints.
SINGULAR = {
    "parallelogram": (build(*make.parallel_cranks(2, 0)), 1, 3),
    "three cranks": (build(*make.parallel_cranks(3, 0)), 1, 7),
    "six cranks": (build(*make.parallel_cranks(6, 0)), 1, 19),
    "double four-bar": (make.ladder(2, 0), 1, 6),
    "ladder": (make.ladder(12, 0), 1, 36),
    "folded kite": (make.four_bar((0, 0), (1, 0), (3, 0), (1, 0)), 1, 3),
    "open kite": (make.four_bar((0, 0), (-1, 0), (1, 0), (2, 0)), 1, 3),
    "change point": (make.four_bar((0, 0), (-1, 0), (1.5, 0), (3, 0)), 1, 3),
    "folded rhombus": (make.four_bar((0, 0), (1, 0), (0, 0), (1, 0)), 1, 3),
    "collinear bars": (make.two_bars(0), 0, 3),
    "taut four-bar": (make.four_bar((0, 0), (1, 0), (2.5, 0), (3, 0)), 0, 3),
    "two sets of three cranks": (
        build(*make.parallel_cranks(3, 0), *make.parallel_cranks(3, 0, "'", "coupler")),
        2,
        14,
    ),
}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("name", TEXTBOOK)
def test_textbook(name, place):
    model, *counts, verdict = TEXTBOOK[name]
    found = mbd.mobility(make.moved(model, *place))
    assert [found.planar, found.kutzbach, found.dof, found.idle, found.redundant] == counts
    assert found.verdict.startswith(verdict) and not found.singular


@pytest.mark.slow
@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("name", SINGULAR)
def test_singular_poses(name, place):
    model, dof, redundant = SINGULAR[name]
    found = mbd.mobility(make.moved(model, *place))
    assert (found.dof, found.redundant, found.singular) == (dof, redundant, True)
    assert ("singular pose" if dof else "shaky") in str(found)


@pytest.mark.parametrize("angle", [1e-9, 1e-7, 1e-6, 1e-5, 1e-3, 1e-2, math.pi])
@pytest.mark.parametrize("cranks", [2, 3])
def test_near_a_singular_pose(cranks, angle):
    assert mbd.mobility(build(*make.parallel_cranks(cranks, angle))).dof == 1


def test_rods_pulled_straight_between_balls_only_spin():
    names = ["ground", "a", "b", "c", "ground"]
    found = mbd.mobility(build(*(make.ball(f"J{i}", *names[i : i + 2], (i, 0)) for i in range(4))))
    assert (found.dof, found.idle) == (3, 3) and "shaky" in str(found)


def test_a_shaky_part_of_a_mechanism():
    bars = [
        pin("E", "crank", "left", (0.05, 0.2)),
        pin("F", "left", "right", (0.05, 1)),
        pin("G", "right", "crank", (0.05, 2)),
    ]
    found = mbd.mobility(build(*make.four_bar_joints(), *bars))
    assert found.dof == 1 and "Joints 'E', 'F' and 'G' are shaky" in str(found)


@pytest.mark.parametrize(("tilt", "dof"), [(1e-12, 1), (1e-9, 1), (1e-7, 1), (1e-3, 0)])
def test_axes_that_are_not_quite_parallel(tilt, dof):
    model = make.four_bar().with_joint("C", axis=(tilt, -0.3 * tilt, 1))
    assert mbd.mobility(model).dof == dof


@pytest.mark.parametrize("place", PLACES[:4])
@pytest.mark.parametrize("path", sorted(PROBLEMS.glob("*.json")), ids=lambda path: path.stem)
def test_benchmarks(path, place):
    model = mbd.load(path)
    stated = {
        "simple_pendulum": (1, 0),
        "double_four_bar": (1, 6),
        "andrews_squeezer": (1, 9),
        "bricard": (1, 1),
        "spatial_slider_crank": (1, 0),
        "flyball_governor": (4, 0),
        "belt_oscillator": (1, 0),
        "incline_stick": (1, 0),
        "woodpecker": (3, 0),
    }[path.stem]
    found = mbd.mobility(make.moved(model, *place))
    drives = sum(len(joint.drives) for joint in model.joints)  # the benchmarks count these as constraints
    assert (found.dof - drives, found.redundant, found.idle) == (*stated, 0)


@pytest.mark.parametrize("seed", range(4))
def test_an_arm_with_ten_parts_fixed_to_it(seed):
    parts = [fixed(f"F{i}", "arm" if i % 2 == 0 else f"p{i - 1}", f"p{i}", (i, i % 3, 1)) for i in range(10)]
    found = mbd.mobility(make.moved(build(pin("hinge", "ground", "arm", (0, 0)), *parts), seed=seed))
    assert (found.dof, found.idle, found.redundant) == (1, 0, 0)
    assert (found.freedoms[0].joint, len(found.freedoms[0].parts)) == ("hinge", 11)


JOINT_DOF = {
    0: "fixed",
    1: "revolute prismatic screw",
    2: "cylindrical universal pin_slot",
    3: "spherical planar translational axis_distance",
    4: "point_on_curve point_on_line line_on_plane parallel",
    5: "cam point_on_plane angle distance point_line_distance gear belt rack_pinion worm screw_coupling "
    "mimic",
}


@pytest.mark.parametrize("kind", Joint.types)
def test_each_joint_type_alone_and_twice(kind):
    (dof,) = (count for count, kinds in JOINT_DOF.items() if kind in kinds.split())
    values = {"axis": Z, "axis2": Y, "point2": (0.3, 0.1, 0), "lead": 0.01, "radius": 0.1, "radius2": 0.2}
    values |= {"housing": "part"} if kind == "mimic" else {"reduction": 30}
    values["curve"] = mbd.Curve([mbd.Line((-1, -0.1 * (kind == "cam"), 0), (1, -0.1 * (kind == "cam"), 0))])
    values = {key: value for key, value in values.items() if key in parameters(Joint.types[kind])}
    one, two = (
        Joint.types[kind](name, bodies=("ground", "part"), point=(0, 0, 0), **values) for name in "AB"
    )
    found = mbd.mobility(build(one))
    assert (found.dof, found.redundant, found.idle, found.joints[0].dof) == (dof, 0, 0, dof)
    found = mbd.mobility(build(one, two))
    assert (found.dof, found.redundant, found.idle) == (dof, 6 - dof, 0)
    assert [(change.joint, change.type) for change in found.remedy] == [("B", None)]


def test_planar_counts_with_higher_pairs_and_sliders():
    mesh = mbd.Gear(
        "mesh", bodies=("a", "b"), point=(0, 0, 0), point2=(1, 0, 0), axis=Z, axis2=Z, radius=1, radius2=2
    )
    assert (
        mbd.mobility(build(pin("A", "ground", "a", (0, 0)), pin("B", "ground", "b", (1, 0)), mesh)).planar
        == 1
    )
    wedges = build(
        pin("A", "ground", "a", (0, 0), X, mbd.Prismatic),
        pin("B", "a", "b", (1, 0), (1, 1, 0), mbd.Prismatic),
        pin("C", "ground", "b", (1, 1), Y, mbd.Prismatic),
    )
    assert (mbd.mobility(wedges).planar, mbd.mobility(wedges).dof) == (0, 1)


LARGE = {
    "chain": (lambda: make.chain(500), 500, 0),
    "mostly fixed": (lambda: make.chain(500, 9), 50, 0),
    "ladder": (lambda: make.ladder(250, taper=0.3), 1, 750),
    "hanging ladder": (lambda: make.hanging_ladder(167), 167, 501),
    "rope ladder": (lambda: make.rope_ladder(60), 60, 180),
    "separate four-bars": (lambda: make.separate_four_bars(167), 167, 501),
    "parallel cranks": (lambda: build(*make.parallel_cranks(100)), 1, 395),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", LARGE)
def test_large_models_have_short_reports(name):
    maker, dof, redundant = LARGE[name]
    model = maker()
    found = mbd.mobility(model)
    assert (found.dof, found.idle, found.redundant) == (dof, 0, redundant)
    assert len({part for freedom in found.freedoms for part in freedom.parts}) == len(model.bodies)
    assert all(len(loop) <= 6 for loop in found.loops)
    assert len(str(found).splitlines()) < 300 and len(str(found)) < 15_000
    json.dumps(found.to_json())
