import path from 'node:path';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { must } from '../rig/process.ts';
import type { Site } from '../rig/site.ts';

export const PEERS = ['rsync', 'rsync-tuned', 'unison'] as const;

export type Peer = (typeof PEERS)[number];

/** `studio` is reached through the link, and `studio-lan` directly. */
export type Host = 'studio' | 'studio-lan';

/** A tool with a copy of its own. */
export interface Runner {
  name: string;
  copy: string;
  /** What comes before any sync, off the clock. It copies nothing. */
  prepare?(): Promise<unknown>;
  /** Makes the first copy, off the clock. */
  fill(): Promise<unknown>;
  sync(): Promise<{ seconds: number }>;
}

const RSYNC_FLAGS = {
  rsync: { own: '-az --delete', ssh: '' },
  'rsync-tuned': { own: '-az --zc=zstd --zl=19 --fuzzy --delete-delay --no-inc-recursive', ssh: '-C' },
};

export function peerRunner(site: Site, host: Host, name: Peer): Runner {
  const copy = site.at(`copy-${name}`);
  const copyLocally = () => must('rsync', ['-a', `${site.tree}/`, copy]);
  if (name === 'unison') {
    const flags = ['-batch', '-silent', '-times', '-sshargs', `-C -F ${site.sshConfig}`];
    const env = { ...process.env, UNISON: site.at('unison-state') };
    const sync = () => must('unison', [`ssh://${host}/${site.tree}`, copy, ...flags], { env });
    return { name, copy, sync, fill: () => copyLocally().then(sync) };
  }
  const { own, ssh } = RSYNC_FLAGS[name];
  const args = [...own.split(' '), '-e', `ssh -F ${site.sshConfig} ${ssh}`, `${host}:${site.tree}/`, copy];
  return { name, copy, fill: copyLocally, sync: () => must('rsync', args) };
}

/** The built command line. Each `mirror` is on a machine of its own. */
export function lifeboatRunner(site: Site, host: Host, { mirror = 'race', addFlags = [] as string[] } = {}) {
  const cli = lifeboatAt(site, `settings-${mirror}`);
  const folder = site.at(`copy-${mirror}`);
  const sync = () => cli.must('sync', mirror);
  return {
    ...{ name: 'lifeboat', copy: path.join(folder, 'current'), mirror, cli, sync, fill: sync },
    prepare: () =>
      cli.must('add', mirror, `${host}:${site.tree}`, folder, '--ssh-config', site.sshConfig, ...addFlags),
  };
}
