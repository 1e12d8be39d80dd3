"""Steps that leave their rows for later, against the same run with every row found at once."""

import numpy as np
import pytest
from flexible_cases import slider_crank

from freecad_mbd.analysis.simulation import job_for, simulate_with_panels, solve


@pytest.mark.slow
def test_peaks_between_samples_are_those_of_whole_rows():
    """The rod's loop is redundant, so it determines some of the elastic coordinates."""
    model = slider_crank(stiffness_damping=2e-5, starts="undeformed")
    job = job_for(model, step=model.end_time / 3, tolerance=1e-4)
    deferred, recorder = solve(job)
    whole, _ = simulate_with_panels(job, lambda channels: [0])
    assert recorder._tape
    (ours,), (theirs,) = deferred.flexible.values(), whole.flexible.values()
    np.testing.assert_allclose(ours.between.times, theirs.between.times, 1e-6)
    strains, true = (own.strain_coordinates(own.between.coordinates) for own in (ours, theirs))
    # A tenth of a step's allowed error, since whole rows may start from a relaxed one of the step before.
    assert abs(strains - true).max() < 1e-3 * abs(true).max()
    for name, expected in whole.summary.statistics.items():
        if name.endswith((".stress", ".deflection", ".force")):
            found = deferred.summary.statistics[name]
            assert (found.max, found.rms) == pytest.approx((expected.max, expected.rms), 1e-4, 1e-6), name
