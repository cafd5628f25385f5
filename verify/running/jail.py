"""Confine a worker with Linux namespaces, so that its programs see only the paths given to them.

A worker is the process that starts and measures programs (see worker.py). Here it
becomes process 1 of a new PID namespace, so its programs cannot kill it, cannot see processes
outside, and die with it. Its root becomes an empty file system with the visible paths mounted
read-only, and it has no network. This needs Linux 5.14 and user namespaces, but no privileges.

This module imports little, because a program's measured peak memory starts at the worker's.
"""

import ctypes
import os
import resource
import signal
from collections.abc import Sequence

SCRATCH = "/scratch/run"  # The working folder of confined programs.
WRITABLE = {"/scratch": 600, "/tmp": 256, "/dev/shm": 64}  # Each folder's capacity in MiB.
# The most processes and threads, counted together, that may exist in the sandbox.
MAX_TASKS = 512
_MAX_FILES_PER_FOLDER = 20_000
_NOBODY_UID = 65534
# The new root is assembled here, in a private mount namespace, and then moved to "/".
_NEW_ROOT = "/tmp"
_DEVICES = [f"/dev/{name}" for name in ("null", "zero", "full", "random", "urandom")]
_DEVICE_LINKS = {"fd": "", "stdin": "/0", "stdout": "/1", "stderr": "/2"}

# From the kernel's headers: sched.h, mount.h, fcntl.h, prctl.h, keyctl.h and unistd.h.
_CLONE_NEWNS, _CLONE_NEWUSER = 0x20000, 0x10000000
_CLONE_NEWUTS, _CLONE_NEWIPC = 0x4000000, 0x8000000
_CLONE_NEWPID, _CLONE_NEWNET = 0x20000000, 0x40000000
_MS_RDONLY, _MS_NOSUID, _MS_NODEV, _MS_NOEXEC = 1, 2, 4, 8
_MS_BIND, _MS_REC, _MS_PRIVATE, _MNT_DETACH = 0x1000, 0x4000, 0x40000, 2
_AT_FDCWD, _AT_RECURSIVE, _MOUNT_ATTR_RDONLY, _MOUNT_ATTR_NOSUID = -100, 0x8000, 1, 2
_PR_SET_DUMPABLE, _PR_SET_NO_NEW_PRIVS = 4, 38
_SYS_MOUNT_SETATTR = 442
_SYS_KEYCTL, _KEYCTL_JOIN_SESSION_KEYRING = {"x86_64": 250, "aarch64": 219}, 1

_LIBC = ctypes.CDLL(None, use_errno=True)


def substitute_user() -> int | None:
    """If fxx runs as root, whom process limits do not bind, return the uid to switch to."""
    with open("/proc/self/uid_map", "rb") as mapping:
        is_host_namespace = mapping.read().split() == [b"0", b"0", b"4294967295"]
    return _NOBODY_UID if is_host_namespace and os.geteuid() == 0 else None


def enter(readable: Sequence[str], hidden: Sequence[str], writable: Sequence[str]) -> None:
    """Fork, and return only in the child, which is confined. The parent waits for it and exits."""
    other_user, user, group = substitute_user(), os.geteuid(), os.getegid()
    if other_user is None:  # Inside a user namespace, the other namespaces need no privilege.
        _call_libc("unshare", _CLONE_NEWUSER)
        maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
        for name, text in maps.items():
            with open(f"/proc/self/{name}", "wb", buffering=0) as file:
                file.write(text.encode())
    _call_libc("unshare", _CLONE_NEWPID | _CLONE_NEWNET | _CLONE_NEWIPC | _CLONE_NEWUTS)
    if child := os.fork():
        os.waitpid(child, 0)
        os._exit(0)
    os.umask(0o022)
    _call_libc("unshare", _CLONE_NEWNS)
    _mount(None, "/", None, _MS_REC | _MS_PRIVATE)
    _build_root(readable, hidden, writable)
    os.chdir(_NEW_ROOT)
    _call_libc("pivot_root", b".", b".")
    _call_libc("umount2", b".", _MNT_DETACH)
    os.chdir("/")
    _drop_rights(other_user)
    os.mkdir(SCRATCH)


