"""Documents that FreeCAD would open wrongly or hang on, and folders that cannot be written."""

import math
import re
import subprocess
import sys
import zipfile

import pytest
from mechanisms import block, falling_rod

import freecad_mbd as mbd
from freecad_mbd import examples
from freecad_mbd.cli import main
from freecad_mbd.document.session import import_freecad, opened
from freecad_mbd.model import model_file
from freecad_mbd.results import result_file


def test_a_group_that_contains_itself_is_refused_before_freecad_hangs_on_it(tmp_path):
    with (
        zipfile.ZipFile(examples.path("falling-rod")) as good,
        zipfile.ZipFile(tmp_path / "a.FCStd", "w") as bad,
    ):
        for name in good.namelist():
            bad.writestr(name, re.sub(b'<Link value="Joint"/>', b'<Link value="Assembly"/>', good.read(name)))
    with pytest.raises(mbd.InputError, match="contains itself"):
        mbd.load(tmp_path / "a.FCStd")


def test_a_part_with_no_placement_is_named():
    app = import_freecad()
    with opened(examples.path("falling-rod")) as document:
        document.getObjectsByLabel("Rod")[0].Placement.Base = app.Vector(math.nan, 0, 0)
        with pytest.raises(mbd.InputError, match="Placement of 'Rod' has no usable value"):
            mbd.load(document)


def test_the_ground_cannot_be_led_along_a_path():
    with pytest.raises(mbd.InputError, match="Path drive 'lead': the ground cannot move"):
        mbd.PathDrive("lead", body="ground", point=(0, 0, 0), x="t")


@pytest.mark.parametrize("odd", [{"weights": [1, 1e30, 1]}, {"knots": [0, 0, 0, 1e-300, 1, 1]}])
def test_a_spline_that_cannot_be_worked_out_is_refused(odd):
    with pytest.raises(mbd.InputError, match="too small, or too unequal"):
        mbd.Spline(**{"poles": [(0, 0, 0), (1, 0, 0), (1, 1, 0)], "knots": [0, 0, 0, 1, 1, 1]} | odd)


def test_half_a_character_is_refused_before_it_spoils_a_file():
    with pytest.raises(mbd.InputError, match="half of a character"):
        block("\ud800", 1)


def test_a_full_disk_leaves_the_earlier_file(tmp_path, capsys):
    resource = pytest.importorskip("resource")
    mbd.save(falling_rod(), tmp_path / "rod.json")
    (tmp_path / "out.csv").write_text("earlier")
    words = ["run", tmp_path / "rod.json", "--end", "0.1", "--out", tmp_path / "out.csv"]
    mbd.simulate(falling_rod(), end=0.1)  # any compiling is done before files are capped
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, usual[1]))
    try:
        status = main(words)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert status == 2 and "Cannot write" in capsys.readouterr().err
    assert {path.name for path in tmp_path.iterdir()} == {"rod.json", "out.csv"}
    assert (tmp_path / "out.csv").read_text() == "earlier"


def test_an_earlier_model_file_is_migrated_step_by_step(tmp_path, monkeypatch):
    mbd.save(falling_rod(), tmp_path / "rod.json")
    monkeypatch.setattr(model_file, "SCHEMA", 4)
    steps = {1: lambda data: data | {"name": "one"}, 3: lambda data: data | {"name": data["name"] + " three"}}
    monkeypatch.setattr(model_file, "MIGRATIONS", steps)
    assert mbd.load(tmp_path / "rod.json") == falling_rod().replace(name="one three")


def test_an_earlier_result_is_migrated_and_a_later_one_refused(tmp_path, monkeypatch):
    result = mbd.simulate(falling_rod(), end=0.1, step=0.1)
    result.save(tmp_path / "early.npz")
    with monkeypatch.context() as later:
        later.setitem(result_file.MIGRATIONS, result_file.VERSION, lambda saved: saved | {"name": "migrated"})
        later.setattr(result_file, "VERSION", result_file.VERSION + 1)
        assert mbd.Result.load(tmp_path / "early.npz").name == "migrated"
        result.save(tmp_path / "late.npz")
        assert mbd.Result.load(tmp_path / "late.npz").name == result.name
    with pytest.raises(mbd.InputError, match="newer version"):
        mbd.Result.load(tmp_path / "late.npz")


def added(a, b):
    return a + b


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_is_made_again(suffix, tmp_path):
    compiling = pytest.importorskip("freecad_mbd.kernels.compilation.numba_build")
    compiling.compile_cached(added, tmp_path)
    (file,) = tmp_path.glob(f"*/*.{suffix}")
    size = file.stat().st_size
    file.write_bytes(file.read_bytes()[: size // 2])
    assert compiling.compile_cached(added, tmp_path)(2, 3) == 5
    assert file.stat().st_size > 0.9 * size


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    compiling = pytest.importorskip("freecad_mbd.kernels.compilation.numba_build")
    (tmp_path / "file").touch()
    assert compiling.compile_cached(added, tmp_path / "file" / "cache")(2, 3) == 5


def test_an_old_joint_into_a_missing_file_does_not_hang_freecad(tmp_path):
    path, link = tmp_path / "a.FCStd", b'<XLink file="" stamp="" name="Assembly"'
    with zipfile.ZipFile(examples.path("toggle-clamp")) as good, zipfile.ZipFile(path, "w") as bad:
        for name in good.namelist():
            bad.writestr(
                name, (b'<XLink file="gone" stamp="" name="Assembly"').join(good.read(name).rsplit(link, 2))
            )
    command = [sys.executable, "-m", "freecad_mbd", "run", path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 2 and "Traceback" not in done.stderr
