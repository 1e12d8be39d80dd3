"""The commands sweep, optimise and synthesise."""

import csv
import json
import runpy
from pathlib import Path

import numpy as np
import pytest
from sweeps.subjects import BALANCING, CRANK, FOUR_BAR, SLED, TRAVEL, coupler_point, crank_torque, tracer

import freecad_mbd as mbd
from freecad_mbd.cli import main
from freecad_mbd.sweeps import batch_runner
from freecad_mbd.sweeps.journal import Journal

SWEEP = ["sweep", "sled.json", "--vary", "'my sled'.mass=1:3:3", "--measure", TRAVEL, "--out", "out.csv"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mbd.save(SLED, "sled.json")


def run(*words):
    return main([*words, "--workers", "0"])


def table():
    with open("out.csv", encoding="utf-8") as file:
        return list(csv.reader(file))


@pytest.mark.slow
def test_a_sweep_writes_the_varied_values_and_then_the_measures(tmp_path):
    mbd.save(CRANK, "crank.json")
    vary = "--vary", "piston.mass=1:2:2", "--vary", "rod.length=150 mm"
    assert run("sweep", "crank.json", *vary, "--measure", "max(abs(main.effort))", "--out", "out.csv") == 0
    headings, *rows = table()
    assert headings == ["piston.mass [kg]", "rod.length [m]", "max(abs(main.effort)) [N m]"]
    expected = [(mass, 0.15, crank_torque(mass, rod=0.15).max()) for mass in (1, 2)]
    assert np.array(rows, dtype=float) == pytest.approx(np.array(expected), rel=1e-6)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["crank.json", "out.csv", "sled.json"]


@pytest.mark.slow
def test_the_options_of_run_apply_and_plots_are_drawn(tmp_path):
    assert (
        run(
            *SWEEP,
            "--end",
            "2",
            "--friction",
            "0.1",
            "--curve",
            "guide.velocity",
            "--plot",
            "a.svg",
            "--plot-kind",
            "curves",
        )
        == 0
    )
    assert [float(row[1]) for row in table()[1:]] == pytest.approx([2 * (6 / m - 0.981) for m in (1, 2, 3)])
    assert "guide.velocity" in (tmp_path / "a.svg").read_text("utf-8")


def test_failed_runs_are_rows_and_only_all_of_them_fail_the_command(capsys):
    assert run(*SWEEP, "--vary", "end_time=-1,1") == 0
    assert "3 of 6 runs failed" in capsys.readouterr().err
    assert table()[1] == ["1.0", "-1.0", "nan", "Model: end_time must be positive, not -1."]
    assert run(*SWEEP, "--vary", "end_time=-1") == 1
    assert len(table()) == 4


def test_the_same_command_resumes_after_an_interruption(tmp_path, monkeypatch, capsys):
    def add_and_interrupt(self, number, row, add=Journal.add):
        add(self, number, row)
        if number == 1:
            raise KeyboardInterrupt

    for more, resumes in (([], True), (["--restart"], False)):
        with monkeypatch.context() as patch:
            patch.setattr(Journal, "add", add_and_interrupt)
            assert run(*SWEEP) == 130
        assert "The same command resumes" in capsys.readouterr().err
        assert run(*SWEEP, *more) == 0
        assert ("Resumed after 2 runs" in capsys.readouterr().out) == resumes
        assert [float(row[1]) for row in table()[1:]] == pytest.approx([3, 1.5, 1])
        assert not (tmp_path / "out.csv.journal").exists()


def test_the_paths_are_listed(capsys):
    assert run("sweep", "sled.json", "--list") == 0
    assert ["push.magnitude", "6", "N"] in [line.split() for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (SWEEP[:4], "Give --measure"),
        ([*SWEEP, "--measure", "max(guide.efort)"], "no channel 'guide.efort'"),
        ([*SWEEP, "--samples", "5"], "there is none"),
        ([*SWEEP, "--plan", "Mine"], "holds no saved sweep"),
        ([*SWEEP, "--plot", "a.png", "--plot-kind", "heat-map"], "a grid of two paths"),
        ([*SWEEP, "--out", "sled.json"], "take the place of a design"),
        (["optimise", "sled.json", "--vary", "gravity.x=0:1"], "--minimise or --maximise"),
        (
            [
                "optimise",
                "sled.json",
                "--vary",
                "gravity.x=0:1",
                "--minimise",
                TRAVEL,
                "--apply",
                "sled.json",
            ],
            "a copy",
        ),
        (["synthesise", "sled.json", "--probe", "tip", "--path", "absent.csv"], "absent.csv"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, capsys, words, told):
    assert run(*words) == 2
    assert told in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["sled.json"]


@pytest.mark.slow
def test_optimise_writes_the_best_design(capsys):
    words = "optimise", "sled.json", "--vary", "Box001.mass=0.5:5", "--maximise", "Box001.mass", "--json"
    assert run(*words, "--constraint", f"{TRAVEL} >= 750 mm", "--apply", "best.json") == 0
    assert json.loads(capsys.readouterr().out)["values"] == {"Box001.mass": pytest.approx(4)}
    assert mbd.load("best.json").bodies[0].mass == pytest.approx(4)
    assert run(*words, "--constraint", "Box001.mass > 9", "--apply", "none.json") == 1
    assert json.loads(capsys.readouterr().out)["success"] is False


@pytest.mark.slow
def test_synthesise_reads_its_path_from_a_table(capsys):
    mbd.save(tracer((0.1, 0.037, 0.12, 0.08)), "linkage.json")
    np.savetxt(
        "path.csv",
        [1000 * coupler_point(FOUR_BAR, a)[:2] for a in range(6)],
        header="x [mm],y [mm]",
        delimiter=",",
    )
    words = "--probe", "tip", "--path", "path.csv", "--driver", "a", "--vary", "crank.length=30 mm:45 mm"
    assert run("synthesise", "linkage.json", *words, "--json") == 0
    assert json.loads(capsys.readouterr().out)["values"] == {"crank.length": pytest.approx(0.04)}


@pytest.mark.slow
def test_the_sample_in_the_manual_balances_its_lid(tmp_path, monkeypatch):
    monkeypatch.setattr(batch_runner, "core_count", lambda: 0)
    page = (Path(__file__).parents[2] / "docs/how-to/sweeps.md").read_text("utf-8")
    (tmp_path / "sample.py").write_text(page.split("```python\n")[1].split("```")[0], "utf-8")
    assert runpy.run_path("sample.py")["best"].values["spring.stiffness"] == pytest.approx(
        BALANCING, rel=1e-6
    )


@pytest.mark.slow
def test_a_document_is_swept_and_what_it_cannot_take_is_refused_before_the_search(capsys):
    assert main(["example", "slider-crank"]) == 0
    peak, file = "max(abs(Motor.effort))", "slider-crank.FCStd"
    assert run("sweep", file, "--vary", "Slider.mass=3", "--measure", peak, "--out", "out.csv") == 0
    assert float(table()[1][1]) == pytest.approx(crank_torque(3).max(), rel=1e-6)
    capsys.readouterr()
    assert (
        run("optimise", file, "--vary", "Rod.length=0.2:0.3", "--minimise", peak, "--apply", "b.FCStd") == 2
    )
    printed = capsys.readouterr()
    assert ("cannot be applied" in printed.err, printed.out) == (True, "")
