"""A sample of what `./dev fuzz` runs, and the cases that it has found."""

from collections import Counter

import pytest
from bad_input.fuzzers import ACCEPTED, REFUSED, attempt


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("formula", 300),
        ("table", 150),
        pytest.param("model_file", 60, marks=pytest.mark.slow),
        ("result_file", 60),
    ],
)
def test_spoilt_input_is_used_or_refused(name, count, tmp_path):
    outcomes = Counter(attempt(name, seed, tmp_path) for seed in range(count))
    assert outcomes[ACCEPTED] and outcomes[REFUSED]
