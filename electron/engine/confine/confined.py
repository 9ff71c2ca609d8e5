"""Lifeboat's forced command: lets one SSH key read the trees named on its command line, and write one report.

    python3 -I -S THIS_FILE [tree=FOLDER]... [reports=FOLDER machine=NAME] [expires=YYYYMMDD]

Values are percent-encoded, and a relative folder starts at the account's home. What the key may do comes from these
arguments alone. The first part of this file reads a tree; the last, from `Grant` on, confines it and holds all that
writes. Python 3.6 or later, standard library only.
"""
import contextlib
import os
import pwd
import signal
import sys
import time
from typing import Any, List, Optional, Set, Tuple
from urllib.parse import unquote_to_bytes

from helper import (OPEN_FOLDER, VERSION, Place, Request, Session, Watch, lies_in)

MAX_REPORT = 64 << 10
EXIT_REFUSED = 77
READY = b'LIFEBOAT READY'  # the helper that a client sends says BEGUN, which shows that its key runs any command
READ_COMMAND = "python3 -I -S -c 'import sys,os,zlib,hashlib;"
REPORT_HEADING, REPORT_VERSION = 'LIFEBOAT REPORT ', '1'
ONLY_READS = 'this key can only read, so to restore or write, sign in with another key'


class Grant:
    """What the key's line in authorized_keys allows."""

    def __init__(self, arguments: List[str]) -> None:
        self.trees: List[bytes] = []
        self.reports = self.machine = b''
        self.expires: Optional[float] = None
        for argument in arguments:
            key, _, value = argument.partition('=')
            if key == 'tree' and value:
                above, name = os.path.split(os.path.normpath(from_home(unquote_to_bytes(value))))
                self.trees.append(os.path.join(os.path.realpath(above), name))  # the tree itself may not be a link
            elif key == 'reports' and value:
                self.reports = os.path.realpath(from_home(unquote_to_bytes(value)))
            elif key == 'machine' and set(b'/\0').isdisjoint(unquote_to_bytes(value)):
                self.machine = unquote_to_bytes(value)
            elif key == 'expires':
                self.expires = time.mktime(time.strptime(value, '%Y%m%d'))
            else:
                refuse('its helper does not know "%s" in this key\'s line; ask its administrator to make both again '
                       'with "lifeboat authorize --export"' % argument)

    def locate(self, asked: bytes) -> Optional[Tuple[bytes, bytes]]:
        """The tree that holds a folder, and the rest of its path. Outside, what exists and what does not look alike."""
        if b'..' not in asked.split(b'/') and b'\0' not in asked:
            real = os.path.realpath(from_home(asked))
            for tree in self.trees:
                if (real + b'/').startswith(tree.rstrip(b'/') + b'/'):
                    return tree, real[len(tree):]
        return None


def from_home(path: bytes) -> bytes:
    """By the account's own record: a server can let its clients set $HOME."""
    home = os.fsencode(pwd.getpwuid(os.getuid()).pw_dir)
    return os.path.join(home, b'.' + path[1:] if path.split(b'/')[0] == b'~' else os.path.expanduser(path))


def shown(path: bytes) -> str:
    return '"%s"' % path.decode(errors='replace')


def refuse(reason: str) -> None:
    os.write(2, ('Lifeboat refused: %s\n' % reason).encode(errors='replace'))
    sys.exit(EXIT_REFUSED)


def open_inside(tree: bytes, path: bytes) -> int:
    """Step by step, so that a folder which has become a link leads nowhere."""
    descriptor = os.open(tree, OPEN_FOLDER)
    for name in filter(None, path.split(b'/')):
        try:
            inner = os.open(name, OPEN_FOLDER, dir_fd=descriptor)
        finally:
            os.close(descriptor)
        descriptor = inner
    return descriptor


class Fence:
    """What a watch needs of `os`, for paths that begin with the tree, with no link followed."""

    def __init__(self, tree: bytes) -> None:
        self.tree = tree
        self.folder: Optional[bytes] = None

    def enter(self, folder: bytes) -> None:
        if folder != self.folder:
            descriptor = open_inside(self.tree, folder[len(self.tree):])
            try:
                os.fchdir(descriptor)
            finally:
                os.close(descriptor)
            self.folder = folder

    def leave(self) -> None:
        os.chdir('/')
        self.folder = None

    def lstat(self, path: bytes) -> os.stat_result:
        folder, _, name = path.rpartition(b'/')
        self.enter(folder)
        return os.lstat(name or b'.')

    stat = lstat  # only asked of the root, whose path ends in a slash

    def listdir(self, path: bytes) -> List[bytes]:
        self.enter(path[:-1])
        return os.listdir(b'.')


class FencedWatch(Watch):
    def listen(self, seconds: float) -> Tuple[Set[Tuple[Place, bytes]], bool]:
        self.disk.leave()  # so that the disk can be unmounted, and each round finds its folders afresh
        return super().listen(seconds)


