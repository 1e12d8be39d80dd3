"""Past each limit the command refuses, in a process whose memory and time are capped."""

import json
import math
import os
import signal
import subprocess
import sys

import pytest
from mechanisms import DOWN, ORIGIN, Y, bar, block, falling_rod, pin

import freecad_mbd as mbd
from freecad_mbd.engine import stall_detection

resource = pytest.importorskip("resource")

INTERPRETED = os.environ | {"FREECAD_MBD_INTERPRET": "1", "OPENBLAS_NUM_THREADS": "1"}
SEVERAL = """
import contextlib, io, json, sys
from freecad_mbd.cli import main
for words in json.loads(sys.argv[1]):
    with contextlib.redirect_stderr(io.StringIO()) as errors:
        print(json.dumps([main(words), errors.getvalue()]))
"""


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def ring(count):
    points = [(math.cos(i * math.tau / count), math.sin(i * math.tau / count)) for i in range(count)]
    names = ["ground", *(f"link{i}" for i in range(1, count))]
    return mbd.Model(
        bodies=[bar(names[i], points[i], points[(i + 1) % count], 1) for i in range(1, count)],
        joints=[pin(f"pin{i}", names[i - 1], names[i], points[i]) for i in range(count)],
    )


def test_each_limit_is_named(tmp_path):
    mbd.save(falling_rod(), tmp_path / "rod.json")
    mbd.save(ring(800), tmp_path / "ring.json")
    floor = {"point": Y, "plane_point": ORIGIN, "plane_normal": Y, "friction": mbd.Friction(static=1)}
    boxes = [mbd.BoxPlane(body="box", size=(1, 1, 1), **floor)] * 251
    mbd.save(mbd.Model(bodies=[block("box", 1)], contacts=boxes), tmp_path / "boxes.json")
    (tmp_path / "crowd.json").write_text(json.dumps({"schema": 1, "joints": [], "bodies": [{}] * 1_000_000}))
    (tmp_path / "deep.json").write_text("[" * 1_000_000)
    with open(tmp_path / "huge.json", "wb") as file:
        file.truncate(3 << 30)
    cases = [
        (["dof", "crowd.json"], "bodies has 1,000,000 entries, and the limit is 5,000"),
        (["dof", "huge.json"], "larger than the limit of 100 MB"),
        (["dof", "deep.json"], "not valid JSON"),
        (["dof", "ring.json"], "more than the limit of 768 freedoms"),
        (["run", "boxes.json"], "6,024 directions, and the limit is 6,000"),
        (["run", "rod.json", "--step", "1e-12"], "1e+13 samples, which do not fit"),
        (["run", "rod.json", "--step", "2.5e-6"], "4,000,001 samples do not fit"),
        (["run", "rod.json", "--drive", "pin=" + "t+" * 6000 + "t"], "10000 characters"),
        (["run", "rod.json", "--drive", "pin=" + "(" * 41 + "t" + ")" * 41], "nested more than 40 deep"),
        (["run", "rod.json", "--drive", "pin=sin(1e9 * t)"], "swings too often"),
    ]
    command = [sys.executable, "-c", SEVERAL, json.dumps([words for words, _ in cases])]
    done = subprocess.run(
        command, cwd=tmp_path, env=INTERPRETED, preexec_fn=cap, capture_output=True, text=True
    )
    for line, (words, text) in zip(done.stdout.splitlines(), cases, strict=True):
        status, errors = json.loads(line)
        assert status == 2 and text in errors, (words[:2], errors)


def test_a_run_ends_at_the_limit_of_events(monkeypatch):
    monkeypatch.setattr(stall_detection, "MOST_EVENTS", 4)
    floor = mbd.PointPlane("floor", body="ball", point=Y, plane_point=ORIGIN, plane_normal=Y, restitution=1)
    model = mbd.Model(bodies=[block("ball", 1, Y)], contacts=[floor], gravity=DOWN)
    with pytest.raises(mbd.SolveError, match=r"limit of 4 events .* 'floor'") as failure:
        mbd.simulate(model, end=100, step=0.1)
    assert len(failure.value.result.time) > 10


def test_ctrl_c_ends_a_command_that_is_busy_in_compiled_code():
    script = """
import ctypes, freecad_mbd.__main__ as program
def main():
    print(flush=True)
    while True:
        ctypes.CDLL(None).pthread_mutex_lock(lock)  # the second call never returns, nor heeds a signal
lock = ctypes.create_string_buffer(128)
program.main = main
program.run_program()
"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        process.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.2)
        process.send_signal(signal.SIGINT)
        try:
            assert process.wait(30) == 130
        finally:
            process.kill()
