"""Drives that pass through keyed poses."""

import math

import numpy as np
import pytest
from mechanisms import ORIGIN, TIP, arm, bar, block, changed, pin, slider, slider_crank, stroke

import freecad_mbd as mbd


def rail(**more):
    return mbd.Model(bodies=[block("cart", 2)], joints=[slider("rail", "ground", "cart", **more)])


def ram_and_boom(**more):
    """A boom on the ground, lifted by a ram from (0.3, -0.4) to (0.3, 0)."""
    foot, head = (0.3, -0.4, 0), (0.3, 0, 0)
    return mbd.Model(
        bodies=[bar("boom", ORIGIN, TIP, 10), bar("barrel", foot, head, 0), bar("rod", foot, head, 0)],
        joints=[
            pin("pivot", "ground", "boom"),
            pin("foot", "ground", "barrel", foot),
            pin("head", "rod", "boom", head),
            slider("ram", "barrel", "rod", foot, (0, 1, 0), **more),
        ],
        gravity=(0, -10, 0),
    )


def test_a_move_between_two_keys_is_the_345_polynomial():
    result = mbd.simulate(mbd.key_poses(rail(initial=1.0), {2: {"rail": 1.5}, 3: {"rail": "1200 mm"}}))
    u = result.time[result.time <= 2] / 2
    assert result.time[-1] == 3 and result["rail.position"][-1] == pytest.approx(1.2)
    assert result["rail.position"][: len(u)] == pytest.approx(1 + 0.5 * (10 * u**3 - 15 * u**4 + 6 * u**5))
    assert result["rail.effort"].max() == pytest.approx(2 * 0.3 * 10 / math.sqrt(3), rel=1e-3)


@pytest.mark.parametrize("seed", range(8))
def test_blended_keys_are_smooth_and_never_overshoot(seed):
    random = np.random.default_rng(seed)
    times, places = np.cumsum(random.uniform(0.05, 2, 6)), np.cumsum(random.normal(0.5, 1, 6) ** 3)
    model = mbd.key_poses(rail(), {t: {"rail": x} for t, x in zip(times, places, strict=True)}, blend=True)
    law, times, places = model.joint("rail").drive.travel("m"), [0, *times], [0, *places]
    assert law(np.array(times)) == pytest.approx(places)
    for i in range(6):
        steps = np.diff(law(np.linspace(times[i], times[i + 1], 200)))
        assert (steps * np.sign(places[i + 1] - places[i]) > -1e-12).all()
    for rate in (law.derivative(), law.derivative().derivative()):
        assert rate(np.add(times, 1e-12)) == pytest.approx(rate(np.subtract(times, 1e-12)), abs=1e-4)
    goes_on = np.diff(places)[1:] * np.diff(places)[:-1] > 0
    assert list(abs(law.derivative()(np.array(times[1:-1]))) > 1e-9) == list(goes_on)


def test_pulled_poses_are_passed_and_saved(tmp_path):
    model, keys, points = arm().replace(gravity=(0, -9.81, 0)), {}, {1: (0.2, 0.3, 0), 2: (0.3, -0.1, 0)}
    model = model.replace(probes=[mbd.Probe("tip", body="fore", point=TIP)])
    poser = mbd.Poser(model)
    for time, point in points.items():
        poser.pull("fore", TIP, point)
        keys[time] = poser.positions
    mbd.save(mbd.key_poses(model, keys), tmp_path / "arm.json")
    keyed = mbd.load(tmp_path / "arm.json")
    assert mbd.keyed_poses(keyed) == {0: {"shoulder": 0, "elbow": 0}} | keys
    result = mbd.simulate(keyed, step=1.0)
    assert np.c_[result["tip.x"], result["tip.y"]][1:] == pytest.approx(np.array([*points.values()])[:, :2])
    assert mbd.key_poses(keyed, {}).joints == model.joints


def test_what_no_key_names_stands_still_but_keeps_a_drive_of_its_own():
    falling = mbd.key_poses(arm().replace(gravity=(0, -9.81, 0)), {1: {"shoulder": 1}})
    assert not mbd.simulate(falling)["elbow.position"].any()
    spinning = mbd.key_poses(changed(arm(), "elbow", drive=mbd.Drive(velocity=3)), {1: {"shoulder": 1}})
    assert spinning.joint("elbow").drive == mbd.Drive(velocity=3)


def test_a_motor_stays_on_its_joint():
    gearbox = mbd.Gearbox(ratio=50)
    keyed = mbd.key_poses(
        changed(arm(), "elbow", drive=mbd.Drive(velocity=3, gearbox=gearbox)), {1: {"elbow": 1}}
    )
    assert (
        keyed.joint("elbow").drive.gearbox == mbd.key_poses(keyed, {}).joint("elbow").drive.gearbox == gearbox
    )


