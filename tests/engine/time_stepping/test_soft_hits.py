"""Hits on compliant contacts, against the balance of energy."""

import pytest
from solid_cases import FLOOR, MM, block, scene

import freecad_mbd as mbd


def hit(depth, exponent=1.0):
    """A cube at 1 m/s, on a contact that stops it in this depth."""
    part = block("block", [20 * MM] * 3, (0, 0, 10 * MM + 3 * depth), velocity=(0, 0, -1))
    force = (exponent + 1) * part[0].mass / (2 * depth)
    soft = mbd.Compliance(stiffness=force / depth**exponent, exponent=exponent)
    contacts = [mbd.SolidContact("mat", body="block", compliance=soft)]
    return scene([part], [FLOOR], 10 * depth, gravity=(0, 0, 0), contacts=contacts), force


@pytest.mark.parametrize("exponent", [1, 1.5])
@pytest.mark.parametrize("depth", [3e-6, 3e-5, 1e-3])
def test_a_stiff_hit_has_its_true_peak_and_rebound(depth, exponent):
    model, force = hit(depth, exponent)
    result = mbd.simulate(model, step=model.end_time / 400)
    assert result["mat.normal"].max() == pytest.approx(force, rel=2e-3)
    assert result["block.vz"][-1] == pytest.approx(1, rel=2e-3)


def test_a_contact_that_is_too_soft_says_so():
    with pytest.raises(mbd.SolveError, match=r"'block' sinks too deep into 'floor'.* Raise its stiffness"):
        mbd.simulate(hit(15 * MM)[0])


def test_a_drive_that_is_blocked_at_once_gives_only_that_cause():
    part = block("ram", [20 * MM] * 3, (0, 0, 10 * MM))
    guide = mbd.Prismatic(
        "guide", bodies=("ground", "ram"), point=(0, 0, 1), axis=(0, 0, -1), drive=mbd.Drive(velocity=0.2)
    )
    with pytest.raises(mbd.SolveError, match="forces 'ram' into 'floor'") as failure:
        mbd.simulate(scene([part], [FLOOR], 1, joints=[guide]))
    assert "finer tolerance" not in str(failure.value.result)
    assert failure.value.result.rms("ram_floor.normal") >= 0
