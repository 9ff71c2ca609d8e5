"""Lifeboat's server side for a restore: adds writing to helper.py, to which it is joined. A sync never sends it.

Every path is walked from the root a folder at a time, by descriptor, and no link is followed.
Python 3.6 or later, standard library only. docs/protocol.md describes the messages.
"""
import contextlib
import errno
import hashlib
import json
import os
import stat
import struct
import time
from typing import Any, Callable, Dict, Iterator, List, Optional, Tuple

from helper import (CHUNK, FILE, FOLDER, LINK, OPEN_FILE, OPEN_FOLDER, RECORD, SECOND, Output, Request, Session,
                    main)

ENTER, BASIS, LITERAL, HOLE, COPY, SEAL = range(6)
WRITE_FILE, WRITE_LINK, HARD_LINK, MAKE_FOLDER, SET_ATTRIBUTES, REMOVE = range(6, 12)
DONE, STALE, REFUSED, MISMATCH = range(4)
NO_OWNER, NO_MODE, NO_DATE = 1, 2, 4
FOUND_FILE = struct.Struct('<BQqII')  # kind, size, seconds, nanoseconds, stamp
PIECE = 1 << 16
NEW_FILE = os.O_WRONLY | os.O_CREAT | os.O_EXCL
FEW = 64  # past this many files, one flush of their file system is quicker
NOT_AS_SCANNED = errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.ELOOP, errno.EEXIST, errno.ENOTEMPTY
NO_ROOM = errno.ENOSPC, errno.EDQUOT


class Unmet(Exception):
    """A change cannot be made. The argument is its result."""


class Fatal(Exception):
    """No further change can be made. The argument is the OSError."""


def plain(name: bytes) -> bytes:
    if name in (b'', b'.', b'..') or b'/' in name:
        raise OSError(errno.EINVAL, 'Not a plain name')
    return name


def quietly(action: Callable[..., object], *arguments: Any, **options: Any) -> bool:
    try:
        action(*arguments, **options)
        return True
    except (OSError, OverflowError):
        return False


def system_flush() -> Optional[Callable[[int], None]]:
    """syncfs, where there is one."""
    try:
        import ctypes
        syncfs = ctypes.CDLL(None, use_errno=True).syncfs
    except (ImportError, OSError, AttributeError):
        return None

    def flush(descriptor: int) -> None:
        if syncfs(descriptor):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return flush


class Unflushed:
    """The files and folders that a power cut could still take."""

    def __init__(self) -> None:
        self.syncfs = system_flush()
        self.held: List[int] = []
        self.disks: Dict[int, int] = {}  # a descriptor on each, once there are too many to hold

    def add(self, descriptor: int, device: int) -> None:
        if len(self.held) == FEW and not self.syncfs:
            self.flush()
        if len(self.held) < FEW:
            self.held.append(os.dup(descriptor))
        elif device not in self.disks:
            self.disks[device] = os.dup(descriptor)

    def flush(self) -> None:
        try:
            for descriptor in self.disks.values():
                (self.syncfs or os.fsync)(descriptor)
            for descriptor in self.held:
                info = os.fstat(descriptor)
                if info.st_dev in self.disks:
                    continue
                if stat.S_ISDIR(info.st_mode):
                    quietly(os.fsync, descriptor)  # not every file system can
                else:
                    os.fsync(descriptor)
        except OSError as error:
            raise Fatal(error)
        for descriptor in self.held + list(self.disks.values()):
            os.close(descriptor)
        self.held, self.disks = [], {}


