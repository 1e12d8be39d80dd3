import pytest

from freecad_mbd.elasticity import part_cache


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    """Each test meshes for itself, and leaves the user's cache alone."""
    monkeypatch.setattr(part_cache, "user_cache", lambda: tmp_path)
    monkeypatch.setattr(part_cache, "_recent", {})
    return tmp_path / "parts"
