"""Runs `xigua serve` or JupyterLab on the loopback interface, for HTTP and browser tests."""

import contextlib
import os
import socket
import subprocess
import tempfile
import time
from urllib.parse import urljoin

import requests
from bs4 import BeautifulSoup

from support import BIN, STUBS, write_file


class AppClient(requests.Session):
    """Takes paths such as "/xigua". After `log_in` it sends what a browser does: cookies and the XSRF header."""

    def __init__(self, url):
        super().__init__()
        self.url, self.trust_env = url, False

    def request(self, method, url, **options):
        return super().request(method, urljoin(self.url, url), **{"timeout": 300} | options)

    def log_in(self):
        self.get(self.url).raise_for_status()
        self.headers["X-XSRFToken"] = self.cookies["_xsrf"]
        return self


class RunningApp:
    def __init__(self, course, process, url):
        # `url` has the token.
        self.course, self.process, self.url = course, process, url
        self.origin = url.partition("/xigua")[0]
        self.client = AppClient(url).log_in()

    def get_page(self, path):
        """Reloads, as app.js does, until the page has current counts."""
        response = self.client.get(path)
        assert response.status_code == 200, response.text
        page = BeautifulSoup(response.text, "html.parser")
        return self.get_page(path) if page.select("[data-loading]") else page

    def upload_file(self, kind, name, content):
        """Returns the value of the form's field."""
        response = self.client.put(f"/xigua/uploads/{kind}", params={"name": name}, data=content)
        assert response.status_code == 200, response.text
        return response.json()["id"]

    def post_form(self, path, **fields):
        return self.client.post(path, data=fields).json()

    def run_job(self, path, **fields):
        assert self.post_form(path, **fields) == {}
        self.wait_for_job()

    def wait_for_job(self):
        while self.client.get("/xigua/job").json()["running"]:
            time.sleep(0.1)


@contextlib.contextmanager
def start_app(course, port=0, **environment):
    command = [BIN / "xigua", "serve", "--no-browser", f"--port={port}"]
    with tempfile.TemporaryDirectory() as runtime_directory:
        environment = os.environ | {"JUPYTER_RUNTIME_DIR": runtime_directory} | environment
        with subprocess.Popen(command, cwd=course.root, env=environment, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield RunningApp(course, process, next(line.strip() for line in process.stdout if "token=" in line))
            finally:
                process.terminate()


STARTUP_TIMEOUT_MS = 300_000
SETTINGS = {
    "notebook-extension/tracker": '{"windowingMode": "none"}',
    "apputils-extension/notification": '{"fetchNews": "false", "checkForUpdates": false}',
}


@contextlib.contextmanager
def start_jupyterlab(directory, home):
    for name, text in SETTINGS.items():
        write_file(home / "settings/@jupyterlab" / f"{name}.jupyterlab-settings", text)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    options = [f"--port={port}", "--ip=127.0.0.1", "--no-browser", "--allow-root", "--IdentityProvider.token=test"]
    options += ["--LabApp.extension_manager=readonly"]
    environment = os.environ | STUBS | {"HOME": str(home), "JUPYTERLAB_SETTINGS_DIR": str(home / "settings")}
    with subprocess.Popen([BIN / "jupyter-lab", *options], cwd=directory, env=environment) as server:
        try:
            while server.poll() is None:
                with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def load_notebook_page(page, url, path):
    # The indicator also reads "idle" before there is a kernel, and a cell run then is dropped.
    with page.expect_websocket(lambda channel: "/api/kernels/" in channel.url, timeout=STARTUP_TIMEOUT_MS):
        page.goto(f"{url}/doc/tree/{path}?token=test")
    page.wait_for_selector(".jp-Toolbar-kernelName >> text=ipykernel")
    page.wait_for_selector('.jp-Notebook-ExecutionIndicator[data-status="idle"]')
    page.wait_for_selector("#jupyterlab-splash", state="detached")
