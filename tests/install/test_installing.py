"""The product as a user gets it: installed outside the checkout, and solving the falling rod."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
import venv
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from gui.gui_launcher import call_in_gui, freecad_program

import freecad_mbd

ROOT = Path(__file__).parents[2]

# From the rod's own equations of motion, integrated from event to event at a tolerance of 1e-13.
EVENT_TIMES = [
    *(2.05737678, 2.57656342, 3.02685297, 3.89060461, 4.63559143),
    *(5.16027157, 5.66671416, 6.07064335, 6.11471073, 6.55514800),
]
FINAL_POSITION = -0.60833927  # m

MAIN_JOB = """
import json, freecad_mbd as mbd
result = mbd.simulate(mbd.load("rod.FCStd"))
print(json.dumps([mbd.__file__, [event.time for event in result.events], result["Guide.position"][-1]]))
"""


def run(*command, folder, check=True):
    """Run a program that cannot see the checkout. It interprets, or each copy would compile again."""
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    variables |= {"FREECAD_USER_HOME": str(folder), "FREECAD_MBD_INTERPRET": "1"}
    done = subprocess.run(
        command,
        cwd=folder,
        env=variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The work tree as it stands, committed to a repository of its own."""
    folder = tmp_path_factory.mktemp("published") / "freecad_mbd"
    unpublished = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist", "out")
    shutil.copytree(ROOT, folder, ignore=unpublished)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "--initial-branch=main"], ["add", "."], [*author, "commit", "--message=All"]):
        run("git", *arguments, folder=folder)
    return folder


def assert_main_job(report, installed_in):
    package, times, position = json.loads(report.splitlines()[-1])
    assert Path(package).resolve().is_relative_to(installed_in.resolve())
    assert times == pytest.approx(EVENT_TIMES, abs=1e-6, rel=0)
    assert position == pytest.approx(FINAL_POSITION, abs=1e-6, rel=0)


def assert_pip_installs(requirement, folder):
    environment = folder / "venv"
    venv.create(environment, system_site_packages=True, symlinks=os.name == "posix")
    programs = environment / ("bin" if os.name == "posix" else "Scripts")
    options = ["--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir"]
    run(programs / "python", "-m", "pip", "install", *options, requirement, folder=folder)
    run(programs / "freecad-mbd", "example", "falling-rod", "--out", "rod.FCStd", folder=folder)
    assert_main_job(run(programs / "python", "-c", MAIN_JOB, folder=folder).stdout, environment)


def test_a_wheel(repository, tmp_path):
    source = shutil.copytree(repository, tmp_path / "source")  # building leaves files behind
    run(
        sys.executable,
        "-m",
        "build",
        "--wheel",
        "--no-isolation",
        "--outdir",
        tmp_path,
        source,
        folder=tmp_path,
    )
    (wheel,) = tmp_path.glob("*.whl")
    files = {path.relative_to(repository).as_posix() for path in repository.glob("freecad_mbd/**/*.*")}
    files |= {f"freecad_mbd/icons/{path.name}" for path in repository.glob("icons/*")}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info" not in name} == files
    assert_pip_installs(wheel, tmp_path)


def test_pip_from_a_git_url(repository, tmp_path):
    assert_pip_installs(f"git+{repository.as_uri()}", tmp_path)


def test_the_addon_manager(repository, tmp_path):
    # With a list of allowed packages of its own, the installer does not go online for one.
    install = f"""
import FreeCAD
from Addon import Addon
from addonmanager_installer import AddonInstaller, InstallationMethod
FreeCAD.ParamGet("User parameter:BaseApp/Preferences/Addons").SetString("force_git_in_repos", "freecad_mbd")
addon = Addon("freecad_mbd", {repository.as_uri()!r}, branch="main")
assert AddonInstaller(addon, allow_list=[]).run(InstallationMethod.GIT)
"""
    run(freecad_program("freecadcmd"), "-c", install, folder=tmp_path)
    variables = {"FREECAD_MBD_INTERPRET": "1"}
    status, printed = call_in_gui(tmp_path, "gui_main_job.solve_falling_rod", addon=None, variables=variables)
    assert status == 0, printed
    assert_main_job(printed, tmp_path / "Mod" / "freecad_mbd")


def test_the_addon_and_the_package_agree():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    addon = ElementTree.parse(ROOT / "package.xml").getroot()
    assert addon.findtext("{*}version") == project["version"] == freecad_mbd.__version__
    assert addon.findtext("{*}license") == project["license"]
    assert (ROOT / addon.findtext("{*}icon")).is_file()
    # The workbench installs numba itself: the Addon Manager would bring a numpy that hides FreeCAD's own.
    needed = addon.iterfind(".//{*}depend[@type='python']")
    required = {name.partition(">")[0] for name in project["dependencies"]}
    assert {depend.text for depend in needed} == required - {"numba"}


@pytest.mark.parametrize(
    ("arguments", "status", "stream", "text"),
    [
        (["run", "fall.json", "--end", "0.2", "--out", "fall.csv"], 0, "stdout", "fall.csv"),
        (["run", "fall.json", "--end", "1", "--out", "fall.csv"], 1, "stderr", "gust"),
        (["run", "absent.FCStd"], 2, "stderr", "absent.FCStd"),
        (["run", "--no-such-option"], 2, "stderr", "usage"),
    ],
)
def test_status_and_output_under_freecadcmd(arguments, status, stream, text, tmp_path):
    """FreeCAD drops what is not flushed when a script exits."""
    gust = {
        "type": "force",
        "name": "gust",
        "body": "stone",
        "vector": [1, 0, 0],
        "magnitude": "sqrt(0.5 - t)",
    }
    stone = {"name": "stone", "mass": 1, "inertia": [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}
    model = {"schema": 1, "bodies": [stone], "joints": [], "forces": [gust | {"point": [0, 0, 0]}]}
    (tmp_path / "fall.json").write_text(json.dumps(model))
    script = f"import sys; from freecad_mbd.cli import main; sys.exit(main({arguments!r}))"
    done = run(freecad_program("freecadcmd"), "-M", ROOT, "-c", script, folder=tmp_path, check=False)
    assert done.returncode == status, done.stdout + done.stderr
    assert text in getattr(done, stream)
    assert "Traceback" not in done.stdout + done.stderr
    assert (tmp_path / "fall.csv").exists() == (status < 2)
