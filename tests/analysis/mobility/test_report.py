"""What the report and the JSON say."""

import json
import subprocess
import sys

import pytest
from analysis.mobility import linkages as make
from analysis.mobility.linkages import ball, build, pin

import freecad_mbd as mbd
from freecad_mbd.model.joints import Constraint


def test_the_four_bar():
    found = mbd.mobility(make.four_bar())
    assert found.loops == [["A", "B", "C", "D"]]
    assert [(change.joint, change.type) for change in found.remedy] == [
        ("B", "spherical"),
        ("C", "cylindrical"),
    ]
    for line in (
        "1 degree of freedom, 3 redundant constraints",
        "In space: 6 x 3 parts - 20 constraints = -2",
        "In the plane: 3 x 3 parts - 8 constraints = 1",
        "1. 'crank', 'coupler' and 'rocker' move. Input: 'A'.",
        "'A', 'B', 'C' and 'D': axial force, tilting moment",
        "Make 'B' spherical.",
    ):
        assert line in str(found)


def test_the_json():
    found = mbd.mobility(make.four_bar())
    data = json.loads(json.dumps(found.to_json()))
    assert " ".join(data) == (
        "dof idle redundant kutzbach joints bodies warnings "
        "planar verdict singular constraints loops freedoms undetermined remedy"
        " closed_contacts taut_cables dof_with_contacts"
    )
    assert data["joints"][0] == {"name": "A", "type": "revolute", "dof": 1}
    assert data["bodies"][0] == {"name": "crank", "mass": 1}
    assert found.joints[0].name == found.joints[0]["name"] == "A"
    assert found.bodies[0].mass == found.bodies[0]["mass"] == 1


def test_a_door_leaves_only_the_split_of_its_weight_open():
    door = make.rod((0.4, 0, 0.8))
    found = mbd.mobility(door)
    assert found.undetermined == {name: ["force", "force.z", "force.axial"] for name in ("lower", "upper")}
    assert "'lower' and 'upper': force along Z" in str(found)
    leaning = build(ball("A", "ground", "door", (0, 0, 0)), ball("B", "ground", "door", (0, 0.6, 0.8)))
    assert "force along (0, 0.6, 0.8)" in str(mbd.mobility(leaning))


def test_only_the_redundant_loop_is_named():
    hanger = pin("E", "coupler", "hanger", (0.5, 0.6))
    found = mbd.mobility(build(*make.four_bar_joints(), hanger))
    assert list(found.undetermined) == ["A", "B", "C", "D"]
    assert [(f.joint, f.parts) for f in found.freedoms] == [
        ("A", ["crank", "coupler", "rocker", "hanger"]),
        ("E", ["hanger"]),
    ]


def test_each_freedom_of_a_five_bar_holds_the_other_crank():
    a, b, c, _ = make.four_bar_joints()
    model = build(a, b, c, pin("D", "rocker", "crank2", (1.5, 0.3)), pin("E", "ground", "crank2", (1, 0)))
    assert [(f.joint, f.parts) for f in mbd.mobility(model).freedoms] == [
        ("A", ["crank", "coupler", "rocker"]),
        ("E", ["coupler", "rocker", "crank2"]),
    ]


def test_a_driven_joint_is_the_input_and_keeps_its_type():
    found = mbd.mobility(make.driven(make.four_bar(), "B"))
    assert found.dof == 1 and found.freedoms[0].joint == "B"
    assert "B" not in [change.joint for change in found.remedy]


@pytest.mark.parametrize(
    "model", [make.two_bars(), make.pinned_bar(), make.rod(), make.slider_crank(), make.ladder(3, 0)]
)
def test_the_remedy_leaves_no_redundancy(model):
    found = mbd.mobility(model)
    after = mbd.mobility(make.remedied(model, found))
    assert found.redundant and (after.dof, after.redundant) == (found.dof, 0)


def test_constraints_friction_and_masses():
    drawn = [Constraint("Bore", kind="Cylindrical", dof=2), Constraint("Face", kind="Distance", dof=3)]
    joint = pin(
        "Bore", "ground", "arm", (0, 0), made_from=drawn, friction=mbd.Friction(static=0.1, radius=0.004)
    )
    found = mbd.mobility(build(joint))
    assert found.to_json()["constraints"][1] == {
        "name": "Face",
        "kind": "Distance",
        "dof": 3,
        "joint": "Bore",
    }
    for text in ("Bore: revolute, 1 DOF, friction radius 4 mm", "from Face: Distance, 3 DOF", "arm: 1 kg"):
        assert text in str(found)


def test_floating():
    afloat = make.four_bar_joints(tag="2", base="frame")
    found = mbd.mobility(build(*afloat))
    assert (found.dof, found.redundant) == (7, 3) and "Nothing is grounded" in found.warnings[0]
    found = mbd.mobility(build(*make.four_bar_joints(), *afloat))
    assert found.dof == 8 and "'frame', 'crank2', 'coupler2' and 'rocker2' to a grounded" in found.warnings[0]
    assert not mbd.mobility(make.four_bar()).warnings


def test_models_that_cannot_run():
    assert "Nothing can move" in str(mbd.mobility(mbd.Model(bodies=[])))
    assert mbd.mobility(mbd.Model(bodies=[mbd.Body("ghost", mass=0)])).dof == 6
    model = make.four_bar().with_joint(
        "A", friction=mbd.Friction(static=0.1), switch=mbd.Switch(on="x.y > 1")
    )
    found = mbd.mobility(model.replace(faults=["A file is missing."]))
    assert found.dof == 1 and found.warnings == ["A file is missing."]
    with pytest.raises(mbd.InputError, match="A Model is needed"):
        mbd.mobility("four-bar.json")


def test_it_never_imports_numba():
    code = (
        "import sys, freecad_mbd as mbd; mbd.mobility(mbd.Model(bodies=[mbd.Body('a', mass=1)]));"
        "sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=mbd.__path__[0] + "/..").returncode == 0
