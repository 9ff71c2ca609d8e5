#!/usr/bin/env python3
"""Lists and extracts what a Lifeboat mirror holds, without Lifeboat.

    python3 recover.py FOLDER              list the snapshots and the replaced files
    python3 recover.py FOLDER s12 TARGET   extract a snapshot into a new folder
    python3 recover.py FOLDER r1 TARGET    extract what an overwrite replaced

It follows format.md, needs only Python 3.8 on Linux or macOS, and never writes in FOLDER. Every file is
checked against its SHA-256. What cannot be recovered is named, the rest is extracted, and it exits 1.
"""
import glob
import hashlib
import io
import json
import os
import re
import struct
import sys
import zlib
from typing import Any, BinaryIO, Dict, Iterator, List, NamedTuple, Optional, Tuple

FILE, FOLDER, LINK = range(3)
EMPTY_FOLDER = 'f6dbd3494e5cd8906a401f409d71f4663b53b337daf5524b512bea3730ed5ce8'
DAMAGE = (OSError, ValueError, LookupError, struct.error, zlib.error)
problems: List[str] = []


class Entry(NamedTuple):
    path: bytes
    kind: int
    mode: int
    uid: int
    gid: int
    link_group: int
    mtime: int
    size: int
    target: bytes = b''
    digest: str = ''
    place: bytes = b''


def complain(path: bytes, cause: object) -> None:
    problems.append(f'{os.fsdecode(path)!r}: {cause}')
    print(problems[-1], file=sys.stderr)


def read_document(path: bytes) -> Any:
    for twin in (path, path + b'.copy'):
        try:
            with open(twin, 'rb') as file:
                return json.load(file)
        except DAMAGE:
            continue
    raise ValueError(f'{os.fsdecode(path)} cannot be read')


def read_blobs(path: bytes) -> Iterator[Tuple[str, bytes]]:
    with open(path, 'rb') as file:
        file.seek(len(b'LIFEBOAT RECORD\n'))
        while True:
            length, digest = struct.unpack('<I32s', file.read(36))
            blob = file.read(min(length, os.path.getsize(path)))
            if not blob:
                return
            if hashlib.sha256(blob).digest() == digest:
                yield digest.hex(), blob
            else:
                complain(path, 'a part of this record is damaged')


def read_varint(data: BinaryIO) -> int:
    byte = data.read(1)[0]
    return byte if byte < 128 else byte - 128 + (read_varint(data) << 7)


def read_folder(blob: bytes) -> Iterator[Entry]:
    end = 36 + struct.unpack_from('<I', blob, 32)[0]
    entries, extras = io.BytesIO(blob[36:end]), io.BytesIO(blob[end:])
    while fixed := entries.read(41):
        kind, mode, uid, gid, group, seconds, nanoseconds, length, size = struct.unpack('<BHIIQqIHQ', fixed)
        name = entries.read(length)
        target = entries.read(size) if kind == LINK else b''
        flags = extras.read(1)[0]
        place = extras.read(read_varint(extras)) if flags & 2 else name
        digest = b''
        if kind == FILE:
            digest = extras.read(36 if flags & 1 else 4)[4:]
        elif kind == FOLDER:
            digest = extras.read(64)[:32]
            read_varint(extras), read_varint(extras)
        yield Entry(name, kind, mode, uid, gid, group, seconds * 10**9 + nanoseconds, size, target, digest.hex(), place)


def read_plain(path: bytes, start: int = 0, length: int = sys.maxsize) -> Iterator[bytes]:
    with open(path, 'rb') as file:
        file.seek(start)
        while piece := file.read(min(length, 1 << 20)):
            length -= len(piece)
            yield piece


