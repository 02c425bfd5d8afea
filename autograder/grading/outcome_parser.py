"""Validates the outcome of a call as a child reports it. Student code can forge any part of the reply."""

from typing import Any

from autograder.sandbox.host.connection import ChildTerminatedError
from melon.checking.slips import is_valid_slip
from melon.checking.spec import Outcome


def parse_outcome(reply: dict[str, Any]) -> Outcome:
    if "value" in reply:  # every other field has its default
        return Outcome(reply["value"])
    match reply.get("outcome"):
        case {
            "value": value,
            "error": str(error),
            "message": str(message),
            "line": int(line),
            "code": str(code),
            "function": str(function),
            "altered": list(altered),
            "substituted_functions": list(substituted_functions),
        }:
            slips = reply["outcome"].get("slips")
            names = [str(name)[:40] for name in altered[:10]]
            return Outcome(
                value,
                error[:60],
                message[:300],
                line,
                code[:500],
                function[:60],
                names,
                substituted_functions=substituted_functions,
                slips=list(filter(is_valid_slip, slips[:10])) if isinstance(slips, list) else [],
            )
    raise ChildTerminatedError(timed_out=False)
