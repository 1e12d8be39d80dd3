"""Sweeps, optimisations and syntheses as objects of a study."""

import math

import FreeCAD as App
import numpy as np
import Part
import pytest
from document.experiments.linkages import (
    FOUR_BAR,
    WIDTH,
    elbow,
    four_bar,
    pendulum,
    sketch_through,
    state,
    tracer,
)

import freecad_mbd as mbd
from freecad_mbd.cli import main
from freecad_mbd.document import experiments as saved
from freecad_mbd.document.experiments.background import BackgroundRun
from freecad_mbd.document.experiments.sketched_path import path_points, path_sources
from freecad_mbd.document.experiments.stored_outcomes import is_interrupted
from freecad_mbd.document.study import add, set_study
from freecad_mbd.parallel.worker import Worker

RELEASE = "initial(Hinge.acceleration)"


def release(length):
    """The angular acceleration of a level plate that is hinged at a corner."""
    return -9.81 * (length / 2) / ((length**2 + (WIDTH / 1000) ** 2) / 3)


def test_a_sweep_of_a_dimension_matches_the_closed_form(reopen):
    study = four_bar()
    set_study(study, end_time=0.25, step=0.125)
    sweep = saved.add_sweep(study, {"Sizes.coupler": [0.02, 0.09, 0.13]}, "final(Tip.x)", label="Reach")
    assert saved.stored_outcome(sweep) is None and not saved.outcome_is_current(sweep)
    before = state(study.Document)[0]
    outcome = saved.run_experiment(sweep, workers=0)
    assert {name for name, now in state(study.Document)[0].items() if now != before[name]} == {sweep.Name}
    expected = [tracer(100, 40, coupler, 80, math.pi).real / 1000 for coupler in (90, 130)]
    assert outcome["final(Tip.x)"][1:] == pytest.approx(expected, abs=1e-9)
    assert "cannot be assembled" in outcome.runs[0].failure

    document = reopen(study.Document)
    (sweep,) = saved.experiments(document.Study)
    assert saved.outcome_is_current(sweep)
    assert saved.stored_outcome(sweep).table() == outcome.table()
    document.UndoMode = 1
    saved.apply_outcome(sweep, 1)
    assert document.Coupler.Length.Value == pytest.approx(90) and document.UndoNames == ["Apply Reach"]
    assert saved.outcome_is_current(sweep)  # every run sets that length itself
    for run, reason in {0: "cannot be assembled", 3: "has no run 3", None: "which run"}.items():
        with pytest.raises(mbd.InputError, match=reason):
            saved.apply_outcome(sweep, run)

    saved.change_experiment(sweep, measures="max(Tip.y)")
    assert not saved.outcome_is_current(sweep)
    saved.change_experiment(sweep, measures="final(Tip.x)")
    assert saved.outcome_is_current(sweep)
    saved.apply_values(document.Study, {"Sizes.crank": 0.041})
    assert not saved.outcome_is_current(sweep)
    saved.clear_outcome(sweep)
    assert saved.stored_outcome(sweep) is None


@pytest.mark.slow
def test_a_cancelled_sweep_resumes_after_saving(reopen):
    study = pendulum()
    study.Document.Assembly.Placement.Base.z = 1 / 3  # which saving rounds
    sweep = saved.add_sweep(study, "Variables.Arm=100 mm:400 mm:16", RELEASE)
    with pytest.raises(mbd.Cancelled):
        saved.run_experiment(sweep, workers=0, progress=lambda share, text: share > 0)
    assert is_interrupted(sweep) and study.Document.Bar.Length.Value == 200
    done = len(saved.stored_outcome(sweep).runs)
    sweep = reopen(study.Document).Sweep
    outcome = saved.run_experiment(sweep, workers=0)
    assert 0 < done == outcome.resumed < 16 and not is_interrupted(sweep)
    assert outcome[RELEASE] == pytest.approx(release(np.linspace(0.1, 0.4, 16)), rel=1e-9)


@pytest.mark.slow
def test_an_optimum_is_applied():
    study = pendulum()
    add(study, mbd.Torque("Lift", body="Bar", vector=(0, 0, 0.2)))
    optimisation = saved.add_optimisation(study, {"Variables.Arm": (0.1, 0.5)}, f"{RELEASE}^2")
    saved.run_experiment(optimisation, workers=0)
    saved.apply_outcome(optimisation)
    balanced = math.sqrt(2 * 0.2 / (7850 * 0.01 * 0.005 * 9.81))
    assert study.Document.Bar.Length.Value == pytest.approx(1000 * balanced, rel=1e-4)


@pytest.mark.slow
def test_synthesis_recovers_the_lengths_of_a_four_bar_from_a_sketch():
    study = four_bar(frame=108, crank=35, coupler=112, rocker=88)
    document = study.Document
    sketch = sketch_through(document, [tracer(**FOUR_BAR, angle=k * math.tau / 360) for k in range(360)])
    bounds = {f"Sizes.{name}": (0.6 * size / 1000, 1.4 * size / 1000) for name, size in FOUR_BAR.items()}
    synthesis = saved.add_synthesis(study, "Tip", sketch, bounds)
    saved.run_experiment(synthesis, workers=0)
    saved.apply_outcome(synthesis)
    lengths = {name: document.Sizes.get(name).Value for name in FOUR_BAR}
    assert lengths == pytest.approx(FOUR_BAR, abs=0.002)
    pin = document.Rocker.Placement.multVec(App.Vector(lengths["rocker"], 0, 0))
    assert complex(pin.x, pin.y) == pytest.approx(elbow(**lengths)[1])

    assert saved.outcome_is_current(synthesis)
    sketch.Placement.Base.x = 1
    assert not saved.outcome_is_current(synthesis)
    document.removeObject(sketch.Name)
    with pytest.raises(mbd.InputError, match="its path was deleted"):
        saved.plan_of(synthesis)


