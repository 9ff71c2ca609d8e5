import fs from 'node:fs';
import { must, start } from '../rig/process.ts';
import type { Site } from '../rig/site.ts';
import { freePort } from '../rig/sshd.ts';

const SSHD = process.env.LIFEBOAT_SSHD ?? '/usr/sbin/sshd';
const WITH_OWN_ACCOUNTS =
  'mount --bind "$0/passwd" /etc/passwd; mount --bind "$0/group" /etc/group; mount --bind "$0/jail" /media; exec "$@"';

export const [ANN, BOB, GUEST, CREW] = [55001, 55002, 55003, 55010];

/**
 * A second server for `site`, as the host `crew`, with accounts that exist only in its mount namespace. `ann` and
 * `bob` have a shell, `guest` has SFTP alone in the chroot `at('accounts/jail')`, and all are in the group `crew`.
 */
export async function withAccounts(site: Site) {
  const at = (name: string) => site.at('accounts', name);
  fs.mkdirSync(at('jail'), { recursive: true });
  for (const folder of [site.at(), at(''), at('jail')]) fs.chmodSync(folder, 0o755);
  const extend = (name: string, lines: string[]) =>
    fs.writeFileSync(at(name), `${lines.join('\n')}\n${fs.readFileSync(`/etc/${name}`, 'utf8')}`);
  const users = Object.entries({ ann: ANN, bob: BOB, guest: GUEST });
  extend(
    'passwd',
    users.map(([name, id]) => `${name}:*:${id}:${id}::/:/bin/sh`),
  );
  extend('group', [`crew:x:${CREW}:ann,bob,guest`]);

  const port = await freePort();
  const lines = [
    `ListenAddress 127.0.0.1:${port}`,
    'Match User guest',
    'ChrootDirectory /media',
    'ForceCommand internal-sftp',
  ];
  fs.writeFileSync(
    at('sshd_config'),
    `${fs.readFileSync(site.at('sshd_config'), 'utf8')}${lines.join('\n')}\n`,
  );
  const sshd = [SSHD, '-D', '-e', '-f', at('sshd_config')];
  const server = start('unshare', ['--mount', 'sh', '-ec', WITH_OWN_ACCOUNTS, at(''), ...sshd]);
  await server.printed(/Server listening/);
  fs.appendFileSync(site.sshConfig, `Host crew\n  HostName 127.0.0.1\n  Port ${port}\n`);
  const hostKey = fs.readFileSync(site.at('host_key.pub'), 'utf8');
  fs.appendFileSync(site.at('known_hosts'), `[127.0.0.1]:${port} ${hostKey}`);
  return async () => {
    server.child.kill();
    // Tests run without root's power to override modes, and the site must still be removed.
    await must('chown', ['-hR', '0:0', site.at()]);
  };
}
