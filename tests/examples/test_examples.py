"""The shipped examples are sound files, match the code that builds them, and give their textbook answers."""

import getpass
import itertools
import math
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from document.documents import App, assert_same, close

import freecad_mbd as mbd
from freecad_mbd import examples
from freecad_mbd.document.study.study_reader import load_document
from freecad_mbd.errors import InputError

# Time, x and the rod's angle at each event of the falling rod, from an integration of its own equations.
ROD_EVENTS = np.array([
    (2.05737678, 0, 0.13375640),
    (2.57656342, 0.19248261, 1.34124153),
    (3.02685297, -0.84533213, 4.52778994),
    (3.89060461, 0.11873624, 2.06713855),
    (4.63559143, -0.86616027, 3.98118149),
    (5.16027157, -0.26446039, 2.59621826),
    (5.66671416, -0.75406469, 3.47061044),
    (6.07064335, -0.56233271, 3.03109009),
    (6.11471073, -0.56233271, 3.00893887),
    (6.55514800, -0.60833927, 3.08647129),
])  # fmt: skip
# Of those examples that have not just one; contacts and drives do not count.
FREEDOMS = {
    "hanging-plate": 0,
    "cart-pole": 2,
    **dict.fromkeys(("falling-rod", "whirling-bar", "leaning-bar", "geneva", "ratchet", "involute-gears"), 2),
    **dict.fromkeys(("disc-on-wall", "disc-in-drum", "towed-boat", "woodpecker", "cam-follower"), 3),
    "skidding-ring": 6,
    "worm-hoist": 7,
    "nut-on-thread": 6,
    "gripper": 8,
    "chute": 60,
}
COLLIDING = "gripper", "chute", "nut-on-thread"  # see test_solid_examples.py
FLEXIBLE = "whipping-rod", "three-bearings"  # see test_flexible_examples.py
# What the reading of an example says that it has measured.
MEASURED = {
    "worm-hoist": (
        "The geometry gives 'Mesh' the right-hand worm 'Worm', with a pitch radius of 20 mm and a lead angle "
        "of 5.711 deg, on a wheel of pitch radius 60 mm.",
    )
}

NAMES = [
    pytest.param(
        name,
        id=name,
        marks=[pytest.mark.slow] * (name in ("involute-gears", "worm-hoist", "nut-on-thread", *FLEXIBLE)),
    )
    for name in examples.EXAMPLES
]


def shipped(name):
    return load_document(examples.path(name))


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in examples.EXAMPLES if name not in COLLIDING + FLEXIBLE])
def test_only_the_examples_with_rigid_hits_have_a_surprise(name):
    places = {"toggle-clamp": ["Pivot"], "woodpecker": ["Beak"], "ratchet": ["Catch"]}.get(name, [])
    said = [text.split(".")[0] for text in mbd.simulate(shipped(name)).surprises]
    if name == "cart-pole":  # without its script
        assert said.pop().startswith("Nothing drives or holds 'Hinge'")
    assert said == [f"The peaks leave out the impacts in '{place}'" for place in places]


def test_listing_and_copying_need_no_freecad(tmp_path):
    code = (
        "import sys; from freecad_mbd import examples; examples.write('four-bar', sys.argv[1]); "
        "assert 'FreeCAD' not in sys.modules"
    )
    root = Path(mbd.__file__).parents[1]
    subprocess.run([sys.executable, "-c", code, tmp_path / "copy.FCStd"], check=True, cwd=root)
    assert (tmp_path / "copy.FCStd").read_bytes() == examples.path("four-bar").read_bytes()
    with pytest.raises(InputError, match="Did you mean 'four-bar'"):
        examples.write("fourbar", tmp_path / "other.FCStd")
    with pytest.raises(InputError, match="Cannot write"):
        examples.write("four-bar", tmp_path / "absent" / "copy.FCStd")


