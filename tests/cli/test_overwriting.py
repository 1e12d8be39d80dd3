"""No command writes over what it reads, and a replaced file keeps its permissions."""

import os
import stat
from pathlib import Path

import pytest
from mechanisms import slider_crank

import freecad_mbd as mbd
from freecad_mbd.cli import main
from freecad_mbd.files import replacing

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
SYNTHESISE = "synthesise model.json --probe p --path wanted.csv --workers 0"
SWEEP = "sweep model.json --vary piston.mass=1:2:2 --measure max(energy.kinetic) --end 0.01 --workers 0"


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mbd.save(slider_crank(1.0), "model.json")
    Path("wanted.csv").write_text("x,y\n0,0\n1,1\n2,0\n")
    Path("linked.FCStd").write_text("a design")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    yield
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(
    ("command", "name", "source"),
    [
        ("run model.json --out", "a.csv", "model.json"),
        ("run model.json --plot", "a.png", "model.json"),
        ("report model.json --out", "a.html", "model.json"),
        ("equations model.json --out", "a.tex", "model.json"),
        ("interactions model.json --out", "a.svg", "model.json"),
        ("linkage model.json --joint main --out", "a.csv", "model.json"),
        (f"{SWEEP} --out", "a.csv", "model.json"),
        (f"{SYNTHESISE} --out", "a.csv", "wanted.csv"),
        (f"{SYNTHESISE} --plot", "a.png", "wanted.csv"),
        (f"{SYNTHESISE} --apply", "a.json", "wanted.csv"),
    ],
)
def test_a_command_refuses_to_write_over_its_input(command, name, source, link, capsys):
    link(source, name)
    assert main([*command.split(), name]) == 2
    assert f"that is read: '{source}'" in capsys.readouterr().err


def test_outputs_do_not_replace_each_other_or_the_journal(capsys):
    os.symlink("a.csv.journal", "b.png")
    for words in ("run model.json --out a.png --plot ./a.png", f"{SWEEP} --out a.csv --plot b.png"):
        assert main(words.split()) == 2
        assert "Two outputs" in capsys.readouterr().err


def test_a_script_cannot_write_results_over_a_design():
    model = mbd.load("model.json")
    result = mbd.simulate(model, end=0.01)
    os.symlink("linked.FCStd", "a.json")
    os.symlink("model.json", "a.html")
    for write in (
        lambda: result.to_csv("linked.FCStd"),
        lambda: result.save("linked.FCStd"),
        lambda: mbd.save(model, "a.json"),
        lambda: mbd.report("model.json", "a.html"),
    ):
        with pytest.raises(mbd.InputError, match="would take the place"):
            write()


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o750])
def test_a_replaced_file_keeps_its_mode_and_its_draft_is_private(mode):
    path = Path("out.csv")
    path.write_text("old")
    path.chmod(mode)
    os.utime(path, (0, 0))
    with replacing(path) as draft:
        draft.write_text("new")
        assert not draft.stat().st_mode & 0o077
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", mode)
    assert path.stat().st_mtime > 0


def test_a_new_file_has_the_usual_mode():
    Path("usual").touch()
    with replacing("new") as draft:
        draft.write_text("new")
    assert os.stat("new").st_mode == os.stat("usual").st_mode


@pytest.mark.parametrize(
    ("command", "name", "remedy"),
    [
        ("run model.json", "a.xlsx", ".csv for a table, or .npz"),
        ("linkage model.json --joint main", "a.npz", ".csv"),
        ("stress model.json", "a.png", ".csv"),
        (SWEEP, "a.json", ".csv"),
        (SYNTHESISE, "a.npz", ".csv"),
        ("example four-bar", "a.step", ".FCStd"),
    ],
)
def test_a_file_never_gets_another_format_than_its_suffix(command, name, remedy, capsys):
    assert main([*command.split(), "--out", name]) == 2
    assert f"ends in {remedy}" in capsys.readouterr().err
    assert not list(Path().glob("a.*"))


def test_a_run_is_saved_whole_as_npz():
    assert main(["run", "model.json", "--end", "0.01", "--out", "a.NPZ"]) == 0
    assert mbd.Result.load("a.NPZ").time[-1] == pytest.approx(0.01)
