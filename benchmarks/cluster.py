"""Sweep the slider-crank on a Dask cluster of this machine, which loses a worker and then its scheduler.

Run it as `./dev run python -m benchmarks.cluster [RUNS]`.
"""

import logging
import os
import signal
import sys
import tempfile
import time
from pathlib import Path

from distributed import Client, LocalCluster

import freecad_mbd as mbd

from .accuracy import PROBLEMS
from .speed.sweeps import slider_crank

ON_LOOPBACK = {
    "host": "127.0.0.1",
    "scheduler_port": 0,
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    "silence_logs": logging.CRITICAL,
}


def midway(action):
    """A progress callback that acts once."""
    waiting = [action]

    def progress(share, text):
        if waiting and 0.3 < share < 1:
            waiting.pop()()

    return progress, waiting


def cancel_frees_the_workers(address):
    pendulum = mbd.load(PROBLEMS / "simple_pendulum.json").replace(step=1e7)
    with Client(address, set_as_default=False) as client:

        def is_busy():
            return any(client.run(lambda dask_worker: dask_worker.state.executing_count).values())

        try:
            mbd.sweep(
                pendulum, "end_time=1e9,1e9", "final(t)", scheduler=address, progress=lambda *_: is_busy()
            )
        except mbd.Cancelled:
            deadline = time.monotonic() + 30
            while is_busy() and time.monotonic() < deadline:
                time.sleep(0.1)
            return not is_busy()
    return False


def checks(count, folder):
    study = slider_crank(), {"piston.mass": mbd.Span(-0.1, 3, count)}, "max(abs(crank.effort))"
    table = mbd.sweep(*study).to_json()
    with LocalCluster(n_workers=2, threads_per_worker=1, local_directory=folder, **ON_LOOPBACK) as cluster:
        address, journal = cluster.scheduler_address, Path(folder, "journal")
        yield "The cluster gives the local table", mbd.sweep(*study, scheduler=address).to_json() == table
        yield "A cancel frees its workers", cancel_frees_the_workers(address)

        progress, waiting = midway(lambda: os.kill(cluster.workers[0].pid, getattr(signal, "SIGKILL", 9)))
        found = mbd.sweep(*study, scheduler=address, progress=progress).to_json()
        yield "The table is the same when a worker is killed", found == table and not waiting

        try:
            mbd.sweep(*study, scheduler=address, journal=journal, progress=midway(cluster.close)[0])
            told = False
        except mbd.SolveError as error:
            told = "was lost" in str(error)
        yield "The loss of the scheduler is told", told
    resumed = mbd.sweep(*study, journal=journal)
    yield "That sweep resumes here, to the same table", resumed.resumed > 0 and resumed.to_json() == table


def main():
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        for claim, holds in checks(int(sys.argv[1]) if sys.argv[1:] else 1000, folder):
            print(f"{claim}: {'yes' if holds else 'NO'}", flush=True)
            failed |= not holds
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
