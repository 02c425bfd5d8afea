"""Lets the host read a child's replies in one batch. Linux only.

A host that blocks on the reply pipe wakes for every reply, and the context switches cost more than most calls.
It waits on this pipe instead, to which the child writes when it next blocks after a request.
The wait has a timeout, so no limit depends on the child.
"""

import contextlib
import os
import select
import sys

REPLY_PIPE_BYTES = 2**20


class WakeupPipe:
    def __init__(self, descriptor: int, reply_descriptor: int) -> None:
        assert sys.platform == "linux"
        import fcntl

        self._pipe, self._poller = open(descriptor, "rb", buffering=0), select.poll()  # noqa: SIM115
        self._poller.register(descriptor, select.POLLIN)
        os.set_blocking(descriptor, False)
        with contextlib.suppress(OSError):  # over the user's quota; a full pipe only delays the child
            fcntl.fcntl(reply_descriptor, fcntl.F_SETPIPE_SZ, REPLY_PIPE_BYTES)

    def clear(self) -> None:
        self._pipe.read(64)

    def wait(self, seconds: float) -> None:
        """Returns early if the child has written since `clear`, or has exited."""
        self._poller.poll(1000 * seconds)

    def close(self) -> None:
        self._pipe.close()
