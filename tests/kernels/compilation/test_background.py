"""Real processes that start from a cold cache. Most meet a numba that takes for ever, fails or is killed."""

import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from mechanisms import falling_rod

import freecad_mbd as mbd
from freecad_mbd.kernels.compilation.builds import FULL, SMOOTH
from freecad_mbd.kernels.compilation.cache import writable_cache
from freecad_mbd.parallel.worker import SOLVED, Worker

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals")

ROOT = Path(__file__).parents[3]
PROBLEMS = ROOT / "benchmarks" / "problems"
RUN = "-m", "freecad_mbd", "run", "rod.json"
ENDLESS = "import time; time.sleep(600)"
KILLED = "os.kill(os.getpid(), 9)"
BROKEN = "raise ImportError('built for another numpy')"


class ColdMachine:
    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        self.variables = {
            "FREECAD_MBD_CACHE": str(self.cache),
            "FREECAD_MBD_INTERPRET": "0",
            "PYTHONPATH": os.pathsep.join([str(folder), str(ROOT)]),
            "TMPDIR": str(folder),
        }
        mbd.save(falling_rod().replace(end_time=0.05, step=0.05), folder / "rod.json")

    def install_numba(self, behaviour):
        note = f"import os; print(os.getpid(), file=open({str(self.folder / 'imports')!r}, 'a'), flush=True)"
        (self.folder / "numba.py").write_text(f"{note}\n{behaviour}")

    def importers(self):
        """The processes that have imported that numba."""
        imports = self.folder / "imports"
        return list(map(int, imports.read_text().split())) if imports.exists() else []

    def supervisors(self):
        return [int(text) for lock in self.folder.glob("*/kernels/*/lock") if (text := lock.read_text())]

    def run(self, *words, program=sys.executable, status=0):
        """It returns only when every process has let go of the pipes."""
        done = subprocess.run(
            [program, *words],
            cwd=self.folder,
            env=os.environ | self.variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=400,
        )
        assert done.returncode == status, done.stderr
        return done

    def script(self, text, **how):
        start = f"import sys; sys.path[:0] = {[str(self.folder), str(ROOT)]}\nimport freecad_mbd as mbd\n"
        ending = "\nopen('finished', 'w').close()"  # FreeCADCmd's exit status does not tell
        (self.folder / "script.py").write_text(f"{start}rod = mbd.load('rod.json')\n{text}{ending}")
        done = self.run("script.py", **how)
        assert (self.folder / "finished").exists(), done.stdout + done.stderr
        return done

    def copy_full_build(self):
        pytest.importorskip("numba")
        if not mbd.compile_solver():
            pytest.skip("needs the compiled kernels")
        warm = writable_cache().folder
        return shutil.copytree(warm / FULL, self.cache / "kernels" / warm.name / FULL)


@pytest.fixture
def machine(tmp_path):
    machine = ColdMachine(tmp_path)
    yield machine
    for supervisor in filter(is_alive, machine.supervisors()):
        with suppress(ProcessLookupError):
            os.kill(supervisor, signal.SIGKILL)


def is_alive(process):
    """A container may have nobody to reap an orphan, which then stays as a zombie."""
    try:
        os.kill(process, 0)
        return sys.platform != "linux" or ") Z" not in Path(f"/proc/{process}/stat").read_text()
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def test_commands_answer_at_once_and_leave_one_compile_which_a_kill_does_not_block(machine):
    machine.install_numba(ENDLESS)
    with ThreadPoolExecutor() as threads:
        for done in threads.map(lambda _: machine.run(*RUN), range(2)):
            assert "Compiling" in done.stderr and "numba" not in done.stdout
    wait_until(machine.importers)
    (supervisor,), (compiling,) = machine.supervisors(), machine.importers()
    if sys.platform == "linux":
        assert {os.readlink(f"/proc/{process}/cwd") for process in (supervisor, compiling)} == {"/"}
    os.kill(supervisor, signal.SIGKILL)
    wait_until(lambda: not is_alive(compiling))
    assert "numba" not in machine.run(*RUN).stdout
    wait_until(lambda: len(machine.importers()) == 2)