class Change:
    """What one path is to become, and what the scan found there: nothing, if `found` is empty."""

    def __init__(self, number: int, folder: bytes, step: int, request: Request) -> None:
        self.number, self.folder = number, folder
        kind, self.mode, uid, gid, _, seconds, nanoseconds, length, self.size = RECORD.unpack(request.take(RECORD.size))
        self.kind, self.owners, self.mtime = kind, (uid, gid), seconds * SECOND + nanoseconds
        self.name = request.take(length)
        self.target = request.take(self.size) if kind == LINK else b''
        self.found = request.take(request.number())
        self.draft = b'.lifeboat-' + request.take(8).hex().encode() if step <= HARD_LINK else b''
        self.hash = request.take(32) if step in (WRITE_FILE, HARD_LINK) else b''
        self.kept = request.number() if step == WRITE_FILE else 0
        self.twin = request.take(request.number()) if step == HARD_LINK else b''
        self.inode = self.shortfalls = 0

    def path(self) -> bytes:
        return self.folder + b'/' + self.name if self.folder else self.name

    def dress(self, item: Any, **link: Any) -> os.stat_result:
        """Gives a descriptor, or a link by name, its owners, mode and date, and notes which did not hold."""
        info = os.stat(item, **link)
        owners, mode = (info.st_uid, info.st_gid), self.mode
        if owners != self.owners:
            if quietly(os.chown, item, *self.owners, **link) or quietly(os.chown, item, -1, self.owners[1], **link):
                info = os.stat(item, **link)
            mode &= ~(stat.S_ISUID * (info.st_uid != self.owners[0]) | stat.S_ISGID * (info.st_gid != self.owners[1]))
        if not link:
            quietly(os.chmod, item, mode)
        quietly(os.utime, item, ns=(info.st_atime_ns, self.mtime), **link)
        info = os.stat(item, **link)
        self.shortfalls = (NO_OWNER * ((info.st_uid, info.st_gid) != self.owners)
                           | NO_MODE * (not link and info.st_mode & 0o7777 != self.mode)
                           | NO_DATE * (abs(info.st_mtime_ns - self.mtime) >= 2 * SECOND))  # FAT only rounds
        return info


