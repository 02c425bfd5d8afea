"""Starts `python -m MODULE` by forking an interpreter that has already imported its libraries.

The tests start hundreds of workers and kernels, and importing takes most of each start. multiprocessing's own fork
server does not fit, as there is only one, and workers and kernels need different modules and variables.
"""

import contextlib
import fcntl
import gc
import importlib
import json
import os
import runpy
import signal
import socket
import subprocess
import sys

import psutil

MAX_REQUEST_BYTES = 2**17
MAX_DESCRIPTORS = 8
GC_THRESHOLD = 20_000


class ForkServer:
    """`environment` holds the variables that act while the interpreter starts and imports `module_names`."""

    def __init__(self, module_names, environment):
        self._requests, server_socket = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with server_socket:
            command = [sys.executable, __file__, *module_names]
            self._server = subprocess.Popen(command, stdin=server_socket, env=environment)

    def start_process(self, command, cwd, env, pass_fds=(), **_):
        """Replaces `subprocess.Popen`. The process reads a pipe, and shares this one's standard output and error."""
        (stdin_read, stdin_write), (pid_read, pid_write) = os.pipe(), os.pipe()
        arguments = command[command.index("-m") + 1 :]
        request = {"arguments": arguments, "cwd": str(cwd), "env": env, "targets": [0, 1, 2, *pass_fds]}
        socket.send_fds(self._requests, [json.dumps(request).encode()], [pid_write, stdin_read, 1, 2, *pass_fds])
        os.close(stdin_read)
        os.close(pid_write)
        with os.fdopen(pid_read) as pid_pipe:
            return ForkedProcess(int(pid_pipe.readline()), os.fdopen(stdin_write, "wb"))

    def close(self):
        self._requests.close()
        self._server.wait()


class ForkedProcess:
    """The part of `subprocess.Popen` that WorkerPool and jupyter_client use. The exit status is not available."""

    stdout = stderr = None

    def __init__(self, pid, stdin):
        self.pid, self.stdin, self._process = pid, stdin, psutil.Process(pid)

    def poll(self):
        return None if self._process.is_running() else 0

    def wait(self):
        self._process.wait()
        return 0

    def communicate(self):
        with contextlib.suppress(BrokenPipeError):
            self.stdin.close()
        self.wait()

    def send_signal(self, number):
        with contextlib.suppress(psutil.NoSuchProcess):
            self._process.send_signal(number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def serve_requests(requests):
    """Returns only in a forked process, with its request and descriptors."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        message, descriptors, _, _ = socket.recv_fds(requests, MAX_REQUEST_BYTES, MAX_DESCRIPTORS)
        if not message:  # the test process has closed its socket
            os._exit(0)
        if os.fork() == 0:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            os.setsid()  # before the reply, as jupyter_client then reads the process group
            with os.fdopen(descriptors[0], "w") as pid_pipe:
                print(os.getpid(), file=pid_pipe)
            return json.loads(message), descriptors[1:]
        for descriptor in descriptors:
            os.close(descriptor)


def run_module(request, descriptors):
    # Moved above every target first, so that no `dup2` overwrites a descriptor that is still needed.
    targets = request["targets"]
    moved = [fcntl.fcntl(descriptor, fcntl.F_DUPFD, max(targets) + 1) for descriptor in descriptors]
    for descriptor in descriptors:
        os.close(descriptor)
    for descriptor, target in zip(moved, targets, strict=True):
        os.dup2(descriptor, target)
        os.close(descriptor)
    os.chdir(request["cwd"])
    os.environ.clear()
    os.environ.update(request["env"])
    sys.argv = request["arguments"]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


def main():
    del sys.path[0]  # this directory. Under -P, a kernel would not add its working directory.
    gc.set_threshold(GC_THRESHOLD)
    for name in sys.argv[1:]:
        importlib.import_module(name)
    gc.freeze()
    with socket.socket(fileno=os.dup(0)) as requests:
        request, descriptors = serve_requests(requests)
    run_module(request, descriptors)


if __name__ == "__main__":
    main()
