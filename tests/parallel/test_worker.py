"""The worker process, without FreeCAD."""

import math
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import freecad_mbd as mbd
from freecad_mbd.errors import InputError
from freecad_mbd.parallel.worker import CANCELLED, CRASHED, FAILED, SOLVED, Worker

ROOT = Path(__file__).parents[2]
STONE = mbd.Model(
    bodies=[mbd.Body("stone", mass=1, inertia=[[1, 0, 0], [0, 1, 0], [0, 0, 1]])],
    gravity=(0, 0, -9.81),
    step=0.5,
)
PENDULUM = mbd.load(ROOT / "benchmarks/problems/simple_pendulum.json")
ENDLESS = PENDULUM.replace(end_time=1e9, step=1e7)


@pytest.fixture
def worker(monkeypatch):
    monkeypatch.setenv("FREECAD_MBD_INTERPRET", "1")
    worker = Worker()
    yield worker
    worker.close()


def wait_until(condition, patience=300):
    deadline = time.monotonic() + patience
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def finished(worker):
    wait_until(lambda: worker.poll().outcome)
    return worker.job


def assert_solves_a_fall(worker):
    worker.start(STONE)
    job = finished(worker)
    assert (job.outcome, job.mobility["dof"]) == (SOLVED, 6)
    assert math.isclose(mbd.Result.load(job.result_file)["stone.z"][-1], -9.81 / 2)


def test_one_process_serves_jobs_that_succeed_and_fail(worker):
    assert_solves_a_fall(worker)
    process = worker.pid
    worker.start(STONE.replace(faults=["The hinge is bent."]))
    assert finished(worker).outcome == FAILED
    assert "The hinge is bent." in worker.job.message
    assert not worker.job.result_file
    assert_solves_a_fall(worker)
    assert worker.pid == process


def test_a_job_waits_for_the_process_that_is_being_prepared(worker):
    worker.prepare()
    process = worker.pid
    assert_solves_a_fall(worker)
    assert worker.pid == process
    worker.is_outdated = True
    assert_solves_a_fall(worker)
    assert worker.pid != process


def test_a_new_job_replaces_one_that_is_running(worker):
    worker.start(ENDLESS)
    assert_solves_a_fall(worker)


def test_a_cancel_does_not_spill_into_the_next_job(worker):
    worker.start(ENDLESS)
    wait_until(lambda: worker.poll().fraction > 0)
    worker.cancel()
    assert finished(worker).outcome == CANCELLED
    assert_solves_a_fall(worker)


@pytest.mark.skipif(os.name != "posix", reason="needs SIGSTOP")
def test_a_process_that_cannot_answer_is_ended(worker):
    worker.start(ENDLESS)
    process = worker.pid
    os.kill(process, signal.SIGSTOP)
    worker.cancel()
    assert finished(worker).outcome == CANCELLED
    with pytest.raises(ProcessLookupError):
        os.kill(process, 0)


def test_a_crash_is_reported_with_what_the_process_last_said(worker, tmp_path, monkeypatch):
    (tmp_path / "numpy.py").write_text("print('noise'); raise ImportError('numpy is damaged')")
    with monkeypatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        worker.start(STONE)
    assert finished(worker).outcome == CRASHED
    assert "numpy is damaged" in worker.job.message
    assert_solves_a_fall(worker)


def test_a_missing_python_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot start the solver with the Python .*absent"):
        Worker(str(tmp_path / "absent")).start(STONE)


def test_it_ends_and_tidies_up_when_its_parent_dies(tmp_path):
    parent = """
import os, time
import freecad_mbd as mbd
from freecad_mbd.parallel.worker import Worker
worker = Worker()
worker.start(mbd.load("benchmarks/problems/simple_pendulum.json").replace(end_time=1e9, step=1e7))
while not (worker.poll().fraction or worker.job.outcome):
    time.sleep(0.02)
os._exit(len(os.listdir(os.environ["TMPDIR"])) + 10 * bool(worker.job.outcome))
"""
    variables = os.environ | {"TMPDIR": str(tmp_path), "FREECAD_MBD_INTERPRET": "1"}
    folders = subprocess.run([sys.executable, "-c", parent], cwd=ROOT, env=variables, timeout=300).returncode
    assert folders == 1
    wait_until(lambda: not any(tmp_path.iterdir()))
