"""Work that grows with the number of parts reports after each of them, and can be cancelled there."""

import pytest
from document.scenes import post, whirling_arm

import freecad_mbd as mbd


@pytest.mark.parametrize(
    ("work", "activity"),
    [
        (lambda study, path, **how: mbd.load(study, **how), "Reading the parts"),
        (lambda study, path, **how: mbd.clashes(study, **how), "Reading the parts"),
        (mbd.export, "Reading the parts"),
        (mbd.export, "Meshing the parts"),
    ],
)
def test_cancel_is_heard_between_parts(work, activity, tmp_path):
    def progress(share, text):
        return text == activity and share > 0

    with pytest.raises(mbd.Cancelled, match=activity):
        work(whirling_arm(post(100, 50)), tmp_path / "arm.urdf", progress=progress)
    assert not list(tmp_path.iterdir())
