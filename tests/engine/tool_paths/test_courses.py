"""Waypoints and curves, by the joints and by a hand from outside."""

import numpy as np
import pytest
from arms import TIP, Z, track, two_link_solution, two_links
from scipy.special import ellipe

import freecad_mbd as mbd

SQUARE = [(0.3, 0.4, 0), (0.3, 0.35, 0), (0.5, 0.35, 0), TIP]
RING = mbd.Curve([mbd.Arc(centre=(0.4, 0.4, 0), axis=Z, start=(0.4 + 0.06, 0.4 + 0.08, 0))])


def cycloid(u):
    u = np.clip(u, 0, 1)
    return u - np.sin(2 * np.pi * u) / (2 * np.pi)


@pytest.mark.parametrize("by", [["j1", "j2"], []])
def test_it_stops_at_each_waypoint(by):
    model = two_links(waypoints=[TIP, *SQUARE], duration=1.2, pause=0.1, by=by)
    model = model if by else model.replace(probes=[mbd.Probe("pen", body="link2", point=TIP)])
    result = mbd.simulate(model, 1.6, 0.01)
    t, name = result.time, "tool" if by else "pen"
    x = 0.5 - 0.2 * cycloid(t / 0.4) + 0.2 * cycloid((t - 0.8) / 0.4)
    y = 0.4 - 0.05 * cycloid((t - 0.5) / 0.2) + 0.05 * cycloid((t - 1.3) / 0.2)
    assert np.array([result[f"{name}.x"], result[f"{name}.y"]]) == pytest.approx(np.array([x, y]), abs=1e-9)
    assert not any("jumps" in warning for warning in result.warnings) and not result.events


@pytest.mark.parametrize("profile", ["cycloidal", "trapezoid", "s_curve", "modified_sine", "harmonic"])
def test_top_speed(profile):
    result = mbd.simulate(two_links(waypoints=SQUARE[:2], speed=0.7, profile=profile), 1)
    assert result.summary.of("tool.speed").max == pytest.approx(0.7, rel=1e-6)


@pytest.mark.parametrize("way", [1, -1])
def test_a_circle_is_entered_where_the_tool_is(way):
    result = mbd.simulate(two_links(curve=RING, speed=0.5, profile="linear", reverse=way < 0), 1.2, 0.01)
    angle = way * 5 * result.time
    arm = 0.1 * np.array([np.cos(angle), np.sin(angle)])
    torques = two_link_solution(arm + 0.4, way * 5 * np.array([-arm[1], arm[0]]), -25 * arm)[2]
    assert np.array([result["j1.effort"], result["j2.effort"]]) == pytest.approx(torques, abs=1e-6)
    assert not result.warnings and not result.events


def test_an_ellipse_at_a_steady_speed():
    curve = mbd.Curve([mbd.Ellipse(centre=(0.3, 0.4, 0), major=TIP, minor=(0.3, 0.45, 0))])
    result = mbd.simulate(two_links(curve=curve, duration=1, profile="linear"), 1, 0.01)
    assert result["tool.speed"] == pytest.approx(0.8 * ellipe(1 - 1 / 16), rel=1e-7)
    assert np.hypot((result["tool.x"] - 0.3) / 0.2, (result["tool.y"] - 0.4) / 0.05) == pytest.approx(
        1, abs=1e-8
    )


def test_the_tool_first_goes_to_the_nearer_end_of_its_curve():
    curve = mbd.Curve([mbd.Line((0.3, 0.35, 0), (0.5, 0.35, 0))])
    result = mbd.simulate(two_links(curve=curve, duration=0.9), 0.9, 0.3)
    assert pytest.approx(np.array([(0.5, 0.35), (0.3, 0.35)]), abs=1e-9) == track(result)[:2, [1, 3]].T
    assert "first goes there in a straight line, until 0.3 s" in result.warnings[0]


def test_a_closed_outline_stops_at_its_corners_only():
    corners = [(0.55, 0.4, 0), (0.55, 0.3, 0), (0.4, 0.3, 0), (0.4, 0.4, 0)]
    curve = mbd.Curve([mbd.Line(corners[i - 1], corners[i]) for i in range(4)])
    course = two_links(curve=curve, duration=1).paths[0].course
    shares = np.sqrt([0.05, 0.1, 0.15, 0.1, 0.1])
    reached = np.transpose([law(np.cumsum(shares) / shares.sum()) for law in course.travels]) + TIP
    assert reached == pytest.approx(np.array([*corners, TIP]), abs=1e-12)


def test_a_spline_passes_the_waypoints_without_a_stop():
    result = mbd.simulate(two_links(waypoints=SQUARE[:3], smooth=True, duration=1), 1, 0.0005)
    for point in SQUARE[:3]:
        assert np.linalg.norm(track(result).T - point, axis=1).min() < 3e-4
    speed = result["tool.speed"]
    assert speed == pytest.approx(speed.max() * np.sin(np.pi * result.time) ** 2, abs=1e-7)


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ({"waypoints": SQUARE}, "either a duration or a speed"),
        ({"waypoints": [TIP], "speed": 1}, "all where it starts"),
        ({"waypoints": SQUARE, "x": "t", "speed": 1}, "only one of these"),
        ({"x": "t", "speed": 1}, "laws set the timing"),
        ({"x": "t", "yaw": 0, "by": []}, "only joints can set its orientation"),
        ({"x": "t", "by": ["j11"]}, "no joint 'j11'.*'j1'"),
        ({"x": "t", "by": ["j1.slide"]}, "no freedom 'slide'"),
        ({"x": "t", "switch": mbd.Switch(on=1)}, "dwell"),
    ],
)
def test_refusals(path, words):
    with pytest.raises(mbd.InputError, match=words):
        two_links(**path)
