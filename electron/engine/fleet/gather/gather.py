"""Sends every report in one folder as a single compressed stream, so that a thousand cost one round trip.

It only reads. The request is a line of JSON. The answer is a run of records, each a line of JSON and then
`size` bytes: one for the folder, one for each file, and one that says `end`.
"""
import json
import os
import stat
import sys
import time
import zlib
from typing import Any, Dict, Iterator, Tuple

Record = Tuple[Dict[str, Any], bytes]


def look_at(name: bytes, max_bytes: int) -> Record:
    try:
        info = os.lstat(name)
        if not stat.S_ISREG(info.st_mode):
            return {'fault': 'not-a-file'}, b''
        if not name.endswith(b'.json'):
            return {}, b''
        if info.st_size > max_bytes:
            return {'fault': 'oversized'}, b''
        # A link or a pipe may have taken its place since.
        with open(os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), 'rb') as file:
            info = os.fstat(file.fileno())
            if not stat.S_ISREG(info.st_mode):
                return {'fault': 'not-a-file'}, b''
            return {'modifiedAt': info.st_mtime * 1000}, file.read(max_bytes)
    except OSError:
        return {'fault': 'unreadable'}, b''


def records(request: Dict[str, Any]) -> Iterator[Record]:
    try:
        os.chdir(os.path.expanduser(request['folder'].encode('latin1')))
        names = [name for name in os.listdir(b'.') if not name.startswith(b'.')]
    except OSError as error:
        yield {'refusal': 'unreadable' if isinstance(error, PermissionError) else 'missing'}, b''
        return
    if len(names) > request['maxNames']:
        yield {'refusal': 'huge'}, b''
        return
    yield {'now': time.time() * 1000}, b''
    for name in names:
        head, body = look_at(name, request['maxBytes'])
        yield dict(head, name=name.decode('utf-8', 'replace')), body
    yield {'end': True}, b''


def main() -> None:
    output = sys.stdout.buffer
    output.write(b'LIFEBOAT BEGUN')
    output.flush()
    line = next(line for line in sys.stdin.buffer if line.startswith(b'{'))
    packer = zlib.compressobj(4)  # a third of the usual time, for 6% more bytes
    for head, body in records(json.loads(line.decode())):
        output.write(packer.compress(json.dumps(dict(head, size=len(body))).encode() + b'\n' + body))
    output.write(packer.flush())
    output.flush()


if __name__ == '__main__':
    main()
