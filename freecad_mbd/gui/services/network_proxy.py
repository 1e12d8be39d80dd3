"""The proxy that the Addon Manager is set to use."""

from __future__ import annotations

import FreeCAD


def addon_proxy() -> str | None:
    """Its address, if the user has given one. Otherwise pip finds the system's by itself."""
    settings = FreeCAD.ParamGet("User parameter:BaseApp/Preferences/Addons")
    if kind := settings.GetString("proxy_type", ""):  # since FreeCAD 1.1
        host, port = settings.GetString("proxy_host", ""), settings.GetInt("proxy_port", 8080)
        address = f"{host}:{port}" if kind == "custom" and host else ""
    else:
        address = settings.GetString("ProxyUrl", "") if settings.GetBool("UserProxyCheck", False) else ""
    if not address:
        return None
    return address if "://" in address else f"http://{address}"
