"""What is told and drawn of a flexible body, against beam theory for a cantilever."""

import numpy as np
import pytest
from flexible_cases import LENGTH, RIGIDITY, THICKNESS, TIP, WIDTH, Y, cantilever
from PIL import Image

import freecad_mbd as mbd
from freecad_mbd.cli import main
from freecad_mbd.errors import InputError
from freecad_mbd.render.deformed_parts import BANDS, DeformedParts
from freecad_mbd.spatial.transforms import transform_points

pytestmark = pytest.mark.slow
SAG = 100 * LENGTH**3 / (3 * RIGIDITY)  # 6.095 mm, under 100 N at the tip
TOP = (LENGTH / 2, THICKNESS / 2, 0)  # where that load gives -60 MPa


@pytest.fixture(scope="module")
def model():
    """The load is slow, and falls from 100 N to -50 N. It acts on a light block at the tip."""
    bare = cantilever(damping=0.5)
    push = mbd.Force("push", body="block", point=TIP, vector=Y, magnitude="25 + 75*cos(pi*t)")
    block = mbd.Body("block", mass=0.001, com=TIP, inertia=1e-7 * np.eye(3))
    return bare.replace(
        bodies=[*bare.bodies, block],
        joints=[*bare.joints, mbd.Fixed("weld", bodies=("bar", "block"), point=TIP)],
        forces=[push],
        gravity=(0, 0, 0),
        end_time=1,
        step=0.05,
        tolerance=1e-5,
    )


@pytest.fixture(scope="module")
def result(model):
    return mbd.simulate(model)


def test_a_point_has_its_history_and_range(result):
    found = result.point_stress(point=TOP)
    assert (found.peak.value, found.range) == pytest.approx((60e6, 90e6), rel=0.01)
    for channel in ("point.stress.xx", "point.stress.principal"):
        assert found.history[channel][[0, -1]] == pytest.approx([-60e6, 30e6], rel=0.01)
    assert found.history["point.deflection.y"][0] == pytest.approx(5 / 16 * SAG, rel=0.01)
    assert "bar at (200, 5, 0) mm" in str(found)
    assert result.point_stress().point[0] < LENGTH / 10


def test_a_wrong_body_point_or_sample_is_refused(result):
    with pytest.raises(InputError, match="'block' is not a flexible body"):
        result.point_stress("block")
    with pytest.raises(InputError, match="is not on it"):
        result.point_stress(point=(200, 5, 0))
    with pytest.raises(InputError, match="none numbered 99"):
        result.flexible["bar"].stresses(99)


@pytest.mark.parametrize("most_nodes", [10**6, 10])
def test_the_skin_is_enlarged_and_carries_what_hangs_on_it(result, most_nodes):
    parts = DeformedParts(result, most_nodes=most_nodes)
    assert parts.scale == 5  # 8 % of 400 mm is 5.3 times the sag
    skin, (skins, further) = parts.skins["bar"], parts.at(0.0)
    shifts = transform_points(skins["bar"].move, skins["bar"].points) - skin.points
    assert shifts[skin.points[:, 0] > LENGTH - 1e-6, 1] == pytest.approx(5 * SAG, rel=0.01)
    assert abs(shifts[skin.points[:, 0] < 1e-6]).max() < 0.005 * SAG
    block = further["block"] @ result.displacements("block")[0]
    assert transform_points(block, TIP)[1] == pytest.approx(5 * SAG, rel=0.01)
    assert np.arcsin(block[1, 0]) == pytest.approx(5 * 1.5 * SAG / LENGTH, rel=0.01)

    distance, point = skin.hit(skins["bar"], np.array([0.2, 0.012, 1.0]), np.array([0, 0, -1.0]))
    assert distance == pytest.approx(1 - WIDTH / 2, abs=1e-4)
    assert point == pytest.approx((0.2, 0.012 - 5 * 5 / 16 * SAG, WIDTH / 2), abs=5e-4)
    assert skin.hit(skins["bar"], np.array([0.2, 0, 1.0]), np.array([0, 0, -1.0])) is None


def test_a_video_has_the_colours_of_its_stress(model, result, tmp_path):
    mbd.video(model, tmp_path / "bar.gif", result=result, fps=2, speed=1)
    reds = []
    with Image.open(tmp_path / "bar.gif") as film:
        for frame in (0, film.n_frames - 1):
            film.seek(frame)
            pixels = np.array(film.convert("RGB"), float)[:, 110:]
            hues = pixels / np.linalg.norm(pixels + 1e-9, axis=2, keepdims=True)
            reds.append(int((hues @ BANDS[-2] / np.linalg.norm(BANDS[-2]) > 0.995).sum()))
    assert reds[0] > 30 and reds[1] == 0  # the load ends at half its peak
    with pytest.raises(InputError, match="scale of the deflection"):
        mbd.video(model, tmp_path / "bar.gif", result=result, deflection_scale=-1)


def test_the_report_and_the_gltf_export_tell_of_the_part(model, result, tmp_path):
    mbd.report(model, tmp_path / "bar.html", result=result)
    section = (tmp_path / "bar.html").read_text().split("</span> Flexible bodies</h2>")[1].split("<h2")[0]
    assert "data:image/png" in section and "von Mises stress, MPa" in section
    assert "deflection \N{MULTIPLICATION SIGN} 5." in section
    notes = mbd.export(model, tmp_path / "bar.glb", result=result).notes
    assert "The deflection and the stress of 'bar' are left out." in notes


def test_the_command_gives_the_range_and_writes_the_history(model, tmp_path, capsys):
    mbd.save(model, tmp_path / "bar.json")
    words = ["stress", str(tmp_path / "bar.json"), "--at", "200mm,5mm,0"]
    assert not main([*words, "--out", str(tmp_path / "at.csv"), "--plot", str(tmp_path / "at.png")])
    said = capsys.readouterr().out
    assert float(said.split("Stress range")[1].split("MPa")[0]) == pytest.approx(90, rel=0.01)
    rows = np.loadtxt(tmp_path / "at.csv", delimiter=",", skiprows=1)
    assert rows[[0, -1], 1] == pytest.approx([60e6, 30e6], rel=0.01)
    assert main([*words[:3], "1,2"]) and "needs three numbers" in capsys.readouterr().err
    mbd.save(model.replace(flexible=()), tmp_path / "bar.json")
    assert main(words) and "No body is flexible" in capsys.readouterr().err


def test_a_mode_is_played_with_its_bending(tmp_path):
    """At the middle, a cantilever's first shape and its curvature are both 0.3395 of their peaks."""
    mbd.modes(cantilever().replace(gravity=(0, 0, 0))).animations[0]().save(tmp_path / "mode.npz")
    played = mbd.Result.load(tmp_path / "mode.npz")
    parts = DeformedParts(played)
    skin, shown = parts.skins["bar"], parts.at(played.time[15])[0]["bar"]
    sideways = abs(transform_points(shown.move, shown.points) - skin.points)[:, 1]
    root, middle, tip = (abs(skin.points[:, 0] - x) < 1e-6 for x in (0, LENGTH / 2, LENGTH))
    assert sideways[tip].mean() > 0.05 * LENGTH
    assert sideways[middle].mean() / sideways[tip].mean() == pytest.approx(0.3395, abs=0.02)
    assert shown.stresses[middle].max() / shown.stresses[root].max() == pytest.approx(0.3395, abs=0.03)
    with pytest.raises(InputError, match="no stress"):
        played.point_stress()
