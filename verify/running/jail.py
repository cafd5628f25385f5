"""Move a worker into Linux namespaces, where it and its programs see only what they are given.

Only system.py calls this, in a worker that has just started. The worker becomes process 1 of a
process namespace. So its programs cannot kill it, cannot see any other process, and die with it.
Its root is an empty file system, into which the visible paths are bound read-only, and its network
has no interface that is up. It needs no privilege, but it does need Linux 5.14 and user namespaces.

Like the worker, this module imports little, since a program's peak memory starts at the worker's.
"""

import ctypes
import os
import resource
import signal
from collections.abc import Sequence

# The folder in which programs run, and all the folders that they can write in, with their MiB.
SCRATCH = "/scratch/run"
WRITABLE = {"/scratch": 600, "/tmp": 256, "/dev/shm": 64}
# Processes and threads together.
MAX_TASKS = 512
_MAX_FILES = 20_000
_NOBODY = 65534
# The new root is put together here, in a mount namespace of its own, and then moved to "/".
_NEW = "/tmp"
_DEVICES = [f"/dev/{name}" for name in ("null", "zero", "full", "random", "urandom")]
_DEVICE_LINKS = {"fd": "", "stdin": "/0", "stdout": "/1", "stderr": "/2"}

# From the kernel's headers: sched.h, mount.h, fcntl.h, prctl.h, keyctl.h and unistd.h.
_CLONE_NEWNS, _CLONE_NEWUSER = 0x20000, 0x10000000
_CLONE_NEWUTS, _CLONE_NEWIPC, _CLONE_NEWPID, _CLONE_NEWNET = (
    0x4000000,
    0x8000000,
    0x20000000,
    0x40000000,
)
_MS_RDONLY, _MS_NOSUID, _MS_NODEV, _MS_NOEXEC = 1, 2, 4, 8
_MS_BIND, _MS_REC, _MS_PRIVATE, _MNT_DETACH = 0x1000, 0x4000, 0x40000, 2
_AT_FDCWD, _AT_RECURSIVE, _MOUNT_ATTR_RDONLY, _MOUNT_ATTR_NOSUID = -100, 0x8000, 1, 2
_PR_SET_DUMPABLE, _PR_SET_NO_NEW_PRIVS = 4, 38
_SYS_MOUNT_SETATTR = 442
_SYS_KEYCTL, _KEYCTL_JOIN_SESSION_KEYRING = {"x86_64": 250, "aarch64": 219}, 1

_LIBC = ctypes.CDLL(None, use_errno=True)


def programs_user() -> int | None:
    """The user that confined programs run as, if not fxx's own. No process limit binds root."""
    with open("/proc/self/uid_map", "rb") as mapping:
        is_the_machines = mapping.read().split() == [b"0", b"0", b"4294967295"]
    return _NOBODY if is_the_machines and os.geteuid() == 0 else None


def enter(readable: Sequence[str], hidden: Sequence[str], writable: Sequence[str]) -> None:
    """It returns in a child process, which is confined. The parent only waits for that child."""
    other_user, user, group = programs_user(), os.geteuid(), os.getegid()
    if other_user is None:  # In a user namespace, anyone may make the other kinds.
        _call("unshare", _CLONE_NEWUSER)
        maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
        for name, text in maps.items():
            with open(f"/proc/self/{name}", "wb", buffering=0) as file:
                file.write(text.encode())
    _call("unshare", _CLONE_NEWPID | _CLONE_NEWNET | _CLONE_NEWIPC | _CLONE_NEWUTS)
    if child := os.fork():
        os.waitpid(child, 0)
        os._exit(0)
    os.umask(0o022)
    _call("unshare", _CLONE_NEWNS)
    _mount(None, "/", None, _MS_REC | _MS_PRIVATE)
    _build_root(readable, hidden, writable)
    os.chdir(_NEW)
    _call("pivot_root", b".", b".")
    _call("umount2", b".", _MNT_DETACH)
    os.chdir("/")
    _drop_rights(other_user)
    os.mkdir(SCRATCH)


