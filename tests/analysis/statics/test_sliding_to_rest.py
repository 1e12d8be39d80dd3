"""Statics where several joints with friction slide together."""

import numpy as np
import pytest
from analysis.statics.sprung import sprung_linkage
from mechanisms import DOWN, ORIGIN, G, X, Y, block, pin, slider

import freecad_mbd as mbd


def suspension(mu, road="1500 + 600*sin(2*pi*t)"):
    """A double wishbone, whose tie rod can spin idly."""
    top, bottom, inner, outer = (0, 0.56, 0.4), (0.01, 0.62, 0.13), (0.12, 0.26, 0.23), (0.13, 0.6, 0.24)
    friction = mbd.Friction(static=mu, radius=0.005)
    balls = {
        ("upper", "upright"): top,
        ("lower", "upright"): bottom,
        ("ground", "tie"): inner,
        ("tie", "upright"): outer,
    }
    return mbd.Model(
        bodies=[
            block("upper", 2, (0, 0.43, 0.39)),
            block("lower", 6, (0, 0.42, 0.14)),
            block("upright", 5, (0, 0.6, 0.26)),
            block("tie", 0.3, np.mean([inner, outer], axis=0)),
            block("wheel", 16, (0, 0.665, 0.26)),
        ],
        joints=[
            pin("high", "ground", "upper", (0, 0.3, 0.38), X, friction=friction),
            pin("low", "ground", "lower", (0, 0.22, 0.15), X, friction=friction),
            *(
                mbd.Spherical("-".join(pair), bodies=pair, point=point, friction=friction)
                for pair, point in balls.items()
            ),
            pin("hub", "upright", "wheel", (0, 0.65, 0.26), Y, friction=friction),
        ],
        forces=[
            mbd.SpringDamper(
                "strut",
                bodies=("ground", "lower"),
                points=((0, 0.3, 0.55), (0, 0.5, 0.14)),
                stiffness=30e3,
                damping=2e4,
            ),
            mbd.Force("road", body="upright", point=(0, 0.665, 0.26), vector=(0, 0, 1), magnitude=road),
        ],
        gravity=(0, 0, -G),
    )


@pytest.mark.slow
@pytest.mark.parametrize("mu", [0.05, 0.1, 0.15])
def test_a_suspension_ends_its_stroke_where_an_overdamped_run_comes_to_rest(mu):
    result = mbd.simulate(suspension(mu), analysis="static", end=2, step=0.05)
    assert result.success and "did not settle" not in " ".join(result.warnings)
    rest = mbd.simulate(suspension(mu, road=2100), end=15, step=15)["low.position"][-1]
    free = mbd.simulate(suspension(0, road=2100), analysis="static", step=1)["low.position"][-1]
    assert free - result["low.position"].max() == pytest.approx(free - rest, rel=1e-2)


@pytest.mark.parametrize("stiffness", [1e3, 1e7])
def test_a_train_of_blocks_on_stiff_couplings_is_dragged_as_one(stiffness):
    """Each block takes its friction off the pull, and a soft spring behind the last takes the rest."""
    names, pull, friction = ["a", "b", "c"], 20.0, 0.3 * G
    places = {name: (-i, 0, 0) for i, name in enumerate([*names, "ground"])}
    model = mbd.Model(
        bodies=[block(name, 1, places[name]) for name in names],
        joints=[slider(f"{n} guide", "ground", n, places[n], friction={"static": 0.3}) for n in names],
        forces=[
            mbd.Force(body="a", point=ORIGIN, vector=(pull, 0, 0)),
            *(
                mbd.SpringDamper(bodies=pair, points=[places[name] for name in pair], stiffness=k)
                for pair, k in ((("a", "b"), stiffness), (("b", "c"), stiffness), (("c", "ground"), 50))
            ),
        ],
        gravity=DOWN,
    )
    result = mbd.simulate(model, analysis="static", step=1)
    stretches = (pull - friction * np.array([3, 2, 1])) / [50, stiffness, stiffness]
    found = [result[f"{name} guide.position"][0] for name in "cba"]
    assert found == pytest.approx(np.cumsum(stretches), rel=1e-7)


def test_a_slide_ends_at_the_near_edge_of_a_wide_band_of_friction():
    """The spring stiffens so fast that a first step lands well inside the band."""
    model = mbd.Model(
        bodies=[block("block", 1)],
        joints=[slider("guide", "ground", "block", friction={"static": 1.0})],
        forces=[mbd.Effort(joint="guide", effort="12 - 1e3 * position^4")],
        gravity=DOWN,
    )
    found = mbd.simulate(model, analysis="static", step=1)["guide.position"][0]
    assert found == pytest.approx(((12 - G) / 1e3) ** 0.25, rel=1e-7)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [22, 85, 97, 141, 295, 413])
def test_rough_linkages_on_springs_creep_to_rest(seed):
    result = mbd.simulate(sprung_linkage(seed), analysis="static", step=1 / 8)
    assert result.success and "did not settle" not in " ".join(result.warnings)
