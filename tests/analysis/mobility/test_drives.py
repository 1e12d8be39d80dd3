"""What the drives leave free, and which of them repeat each other."""

import math

import pytest
from analysis.mobility import linkages as make
from analysis.mobility.linkages import driven

import freecad_mbd as mbd
from freecad_mbd.analysis.mobility import check_drives, undriven_freedoms


def left_free(model):
    return [(freedom.joint, freedom.parts) for freedom in undriven_freedoms(model)]


def test_an_undriven_freedom_names_its_parts_and_a_joint():
    assert left_free(make.four_bar()) == [("A", ["crank", "coupler", "rocker"])]
    assert left_free(driven(make.double_pendulum(), "A")) == [("B", ["lower"])]
    assert left_free(driven(make.double_pendulum(), "B")) == [("A", ["upper", "lower"])]
    assert check_drives(driven(make.double_pendulum(), "A", "B")) == ([], [])


@pytest.mark.parametrize("joint", ["A", "B", "C", "guide"])
@pytest.mark.parametrize("angle", [0, 1, math.pi / 2, math.pi])
@pytest.mark.parametrize("scale", [1e-4, 100])
def test_one_drive_is_enough_at_a_dead_point(joint, angle, scale):
    assert check_drives(driven(make.moved(make.slider_crank(angle), scale), joint)) == ([], [])


@pytest.mark.parametrize("cranks", [2, 3])
def test_one_drive_is_enough_in_a_singular_pose(cranks):
    model = make.build(*make.parallel_cranks(cranks, angle=0))
    assert len(undriven_freedoms(model)) == 1
    assert check_drives(driven(model, "foot0")) == ([], [])
    assert check_drives(driven(model, "foot0", "foot1")) == ([], [["foot0", "foot1"]])


@pytest.mark.parametrize("angle", [0, 1])
def test_two_drives_on_one_freedom_are_named(angle):
    assert check_drives(driven(make.slider_crank(angle), "A", "guide")) == ([], [["A", "guide"]])


def test_a_redundant_drive_does_not_make_up_for_a_missing_one():
    check = check_drives(driven(make.separate_four_bars(2), "A0", "D0"))
    assert [freedom.joint for freedom in check.undriven] == ["A1"]
    assert check.redundant == [["A0", "D0"]]


def test_a_drive_on_a_structure_stands_alone():
    assert check_drives(driven(make.two_bars(), "B")) == ([], [["B"]])


def test_either_end_drives_a_long_reduction():
    for joint in ("foot0", "foot40"):
        assert check_drives(driven(make.ladder(40, taper=0.5), joint)) == ([], [])


def test_an_idle_spin_needs_no_drive():
    assert left_free(make.rssr()) == [("A", ["crank", "rod", "rocker"])]
    assert check_drives(driven(make.rssr(), "A")) == ([], [])


def test_only_what_acts_at_time_zero_counts():
    model = make.four_bar()
    assert len(left_free(driven(model, "A", switch=mbd.Switch(on=0.5)))) == 1
    assert not left_free(driven(model, "A", switch=mbd.Switch(on=0, off=0.5)))
    opened = driven(model, "A").with_joint("C", switch=mbd.Switch(on=0.5))
    assert sorted(left_free(opened)) == [("B", ["coupler"]), ("D", ["rocker"])]


def test_path_drives():
    def led(**laws):
        path = mbd.PathDrive("tip", body="lower", point=(1.2, -1.6, 0), **laws)  # the arm is straight
        return check_drives(make.double_pendulum().replace(paths=[path]))

    assert led(x="t", y="t") == ([], [])
    assert len(led(x="t").undriven) == 1
    assert led(x="t", y="t", z="0") == ([], [["tip.z"]])
    assert len(led(x="t", y="t", switch=mbd.Switch(on=1)).undriven) == 2


def test_a_free_body_and_an_empty_model():
    assert len(undriven_freedoms(mbd.Model(bodies=[mbd.Body("stone", mass=1)]))) == 6
    assert check_drives(mbd.Model(bodies=[])) == ([], [])
