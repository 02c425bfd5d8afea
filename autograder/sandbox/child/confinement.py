"""Landlock decides which files a child may touch, seccomp which system calls it may make, rlimits how much."""

import ctypes
import errno
import fcntl
import os
import resource
import site
import socket
import sys
import sysconfig
import tempfile
import termios
from collections.abc import Iterator
from pathlib import Path

import landlockpy
import psutil
import pyseccomp as seccomp
from landlockpy import AccessFS

import melon
from autograder import limits

READ = AccessFS.READ_FILE | AccessFS.READ_DIR
WRITE = (
    READ | AccessFS.WRITE_FILE | AccessFS.TRUNCATE | AccessFS.REFER
    | AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR
)  # fmt: skip
SYSTEM = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/share/fonts", "/usr/share/zoneinfo", "/etc/ld.so.cache")
# Everything else fails: sockets, new processes, signals to others, chmod, and all that root could do.
SYSTEM_CALLS = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2 fsync fdatasync
    ftruncate stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 umask
    brk mmap munmap mremap mprotect madvise futex set_robust_list set_tid_address rseq
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall setitimer getitimer alarm pause
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage sysinfo uname getrandom
    getpid getppid gettid getuid geteuid getgid getegid getrlimit sched_getaffinity sched_yield exit exit_group
    sendfile recvfrom getsockname msync