@pytest.mark.parametrize("name", NAMES)
def test_the_shipped_file_is_what_the_code_builds(name):
    document = examples.create(name)
    built, saved = load_document(document), shipped(name)
    assert_same(saved, built, ignore=["name", "alias"], tolerance=1e-10)
    assert saved.warnings == MEASURED.get(name, ())
    assert mbd.mobility(saved).dof == FREEDOMS.get(name, 1)
    with zipfile.ZipFile(examples.path(name)) as archive:
        assert "GuiDocument.xml" in archive.namelist()
        text = (archive.read("Document.xml") + archive.read("GuiDocument.xml")).decode()
    assert document.Study.Description[:40] in text
    for private in ('"/', "\\", f'"{getpass.getuser()}"', str(Path.home()) + "/"):
        assert private not in text.replace('"/>', "")


@pytest.mark.parametrize("name", [name for name in NAMES if name.id != "planetary-gear"])
def test_parts_are_sound_solids_that_do_not_overlap(name):
    parts = App.openDocument(str(examples.path(name))).findObjects("Part::Feature")
    assert all(part.Shape.isValid() and len(part.Shape.Solids) == 1 for part in parts)
    for first, second in itertools.combinations(parts, 2):
        if first.Label == "Worm" and second.Label == "Wheel":  # a boolean with a thread takes many seconds
            corners = [v.Point for v in second.Shape.Vertexes if v.Z > 55]
            assert not any(first.Shape.isInside(corner, 1e-6, False) for corner in corners)
        elif first.Label == "Bolt":
            assert not any(first.Shape.isInside(v.Point, 1e-6, False) for v in second.Shape.Vertexes[::8])
        else:
            assert first.Shape.common(second.Shape).Volume < 1e-3, (first.Label, second.Label)


@pytest.mark.parametrize("name", NAMES)
def test_freecads_own_solver_leaves_the_model_as_it_is(name):
    document = examples.create(name)
    before = load_document(document)
    document.Assembly.touch()
    document.recompute()
    assert_same(load_document(document), before, tolerance=1e-8)


def test_the_falling_rod_starts_exactly():
    model = shipped("falling-rod")
    x, _, z = np.subtract(model.body("Rod").com, model.joint("Pin").point)
    assert math.atan2(-x, z) == pytest.approx(1e-4, abs=1e-12)
    assert (model.body("Slider").mass, model.tolerance, model.end_time) == (0, 1e-10, 10)


@pytest.mark.slow
def test_falling_rod():
    result = mbd.simulate(shipped("falling-rod"))
    close([event.time for event in result.events], ROD_EVENTS[:, 0], 1e-6)
    close([result["Guide.position"][-1], result["Pin.position"][-1]], [-0.60833927, 3.15908672], 1e-6)
    assert np.ptp(result["Guide.position"][result.time > ROD_EVENTS[-1, 0]]) == 0


def test_slider_crank():
    result = mbd.simulate(shipped("slider-crank"))
    angle, rate = math.radians(60) + 20 * math.pi * result.time, 20 * math.pi
    # x = r cos q + s with s^2 = l^2 - (r sin q)^2, and the torque is m x' x'' rate^2.
    r, s = 0.05, np.sqrt(0.2**2 - (0.05 * np.sin(angle)) ** 2)
    slope = -r * np.sin(angle) - r**2 * np.sin(2 * angle) / (2 * s)
    curve = -r * np.cos(angle) - r**2 * np.cos(2 * angle) / s - r**4 * np.sin(2 * angle) ** 2 / (4 * s**3)
    close(result["Guide.position"], r * np.cos(angle) + s, 1e-9)
    close(result["Motor.effort"], 2 * slope * curve * rate**2, 1e-6)
    assert result["Motor.effort"].max() == pytest.approx(12.453, abs=2e-3)
    assert np.sqrt(np.mean(result["Motor.effort"][1:] ** 2)) == pytest.approx(7.533, abs=1e-3)
    assert result["Motor.power"].max() == pytest.approx(782.5, abs=0.2)