def test_a_whole_pose_keys_one_joint_for_each_freedom_also_from_a_dead_centre():
    poser = mbd.Poser(slider_crank(0.0))
    poser.set({"main": 7.0})
    assert mbd.keyed_poses(mbd.key_poses(poser.model, {1: poser.positions}))[1] == pytest.approx({"main": 7})
    assert list(mbd.keyed_poses(mbd.key_poses(slider_crank(1.0), {1: {"bore": 0.2}}))[1]) == ["bore"]


@pytest.mark.parametrize("analysis", ["dynamic", "kinematic", "static"])
@pytest.mark.parametrize("driven", ["main", "bore"])
def test_a_key_may_lie_on_a_stop(driven, analysis):
    model = changed(slider_crank(0.5), "bore", limits=mbd.Limits(min=stroke(1.2)))
    poser = mbd.Poser(model)
    poser.set({"main": 3})
    on_stop = {driven: poser.positions[driven]}
    keyed = mbd.key_poses(model, {1: on_stop, 2: on_stop, 3: {driven: model.joint(driven).initial}})
    result = mbd.simulate(keyed, step=0.5, analysis=analysis)
    assert result["main.position"][[2, 3, 4, 6]] == pytest.approx([1.2, 1.2, 1.2, 0.5])


def test_a_key_at_zero_is_where_the_run_starts():
    keyed = mbd.key_poses(slider_crank(0.5), {0: {"main": 2.0}})
    assert mbd.keyed_poses(keyed) == {0: {"main": 2.0}}
    assert mbd.simulate(keyed)["bore.position"] == pytest.approx(stroke(2.0))


@pytest.mark.parametrize(
    "keys, text",
    [
        ({1: {"main": -1}}, "key at 1 s cannot be reached from the start: the stop of 'bore'"),
        ({1: {"main": 1}, 2: {"bore": 0.1}}, "from the key at 1 s.*'bore' comes to"),
        ({1: {"bore": 0.1}}, "dead point of 'bore'"),
        ({-1: {"main": 1}}, "time of a key"),
        ({1: {"mian": 1}}, "key at 1 s.*main"),
        ({1: {}, 1 + 1e-12: {}}, "Two keys"),
        ([1], "Give the keys"),
        ({time: {} for time in range(1001)}, "limit is 1000"),
    ],
)
def test_keys_that_no_run_could_pass_are_refused(keys, text):
    with pytest.raises(mbd.InputError, match=text):
        mbd.key_poses(changed(slider_crank(0.5), "bore", limits=mbd.Limits(max=0.2499)), keys)


def test_a_locked_joint_takes_no_keys():
    model = changed(arm(), "elbow", drive=mbd.Drive(velocity=0))
    assert mbd.key_poses(model, {1: {"shoulder": 1, "elbow": 0}}).joint("elbow").drive.is_lock
    with pytest.raises(mbd.InputError, match="'elbow', which is locked"):
        mbd.key_poses(model, {1: {"elbow": 1}})


def test_a_ram_is_what_holds_a_boom(tmp_path):
    mbd.save(ram_and_boom(limits=mbd.Limits(min=-0.1, max=0.1)), tmp_path / "boom.json")
    result = mbd.simulate(mbd.load(tmp_path / "boom.json", lock="others"))
    assert result["ram.effort"] == pytest.approx(10 * 10 * 0.25 / 0.3)
    assert mbd.Poser(ram_and_boom()).inputs == ["pivot"]  # as for the crank of an oscillating cylinder


def test_a_start_outside_the_stops_names_that_joint_and_its_drive_only():
    model = changed(arm(), "shoulder", drive=mbd.Drive(velocity=1))
    stops = mbd.Limits(min=-math.pi / 4, max=math.pi / 4)
    model = changed(model, "elbow", initial=math.radians(139), limits=stops, drive=mbd.Drive(velocity=1))
    for analysis in ("dynamic", "kinematic", "static"):
        with pytest.raises(
            mbd.SolveError, match=r"'elbow' is at 139 deg.*outside its upper limit of 45 deg"
        ) as e:
            mbd.simulate(model, analysis=analysis)
        assert "shoulder" not in str(e.value)


def test_a_stop_is_not_blamed_on_a_lock_or_on_another_linkage():
    model = changed(arm(), "shoulder", drive=mbd.Drive(velocity=0))
    model = changed(model, "elbow", limits=mbd.Limits(max=0.5), drive=mbd.Drive(velocity=1))
    for analysis in ("dynamic", "kinematic", "static"):
        with pytest.raises(mbd.SolveError, match="'elbow'") as error:
            mbd.simulate(model, analysis=analysis)
        assert "shoulder" not in str(error.value)


def test_a_joint_that_is_locked_elsewhere_starts_and_stays_there():
    model = changed(arm(), "elbow", drive=mbd.Drive(position=1.0, absolute=True))
    poser = mbd.Poser(model)
    poser.pull("fore", TIP, (0, 1, 0))
    assert poser.positions["elbow"] == pytest.approx(1.0)
    result = mbd.simulate(mbd.key_poses(model, {1: poser.positions}))
    assert result["elbow.position"] == pytest.approx(1.0)
    assert result["shoulder.position"][-1] == pytest.approx(poser.positions["shoulder"])
