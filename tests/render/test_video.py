"""Videos without a display, from a script and from the command line."""

import math
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageSequence

import freecad_mbd as mbd
from freecad_mbd import examples
from freecad_mbd.cli import main
from freecad_mbd.render.video.encoding import find_ffmpeg
from freecad_mbd.render.video.video_plan import checked_format, plan_video


def crank(rpm, **settings):
    """A bar that turns about its end."""
    drive = mbd.Drive(velocity=rpm * math.tau / 60)
    shaft = mbd.Revolute("shaft", bodies=("ground", "bar"), point=(0, 0, 0), axis=(0, 0, 1), drive=drive)
    bar = mbd.Body("bar", mass=1, com=(0.1, 0, 0), inertia=np.diag([1e-6, 0.04 / 12, 0.04 / 12]))
    return mbd.Model(bodies=[bar], joints=[shaft], **settings)


def frames_of(path):
    with Image.open(path) as film:
        return [(np.array(f.convert("RGB"), int), f.info["duration"]) for f in ImageSequence.Iterator(film)]


def angle_of_bar(pixels):
    """The bar is blue, and sweeps a disc about the middle of the picture."""
    rows, columns = np.nonzero(pixels[..., 2] > pixels[..., 0] + 30)
    return math.atan2(len(pixels) / 2 - rows.mean(), columns.mean() - pixels.shape[1] / 2)


@pytest.mark.parametrize("step", [None, 0.002], ids=["its own step", "ten samples a turn"])
def test_at_3000_rpm_the_video_turns_evenly_and_once_a_second(step, tmp_path):
    model = crank(3000, end_time=0.04, step=step)
    made = mbd.video(model, tmp_path / "crank.gif", size=(201, 160), fps=30)
    frames = frames_of(made.path)
    assert len(frames) == 61 and frames[0][0].shape == (160, 201, 3)
    assert sum(lasting for _, lasting in frames) == pytest.approx(61_000 / 30, abs=5)
    turned = np.degrees(np.diff(np.unwrap([angle_of_bar(pixels) for pixels, _ in frames])))
    assert turned == pytest.approx(360 / 30, abs=2)


def test_a_long_fast_run_is_cut_short_unless_more_is_asked_for(tmp_path):
    result, form = mbd.simulate(crank(3000), end=3, step=0.01), checked_format(tmp_path / "a.mp4")
    assert plan_video(result, form).stop == pytest.approx(60 / 50)
    assert plan_video(result, form, start=2.5).times[[0, -1]] == pytest.approx([2.5, 3])
    assert len(plan_video(result, form, speed=1).times) == 76
    with pytest.raises(mbd.InputError, match=r"would last 150 s.*Stop it at 2.4 s"):
        plan_video(result, form, stop=3)


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("a.avi", {}, "ends in .mp4 or .gif"),
        ("lost/a.gif", {}, "a folder that exists"),
        ("a.mp4", {"size": (641, 480)}, "Use 642 x 480"),
        ("a.gif", {"size": (10**6, 480)}, "from 16 to 4096"),
        ("a.gif", {"size": "640x480"}, "a width and a height"),
        ("a.gif", {"fps": 60}, "frame rate.*50"),
        ("a.gif", {"speed": 0}, "speed"),
        ("a.gif", {"start": 0.5, "stop": 0.2}, "Let it start before"),
        ("a.gif", {"stop": 7}, "stop"),
        ("a.gif", {"result": "run.npz"}, "not one of this model"),
    ],
)
def test_bad_settings_are_refused_and_leave_no_file(name, settings, message, tmp_path):
    with pytest.raises(mbd.InputError, match=message):
        mbd.video(crank(60, step=0.1), tmp_path / name, **settings)
    assert not list(tmp_path.iterdir())


def test_a_run_that_fails_is_shown_as_far_as_it_came(tmp_path):
    model = crank(60, step=0.01).with_joint("shaft", limits=mbd.Limits(max=math.pi))
    with pytest.raises(mbd.SolveError, match="shows the motion until then"):
        mbd.video(model, tmp_path / "a.gif", size=(64, 64), fps=10, speed=1)
    assert len(frames_of(tmp_path / "a.gif")) in (5, 6)


def test_a_cancelled_video_leaves_the_old_file(tmp_path):
    (path := tmp_path / "a.gif").write_text("earlier")
    with pytest.raises(mbd.Cancelled):
        mbd.video(crank(60, step=0.1), path, progress=lambda _, text: "frames" in text)
    assert path.read_text() == "earlier"


@pytest.mark.skipif(not find_ffmpeg(), reason="needs ffmpeg")
def test_the_command_films_a_document_at_the_size_and_rate(tmp_path, capsys):
    pytest.importorskip("FreeCAD")
    out, design = tmp_path / "a.mp4", examples.path("slider-crank")
    assert main(["video", design, "--out", out, "--size", "160x90", "--fps", "12", "--speed", "0.1"]) == 0
    assert "13 frames of 160 x 90" in capsys.readouterr().out
    decode = [find_ffmpeg(), "-i", str(out), "-pix_fmt", "gray", "-f", "rawvideo", "-"]
    done = subprocess.run(decode, capture_output=True)
    assert b"160x90" in done.stderr and b"12 fps" in done.stderr
    frames = np.frombuffer(done.stdout, np.uint8).reshape(13, 90, 160).astype(int)
    assert abs(frames[6] - frames[0]).mean() > 3 * abs(frames[12] - frames[0]).mean()  # one whole turn
    assert main(["video", design, "--out", out, "--size", "big"]) == 2
