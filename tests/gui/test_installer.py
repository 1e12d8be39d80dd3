"""Installing numba, with the real pip and made-up wheels in place of an index."""

import importlib.util
import os
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import FreeCAD
import numpy as np
import pytest
from gui.wheels import make_wheel

from freecad_mbd.errors import InputError
from freecad_mbd.gui.services.installer import install_packages
from freecad_mbd.gui.services.network_proxy import addon_proxy

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("pip"), reason="needs pip")


@pytest.fixture
def target(tmp_path, monkeypatch):
    """A folder of packages that holds another add-on's."""
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "user/packages/other").mkdir(parents=True)
    return tmp_path / "user/packages"


def test_it_takes_the_numba_that_suits_freecads_numpy_and_adds_no_second_numpy(target, tmp_path):
    make_wheel(tmp_path, "numpy", np.__version__)
    make_wheel(tmp_path, "numpy", "99.0")
    make_wheel(tmp_path, "numba", "1.0", "numpy")
    make_wheel(tmp_path, "numba", "2.0", "numpy>=99")
    (target / "numba").mkdir()  # left by an installation that broke off
    install_packages(sys.executable, target, ["numba"])
    assert (target / "numba/version.txt").read_text() == "1.0"
    assert sorted(path.name for path in target.iterdir()) == ["numba", "numba-1.0.dist-info", "other"]
    assert sys.path[-1] == str(target)


def test_a_failure_changes_nothing(target):
    with pytest.raises(InputError, match="pip could not install numba"):
        install_packages(sys.executable, target, ["numba"])
    assert [path.name for path in target.parent.rglob("*")] == ["packages", "other"]


@pytest.mark.parametrize("since", ["1.0", "1.1"])
def test_pip_goes_through_the_addon_managers_proxy(target, monkeypatch, since):
    asked = []

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    settings = FreeCAD.ParamGet("User parameter:BaseApp/Preferences/Addons")
    with HTTPServer(("127.0.0.1", 0), Proxy) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        index = f"http://127.0.0.1:{server.server_port}/simple"  # only a proxy is asked for a whole address
        for name, value in {
            "PIP_NO_INDEX": "0",
            "PIP_INDEX_URL": index,
            "PIP_CONFIG_FILE": os.devnull,
        }.items():
            monkeypatch.setenv(name, value)
        for name in ("PIP_EXTRA_INDEX_URL", "NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        try:
            if since == "1.0":
                settings.SetBool("UserProxyCheck", True)
                settings.SetString("ProxyUrl", f"127.0.0.1:{server.server_port}")
            else:
                settings.SetString("proxy_type", "custom")
                settings.SetString("proxy_host", "127.0.0.1")
                settings.SetInt("proxy_port", server.server_port)
            with pytest.raises(InputError):
                install_packages(sys.executable, target, ["numba"], addon_proxy())
        finally:
            settings.RemBool("UserProxyCheck")
            settings.RemString("proxy_type")
            server.shutdown()
    assert asked == [f"{index}/numba/"] and addon_proxy() is None
