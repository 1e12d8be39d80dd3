"""The commands on model files. tests/install runs them on documents, as processes."""

import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from mechanisms import falling_rod, slider_crank

import freecad_mbd as mbd
from freecad_mbd import cli, libraries
from freecad_mbd.cli import main


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mbd.save(falling_rod(), "rod.json")
    mbd.save(slider_crank(1.0), "crank.json")


def columns(path):
    with open(path, encoding="utf-8", newline="") as file:
        return {name: [float(x) for x in values] for name, *values in zip(*csv.reader(file), strict=True)}


def test_dof_prints_json_alone(files, capsys):
    assert main(["dof", "crank.json", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [report[key] for key in ("dof", "idle", "redundant", "kutzbach")] == [1, 0, 3, -2]
    assert report["joints"][0] == {"name": "main", "type": "revolute", "dof": 1}
    assert report["bodies"][2] == {"name": "piston", "mass": 2}


def test_run_prints_events_and_writes_results(files, capsys):
    assert (
        main(["run", "rod.json", "--end", "2.2", "--step", "0.2", "--tolerance", "1e-10", "--out", "out.csv"])
        == 0
    )
    assert "2.057376" in capsys.readouterr().out and len(columns("out.csv")["time [s]"]) == 12


def test_options_override_the_file(files):
    options = ["--drive", "main=60 rpm * t", "--friction", "0.1", "--analysis", "kinematic", "--end", "0.25"]
    assert (
        main(
            [
                "run",
                "crank.json",
                *options,
                "--out",
                "out.csv",
                "--channel",
                "main.position",
                "--channel",
                "bore.friction_needed",
            ]
        )
        == 0
    )
    written = columns("out.csv")
    assert list(written) == ["time [s]", "main.position [rad]", "bore.friction_needed [1]"]
    assert written["main.position [rad]"][-1] == pytest.approx(2.5707963)
    assert max(written["bore.friction_needed [1]"]) == pytest.approx(0.1)


def test_a_failed_run_exits_1_and_writes_what_it_has(files, capsys):
    assert main(["run", "crank.json", "--drive", "bore=100 mm * t", "--step", "0.1", "--out", "out.csv"]) == 1
    assert "locks up" in capsys.readouterr().err and columns("out.csv")["time [s]"] == [0, 0.1, 0.2]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "missing.json"], "missing.json"),
        (["run", "rod.iges"], "neither"),
        (["run", "rod.json", "--end", "-1"], "end must be positive"),
        (["run", "rod.json", "--end", "soon"], "--end"),
        (["run", "rod.json", "--drive", "pinn=t"], "Did you mean 'pin'"),
        (["run", "rod.json", "--drive", "pin=sinn(t)"], "'pin'"),
        (["run", "rod.json", "--drive", "pin=5 mm * t"], "'pin'"),
        (["run", "rod.json", "--drive", "pin"], "JOINT=FORMULA"),
        (["run", "rod.json", "--friction", "-1"], "at least 0"),
        (["run", "rod.json", "--out", "nowhere/out.csv"], "folder does not exist"),
        (["run", "rod.json", "--out", "rod.json"], "design"),
        (["run", "rod.json", "--plot", "out.bmp"], "ending"),
        (["run", "crank.json", "--drive", "main=t", "--drive", "bore=t"], "conflict"),
        (["example", "faling-rod"], "falling-rod"),
        (["fly"], "invalid choice"),
    ],
)
def test_bad_input_exits_2(files, capsys, words, message):
    assert main(words) == 2
    printed = capsys.readouterr()
    assert message in printed.err and not printed.out


def test_example_lists_and_writes(files, capsys):
    assert main(["example"]) == 0
    assert capsys.readouterr().out.split()[0] == "falling-rod"
    assert main(["example", "falling-rod"]) == 0 and Path("falling-rod.FCStd").stat().st_size
    assert main(["example", "falling-rod"]) == 2


def start(*words, path=(), **environment):
    folders = [*map(str, path), str(Path(mbd.__file__).parents[1])]
    environment = (
        os.environ | {"PYTHONPATH": os.pathsep.join(folders), "FREECAD_MBD_INTERPRET": ""} | environment
    )
    command = [sys.executable, "-m", "freecad_mbd", *words]
    return subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def run_process(*words, **settings):
    with start(*words, **settings) as process:
        printed = process.communicate()
    return subprocess.CompletedProcess(words, process.returncode, *printed)


@pytest.mark.parametrize(
    ("words", "status"),
    [
        (["run", "rod.json", "--end", "0.1"], 0),
        (["run", "crank.json", "--drive", "bore=100 mm * t", "--step", "0.1"], 1),
        (
            ["sweep", "rod.json", "--vary", "gravity.z=-9", "--end", "0.1", "--measure", "max(pin.position)"],
            0,
        ),
    ],
)
def test_a_reader_that_leaves_changes_neither_the_files_nor_the_status(files, tmp_path, words, status):
    at_once = "import freecad_mbd.cli.console as console; console.QUIET_SECONDS = 0"
    (tmp_path / "sitecustomize.py").write_text(at_once)
    with start(*words, "--out", "out.csv", path=[tmp_path], FREECAD_MBD_INTERPRET="1") as process:
        process.stdout.close()
        process.stderr.close()
    assert process.returncode == status and Path("out.csv").exists()


def test_a_missing_library_is_named_with_its_remedy(files, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['sympy'] = None")
    done = run_process("equations", "rod.json", path=[tmp_path])
    assert done.returncode == 2 and "pip install sympy" in done.stderr and "Traceback" not in done.stderr


def test_a_slow_run_without_numba_says_what_that_would_save(files, monkeypatch, capsys):
    monkeypatch.setattr(libraries, "is_installed", lambda module: False)
    monkeypatch.setattr(cli, "READING", -100)
    assert main(["run", "rod.json", "--end", "0.1", "--step", "0.1"]) == 0
    assert re.search(r"numba would save about \d+ s .* pip install numba", capsys.readouterr().err)
