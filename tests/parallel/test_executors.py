"""Real processes, and a real Dask cluster on loopback."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from sweeps.subjects import SLED, TRAVEL

import freecad_mbd as mbd
from freecad_mbd.parallel.pool import SPARES, Crash, WorkerPool

ROOT = Path(__file__).parents[2]
STUDY = SLED, {"Box001.mass": mbd.Span(-0.1, 3, 12)}, [TRAVEL, "rms(guide.velocity)"]
PENDULUM = mbd.load(ROOT / "benchmarks/problems/simple_pendulum.json").replace(step=1e7)
ENDLESS = PENDULUM, "end_time=1e9,1e9", "final(t)"


@pytest.fixture(scope="module", autouse=True)
def interpreted():
    """Such workers start in half the time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FREECAD_MBD_INTERPRET", "1")
        yield
    SPARES.close()


@pytest.fixture(scope="module")
def table():
    return mbd.sweep(*STUDY, workers=0).to_json()


@pytest.mark.slow
def test_processes_give_the_same_table_and_the_same_optimum(table):
    shares = []
    assert mbd.sweep(*STUDY, workers=2, progress=lambda share, text: shares.append(share)).to_json() == table
    assert shares == sorted(shares)
    assert shares[-1] == 1
    search = SLED, "Box001.mass=1:3", f"({TRAVEL} - 2)^2"
    here, there = (mbd.optimise(*search, most_runs=8, workers=count).to_json() for count in (0, 2))
    assert here == there


@pytest.mark.slow
def test_a_killed_process_costs_no_row(table):
    mbd.sweep(*STUDY, workers=1)
    os.kill(SPARES._workers[-1][1].pid, 9)
    assert mbd.sweep(*STUDY, workers=1).to_json() == table


@pytest.mark.slow
def test_a_call_that_always_crashes_is_told_and_the_pool_goes_on():
    with WorkerPool(1) as pool:
        crash, next_one = pool.submit(os._exit, 7), pool.submit(os.path.basename, "a/b")
    assert next_one.result() == "b"
    with pytest.raises(Crash, match=r"stopped unexpectedly \(exit status 7\)"):
        crash.result()


@pytest.mark.slow
def test_a_cancel_ends_the_runs_that_are_under_way():
    mbd.sweep(*STUDY, workers=1)
    process, calls = SPARES._workers[-1][1].pid, iter(range(99))
    with pytest.raises(mbd.Cancelled):
        mbd.sweep(*ENDLESS, workers=1, progress=lambda *_: next(calls) == 3)
    if os.name == "posix":
        with pytest.raises(ProcessLookupError):
            os.kill(process, 0)


@pytest.mark.slow
def test_workers_that_cannot_start_end_the_sweep(tmp_path, monkeypatch):
    (tmp_path / "numpy.py").write_text("raise ImportError('numpy is damaged')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(mbd.SolveError, match=r"does not start.*numpy is damaged"):
        mbd.sweep(*STUDY, workers=1)


def test_an_unguarded_script_in_freecad_runs_once(tmp_path):
    program = shutil.which("freecadcmd") or shutil.which("FreeCADCmd")
    mbd.save(SLED, tmp_path / "sled.json")
    (tmp_path / "script.py").write_text(
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "import freecad_mbd as mbd\n"
        f"result = mbd.sweep(mbd.load('sled.json'), 'Box001.mass=1,3', {TRAVEL!r}, workers=1)\n"
        f"with open('answer', 'a') as file: print(result[{TRAVEL!r}].tolist(), file=file)\n"
    )
    subprocess.run(
        [program or sys.executable, "script.py"], cwd=tmp_path, timeout=300, stdin=subprocess.DEVNULL
    )
    assert json.loads((tmp_path / "answer").read_text()) == pytest.approx([3, 1])


def test_a_cluster_gives_the_same_table_when_it_loses_a_worker_midway(tmp_path):
    """Its workers are threads, which start sooner. benchmarks/cluster.py kills one that is a process."""
    distributed = pytest.importorskip("distributed")
    study = SLED, {"Box001.mass": mbd.Span(-0.1, 3, 20)}, STUDY[2]
    settings = {
        "host": "127.0.0.1",
        "protocol": "tcp://",
        "scheduler_port": 0,
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        "local_directory": tmp_path,
    }
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, processes=False, **settings) as cluster:
        address, victims = cluster.scheduler_address, [cluster.workers[0]]

        def close_one(share, text):
            if victims and 0 < share < 1:
                cluster.sync(victims.pop().close, executor_wait=False)

        result = mbd.sweep(*study, scheduler=address, progress=close_one)
        assert not victims
        assert result.to_json() == mbd.sweep(*study, workers=0).to_json()


def test_dask_is_optional(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(mbd.InputError, match="Install the package 'distributed'"):
        mbd.sweep(*STUDY, scheduler="inproc://unused")
