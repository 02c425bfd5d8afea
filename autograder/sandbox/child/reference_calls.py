"""Both ends of a call from a student's child to a reference solution, which runs in another child.

Arguments and results travel as JSON text, which the host forwards and caches without parsing.
"""

import functools
import json
from typing import Any

import numpy as np

from autograder.sandbox.child.session import Session
from autograder.sandbox.protocol import NO_RESULT
from melon.checking.calling import Namespace, find_function
from melon.checking.serialization import decode, encode
from melon.checking.substitution import adapt_reference_solution


def request_reference_call(session: Session, name: str, /, *args: Any, **kwargs: Any) -> Any:
    """Runs in the student's child. The host forwards the request only if `name` is substituted."""
    reply = json.loads(_request_result(session, name, json.dumps(encode([args, kwargs]), ensure_ascii=False)))
    value = decode(reply["value"])
    return np.array(value) if reply["type"] == "ndarray" else tuple(value) if reply["type"] == "tuple" else value


@functools.lru_cache(maxsize=512)
def _request_result(session: Session, name: str, arguments: str) -> str:
    """A growing tree repeats many calls, such as a node's entropy for each attribute.

    A failure raises, and so is not cached: a refused `name` may be substituted later.
    """
    session.send(reference_call=name, arguments=arguments)
    if (result := str(session.receive()["result"])) == NO_RESULT:
        raise TypeError(f"{name} 的参数不对")
    return result


def execute_reference_call(namespace: Namespace, name: str, arguments: str) -> str:
    """Runs in the child that holds the reference solutions. The result is `NO_RESULT` if the call raises."""
    try:
        args, kwargs = decode(json.loads(arguments), functools.partial(find_function, namespace))
        value = adapt_reference_solution(namespace[name])(*args, **kwargs)
        return json.dumps({"value": encode(value), "type": type(value).__name__}, ensure_ascii=False)
    except Exception:
        return NO_RESULT