def _build_root(readable: Sequence[str], hidden: Sequence[str], writable: Sequence[str]) -> None:
    # Top-level symlinks are copied, not mounted. On most systems, /bin is a link into /usr.
    links = {path: os.readlink(path) for path in readable if _is_top_link(path)}
    # Open the paths before mounting the new root, which covers any that lie under /tmp.
    wanted = [path for path in (*readable, *writable, *_DEVICES) if path not in links]
    sources = {path: os.open(path, os.O_PATH) for path in wanted if os.path.exists(path)}
    _mount("tmpfs", _NEW_ROOT, "tmpfs", _MS_NOSUID | _MS_NODEV, "mode=755")
    for folder, mebibytes in WRITABLE.items():
        os.makedirs(_NEW_ROOT + folder)
        options = f"mode=1777,size={mebibytes}m,nr_inodes={_MAX_FILES_PER_FOLDER}"
        _mount("tmpfs", _NEW_ROOT + folder, "tmpfs", _MS_NOSUID | _MS_NODEV, options)
    # Mount parents before children, so that a child can hide or reveal part of its parent.
    for path in sorted({*sources, *hidden}, key=len):
        if path in sources:
            _bind(sources[path], _NEW_ROOT + path, is_writable=path in writable)
        elif os.path.isdir(_NEW_ROOT + path):
            _mount("tmpfs", _NEW_ROOT + path, "tmpfs", _MS_NOSUID | _MS_NODEV, "mode=755,size=4k")
        elif os.path.isfile(_NEW_ROOT + path):
            _bind(sources[os.devnull], _NEW_ROOT + path, is_writable=False)
    for descriptor in sources.values():
        os.close(descriptor)
    links |= {f"/dev/{name}": f"/proc/self/fd{end}" for name, end in _DEVICE_LINKS.items()}
    for path, target in links.items():
        os.symlink(target, _NEW_ROOT + path)
    os.mkdir(f"{_NEW_ROOT}/proc")
    _mount("proc", f"{_NEW_ROOT}/proc", "proc", _MS_RDONLY | _MS_NOSUID | _MS_NODEV | _MS_NOEXEC)
    _make_read_only(_NEW_ROOT, 0)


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
    if number := _SYS_KEYCTL.get(os.uname().machine):  # Leave the keyring, which may hold secrets.
        _LIBC.syscall(number, _KEYCTL_JOIN_SESSION_KEYRING, None)
    if other_user is not None:
        os.setgroups([])
        os.setresgid(other_user, other_user, other_user)
        os.setresuid(other_user, other_user, other_user)
    # Enter a user namespace that maps no user. There, programs cannot change the mounts or create
    # further namespaces, and only their own processes count towards the process limit.
    _call_libc("unshare", _CLONE_NEWUSER)
    _call_libc("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call_libc("prctl", _PR_SET_DUMPABLE, 0, 0, 0, 0)  # Hide the worker's memory from programs.
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # With no handler, process 1 ignores the signal.
    set_hard_limit(resource.RLIMIT_NPROC, MAX_TASKS)
    set_hard_limit(resource.RLIMIT_CORE, 0)


def set_hard_limit(kind: int, limit: int) -> None:
    """Lower both the soft and the hard resource limit, so that no program can raise it again."""
    hard = resource.getrlimit(kind)[1]
    limit = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
    resource.setrlimit(kind, (limit, limit))


def _make_read_only(path: str, flags: int) -> None:
    attributes = (ctypes.c_uint64 * 4)(_MOUNT_ATTR_RDONLY | _MOUNT_ATTR_NOSUID)
    size = ctypes.sizeof(attributes)
    _call_libc("syscall", _SYS_MOUNT_SETATTR, _AT_FDCWD, os.fsencode(path), flags, attributes, size)


def _mount(
    source: str | None, target: str, kind: str | None, flags: int, options: str = ""
) -> None:
    source_bytes, target_bytes, kind_bytes = (t and os.fsencode(t) for t in (source, target, kind))
    _call_libc("mount", source_bytes, target_bytes, kind_bytes, flags, options.encode() or None)


def _call_libc(name: str, *arguments: object) -> None:
    # Pass integers as C longs: the kernel reads whole registers, and an int fills only half.
    widened = (ctypes.c_long(a) if isinstance(a, int) else a for a in arguments)
    if getattr(_LIBC, name)(*widened) < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{name}: {os.strerror(number)}")
