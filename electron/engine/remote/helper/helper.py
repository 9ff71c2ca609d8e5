"""Lifeboat's server side: lists, hashes, reads and watches one tree, and never writes to it.

Python 3.6 or later, standard library only. docs/protocol.md describes the messages.
"""
import array
import bisect
import collections
import errno
import grp
import hashlib
import json
import os
import pwd
import re
import select
import stat
import struct
import sys
import time
import zlib
from typing import Any, Callable, Dict, Iterator, List, Optional, Sequence, Set, Tuple

try:
    import lzma
    HAS_LZMA = True
except ImportError:
    HAS_LZMA = False

VERSION = 1
RECORD = struct.Struct('<BHIIQqIHQ')  # kind, mode, uid, gid, link group, seconds, nanoseconds, name length, size
COLUMNS = [(31, None), (19, 27), (27, 31), (1, 19)]  # of a record: name and size; seconds; nanoseconds; mode and owners
FILE, FOLDER, LINK = range(3)
DATA, END, FAILURE, MISS, PROGRESS = range(5)
RAW, DEFLATE, LZMA, ZEROS, LZMA_PIECE = range(5)
FINE, VANISHED, UNREADABLE, CHANGED = range(4)
ONE_LEVEL, UNLESS_SAME, DEEP, DEEP_STAMPS = range(4)
SECOND = 10 ** 9
STAMP_FACTOR, STAMP_PRIME = 2654435761, 4294967291
CHUNK = 1 << 20
MAX_FRAME = 8 << 20
MAX_REQUEST = 64 << 20
FILES_PER_PROOF = 64
SSH_BUFFERS = 3 << 20  # this much can be written before the link pushes back
QUIET_SECONDS = 2
EFFORTS = [(RAW, 0, CHUNK), (DEFLATE, 1, CHUNK // 4), (DEFLATE, 6, CHUNK // 4)] + (  # codec, level, frame length
    [(LZMA, 1, 4 * CHUNK), (LZMA, 6, 4 * CHUNK)] if HAS_LZMA else [(DEFLATE, 9, CHUNK)])
USUAL_EFFORT = 2
OPEN_FILE = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
OPEN_FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW

EVENT = struct.Struct('iIII')  # inotify's: watch, mask, cookie, name length
IN_CHANGES, IN_OVERFLOW, IN_IGNORED, IN_REAL_FOLDER = 0x3c6, 0x4000, 0x8000, 0x3000000
SIGHT = struct.Struct('<Qqq?')  # size, a hash of size and date, a hash of inode and change time, guarded
# inotify starts on these, but hears only what this machine does.
SHARED_DISKS = re.compile(br'nfs.*|cifs|smb.*|9p|afs|ceph|lustre|gpfs|beegfs|gfs2|ocfs2|panfs|wekafs|cvfs|'
                          br'virtiofs|vboxsf|fuse|fuse\..*')
ROUND_SECONDS, NEWS_SECONDS, BEAT_SECONDS, SWEEP_SECONDS = 0.25, 3, 60, 900
RESCAN_SECONDS, REST_PER_RESCAN = 2, 10

Ranges = List[Tuple[int, int]]
Version = Tuple[bytes, int, int]  # a file's name, size and stamp


class Missed(Exception):
    """A file cannot be read as it was scanned. The argument says why."""


def miss_code(error: Exception) -> int:
    if isinstance(error, OSError):
        return VANISHED if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP) else UNREADABLE
    return int(error.args[0])


def digest(*parts: bytes) -> bytes:
    return hashlib.sha256(b''.join(parts)).digest()[:16]


def sized(data: bytes) -> bytes:
    return struct.pack('<I', len(data)) + data


def tick_of(ctime: int) -> int:
    """How long a file may go on changing under one change time."""
    return SECOND // 10 if ctime % SECOND else 2 * SECOND


def pack_record(kind: int, name: bytes, info: os.stat_result, size: int) -> bytes:
    seconds, nanoseconds = divmod(info.st_mtime_ns, SECOND)
    group = info.st_ino % (2 ** 48 - 1) + 1 if kind == FILE and info.st_nlink > 1 else 0
    mode = 0o777 if kind == LINK else info.st_mode & 0o7777
    return RECORD.pack(kind, mode, info.st_uid, info.st_gid, group, seconds, nanoseconds, len(name), size) + name


def matcher(rules: Any) -> Callable[[bytes, bool], bool]:
    """Takes a path, and whether it is a folder. The first rule that fits decides."""
    compiled = [(re.compile(rule['expression'].encode(), re.DOTALL).fullmatch, rule['negated'], rule['foldersOnly'])
                for rule in rules]

    def matches(path: bytes, is_folder: bool) -> bool:
        for fits, negated, folders_only in compiled:
            if (is_folder or not folders_only) and fits(path):
                return not negated
        return False
    return matches


class Request:
    def __init__(self, data: bytes) -> None:
        self.data, self.at, self.ordinal = data, 0, 0

    def more(self) -> bool:
        return self.at < len(self.data)

    def take(self, length: int) -> bytes:
        self.at += length
        return self.data[self.at - length:self.at]

    def number(self) -> int:
        value = shift = 0
        while True:
            byte = self.data[self.at]
            self.at += 1
            value |= (byte & 127) << shift
            shift += 7
            if byte < 128:
                return value

    def power(self) -> int:
        return 1 << min(self.number(), 63)

    def file(self) -> int:
        step = self.number()
        self.ordinal += -(step >> 1) if step & 1 else step >> 1
        return self.ordinal

    def ranges(self) -> Optional[Ranges]:
        """None means the whole file."""
        count = self.number()
        if count == 0:
            return None
        unit, end, ranges = self.power(), 0, []
        for _ in range(count - 1):
            start = end + self.number() * unit
            end = start + self.number() * unit
            ranges.append((start, end))
        return ranges

    def options(self) -> Any:
        return json.loads(self.data[self.at:].decode())