class Writer:
    """Carries out steps. Each change gets one outcome, by its number."""

    def __init__(self, root: int, output: Output, stamp_of: Callable[[os.stat_result], int]) -> None:
        self.root, self.output, self.stamp_of = root, output, stamp_of
        self.count, self.folder, self.basis = 0, b'', b''
        self.entered: Optional[Tuple[bytes, int]] = None
        self.is_writable = False
        self.unflushed = Unflushed()
        self.writing: Optional[Change] = None
        self.descriptor, self.offset, self.digest = -1, 0, hashlib.sha256()
        self.waiting: Dict[bytes, Change] = {}  # drafts that replace something, and so must be flushed first
        self.folders: List[Change] = []  # whose attributes come last
        self.unlocked: Dict[bytes, os.stat_result] = {}
        # A change to one name of a file moves the stamp of its others. By inode: its size and date, and its old looks.
        self.touched: Dict[Tuple[int, int], Tuple[int, int, bytes]] = {}
        self.hashes: Dict[Tuple[int, ...], bytes] = {}  # of files that have been linked to

    def walk(self, path: bytes) -> int:
        descriptor = os.dup(self.root)
        for name in path.split(b'/') if path else ():
            try:
                inner = os.open(plain(name), OPEN_FOLDER, dir_fd=descriptor)
            finally:
                os.close(descriptor)
            descriptor = inner
        return descriptor

    def enter(self, path: bytes, to_write: bool = True) -> int:
        if not self.entered or self.entered[0] != path:
            self.leave()
            self.entered, self.is_writable = (path, self.walk(path)), False
        descriptor = self.entered[1]
        if to_write and not self.is_writable:
            self.is_writable, info = True, os.fstat(descriptor)
            if not os.access('.', os.W_OK, dir_fd=descriptor) and quietly(os.chmod, descriptor, info.st_mode | 0o700):
                self.unlocked.setdefault(path, info)
        return descriptor

    def leave(self) -> None:
        if self.entered:
            descriptor, self.entered = self.entered[1], None
            self.unflushed.add(descriptor, os.fstat(descriptor).st_dev)
            os.close(descriptor)

    def open_file(self, path: bytes) -> int:
        above, _, name = path.rpartition(b'/')
        folder = self.walk(above)
        try:
            if not stat.S_ISREG(os.lstat(plain(name), dir_fd=folder).st_mode):
                raise Unmet(STALE)
            return os.open(name, OPEN_FILE, dir_fd=folder)
        finally:
            os.close(folder)

    def pieces(self, descriptor: int, start: int, length: int) -> Iterator[bytes]:
        for at in range(start, start + length, PIECE):
            yield os.pread(descriptor, min(PIECE, start + length - at), at)
            self.output.progress()

    def hash_of(self, descriptor: int, length: int) -> Any:
        whole = hashlib.sha256()
        for piece in self.pieces(descriptor, 0, length):
            whole.update(piece)
        return whole

    def looks(self, info: os.stat_result) -> bytes:
        size, mtime, before = self.touched.get((info.st_dev, info.st_ino), (-1, 0, b''))
        if (size, mtime) == (info.st_size, info.st_mtime_ns):
            return before
        seconds, nanoseconds = divmod(info.st_mtime_ns, SECOND)
        return FOUND_FILE.pack(FILE, info.st_size, seconds, nanoseconds, self.stamp_of(info))

    def touch(self, info: os.stat_result, looks: bytes) -> None:
        self.touched[info.st_dev, info.st_ino] = info.st_size, info.st_mtime_ns, looks

    def check(self, change: Change, folder: int) -> os.stat_result:
        """Raises unless the path is as the scan found it."""
        info = os.lstat(plain(change.name), dir_fd=folder)
        if stat.S_ISLNK(info.st_mode):
            now = bytes([LINK]) + os.readlink(change.name, dir_fd=folder)
        else:
            now = self.looks(info) if stat.S_ISREG(info.st_mode) else bytes([FOLDER]) * stat.S_ISDIR(info.st_mode)
        if not now or now != change.found:
            raise Unmet(STALE)
        if now[0] == FILE and info.st_nlink > 1:
            self.touch(info, now)
        return info

    def check_free(self, change: Change, folder: int) -> None:
        if not quietly(os.lstat, change.name, dir_fd=folder):
            return
        if os.fsdecode(change.name) not in os.listdir(folder):
            raise OSError(errno.EINVAL, 'That disk cannot tell its name from another in the same folder')
        raise Unmet(STALE)

    def report(self, change: Change, result: int, why: str = '') -> None:
        words = why.encode()[:255]
        self.output.add(struct.pack('<IBB', change.number, result, len(words) if result else change.shortfalls) + words)

    def attempt(self, change: Change, action: Callable[..., None], *arguments: Any) -> None:
        """Whatever fails takes its draft with it. Only a full or read-only disk stops the other changes."""
        try:
            action(change, *arguments)
        except BrokenPipeError:  # the link is cut, and the draft is for the next run
            raise
        except (OSError, Unmet) as error:
            if change is self.writing:
                self.close_draft()
            if change.draft:
                quietly(lambda: os.unlink(change.draft, dir_fd=self.enter(change.folder)))
            if isinstance(error, Unmet):
                self.report(change, error.args[0])
            elif error.errno in NO_ROOM or error.errno == errno.EROFS:
                raise Fatal(error)
            else:
                self.report(change, STALE if error.errno in NOT_AS_SCANNED else REFUSED, error.strerror or '')

    def write_file(self, change: Change) -> None:
        folder = self.enter(change.folder)
        if change.size > PIECE and change.found:  # so that the client need not send it all in vain
            self.check(change, folder)
        elif change.size > PIECE:
            self.check_free(change, folder)
        if change.kept:
            return self.resume(change, folder)
        try:
            self.descriptor = os.open(change.draft, NEW_FILE, 0o600, dir_fd=folder)
        except FileExistsError:
            os.unlink(change.draft, dir_fd=folder)
            self.descriptor = os.open(change.draft, NEW_FILE, 0o600, dir_fd=folder)
        self.writing, self.offset, self.digest = change, 0, hashlib.sha256()

    def resume(self, change: Change, folder: int) -> None:
        try:
            self.descriptor = os.open(change.draft, os.O_RDWR | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        except OSError:
            raise Unmet(MISMATCH)
        self.writing, self.offset, info = change, change.kept, os.fstat(self.descriptor)
        # One that has another name or owner could be somebody's file, or be altered once it has been checked.
        is_ours = stat.S_ISREG(info.st_mode) and info.st_nlink == 1 and info.st_uid == os.geteuid()
        if not is_ours or info.st_size != change.kept:
            raise Unmet(MISMATCH)
        self.digest = self.hash_of(self.descriptor, change.kept)

    def close_draft(self) -> None:
        self.writing = None
        os.close(self.descriptor)

    def expect(self, change: Change, length: int) -> None:
        if self.offset + length > change.size:
            raise Unmet(MISMATCH)

    def append(self, change: Change, data: bytes) -> None:
        self.expect(change, len(data))
        self.digest.update(data)
        end = self.offset + len(data)
        if len(data) >= 4096 and data[0] == 0 and data == bytes(len(data)):
            os.ftruncate(self.descriptor, end)
            self.offset = end
        while self.offset < end:
            self.offset += os.pwrite(self.descriptor, data[self.offset - end:], self.offset)

    def append_hole(self, change: Change, length: int) -> None:
        for at in range(0, length, CHUNK):
            self.append(change, bytes(min(CHUNK, length - at)))
            self.output.progress()

    def append_copy(self, change: Change, start: int, length: int) -> None:
        self.expect(change, length)
        try:
            basis = self.open_file(self.basis)
        except (OSError, Unmet):
            raise Unmet(MISMATCH)
        try:
            for piece in self.pieces(basis, start, length):
                self.append(change, piece)
        finally:
            os.close(basis)

    def seal(self, change: Change) -> None:
        if self.digest.digest() != change.hash:
            raise Unmet(MISMATCH)
        info = change.dress(self.descriptor)
        self.unflushed.add(self.descriptor, info.st_dev)
        self.close_draft()  # a network file system may only now report a failed write
        self.offer(change, info)

    def write_link(self, change: Change) -> None:
        folder = self.enter(change.folder)
        quietly(os.unlink, change.draft, dir_fd=folder)
        os.symlink(change.target, change.draft, dir_fd=folder)
        self.offer(change, change.dress(change.draft, dir_fd=folder, follow_symlinks=False))

    def hard_link(self, change: Change) -> None:
        if change.twin in self.waiting:
            self.settle()
        folder, (above, _, name) = self.enter(change.folder), change.twin.rpartition(b'/')
        quietly(os.unlink, change.draft, dir_fd=folder)
        opened: List[int] = []
        try:
            opened.append(self.open_file(change.twin))
            info = os.fstat(opened[0])
            key = info.st_dev, info.st_ino, info.st_size, info.st_mtime_ns
            if key not in self.hashes and info.st_size == change.size:
                self.hashes[key] = self.hash_of(opened[0], info.st_size).digest()
            if self.hashes.get(key) != change.hash:
                raise Unmet(MISMATCH)
            self.touch(info, self.looks(info))
            opened.append(self.walk(above))
            os.link(name, change.draft, src_dir_fd=opened[1], dst_dir_fd=folder, follow_symlinks=False)
        except (OSError, Unmet):
            raise Unmet(MISMATCH)  # the client sends it as a file
        finally:
            for descriptor in opened:
                os.close(descriptor)
        self.offer(change, info)

    def offer(self, change: Change, draft: os.stat_result) -> None:
        change.inode = draft.st_ino
        if change.found:
            self.waiting[change.path()] = change
        else:
            self.land(change)

    def land(self, change: Change) -> None:
        folder, draft, name = self.enter(change.folder), change.draft, plain(change.name)
        if os.lstat(draft, dir_fd=folder).st_ino != change.inode:
            raise Unmet(STALE)
        is_linked = False
        if change.found:
            is_linked = self.check(change, folder).st_ino == change.inode
        else:  # unlike a rename, a link never takes a name that is in use
            is_linked = quietly(os.link, draft, name, src_dir_fd=folder, dst_dir_fd=folder, follow_symlinks=False)
            if not is_linked:
                self.check_free(change, folder)
        if is_linked:
            os.unlink(draft, dir_fd=folder)
        else:
            os.rename(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
        self.report(change, DONE)

    def settle(self) -> None:
        """A rename can reach the disk before the data does, which would leave neither the old file nor the new."""
        waiting, self.waiting = self.waiting, {}
        if waiting:
            self.unflushed.flush()
        for change in waiting.values():
            self.attempt(change, self.land)
        self.leave()

    def make_folder(self, change: Change) -> None:
        """One that somebody has made meanwhile will do. Until it has its owners, only this account writes in it."""
        try:
            if change.path():
                os.mkdir(plain(change.name), change.mode & 0o055 | 0o700, dir_fd=self.enter(change.folder))
        except FileExistsError:
            self.enter(change.path(), False)
        self.folders.append(change)

    def set_attributes(self, change: Change) -> None:
        if change.found[0] != change.kind:
            raise OSError(errno.EINVAL, 'Another kind of thing stands there')
        if change.kind == FOLDER:
            return self.folders.append(change)
        folder = self.enter(change.folder, False)
        info = self.check(change, folder)
        if stat.S_ISLNK(info.st_mode):
            change.dress(change.name, dir_fd=folder, follow_symlinks=False)
            return self.report(change, DONE)
        descriptor = os.open(change.name, OPEN_FILE, dir_fd=folder)
        try:
            if not os.path.samestat(info, os.fstat(descriptor)):
                raise Unmet(STALE)
            self.touch(change.dress(descriptor), change.found)
            self.unflushed.add(descriptor, info.st_dev)
        finally:
            os.close(descriptor)
        self.report(change, DONE)

    def remove(self, change: Change) -> None:
        folder = self.enter(change.folder)
        (os.rmdir if stat.S_ISDIR(self.check(change, folder).st_mode) else os.unlink)(change.name, dir_fd=folder)
        self.report(change, DONE)

    def run(self, request: Request) -> None:
        actions = [self.write_file, self.write_link, self.hard_link, self.make_folder, self.set_attributes, self.remove]
        while request.more():
            step = request.number()
            if step >= WRITE_FILE:
                self.count += 1
                self.attempt(Change(self.count, self.folder, step, request), actions[step - WRITE_FILE])
                self.output.progress()
            elif step == LITERAL:
                self.continue_draft(self.append, request.take(request.number()))
            elif step == SEAL:
                self.continue_draft(self.seal)
            elif step == HOLE:
                self.continue_draft(self.append_hole, request.number())
            elif step == COPY:
                self.continue_draft(self.append_copy, request.number(), request.number())
            elif step == ENTER:
                self.folder = request.take(request.number())
            elif step == BASIS:
                self.basis = request.take(request.number())
        self.settle()

    def continue_draft(self, action: Callable[..., None], *arguments: Any) -> None:
        if self.writing:  # or else it has failed, and the client has yet to hear
            self.attempt(self.writing, action, *arguments)

    def dress_folder(self, change: Change) -> None:
        change.dress(self.enter(change.path(), False))
        self.report(change, DONE)

    def relock(self, path: bytes, before: os.stat_result) -> None:
        if os.path.samestat(os.fstat(self.enter(path, False)), before):
            os.chmod(self.enter(path, False), stat.S_IMODE(before.st_mode))

    def finish(self) -> None:
        """Deepest first, since a folder's own mode may shut the way to what it holds."""
        self.settle()
        while self.unlocked:
            quietly(self.relock, *self.unlocked.popitem())
        self.folders.sort(key=Change.path)
        while self.folders:
            self.attempt(self.folders.pop(), self.dress_folder)
            self.output.progress()
        self.leave()
        self.unflushed.flush()


class WritingSession(Session):
    niceness = 0  # somebody is waiting for a restore

    def __init__(self, uncached: Optional[Tuple[str, bytes]]) -> None:
        super().__init__(uncached)
        self.handlers += [self.accounts, self.drafts, self.write, self.finish, self.space]
        self.writer: Optional[Writer] = None

    def open(self, request: Request) -> None:
        super().open(request)
        self.output.add(bytes([self.root >= 0]))

    def open_root(self) -> None:
        try:
            super().open_root()
        except FileNotFoundError:  # the first change makes it
            pass

    def stamp_of(self, info: os.stat_result) -> int:
        return self.tree.scan.stamp_of(info) if hasattr(self, 'tree') else 0

    def started(self) -> Writer:
        if self.root < 0:
            try:
                os.makedirs(self.root_path, exist_ok=True)
                super().open_root()
            except OSError as error:
                raise Fatal(error)
        self.writer = self.writer or Writer(self.root, self.output, self.stamp_of)
        return self.writer

    def accounts(self, request: Request) -> None:
        import grp
        import pwd
        wanted, known = request.options(), {}
        lookups: Any = {'users': (pwd.getpwnam, pwd.getpwuid), 'groups': (grp.getgrnam, grp.getgrgid)}
        for key, (by_name, by_number) in lookups.items():
            found = []
            for number, name in wanted[key].items():
                for lookup, value in (by_number, int(number)), (by_name, name):
                    with contextlib.suppress(KeyError, ValueError, OverflowError):
                        found.append(lookup(value))
            known[key] = {account[2]: account[0] for account in found}
        self.output.add(json.dumps(known).encode())

    def drafts(self, request: Request) -> None:
        reader = Writer(self.root, self.output, self.stamp_of)
        while request.more():
            try:
                descriptor = reader.open_file(request.take(request.number()))
                try:
                    size = os.fstat(descriptor).st_size
                    self.output.add(struct.pack('<?Q', True, size) + reader.hash_of(descriptor, size).digest())
                finally:
                    os.close(descriptor)
            except (OSError, Unmet):
                self.output.add(b'\0')

    def space(self, request: Request) -> None:
        path = self.root_path
        while self.root < 0 and not os.path.exists(path) and os.path.dirname(path) != path:
            path = os.path.dirname(path)
        with contextlib.suppress(OSError):
            volume = os.statvfs(self.root if self.root >= 0 else path or b'.')
            if volume.f_blocks:  # some file systems count nothing
                self.output.add(struct.pack('<d', volume.f_bavail * volume.f_frsize))

    def work(self, job: Callable[[Writer], None]) -> None:
        """Answers with outcomes, and then with the time they took, from which the client tells the line's speed."""
        began = time.monotonic()
        try:
            job(self.started())
        except Fatal as fatal:
            error = fatal.args[0]
            self.tidy()
            self.output.flush()
            why = 'the disk is read-only' if error.errno == errno.EROFS else error.strerror or ''
            self.fail('full' if error.errno in NO_ROOM else 'unwritable', why)
        self.output.flush()
        self.output.add(struct.pack('<f', time.monotonic() - began))

    def write(self, request: Request) -> None:
        self.work(lambda writer: writer.run(request))

    def finish(self, request: Request) -> None:
        self.work(Writer.finish)
        self.writer = None

    def tidy(self) -> None:
        """However the work ends, folders get their modes."""
        if self.writer:
            with contextlib.suppress(Fatal):
                self.writer.finish()

    def serve(self) -> None:
        try:
            super().serve()
        finally:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # nobody is listening
            self.tidy()


if __name__ == '__main__':
    main(WritingSession)
