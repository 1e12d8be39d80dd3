"""--tool-path."""

import numpy as np
import pytest
from arms import three_links

import freecad_mbd as mbd
from freecad_mbd.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    results = []
    monkeypatch.setattr(mbd.Result, "to_csv", lambda result, *_, **__: results.append(result))
    model = three_links(x=0).replace(paths=[], probes=[mbd.Probe("tip", body="link3", point=(0.8, 0.5, 0))])
    mbd.save(model, tmp_path / "arm.json")

    def run(*options):
        status = main(
            ["run", tmp_path / "arm.json", "--step", "0.5", "--out", tmp_path / "run.csv", *options]
        )
        return results[-1] if status == 0 else status

    return run


def test_the_joints_are_chosen_among_those_that_are_not_locked(run):
    path = "tip", "waypoints=700 mm,0.5,0; (0.6,0.3,0)", "duration=800 ms"
    result = run("--tool-path", *path, "--lock", "j3", "--gearbox", "j1", "ratio=10")
    assert (result["tip.x"][-1], result["tip.y"][-1]) == pytest.approx((0.6, 0.3))
    assert result.model.paths[0].by == ("j1", "j2") and "j1" in result.motors


def test_laws_orientation_and_a_start_in_another_pose(run):
    path = "link3", "point=0.8,0.5,0", "x=-0.1 * t", "y=0", "keeps_orientation=yes"
    result = run("--tool-path", *path, "--set", "j1=90 deg", "--lock", "others")
    assert (result["tip.x"][-1], result["tip.y"][-1]) == pytest.approx((-0.6, 0.8))
    assert result["link3.wz"] == pytest.approx(np.zeros(3), abs=1e-9)


@pytest.mark.parametrize(("options", "end"), [((), 3), (("--end", "2"), 2)])
def test_the_run_lasts_as_long_as_the_path_or_says_so(run, options, end):
    result = run("--tool-path", "tip", "waypoints=0.6,0.3,0", "duration=3", *options)
    assert result.time[-1] == end
    assert ["Run to 3 s" in text for text in result.surprises] == [True] * (end < 3)


def test_a_hand_from_outside(run):
    assert "tip path.effort.x" in run("--tool-path", "tip", "x=0", "by=")


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        (["tip"], "KEY=VALUE"),
        (["tip", "sped=1"], "'speed'"),
        (["tip", "waypoints=1,2"], "three numbers"),
        (["tip", "x=t", "by=j9"], "no joint 'j9'"),
        (["nose", "x=t"], "no body 'nose'"),
    ],
)
def test_mistakes(run, capsys, texts, words):
    assert run("--tool-path", *texts) == 2
    assert words in capsys.readouterr().err
