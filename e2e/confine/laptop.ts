import fs from 'node:fs';
import { onTestFinished } from 'vitest';
import { authorize, type AuthorizeRequest } from '../../electron/engine/confine/authorize.ts';
import { connectOptionsFor } from '../../electron/engine/reach/own-files.ts';
import { connect } from '../../electron/engine/ssh/connect.ts';
import type { SshClient } from '../../electron/engine/ssh/connection.ts';
import { start } from '../rig/process.ts';
import type { Site } from '../rig/site.ts';
import { write } from '../rig/trees.ts';

export const CLIENTS = ['built-in', 'openssh'] as const;

let made = 0;

/** The site's ssh_config without the key that may do anything, so that only a machine's own key is left. */
export function keylessConfig(site: Site) {
  const text = fs.readFileSync(site.sshConfig, 'utf8');
  return write(site.at(), 'keyless_config', text.replace(site.at('user_key'), site.at('no_key')));
}

export const admit = (site: Site, line: string) => fs.appendFileSync(site.at('user_key.pub'), `${line}\n`);

/** A machine whose key is confined to a small tree and to its report. A secret lies beside the tree. */
export async function confinedLaptop(
  site: Site,
  {
    folder = 'film',
    edit = (line: string) => line,
    ...request
  }: Partial<AuthorizeRequest> & { folder?: string; edit?: (line: string) => string } = {},
) {
  const own = `laptop-${++made}`;
  const at = (...parts: string[]) => site.at(own, ...parts);
  const [home, tree, fleet, helper] = [at('home'), at(folder), at('fleet'), at('helper.py')];
  write(tree, 'shots/one', 'a take');
  write(at('private'), 'secret', 'the payroll');
  const { servers } = await authorize(
    { trees: [tree], fleet, machine: 'ann', helper, export: helper, ...request },
    { home },
  );
  admit(site, edit(servers[0].line));
  const sshConfig = keylessConfig(site);
  const keys = connectOptionsFor(home);

  async function dial(client: SshClient = 'built-in') {
    const connection = await connect({ host: 'studio-lan' }, { ...keys, sshConfig, client });
    onTestFinished(() => connection.close());
    return connection;
  }

  /** OpenSSH's own `ssh`, `sftp` or `scp`, with this key. */
  function plain(program: string, args: string[], input: string | Buffer = '') {
    const flags = ['-F', sshConfig, '-i', keys.ownKey, '-o', 'BatchMode=yes'];
    const { child, done } = start(program, [...flags, ...args], { stdio: 'pipe' });
    child.stdin?.on('error', () => undefined).end(input);
    return done;
  }
  return { at, home, tree, fleet, helper, sshConfig, dial, plain };
}