class Mirror:
    def __init__(self, folder: bytes) -> None:
        self.current, self.private = folder + b'/current', folder + b'/.lifeboat'
        if read_document(self.private + b'/mirror.json')['format'] != 1:
            raise ValueError('this mirror has a newer format; use the recover.py of the release that wrote it')
        self.snapshots: Dict[int, Any] = {}
        self.folders: Dict[str, bytes] = {}
        self.by_size: Optional[Dict[int, List[bytes]]] = None
        self.digests: Dict[bytes, str] = {}
        records = sorted(self.find(b'records/*.record'))
        for journal in self.find(b'journal') + self.find(b'journal.cleared'):
            if not next(read_plain(journal), b'').startswith(b'{"record":null'):
                records += self.find(b'staging/record')
        for record in records:
            try:
                self.apply(record)
            except DAMAGE as error:
                complain(record, f'this record is damaged ({error})')

    def find(self, pattern: bytes) -> List[bytes]:
        return glob.glob(glob.escape(self.private) + b'/' + pattern)

    def apply(self, record: bytes) -> None:
        blobs = read_blobs(record)
        first = next(blobs, ('', b''))[1]
        self.folders.update(blobs)
        header = json.loads(first)
        if header['checkpoint']:
            self.snapshots.clear()
        for number in header['dropped']:
            self.snapshots.pop(number, None)
        self.snapshots.update((snapshot['number'], snapshot) for snapshot in header['snapshots'])

    def walk(self, digest: str, path: bytes = b'', place: bytes = b'') -> Iterator[Entry]:
        if digest not in self.folders:
            return complain(path, 'the listing of this folder is lost')
        for entry in read_folder(self.folders[digest]):
            entry = entry._replace(path=os.path.join(path, entry.path), place=os.path.join(place, entry.place))
            yield entry
            if entry.kind == FOLDER and entry.digest != EMPTY_FOLDER:
                yield from self.walk(entry.digest, entry.path, entry.place)

    def replaced(self, run: str) -> Iterator[Entry]:
        items = read_document(self.private + f'/replaced/{run}/listing.json'.encode())['items']
        for item in sorted(items, key=lambda item: str(item['path'])):
            yield Entry(item['path'].encode('latin1'), ['file', 'folder', 'link'].index(item['kind']), item['mode'],
                        item['uid'], item['gid'], item.get('linkGroup', 0), int(item['mtime']), item.get('size', 0),
                        item.get('target', '').encode('latin1'), item.get('hash', ''), item['path'].encode('latin1'))

    def in_history(self, digest: str) -> bytes:
        return self.private + f'/history/{digest[:2]}/{digest}'.encode()

    def unpack(self, path: bytes) -> Iterator[bytes]:
        with open(path, 'rb') as file:
            file.seek(-4, os.SEEK_END)
            length = struct.unpack('<I', file.read(4))[0]
            file.seek(-4 - length, os.SEEK_END)
            index = json.loads(zlib.decompress(file.read(length)))
            file.seek(0)
            blocks, block, done = iter(index['blocks']), io.BytesIO(), 0
            for copy in index['copies'] + [{'start': index['size'], 'end': index['size']}]:
                while done < copy['start']:
                    if piece := block.read(copy['start'] - done):
                        done += len(piece)
                        yield piece
                    else:
                        block = io.BytesIO(zlib.decompress(file.read(next(blocks, 0))))
                if copy['end'] > done:
                    yield from read_plain(self.in_history(index['base']), copy['from'], copy['end'] - done)
                    done = copy['end']

    def search(self, entry: Entry) -> Iterator[bytes]:
        """Finds a file that has moved, or that an interrupted commit was moving, by its size and its hash."""
        if self.by_size is None:
            self.by_size = {}
            for top in [self.current] + [self.private + part for part in (b'/staging', b'/replaced', b'/set-aside')]:
                for path in (folder + b'/' + name for folder, _, names in os.walk(top) for name in names):
                    if os.path.isfile(path) and os.access(path, os.R_OK):
                        self.by_size.setdefault(os.path.getsize(path), []).append(path)
        for path in self.by_size.get(entry.size, []):
            if path not in self.digests:
                self.digests[path] = pour(read_plain(path), os.fsencode(os.devnull))
            if self.digests[path] == entry.digest:
                yield from read_plain(path)
                return

    def copy_out(self, entry: Entry, path: bytes) -> None:
        kept = self.in_history(entry.digest)
        here = self.current + b'/' + entry.place
        sources = [read_plain(kept), self.unpack(kept + b'.packed')] + [read_plain(here)] * os.path.isfile(here)
        if entry.size > 0 and not any(pour(source, path) == entry.digest for source in sources + [self.search(entry)]):
            os.unlink(path)
            raise ValueError('the mirror has no sound copy of this version')


