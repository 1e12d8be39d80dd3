"""Tables, journals, sources of models, files and plots."""

import csv
import json

import numpy as np
import pytest
from sweeps.subjects import SLED, TRAVEL

import freecad_mbd as mbd
from freecad_mbd.sweeps import batch_runner
from freecad_mbd.sweeps.model_sources import Quantity
from freecad_mbd.sweeps.outcome_file import load_outcome, outcome_from_json

GRID = {"'my sled'.mass": [-1, 1, "3000 g"], "push.magnitude": mbd.Span(2, 4, 2)}


@pytest.fixture(scope="module")
def grid():
    return mbd.sweep(SLED, GRID, [TRAVEL, "hold_margin"], curves="guide.position", workers=0)


class Pushed:
    """A source whose own quantity is the force."""

    def __init__(self):
        self.asked = []

    def find(self, path):
        return Quantity("N", 6.0) if path == "Sheet.force" else None

    def model(self, values):
        force = values.get("Sheet.force", 6.0)
        self.asked += values.values()
        if force < 0:
            raise mbd.InputError("The sketch cannot be solved.")
        return SLED.replace(forces=[SLED.forces[0].replace(vector=(force, 0, 0))])


def test_a_grid_has_a_row_for_each_run_and_a_reason_for_each_failure(grid):
    assert [run.values for run in grid.runs] == [(m, f) for m in (-1, 1, 3) for f in (2, 4)]
    assert grid[TRAVEL] == pytest.approx([np.nan, np.nan, 1, 2, 1 / 3, 2 / 3], nan_ok=True)
    assert [run.failure for run in grid.failures] == ["Body 'my sled': mass must be at least 0, not -1."] * 2
    assert grid.runs[2].curves == {"time": [0, 0.5, 1], "guide.position": pytest.approx([0, 0.25, 1])}
    assert grid.statistics(TRAVEL) == pytest.approx((4, 1 / 3, 1, 2, np.std([1, 2, 1 / 3, 2 / 3], ddof=1)))
    assert "6 runs, of which 2 FAILED" in str(grid)
    assert grid.table({"m": "mm"})[1][3] == ["1", "4", "2000", "0", ""]


def test_a_run_that_stops_early_has_no_measures():
    stopped = SLED.with_joint("guide", drive=mbd.Drive(velocity=1))
    result = mbd.sweep(stopped, "guide.limits.max=0.7,2", "max(guide.position)", workers=0)
    assert result["max(guide.position)"] == pytest.approx([np.nan, 1], nan_ok=True)
    assert "'guide'" in result.runs[0].failure


def test_the_csv_keeps_every_digit_and_no_formula(grid, tmp_path):
    grid.to_csv(tmp_path / "grid.csv")
    headings, *rows = csv.reader((tmp_path / "grid.csv").read_text("utf-8").splitlines())
    assert headings == [
        "'my sled'.mass [kg]",
        "push.magnitude [N]",
        f"{TRAVEL} [m]",
        "hold_margin [1]",
        "failure",
    ]
    assert np.array_equal([float(row[2]) for row in rows], grid[TRAVEL], equal_nan=True)
    mbd.sweep(SLED, "gravity.z=0", f"-{TRAVEL}", workers=0).to_csv(tmp_path / "one.csv")
    assert (tmp_path / "one.csv").read_text("utf-8").splitlines()[0] == f"gravity.z [m/s^2],'-{TRAVEL} [m]"


def test_an_outcome_is_saved_and_damage_is_told(grid, tmp_path):
    grid.save(tmp_path / "grid.json")
    loaded = load_outcome(tmp_path / "grid.json")
    assert (str(loaded), loaded.plan, loaded.runs[2:]) == (str(grid), grid.plan, grid.runs[2:])
    data = grid.to_json()
    for key in data:
        with pytest.raises(mbd.InputError):
            outcome_from_json({name: value for name, value in data.items() if name != key})
    with pytest.raises(mbd.InputError, match="newer version"):
        outcome_from_json(data | {"version": 2})
    (tmp_path / "cut.json").write_text(json.dumps(data)[:-40])
    with pytest.raises(mbd.InputError, match="damaged"):
        load_outcome(tmp_path / "cut.json")


def test_plots_show_the_table(grid):
    assert grid.plots() == ["heat map", "curves", "measures", "histogram"]
    heat = grid.plot(of=TRAVEL, units={"m": "mm"})
    cells = heat.axes[0].collections[0].get_array()
    assert cells.filled(-1).ravel() == pytest.approx([-1, 1000, 1000 / 3, -1, 2000, 2000 / 3])
    assert heat.axes[1].get_ylabel() == f"{TRAVEL}, mm"
    assert [line.get_ydata()[-1] for line in grid.plot("curves").axes[0].lines] == pytest.approx(
        grid[TRAVEL][2:]
    )
    assert grid.plot("measures").axes[0].lines[1].get_ydata()[1:] == pytest.approx([2, 2 / 3])
    assert sum(bar.get_height() for bar in grid.plot("histogram").axes[0].patches) == 4
    with pytest.raises(mbd.InputError, match="no plot 'path'"):
        grid.plot("path")


def test_a_source_makes_each_of_its_models_once():
    source = Pushed()
    vary = {"Box001.mass": [1, 2], "Sheet.force": [-1, "50%", 8]}
    result = mbd.sweep(source, vary, [TRAVEL, "Sheet.force / Box001.mass"], workers=0)
    assert source.asked.count(3) == source.asked.count(8) == 1
    assert result[TRAVEL] == pytest.approx([np.nan, 1.5, 4, np.nan, 0.75, 2], nan_ok=True)
    assert result["Sheet.force / Box001.mass"] == pytest.approx(2 * result[TRAVEL], nan_ok=True)
    assert result.runs[0].failure == "The sketch cannot be solved."


def test_a_python_law_runs_in_this_process():
    model = SLED.replace(forces=[SLED.forces[0].replace(magnitude=lambda t: 6 * t)])
    assert mbd.sweep(model, "Box001.mass=1,2", TRAVEL)[TRAVEL] == pytest.approx([1, 0.5])


def test_an_interrupted_sweep_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr(batch_runner, "PAUSE", 0)
    journal, source = tmp_path / "journal", Pushed()

    def sweep(model=source, count=4, **more):
        return mbd.sweep(model, f"Sheet.force=4:16:{count}", TRAVEL, workers=0, journal=journal, **more)

    with pytest.raises(mbd.Cancelled) as cancelled:
        sweep(progress=lambda share, text: share >= 0.75)
    assert cancelled.value.result[TRAVEL] == pytest.approx([1, 2, 3])
    assert not cancelled.value.result.complete
    journal.write_bytes(journal.read_bytes()[:-9])  # as when the power fails
    source.asked.clear()
    assert sweep()[TRAVEL] == pytest.approx([1, 2, 3, 4])
    assert source.asked == [12, 16]
    assert sweep().resumed == 4

    other = sweep(count=2)
    assert (other.resumed, "started afresh" in other.warnings[0]) == (0, True)
    source.model = lambda values: Pushed().model(values).replace(end_time=2)
    assert sweep(count=2)[TRAVEL] == pytest.approx([4, 16])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("my notes", "not the journal"),
        ('{"format": "freecad_mbd sweep journal", "version": 3}', "newer version"),
    ],
)
def test_another_file_is_not_taken_for_a_journal(tmp_path, text, words):
    (tmp_path / "file").write_text(text)
    with pytest.raises(mbd.InputError, match=words):
        mbd.sweep(SLED, GRID, TRAVEL, journal=tmp_path / "file")
    assert (tmp_path / "file").read_text() == text
