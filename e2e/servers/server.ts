import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { must } from '../rig/process.ts';
import { makeKey } from '../rig/sshd.ts';
import { remove, write } from '../rig/trees.ts';

export interface ServerOptions {
  /** OpenSSH if unset. */
  dropbear?: boolean;
  /** Extra sshd_config lines. `SFTP_SERVER` is the subsystem, unless one of them names another. */
  sshd?: string[];
  /** The account's login shell: bash if unset. */
  shell?: string;
  /** Files in its home, all executable. */
  files?: Record<string, string>;
  /** Runs in the server's own mount namespace before each connection, with `$HOME` set. */
  mounts?: string;
}

const SSHD = process.env.LIFEBOAT_SSHD ?? '/usr/sbin/sshd';
export const SFTP_SERVER = ['lib/openssh', 'libexec/openssh', 'lib/ssh']
  .map((folder) => `/usr/${folder}/sftp-server`)
  .find(fs.existsSync);

/** One set of keys, for any number of servers on loopback that know a single account, `ann`. */
export async function openServerRoom() {
  const room = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'servers-')));
  const [userKey, hostKey, dropbearKey] = await Promise.all([
    makeKey(`${room}/user_key`),
    makeKey(`${room}/host_key`),
    must('dropbearkey', ['-t', 'ed25519', '-f', `${room}/dropbear_key`]),
  ]);
  write(room, 'known_hosts', `openssh ${hostKey}\ndropbear ${/^ssh-\S+ \S+/m.exec(dropbearKey.stdout)[0]}\n`);
  // As root it needs this folder, which only the system's own service would make.
  fs.mkdirSync('/run/sshd', { recursive: true });
  const listeners: net.Server[] = [];
  const running = new Set<ChildProcess>();

  /** Each connection starts a server, as under inetd, in a mount namespace where the account is real. */
  async function open({ dropbear, sshd = [], shell = '/bin/bash', files = {}, mounts = '' }: ServerOptions) {
    const folder = fs.mkdtempSync(`${room}/server-`);
    const at = (...parts: string[]) => path.join(folder, ...parts);
    const home = at('home');
    const { uid, gid } = os.userInfo();
    write(folder, 'passwd', `ann:*:${uid}:${gid}::${home}:${shell}\n${fs.readFileSync('/etc/passwd')}`);
    for (const [name, text] of Object.entries({ ...files, '.ssh/authorized_keys': userKey }))
      fs.chmodSync(write(home, name, `${text}\n`), 0o700);
    for (const own of [home, `${home}/.ssh`]) fs.chmodSync(own, 0o755);
    const lines = [
      ...sshd,
      ...(sshd.some((line) => line.startsWith('Subsystem')) ? [] : [`Subsystem sftp ${SFTP_SERVER}`]),
      `HostKey ${room}/host_key`,
      `AuthorizedKeysFile ${room}/user_key.pub`,
      'StrictModes no',
    ];
    const command = dropbear
      ? ['dropbear', '-i', '-s', '-r', `${room}/dropbear_key`]
      : [SSHD, '-i', '-E', at('log'), '-f', write(folder, 'sshd_config', `${lines.join('\n')}\n`)];
    const script = `mount --bind "$0" /etc/passwd\n${mounts}\nexec "$@"`;

    const listener = net.createServer({ pauseOnConnect: true, noDelay: true }, (socket) => {
      const server = spawn('unshare', ['--mount', 'sh', '-ec', script, at('passwd'), ...command], {
        stdio: [socket, socket, 'inherit'],
        env: { PATH: `${process.env.PATH}:/usr/sbin`, HOME: home },
      });
      running.add(server.on('exit', () => running.delete(server)));
      socket.destroy();
    });
    listeners.push(listener);
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    const settings = [
      'HostName 127.0.0.1',
      `Port ${(listener.address() as net.AddressInfo).port}`,
      `HostKeyAlias ${dropbear ? 'dropbear' : 'openssh'}`,
      'User ann',
      `IdentityFile ${room}/user_key`,
      'IdentityAgent none',
      `UserKnownHostsFile ${room}/known_hosts`,
      'GlobalKnownHostsFile /dev/null',
    ];
    const sshConfig = write(folder, 'ssh_config', `${settings.join('\n')}\n`);
    return { at, home, sshConfig, log: () => fs.readFileSync(at('log'), 'utf8') };
  }

  async function close() {
    for (const listener of listeners) listener.close();
    for (const server of running) server.kill();
    await remove(room);
  }
  return { open, close };
}
