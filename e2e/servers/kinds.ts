import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import type { WAIT_MS } from '../../electron/engine/remote/waits.ts';
import { type ServerOptions, SFTP_SERVER } from './server.ts';

export interface Kind extends ServerOptions {
  /** Why the helper cannot start. SFTP then does the work, and live watch gives this reason. */
  noHelper?: RegExp;
  /** The mirror's own setting. */
  transport?: 'sftp';
  /** What the client puts before a folder's name, and where that is from the home. In the home if unset. */
  place?: [prefix: string, folder: string];
  /** The engine's options for every job. */
  context?: { limit: number };
  /** Shortens the waits that are sure to run out. */
  waits?: Partial<typeof WAIT_MS>;
  /** Proves that the server was what the row says. */
  proof?: (server: { home: string; log: () => string }) => void;
}

const SFTP_ALONE = { transport: 'sftp', noHelper: /set to use SFTP alone/ } as const;
const OUTSIDE_HOME: Kind['place'] = ['../', '..'];
const GREETING = String.raw`printf 'Welcome to LIFEBOAT\n\033[1m\0\377 no line end'; echo 'Quota is low' >&2`;

export const NO_PYTHON = { files: { '.bashrc': 'PATH=/nowhere' } };
export const NO_SUBSYSTEM = { sshd: ['Subsystem other /bin/true'] };
export const DROPBEAR_ALONE = { dropbear: true, mounts: `mount -t tmpfs none ${path.dirname(SFTP_SERVER)}` };
export const SWALLOWING = { files: { '.bashrc': 'cat > /dev/null' } };
const ASKING = { files: { '.bashrc': `printf 'Project? '; read answer` } };
const HELPER_HANGS = { waits: { helper: 50, exit: 50 }, noHelper: /gave no answer/ };

const cached = (home: string) => fs.readdirSync(`${home}/.cache/lifeboat`);
const neverCached: Kind['proof'] = ({ home }) => expect(fs.existsSync(`${home}/.cache`)).toBe(false);
const rekeyed: Kind['proof'] = ({ log }) =>
  expect(log().match(/SSH2_MSG_NEWKEYS received/g).length).toBeGreaterThan(20);

const python = (script: string) => ({
  files: { '.bashrc': 'PATH=$HOME/bin:$PATH', 'bin/python3': `#!/bin/bash\n${script}` },
});

/** A Python that was built without these modules. The program is its last argument. */
const without = (...modules: string[]) =>
  python(
    `exec /usr/bin/python3 "\${@:1:$#-1}" 'import sys;sys.modules.update(dict.fromkeys(${JSON.stringify(modules)}));'"\${!#}"`,
  );

/** `startUp` is a file that this shell reads before a command, and `greeting` is in its language. */
const shell = (name: string, startUp: string, greeting: string): Kind => ({
  shell: `/usr/bin/${name}`,
  files: { [startUp]: `${greeting}\ntouch ~/greeted` },
  proof: ({ home }) => expect(fs.existsSync(`${home}/greeted`)).toBe(true),
});

const SHELLS = {
  bash: shell('bash', '.bashrc', GREETING),
  tcsh: shell('tcsh', '.tcshrc', `echo -n Welcome; sh -c 'echo Quota is low >&2'`),
  fish: shell('fish', '.config/fish/config.fish', 'echo -n Welcome; echo Quota is low >&2'),
};

const REKEYING = { sshd: ['RekeyLimit 32K', 'LogLevel DEBUG1'], proof: rekeyed };

/** More interpreters to run the helper with, such as the oldest and the newest: full paths, joined as in PATH. */
const PYTHONS = (process.env.LIFEBOAT_TEST_PYTHONS ?? '').split(path.delimiter).filter(Boolean);

function interpreter(program: string): [string, Kind] {
  const version = String(execFileSync(program, ['-c', 'import sys; print(sys.version.split()[0])'])).trim();
  const outcome: Kind = version.startsWith('2.')
    ? { noHelper: /could not start.*install Python 3.6/ }
    : { proof: ({ home }) => expect(cached(home)).toHaveLength(2) };
  return [`Python ${version} in the C locale`, { ...python(`LC_ALL=C exec '${program}' "$@"`), ...outcome }];
}