def pour(pieces: Iterator[bytes], path: bytes) -> str:
    """Returns the SHA-256 of what was written. A source that fails gives a wrong one; a failure to write raises."""
    digest = hashlib.sha256()
    with open(path, 'wb') as file:
        while True:
            try:
                piece = next(pieces)
            except (StopIteration, *DAMAGE):
                return digest.hexdigest()
            digest.update(piece)
            file.write(piece)


def set_attributes(entry: Entry, path: bytes) -> None:
    mode = entry.mode
    try:
        os.lchown(path, entry.uid, entry.gid)
    except OSError:
        mode &= ~0o6000  # Set-id bits must not pass to another owner.
    if entry.kind != LINK:
        os.chmod(path, mode)
    os.utime(path, ns=(entry.mtime, entry.mtime), follow_symlinks=False)


def extract(mirror: Mirror, entries: List[Entry], target: bytes) -> None:
    os.makedirs(target, 0o700)
    folders: Dict[bytes, Optional[Entry]] = {b'': None}
    first_names: Dict[Tuple[int, str], bytes] = {}
    for entry in entries:
        path, twins = os.path.join(target, entry.path), (entry.link_group, entry.digest)
        try:
            # Only folders made here are written in, so no link or name leads outside the target.
            if os.path.dirname(entry.path) not in folders:
                raise ValueError('its folder could not be made')
            if entry.kind == FOLDER:
                if entry.path:
                    os.mkdir(path, 0o700)
                folders[entry.path] = entry
                continue
            if entry.kind == LINK:
                os.symlink(entry.target, path)
            elif entry.link_group and twins in first_names:
                os.link(first_names[twins], path)
            else:
                open(path, 'xb').close()
                mirror.copy_out(entry, path)
                if entry.link_group:
                    first_names[twins] = path
            set_attributes(entry, path)
        except DAMAGE as error:
            complain(entry.path, error)
    for folder in filter(None, reversed(folders.values())):
        set_attributes(folder, os.path.join(target, folder.path))


def main(folder: str, which: str = '', target: str = '') -> None:
    mirror = Mirror(os.fsencode(folder))
    runs = [os.fsdecode(path).split('/')[-2] for path in mirror.find(b'replaced/r*/listing.json')]
    if not which:
        for number, snapshot in sorted(mirror.snapshots.items()):
            print(f"s{number}  {snapshot['takenAt']}  {snapshot['files']} files" + '  partial' * snapshot['partial'])
        for run in sorted(runs, key=lambda run: int(run[1:])):
            print(f"{run}  {read_document(mirror.private + f'/replaced/{run}/listing.json'.encode())['takenAt']}")
    elif (os.path.realpath(target) + '/').startswith(os.path.realpath(folder) + '/'):
        raise ValueError('the target is inside the mirror; choose a new folder elsewhere')
    elif which in runs:
        extract(mirror, list(mirror.replaced(which)), os.fsencode(target))
    elif re.fullmatch(r's\d+', which) and int(which[1:]) in mirror.snapshots:
        extract(mirror, list(mirror.walk(mirror.snapshots[int(which[1:])]['top'])), os.fsencode(target))
    else:
        raise ValueError(f'this mirror has no {which}; give only its folder to list what it has')


if __name__ == '__main__':
    if len(sys.argv) not in (2, 4) or sys.argv[1].startswith('-'):
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    try:
        main(*sys.argv[1:])
    except DAMAGE as failure:
        sys.exit(f'recover.py: {failure}')
    sys.exit(1 if problems else 0)
