"""Sweeps of the slider-crank from the command line, in wall time, since they use several cores."""

import csv
import math
import tempfile
import time
from pathlib import Path

import numpy as np

import freecad_mbd as mbd
from freecad_mbd.parallel.pool import core_count

from .rows import Row, Unmeasured, duration, python

TORQUE_PER_KG = 12.453 / 2  # N m: the peak, from the closed form of the piston's acceleration


def slider_crank():
    """A crank of 50 mm at 600 rpm, and a rod of 200 mm, through one turn."""

    def pin(name, bodies, x, **more):
        return mbd.Revolute(name, bodies=bodies, point=(x, 0, 0), axis=(0, 0, 1), **more)

    return mbd.Model(
        bodies=[
            mbd.Body("web", mass=0),
            mbd.Body("rod", mass=0),
            mbd.Body("piston", mass=2, com=(0.25, 0, 0)),
        ],
        joints=[
            pin("crank", ("ground", "web"), 0, drive=mbd.Drive(velocity=20 * math.pi)),
            pin("elbow", ("web", "rod"), 0.05),
            pin("wrist", ("rod", "piston"), 0.25),
            mbd.Prismatic("bore", bodies=("ground", "piston"), point=(0.25, 0, 0), axis=(1, 0, 0)),
        ],
        end_time=0.1,
    )


def sweep_seconds(count, workers):
    """With the start of the program and of its workers. Every row is checked."""
    if core_count() < workers:
        raise Unmeasured(f"This needs {workers} cores.")
    with tempfile.TemporaryDirectory() as folder:
        model, table = Path(folder, "model.json"), Path(folder, "table.csv")
        mbd.save(slider_crank(), model)
        study = "--vary", f"piston.mass=1:3:{count}", "--measure", "max(abs(crank.effort))", "--out", table
        start = time.perf_counter()
        python("-m", "freecad_mbd", "sweep", model, *study, "--workers", workers, PYTHONDONTWRITEBYTECODE="")
        seconds = time.perf_counter() - start
        rows = [row[:2] for row in csv.reader(table.read_text("utf-8").splitlines()[1:])]
    mass, torque = np.array(rows, dtype=float).T
    if len(mass) != count or not np.allclose(torque, TORQUE_PER_KG * mass, rtol=1e-4):
        raise Unmeasured("The peak torques are wrong.")
    return seconds


def thousand_runs():
    seconds = sweep_seconds(1000, 2)
    yield Row("Sweep of 1,000 slider-crank runs, two cores", "under 15 s", duration(seconds), seconds < 15)


def two_cores():
    one, two = (sweep_seconds(3000, workers) for workers in (1, 2))
    measured = f"{one / two:.2f}x ({duration(two)} against {duration(one)})"
    yield Row("Sweep of 3,000 runs, two cores against one", "at least 1.7x", measured, one / two >= 1.7)


MEASUREMENTS = thousand_runs, two_cores
