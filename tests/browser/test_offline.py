"""The test browser resolves no host name, so no page can reach a CDN."""

import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import Error

pytestmark = pytest.mark.browser


def test_a_loopback_server_is_reachable_by_address_but_not_by_name(page, tmp_path):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            assert page.goto(f"http://127.0.0.1:{server.server_port}").ok
            with pytest.raises(Error, match="ERR_NAME_NOT_RESOLVED"):
                page.goto(f"http://localhost:{server.server_port}")
        finally:
            server.shutdown()
