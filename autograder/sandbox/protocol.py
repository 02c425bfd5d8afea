"""The names that the trusted process and a child both use in their messages."""

from enum import StrEnum, auto
from typing import Any

# The checkpoints that follow the notebook's own `check` calls. Neither can be an exercise's name.
FINAL = "<final>"
RECOVERED = "<recovered>"
# The result of a call to a reference solution that was refused or raised.
NO_RESULT = "{}"


class EnvironmentCause(StrEnum):
    """Why code that fails here may work on the student's computer."""

    NONE = ""
    PACKAGE = auto()
    FILE = auto()
    DENIED = auto()
    MEMORY = auto()
    INPUT = auto()
    VERSION = auto()
    TIMEOUT = auto()


def parse_environment_cause(reply: dict[str, Any]) -> EnvironmentCause:
    if not (name := reply.get("environment")):
        return EnvironmentCause.NONE
    return next((cause for cause in EnvironmentCause if cause == name), EnvironmentCause.NONE)
