"""Joining pictures into a video, also without the program ffmpeg, as in FreeCAD's bundles."""

import numpy as np
import pytest
from PIL import Image

from freecad_mbd import Cancelled
from freecad_mbd.render.video import encoding


def test_opencv_writes_every_frame(tmp_path, monkeypatch):
    cv2 = pytest.importorskip("cv2")
    monkeypatch.setattr(encoding, "find_ffmpeg", lambda: None)
    pictures = [tmp_path / f"{frame}.png" for frame in range(6)]
    for frame, picture in enumerate(pictures):
        Image.new("RGB", (64, 48), (40 * frame, 0, 0)).save(picture)
    encoding.write_video(pictures, tmp_path / "100% out.mp4", 25, lambda: False)
    film = cv2.VideoCapture(str((tmp_path / "100% out.mp4").rename(tmp_path / "out.mp4")))
    reds = [np.mean(film.read()[1][:, :, 2]) for _ in pictures]
    assert reds == pytest.approx(range(0, 240, 40), abs=6) and not film.read()[0]


def test_an_export_that_is_cancelled_while_encoding_leaves_the_old_file(tmp_path):
    picture, video = tmp_path / "0.png", tmp_path / "out.gif"
    Image.new("RGB", (8, 8)).save(picture)
    video.write_text("earlier")
    with pytest.raises(Cancelled):
        encoding.write_video([picture], video, 25, lambda: True)
    assert video.read_text() == "earlier" and sorted(tmp_path.iterdir()) == [picture, video]