@pytest.mark.slow
def test_engine():
    model = shipped("engine")
    found = mbd.harmonics(model, ["ground.force.z", "Main.effort"], orders=2)
    rod, big_end, speed = model.body("Rod"), model.joint("BigEnd").point, 100 * math.pi
    share = math.dist(rod.com, big_end) / 0.14
    reciprocating, crank = model.body("Piston").mass + share * rod.mass, model.body("Crankshaft")
    unbalance = (1 - share) * rod.mass * 0.04 + crank.mass * np.dot(crank.com, big_end) / 0.04
    q = np.linspace(0, math.tau, 64, endpoint=False)
    second = 2 * np.mean(np.sqrt(0.14**2 - (0.04 * np.sin(q)) ** 2) * np.cos(2 * q))
    primary, secondary = (reciprocating * 0.04 + unbalance) * speed**2, 4 * reciprocating * second * speed**2
    assert found.turns == 2
    assert found["ground.force.z"][1:] == pytest.approx([0, primary, 0, secondary], rel=1e-7, abs=1e-5)
    assert found.amplitude("Main.effort", 0.5) > 10
    # The brake takes the area of the indicator diagram, here from the rows of the table.
    gas = model.forces[0].force
    q = np.radians(gas.x)
    wrist = 0.04 * np.cos(q) + np.sqrt(0.14**2 - (0.04 * np.sin(q)) ** 2)
    work = -1e5 * gas.area * np.diff(wrist) @ np.add(gas.y[1:], gas.y[:-1]) / 2
    assert found.mean("Main.effort") == pytest.approx(-work / (2 * math.tau), rel=0.01)
    text = App.openDocument(str(examples.path("engine"))).Study.Description
    for figure in (f"{primary:.0f} N", f"{secondary:.0f} N", f"{found.mean('Main.effort'):.1f} N m"):
        assert figure in text


def test_four_bar():
    result = mbd.simulate(shipped("four-bar"))
    knee = 0.04j * np.exp(2j * np.pi * result.time)
    diagonal = 0.1 - knee
    transmission = np.arccos((0.12**2 + 0.08**2 - abs(diagonal) ** 2) / (2 * 0.12 * 0.08))
    along = diagonal / (0.12 - 0.08 * np.exp(1j * transmission))
    close(result["RockerPin.position"], transmission, 1e-8)
    close(result["Tracer.x"] + 1j * result["Tracer.z"], knee + (0.06 + 0.05j) * along, 1e-9)
    close(np.degrees([transmission.min(), transmission.max()]), [26.38, 86.42], 0.005)
    assert math.degrees(np.ptp(result["RockerPivot.position"])) == pytest.approx(73.78, abs=0.01)


def test_scissor_lift():
    result = mbd.simulate(shipped("scissor-lift"))
    close(result["Ram.effort"], 1000 / np.tan(result["BasePivot.position"]), 1e-3)
    close([result["Ram.effort"][0], result["Ram.effort"].max()], [1000, 5671.3], 0.05)


@pytest.mark.slow
def test_worm_hoist():
    """The worm is a screw whose flanks lean by 20 degrees, and whose nut is the wheel."""
    model = shipped("worm-hoist")
    result, thrust = mbd.simulate(model, step=0.25), 10 * 9.81 * 40 / 60
    lead, friction = math.atan(0.1), math.atan(0.12 / math.cos(math.radians(20)))
    raising, lowering, off = (np.searchsorted(result.time, time) for time in (1, 2.75, 3.5))
    torques = [thrust * 0.02 * math.tan(lead + way * friction) for way in (1, -1)]
    close(result["Motor.effort"][[raising, lowering]], torques, 1e-7)
    close(torques, [0.3017, -0.0358], 5e-5)
    close(abs(result["Motor.force.axial"][[raising, lowering, -1]]), thrust, 1e-6)
    close(result["Load.z"][off:] - result["Load.z"][0], 0.04 * math.tau * 10 / 30, 1e-8)
    slippery = mbd.simulate(model.with_joint("Mesh", friction=mbd.Friction(static=0.08)), step=0.25)
    assert slippery["Load.vz"][-1] < -0.01


def test_planetary_gear():
    result = mbd.simulate(shipped("planetary-gear"), step=0.1)
    close(result["Output.velocity"], math.tau / 4, 1e-8)
    close(result["Output.position"][-1], math.tau, 1e-8)
    close(result["Input.effort"], 2, 1e-6)
