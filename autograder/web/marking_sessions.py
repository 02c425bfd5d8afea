"""The server's one marking session for each assignment."""

import contextlib
import threading
from typing import Any

from autograder.errors import XiguaError
from autograder.marking.api import handle_request
from autograder.marking.session import MarkingSession
from autograder.storage.course import Course


class MarkingSessions:
    def __init__(self, course: Course) -> None:
        self._course = course
        self._sessions: dict[str, MarkingSession] = {}
        # Requests run in threads, and share a session.
        self._lock = threading.Lock()
        # Assignment -> the modification time of the snapshot that was last preloaded.
        self._preloaded_versions: dict[str, int] = {}

    def handle_request(self, name: str, request: Any) -> Any:
        with self._lock:
            if name not in self._sessions:
                self._sessions[name] = MarkingSession(self._course, name)
            return handle_request(self._sessions[name], request)

    def preload_results(self, name: str) -> None:
        """Loads a class's results in the background, which for 2,000 students takes over a second."""

        def load_questions() -> None:
            with contextlib.suppress(XiguaError):  # the screen reports it when it is opened
                self.handle_request(name, {"action": "listQuestions"})

        version = self._course.get_snapshot_path(name).stat().st_mtime_ns
        if self._preloaded_versions.get(name) != version:
            self._preloaded_versions[name] = version
            threading.Thread(target=load_questions, daemon=True).start()
