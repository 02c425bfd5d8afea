"""The child's side of the protocol: pickled requests in, JSON lines out. The host never unpickles."""

import json
import pickle
import random
from os import _exit, write
from typing import Any, BinaryIO

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograder.sandbox.child.environment import EnvironmentMonitor
from autograder.sandbox.child.self_test import run_self_test


class Shell(InteractiveShell):
    def enable_gui(self, gui: Any = None) -> None:
        """`%matplotlib inline` asks for an event loop, and there is none to run."""

    def ask_exit(self) -> None:
        raise SystemExit


class Session:
    """A request {"do": NAME, ...} calls the method NAME with the rest."""

    def __init__(self) -> None:
        # IPython 9 formats a traceback for every failed cell, even if none is shown.
        config = Config({"HistoryManager": {"enabled": False}, "InteractiveShell": {"xmode": "Minimal"}})
        self.shell = Shell.instance(config=config)
        self.namespace: dict[str, Any] = self.shell.user_ns
        self.monitor = EnvironmentMonitor()

    def warm_up(self) -> None:
        """Called before the first fork, for work that every child would otherwise repeat."""

    def serve_requests(self, requests: BinaryIO, replies: BinaryIO, wakeup: int | None) -> None:
        """`wakeup` is the write end of the host's `WakeupPipe`."""
        self._requests, self._replies, self._wakeup = requests, replies, wakeup
        self._is_host_waiting = False
        # A random tie-break must give the same score on every run.
        random.seed(0)
        np.random.seed(0)
        self.serve_until_resumed()

    def serve_until_resumed(self) -> None:
        while request := self.receive():
            self._is_host_waiting = True
            if (method := request.pop("do")) == "resume":
                return
            getattr(self, method)(**request)
        _exit(0)  # the trusted process has gone

    def self_test(self, **targets: Any) -> None:
        self.send(violations=run_self_test(**targets))

    def receive(self) -> Any:
        if self._wakeup is not None and self._is_host_waiting:
            self._is_host_waiting = False
            write(self._wakeup, b"\n")
        try:
            return pickle.load(self._requests)
        except EOFError:
            return None

    def send(self, **message: Any) -> None:
        self._replies.write(json.dumps(message).encode() + b"\n")
        self._replies.flush()
