import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import { openLink } from './link.ts';
import { openSite } from './site.ts';

export type PamSite = Awaited<ReturnType<typeof openPamSite>>;

export interface PamOptions {
  /** Extra sshd_config lines, which win over the defaults: a key, or a password in either way, is enough. */
  sshd?: string[];
  /** What PAM wants, in order. The password alone if unset. */
  asks?: ('password' | 'code')[];
  /** The account's login shell. */
  shell?: string;
}

const SSHD = process.env.LIFEBOAT_SSHD ?? '/usr/sbin/sshd';
const USER = 'ann';
const PASSWORD = 'open sesame';
const TOKEN = Buffer.from('the seed in her token');
const WITH_OWN_ACCOUNTS = 'for f in passwd shadow pam.d; do mount --bind "$0/$f" "/etc/$f"; done; exec "$@"';

/** RFC 4226. */
function oneTimeCode(count: number) {
  const counter = Buffer.alloc(8);
  counter.writeUInt32BE(count, 4);
  const digest = createHmac('sha1', TOKEN).update(counter).digest();
  return String((digest.readUInt32BE(digest[19] & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
}

/**
 * A site whose OpenSSH server checks passwords and one-time codes with PAM. `studio` and `studio-lan` sign in as
 * `ann`, who exists only in the server's mount namespace, has the tester's id, and lives in `at('server-home')`.
 * She takes `user_key` (empty `user_key.pub` to stop that) and the keys in her own `.ssh/authorized_keys`.
 */
export async function openPamSite(options: PamOptions = {}) {
  const site = await openSite();
  const etc = (...parts: string[]) => site.at('etc', ...parts);
  const { uid, gid, username } = os.userInfo();
  fs.mkdirSync(etc('pam.d'), { recursive: true });
  fs.writeFileSync(etc('tokens'), `HOTP ${USER} - ${TOKEN.toString('hex')}\n`, { mode: 0o600 });

  function setPassword(password: string, { isExpired = false } = {}) {
    const hash = execFileSync('perl', ['-e', 'print crypt(<STDIN>, q($6$salt$))'], { input: password });
    fs.writeFileSync(etc('shadow'), `${USER}:${hash}:${isExpired ? 0 : 19_000}::::::\n`, { mode: 0o600 });
  }

  /** Holds from the next connection on, since each one starts a server of its own, as under inetd. */
  function configure({ sshd = [], asks = ['password'], shell = '/bin/sh' }: PamOptions) {
    const account = `${USER}:x:${uid}:${gid}::${site.at('server-home')}:${shell}\n`;
    fs.writeFileSync(etc('passwd'), account + fs.readFileSync('/etc/passwd', 'utf8'));
    const modules = {
      password: 'pam_unix.so nodelay',
      code: `pam_oath.so usersfile=${etc('tokens')} window=20`,
    };
    const stack = [
      ...asks.map((what) => `auth requisite ${modules[what]}`),
      'auth required pam_permit.so',
      'account required pam_unix.so',
      'password required pam_unix.so',
      'session required pam_permit.so',
    ];
    fs.writeFileSync(etc('pam.d', 'sshd'), `${stack.join('\n')}\n`);
    const lines = [
      ...sshd,
      `HostKey ${site.at('host_key')}`,
      `AuthorizedKeysFile ${site.at('user_key.pub')} .ssh/authorized_keys`,
      'Subsystem sftp internal-sftp',
      'UsePAM yes',
      'PermitRootLogin yes',
      'StrictModes no',
      'LogLevel VERBOSE',
    ];
    fs.writeFileSync(etc('sshd_config'), `${lines.join('\n')}\n`);
  }
  setPassword(PASSWORD);
  configure(options);

  const log = site.at('sshd.log');
  fs.writeFileSync(log, '');
  const servers = new Set<ChildProcess>();
  let connections = 0;
  const listener = net.createServer({ pauseOnConnect: true, noDelay: true }, (socket) => {
    connections++;
    const sshd = [SSHD, '-i', '-E', log, '-f', etc('sshd_config')];
    const server = spawn('unshare', ['--mount', 'sh', '-ec', WITH_OWN_ACCOUNTS, etc(), ...sshd], {
      stdio: [socket, socket, 'inherit'],
    });
    servers.add(server.on('exit', () => servers.delete(server)));
    socket.destroy();
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const { port } = listener.address() as net.AddressInfo;
  const link = await openLink(port);

  for (const file of [site.sshConfig, site.at('known_hosts')]) {
    const ports = new RegExp(`(?<=Port |\\]:)(${site.port}|${site.link.port})\\b`, 'g');
    const text = fs.readFileSync(file, 'utf8').replace(`User ${username}`, `User ${USER}`);
    fs.writeFileSync(
      file,
      text.replace(ports, (old) => String(Number(old) === site.port ? port : link.port)),
    );
  }

  const serverLog = () => fs.readFileSync(log, 'utf8');
  let codesUsed = 0;
  return {
    ...site,
    port,
    link,
    serverLog,
    user: USER,
    password: PASSWORD,
    setPassword,
    configure,
    /** Presses the button on her token. Each code is good once. */
    nextCode: () => oneTimeCode(codesUsed++),
    connections: () => connections,
    /** The method of each attempt that the server has logged as refused, such as `password` or `publickey`. */
    refusals: () => [...serverLog().matchAll(/^Failed ([\w-]+)/gm)].map(([, method]) => method),
    async close() {
      listener.close();
      link.close();
      servers.forEach((server) => server.kill());
      await site.close();
    },
  };
}
