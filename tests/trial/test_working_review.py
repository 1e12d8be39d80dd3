"""The working, for models with odd labels or with parts that have no symbols."""

import pytest

import freecad_mbd as mbd

Z = (0, 0, 1)


def pendulum(name="pin", **more):
    return mbd.Model(
        bodies=[mbd.Body("bob", mass=2, com=(0.5, 0, 0))],
        joints=[mbd.Revolute(name, bodies=("ground", "bob"), point=(0, 0, 0), axis=Z, **more)],
        gravity=(0, -9.81, 0),
    )


def test_a_label_with_control_characters_can_be_plotted(tmp_path):
    name = "pin\r\x0c$x^$"
    mbd.simulate(pendulum(name), end=0.01, step=0.01).plot([f"{name}.position"], tmp_path / "plot.svg")
    assert "pin $x^$.position" in (tmp_path / "plot.svg").read_text(encoding="utf-8").replace("\\$", "$")


RING = mbd.Curve([mbd.Arc(centre=(0, 0, 0), axis=Z, start=(0.5, 0, 0))])
BOB = mbd.Curve([mbd.Arc(centre=(0.6, 0, 0), axis=Z, start=(0.5, 0, 0))])
ON_RING = {"bodies": ("ground", "bob"), "curve": RING, "point": (0.5, 0, 0)}


@pytest.mark.parametrize(
    "parts",
    [
        {"joints": [mbd.PointOnCurve("way", **ON_RING)]},
        {"joints": [mbd.Cam("way", axis=Z, **ON_RING)]},
        {"contacts": [mbd.ProfileContact("way", body="bob", profile=[BOB], profile2=[RING])]},
    ],
)
def test_equations_refuse_traced_curves_by_name(parts):
    with pytest.raises(mbd.InputError, match=r"'way'.*cannot be written in symbols"):
        mbd.equations(pendulum().replace(**parts))