def _build_root(readable: Sequence[str], hidden: Sequence[str], writable: Sequence[str]) -> None:
    # Such as /bin, which is a link into /usr on most systems.
    links = {path: os.readlink(path) for path in readable if _is_top_link(path)}
    # They are opened first, since the new root will cover some of them.
    wanted = [path for path in (*readable, *writable, *_DEVICES) if path not in links]
    sources = {path: os.open(path, os.O_PATH) for path in wanted if os.path.exists(path)}
    _mount("tmpfs", _NEW, "tmpfs", _MS_NOSUID | _MS_NODEV, "mode=755")
    for folder, mebibytes in WRITABLE.items():
        os.makedirs(_NEW + folder)
        options = f"mode=1777,size={mebibytes}m,nr_inodes={_MAX_FILES}"
        _mount("tmpfs", _NEW + folder, "tmpfs", _MS_NOSUID | _MS_NODEV, options)
    # Outer paths come first, so that an inner one can hide or show a part of them.
    for path in sorted({*sources, *hidden}, key=len):
        if path in sources:
            _bind(sources[path], _NEW + path, is_writable=path in writable)
        elif os.path.isdir(_NEW + path):
            _mount("tmpfs", _NEW + path, "tmpfs", _MS_NOSUID | _MS_NODEV, "mode=755,size=4k")
        elif os.path.isfile(_NEW + path):
            _bind(sources[os.devnull], _NEW + path, is_writable=False)
    for descriptor in sources.values():
        os.close(descriptor)
    links |= {f"/dev/{name}": f"/proc/self/fd{end}" for name, end in _DEVICE_LINKS.items()}
    for path, target in links.items():
        os.symlink(target, _NEW + path)
    os.mkdir(f"{_NEW}/proc")
    _mount("proc", f"{_NEW}/proc", "proc", _MS_RDONLY | _MS_NOSUID | _MS_NODEV | _MS_NOEXEC)
    _make_read_only(_NEW, 0)


def _is_top_link(path: str) -> bool:
    return os.path.dirname(path) == "/" and os.path.islink(path)


def _bind(descriptor: int, target: str, is_writable: bool) -> None:
    source = f"/proc/self/fd/{descriptor}"
    if os.path.isdir(source):
        os.makedirs(target, exist_ok=True)
    elif not os.path.exists(target):
        os.makedirs(os.path.dirname(target), exist_ok=True)
        os.close(os.open(target, os.O_CREAT))
    _mount(source, target, None, _MS_BIND | _MS_REC)
    if not is_writable:
        _make_read_only(target, _AT_RECURSIVE)


def _drop_rights(other_user: int | None) -> None:
    if number := _SYS_KEYCTL.get(os.uname().machine):  # A session's keyring may hold tokens.
        _LIBC.syscall(number, _KEYCTL_JOIN_SESSION_KEYRING, None)
    if other_user is not None:
        os.setgroups([])
        os.setresgid(other_user, other_user, other_user)
        os.setresuid(other_user, other_user, other_user)
    # A user namespace that maps no user owns none of the mounts, allows no further namespace,
    # and has a count of processes to itself.
    _call("unshare", _CLONE_NEWUSER)
    _call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call("prctl", _PR_SET_DUMPABLE, 0, 0, 0, 0)  # So no program can read the worker's memory.
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Process 1 gets only signals that it handles.
    limit_for_good(resource.RLIMIT_NPROC, MAX_TASKS)
    limit_for_good(resource.RLIMIT_CORE, 0)


def limit_for_good(kind: int, most: int) -> None:
    """Lower the hard limit too, so that no program can raise the soft one again."""
    hard = resource.getrlimit(kind)[1]
    most = most if hard == resource.RLIM_INFINITY else min(most, hard)
    resource.setrlimit(kind, (most, most))


def _make_read_only(path: str, flags: int) -> None:
    attributes = (ctypes.c_uint64 * 4)(_MOUNT_ATTR_RDONLY | _MOUNT_ATTR_NOSUID)
    size = ctypes.sizeof(attributes)
    _call("syscall", _SYS_MOUNT_SETATTR, _AT_FDCWD, os.fsencode(path), flags, attributes, size)


def _mount(
    source: str | None, target: str, kind: str | None, flags: int, options: str = ""
) -> None:
    source_bytes, target_bytes, kind_bytes = (t and os.fsencode(t) for t in (source, target, kind))
    _call("mount", source_bytes, target_bytes, kind_bytes, flags, options.encode() or None)


def _call(name: str, *arguments: object) -> None:
    # The kernel reads whole registers, so no argument may be a C int.
    widened = (ctypes.c_long(a) if isinstance(a, int) else a for a in arguments)
    if getattr(_LIBC, name)(*widened) < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{name}: {os.strerror(number)}")
