"""The system calls that student code may make. Every other one fails, for root too."""

import ctypes
import errno
import fcntl
import mmap
import os
import termios
from collections.abc import Callable

ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    fstat stat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getdents getdents64 getcwd chdir fchdir ftruncate umask
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk munmap mremap mprotect madvise mbind membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer pause
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    poll ppoll select pselect6 getrandom getrlimit uname sysinfo exit exit_group
    getpid getppid gettid getuid geteuid getgid getegid
""".split()  # noqa: SIM905
# No limit counts time spent waiting for the disk, so code has no way to ask for such a wait.
WAITS_FOR_DISK = os.O_DSYNC | os.O_DIRECT
CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 4, 22, 38
SECCOMP_MODE_FILTER = 2
CAPABILITIES_V3, CAP_DAC_READ_SEARCH = 0x20080522, 2

libc = ctypes.CDLL(None, use_errno=True)


class FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def prctl(*arguments: int) -> None:
    if libc.prctl(*map(ctypes.c_ulong, (*arguments, 0, 0, 0, 0)[:5])):
        raise OSError(ctypes.get_errno(), "prctl failed")


def die_with_parent(signal: int) -> None:
    prctl(PR_SET_PDEATHSIG, signal)


def drop_capabilities() -> None:
    """Root keeps one: reading whatever Landlock allows, since Python may be in another's home."""
    header = (ctypes.c_uint32 * 2)(CAPABILITIES_V3, 0)
    held = (ctypes.c_uint32 * 6)()  # Effective, permitted and inheritable, in two halves.
    libc.capget(header, held)
    kept = held[0] & (1 << CAP_DAC_READ_SEARCH)
    if libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise OSError(ctypes.get_errno(), "capset failed")


def compile_filter() -> Callable[[], None]:
    """Builds the filter once, and returns the quick step that a child takes to load it."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: tuple[int, ...]) -> None:
        # An old libseccomp doesn't know the newest calls, and Arm lacks the oldest.
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(seccomp.ALLOW, name, *(seccomp.Arg(*each) for each in conditions))

    for name in ALLOWED:
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Not O_RDONLY | O_TRUNC, which empties a readable file under Landlock before Linux 6.2.
        allow(name, (flags, seccomp.MASKED_EQ, os.O_TRUNC | WAITS_FOR_DISK, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, (flags, seccomp.MASKED_EQ, os.O_ACCMODE | WAITS_FOR_DISK, mode))
    for name in ("fsync", "fdatasync"):
        rules.add_rule(seccomp.ERRNO(0), name)  # It succeeds at once.
    # Not shared anonymous memory: pages of it stay in use after leaving the address space.
    for flag in (mmap.MAP_SHARED, mmap.MAP_ANONYMOUS):
        allow("mmap", (3, seccomp.MASKED_EQ, flag, 0))
    allow("clone", (0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    allow("prlimit64", (0, seccomp.EQ, 0), (2, seccomp.EQ, 0))  # Only to read its own limits.
    # Not F_SETOWN, which is a way to send signals.
    for command in ("GETFD", "SETFD", "GETFL", "SETFL", "DUPFD", "DUPFD_CLOEXEC"):
        allow("fcntl", (1, seccomp.EQ, getattr(fcntl, f"F_{command}")))
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX):
        allow("ioctl", (1, seccomp.EQ, request))
    if seccomp.resolve_syscall(seccomp.Arch.NATIVE, "clone3") >= 0:
        # Its flags can't be inspected, and on this error the C library falls back to clone.
        rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")

    reading, writing = os.pipe()  # Conda's Python has no memfd_create. A pipe holds any filter.
    with open(writing, "wb") as sink:
        rules.export_bpf(sink)
    with open(reading, "rb") as source:
        instructions = source.read()
    program = FilterProgram(len(instructions) // 8, instructions)

    def load() -> None:
        prctl(PR_SET_NO_NEW_PRIVS, 1)
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(program))

    return load
