"""Whether a call goes through the proxy that the environment names."""

import httpx


def may_use_proxy(url: str) -> bool:
    """No proxy can reach this machine's loopback."""
    return httpx.URL(url).host not in ("127.0.0.1", "localhost", "::1")