class Output:
    """Gathers a reply into frames, and compresses them as hard as the link leaves time for."""

    def __init__(self) -> None:
        self.parts: List[bytes] = []
        self.length = self.files = 0  # gathered; scanned
        self.last_sent = time.monotonic()
        self.begin(False)

    def begin(self, thorough: bool) -> None:
        self.begin_at(len(EFFORTS) if thorough else USUAL_EFFORT)

    def begin_at(self, effort: int) -> None:
        # A client that is busy writing pushes back like a slow line, and more compression would only slow it further.
        self.most, self.sent = min(effort + 1, len(EFFORTS) - 1), 0
        self.set_effort(effort)

    def set_effort(self, effort: int) -> None:
        self.effort = max(0, min(self.most, effort))
        self.frame_length = EFFORTS[self.effort][2]
        self.blocked, self.window_began = 0.0, time.monotonic()

    def frame(self, kind: int, data: bytes, effort: int = 0) -> None:
        codec, level, _ = EFFORTS[effort]
        if len(data) > 4096 and data[0] == 0 and data == bytes(len(data)):
            return self.write(kind, ZEROS, len(data), b'')
        if codec == RAW or not self.shrinks(data):
            return self.write(kind, RAW, len(data), data)
        if codec == LZMA and len(data) > 512:
            chain = [{'id': lzma.FILTER_LZMA2, 'preset': level, 'dict_size': max(4096, len(data)), 'pb': 0}]
            packer = lzma.LZMACompressor(lzma.FORMAT_RAW, filters=chain)
            for at in range(0, len(data), 1 << 16):  # the line carries each piece while the next is packed
                piece = packer.compress(data[at:at + (1 << 16)])
                if piece:
                    self.write(kind, LZMA_PIECE, len(data), piece)
            packed = packer.flush()
        else:
            codec, packed = DEFLATE, zlib.compress(data, level)
        self.write(kind, *((codec, len(data), packed) if len(packed) < len(data) else (RAW, len(data), data)))

    def write(self, kind: int, codec: int, length: int, payload: bytes) -> None:
        began = time.monotonic()
        sys.stdout.buffer.write(struct.pack('<BII', kind << 4 | codec, length, len(payload)))
        sys.stdout.buffer.write(payload)
        sys.stdout.buffer.flush()
        self.last_sent = time.monotonic()
        self.blocked += self.last_sent - began
        self.sent += len(payload)

    @staticmethod
    def shrinks(data: bytes) -> bool:
        if len(data) < 1 << 17:
            return True
        sample = b''.join(data[at:at + 1024] for at in range(0, len(data), len(data) // 16))
        return len(zlib.compress(sample, 1)) < 0.98 * len(sample)

    def add(self, data: bytes) -> None:
        self.parts.append(data)
        self.length += len(data)
        if self.length >= self.frame_length:
            self.flush()

    def flush(self, kind: int = DATA) -> None:
        data, self.parts, self.length = b''.join(self.parts), [], 0
        while len(data) > MAX_FRAME:
            self.frame(DATA, data[:MAX_FRAME], self.effort)
            data = data[MAX_FRAME:]
        if data or kind != DATA:
            self.frame(kind, data, self.effort)
        elapsed = time.monotonic() - self.window_began
        if elapsed > 0.25:
            waiting = self.blocked / elapsed
            self.set_effort(self.effort + (waiting > 0.75) - (waiting < 0.15 and self.sent > SSH_BUFFERS))

    def progress(self) -> None:
        """Called from the working loops and not by a timer, so that a read that hangs stays silent."""
        if time.monotonic() - self.last_sent > QUIET_SECONDS:
            self.frame(PROGRESS, struct.pack('<I', self.files))


class Folder:
    """One scanned folder. Its entries stay packed, so that a million files fit in memory."""
    __slots__ = ('path', 'records', 'stamps', 'children', 'shape', 'stamp', 'files', 'recent', 'size', 'news')

    def __init__(self, path: bytes) -> None:
        self.path = path
        self.records = self.stamps = self.shape = self.stamp = b''
        self.children: List[Folder] = []
        self.recent: Sequence[int] = ()  # which entries changed since the client's last scan
        self.files = self.size = self.news = 0  # at any depth: files, entries, recent entries

    def seal(self) -> None:
        self.shape = digest(self.records, *[child.shape for child in self.children])
        self.stamp = digest(self.shape, self.stamps, *[child.stamp for child in self.children])
        self.files = len(self.stamps) // 4 + sum(child.files for child in self.children)
        self.size += sum(child.size for child in self.children)
        self.news += sum(child.news for child in self.children)

    def summary(self) -> bytes:
        return self.shape + self.stamp + struct.pack('<I', self.size)

    def entries(self) -> Iterator[Tuple[int, bytes, int, bytes]]:
        """Kind, name, size and the whole record."""
        at = 0
        while at < len(self.records):
            fields = RECORD.unpack_from(self.records, at)
            kind, size, name_end = fields[0], fields[8], at + RECORD.size + fields[7]
            end = name_end + size if kind == LINK else name_end
            yield kind, self.records[at + RECORD.size:name_end], size, self.records[at:end]
            at = end

    def versions(self) -> List[Version]:
        stamps = iter(struct.unpack('<%dI' % (len(self.stamps) // 4), self.stamps))
        return [(name, size, next(stamps)) for kind, name, size, _ in self.entries() if kind == FILE]

    def columns(self) -> List[bytes]:
        """Its files' records a field at a time, and their stamps."""
        files = [record for kind, _, _, record in self.entries() if kind == FILE]
        return [b''.join([record[start:end] for record in files]) for start, end in COLUMNS] + [self.stamps]

    def walk(self) -> Iterator['Folder']:
        yield self
        for child in self.children:
            yield from child.walk()


class Scan:
    def __init__(self, root: int, options: Any, output: Output) -> None:
        self.output = output
        self.began = int(time.time() * SECOND)
        self.since = int(options['since'] or self.began)
        self.limits = options['maxPathBytes'], options['maxNameBytes'], options['maxDepth']
        self.has_excludes, self.excluded = bool(options['excludes']), matcher(options['excludes'])
        self.unread: List[Tuple[str, str]] = []
        self.specials: List[str] = []
        self.info = os.fstat(root)
        self.owners = {(self.info.st_uid, self.info.st_gid)}
        self.volumes: List[bytes] = []
        self.holes = 0
        self.top = Folder(b'')
        self.fill(self.top, root, -1, 1)
        os.chdir('/')

    def stamp_of(self, info: os.stat_result) -> int:
        ctime = info.st_ctime_ns
        # A file still in the tick of its last change gets a stamp that no later scan repeats.
        if -3600 * SECOND < self.began - ctime < 2 * SECOND and self.began - ctime < tick_of(ctime):
            ctime += self.began
        return (ctime + info.st_ino * STAMP_FACTOR) % STAMP_PRIME

    def fill(self, folder: Folder, descriptor: int, device_above: int, depth: int) -> None:
        own = os.fstat(descriptor)
        if own.st_dev != device_above:
            self.volumes.append(folder.path + b'\0%d\0' % own.st_ino)
        os.fchdir(descriptor)  # fails where names can be listed but not looked up
        names = sorted(os.listdir(b'.'))  # a descriptor's come as text, from which Big5 gives back other bytes
        prefix = folder.path + b'/' if folder.path else b''
        room = min(self.limits[0] - len(prefix), self.limits[1]) if depth <= self.limits[2] else 0
        records, stamps, recent = bytearray(), array.array('I'), array.array('I')
        settled, is_picky = min(self.since, self.began) - 2 * SECOND, self.has_excludes
        lstat, is_file, pack, owner, left_out = os.lstat, stat.S_ISREG, RECORD.pack, (-1, -1), 0
        for index, name in enumerate(names):
            if not index & 31:
                self.output.progress()
            try:
                info = lstat(name, dir_fd=descriptor)
                mode, inode, _, links, uid, gid, size, _, seconds, _ = info
                ctime, length = info.st_ctime_ns, len(name)
                if is_picky and self.excluded(prefix + name, stat.S_ISDIR(mode)):
                    record = b''
                elif is_file(mode) and links == 1 and size <= CHUNK and ctime < settled and length <= room:
                    # Nearly every entry is a small file that has not changed, so this spares those two calls.
                    nanoseconds = info.st_mtime_ns % SECOND
                    record = pack(FILE, mode & 0o7777, uid, gid, 0, seconds, nanoseconds, length, size) + name
                    stamps.append((ctime + inode * STAMP_FACTOR) % STAMP_PRIME)
                elif length > room:
                    record = self.note_unread(prefix + name, 'too-deep')
                else:
                    record = self.record_of(folder, prefix + name, info, stamps, descriptor, own.st_dev, depth)
                    if record and self.is_recent(info):
                        recent.append(index - left_out)
            except OSError as error:
                record = b''
                if miss_code(error) != VANISHED and not self.excluded(prefix + name, True):
                    self.note_unread(prefix + name, 'unreadable')
            if not record:
                left_out += 1
                continue
            records += record
            if uid != owner[0] or gid != owner[1]:
                owner = uid, gid
                self.owners.add(owner)
        folder.records, folder.stamps = bytes(records), struct.pack('<%dI' % len(stamps), *stamps)
        folder.size, folder.recent, folder.news = len(names) - left_out, recent or (), len(recent)
        folder.seal()
        self.output.files += len(stamps)

    def record_of(self, folder: Folder, path: bytes, info: os.stat_result, stamps: Any, descriptor: int, device: int,
                  depth: int) -> bytes:
        """Empty for what is not mirrored."""
        name = path.rpartition(b'/')[2]
        if stat.S_ISREG(info.st_mode):
            stamps.append(self.stamp_of(info))
            if info.st_size > CHUNK:
                self.holes += max(0, info.st_size - 512 * info.st_blocks)
            return pack_record(FILE, name, info, info.st_size)
        if stat.S_ISDIR(info.st_mode):
            folder.children.append(self.descend(path, name, descriptor, device, depth))
            return pack_record(FOLDER, name, info, 0)
        if stat.S_ISLNK(info.st_mode):
            target = os.readlink(name, dir_fd=descriptor)
            return pack_record(LINK, name, info, len(target)) + target
        self.specials.append(path.decode('latin1'))
        return b''

    def note_unread(self, path: bytes, cause: str) -> bytes:
        self.unread.append((path.decode('latin1'), cause))
        return b''

    def descend(self, path: bytes, name: bytes, parent: int, device: int, depth: int) -> Folder:
        folder = Folder(path)
        try:
            descriptor = os.open(name, OPEN_FOLDER, dir_fd=parent)
            try:
                self.fill(folder, descriptor, device, depth + 1)
            finally:
                os.close(descriptor)
        except OSError as error:
            if miss_code(error) == VANISHED:
                raise
            self.note_unread(path, 'unreadable')
            folder.seal()
        return folder

    def is_recent(self, info: os.stat_result) -> bool:
        return info.st_ctime_ns > self.since - tick_of(info.st_ctime_ns)

    def add_hints(self, folder: Folder, names_changed: bool) -> None:
        """The recent entries. A large folder that is all new is left for the client to recognise or ask for."""
        if folder.news == folder.size > 32 or not (folder.news or names_changed):
            return
        marks, recent, below = bytearray(), bytearray(), []
        children, stamp_at, changed = iter(folder.children), 0, set(folder.recent)
        for index, (kind, name, _, record) in enumerate(folder.entries()):
            if kind == FOLDER:
                below.append((next(children), index in changed))
                record += below[-1][0].summary()
            elif kind == FILE:
                record += folder.stamps[stamp_at:stamp_at + 4]
                stamp_at += 4
            if index in changed:
                recent += record
            elif names_changed:
                marks += struct.pack('<H', zlib.crc32(name) & 0xffff)
        if recent or names_changed:
            self.output.add(sized(folder.path) + bytes([names_changed]) + sized(bytes(marks)) + sized(bytes(recent)))
        for child, is_recent in below:
            self.add_hints(child, is_recent)

    def names(self) -> Dict[str, Dict[int, str]]:
        found: Dict[str, Dict[int, str]] = {'users': {}, 'groups': {}}
        lookups: List[Callable[[int], Any]] = [pwd.getpwuid, grp.getgrgid]
        for column, key in enumerate(('users', 'groups')):
            for number in {pair[column] for pair in self.owners}:
                try:
                    found[key][number] = lookups[column](number)[0]
                except KeyError:
                    pass
        return found


class Tree:
    """Opens scanned files by their number in the scan, so that no request can name anything else."""

    def __init__(self, root: int, scan: Scan) -> None:
        self.root, self.scan, self.progress = root, scan, scan.output.progress
        self.by_path = {folder.path: folder for folder in scan.top.walk()}
        self.folders = [folder for folder in scan.top.walk() if folder.stamps]
        self.starts = [0]
        for folder in self.folders:
            self.starts.append(self.starts[-1] + len(folder.stamps) // 4)
        self.index, self.first, self.descriptor = -1, 0, -1
        self.files: List[Version] = []
        self.refreshed: Dict[int, Version] = {}
        self.hashes: Dict[int, bytes] = {}  # of large files, which are costly to read twice

    def version(self, ordinal: int) -> Version:
        """The file's folder becomes the current one."""
        if not 0 <= ordinal - self.first < len(self.files):
            self.index = bisect.bisect_right(self.starts, ordinal) - 1
            self.first, self.files = self.starts[self.index], self.folders[self.index].versions()
            if self.descriptor >= 0:
                os.close(self.descriptor)
            self.descriptor = -1
        return self.refreshed.get(ordinal) or self.files[ordinal - self.first]

    def current_folder(self) -> int:
        if self.descriptor < 0:
            descriptor = os.dup(self.root)
            for name in filter(None, self.folders[self.index].path.split(b'/')):
                try:  # step by step, in case a folder has become a link since the scan
                    inner = os.open(name, OPEN_FOLDER, dir_fd=descriptor)
                finally:
                    os.close(descriptor)
                descriptor = inner
            self.descriptor = descriptor
        return self.descriptor

    def refresh(self, ordinal: int) -> bytes:
        name = self.version(ordinal)[0]
        info = os.lstat(name, dir_fd=self.current_folder())
        if not stat.S_ISREG(info.st_mode):
            raise Missed(VANISHED)
        self.refreshed[ordinal] = name, info.st_size, self.scan.stamp_of(info)
        self.hashes.pop(ordinal, None)
        return pack_record(FILE, name, info, info.st_size) + struct.pack('<I', self.refreshed[ordinal][2])

    def read(self, ordinal: int, ranges: Optional[Ranges], take: Callable[[bytes], object], step: int = CHUNK) -> int:
        """Raises, at the latest after the last piece, unless the file was the scanned version throughout."""
        name, size, stamp = self.version(ordinal)
        descriptor = os.open(name, OPEN_FILE, dir_fd=self.current_folder())
        try:
            info = os.fstat(descriptor)
            if info.st_size != size or self.scan.stamp_of(info) != stamp:
                raise Missed(CHANGED)
            age = time.time() - info.st_ctime
            if -0.1 < age < 0.1:  # a write that is under way has already set its times
                time.sleep(0.1 - age)
            for at, end in ((0, size),) if ranges is None else ranges:
                while at < end and at < size:
                    length = min(step, end - at, size - at)
                    data = os.pread(descriptor, length, at)
                    if len(data) != length:
                        raise Missed(CHANGED)
                    at += length
                    take(data)
                    self.progress()
            after = os.fstat(descriptor)
            if after.st_ctime_ns != info.st_ctime_ns or after.st_mtime_ns != info.st_mtime_ns or after.st_size != size:
                raise Missed(CHANGED)
            return size
        finally:
            os.close(descriptor)

    def hash(self, ordinal: int, send: Optional[Callable[[bytes], None]] = None) -> bytes:
        whole = hashlib.sha256()

        def take(data: bytes) -> None:
            whole.update(data)
            if send:
                send(data)
        if ordinal in self.hashes and not send:
            self.read(ordinal, [], take)
            return self.hashes[ordinal]
        if self.read(ordinal, None, take) > CHUNK:
            self.hashes[ordinal] = whole.digest()
        return whole.digest()


class Place:
    """A watched folder."""
    __slots__ = ('prefix', 'identity', 'guarded', 'watch', 'files', 'folders')

    def __init__(self, prefix: bytes, identity: Optional[Tuple[int, int]], guarded: bool) -> None:
        self.prefix, self.identity, self.guarded, self.watch = prefix, identity, guarded, -1
        self.files: Dict[bytes, bytes] = {}  # each a SIGHT
        self.folders: Dict[bytes, Place] = {}


class Notifier:
    """inotify, and the folders that it cannot cover."""

    def __init__(self, limit: int) -> None:
        self.places: Dict[int, List[Place]] = {}  # a folder that is moving is in two places for a moment
        self.uncovered: Dict[Place, str] = {}  # with the reason
        self.shared: Dict[int, bool] = {}
        self.descriptor, self.limit = -1, limit
        try:
            import ctypes
            self.libc = ctypes.CDLL(None)
            with open('/proc/sys/fs/inotify/max_user_watches') as file:
                self.limit = min(limit, int(file.read()) // 2)  # the account's other programs need some too
            self.descriptor = self.libc.inotify_init1(os.O_CLOEXEC)
        except (ImportError, OSError, AttributeError, ValueError):
            pass

    def is_shared(self, device: int) -> bool:
        if device not in self.shared:
            number = b'%d:%d' % (os.major(device), os.minor(device))
            with open('/proc/self/mountinfo', 'rb') as file:
                self.shared[device] = any(SHARED_DISKS.fullmatch(line.partition(b' - ')[2].split()[0])
                                          for line in file if line.split()[2] == number)
        return self.shared[device]

    def add(self, place: Place, path: bytes, device: int) -> None:
        if self.descriptor < 0:
            self.uncovered[place] = 'no-inotify'
        elif self.is_shared(device):
            self.uncovered[place] = 'network'
        else:
            if len(self.places) < self.limit:
                place.watch = self.libc.inotify_add_watch(self.descriptor, path, IN_CHANGES | IN_REAL_FOLDER)
            if place.watch >= 0:
                self.places.setdefault(place.watch, []).append(place)
            elif os.access(path, os.R_OK):
                self.uncovered[place] = 'out-of-watches'

    def remove(self, place: Place) -> None:
        self.uncovered.pop(place, None)
        if place in self.places.get(place.watch, []):
            self.places[place.watch].remove(place)
            if not self.places[place.watch]:
                del self.places[place.watch]
                self.libc.inotify_rm_watch(self.descriptor, place.watch)
        place.watch = -1

    def read(self, touched: Set[Tuple[Place, bytes]]) -> bool:
        """Adds the entries that something happened to. Returns whether events were lost."""
        data, at, lost = os.read(self.descriptor, CHUNK), 0, False
        while at < len(data):
            watch, mask, _, length = EVENT.unpack_from(data, at)
            at += EVENT.size + length
            lost = lost or bool(mask & IN_OVERFLOW)
            for place in self.places.get(watch, []):
                if mask & IN_IGNORED:  # removed or unmounted: a new folder may yet come by the same inode
                    place.identity = None
                touched.add((place, data[at - length:at].rstrip(b'\0')))
        return lost


class Losses:
    """What has left the tree since the client's last sync, and is nowhere else in it."""

    def __init__(self) -> None:
        self.round = self.files = self.size = 0
        self.departed: Dict[bytes, Tuple[int, int, int]] = {}  # by path: round, likeness, size
        self.written: Dict[bytes, Tuple[int, int, int, bool]] = {}  # the same, and whether the path is new
        self.sought: Set[int] = set()  # the likenesses of the departed

    def note(self, path: bytes, before: Optional[bytes], after: Optional[bytes]) -> None:
        earlier = self.written.pop(path, None)
        is_new = earlier[3] if earlier else not before and not self.departed.pop(path, None)
        if before:
            size, likeness = SIGHT.unpack(before)[:2]
            self.files, self.size = self.files - 1, self.size - size
            if not after and not is_new:
                self.departed[path] = self.round, likeness, size
                self.sought.add(likeness)
        if after:
            size, likeness = SIGHT.unpack(after)[:2]
            self.files, self.size = self.files + 1, self.size + size
            if earlier and earlier[1] in self.sought:  # moved here, and then edited
                likeness = earlier[1]
            if self.round:
                self.written[path] = self.round, likeness, size, is_new

    def settle(self, through: int) -> None:
        self.departed = {path: item for path, item in self.departed.items() if item[0] > through}
        self.written = {path: item for path, item in self.written.items() if item[0] > through}
        self.sought = {item[1] for item in self.departed.values()}

    def missing(self) -> Set[bytes]:
        """A file of the same size and date that has turned up elsewhere accounts for one that left."""
        found, missing = collections.Counter(item[1] for item in self.written.values()), set()
        for path, (_, likeness, _) in self.departed.items():
            found[likeness] -= 1
            if found[likeness] < 0:
                missing.add(path)
        return missing

    def describe(self, lost: Set[bytes]) -> Dict[str, Any]:
        new = [item[2] for item in self.written.values() if item[3]]
        return {'files': self.files - len(new) + len(self.departed),
                'bytes': self.size - sum(new) + sum(item[2] for item in self.departed.values()),
                'lostFiles': len(lost), 'lostBytes': sum(self.departed[path][2] for path in lost),
                'examples': [path.decode('latin1') for path in sorted(lost)[:5]]}


class Watch:
    """Keeps a picture of the tree. Events and rescans only say where to look, so both tell the same story.

    It goes by path and holds nothing open, so that the tree's disk can still be unmounted.
    """
    disk: Any = os

    def __init__(self, root_path: bytes, options: Any, output: Output) -> None:
        self.base, self.output, self.max_depth = root_path.rstrip(b'/') + b'/', output, options['maxDepth']
        self.excluded, self.scratch, self.spared = (matcher(options[key]) for key in ('excludes', 'scratch', 'spared'))
        self.notifier, self.losses = Notifier(options['maxWatches']), Losses()
        self.top = Place(b'', None, True)
        self.changed = self.news = self.unsure = False  # in this round; since the last report; worth another count
        self.cost = self.next_rescan = self.next_sweep = 0.0
        self.missing = self.delay = 0
        self.reported: object = None
        self.suspects: Set[bytes] = set()
        self.lost: Set[bytes] = set()

    def set_file(self, place: Place, name: bytes, info: Optional[os.stat_result]) -> None:
        before, after = place.files.get(name), None
        if info:
            seen = info.st_size, hash((info.st_size, info.st_mtime_ns)), hash((info.st_ino, info.st_ctime_ns))
            if before and SIGHT.unpack(before)[:3] == seen:
                return
            path = place.prefix + name
            guarded = place.guarded and stat.S_ISREG(info.st_mode) and not (
                self.scratch(path, False) or self.spared(path, False))
            after = place.files[name] = SIGHT.pack(*seen, guarded)
        elif not place.files.pop(name, None):
            return
        self.changed = True
        before, after = (sight if sight and sight[-1] else None for sight in (before, after))
        if before or after:
            self.losses.note(place.prefix + name, before, after)

    def forget(self, place: Place) -> None:
        self.notifier.remove(place)
        place.identity, self.changed = None, True
        for name in list(place.files):
            self.set_file(place, name, None)
        while place.folders:
            self.forget(place.folders.popitem()[1])

    def enter(self, place: Place, info: os.stat_result, deep: bool) -> None:
        """Starts on a folder that is new, or was closed. The watch comes before the listing, to leave no gap."""
        if place.identity != (info.st_dev, info.st_ino):
            self.notifier.remove(place)
            place.identity, self.changed = (info.st_dev, info.st_ino), True
        if place.watch < 0 and place not in self.notifier.uncovered:
            self.notifier.add(place, self.base + place.prefix[:-1], info.st_dev)
            deep = True
        if deep:
            self.look(place, True)

    def examine(self, place: Place, name: bytes, deep: bool) -> None:
        path = place.prefix + name
        info: Optional[os.stat_result] = None
        try:
            info = self.disk.lstat(self.base + path)
        except OSError as error:
            if miss_code(error) != VANISHED:  # what cannot be read has not been deleted
                return
        if info and self.excluded(path, stat.S_ISDIR(info.st_mode)):
            info = None
        kind = stat.S_IFMT(info.st_mode) if info else 0
        self.set_file(place, name, info if kind in (stat.S_IFREG, stat.S_IFLNK) else None)
        if info and kind == stat.S_IFDIR and path.count(b'/') < self.max_depth:
            if name not in place.folders:
                place.folders[name] = Place(path + b'/', None, place.guarded and not self.scratch(path, True))
            self.enter(place.folders[name], info, deep)
        elif name in place.folders:
            self.forget(place.folders.pop(name))

    def look(self, place: Place, deep: bool) -> None:
        try:
            names = set(self.disk.listdir(self.base + place.prefix))
        except OSError:  # if it has gone, its parent will say so
            return
        for name in names.union(place.files, place.folders):
            self.examine(place, name, deep)
        self.beat()

    def check_root(self, deep: bool) -> None:
        try:
            self.enter(self.top, self.disk.stat(self.base), deep)
        except OSError as error:
            if miss_code(error) == VANISHED and (self.top.identity or self.top.files or self.top.folders):
                self.forget(self.top)

    def follow(self, place: Place, name: bytes) -> None:
        """An event with no name is about the folder itself, which is an entry of its parent."""
        if not name and place.prefix:
            *above, name = place.prefix[:-1].split(b'/')
            place, self.changed = self.top, True
            for step in above:
                if step not in place.folders:
                    return
                place = place.folders[step]
        if name and place.identity:
            self.examine(place, name, False)

    def beat(self) -> None:
        if time.monotonic() - self.output.last_sent > BEAT_SECONDS:
            self.output.frame(DATA, b'\n')

    def listen(self, seconds: float) -> Tuple[Set[Tuple[Place, bytes]], bool]:
        """Waits for events, and lets a burst of them gather. Meanwhile the client may say that it has synced."""
        touched: Set[Tuple[Place, bytes]] = set()
        sources = [0] + [self.notifier.descriptor] * (self.notifier.descriptor >= 0)
        end, overflowed = time.monotonic() + seconds, False
        while time.monotonic() < end:
            for source in select.select(sources, [], [], max(0, end - time.monotonic()))[0]:
                end = min(end, time.monotonic() + ROUND_SECONDS)
                if source:
                    overflowed |= self.notifier.read(touched)
                    time.sleep(0.01)
                    continue
                message = os.read(0, 4)
                if len(message) < 4:
                    sys.exit(0)
                self.losses.settle(struct.unpack('<I', message)[0])
                self.unsure = True
        return touched, overflowed

    def rescan(self, everything: bool) -> None:
        began = time.monotonic()
        self.check_root(everything)
        for place in [] if everything else list(self.notifier.uncovered):
            if place.identity:
                self.look(place, False)
        ended = time.monotonic()
        self.cost = ended - began
        self.next_rescan = ended + max(RESCAN_SECONDS, REST_PER_RESCAN * self.cost)
        if everything:  # for what raises no event, such as a new mount
            self.next_sweep = ended + max(SWEEP_SECONDS, REST_PER_RESCAN ** 2 * self.cost)

    def count(self, saw_all: bool) -> None:
        """A file in mid-move can be missed by one look, so it is lost only if the next look misses it too."""
        missing = self.losses.missing() if self.losses.departed else set()
        self.lost = missing & (self.suspects if saw_all else self.lost)
        self.suspects = missing if saw_all else missing & self.suspects
        self.missing, self.unsure = len(missing), len(missing) > len(self.lost)

    def report(self) -> None:
        causes = set(self.notifier.uncovered.values())
        delay = max(RESCAN_SECONDS, REST_PER_RESCAN * self.cost) + 2 * self.cost
        if not self.delay / 1.5 < delay < self.delay * 1.2:  # jitter is not worth any bytes
            self.delay = int(delay) + 1
        rescan = {'cause': min(causes), 'seconds': self.delay} if causes else None
        state = self.missing, len(self.lost), rescan
        if state == self.reported and not (self.news and time.monotonic() - self.output.last_sent > NEWS_SECONDS):
            return self.beat()
        report = dict(self.losses.describe(self.lost), round=self.losses.round, changed=self.news,
                      missingFiles=self.missing, rescan=rescan)
        self.output.frame(DATA, json.dumps(report, separators=(',', ':')).encode(), 2)
        self.reported, self.news = state, False

    def run(self) -> None:
        self.rescan(True)
        hurried = False
        while True:
            self.news, self.changed = self.news or self.changed, False
            self.report()
            self.losses.round += 1
            touched, overflowed = self.listen(ROUND_SECONDS if self.unsure else 1)
            self.check_root(False)
            for place, name in [] if overflowed else touched:
                self.follow(place, name)
            now = time.monotonic()
            sweep, due = overflowed or now > self.next_sweep, now > self.next_rescan
            # A suspected loss is worth one rescan ahead of time, but never two running.
            saw_all = sweep or due or not self.notifier.uncovered or (self.unsure and not hurried)
            if sweep or (saw_all and self.notifier.uncovered):
                hurried = not (sweep or due)
                self.rescan(sweep)
            if self.changed or self.unsure:
                self.count(saw_all)


class Session:
    niceness = 10

    def __init__(self, uncached: Optional[Tuple[str, bytes]]) -> None:
        self.uncached = uncached  # from the bootstrap command, if it had to be sent this program
        self.output = Output()
        self.root = -1
        self.root_path = b''
        self.tree: Tree
        self.handlers = [self.open, self.scan, self.list, self.refresh, self.hash, self.hash_groups, self.hash_blocks,
                         self.read, self.watch, self.sketch, self.columns]

    def open(self, request: Request) -> None:
        options = request.options()
        if options['version'] != VERSION:
            self.fail('version', str(VERSION))
        try:
            root = os.path.expanduser(options['root'].encode('latin1'))
            self.root_path = os.path.realpath(os.path.join(os.path.expanduser(b'~'), root))
            self.open_root()
        except OSError as error:
            self.fail({errno.ENOENT: 'missing', errno.ENOTDIR: 'not-a-folder'}.get(error.errno or 0, 'unreadable'))

    def open_root(self) -> None:
        self.root = os.open(self.root_path, OPEN_FOLDER)
        os.stat('.', dir_fd=self.root)
        if self.uncached:
            keep(self.uncached[0], self.uncached[1], os.fstat(self.root))

    def scan(self, request: Request) -> None:
        options = request.options()
        os.nice(max(0, self.niceness - os.nice(0)))  # a watch keeps its priority, so that an alarm is never late
        try:
            scan = Scan(self.root, options, self.output)
        except OSError:
            return self.fail('unreadable')
        self.tree = Tree(self.root, scan)
        facts = dict(scan.names(), clock=str(scan.began), rootPath=self.root_path.decode('latin1'),
                     volumes=digest(*scan.volumes).hex()[:16], unread=scan.unread, holes=scan.holes,
                     specials=scan.specials[:options['maxSpecials']])
        self.output.begin(scan.top.news < 20000)
        self.output.add(sized(json.dumps(facts, separators=(',', ':')).encode()))
        self.output.add(pack_record(FOLDER, b'', scan.info, 0) + scan.top.summary())
        if options['since'] and scan.top.stamp.hex() != options['stamp']:
            scan.add_hints(scan.top, scan.is_recent(scan.info))

    def list(self, request: Request) -> None:
        self.output.begin(request.number() == 1)
        while request.more():
            top, mode = self.tree.by_path[request.take(request.number())], request.number()
            if mode in (DEEP, DEEP_STAMPS):
                for folder in top.walk():
                    self.output.add(folder.stamps if mode == DEEP_STAMPS else sized(folder.records) + folder.stamps)
                continue
            same = mode == UNLESS_SAME and request.take(16) == digest(top.records, top.stamps)
            self.output.add(b'\1' if same else b'\0' + sized(top.records) + top.stamps)
            self.output.add(b''.join(child.summary() for child in top.children))

    def sketch(self, request: Request) -> None:
        """Every folder's subfolders and links, and checksums by which a seed's copy of its files is recognised."""
        self.output.begin(self.tree.scan.top.size < 250000)
        for folder in self.tree.scan.top.walk():
            others = b''.join([record for kind, _, _, record in folder.entries() if kind != FILE])
            sums = map(zlib.crc32, folder.columns()[:3])
            self.output.add(sized(others) + struct.pack('<4I', len(folder.stamps) // 4, *sums))

    def columns(self, request: Request) -> None:
        """From one folder of the sketch onwards, a byte a folder says which columns to send."""
        self.output.begin(self.tree.scan.top.size < 250000)
        folders = list(self.tree.scan.top.walk())[request.number():]
        asked = [(mask, folder.columns()) for mask, folder in zip(request.take(len(folders)), folders)]
        for index in range(len(COLUMNS) + 1):
            self.output.add(b''.join([columns[index] for mask, columns in asked if mask >> index & 1]))

    def each_file(self, request: Request, answer: Callable[[int], bytes]) -> None:
        while request.more():
            try:
                self.output.add(bytes([FINE]) + answer(request.file()))
            except (OSError, Missed) as error:
                self.output.add(bytes([miss_code(error)]))

    def refresh(self, request: Request) -> None:
        self.each_file(request, self.tree.refresh)

    def hash(self, request: Request) -> None:
        self.each_file(request, self.tree.hash)

    def hash_groups(self, request: Request) -> None:
        while request.more():
            ordinals = [request.file() for _ in range(request.number())]
            try:
                self.output.add(hashlib.sha256(b''.join(map(self.tree.hash, ordinals))).digest())
            except (OSError, Missed):
                self.output.add(bytes(32))

    def hash_blocks(self, request: Request) -> None:
        def answer(ordinal: int) -> bytes:
            length, extra, ranges = request.power(), request.number() - 4, request.ranges()
            hashes = bytearray()

            def take(data: bytes) -> None:
                view = memoryview(data)
                for at in range(0, len(data), length):
                    block = view[at:at + length]
                    hashes.extend(zlib.crc32(block).to_bytes(4, 'little'))
                    if extra:
                        hashes.extend(hashlib.sha256(block).digest()[:extra])
            self.tree.read(ordinal, ranges, take, max(length, CHUNK))
            return bytes(hashes)
        self.each_file(request, answer)

    def read(self, request: Request) -> None:
        prove = request.number() == 1
        self.output.begin_at(request.number())
        wanted: List[Tuple[int, Optional[bytes]]] = []  # each file's hash: None if missed, empty if not yet known

        def report(index: int, error: Exception) -> None:
            self.output.flush()
            self.output.frame(MISS, struct.pack('<IB', index, miss_code(error)))

        while request.more():
            ordinal, ranges = request.file(), request.ranges()
            try:
                if ranges is not None:
                    self.tree.read(ordinal, ranges, self.output.add)
                wanted.append((ordinal, self.tree.hash(ordinal, self.output.add) if ranges is None else b''))
            except (OSError, Missed) as error:
                report(len(wanted), error)
                wanted.append((ordinal, None))
        self.output.flush()  # the client assembles these files while they are hashed here

        hashes = []
        for index, (ordinal, known) in enumerate(wanted if prove else []):
            try:
                if known is not None:
                    hashes.append(known or self.tree.hash(ordinal))
            except (OSError, Missed) as error:
                report(index, error)
        proofs = [hashlib.sha256(b''.join(hashes[at:at + FILES_PER_PROOF])).digest()
                  for at in range(0, len(hashes), FILES_PER_PROOF)]
        self.output.parts = proofs  # they make the last frame, which carries no file data

    def watch(self, request: Request) -> None:
        os.close(self.root)
        Watch(self.root_path, request.options(), self.output).run()

    def fail(self, cause: str, detail: str = '') -> None:
        self.output.frame(FAILURE, json.dumps({'cause': cause, 'detail': detail}).encode())
        while sys.stdin.buffer.read(CHUNK):  # leaving first could cut the answer off
            pass
        sys.exit(1)

    def serve(self) -> None:
        while True:
            header = sys.stdin.buffer.read(6)
            if len(header) < 6:
                return
            operation, codec, length = struct.unpack('<BBI', header)
            data = sys.stdin.buffer.read(min(length, MAX_REQUEST))
            if len(data) < length <= MAX_REQUEST:  # the link was cut
                return
            try:
                if (operation == 0) == bool(self.root_path):
                    raise ValueError('a session opens one root, first')
                self.output.begin(False)
                body = zlib.decompressobj().decompress(data, MAX_REQUEST) if codec else data
                self.handlers[operation](Request(body))
            except OSError:  # may pass, so the client takes it for a lost link and tries again
                raise
            except Exception as error:
                self.fail('fault', repr(error)[:200])
            self.output.flush(END)


def lies_in(path: str, folder: os.stat_result) -> bool:
    """By inode: a second mount, or a disk that ignores case, gives one folder several paths."""
    if os.path.exists(path) and os.path.samestat(os.stat(path), folder):
        return True
    return path != os.path.dirname(path) and lies_in(os.path.dirname(path), folder)


def keep(path: str, source: bytes, root: os.stat_result) -> None:
    """Caches this program for the next connection. A read-only or full home only costs sending it again."""
    if lies_in(os.path.realpath(os.path.dirname(path)), root):
        return
    draft = '%s.%d' % (path, os.getpid())
    try:
        os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
        try:
            with open(draft, 'wb') as file:
                file.write(source)
            os.replace(draft, path)
        except OSError:
            os.unlink(draft)
    except OSError:
        pass


def main(session: Callable[[Any], Session]) -> None:
    os.write(1, b'LIFEBOAT BEGUN')
    stdin: Any = sys.stdin.buffer
    while stdin.peek(1)[:1] > b'\0':  # what the login shell has left of the greeting; `open` begins with a zero
        stdin.read(1)
    try:
        session(globals().get('UNCACHED')).serve()
    except BrokenPipeError:
        pass


if __name__ == '__main__':
    main(Session)
