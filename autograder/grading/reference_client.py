"""Forwards a student's calls to a substituted function to its reference solution.

The reference solutions run in a child of their own, under the same limits as the student's: the arguments
are the student's to choose, so the trusted process does not compute with them.
"""

import contextlib
import hashlib
from dataclasses import dataclass, field

from autograder import limits
from autograder.sandbox.host.connection import ChildTerminatedError, Connection
from autograder.sandbox.host.pool import WorkerPool
from autograder.sandbox.protocol import NO_RESULT

MAX_CACHE_CHARACTERS = 16 * limits.MB
# What an entry takes besides its result.
CACHE_ENTRY_OVERHEAD = 150


@dataclass
class ReferenceSolutions:
    sources: list[str]
    # The class faces the same cases, so the same few calls come from student after student.
    # The digest of a call -> its result.
    result_cache: dict[bytes, str] = field(default_factory=dict)
    cache_characters: int = 0

    def store_result(self, key: bytes, result: str) -> None:
        if self.cache_characters < MAX_CACHE_CHARACTERS:
            self.cache_characters += len(result) + CACHE_ENTRY_OVERHEAD
            self.result_cache[key] = result


class ReferenceSolutionClient:
    """For one student."""

    def __init__(self, solutions: ReferenceSolutions, pool: WorkerPool, children: contextlib.ExitStack) -> None:
        self._solutions, self._pool, self._children = solutions, pool, children
        self.child: Connection | None = None

    def forward_call(self, student: Connection, name: str, arguments: str) -> str:
        """`arguments` and the result are JSON text. `name` must be a substituted function."""
        cache_key = hashlib.sha256(f"{name} {arguments}".encode("utf-8", "surrogatepass")).digest()
        if (result := self._solutions.result_cache.get(cache_key)) is not None:
            return result
        try:
            child = self.child = student.delegate = self.child or self._start_child()
            child.set_cpu_timeout(limits.CALL_SECONDS)
            child.send(do="call_reference", name=name, arguments=arguments)
            result = str(child.receive().get("result", NO_RESULT))
        except ChildTerminatedError:
            self.child = None
            raise ChildTerminatedError(timed_out=True) from None
        self._solutions.store_result(cache_key, result)
        return result

    def _start_child(self) -> Connection:
        child = self._children.enter_context(self._pool.start_child())
        child.set_cpu_timeout(limits.IMPORT_SECONDS)
        child.send(do="load_references", sources=self._solutions.sources)
        child.receive()
        child.exclude_startup_cpu()
        return child
