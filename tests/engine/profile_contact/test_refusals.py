"""Cams and outlines that are drawn or driven wrongly are refused in words that fit."""

import math

import pytest

import freecad_mbd as mbd

Y, Z = (0, 1, 0), (0, 0, 1)
DISC = mbd.Curve([mbd.Arc(centre=(0, -0.01, 0), axis=Z, start=(0, 0.03, 0))])
FACE = mbd.Curve([mbd.Line((-0.1, 0.03, 0), (0.1, 0.03, 0))])
ROLLER = mbd.Curve([mbd.Arc(centre=(0, 0.035, 0), axis=Z, start=(0, 0.04, 0))])


def polygon(*corners):
    return mbd.Curve(
        [mbd.Line((*a, 0), (*b, 0)) for a, b in zip(corners, corners[1:] + corners[:1], strict=True)]
    )


def cam_and_rod(*pairs, contacts=(), limits=None):
    return mbd.Model(
        bodies=[mbd.Body("cam", mass=0), mbd.Body("rod", mass=1, com=(0, 0.1, 0))],
        joints=[
            mbd.Revolute(
                "shaft", bodies=("ground", "cam"), point=(0, 0, 0), axis=Z, drive=mbd.Drive(velocity=6)
            ),
            mbd.Prismatic("guide", bodies=("ground", "rod"), point=(0, 0.1, 0), axis=Y, limits=limits),
            *pairs,
        ],
        contacts=contacts,
        gravity=(0, -9.81, 0),
    )


def track(follower, cam=DISC, **more):
    return mbd.ProfileContact("track", body="rod", other="cam", profile=[follower], profile2=[cam], **more)


@pytest.mark.parametrize(
    ("contact", "cosine"),
    [
        (track(FACE), 0.0),
        (track(ROLLER, friction=mbd.Friction(static=0.1)), -1 / 9),
        (
            mbd.SpherePlane(
                "track",
                body="cam",
                other="rod",
                point=(0, -0.01, 0),
                radius=0.04,
                plane_point=(0, 0.03, 0),
                plane_normal=(0, -1, 0),
            ),
            0.0,
        ),
    ],
)
def test_a_cam_that_lifts_its_follower_into_a_stop_is_blocked_there(contact, cosine):
    with pytest.raises(mbd.SolveError, match=r"'guide' reaches its upper limit.*force it through") as caught:
        mbd.simulate(cam_and_rod(contacts=[contact], limits=mbd.Limits(max=0.01)), end=0.29)
    assert caught.value.result.events[-1].time == pytest.approx(math.acos(cosine) / 6, abs=1e-6)


@pytest.mark.parametrize(
    "bar",
    [polygon((0, -1), (0.01, -1), (0.01, 1), (0, 1)), mbd.Curve([mbd.Line((0.01, -1, 0), (0.01, 1, 0))])],
)
def test_thin_outlines_that_are_drawn_through_each_other_are_refused(bar):
    beam = polygon((-2, 0), (2, 0), (2, -0.01), (-2, -0.01))
    with pytest.raises(
        mbd.InputError, match=r"'rod' is drawn right through 'cam', at \(1?0, (0|-10), 0\) mm"
    ):
        mbd.simulate(cam_and_rod(contacts=[track(bar, beam)]), end=0.01)


def test_a_knife_edge_on_the_corner_at_a_seam_is_told_of_the_corner():
    poles = [
        (0, 0.05, 0),
        (0.04, 0.02, 0),
        (0.04, -0.04, 0),
        (-0.04, -0.04, 0),
        (-0.04, 0.02, 0),
        (0, 0.05, 0),
    ]
    drop = mbd.Curve([mbd.Spline(poles=poles, knots=[0, 0, 0, 0, 1, 2, 3, 3, 3, 3])])
    with pytest.raises(mbd.InputError, match=r"corner of 73.7 deg at \(0, 50, 0\) mm"):
        mbd.Cam("pair", bodies=("cam", "rod"), curve=drop, axis=Z, point=(0, 0.05, 0))


@pytest.mark.parametrize(
    ("drawn", "seated", "side"), [(0.031, 0.035, ""), (0.029, 0.025, " from the inside")]
)
def test_a_roller_that_is_moved_to_the_inside_of_its_cam_says_so(drawn, seated, side, tmp_path):
    pair = mbd.Cam("pair", bodies=("cam", "rod"), curve=DISC, axis=Z, point=(0, drawn, 0), radius=0.005)
    mbd.save(cam_and_rod(pair), tmp_path / "cam.json")
    model = mbd.load(tmp_path / "cam.json")
    assert model.joint("pair").point[1] == pytest.approx(seated)
    assert model.warnings[0].endswith(f"4 mm off its curve, and was moved onto it{side}.")
