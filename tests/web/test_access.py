"""Who may use the app, and what it does not serve."""

import re

import pytest

from autograder.web.routes import ROUTES
from support import LESSON, copy_course, run_program, write_file
from web_app import AppClient, start_app

PATHS = [re.sub(r"\(.*?\)|\.\*", LESSON, pattern) for pattern, _handler in ROUTES]


@pytest.fixture(scope="module")
def app(released, tmp_path_factory):
    directory = tmp_path_factory.mktemp("access")
    config = "c.IdentityProvider.token = ''\nc.ServerApp.disable_check_xsrf = True\nc.ServerApp.base_url = '/other'"
    write_file(directory / "config/jupyter_server_config.py", config)
    with start_app(copy_course(released, directory / "course"), JUPYTER_CONFIG_DIR=str(directory / "config")) as app:
        yield app


@pytest.mark.parametrize("method", ["GET", "POST", "PUT", "DELETE"])
@pytest.mark.parametrize("query", ["", "?token=wrong"])
def test_every_route_refuses_a_request_without_the_token(app, method, query):
    client = AppClient(app.url)
    client.get("/xigua")
    client.headers["X-XSRFToken"] = client.cookies["_xsrf"]
    for path in PATHS:
        response = client.request(method, path + query)
        assert response.status_code == 403, path
        assert app.url.partition("token=")[2] not in response.text


def test_every_route_refuses_a_change_without_the_xsrf_token(app):
    for path in PATHS:
        for method in ("POST", "PUT"):
            assert app.client.request(method, path, headers={"X-XSRFToken": None}).status_code == 403, path


@pytest.mark.parametrize("path", ["/api/contents", "/api/kernels", "/api/terminals", "/files/records/seed", "/lab"])
def test_jupyter_services_are_absent(app, path):
    response = app.client.get(path)
    assert response.status_code == 404
    assert "没有这个页面" in response.text


def test_the_root_redirects_to_a_page_with_a_strict_policy(app):
    response = app.client.get("/")
    assert response.url == f"{app.origin}/xigua"
    assert response.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'nonce-")


def test_a_port_in_use_is_reported(app):
    port = app.origin.rpartition(":")[2]
    process = run_program(app.course.root, "xigua", "serve", "--no-browser", "--port", port, check=False)
    assert process.returncode == 1
    assert f"Port {port} is not available" in process.stderr
