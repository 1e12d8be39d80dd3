"""A sample of what `./dev fuzz` runs, and the cases that it has found."""

import json
from collections import Counter

import numpy as np
import pytest
from bad_input.fuzzers import ACCEPTED, REFUSED, attempt, good_result

import freecad_mbd as mbd


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("formula", 300),
        ("table", 150),
        pytest.param("model_file", 60, marks=pytest.mark.slow),
        ("robot", 40),
        ("result_file", 60),
    ],
)
def test_spoilt_input_is_used_or_refused(name, count, tmp_path):
    outcomes = Counter(attempt(name, seed, tmp_path) for seed in range(count))
    assert outcomes[ACCEPTED] and outcomes[REFUSED]


def test_a_result_whose_summary_names_a_lost_channel_is_refused(tmp_path):
    good_result().accuracy("guide.position")
    good_result().save(path := tmp_path / "result.npz")
    with np.load(path) as archive:
        arrays = dict(archive)
    description = json.loads(arrays["description"].tobytes())
    del description["channels"]["guide.force.y"]
    np.savez(path, **arrays | {"description": np.frombuffer(json.dumps(description).encode(), np.uint8)})
    with pytest.raises(mbd.InputError, match="is damaged"):
        mbd.Result.load(path)