"""
# Landlock cannot restrict these to a directory, so they succeed without effect. shutil and sqlite3 need them.
IGNORED_SYSTEM_CALLS = "chmod fchmod fchmodat utimensat flock"
CLONE_THREAD = 0x10000
PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 22, 38
SECCOMP_MODE_FILTER = 2
BPF_INSTRUCTION_BYTES = 8
SOCKET_TYPE_MASK = 0xF
F_DUPFD_CLOEXEC, F_SETFL = 1030, 4


class FilterProgram(ctypes.Structure):
    """Linux's `struct sock_fprog`."""

    _fields_ = (("instruction_count", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class Confinement:
    """Prepared once in the worker, and entered by each child."""

    def __init__(self, temp_root: Path, secrets: list[Path]) -> None:
        directories = {*SYSTEM, sysconfig.get_path("stdlib"), f"{sys.base_prefix}/lib", *melon.__path__}
        packages = {Path(path).resolve() for path in (*site.getsitepackages(), site.getusersitepackages())}
        in_use = packages & {Path(path).resolve() for path in sys.path}
        self._roots = {path.resolve() for path in (*map(Path, directories), *in_use) if path.exists()}
        # The Python under a venv may have its own copy of the course.
        unused = {Path(sysconfig.get_path("stdlib"), "site-packages").resolve()} - in_use
        hidden = {path.resolve() for path in secrets} | unused
        # Landlock cannot subtract, so leaving out the secrets takes hundreds of rules. They form a layer
        # that all children share; a small second layer then keeps each child to its own temporary directory.
        self._shared_ruleset = _create_ruleset(temp_root)
        for root in self._roots:
            for path, access in _iterate_readable(root, hidden - {root}):
                self._shared_ruleset.allow_path(path, access)
        self._filter = _compile_filter(_create_system_call_filter())
        self._memory = psutil.Process().memory_info().vms + limits.MEMORY_BYTES
        self._libc = ctypes.CDLL(None, use_errno=True)

    def enter(self, temp_directory: Path) -> None:
        for kind, limit in (
            (resource.RLIMIT_AS, self._memory),
            (resource.RLIMIT_CPU, limits.CHILD_SECONDS),
            (resource.RLIMIT_FSIZE, limits.FILE_BYTES),
            (resource.RLIMIT_NOFILE, limits.OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            hard_limit = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (limit if hard_limit == resource.RLIM_INFINITY else min(limit, hard_limit),) * 2)
        with _create_ruleset(temp_directory) as child_ruleset, self._shared_ruleset:
            for root in self._roots:
                child_ruleset.allow_path(root, READ if root.is_dir() else AccessFS.READ_FILE)
            self._shared_ruleset.restrict()
            child_ruleset.restrict()
        self._call_prctl(PR_SET_NO_NEW_PRIVS, 1)
        self._call_prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(self._filter))

    def _call_prctl(self, option: int, argument: int, address: int = 0) -> None:
        if self._libc.prctl(option, *map(ctypes.c_ulong, (argument, address, 0, 0))):
            raise OSError(ctypes.get_errno(), f"prctl option {option} failed")


def _create_ruleset(writable: Path) -> landlockpy.Ruleset:
    ruleset = landlockpy.Ruleset()
    ruleset.allow_path(writable, WRITE)
    ruleset.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE)
    ruleset.allow_path("/dev/urandom", AccessFS.READ_FILE)
    return ruleset


def _iterate_readable(root: Path, secrets: set[Path]) -> Iterator[tuple[Path, AccessFS]]:
    """The largest subtrees of `root` that hold none of `secrets`, and the directories above them."""
    ancestors, pending = {parent for secret in secrets for parent in secret.parents}, [root]
    while pending:
        if (path := pending.pop()) in secrets or not path.exists():
            continue
        if path in ancestors:
            yield path, AccessFS.READ_DIR  # imports list their directory
            pending += [child for child in path.iterdir() if not child.is_symlink()]  # a link has its target's access
        else:
            yield path, READ if path.is_dir() else AccessFS.READ_FILE


def _compile_filter(rules: seccomp.SyscallFilter) -> FilterProgram:
    """`rules.load()` would compile the rules again in every child."""
    with tempfile.TemporaryFile() as file:  # conda's Python has no os.memfd_create
        rules.export_bpf(file)
        file.seek(0)
        instructions = file.read()
    return FilterProgram(len(instructions) // BPF_INSTRUCTION_BYTES, instructions)


def _create_system_call_filter() -> seccomp.SyscallFilter:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for name in SYSTEM_CALLS.split():
        rules.add_rule(seccomp.ALLOW, name)
    # Before Linux 6.2 Landlock lets O_RDONLY | O_TRUNC empty a file that is only readable.
    for name, flags in (("open", 1), ("openat", 2)):
        for mask, value in ((os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)):
            rules.add_rule(seccomp.ALLOW, name, seccomp.Arg(flags, seccomp.MASKED_EQ, mask, value))
    rules.add_rule(seccomp.ALLOW, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    rules.add_rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(2, seccomp.EQ, 0))
    rules.add_rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.LE, F_SETFL))
    rules.add_rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.EQ, F_DUPFD_CLOEXEC))
    # asyncio wakes its loop through a connected pair of sockets, which can reach nothing else.
    is_stream = seccomp.Arg(1, seccomp.MASKED_EQ, SOCKET_TYPE_MASK, socket.SOCK_STREAM)
    rules.add_rule(seccomp.ALLOW, "socketpair", seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX), is_stream)
    rules.add_rule(seccomp.ALLOW, "sendto", seccomp.Arg(4, seccomp.EQ, 0))
    rules.add_rule(seccomp.ALLOW, "ioctl", seccomp.Arg(1, seccomp.EQ, termios.FIONBIO))
    for name in IGNORED_SYSTEM_CALLS.split():
        rules.add_rule(seccomp.ERRNO(0), name)
    # A real lock on a shared library would be a channel between two children.
    rules.add_rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.EQ, fcntl.F_GETLK))
    for command in (fcntl.F_SETLK, fcntl.F_SETLKW):
        rules.add_rule(seccomp.ERRNO(0), "fcntl", seccomp.Arg(1, seccomp.EQ, command))
    # These answers make libc and Python fall back on calls that are allowed.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "copy_file_range")
    rules.add_rule(seccomp.ERRNO(errno.ENOTTY), "ioctl", seccomp.Arg(1, seccomp.NE, termios.FIONBIO))
    for name in ("listxattr", "llistxattr", "flistxattr"):
        rules.add_rule(seccomp.ERRNO(errno.ENOTSUP), name)
    return rules