def test_a_study_or_a_file_stands_for_a_model(tmp_path):
    study = pendulum()
    mbd.save(mbd.load(study), tmp_path / "bar.json")
    for source, vary, length in (
        (study, "Variables.Arm=0.3", 0.3),
        (tmp_path / "bar.json", "end_time=0.01", 0.2),
    ):
        assert mbd.sweep(source, vary, RELEASE, workers=0)[RELEASE] == pytest.approx([release(length)])
    with pytest.raises(mbd.InputError, match="no sketch or edge 'Wanted'"):
        mbd.synthesise(study, "Tip", "Wanted")


def test_paths_of_points_and_edges():
    document = pendulum().Document
    holder = document.addObject("App::Part", "Holder")
    holder.Placement.Base.z = 7
    sketch = holder.newObject("Sketcher::SketchObject", "Places")
    for x in (30, 10, 20):
        sketch.addGeometry(Part.Point(App.Vector(x, 5, 0)))
    sketch.recompute()
    points = path_points(path_sources(document, "Places"))
    assert np.array(points) == pytest.approx(np.array([(x, 0.005, 0.007) for x in (0.03, 0.01, 0.02)]))
    for given in ("Bar.Edge9", (document.Bar, "Edge9"), (document.Assembly, ["Bar.Edge9"])):
        assert np.array(path_points(path_sources(document, given)))[:, 0] == pytest.approx(
            np.linspace(0.05, 0.25, 48)
        )
    wrong = {"Bar.Edge99": "no longer there", "Plaecs": "Did you mean 'Places'", 3: "A path is a sketch"}
    for given, reason in (*wrong.items(), (["Bar.Edge9", "Bar.Edge12"], "in 2 pieces")):
        with pytest.raises(mbd.InputError, match=reason):
            path_points(path_sources(document, given))


def test_a_wrong_plan_adds_nothing():
    study = pendulum()
    count = len(study.Document.Objects)
    for arguments, reason in (((study, "Bar.mass", "t"), "Cannot vary"), ((None, "a=1", "t"), "not a study")):
        with pytest.raises(mbd.InputError, match=reason):
            saved.add_sweep(*arguments)
    with pytest.raises(mbd.InputError, match="Did you mean 'samples'"):
        saved.add_sweep(study, "Bar.mass=1,2", RELEASE, sample=3)
    assert len(study.Document.Objects) == count


@pytest.mark.slow
def test_a_background_run_sees_unsaved_changes_in_linked_files(tmp_path):
    study = pendulum()
    document, masters = study.Document, App.newDocument("Masters")
    sheet = masters.addObject("Spreadsheet::Sheet", "Sheet")
    sheet.set("A1", "=200 mm")
    sheet.set("A2", "=1")
    (tmp_path / "parts").mkdir()
    (tmp_path / "work").mkdir()
    masters.recompute()
    masters.saveAs(str(tmp_path / "parts" / "Masters.FCStd"))
    document.saveAs(str(tmp_path / "work" / "Pendulum.FCStd"))
    document.Variables.setExpression("Arm", "Masters#Sheet.A1 * Masters#Sheet.A2")
    sheet.set("A2", "=2")
    document.recompute()
    sweep = saved.add_sweep(study, "Masters#Sheet.A1=0.1,0.15", RELEASE)
    worker = Worker()
    run = BackgroundRun(sweep, worker, workers=0)
    try:
        while not run.poll(0.1):
            pass
        assert (run.state, run.message) == ("solved", "") and run.store()
    finally:
        run.close()
        worker.close()
    assert saved.stored_outcome(sweep)[RELEASE] == pytest.approx([release(0.2), release(0.3)])
    assert saved.outcome_is_current(sweep)


@pytest.mark.slow
def test_the_command_line_runs_a_saved_plan_and_writes_a_copy(tmp_path):
    study = pendulum()
    saved.add_optimisation(study, "Variables.Arm=100 mm:500 mm", f"({RELEASE} - ({release(0.3)}))^2")
    original, copy, table = tmp_path / "a.FCStd", tmp_path / "b.FCStd", tmp_path / "runs.csv"
    study.Document.saveAs(str(original))
    App.closeDocument(study.Document.Name)
    content = original.read_bytes()
    assert main(["optimise", str(original), "--apply", str(copy), "--workers", "0"]) == 0
    varied = ["--vary", "Variables.Reach=0.1:0.2:2", "--measure", RELEASE, "--workers", "0"]
    assert main(["sweep", str(copy), *varied, "--out", str(table)]) == 0
    assert np.loadtxt(table, delimiter=",", skiprows=1)[:, 1] == pytest.approx(release(0.3), rel=1e-4)
    assert original.read_bytes() == content
