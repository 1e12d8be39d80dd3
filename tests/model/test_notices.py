"""A warning keeps its kind wherever it goes, and is a plain string to its reader."""

import copy
import json

import pytest
from mechanisms import falling_rod

import freecad_mbd as mbd
from freecad_mbd.model.notices import Notice, WarningKind, kind_of

NOTICE = Notice(WarningKind.ON_STILL_PARTS, "Die Feder wirkt nicht.", "Löse das Teil.")


def test_a_kind_survives_files_and_copies_and_reaches_the_verdict(tmp_path):
    mbd.save(falling_rod().replace(warnings=(NOTICE, "Plain.")), tmp_path / "model.json")
    mbd.simulate(mbd.load(tmp_path / "model.json"), end=0.01).save(tmp_path / "run.npz")
    result = copy.deepcopy(mbd.Result.load(tmp_path / "run.npz"))
    assert result.warnings[:2] == ["Die Feder wirkt nicht. Löse das Teil.", "Plain."]
    assert list(map(kind_of, result.warnings[:2])) == [WarningKind.ON_STILL_PARTS, None]
    assert result.surprises == [NOTICE]


@pytest.mark.parametrize("kind", ["unheard_of", ["a list"], None])
def test_an_unknown_kind_is_refused(kind, tmp_path):
    data = {
        "schema": 1,
        "bodies": [],
        "joints": [],
        "warnings": [{"kind": kind, "finding": "A.", "remedy": "B."}],
    }
    (tmp_path / "model.json").write_text(json.dumps(data))
    with pytest.raises(mbd.InputError, match="unknown kind"):
        mbd.load(tmp_path / "model.json")