@pytest.mark.parametrize("program", [sys.executable, "freecadcmd"], ids=["python", "freecadcmd"])
def test_a_script_waits_from_its_second_run_on_and_its_sweeps_never_do(machine, program):
    machine.install_numba(ENDLESS)
    script = """
def cancel_a_wait(share, text):
    return text.startswith("Compiling")

assert mbd.simulate(rod, progress=cancel_a_wait).success
for workers in (0, 1):
    swept = mbd.sweep(rod, "gravity.z=0,-1", "final(t)", workers=workers, progress=cancel_a_wait)
    assert list(swept["final(t)"]) == [0.05, 0.05]
try:
    mbd.simulate(rod, progress=cancel_a_wait)
    raise AssertionError("it did not wait")
except mbd.Cancelled:
    pass
"""
    machine.script(script, program=shutil.which(program) or shutil.which("FreeCADCmd"))
    wait_until(machine.importers)
    assert len(machine.importers()) == 1


def test_the_worker_of_the_workbench_never_waits(machine, monkeypatch):
    machine.install_numba(ENDLESS)
    monkeypatch.syspath_prepend(machine.folder)
    worker = Worker(variables=machine.variables)
    try:
        worker.prepare()
        for _ in range(2):
            worker.start(mbd.load(machine.folder / "rod.json"))
            wait_until(lambda: worker.poll().outcome)
            assert worker.job.outcome == SOLVED
    finally:
        worker.close()
    wait_until(machine.importers)


def test_a_numba_that_is_killed_after_the_command_has_ended_is_remembered(machine):
    machine.install_numba(
        f"import time\nwhile not os.path.exists('{machine.folder}/go'): time.sleep(0.02)\n{KILLED}"
    )
    machine.run(*RUN)
    (machine.folder / "go").touch()
    wait_until(lambda: list(machine.cache.glob("numba-crashed-*")))
    printed = machine.run(*RUN).stdout
    assert "ended the process" in printed and str(next(machine.cache.glob("numba-crashed-*"))) in printed
    assert len(machine.importers()) == 2  # one death might have been chance


@pytest.mark.parametrize("numba, words", [(KILLED, "ended the process"), (BROKEN, "built for another numpy")])
def test_a_numba_that_fails_ends_a_wait_and_is_named(machine, numba, words):
    machine.install_numba(numba)
    machine.script(f"mbd.simulate(rod); assert {words!r} in ' '.join(mbd.simulate(rod).warnings)")
    assert "numba does not work" in machine.run(*RUN).stdout
    assert words in machine.run("-m", "freecad_mbd", "compile", status=1).stderr


def test_a_cache_that_cannot_be_written_gives_way_to_a_private_temporary_one(machine):
    machine.install_numba(ENDLESS)
    machine.cache.touch()
    assert f"'{machine.cache}' cannot be written" in machine.run(*RUN).stdout
    wait_until(machine.importers)
    assert next(machine.folder.glob("freecad_mbd-cache-*")).stat().st_mode & 0o777 == 0o700


def test_a_damaged_build_is_compiled_again_in_the_background(machine):
    build = machine.copy_full_build()
    assert "Compiling" not in machine.run(*RUN).stderr
    (file,) = build.rglob("*.nbc")
    file.write_bytes(file.read_bytes()[:1000])
    done = machine.run(*RUN)
    assert "Compiling" in done.stderr and "numba" not in done.stdout
    wait_until(machine.supervisors)


@pytest.mark.slow
def test_the_smooth_build_comes_first_serves_smooth_models_only_and_gives_the_same_bits(machine):
    (machine.copy_full_build() / "has-run").unlink()  # which spares the background its second compile
    script = f"""
import numpy as np
from pathlib import Path
from freecad_mbd.engine.system import System
from freecad_mbd.kernels.compilation.compiler import compiler

models = [mbd.load(path) for path in sorted(Path({str(PROBLEMS)!r}).glob("*.json"))]
models = [model.replace(end_time=0.5, step=0.05) for model in models if not System(model, False).w.site_count]
assert len(models) >= 4

def answers():
    results = [mbd.simulate(model, tolerance=tolerance) for model in models for tolerance in (1e-4, 1e-9)]
    return [np.array([result[name] for name in result.channels]).tobytes() for result in results]

mbd.simulate(models[0], end=0.01)
first = answers()
assert list(compiler().entries) == [{SMOOTH!r}]
compiler().entries[{SMOOTH!r}] = lambda *_: sys.exit("friction has met the smooth build")
rest = mbd.simulate(mbd.load("falling.json"), tolerance=1e-9, step=1)["guide.position"][-1]
assert abs(rest + 0.60833927) < 1e-6
assert answers() == first
"""
    mbd.save(falling_rod(), machine.folder / "falling.json")
    machine.script(script)
    (supervisor,) = machine.supervisors()
    wait_until(lambda: not is_alive(supervisor))
    assert machine.run("-m", "freecad_mbd", "compile").stdout == "The solver is compiled.\n"