class ConfinedSession(Session):
    def __init__(self, grant: Grant) -> None:
        super().__init__(None)
        self.grant, self.place = grant, (b'', b'')
        self.handlers += [self.refuse_write] * (256 - len(self.handlers))

    def open(self, request: Request) -> None:
        options = request.options()
        if options['version'] != VERSION:
            self.fail('version', str(VERSION))
        place = self.grant.locate(options['root'].encode('latin1'))
        if not place:
            trees = [shown(tree) + ' (which is a link, and is not followed)' * os.path.islink(tree)
                     for tree in self.grant.trees]
            return self.fail('refused', 'this key can only read, and only in %s, by a path with no ".." and no link '
                             'that leads outside; correct the path, or use another key' % ' and '.join(trees)[:400])
        self.place, self.root_path = place, b''.join(place)
        try:
            self.root = open_inside(*place)
            os.stat('.', dir_fd=self.root)
        except FileNotFoundError:
            self.fail('missing', 'confined')
        except OSError as error:
            self.fail('not-a-folder' if isinstance(error, NotADirectoryError) else 'unreadable')

    def watch(self, request: Request) -> None:
        os.close(self.root)
        watch = FencedWatch(self.root_path, request.options(), self.output)
        watch.disk = Fence(self.place[0])
        watch.run()

    def refuse_write(self, request: Request) -> None:
        self.fail('refused', ONLY_READS)


def serve_tree(grant: Grant) -> None:
    if not grant.trees:
        refuse('this key may only write its own report here; to read, sign in with another key')
    os.write(1, READY)
    stdin: Any = sys.stdin.buffer
    while stdin.peek(1)[:1] > b'\0':  # `open` begins with a zero; all but the greeting is meant for another program
        if stdin.read(1) not in b'LIFEBOAT\n':
            refuse('this key can only read its own tree, and not the fleet\'s reports; sign in with another key')
    with contextlib.suppress(BrokenPipeError):
        ConfinedSession(grant).serve()


def receive_report(grant: Grant) -> bytes:
    heading, folder, name, length = (sys.stdin.buffer.readline(4096).rstrip(b'\n') for _ in range(4))
    if heading != (REPORT_HEADING + REPORT_VERSION).encode():
        refuse('its helper takes reports of version %s, and this is not one; update Lifeboat, and ask the server\'s '
               'administrator to install the helper from "lifeboat authorize --export"' % REPORT_VERSION)
    if not (grant.reports and grant.machine):
        refuse('this key may not write a report here; ask its administrator for "lifeboat authorize --fleet"')
    own = grant.machine + b'.json'
    if name != own or b'\0' in folder or os.path.realpath(from_home(folder)) != grant.reports:
        refuse('this key may write only %s in %s; correct the policy\'s machine and fleet, or have the key authorised '
               'again' % (shown(own), shown(grant.reports)))
    if not length.isdigit() or int(length) > MAX_REPORT:
        refuse('a report may hold at most %d KiB' % (MAX_REPORT >> 10))
    if any(os.path.isdir(tree) and lies_in(os.fsdecode(grant.reports), os.stat(tree)) for tree in grant.trees):
        refuse('the fleet folder lies inside a tree that this key can only read; ask its administrator to move it')
    body = sys.stdin.buffer.read(int(length))
    if len(body) != int(length):
        refuse('the report arrived cut short')
    return body


def store_report(grant: Grant, body: bytes) -> None:
    """The rename replaces a link that has the report's name, and never writes through it."""
    os.makedirs(grant.reports, exist_ok=True)
    draft = os.path.join(grant.reports, b'.%s.%s' % (grant.machine, os.urandom(6).hex().encode()))
    file = open(draft, 'xb')
    try:
        with file:
            file.write(body)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, os.path.join(grant.reports, grant.machine + b'.json'))
    except OSError:
        os.unlink(draft)
        raise


def guard(grant: Grant, command: str) -> None:
    """The command that the client asked for is never run. It only says which of two services is wanted."""
    if grant.expires is not None:  # sshd looks at the date only at sign-in, and a connection can last for months
        if time.time() >= grant.expires:
            refuse('this key has expired; ask its administrator to authorise it again')
        signal.alarm(min(int(grant.expires - time.time()) + 1, 10 ** 8))
    if command.startswith(READ_COMMAND):
        serve_tree(grant)
    elif REPORT_HEADING in command:
        body = receive_report(grant)
        try:
            store_report(grant, body)
        except OSError as error:
            print('LIFEBOAT PUT failed')
            sys.exit(error.strerror)
        print('LIFEBOAT PUT done')
    else:
        refuse('this key is confined to the read-only helper, and gets no shell, command or SFTP')


def start() -> None:
    try:
        grant = Grant(sys.argv[1:])
    except (ValueError, OverflowError, OSError):
        return refuse('this key\'s line holds a date or a path that cannot be read; ask its administrator to make it '
                      'again with "lifeboat authorize"')
    guard(grant, os.environ.get('SSH_ORIGINAL_COMMAND', ''))


if __name__ == '__main__':
    start()
