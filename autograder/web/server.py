"""Starts a Jupyter Server that serves this extension and nothing else."""

import gc
import logging
import secrets
from collections.abc import Callable
from typing import Any

from jupyter_server.extension.application import ExtensionApp
from jupyter_server.serverapp import ServerApp
from traitlets.config import Config

from autograder.errors import XiguaError
from autograder.i18n import _, use_language
from autograder.storage.course import Course
from autograder.web.pages import AppState
from autograder.web.routes import ROUTES

HOST = "127.0.0.1"
DEFAULT_PORT = 8765
PORT_RETRIES = 50


class XiguaExtension(ExtensionApp):
    name = "xigua"
    extension_url = "/xigua"

    def initialize_handlers(self) -> None:
        self.handlers.extend(ROUTES)

    def load_config_file(self, *args: Any, **kwargs: Any) -> None:
        """See `XiguaServer.load_config_file`."""


class XiguaServer(ServerApp):
    default_services = ()  # type: ignore[assignment]

    def load_config_file(self, *args: Any, **kwargs: Any) -> None:
        """Reads none: a user's Jupyter configuration often disables the token or listens on every interface."""


def run_server(
    course: Course, port: int | None, open_browser: bool, confined: bool, on_ready: Callable[[str], None]
) -> None:
    """Blocks until interrupted. `on_ready` gets the URL. Without `port`, uses the first free one from DEFAULT_PORT."""
    token, state = secrets.token_hex(24), AppState(course, confined)
    options: dict[str, Any] = {
        "ip": HOST,
        "port": DEFAULT_PORT if port is None else port,
        "port_retries": PORT_RETRIES if port is None else 0,
        "root_dir": str(course.root),
        "open_browser": open_browser,
        "allow_root": True,
        "answer_yes": True,
        "log_level": logging.ERROR,
    }
    config = Config({"ServerApp": options, "IdentityProvider": {"token": token}})
    server = XiguaServer.instance(config=config, jpserver_extensions={__package__: True})
    server.no_browser_open_file = not open_browser
    port_message = _("Port {port} is not available. Choose another with --port.")
    # Every request, and every thread of `run_blocking`, inherits the context in which the server starts.
    with use_language("zh_CN"):
        try:
            server.initialize(argv=[], find_extensions=False, starter_extension=XiguaExtension.name)
        except SystemExit:
            raise XiguaError(port_message.format(port=options["port"])) from None
    server.web_app.settings.update(xigua_course=course, xigua_state=state)  # `config` would copy them
    state.fill_caches()
    gc.freeze()  # or each collection walks all of nbgrader and Jupyter Server
    server.io_loop.add_callback(on_ready, f"http://{HOST}:{server.port}{XiguaExtension.extension_url}?token={token}")
    with use_language("zh_CN"):
        server.start()
