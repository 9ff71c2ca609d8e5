import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { openLink } from './link.ts';
import { makeKey, startSshd } from './sshd.ts';
import { remove } from './trees.ts';

export type Site = Awaited<ReturnType<typeof openSite>>;

export interface SiteOptions {
  /** Extra sshd_config lines, which win over the defaults. */
  sshd?: string[];
  /** The server runs no commands. */
  sftpOnly?: boolean;
}

/**
 * A throwaway studio: a real OpenSSH server on loopback, and an ssh_config with two hosts,
 * `studio` (through the link) and `studio-lan` (direct). Sessions get `at('server-home')` as $HOME.
 */
export async function openSite({ sshd = [], sftpOnly = false }: SiteOptions = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'site-')));
  const at = (...parts: string[]) => path.join(folder, ...parts);
  fs.mkdirSync(at('server-home'));
  fs.mkdirSync(at('tree'));
  const [hostKey] = await Promise.all([makeKey(at('host_key')), makeKey(at('user_key'))]);

  const server = await startSshd(at('sshd_config'), [
    ...sshd,
    ...(sftpOnly ? ['ForceCommand internal-sftp'] : []),
    ...(sshd.some((line) => line.startsWith('Subsystem')) ? [] : ['Subsystem sftp internal-sftp']),
    `HostKey ${at('host_key')}`,
    `AuthorizedKeysFile ${at('user_key.pub')}`,
    `SetEnv HOME=${at('server-home')}`,
    'PidFile none',
    'StrictModes no',
    'PasswordAuthentication no',
  ]);
  const link = await openLink(server.port);

  const hosts = Object.entries({ studio: link.port, 'studio-lan': server.port });
  fs.writeFileSync(at('known_hosts'), hosts.map(([, port]) => `[127.0.0.1]:${port} ${hostKey}\n`).join(''));
  fs.writeFileSync(
    at('ssh_config'),
    [
      ...hosts.map(([name, port]) => `Host ${name}\n  HostName 127.0.0.1\n  Port ${port}`),
      'Host *',
      `  User ${os.userInfo().username}`,
      `  IdentityFile ${at('user_key')}`,
      '  IdentitiesOnly yes',
      '  IdentityAgent none',
      `  UserKnownHostsFile ${at('known_hosts')}`,
      '  GlobalKnownHostsFile /dev/null\n',
    ].join('\n'),
  );

  async function close() {
    link.close();
    server.stop();
    await remove(folder);
  }
  return {
    at,
    tree: at('tree'),
    sshConfig: at('ssh_config'),
    port: server.port,
    link,
    serverLog: server.log,
    close,
  };
}