export const KINDS: Record<string, Kind> = {
  'Dropbear with no SFTP server': DROPBEAR_ALONE,
  'Dropbear with no Python': { dropbear: true, ...NO_PYTHON, noHelper: /python3: command not found/ },

  'bash, with a greeting': SHELLS.bash,
  'tcsh, with a greeting': SHELLS.tcsh,
  'fish, with a greeting': SHELLS.fish,
  'dash, and no SFTP subsystem': { shell: '/bin/dash', ...NO_SUBSYSTEM },
  'a greeting ahead of SFTP': { ...SHELLS.bash, ...SFTP_ALONE },
  'a start-up file that reads a line': ASKING,
  'a start-up file that reads a line ahead of SFTP': { ...ASKING, ...SFTP_ALONE, waits: { sftp: 50 } },
  'a start-up file that reads a key': { files: { '.bashrc': 'read -n 1 key' } },
  'a start-up file that swallows its input': {
    ...SWALLOWING,
    sshd: ['Subsystem sftp internal-sftp'],
    ...HELPER_HANGS,
  },

  ...Object.fromEntries(['/usr/bin/python3', ...PYTHONS].map(interpreter)),
  // Two of its codes stand for one character, so a name may not come back from text as it went in.
  'a Big5 locale': python(`[ -d ~/big5 ] || localedef -i POSIX -f BIG5 ~/big5 2> /dev/null
    export LOCPATH=~ LC_ALL=big5; [ $(locale charmap) = BIG5 ] && exec /usr/bin/python3 "$@"`),
  'a Python without lzma or ctypes, on a slow line': {
    ...without('_lzma', '_ctypes'),
    context: { limit: 2_000_000 },
  },
  'a Python without zlib or hashlib': { ...without('zlib', 'hashlib'), noHelper: /zlib|hashlib/ },
  'a Python without grp': { ...without('grp'), noHelper: /grp/ },
  'a Python that crashes, and one session at a time': {
    ...python('ulimit -c 0; kill -SEGV $$'),
    sshd: ['MaxSessions 1'],
    noHelper: /could not start/,
  },
  'a Python that hangs': { ...python('while kill -0 $PPID; do sleep 1; done'), ...HELPER_HANGS },
  "macOS's stub for Python": {
    ...python(`echo 'xcode-select: note: No developer tools were found, requesting install.' >&2; exit 1`),
    noHelper: /No developer tools/,
  },

  'a read-only home': {
    mounts: 'mount --bind -o ro "$HOME" "$HOME"',
    place: OUTSIDE_HOME,
    proof: neverCached,
  },
  'a full home': {
    mounts: 'mount -t tmpfs -o size=4k none "$HOME"; echo > "$HOME/filler"',
    place: OUTSIDE_HOME,
  },
  'a noexec home': { mounts: 'mount --bind -o noexec "$HOME" "$HOME"' },
  "a folder named by its account's home, over SFTP": { ...SFTP_ALONE, place: ['~ann/', '.'] },

  // sshd wants every folder above a chroot to be root's alone, which the temporary folder is not.
  'an SFTP-only chroot': {
    mounts: 'mount --bind "$HOME" /media',
    sshd: ['ChrootDirectory /media', 'ForceCommand internal-sftp', 'MaxSessions 1'],
    shell: '/bin/sh',
    place: ['/', '.'],
    noHelper: /could not start/,
  },
  'one session at a time': { sshd: ['MaxSessions 1'] },
  'new session keys every 32 KB, on a limited line': { ...REKEYING, context: { limit: 2_000_000 } },
  'new session keys every 32 KB, over SFTP': { ...REKEYING, ...SFTP_ALONE },
  'short SFTP reads': {
    sshd: [`Subsystem sftp ${process.execPath} ${import.meta.dirname}/short-reads.mjs ${SFTP_SERVER}`],
    ...SFTP_ALONE,
  },
};
