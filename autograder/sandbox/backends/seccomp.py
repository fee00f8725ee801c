"""The system calls that student code may make. Any other fails with "Operation not permitted"."""

import ctypes
import errno
import fcntl
import os
import socket
import struct
import tempfile
import termios
from contextlib import suppress

from autograder.sandbox.backends import linux

_ALLOWED = """
    read readv pread64 write writev pwrite64 lseek ftruncate fsync fdatasync fadvise64 dup
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    getdents getdents64 getcwd chdir fchdir readlink readlinkat umask
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect madvise msync mbind get_mempolicy membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack restart_syscall pause alarm setitimer getitimer exit exit_group wait4
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    pipe pipe2 eventfd2 poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    sendto recvfrom getsockname getpeername getsockopt
    getpid getppid gettid getuid geteuid getgid getegid getgroups getpgrp
    getrlimit getrusage getrandom uname sysinfo
"""
_CLONE_THREAD = 0x10000
_OWN_PID = 0x7A5B3C1D  # above any real one; each child writes its own over it


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def compile_filter(first_protected: int) -> bytes:
    """The filter as BPF. Descriptors from `first_protected` up cannot be closed."""
    import pyseccomp as seccomp  # fails where libseccomp is missing

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    with suppress(OSError):  # needs libseccomp 2.5
        rules.set_attr(seccomp.Attr.CTL_OPTIMIZE, 2)  # a binary tree, which loads faster

    def allow(name: str, *conditions: tuple[int, ...]) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:
            rules.add_rule(seccomp.ALLOW, name, *(seccomp.Arg(*test) for test in conditions))

    for name in _ALLOWED.split():
        allow(name)
    for name, position in (("close", 0), ("dup2", 1), ("dup3", 1)):
        allow(name, (position, seccomp.LT, first_protected))
    # Before its third version, Landlock lets a file opened for reading be truncated.
    for name, flags in (("open", 1), ("openat", 2)):
        allow(name, (flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, (flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    # Threads, but no process. The flags of clone3 cannot be read, so libc must fall back to clone.
    allow("clone", (0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    for name in ("kill", "tgkill"):
        allow(name, (0, seccomp.EQ, _OWN_PID))
    allow("prlimit64", (0, seccomp.EQ, 0))
    # For asyncio. A pair of datagram sockets could send to any address.
    allow("socketpair", (1, seccomp.MASKED_EQ, 0xF, socket.SOCK_STREAM))
    # Other commands lock shared files, change their flags, or aim signals at another process.
    allow("fcntl", (1, seccomp.LE, fcntl.F_SETFL))
    allow("fcntl", (1, seccomp.EQ, fcntl.F_DUPFD_CLOEXEC))
    for command in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.TCGETS):
        allow("ioctl", (1, seccomp.EQ, command))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def load_filter(compiled: bytes) -> None:
    instructions = compiled.replace(struct.pack("I", _OWN_PID), struct.pack("I", os.getpid()))
    program = _Program(len(instructions) // 8, instructions)
    linux.prctl(linux.SET_NO_NEW_PRIVILEGES, 1)
    linux.prctl(linux.SET_SECCOMP, 2, ctypes.addressof(program))  # 2: with a filter
